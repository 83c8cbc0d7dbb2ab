"""The models of a line's plants, and the choice of those that are near enough to be drawn whole."""

from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from railsim.content.gltf import Model, Primitive, Texture
from railsim.schema import InputError
from railsim.world_coords import Floats
from railsim.world_render.modelling.shape import unit
from railsim.world_render.scene.camera import Camera
from railsim.world_render.scene.flora import BROADLEAF, Flora
from railsim.world_render.scene.library import Library, read_model
from railsim.world_render.scene.mesh import Geometry
from railsim.world_render.scene.objects import (
    GATHER_STEP,
    level_limits,
    may_be_seen,
    seasonal_model,
)
from railsim.world_render.scene.rig import levels_of
from railsim.world_render.scene.season import Season
from railsim.world_render.scene.tile import PlantModel, PlantPart, Tile, Vegetation, as_picture

_TREES_END = 2500.0
# An impostor stands in beyond so many heights of its plant, within these bounds in metres.
_HEIGHTS_AWAY, _NEAREST_IMPOSTOR, FARTHEST_MODEL = 7.0, 55.0, 170.0
_MOST_LEVELS = 6


def _vertices(part: Primitive, matrix: Floats) -> Geometry:
    material = part.material
    vertices = np.zeros((len(part.positions), 12), np.float32)
    vertices[:, :3] = part.positions @ matrix[:3, :3].T + matrix[:3, 3]
    vertices[:, 3:6] = unit(part.normals @ matrix[:3, :3].T)
    vertices[:, 6:8] = 0.0 if part.uvs is None else part.uvs
    vertices[:, 8:11] = material.base_color[:3]
    if part.colors is not None:
        vertices[:, 8:11] *= part.colors[:, :3]
    vertices[:, 11] = {"OPAQUE": 0.0, "BLEND": -1.0}.get(material.alpha_mode, material.alpha_cutoff)
    return Geometry(vertices, part.triangles)


@lru_cache(512)
def _loaded(path: Path, _changed_at: int) -> PlantModel:
    """Every line has the same plants, so they are kept from one to the next."""
    return plant_model(read_model(path))


def plant_model(model: Model) -> PlantModel:
    """Raises `InputError` if it has no triangles."""
    levels = levels_of(model)
    placed = [
        (level, part.material.base_color_texture, _vertices(part, model.rest_matrix(index)))
        for index, (node, level) in enumerate(zip(model.nodes, levels, strict=True))
        for part in node.primitives
        if len(part.triangles)
    ]
    if not placed:
        raise InputError("its model has no triangles")
    shown = []
    for number in sorted({level for level, *_ in placed if level is not None} or {0}):
        groups: dict[Texture | None, list[Geometry]] = {}
        for level, texture, geometry in placed:
            if level in (None, number):
                groups.setdefault(texture, []).append(geometry)
        shown.append(tuple(PlantPart(Geometry.join(each), key) for key, each in groups.items()))
    points = np.concatenate([part.geometry.vertices[:, :3] for part in shown[0]])
    height, radius = float(points[:, 1].max()), float(np.abs(points[:, 0]).max())
    cutoff = -1.0 if any(part.is_blended for part in shown[0]) else 0.48
    return PlantModel(tuple(shown[:_MOST_LEVELS]), max(height, 0.1), max(radius, 0.1), cutoff)


class _Kind(NamedTuple):
    """`limits` are where its levels end. The last is where the plant does."""

    model: PlantModel
    limits: Sequence[float]


class Plants:
    def __init__(self, flora: Flora, library: Library) -> None:
        self._flora, self._library = flora, library
        self._chosen_for: object = None

    def _kind(self, number: int, season: Season) -> _Kind:
        key = self._flora.ids[number]
        spec = self._library.mods.objects[key]
        try:
            path = self._library.mods.asset(seasonal_model(spec, season))
            model = _loaded(path, path.stat().st_mtime_ns)
        except (InputError, OSError) as error:
            if number == BROADLEAF:
                raise
            self._library.warn(f"object {key}: {error}; a built-in tree stands in")
            return self._kind(BROADLEAF, season)
        return _Kind(model, level_limits(spec, len(model.levels), _TREES_END))

    def _choose(self, season: Season, detail: float) -> None:
        kinds = [self._kind(number, season) for number in range(len(self._flora.ids))]
        self._models = tuple(kind.model for kind in kinds)
        table = np.array([(m.height, m.radius, 0.0, min(limits[-1], 1e6)) for m, limits in kinds])
        reach = np.clip(_HEIGHTS_AWAY * table[:, 0], _NEAREST_IMPOSTOR, FARTHEST_MODEL)
        table[:, 2] = np.minimum(detail * reach, table[:, 3])
        cutoffs = [(model.cutoff, 0, 0, 0) for model in self._models]
        self._table, self._kinds = table, as_picture(np.hstack([table, cutoffs]))
        self._limits = np.full((len(kinds), _MOST_LEVELS), np.inf)
        for row, kind in zip(self._limits, kinds, strict=True):
            row[: len(kind.limits) - 1] = detail * np.array(kind.limits[:-1])

    def gather(
        self, tiles: Sequence[Tile], camera: Camera, aspect: float, season: Season, detail: float
    ) -> Vegetation:
        """`tiles` are those within `FARTHEST_MODEL`. `detail` scales the distances of models."""
        if self._chosen_for != (season, detail):
            self._chosen_for = season, detail
            self._choose(season, detail)
        groups = [np.zeros((0, 8), np.float32)]
        for tile in tiles:
            held, offset = tile.plant_rows, (tile.origin - camera.position).astype(np.float32)
            is_close = np.abs(held[:, 0] + offset[0]) < FARTHEST_MODEL
            groups.append(held[is_close & (np.abs(held[:, 2] + offset[2]) < FARTHEST_MODEL)])
            groups[-1][:, :3] += offset
        near = np.concatenate(groups)
        kinds, distances = near[:, 4].astype(np.intp), np.linalg.norm(near[:, :3], axis=1)
        heights, _, reaches, _ = self._table[kinds].T
        # plant_card.vert leaves out what is nearer than this, less a little for its rounding.
        rows = np.flatnonzero(distances < reaches + 0.01)
        rows = rows[may_be_seen(camera, aspect, near[rows, :3], (heights * near[:, 3])[rows])]
        levels = (distances[rows, None] > self._limits[kinds[rows]]).sum(axis=1)
        codes = levels * len(self._models) + kinds[rows]
        order = np.lexsort((distances[rows], codes))
        firsts = np.unique(codes[order], return_index=True, return_counts=True)
        batches = [
            (self._models[code % len(self._models)].levels[code // len(self._models)], first, count)
            for code, first, count in zip(*(each.tolist() for each in firsts), strict=True)
        ]
        picture, reach = as_picture(near[rows[order]]), float(self._table[:, 3].max()) + GATHER_STEP
        return Vegetation(self._models, self._kinds, camera.position, picture, batches, reach)
