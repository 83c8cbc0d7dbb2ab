"""Routes: granting, locking, and release by the train."""

from collections import defaultdict
from collections.abc import Callable
from enum import IntEnum, auto
from typing import Any, NamedTuple

import msgspec

from railsim.sim_core.memories import check_numbers
from railsim.sim_core.signalling.detection import Detection
from railsim.sim_core.signalling.railway import Railway
from railsim.sim_core.signalling.route_plan import RoutePlan, plan_route
from railsim.sim_core.signalling.spec import RouteKind, SignalKind
from railsim.sim_core.signalling.switches import SwitchBoard
from railsim.sim_core.units import TICK

UNUSED_SHUNTING_ROUTE_TIME = 300.0
APPROACH_LOCK_TIME = 90.0
_STANDING = 0.1


class RouteState(IntEnum):
    Free = 0
    Requested = auto()  # granted; its switches are moving
    Locked = auto()  # its signal may clear
    Occupied = auto()
    Cancelled = auto()  # its signal is back at stop, but a train is approaching


class Obstacle(IntEnum):
    """Why a route is refused. The comments say what `Refusal.subject` holds."""

    RouteInUse = 0  # the route itself, or another from the same signal
    SignalHeld = auto()  # a signal that it must clear
    SectionReserved = auto()  # the section
    SectionOccupied = auto()  # the section
    FlankSignalInUse = auto()  # the signal
    SwitchLocked = auto()  # the node
    SwitchOccupied = auto()  # the node
    Contradictory = auto()  # the route, which needs a switch in both positions


_REASONS = {
    Obstacle.RouteInUse: "route {} from the same signal is in use",
    Obstacle.SignalHeld: "signal {} is held at stop to protect another route",
    Obstacle.SectionReserved: "section {} belongs to another route",
    Obstacle.SectionOccupied: "section {} is occupied",
    Obstacle.FlankSignalInUse: "signal {}, which would protect its flank, has a route",
    Obstacle.SwitchLocked: "the switch at node {} is locked by another route",
    Obstacle.SwitchOccupied: "a train stands on the switch at node {}",
    Obstacle.Contradictory: "route {} needs one switch in both positions",
}


class Refusal(NamedTuple):
    obstacle: Obstacle
    subject: int

    def __str__(self) -> str:
        return _REASONS[self.obstacle].format(self.subject)


class ActiveRoute(msgspec.Struct):
    """What a route that is not free still holds."""

    index: int
    state: RouteState
    sections: list[int]
    overlap: list[int]
    switches: list[int]
    #: Signals on the way that are still cleared for it.
    signals: list[int]
    #: `is_intact` when it was last looked at; false until the route has locked.
    intact: bool = False
    visited: list[int] = []
    owner: int | None = None
    #: Ticks until it lapses unused.
    timer: int | None = None


class RouteBoard:
    """`on_change` is told each signal whose situation may have changed."""

    def __init__(
        self,
        railway: Railway,
        switches: SwitchBoard,
        detection: Detection,
        on_change: Callable[[int], None],
    ) -> None:
        self._railway = railway
        self._routes = railway.routes
        self._switches = switches
        self._detection = detection
        self._on_change = on_change
        self._plans: dict[int, RoutePlan] = {}
        #: In the order in which they were granted.
        self.active: dict[int, ActiveRoute] = {}
        # The active routes that have to do with each signal and section.
        self._at_signal: defaultdict[int, list[ActiveRoute]] = defaultdict(list)
        self._in_section: defaultdict[int, list[ActiveRoute]] = defaultdict(list)
        self._ending_at: defaultdict[int, list[ActiveRoute]] = defaultdict(list)
        self._timed = False

    def plan(self, route: int) -> RoutePlan:
        if route not in self._plans:
            self._plans[route] = plan_route(self._railway, route)
        return self._plans[route]

    def is_locked(self, node: int) -> bool:
        return any(node in active.switches for active in self.active.values())

    def is_held(self, signal: int) -> bool:
        """Whether it protects the flank of a route."""
        return any(signal in self.plan(one.index).flank_signals for one in self._at_signal[signal])

    def set_at(self, signal: int) -> int | None:
        """The route that clears a signal: one that starts there, or passes it."""
        for active in self._at_signal[signal]:
            index = active.index
            if active.state == RouteState.Locked and self._routes[index].entry == signal:
                return index
            running = active.state in (RouteState.Locked, RouteState.Occupied)
            if running and signal in active.signals:
                return index
        return None

    def exit_announced_by(self, signal: int) -> int | None:
        """The main signal that a locked route leads to from this one, if that is its exit."""
        for active in reversed(self._at_signal[signal]):
            running = active.state in (RouteState.Locked, RouteState.Occupied)
            if running and signal in self.plan(active.index).announcers:
                return self._routes[active.index].exit
        return None

    def announcers_of(self, signal: int) -> list[int]:
        """The signals that may be announcing it because of a route."""
        return [one for to in self._ending_at[signal] for one in self.plan(to.index).announcers]

    def is_intact(self, index: int) -> bool:
        """Whether a locked route may still be signalled."""
        route, active, plan = self._routes[index], self.active[index], self.plan(index)
        if not all(self._switches.is_detected(n, plan.switches[n]) for n in active.switches):
            return False
        unproved = route.kind == RouteKind.Shunt or active.state != RouteState.Locked
        return unproved or not any(map(self._detection.is_occupied, active.overlap))

    def is_reserved_against(self, section: int, signal: int) -> bool:
        """Whether a route that does not lead past `signal` has the section."""
        for active in self._in_section[section]:
            route = self._routes[active.index]
            if route.entry == signal or signal in self.plan(active.index).signals_on_the_way:
                continue
            if section in active.sections or (section in active.overlap and route.exit != signal):
                return True
        return False

    def refusal(self, index: int) -> Refusal | None:
        route, plan = self._routes[index], self.plan(index)
        if index in self.active:
            return Refusal(Obstacle.RouteInUse, index)
        if plan.is_contradictory:
            return Refusal(Obstacle.Contradictory, index)
        for other in self.active.values():
            if refusal := self._conflict(index, other):
                return refusal
        if route.kind == RouteKind.Train:
            for section in (*route.sections, *route.overlap):
                if self._detection.is_occupied(section):
                    return Refusal(Obstacle.SectionOccupied, section)
        for node, position in plan.switches.items():
            if self._switches.must_move(node, position) and self._switches.is_under_a_train(node):
                return Refusal(Obstacle.SwitchOccupied, node)
        return None

    def _conflict(self, index: int, held: ActiveRoute) -> Refusal | None:
        route, plan = self._routes[index], self.plan(index)
        other, other_plan = self._routes[held.index], self.plan(held.index)
        if other.entry == route.entry and held.state != RouteState.Occupied:
            return Refusal(Obstacle.RouteInUse, held.index)
        for signal in (route.entry, *plan.signals_on_the_way):
            if signal in other_plan.flank_signals:
                return Refusal(Obstacle.SignalHeld, signal)
        for signal in plan.flank_signals:
            if signal == other.entry or signal in held.signals:
                return Refusal(Obstacle.FlankSignalInUse, signal)
        # For a run through, the route onward lies in the overlap of the one before it.
        follows = route.entry == other.exit != other.entry
        leads = other.entry == route.exit != route.entry
        taken = (*held.sections, *(() if follows else held.overlap))
        for section in (*route.sections, *(() if leads else route.overlap)):
            if section in taken:
                return Refusal(Obstacle.SectionReserved, section)
        for node in held.switches:
            if node in plan.switches:
                both_run_over = node in plan.path_switches and node in other_plan.path_switches
                if both_run_over or self._switches.must_move(node, plan.switches[node]):
                    return Refusal(Obstacle.SwitchLocked, node)
        return None

    def grant(self, index: int) -> None:
        """Reserve a route that is not refused, and throw its switches."""
        route, plan = self._routes[index], self.plan(index)
        active = ActiveRoute(
            index,
            RouteState.Requested,
            sections=list(dict.fromkeys(route.sections)),
            overlap=list(route.overlap),
            switches=list(plan.switches),
            signals=[s for s in plan.signals_on_the_way if self._is_worked_by_routes(s)],
        )
        self._enter(active)
        for node, position in plan.switches.items():
            self._switches.throw(node, position)
        self._changed(index)
        self.update()

    def _is_worked_by_routes(self, signal: int) -> bool:
        return self._railway.signals[signal].kind in (SignalKind.Shunting, SignalKind.TrackLock)

    def free(self, index: int) -> None:
        if (active := self.active.pop(index, None)) is not None:
            for listing in self._listings(index):
                listing.remove(active)
            self._changed(index)

    def _enter(self, active: ActiveRoute) -> None:
        self.active[active.index] = active
        for listing in self._listings(active.index):
            listing.append(active)

    @staticmethod
    def _signals_of(entry: int, plan: RoutePlan) -> dict[int, None]:
        others = (*plan.flank_signals, *plan.signals_on_the_way, *plan.announcers)
        return dict.fromkeys((entry, *others))

    def _listings(self, index: int) -> list[list[ActiveRoute]]:
        route, plan = self._routes[index], self.plan(index)
        signals = self._signals_of(route.entry, plan)
        sections = dict.fromkeys((*route.sections, *route.overlap))
        return [
            *(self._at_signal[s] for s in signals),
            *(self._in_section[s] for s in sections),
            self._ending_at[route.exit],
        ]

    def cancel(self, index: int, *, approached: bool) -> None:
        """Take back a route that no train has entered."""
        active = self.active[index]
        if active.state == RouteState.Cancelled:
            return
        if approached and active.state == RouteState.Locked:
            active.state, active.timer = RouteState.Cancelled, round(APPROACH_LOCK_TIME / TICK)
            self._timed = True
            self._changed(index)
        else:
            self.free(index)

    def signal_passed(self, signal: int, train: int) -> None:
        for active in self._at_signal[signal]:
            route = self._routes[active.index]
            if route.entry == signal and active.owner is None:
                if active.state != RouteState.Requested:
                    active.owner = train
                    if route.kind == RouteKind.Shunt or not route.sections:
                        self._occupy(active)
            elif signal in active.signals and self._railway.signals[signal].kind == (
                SignalKind.Shunting
            ):
                active.signals.remove(signal)
                self._on_change(signal)

    def run_timers(self) -> None:
        if not self._timed:
            return
        timed = [active for active in self.active.values() if active.timer is not None]
        self._timed = bool(timed)
        for active in timed:
            active.timer = (active.timer or 0) - 1
            if active.timer <= 0:
                self.free(active.index)

    def update(self) -> None:
        """Take in that trains or switches have moved."""
        for index, active in list(self.active.items()):
            route, plan = self._routes[index], self.plan(index)
            if active.state == RouteState.Requested:
                if not all(self._switches.is_detected(*need) for need in plan.switches.items()):
                    continue
                active.state = RouteState.Locked
                self._changed(index)
                if route.kind == RouteKind.Shunt:
                    active.timer, self._timed = round(UNUSED_SHUNTING_ROUTE_TIME / TICK), True
            if active.intact != self.is_intact(index):
                active.intact = not active.intact
                self._changed(index)
            entered = route.kind == RouteKind.Train and any(
                map(self._detection.is_occupied, active.sections)
            )
            if entered and active.state != RouteState.Occupied:
                self._occupy(active)
            if active.state == RouteState.Occupied:
                self._release_behind_the_train(active)

    def _occupy(self, active: ActiveRoute) -> None:
        active.state, active.timer = RouteState.Occupied, None
        self._on_change(self._routes[active.index].entry)

    def _release_behind_the_train(self, active: ActiveRoute) -> None:
        """Sections go one by one as the train clears them, and the rest when it has arrived."""
        route, plan = self._routes[active.index], self.plan(active.index)
        occupied = [section for section in active.sections if self._has_train(active, section)]
        active.visited += [section for section in occupied if section not in active.visited]
        if not occupied:
            if active.visited or self._has_given_up(active):
                self.free(active.index)
            return
        cleared = [s for s in active.sections if s in active.visited and s not in occupied]
        if cleared:
            active.sections = [section for section in active.sections if section not in cleared]
            for node, sections in plan.path_switches.items():
                behind = sections and not any(section in active.sections for section in sections)
                if behind and node in active.switches:
                    active.switches.remove(node)
            self._changed(active.index)
        arrived = len(active.sections) == 1 and self._is_standing(active.sections[0], active)
        if arrived and route.sections[-1] in occupied:
            under = (self._switches.is_under_a_train(node) for node in active.switches)
            if not any(under):
                self.free(active.index)

    def _has_train(self, active: ActiveRoute, section: int) -> bool:
        """A shunting route may lead into an occupied track, so only its own movement counts."""
        if self._routes[active.index].kind == RouteKind.Train:
            return self._detection.is_occupied(section)
        edges = self._railway.sections[section].edges
        return any(active.owner in self._detection.trains_on(edge) for edge in edges)

    def _has_given_up(self, active: ActiveRoute) -> bool:
        """Whether a movement that passed the signal is gone without having entered a section."""
        route = self._routes[active.index]
        edges = [self._railway.position_of(route.entry).edge]
        for node in self.plan(active.index).path_switches:
            edges += [end.edge for end in self._railway.network.nodes[node].ends]
        return not any(active.owner in self._detection.trains_on(edge) for edge in edges)

    def _is_standing(self, section: int, active: ActiveRoute) -> bool:
        """Whether all that is in the section stands, clear of the track before the entry signal."""
        simulation = self._detection.simulation
        assert simulation is not None
        edges = self._railway.sections[section].edges
        trains = [simulation.trains[t] for edge in edges for t in self._detection.trains_on(edge)]
        return all(
            abs(train.speed) < _STANDING and all(edge in edges for edge in train.edges)
            for train in trains
            if active.owner in (None, train.index)
        )

    def _changed(self, index: int) -> None:
        route, plan = self._routes[index], self.plan(index)
        for signal in self._signals_of(route.entry, plan):
            self._on_change(signal)
        for section in (*route.sections, *route.overlap):
            for signal in self._railway.signals_guarding[section]:
                self._on_change(signal)

    def snapshot(self) -> Any:
        return msgspec.to_builtins(list(self.active.values()))

    def restore(self, data: Any) -> None:
        self.active.clear()
        self._at_signal.clear()
        self._in_section.clear()
        self._ending_at.clear()
        for active in msgspec.convert(data, list[ActiveRoute]):
            check_numbers([active.index], len(self._routes), "route")
            sections = (*active.sections, *active.overlap, *active.visited)
            check_numbers(sections, len(self._railway.sections), "section")
            check_numbers(active.signals, len(self._railway.signals), "signal")
            if not self.plan(active.index).switches.keys() >= set(active.switches):
                raise IndexError("a route holds a switch that is not on it")
            self._enter(active)
        self._timed = True
