"""ETRS89/UTM, the grid of German survey data."""

from functools import cache
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import ArrayLike

from railsim.world_coords.ellipsoid import Floats

if TYPE_CHECKING:
    from pyproj import Proj


def utm_zone(longitude_deg: float) -> int:
    """The zone that holds a longitude: 32 for 6–12° E, 33 for 12–18° E."""
    return int((longitude_deg + 180) // 6) % 60 + 1


def to_utm(latitude_deg: ArrayLike, longitude_deg: ArrayLike, zone: int) -> tuple[Floats, Floats]:
    """Easting and northing in metres. Northings count from the equator, southwards negative."""
    easting, northing = _projection(zone)(longitude_deg, latitude_deg)
    return np.asarray(easting), np.asarray(northing)


def from_utm(easting: ArrayLike, northing: ArrayLike, zone: int) -> tuple[Floats, Floats]:
    """Latitude and longitude in degrees."""
    longitude, latitude = _projection(zone)(easting, northing, inverse=True)
    return np.asarray(latitude), np.asarray(longitude)


@cache
def _projection(zone: int) -> "Proj":
    if not 1 <= zone <= 60:
        raise ValueError(f"there is no UTM zone {zone}: zones run from 1 to 60")
    # Imported here because most runs never project, and PROJ is slow to load.
    from pyproj import Proj

    return Proj(proj="utm", zone=zone, ellps="GRS80")
