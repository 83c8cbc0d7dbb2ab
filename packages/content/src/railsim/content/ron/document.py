"""A RON text with its value. pyron parses it where it can; positions are found on demand."""

import re
from bisect import bisect_right
from functools import cached_property
from importlib import import_module
from importlib.util import find_spec
from typing import Any

import numpy as np

from railsim.content.diagnostics import Diagnostic, FileError, KeyPath, Severity
from railsim.content.ron import reader

pyron = import_module("pyron") if find_spec("pyron") else None

_STRING_OR_COMMENT = re.compile(r'"(?:[^"\\]++|\\.)*+"|//[^\n]*', re.DOTALL)
# The tokens that pyron reads rightly, with `$` for a string. Outside these it refuses, misreads
# (`inf`, integers beyond 63 bits) or panics (a string that is never closed).
_SAFE_TOKENS = re.compile(
    r"""(?: [][(){},: \t\n]++
          | (?: \$
              | -?[0-9]{1,18}+(?:\.[0-9]++)?(?:e-?[0-9]++)?
              | (?!inf\b|NaN\b)[A-Za-z][A-Za-z0-9_]*+ ) (?![\w.$-]) )*+""",
    re.VERBOSE,
)


class Document:
    """The parsed text of one file. Raises `FileError` for text that is not RON."""

    def __init__(self, text: str, file: str = "<text>") -> None:
        self.file = file
        self._text = text.removeprefix("\ufeff")
        parsed = parse_with_pyron(self._text)
        self.value: Any = (parsed or self._read)[0]

    def position(self, path: KeyPath, *, of_key: bool = False) -> tuple[int, int]:
        """Line and column of a value, or of the nearest one around it that the text has."""
        span = self._read[1]
        for key in path:
            if not span.parts or key not in span.parts:
                break
            span = span.parts[key]
        use_key = of_key and span.key_offset is not None
        return self._line_and_column((span.key_offset or 0) if use_key else span.offset)

    def diagnostic(self, path: KeyPath, message: str, severity: Severity = "warning") -> Diagnostic:
        """A message that points at the value which `path` leads to."""
        return Diagnostic(self.file, message, *self.position(path), severity)

    @cached_property
    def _read(self) -> tuple[Any, reader.Span]:
        try:
            return reader.read(self._text)
        except reader.RonSyntaxError as error:
            raise FileError(self.file, str(error), *self._line_and_column(error.offset)) from None

    @cached_property
    def _line_starts(self) -> list[int]:
        return [0, *(match.end() for match in re.finditer("\n", self._text))]

    def _line_and_column(self, offset: int) -> tuple[int, int]:
        line = bisect_right(self._line_starts, offset)
        return line, offset - self._line_starts[line - 1] + 1


def parse_with_pyron(text: str) -> tuple[Any] | None:
    """The value in a 1-tuple, or `None` where pyron is missing, refuses or cannot be trusted."""
    if pyron is None:
        return None
    skeleton = _STRING_OR_COMMENT.sub(lambda match: "$" if match[0][0] == '"' else " ", text)
    if not _SAFE_TOKENS.fullmatch(skeleton):
        return None
    # pyron recurses without a limit, and overflowing its stack ends the process.
    if _deepest_nesting(skeleton) > reader.MAX_DEPTH:
        return None
    try:
        value = pyron.loads(text, preserve_class_names=True, print_errors=False)
    except (ValueError, TypeError):
        return None
    # Of a key that is given twice, pyron silently keeps one.
    return (value,) if _count_keys(value) == skeleton.count(":") else None


def _deepest_nesting(skeleton: str) -> int:
    characters = np.frombuffer(skeleton.encode(), np.uint8)
    change = np.zeros(256, np.int8)
    change[list(b"([{")], change[list(b")]}")] = 1, -1
    changes = change[characters]
    return int(np.cumsum(changes[changes != 0], dtype=np.int32).max(initial=0))


def _count_keys(value: Any) -> int:
    count = 0
    if type(value) is dict:
        named = reader.NAME in value
        count = 0 if named and "_0" in value else len(value) - named
        value = value.values()
    elif type(value) not in (list, tuple):
        return 0
    for part in value:
        if type(part) in (dict, list, tuple):
            count += _count_keys(part)
    return count
