"""What covers the whole picture: the key sheet, the pause menu and the wait at the start."""

from railsim.app.game.bindings import GROUPS, SOFTKEYS, Action, key_label
from railsim.app.game.hud import theme
from railsim.app.game.hud.glyphs import GLYPHS, draw_glyph
from railsim.app.game.hud.theme import BLACK, INK, MUTED, YELLOW, faded
from railsim.i18n import translate
from railsim.world_render import Canvas, Font

_COLUMNS = (("driving", "brakes"), ("protection", "steam"), ("machine", "cab"), ("view",))
_COLUMN_WIDTH, _ROW = 304.0, 22.5


def draw_keys(canvas: Canvas) -> None:
    canvas.rectangle(0, 0, canvas.width, canvas.height, faded(BLACK, 0.9))
    left, top = (canvas.width - 4 * _COLUMN_WIDTH) / 2 + 6, (canvas.height - 720) / 2
    canvas.text(left, top + 34, translate("keys-title"), 26, INK, font=Font.Strong)
    for column, groups in enumerate(_COLUMNS):
        x, y = left + column * _COLUMN_WIDTH, top + 74
        for group in groups:
            canvas.text(x, y, translate(f"group-{group}"), 16, YELLOW, font=Font.Strong)
            for action in GROUPS[group]:
                if action not in SOFTKEYS[1:]:
                    y += _ROW
                    _draw_binding(canvas, x, y, action)
            y += _ROW + 12
    canvas.text(x, y, translate("keys-annunciators"), 16, YELLOW, font=Font.Strong)
    for name in GLYPHS:
        y += _ROW + 4
        draw_glyph(canvas, name, x + 12, y, MUTED)
        canvas.text(x + 36, y, translate(f"annunciator-{name}"), 14, INK)


def _draw_binding(canvas: Canvas, x: float, y: float, action: Action) -> None:
    if action == SOFTKEYS[0]:
        label, text = f"{key_label(action)}…{len(SOFTKEYS)}", translate("keys-softkeys")
    else:
        label, text = key_label(action), translate(f"action-{action.value}")
    width = max(canvas.text_width(label, 12.5, font=Font.Strong) + 12, 22)
    canvas.rectangle(x, y - 9.5, width, 19, theme.HOUSING, 4)
    canvas.text(x + width / 2, y, label, 12.5, INK, font=Font.Strong, anchor=0.5)
    canvas.text(x + 88, y, text, 14, MUTED)


class PauseMenu:
    _CHOICES = (("resume", "pause-resume"), ("quit", "pause-quit"))
    _ROWS = (-24.0, 28.0)
    _HALF_WIDTH, _HALF_HEIGHT = 130.0, 21.0

    def __init__(self) -> None:
        self._selected = 0

    def key(self, name: str) -> str | None:
        """`resume` or `quit`, once it is confirmed."""
        self._selected = (self._selected + (name == "DOWN") - (name == "UP")) % len(self._CHOICES)
        return (
            self._CHOICES[self._selected][0] if name in ("ENTER", "RETURN", "NUM_ENTER") else None
        )

    def click(self, x: float, y: float) -> str | None:
        """The choice at a point measured from the middle of the canvas."""
        for (choice, _), row in zip(self._CHOICES, self._ROWS, strict=True):
            if abs(x) <= self._HALF_WIDTH and abs(y - row) <= self._HALF_HEIGHT:
                return choice
        return None

    def draw(self, canvas: Canvas) -> None:
        canvas.rectangle(0, 0, canvas.width, canvas.height, faded(BLACK, 0.7))
        x, y = canvas.width / 2, canvas.height / 2 - 90
        canvas.text(x, y, translate("pause-title"), 38, INK, font=Font.Strong, anchor=0.5)
        for number, (_, message) in enumerate(self._CHOICES):
            is_selected, row = number == self._selected, canvas.height / 2 + self._ROWS[number]
            size = 2 * self._HALF_WIDTH, 2 * self._HALF_HEIGHT
            canvas.rectangle(
                x - self._HALF_WIDTH,
                row - self._HALF_HEIGHT,
                *size,
                YELLOW if is_selected else theme.HOUSING,
                8,
            )
            fill = BLACK if is_selected else INK
            canvas.text(x, row, translate(message), 19, fill, font=Font.Strong, anchor=0.5)
        canvas.text(x, y + 170, translate("pause-hint"), 14, MUTED, anchor=0.5)


def draw_progress(canvas: Canvas, title: str, text: str, share: float) -> None:
    canvas.gradient(0, 0, canvas.width, canvas.height, theme.RECESS, BLACK)
    x, y, width = canvas.width / 2, canvas.height / 2, 560.0
    title = canvas.shortened(title, 34, 1100, font=Font.Strong)
    canvas.text(x, y - 46, title, 34, INK, font=Font.Strong, anchor=0.5)
    canvas.rectangle(x - width / 2, y, width, 6, theme.HOUSING, 3)
    canvas.rectangle(x - width / 2, y, width * share, 6, YELLOW, 3)
    canvas.text(x, y + 34, text, 17, MUTED, anchor=0.5)
