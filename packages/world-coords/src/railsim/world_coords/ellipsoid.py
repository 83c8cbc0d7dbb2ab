"""Conversion between latitude, longitude and height on GRS80 and Earth-centred coordinates."""

from typing import TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

Floats: TypeAlias = NDArray[np.float64]

SEMI_MAJOR_AXIS = 6_378_137.0
FLATTENING = 1 / 298.257222101
_SEMI_MINOR_AXIS = SEMI_MAJOR_AXIS * (1 - FLATTENING)
_ECCENTRICITY_SQUARED = FLATTENING * (2 - FLATTENING)


def to_ecef(latitude_deg: ArrayLike, longitude_deg: ArrayLike, height: ArrayLike) -> Floats:
    """ECEF metres, shape `(..., 3)`. `height` is ellipsoidal: normal height plus geoid offset."""
    latitude, longitude = np.radians(latitude_deg), np.radians(longitude_deg)
    above = np.asarray(height, dtype=np.float64)
    sine = np.sin(latitude)
    normal_radius = SEMI_MAJOR_AXIS / np.sqrt(1 - _ECCENTRICITY_SQUARED * sine**2)
    from_axis = (normal_radius + above) * np.cos(latitude)
    north = (normal_radius * (1 - _ECCENTRICITY_SQUARED) + above) * sine
    parts = np.broadcast_arrays(from_axis * np.cos(longitude), from_axis * np.sin(longitude), north)
    return np.stack(parts, axis=-1)


def to_geodetic(ecef: ArrayLike) -> tuple[Floats, Floats, Floats]:
    """Latitude and longitude in degrees and ellipsoidal height, of points of shape `(..., 3)`.

    Bowring's formula, which is good to well under a millimetre near the Earth's surface.
    """
    x, y, z = np.moveaxis(np.asarray(ecef, dtype=np.float64), -1, 0)
    from_axis = np.hypot(x, y)
    reduced = np.arctan2(z * SEMI_MAJOR_AXIS, from_axis * _SEMI_MINOR_AXIS)
    second_eccentricity_squared = _ECCENTRICITY_SQUARED / (1 - _ECCENTRICITY_SQUARED)
    latitude = np.arctan2(
        z + second_eccentricity_squared * _SEMI_MINOR_AXIS * np.sin(reduced) ** 3,
        from_axis - _ECCENTRICITY_SQUARED * SEMI_MAJOR_AXIS * np.cos(reduced) ** 3,
    )
    sine = np.sin(latitude)
    surface = SEMI_MAJOR_AXIS * np.sqrt(1 - _ECCENTRICITY_SQUARED * sine**2)
    height = from_axis * np.cos(latitude) + z * sine - surface
    return np.degrees(latitude), np.degrees(np.arctan2(y, x)), height
