"""The menu over a world that stands still."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from railsim.app.game import theme
from railsim.app.game.menu import look
from railsim.app.game.menu.page import WIDTH, QuestionPage
from railsim.app.game.menu.settings import SettingsPage
from railsim.app.game.menu.verbs import Verb, VerbPage
from railsim.app.game.theme import INK, MUTED
from railsim.i18n import translate
from railsim.mod_runtime.discovery import user_folder
from railsim.mod_runtime.free_build import export_line
from railsim.world_render import Canvas, Font

if TYPE_CHECKING:
    from railsim.app.game.free_build.page import BuildPage

_KEYS = {
    "move": ("KeyW", "KeyA", "KeyS", "KeyD"),
    "turn": ("KeyQ", "KeyE"),
    "zoom": ("PageUp", "PageDown"),
    "view": ("KeyM",),
    "home": ("Home",),
    "time": ("Space", "Comma", "Period"),
    "next": ("Tab",),
    "drive": ("KeyF",),
    "cab": ("KeyC",),
}


class BuildPause(VerbPage):
    def __init__(self, page: "BuildPage") -> None:
        self._page = page
        super().__init__(page.shell)

    def make_verbs(self) -> list[Verb]:
        return [
            Verb(translate("verb-resume"), self.shell.back),
            Verb(translate("verb-save"), self._page.save),
            Verb(translate("verb-export"), self._export),
            Verb(translate("verb-settings"), self.opener(SettingsPage)),
            self._leaving(translate("verb-main-menu"), self.shell.leave_run),
            self._leaving(translate("verb-quit"), self.quit),
        ]

    def _export(self) -> None:
        folder = user_folder()
        key = export_line(self._page.world, folder)
        text = translate("build-exported", line=key, folder=str(folder / key.partition(":")[0]))
        self.shell.open(QuestionPage(self.shell, translate("verb-export"), text))

    def _leaving(self, label: str, leave: Callable[[], None]) -> Verb:
        def ask_if_need_be() -> None:
            # If this fails, the player stays to read why.
            self._page.autosave()
            if self._page.has_unsaved_progress:
                text, verb = translate("build-unsaved"), translate("unsaved-leave")
                self.shell.open(QuestionPage(self.shell, label, text, verb, leave))
            else:
                leave()

        return Verb(label, ask_if_need_be)

    def draw(self, canvas: Canvas) -> None:
        look.dim(canvas, 0.3)
        self.shade_the_left(canvas)
        settings, x = self._page.world.settings, self.left + 18
        canvas.text(x, self.top + 110, translate("pause-title"), 52, INK, font=Font.Strong)
        name = f"{settings.name} · {translate('build-seed')} {settings.seed}"
        canvas.text(x, self.top + 158, canvas.shortened(name, 18, 520), 18, MUTED)
        self.draw_verbs(canvas, self.top + 222, translate("verb-resume"))
        x, y = self.left + WIDTH - 480, self.top + 222
        look.panel(canvas, x, y, 480, 22 + 30 * len(_KEYS))
        for number, (name, keys) in enumerate(_KEYS.items()):
            left, middle = x + 18, y + 26 + 30 * number
            for key in keys:
                left += theme.keycap(canvas, left, middle, self.shell.keymap.name(key)) + 4
            canvas.text(x + 200, middle, translate(f"build-keys-{name}"), 15, MUTED)
