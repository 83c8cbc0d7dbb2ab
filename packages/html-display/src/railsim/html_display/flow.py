"""Elements as they are laid out, with blocks turned into columns.

Taffy's own block layout leaves the children of a block where they were while it was measured, if a
flex container measures it after its final layout. So it gets only flex containers, and what sets a
block apart from a column, mainly collapsing margins, is worked out here.
"""

from dataclasses import dataclass, field
from typing import NamedTuple

from railsim.html_display.css import Length, Style
from railsim.html_display.markup import Element

DEFAULT_FONT_SIZE = 14.0
_NO_HEIGHT = (None, Length(0.0))


@dataclass(eq=False)
class Run:
    """A text. `margins` are those above and below it, after collapsing."""

    node: int
    text: str
    margins: tuple[float, float] = (0.0, 0.0)


@dataclass(eq=False)
class Block:
    element: Element
    node: int
    parent: "Block | None"
    style: Style
    is_hidden: bool
    children: list["Block | Run"] = field(default_factory=list)
    margins: tuple[float, float] = (0.0, 0.0)

    @property
    def font_size(self) -> float:
        if self.style.font_size is not None:
            return self.style.font_size
        return self.parent.font_size if self.parent else DEFAULT_FONT_SIZE

    @property
    def is_in_a_flow(self) -> bool:
        """Whether it takes its turn among the children of a block."""
        style, is_in_a_block = self.style, not self.parent or self.parent.style.display == "block"
        return is_in_a_block and style.position != "absolute" and style.display != "none"

    @property
    def height(self) -> Length | None:
        """A share of a height that itself depends on the content counts for nothing."""
        height, parent = self.style.height, self.parent
        if height and height.is_share and parent and self.style.position != "absolute":
            return None if parent.is_in_a_flow and parent.height is None else height
        return height

    @property
    def as_flex(self) -> Style:
        style = self.style._replace(height=self.height)
        if style.display == "block":
            style = style._replace(display="flex", flex_direction="column", gap=0.0)
            style = style._replace(justify_content="flex-start", align_items="stretch")
        if self.is_in_a_flow:
            (top, bottom), (_, right, _, left) = self.margins, style.margin
            style = style._replace(margin=(top, right, bottom, left), flex_grow=0.0)
        return style


def flow_of(style: Style) -> tuple[object, ...]:
    """While this stays the same, a change of style moves no margin."""
    has_a_height = style.height not in _NO_HEIGHT, style.height is None or style.height.is_share
    return style.display, style.position, style.margin, style.padding, style.border[0], has_a_height


class _Margin(NamedTuple):
    """Of several that meet, the largest counts, less the most negative."""

    most: float = 0.0
    least: float = 0.0

    def meeting(self, other: "_Margin | float") -> "_Margin":
        most, least = other if isinstance(other, _Margin) else (other, other)
        return _Margin(max(self.most, most), min(self.least, least))


class _Edges(NamedTuple):
    top: _Margin = _Margin()
    bottom: _Margin = _Margin()
    is_empty: bool = False


def collapse_margins(block: Block) -> _Edges:
    """Set the `margins` of all below it. Gives those that reach outside it."""
    style = block.style
    top, bottom = _Margin().meeting(style.margin[0]), _Margin().meeting(style.margin[2])
    is_open = (
        block.is_in_a_flow and block.parent and style.display == "block" and not style.border[0]
    )
    opens_above = bool(is_open and not style.padding[0])
    opens_below = bool(is_open and not style.padding[2] and block.height is None)
    pending, is_at_the_top = top if opens_above else _Margin(), opens_above
    last: Block | Run | None = None
    for child in block.children:
        child.margins = (0.0, 0.0)
        edges = collapse_margins(child) if isinstance(child, Block) else _Edges()
        if (
            not (child.is_in_a_flow if isinstance(child, Block) else child.text)
            or style.display != "block"
        ):
            continue
        pending, last = pending.meeting(edges.top), child
        above = 0.0 if is_at_the_top else sum(pending)
        if edges.is_empty:
            child.margins, pending = (above, -above), pending.meeting(edges.bottom)
        else:
            top = pending if is_at_the_top else top
            child.margins, pending, is_at_the_top = (above, 0.0), edges.bottom, False
    if is_at_the_top:
        return _Edges(pending, bottom, not style.padding[2] and block.height in _NO_HEIGHT)
    if opens_below:
        return _Edges(top, bottom.meeting(pending))
    if last:
        last.margins = last.margins[0], last.margins[1] + sum(pending)
    return _Edges(top, bottom)
