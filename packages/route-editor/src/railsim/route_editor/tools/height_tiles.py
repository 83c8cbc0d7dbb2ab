"""Picking the tiles of the elevation grid that heights are imported for."""

import numpy as np

from railsim.content.elevation import TILE_SIZE
from railsim.content.scenery import LatLon
from railsim.editor_ui import theme
from railsim.route_editor.heights import HeightTile
from railsim.route_editor.pointer import Pointer
from railsim.route_editor.sketch import CHOSEN, PREVIEW, Sketch
from railsim.route_editor.tools.tool import Tool
from railsim.track_model import GeoPoint
from railsim.world_coords import from_utm, to_utm, utm_zone

_SHOWN = range(-3, 4)


def tile_at(place: GeoPoint) -> HeightTile:
    zone = utm_zone(place.lon)
    east, north = to_utm(place.lat, place.lon, zone)
    return zone, int(east // TILE_SIZE), int(north // TILE_SIZE)


class PickHeightTiles(Tool):
    name, icon = "tiles", "table-cells"

    def reset(self) -> None:
        self._hovered: HeightTile | None = None
        self._outlines: dict[HeightTile, tuple[LatLon, ...]] = {}

    def handle(self, pointer: Pointer) -> None:
        self._hovered = tile = tile_at(pointer.place) if pointer.place else None
        if tile:
            self.readout = f"UTM {tile[0]} · x{tile[1]}_y{tile[2]}"
            if pointer.is_clicked:
                self.session.picked_tiles ^= {tile}

    def delete(self) -> None:
        self.session.picked_tiles.clear()

    def _outline(self, tile: HeightTile) -> np.ndarray:
        if tile not in self._outlines:
            corners = (np.array([(0, 0), (1, 0), (1, 1), (0, 1)]) + tile[1:]) * TILE_SIZE
            latitudes, longitudes = from_utm(corners[:, 0], corners[:, 1], tile[0])
            self._outlines[tile] = tuple(map(LatLon, latitudes.tolist(), longitudes.tolist()))
        return self.session.draped(self._outlines[tile], closed=True)

    def sketch(self, sketch: Sketch) -> None:
        zone, column, row = tile_at(self.session.place_of(self.session.camera.pivot))
        grid = [self._outline((zone, column + i, row + j)) for i in _SHOWN for j in _SHOWN]
        sketch.lines(grid, theme.faded(theme.TEXT, 0.4), 1.0, shaded=False)
        sketch.lines([self._outline(tile) for tile in self.session.picked_tiles], CHOSEN, 3.0)
        if self._hovered:
            sketch.line(self._outline(self._hovered), PREVIEW, 2.0)
