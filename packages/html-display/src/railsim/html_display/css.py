"""The part of CSS that a page may use. All else is ignored."""

import itertools
import re
from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from typing import Any, NamedTuple

import tinycss2
from tinycss2.color3 import parse_color

from railsim.html_display.picture import Colour

_LONGEST = 100_000.0
_MOST_RULES = 4096
_PIECE = re.compile(r"([#.]?)(-?[^\W\d][\w-]*)")
Tokens = Sequence[Any]


class Length(NamedTuple):
    """Pixels, or a share of the parent's size."""

    value: float
    is_share: bool = False


class Style(NamedTuple):
    """Sides are top, right, bottom, left. `None` is automatic, or for text inherited."""

    display: str = "block"
    flex_direction: str = "row"
    justify_content: str = "flex-start"
    align_items: str = "stretch"
    flex_grow: float = 0.0
    gap: float = 0.0
    width: Length | None = None
    height: Length | None = None
    padding: tuple[float, ...] = (0.0,) * 4
    margin: tuple[float, ...] = (0.0,) * 4
    position: str = "relative"
    top: Length | None = None
    right: Length | None = None
    bottom: Length | None = None
    left: Length | None = None
    border: tuple[float, Colour | None] = (0.0, None)
    background_color: Colour | None = None
    color: Colour | None = None
    font_size: float | None = None
    text_align: str | None = None
    visibility: str = "visible"
    opacity: float = 1.0


def _single(tokens: Tokens) -> Any:
    (token,) = tokens
    return token


def _is_word(token: Any, *words: str) -> bool:
    return bool(token.type == "ident" and token.lower_value in words)


def _keyword(*words: str) -> Callable[[Tokens], str]:
    def read(tokens: Tokens) -> str:
        if not _is_word(token := _single(tokens), *words):
            raise ValueError
        return str(token.lower_value)

    return read


def _pixels(tokens: Tokens, least: float = 0.0) -> float:
    token = _single(tokens)
    is_length = token.type == "number" or (token.type == "dimension" and token.lower_unit == "px")
    if not is_length or token.value < least:
        raise ValueError
    return min(max(float(token.value), -_LONGEST), _LONGEST)


def _length(tokens: Tokens, least: float = 0.0) -> Length | None:
    token = _single(tokens)
    if token.type == "percentage" and token.value >= least:
        return Length(min(max(token.value, -_LONGEST), _LONGEST) / 100, is_share=True)
    return None if _is_word(token, "auto") else Length(_pixels(tokens, least))


def _sides(tokens: Tokens, least: float = 0.0) -> tuple[float, ...]:
    order = {1: (0, 0, 0, 0), 2: (0, 1, 0, 1), 3: (0, 1, 2, 1), 4: (0, 1, 2, 3)}[len(tokens)]
    return tuple(_pixels([tokens[index]], least) for index in order)


def _colour(tokens: Tokens) -> Colour:
    parsed = parse_color(_single(tokens))
    if parsed is None or isinstance(parsed, str):
        raise ValueError
    red, green, blue, alpha = (min(max(float(channel), 0.0), 1.0) for channel in parsed)
    return red, green, blue, alpha


def _border(tokens: Tokens) -> tuple[float, Colour | None]:
    if len(tokens) == 1 and (_is_word(tokens[0], "none") or _pixels(tokens) == 0):
        return 0.0, None
    width, line, colour = tokens
    _keyword("solid")([line])
    return _pixels([width]), _colour([colour])


def _offset(tokens: Tokens) -> Length | None:
    return _length(tokens, -_LONGEST)


_READERS: dict[str, Callable[[Tokens], Any]] = {
    "display": _keyword("block", "flex", "none"),
    "flex-direction": _keyword("row", "column"),
    "justify-content": _keyword("flex-start", "center", "flex-end", "space-between"),
    "align-items": _keyword("stretch", "flex-start", "center", "flex-end"),
    "position": _keyword("relative", "static", "absolute"),
    "text-align": _keyword("left", "center", "right"),
    "visibility": _keyword("visible", "hidden"),
    "padding": _sides,
    "margin": lambda tokens: _sides(tokens, -_LONGEST),
    "border": _border,
    "opacity": lambda tokens: min(max(_pixels(tokens, -_LONGEST), 0.0), 1.0),
    "font-size": lambda tokens: min(_pixels(tokens), 512.0),
    **dict.fromkeys(("flex-grow", "gap"), _pixels),
    **dict.fromkeys(("width", "height"), _length),
    **dict.fromkeys(("top", "right", "bottom", "left"), _offset),
    **dict.fromkeys(("color", "background-color"), _colour),
}


def _declarations(source: str | Tokens) -> dict[str, Any]:
    values = {}
    for each in tinycss2.parse_declaration_list(source, skip_comments=True, skip_whitespace=True):
        if each.type == "declaration" and (read := _READERS.get(each.lower_name)):
            tokens = [one for one in each.value if one.type not in ("whitespace", "comment")]
            try:
                values[each.lower_name.replace("-", "_")] = read(tokens)
            except (ValueError, KeyError, OverflowError):
                continue
    return values


class _Rule(NamedTuple):
    specificity: int
    needs: frozenset[tuple[str, str]]
    values: dict[str, Any]


def _rules(css: str) -> Iterator[_Rule]:
    for rule in tinycss2.parse_stylesheet(css, skip_comments=True, skip_whitespace=True):
        if rule.type != "qualified-rule":
            continue
        values = _declarations(rule.content)
        # What has brackets never matches, so there is no need to spell out what is in them.
        spelt = (
            "?" if hasattr(t, "content") or t.type == "function" else t.serialize()
            for t in rule.prelude
        )
        for selector in map(str.strip, "".join(spelt).split(",")):
            pieces = _PIECE.findall(selector)
            if pieces and "".join(map("".join, pieces)) == selector:
                needs = frozenset((mark, name if mark else name.lower()) for mark, name in pieces)
                weight = sum({"": 1, ".": 10, "#": 100}[mark] for mark, _ in pieces)
                yield _Rule(weight, needs, values)


class StyleSheet:
    def __init__(self, css: str) -> None:
        rules = list(itertools.islice(_rules(css), _MOST_RULES))
        self._rules = sorted(rules, key=lambda rule: rule.specificity)
        self._matched = lru_cache(maxsize=1024)(self._match)
        self.style = lru_cache(maxsize=1024)(self._style)

    def _style(self, tag: str, identity: str, classes: str, inline: str) -> Style:
        return Style(**self._matched(tag, identity, classes) | _declarations(inline))

    def _match(self, tag: str, identity: str, classes: str) -> dict[str, Any]:
        has = {("", tag), ("#", identity), *((".", name) for name in classes.split())}
        values: dict[str, Any] = {"height": Length(1.0, True)} if tag in ("html", "body") else {}
        for rule in self._rules:
            if rule.needs <= has:
                values |= rule.values
        return values
