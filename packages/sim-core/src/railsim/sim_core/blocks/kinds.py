"""The table of block kinds in `kinds.toml`, resolved against the spec types that it fills."""

import tomllib
import typing
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from enum import Enum
from functools import cache
from importlib.resources import files
from typing import Annotated, Any

from msgspec import field

from railsim.schema import About, Spec, Variant
from railsim.sim_core.protection import spec as protection
from railsim.sim_core.vehicle import brake, diesel, drive, electric, logic, spec
from railsim.sim_core.vehicle.logic import Value

LOGIC = "Logic"
_SPEC_MODULES = (brake, diesel, drive, electric, logic, spec, protection)


class Domain(Enum):
    """What a wire carries."""

    Mechanical = "M"
    Force = "F"
    Electrical = "E"
    Pneumatic = "P"
    Signal = "S"
    Fuel = "U"
    Steam = "T"
    Water = "W"
    Heat = "H"


@dataclass(frozen=True, slots=True)
class Parameter:
    """A setting of a block. It fills `key` of the spec type `target`, if it has one.

    `options` gives each name of a choice its meaning: a plain value, or a variant class that is
    filled from the block's other parameters. `fallback` stands in for an unknown name.
    """

    id: str
    default: Value
    about: About
    target: type[Spec] | None
    key: str
    whole: bool
    optional: bool
    options: Mapping[str, Any]
    fallback: str


@dataclass(frozen=True, slots=True)
class BlockKind:
    """A kind of block. Being present sets the keys `sets` of the spec type `target`."""

    id: str
    category: str
    repeatable: bool
    inputs: Mapping[str, Domain]
    outputs: Mapping[str, Domain]
    parameters: Mapping[str, Parameter]
    target: type[Spec] | None
    sets: Mapping[str, Any]
    clamps: bool


class BlockPreset(Spec, frozen=True, kw_only=True):
    """A file of `blocks/`: a kind of block with other defaults."""

    id: Annotated[str, About("diagrams name it `mod:id`, whatever its file is called")]
    name: Annotated[str, About("shown in the editor's palette")]
    base: Annotated[str, About("a built-in kind of block")]
    description: Annotated[str, About("free text")] = ""
    params: Annotated[dict[str, Value], About("its defaults")] = field(default_factory=dict)

    def __post_init__(self) -> None:
        kind = block_kinds().get(self.base)
        if kind is None:
            raise ValueError(f"`base` must be a built-in kind of block, not `{self.base}`")
        for name, value in self.params.items():
            if name not in kind.parameters:
                known = ", ".join(kind.parameters) or "none"
                raise ValueError(f"`{self.base}` has no parameter `{name}`; it has {known}")
            default = kind.parameters[name].default
            if type(value) is not type(default):
                raise ValueError(f"parameter `{name}` must be a `{tag_of(type(default))}(…)`")


@cache
def block_kinds() -> Mapping[str, BlockKind]:
    """Every built-in kind of block, by id."""
    table = tomllib.loads((files(__package__) / "kinds.toml").read_text(encoding="utf-8"))
    return {
        name: _kind(name, category, entry)
        for category, entries in table.items()
        for name, entry in entries.items()
    }


def tag_of(variant: type[Variant]) -> str:
    """How files spell a variant."""
    return str(variant.__struct_config__.tag)


def _kind(name: str, category: str, entry: dict[str, Any]) -> BlockKind:
    into = entry.get("into", "")
    return BlockKind(
        id=name,
        category=category,
        repeatable=entry.get("repeatable", False),
        inputs=_ports(entry.get("inputs", "")),
        outputs=_ports(entry.get("outputs", "")),
        parameters={
            key: _parameter(key, row if isinstance(row, dict) else {"default": row}, into)
            for key, row in entry.get("params", {}).items()
        },
        target=_spec_type(into) if into else None,
        sets=entry.get("sets", {}),
        clamps=entry.get("clamps", False),
    )


def _ports(text: str) -> dict[str, Domain]:
    return {name: Domain(letter) for name, letter in (port.split(":") for port in text.split())}


def _spec_type(name: str) -> type[Spec]:
    found: type[Spec] = next(vars(home)[name] for home in _SPEC_MODULES if name in vars(home))
    return found


def _parameter(name: str, row: dict[str, Any], into: str) -> Parameter:
    type_name, _, key = row.get("to", name).rpartition(".")
    target = _spec_type(type_name or into) if key else None
    parts = list(_parts(_hints(target)[key])) if target else []
    stated = About(row.get("help", ""), row.get("unit", ""))
    options = row.get("options", {})
    if isinstance(options, list):
        options = {option: option for option in options}
    return Parameter(
        id=name,
        default=_default(row),
        about=next((part for part in parts if isinstance(part, About)), stated),
        target=target,
        key=key,
        whole=int in parts,
        optional=type(None) in parts,
        options={n: _meaning(text, parts) if target else text for n, text in options.items()},
        fallback=row.get("fallback", row["default"]) if options else "",
    )


@cache
def _hints(spec_type: Any) -> dict[str, Any]:
    return typing.get_type_hints(spec_type, include_extras=True)


def _parts(annotation: Any) -> Iterator[Any]:
    """The types and descriptions that an annotation is made of."""
    yield annotation
    for argument in typing.get_args(annotation):
        yield from _parts(argument)


def _meaning(text: Any, parts: list[Any]) -> Any:
    if isinstance(text, list):
        return tuple(_meaning(item, parts) for item in text)
    if not isinstance(text, str):
        return text
    variants: dict[str, Any] = {"preset": None}
    for part in (part for part in parts if isinstance(part, type)):
        if issubclass(part, Enum):
            variants |= {member.name.rstrip("_").lower(): member for member in part}
        elif issubclass(part, Variant):
            variants[tag_of(part).lower()] = part
    return variants[text.replace("-", "").lower()]


def _default(row: dict[str, Any]) -> Value:
    default = row["default"]
    match row.get("type"), default:
        case "Curve", _:
            return logic.CurveValue(tuple((float(x), float(y)) for x, y in default))
        case "List", _:
            return logic.ListValue(tuple(map(float, default)))
        case "Circuits", _:
            return logic.CircuitsValue(())
        case _, bool():
            return logic.BoolValue(default)
        case _, str():
            return logic.ChoiceValue(default) if "options" in row else logic.TextValue(default)
    return logic.NumberValue(float(default))
