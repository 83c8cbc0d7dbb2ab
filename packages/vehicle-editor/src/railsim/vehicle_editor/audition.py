"""Plays rows of a sound table, with their quantities set by hand."""

from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

from railsim.sim_core.vehicle.sound import ControlQuantity, Loop, Quantity, Sound
from railsim.sound import Mixer, table
from railsim.sound.mixer import Clip, Heard
from railsim.sound.samples import read_sound

AnyQuantity = Quantity | ControlQuantity
_EACH_EAR = 0.5**0.5


def uses(sound: Sound) -> Iterator[tuple[AnyQuantity, list[float]]]:
    """The quantities that it depends on, each with the values that matter."""
    trigger = sound.trigger
    if not isinstance(trigger, Loop):
        mark = getattr(trigger, "threshold", 0.0) * 1.5 or getattr(trigger, "interval", 0.0) * 10
        yield trigger.quantity, [mark]
    for condition in sound.conditions:
        yield condition.quantity, [one for one in (condition.min, condition.max) if abs(one) < 1e6]
    for curve in filter(None, (sound.volume, *sound.factors, sound.pitch)):
        yield curve.quantity, [x for x, _ in curve.points]


def ranges(sounds: Sequence[Sound]) -> dict[AnyQuantity, tuple[float, float]]:
    marks: dict[AnyQuantity, list[float]] = {}
    for sound in sounds:
        for quantity, values in uses(sound):
            marks.setdefault(quantity, [0.0, 1.0]).extend(values)
    return {quantity: (min(values), max(values)) for quantity, values in marks.items()}


class Audition:
    """`playing` holds row numbers. A row that is no loop sounds at once, and at each trigger."""

    def __init__(self, asset: Callable[[str], Path]) -> None:
        self.mixer = Mixer()
        self.values: dict[AnyQuantity, float] = {}
        self.playing: set[int] = set()
        self._asset = asset
        self._clips: dict[tuple[str, bool], Clip] = {}
        self._loops: dict[tuple[int, Clip], int] = {}
        self._triggers: dict[int, float] = {}

    def read(self, quantity: AnyQuantity) -> float:
        return self.values.get(quantity, 0.0)

    def play(self, row: int, sound: Sound) -> None:
        """Quantities that no other row is played by go where it is heard. Raises `InputError`."""
        self._clip(sound)
        if not self.playing and not table.volume(sound, self.read):
            self.values.clear()
        for curve in filter(None, (sound.volume, *sound.factors)):
            if curve.points:
                self.values.setdefault(curve.quantity, max(curve.points, key=lambda p: p[1])[0])
        for one in sound.conditions:
            self.values.setdefault(one.quantity, min(max(1.0, one.min), one.max))
        self.playing.add(row)

    def update(self, sounds: Sequence[Sound]) -> None:
        """Follow the values, and the table as it is now."""
        self.playing &= set(range(len(sounds)))
        self._triggers = {row: at for row, at in self._triggers.items() if row in self.playing}
        wanted: dict[tuple[int, Clip], Heard] = {}
        for row in sorted(self.playing):
            sound = sounds[row]
            if (clip := self._clips.get((sound.file, isinstance(sound.trigger, Loop)))) is None:
                self.playing.remove(row)
                continue
            level = _EACH_EAR * table.volume(sound, self.read)
            heard = Heard(level, level, table.pitch(sound, self.read))
            if isinstance(sound.trigger, Loop):
                wanted[row, clip] = heard
                continue
            now, before = self.read(sound.trigger.quantity), self._triggers.get(row)
            if before is None or table.firings(sound.trigger, before, now):
                self.mixer.start(clip, heard, loops=False)
            self._triggers[row] = now
        for key in self._loops.keys() - wanted.keys():
            self.mixer.stop(self._loops.pop(key))
        for key, heard in wanted.items():
            if key in self._loops:
                self.mixer.adjust(self._loops[key], heard)
            elif (voice := self.mixer.start(key[1], heard, loops=True)) is not None:
                self._loops[key] = voice

    def _clip(self, sound: Sound) -> None:
        loops = isinstance(sound.trigger, Loop)
        samples = read_sound(sound.file, self._asset, loops=loops)
        self._clips[sound.file, loops] = self.mixer.add(samples)
