"""The shapes that all pages share."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from railsim.app.game import theme
from railsim.app.game.theme import BLACK, DIM, INK, MUTED, ORANGE, PANEL, YELLOW, faded
from railsim.world_coords import Floats
from railsim.world_render import Canvas, Font

PAD = 24.0
_LINE, _FACT_LINE, _SKETCH_HEIGHT = 22.0, 28.0, 110.0


@dataclass
class Detail:
    """What the pane says of the highlighted row. `sketch` is lines on a map, in metres."""

    title: str
    subtitle: str = ""
    paragraphs: list[str] = field(default_factory=list)
    facts: list[tuple[str, str]] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    sketch: Sequence[Floats] = ()
    picture: Any = None


def cover(canvas: Canvas, picture: Any) -> None:
    """Fill the canvas, cutting off what does not fit."""
    scale = max(canvas.width / picture.width, canvas.height / picture.height)
    width, height = picture.width * scale, picture.height * scale
    canvas.picture(picture, (canvas.width - width) / 2, (canvas.height - height) / 2, width, height)


def dim(canvas: Canvas, opacity: float) -> None:
    canvas.rectangle(0, 0, canvas.width, canvas.height, faded(theme.NIGHT, opacity))


def panel(canvas: Canvas, x: float, y: float, width: float, height: float) -> None:
    canvas.rectangle(x, y, width, height, PANEL, 12)
    canvas.outline(x, y, width, height, faded(INK, 0.08), 12)


def wordmark(canvas: Canvas, x: float, y: float, size: float) -> None:
    width = canvas.text(x, y, "rail", size, INK, font=Font.Wordmark)
    width += canvas.text(x + width, y, "sim", size, YELLOW, font=Font.Wordmark)
    for number in range(2):
        top = y + size * (0.42 + 0.075 * number)
        canvas.fade_across(x, top, width * 1.1, size / 40, YELLOW, faded(YELLOW, 0.0))


def toast(canvas: Canvas, text: str, seconds_left: float, *, is_over_a_menu: bool) -> None:
    opacity, text = min(2 * seconds_left, 1.0), canvas.shortened(text, 15, 700)
    width = canvas.text_width(text, 15) + 36
    x = canvas.width / 2 + 584 - width if is_over_a_menu else (canvas.width - width) / 2
    y = canvas.height / 2 + 306 if is_over_a_menu else canvas.height - 278
    canvas.rectangle(x, y, width, 32, faded(INK, 0.95 * opacity), 16)
    canvas.text(x + 18, y + 16, text, 15, faded(BLACK, opacity))


def paragraph(
    canvas: Canvas,
    box: tuple[float, float, float, float],
    text: str,
    size: float = 15.5,
    fill: int = MUTED,
    font: Font = Font.Text,
) -> float:
    """Wrapped into `box`, which is left, top, width and bottom. Returns where it ends."""
    x, y, width, bottom = box
    pitch = max(size * 1.2, min(size * 1.42, _LINE))
    lines = canvas.wrapped(text[:2000], size, width, font=font)
    room = max(int((bottom - y) / pitch), 0)
    if len(lines) > room > 0:
        rest = " ".join(lines[room - 1 : room + 1])
        lines[room - 1] = canvas.shortened(rest, size, width, font=font)
    for line in lines[:room]:
        canvas.text(x, y + pitch / 2, line, size, fill, font=font)
        y += pitch
    return y


def fact(canvas: Canvas, x: float, y: float, width: float, label: str, value: str) -> float:
    canvas.rectangle(x, y, width, 1, faded(INK, 0.08))
    middle = y + _FACT_LINE / 2
    taken = canvas.text(x, middle, canvas.shortened(label, 15, width * 0.62), 15, DIM)
    value = canvas.shortened(value, 15, width - taken - 16, font=Font.Strong)
    canvas.text(x + width, middle, value, 15, INK, font=Font.Strong, anchor=1)
    return y + _FACT_LINE


def detail_pane(
    canvas: Canvas, x: float, y: float, width: float, height: float, detail: Detail
) -> None:
    panel(canvas, x, y, width, height)
    x, width, bottom = x + PAD, width - 2 * PAD, y + height - PAD + 6
    y += PAD - 4
    y = paragraph(canvas, (x, y, width, y + 60), detail.title, 23, INK, Font.Strong)
    y = paragraph(canvas, (x, y, width, y + 46), detail.subtitle, 15, YELLOW) + 10
    # The text gives way to the facts and the warnings, but always keeps three lines.
    needed = len(detail.facts) * _FACT_LINE + 120 * bool(detail.warnings) + 10
    limit = max(bottom - needed, y + 3 * _LINE)
    for text in filter(None, detail.paragraphs):
        y = paragraph(canvas, (x, y, width, limit), text) + 10
    for label, value in detail.facts:
        if y + _FACT_LINE <= bottom:
            y = fact(canvas, x, y, width, label, value)
    for text in detail.warnings:
        y = paragraph(canvas, (x, y + 8, width, bottom), text, 13.5, ORANGE)
    if detail.sketch and bottom - y >= _SKETCH_HEIGHT * 0.6:
        _draw_sketch(canvas, x, y + 14, width, bottom - y - 24, detail.sketch)
    elif (picture := detail.picture) and bottom - y >= _SKETCH_HEIGHT * 0.6:
        scale = min(width / picture.width, (bottom - y - 14) / picture.height)
        left = x + (width - picture.width * scale) / 2
        canvas.picture(picture, left, y + 8, picture.width * scale, picture.height * scale)


def _draw_sketch(
    canvas: Canvas, x: float, y: float, width: float, height: float, lines: Sequence[Floats]
) -> None:
    points = np.concatenate(lines)
    low, high = points.min(axis=0), points.max(axis=0)
    scale = float(((width, height) / np.maximum(high - low, 1.0)).min())
    for line in lines:
        placed = (line - (low + high) / 2) * scale + (x + width / 2, y + height / 2)
        canvas.path(placed.tolist(), YELLOW, 2.5)
