"""How a file format is declared: one annotated class drives reading, checking, writing and docs.

| In a file              | In a spec type                                                    |
|------------------------|-------------------------------------------------------------------|
| `(key: value)`         | a `Spec`; `msgspec.field(name=…)` where the key differs           |
| `[a, b]`, `(a, b)`     | `tuple[T, ...]`, `tuple[A, B]`                                    |
| `{"key": value}`       | `dict[str, T]`                                                    |
| `Some(x)`, `None`      | `T | None`                                                        |
| `Forward`              | an `IntEnum` member of that name; the variant `None` is `None_`   |
| `Continue(edge: 0)`    | a `Variant`; with no fields it is written bare                    |
| `Raise(2.0)`           | a `TupleVariant`                                                  |
| a choice of variants   | a union of `Variant`s and at most one `IntEnum`                   |
| `EdgeId(2)`            | `Annotated[int, NewtypeName("EdgeId")]`                           |

Spec values keep the file's units, which `About` states. They become SI when they are compiled.
"""

from dataclasses import dataclass

import msgspec


class Spec(msgspec.Struct, frozen=True):
    """A record of a file. `__post_init__` may raise `ValueError` for impossible combinations."""


class Variant(Spec, frozen=True, tag=True, tag_field="variant_tag"):
    """A struct or unit variant, named in the file as the class is, or by `tag="Name"`."""


class TupleVariant(Variant, frozen=True, array_like=True):
    """A variant whose fields are written by position."""


@dataclass(frozen=True, slots=True)
class About:
    """Meaning, unit and legal range of a field: `Annotated[float, About("tare", "kg", above=0)]`.

    Numbers must be finite unless `infinite`. `aliases` are older spellings of the key.
    """

    help: str
    unit: str = ""
    at_least: float | None = None
    above: float | None = None
    at_most: float | None = None
    infinite: bool = False
    aliases: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class NewtypeName:
    """Marks an integer that files wrap as `Name(3)` or `(3)`."""

    name: str
