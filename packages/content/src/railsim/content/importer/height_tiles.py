"""Cuts the ground along a line into the height tiles that a mod carries."""

from collections.abc import Iterator
from typing import Final

import numpy as np

from railsim.content.elevation import TILE_SIZE, Elevation
from railsim.content.importer.line_import import Imported
from railsim.world_coords import Floats, from_utm, to_utm, utm_zone

_REACH: Final = 1200.0  # m from the track
_NO_DATA: Final = -9999


def height_tiles(imported: Imported, elevation: Elevation) -> Iterator[tuple[int, str, str]]:
    """The UTM zone, file name and text of each tile that has data."""
    plans = [track.plan for track in imported.tracks]
    points = np.concatenate(
        [plan.point(np.linspace(0, plan.length, int(plan.length / 100) + 2)) for plan in plans]
    )
    latitudes, longitudes = imported.plane.places(points)
    for zone, column, row in tiles_near(latitudes, longitudes):
        if text := tile_text(elevation, zone, column, row):
            yield zone, f"x{column}_y{row}.asc", text


def tiles_near(latitudes: Floats, longitudes: Floats) -> Iterator[tuple[int, int, int]]:
    """The UTM zone, column and row of each tile within 1200 m of these places."""
    zones = np.array([utm_zone(longitude) for longitude in longitudes])
    around = np.mgrid[-3:4, -3:4].reshape(2, 1, -1)
    for zone in np.unique(zones).tolist():
        places = np.array(to_utm(latitudes[zones == zone], longitudes[zones == zone], zone))[
            :, :, None
        ]
        tiles = places // TILE_SIZE + around
        gaps = np.maximum(np.abs((tiles + 0.5) * TILE_SIZE - places) - TILE_SIZE / 2, 0)
        for column, row in np.unique(
            tiles[:, np.hypot(*gaps) <= _REACH].T.astype(int), axis=0
        ).tolist():
            yield zone, column, row


def tile_text(elevation: Elevation, zone: int, column: int, row: int) -> str:
    """One tile as an ESRI ASCII grid; empty if there is no data in it."""
    cell = 32 if elevation.resolution >= 60 else 16 if elevation.resolution > 10 else 8
    posts = np.arange(0, TILE_SIZE + 1, cell)
    west, south = column * TILE_SIZE, row * TILE_SIZE
    east, north = np.meshgrid(west + posts, south + posts[::-1])
    heights = elevation.heights(*from_utm(east, north, zone))
    if not np.isfinite(heights).any():
        return ""
    header = (
        f"ncols {len(posts)}\nnrows {len(posts)}\nxllcenter {west:.0f}\n"
        f"yllcenter {south:.0f}\ncellsize {cell}\nNODATA_value {_NO_DATA}\n"
    )
    rounded = np.nan_to_num(heights, nan=_NO_DATA).round(1 if cell > 8 else 2)
    return header + "".join(" ".join(f"{height:g}" for height in line) + "\n" for line in rounded)
