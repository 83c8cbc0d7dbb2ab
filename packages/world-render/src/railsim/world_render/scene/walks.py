"""Where people go. Each follows an itinerary for ever, so the clock alone says where they are."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Final

import numpy as np
import shapely
from numpy.random import Generator

from railsim.world_coords import Floats
from railsim.world_render.modelling.shape import unit
from railsim.world_render.scene.platforms import Platform
from railsim.world_render.scene.trackside import BENCH_SETBACK

Grounding = Callable[[Floats], Floats]
"""From `(n, 2)` X and Z to the height that is walked on."""

MOST_IN_ONE_PLACE: Final = 1000
_PATH_PACE, _AREA_PACE, _AREA_PAUSE = (1.0, 1.6), (0.8, 1.3), (3.0, 15.0)
_PLATFORM_SPACING, _MOST_ON_A_PLATFORM, _PLATFORM_WALKERS = 6.0, 60, 0.3
# From the platform's edge. With the usual edge, that is 2.3 to 2.9 m and 3.8 m from the track.
_WAITING_ROOM, _LANE = (0.62, 1.22), 2.12
_SHELTER_DEPTH, _BENCH_DEPTH = 2.1, 1.3
_SHOULDER_ROOM = 0.3
_STEP, _MOST_STEPS = 3.0, 400
_GOALS_TRIED, _MOST_STOPS = 24, 6


@dataclass(frozen=True)
class Itinerary:
    """A walk through `(n, 3)` points and back to the first, with a pause in seconds after each leg.

    With one point the person stays there, facing `heading`: radians to the left of −Z.
    """

    points: Floats
    pauses: Floats
    pace: float = 1.0
    heading: float = 0.0
    sits: bool = False


def heading_of(direction: Floats) -> Floats:
    return np.asarray(np.arctan2(-direction[..., 0], -direction[..., 2]))


def staying(point: Floats, heading: float, *, sits: bool = False) -> Itinerary:
    return Itinerary(point[None], np.ones(1), heading=heading, sits=sits)


def there_and_back(out: Floats, back: Floats, pace: float, pause: float) -> Itinerary:
    pauses = np.zeros(len(out) + len(back))
    pauses[[len(out) - 2, -2]] = pause
    return Itinerary(np.concatenate([out, back[::-1]]), pauses, pace)


def on_platform(random: Generator, platform: Platform) -> Iterator[Itinerary]:
    side, inner, length, shelters = (
        platform.side,
        platform.inner,
        platform.length,
        platform.shelters,
    )
    frames_at = platform.frames_at

    def beside(frames: Floats, offset: float | Floats) -> Floats:
        across = side * np.expand_dims(offset, -1) * frames[..., :3, 0]
        return np.asarray((frames @ (0, platform.height, 0, 1))[..., :3] + across)

    def facing_the_track(frame: Floats) -> float:
        return float(heading_of(-side * frame[:3, 0]))

    count = min(max(round(length / _PLATFORM_SPACING), 1), _MOST_ON_A_PLATFORM)
    walkers = round(count * _PLATFORM_WALKERS)
    seats = np.add.outer(shelters, (-1.0, -0.1, 0.9)).ravel()
    seats = random.permutation(seats)[: min(2 * len(shelters), count - walkers)]
    for index, frame in enumerate(frames_at(seats) if len(seats) else ()):
        offset = platform.back_at(seats).offset[index] - BENCH_SETBACK
        yield staying(beside(frame, offset), facing_the_track(frame), sits=True)
    # Spots a metre apart, the middle ones most in demand, make loose groups and no overlaps.
    spots = np.linspace(0, length, max(int(length), 1) + 2)[1:-1]
    demand = 0.25 + np.sin(np.pi * spots / length)
    waiting = random.choice(spots, count - walkers - len(seats), False, demand / demand.sum())
    for frame in frames_at(waiting) if len(waiting) else ():
        point = beside(frame, inner + random.uniform(*_WAITING_ROOM))
        yield staying(point, facing_the_track(frame) + random.normal(0, 0.7))
    steps = np.linspace(0.5, length - 0.5, max(int(length / 6), 2) + 2)
    clear = platform.back_at(steps).offset - (_SHELTER_DEPTH if len(shelters) else _BENCH_DEPTH)
    frames, lane = frames_at(steps), clear.clip(inner + 2 * _SHOULDER_ROOM, inner + _LANE)
    for _ in range(walkers):
        reach = int(random.integers(len(frames) // 3 + 1, len(frames) + 1))
        first = random.integers(len(frames) - reach + 1)
        stretch, offsets = frames[first:][:reach], lane[first:][:reach]
        out, back = (beside(stretch, offsets + way * _SHOULDER_ROOM) for way in (side, -side))
        yield there_and_back(out, back, random.uniform(*_PATH_PACE), random.uniform(*_AREA_PAUSE))


def on_path(
    random: Generator, corners: Floats, ground: Grounding, people: int, width: float
) -> Iterator[Itinerary]:
    """`corners` are `(n, 2)`. People keep to the right."""
    line = shapely.LineString(corners) if len(corners) > 1 else shapely.LineString()
    if line.length < 0.5:
        return
    middle = _in_steps(shapely.remove_repeated_points(line, 0.01))
    right = unit(np.gradient(middle, axis=0))[:, ::-1] * (-1, 1)
    room = max(width / 2 - _SHOULDER_ROOM, 0.0)
    rims = [_grounded(middle + way * room * right, ground) for way in (1, -1)]
    for _ in range(min(people, MOST_IN_ONE_PLACE)):
        share = random.uniform(0, 0.35)
        out, back = (near + (far - near) * share for near, far in (rims, rims[::-1]))
        yield there_and_back(out, back, random.uniform(*_PATH_PACE), 0.8)


def in_area(
    random: Generator, corners: Floats, ground: Grounding, people: int, walking_share: float
) -> Iterator[Itinerary]:
    """`corners` are `(n, 2)`. Nobody cuts across ground that is not part of the area."""
    area = shapely.make_valid(shapely.Polygon(corners if len(corners) > 2 else None))
    people = min(people, MOST_IN_ONE_PLACE)
    if area.area < 0.01 or not people:
        return
    shapely.prepare(area)
    spots = _spots_in(random, area, people * (_GOALS_TRIED + 1)).reshape(people, -1, 2)
    walkers = round(people * walking_share)
    rounds = [_round(area, own if n < walkers else own[:1]) for n, own in enumerate(spots)]
    grounded = _grounded(np.concatenate([points for _, points in rounds]), ground)
    for stops, flat in rounds:
        points, grounded = grounded[: len(flat)], grounded[len(flat) :]
        is_stop = (np.roll(flat, -1, axis=0)[:, None] == stops).all(axis=2).any(axis=1)
        pauses = random.uniform(*_AREA_PAUSE, len(flat)) * is_stop
        yield Itinerary(points, pauses, random.uniform(*_AREA_PACE), random.uniform(0, math.tau))


def _round(area: shapely.Geometry, spots: Floats) -> tuple[Floats, Floats]:
    """Stops on a way from the first spot and back to it, and points close enough for the ground."""
    stops = [home := spots[0]]
    for goal in spots[1:]:
        way = shapely.LineString([stops[-1], goal, home])
        if shapely.covers(area, way):
            stops.append(goal)
        if len(stops) == _MOST_STOPS:
            break
    if len(stops) == 1:
        return spots[:1], spots[:1]
    return np.array(stops), _in_steps(shapely.LineString([*stops, home]))[:-1]


def _in_steps(line: shapely.Geometry) -> Floats:
    steps = shapely.segmentize(line, max(_STEP, shapely.length(line) / _MOST_STEPS))
    return np.asarray(shapely.get_coordinates(steps))


def _spots_in(random: Generator, area: shapely.Geometry, count: int) -> Floats:
    triangles = shapely.get_parts(shapely.constrained_delaunay_triangles(area))
    sizes = shapely.area(triangles)
    corners = shapely.get_coordinates(triangles).reshape(-1, 4, 2)[:, :3]
    chosen = corners[random.choice(len(corners), count, p=sizes / sizes.sum())]
    return np.asarray((chosen * random.dirichlet((1, 1, 1), count)[:, :, None]).sum(axis=1))


def _grounded(flat: Floats, ground: Grounding) -> Floats:
    return np.insert(flat, 1, ground(flat), axis=1)
