"""What a route needs, worked out once from its entry in the file and the track."""

from dataclasses import dataclass

from railsim.sim_core.signalling.railway import Railway
from railsim.sim_core.signalling.spec import (
    FlankSignal,
    FlankSwitch,
    RouteKind,
    RouteSpec,
    SignalKind,
)
from railsim.track_model import EdgeEnd, SwitchPosition

_LONGEST_ROUTE = 50_000.0


@dataclass(frozen=True, slots=True)
class RoutePlan:
    #: Every switch that it locks, flank protection included.
    switches: dict[int, SwitchPosition]
    #: The switches that its train runs over, each with the path's sections at it.
    path_switches: dict[int, tuple[int, ...]]
    flank_signals: tuple[int, ...]
    #: Signals between entry and exit that face its train, and track locks facing either way.
    signals_on_the_way: tuple[int, ...]
    #: It needs one switch in both positions.
    is_contradictory: bool
    #: Signals that announce its exit while it is locked, whatever their `next` is.
    announcers: tuple[int, ...] = ()


def plan_route(railway: Railway, index: int) -> RoutePlan:
    """Flank guards that name no switch or no signal are left out; the rule check reports them."""
    route, network = railway.routes[index], railway.network
    needs = list(route.switches)
    flank_signals = []
    for guard in route.flank:
        if isinstance(guard, FlankSwitch) and railway.is_switch(guard.node):
            needs.append((guard.node, guard.position))
        elif isinstance(guard, FlankSignal) and 0 <= guard.signal < len(railway.signals):
            flank_signals.append(guard.signal)
    switches = dict(needs)

    start = railway.position_of(route.entry)
    exit_position = railway.position_of(route.exit)
    path_edges = {edge for section in route.sections for edge in railway.sections[section].edges}
    path_switches: dict[int, tuple[int, ...]] = {}
    on_the_way: list[int] = []
    previous: EdgeEnd | None = None
    for stretch in network.walk(start, _LONGEST_ROUTE, switches):
        if previous is not None:
            if path_edges and stretch.edge not in path_edges:
                break
            node = network.node_at(previous)
            if node in switches:
                touching = (*railway.sections_on[previous.edge], *railway.sections_on[stretch.edge])
                path_switches[node] = tuple(s for s in touching if s in route.sections)
        previous = EdgeEnd(stretch.edge, stretch.direction > 0)
        at_exit = (stretch.edge, stretch.direction) == (exit_position.edge, exit_position.direction)
        at_exit = at_exit and stretch.distance_to(exit_position.s) > 0
        reach = stretch.distance_to(exit_position.s) if at_exit else _LONGEST_ROUTE
        for number in network.devices_on(stretch.edge):
            device = network.devices[number]
            if 0 < stretch.distance_to(device.s) < reach:
                on_the_way += [
                    signal
                    for signal in railway.signals_at.get(number, ())
                    if device.facing.applies_to(stretch.direction)
                    or railway.signals[signal].kind == SignalKind.TrackLock
                ]
        if at_exit:
            break
    return RoutePlan(
        switches,
        path_switches,
        tuple(dict.fromkeys(flank_signals)),
        tuple(dict.fromkeys(on_the_way)),
        is_contradictory=any(switches[node] != position for node, position in needs),
        announcers=_announcers(railway, route, on_the_way),
    )


def _announcers(railway: Railway, route: RouteSpec, on_the_way: list[int]) -> tuple[int, ...]:
    signals = railway.signals
    leads_to_a_main = route.exit != route.entry and signals[route.exit].kind.is_main
    passes_a_main = any(signals[signal].kind.is_main for signal in on_the_way)
    if route.kind != RouteKind.Train or not leads_to_a_main or passes_a_main:
        return ()
    # A distant signal may share the entry's mast.
    beside = railway.signals_at[signals[route.entry].device]
    return tuple(one for one in (*beside, *on_the_way) if signals[one].next is not None)
