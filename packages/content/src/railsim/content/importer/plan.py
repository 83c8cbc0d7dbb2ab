"""A fitted track on the map: straights, clothoids and arcs."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from railsim.content.importer.plane import Points
from railsim.content.importer.segmentation import Element
from railsim.world_coords import Floats


class Anchor(NamedTuple):
    """A place on the map, and a heading counter-clockwise from its east."""

    point: complex
    heading: float


class Plan:
    """Curvature is linear between `knots`, of which each element has two."""

    def __init__(self, start: Anchor, elements: Sequence[Element], length: float) -> None:
        self.elements, self.length = [each for each in elements if each.start < length], length
        knots = [0.0]
        for element in elements[1:]:
            knots += [
                element.start - element.transition / 2,
                element.start + element.transition / 2,
            ]
        self.knots = np.maximum.accumulate([*knots, length])
        self.curvatures = np.repeat([element.curvature for element in elements], 2)
        self._grid = np.union1d(
            np.linspace(0, length, int(length / 2) + 2), self.knots.clip(0, length)
        )
        runs = np.diff(self._grid)
        turns = self.curvature(self._grid[:-1] + runs / 2) * runs
        self._headings = start.heading + np.concatenate([[0], np.cumsum(turns)])
        steps = runs * np.exp(1j * (self._headings[:-1] + turns / 2))
        self._points = start.point + np.concatenate([[0], np.cumsum(steps)])

    def curvature(self, s: ArrayLike) -> Floats:
        return np.asarray(np.interp(np.asarray(s, float), self.knots, self.curvatures))

    def heading(self, s: ArrayLike) -> Floats:
        return np.asarray(np.interp(np.asarray(s, float), self._grid, self._headings))

    def point(self, s: ArrayLike) -> Points:
        return np.asarray(np.interp(np.asarray(s, float), self._grid, self._points))

    def anchor(self, s: float) -> Anchor:
        """Exact between the grid's points, since a whole edge is laid along this heading."""
        before = self._grid[max(int(np.searchsorted(self._grid, s, "right")) - 1, 0)]
        heading = self.heading(before) + self.curvature((before + s) / 2) * (s - before)
        return Anchor(complex(self.point(s)), float(heading))

    def locate(self, points: Points, near: Floats | None = None) -> tuple[Floats, Points]:
        """The station of each point, and its offset there: along the track + i·to its left."""
        if near is None:
            from scipy.spatial import KDTree

            tree = KDTree(np.column_stack([self._points.real, self._points.imag]))
            near = self._grid[tree.query(np.column_stack([points.real, points.imag]))[1]]
        s = near.clip(0, self.length)
        for _ in range(3):
            s = (s + self._offsets(points, s).real.clip(-50, 50)).clip(0, self.length)
        return s, self._offsets(points, s)

    def _offsets(self, points: Points, s: Floats) -> Points:
        return np.asarray((points - self.point(s)) * np.exp(-1j * self.heading(s)))
