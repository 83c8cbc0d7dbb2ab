"""Cuts the ground along a line into the height tiles that a mod carries."""

from collections.abc import Iterator
from typing import Final

import numpy as np

from railsim.content.elevation import TILE_SIZE, Elevation
from railsim.content.importer.line_import import Imported
from railsim.world_coords import from_utm, to_utm, utm_zone

_REACH: Final = 1200.0  # m from the track
_NO_DATA: Final = -9999


def height_tiles(imported: Imported, elevation: Elevation) -> Iterator[tuple[int, str, str]]:
    """The UTM zone, file name and text of each tile that has data."""
    plans = [track.plan for track in imported.tracks]
    points = np.concatenate(
        [plan.point(np.linspace(0, plan.length, int(plan.length / 100) + 2)) for plan in plans]
    )
    latitudes, longitudes = imported.plane.places(points)
    zones = np.array([utm_zone(longitude) for longitude in longitudes])
    cell = 32 if elevation.resolution >= 60 else 16 if elevation.resolution > 10 else 8
    posts = np.arange(0, TILE_SIZE + 1, cell)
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
            west, south = column * TILE_SIZE, row * TILE_SIZE
            east, north = np.meshgrid(west + posts, south + posts[::-1])
            heights = elevation.heights(*from_utm(east, north, zone))
            if np.isfinite(heights).any():
                header = (
                    f"ncols {len(posts)}\nnrows {len(posts)}\nxllcenter {west:.0f}\n"
                    f"yllcenter {south:.0f}\ncellsize {cell}\nNODATA_value {_NO_DATA}\n"
                )
                rounded = np.nan_to_num(heights, nan=_NO_DATA).round(1 if cell > 8 else 2)
                rows = "".join(
                    " ".join(f"{height:g}" for height in line) + "\n" for line in rounded
                )
                yield zone, f"x{column}_y{row}.asc", header + rows
