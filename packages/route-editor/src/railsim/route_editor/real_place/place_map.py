"""A small map with a search, on which a new module's anchor is clicked."""

import math
from typing import TYPE_CHECKING

import moderngl
import numpy as np
from imgui_bundle import imgui

from railsim.editor_ui import Button, Job, Surface, View, fields, overlay, theme, widgets
from railsim.i18n import language, translate
from railsim.imagery import GeoTiff, Place, TileKey, place_of, resolution, share_of
from railsim.route_editor.real_place.credit import draw_credit
from railsim.web import WebError
from railsim.world_coords import Floats

if TYPE_CHECKING:
    from railsim.route_editor.real_place.extension import RealPlace

_HEIGHT, _TILE = 280.0, 256
_FIRST_ZOOM, _ZOOM_OF_A_HIT, _LEAST_ZOOM = 6, 15, 2
_TEXTURES_A_FRAME, _HITS_SHOWN = 2, 5
_LatLon = tuple[float, float]


class PlaceMap:
    """`took_enter` says that this frame's Enter was the search's, and not the dialog's."""

    def __init__(self, place: "RealPlace") -> None:
        self._place, self._shell, config = place, place.editor.shell, place.config
        maps = (one for one in config.providers if one.id == "osm_standard")
        served = (one for one in config.providers if not isinstance(one.url, GeoTiff))
        self._provider = next(maps, None) or next(served, config.provider)
        self._surface = Surface(self._shell, "place.map")
        self._textures: dict[TileKey, moderngl.Texture] = {}
        self._centre, self._zoom = np.zeros(2), _FIRST_ZOOM
        self._anchor: _LatLon | None = None
        self._query, self._note = "", ""
        self._hits: list[Place] = []
        self._job: Job | None = None
        self.took_enter = False

    def draw(self, anchor: _LatLon, side: float) -> _LatLon:
        """Gives the anchor, which the user may have moved. `side` is the envelope's, in metres."""
        if anchor != self._anchor:
            self._centre = np.array(share_of(*anchor))
        if hit := self._draw_search():
            anchor, self._zoom = (hit.latitude_deg, hit.longitude_deg), _ZOOM_OF_A_HIT
            self._centre = np.array(share_of(*anchor))
        view = self._surface.begin(_HEIGHT)
        below = imgui.get_cursor_screen_pos()
        self._steer(view)
        if Button.Left in view.clicked:
            x, y = self._share_at(view).tolist()
            latitude, longitude = place_of(x % 1, min(max(y, 0.0), 1.0))
            anchor = round(latitude, 6), round(longitude, 6)
        self._paint(view, anchor, side)
        imgui.set_cursor_screen_pos(below)
        widgets.hint(translate("real-map-help"))
        self._anchor = anchor
        return anchor

    def _draw_search(self) -> Place | None:
        is_free = not self._place.store.offline and self._job not in self._shell.jobs.running
        width, hint = widgets.room() - 110, translate("real-search-hint")
        self._query = fields.text_field("place.query", self._query, placeholder=hint, width=width)
        enter = (imgui.Key.enter, imgui.Key.keypad_enter)
        self.took_enter = imgui.is_item_deactivated() and any(map(imgui.is_key_pressed, enter))
        imgui.same_line()
        is_asked = widgets.button(
            "place.search", translate("real-search"), "magnifying-glass", enabled=is_free, width=-1
        )
        if (is_asked or self.took_enter) and is_free and self._query.strip():
            self._note, self._hits = translate("real-searching"), []
            self._job = self._shell.jobs.start("", self._search, self._found)
        if note := translate("real-is-offline") if self._place.store.offline else self._note:
            widgets.hint(note)
        for number, hit in enumerate(self._hits[:_HITS_SHOWN]):
            if widgets.item(f"place.hit.{number}", hit.name, icon="location-dot"):
                self._hits = []
                return hit
        return None

    def _search(self, _: Job) -> tuple[list[Place], str]:
        try:
            hits = self._place.search.find(self._query, language())
        except WebError as error:
            return [], translate("real-search-failed", reason=str(error))
        return hits, "" if hits else translate("real-no-place")

    def _found(self, outcome: tuple[list[Place], str]) -> None:
        self._hits, self._note = outcome

    @property
    def _world(self) -> float:
        """The width of the whole map on the screen."""
        return float(_TILE << self._zoom)

    def _share_at(self, view: View) -> Floats:
        from_middle = np.subtract(view.pointer, view.corner) - np.divide(view.size, 2)
        return np.asarray(self._centre + from_middle / self._world)

    def _on_screen(self, view: View, shares: Floats) -> Floats:
        middle = np.add(view.corner, np.divide(view.size, 2))
        return np.asarray(np.round((shares - self._centre) * self._world + middle))

    def _steer(self, view: View) -> None:
        if view.held:
            self._centre = (self._centre - np.divide(view.moved, self._world)).clip(0, 1)
        if view.wheel:
            held = self._share_at(view)
            self._zoom += 1 if view.wheel > 0 else -1
            self._zoom = min(max(self._zoom, _LEAST_ZOOM), max(self._provider.max_zoom, 16))
            self._centre = self._centre + held - self._share_at(view)
            self._place.store.cancel_pending()

    def _paint(self, view: View, anchor: _LatLon, side: float) -> None:
        drawing, end = imgui.get_window_draw_list(), np.add(view.corner, view.size).tolist()
        drawing.add_rect_filled(view.corner, end, theme.FIELD)
        drawing.push_clip_rect(view.corner, end, True)
        self._paint_tiles(view)
        at = self._on_screen(view, np.array(share_of(*anchor)))
        half = side / 2 / resolution(self._zoom, anchor[0])
        drawing.add_rect((at - half).tolist(), (at + half).tolist(), theme.ACCENT_FILL, 0, 2.0)
        drawing.add_circle_filled(at.tolist(), 7, theme.TEXT)
        drawing.add_circle_filled(at.tolist(), 5, theme.ACCENT_FILL)
        drawing.pop_clip_rect()
        if self._textures:
            draw_credit("place.credit", view, self._provider)
        elif problem := self._place.store.statistics.problem:
            with overlay("place.problem", view, across=0.5, down=1):
                widgets.text(problem[:70], theme.WARNING, wrap=False)

    def _paint_tiles(self, view: View) -> None:
        provider, shown, made = self._provider, {}, 0
        zoom = min(self._zoom, provider.max_zoom)
        count, reach = 2**zoom, np.divide(view.size, 2) / self._world
        (west, north), (east, south) = (
            ((self._centre + way * reach) * count).clip(0, count - 1).tolist() for way in (-1, 1)
        )
        for x in range(math.floor(west), math.floor(east) + 1) if zoom >= provider.min_zoom else ():
            for y in range(math.floor(north), math.floor(south) + 1):
                key = TileKey(zoom, x, y)
                if not (texture := self._textures.get(key)) and made < _TEXTURES_A_FRAME:
                    texture = self._texture_of(key)
                    made += texture is not None
                if texture:
                    shown[key] = texture
                    first, last = self._on_screen(view, np.array([(x, y), (x + 1, y + 1)]) / count)
                    picture = self._shell.gui.texture(texture)
                    imgui.get_window_draw_list().add_image(picture, first.tolist(), last.tolist())
        self._textures = shown

    def _texture_of(self, key: TileKey) -> moderngl.Texture | None:
        future = self._place.store.request(self._provider, key)
        if future.done() and not future.cancelled() and (tile := future.result()):
            return self._shell.display.device.context.texture(tile.size, 4, tile.tobytes())
        return None
