"""Lakes and rivers, which level the ground that they cover."""

from collections.abc import Callable, Sequence

import numpy as np
import shapely

from railsim.content.terrain.grid import smoothstep
from railsim.world_coords import Floats

# The ground is level a little beyond the shore, or a tile's grid would lift the water's edge.
_BEACH, _WIDEST_BANK = 4.0, 45.0
_BANK_RUN = 4.0
_FREEBOARD = 0.3
_SHORE_SAMPLES = 64
_RIVER_LENGTH, _RIVER_SLENDERNESS = 500.0, 60.0


class Waters:
    """Each body is its shoreline, then its islands."""

    def __init__(self, bodies: Sequence[Sequence[Floats]]) -> None:
        self._shapes = [shapely.make_valid(shapely.Polygon(each[0], each[1:])) for each in bodies]
        self._shores = [shapely.LinearRing(each[0]) for each in bodies]
        self._bounds = shapely.bounds(self._shores).reshape(-1, 2, 2)
        self._planes: dict[int, Floats] = {}

    def level(self, points: Floats, levels: Floats, natural: Callable[[Floats], Floats]) -> None:
        """Changes `levels`, the heights of the points. `natural` gives heights without water."""
        if not (self._shapes and len(points)):
            return
        lows, highs = self._bounds[:, 0] - _WIDEST_BANK, self._bounds[:, 1] + _WIDEST_BANK
        is_near = (lows < points.max(axis=0)) & (highs > points.min(axis=0))
        nearest = np.full(len(points), _WIDEST_BANK)
        surfaces = levels.copy()
        for index in np.flatnonzero(is_near.all(axis=1)).tolist():
            rows = np.flatnonzero(((points > lows[index]) & (points < highs[index])).all(axis=1))
            distance = np.asarray(
                shapely.distance(self._shapes[index], shapely.points(points[rows]))
            )
            is_nearer = distance < nearest[rows]
            if len(rows := rows[is_nearer]):
                plane = self._plane(index, natural)
                nearest[rows], surfaces[rows] = distance[is_nearer], points[rows] @ plane[:2]
                surfaces[rows] += plane[2]
        bank = np.clip(_BANK_RUN * np.abs(levels - surfaces), 8.0, _WIDEST_BANK - _BEACH)
        levels += (surfaces - levels) * (1 - smoothstep(0, 1, (nearest - _BEACH) / bank))

    def _plane(self, index: int, natural: Callable[[Floats], Floats]) -> Floats:
        """Factors on X, Z and 1. A lake lies as low as most of its shore; a long river falls."""
        if index not in self._planes:
            shore, shares = self._shores[index], np.linspace(0, 1, _SHORE_SAMPLES, endpoint=False)
            points = shapely.get_coordinates(
                shapely.line_interpolate_point(shore, shares, normalized=True)
            )
            heights, slope = natural(points), np.zeros(2)
            is_slender = shore.length**2 > _RIVER_SLENDERNESS * self._shapes[index].area
            if is_slender and np.ptp(points, axis=0).max() > _RIVER_LENGTH:
                offsets = points - points.mean(axis=0)
                course = np.linalg.svd(offsets, full_matrices=False)[2][0]
                slope = course * np.polyfit(offsets @ course, heights, 1)[0]
            base = np.percentile(heights - points @ slope, 20) - _FREEBOARD
            self._planes[index] = np.append(slope, base)
        return self._planes[index]
