"""Works out a line's routes from its track and signals."""

from collections import Counter, deque
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from railsim.sim_core.signalling.aspects import SLOW_SPEED_KMH
from railsim.sim_core.signalling.railway import Railway
from railsim.sim_core.signalling.spec import (
    FlankSignal,
    FlankSwitch,
    RouteKind,
    RouteSpec,
    SectionSpec,
    SignalKind,
)
from railsim.sim_core.units import KMH
from railsim.track_model import EdgeEnd, SwitchPosition, TrackPosition

_FLANK_REACH = 1000.0
_LONGEST_SHUNT = 1500.0


class _Way(NamedTuple):
    """A way through the track: where it has got to, and what it ran over."""

    position: TrackPosition
    edges: tuple[int, ...] = ()
    switches: tuple[tuple[int, SwitchPosition], ...] = ()


def overlap_length(speed_kmh: float) -> float:
    """Metres to keep free behind a signal that is approached at that speed (Durchrutschweg)."""
    for highest, length in ((30, 0.0), (40, 50.0), (60, 100.0)):
        if speed_kmh <= highest + 1e-6:
            return length
    return 200.0


def derive_routes(railway: Railway, *, guarded: bool = True, most_ways: int = 1) -> Railway:
    """The railway with every route that its signals allow, after those that it already has.

    Train routes run from main signal to main signal. Shunting routes start at shunting signals, and
    within a station at main signals that need a route; they end at the next signal of either kind.
    A route to a buffer stop has its entry as its exit. An edge in no section gets one of its own.
    Routes that are not `guarded` have neither overlap nor flank protection. Between two
    signals there are up to `most_ways`, those over the fewest edges.
    """
    unwatched = [edge for edge, sections in enumerate(railway.sections_on) if not sections]
    sections = (*railway.sections, *(SectionSpec((edge,)) for edge in unwatched))
    railway = replace(railway, sections=sections)
    known = {(route.entry, route.exit, route.kind) for route in railway.routes}
    derived = [
        route
        for entry, signal in enumerate(railway.signals)
        for kind, wanted in (
            (RouteKind.Train, signal.kind.is_main),
            (RouteKind.Shunt, signal.kind == SignalKind.Shunting),
            (RouteKind.Shunt, signal.kind.is_main and signal.requires_route),
        )
        if wanted
        for route in _routes_from(railway, entry, kind, guarded, most_ways)
        if (entry, route.exit, kind) not in known
    ]
    return replace(railway, routes=(*railway.routes, *derived))


def _routes_from(
    railway: Railway, entry: int, kind: RouteKind, guarded: bool, most_ways: int
) -> Iterator[RouteSpec]:
    start = railway.position_of(entry)
    for exit_signal, way in _ways_to_signals(railway, start, kind, most_ways):
        if kind == RouteKind.Shunt and not _may_shunt(railway, entry, exit_signal, way):
            continue
        diverging = any(position == SwitchPosition.Diverging for _, position in way.switches)
        path = _sections_of(railway, way.edges, but=railway.sections_on[start.edge])
        overlaps = [_Way(way.position)]
        is_guarded = guarded and kind == RouteKind.Train
        if is_guarded and exit_signal is not None:
            speed = railway.network.edges[way.position.edge].piece_at(way.position.s).speed_limit
            signalled = railway.signals[entry].diverging_speed or SLOW_SPEED_KMH
            length = overlap_length(min(speed / KMH, signalled) if diverging else speed / KMH)
            overlaps = list(_overlaps(railway, _Way(way.position), length, way))
        for overlap in overlaps:
            switches = (*way.switches, *overlap.switches)
            own_edges = {start.edge, *way.edges, *overlap.edges}
            yield RouteSpec(
                entry,
                entry if exit_signal is None else exit_signal,
                kind,
                switches,
                sections=path,
                overlap=_sections_of(railway, overlap.edges, but=path),
                flank=_flank(railway, way, own_edges, dict(switches)) if is_guarded else (),
                diverging=diverging and kind == RouteKind.Train,
            )


def _may_shunt(railway: Railway, entry: int, exit_signal: int | None, way: _Way) -> bool:
    """A main signal gives Sh 1 only within its station, never onto the open line."""
    if railway.signals[entry].kind == SignalKind.Shunting:
        return True
    end = None if exit_signal is None else railway.signals[exit_signal]
    block_signal = end is not None and end.kind.is_main and not end.requires_route
    length = sum(railway.network.edges[edge].length for edge in way.edges)
    return not block_signal and length <= _LONGEST_SHUNT


def _sections_of(railway: Railway, edges: tuple[int, ...], but: tuple[int, ...]) -> tuple[int, ...]:
    sections = (section for edge in edges for section in railway.sections_on[edge])
    return tuple(dict.fromkeys(section for section in sections if section not in but))


def _signals_ahead(railway: Railway, position: TrackPosition, facing: int) -> Iterator[int]:
    """The signals on the rest of an edge that speak to movements in the direction `facing`."""
    network = railway.network
    for number in network.devices_on(position.edge)[:: position.direction]:
        device = network.devices[number]
        if (device.s - position.s) * position.direction >= 0:
            for signal in railway.signals_at.get(number, ()):
                is_lock = railway.signals[signal].kind == SignalKind.TrackLock
                if is_lock or device.facing.applies_to(facing):
                    yield signal


def _onward(railway: Railway, way: _Way) -> Iterator[_Way]:
    network = railway.network
    end = EdgeEnd(way.position.edge, way.position.direction > 0)
    for entered, needed in network.branches(end):
        thrown = () if needed is None else ((network.node_at(end), needed),)
        yield _Way(network.entering(entered), (*way.edges, entered.edge), (*way.switches, *thrown))


def _ways_to_signals(
    railway: Railway, start: TrackPosition, kind: RouteKind, most: int
) -> Iterator[tuple[int | None, _Way]]:
    """The ways with the fewest edges to each exit signal, and to each buffer stop as `None`."""
    queue = deque([_Way(start)])
    visits = Counter({(start.edge, start.direction): most})
    while queue:
        way = queue.popleft()
        for signal in _signals_ahead(railway, way.position, way.position.direction):
            found, place = railway.signals[signal].kind, railway.position_of(signal)
            ends_it = found.is_main or (kind == RouteKind.Shunt and found == SignalKind.Shunting)
            if ends_it and (way.edges or place.s != start.s):
                yield (
                    signal,
                    way._replace(position=place._replace(direction=way.position.direction)),
                )
                break
        else:
            branches = list(_onward(railway, way))
            if not branches and way.edges:
                yield None, way
            for branch in branches:
                key = (branch.position.edge, branch.position.direction)
                twice = len(dict(branch.switches)) < len(branch.switches)
                if visits[key] < most and not twice:
                    visits[key] += 1
                    queue.append(branch)


def _overlaps(railway: Railway, way: _Way, length: float, path: _Way) -> Iterator[_Way]:
    """One overlap for each way over facing switches. Trailing switches in it stay unlocked."""
    network = railway.network
    edge, s, direction = way.position
    left = length - (network.edges[edge].length - s if direction > 0 else s)
    branches = [
        branch
        for branch in _onward(railway, way)
        if left > 0 and branch.position.edge not in (*way.edges, *path.edges)
    ]
    if not branches:
        yield way
    facing = len(network.branches(EdgeEnd(edge, direction > 0))) > 1
    for branch in branches:
        locked = branch if facing else branch._replace(switches=way.switches)
        yield from _overlaps(railway, locked, left, path)


def _flank(
    railway: Railway, path: _Way, own_edges: set[int], locked: dict[int, SwitchPosition]
) -> tuple[FlankSwitch | FlankSignal, ...]:
    """For the unused leg of each switch, the nearest element that keeps movements from it.

    A switch met at its toe cannot protect, so the search goes on along both of its legs.
    """
    network = railway.network
    guards: list[FlankSwitch | FlankSignal] = []
    locked, seen = dict(locked), set(own_edges)
    unused = (network.nodes[node].ends[2 - position] for node, position in path.switches)
    queue = deque((leg, 0.0) for leg in unused)
    while queue:
        leg, distance = queue.popleft()
        if leg.edge in seen or distance > _FLANK_REACH:
            continue
        seen.add(leg.edge)
        outward = network.entering(leg)
        signals = _signals_ahead(railway, outward, -outward.direction)
        signal = next((s for s in signals if railway.signals[s].kind != SignalKind.Distant), None)
        if signal is not None:
            guards.append(FlankSignal(signal))
            continue
        far_end = EdgeEnd(leg.edge, not leg.at_end)
        node, branches = network.node_at(far_end), network.branches(far_end)
        if len(branches) == 1 and branches[0][1] is not None:
            away = SwitchPosition(1 - branches[0][1])
            if node not in locked:
                locked[node] = away
                guards.append(FlankSwitch(node, away))
            if locked[node] == away:
                continue
        distance += network.edges[leg.edge].length
        queue.extend((entered, distance) for entered, _ in branches)
    return tuple(guards)
