"""Finds the lenses of a model's lamps, so that they can be seen long before the lamp itself."""

from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

from railsim.world_coords import Floats
from railsim.world_render.modelling.shape import Z, unit
from railsim.world_render.scene.frame import Frame
from railsim.world_render.scene.mesh import POSITION, Placed, packed

# Anything larger is a lit sign, which must stay readable, and anything smaller one of its dots.
_LENS_RADII = (0.022, 0.19)


class Lenses:
    def __init__(self, parts: Sequence[Placed]) -> None:
        rows = np.array([row for part in parts for row in _lenses_of(part)]).reshape(-1, 11)
        self._slots = rows[:, 0].astype(np.intp)
        self._centres = np.pad(rows[:, 1:4], ((0, 0), (0, 1)), constant_values=1.0)[..., None]
        self._axes = rows[:, 4:7, None]
        self._radii = rows[:, 7]
        self._colours = rows[:, 8:]

    def shine(self, frame: Frame, poses: NDArray[np.float32]) -> None:
        """Add a glow for each lit lens that faces the camera."""
        copies, lenses = np.nonzero(poses[:, self._slots, 3, 0] > 0.01)
        if not len(lenses):
            return
        matrices = poses[copies, self._slots[lenses]]
        positions = (matrices[:, :3] @ self._centres[lenses])[..., 0]
        axes = (matrices[:, :3, :3] @ self._axes[lenses])[..., 0]
        facing = np.maximum(-(axes * unit(positions)).sum(axis=1), 0.0)
        colours = self._colours[lenses] * (matrices[:, 3, 0] * facing**3)[:, None]
        rows = np.concatenate([positions, self._radii[lenses, None], colours], axis=1)
        frame.glows.append(rows[facing > 0].astype(np.float32))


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
