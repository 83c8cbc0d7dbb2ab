"""A flat map of the globe about one place. Points are `(n, 2)` arrays of metres east and north."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from railsim.world_coords import EnuFrame, Floats, to_ecef, to_geodetic

_SEMI_AXES = np.array([6_378_137.0, 6_378_137.0, 6_356_752.314])


@dataclass(frozen=True)
class Chart:
    """The globe as seen from far above the origin. Heights count from `sea_level`."""

    lat: float
    lon: float
    sea_level: float = 100.0
    geoid_offset: float = 46.0

    @cached_property
    def _frame(self) -> EnuFrame:
        return EnuFrame.at_geodetic(self.lat, self.lon, self.sea_level + self.geoid_offset)

    def heights_of(self, ecef: Floats) -> Floats:
        """Along the radius, which needs no trigonometry and is right to a few millimetres."""
        radius = np.sqrt(np.einsum("ij,ij->i", ecef, ecef))
        share = np.sqrt((ecef * ecef) @ _SEMI_AXES**-2)
        return np.asarray(radius - radius / share - self.sea_level - self.geoid_offset)

    def from_ecef(self, ecef: Floats) -> tuple[Floats, Floats]:
        """Points and heights."""
        heights, frame = self.heights_of(ecef), self._frame
        above = frame.to_local(ecef)[:, :2]
        return above / (1 + heights / np.linalg.norm(frame.origin))[:, None], heights

    def to_ecef(self, points: ArrayLike, heights: ArrayLike = 0.0) -> Floats:
        flat, frame = np.reshape(np.asarray(points, float), (-1, 2)), self._frame
        radius, wanted = float(np.linalg.norm(frame.origin)), np.broadcast_to(heights, len(flat))
        local = np.column_stack([flat * (1 + wanted / radius)[:, None], np.zeros(len(flat))])
        local[:, 2] = wanted - np.einsum("ij,ij->i", flat, flat) / (2 * radius)
        for _ in range(3):
            local[:, 2] += wanted - self.heights_of(frame.to_ecef(local))
        return frame.to_ecef(local)

    def degrees_of(self, points: ArrayLike) -> Floats:
        """Latitude and longitude."""
        return np.column_stack(to_geodetic(self.to_ecef(points))[:2])

    def points_of(self, latitudes: ArrayLike, longitudes: ArrayLike) -> Floats:
        ecef = to_ecef(latitudes, longitudes, self.sea_level + self.geoid_offset)
        return self._frame.to_local(ecef.reshape(-1, 3))[:, :2]
