"""Local east/north/up frames."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from railsim.world_coords.ellipsoid import Floats, to_ecef, to_geodetic


@dataclass(frozen=True, eq=False)
class EnuFrame:
    """The tangent frame at `origin`. The rows of `axes` are east, north and up in ECEF."""

    origin: Floats
    axes: Floats

    @classmethod
    def at_geodetic(cls, latitude_deg: float, longitude_deg: float, height: float) -> "EnuFrame":
        """The frame at a point whose height is ellipsoidal."""
        origin = to_ecef(latitude_deg, longitude_deg, height)
        return cls(origin, _axes(latitude_deg, longitude_deg))

    @classmethod
    def at(cls, ecef: ArrayLike) -> "EnuFrame":
        """The frame at an ECEF point."""
        latitude, longitude, _ = to_geodetic(ecef)
        return cls(np.array(ecef, dtype=np.float64), _axes(float(latitude), float(longitude)))

    def to_local(self, ecef: ArrayLike) -> Floats:
        """East, north and up of ECEF points of shape `(..., 3)`."""
        return (np.asarray(ecef, dtype=np.float64) - self.origin) @ self.axes.T

    def to_ecef(self, local: ArrayLike) -> Floats:
        """The inverse of `to_local`."""
        return np.asarray(local, dtype=np.float64) @ self.axes + self.origin

    def direction_to_local(self, direction: ArrayLike) -> Floats:
        """Like `to_local` for vectors, which only turn."""
        return np.asarray(direction, dtype=np.float64) @ self.axes.T

    def direction_to_ecef(self, direction: ArrayLike) -> Floats:
        """The inverse of `direction_to_local`."""
        return np.asarray(direction, dtype=np.float64) @ self.axes


def _axes(latitude_deg: float, longitude_deg: float) -> Floats:
    latitude, longitude = math.radians(latitude_deg), math.radians(longitude_deg)
    sin_lat, cos_lat = math.sin(latitude), math.cos(latitude)
    sin_lon, cos_lon = math.sin(longitude), math.cos(longitude)
    return np.array(
        [
            [-sin_lon, cos_lon, 0.0],
            [-sin_lat * cos_lon, -sin_lat * sin_lon, cos_lat],
            [cos_lat * cos_lon, cos_lat * sin_lon, sin_lat],
        ]
    )
