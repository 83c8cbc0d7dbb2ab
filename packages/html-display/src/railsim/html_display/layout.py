"""Boxes for elements and texts, from Taffy.

Taffy leaks memory whenever it calls back to measure a text. So a text of several words is a
wrapping row with a box for each word, which it can lay out by itself.
"""

import math
import weakref
from functools import cache, lru_cache
from typing import Any, NamedTuple

from stretchable import Style as TaffyStyle
from stretchable import taffylib
from stretchable.style import AlignItems, Display, FlexDirection, FlexWrap, JustifyContent, Position

from railsim.html_display.css import Length, Style
from railsim.html_display.picture import ADVANCE, LINE_HEIGHT

_AUTO, _PIXELS, _SHARE = range(3)
_SIDES = ("top", "right", "bottom", "left")
_LAID_OUT = Style._fields.index("border")


class Box(NamedTuple):
    """From the top left of its parent's border."""

    x: float
    y: float
    width: float
    height: float


def text_width(characters: int, size: float) -> float:
    """In steps that Taffy's 32-bit sums hold exactly, or a line might not fit its own width."""
    return math.floor(characters * size * ADVANCE * 64) / 64


class Tree:
    """Nodes are numbers. It is laid out again only after a change that can move something."""

    def __init__(self, width: int, height: int) -> None:
        self._taffy = taffylib.init()
        weakref.finalize(self, taffylib.free, self._taffy)
        taffylib.disable_rounding(self._taffy)
        self._room = _size(width, height)
        self._shapes: dict[int, object] = {}
        self._words: dict[int, list[int]] = {}
        self._boxes: dict[int, Box] = {}
        self._answer = taffylib.PyLayout()
        column = {"flex_direction": FlexDirection.COLUMN}
        self._screen = taffylib.node_create(self._taffy, _plain() | column | {"size": self._room})

    def add(self, parent: int | None) -> int:
        node: int = taffylib.node_create(self._taffy, _plain())
        taffylib.node_add_child(self._taffy, self._screen if parent is None else parent, node)
        self._boxes.clear()
        return node

    def remove(self, node: int) -> None:
        """Its children must be removed as well, each by itself."""
        for each in (*self._words.pop(node, ()), node):
            taffylib.node_drop(self._taffy, each)
        self._shapes.pop(node, None)
        self._boxes.clear()

    def set_style(self, node: int, style: Style, *, shrinks: bool) -> None:
        if self._takes(node, (*style[:_LAID_OUT], style.border[0], shrinks)):
            own = _element(style) | {"flex_shrink": float(shrinks)}
            taffylib.node_set_style(self._taffy, node, own)

    def set_text(
        self, node: int, text: str, size: float, margins: tuple[float, float], *, shrinks: bool
    ) -> None:
        lengths = [len(word) for word in text.split()]
        if not self._takes(node, (lengths, size, margins, shrinks)):
            return
        words, wanted = self._words.setdefault(node, []), lengths if len(lengths) > 1 else []
        while len(words) > len(wanted):
            taffylib.node_drop(self._taffy, words.pop())
        words += [self.add(node) for _ in wanted[len(words) :]]
        for word, length in zip(words, wanted, strict=True):
            taffylib.node_set_style(self._taffy, word, _word(length, size))
        place = {"margin": _around(margins[0], 0.0, margins[1], 0.0), "flex_shrink": float(shrinks)}
        own = _row(size) if wanted else _word(lengths[0], size) if lengths else _NOTHING
        taffylib.node_set_style(self._taffy, node, _plain() | own | place)

    def box(self, node: int) -> Box:
        if node not in self._boxes:
            if not self._boxes:
                taffylib.node_compute_layout(self._taffy, self._screen, self._room)
            taffylib.node_get_layout(self._taffy, node, answer := self._answer)
            self._boxes[node] = Box(answer.x, answer.y, answer.width, answer.height)
        return self._boxes[node]

    def _takes(self, node: int, shape: object) -> bool:
        if self._shapes.get(node) == shape:
            return False
        self._shapes[node] = shape
        self._boxes.clear()
        return True


_NOTHING = {"display": Display.NONE}


def _dimension(length: Length | float | None) -> dict[str, float]:
    if isinstance(length, Length):
        return {"dim": _SHARE if length.is_share else _PIXELS, "value": length.value}
    return {"dim": _AUTO if length is None else _PIXELS, "value": length or 0.0}


def _size(width: Length | float | None, height: Length | float | None) -> dict[str, Any]:
    return {"width": _dimension(width), "height": _dimension(height)}


def _around(*lengths: Length | float | None) -> dict[str, Any]:
    return dict(zip(_SIDES, map(_dimension, lengths), strict=True))


@cache
def _plain() -> dict[str, Any]:
    no_grid = ("grid_template_rows", "grid_template_columns", "grid_auto_rows", "grid_auto_columns")
    return {**TaffyStyle().to_dict(), **{key: [] for key in no_grid}}


@lru_cache(maxsize=256)
def _word(length: int, size: float) -> dict[str, Any]:
    box = _size(text_width(length, size), size * LINE_HEIGHT)
    return _plain() | {"min_size": box, "flex_shrink": 0.0}


def _row(size: float) -> dict[str, Any]:
    gap = _size(text_width(1, size), 0.0)
    return {"flex_wrap": FlexWrap.WRAP, "gap": gap}


def _member(keyword: str) -> str:
    return keyword.upper().replace("-", "_")


def _element(style: Style) -> dict[str, Any]:
    return _plain() | {
        "display": Display[_member(style.display)],
        "flex_direction": FlexDirection[_member(style.flex_direction)],
        "justify_content": JustifyContent[_member(style.justify_content)],
        "align_items": AlignItems[_member(style.align_items)],
        "position": Position.ABSOLUTE if style.position == "absolute" else Position.RELATIVE,
        "flex_grow": style.flex_grow,
        "gap": _size(style.gap, style.gap),
        "size": _size(style.width, style.height),
        "padding": _around(*style.padding),
        "margin": _around(*style.margin),
        "border": _around(*[style.border[0]] * 4),
        "inset": _around(style.top, style.right, style.bottom, style.left),
    }
