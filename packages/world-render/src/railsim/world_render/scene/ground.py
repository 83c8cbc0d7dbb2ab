"""The ground of one tile and what grows on it."""

from enum import IntEnum

import numpy as np
from numpy.typing import ArrayLike, NDArray

from railsim.world_coords import Floats
from railsim.world_render.modelling.shape import unit
from railsim.world_render.modelling.solids import grid_triangles
from railsim.world_render.scene.land import Land, field_coordinates, noise, woodland
from railsim.world_render.scene.mesh import Geometry

TILE_SIZE = 512.0
_SKIRT_DEPTH = 5.0


class Species(IntEnum):
    """The cells of the plant atlas."""

    Oak = 0
    Beech = 1
    Birch = 2
    Poplar = 3
    Spruce = 4
    Pine = 5
    Bush = 6
    Weeds = 7


class Ground:
    """A height grid over the tile with its corner at `corner`, finer where there is track."""

    def __init__(self, land: Land, corner: Floats) -> None:
        self._land, self._corner = land, corner
        self._has_track = land.has_track_near(np.array([corner, corner + TILE_SIZE]))
        self._spacing = 8.0 if self._has_track else 32.0
        # One point more each way gives normals that agree with the neighbour's.
        steps = np.arange(-1, TILE_SIZE / self._spacing + 2) * self._spacing
        self._points = corner + np.stack(np.meshgrid(steps, steps, indexing="ij"), axis=-1)
        heights, distances = land.survey(self._points.reshape(-1, 2))
        self._heights = heights.reshape(len(steps), len(steps))
        self._distances = distances.reshape(self._heights.shape)
        x, z = corner + TILE_SIZE / 2
        self.origin = np.array([x, self._heights.mean(), z])
        self._chance = np.random.default_rng((corner / TILE_SIZE).astype(np.int64) + 2**20)

    def geometry(self) -> Geometry:
        """Vertices are position, normal, field coordinates, distance from track and woodland."""
        east, south = np.gradient(self._heights, self._spacing)
        points = self._points.reshape(-1, 2)
        columns = [
            np.stack([points[:, 0], self._heights.ravel(), points[:, 1]], axis=1) - self.origin,
            unit(np.stack([-east, np.ones_like(east), -south], axis=-1)).reshape(-1, 3),
            field_coordinates(points),
            np.stack([self._distances.ravel(), woodland(points)], axis=1),
        ]
        grid = np.concatenate(columns, axis=1).reshape(*self._heights.shape, -1)[1:-1, 1:-1]
        # A skirt hides the cracks towards a coarser neighbour.
        skirted = np.pad(grid, ((1, 1), (1, 1), (0, 0)), mode="edge")
        skirted[..., 1] -= _SKIRT_DEPTH
        skirted[1:-1, 1:-1] = grid
        triangles = grid_triangles(*skirted.shape[:2]).astype(np.uint32)
        return Geometry(skirted.reshape(-1, grid.shape[-1]).astype(np.float32), triangles)

    def trees(self) -> NDArray[np.float32]:
        """Woods, hedgerows between the fields, and scrub along the line."""
        chance = self._chance
        count = 5200 if self._has_track else 1900
        points = self._corner + chance.random((count, 2)) * TILE_SIZE
        distance, _ = self._land.nearest_track(points)
        luck, wood = chance.random(count), woodland(points)
        row = field_coordinates(points)[:, 1]
        in_wood = (wood > 0) & (distance > 17)
        in_hedge = (np.abs(row - row.round()) < 0.016) & (noise(points, 240.0) > 0.42)
        thicket = noise(points, 130.0) * 2.2 - 1.0
        by_line = (distance > 12.5) & (distance < 27) & (luck < thicket)
        is_conifer = in_wood & (noise(points, 310.0) + 0.3 * luck > 0.72)
        broadleaf = chance.choice(4, count, p=(0.42, 0.36, 0.17, 0.05))
        species = np.where(is_conifer, Species.Spruce + (chance.random(count) < 0.25), broadleaf)
        height = np.where(in_wood, chance.uniform(17, 27, count), chance.uniform(9, 19, count))
        is_bush = (distance < 17) | ((wood < 0.012) & (chance.random(count) < 0.4))
        species[is_bush], height[is_bush] = Species.Bush, chance.uniform(2.5, 5.5, is_bush.sum())
        grows = in_wood | by_line | (in_hedge & (distance > 12.5))
        return self._plants(points[grows], height[grows], species[grows])

    def weeds(self, verges: Floats) -> NDArray[np.float32]:
        """Tall grass scattered about the given points, clear of every track."""
        points = np.repeat(verges, 8, axis=0)
        points += self._chance.normal(0, 2.4, points.shape)
        distance, _ = self._land.nearest_track(points)
        vigour = noise(points, 11.0)
        grows = (
            (distance > 4.0) & (distance < 13) & (self._chance.random(len(points)) < vigour + 0.3)
        )
        height = (0.3 + 0.85 * vigour) * self._chance.uniform(0.6, 1.1, len(points))
        return self._plants(points[grows], height[grows], Species.Weeds)

    def _plants(self, points: Floats, height: Floats, species: ArrayLike) -> NDArray[np.float32]:
        place = (points - self._corner) / self._spacing + 1
        cell = np.clip(place.astype(np.intp), 0, len(self._heights) - 2)
        (i, j), (u, v), grid = cell.T, np.clip(place - cell, 0, 1).T, self._heights
        north = grid[i, j] * (1 - u) + grid[i + 1, j] * u
        south = grid[i, j + 1] * (1 - u) + grid[i + 1, j + 1] * u
        plants = np.empty((len(points), 6), np.float32)
        foot = np.stack([points[:, 0], north + (south - north) * v, points[:, 1]], axis=1)
        plants[:, :3], plants[:, 3], plants[:, 4] = foot - self.origin, height, species
        plants[:, 5] = self._chance.random(len(points))
        return plants
