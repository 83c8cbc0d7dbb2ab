"""The settings page. In a run it has neither the language nor the reset."""

from enum import StrEnum
from functools import partial
from itertools import groupby
from typing import Any

from railsim.app.game.menu.keys import BindingsPage
from railsim.app.game.menu.listing import ListPage, Row, heading
from railsim.app.game.menu.look import Detail
from railsim.app.game.menu.page import QuestionPage
from railsim.app.game.settings import OPTIONS, UNCAPPED_FPS
from railsim.app.game.theme import NIGHT, distance_text, faded
from railsim.i18n import LANGUAGES, translate
from railsim.world_render import Canvas

_PANE_IN_A_RUN = 150.0


class SettingsPage(ListPage):
    def title(self) -> str:
        return translate("verb-settings")

    def make_rows(self) -> list[Row]:
        shell = self.shell
        title = translate("bindings-title")
        rows = [
            heading(translate("section-controls")),
            Row(
                title,
                confirm=lambda: shell.open(BindingsPage(shell)),
                detail=partial(self._detail, title, translate("bindings-help")),
            ),
        ]
        for section, options in groupby(OPTIONS.values(), lambda option: option.section):
            rows.append(heading(translate(f"section-{section}")))
            keys = (option.key for option in options)
            rows += [self._row(key) for key in keys if not (shell.game and key == "language")]
        if not shell.game:
            title = translate("settings-reset")
            about = partial(self._detail, title, translate("settings-reset-help"))
            rows.append(Row(title, confirm=self._ask_to_reset, detail=about))
        return rows

    def draw_backing(self, canvas: Canvas) -> None:
        """In a run the right stays clear, so that the player sees what a setting does."""
        if self.shell.game:
            edge = self.left + self.list_width + 20
            canvas.rectangle(0, 0, edge, canvas.height, faded(NIGHT, 0.92))
        else:
            super().draw_backing(canvas)

    def draw_pane(self, canvas: Canvas, x: float, y: float, width: float, height: float) -> None:
        spared = (height - _PANE_IN_A_RUN) * bool(self.shell.game)
        super().draw_pane(canvas, x + 12 * bool(spared), y + spared, width, height - spared)

    def _row(self, key: str) -> Row:
        name, value = translate(f"setting-{key}"), _value_text(key, self.shell.settings[key])
        about = partial(self._detail, name, translate(f"setting-{key}-help"))
        return Row(name, (value,), dial=partial(self.shell.dial, key), detail=about)

    def _detail(self, title: str, text: str) -> Detail:
        settings = self.shell.settings
        stored = translate("settings-file", file=str(settings.file))
        if self.shell.game:
            return Detail(title, paragraphs=[text])
        return Detail(title, paragraphs=[text, stored], warnings=settings.problems)

    def _ask_to_reset(self) -> None:
        def reset() -> None:
            try:
                self.shell.settings.reset()
            finally:
                self.shell.apply_settings()
                self.refresh()

        question = translate("settings-reset"), translate("settings-reset-help")
        self.shell.open(QuestionPage(self.shell, *question, translate("answer-reset"), reset))


def _value_text(key: str, value: Any) -> str:
    if isinstance(value, bool):
        return translate("switched-on" if value else "switched-off")
    if isinstance(value, StrEnum):
        return translate(f"choice-{value}")
    match key:
        case "language":
            return LANGUAGES.get(value) or translate("language-of-the-system")
        case "view_distance":
            return distance_text(value)
        case "max_fps":
            return translate("no-limit") if value == UNCAPPED_FPS else str(value)
        case "autosave_minutes":
            return translate("every-minutes", minutes=value) if value else translate("switched-off")
    return translate("percent", value=round(100 * value))
