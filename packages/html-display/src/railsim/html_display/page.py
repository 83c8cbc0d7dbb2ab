"""A page that is shown: values go in, and a picture comes out."""

import time
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from railsim.html_display.css import StyleSheet
from railsim.html_display.errors import PageError
from railsim.html_display.flow import DEFAULT_FONT_SIZE, Block, Run, collapse_margins, flow_of
from railsim.html_display.layout import Box, Tree, text_width
from railsim.html_display.markup import Element, parse, tidy
from railsim.html_display.picture import (
    LINE_HEIGHT,
    MOST_SHAPES,
    Colour,
    Picture,
    Rectangle,
    Text,
)
from railsim.html_display.script import Change, Field, Script

# A page may be slow now and then, but not take more than this for each update in the long run.
_SECONDS_AN_UPDATE, _SECONDS_IN_HAND = 0.02, 1.5
_MOST_WORDS = 20_000
_BINDINGS = ("data-bind", "data-show")
_ALIGNMENTS = {"left": 0.0, "center": 0.5, "right": 1.0}
_BLACK = (0.0, 0.0, 0.0, 1.0)


class _Inherited(NamedTuple):
    colour: Colour = (1.0, 1.0, 1.0, 1.0)
    size: float = DEFAULT_FONT_SIZE
    alignment: str = "left"
    opacity: float = 1.0


class Page:
    """`picture` is always the latest. Faults that do not stop the page go into `warnings`.

    Raises `PageError` if the page is too large, or its script fails while it loads. The text of a
    fault in the script begins with `line N: `, counted from the top of the page.
    """

    def __init__(self, source: str, width: int, height: int) -> None:
        document = parse(source)
        if _words(document.elements) > _MOST_WORDS:
            raise PageError(f"it has more than {_MOST_WORDS} words")
        self.warnings: list[str] = []
        bound = (each.attributes.get(key) for each in document.elements for key in _BINDINGS)
        self.bound_names = frozenset(filter(None, bound))
        """The values that its markup binds."""
        self._sheet, self._tree = StyleSheet(document.css), Tree(width, height)
        self._blocks: dict[int, Block] = {}
        self._root = self._add(document.elements[0], None)
        self._arrange_all()
        self._script = Script(document)
        self._seconds_in_hand, self._failure = _SECONDS_IN_HAND, ""
        self._take(*self._script.tick(None))
        self.picture = self._paint()

    def update(self, fields: Mapping[str, Field], buttons: Sequence[bool] = ()) -> bool:
        """One tick, with the softkeys that are held. True if the picture has changed.

        Raises `PageError` once the page has overrun its time or memory, and from then on.
        """
        began, before = time.thread_time(), self.picture
        if not self._failure:
            try:
                if self._take(*self._script.tick(fields, buttons)):
                    self.picture = self._paint()
            except PageError as error:
                self._failure = str(error)
        in_hand = self._seconds_in_hand + _SECONDS_AN_UPDATE - (time.thread_time() - began)
        self._seconds_in_hand = min(in_hand, _SECONDS_IN_HAND)
        if in_hand < 0 and not self._failure:
            self._failure = f"it keeps taking more than {1000 * _SECONDS_AN_UPDATE:.0f} ms a tick"
        if self._failure:
            raise PageError(self._failure)
        return self.picture is not before and self.picture != before

    def boxes(self) -> list[tuple[str, Box]]:
        """The tag and border box of each element that takes room, in the order of the page."""

        def within(block: Block, left: float, top: float) -> Iterator[tuple[str, Box]]:
            x, y, width, height = self._box(block)
            yield block.element.tag, Box(left + x, top + y, width, height)
            for child in block.children:
                if isinstance(child, Block) and child.style.display != "none":
                    yield from within(child, left + x, top + y)

        return list(within(self._root, 0.0, 0.0))

    def _add(self, element: Element, parent: Block | None) -> Block:
        given = (element.attributes.get(name, "") for name in ("id", "class", "style"))
        style = self._sheet.style(element.tag, *given)
        node = self._tree.add(parent.node if parent else None)
        block = Block(element, node, parent, style, "hidden" in element.attributes)
        self._blocks[element.number] = block
        block.children = [
            Run(self._tree.add(node), child) if isinstance(child, str) else self._add(child, block)
            for child in element.children
        ]
        return block

    def _take(self, changes: list[Change], warnings: list[str]) -> bool:
        self.warnings += warnings
        changed, moves_others = [], False
        for change in changes:
            if block := self._blocks.get(change.element):
                before, block.is_hidden = block.style, change.is_hidden
                block.style = style = self._sheet.style(block.element.tag, *change[3:])
                moves_others |= change.text is not None and self._rewrite(block, tidy(change.text))
                if style is not before:
                    moves_others |= flow_of(style) != flow_of(before)
                    moves_others |= style.font_size != before.font_size
                changed.append(block)
        if moves_others:
            self._arrange_all()
        for block in changed:
            if block.element.number in self._blocks:
                self._arrange(block)
        return bool(changes)

    def _rewrite(self, block: Block, text: str) -> bool:
        """Whether margins may now collapse in another way."""
        run = block.children[0] if len(block.children) == 1 else None
        if isinstance(run, Run):
            was_empty, run.text = not run.text, text
            return was_empty != (not text) and block.is_in_a_flow
        self._empty(block)
        block.children = [Run(self._tree.add(block.node), text)]
        return True

    def _arrange_all(self) -> None:
        collapse_margins(self._root)
        for block in self._blocks.values():
            self._arrange(block)

    def _arrange(self, block: Block) -> None:
        self._tree.set_style(block.node, block.as_flex, shrinks=not block.is_in_a_flow)
        shrinks = block.style.display == "flex"
        for run in block.children:
            if isinstance(run, Run):
                self._tree.set_text(
                    run.node, run.text, block.font_size, run.margins, shrinks=shrinks
                )

    def _box(self, block: Block) -> Box:
        """One that is absolute but says not where stands where the flow has got to."""
        box, style, parent = self._tree.box(block.node), block.style, block.parent
        is_unplaced = style.position == "absolute" and style.top is None and style.bottom is None
        if is_unplaced and parent and parent.style.display == "block":
            for before in reversed(parent.children[: parent.children.index(block)]):
                if before.is_in_a_flow if isinstance(before, Block) else before.text:
                    below = before.style.margin[2] if isinstance(before, Block) else 0.0
                    _, top, _, height = self._tree.box(before.node)
                    return box._replace(y=top + height + below + style.margin[0])
        return box

    def _empty(self, block: Block) -> None:
        for child in block.children:
            if isinstance(child, Block):
                self._empty(child)
                del self._blocks[child.element.number]
            self._tree.remove(child.node)

    def _paint(self) -> Picture:
        shapes: list[Rectangle | Text] = []
        self._paint_block(self._root, 0.0, 0.0, _Inherited(), shapes)
        body = self._blocks.get(1, self._root)
        first = [child for child in body.children if isinstance(child, Block)][:1]
        colours = (block.style.background_color for block in (body, self._root, *first))
        return Picture(next(filter(None, colours), _BLACK), tuple(shapes[:MOST_SHAPES]))

    def _paint_block(
        self, block: Block, x: float, y: float, pen: _Inherited, shapes: list[Rectangle | Text]
    ) -> None:
        style = block.style
        if block.is_hidden or style.visibility == "hidden" or style.display == "none":
            return
        left, top, width, height = self._box(block)
        x, y = x + left, y + top
        if style.color or style.font_size is not None or style.text_align or style.opacity < 1:
            size = pen.size if style.font_size is None else style.font_size
            alignment, opacity = style.text_align or pen.alignment, pen.opacity * style.opacity
            pen = _Inherited(style.color or pen.colour, size, alignment, opacity)
        if style.background_color and width and height:
            shapes.append(Rectangle(x, y, width, height, _faded(style.background_color, pen)))
        thickness, colour = style.border
        if thickness and colour:
            shapes.append(Rectangle(x, y, width, height, _faded(colour, pen), thickness))
        for child in block.children:
            if isinstance(child, Block):
                self._paint_block(child, x, y, pen, shapes)
            elif child.text and pen.size:
                left, top, width, _ = self._tree.box(child.node)
                for number, line in enumerate(_lines(child.text, pen.size, width)):
                    spare = max(width - text_width(len(line), pen.size), 0.0)
                    across = x + left + spare * _ALIGNMENTS[pen.alignment]
                    down = y + top + number * pen.size * LINE_HEIGHT
                    shapes.append(Text(across, down, line, pen.size, _faded(pen.colour, pen)))


def _faded(colour: Colour, pen: _Inherited) -> Colour:
    return colour if pen.opacity == 1 else (*colour[:3], colour[3] * pen.opacity)


def _lines(text: str, size: float, width: float) -> list[str]:
    """Broken just as Taffy breaks the row of its words."""
    width += 1e-3
    if text_width(len(text), size) <= width:
        return [text]
    lines: list[str] = []
    used, space = 0.0, text_width(1, size)
    for word in text.split():
        used += space + (own := text_width(len(word), size))
        if lines and used <= width:
            lines[-1] += f" {word}"
        else:
            lines.append(word)
            used = own
    return lines


def _words(elements: list[Element]) -> int:
    texts = (child for element in elements for child in element.children if isinstance(child, str))
    return sum(len(text.split()) for text in texts)
