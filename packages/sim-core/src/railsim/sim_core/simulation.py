"""A running railway: the compiled step at 200 Hz, and the tick in Python at 10 Hz."""

import hashlib
import heapq
import math
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, Final, NamedTuple, Protocol

import msgspec

from railsim.jit import is_cached
from railsim.schema import InputError
from railsim.sim_core import coupling, formation
from railsim.sim_core.controls import Input, control_position, move_control
from railsim.sim_core.events import Event, EventKind
from railsim.sim_core.formation import MAX_VEHICLES
from railsim.sim_core.memories import check_numbers
from railsim.sim_core.packing import Tables
from railsim.sim_core.physics import EARTH, Environment
from railsim.sim_core.rail import RailCondition
from railsim.sim_core.roster import Roster
from railsim.sim_core.shunter import Shunter
from railsim.sim_core.signalling import Interlocking, Railway
from railsim.sim_core.step import run_steps
from railsim.sim_core.stepping import Stepper, compiled_steps
from railsim.sim_core.units import STEP, STEPS_PER_TICK
from railsim.sim_core.vehicle.spec import VehicleSpec
from railsim.sim_core.views.train import Train
from railsim.track_model import Stretch, TrackPosition

_FASTEST_START: Final = 150.0  # m/s
_ADHESION: Final = {RailCondition.Dry: 1.0, RailCondition.Wet: 0.6, RailCondition.Slippery: 0.35}
_MOST_THREADS: Final = 256
_NO_EVENTS: Final[Sequence[Event]] = ()


class Controller(Protocol):
    """Something that acts ten times a second: a driver, a scenario, a script."""

    def tick(self, simulation: "Simulation", events: Sequence[Event], /) -> None:
        """`events` are those since the last tick, oldest first."""

    def snapshot(self) -> Any:
        """All that it remembers, as lists, dicts, strings, bytes and numbers."""

    def restore(self, data: Any, /) -> None: ...


class LeverChange(NamedTuple):
    step: int
    train: int
    control: Input
    position: float


class Snapshot(NamedTuple):
    """A moment of a simulation: the kinds of vehicle in it, and all the rest as plain data."""

    specs: tuple[VehicleSpec, ...]
    data: dict[str, Any]


class Simulation:
    """Trains on a railway. The same inputs at the same steps always give the same state."""

    def __init__(self, railway: Railway, environment: Environment = EARTH) -> None:
        self.railway, self.environment = railway, environment
        self.tables = Tables(railway, environment)
        """The raw arrays, for railsim's own packages. Their layout is not promised."""
        self.roster = Roster(self)
        """The bookkeeping of trains and events, likewise."""
        self.interlocking = Interlocking(railway, self.tables.signals, self.tables.switches)
        self.shunter = Shunter(self)
        self.trains = self.roster.trains
        self.controllers: list[Controller] = []
        self.after_tick: list[Callable[[], object]] = []
        """Called after each tick. They stand outside the state, as a player does."""
        self.lever_log: list[LeverChange] = []
        """Every change that did not come from a controller."""
        self.lever_relay: Callable[[Train, Input, float], object] | None = None
        """If set, it gets those changes instead, and the lever stays where it is."""
        self._world, self._stepper = self.tables.world, Stepper(self.tables)
        self._rail, self._world.adhesion = RailCondition.Dry, environment.grip
        self._unlimited_adhesion = False
        self._owed_steps = 0.0
        self._ticking = False
        self._schedule: list[tuple[int, int, Callable[[], object]]] = []
        self._scheduled_count = 0
        self.interlocking.attach(self)

    @property
    def step_count(self) -> int:
        return self._world.step

    @property
    def time(self) -> float:
        """Seconds since the start."""
        return self._world.step * STEP

    @property
    def time_owed(self) -> float:
        """What `advance` was given beyond the last whole step; a renderer looks that far ahead."""
        return max(self._owed_steps, 0.0) * STEP

    @property
    def is_ticking(self) -> bool:
        """Whether the caller is a controller, as opposed to somebody outside."""
        return self._ticking

    @property
    def threads(self) -> int:
        """How many may step the trains; 1 unless set. Results are the same with any number."""
        return self._stepper.threads

    @threads.setter
    def threads(self, count: int) -> None:
        if not 1 <= count <= _MOST_THREADS:
            raise InputError(f"trains can be stepped on 1 to {_MOST_THREADS} threads, not {count}")
        self._stepper = Stepper(self.tables, count)

    @property
    def rail(self) -> RailCondition:
        return self._rail

    @rail.setter
    def rail(self, condition: RailCondition) -> None:
        self._rail = condition
        adhesion = _ADHESION[condition] * self.environment.grip
        self._world.adhesion = 1e6 if self._unlimited_adhesion else adhesion

    @property
    def unlimited_adhesion(self) -> bool:
        """No wheel spins or slides, as running-time calculations assume."""
        return self._unlimited_adhesion

    @unlimited_adhesion.setter
    def unlimited_adhesion(self, unlimited: bool) -> None:
        self._unlimited_adhesion = unlimited
        self.rail = self._rail

    def add_train(
        self,
        vehicles: Sequence[VehicleSpec],
        front: TrackPosition,
        *,
        number: str = "",
        prepared: bool = True,
        speed: float = 0.0,
    ) -> Train:
        """Stand a train on free track, head first, with its body behind `front`.

        Standing, its brake is fully applied; with a `speed` in m/s it is released. A train that is
        not `prepared` has everything switched off and its parking brake on.
        """
        tables = self.tables
        if not 1 <= len(vehicles) <= MAX_VEHICLES:
            raise InputError(f"a train has 1 to {MAX_VEHICLES} vehicles, not {len(vehicles)}")
        if not abs(speed) <= _FASTEST_START:
            raise InputError(f"a train can start at up to {_FASTEST_START * 3.6:g} km/h")
        self.roster.check_room()
        for spec in vehicles:
            tables.kind_of(spec)
        track = self._claim(front, sum(spec.length for spec in vehicles), None)
        first = tables.vehicles.count
        for spec in vehicles:
            tables.add_vehicle(spec)
        train = self.roster.new_train(number, parent=-1)
        train.record.first_vehicle, train.record.vehicle_count = first, len(vehicles)
        self._stand(train, track, prepared=prepared, speed=speed)
        return train

    def relocate(self, train: Train, front: TrackPosition, *, prepared: bool = True) -> None:
        """Stand a train on free track elsewhere, as if new. A withdrawn one returns to service.

        Its distance, energy and other counts run on.
        """
        if not train.vehicles:
            raise InputError(f"train {train.index} has been coupled to another")
        track = self._claim(front, train.length, train)
        self.withdraw(train)
        for vehicle in formation.rows_of(self.tables, train.record):
            vehicle.joint.stretch = 0.0
        self.roster.announce(EventKind.TrainAdded, train.index, -1)
        self._stand(train, track, prepared=prepared, speed=0.0)

    def obstacle_to_placing(
        self, front: TrackPosition, length: float, *, ignoring: Train | None = None
    ) -> str:
        """Why a train of that length cannot be stood there; empty if it can."""
        formation.check_place(self.railway.network, front)
        track, switches = formation.track_behind(
            self.railway.network, self.interlocking.switches, front, length
        )
        room, where = track[-1].offset + track[-1].length, f"{front.edge}:{front.s:g}"
        if room < length - 1e-6:
            return (
                f"the train is {length:.0f} m long, but behind {where} there are only "
                f"{room:.0f} m of track; start it further along"
            )
        if other := self.roster.train_on(track, ignoring=ignoring):
            return f"train {other.label} stands on the track behind {where}"
        if locked := [node for node in switches if self.interlocking.is_locked(node)]:
            return f"the switch at node {locked[0]} is locked against a train at {where}"
        return ""

    def _claim(self, front: TrackPosition, length: float, train: Train | None) -> list[Stretch]:
        if obstacle := self.obstacle_to_placing(front, length, ignoring=train):
            raise InputError(obstacle)
        track, switches = formation.track_behind(
            self.railway.network, self.interlocking.switches, front, length
        )
        for node, position in switches.items():
            self.interlocking.lay_switch(node, position)
        return track

    def _stand(self, train: Train, track: list[Stretch], *, prepared: bool, speed: float) -> None:
        formation.place_train(self.tables, train.record, track)
        formation.prepare_train(self.tables, train.record, prepared=prepared, speed=speed)
        self.roster.note_where(train)

    def withdraw(self, train: Train) -> None:
        """Take a train off the line. It keeps its index, and is no longer simulated or detected."""
        row = train.record
        if row.in_service:
            row.in_service, row.moving, row.speed = False, False, 0.0
            coupling.forget_contacts(self.tables, train.index)
            self.roster.note_where(train)
            self.roster.announce(EventKind.TrainWithdrawn, train.index, -1)

    def adjust_speed(self, train: Train, change: float) -> None:
        """Add so many m/s to every vehicle of a train, which leaves its couplings as they are."""
        if not abs(change) <= _FASTEST_START:
            raise InputError(f"a train's speed cannot be changed by {change} m/s")
        if train.in_service:
            train.record.speed += change
            for vehicle in formation.rows_of(self.tables, train.record):
                vehicle.speed += change

    def occupancy(self, edge: int) -> int:
        """How many trains have any part on an edge."""
        return self.roster.occupancy.count(edge)

    def set_control(self, train: Train, control: Input, position: float) -> None:
        """Move a control before the next step. Cabs are changed only at a stand."""
        if not math.isfinite(position):
            raise InputError(f"the position of {control.name} must be from 0 to 1, not {position}")
        if self.lever_relay and not self._ticking:
            self.lever_relay(train, control, position)
            return
        row = train.record
        if control == Input.CabEnd and (row.moving or not row.in_service):
            return
        before = control_position(row.cab, control)
        move_control(row.cab, control, position)
        after = control_position(row.cab, control)
        if after == before:
            return
        row.resting_steps = 0
        if control == Input.CabEnd:
            formation.take_cab(self.tables, row, prepared=row.cab.battery)
        elif control == Input.Couple and after:
            self.shunter.couple(train)
        elif control == Input.Uncouple and after:
            self.shunter.uncouple(train)
        if not self._ticking:
            self.lever_log.append(LeverChange(self._world.step, train.index, control, position))

    def schedule(self, time: float, action: Callable[[], object]) -> None:
        """Call `action` before the step nearest to `time`; of equal times, in the order given."""
        if not math.isfinite(time):
            raise InputError(f"nothing can be scheduled for {time} s")
        self._scheduled_count += 1
        heapq.heappush(self._schedule, (round(time / STEP), self._scheduled_count, action))

    def schedule_control(self, time: float, train: Train, control: Input, position: float) -> None:
        """Move a control at the step nearest to `time`."""
        if not math.isfinite(position):
            raise InputError(f"the position of {control.name} must be from 0 to 1, not {position}")
        self.schedule(time, partial(self.set_control, train, control, position))

    def run_scheduled(self) -> None:
        """Do now what is due before the next step."""
        while self._schedule and self._schedule[0][0] <= self._world.step:
            heapq.heappop(self._schedule)[2]()

    def advance(self, seconds: float) -> None:
        """Run for so long. A fraction of a step is carried over to the next call."""
        if not 0 <= seconds < math.inf:
            raise ValueError(f"cannot advance by {seconds} s")
        self._owed_steps += seconds / STEP
        steps = int(self._owed_steps + 1e-6)
        self._owed_steps -= steps
        self.advance_steps(steps)

    def advance_steps(self, steps: int) -> None:
        world, schedule = self._world, self._schedule
        run, now = self._stepper.run, world.step
        end = now + steps
        while now < end:
            if schedule:
                self.run_scheduled()
            until = min(end, now - now % STEPS_PER_TICK + STEPS_PER_TICK)
            if schedule:
                until = min(until, schedule[0][0])
            run(until - now)
            now = until
            if world.event_count:
                self.roster.collect_events()
            if now % STEPS_PER_TICK == 0:
                self._tick()

    def _tick(self) -> None:
        roster, events = self.roster, _NO_EVENTS
        self._ticking = True
        try:
            if roster.pending or self.shunter.has_work:
                self.shunter.tick(roster.pending)
                events, roster.pending = roster.pending, []
            self.interlocking.tick(self, events)
            for controller in self.controllers:
                controller.tick(self, events)
        finally:
            self._ticking = False
        for action in self.after_tick:
            action()

    def _memories(self) -> dict[str, Any]:
        return {
            "rail": [int(self._rail), self._unlimited_adhesion],
            "roster": self.roster.snapshot(),
            "shunter": self.shunter.snapshot(),
            "interlocking": self.interlocking.snapshot(),
            "controllers": [[type(each).__name__, each.snapshot()] for each in self.controllers],
        }

    def state_hash(self) -> str:
        """Equal for two runs exactly if they will go on alike."""
        digest = hashlib.blake2b(digest_size=16)
        for part in self.tables.state_bytes():
            digest.update(part)
        digest.update(msgspec.msgpack.encode(self._memories()))
        return digest.hexdigest()

    def snapshot(self) -> Snapshot:
        """This moment, to be given to `restore` here or in a simulation that was set up alike."""
        data = {**self._memories(), "tables": self.tables.snapshot()}
        # Encoding makes a copy that shares nothing with the live objects.
        return Snapshot(
            tuple(self.tables.specs), msgspec.msgpack.decode(msgspec.msgpack.encode(data))
        )

    def restore(self, snapshot: Snapshot) -> None:
        """Go to a moment. What was scheduled is dropped.

        Each controller gets the memory of the one of its class that was in its place among them;
        a controller that had no such counterpart is left as it is.
        """
        data = msgspec.msgpack.decode(msgspec.msgpack.encode(snapshot.data))
        self.tables.restore(snapshot.specs, data["tables"])
        self.roster.restore(data["roster"])
        self.shunter.restore(data["shunter"])
        self.interlocking.restore(data["interlocking"])
        guided = (contact["train"] for contact in data["interlocking"]["lzb"]["contacts"])
        detected = (train for _, on in data["interlocking"]["detection"]["trains"] for train in on)
        check_numbers((*guided, *detected), len(self.trains), "train")
        memories = data["controllers"]
        for controller in self.controllers:
            named = (each for each in memories if each[0] == type(controller).__name__)
            if memory := next(named, None):
                memories.remove(memory)
                controller.restore(memory[1])
        self._rail, self._unlimited_adhesion = RailCondition(data["rail"][0]), data["rail"][1]
        self._owed_steps = 0.0
        self._schedule.clear()


def core_is_compiled() -> bool:
    """Whether the first `advance` will start at once, instead of compiling for up to a minute."""
    return is_cached(run_steps)


def compile_core() -> None:
    """Compile the step, or load it from the cache."""
    compiled_steps()
