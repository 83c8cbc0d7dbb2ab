"""A complete RON reader that records where every value stands.

It gives the values that pyron gives, so that one decoder serves both:

| RON                     | Value                              |
|-------------------------|------------------------------------|
| `[a]`, `(a, b)`         | a list, a tuple                    |
| `(key: a)`, `{"k": a}`  | a dict                             |
| `Name`, `Name(key: a)`  | a dict with the name under `NAME`  |
| `Name(a, b)`, `Some(a)` | the same, with keys `_0`, `_1`     |
| `None`, `()`            | `None`                             |
"""

import re
from collections.abc import Hashable, Iterator
from typing import Any, NamedTuple

NAME = "!__name__"
MAX_DEPTH = 128

_TOKEN = re.compile(
    r"""(?:\s+|//[^\n]*)*+
    (?: (?P<mark>[][(){},:])
      | (?P<number>[+-]?(?:0[xob]\w+|\.?[0-9][\w.]*(?:(?<=[eE])[+-]\w+)?|(?:inf|NaN)\b))
      | b?(?P<string>"(?:[^"\\]++|\\.)*+")
      | b?r(?P<hashes>\#*+)"(?P<raw>.*?)"(?P=hashes)
      | b?(?P<char>'(?:[^'\\]|\\u\{\w+\}|\\x\w\w|\\.)')
      | (?P<name>r\#[\w.+-]+|[^\W\d]\w*)
      | (?P<comment>/\*)
      | (?P<attribute>\#\s*!\s*\[[^]]*\])
      | (?P<end>\Z)
      | (?P<stray>.) )""",
    re.VERBOSE | re.DOTALL,
)
_COMMENT_MARK = re.compile(r"/\*|\*/")
_ESCAPE = re.compile(r"\\(u\{[0-9a-fA-F_]{1,8}\}|u[0-9a-fA-F]{4}|x[0-9a-fA-F]{2}|\n\s*|.)", re.S)
_PLAIN_ESCAPES = dict(zip("ntr0bf\\/\"'", "\n\t\r\0\b\f\\/\"'", strict=True))
_INTEGER = re.compile(r"([+-]?(?:0x[0-9a-fA-F]+|0o[0-7]+|0b[01]+)|([+-]?[0-9]+))(?:[iu][0-9]+)?")
_WORDS = {"true": True, "false": False, "None": None}
_CLOSING = {"(": ")", "[": "]", "{": "}"}
_LONGEST_NUMBER = 400


class RonSyntaxError(ValueError):
    """Text that is not RON, at a character offset."""

    def __init__(self, message: str, offset: int) -> None:
        super().__init__(message)
        self.offset = offset


class Span(NamedTuple):
    """Where a value and the key before it begin, and the spans of its parts.

    `Some(…)` leaves no trace here, so a path through a spec value is also one through its spans.
    """

    offset: int
    parts: "dict[Any, Span] | None" = None
    key_offset: int | None = None


class _Token(NamedTuple):
    kind: str
    text: str
    offset: int
    end: int


def read(text: str) -> tuple[Any, Span]:
    """The one value in a text, and its spans."""
    return _Reader(text).document()


def tokens(text: str) -> Iterator[_Token]:
    """Without comments. After the last, it yields the kind `end` for ever."""
    position = 0
    while True:
        match = _TOKEN.match(text, position)
        assert match
        assert match.lastgroup
        kind, position = match.lastgroup, match.end()
        offset = match.start(kind)
        if kind == "comment":
            position = end_of_comment(text, offset)
        elif kind == "raw":
            yield _Token(kind, match[kind], match.start("hashes") - 1, position)
        else:
            yield _Token(match[kind] if kind == "mark" else kind, match[kind], offset, position)


def end_of_comment(text: str, offset: int) -> int:
    depth = 0
    for mark in _COMMENT_MARK.finditer(text, offset):
        depth += 1 if mark[0] == "/*" else -1
        if depth == 0:
            return mark.end()
    raise RonSyntaxError("this comment is never closed; add `*/`", offset)


def _number(token: _Token) -> int | float:
    digits = token.text.replace("_", "")
    if len(digits) > _LONGEST_NUMBER:
        raise RonSyntaxError("this number has too many digits", token.offset)
    if integer := _INTEGER.fullmatch(digits):
        return int(integer[1], 10 if integer[2] else 0)
    try:
        return float(digits.removesuffix("f32").removesuffix("f64"))
    except ValueError:
        message = f"`{token.text}` is not a number; write digits and a point, with no unit"
        raise RonSyntaxError(message, token.offset) from None


def _unquote(token: _Token) -> str:
    def unescape(match: re.Match[str]) -> str:
        escape = match[1]
        if escape in _PLAIN_ESCAPES:
            return _PLAIN_ESCAPES[escape]
        if escape[0] == "\n":
            return ""
        digits = escape[1:].strip("{}").replace("_", "")
        code = int(digits, 16) if digits else -1
        if 0 <= code < 0xD800 or 0xE000 <= code <= 0x10FFFF:
            return chr(code)
        message = f"`{match[0]}` is not an escape; write `/` in paths, or `\\\\` for a backslash"
        raise RonSyntaxError(message, token.offset + 1 + match.start())

    return _ESCAPE.sub(unescape, token.text[1:-1])


def _describe(token: _Token) -> str:
    if token.kind == "end":
        return "the end of the file"
    if token.kind in ("string", "raw"):
        return "a string"
    return f"`{token.text[:40]}`" if token.text.isprintable() else ascii(token.text[:40])


class _Reader:
    def __init__(self, text: str) -> None:
        self._text = text
        self._stream = tokens(text)
        self._token = next(self._stream)
        self._following = next(self._stream)
        self._taken = self._token

    def document(self) -> tuple[Any, Span]:
        while self._token.kind == "attribute":
            self._take()
        result = self._value(0)
        if self._token.kind != "end":
            raise self._unexpected("the end of the file")
        return result

    def _take(self) -> _Token:
        self._taken, self._token = self._token, self._following
        self._following = next(self._stream)
        return self._taken

    def _unexpected(self, wanted: str) -> RonSyntaxError:
        token = self._token
        if token.text == '"' and token.kind == "stray":
            return RonSyntaxError('this string is never closed; add `"`', token.offset)
        hint = '; strings need plain `"` quotes' if token.text in tuple("“”„'‘’") else ""  # noqa: RUF001
        return RonSyntaxError(f"expected {wanted}, found {_describe(token)}{hint}", token.offset)

    def _value(self, depth: int) -> tuple[Any, Span]:
        kind, _, offset, _ = self._token
        if kind == "number":
            return _number(self._take()), Span(offset)
        if kind in ("string", "char"):
            return _unquote(self._take()), Span(offset)
        if kind == "raw":
            return self._take().text, Span(offset)
        if kind == "name":
            return self._named(depth)
        if kind not in _CLOSING:
            raise self._unexpected("a value")
        keyed = self._open(depth)
        if keyed:
            fields, parts = self._entries(kind, depth)
            return fields, Span(offset, parts)
        items, parts = self._items(kind, depth)
        return (items if kind == "[" else tuple(items) or None), Span(offset, parts)

    def _named(self, depth: int) -> tuple[Any, Span]:
        _, word, offset, _ = self._take()
        if word in _WORDS:
            return _WORDS[word], Span(offset)
        name = word.removeprefix("r#")
        if self._token.kind != "(":
            return {NAME: name}, Span(offset)
        if self._open(depth):
            fields, parts = self._entries("(", depth)
            return fields | {NAME: name}, Span(offset, parts)
        items, parts = self._items("(", depth)
        value = {f"_{index}": item for index, item in enumerate(items)} | {NAME: name}
        return value, parts[0] if name == "Some" and len(items) == 1 else Span(offset, parts)

    def _open(self, depth: int) -> bool:
        """Take an opening bracket and say whether keys follow."""
        bracket = self._take()
        if depth >= MAX_DEPTH:
            message = f"brackets are nested more than {MAX_DEPTH} deep"
            raise RonSyntaxError(message, bracket.offset)
        return bracket.kind == "{" or (bracket.kind == "(" and self._following.kind == ":")

    def _items(self, bracket: str, depth: int) -> tuple[list[Any], dict[Any, Span]]:
        items: list[Any] = []
        parts = {}
        for _ in self._elements(bracket):
            item, parts[len(items)] = self._value(depth + 1)
            items.append(item)
        return items, parts

    def _entries(self, bracket: str, depth: int) -> tuple[dict[Any, Any], dict[Any, Span]]:
        entries: dict[Any, Any] = {}
        parts = {}
        for _ in self._elements(bracket):
            key_offset = self._token.offset
            key = self._map_key(depth) if bracket == "{" else self._field_name()
            if key in entries:
                raise RonSyntaxError(f"`{key}` is given twice; remove one of them", key_offset)
            if self._token.kind != ":":
                raise self._unexpected(f"`:` after `{key}`")
            self._take()
            entries[key], span = self._value(depth + 1)
            parts[key] = Span(span.offset, span.parts, key_offset)
        return entries, parts

    def _field_name(self) -> str:
        if self._token.kind != "name":
            after_whole_number = self._token.kind == "number" and self._taken.kind == ","
            raise self._unexpected(
                "a key (decimals take a point)" if after_whole_number else "a key"
            )
        return self._take().text.removeprefix("r#")

    def _map_key(self, depth: int) -> Hashable:
        start = self._token.offset
        key, _ = self._value(depth + 1)
        if isinstance(key, str | int | float):
            return key
        # Structs are legal as keys, but not hashable. Their text serves instead.
        return self._text[start : self._token.offset].strip()

    def _elements(self, bracket: str) -> Iterator[None]:
        """Yield once for each element, and see to the commas and the closing bracket."""
        opened_at, closing = self._taken.offset, _CLOSING[bracket]
        while self._token.kind not in (closing, "end"):
            yield
            if self._token.kind == ",":
                self._take()
            elif self._token.kind not in (closing, "end"):
                raise self._unexpected(f"a comma or `{closing}`")
        if self._token.kind == "end":
            raise RonSyntaxError(f"this `{bracket}` is never closed; add `{closing}`", opened_at)
        self._take()
