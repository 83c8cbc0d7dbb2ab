"""What somebody on foot stands on and walks into: the very triangles that are drawn."""

import math
from collections.abc import Iterator
from contextlib import suppress
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import NDArray

from railsim.content.terrain import TILE_SIZE
from railsim.schema import InputError
from railsim.world_coords import Floats
from railsim.world_render.scene.library import Library
from railsim.world_render.scene.mesh import Geometry, Mesh, Placed
from railsim.world_render.scene.rig import levels_of
from railsim.world_render.scene.scenery import Scenery
from railsim.world_render.scene.tile import Tile

_REACH, _REGATHER_AFTER = 7.0, 4.0
# Track and objects belong to one tile and may stick out of it.
_OVERHANG = 150.0
_DOWN = np.array([0.0, -200.0, 0.0])


class Footing:
    """All positions are in the site's frame. Plants are no obstacle."""

    def __init__(self, scenery: Scenery, library: Library) -> None:
        self._scenery, self._library = scenery, library
        self._bounds: WeakKeyDictionary[Geometry, tuple[Floats, Floats]] = WeakKeyDictionary()
        self._objects: dict[str, Geometry] = {}
        self._centre = np.full(3, np.inf)
        self._tiles: list[Tile] = []
        self._corners = self._normals = self._firsts = self._seconds = np.zeros((0, 3))

    def floor(self, point: Floats) -> float | None:
        """The height of the first surface below; the ground's if that is above and nothing below.

        `None` where the scenery is not built yet.
        """
        hit, ground = self.hit(point, _DOWN), self._ground(point)
        if hit is None:
            return ground
        built = float(point[1] + hit[0] * _DOWN[1])
        return built if ground is None or ground > point[1] else max(built, ground)

    def hit(self, start: Floats, way: Floats) -> tuple[float, Floats] | None:
        """The share of a short way at which it first meets something, and the normal there."""
        if math.dist(start[::2], self._centre[::2]) > _REGATHER_AFTER or self._has_new_tiles():
            self._gather(start)
        facing, offsets = self._normals @ way, self._corners - start
        with np.errstate(divide="ignore", invalid="ignore"):
            shares = np.einsum("ij,ij->i", offsets, self._normals) / facing
            turned = np.cross(offsets, way) / facing[:, None]
        first = np.einsum("ij,ij->i", turned, self._seconds)
        second = -np.einsum("ij,ij->i", turned, self._firsts)
        with np.errstate(invalid="ignore"):
            is_inside = (first >= 0) & (second >= 0) & (first + second <= 1)
        rows = np.flatnonzero(is_inside & (shares >= 0) & (shares <= 1))
        if not len(rows):
            return None
        row = rows[shares[rows].argmin()]
        return float(shares[row]), self._normals[row] / np.linalg.norm(self._normals[row])

    def _has_new_tiles(self) -> bool:
        return self._tiles is not self._scenery.tiles

    def _ground(self, point: Floats) -> float | None:
        for tile in self._tiles:
            x, z = (point - tile.origin)[::2] / TILE_SIZE + 0.5
            if 0 <= x <= 1 and 0 <= z <= 1:
                cells = len(tile.heights) - 1
                column, row = (min(int(share * cells), cells - 1) for share in (x, z))
                across, down = x * cells - column, z * cells - row
                corners = tile.heights[row : row + 2, column : column + 2, 0]
                return float(tile.origin[1] + (1 - down, down) @ corners @ (1 - across, across))
        return None

    def _gather(self, centre: Floats) -> None:
        self._centre, self._tiles = centre.copy(), self._scenery.tiles
        is_near = self._scenery.distances(centre) < _OVERHANG
        found = [part for n in np.flatnonzero(is_near) for part in self._within(self._tiles[n])]
        a, b, c = np.concatenate([np.zeros((0, 3, 3)), *found]).transpose(1, 0, 2)
        self._corners, self._firsts, self._seconds = a, b - a, c - a
        self._normals = np.cross(b - a, c - a)

    def _within(self, tile: Tile) -> Iterator[Floats]:
        here = self._centre - tile.origin
        for piece in tile.pieces:
            if math.dist(piece.centre[::2], here[::2]) < piece.radius + _REACH:
                yield self._triangles(piece.geometry, here) + tile.origin
        for name, poses in tile.objects.items():
            geometry = self._object(name)
            radius = float(np.abs(geometry.vertices[:, :3]).max(initial=0.0)) * 1.5
            distances = np.linalg.norm((poses[:, :3, 3] - self._centre)[:, ::2], axis=1)
            for pose in poses[distances < radius + _REACH]:
                inside = np.linalg.solve(pose, (*self._centre, 1.0))[:3]
                yield self._triangles(geometry, inside) @ pose[:3, :3].T + pose[:3, 3]

    def _triangles(self, geometry: Geometry, centre: Floats) -> Floats:
        positions = geometry.vertices[:, :3]
        if geometry not in self._bounds:
            plan: NDArray[Any] = positions[:, ::2][geometry.triangles.T]
            self._bounds[geometry] = plan.min(axis=0).T.copy(), plan.max(axis=0).T.copy()
        (west, north), (east, south) = self._bounds[geometry]
        x, z = centre[::2].tolist()
        is_near = (
            (west < x + _REACH) & (east > x - _REACH) & (north < z + _REACH) & (south > z - _REACH)
        )
        return np.asarray(positions[geometry.triangles[is_near]], np.float64)

    def _object(self, name: str) -> Geometry:
        if name not in self._objects:
            parts: list[Placed] = []
            # Whoever draws the object has already said what is wrong with it.
            with suppress(InputError, KeyError):
                model = self._library.model(self._library.mods.objects[name].model)
                levels = levels_of(model)
                finest = min((level for level in levels if level is not None), default=None)
                for index, node in enumerate(model.nodes):
                    if levels[index] in (None, finest):
                        parts += [Placed(one, model.rest_matrix(index)) for one in node.primitives]
            self._objects[name] = Mesh.of(parts).geometry
        return self._objects[name]
