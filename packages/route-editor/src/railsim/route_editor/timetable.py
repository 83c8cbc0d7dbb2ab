"""Trains, their stops, and the running times between them."""

import math
from collections.abc import Iterator, Sequence
from itertools import count, pairwise
from typing import Final

import numpy as np
from msgspec.structs import replace

from railsim.content import LineSpec, editing
from railsim.content.editing import EditError
from railsim.content.line import read_payload
from railsim.i18n import translate
from railsim.sim_core.operations import Service, Stop
from railsim.sim_core.operations.consist import SpawnAt
from railsim.sim_core.operations.timetable import DAY
from railsim.sim_core.units import KMH
from railsim.track_model import PlatformPayload, Stretch, TrackPosition

USUAL_VEHICLE: Final = "builtin:railcar"
DWELL: Final = 60.0
_FIRST_DEPARTURE: Final = 8 * 3600.0
# A careful driver of a railcar, with something in hand.
_ACCELERATION, _DECELERATION, _TOP_SPEED = 0.45, 0.35, 118 * KMH
_ALLOWANCE: Final = 1.08
_BEFORE_THE_RAMP: Final = 25.0
_TO_THE_FRONT: Final = 12.0
OFF_THE_AXIS: Final = 150.0


def running_time(line: LineSpec, path: Sequence[Stretch]) -> float:
    """From a stand to a stand, in whole half minutes."""
    edges, step = editing.network_of(line).edges, 20.0
    speeds = [
        min(edges[part.edge].piece_at(part.start + part.direction * at).speed_limit, _TOP_SPEED)
        for part in path
        for at in np.arange(-part.offset % step, part.length, step)
    ]
    speeds = [0.0, *speeds[1:], 0.0]
    for rate, order in (
        (_ACCELERATION, range(len(speeds))),
        (_DECELERATION, range(len(speeds))[::-1]),
    ):
        for before, index in pairwise(order):
            speeds[index] = min(speeds[index], math.sqrt(speeds[before] ** 2 + 2 * rate * step))
    seconds = sum(2 * step / max(one + other, 2.0) for one, other in pairwise(speeds))
    return 30.0 * math.ceil(_ALLOWANCE * seconds / 30)


def platform_at(line: LineSpec, at: TrackPosition) -> tuple[str, TrackPosition] | None:
    """The platform beside a place, and where a train that looks that way stops at it."""
    network = editing.network_of(line)
    for device in line.devices:
        if not isinstance(platform := read_payload(device)[0], PlatformPayload):
            continue
        start = TrackPosition(device.edge, device.s)
        for part in network.walk(start, platform.length, {}):
            if part.edge == at.edge and min(part[1:3]) <= at.s <= max(part[1:3]):
                short = min(_BEFORE_THE_RAMP, platform.length / 2)
                if at.direction == part.direction:
                    return platform.name, network.advance(start, platform.length - short, {})
                return platform.name, network.advance(start, short, {}).reversed()
    return None


def _name_of_halt(line: LineSpec, at: TrackPosition, services: Sequence[Service]) -> str:
    """A place with no platform is called as other trains call it, or else by a free number."""
    edges = editing.network_of(line).edges
    here = edges[at.edge].pose(at.s).position
    stops = {(stop.edge, stop.s): stop.name for each in services for stop in each.stops}
    for (edge, s), name in stops.items():
        if edge < len(edges) and math.dist(edges[edge].pose(s).position, here) < OFF_THE_AXIS:
            return name
    names = (translate("route-stop-number", number=number) for number in count(1))
    return next(name for name in names if name not in stops.values())


def _stop(
    line: LineSpec, at: TrackPosition, services: Sequence[Service], arrival: float, dwell: float
) -> Stop:
    name, (edge, s, _) = platform_at(line, at) or ("", at)
    return Stop(
        name=name or _name_of_halt(line, at, services),
        edge=edge,
        s=round(s, 1),
        arrival=arrival % DAY,
        departure=(arrival + dwell) % DAY,
    )


def free_number(services: Sequence[Service]) -> str:
    taken = {service.number for service in services}
    return next(f"RB {number}" for number in count(1) if f"RB {number}" not in taken)


def new_service(line: LineSpec, others: Sequence[Service], at: TrackPosition) -> Service:
    """A railcar that stands at its first stop."""
    departure = others[-1].departure if others else _FIRST_DEPARTURE
    stop = _stop(line, at, others, departure, 0.0)
    return Service(
        number=free_number(others),
        category="RB",
        vehicle=USUAL_VEHICLE,
        origin=SpawnAt(edge=stop.edge, s=stop.s, dir=at.direction),
        stops=(stop,),
    )


def legs(line: LineSpec, service: Service) -> Iterator[list[Stretch]]:
    """The way from each stop to the next, empty where there is none. A train turns if it must."""
    direction = service.origin.dir if isinstance(service.origin, SpawnAt) else 1
    for one, other in pairwise(service.stops):
        if max(one.edge, other.edge) >= len(line.edges):
            yield []
            continue
        start, goal = TrackPosition(one.edge, one.s, direction), TrackPosition(other.edge, other.s)
        path = editing.path_between(line, start, goal)
        path = path or editing.path_between(line, start.reversed(), goal)
        direction = path[-1].direction if path else direction
        yield path


def with_stop(
    line: LineSpec, service: Service, at: TrackPosition, known: Sequence[Service] = ()
) -> Service:
    """One more stop, at the time when the train can be there. `known` trains lend it a name."""
    known = (*known, service)
    if not service.stops:
        return replace(service, stops=(_stop(line, at, known, _FIRST_DEPARTURE, 0.0),))
    last = service.stops[-1]
    if len(service.stops) == 1 and isinstance(service.origin, SpawnAt):
        # Only the second stop tells which way the train sets off.
        path = editing.path_either_way(line, TrackPosition(last.edge, last.s), at)
        start = TrackPosition(last.edge, last.s, path[0].direction)
        _, start = platform_at(line, start) or ("", start)
        edge, s, direction = editing.moved_along(line, start, _TO_THE_FRONT)
        last = replace(last, edge=start.edge, s=round(start.s, 1))
        origin = SpawnAt(edge=edge, s=math.floor(s * 10) / 10, dir=direction)
        service = replace(service, origin=origin, stops=(last,))

    def way_to(stop: Stop) -> list[Stretch]:
        *_, path = legs(line, replace(service, stops=(*service.stops, stop)))
        if not path:
            raise EditError(translate("edit-no-path"))
        return path

    arriving = way_to(replace(last, edge=at.edge, s=at.s))[-1].direction
    at = at._replace(direction=arriving)
    arrival = last.departure + running_time(line, way_to(_stop(line, at, known, 0.0, 0.0)))
    return replace(service, stops=(*service.stops, _stop(line, at, known, arrival, DWELL)))


def shifted(service: Service, seconds: float, first: int = 0, *, arrival: bool = True) -> Service:
    """All times from a stop on, so much later. Without `arrival`, from its departure on."""
    stops = list(service.stops)
    for index, stop in enumerate(stops[first:], first):
        moves = arrival or index > first
        stops[index] = replace(
            stop,
            arrival=(stop.arrival + seconds * moves) % DAY,
            departure=(stop.departure + seconds) % DAY,
        )
    return replace(service, stops=tuple(stops))


def times_of(service: Service) -> list[tuple[float, float]]:
    """Arrival and departure at each stop, counting on past midnight."""
    start = service.stops[0].arrival % DAY if service.stops else 0.0
    return [
        (start + (stop.arrival - start) % DAY, start + (stop.departure - start) % DAY)
        for stop in service.stops
    ]
