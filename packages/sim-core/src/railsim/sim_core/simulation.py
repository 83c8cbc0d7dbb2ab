"""A running railway: the compiled step at 200 Hz, and the tick in Python at 10 Hz."""

import hashlib
import heapq
import math
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from functools import cache
from typing import Any, Final, NamedTuple, Protocol

import msgspec

from railsim.jit import is_cached, specialised
from railsim.schema import InputError
from railsim.sim_core import formation
from railsim.sim_core.controls import Input, control_position, move_control
from railsim.sim_core.events import Event, EventKind
from railsim.sim_core.motion.contact import COLLISION_SPEED
from railsim.sim_core.packing import Tables
from railsim.sim_core.rail import RailCondition
from railsim.sim_core.records import Model, State
from railsim.sim_core.signalling import Interlocking, Railway
from railsim.sim_core.step import run_steps
from railsim.sim_core.units import STEP, STEPS_PER_TICK
from railsim.sim_core.vehicle.spec import VehicleSpec
from railsim.sim_core.views.train import Train
from railsim.track_model import Network, Stretch, TrackPosition

MAX_VEHICLES: Final = 256
MAX_TRAINS: Final = 2000
_FASTEST_START: Final = 150.0  # m/s
_ADHESION: Final = {RailCondition.Dry: 1.0, RailCondition.Wet: 0.6, RailCondition.Slippery: 0.35}
_NO_EVENTS: Final[Sequence[Event]] = ()


class Controller(Protocol):
    """Something that acts ten times a second: a driver, a scenario, a script."""

    def tick(self, simulation: "Simulation", events: Sequence[Event], /) -> None:
        """`events` are those since the last tick, oldest first."""

    def snapshot(self) -> Any:
        """All that it remembers, as lists, dicts, strings and numbers."""

    def restore(self, data: Any, /) -> None: ...


class LeverChange(NamedTuple):
    step: int
    train: int
    control: Input
    position: float


class Simulation:
    """Trains on a railway. The same inputs at the same steps always give the same state."""

    def __init__(self, railway: Railway) -> None:
        self.railway = railway
        self.tables = Tables(railway)
        """The raw arrays, for railsim's own packages. Their layout is not promised."""
        self.interlocking = Interlocking(railway, self.tables.signals, self.tables.switches)
        self.trains: list[Train] = []
        self.controllers: list[Controller] = []
        self.lever_log: list[LeverChange] = []
        """Every change that did not come from a controller: all that a replay needs."""
        self._world = self.tables.world
        self._rail, self._world.adhesion = RailCondition.Dry, 1.0
        self._unlimited_adhesion = False
        self._owed_steps = 0.0
        self._ticking = False
        self._pending: list[Event] = []
        self._schedule: list[tuple[int, int, int, Input, float]] = []
        self._scheduled_count = 0
        self._occupancy = [0] * len(railway.network.edges)
        self._edges_under: list[Counter[int]] = []
        self._collisions: list[int] = []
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
    def rail(self) -> RailCondition:
        return self._rail

    @rail.setter
    def rail(self, condition: RailCondition) -> None:
        self._rail = condition
        self._world.adhesion = 1e6 if self._unlimited_adhesion else _ADHESION[condition]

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
        """Stand a train on the line, head first, with its body behind `front`.

        Standing, its brake is fully applied; with a `speed` in m/s it is released. A train that is
        not `prepared` has everything switched off and its parking brake on.
        """
        tables, network = self.tables, self.railway.network
        if not 1 <= len(vehicles) <= MAX_VEHICLES:
            raise InputError(f"a train has 1 to {MAX_VEHICLES} vehicles, not {len(vehicles)}")
        if len(self.trains) >= MAX_TRAINS:
            raise InputError(f"a run has room for {MAX_TRAINS} trains")
        if not abs(speed) <= _FASTEST_START:
            raise InputError(f"a train can start at up to {_FASTEST_START * 3.6:g} km/h")
        formation.check_place(network, front)
        length = sum(spec.length for spec in vehicles)
        stretches, switches = formation.track_behind(network, tables, front, length)
        room = stretches[-1].offset + stretches[-1].length
        if room < length - 1e-6:
            raise InputError(
                f"the train is {length:.0f} m long, but behind {front.edge}:{front.s:g} there are "
                f"only {room:.0f} m of track; start it further along"
            )
        for spec in vehicles:
            tables.kind_of(spec)

        for node, position in switches.items():
            self.interlocking.lay_switch(node, position)
        first = tables.vehicles.count
        for spec in vehicles:
            tables.add_vehicle(spec, prepared=prepared)
        train = self._new_train(number, parent=-1)
        row = train.record
        row.first_vehicle, row.vehicle_count = first, len(vehicles)
        formation.place_train(tables, row, stretches)
        formation.prepare_train(tables, row, prepared=prepared, speed=speed)
        self._occupy(train.index, stretches)
        return train

    def withdraw(self, train: Train) -> None:
        """Take a train off the line. It keeps its index, and is no longer simulated or detected."""
        row = train.record
        if row.in_service:
            self._collect_events()
            row.in_service, row.moving, row.speed = False, False, 0.0
            formation.forget_contacts(self.tables, train.index)
            self._occupy(train.index, ())
            self._announce(EventKind.TrainWithdrawn, train.index, -1)

    def occupancy(self, edge: int) -> int:
        """How many trains have any part on an edge."""
        return self._occupancy[edge]

    def edges_under(self, train: int) -> tuple[int, ...]:
        return tuple(sorted(self._edges_under[train]))

    def collisions_of(self, train: int) -> int:
        return self._collisions[train]

    def set_control(self, train: Train, control: Input, position: float) -> None:
        """Move a control before the next step. Cabs are changed only at a stand."""
        if not math.isfinite(position):
            raise InputError(f"the position of {control.name} must be from 0 to 1, not {position}")
        row = train.record
        if control == Input.CabEnd and row.moving:
            return
        before = control_position(row.cab, control)
        move_control(row.cab, control, position)
        if control_position(row.cab, control) == before:
            return
        if control == Input.CabEnd:
            formation.take_cab(self.tables, row, prepared=row.cab.battery)
        if not self._ticking:
            self.lever_log.append(LeverChange(self._world.step, train.index, control, position))

    def schedule_control(self, time: float, train: Train, control: Input, position: float) -> None:
        """Move a control at the step nearest to `time`; of equal times, in the order given."""
        if not (math.isfinite(time) and math.isfinite(position)):
            raise InputError(f"time and position of {control.name} must be finite numbers")
        self._scheduled_count += 1
        change = (round(time / STEP), self._scheduled_count, train.index, control, position)
        heapq.heappush(self._schedule, change)

    def advance(self, seconds: float) -> None:
        """Run for so long. A fraction of a step is carried over to the next call."""
        if not 0 <= seconds < math.inf:
            raise ValueError(f"cannot advance by {seconds} s")
        self._owed_steps += seconds / STEP
        steps = int(self._owed_steps + 1e-6)
        self._owed_steps -= steps
        self.advance_steps(steps)

    def advance_steps(self, steps: int) -> None:
        world, tables, schedule = self._world, self.tables, self._schedule
        run, now = _compiled_steps(), world.step
        end = now + steps
        while now < end:
            while schedule and schedule[0][0] <= now:
                _, _, train, control, position = heapq.heappop(schedule)
                self.set_control(self.trains[train], control, position)
            until = min(end, now - now % STEPS_PER_TICK + STEPS_PER_TICK)
            if schedule:
                until = min(until, schedule[0][0])
            run(tables.model, tables.state, until - now)
            now = until
            if world.event_count:
                self._collect_events()
            if now % STEPS_PER_TICK == 0:
                self._tick()

    def state_hash(self) -> str:
        """Equal for two runs exactly if they will go on alike."""
        digest = hashlib.blake2b(digest_size=16)
        for part in self.tables.state_bytes():
            digest.update(part)
        memories = [each.snapshot() for each in (self.interlocking, *self.controllers)]
        digest.update(msgspec.msgpack.encode([self._pending, self._collisions, memories]))
        return digest.hexdigest()

    def _tick(self) -> None:
        events = _NO_EVENTS
        if self._pending:
            # From the rear forward, so that a place counted in the whole train stays valid.
            breaks = [event for event in self._pending if event.kind == EventKind.CouplerBroken]
            for event in sorted(breaks, key=lambda event: -event.subject):
                self._part(self.trains[event.train], event.subject)
            events, self._pending = self._pending, []
        self._ticking = True
        try:
            self.interlocking.tick(self, events)
            for controller in self.controllers:
                controller.tick(self, events)
        finally:
            self._ticking = False

    def _collect_events(self) -> None:
        rows, count = self.tables.events.rows, self._world.event_count
        if count > len(rows):
            raise InputError("trains passed more devices in a tenth of a second than can be noted")
        self._world.event_count = 0
        for index in range(count):
            row = rows[index]
            self._note(Event(EventKind(row.kind), row.train, row.subject, row.step, row.value))

    def _announce(self, kind: EventKind, train: int, subject: int) -> None:
        self._note(Event(kind, train, subject, self._world.step, 0.0))

    def _note(self, event: Event) -> None:
        under = self._edges_under[event.train]
        if event.kind == EventKind.EdgeEntered:
            self._occupancy[event.subject] += event.subject not in under
            under[event.subject] += 1
        elif event.kind == EventKind.EdgeLeft and event.subject in under:
            under[event.subject] -= 1
            if not under[event.subject]:
                del under[event.subject]
                self._occupancy[event.subject] -= 1
        elif event.kind in (EventKind.BuffersMet, EventKind.TrackEndMet):
            self._collisions[event.train] += event.value > COLLISION_SPEED
        self._pending.append(event)

    def _new_train(self, number: str, parent: int) -> Train:
        train = Train(self, self.tables.add_train(), number)
        self.trains.append(train)
        self._edges_under.append(Counter())
        self._collisions.append(0)
        self._announce(EventKind.TrainAdded, train.index, parent)
        return train

    def _occupy(self, train: int, stretches: Iterable[Stretch]) -> None:
        edges, before = Counter(each.edge for each in stretches), self._edges_under[train].copy()
        for edge in (edges - before).elements():
            self._announce(EventKind.EdgeEntered, train, edge)
        for edge in (before - edges).elements():
            self._announce(EventKind.EdgeLeft, train, edge)

    def _part(self, train: Train, after: int) -> None:
        if train.in_service:
            rear = self._new_train("", parent=train.index)
            front_track, rear_track = formation.part_train(
                self.railway.network, self.tables, train.index, rear.index, after
            )
            self._occupy(rear.index, rear_track)
            self._occupy(train.index, front_track)


def core_is_compiled() -> bool:
    """Whether the first `advance` will start at once, instead of compiling for up to a minute."""
    return is_cached(run_steps)


def compile_core() -> None:
    """Compile the step, or load it from the cache."""
    _compiled_steps()


@cache
def _compiled_steps() -> Callable[[Model, State, int], None]:
    tables = Tables(Railway(Network((), (), (), {})))
    return specialised(run_steps, tables.model, tables.state, 0)
