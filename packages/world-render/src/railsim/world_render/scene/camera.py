"""The viewer, in a site's frame. All that is drawn is made relative to its position first."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray

from railsim.world_coords import Floats
from railsim.world_render.modelling.shape import Y, unit

NEAR = 0.12
FAR = 12_000.0


@dataclass(frozen=True, eq=False)
class Camera:
    """The columns of `axes` are right, up and back. `field_of_view` is vertical, in degrees."""

    position: Floats
    axes: Floats
    field_of_view: float = 50.0

    @classmethod
    def looking_at(
        cls, position: ArrayLike, target: ArrayLike, *, field_of_view: float = 50.0
    ) -> "Camera":
        back = unit(np.subtract(position, target))
        right = unit(np.cross(Y, back)) if abs(back[1]) < 0.99999 else np.array([1.0, 0.0, 0.0])
        axes = np.stack([right, np.cross(back, right), back], axis=1)
        return cls(np.asarray(position, dtype=np.float64), axes, field_of_view)

    @property
    def focal_length(self) -> float:
        """In half heights of the picture."""
        return 1 / math.tan(math.radians(self.field_of_view) / 2)

    def sees(self, centres: Floats, radii: Floats | float, aspect: float) -> NDArray[np.bool_]:
        """Which spheres may reach into the picture."""
        right, up, back = ((centres - self.position) @ self.axes).T
        height = 1 / self.focal_length
        width = height * aspect
        beside = (np.abs(right) + back * width) / math.hypot(1, width)
        above = (np.abs(up) + back * height) / math.hypot(1, height)
        return np.asarray(np.maximum(beside, above) < radii)

    def view_projection(self, aspect: float, *, reversed_depth: bool) -> Floats:
        """From positions relative to the camera to clip space."""
        projection = np.diag([self.focal_length / aspect, self.focal_length, 0.0, 0.0])
        projection[3, 2] = -1
        if reversed_depth:
            projection[2, 3] = NEAR
        else:
            projection[2, 2:] = (FAR + NEAR) / (NEAR - FAR), 2 * FAR * NEAR / (NEAR - FAR)
        view = np.eye(4)
        view[:3, :3] = self.axes.T
        return projection @ view
