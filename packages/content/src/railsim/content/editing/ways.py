"""The track that signals and routes cover, read from a line that is being edited."""

from collections import defaultdict
from collections.abc import Iterable, Mapping

from railsim.content.editing.places import network_of
from railsim.content.line_spec import LineSpec
from railsim.sim_core.signalling import RouteSpec
from railsim.track_model import DeviceSpec, EdgeEnd, Network, TrackPosition

Way = tuple[int, int]
"""An edge, and the direction in which it is run over."""


def position_of(device: DeviceSpec) -> TrackPosition:
    """Looking the way of the trains that it applies to."""
    return TrackPosition(device.edge, device.s, device.facing.direction or 1)


def signal_position(line: LineSpec, signal: int) -> TrackPosition:
    return position_of(line.devices[line.signals[signal].device])


def route_ways(line: LineSpec) -> list[list[Way]]:
    """For each route the edges from that of its entry signal to that of its exit, or the end."""
    network = network_of(line)
    return [_ways_of(line, network, route) for route in line.routes]


def _ways_of(line: LineSpec, network: Network, route: RouteSpec) -> list[Way]:
    start, goal = (signal_position(line, signal) for signal in (route.entry, route.exit))
    ways, switches = [(start.edge, start.direction)], dict(route.switches)
    if start.edge == goal.edge and (goal.s - start.s) * start.direction > 0:
        return ways
    while entered := network.onward(EdgeEnd(ways[-1][0], ways[-1][1] > 0), switches):
        way = entered.edge, -1 if entered.at_end else 1
        if way in ways[1:]:
            break
        ways.append(way)
        if way == (goal.edge, goal.direction):
            break
    return ways


def sections_by_edge(line: LineSpec) -> Mapping[int, list[int]]:
    covering: defaultdict[int, list[int]] = defaultdict(list)
    for index, section in enumerate(line.sections):
        for edge in section.edges:
            covering[edge].append(index)
    return covering


def sections_beyond(
    covering: Mapping[int, list[int]], first: int, edges: Iterable[int]
) -> tuple[int, ...]:
    """The sections of `edges` in order, less those of `first`, where the train waits."""
    found = dict.fromkeys(section for edge in edges for section in covering[edge])
    return tuple(section for section in found if section not in covering[first])
