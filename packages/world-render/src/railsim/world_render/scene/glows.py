"""Finds the lenses of a model's lamps, so that they can be seen long before the lamp itself."""

from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

from railsim.world_coords import Floats
from railsim.world_render.modelling.shape import Z, unit
from railsim.world_render.scene.frame import Frame
from railsim.world_render.scene.mesh import POSITION, Placed, packed
from railsim.world_render.scene.posing import find_glows

# Anything larger is a lit sign, which must stay readable, and anything smaller one of its dots.
_LENS_RADII = (0.022, 0.19)


class Lenses:
    def __init__(self, parts: Sequence[Placed]) -> None:
        rows = [row for part in parts for row in _lenses_of(part)]
        self._lenses = np.array(rows, np.float64).reshape(-1, 11)

    def shine(self, frame: Frame, poses: NDArray[np.float32]) -> None:
        """Add a glow for each lit lens that faces the camera."""
        if len(self._lenses):
            glows = np.empty((len(poses) * len(self._lenses), 7), np.float32)
            if count := find_glows(self._lenses, poses, glows):
                frame.glows.append(glows[:count])


def _lenses_of(part: Placed) -> Iterator[list[float]]:
    """Slot, centre, axis, radius and colour of each connected piece that gives light."""
    colour = np.array(part.primitive.material.emissive)
    if colour.max() <= 0 or not len(part.primitive.triangles):
        return
    geometry = packed(part)
    points, welded = np.unique(geometry.vertices[:, POSITION].round(4), axis=0, return_inverse=True)
    triangles = welded.ravel()[geometry.triangles]
    pieces = piece_of_each(triangles, len(points))
    for piece in np.unique(pieces):
        corners: Floats = points[triangles[pieces == piece]].astype(np.float64)
        low, high = corners.min(axis=(0, 1)), corners.max(axis=(0, 1))
        _, short, long = np.sort(high - low) / 2
        if _LENS_RADII[0] <= short and long <= min(_LENS_RADII[1], 1.35 * short):
            faces = np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0])
            is_closed = np.linalg.norm(faces.sum(axis=0)) < 0.1 * np.abs(faces).sum()
            axis = Z if is_closed else unit(faces.sum(axis=0))
            yield [part.slot, *(low + high) / 2, *axis, long, *colour / colour.max()]


def piece_of_each(triangles: NDArray[np.intp], point_count: int) -> NDArray[np.intp]:
    labels = np.arange(point_count)
    while True:
        lowest: NDArray[np.intp] = labels[triangles].min(axis=1)
        if (labels[triangles] == lowest[:, None]).all():
            return lowest
        np.minimum.at(labels, triangles, lowest[:, None])
        labels = labels[labels]
