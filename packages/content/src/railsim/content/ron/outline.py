"""Where the parts of a valid RON text stand, found only for the brackets that are asked for.

Reading the spans of a whole line with 100,000 trees takes seconds. This looks at the text once,
with numpy, and then costs next to nothing for what an edit has not touched.
"""

import re
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from railsim.content.ron import reader

INDENT = "    "
_OPAQUE = re.compile(
    r"""(?P<text>"(?:[^"\\]++|\\.)*+"
          | (?<![^\Wb])r(?P<hashes>\#*+)".*?"(?P=hashes)
          | '(?:[^'\\]|\\u\{\w+\}|\\x\w\w|\\.)')
      | //[^\r\n]* | \#\s*!\s*\[[^]]*\] | [\ufeff\x1a]
      | (?P<block>/\*)""",
    re.VERBOSE | re.DOTALL,
)
_BRACKET = re.compile(rb"[\w#.+-]*\s*[([{]")
_REST_OF_LINE = re.compile(rb"[ \t]*(?=[\r\n])")
_BLANKS = re.compile(r"[ \t]*")


class Extent(NamedTuple):
    start: int
    end: int


class Part(NamedTuple):
    """One entry of a rebuilt group: an old one by its index, with a new text, or both."""

    old: int | None
    text: str | None = None


class Outline:
    """`bare` is the text with comments as blanks and strings as quotes, at the same offsets."""

    def __init__(self, text: str) -> None:
        self.text = text
        self.bare = _bare(text)
        first_break = re.search(r"\r\n|\r|\n", text)
        self.line_end = first_break[0] if first_break else "\n"
        change, is_mark = np.zeros(256, np.int8), np.zeros(256, np.bool_)
        change[list(b"([{")], change[list(b")]}")] = 1, -1
        is_mark[list(b"([{}]),")] = True
        characters = np.frombuffer(self.bare, np.uint8)
        self._marks = np.flatnonzero(is_mark[characters])
        self._depths = np.cumsum(change[characters[self._marks]], dtype=np.int32)
        self._is_comma = characters[self._marks] == ord(",")

    def trimmed(self, start: int, end: int) -> Extent:
        piece = self.bare[start:end]
        return Extent(end - len(piece.lstrip()), start + len(piece.rstrip()))

    def group(self, value: Extent) -> "Group | None":
        """The brackets of a value such as `[…]` or `Name(…)`."""
        if not (bracket := _BRACKET.match(self.bare, *value)):
            return None
        opening, closing = bracket.end() - 1, value.end - 1
        first, last = self._marks.searchsorted([opening, closing])
        is_own = self._is_comma[first:last] & (self._depths[first:last] == self._depths[first])
        return Group(self, value.start, opening, closing, self._marks[first:last][is_own].tolist())

    def line_start(self, offset: int) -> int:
        return self.text.rfind(self.line_end[-1], 0, offset) + 1

    def indent(self, offset: int) -> str:
        """Of the line that the offset is in."""
        blanks = _BLANKS.match(self.text, self.line_start(offset))
        return blanks[0] if blanks else ""


class Group:
    """The entries between two brackets. Comments above an entry and after it are that entry's."""

    def __init__(
        self, outline: Outline, start: int, opening: int, closing: int, commas: list[int]
    ) -> None:
        self._outline, self._start, self._closing = outline, start, closing
        self._fences = [opening, *commas]
        self._ends_in_comma = not outline.bare[self._fences[-1] + 1 : closing].strip()
        if not self._ends_in_comma:
            self._fences.append(closing)
        self.count = len(self._fences) - 1

    def entry(self, index: int) -> Extent:
        return self._outline.trimmed(self._fences[index] + 1, self._fences[index + 1])

    def keyed(self, index: int) -> tuple[str, Extent]:
        """The key of an entry as it is spelt, and its value."""
        outline, (start, end) = self._outline, self.entry(index)
        colon = outline.bare.index(b":", start, end)
        return outline.text[slice(*outline.trimmed(start, colon))], outline.trimmed(colon + 1, end)

    @property
    def has_comments(self) -> bool:
        inside = slice(self._fences[0], self._closing)
        text = self._outline.text[inside]
        bare = self._outline.bare[inside]
        return any(bare[match.start()] == ord(" ") for match in re.finditer("/[/*]", text))

    @property
    def indent(self) -> str | None:
        """That of a new entry on a line of its own; `None` if all entries share the first line."""
        outline, opening = self._outline, self._fences[0]
        if not self.count:
            return outline.indent(opening) + INDENT
        last = self.entry(self.count - 1).start
        before = outline.bare[self._fences[-2] + 1 : last]
        if b"\n" in before or b"\r" in before or _REST_OF_LINE.match(outline.bare, opening + 1):
            return outline.indent(last)
        return None

    def rebuilt(self, parts: Iterable[Part]) -> str:
        """The group with these entries. Comments above one that is left out stay where they are."""
        outline, listed = self._outline, list(parts)
        kept, indent = {part.old for part in listed}, self.indent
        pieces = _Pieces(outline.line_end + (indent or outline.indent(self._fences[0]) + INDENT))
        pieces.add(outline.text[self._start : self._cut(0)], self._trail(0))
        passed, position = 0, 0
        while position < len(listed):
            old, text = listed[position]
            is_first, end = position == 0, position + 1
            if old is not None:
                self._keep_comments(pieces, (n for n in range(passed, old) if n not in kept))
                # Untouched neighbours are copied as one piece.
                while text is None and end < len(listed):
                    if listed[end] != (old + end - position, None):
                        break
                    end += 1
                passed = max(passed, old + end - position)
            comma = "," if end < len(listed) or self._ends_in_comma else ""
            if old is None:
                lead = " " * (not is_first) if indent is None else outline.line_end + indent
                pieces.add(f"{lead}{text}{comma}", "")
            else:
                pieces.add(*self._chunk(old, old + end - position, text, comma, is_first))
            position = end
        self._keep_comments(pieces, (n for n in range(passed, self.count) if n not in kept))
        pieces.add(outline.text[self._cut(self.count) : self._closing + 1], "")
        return "".join(pieces.texts)

    def _chunk(
        self, first: int, after: int, text: str | None, comma: str, is_first: bool
    ) -> tuple[str, str]:
        """Old entries with what goes before and after them, and the end of their last line."""
        source = self._outline.text
        start, end = self.entry(first).start, self.entry(after - 1).end
        lead = source[self._cut(first) : start]
        if is_first != (first == 0) and not lead.strip(" "):
            lead = " " * (not is_first)
        fence, trail = self._fences[after], self._trail(after)
        gap = "" if fence == self._closing else source[end:fence]
        return f"{lead}{source[start:end] if text is None else text}{gap}{comma}{trail}", trail

    def _keep_comments(self, pieces: "_Pieces", removed: Iterable[int]) -> None:
        for index in removed:
            if lead := self._outline.text[self._cut(index) : self.entry(index).start].rstrip():
                pieces.add(lead, lead)

    def _after(self, index: int) -> int:
        fence = self._fences[index]
        return self.entry(index - 1).end if index and fence == self._closing else fence + 1

    def _cut(self, index: int) -> int:
        """Where the entry before this one ends, with its comma and the comment behind it."""
        after = self._after(index)
        rest = _REST_OF_LINE.match(self._outline.bare, after)
        return rest.end() if rest else after

    def _trail(self, index: int) -> str:
        return self._outline.text[self._after(index) : self._cut(index)]


class _Pieces:
    """Joins texts so that a comment never swallows what has come to stand behind it."""

    def __init__(self, line_break: str) -> None:
        self.texts: list[str] = []
        self._line_break = line_break
        self._is_in_comment = False

    def add(self, text: str, trail: str) -> None:
        if self._is_in_comment and not text.startswith(("\r", "\n")):
            text = self._line_break + text.lstrip(" ")
        self.texts.append(text)
        self._is_in_comment = "//" in trail


def _bare(text: str) -> bytes:
    bare = bytearray(text.encode("ascii", "replace"))
    position = 0
    while match := _OPAQUE.search(text, position):
        start = match.start()
        position = reader.end_of_comment(text, start) if match["block"] else match.end()
        bare[start:position] = (b'"' if match["text"] else b" ") * (position - start)
    return bytes(bare)
