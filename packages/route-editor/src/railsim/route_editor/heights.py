"""Copies surveyed heights into the line's mod, as the tiles that a line carries."""

from collections.abc import Callable, Collection
from pathlib import Path

import numpy as np

from railsim.content import LineSpec, editing, write_text
from railsim.content.editing import EditError
from railsim.content.elevation import Elevation, survey_sheets
from railsim.content.importer.height_tiles import tile_text, tiles_near
from railsim.content.scenery import HeightSource
from railsim.content.terrain.land import Place
from railsim.i18n import translate
from railsim.route_editor.plans import Home, make_folder
from railsim.world_coords import to_geodetic

HeightTile = tuple[int, int, int]
"""UTM zone, column and row."""


def corridor_tiles(line: LineSpec) -> list[HeightTile]:
    """Those near the track, or while there is none, about the envelope."""
    if line.edges:
        edges = editing.network_of(line).edges
        points = [
            e.poses(np.linspace(0, e.length, int(e.length / 100) + 2)).position for e in edges
        ]
        latitudes, longitudes, _ = to_geodetic(np.concatenate(points))
    elif places := list[Place]([*line.envelope, *filter(None, [line.anchor])]):
        degrees = np.array([(place.lat, place.lon) for place in places])
        steps = np.linspace(degrees.min(axis=0), degrees.max(axis=0), 20)
        latitudes, longitudes = np.reshape(np.meshgrid(*steps.T), (2, -1))
    else:
        return []
    return list(tiles_near(latitudes, longitudes))


def import_heights(
    source: Path,
    epsg: int | None,
    tiles: Collection[HeightTile],
    home: Home,
    progress: Callable[[float], object] = lambda share: None,
) -> tuple[list[HeightSource], int]:
    """Gives the entries for the line's `heights`, and how many of the tiles had data."""
    elevation, texts = Elevation(survey_sheets(source, epsg)), {}
    for number, tile in enumerate(sorted(tiles)):
        progress(number / len(tiles))
        if text := tile_text(elevation, *tile):
            texts[tile] = text
    if not texts:
        raise EditError(translate("route-heights-elsewhere", name=str(source)))
    sources = {}
    for (zone, column, row), text in texts.items():
        folder = f"heights/{home.stem}_{zone}"
        make_folder(home.folder / folder)
        write_text(home.folder / folder / f"x{column}_y{row}.asc", text)
        sources[zone] = HeightSource(path=f"{home.id}:{folder}", zone=zone)
    return list(sources.values()), len(texts)
