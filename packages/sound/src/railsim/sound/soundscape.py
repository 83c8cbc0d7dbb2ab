"""What a listener hears of a simulation."""

import math
from collections.abc import Callable, Hashable, Iterator
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from railsim.schema import InputError
from railsim.sim_core import Simulation, Train, Vehicle, VehicleSpec
from railsim.sim_core.operations.weather import Conditions
from railsim.sim_core.vehicle.sound import ControlQuantity, Loop, Quantity, Sound
from railsim.sim_core.views.quantities import read_quantity
from railsim.sound import table
from railsim.sound.defaults import default_sounds
from railsim.sound.mixer import VOICES, Clip, Heard, Mixer
from railsim.sound.samples import read_sound
from railsim.sound.synthesis import RATE
from railsim.world_coords import Floats

SPEED_OF_SOUND = 343.0
NEAREST, FARTHEST = 4.0, 700.0
_MOST_VEHICLES = 10
# The others are kept for one-shots, and for loops that are fading out.
_MOST_LOOPS = VOICES - 20
_AUDIBLE = 0.002
_HEAVY_RAIN_MM_H = 12.0
_THUNDER_SECONDS = 2.5
# After a longer gap, such as a rewind, a changed quantity has not crossed a threshold.
_LONGEST_GAP = 5.0
_LONGEST_DELAY = 0.1


@dataclass(frozen=True)
class Listener:
    """At a place in ECEF, with the right ear towards `right`.

    Sounds that are not positional are those of the `cab`'s vehicle. The listener moves along with
    the train that it `rides`; `underground` is from 0 to 1.
    """

    position: Floats
    right: Floats
    cab: Train | None = None
    rides: Train | None = None
    is_indoors: bool = False
    underground: float = 0.0

    @classmethod
    def aboard(cls, simulation: Simulation, train: Train) -> "Listener":
        """In the middle of the vehicle that the train is driven from."""
        pose = simulation.railway.network.pose(train.cab_vehicle.position)
        return cls(pose.position + 2.5 * pose.up, pose.right, train, train, is_indoors=True)


class _Row(NamedTuple):
    sound: Sound
    clip: Clip


class _Near(NamedTuple):
    distance: float
    train: Train
    vehicle: Vehicle
    offset: Floats
    velocity: Floats


@dataclass
class _Memory:
    """Of a vehicle at the last update."""

    triggers: dict[int, float] = field(default_factory=dict)
    air: tuple[float, float] | None = None


class Soundscape:
    """`asset` finds the file of an asset path. A sound that cannot be read goes into `warnings`."""

    def __init__(self, simulation: Simulation, asset: Callable[[str], Path]) -> None:
        self.mixer = Mixer()
        self.warnings: list[str] = []
        self._simulation, self._asset = simulation, asset
        self._clip = cache(self._load)
        self._tables: dict[int, tuple[VehicleSpec, list[_Row]]] = {}
        self._playing: dict[Hashable, int] = {}
        self._memories: dict[int, _Memory] = {}
        self._thunder: list[tuple[float, float]] = []
        self._time = simulation.time
        self._clip("synth:rain", True)
        self._clip("synth:thunder", False)
        for train in simulation.trains:
            for vehicle in train.vehicles:
                self._rows(vehicle.spec)

    def follow(self, simulation: Simulation) -> None:
        """The trains have been carried over to another railway."""
        if simulation is not self._simulation:
            self._simulation, self._memories = simulation, {}

    def strike(self, time: float, distance: float) -> None:
        """Lightning struck so far away at that time. Its thunder follows at the speed of sound."""
        if (rumble := (time + distance / SPEED_OF_SOUND, distance)) not in self._thunder:
            self._thunder.append(rumble)

    def update(self, listener: Listener, weather: Conditions) -> None:
        """About 30 times a second."""
        now = self._simulation.time
        seconds, self._time = now - self._time, now
        if not 0 <= seconds <= _LONGEST_GAP:
            self._memories, self._thunder, seconds = {}, [], 0.0
        loops: dict[Hashable, tuple[Clip, Heard]] = {}
        sky = self._hear_the_weather(listener, weather, seconds, loops)
        near = sorted(self._vehicles_near(listener), key=lambda each: each.distance)
        own = listener.cab.cab_vehicle.index if listener.cab and listener.cab.in_service else None
        heard = [
            n for rank, n in enumerate(near) if rank < _MOST_VEHICLES or n.vehicle.index == own
        ]
        self._memories = {
            each.vehicle.index: self._memories.get(each.vehicle.index) or _Memory()
            for each in heard
        }
        ears = self._velocity(listener.rides.cab_vehicle)[1] if listener.rides else np.zeros(3)
        for each in heard:
            path = _path(each, listener, ears)
            self._hear(each, path, sky, seconds, loops, is_own=each.vehicle.index == own)
        self._play(loops)
        self.mixer.set_room(float(listener.is_indoors), self._reverb(listener, heard))

    def _load(self, name: str, loops: bool) -> Clip | None:
        try:
            return self.mixer.add(read_sound(name, self._asset, loops=loops))
        except InputError as error:
            ending = " It stays silent" if str(error).endswith("?") else "; it stays silent"
            self.warnings.append(f"{error}{ending}")
            return None

    def _rows(self, spec: VehicleSpec) -> list[_Row]:
        if id(spec) not in self._tables:
            sounds = spec.sounds or default_sounds(spec)
            clips = (self._clip(one.file, isinstance(one.trigger, Loop)) for one in sounds)
            rows = [_Row(sound, clip) for sound, clip in zip(sounds, clips, strict=True) if clip]
            self._tables[id(spec)] = spec, rows
        return self._tables[id(spec)][1]

    def _velocity(self, vehicle: Vehicle) -> tuple[Floats, Floats]:
        """With its place."""
        pose = self._simulation.railway.network.pose(vehicle.position)
        return pose.position, pose.forward * (-vehicle.speed if vehicle.reversed else vehicle.speed)

    def _vehicles_near(self, listener: Listener) -> Iterator[_Near]:
        network = self._simulation.railway.network
        for train in self._simulation.trains:
            if not train.in_service:
                continue
            ends = [
                _norm(network.pose(end).position - listener.position)
                for end in (train.front, train.rear)
            ]
            if min(ends) > FARTHEST + train.length / 2 and train is not listener.cab:
                continue
            for vehicle in self._candidates(train, *ends):
                if self._rows(vehicle.spec):
                    place, velocity = self._velocity(vehicle)
                    offset = place - listener.position
                    yield _Near(_norm(offset), train, vehicle, offset, velocity)

    def _candidates(self, train: Train, to_the_front: float, to_the_rear: float) -> list[Vehicle]:
        """Its locomotives and the vehicles abreast of the listener, as if it stood in a line."""
        vehicles, length = train.vehicles, train.length
        abreast = (to_the_front**2 - to_the_rear**2 + length**2) / (2 * length**2)
        middle = min(max(abreast, 0.0), 1.0) * (len(vehicles) - 1)
        own = train.cab_vehicle.index
        return [
            vehicle
            for number, vehicle in enumerate(vehicles)
            if abs(number - middle) < _MOST_VEHICLES / 2
            or vehicle.index == own
            or vehicle.spec.fitted_drives
        ]

    def _hear(
        self,
        near: _Near,
        path: Heard,
        sky: dict[Quantity, float],
        seconds: float,
        loops: dict[Hashable, tuple[Clip, Heard]],
        *,
        is_own: bool,
    ) -> None:
        train, vehicle, memory = near.train, near.vehicle, self._memories[near.vehicle.index]
        air, place = (vehicle.pipe_pressure, vehicle.cylinder_pressure), vehicle.position
        change = sum(abs(a - b) for a, b in zip(air, memory.air or air, strict=True))
        piece = self._simulation.railway.network.edges[place.edge].piece_at(place.s)
        known: dict[Quantity | ControlQuantity, float] = {
            Quantity.AirFlow: change / seconds if seconds else 0.0,
            Quantity.Roughness: piece.track_type.roughness,
        }
        known.update(sky.items())
        memory.air = air

        def read(quantity: Quantity | ControlQuantity) -> float:
            if quantity not in known:
                known[quantity] = read_quantity(quantity, train, vehicle)
            return known[quantity]

        for number, (sound, clip) in enumerate(self._rows(vehicle.spec)):
            if not (sound.positional or is_own):
                continue
            moments = [0.0]
            if not isinstance(sound.trigger, Loop):
                value = read(sound.trigger.quantity)
                moments = table.firings(sound.trigger, memory.triggers.get(number, value), value)
                memory.triggers[number] = value
            if not moments or not (level := table.volume(sound, read)):
                continue
            way = path if sound.positional else _AT_THE_EARS
            heard = Heard(
                way.left * level, way.right * level, way.rate * table.pitch(sound, read), *way[3:]
            )
            if isinstance(sound.trigger, Loop):
                loops[vehicle.index, number] = clip, heard
            elif heard.left + heard.right > _AUDIBLE:
                for share in moments:
                    delay = share * min(seconds, _LONGEST_DELAY)
                    self.mixer.start(clip, heard, loops=False, at=-delay)

    def _hear_the_weather(
        self,
        listener: Listener,
        weather: Conditions,
        seconds: float,
        loops: dict[Hashable, tuple[Clip, Heard]],
    ) -> dict[Quantity, float]:
        """Returns the quantities that it gives to the tables."""
        in_the_open, now = 1 - listener.underground, self._time
        rain = min(weather.precipitation_mm_h * weather.wets / _HEAVY_RAIN_MM_H, 1.0) * in_the_open
        if rain and (clip := self._clip("synth:rain", True)):
            # Two voices, out of step, put it all around the listener.
            level = 0.45 * math.sqrt(rain)
            loops["rain left"] = clip, Heard(level, 0.0, is_outdoors=True)
            loops["rain right"] = clip, Heard(0.0, level, is_outdoors=True)
        self._thunder = [each for each in self._thunder if now < each[0] + _THUNDER_SECONDS]
        thunder = 0.0
        for arrival, distance in self._thunder:
            level = in_the_open / (1 + distance / 2500)
            if arrival <= now:
                thunder = max(thunder, level * (1 - (now - arrival) / _THUNDER_SECONDS))
            if now - seconds < arrival <= now and (clip := self._clip("synth:thunder", False)):
                heard = Heard(
                    level, level, 1 / (1 + distance / 20_000), 1 / (1 + distance / 60), True
                )
                self.mixer.start(clip, heard, loops=False)
        return {Quantity.Rain: rain, Quantity.Thunder: thunder}

    def _play(self, loops: dict[Hashable, tuple[Clip, Heard]]) -> None:
        ranked = sorted(loops.items(), key=lambda item: -sum(item[1][1][:2]))[:_MOST_LOOPS]
        audible = {key: loop for key, loop in ranked if sum(loop[1][:2]) > _AUDIBLE}
        for key in [key for key in self._playing if key not in audible]:
            self.mixer.stop(self._playing.pop(key))
        for key, (clip, heard) in audible.items():
            if key in self._playing:
                self.mixer.adjust(self._playing[key], heard)
                continue
            # Equal vehicles that played a noise in step would ring like a comb filter.
            twins = sum(audible[other][0] == clip for other in self._playing)
            at = twins * 0.618 % 1 * clip.length / RATE
            if (voice := self.mixer.start(clip, heard, loops=True, at=at)) is not None:
                self._playing[key] = voice

    def _reverb(self, listener: Listener, heard: list[_Near]) -> float:
        if not heard or heard[0].distance > 40:
            return listener.underground
        place = heard[0].vehicle.position
        piece = self._simulation.railway.network.edges[place.edge].piece_at(place.s)
        return max(piece.track_type.reverb, listener.underground)


_AT_THE_EARS = Heard(math.sqrt(0.5), math.sqrt(0.5))


def _norm(vector: Floats) -> float:
    return math.sqrt(vector @ vector)


def _path(source: _Near, listener: Listener, ears: Floats) -> Heard:
    """What the way through the air does to a sound. `ears` is the listener's velocity."""
    distance = max(source.distance, NEAREST)
    towards = source.offset / distance
    gain = (NEAREST / distance) ** 0.8 * min(max(3 * (1 - distance / FARTHEST), 0.0), 1.0)
    angle = math.pi / 4 * (1 + 0.7 * float(towards @ listener.right))
    receding = max(float(source.velocity @ towards), -SPEED_OF_SOUND / 2)
    doppler = (SPEED_OF_SOUND + float(ears @ towards)) / (SPEED_OF_SOUND + receding)
    rate = 1.0 if source.train is listener.rides else doppler
    return Heard(
        gain * math.cos(angle), gain * math.sin(angle), rate, 1 / (1 + distance / 120), True
    )
