"""Crossovers and passing loops: turnouts that come in pairs."""

import math
from typing import Final

from msgspec.structs import replace

from railsim.content.editing.fitting import fitted, segments_between
from railsim.content.editing.following import Follower
from railsim.content.editing.laying import (
    LEAST_SPACING,
    Plan,
    lay_plan,
    lay_track,
    plan_parallel,
    plan_track,
    style_of,
    with_loose_edge,
)
from railsim.content.editing.places import (
    EditError,
    Plane,
    locate,
    moved_along,
    network_of,
    path_either_way,
    pose_at,
    straight_on,
)
from railsim.content.line_spec import LineSpec
from railsim.content.terrain.land import Place
from railsim.i18n import translate
from railsim.track_model import EdgeEnd, EdgeSpec, Segment, TrackPosition

_WIDEST_SPACING: Final = 30.0
_CROSSOVER_SKEW: Final = math.radians(10)
_SHORTEST_LOOP: Final = 30.0


def _s_curve_length(spacing: float, radius: float) -> float:
    """Along the track, of two opposite arcs that lead so far to its side."""
    return math.sqrt(abs(spacing) * max(4 * radius - abs(spacing), 0.0))


def plan_crossover(line: LineSpec, start: TrackPosition, towards: Place, radius: float) -> Plan:
    """From `start` to the other track that lies nearest to `towards`, and in that direction."""
    network, plane = network_of(line), Plane(pose_at(line, start), line.geoid_offset)
    start = start if plane.point(towards).real >= 0 else start.reversed()
    own = {
        stretch.edge
        for way in (start, start.reversed())
        for stretch in straight_on(network, way, 400)
    }
    clicked = locate(line, towards, (edge for edge in range(len(line.edges)) if edge not in own))
    if clicked is None:
        raise EditError(translate("edit-not-parallel"))
    ways = clicked.position, clicked.position.reversed()
    reach = abs(plane.point(towards)) + 400
    other = {stretch.edge for way in ways for stretch in straight_on(network, way, reach)} - own
    abreast = locate(line, pose_at(line, start).point, other)
    assert abreast
    if not LEAST_SPACING <= abreast.distance <= min(_WIDEST_SPACING, radius):
        raise EditError(translate("edit-not-parallel"))
    ahead = _s_curve_length(abreast.distance, radius)
    pose = pose_at(line, moved_along(line, start, ahead))
    landing = locate(line, pose.point, other)
    assert landing
    _, skew = Plane(pose, line.geoid_offset).pose(pose_at(line, landing.position))
    if abs(math.sin(skew)) > _CROSSOVER_SKEW or landing.distance > abs(landing.left) + 0.1:
        raise EditError(translate("edit-not-parallel"))
    finish = landing.position if math.cos(skew) > 0 else landing.position.reversed()
    return plan_track(line, start, (), finish, style_of(line, start))


def crossover(
    line: LineSpec, start: TrackPosition, towards: Place, radius: float = 300
) -> LineSpec:
    """Two turnouts and the two arcs of `radius` between them."""
    return lay_plan(line, plan_crossover(line, start, towards, radius))


def plan_loop(
    line: LineSpec, start: TrackPosition, end: TrackPosition, left: float, radius: float = 300.0
) -> EdgeSpec:
    """The track of a `passing_loop`, without the curves that lead to it."""
    if abs(left) < LEAST_SPACING:
        raise EditError(translate("edit-too-close", spacing=LEAST_SPACING))
    path, lead = path_either_way(line, start, end), _s_curve_length(left, radius)
    low, high = lead, path[-1].offset + path[-1].length - lead
    if high - low < _SHORTEST_LOOP:
        raise EditError(translate("edit-loop-too-short", length=round(2 * lead + _SHORTEST_LOOP)))
    segments: list[Segment] = []
    grades: list[tuple[float, float]] = []
    ends: list[TrackPosition] = []
    for stretch in path:
        edge, direction = stretch.edge, stretch.direction
        near, far = max(low - stretch.offset, 0.0), min(high - stretch.offset, stretch.length)
        if far <= near:
            continue
        ends += [
            TrackPosition(edge, stretch.start + direction * at, direction) for at in (near, far)
        ]
        first, last = sorted((ends[-2].s, ends[-1].s))
        for part in segments_between(line.edges[edge].segments, first, last)[::direction]:
            k0 = part.k0 if direction > 0 else -(part.k0 + part.dk * part.len) + 0.0
            segments.append(Segment(part.len, k0, part.dk))
        for piece in network_of(line).edges[edge].pieces()[::direction]:
            if piece.end > first and piece.start < last:
                begins = max(piece.start, first) if direction > 0 else min(piece.end, last)
                grades.append((stretch.distance_to(begins) - low, 1000 * piece.grade * direction))
    style = style_of(line, ends[0])
    along = EdgeSpec(
        0,
        1,
        pose_at(line, ends[0]),
        tuple(segments),
        grade=tuple(grades),
        speed=((0.0, style.speed_kmh),),
        track_type=((0.0, style.track_type),) if style.track_type else (),
        electrification=((0.0, style.electrification),),
    )
    along = fitted(along, pose_at(line, ends[-1]), line.geoid_offset)
    return plan_parallel(
        with_loose_edge(replace(line, nodes=(), edges=(), areas=()), along), 0, left
    )


def passing_loop(
    line: LineSpec, start: TrackPosition, end: TrackPosition, left: float, radius: float = 300.0
) -> LineSpec:
    """A second track that leaves at `start` and joins again at `end`, so far to the `left`.

    It is the edge `len(line.edges)`.
    """
    loop, path = len(line.edges), path_either_way(line, start, end)
    start, end = (
        start._replace(direction=path[0].direction),
        end._replace(direction=path[-1].direction),
    )
    style = style_of(line, start)
    before = with_loose_edge(line, plan_loop(line, start, end, left, radius))
    line = lay_track(before, start, (), EdgeEnd(loop, False), style)
    return lay_track(line, EdgeEnd(loop, True), (), Follower(before, line).position(end), style)
