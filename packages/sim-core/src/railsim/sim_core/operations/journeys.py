"""A timetable as the signaller sees it: blocks from one main signal to the next."""

import math
from collections.abc import Iterable, Iterator, Sequence
from typing import Final, NamedTuple

import msgspec

from railsim.sim_core.operations.paths import Path, Way
from railsim.sim_core.signalling import Railway, RouteKind, Situation
from railsim.sim_core.signalling.logic import by_rules
from railsim.track_model import SwitchPosition

#: A train this near to a stop is at it.
AT_STOP: Final = 50.0
# How far short of a signal the front of a waiting train may be.
_STAND_OFF: Final = 50.0


class Call(NamedTuple):
    """A stop, with its departure in seconds of the run."""

    edge: int
    s: float
    departure: float


class Shape(NamedTuple):
    """A train's length, and how far behind its leading end the point is that stops at a mark."""

    length: float
    lead: float


class Block(msgspec.Struct):
    #: The main signal at its start; none for the one that the train begins in.
    signal: int | None
    #: The train's `distance` there, and the time from which it is to pass.
    distance: float
    due: float
    #: Edges that the train has yet to enter.
    ways: list[Way] = []
    switches: list[tuple[int, SwitchPosition]] = []
    #: Those that lead the right way, best first.
    routes: list[int] = []
    #: Other edges that must be free: overlaps, and what the signal guards.
    margin: list[int] = []
    #: Edges that the train blocks while it waits at the end.
    stands_on: list[int] = []

    @property
    def needs(self) -> frozenset[int]:
        return frozenset((*(edge for edge, _ in self.ways), *self.margin))


class Leg(NamedTuple):
    """A run in one direction. Offsets are those of the leading end."""

    path: Path
    start: float
    #: Offset and departure.
    halts: list[tuple[float, float]]


def needs_route(railway: Railway, signal: int) -> bool:
    """Whether a main signal stays at stop before free track until a route is set."""
    spec, signal_type = railway.signals[signal], railway.type_of(signal)
    if signal_type is None:
        return spec.requires_route
    return by_rules(spec, signal_type, Situation(clear=True), None).aspect.at_stop


def routes_along(
    railway: Railway, path: Path, signal: int, start: float, end: float, kind: RouteKind
) -> list[int]:
    """Routes from a signal that keep to the path up to `end`; first those that do so beyond."""
    near, far = dict(path.switches(start, end)), dict(path.switches(start, math.inf)[::-1])

    def strays(route: int, wanted: dict[int, SwitchPosition]) -> bool:
        return any(wanted.get(node, lie) != lie for node, lie in railway.routes[route].switches)

    own = (n for n, r in enumerate(railway.routes) if r.entry == signal and r.kind == kind)
    return sorted((n for n in own if not strays(n, near)), key=lambda n: strays(n, far))


def _legs(path: Path, shape: Shape, made: Call | None, calls: Sequence[Call]) -> Iterator[Leg]:
    """A train turns only at a stop. One that it cannot reach either way is left out."""
    leg, (length, lead) = Leg(path, 0.0, []), shape
    mark = None if made is None else path.find(made.edge, made.s, -lead - AT_STOP)
    if made is not None and mark is not None and mark + lead < AT_STOP:
        leg.halts.append((0.0, made.departure))
    for call in calls:
        here, departure = leg.halts[-1] if leg.halts else (0.0, 0.0)
        mark = leg.path.reach(call.edge, call.s, here - lead - AT_STOP)
        if mark is None and (leg.halts or (made is None and call is calls[0])):
            leg.path.extend_to(here)
            back = leg.path.turned(here, length)
            if (mark := back.reach(call.edge, call.s, here - length + lead)) is not None:
                yield leg
                leg, lead = Leg(back, here, [(here, departure)]), length - lead
        if mark is not None:
            leg.halts.append((max(mark + lead, here), call.departure))
    yield leg


def plan_blocks(
    railway: Railway,
    path: Path,
    shape: Shape,
    calls: Sequence[Call],
    *,
    made: Call | None,
    distance: float,
) -> list[Block]:
    """From the track under a train through its stops. `made` is the stop before those."""
    return blocks_along(railway, _legs(path, shape, made, calls), shape.length, distance)


def blocks_along(
    railway: Railway, legs: Iterable[Leg], length: float, distance: float
) -> list[Block]:
    """For a train of that length, which has run so far."""
    blocks = [Block(None, distance, 0.0)]
    for leg in legs:
        start, end = leg.start, leg.halts[-1][0] if leg.halts else leg.start
        leg.path.extend_to(end)
        mains = [
            (at, n) for at, n in leg.path.signals(start, end) if railway.signals[n].kind.is_main
        ]
        for until, signal in (*mains, (end, None)):
            _fill(railway, blocks[-1], leg.path, start, until, length)
            if signal is not None:
                due = max((leaves for at, leaves in leg.halts if at < until), default=0.0)
                blocks.append(Block(signal, distance + until, due))
            start = until
    return blocks


def _fill(
    railway: Railway, block: Block, path: Path, start: float, end: float, length: float
) -> None:
    is_new = not block.stands_on
    block.ways += path.entered(start, end)
    block.switches += path.switches(start, end)
    under = [edge for edge, _ in path.covering(end - length - _STAND_OFF, end)]
    block.stands_on = under or [path.ways[-1][0]]
    if block.signal is None or not is_new:
        return
    sections = list(railway.signals[block.signal].guarded)
    if block.switches or needs_route(railway, block.signal):
        block.routes = routes_along(railway, path, block.signal, start, end, RouteKind.Train)
    if block.routes:
        route = railway.routes[block.routes[0]]
        sections = [*route.sections, *route.overlap]
        # A route is given back only once its train stands wholly in the last section.
        last = railway.sections[route.sections[-1]].edges if route.sections else ()
        if not set(under) <= set(last):
            block.stands_on += [e for n in route.overlap for e in railway.sections[n].edges]
    watched = {edge for section in sections for edge in railway.sections[section].edges}
    block.margin = sorted(watched - {edge for edge, _ in block.ways})
