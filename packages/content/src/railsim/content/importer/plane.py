"""The flat map on which a line is fitted. Its points are complex numbers, east + i·north."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike, NDArray

from railsim.world_coords import Floats

Points = NDArray[np.complex128]


class Plane:
    """Stereographic about the middle of the data: true in angle, and nearly in scale."""

    def __init__(self, places: Sequence[tuple[float, float]]) -> None:
        from pyproj import Proj

        latitude, longitude = np.median(places, axis=0)
        self._projection = Proj(proj="sterea", lat_0=latitude, lon_0=longitude, ellps="GRS80")

    def points(self, places: Sequence[tuple[float, float]]) -> Points:
        """From latitudes and longitudes."""
        latitude, longitude = np.reshape(places, (-1, 2)).T
        east, north = self._projection(longitude, latitude)
        return np.asarray(np.atleast_1d(east) + 1j * np.atleast_1d(north))

    def places(self, points: ArrayLike) -> tuple[Floats, Floats]:
        """Latitudes and longitudes."""
        points = np.asarray(points)
        longitude, latitude = self._projection(points.real, points.imag, inverse=True)
        return np.asarray(latitude), np.asarray(longitude)


def chainage(points: Points) -> Floats:
    """The distance along a polyline to each of its points."""
    return np.concatenate([[0.0], np.cumsum(np.abs(np.diff(points)))])
