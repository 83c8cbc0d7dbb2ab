"""A vehicle's body as one smooth skin, on which windows and livery can be laid."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from railsim.content.gltf import Material
from railsim.world_coords import Floats
from railsim.world_render.modelling import Shape, panel, rounded, surface

_LAYER = 0.006


def eased(points: ArrayLike, radius: float) -> Floats:
    """An open line with its inner corners rounded."""
    line = np.asarray(points, dtype=np.float64)
    return np.concatenate([line[:1], rounded(line, radius)[5:-5], line[-1:]])


def patch(
    left: float, right: float, low: float, high: float, material: Material, radius: float = 0.0
) -> Shape:
    """A rectangle that is divided finely enough to follow a hull."""
    corners = [(left, low), (right, low), (right, high), (left, high)]
    outline = rounded(corners, radius, 2) if radius else corners
    columns = min(int((right - left) / 0.3) + 1, 8)
    return panel(outline, material, columns, int((high - low) / 0.12) + 1)


@dataclass(frozen=True)
class Hull:
    """Both ends are alike.

    `section` is (height, half width) from the sill to the ridge and `nose` is (height, setback).
    In plan the front bows back by `bow` at the sides, and turns the corner with `radius`.
    """

    half_length: float
    section: Floats
    nose: Floats
    bow: float = 0.0
    radius: float = 0.1

    def half_width(self, y: ArrayLike) -> Floats:
        return np.asarray(np.interp(np.asarray(y), *self.section.T))

    def front(self, x: ArrayLike, y: ArrayLike) -> Floats:
        """The Z of the front there."""
        setback = np.interp(np.asarray(y), *self.nose.T)
        bow = self.bow * (np.asarray(x) / self.section[:, 1].max()) ** 2
        return np.asarray(setback + bow - self.half_length)

    def skin(self, bands: Sequence[tuple[float, Material]]) -> Shape:
        """`bands` are paints from the sill upward, each with the height at which it starts."""
        starts = [start for start, _ in bands]
        heights = np.unique(np.concatenate([self.section[:, 0], self.nose[:, 0], starts]))
        heights = heights.clip(self.section[0, 0], self.section[-1, 0])
        rings = [self._ring(y) for y in np.unique(heights)]
        floor = rings[0] * (0, 1, 1)
        (whole,) = surface([floor, rings[0], *rings], Material(), closed=True).primitives
        middles = whole.positions[whole.triangles][..., 1].mean(axis=1)
        band_of = np.maximum(np.searchsorted(starts, middles) - 1, 0)
        shapes = []
        for index, (_, material) in enumerate(bands):
            used, triangles = np.unique(whole.triangles[band_of == index], return_inverse=True)
            shapes.append(Shape.of(whole.positions[used], whole.normals[used], triangles, material))
        return Shape.join(shapes)

    def on_front(self, flat: Shape, layer: int = 1) -> Shape:
        """`flat` as someone standing ahead of the vehicle sees it."""

        def place(points: Floats) -> Floats:
            x, y, z = points.T
            return np.stack([-x, y, self.front(x, y) - z - 1.5 * layer * _LAYER], axis=1)

        return flat.bent(place)

    def on_side(self, flat: Shape, layer: int = 1) -> Shape:
        """`flat` on the right side, with its +X towards the front."""

        def place(points: Floats) -> Floats:
            along, y, z = points.T
            return np.stack([self.half_width(y) + z + layer * _LAYER, y, -along], axis=1)

        return flat.bent(place)

    def _ring(self, y: float) -> Floats:
        width = float(self.half_width(y))
        radius = min(self.radius, width / 2)
        x = np.linspace(0, width - radius, 5 if self.bow else 2)
        face = np.stack([x, self.front(x, y)], axis=1)
        tip = np.array([width, self.front(width, y)])
        side = tip + np.array([(0, radius), (0, radius + 0.02)])
        share = np.array([[0.1], [0.35], [0.65], [0.9]])
        corner = (1 - share) ** 2 * face[-1] + 2 * share * (1 - share) * tip + share**2 * side[0]
        quarter = np.concatenate([face, corner, side])
        half = np.concatenate([quarter, quarter[:0:-1] * (1, -1)])
        plan = np.concatenate([half, -half])[::-1]
        return np.stack([plan[:, 0], np.full(len(plan), y), plan[:, 1]], axis=1)
