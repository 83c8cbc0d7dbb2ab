"""Plain RON values to spec types, checking every value on the way."""

import math
from collections.abc import Callable, Iterable
from enum import Enum
from functools import cache
from typing import Any, NamedTuple

from railsim.content.diagnostics import KeyPath, PathError, nearest, suggestion
from railsim.content.ron import shapes
from railsim.content.ron.reader import NAME
from railsim.schema import About, Spec

_INTEGER_RANGE = range(-(2**63), 2**64)
# No quantity of a railway comes near this, and sums and squares of such numbers stay finite.
_LARGEST_NUMBER = 1e30
_LISTED_VARIANTS = 12


class Remark(NamedTuple):
    """A key that was ignored."""

    path: KeyPath
    message: str


_Decoder = Callable[[Any, KeyPath, list[Remark]], Any]


def decode(value: Any, annotation: Any, remarks: list[Remark]) -> Any:
    """Turn a plain value into the annotated type. Unknown keys are added to `remarks`."""
    return decode_shape(value, shapes.shape_of(annotation), remarks)


def decode_shape(value: Any, shape: shapes.Shape, remarks: list[Remark]) -> Any:
    """As `decode`, for a part of a spec."""
    return _decoder(shape)(value, (), remarks)


@cache
def _decoder(shape: shapes.Shape) -> _Decoder:
    match shape:
        case shapes.Scalar():
            return _scalar(shape)
        case shapes.Option(inner):
            return _option(_decoder(inner))
        case shapes.ListOf(item):
            return _list(_decoder(item))
        case shapes.TupleOf(items):
            return _tuple([_decoder(item) for item in items])
        case shapes.MapOf(value):
            return _map(_decoder(value))
        case shapes.Record(spec_type):
            return _RecordDecoder(spec_type)
        case shapes.Choice(variants):
            return _choice(dict(variants))


def _mismatch(wanted: str, value: Any, path: KeyPath) -> PathError:
    if isinstance(value, bool):
        found = f"`{str(value).lower()}`"
    elif isinstance(value, int | float):
        found = f"the number {value}"
    elif isinstance(value, str):
        found = f"the string {value[:40]!r}"
    elif isinstance(value, dict):
        found = f"`{value[NAME]}`" if NAME in value else "`(key: value)`"
    elif isinstance(value, tuple):
        found = f"{len(value)} value{'s' * (len(value) != 1)} in round brackets"
    else:
        found = "`None`" if value is None else "a list"
    return PathError(path, f"expected {wanted}, found {found}")


def _positional(value: Any) -> list[Any] | None:
    """The values of `(a, b)` or `Name(a, b)`."""
    if isinstance(value, tuple):
        return list(value)
    if isinstance(value, dict) and NAME in value and "_0" in value:
        return [value[key] for index in range(len(value)) if (key := f"_{index}") in value]
    return None


def _scalar(shape: shapes.Scalar) -> _Decoder:
    python_type, about, newtype = shape.python_type, shape.about, shape.newtype

    def exact(value: Any, path: KeyPath, remarks: list[Remark]) -> Any:
        if type(value) is not python_type:
            wanted = "`true` or `false`" if python_type is bool else 'a string in "quotes"'
            raise _mismatch(wanted, value, path)
        return value

    def whole(value: Any, path: KeyPath, remarks: list[Remark]) -> int:
        if newtype and len(inner := _positional(value) or []) == 1:
            if isinstance(value, dict) and value[NAME] != newtype:
                raise _mismatch(f"`{newtype}(…)`", value, path)
            value = inner[0]
        if type(value) is not int:
            raise _mismatch(f"`{newtype}(…)`" if newtype else "a whole number", value, path)
        if value not in _INTEGER_RANGE:
            raise PathError(path, "the number does not fit into 64 bits")
        _check_range(value, about, path)
        return value

    def real(value: Any, path: KeyPath, remarks: list[Remark]) -> float:
        if type(value) is not float and type(value) is not int:
            raise _mismatch("a number", value, path)
        if not abs(value) <= _LARGEST_NUMBER:
            if type(value) is int or math.isfinite(value):
                raise PathError(path, "the number is impossibly large")
            if math.isnan(value) or not about.infinite:
                raise PathError(path, f"must be a finite number, not {value}".replace("nan", "NaN"))
        _check_range(value, about, path)
        return float(value)

    return {int: whole, float: real}.get(python_type, exact)


def _check_range(value: float, about: About, path: KeyPath) -> None:
    if about.at_least is not None and value < about.at_least:
        rule = f"at least {about.at_least:g}"
    elif about.above is not None and value <= about.above:
        rule = f"above {about.above:g}"
    elif about.at_most is not None and value > about.at_most:
        rule = f"at most {about.at_most:g}"
    else:
        return
    raise PathError(path, f"must be {rule}{' ' * bool(about.unit)}{about.unit}, not {value}")


def _option(inner: _Decoder) -> _Decoder:
    def decode_option(value: Any, path: KeyPath, remarks: list[Remark]) -> Any:
        if value is None:
            return None
        if type(value) is dict and value.get(NAME) == "Some":
            if value.keys() != {NAME, "_0"}:
                raise PathError(path, "`Some(…)` holds one value; a struct needs `Some((…))`")
            value = value["_0"]
        return inner(value, path, remarks)

    return decode_option


def _list(item: _Decoder) -> _Decoder:
    def decode_list(value: Any, path: KeyPath, remarks: list[Remark]) -> Any:
        if type(value) is not list:
            raise _mismatch("a list in square brackets", value, path)
        return tuple([item(part, (*path, index), remarks) for index, part in enumerate(value)])

    return decode_list


def _tuple(items: list[_Decoder]) -> _Decoder:
    def decode_tuple(value: Any, path: KeyPath, remarks: list[Remark]) -> Any:
        parts = value if type(value) is list else _positional(value)
        if parts is None or len(parts) != len(items):
            raise _mismatch(f"{len(items)} values in round brackets", value, path)
        return tuple([items[at](part, (*path, at), remarks) for at, part in enumerate(parts)])

    return decode_tuple


def _map(item: _Decoder) -> _Decoder:
    def decode_map(value: Any, path: KeyPath, remarks: list[Remark]) -> Any:
        if type(value) is not dict or NAME in value or any(type(key) is not str for key in value):
            raise _mismatch('a map such as `{"key": value}`', value, path)
        return {key: item(part, (*path, key), remarks) for key, part in value.items()}

    return decode_map


def _choice(variants: dict[str, Any]) -> _Decoder:
    def decode_choice(value: Any, path: KeyPath, remarks: list[Remark]) -> Any:
        if value is None and "None" in variants:
            value = {NAME: "None"}
        if type(value) is not dict or NAME not in value:
            if type(value) is str and value in variants:
                raise PathError(path, f"write `{value}` without quotes")
            raise _mismatch(_one_of(variants), value, path)
        name = value[NAME]
        if name not in variants:
            remedy = suggestion(name, variants) or f"; expected {_one_of(variants)}"
            raise PathError(path, f"unknown variant `{name}`{remedy}")
        variant = variants[name]
        if not isinstance(variant, Enum):
            return _decoder(shapes.Record(variant))(value, path, remarks)
        if len(value) > 1:
            raise PathError(path, f"`{name}` takes no values; remove the brackets")
        return variant

    return decode_choice


def _one_of(names: Iterable[str]) -> str:
    quoted = [f"`{name}`" for name in names]
    rest = ", …" if len(quoted) > _LISTED_VARIANTS else ""
    return f"one of {', '.join(quoted[:_LISTED_VARIANTS])}{rest}"


class _RecordDecoder:
    """Looks at its fields on first use, because a type may contain itself."""

    def __init__(self, spec_type: type[Spec]) -> None:
        self._spec_type = spec_type
        self._fields = shapes.fields_of(spec_type)
        self._required = [field for field in self._fields if field.required]
        self._positional = shapes.is_positional(spec_type)
        self._by_key: dict[str, tuple[str, _Decoder]] = {}

    def __call__(self, value: Any, path: KeyPath, remarks: list[Remark]) -> Any:
        if not self._by_key:
            self._by_key = {
                key: (field.attribute, _decoder(field.shape))
                for field in self._fields
                for key in (field.key, *field.about.aliases)
            }
        read = self._by_position if self._positional else self._by_name
        arguments = read(value, path, remarks)
        try:
            return self._spec_type(**arguments)
        except ValueError as error:
            raise PathError(path, str(error)) from None

    def _by_name(self, value: Any, path: KeyPath, remarks: list[Remark]) -> dict[str, Any]:
        value = {} if value is None else value
        if type(value) is not dict or "_0" in value:
            keys = ", ".join(f"{field.key}: …" for field in (self._required or self._fields)[:3])
            raise _mismatch(f"`({keys})`" if keys else "no values", value, path)
        arguments = {}
        for key, part in value.items():
            if entry := self._by_key.get(key):
                if entry[0] in arguments:
                    raise PathError((*path, key), "is also given under its other name")
                arguments[entry[0]] = entry[1](part, (*path, key), remarks)
            elif key != NAME:
                remedy = suggestion(str(key), self._by_key)
                remarks.append(Remark((*path, key), f"unknown key `{key}` is ignored{remedy}"))
        for field in self._required:
            if field.attribute not in arguments:
                raise self._missing(field, value, path)
        return arguments

    def _missing(self, field: shapes.Field, value: dict[Any, Any], path: KeyPath) -> PathError:
        unknown = [str(key) for key in value if key not in self._by_key and key != NAME]
        if misspelt := nearest(field.key, unknown):
            return PathError((*path, misspelt[0]), f"unknown key; did you mean `{field.key}`?")
        meaning = f" ({field.about.help})" if field.about.help else ""
        return PathError(path, f"the key `{field.key}` is missing{meaning}; add it")

    def _by_position(self, value: Any, path: KeyPath, remarks: list[Remark]) -> dict[str, Any]:
        parts = _positional(value)
        if parts is None and len(self._fields) == 1 and type(value) is dict and len(value) > 1:
            # RON's `unwrap_variant_newtypes` leaves out the inner pair of brackets.
            attribute, decoder = self._by_key[self._fields[0].key]
            if isinstance(self._fields[0].shape, shapes.Record):
                return {attribute: decoder(value, path, remarks)}
        if parts is None or not len(self._required) <= len(parts) <= len(self._fields):
            name = value.get(NAME, "") if type(value) is dict else ""
            keys = ", ".join(field.key for field in self._fields)
            raise PathError(path, f"expected `{name}({keys})`, with the values in that order")
        return {
            field.attribute: self._by_key[field.key][1](part, (*path, index), remarks)
            for index, (field, part) in enumerate(zip(self._fields, parts, strict=False))
        }
