"""The signals of a line, showing what the interlocking says."""

from collections.abc import Iterator
from functools import cache, partial

import numpy as np

from railsim.content.terrain import Site, plumb
from railsim.schema import InputError
from railsim.sim_core.signalling import (
    Addons,
    Interlocking,
    Lamps,
    Railway,
    SignalKind,
    lamp_picture,
)
from railsim.world_coords import Floats
from railsim.world_render.modelling import Shape, box, lettering, plate
from railsim.world_render.scene.frame import Frame
from railsim.world_render.scene.library import Library
from railsim.world_render.scene.rig import NIGHT
from railsim.world_render.scene.trackside import BLACK, GALVANISED, WHITE, Fixture, beside, fixture
from railsim.world_render.signals import assembly, heads
from railsim.world_render.signals.assembly import ANY_OF, Assembly
from railsim.world_render.signals.motion import Travel

_SIGHT = 2500.0
_BEACONS = ((1, 100.0), (2, 175.0), (3, 250.0))
_generated = cache(assembly.generated)


class _Group:
    """Signals that look alike, and so are drawn at once."""

    def __init__(
        self, railway: Railway, built: Assembly, signals: list[int], frames: Floats
    ) -> None:
        self._railway, self._built, self._signals, self._frames = railway, built, signals, frames
        sources = built.rig.sources
        self._values = np.zeros((len(signals), len(sources)))
        self._flashes = np.zeros(self._values.shape, bool)
        self._revisions = np.full(len(signals), -1)
        self._is_night = np.array([source == NIGHT for source in sources], bool)
        self._moving: dict[tuple[int, int], Travel] = {}
        self._time = 0.0

    def draw(self, frame: Frame, interlocking: Interlocking, aspect: float) -> None:
        positions = self._frames[:, :3, 3]
        distances = np.linalg.norm(positions - frame.camera.position, axis=1)
        near = distances < _SIGHT
        self._revisions[~near] = -1
        for row in np.flatnonzero(near & (self._revisions != interlocking.revision)).tolist():
            self._show(row, self._lamps(interlocking, self._signals[row]))
            self._revisions[row] = interlocking.revision
        for key, travel in list(self._moving.items()):
            travel.advance(frame.time - self._time)
            self._values[key] = travel.position
            if travel.is_settled:
                del self._moving[key]
        self._time = frame.time
        if not near.any():
            return
        seen = (near & frame.camera.sees(positions, 12.0, aspect)) | (distances < 40)
        if seen.any():
            values = self._values[seen]
            values[:, self._is_night] = frame.daylight.is_night
            if frame.time % 1 >= 0.5:
                values[self._flashes[seen]] = 0.0
            self._built.rig.draw(frame, self._frames[seen], values)

    def _lamps(self, interlocking: Interlocking, signal: int) -> Lamps:
        lamps, railway = interlocking.lamps(signal), self._railway
        if self._built.is_generated and railway.type_of(signal):
            # The type's names are for a model of its own; only its subsidiary signals carry over.
            kind, aspect = railway.signals[signal].kind, interlocking.aspect(signal)
            picture = lamp_picture(railway.system_of(signal), kind, aspect)
            own = tuple(name for name in lamps.lit if name.startswith("zs"))
            lit = [name for name in picture.lit if name != "zs1" or not {"zs7", "zs8"} & set(own)]
            return Lamps((*lit, *own), picture.flashing + lamps.flashing)
        return lamps

    def _show(self, row: int, lamps: Lamps) -> None:
        sources = self._built.rig.sources
        lit, flashing = assembly.lit_and_flashing(lamps, sources)
        for column, source in enumerate(sources):
            if source.startswith("motion:"):
                spec = self._built.motions[int(source.removeprefix("motion:"))]
                travel = self._moving.get((row, column)) or Travel(spec, self._values[row, column])
                travel.target = float(spec.lamp in lit)
                if self._revisions[row] < 0:
                    travel.settle()
                self._moving[row, column] = travel
            else:
                names = lit.intersection(source.split(ANY_OF))
                self._values[row, column] = bool(names)
                self._flashes[row, column] = names <= flashing


class Signals:
    def __init__(self, site: Site, railway: Railway, library: Library) -> None:
        self._site, self._railway, self._library = site, railway, library
        self._from_mods: dict[tuple[str, Addons], Assembly | None] = {}
        self._assemblies = [
            self._modelled(index) or _generated(design)
            for index, design in enumerate(assembly.designs(railway))
        ]
        self._frames = np.array([self._frame(index) for index in range(len(railway.signals))])
        members: dict[Assembly, list[int]] = {}
        for index, built in enumerate(self._assemblies):
            members.setdefault(built, []).append(index)
        self._groups = [
            _Group(railway, built, signals, self._frames[signals])
            for built, signals in members.items()
        ]

    def draw(self, frame: Frame, interlocking: Interlocking, aspect: float) -> None:
        for group in self._groups:
            group.draw(frame, interlocking, aspect)

    def fixtures(self) -> Iterator[Fixture]:
        """What differs from signal to signal and never changes: plates and approach beacons."""
        network = self._railway.network
        for index, signal in enumerate(self._railway.signals):
            built = self._assemblies[index]
            if signal.designation:
                place = (
                    0.0,
                    2.35 if built.height > 3 else 0.5,
                    -0.13 if built.is_generated else 0.2,
                )
                yield fixture(self._frames[index], partial(_plate, signal.designation, place))
            if signal.kind == SignalKind.Distant:
                position = self._railway.position_of(index)
                left = network.devices[signal.device].lateral_offset
                for stripes, distance in _BEACONS:
                    *_, last = network.walk(position.reversed(), distance, {})
                    if last.offset + last.length > distance - 1:
                        frame = beside(self._site, network.advance(position, -distance, {}), left)
                        yield fixture(frame, partial(heads.beacon, stripes))

    def _frame(self, index: int) -> Floats:
        signal, position = self._railway.signals[index], self._railway.position_of(index)
        left = self._railway.network.devices[signal.device].lateral_offset
        if self._assemblies[index].is_generated or signal.kind != SignalKind.TrackLock:
            return beside(self._site, position, left)
        # The model of a derailer belongs on the rail.
        frame = plumb(self._site.frame_at(position))
        frame[:3, 3] -= left * frame[:3, 0]
        return frame

    def _modelled(self, index: int) -> Assembly | None:
        signal, signal_type = self._railway.signals[index], self._railway.type_of(index)
        name = signal.model or (signal_type.model if signal_type else None)
        if not name:
            return None
        if (name, signal.addons) not in self._from_mods:
            library, built = self._library, None

            def warn(text: str) -> None:
                library.warn(f"signal model {name}: {text}")

            try:
                spec = library.mods.signal_model(name)
                built = assembly.from_parts(spec, signal.addons, library.model, warn)
            except InputError as error:
                warn(f"{error}; a generated signal stands in")
            self._from_mods[name, signal.addons] = built
        return self._from_mods[name, signal.addons]


def _plate(designation: str, place: tuple[float, float, float]) -> Shape:
    lines = designation.split(maxsplit=1)
    shape = box((0.285, 0.3, 0.008), GALVANISED, (0, 0, -0.006)) + plate(0.285, 0.3, WHITE)
    for number, line in enumerate(lines):
        text = lettering(line[:12], 0.1 if len(lines) > 1 else 0.15, BLACK, width=0.25)
        shape += text.moved(0, 0.14 * ((len(lines) - 1) / 2 - number), 0.003)
    return shape.moved(*place)
