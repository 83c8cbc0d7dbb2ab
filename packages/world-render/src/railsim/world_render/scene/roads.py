"""Roads as strips on the ground. road.frag paints their surface and markings."""

from collections.abc import Callable, Iterator, Sequence
from functools import cache
from typing import Any, NamedTuple

import numpy as np
import shapely
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from railsim.content.scenery import Road, RoadSurface
from railsim.content.terrain import FORMATION_DEPTH, Course, HeightTile, Land
from railsim.content.terrain.grid import Key, by_tile, smoothstep
from railsim.world_coords import Floats
from railsim.world_render.modelling import Shape, X, box, glowing, paint, plate, tube
from railsim.world_render.modelling.shape import unit
from railsim.world_render.modelling.solids import grid_triangles
from railsim.world_render.scene.masonry import Pattern, patterned
from railsim.world_render.scene.mesh import Geometry
from railsim.world_render.scene.permanent_way import skin

_STEP = 3.0
_SHOULDER = 0.7
_HEADROOM = 8.0
_FARTHEST = 50_000.0
_RAMP, _RAMP_STEPS = 12.0, 12
_BANK_RUN = 2.5
_STEPS_A_LAMP = 13
_CONCRETE, _RAILING = patterned("#9d998f", Pattern.Concrete), paint("#7b8486", 0.5)


class RoadPart(NamedTuple):
    """The arrays are the whole road's; `steps` are those of its points in one tile.

    `open_sides` tells for each point whether another road comes in on the left and on the right.
    """

    road: Road
    points: Floats
    along: Floats
    open_sides: NDArray[np.bool_]
    steps: NDArray[np.intp]


def width_of(road: Road) -> float:
    return min(road.width, 40.0)


def lift_of(road: Road) -> float:
    """Above the ground. At a junction the wider road lies on top."""
    return 0.05 + 0.006 * width_of(road)


def _rights(points: Floats) -> Floats:
    # The nudge gives a direction to a road that turns straight back.
    return unit(np.gradient(points, axis=0) + 1e-9)[:, ::-1] * (-1, 1)


def parts(roads: Sequence[Road], lines: Sequence[Floats]) -> Iterator[tuple[Key, RoadPart]]:
    sampled = []
    for road, corners in zip(roads, lines, strict=True):
        along = np.cumsum([0.0, *np.hypot(*np.diff(corners, axis=0).T)])
        if 0 < along[-1] < _FARTHEST:
            s = np.linspace(0, along[-1], int(along[-1] / _STEP) + 2)
            points = np.stack([np.interp(s, along, axis) for axis in corners.T], axis=1)
            for _ in range(2):
                points[1:-1] = (points[:-2] + 2 * points[1:-1] + points[2:]) / 4
            # Roads that meet at an angle overlap, or a wedge of grass would show between them.
            points[[0, -1]] += unit(points[[0, -1]] - points[[1, -2]]) * 0.2 * width_of(road)
            sampled.append((road, points, s))
    if not sampled:
        return
    everywhere = np.concatenate([points for _, points, _ in sampled])
    index = shapely.STRtree(np.asarray(shapely.points(everywhere)))
    for road, points, s in sampled:
        beside = points[:, None] + _rights(points)[:, None] * [[-1], [1]] * (width_of(road) / 2 + 2)
        reach, open_sides = min(3.2, width_of(road) / 2 + 1), np.zeros(beside.shape[:2], bool)
        open_sides.flat[index.query(shapely.points(beside).ravel(), "dwithin", reach)[0]] = True
        for key, rows in by_tile(points[:-1]):
            for run in np.split(rows, np.flatnonzero(np.diff(rows) > 1) + 1):
                yield key, RoadPart(road, points, s, open_sides, np.append(run, run[-1] + 1))


def paved(part: RoadPart, land: Land, tile: HeightTile) -> tuple[Geometry, Shape]:
    """The strip as road.vert takes it, and the sides of a bridge."""
    road, steps, half = part.road, part.steps, width_of(part.road) / 2
    points, right = part.points[steps], _rights(part.points)[steps]
    offsets = np.linspace(-1, 1, int(half / 1.5) + 3) * (half + _SHOULDER)
    grid = points[:, None] + right[:, None] * offsets[:, None]
    heights = _draped(tile, grid) + lift_of(road)
    is_raised = np.full(len(steps), road.bridge)
    is_drawn, sides = np.ones(len(steps) - 1, bool), Shape()
    if road.bridge:
        survey = land.survey(np.concatenate([part.points[[0, -1]], points]))
        deck = np.interp(steps, (0, len(part.points) - 1), survey.heights[:2] + 0.1)
        deck = np.maximum(deck, heights.max(axis=1))
        # Coarse heights can put a bridge so low that trains would run through it.
        is_low = np.abs(deck - survey.formations[Course.Open, 2:] - _HEADROOM / 2) < _HEADROOM / 2
        is_drawn = ~(is_low & (survey.distances[Course.Open, 2:] < 7))[:-1]
        heights[:] = deck[:, None]
        if is_drawn.all():
            sides = _bridge(np.insert(points, 1, deck, axis=1) - tile.origin, right, half)
    elif _crosses_track(part, land, tile):
        rise = _ramp(land, grid, heights)
        grid, heights = _banked(tile, grid, heights, rise)
        offsets, is_raised = np.pad(offsets, 1, "edge"), rise.max(axis=1) > 0.02
    positions = np.insert(grid, 1, heights, axis=2) - tile.origin
    vertices = np.empty((*grid.shape[:2], 14), np.float32)
    vertices[..., :3] = positions
    vertices[..., 3:6] = unit(
        np.cross(np.gradient(positions, axis=1), np.gradient(positions, axis=0))
    )
    vertices[..., 6], vertices[..., 7] = offsets, part.along[steps, None]
    vertices[..., 8:10] = (~part.open_sides[steps] & road.edge_lines)[:, None]
    vertices[..., 10:13] = half, road.surface, road.center_line
    # Only a road on the ground has frayed edges.
    vertices[..., 13] = is_raised[:, None]
    triangles = grid_triangles(*grid.shape[:2]).reshape(len(is_drawn), -1, 3)[is_drawn]
    return Geometry(vertices.reshape(-1, 14), triangles.reshape(-1, 3).astype(np.uint32)), sides


def _draped(tile: HeightTile, grid: Floats) -> Floats:
    """Heights on the ground, raised where a crest between them would come through the strip."""
    fine = _halved(grid)
    ground = tile.heights_at(fine.reshape(-1, 2)).reshape(fine.shape[:2])
    heights = ground[::2, ::2]
    above = np.pad(ground - _halved(heights), 1, "edge")
    lacking = sliding_window_view(above, (3, 3))[::2, ::2].max(axis=(2, 3))
    # The first and the last row have to meet the strips of the next tiles.
    lacking[[0, -1]] = 0
    return np.asarray(heights + lacking)


def _halved(grid: Floats) -> Floats:
    """With a row between every two rows, and a column between every two columns."""
    for _ in range(2):
        twice = np.repeat(grid, 2, axis=0)
        grid = ((twice[:-1] + twice[1:]) / 2).swapaxes(0, 1)
    return grid


def _crosses_track(part: RoadPart, land: Land, tile: HeightTile) -> bool:
    """Here, or so close by in the next tile that the ramp begins in this one."""
    to_track = tile.interpolated(tile.survey.distances[Course.Open], part.points[part.steps])
    if to_track.min() > _RAMP:
        return False
    around = part.points[max(part.steps[0] - _RAMP_STEPS, 0) : part.steps[-1] + _RAMP_STEPS]
    return bool(land.tracks.distance(around, _RAMP, (Course.Open,)).min() < 2.0)


def _ramp(land: Land, grid: Floats, heights: Floats) -> Floats:
    """How much higher a road has to be to come up to just below the rail heads."""
    distance, level = np.full((2, grid.size // 2), [[_RAMP], [-np.inf]])
    for course, rows, distances, formations in land.tracks.passing(grid.reshape(-1, 2), _RAMP):
        if course == Course.Open:
            nearest = distances.argmin(axis=0), np.arange(len(rows))
            distance[rows], level[rows] = distances[nearest], formations[nearest]
    lacking = np.maximum(level + FORMATION_DEPTH - 0.04 - heights.ravel(), 0)
    return np.asarray(lacking * smoothstep(_RAMP, 4.0, distance)).reshape(heights.shape)


def _banked(tile: HeightTile, grid: Floats, heights: Floats, rise: Floats) -> tuple[Floats, Floats]:
    """With one more column on each side, at the foot of a bank that carries the ramp."""
    rims = grid[:, [0, -1]]
    feet = rims + unit(rims - grid[:, [1, -2]]) * (0.1 + _BANK_RUN * rise[:, [0, -1], None])
    ground = tile.heights_at(feet.reshape(-1, 2)).reshape(-1, 2) - 0.05
    return (
        np.hstack([feet[:, :1], grid, feet[:, 1:]]),
        np.hstack([ground[:, :1], heights + rise, ground[:, 1:]]),
    )


def _bridge(centres: Floats, right: Floats, half: float) -> Shape:
    frames = np.tile(np.eye(4), (len(centres), 1, 1))
    frames[:, :3, 3], frames[:, ::2, 0] = centres, right
    rim = half + _SHOULDER + 0.2
    kerb = [(half + 0.2, -0.05), (half + 0.2, 0.18), (rim, 0.18), (rim, -0.4), (half - 0.5, -1.0)]
    bar = np.array([(0, 0), (0, 1), (1, 1), (1, 0), (0, 0)]) * (0.06, 0.14)
    sections = [(np.array([*kerb, (0, -1.0)]), _CONCRETE)]
    sections += [(bar + np.array([rim - 0.15, y]), _RAILING) for y in (0.5, 1.0)]
    posts = box((0.08, 1.0, 0.08), _RAILING, (rim - 0.05, 0.62, 0)).on_both_sides()
    frames[:, ::2, 2] = right[:, ::-1] * (-1, 1)
    return posts.stamped(frames) + Shape.join(
        skin(frames, (np.repeat(section, 2, axis=0)[1:-1] * (side, 1))[::side], material)
        for section, material in sections
        for side in (-1, 1)
    )


def street_lamps(part: RoadPart, tile: HeightTile, is_built_up: Callable[[Floats], Any]) -> Shape:
    """On the right of a paved road, wherever `is_built_up` says so of their places."""
    steps = part.steps[:-1][part.steps[:-1] % _STEPS_A_LAMP == _STEPS_A_LAMP // 2]
    if part.road.surface == RoadSurface.Gravel or part.road.width < 4.5 or not len(steps):
        return Shape()
    right = _rights(part.points)[steps]
    places = part.points[steps] + right * (width_of(part.road) / 2 + 0.9)
    is_clear = tile.interpolated(tile.survey.distances.min(axis=0), places) > _RAMP
    frames = np.tile(np.eye(4), (len(steps), 1, 1))
    frames[:, ::2, 0], frames[:, ::2, 2] = right, right[:, ::-1] * (-1, 1)
    frames[:, :3, 3] = np.insert(places, 1, tile.heights_at(places), axis=1) - tile.origin
    return _lamp().stamped(
        frames[(is_built_up(places) > 0) & is_clear & ~part.open_sides[steps, 1]]
    )


@cache
def _lamp() -> Shape:
    pole = tube([(0, -0.5, 0), (0, 6.2, 0), (-0.9, 6.5, 0)], 0.05, _RAILING)
    light = plate(0.45, 0.2, glowing("#ffc880", 4.0, unlit="#c8c8c0")).turned(X, 90)
    return pole + box((0.7, 0.12, 0.26), _RAILING, (-1.2, 6.5, 0)) + light.moved(-1.25, 6.43)
