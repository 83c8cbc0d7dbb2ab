"""One square of the ground as a mesh, the finer the nearer it is to a track."""

from functools import cache

import numpy as np
from numpy.typing import NDArray

from railsim.content.terrain.grid import TILE_SIZE, Key, square_grid
from railsim.content.terrain.land import Land
from railsim.world_coords import Floats

# Up to what distance from the track each spacing is used.
_GRADES = ((96.0, 4.0), (384.0, 8.0), (768.0, 16.0))
_FINEST, _COARSEST = 4.0, 32.0
# A generated landscape has shores everywhere, which a coarser grid would make angular.
_COARSEST_SHORE = 16.0


class HeightTile:
    """The tile whose north-west corner is `key` times `TILE_SIZE`.

    `points` and `survey` cover a square grid with one more row on every side. Positions are
    relative to `origin`, so 32 bits hold them to a small fraction of a millimetre.
    """

    def __init__(self, land: Land, key: Key) -> None:
        self.corner = np.array(key) * TILE_SIZE
        gap = land.tracks.distance_to_square(self.corner, _GRADES[-1][0])
        self.spacing = next((spacing for limit, spacing in _GRADES if gap <= limit), _COARSEST)
        if land.landscape:
            self.spacing = min(self.spacing, _COARSEST_SHORE)
        self._side = int(TILE_SIZE / self.spacing) + 3
        # The extra rows give normals that agree with the neighbour's.
        self.points = square_grid(self.corner, (np.arange(self._side) - 1) * self.spacing)
        self.survey = land.survey(self.points)
        self._heights = self.survey.heights.reshape(self._side, self._side)
        x, z = self.corner + TILE_SIZE / 2
        self.origin = np.array([x, self._heights.mean(), z])
        self._skirt_foot = self._lowest_on_rim(land) - 1.0

    def vertices(self, *columns: Floats) -> NDArray[np.float32]:
        """Position and normal, then the given columns, which have a row for each of `points`.

        The outermost ring is a skirt, which hides the crack towards a neighbour of another grade.
        """
        east, south = np.gradient(self._heights, self.spacing)
        normals = np.stack([-east, np.ones_like(east), -south], axis=-1).reshape(-1, 3)
        normals /= np.linalg.norm(normals, axis=1, keepdims=True)
        positions = np.insert(self.points, 1, self.survey.heights, axis=1) - self.origin
        table = np.column_stack([positions, normals, *columns])
        grid = table.reshape(self._side, self._side, -1)[1:-1, 1:-1]
        skirted = np.pad(grid, ((1, 1), (1, 1), (0, 0)), mode="edge")
        skirted[..., 1] = self._skirt_foot - self.origin[1]
        skirted[1:-1, 1:-1] = grid
        return skirted.reshape(table.shape).astype(np.float32)

    def triangles(self, *, stride: int = 1) -> NDArray[np.uint32]:
        """Over every `stride`-th of `vertices`, a power of two. Tiles share the array."""
        return tile_triangles(self._side, stride)

    def heights_at(self, points: Floats) -> Floats:
        """The Y of the mesh itself, for what has to stand on it."""
        return self.interpolated(self.survey.heights, points)

    def interpolated(self, values: Floats, points: Floats) -> Floats:
        """Across the mesh's triangles, from a value for each of the tile's own `points`."""
        grid = values.reshape(self._side, self._side)
        place = (points - self.corner) / self.spacing + 1
        cell = np.clip(place.astype(np.intp), 0, self._side - 2)
        (i, j), (u, v) = cell.T, np.clip(place - cell, 0, 1).T
        third = np.where(u > v, grid[i + 1, j], grid[i, j + 1])
        far, near = np.maximum(u, v), np.minimum(u, v)
        return np.asarray(grid[i, j] * (1 - far) + third * (far - near) + grid[i + 1, j + 1] * near)

    def _lowest_on_rim(self, land: Land) -> float:
        """At the finest spacing, which no neighbour's rim can dip below."""
        if self.spacing == _FINEST:
            grid = self._heights[1:-1, 1:-1]
            return float(min(grid[[0, -1]].min(), grid[:, [0, -1]].min()))
        steps = np.arange(0, TILE_SIZE + 1, _FINEST)
        sides = np.concatenate([np.stack([steps, 0 * steps + at], axis=1) for at in (0, TILE_SIZE)])
        return float(
            land.survey(self.corner + np.concatenate([sides, sides[:, ::-1]])).heights.min()
        )


@cache
def tile_triangles(side: int, stride: int) -> NDArray[np.uint32]:
    """`HeightTile.triangles` for a grid of `side` points each way."""
    used = np.array([0, *range(1, side - 1, stride), side - 1])
    grid = used[:, None] * side + used
    first, south, opposite, east = grid[:-1, :-1], grid[:-1, 1:], grid[1:, 1:], grid[1:, :-1]
    corners = np.stack([first, south, opposite, first, opposite, east], axis=-1)
    return corners.reshape(-1, 3).astype(np.uint32)
