"""Bridges, tunnels and the paving of level crossings.

Each is made in halves, left and right of its track. A half that faces a parallel track has no wall
or railing, so that tracks side by side share one bore or one deck.
"""

from collections.abc import Collection, Iterator
from functools import cache, partial
from itertools import pairwise

import numpy as np
from numpy.typing import ArrayLike

from railsim.content.gltf import Material
from railsim.content.scenery import Structure
from railsim.content.terrain import FORMATION_DEPTH, Course, Land, plumb
from railsim.track_model import EdgeEnd
from railsim.world_coords import Floats
from railsim.world_render.modelling import Shape, block, box, paint, prism
from railsim.world_render.scene.masonry import Pattern, patterned
from railsim.world_render.scene.permanent_way import skin
from railsim.world_render.scene.trackside import WHITE, Fixture, fixture

_BAY = 30.0
_PORTAL_PROJECTS = 4.0
_DECK_EDGE, _SOFFIT = 4.4, -2.3
_LONGEST_WING = 9.0
# ground.frag leaves out the ground in a box just outside this outline.
_BORE = ((0.0, 7.6), (1.5, 7.45), (2.8, 6.7), (3.6, 5.5), (3.9, 4.0), (3.9, -0.9))
_SHARED_BORE = ((0.0, 7.6), (3.9, 7.6))
# Where the ground does not cover a bore, this shows. It encloses the ground that is left out, and
# its fall keeps the roofs of tracks side by side from lying in one plane.
_CASING = ((0.0, 9.0), (4.7, 8.85), (4.7, -2.0))
_SHARED_CASING = ((0.0, 9.0), (3.9, 8.88))
# It hides the bed's grassy verge, and the foot of the hill that ground.frag leaves in.
_WALKWAY = ((2.4, -0.9), (2.4, -0.3), (4.0, -0.3))
_CONCRETE = patterned("#8a867c", Pattern.Concrete)
_MASONRY = patterned("#8f8371", Pattern.Ashlar)
_LINING = patterned("#3a3835", Pattern.Concrete)
_RAILING = paint("#4d5d58", 0.6)
_ASPHALT = patterned("#58585a", Pattern.Plaster)
_PANEL = patterned("#3b3b3d", Pattern.Paving)


def fixtures(land: Land, edges: Collection[int] | None = None) -> Iterator[Fixture]:
    site = land.site
    edges = range(len(site.lengths)) if edges is None else edges
    for edge in edges:
        for start, end, course in land.tracks.stretches[edge]:
            if course not in (Course.Bridge, Course.Tunnel):
                continue
            cuts = np.linspace(start, end, int((end - start) / _BAY) + 2)
            bay, head = (_deck, _abutment) if course == Course.Bridge else (_bore, _portal)
            origins = site.frames(edge, cuts[:-1])[:, :3, 3]
            for origin, (first, last) in zip(origins, pairwise(cuts), strict=True):
                yield origin, partial(bay, land, edge, first, last)
            frames = plumb(site.frames(edge, cuts[1:-1])) if course == Course.Bridge else ()
            for frame in frames:
                yield fixture(frame, partial(_pier, land, frame))
            for s, inward in ((start, 1), (end, -1)):
                if not _goes_on(land, edge, s, course):
                    frame = plumb(site.frames(edge, s, inward))[0]
                    yield fixture(frame, partial(head, land, frame))
    for crossing in (each for each in land.tracks.crossings if each.edge in edges):
        frame = crossing_frame(land, crossing)
        yield fixture(frame, partial(_crossing, land, frame, crossing))


def _goes_on(land: Land, edge: int, s: float, course: Course) -> bool:
    if 0 < s < land.site.lengths[edge]:
        return False
    return any(
        land.tracks.stretches[entered.edge][-1 if entered.at_end else 0].course == course
        for entered, _ in land.site.network.branches(EdgeEnd(edge, s > 0))
    )


def _sides(land: Land, frame: Floats, *courses: Course) -> list[tuple[int, bool]]:
    """Left and right, each with whether a track of these courses runs alongside."""
    probes = frame[::2, 3] + np.outer((-4.5, 4.5), frame[::2, 0])
    left, right = land.tracks.distance(probes, 4.0, courses) < 3.3
    return [(-1, bool(left)), (1, bool(right))]


def _bay_frames(land: Land, edge: int, start: float, end: float) -> tuple[Floats, Floats]:
    """Frames along a bay, relative to its start, and the one in its middle as it is."""
    frames = plumb(land.site.frames(edge, np.linspace(start, end, 5)))
    middle = frames[2].copy()
    frames[:, :3, 3] -= frames[0, :3, 3].copy()
    return frames, middle


def _skin(frames: Floats, outline: ArrayLike, side: int, material: Material) -> Shape:
    """An outline of the right half, clockwise about what is solid, swept with sharp edges."""
    section = np.repeat(np.array(outline), 2, axis=0)[1:-1]
    return skin(frames, (section * (side, 1))[::side], material)


def _deck(land: Land, edge: int, start: float, end: float) -> Shape:
    frames, middle = _bay_frames(land, edge, start, end)
    top, rim = -FORMATION_DEPTH + 0.02, _DECK_EDGE
    shapes = []
    for side, is_shared in _sides(land, middle, Course.Bridge, Course.Open):
        kerb = [] if is_shared else [(rim - 0.7, top), (rim - 0.7, -0.2), (rim, -0.2)]
        outline = [(0, top), *kerb, (rim, top), (rim, -1.1), (2.6, -1.4), (2.2, _SOFFIT)]
        shapes.append(_skin(frames, [*outline, (0, _SOFFIT)], side, _CONCRETE))
        if not is_shared:
            bar = np.array([(0, 0), (0, 1), (1, 1), (1, 0), (0, 0)]) * 0.05
            shapes += [
                _skin(frames, bar + np.array([rim - 0.2, y]), side, _RAILING) for y in (0.35, 0.9)
            ]
            posts = plumb(
                land.site.frames(edge, np.linspace(start, end, int((end - start) / 2) + 2))
            )
            posts[:, :3, 3] -= posts[0, :3, 3].copy()
            shapes.append(
                box((0.06, 1.1, 0.06), _RAILING, (side * (rim - 0.18), 0.35, 0)).stamped(posts)
            )
    return Shape.join(shapes)


def _depth_below(land: Land, frame: Floats) -> float:
    """From the rail head to well inside the ground."""
    feet = frame[::2, 3] + np.outer((-4, 0, 4), frame[::2, 0])
    return float(frame[1, 3] - land.survey(feet).heights.min()) + 2.0


def _pier(land: Land, frame: Floats) -> Shape:
    if land.tracks.distance(frame[None, ::2, 3], 6.0, (Course.Open, Course.Bare))[0] < 5:
        return Shape()
    foot = -max(_depth_below(land, frame), 4.0)
    spread = 1.9 - foot / 50
    shaft = [(-spread, foot), (spread, foot), (1.9, _SOFFIT - 1.2), (2.5, _SOFFIT)]
    return prism([*shaft, (-2.5, _SOFFIT), (-1.9, _SOFFIT - 1.2)], 1.6 - foot / 40, _CONCRETE)


def _abutment(land: Land, frame: Floats) -> Shape:
    foot = -_depth_below(land, frame) - 6
    shape = block((-_DECK_EDGE, foot, -1.5), (_DECK_EDGE, -FORMATION_DEPTH - 0.4, 6.0), _CONCRETE)
    for side in outer_sides(land, frame):
        rim = side * (_DECK_EDGE + 0.02)
        shape += block((rim - side * 0.74, foot, 0.0), (rim, -0.2, 6.0), _CONCRETE)
    return shape


def _bore(land: Land, edge: int, start: float, end: float) -> Shape:
    frames, middle = _bay_frames(land, edge, start, end)
    shapes = []
    for side, is_shared in _sides(land, middle, Course.Tunnel):
        outline = _SHARED_BORE if is_shared else _BORE
        floor = [(0.0, -FORMATION_DEPTH), (4.0, -FORMATION_DEPTH)]
        shapes += [_skin(frames, part, side, _LINING) for part in (floor, outline[::-1])]
        shapes.append(_skin(frames, _SHARED_CASING if is_shared else _CASING, side, _CONCRETE))
        if not is_shared:
            shapes.append(_skin(frames, _WALKWAY, side, _LINING))
            shapes.append(box((0.1, 0.12, 1.2), WHITE, (side * 3.85, 2.6, 0)).stamped(frames[2:3]))
    return Shape.join(shapes)


@cache
def _portal_trim() -> Shape:
    """The right half: a ring of stones about the mouth, the walkway's end and a wing wall."""
    inner = np.array(_BORE) + 0.01
    outer = inner * (1.2, 1.0) + np.outer(inner[:, 1] > 0, (0, 0.75))
    ring = prism([*inner, *outer[::-1]], 0.4, _CONCRETE).moved(z=_PORTAL_PROJECTS)
    wing = prism([(0, -0.9), (_LONGEST_WING, -0.9), (_LONGEST_WING, 1.2), (0, 9.0)], 0.9, _MASONRY)
    walkway = block((*_WALKWAY[0], 0.0), (*_WALKWAY[-1], _PORTAL_PROJECTS + 0.7), _CONCRETE)
    return ring + walkway + wing.turned((0, 1, 0), -50).moved(7.2, 0, _PORTAL_PROJECTS - 0.5)


def _portal(land: Land, frame: Floats) -> Shape:
    """−Z points into the hill. It is deep and wide enough to hide where the ground is left out."""
    shapes = []
    inside = frame.copy()
    inside[:3, 3] -= 2 * frame[:3, 2]
    for side, is_shared in _sides(land, inside, Course.Tunnel):
        width = 3.9 if is_shared else 7.5
        opening = np.array(_SHARED_BORE if is_shared else _BORE)
        wings = [] if is_shared else [(width, -0.9)]
        if not is_shared:
            shapes.append(_portal_trim().scaled(x=side))
        rim = [*wings, (width, 9.6), (0.0, 9.6)]
        # Behind the mouth it stands back, or it would show through a lining that bends or climbs.
        front, rear = (
            prism([*(opening * (1 if is_shared else widened, widened)), *rim], depth, _MASONRY)
            for widened, depth in ((1.004, _PORTAL_PROJECTS + 0.5), (1.08, 6.5))
        )
        wall = front.moved(z=_PORTAL_PROJECTS / 2 - 0.25) + rear.moved(z=-3.75)
        coping = block(
            (0, 9.6, _PORTAL_PROJECTS - 11),
            (width + 0.25, 10.1, _PORTAL_PROJECTS + 0.25),
            _CONCRETE,
        )
        floor = block(
            (0, -2.0, -1.0), (width, -FORMATION_DEPTH - 0.02, _PORTAL_PROJECTS + 1), _LINING
        )
        shapes.append((wall + coping + floor).scaled(x=side))
    return Shape.join(shapes)


def crossing_frame(land: Land, crossing: Structure) -> Floats:
    middle = min(max(crossing.s + crossing.length / 2, 0.0), land.site.lengths[crossing.edge])
    return np.asarray(land.site.frames(crossing.edge, middle)[0])


def road_width(crossing: Structure) -> float:
    return min(crossing.length, 40.0)


def outer_sides(land: Land, frame: Floats) -> list[int]:
    """Those with no track alongside."""
    return [side for side, is_shared in _sides(land, frame, *Course) if not is_shared]


def _crossing(land: Land, frame: Floats, crossing: Structure) -> Shape:
    """Panels between and beside the rails, and a ramp that a road of the line hides."""
    width, shapes = road_width(crossing), []
    for side, is_shared in _sides(land, frame, *Course):
        ramp = [(3.9, -0.08), (3.9, -0.9)] if is_shared else [(3.0, -0.08), (10.0, -0.9)]
        half = prism([(0.0, -0.9), (0.0, -0.08), *ramp], width, _ASPHALT)
        for inner, outer in ((0.0, 0.65), (0.8, 1.5)):
            half += block((inner, -0.1, -width / 2 - 0.6), (outer, -0.008, width / 2 + 0.6), _PANEL)
        shapes.append(half.scaled(x=side))
    return Shape.join(shapes)
