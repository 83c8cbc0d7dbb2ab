"""Beside the pointer: what the control under it is."""

from railsim.app.game.theme import DIM, INK, NIGHT, YELLOW, faded
from railsim.world_render import Canvas, Font


def draw_tooltip(
    canvas: Canvas, place: tuple[float, float], name: str, state: str, keys: str
) -> None:
    """`place` is in heights of the picture from its middle, to the right and up."""
    parts = [(name, INK, Font.Strong), (state, YELLOW, Font.Strong), (keys, DIM, Font.Text)]
    parts = [part for part in parts if part[0]]
    width = 12 + sum(canvas.text_width(text, 15, font=font) + 12 for text, _, font in parts)
    x = canvas.width / 2 + place[0] * canvas.height + 14
    y = (0.5 - place[1]) * canvas.height - 44
    x, y = min(max(x, 4), canvas.width - width - 4), min(max(y, 4), canvas.height - 34)
    canvas.rectangle(x, y, width, 30, faded(NIGHT, 0.94), 6)
    for text, fill, font in parts:
        x += 12 + canvas.text(x + 12, y + 15, text, 15, fill, font=font)
