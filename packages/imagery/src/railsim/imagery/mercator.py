"""Web Mercator (EPSG:3857) and its tiles, which count from the north-west."""

import math
from typing import NamedTuple

from railsim.imagery.spec import Fixed, Provider, Resolution

EQUATOR = 40_075_016.686  # m
_HIGHEST_LATITUDE = 85.051128


class TileKey(NamedTuple):
    zoom: int
    x: int
    y: int

    @property
    def bounds(self) -> tuple[float, float, float, float]:
        """West, south, east and north, in metres of the projection."""
        side = EQUATOR / 2**self.zoom
        west, north = self.x * side - EQUATOR / 2, EQUATOR / 2 - self.y * side
        return west, north - side, west + side, north


def share_of(latitude_deg: float, longitude_deg: float) -> tuple[float, float]:
    """Where a place is on the map of the world, from 0 to 1 eastwards and southwards."""
    latitude = math.radians(min(max(latitude_deg, -_HIGHEST_LATITUDE), _HIGHEST_LATITUDE))
    return longitude_deg / 360 + 0.5, 0.5 - math.asinh(math.tan(latitude)) / math.tau


def place_of(x: float, y: float) -> tuple[float, float]:
    """The inverse of `share_of`."""
    return math.degrees(math.atan(math.sinh((0.5 - y) * math.tau))), (x - 0.5) * 360


def resolution(zoom: int, latitude_deg: float, tile_size: int = 256) -> float:
    """Metres of ground for a pixel."""
    return EQUATOR * math.cos(math.radians(latitude_deg)) / (tile_size << zoom)


def zoom_for(wish: Fixed | Resolution, provider: Provider, latitude_deg: float) -> int:
    if isinstance(wish, Fixed):
        level = wish.level
    else:
        coarsest = max(resolution(0, latitude_deg, provider.tile_size), 1e-9)
        level = math.ceil(math.log2(coarsest / wish.metres))
    return min(max(level, provider.min_zoom), provider.max_zoom)
