"""What a page comes to: shapes in pixels from the top left, to be painted in their order."""

from typing import Final, NamedTuple

ADVANCE: Final = 0.6
"""The width of every character, in font sizes."""
LINE_HEIGHT: Final = 1.2
MOST_SHAPES: Final = 4096

Colour = tuple[float, float, float, float]
"""Red, green and blue as CSS gives them, and opacity, each from 0 to 1."""


class Rectangle(NamedTuple):
    """Filled, or with a `border` only a frame of that width inside its edges."""

    x: float
    y: float
    width: float
    height: float
    colour: Colour
    border: float = 0.0


class Text(NamedTuple):
    """One line, from the top left of a box that is `LINE_HEIGHT` times `size` high."""

    x: float
    y: float
    text: str
    size: float
    colour: Colour


class Line(NamedTuple):
    """No page has any, but a picture from another source may."""

    x1: float
    y1: float
    x2: float
    y2: float
    width: float
    colour: Colour


Shape = Rectangle | Text | Line


class Picture(NamedTuple):
    background: Colour
    shapes: tuple[Shape, ...]
