"""The places of a line that have people: platforms, paths, areas, and the walkways of objects."""

import re
import zlib
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from typing import Any, NamedTuple

import numpy as np
from numpy.random import Generator

from railsim.content import LineSpec
from railsim.content.gltf import Model
from railsim.content.terrain import Land
from railsim.schema import InputError
from railsim.world_coords import Floats
from railsim.world_render.scene import walks
from railsim.world_render.scene.library import Library
from railsim.world_render.scene.objects import poses_of
from railsim.world_render.scene.platforms import Platforms
from railsim.world_render.scene.walks import Itinerary

_VERTEX = re.compile(r"(w[pa])_(.+)_(\d{1,6})")


class Haunt(NamedTuple):
    """`populate` makes its people from a generator of that `seed`. `centre` is X and Z."""

    centre: Floats
    radius: float
    seed: tuple[int, ...]
    populate: Callable[[Generator], Iterable[Itinerary]]


class _Walkway(NamedTuple):
    is_area: bool
    corners: Floats  # (n, 4) in the model's frame
    extras: dict[str, Any]


def haunts_of(land: Land, line: LineSpec | None, library: Library) -> Iterator[Haunt]:
    """Each has people of its own, which an edit to another place leaves as they were."""
    site, name = land.site, zlib.crc32((line.name if line else "").encode(errors="replace"))
    for platform in Platforms(site):
        populate = partial(walks.on_platform, platform=platform)
        yield Haunt(platform.origin[::2], platform.length, (name, 0, platform.index), populate)
    if line is None:
        return

    def above_ground(height: float) -> walks.Grounding:
        return lambda points: land.survey(points).heights + height

    for index, path in enumerate(line.walk_paths):
        if path.points:
            corners, ground = land.points_of(path.points), above_ground(path.height)
            yield _path((name, 1, index), corners, ground, path.people, path.width)
    for index, area in enumerate(line.walk_areas):
        if area.polygon:
            corners, ground = land.points_of(area.polygon), above_ground(area.height)
            yield _area((name, 2, index), corners, ground, area.people, area.walking_share)
    yield from _on_objects(land, line, library, name)


def _path(
    seed: tuple[int, ...], corners: Floats, ground: walks.Grounding, people: int, width: float
) -> Haunt:
    return Haunt(
        *_circle(corners), seed, lambda r: walks.on_path(r, corners, ground, people, width)
    )


def _area(
    seed: tuple[int, ...], corners: Floats, ground: walks.Grounding, people: int, share: float
) -> Haunt:
    return Haunt(
        *_circle(corners), seed, lambda r: walks.in_area(r, corners, ground, people, share)
    )


def _circle(corners: Floats) -> tuple[Floats, float]:
    centre = corners.mean(axis=0)
    return centre, float(np.linalg.norm(corners - centre, axis=1).max())


def _on_objects(land: Land, line: LineSpec, library: Library, name: int) -> Iterator[Haunt]:
    walkways = {key: _walkways_of(key, library) for key in {each.object for each in line.objects}}
    for index, placed in enumerate(line.objects):
        if not walkways[placed.object] or placed.edge >= len(land.site.lengths):
            continue
        (frame,) = poses_of(land.site, [placed])
        if placed.snap_to_terrain:
            frame[1, 3] = land.survey(frame[None, ::2, 3]).heights[0]
        frame[:3, 3] += frame[:3, 1] * placed.height
        for number, (is_area, corners, extras) in enumerate(walkways[placed.object]):
            points, seed = (corners @ frame.T)[:, :3], (name, 3, index, number)
            flat, ground = points[:, ::2], partial(_height_along, points)
            people = int(_figure(extras, "people", 6 if is_area else 4))
            if is_area:
                yield _area(seed, flat, ground, people, _figure(extras, "walking_share", 0.5))
            else:
                yield _path(seed, flat, ground, people, _figure(extras, "width", 2.0))


def _walkways_of(key: str, library: Library) -> list[_Walkway]:
    """Whatever draws the object reports one that is unknown or broken."""
    try:
        return _walkways_in(library.model(library.mods.objects[key].model))
    except (KeyError, InputError):
        return []


def _walkways_in(model: Model) -> list[_Walkway]:
    vertices: dict[tuple[str, str], list[tuple[int, int]]] = {}
    for index, node in enumerate(model.nodes):
        if match := _VERTEX.fullmatch(node.name):
            vertices.setdefault((match[1], match[2]), []).append((int(match[3]), index))
    return [
        _Walkway(
            kind == "wa",
            np.array([model.rest_matrix(node)[:, 3] for _, node in sorted(nodes)]),
            model.nodes[min(nodes)[1]].extras,
        )
        for (kind, _), nodes in vertices.items()
    ]


def _figure(extras: dict[str, Any], key: str, default: float) -> float:
    value = extras.get(key)
    return (
        min(max(value, 0), walks.MOST_IN_ONE_PLACE) if isinstance(value, int | float) else default
    )


def _height_along(corners: Floats, points: Floats) -> Floats:
    """That of the nearest point of the line through `corners`, so that stairs are climbed."""
    starts, spans = corners[:-1], np.diff(corners, axis=0)
    offsets, flat = points[:, None] - starts[:, ::2], spans[:, ::2]
    shares = ((offsets * flat).sum(axis=2) / np.maximum((flat**2).sum(axis=1), 1e-9)).clip(0, 1)
    nearest = np.linalg.norm(offsets - shares[..., None] * flat, axis=2).argmin(axis=1)
    return np.asarray(starts[nearest, 1] + spans[nearest, 1] * shares[range(len(points)), nearest])
