"""Where things are on a line that is being edited.

A `Geo` serves as a pose: a place on the globe and a true compass bearing. Plan coordinates are
complex numbers of metres in the frame of a pose, with the real axis ahead and the imaginary left.
"""

import cmath
import heapq
import math
from collections import deque
from collections.abc import Iterable, Iterator
from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from railsim.content.line_spec import LineSpec
from railsim.content.terrain.land import Place
from railsim.i18n import translate
from railsim.schema import InputError
from railsim.track_model import (
    Edge,
    EdgeEnd,
    Geo,
    GeoPoint,
    Network,
    Stretch,
    TrackPosition,
    build_network,
)
from railsim.world_coords import EnuFrame, Floats, to_ecef, to_geodetic

_SAMPLE_SPACING = 10.0
_recent: deque[tuple[tuple[object, ...], Network]] = deque(maxlen=4)
_samples: WeakKeyDictionary[object, tuple[Floats, Floats]] = WeakKeyDictionary()


class EditError(InputError):
    """An edit that cannot be made. The text is in the user's language, and says what to do."""


class Beside(NamedTuple):
    """The nearest track to a place, and how far to the left of rising `s` the place lies."""

    position: TrackPosition
    left: float
    distance: float


def network_of(line: LineSpec) -> Network:
    """The line's track without its devices. Only edges that are new cost any time."""
    parts = (line.nodes, line.edges, line.areas, line.geoid_offset)
    for known, network in tuple(_recent):
        if all(one is other for one, other in zip(known, parts, strict=True)):
            return network
    network = build_network(
        line.nodes, line.edges, areas=line.areas, geoid_offset=line.geoid_offset, remember=True
    )
    _recent.appendleft((parts, network))
    return network


def length_of(line: LineSpec, edge: int) -> float:
    return line.edges[edge].length


def pose_on(edge: Edge, s: float, geoid_offset: float) -> Geo:
    pose = edge.pose(s)
    latitude, longitude, height = map(float, to_geodetic(pose.position))
    frame = EnuFrame.at_geodetic(latitude, longitude, height)
    east, north, _ = frame.direction_to_local(pose.forward)
    point = GeoPoint(latitude, longitude, height - geoid_offset)
    return Geo(point, math.degrees(math.atan2(east, north)) % 360)


def pose_at(line: LineSpec, position: TrackPosition) -> Geo:
    """Looking the way that the position does."""
    pose = pose_on(network_of(line).edges[position.edge], position.s, line.geoid_offset)
    return pose if position.direction > 0 else turned_round(pose)


def leaving(line: LineSpec, end: EdgeEnd) -> TrackPosition:
    """The position at an end, looking off its edge."""
    return TrackPosition(end.edge, length_of(line, end.edge) * end.at_end, 1 if end.at_end else -1)


def turned_round(pose: Geo) -> Geo:
    return Geo(pose.point, (pose.heading_deg + 180) % 360)


class Plane:
    """The plan in which an edge that starts at `pose` is laid out."""

    def __init__(self, pose: Geo, geoid_offset: float) -> None:
        self._height, self._geoid_offset = pose.point.height, geoid_offset
        self._frame = self._frame_at(pose.point)
        self._ahead = cmath.rect(1, math.radians(90 - pose.heading_deg))

    def _frame_at(self, point: GeoPoint) -> EnuFrame:
        return EnuFrame.at_geodetic(point.lat, point.lon, point.height + self._geoid_offset)

    def point(self, place: Place, height: float | None = None) -> complex:
        above = (self._height if height is None else height) + self._geoid_offset
        east, north, _ = self._frame.to_local(to_ecef(place.lat, place.lon, above))
        return complex(east, north) / self._ahead

    def pose(self, pose: Geo) -> tuple[complex, float]:
        """Its point, and by how much it is turned to the left, from −π to π."""
        bearing = math.radians(pose.heading_deg)
        way = self._frame_at(pose.point).direction_to_ecef(
            (math.sin(bearing), math.cos(bearing), 0)
        )
        east, north, _ = self._frame.direction_to_local(way)
        turn = cmath.phase(complex(east, north) / self._ahead)
        return self.point(pose.point, pose.point.height), turn

    def geo(self, point: complex, turn: float = 0.0) -> Geo:
        """The inverse of `pose`, at the height of the plane's own."""
        local, way = point * self._ahead, cmath.rect(1, turn) * self._ahead
        drop = abs(point) ** 2 / (2 * float(np.linalg.norm(self._frame.origin)))
        latitude, longitude, _ = to_geodetic(self._frame.to_ecef((local.real, local.imag, -drop)))
        place = GeoPoint(float(latitude), float(longitude), self._height)
        direction = self._frame.direction_to_ecef((way.real, way.imag, 0))
        east, north, _ = self._frame_at(place).direction_to_local(direction)
        return Geo(place, math.degrees(math.atan2(east, north)) % 360)


def bearing_deg(start: Place, end: Place) -> float:
    """The compass bearing from one place to another."""
    seen = Plane(Geo(GeoPoint(start.lat, start.lon, 0.0), 0.0), 0.0).point(end)
    return -math.degrees(cmath.phase(seen)) % 360


def gap_between(one: Geo, other: Geo) -> tuple[float, float]:
    """Metres in space, and degrees of heading."""
    point, turn = Plane(one, 0.0).pose(other)
    return math.hypot(abs(point), other.point.height - one.point.height), abs(math.degrees(turn))


def joint_gaps(line: LineSpec) -> Iterator[tuple[int, float, float]]:
    """For each way across a node: the node, and the step in metres and the kink in degrees."""
    for index, node in enumerate(network_of(line).nodes):
        if len(node.ends) > 1 and network_of(line).branches(node.ends[0]):
            arriving = pose_at(line, leaving(line, node.ends[0]))
            for end in node.ends[1:]:
                yield index, *gap_between(arriving, pose_at(line, leaving(line, end).reversed()))


def open_ends(line: LineSpec) -> list[EdgeEnd]:
    """The ends that no other track joins."""
    return [node.ends[0] for node in network_of(line).nodes if len(node.ends) == 1]


def _sampled(edge: Edge) -> tuple[Floats, Floats]:
    if edge.alignment not in _samples:
        s = np.linspace(0, edge.length, int(edge.length / _SAMPLE_SPACING) + 2)
        _samples[edge.alignment] = s, edge.poses(s).position
    return _samples[edge.alignment]


def locate(line: LineSpec, place: Place, edges: Iterable[int] | None = None) -> Beside | None:
    """The nearest track in plan, among `edges` if they are given."""
    network = network_of(line)
    among = list(range(len(network.edges)) if edges is None else edges)
    if not among:
        return None
    frame = EnuFrame.at_geodetic(place.lat, place.lon, 0.0)
    samples = [_sampled(network.edges[edge]) for edge in among]
    local = frame.to_local(np.concatenate([points for _, points in samples]))
    distances = np.hypot(local[:, 0], local[:, 1])
    firsts = np.cumsum([0, *(len(s) for s, _ in samples)])
    least = np.minimum.reduceat(distances, firsts[:-1])
    found = []
    for row in np.flatnonzero(least <= least.min() + _SAMPLE_SPACING).tolist():
        edge = network.edges[among[row]]
        s = float(samples[row][0][distances[firsts[row] : firsts[row + 1]].argmin()])
        for _ in range(6):
            pose = edge.pose(s)
            ahead = complex(*frame.direction_to_local(pose.forward)[:2])
            seen = -complex(*frame.to_local(pose.position)[:2]) / ahead * abs(ahead)
            # Beside a curve, a metre along the offset line is not a metre along the track.
            stretch = max(1 - seen.imag * edge.piece_at(s).curvature, 0.5)
            s, before = min(max(s + seen.real / stretch, 0.0), edge.length), s
            if abs(s - before) < 1e-4:
                break
        found.append(Beside(TrackPosition(among[row], s), seen.imag, abs(seen)))
    return min(found, key=lambda beside: beside.distance)


def straight_on(network: Network, start: TrackPosition, distance: float) -> Iterator[Stretch]:
    """The track ahead, straight over facing switches and through trailing ones, at most once."""
    offset, (edge, s, direction), seen = 0.0, start, set()
    while True:
        room = min(network.edges[edge].length - s if direction > 0 else s, distance - offset)
        yield Stretch(edge, s, s + direction * room, direction, offset)
        offset, branches = offset + room, network.branches(EdgeEnd(edge, direction > 0))
        if offset >= distance - 1e-6 or not branches or branches[0][0] in seen:
            return
        seen.add(branches[0][0])
        edge, s, direction = network.entering(branches[0][0])


def moved_along(line: LineSpec, start: TrackPosition, distance: float) -> TrackPosition:
    """The position so far `straight_on`, or behind if negative. It stops where the track ends."""
    if distance < 0:
        return moved_along(line, start.reversed(), -distance).reversed()
    *_, last = straight_on(network_of(line), start, distance)
    s = min(max(last.end, 0.0), length_of(line, last.edge))
    return TrackPosition(last.edge, s, last.direction)


def path_between(line: LineSpec, start: TrackPosition, goal: TrackPosition) -> list[Stretch]:
    """The shortest run ahead from `start` to the place of `goal`; empty if there is none."""
    network, seen = network_of(line), set()
    queue: list[tuple[float, TrackPosition, tuple[Stretch, ...]]] = [(0.0, start, ())]
    while queue:
        offset, (edge, s, direction), passed = heapq.heappop(queue)
        if edge == goal.edge and (goal.s - s) * direction >= 0:
            return [*passed, Stretch(edge, s, goal.s, direction, offset)]
        if (edge, direction) not in seen:
            seen.add((edge, direction))
            stretch = Stretch(
                edge, s, network.edges[edge].length * (direction > 0), direction, offset
            )
            for entered, _ in network.branches(EdgeEnd(edge, direction > 0)):
                way = offset + stretch.length, network.entering(entered), (*passed, stretch)
                heapq.heappush(queue, way)
    return []


def path_either_way(line: LineSpec, start: TrackPosition, goal: TrackPosition) -> list[Stretch]:
    """As `path_between`, whichever way `start` looks. Raises `EditError` if there is none."""
    paths = [path for at in (start, start.reversed()) if (path := path_between(line, at, goal))]
    if not paths:
        raise EditError(translate("edit-no-path"))
    return min(paths, key=lambda path: path[-1].offset + path[-1].length)


def through_joints(line: LineSpec, edge: int) -> list[tuple[int, int]]:
    """The edges from one switch or open end to the next, each with its direction in that run."""
    network, run = network_of(line), {edge: 1}
    for sense in (1, -1):
        end = EdgeEnd(edge, sense > 0)
        while (branches := network.branches(end)) and branches[0][1] is None:
            entered = branches[0][0]
            if entered.edge in run:
                break
            run[entered.edge] = -sense if entered.at_end else sense
            end = EdgeEnd(entered.edge, not entered.at_end)
    return list(run.items())


def require_open(line: LineSpec, end: EdgeEnd) -> None:
    network = network_of(line)
    if len(network.nodes[network.node_at(end)].ends) != 1:
        raise EditError(translate("edit-end-not-open"))
