"""What a camera sees. Compiled, for the same reason as posing.py."""

import math

import numpy as np
from numpy.typing import NDArray

from railsim.content.terrain import TILE_SIZE
from railsim.jit import entry, kernel
from railsim.world_coords import Floats

CASTS_SHADOW, IN_VIEW = 1, 2
_SHADOW_REACH = 450.0
SHADOW_SHARE = 0.12
"""Rails and masts are thin, and cast shadows for only this share of their reach."""


@kernel
def _is_inside(sides: Floats, x: float, y: float, z: float, radius: float) -> bool:
    for side in range(len(sides)):
        if not sides[side, 0] * x + sides[side, 1] * y + sides[side, 2] * z < radius:
            return False
    return True


@entry
def cull_tiles(
    spheres: Floats,
    tile_count: int,
    eye: Floats,
    sides: Floats,
    limits: tuple[float, float, bool],
    sights: NDArray[np.uint8],
    distances: Floats,
) -> None:
    """Gives each tile and piece its distance, and `IN_VIEW`, `CASTS_SHADOW` or 0 as its sight.

    A row of `spheres` is centre, radius and reach; those of the tiles come first.
    `sides` are as in `Camera.sides`. `limits` are the view distance, a factor on every reach, and
    whether there are shadows.
    """
    view_distance, detail, has_shadows = limits
    for row in range(len(spheres)):
        x, y, z = spheres[row, 0] - eye[0], spheres[row, 1] - eye[1], spheres[row, 2] - eye[2]
        radius, reach = spheres[row, 3], spheres[row, 4]
        if row < tile_count:
            away = math.hypot(max(abs(x) - TILE_SIZE / 2, 0.0), max(abs(z) - TILE_SIZE / 2, 0.0))
        else:
            away = math.sqrt(x * x + y * y + z * z) - radius
        distances[row], sights[row] = away, 0
        if away < min(detail * reach, view_distance):
            if _is_inside(sides, x, y, z, radius):
                sights[row] = IN_VIEW
            elif away < min(_SHADOW_REACH, SHADOW_SHARE * reach) * has_shadows:
                sights[row] = CASTS_SHADOW
