"""A landscape as a shaded map."""

import numpy as np
from numpy.typing import NDArray

from railsim.content.terrain.grid import smoothstep
from railsim.content.terrain.landscape import Landscape
from railsim.world_coords import Floats

_LAND = {0: "#a9bd7c", 6: "#93b46c", 22: "#a9b872", 45: "#c2b683", 150: "#a8957a", 900: "#e8e6e2"}
_WATER = {0: "#7fb9c9", 2: "#5c9dbd", 9: "#3f7ba6", 30: "#2f5f8d"}
_SAND, _WOOD = (222, 211, 164), (74, 118, 76)
_CONTOUR_INTERVAL, _COARSEST_CONTOURS = 5.0, 9.0


def _graded(values: Floats, colours: dict[int, str]) -> Floats:
    channels = np.array([list(bytes.fromhex(code[1:])) for code in colours.values()]).T
    return np.stack([np.interp(values, list(colours), each) for each in channels], axis=-1)


def painted(
    landscape: Landscape, west: float, north: float, metres_per_pixel: float, pixels: int
) -> NDArray[np.uint8]:
    """A square picture as sRGB rows from the north, lit from the north-west."""
    steps = (np.arange(-1, pixels + 1) + 0.5) * metres_per_pixel
    grid = np.stack(np.meshgrid(west + steps, north - steps), axis=-1)
    heights, slopes, _, woods = landscape.cover(grid)
    # Dividing by the change over a pixel gives edges that are smooth at any scale.
    rise = np.hypot(slopes[..., 0], slopes[..., 1]) * metres_per_pixel + 1e-6
    picture = _graded(heights, _LAND)

    def blend(colour: Floats | tuple[int, int, int], share: Floats) -> None:
        picture[:] += (colour - picture) * share[..., None]

    blend(_WOOD, 0.85 * smoothstep(-0.7, 0.7, woods / (np.hypot(*np.gradient(woods)) + 1e-6)))
    if metres_per_pixel < _COARSEST_CONTOURS:
        off = np.abs((heights / _CONTOUR_INTERVAL + 0.5) % 1 - 0.5) * _CONTOUR_INTERVAL
        picture *= 1 - 0.09 * smoothstep(1.0, 0.0, off / rise)[..., None]
    picture *= 1 + 0.28 * np.tanh(7 * (slopes[..., 0] - slopes[..., 1]))[..., None]
    if landscape.has_water:
        blend(_SAND, smoothstep(0.6, 0.25, heights))
        blend(_graded(-heights, _WATER), smoothstep(0.7, -0.7, heights / rise))
    return np.ascontiguousarray(picture[1:-1, 1:-1].clip(0, 255).astype(np.uint8))
