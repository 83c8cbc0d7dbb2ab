"""Drapes the imagery over the ground, and holds what the dialogs share."""

import argparse
from collections.abc import Sequence
from contextlib import closing
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from imgui_bundle import imgui
from msgspec.structs import replace

from railsim.content.scenery import LatLon
from railsim.editor_ui import Answer, Command, View, overlay, spell_number, theme, widgets
from railsim.i18n import translate
from railsim.imagery import (
    Fixed,
    GeoTiff,
    ImageryConfig,
    PlaceSearch,
    Provider,
    Resolution,
    TileStore,
    zoom_for,
)
from railsim.imagery.orthophoto import Orthophoto
from railsim.route_editor.extension import Extension
from railsim.route_editor.plans import mod_id_from
from railsim.route_editor.real_place import headless
from railsim.route_editor.real_place.commands import commands
from railsim.route_editor.real_place.config import Configs
from railsim.route_editor.real_place.credit import draw_credit
from railsim.route_editor.real_place.detect_dialog import DetectDialog
from railsim.route_editor.real_place.detection import DetectionOptions
from railsim.route_editor.real_place.draping import Draping, wish_for
from railsim.route_editor.real_place.fields_dialog import FieldsDialog
from railsim.schema import InputError
from railsim.world_render import Drape, Frame

if TYPE_CHECKING:
    from railsim.route_editor.editor import RouteEditor

_PHOTO_ZOOM, _PHOTO_WITHIN = 21, 20_000.0


class RealPlace(Extension):
    def __init__(self, editor: "RouteEditor") -> None:
        super().__init__(editor)
        shell, given = editor.shell, vars(editor.shell.arguments)
        file = given.get("imagery")
        self._is_kept_offline = bool(given.get("offline")) or not (editor.is_live or file)
        self.configs = Configs(file, lambda text: shell.notify(text, is_warning=True))
        self.detection = DetectionOptions()
        self._draping: Draping | None = None
        self._connect()

    @staticmethod
    def add_arguments(parser: argparse.ArgumentParser) -> None:
        group = parser.add_argument_group("aerial imagery")
        group.add_argument(
            "--imagery", type=Path, metavar="FILE.ron", help="its settings; ai.ron lies beside it"
        )
        group.add_argument(
            "--offline",
            action="store_true",
            help="open no connection; --frames and --screenshot imply it without --imagery",
        )
        headless.add_arguments(parser)

    def _connect(self) -> None:
        self.store = TileStore(self.config, self.configs.folder)
        # The defaults that stand in for a broken file name services which its owner may not want.
        self.store.offline |= self._is_kept_offline or bool(self.configs.imagery.problem)
        self._usual_zoom = self.config.zoom

    @cached_property
    def search(self) -> PlaceSearch:
        """One for all dialogs, since it keeps the service's limit on requests."""
        return PlaceSearch(self.config)

    @property
    def config(self) -> ImageryConfig:
        return self.configs.imagery.value

    @property
    def latitude_deg(self) -> float:
        session = self.editor.session
        return session.place_of(session.camera.pivot).lat

    @property
    def zoom(self) -> int:
        return zoom_for(self.config.zoom, self.config.provider, self.latitude_deg)

    def set(self, **changes: Any) -> None:
        before = self.config.active
        self.configs.imagery.set(**changes)
        if self.config.active != before:
            # What the last provider failed to deliver is no longer worth a warning.
            self.store.cancel_pending()
            self.store.retry()

    def commands(self) -> Sequence[Command]:
        return list(commands(self))

    def opened(self) -> None:
        if self._draping:
            self._draping.close()
        self._draping = Draping(self.store, self.editor.session.site)

    def update(self, seconds: float) -> None:
        site, camera = self.editor.session.site, self.editor.session.camera
        if self._draping:
            wish = wish_for(self.config, self.store, site, camera.pivot, camera.distance)
            self._draping.want(wish if self.config.enabled else None)

    @property
    def drape(self) -> Drape | None:
        config, pictures = self.config, self._draping and self._draping.pictures
        if pictures and config.enabled and config.opacity:
            return Drape(pictures, config.opacity, config.height_offset)
        return None

    def add_to_frame(self, frame: Frame, view: View) -> None:
        frame.drape = self.drape

    def picture_state(self) -> object:
        return self._draping, self._draping and self._draping.revision, self.config

    def is_ready(self) -> bool:
        return not self._draping or self._draping.is_complete

    def draw_in_bar(self) -> None:
        tip, is_on = f"{translate('real-toggle')} (O)", self.config.enabled
        if widgets.icon_button("bar.imagery", "satellite", tip, active=is_on, size=28):
            self.toggle()
        imgui.same_line(0, 2)

    def draw_over(self, view: View) -> None:
        if self.drape:
            draw_credit("imagery.credit", view, self.config.provider)
        counts = self.store.statistics
        if self.config.enabled and (counts.failed or (counts.pending and not self.store.offline)):
            is_failing = not counts.pending
            words = translate(
                "real-failed" if is_failing else "real-loading",
                count=counts.pending or counts.failed,
            )
            with overlay("imagery.state", view, 0.5, 0.08), widgets.lettered(theme.SMALL_SIZE):
                widgets.text(words, theme.WARNING if is_failing else theme.MUTED, wrap=False)
            widgets.tooltip(counts.problem)

    def close(self) -> None:
        if self._draping:
            self._draping.close()
        self.store.close()
        if search := vars(self).pop("search", None):
            search.close()

    def _tell(self, message: str, **arguments: str | float) -> None:
        self.editor.shell.notify(translate(message, **arguments))

    def toggle(self) -> None:
        self.set(enabled=not self.config.enabled)

    def next_provider(self) -> None:
        providers = self.config.providers
        following = providers[(providers.index(self.config.provider) + 1) % len(providers)]
        self.set(active=following.id, enabled=True)
        self.editor.shell.notify(following.name)

    def fade(self, step: float) -> None:
        self.set(opacity=round(min(max(self.config.opacity + step, 0.0), 1.0), 2))
        self._tell("real-opacity-is", percent=round(100 * self.config.opacity))

    def step_zoom(self, step: int) -> None:
        provider = self.config.provider
        self.set(zoom=Fixed(min(max(self.zoom + step, provider.min_zoom), provider.max_zoom)))
        self._tell("real-zoom-is", level=self.zoom)

    def free_zoom(self) -> None:
        usual = self._usual_zoom
        self.set(zoom=usual if isinstance(usual, Resolution) else ImageryConfig().zoom)
        self._tell("real-zoom-is", level=self.zoom)

    def shift(self, east: float, north: float) -> None:
        east, north = self.config.offset[0] + east, self.config.offset[1] + north
        self.set(offset=(round(east, 3), round(north, 3)))
        self._tell("real-offset-is", east=spell_number(east), north=spell_number(north))

    def toggle_offline(self) -> None:
        if self._is_kept_offline:
            raise InputError(translate("real-kept-offline"))
        if problem := self.configs.imagery.problem:
            raise InputError(translate("real-offline-until-mended", reason=problem))
        self.store.offline = not self.store.offline
        self.set(cache=replace(self.config.cache, offline=self.store.offline))
        self._tell("real-now-offline" if self.store.offline else "real-now-online")

    def clear_cache(self) -> None:
        self.editor.shell.ask(
            translate("real-clear"),
            translate("real-clear-question"),
            Answer("real-clear", self.store.clear),
            Answer("dialog-cancel"),
        )

    def load(self) -> None:
        self.close()
        if self.configs.imagery.load():
            self._tell("real-loaded", path=str(self.configs.imagery.path))
        self._connect()
        self.opened()

    def save(self) -> None:
        self.configs.imagery.save()
        self._tell("real-saved", path=str(self.configs.imagery.path))

    def choose_orthophoto(self) -> None:
        self.editor.shell.files.choose(
            translate("real-add-photo").rstrip("…"), self.add_orthophoto, (".tif", ".tiff")
        )

    def add_orthophoto(self, path: Path) -> None:
        """It becomes the provider, and the view goes to it if it lies in the module's region."""
        with closing(Orthophoto(path)) as photo:
            middle = LatLon(*photo.middle)
        key, url = f"photo_{mod_id_from(path.stem)}", GeoTiff(str(path.absolute()))
        provider = Provider(id=key, name=path.name, url=url, max_zoom=_PHOTO_ZOOM)
        others = (one for one in self.config.providers if one.id.lower() != key)
        self.set(providers=(*others, provider), active=key, enabled=True, zoom=Resolution(0.2))
        session = self.editor.session
        away = session.worksite.land.points_of([middle])[0] - session.camera.pivot[::2]
        if abs(away).max() > _PHOTO_WITHIN:
            raise InputError(translate("real-photo-elsewhere", lat=middle.lat, lon=middle.lon))
        session.camera.pivot = session.ground_points([middle])[0]
        self._tell("real-photo-added")

    def detect(self) -> None:
        self.editor.shell.open_dialog(DetectDialog(self))

    def import_fields(self) -> None:
        self.editor.shell.open_dialog(FieldsDialog(self))
