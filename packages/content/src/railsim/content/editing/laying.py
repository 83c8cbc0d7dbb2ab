"""New track: laid through points, staked out between ends, or parallel to what is there."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import accumulate, pairwise
from typing import Final, NamedTuple, TypeAlias

import numpy as np
from msgspec.structs import replace

from railsim.content.editing import curves
from railsim.content.editing.curves import Segments, Staking
from railsim.content.editing.fitting import (
    PROFILES,
    Steps,
    fitted,
    laid_alone,
    value_at,
    with_fitted,
    with_more,
)
from railsim.content.editing.places import (
    EditError,
    Plane,
    leaving,
    length_of,
    moved_along,
    network_of,
    open_ends,
    pose_at,
    require_open,
    through_joints,
)
from railsim.content.editing.topology import (
    SAME_SPOT,
    SHORTEST_EDGE,
    is_same_spot,
    joint_at,
    weld_ends,
    with_joint,
    with_turnout,
)
from railsim.content.line_spec import LineSpec
from railsim.content.track_standards import speed_in_curve
from railsim.i18n import translate
from railsim.track_model import Buffer, Edge, EdgeEnd, EdgeSpec, Geo, TrackPosition
from railsim.world_coords import Floats, to_geodetic

Start: TypeAlias = Geo | EdgeEnd | TrackPosition
"""Free ground, an open end, or the middle of a track, from where a turnout branches off."""
Finish: TypeAlias = Geo | EdgeEnd | TrackPosition
"""The same for the other end, looking the way that the new track arrives."""
Ground: TypeAlias = Callable[[Floats, Floats], Floats]
"""The normal height that the rails should have at latitudes and longitudes."""

STEEPEST_GRADE: Final = 125.0  # ‰
LEAST_SPACING: Final = 2.5
_TURNOUT_LENGTH: Final = 40.0
_GROUND_STEP: Final = 100.0


@dataclass(frozen=True)
class TrackStyle:
    """What a piece is laid as. Further `tracks` lie `spacing` apart to its right; negative is left.

    With `slow_in_curves`, the speed is lowered to what the sharpest curve allows.
    """

    track_type: str = "builtin:hauptbahn"
    speed_kmh: float = 100.0
    grade_per_mille: float = 0.0
    electrification: str = "ac-15kv"
    formation: bool = True
    snap_radius: bool = False
    easements: bool = False
    slow_in_curves: bool = True
    tracks: int = 1
    spacing: float = 4.5


class Waypoint(NamedTuple):
    """A place that track is laid to. A `straight` one only says how far it goes."""

    lat: float
    lon: float
    straight: bool = False


class Plan(NamedTuple):
    """A piece of track before it is laid. `last` are the segments of its last leg."""

    edge: EdgeSpec
    laid: Edge
    last: Segments
    start: Start
    finish: Finish | None
    style: TrackStyle

    @property
    def length(self) -> float:
        return self.laid.length

    @property
    def radius(self) -> float:
        """The least of the last leg; infinite for a straight."""
        return curves.least_radius(self.last)


def _pose_of(line: LineSpec, place: Start, *, arriving: bool) -> Geo:
    """Where new track begins or ends, looking the way that it runs."""
    if isinstance(place, Geo):
        return place
    if isinstance(place, EdgeEnd):
        require_open(line, place)
        return pose_at(line, leaving(line, place).reversed() if arriving else leaving(line, place))
    length = length_of(line, place.edge)
    if not SHORTEST_EDGE <= place.s <= length - SHORTEST_EDGE:
        joint_at(line, place)
        place = place._replace(s=length if place.s > length / 2 else 0.0)
    return pose_at(line, place)


def plan_track(
    line: LineSpec,
    start: Start,
    waypoints: Sequence[Waypoint] = (),
    finish: Finish | None = None,
    style: TrackStyle | None = None,
    *,
    ground: Ground | None = None,
    staking: Staking | None = None,
) -> Plan:
    """The piece that `lay_track` would lay, for a preview. Raises `EditError`."""
    style = style or TrackStyle()
    if start == finish:
        raise EditError(translate("edit-no-way"))
    pose = _pose_of(line, start, arriving=False)
    if ground and isinstance(start, Geo):
        height = float(ground(np.array([pose.point.lat]), np.array([pose.point.lon]))[0])
        pose = replace(pose, point=replace(pose.point, height=height))
    plane = Plane(pose, line.geoid_offset)
    segments: Segments = ()
    last = segments

    def seen_from_the_end(point: complex, turn: float = 0.0) -> tuple[complex, float]:
        end, heading = curves.end_of(segments)
        turned = (turn - heading + math.pi) % math.tau - math.pi
        return (point - end) * complex(math.cos(heading), -math.sin(heading)), turned

    for waypoint in waypoints:
        point, _ = seen_from_the_end(plane.point(waypoint))
        if waypoint.straight:
            last = curves.straight_to(point)
        else:
            eased = style.speed_kmh * style.easements
            last = curves.curve_to(point, snap=style.snap_radius, eased_for_kmh=eased)
        segments += last
    target = None if finish is None else _pose_of(line, finish, arriving=True)
    if target:
        gap = seen_from_the_end(*plane.pose(target))
        last = curves.staked_out(*gap, staking) if staking else curves.two_arcs_to(*gap)
        segments += last
    if not segments:
        raise EditError(translate("edit-too-short"))

    edge = _styled(pose, segments, style, staking)
    if ground:
        edge = replace(edge, grade=_over_ground(edge, ground, line.geoid_offset))
    edge = _with_grades_of_turnouts(line, edge, start, finish, target)
    if any(abs(grade) > STEEPEST_GRADE for _, grade in edge.grade):
        raise EditError(translate("edit-too-steep", grade=STEEPEST_GRADE))
    if target:
        edge = fitted(edge, target, line.geoid_offset)
    return Plan(edge, laid_alone(edge, line.geoid_offset), last, start, finish, style)


def _styled(pose: Geo, segments: Segments, style: TrackStyle, staking: Staking | None) -> EdgeSpec:
    speed = staking.speed_kmh if staking else style.speed_kmh
    cant = curves.cant_steps(segments, speed, staking.cant_mm if staking else 0.0)
    if style.slow_in_curves:
        speed = min(speed, speed_in_curve(1 / curves.least_radius(segments), canted=bool(cant)))
    return EdgeSpec(
        0,
        0,
        pose,
        segments,
        grade=((0.0, style.grade_per_mille),) if style.grade_per_mille else (),
        cant=cant,
        speed=((0.0, float(speed)),),
        track_type=((0.0, style.track_type),) if style.track_type else (),
        electrification=((0.0, style.electrification),),
        formation=style.formation,
    )


def _over_ground(edge: EdgeSpec, ground: Ground, geoid_offset: float) -> Steps[float]:
    assert isinstance(edge.start, Geo)
    laid = laid_alone(edge, geoid_offset)
    s = np.linspace(0, laid.length, round(laid.length / _GROUND_STEP) + 2).round(1)
    heights = np.array(ground(*to_geodetic(laid.poses(s).position)[:2]))
    heights[0] = edge.start.point.height
    grades = np.clip(1000 * np.diff(heights) / np.diff(s), -STEEPEST_GRADE, STEEPEST_GRADE)
    return tuple(zip(s.tolist(), grades.round(2).tolist(), strict=False))


def _with_grades_of_turnouts(
    line: LineSpec, edge: EdgeSpec, start: Start, finish: Finish | None, target: Geo | None
) -> EdgeSpec:
    """Within a turnout both legs climb alike. The track between makes up the height to `target`."""
    assert isinstance(edge.start, Geo)
    length = edge.length
    reach = min(_TURNOUT_LENGTH, length / 3)
    low = reach if isinstance(start, TrackPosition) else 0.0
    high = length - reach if isinstance(finish, TrackPosition) else length

    def through(position: Start | None, ahead: float) -> float:
        assert isinstance(position, TrackPosition)
        inside = moved_along(line, position, ahead)
        grade = network_of(line).edges[inside.edge].piece_at(inside.s).grade
        return 1000 * grade * inside.direction + 0.0

    middle = [(low, value_at(edge.grade, low, 0.0)), *(s for s in edge.grade if low < s[0] < high)]
    head = [(0.0, through(start, reach / 2))] if low else []
    tail = [(high, through(finish, -reach / 2))] if high < length else []
    if target:
        ends = pairwise([*head, *middle, *tail, (length, 0.0)])
        climb = sum(grade * (end - s) for (s, grade), (end, _) in ends)
        lacking = 1000 * (target.point.height - edge.start.point.height) - climb
        middle = [(s, grade + lacking / (high - low)) for s, grade in middle]
    steps = [*head, *middle, *tail]
    if all(abs(grade) * length < 0.2 for _, grade in steps):
        return replace(edge, grade=())
    return replace(edge, grade=(steps[0], *(b for a, b in pairwise(steps) if a[1] != b[1])))


def with_loose_edge(line: LineSpec, edge: EdgeSpec) -> LineSpec:
    nodes = len(line.nodes)
    edge = replace(edge, from_=nodes, to=nodes + 1)
    return with_more(line, nodes=[Buffer(), Buffer()], edges=[edge])


def lay_plan(line: LineSpec, plan: Plan) -> LineSpec:
    """The line with the piece, which gets the index `len(line.edges)`, and its parallels."""
    new = len(line.edges)
    line = with_loose_edge(line, plan.edge)
    places: list[Start | None] = [plan.start, plan.finish]
    for at_end in (False, True):
        place, own = places[at_end], EdgeEnd(new, at_end)
        if isinstance(place, EdgeEnd):
            line = with_joint(line, place, own)
        elif isinstance(place, TrackPosition):
            count = len(line.edges)
            line, root, straight = joint_at(line, place.reversed() if at_end else place)
            if at_end:
                # The cut at the start may have shifted this track by a millimetre.
                target = pose_at(line, leaving(line, straight))
                line = with_fitted(line, new, line.edges[new], target)
            line = with_turnout(line, root, straight, own)
            if len(line.edges) > count and not at_end:
                places[1] = _after_the_cut(places[1], place, count)
    for number in range(1, plan.style.tracks):
        line = parallel_track(line, new, -number * plan.style.spacing)
    return line


def _after_the_cut(place: Start | None, cut: TrackPosition, rest: int) -> Start | None:
    if isinstance(place, EdgeEnd) and place == (cut.edge, True):
        return EdgeEnd(rest, True)
    if isinstance(place, TrackPosition) and place.edge == cut.edge and place.s > cut.s:
        return TrackPosition(rest, place.s - cut.s, place.direction)
    return place


def lay_track(
    line: LineSpec,
    start: Start,
    waypoints: Sequence[Waypoint] = (),
    finish: Finish | None = None,
    style: TrackStyle | None = None,
    *,
    ground: Ground | None = None,
) -> LineSpec:
    """One edge: a tangent curve to each waypoint in turn, then two arcs to `finish`.

    With `ground` its gradient follows the land, but an end on other track keeps that height.
    """
    return lay_plan(line, plan_track(line, start, waypoints, finish, style, ground=ground))


def style_of(line: LineSpec, position: TrackPosition) -> TrackStyle:
    """That of the track which lies there."""
    edge, s = line.edges[position.edge], position.s
    return TrackStyle(
        track_type=value_at(edge.track_type, s, ""),
        speed_kmh=value_at(edge.speed, s, 160.0),
        electrification=value_at(edge.electrification, s, line.electrification or "ac-15kv"),
        formation=edge.formation,
    )


def plan_join(line: LineSpec, one: EdgeEnd, other: EdgeEnd, staking: Staking | None = None) -> Plan:
    """The track that `join_ends` stakes out between ends that lie apart."""
    style = style_of(line, leaving(line, one))
    return plan_track(line, one, (), other, style, staking=staking or Staking())


def join_ends(
    line: LineSpec, one: EdgeEnd, other: EdgeEnd, staking: Staking | None = None
) -> LineSpec:
    """Open ends on the same spot are welded, and ends apart get a staked-out track between them."""
    if is_same_spot(line, one, other):
        return weld_ends(line, one, other)
    return lay_plan(line, plan_join(line, one, other, staking))


def weld_touching(line: LineSpec, edge: int) -> LineSpec:
    """The open ends of an edge are welded to any other open ends on the same spot."""
    for at_end in (False, True):
        own, network, ends = EdgeEnd(edge, at_end), network_of(line), open_ends(line)
        if own not in ends:
            continue
        here = network.pose(leaving(line, own)).position
        for end in ends:
            is_near = math.dist(here, network.pose(leaving(line, end)).position) <= SAME_SPOT[0]
            if is_near and is_same_spot(line, end, own):
                count, line = len(line.edges), weld_ends(line, end, own)
                edge = count if len(line.edges) > count else edge
                break
    return line


def plan_parallel(line: LineSpec, edge: int, left: float) -> EdgeSpec:
    """The edge that lies so far to the left of another."""
    old, pieces = line.edges[edge], network_of(line).edges[edge].pieces()
    segments = curves.offset(old.segments, left)
    start, target = (
        Plane(pose_at(line, TrackPosition(edge, s)), line.geoid_offset).geo(1j * left)
        for s in (0.0, length_of(line, edge))
    )
    # Areas stay on their own track, so the gradient that they give is written into the parallel.
    grades = [(piece.start, 1000 * piece.grade) for piece in pieces]
    grade = (grades[0], *(b for a, b in pairwise(grades) if a[1] != b[1]))
    old = replace(old, grade=grade if any(value for _, value in grade) else ())
    turns = (each.len * (each.k0 + each.dk * each.len / 2) for each in old.segments)
    stations = np.array([0.0, *accumulate(each.len for each in old.segments)])
    shifted = stations - left * np.array([0.0, *accumulate(turns)])
    profiles = {
        key: tuple((float(np.interp(s, stations, shifted)), v) for s, v in getattr(old, key))
        for key in PROFILES
    }
    parallel = replace(old, start=start, segments=segments, **profiles)
    return fitted(parallel, target, line.geoid_offset)


def parallel_track(line: LineSpec, edge: int, left: float, *, whole: bool = False) -> LineSpec:
    """A parallel to the edge, or with `whole` to all track from one switch or end to the next."""
    if abs(left) < LEAST_SPACING:
        raise EditError(translate("edit-too-close", spacing=LEAST_SPACING))
    run = through_joints(line, edge) if whole else [(edge, 1)]
    for parallel in [plan_parallel(line, each, left * direction) for each, direction in run]:
        line = weld_touching(with_loose_edge(line, parallel), len(line.edges))
    return line
