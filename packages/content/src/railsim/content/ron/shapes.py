"""What an annotation of a spec type means in a file.

The decoder, the writer and the format reference all work from these few shapes.
"""

import types
import typing
from dataclasses import dataclass, replace
from enum import Enum
from functools import cache
from typing import Annotated, Any

import msgspec

from railsim.schema import About, NewtypeName, Spec, TupleVariant, Variant

NO_ABOUT = About("")


@dataclass(frozen=True, slots=True)
class Scalar:
    """A number, a string or a truth value. `newtype` is the name that files wrap it in."""

    python_type: type
    about: About = NO_ABOUT
    newtype: str = ""


@dataclass(frozen=True, slots=True)
class Option:
    inner: "Shape"


@dataclass(frozen=True, slots=True)
class ListOf:
    item: "Shape"


@dataclass(frozen=True, slots=True)
class TupleOf:
    items: "tuple[Shape, ...]"


@dataclass(frozen=True, slots=True)
class MapOf:
    value: "Shape"


@dataclass(frozen=True, slots=True)
class Record:
    spec_type: type[Spec]


@dataclass(frozen=True, slots=True)
class Choice:
    """Variants by their names in a file: enum members, and classes for those with fields."""

    variants: tuple[tuple[str, Enum | type[Variant]], ...]


Shape = Scalar | Option | ListOf | TupleOf | MapOf | Record | Choice


@dataclass(frozen=True, slots=True)
class Field:
    """One field of a spec type. `default` is `msgspec.NODEFAULT` where it is required."""

    attribute: str
    key: str
    shape: Shape
    about: About
    default: Any

    @property
    def required(self) -> bool:
        return self.default is msgspec.NODEFAULT


@cache
def fields_of(spec_type: type[Spec]) -> tuple[Field, ...]:
    """The fields of a spec type in the order of declaration."""
    hints = typing.get_type_hints(spec_type, include_extras=True)
    return tuple(
        Field(
            attribute=field.name,
            key=field.encode_name,
            shape=shape_of(hints[field.name]),
            about=_about(hints[field.name]),
            default=field.default
            if field.default_factory is msgspec.NODEFAULT
            else field.default_factory(),
        )
        for field in msgspec.structs.fields(spec_type)
    )


def variant_name(variant: Enum | type[Variant]) -> str:
    """How a file spells a variant."""
    if isinstance(variant, Enum):
        return variant.name.removesuffix("_")
    return str(variant.__struct_config__.tag)


def is_positional(spec_type: type[Spec]) -> bool:
    """Whether files give the fields by position."""
    return issubclass(spec_type, TupleVariant) or spec_type.__struct_config__.array_like


def shape_of(annotation: Any, about: About = NO_ABOUT, newtype: str = "") -> Shape:
    """The shape of an annotation."""
    origin, arguments = typing.get_origin(annotation), typing.get_args(annotation)
    if origin is Annotated:
        for mark in arguments[1:]:
            about = _merged(about, mark) if isinstance(mark, About) else about
            newtype = mark.name if isinstance(mark, NewtypeName) else newtype
        return shape_of(arguments[0], about, newtype)
    if origin in (typing.Union, types.UnionType):
        shapes = [shape_of(part, about, newtype) for part in arguments if part is not type(None)]
        shape = shapes[0] if len(shapes) == 1 else _joined(shapes, annotation)
        return Option(shape) if type(None) in arguments else shape
    if origin is tuple and arguments[-1] is Ellipsis:
        return ListOf(_part(arguments[0], about))
    if origin is tuple:
        return TupleOf(tuple(_part(part, about) for part in arguments))
    if origin is dict:
        return MapOf(_part(arguments[1], about))
    if annotation in (bool, int, float, str):
        return Scalar(annotation, about, newtype)
    if isinstance(annotation, type) and issubclass(annotation, Enum):
        return Choice(tuple((variant_name(member), member) for member in annotation))
    if isinstance(annotation, type) and issubclass(annotation, Variant):
        return Choice(((variant_name(annotation), annotation),))
    if isinstance(annotation, type) and issubclass(annotation, Spec):
        return Record(annotation)
    raise TypeError(f"{annotation!r} has no form in a file")


def _part(annotation: Any, about: About) -> Shape:
    """A range holds for the numbers directly in a list, but not for the columns of a table."""
    if annotation in (int, float):
        return shape_of(annotation, about)
    return shape_of(annotation, About("", infinite=about.infinite))


def _merged(outer: About, inner: About) -> About:
    """A field's own description, keeping the range of the alias that it is made of."""
    return replace(
        inner,
        at_least=outer.at_least if inner.at_least is None else inner.at_least,
        above=outer.above if inner.above is None else inner.above,
        at_most=outer.at_most if inner.at_most is None else inner.at_most,
        infinite=outer.infinite or inner.infinite,
    )


def _joined(shapes: list[Shape], annotation: Any) -> Choice:
    choices = [shape for shape in shapes if isinstance(shape, Choice)]
    if len(choices) < len(shapes):
        raise TypeError(f"{annotation!r} joins types that are not variants")
    return Choice(tuple(variant for choice in choices for variant in choice.variants))


def _about(annotation: Any) -> About:
    about = NO_ABOUT
    if typing.get_origin(annotation) in (typing.Union, types.UnionType):
        return _about(typing.get_args(annotation)[0])
    for mark in getattr(annotation, "__metadata__", ()):
        about = _merged(about, mark) if isinstance(mark, About) else about
    return about
