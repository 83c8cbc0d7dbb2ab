"""Lays out and scripts the small HTML pages of cab displays, without a browser."""

from railsim.html_display.errors import PageError
from railsim.html_display.page import Page
from railsim.html_display.picture import (
    ADVANCE,
    LINE_HEIGHT,
    Colour,
    Line,
    Picture,
    Rectangle,
    Shape,
    Text,
)

__all__ = [
    "ADVANCE",
    "LINE_HEIGHT",
    "Colour",
    "Line",
    "Page",
    "PageError",
    "Picture",
    "Rectangle",
    "Shape",
    "Text",
]
