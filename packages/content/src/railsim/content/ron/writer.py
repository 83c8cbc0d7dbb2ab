"""Spec values as RON that Connected Rails reads too: explicit `Some`, wrapped indices."""

import math
from enum import Enum
from typing import Any, NamedTuple

from railsim.content.ron import shapes
from railsim.schema import Spec

_WIDTH = 100
_INDENT = "    "
_ESCAPES = {code: f"\\u{{{code:x}}}" for code in (*range(0x20), 0x7F)} | {
    ord(character): escape
    for character, escape in zip('"\\\n\r\t', ('\\"', "\\\\", "\\n", "\\r", "\\t"), strict=True)
}


class _Group(NamedTuple):
    """Bracketed parts, each with the key that goes before it, and the same on one line."""

    opening: str
    parts: "list[tuple[str, str | _Group]]"
    closing: str
    line: str


def write(value: Any, shape: shapes.Shape, *, complete: bool = False) -> str:
    """The text of a file: a group stays on one line where it fits."""
    return _laid_out(_piece(value, shape, complete), "", 0, force=True) + "\n"


def write_line(value: Any, shape: shapes.Shape) -> str:
    """A value on one line, as payload strings hold it."""
    return _one_line(_piece(value, shape))


def write_part(value: Any, shape: shapes.Shape, indent: str, taken: int) -> str:
    """A value inside a file, in a line of which `taken` characters after the indent are used."""
    return _laid_out(_piece(value, shape), indent, taken)


def _piece(value: Any, shape: shapes.Shape, complete: bool = False) -> str | _Group:
    match shape:
        case shapes.Scalar(python_type, _, newtype):
            text = _scalar(value, python_type)
            return f"{newtype}({text})" if newtype else text
        case shapes.Option(inner):
            return "None" if value is None else _wrapped("Some", _piece(value, inner, complete))
        case shapes.ListOf(item):
            return _group("[", [("", _piece(part, item, complete)) for part in value], "]")
        case shapes.TupleOf(items):
            pairs = zip(value, items, strict=True)
            return _group("(", [("", _piece(part, item, complete)) for part, item in pairs], ")")
        case shapes.MapOf(item):
            entries = [
                (f"{_scalar(key, str)}: ", _piece(value[key], item, complete)) for key in value
            ]
            return _group("{", entries, "}")
        case shapes.Record():
            return _record(value, "", complete)
        case shapes.Choice():
            if isinstance(value, Enum):
                return shapes.variant_name(value)
            return _record(value, shapes.variant_name(type(value)), complete)


def _scalar(value: Any, python_type: type) -> str:
    if python_type is str:
        return f'"{value.translate(_ESCAPES)}"'
    if python_type is bool:
        return "true" if value else "false"
    if python_type is int:
        return str(int(value))
    return "NaN" if math.isnan(value) else repr(float(value)).replace("e+", "e")


def _record(value: Spec, name: str, complete: bool) -> str | _Group:
    fields = shapes.fields_of(type(value))
    if name and not fields:
        return name
    if shapes.is_positional(type(value)):
        pieces = [
            _piece(getattr(value, field.attribute), field.shape, complete) for field in fields
        ]
        if len(pieces) == 1:
            return _wrapped(name, pieces[0])
        return _group(f"{name}(", [("", piece) for piece in pieces], ")")
    parts = [
        (f"{field.key}: ", _piece(part, field.shape, complete))
        for field in fields
        if (part := getattr(value, field.attribute)) != field.default
        or type(part) is not type(field.default)
        or complete
    ]
    return _group(f"{name}(", parts, ")")


def _group(opening: str, parts: list[tuple[str, str | _Group]], closing: str) -> _Group:
    line = ", ".join(key + _one_line(piece) for key, piece in parts)
    return _Group(opening, parts, closing, f"{opening}{line}{closing}")


def _wrapped(name: str, piece: str | _Group) -> str | _Group:
    """`Name(piece)`, with the brackets of both on the same lines."""
    line = f"{name}({_one_line(piece)})"
    if isinstance(piece, str):
        return line
    return _Group(f"{name}({piece.opening}", piece.parts, f"{piece.closing})", line)


def _one_line(piece: str | _Group) -> str:
    return piece if isinstance(piece, str) else piece.line


def _laid_out(piece: str | _Group, indent: str, taken: int, *, force: bool = False) -> str:
    if isinstance(piece, str) or not piece.parts:
        return _one_line(piece)
    if not force and len(indent) + taken + len(piece.line) < _WIDTH:
        return piece.line
    inner = indent + _INDENT
    lines = [f"{inner}{key}{_laid_out(part, inner, len(key))},\n" for key, part in piece.parts]
    return f"{piece.opening}\n{''.join(lines)}{indent}{piece.closing}"
