"""The line's noise expression: its text, a map of what it gives, and the ground in the viewport."""

import logging
from pathlib import Path
from typing import TYPE_CHECKING, Any, Final

from imgui_bundle import imgui
from msgspec.structs import replace

from railsim.content import FileError, editing, read_text, write_text
from railsim.content.scenery import HeightSource, LatLon
from railsim.content.terrain import Noise
from railsim.content.terrain.painting import painted
from railsim.content.terrain.sources import landscape_of, noise_file
from railsim.editor_ui import fields, theme, widgets
from railsim.i18n import translate
from railsim.route_editor.extension import Extension
from railsim.route_editor.panels.dialogs import with_a_home
from railsim.route_editor.plans import make_folder
from railsim.schema import About, InputError

if TYPE_CHECKING:
    from railsim.route_editor.editor import RouteEditor

_PIXELS, _MAP_WIDTH = 192, 6000.0
_TEXT_HEIGHT: Final = 170.0
# The ground takes a while to build, so it waits for a pause in the typing.
_PAUSE: Final = 0.4
_ABOVE_THE_SEA: Final = 8.0


class NoiseDesk(Extension):
    """`text` is what is typed, and `noise` the last of it that had no mistake.

    Text that is not saved when its line is closed is kept as a draft, and comes back with it.
    """

    def __init__(self, editor: "RouteEditor") -> None:
        super().__init__(editor)
        self._forget()
        self._picture: tuple[object, Any] = None, None

    def _forget(self) -> None:
        self.text = self._stored = self.problem = self._path = ""
        self.noise: Noise | None = None
        self._draft: Path | None = None
        self._due: float | None = None

    def opened(self) -> None:
        self.close()
        self._forget()

    def close(self) -> None:
        try:
            if self._draft and self.is_modified:
                make_folder(self._draft.parent)
                write_text(self._draft, self.text)
        except InputError as error:
            logging.getLogger(__name__).warning("%s", error)

    def saved(self) -> None:
        if self.is_modified and self.editor.session.keeper.home:
            self.save()

    @property
    def is_modified(self) -> bool:
        return self.text != self._stored

    @property
    def _number(self) -> int | None:
        sources = enumerate(self.editor.session.line.heights)
        return next((number for number, source in sources if source.is_noise), None)

    def update(self, seconds: float) -> None:
        session, number = self.editor.session, self._number
        source = None if number is None else session.line.heights[number]
        if (source.path if source else "") != self._path:
            self._take_up(source)
        if self._due is not None:
            self._due -= seconds
            if self._due <= 0 or not self.editor.is_live:
                self._due, session.worksite.noise = None, self.noise
                session.worksite.show(session.line, reread_heights=True)

    def _take_up(self, source: HeightSource | None) -> None:
        self.opened()
        worksite, home = self.editor.session.worksite, self.editor.session.keeper.home
        if worksite.noise:
            self._due = 0.0
        if source is None:
            return
        self._path = source.path
        self._draft = home.folder / "terrain" / f".{home.stem}.draft" if home else None
        try:
            self.text = self._stored = read_text(noise_file(source, self.editor.mods.asset))
            self._check()
            if self._draft and self._draft.is_file():
                self.type(read_text(self._draft))
        except InputError as error:
            self.problem = str(error)

    def _check(self) -> None:
        try:
            self.noise, self.problem = Noise(self.text), ""
        except FileError as error:
            found = error.diagnostic
            self.problem = translate(
                "route-noise-mistake", line=found.line, column=found.column, text=found.message
            )

    def type(self, text: str) -> None:
        self.text = text
        self._check()
        if not self.problem:
            self._due = _PAUSE

    def save(self) -> None:
        """Into the line's own mod. Another mod's file is left as it is."""
        session, number = self.editor.session, self._number
        home = session.keeper.home
        if home is None or number is None:
            return
        source = session.line.heights[number]
        if not source.path.startswith(f"{home.id}:"):
            stems = (f"{home.stem}{n or ''}" for n in range(1000))
            stem = next(s for s in stems if not (home.folder / f"terrain/{s}.noise").exists())
            source = replace(source, path=f"{home.id}:terrain/{stem}.noise")
        file = home.folder / source.path.partition(":")[2]
        if not file.resolve().is_relative_to(home.folder.resolve()):
            raise FileError(str(file), "it lies outside the line's mod")
        make_folder(file.parent)
        write_text(file, self.text)
        self._stored, self._path = self.text, source.path
        self._draft = home.folder / "terrain" / f".{home.stem}.draft"
        self._draft.unlink(missing_ok=True)
        self._set(source)

    def _set(self, source: HeightSource) -> None:
        session, number = self.editor.session, self._number
        if number is None:
            session.edit("route-section-noise", editing.with_more(session.line, heights=[source]))
        elif source != session.line.heights[number]:
            changed = editing.with_item(session.line, "heights", number, source)
            session.edit("route-section-noise", changed)

    def draw(self) -> None:
        session, number = self.editor.session, self._number
        if number is None:
            self._offer()
            return
        source = session.line.heights[number]
        if self.noise:
            self._draw_map(source, self.noise)
        size, wrapped = (-1, _TEXT_HEIGHT), imgui.InputTextFlags_.word_wrap
        is_edited, text = imgui.input_text_multiline("##noise", self.text, size, wrapped)
        widgets.mark("noise.text")
        if is_edited:
            self.type(text)
        if self.problem:
            widgets.notice(self.problem)
        seeds, levels = About("", at_least=0, at_most=2**32 - 1), About("", "m", -500, at_most=9000)
        self._set(
            replace(
                source,
                seed=fields.number("noise.seed", source.seed, translate("build-seed"), seeds),
                sea_level=fields.number(
                    "noise.sea", source.sea_level, translate("route-noise-sea"), levels
                ),
                water=fields.checkbox("noise.water", source.water, translate("route-noise-water")),
            )
        )
        label = translate("route-noise-save")
        if widgets.button(
            "noise.save", label, "floppy-disk", primary=True, enabled=self.is_modified
        ):
            with_a_home(self.editor, self.save)

    def _offer(self) -> None:
        widgets.hint(translate("route-noise-about"))
        session = self.editor.session
        for key in self.editor.mods.terrains:
            if widgets.item(f"noise.{key}", key, False, "mountain"):
                # Its own origin, so that the land stays whatever becomes of anchor and track.
                here = session.place_of(session.camera.pivot)
                source = HeightSource(
                    path=f"{key.replace(':', ':terrain/', 1)}.noise",
                    origin=LatLon(round(here.lat, 6), round(here.lon, 6)),
                    sea_level=float(min(max(round(here.height - _ABOVE_THE_SEA), -500), 9000)),
                )
                self._set(source)

    def _draw_map(self, source: HeightSource, noise: Noise) -> None:
        """About the middle of the view, which a ring marks."""
        session, shell = self.editor.session, self.editor.shell
        landscape = landscape_of(session.line, source, noise)
        here, step = session.place_of(session.camera.pivot), _MAP_WIDTH / _PIXELS
        x, y = (landscape.chart.points_of(here.lat, here.lon)[0] / step / 8).round() * step * 8
        if self._picture[0] != (state := (landscape, x, y)):
            pixels = painted(landscape, x - _MAP_WIDTH / 2, y + _MAP_WIDTH / 2, step, _PIXELS)
            context = shell.display.device.context
            self._picture = state, context.texture((_PIXELS, _PIXELS), 3, pixels.tobytes())
        width = widgets.room()
        imgui.image(shell.gui.texture(self._picture[1]), (width, 0.6 * width), (0, 0.2), (1, 0.8))
        widgets.mark("noise.map")
        left, top, right, bottom = widgets.last_place()
        middle = (left + right) / 2, (top + bottom) / 2
        imgui.get_window_draw_list().add_circle(middle, 7, theme.TEXT, 0, 2)


def draw(editor: "RouteEditor") -> None:
    editor.extension(NoiseDesk).draw()
