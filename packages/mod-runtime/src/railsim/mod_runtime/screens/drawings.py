"""Pictures from a screen's widgets, and from the answer of a script's `display`."""

import struct
from collections.abc import Iterable, Iterator
from typing import Final

from railsim.html_display import ADVANCE, Colour, Line, Picture, Rectangle, Shape, Text
from railsim.sim_core import Train
from railsim.sim_core.vehicle.model import (
    BarWidget,
    Display,
    IndicatorSource,
    LabelWidget,
    QuantitySource,
)
from railsim.sim_core.views.quantities import read_quantity

BLACK: Final = (0.0, 0.0, 0.0, 1.0)
# As host.lua packs a command: its kind, five numbers, a colour, and the length of its text.
_COMMAND = struct.Struct("<c9dB")
_FARTHEST = 1e5


def _encoded(linear: Iterable[float]) -> Colour:
    """Files and scripts give linear colours, and a picture has them as CSS does."""
    *channels, alpha = (min(max(channel, 0.0), 1.0) for channel in linear)
    red, green, blue = (
        12.92 * c if c < 0.0031308 else 1.055 * c ** (1 / 2.4) - 0.055 for c in channels
    )
    return red, green, blue, alpha


def of_widgets(display: Display, train: Train) -> Picture:
    def read(source: QuantitySource | IndicatorSource) -> float:
        if isinstance(source, IndicatorSource):
            return train.indicator_values.get(source.name, 0.0)
        return read_quantity(source.quantity, train, train.cab_vehicle)

    shapes: list[Shape] = []
    for widget in display.widgets:
        colour = _encoded(widget.color)
        if isinstance(widget, BarWidget):
            share = min(max(read(widget.source) / widget.max, 0.0), 1.0) if widget.max else 0.0
            shapes.append(Rectangle(widget.x, widget.y, round(widget.w * share), widget.h, colour))
            shapes.append(Rectangle(widget.x, widget.y, widget.w, widget.h, colour, 1.0))
        elif isinstance(widget, LabelWidget):
            shapes.append(Text(widget.x, widget.y, widget.text, widget.size, colour))
        else:
            text = f"{read(widget.source) * widget.scale:z.{widget.decimals}f} {widget.unit}"
            shapes.append(Text(widget.x, widget.y, text.rstrip(), widget.size, colour))
    return Picture(BLACK, tuple(shapes))


def of_commands(packed: bytes) -> Picture:
    background: Colour = BLACK
    shapes: list[Shape] = []
    for kind, (a, b, c, d, e), colour, text in _commands(packed):
        if kind == b"c":
            background = colour
        elif kind == b"r":
            shapes.append(Rectangle(a, b, c, d, colour, border=1.0 - e))
        elif kind == b"l":
            shapes.append(Line(a, b, c, d, max(e, 0.5), colour))
        else:
            size = min(max(c, 4.0), 128.0)
            shapes.append(Text(a - d * len(text) * size * ADVANCE, b, text, size, colour))
    return Picture(background, tuple(shapes))


def _commands(packed: bytes) -> Iterator[tuple[bytes, list[float], Colour, str]]:
    end = 0
    while end < len(packed):
        kind, *numbers, length = _COMMAND.unpack_from(packed, end)
        end += _COMMAND.size + length
        places = [min(max(number, -_FARTHEST), _FARTHEST) for number in numbers[:5]]
        yield (
            kind,
            places,
            _encoded(numbers[5:]),
            packed[end - length : end].decode(errors="ignore"),
        )
