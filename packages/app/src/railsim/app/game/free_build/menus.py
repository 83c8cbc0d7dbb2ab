"""The way into free build: choosing a new world or a saved one, and loading it."""

import secrets
from collections.abc import Callable
from datetime import datetime
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, Final

from railsim.app.game import theme
from railsim.app.game.free_build.page import BuildPage
from railsim.app.game.free_build.saves import is_an_autosave, saved_worlds
from railsim.app.game.menu import look
from railsim.app.game.menu.catalogue import date_text
from railsim.app.game.menu.listing import ListPage, Row, heading
from railsim.app.game.menu.loading import LoadingScreen
from railsim.app.game.menu.look import Detail
from railsim.app.game.menu.saved import ask_to_delete
from railsim.content.editing.curves import load_solvers
from railsim.content.terrain.painting import painted
from railsim.i18n import translate
from railsim.mod_runtime.free_build import Country, FreeBuild, Settings, load_world
from railsim.mod_runtime.free_build.country import SEEDS, place_names
from railsim.mod_runtime.free_build.storage import summary_of_world
from railsim.mod_runtime.free_build.world import DEFAULT_TERRAIN
from railsim.sound import Soundscape
from railsim.world_render import Canvas, FreeBuildScene
from railsim.world_render.window.events import Event, TextEvent

if TYPE_CHECKING:
    from railsim.app.game.shell import Shell

_SIZES: Final = (0.0, 6000.0, 12_000.0, 25_000.0, 50_000.0)
_PREVIEW_PIXELS, _PREVIEW_WIDTH = 320, 12_000.0
_SEED_ROW: Final = 2
_Loaded = tuple[FreeBuild, FreeBuildScene, Soundscape | None]


def any_seed() -> int:
    """Short enough to pass on by word of mouth."""
    return secrets.randbelow(100_000)


def open_world(shell: "Shell", file: Path, name: str) -> None:
    shell.open(WorldLoading(shell, name, lambda: load_world(shell.mods, file), file=file))


class WorldLoading(LoadingScreen[_Loaded]):
    """`skip` is how many seconds to simulate first."""

    def __init__(
        self,
        shell: "Shell",
        name: str,
        make: Callable[[], FreeBuild],
        *,
        file: Path | None = None,
        skip: float = 0.0,
        in_3d: bool = False,
    ) -> None:
        self._make, self._file, self._skip, self._in_3d = make, file, skip, in_3d
        super().__init__(shell, name, "tip-free-build")

    def _load(self) -> _Loaded | None:
        world = self._make()
        load_solvers()
        if not self._wait_for_the_kernels():
            return None
        left = self._skip
        while left > 0 and self._reached(2, 1 - left / self._skip):
            world.advance(min(left, 30.0))
            left -= 30.0
        if not (self._reached(3) and world.country.home):
            return None
        sounds = Soundscape(world.simulation, world.mods.asset) if self.shell.sound else None
        return world, FreeBuildScene(world, self.shell.settings.quality), sounds

    def _take(self, loaded: _Loaded) -> None:
        page = BuildPage(self.shell, *loaded, self._file)
        page.view.show_map(not self._in_3d)
        self.shell.show_alone(page)

    def _discard(self, loaded: _Loaded) -> None:
        loaded[1].close()


class FreeBuildMenu(ListPage):
    def __init__(self, shell: "Shell") -> None:
        super().__init__(shell)
        self._seed, self._terrain, self._size = any_seed(), DEFAULT_TERRAIN, 0.0
        self._is_typing = False
        self._preview: tuple[Settings, Any] | None = None

    def close(self) -> None:
        if self._preview:
            self.shell.display.canvas.drop_picture(self._preview[1])

    def title(self) -> str:
        return translate("verb-free-build")

    @property
    def _settings(self) -> Settings:
        noise, name = self.shell.mods.terrains.require(self._terrain), next(place_names(self._seed))
        return Settings(name=name, noise=noise.text, seed=self._seed, size=self._size)

    def make_rows(self) -> list[Row]:
        mod, _, stem = self._terrain.partition(":")
        terrain = translate(f"build-terrain-{stem}") if mod == "builtin" else self._terrain
        size = theme.distance_text(self._size) if self._size else translate("build-endless")
        rows = [
            heading(translate("build-new-world")),
            Row(translate("build-begin"), confirm=self._begin),
            Row(
                translate("build-seed"),
                (str(self._seed),),
                dial=self._dial_seed,
                confirm=self._roll,
            ),
            Row(translate("build-terrain"), (terrain,), dial=self._dial_terrain),
            Row(translate("build-size"), (size,), dial=self._dial_size),
        ]
        saved = [self._saved_row(*each) for each in saved_worlds(self.shell.saves)]
        return [*rows, heading(translate("build-saved-worlds")), *saved] if saved else rows

    def handle(self, event: Event) -> bool:
        if isinstance(event, TextEvent) and event.text.isdecimal():
            seed = int(f"{self._seed if self._is_typing else ''}{event.text}")
            self._seed, self._is_typing = seed if seed < SEEDS else int(event.text) % SEEDS, True
            self.refresh()
            self.select(_SEED_ROW)
        return super().handle(event)

    def _roll(self) -> None:
        """After typing a seed, confirming it goes back to the start."""
        if self._is_typing:
            self.select(0)
        else:
            self._seed = any_seed()
        self._is_typing = False

    def _dial_seed(self, way: int) -> None:
        self._seed, self._is_typing = (self._seed + way) % SEEDS, False

    def _dial_terrain(self, way: int) -> None:
        keys = list(self.shell.mods.terrains)
        self._terrain = keys[(keys.index(self._terrain) + way) % len(keys)]

    def _dial_size(self, way: int) -> None:
        self._size = _SIZES[(_SIZES.index(self._size) + way) % len(_SIZES)]

    def _begin(self) -> None:
        shell, settings = self.shell, self._settings
        shell.open(WorldLoading(shell, settings.name, lambda: FreeBuild(shell.mods, settings)))

    def _saved_row(self, file: Path, written: datetime) -> Row:
        name, kind = (
            file.stem.split(f" {written:%Y}-")[0],
            "auto" if is_an_autosave(file) else "manual",
        )
        return Row(
            name,
            (f"{translate(f'saved-{kind}')} · {date_text(written)}, {written:%H:%M}",),
            confirm=partial(open_world, self.shell, file, name),
            erase=partial(ask_to_delete, self, file, file.stem),
            detail=partial(_detail, file),
        )

    def draw_pane(self, canvas: Canvas, x: float, y: float, width: float, height: float) -> None:
        if self.row.detail:
            super().draw_pane(canvas, x, y, width, height)
            return
        settings = self._settings
        if self._preview is None or self._preview[0] != settings:
            self.close()
            side = 1.1 * settings.size or _PREVIEW_WIDTH
            land = Country(settings).landscape
            pixels = painted(land, -side / 2, side / 2, side / _PREVIEW_PIXELS, _PREVIEW_PIXELS)
            self._preview = settings, canvas.new_picture(pixels)
        detail = Detail(settings.name, paragraphs=[translate("build-about")])
        look.detail_pane(canvas, x, y, width, height, detail)
        side = height - 190
        canvas.picture(self._preview[1], x + (width - side) / 2, y + height - side - 22, side, side)


def _detail(file: Path) -> Detail:
    settings, blueprint, seconds = summary_of_world(file)
    length = sum(edge.length for edge in blueprint.edges)
    facts = [
        (translate("build-seed"), str(settings.seed)),
        (translate("build-tool-Track"), theme.distance_text(length)),
        (translate("build-time-played"), f"{int(seconds // 3600)}:{int(seconds // 60 % 60):02d} h"),
    ]
    return Detail(settings.name, paragraphs=[str(file)], facts=facts)
