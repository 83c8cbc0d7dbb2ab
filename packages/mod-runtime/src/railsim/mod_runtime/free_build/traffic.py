"""Who drives which train, and where to. A controller of the simulation."""

import math
from collections.abc import Callable, Sequence
from enum import IntEnum
from typing import Any, Final

import msgspec

from railsim.ai_driver import Drivers
from railsim.ai_driver.drivers import secure
from railsim.ai_driver.planning import change_cab
from railsim.mod_runtime.free_build.hand import Hand, Steering
from railsim.mod_runtime.free_build.layout import THROW_TIME, Layout
from railsim.mod_runtime.free_build.routing import guide, set_aside
from railsim.mod_runtime.free_build.wayfinding import STOP_TOLERANCE, Wayfinder
from railsim.sim_core import Event, EventKind, Input, Simulation, Train
from railsim.sim_core.operations.journeys import blocks_along
from railsim.sim_core.operations.signaller import Signaller
from railsim.sim_core.signalling.outlook import heading_of
from railsim.sim_core.units import STEPS_PER_SECOND

_SHORTEST_DWELL, _RETRY_AFTER, _PATIENCE = 15.0, 5.0, 45.0
# So many stations ahead count when the signaller makes sure that all trains can get through.
_HORIZON: Final = 3


class Activity(IntEnum):
    Parked = 0
    Ready = 1
    Running = 2
    Dwelling = 3
    NoWay = 4
    Blocked = 5
    ByHand = 6


class Orders(msgspec.Struct):
    """A train goes round its `stops` for ever. `next` is the one that it is bound for."""

    stops: list[str] = []
    next: int = 0
    activity: Activity = Activity.Parked
    since: float = 0.0
    #: Its distance at the place where it will halt next.
    halt_at: float = 0.0


class TrafficMemory(msgspec.Struct):
    #: By the train's name.
    orders: dict[str, Orders] = {}
    steering: Steering | None = None
    trains_named: int = 0

    def new_name(self) -> str:
        self.trains_named += 1
        return f"G {self.trains_named}"


class Traffic:
    """`is_busy` says whether a train is still being loaded or unloaded."""

    def __init__(
        self,
        layout: Layout,
        simulation: Simulation,
        memory: TrafficMemory,
        is_busy: Callable[[Train], bool],
    ) -> None:
        self._layout, self._simulation, self._is_busy = layout, simulation, is_busy
        self.memory = memory
        self.signaller = Signaller(simulation)
        self.drivers = Drivers(self.signaller)

    @property
    def trains(self) -> list[Train]:
        return [train for train in self._simulation.trains if train.in_service]

    def orders_of(self, train: Train) -> Orders:
        return self.memory.orders.get(train.number) or Orders()

    def stops_of(self, train: Train) -> list[str]:
        """Those that exist, beginning with the next."""
        orders = self.orders_of(train)
        stops = orders.stops[orders.next :] + orders.stops[: orders.next]
        return [name for name in stops if name in self._layout.platforms]

    def lacks_a_route(self, train: Train) -> bool:
        """Whether the next signal on its way is at stop, or the track there not yet given to it."""
        blocks, granted = self.signaller.blocks_of(train.index)
        if len(blocks) < 2:
            return False
        if (signal := blocks[1].signal) is None:
            return granted < 2
        return self._simulation.interlocking.aspect(signal).at_stop

    @property
    def hand(self) -> Hand | None:
        """The controls of the train that the player drives."""
        if steering := self.memory.steering:
            for train in self.trains:
                if train.number == steering.train:
                    return Hand(self._layout, self._simulation, self.signaller, train, steering)
        return None

    def schedule(self, train: Train, stops: Sequence[str]) -> None:
        """It stays bound for the same station, if that is among them."""
        orders = self.memory.orders.setdefault(train.number, Orders())
        bound_for = orders.stops[orders.next] if orders.stops else None
        orders.stops = list(stops)
        orders.next = orders.stops.index(bound_for) if bound_for in orders.stops else 0
        if orders.activity != Activity.ByHand:
            self._resume(train, orders)

    def take_over(self, train: Train | None, *, in_the_cab: bool = False) -> None:
        """The train that the player leaves goes on with its stops, or else is parked."""
        before, self.memory.steering = self.hand, None
        if before and before.train is not train:
            self._resume(before.train, self.memory.orders[before.train.number])
        if train:
            self.drivers.release(train)
            self._note(self.memory.orders.setdefault(train.number, Orders()), Activity.ByHand)
            self.memory.steering = Steering(train.number, in_the_cab=in_the_cab)
            _isolate(train, is_isolated=not in_the_cab)
            assert self.hand
            self.hand.find_a_way()

    def replan(self) -> None:
        """On a new railway. The fastest train gets its route first, since it can least wait."""
        trains = sorted(self.trains, key=lambda train: -abs(train.speed))
        for train in trains:
            orders = self.memory.orders.setdefault(train.number, Orders())
            if orders.activity == Activity.ByHand and (hand := self.hand):
                hand.find_a_way(serve=False)
            elif orders.activity == Activity.Dwelling:
                self._set_off(train, orders, waits=True)
            elif self.stops_of(train):
                self._set_off(train, orders)
            else:
                self._park(train, orders, Activity.Parked)
        for train in trains:
            self.signaller.serve_now(train)

    def tick(self, simulation: Simulation, events: Sequence[Event]) -> None:
        for event in events:
            train = simulation.trains[event.train]
            if event.kind == EventKind.TrainAdded and event.subject >= 0:
                train.number = self.memory.new_name()
            elif event.kind == EventKind.TrainStopped:
                # The track under it protects it, and what lies ahead is the signaller's to keep.
                simulation.interlocking.release_routes_of(event.train)
        if hand := self.hand:
            hand.tick()
        if simulation.step_count % STEPS_PER_SECOND == 0:
            for train in self.trains:
                if orders := self.memory.orders.get(train.number):
                    self._work(train, orders)

    def _work(self, train: Train, orders: Orders) -> None:
        activity, waited = orders.activity, self._simulation.time - orders.since
        stands = not train.record.moving
        if activity == Activity.Running:
            if stands and orders.halt_at - train.distance < STOP_TOLERANCE:
                self._arrive_or_go_on(train, orders)
            elif train.index in self.signaller.strays:
                self._set_off(train, orders)
            elif stands and waited >= _PATIENCE and self.signaller.blocks_of(train.index)[1] == 1:
                # Its way was chosen for where the others were then.
                self._set_off(train, orders)
        elif activity == Activity.Dwelling:
            is_done = waited >= _SHORTEST_DWELL and not self._is_busy(train)
            if is_done and set(self.stops_of(train)) - {self._layout.station_of(train)}:
                self._arrive_or_go_on(train, orders)
        elif activity in (Activity.NoWay, Activity.Blocked):
            if stands and waited >= _RETRY_AFTER:
                self._arrive_or_go_on(train, orders)
        elif activity == Activity.Ready and stands:
            self._arrive_or_go_on(train, orders)
        elif activity == Activity.Parked and stands:
            if self.stops_of(train):
                self._note(orders, Activity.Ready)
            elif self.signaller.blocks_of(train.index)[0]:
                set_aside(self._simulation, self.signaller, train)

    def _resume(self, train: Train, orders: Orders) -> None:
        if not self.stops_of(train):
            self._park(train, orders, Activity.Parked)
        elif train.record.moving and self._is_on_its_way(train):
            self._set_off(train, orders)
        elif orders.activity != Activity.Dwelling:
            self._park(train, orders, Activity.Ready)

    def _is_on_its_way(self, train: Train) -> bool:
        """Otherwise it had better stop here than run on to a place where it can turn."""
        course = self._wayfinder(train).course(self.stops_of(train)[:1], heading_of(train))
        return course is not None and len(course.legs) == 1

    def _arrive_or_go_on(self, train: Train, orders: Orders) -> None:
        stops = self.stops_of(train)
        if not stops:
            self._park(train, orders, Activity.Parked)
        elif self._layout.station_of(train) == stops[0]:
            while orders.stops[orders.next] != stops[0]:
                orders.next = (orders.next + 1) % len(orders.stops)
            orders.next = (orders.next + 1) % len(orders.stops)
            self._park(train, orders, Activity.Dwelling)
            self._set_off(train, orders, waits=True)
        else:
            self._set_off(train, orders)

    def _set_off(self, train: Train, orders: Orders, *, waits: bool = False) -> None:
        """One that `waits` only tells the signaller where it will go."""
        stops, stands = self.stops_of(train), not train.record.moving
        if waits and not set(stops) - {self._layout.station_of(train)}:
            return
        ahead = (stops * _HORIZON)[:_HORIZON] if len(set(stops)) > 1 else stops[:1]
        heading = train.cab_direction if stands else int(math.copysign(1, train.speed))
        course = self._wayfinder(train).course(ahead, heading)
        if course is None or (not stands and heading != train.cab_direction):
            if not waits:
                self._park(train, orders, Activity.NoWay if course is None else Activity.Ready)
            return
        first = course.legs[0]
        if waits:
            first.halts.insert(0, (0.0, math.inf))
        blocks = blocks_along(self._layout.railway, course.legs, train.length, train.distance)
        # No signal protects the first block, and an edit may have put two trains into it.
        if self.signaller.is_taken(blocks[0].needs, but=train.index):
            if not waits:
                self._park(train, orders, Activity.Blocked)
            return
        guide(self._simulation, self.signaller, train, blocks, vanishes=course.stations > 1)
        if not waits:
            if stands:
                change_cab(train, course.heading)
                _isolate(train, is_isolated=False)
            self._note(orders, Activity.Running)
            orders.halt_at = train.distance + first.halts[-1][0]
            self.drivers.assign(train, not_before=orders.since + (THROW_TIME + 1) * stands)

    def _wayfinder(self, train: Train) -> Wayfinder:
        others = [other for other in self.trains if other is not train]
        journeys = [self.signaller.blocks_of(other.index)[0] for other in others]
        standing = (
            other
            for other, blocks in zip(others, journeys, strict=True)
            if not blocks and self.orders_of(other).activity != Activity.Ready
        )
        parked = {edge for other in standing for edge in other.edges}
        oncoming = {way for blocks in journeys for block in blocks for way in block.ways}
        return Wayfinder(self._layout, self._simulation, train, parked, oncoming)

    def _park(self, train: Train, orders: Orders, activity: Activity) -> None:
        self.drivers.release(train)
        secure(train)
        if not train.record.moving:
            set_aside(self._simulation, self.signaller, train)
        self._note(orders, activity)

    def _note(self, orders: Orders, activity: Activity) -> None:
        orders.activity, orders.since = activity, self._simulation.time

    def snapshot(self) -> Any:
        return msgspec.to_builtins(self.memory)

    def restore(self, data: Any) -> None:
        self.memory = msgspec.convert(data, TrafficMemory)


def _isolate(train: Train, *, is_isolated: bool) -> None:
    for control in (Input.SifaIsolation, Input.PzbIsolation):
        train.set_control(control, is_isolated)
