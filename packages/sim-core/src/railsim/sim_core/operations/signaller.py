"""Automatic route setting."""

from collections.abc import Collection, Iterable, Sequence
from typing import TYPE_CHECKING, Annotated, Any, Final

import msgspec

from railsim.sim_core.events import Event, EventKind
from railsim.sim_core.memories import check_numbers
from railsim.sim_core.operations.deadlock import Edges, Prospect, can_all_finish
from railsim.sim_core.operations.journeys import (
    Block,
    Call,
    Shape,
    needs_route,
    plan_blocks,
    routes_along,
)
from railsim.sim_core.operations.paths import Path
from railsim.sim_core.signalling import RouteKind, RouteState, SignalKind
from railsim.sim_core.signalling.outlook import heading_of, leading_end
from railsim.sim_core.units import STEPS_PER_SECOND
from railsim.track_model import SwitchPosition, TrackPosition

if TYPE_CHECKING:
    from railsim.sim_core.simulation import Simulation
    from railsim.sim_core.views.train import Train

#: A route is asked for this long before the departure.
_LEAD_TIME: Final = 30.0
# …and once the train is this near, plus its braking distance at this deceleration.
_APPROACH: Final = 2000.0
_GENTLE_BRAKING: Final = 0.4
_SET: Final = (RouteState.Requested, RouteState.Locked)


class _Journey(msgspec.Struct):
    #: The first is the one that the train is in.
    blocks: Annotated[list[Block], msgspec.Meta(min_length=1)]
    #: Whether the train leaves the line at the end.
    vanishes: bool = False
    #: How many blocks it has been given.
    granted: Annotated[int, msgspec.Meta(ge=1)] = 1
    is_shunting: bool = False

    @property
    def claims(self) -> Edges:
        # The overlap of the block that it is in is the interlocking's to keep, and to give back.
        ahead = frozenset(edge for edge, _ in self.blocks[0].ways)
        return ahead.union(*(block.needs for block in self.blocks[1 : self.granted]))

    def prospect(self, granted: int) -> Prospect:
        moves = [(block.needs, frozenset(block.stands_on)) for block in self.blocks[granted:]]
        gone = [(Edges(), Edges())] * self.vanishes
        return Prospect(frozenset(self.blocks[granted - 1].stands_on), (*moves, *gone))


class _Memory(msgspec.Struct):
    journeys: list[tuple[int, _Journey]]
    held: list[int]
    by_hand: list[int]
    stopped: list[tuple[int, int]]
    strays: list[int]


class Signaller:
    """A controller that sets the routes for trains whose stops it has been told.

    It gives a train the next block only if every train can still finish afterwards. The signals
    and switches in `leave_signals` and `leave_switches` are somebody else's to work.
    """

    def __init__(
        self,
        simulation: "Simulation",
        *,
        leave_signals: Collection[int] = (),
        leave_switches: Collection[int] = (),
    ) -> None:
        self._simulation = simulation
        self._railway, self._interlocking = simulation.railway, simulation.interlocking
        self._leave_signals, self._leave_switches = leave_signals, leave_switches
        self._journeys: dict[int, _Journey] = {}
        #: Automatic signals that it keeps at stop, by the train that they are to stop.
        self._stopped: dict[int, int] = {}
        self._by_hand: list[int] = []
        self.held: list[int] = []
        """Trains that are given no further block."""
        self.strays: list[int] = []
        """Trains that have left their path, and should be given to `guide` again."""

    def guide(
        self, train: "Train", calls: Sequence[Call], *, made: Call | None, vanishes: bool
    ) -> None:
        """Route a train from where it is through those stops. `made` is the one before them."""
        # After setting back, the reverser is still where it was.
        heading = heading_of(train) if train.record.moving else train.cab_direction
        lead = train.vehicles[0].spec.length / 2
        shape = Shape(train.length, lead if heading > 0 else train.length - lead)
        path = Path.under(self._simulation, train, heading)
        blocks = plan_blocks(self._railway, path, shape, calls, made=made, distance=train.distance)
        self.guide_through(train, blocks, vanishes=vanishes)

    def guide_through(
        self, train: "Train", blocks: list[Block], *, vanishes: bool, most_kept: int | None = None
    ) -> None:
        """Route a train along a way of the caller's own choosing.

        Routes on it that are set count as the train's, or else only those of `most_kept` blocks.
        """
        self._drop(train.index, keeping={route for block in blocks for route in block.routes})
        journey = self._journeys[train.index] = _Journey(blocks, vanishes)
        most = len(blocks) if most_kept is None else 1 + most_kept
        while journey.granted < most and self._is_set(blocks[journey.granted].routes):
            journey.granted += 1

    def serve_now(self, train: "Train") -> None:
        """Set what is due for a train without waiting for the next full second."""
        if journey := self._journeys.get(train.index):
            self._serve(train, journey)

    def blocks_of(self, train: int) -> tuple[Sequence[Block], int]:
        """What is left of its journey, and how many of those blocks it has been given."""
        journey = self._journeys.get(train)
        return (journey.blocks, journey.granted) if journey else ((), 0)

    def is_taken(self, edges: Collection[int], *, but: int = -1) -> bool:
        """Whether another train stands on any of those edges, or has been given one."""
        others = (train for train in self._simulation.trains if train.index != but)
        is_occupied = any(edge in edges for train in others for edge in train.edges)
        return is_occupied or bool(self._claimants(edges, but))

    def forget(self, train: "Train") -> None:
        """Take back the routes that it has not entered, and set no more."""
        self._drop(train.index)

    def is_worked_by_hand(self, signal: int) -> bool:
        return signal in self._by_hand

    def work_by_hand(self, signal: int, *, by_hand: bool = True) -> None:
        """Set no route at a signal until a train has passed it, or do so again."""
        self._by_hand = [other for other in self._by_hand if other != signal] + [signal] * by_hand
        for train, journey in self._journeys.items():
            signals = [block.signal for block in journey.blocks[1 : journey.granted]]
            if signal in signals:
                journey.granted = 1 + signals.index(signal)
            if self._stopped.get(train) == signal:
                self._let_go(train)

    def awaited_by(self, train: int) -> list[int]:
        """The trains whose moving on may get it its next block; none if that is not the matter."""
        journey = self._journeys.get(train)
        if journey is None or journey.granted != 1 or len(journey.blocks) < 2 or train in self.held:
            return []
        block = journey.blocks[1]
        if block.signal is None or self._is_foreign(block.signal):
            return []
        if others := self._claimants(block.needs, train):
            return others
        if self._is_safe({train: journey.prospect(2)}):
            return []
        # The block is free, but is kept for somebody who has to come through first.
        ahead = journey.prospect(1).needs
        return [
            index
            for index, other in self._journeys.items()
            if index != train and ahead & (other.claims | other.prospect(1).needs)
        ]

    def admits(
        self,
        front: TrackPosition,
        shape: Shape,
        calls: Sequence[Call],
        *,
        ignoring: "Train | None" = None,
    ) -> bool:
        """Whether a train may appear there, to make those stops and leave the line."""
        path = Path.behind(self._railway, front, shape.length, self._interlocking.switches)
        under = {edge for edge, _ in path.covering(-shape.length, 0.0)}
        blocks = plan_blocks(self._railway, path, shape, calls, made=None, distance=0.0)
        own = -1 if ignoring is None else ignoring.index
        if self._claimants(under | blocks[0].needs, own) or self._is_reserved(under):
            return False
        newcomer = _Journey(blocks, vanishes=True).prospect(1)
        return not calls or self._is_safe({own: newcomer})

    def clear_shunting_way(self, train: "Train", path: Path, distance: float) -> bool:
        """Set the routes and switches for a shunting move, once no train needs that track."""
        railway, ways = self._railway, path.entered(0.0, distance)
        wanted = {edge for edge, _ in ways}
        trains = self._simulation.trains
        if any(
            wanted & self._journeys[other].claims or trains[other].record.moving
            for other in self._claimants(wanted, train.index)
        ):
            return False
        ends_on = [edge for edge, _ in path.covering(distance - train.length, distance)]
        block = Block(None, train.distance, 0.0, ways, stands_on=ends_on)
        vanishes = train.index in self._journeys and self._journeys[train.index].vanishes
        self._drop(train.index)
        self._journeys[train.index] = _Journey([block], vanishes, is_shunting=True)
        for offset, signal in path.signals(0.0, distance):
            kind = railway.signals[signal].kind
            if not (kind.is_main or kind == SignalKind.Shunting) or self._is_foreign(signal):
                continue
            routes = routes_along(railway, path, signal, offset, distance, RouteKind.Shunt)
            routes = routes or routes_along(
                railway, path, signal, offset, distance, RouteKind.Train
            )
            if not self._interlocking.situation(signal).route and not self._request(routes):
                return False
        return self._throw(path.switches(0.0, distance))

    def tick(self, simulation: "Simulation", events: Sequence[Event]) -> None:
        for event in events:
            if journey := self._journeys.get(event.train):
                self._follow(event, journey)
            if self._by_hand and event.kind == EventKind.DevicePassed:
                passed = self._railway.signals_at.get(event.subject, ())
                self._by_hand = [signal for signal in self._by_hand if signal not in passed]
        if self._journeys and simulation.step_count % STEPS_PER_SECOND == 0:
            for index, journey in self._journeys.items():
                self._serve(simulation.trains[index], journey)

    def _follow(self, event: Event, journey: _Journey) -> None:
        blocks = journey.blocks
        if event.kind == EventKind.DevicePassed and len(blocks) > 1:
            if blocks[1].signal in self._railway.signals_at.get(event.subject, ()):
                del blocks[0]
                journey.granted = max(journey.granted - 1, 1)
                self._let_go(event.train)
        elif event.kind == EventKind.EdgeEntered and event.value:
            block = blocks[0]
            if (way := (event.subject, round(event.value))) in block.ways:
                block.ways.remove(way)
                ends = self._railway.network.edges[event.subject]
                passed = ends.start_node if event.value > 0 else ends.end_node
                if (first := block.switches[:1]) and first[0][0] == passed:
                    del block.switches[0]
            elif not journey.is_shunting and event.train not in self.strays:
                self.strays.append(event.train)
        elif event.kind == EventKind.TrainStarted:
            # A train that had set back may now be facing its stops again.
            if len(blocks) == 1 and not (blocks[0].ways or journey.is_shunting):
                self.strays.append(event.train)
        elif not self._simulation.trains[event.train].in_service:
            self._drop(event.train)
        elif event.kind == EventKind.TrainStopped and self._has_set_back(event.train, journey):
            self.strays.append(event.train)

    def _has_set_back(self, index: int, journey: _Journey) -> bool:
        """Whether it has no way left to go, or stands before the signal that it last passed."""
        train, blocks = self._simulation.trains[index], journey.blocks
        if journey.is_shunting:
            return False
        if blocks[0].signal is None:
            return len(blocks) == 1 and not blocks[0].ways
        network, switches = self._railway.network, self._interlocking.switches
        signal = self._railway.position_of(blocks[0].signal)
        front = leading_end(train, train.cab_direction)
        ahead = network.distance(front, signal.edge, signal.s, switches, within=_APPROACH)
        if ahead is None:
            return False
        return network.advance(front, ahead, switches).direction == signal.direction

    def _serve(self, train: "Train", journey: _Journey) -> None:
        here = journey.blocks[0]
        # Switches that no signal protects: where the train starts, or after it has turned.
        if here.switches and not self._claimants([edge for edge, _ in here.ways], train.index):
            self._throw(dict(reversed(here.switches)).items())
        while journey.granted < len(journey.blocks):
            block = journey.blocks[journey.granted]
            reach = _APPROACH + train.speed**2 / (2 * _GENTLE_BRAKING)
            is_due = self._simulation.time >= block.due - _LEAD_TIME
            if not is_due or block.distance - train.distance > reach:
                return
            if not self._grant(train.index, journey, block):
                return
            journey.granted += 1

    def _grant(self, train: int, journey: _Journey, block: Block) -> bool:
        assert block.signal is not None
        if self._is_foreign(block.signal):
            return bool(self._interlocking.situation(block.signal).route)
        if train in self.held:
            return self._stop(train, block.signal)
        if others := self._claimants(block.needs, train):
            # The signals keep a train from one that is running ahead of it.
            against = {(edge, -direction) for edge, direction in block.ways}
            oncoming = any(
                against.intersection(each.ways)
                for other in others
                for each in self._journeys[other].blocks
            )
            if oncoming:
                return self._stop(train, block.signal)
            self._let_go(train)
            return False
        # Where no order can be found as things stand, keeping trains waiting does not help.
        if not self._is_safe({train: journey.prospect(journey.granted + 1)}) and self._is_safe({}):
            return self._stop(train, block.signal)
        if not (self._request(block.routes) and self._throw(block.switches, only_once=True)):
            return self._stop(train, block.signal)
        self._let_go(train)
        return True

    def _claimants(self, edges: Collection[int], but: int) -> list[int]:
        """The other guided trains that are on, or have been given, any of those edges."""
        trains = self._simulation.trains
        return [
            index
            for index, journey in self._journeys.items()
            if index != but and not journey.claims.union(trains[index].edges).isdisjoint(edges)
        ]

    def _is_reserved(self, edges: Collection[int]) -> bool:
        sections = (section for edge in edges for section in self._railway.sections_on[edge])
        return any(map(self._interlocking.is_reserved, sections))

    def _is_safe(self, changed: dict[int, Prospect]) -> bool:
        prospects = {n: each.prospect(each.granted) for n, each in self._journeys.items()} | changed
        standing = (train for train in self._simulation.trains if train.index not in prospects)
        obstacles = frozenset(edge for train in standing for edge in train.edges)
        return can_all_finish(tuple(each.up_to(obstacles) for each in prospects.values()))

    def _is_foreign(self, signal: int) -> bool:
        return signal in self._leave_signals or signal in self._by_hand

    def _is_set(self, routes: Iterable[int]) -> bool:
        return any(self._interlocking.route_state(route) in _SET for route in routes)

    def _request(self, routes: Sequence[int]) -> bool:
        """Whether one of them is set now, or none is the signaller's to set."""
        own = [
            route
            for route in routes
            if not any(n in self._leave_switches for n, _ in self._railway.routes[route].switches)
        ]
        return not own or self._is_set(own) or any(map(self._interlocking.request_route, own))

    def _throw(
        self, switches: Iterable[tuple[int, SwitchPosition]], *, only_once: bool = False
    ) -> bool:
        """Whether all lie right or are on their way. `only_once` skips a second use of one."""
        interlocking, needs = self._interlocking, list(switches)
        return all(
            node in self._leave_switches
            or interlocking.switch_aim(node) == position
            or interlocking.set_switch(node, position)
            for node, position in (dict(reversed(needs)).items() if only_once else needs)
        )

    def _stop(self, train: int, signal: int) -> bool:
        """Refuse a block. An automatic signal would clear by itself, so it is held."""
        if train not in self._stopped and not needs_route(self._railway, signal):
            given = (each.blocks[1 : each.granted] for each in self._journeys.values())
            if not any(block.signal == signal for blocks in given for block in blocks):
                self._stopped[train] = signal
                self._interlocking.hold_signal(signal)
        return False

    def _let_go(self, train: int) -> None:
        if (signal := self._stopped.pop(train, None)) is not None:
            self._stopped = {other: at for other, at in self._stopped.items() if at != signal}
            self._interlocking.hold_signal(signal, held=False)

    def _drop(self, train: int, keeping: Collection[int] = ()) -> None:
        self._let_go(train)
        self.strays = [other for other in self.strays if other != train]
        if journey := self._journeys.pop(train, None):
            for block in journey.blocks[1 : journey.granted]:
                for route in block.routes:
                    if route not in keeping and not self._is_foreign(block.signal or 0):
                        self._interlocking.cancel_route(route)

    def snapshot(self) -> Any:
        journeys, stopped = list(self._journeys.items()), list(self._stopped.items())
        return msgspec.to_builtins(
            _Memory(journeys, self.held, self._by_hand, stopped, self.strays)
        )

    def check_trains(self, numbers: Iterable[int]) -> None:
        """For a stored memory. Raises `IndexError` unless each is the number of a train."""
        check_numbers(numbers, len(self._simulation.trains), "train")

    def check_edges(self, numbers: Iterable[int]) -> None:
        """The same for the numbers of edges."""
        check_numbers(numbers, len(self._railway.network.edges), "track")

    def restore(self, data: Any) -> None:
        memory = msgspec.convert(data, _Memory)
        self.check_trains(dict(memory.journeys))
        ahead = (block.signal for _, journey in memory.journeys for block in journey.blocks[1:])
        check_numbers(ahead, len(self._railway.signals), "signal")
        for block in (block for _, journey in memory.journeys for block in journey.blocks):
            self.check_edges((*dict(block.ways), *block.margin, *block.stands_on))
            check_numbers(block.routes, len(self._railway.routes), "route")
            if not dict(block.switches).keys() <= self._interlocking.switches.keys():
                raise IndexError("it names a switch that there is not")
        self._journeys, self._stopped = dict(memory.journeys), dict(memory.stopped)
        self.held, self._by_hand, self.strays = memory.held, memory.by_hand, memory.strays
