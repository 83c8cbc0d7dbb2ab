"""The viewer, in a site's frame. All that is drawn is made relative to its position first."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray

from railsim.world_coords import Floats
from railsim.world_render.modelling.shape import Y, unit

NEAR = 0.12
FAR = 12_000.0
_PLAIN_DEPTH = (FAR + NEAR) / (NEAR - FAR), 2 * FAR * NEAR / (NEAR - FAR)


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

    def sides(self, aspect: float) -> Floats:
        """The outward normals of the four planes that bound the picture."""
        height = 1 / self.focal_length
        width = height * aspect
        across, up = 1 / math.hypot(1, width), 1 / math.hypot(1, height)
        normals = (
            (across, 0.0, across * width),
            (-across, 0.0, across * width),
            (0.0, up, up * height),
            (0.0, -up, up * height),
        )
        return np.asarray(np.array(normals).dot(self.axes.T))

    def sees(self, centres: Floats, radii: Floats | float, aspect: float) -> NDArray[np.bool_]:
        """Which spheres may reach into the picture."""
        beyond = self.sides(aspect).dot((centres - self.position).T)
        return np.asarray(np.maximum.reduce(beyond) < radii)

    def view_projection(self, aspect: float, *, reversed_depth: bool) -> Floats:
        """From positions relative to the camera to clip space."""
        lens = self.focal_length
        depth = (0.0, NEAR) if reversed_depth else _PLAIN_DEPTH
        right, up, back = self.axes.T.tolist()
        rows = (right, lens / aspect, 0.0), (up, lens, 0.0), (back, *depth), (back, -1.0, 0.0)
        return np.array([(x * scale, y * scale, z * scale, w) for (x, y, z), scale, w in rows])
