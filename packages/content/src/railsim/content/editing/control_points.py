"""Track as a smooth curve through control points, each of which is a node and can be moved."""

import cmath
from collections.abc import Sequence
from itertools import pairwise
from typing import Final, NamedTuple

import numpy as np
from msgspec.structs import replace

from railsim.content.editing.fitting import kept_on_edges, pinned, with_item
from railsim.content.editing.laying import Finish, Ground, Start, TrackStyle, lay_track, plan_track
from railsim.content.editing.places import (
    EditError,
    Plane,
    leaving,
    length_of,
    locate,
    network_of,
    open_ends,
    pose_at,
    turned_round,
)
from railsim.content.editing.topology import joint_at, with_joint, with_turnout
from railsim.content.line_spec import LineSpec
from railsim.content.terrain.land import Place
from railsim.i18n import translate
from railsim.track_model import EdgeEnd, Geo, GeoPoint, TrackPosition

SNAP: Final = 4.0
"""A control point within so many metres of other track joins it."""
_ONTO_A_NODE: Final = 15.0
_SHORTEST_LEG: Final = 15.0
_EASY_GRADE: Final = 0.025


class _Knot(NamedTuple):
    """In a plane: a point, the way that the track runs there, and the height of its rails."""

    point: complex
    way: complex
    height: float


def attachment(
    line: LineSpec, place: Place, but: Sequence[int] = ()
) -> EdgeEnd | TrackPosition | None:
    """The open end or the track that a control point there would join."""
    beside = locate(line, place, (edge for edge in range(len(line.edges)) if edge not in but))
    if beside is None or beside.distance > SNAP:
        return None
    (edge, s, _), length = beside.position, length_of(line, beside.position.edge)
    if min(s, length - s) > _ONTO_A_NODE:
        return beside.position
    end = EdgeEnd(edge, s > length / 2)
    return end if end in open_ends(line) else TrackPosition(edge, length * end.at_end)


def _tangent(before: complex, point: complex, after: complex) -> complex:
    """That of the circle through three points."""
    one, other = point - before, after - point
    way = one / abs(one) ** 2 + other / abs(other) ** 2
    if abs(way) < 1e-9:
        raise EditError(translate("edit-no-way"))
    return way / abs(way)


def _mirrored(way: complex, chord: complex) -> complex:
    """At the other end of the arc that has this tangent and this chord."""
    return (chord / abs(chord)) ** 2 / way


def _knot(plane: Plane, pose: Geo) -> _Knot:
    point, turn = plane.pose(pose)
    return _Knot(point, cmath.rect(1, turn), pose.point.height)


def _pose(plane: Plane, knot: _Knot) -> Geo:
    pose = plane.geo(knot.point, cmath.phase(knot.way))
    return replace(pose, point=replace(pose.point, height=knot.height))


def _plane_at(line: LineSpec, place: Place, ground: Ground) -> Plane:
    height = float(ground(np.array([place.lat]), np.array([place.lon]))[0])
    return Plane(Geo(GeoPoint(place.lat, place.lon, height), 90.0), line.geoid_offset)


def _leading_off(
    line: LineSpec, joined: EdgeEnd | TrackPosition, plane: Plane, towards: complex
) -> tuple[EdgeEnd | TrackPosition, _Knot]:
    """Where new track leaves the old, looking along the new."""
    if isinstance(joined, EdgeEnd):
        return joined, _knot(plane, pose_at(line, leaving(line, joined)))
    knot = _knot(plane, pose_at(line, joined))
    if ((towards - knot.point) / knot.way).real >= 0:
        return joined, knot
    return joined.reversed(), knot._replace(way=-knot.way)


def _within_reach(height: float, point: complex, neighbour: _Knot) -> float:
    reach = _EASY_GRADE * abs(point - neighbour.point)
    return min(max(height, neighbour.height - reach), neighbour.height + reach)


def _require_apart(points: Sequence[complex]) -> None:
    if len(points) < 2 or any(abs(b - a) < _SHORTEST_LEG for a, b in pairwise(points)):
        raise EditError(translate("edit-points-too-close", distance=_SHORTEST_LEG))


def lay_through(
    line: LineSpec, places: Sequence[Place], ground: Ground, style: TrackStyle | None = None
) -> LineSpec:
    """An edge from each place to the next, as near to the ground as an easy gradient allows.

    A first or last place on an open end joins it, and on other track makes a switch. A last place
    on the first closes a ring.
    """
    if len(places) < 2:
        _require_apart(())
    plane = _plane_at(line, places[0], ground)
    points = [plane.point(place) for place in places]
    _require_apart(points)
    start: Start | None = attachment(line, places[0])
    finish = attachment(line, places[-1])
    fixed: dict[int, _Knot] = {}
    if start is not None and not isinstance(start, Geo):
        start, fixed[0] = _leading_off(line, start, plane, points[1])
    if finish is not None:
        knot = _leading_off(line, finish, plane, points[-2])[1]
        fixed[len(points) - 1] = knot._replace(way=-knot.way)
    is_ring = start is None and len(points) > 3 and abs(points[-1] - points[0]) <= SNAP
    heights = ground(*np.array([(place.lat, place.lon) for place in places]).T).tolist()
    if is_ring:
        way = _tangent(points[-2], points[0], points[1])
        fixed[0] = fixed[len(points) - 1] = _Knot(points[0], way, heights[0])
    knots = _knots(points, heights, fixed)
    start = start or _pose(plane, knots[0])
    for number, knot in enumerate(knots[1:], start=2):
        target: Finish = _pose(plane, knot)
        if number == len(knots) and (finish is not None or is_ring):
            # Looked up only now, since the legs before it may have cut that track.
            joined = attachment(line, _pose(plane, knot).point)
            assert joined is not None
            target = _leading_off(line, joined, plane, knot.point - knot.way)[0]
            target = target.reversed() if isinstance(target, TrackPosition) else target
        edge, line = len(line.edges), lay_track(line, start, (), target, style)
        start = EdgeEnd(edge, True)
    return line


def _knots(points: list[complex], heights: list[float], fixed: dict[int, _Knot]) -> list[_Knot]:
    points = [fixed[n].point if n in fixed else point for n, point in enumerate(points)]
    _require_apart(points)
    last, chord = len(points) - 1, points[-1] - points[0]
    ways = {n: _tangent(*points[n - 1 : n + 2]) for n in range(1, last)}
    ways |= {n: knot.way for n, knot in fixed.items()}
    ways = ways or {0: chord / abs(chord)}
    for end, inner in ((0, 1), (last, last - 1)):
        if end not in ways:
            ways[end] = _mirrored(ways[inner], points[end] - points[inner])
    knots = [fixed.get(n) or _Knot(points[n], ways[n], heights[n]) for n in range(last + 1)]
    forward = list(pairwise(range(last + 1)))
    for known, n in (*forward, *((b, a) for a, b in reversed(forward))):
        if n not in fixed:
            height = _within_reach(knots[n].height, knots[n].point, knots[known])
            knots[n] = knots[n]._replace(height=height)
    return knots


def move_node(
    line: LineSpec, node: int, place: Place, ground: Ground, style: TrackStyle | None = None
) -> LineSpec:
    """The edges that meet there are laid anew. An open end that comes onto other track joins it."""
    network, plane = network_of(line), _plane_at(line, place, ground)
    ends, loose = network.nodes[node].ends, open_ends(line)
    edges = [end.edge for end in ends]
    if len(set(edges)) < len(edges):
        raise EditError(translate("edit-no-way"))
    far_ends = [EdgeEnd(end.edge, not end.at_end) for end in ends]
    # Each looks along its edge towards the node.
    neighbours = [_knot(plane, pose_at(line, leaving(line, end).reversed())) for end in far_ends]
    joined = attachment(line, place, but=edges) if len(ends) == 1 else None
    for neighbour in neighbours:
        _require_apart([neighbour.point, 0j])
    if joined is not None:
        joined, knot = _leading_off(line, joined, plane, neighbours[0].point)
        knot = knot._replace(way=-knot.way)
    else:
        old = _knot(plane, pose_at(line, leaving(line, ends[0])))
        knot = _moved_knot(plane, old, neighbours, is_straight=far_ends[0] in loose)
    line = pinned(line, edges)
    for end, far_end, neighbour in zip(ends, far_ends, neighbours, strict=True):
        arriving = knot if end == ends[0] else knot._replace(way=-knot.way)
        outer = pose_at(line, leaving(line, far_end).reversed())
        if far_end in loose:
            way = _mirrored(arriving.way, knot.point - neighbour.point)
            outer = replace(
                outer, heading_deg=_pose(plane, neighbour._replace(way=way)).heading_deg
            )
        inner = _pose(plane, arriving)
        if joined is not None:
            at = leaving(line, joined) if isinstance(joined, EdgeEnd) else joined
            inner = turned_round(pose_at(line, at))
        poses = (outer, inner) if end.at_end else (turned_round(inner), turned_round(outer))
        old_edge, new = line.edges[end.edge], plan_track(line, poses[0], (), poses[1], style).edge
        line = with_item(
            line, "edges", end.edge, replace(new, from_=old_edge.from_, to=old_edge.to)
        )
    line = kept_on_edges(line, edges)
    if isinstance(joined, EdgeEnd):
        return with_joint(line, joined, ends[0])
    return line if joined is None else with_turnout(*joint_at(line, joined), ends[0])


def _moved_knot(plane: Plane, old: _Knot, neighbours: list[_Knot], *, is_straight: bool) -> _Knot:
    """At the plane's origin, looking away from the first neighbour. A switch keeps its heading."""
    first, way = neighbours[0], old.way
    if len(neighbours) == 1:
        way = -first.point / abs(first.point) if is_straight else _mirrored(first.way, first.point)
    elif len(neighbours) == 2 and abs(first.point - neighbours[1].point) > SNAP:
        way = _tangent(first.point, 0j, neighbours[1].point)
    height = plane.geo(0j).point.height
    for neighbour in sorted(neighbours, key=lambda each: -abs(each.point)):
        height = _within_reach(height, 0j, neighbour)
    return _Knot(0j, way, height)
