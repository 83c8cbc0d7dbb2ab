"""The keys as they are bound now, and what the annunciators mean."""

from railsim.app.game import theme
from railsim.app.game.bindings import DEFAULT_KEYS, GROUPS, SOFTKEYS
from railsim.app.game.hud.glyphs import GLYPHS, draw_glyph
from railsim.app.game.keymap import Keymap, control_text
from railsim.app.game.theme import INK, MUTED, NIGHT, YELLOW, faded
from railsim.i18n import translate
from railsim.world_render import Canvas, Font

_COLUMNS = (("driving", "brakes"), ("protection", "machine"), ("cab", "steam"), ("view", "game"))
_COLUMN_WIDTH, _ROW, _KEY_WIDTH = 308.0, 19.6, 96.0


def draw(canvas: Canvas, keymap: Keymap, room: float) -> None:
    """It shrinks to fit a width of `room`."""
    canvas.rectangle(0, 0, canvas.width, canvas.height, faded(NIGHT, 0.94))
    scale = min(room / 1280, 1.0)
    with canvas.shrunk(scale):
        left, top = (room / scale - 4 * _COLUMN_WIDTH) / 2 + 8, (canvas.height / scale - 720) / 2
        canvas.text(left, top + 28, translate("keys-title"), 24, INK, font=Font.Strong)
        for column, groups in enumerate(_COLUMNS):
            x, y = left + column * _COLUMN_WIDTH, top + 60
            for group in groups:
                canvas.text(x, y, translate(f"group-{group}"), 15, YELLOW, font=Font.Strong)
                for label, text in _bindings(keymap, group):
                    y += _ROW
                    theme.keycap(canvas, x, y, label, size=12, widest=_KEY_WIDTH - 4)
                    text = canvas.shortened(text, 13.5, _COLUMN_WIDTH - _KEY_WIDTH - 6)
                    canvas.text(x + _KEY_WIDTH, y, text, 13.5, MUTED)
                y += _ROW + 8
        canvas.text(left, top + 640, translate("keys-annunciators"), 15, YELLOW, font=Font.Strong)
        for number, name in enumerate(GLYPHS):
            x, y = left + number % 5 * 0.8 * _COLUMN_WIDTH, top + 667 + number // 5 * 27
            draw_glyph(canvas, name, x + 11, y, MUTED)
            canvas.text(x + 30, y, translate(f"annunciator-{name}"), 13.5, INK)


def _bindings(keymap: Keymap, group: str) -> list[tuple[str, str]]:
    """The softkeys share a row for as long as their keys form a range."""
    are_a_range = all(keymap.keys.get(action) == DEFAULT_KEYS[action] for action in SOFTKEYS)
    rows = []
    for action in GROUPS[group]:
        name = keymap.keys.get(action)
        label = keymap.name(name) if name else "–"
        if action not in SOFTKEYS or not are_a_range:
            rows.append((label, control_text(action)))
        elif action == SOFTKEYS[0]:
            rows.append((f"{label}…{len(SOFTKEYS)}", translate("keys-softkeys")))
    return rows
