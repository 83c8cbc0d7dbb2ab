"""A smooth gradient profile through the heights of the ground."""

from typing import Final, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from railsim.world_coords import Floats

DEFAULT_HEIGHT: Final = 100.0
SAMPLE_SPACING: Final = 20.0
_SAMPLES_PER_GRADE: Final = 5
_STEEPEST: Final = 0.025
_COARSE_RESOLUTION: Final = 10.0  # m
# Shorter waves in the ground are not the track's. A coarse model also shows woods and valley sides.
_FINE_WAVELENGTH: Final = 500.0
_COARSE_WAVELENGTH: Final = 2500.0
_PINNED: Final = 1e8


class Profile(NamedTuple):
    """Heights of the rail head, linear between stations."""

    stations: Floats
    heights: Floats

    def at(self, s: ArrayLike) -> Floats:
        return np.asarray(np.interp(np.asarray(s, float), self.stations, self.heights))


def fit_profile(
    stations: Floats, ground: Floats, resolution: float, ends: tuple[float | None, float | None]
) -> Profile:
    """`stations` are evenly spaced, and `ground` is NaN where it says nothing about the track.

    An end with a height meets it exactly. No grade is steeper than 25 ‰ unless the ground insists.
    """
    from scipy import sparse
    from scipy.sparse.linalg import spsolve

    weights, wanted = np.isfinite(ground).astype(float), np.nan_to_num(ground)
    for index, height in zip((0, -1), ends, strict=True):
        if height is not None:
            weights[index], wanted[index] = _PINNED, height
    if not weights.any():
        return Profile(stations[[0, -1]], np.full(2, DEFAULT_HEIGHT))

    count, spacing = len(stations), stations[1] - stations[0]
    slope = sparse.diags([-1.0, 1.0], [0, 1], (count - 1, count))
    bend = sparse.diags([1.0, -2.0, 1.0], [0, 1, 2], (count - 2, count))
    wavelength = _COARSE_WAVELENGTH if resolution > _COARSE_RESOLUTION else _FINE_WAVELENGTH
    stiffness = (wavelength / (2 * np.pi * max(spacing, SAMPLE_SPACING / 2))) ** 4
    # Beyond the data the track levels out, instead of running on up or down.
    known = np.flatnonzero(weights)
    flatness = np.where(
        (np.arange(count - 1) < known[0]) | (np.arange(count - 1) >= known[-1]), stiffness, 1e-6
    )
    base = np.average(wanted, weights=weights)
    for _ in range(12):
        system = (
            sparse.diags(weights)
            + stiffness * bend.T @ bend
            + slope.T @ sparse.diags(flatness) @ slope
        )
        heights = base + spsolve(system.tocsc(), weights * (wanted - base))
        too_steep = np.abs(np.diff(heights)) > _STEEPEST * spacing
        if not too_steep.any():
            break
        flatness[too_steep] = np.maximum(2 * flatness[too_steep], stiffness**0.5 / 20)
    kept = np.unique([*range(0, max(count - 2, 1), _SAMPLES_PER_GRADE), count - 1])
    return Profile(stations[kept], heights[kept])
