"""The land that a noise expression describes: its heights, its water and its woods."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from railsim.content.elevation import Elevation, Sheet
from railsim.content.terrain.chart import Chart
from railsim.content.terrain.grid import smoothstep
from railsim.content.terrain.noise import Noise
from railsim.world_coords import Floats

_COAST, _OPEN_SEA = 400.0, -12.0
_WOODS = Noise("perlin_noise(x / 520 + vec2(71.3, 19.7), 4, 0.55)")
_BEACH, _TREE_LINE = 0.7, 1800.0


class Cover(NamedTuple):
    """`heights` go on below the water. `slopes` are rise over run, east and north."""

    heights: Floats
    slopes: Floats
    is_water: NDArray[np.bool_]
    woods: Floats
    """Positive in a wood."""


@dataclass(frozen=True)
class Landscape:
    """Points are on the `chart`. With a `size`, the land is a square of that side in the sea."""

    noise: Noise
    chart: Chart
    seed: int = 0
    size: float = 0.0
    has_water: bool = True

    def heights(self, points: Floats) -> Floats:
        """Of the ground above the sea level; negative under water."""
        heights = self.noise.evaluate(points, self.seed)
        if self.size:
            inside = self.size / 2 - np.abs(points).max(axis=1)
            heights += (_OPEN_SEA - heights) * smoothstep(_COAST, 0.0, inside)
        return heights

    def surface(self, points: Floats) -> Floats:
        """Of the ground, or of the water on it."""
        heights = self.heights(points)
        return np.maximum(heights, 0.0) if self.has_water else heights

    def cover(self, grid: Floats) -> Cover:
        """For a grid `(columns, rows, 2)` of evenly spaced points, in arrays of that shape."""
        points, shape = grid.reshape(-1, 2), grid.shape[:2]
        heights = self.heights(points).reshape(shape)
        steps = np.array([grid[1, 0] - grid[0, 0], grid[0, 1] - grid[0, 0]])
        slopes = np.stack(np.gradient(heights), axis=-1) @ np.linalg.inv(steps).T
        # Farmers take the low, flat land, and leave hills and slopes to the trees.
        woods = _WOODS.evaluate(points, self.seed).reshape(shape) - 0.2
        woods += 0.32 * smoothstep(8, 45, heights) + 0.4 * smoothstep(
            0.04, 0.14, np.hypot(slopes[..., 0], slopes[..., 1])
        )
        woods = np.minimum(woods, (_TREE_LINE - heights) / 200)
        if self.has_water:
            woods = np.minimum(woods, heights - _BEACH)
        return Cover(heights, slopes, (heights < 0) & self.has_water, woods)


class GeneratedElevation(Elevation):
    """Sheets of surveyed heights, if any, with a landscape wherever they have no data."""

    def __init__(self, sheets: Iterable[Sheet], landscape: Landscape) -> None:
        self._sheets, self.landscape = list(sheets), landscape
        super().__init__(self._sheets)

    def __reduce__(self) -> tuple[object, ...]:
        return GeneratedElevation, (self._sheets, self.landscape)
