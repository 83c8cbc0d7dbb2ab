"""Writes the references of the file formats and of the blocks from the types that read them.

python tools/format_reference.py
"""

import inspect
import re
from collections.abc import Iterator
from enum import Enum
from pathlib import Path

from railsim.content import (
    Character,
    Composition,
    LineSpec,
    Manifest,
    SceneryObject,
    SignalModel,
    dumps,
    write_text,
)
from railsim.content.ron import shapes, writer
from railsim.imagery import ImageryConfig
from railsim.schema import About, Spec, Variant
from railsim.sim_core import VehicleSpec
from railsim.sim_core.blocks import BlockKind, BlockPreset, block_kinds
from railsim.sim_core.operations import Day, Scenario, Timetable
from railsim.sim_core.signalling import SignalType
from railsim.track_model import PAYLOAD_TYPES, TrackType
from railsim.vision import AiConfig

DOCS = Path(__file__).resolve().parent.parent / "docs" / "modding"
FILES: dict[str, list[type[Spec]]] = {
    "mod.ron": [Manifest],
    "lines/": [LineSpec],
    "Device payloads": list(PAYLOAD_TYPES.values()),
    "compositions/": [Composition],
    "track_types/": [TrackType],
    "signals/": [SignalType],
    "signal_models/": [SignalModel],
    "objects/": [SceneryObject],
    "characters/": [Character],
    "scenarios/": [Scenario],
    "days/": [Day],
    "timetable/": [Timetable],
    "vehicles/": [VehicleSpec],
    "blocks/": [BlockPreset],
    "imagery.ron": [ImageryConfig],
    "ai.ron": [AiConfig],
}
GENERATED = "<!-- Written by tools/format_reference.py. Change the source, then run that. -->"
LONGEST_DEFAULT = 1000
SCALARS = {float: "number", int: "integer", bool: "boolean", str: "string"}


def anchor(heading: str) -> str:
    return "#" + re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-")


def table(columns: tuple[str, ...], rows: list[tuple[str, ...]]) -> str:
    lines = [columns, ("---",) * len(columns), *rows]
    return "\n".join(f"| {' | '.join(c.replace('|', '/') for c in line)} |" for line in lines)


def limits(about: About) -> str:
    bounds = (("≥", about.at_least), (">", about.above), ("≤", about.at_most))
    stated = [f"{sign} {bound:g}" for sign, bound in bounds if bound is not None]
    return ", ".join(stated + ["or `inf`"] * about.infinite)


def summary(described: type) -> str:
    return " ".join(inspect.cleandoc(vars(described).get("__doc__") or "").split())


class FormatReference:
    """Each type is described once, in the section of the first file that uses it."""

    def __init__(self) -> None:
        self._titles: dict[type[Spec], str] = {}
        self._waiting: list[type[Spec]] = []

    def text(self) -> str:
        parts = [
            GENERATED,
            "# Format reference",
            "Every key of every file. [README.md](README.md#notation) explains the notation; "
            "`T?` is `Some(T)` or `None`, and `[T]` a list.",
            " · ".join(f"[{name}]({anchor(name)})" for name in FILES),
        ]
        for name, roots in FILES.items():
            parts.append(f"## {name}")
            for root in roots:
                self._link(root, "")
            while self._waiting:
                parts.extend(self._section(self._waiting.pop(0)))
        return "\n\n".join(filter(None, parts)) + "\n"

    def _link(self, spec_type: type[Spec], label: str) -> str:
        if spec_type not in self._titles:
            title = spec_type.__name__
            if title in self._titles.values():
                title += f" ({spec_type.__module__.split('.')[-2]})"
            self._titles[spec_type] = title
            self._waiting.append(spec_type)
        return f"[{label or spec_type.__name__}]({anchor(self._titles[spec_type])})"

    def _section(self, spec_type: type[Spec]) -> Iterator[str]:
        fields = shapes.fields_of(spec_type)
        yield f"### {self._titles[spec_type]}"
        written = ""
        if issubclass(spec_type, Variant):
            keys = ", ".join(field.key for field in fields)
            inside = keys if shapes.is_positional(spec_type) else "key: value, …"
            written = f" Written `{shapes.variant_name(spec_type)}{f'({inside})' * bool(fields)}`."
        yield (summary(spec_type) + written).strip()
        if fields:
            yield table(("Key", "Type", "Unit", "Default", "Meaning"), [*map(self._row, fields)])

    def _row(self, field: shapes.Field) -> tuple[str, ...]:
        about = field.about
        names = " or ".join(f"`{key}`" for key in (field.key, *about.aliases))
        default = "required"
        if not field.required:
            default = f"`{writer.write_line(field.default, field.shape)}`"
            if len(default) > LONGEST_DEFAULT:
                default = "as in a new file"
        kind = " ".join(filter(None, (self._type(field.shape), limits(about))))
        return names, kind, about.unit, default, about.help

    def _type(self, shape: shapes.Shape) -> str:
        match shape:
            case shapes.Scalar(python_type, _, newtype):
                return f"`{newtype}(n)`" if newtype else SCALARS[python_type]
            case shapes.Option(shapes.Choice() as inner):
                return f"({self._type(inner)})?"
            case shapes.Option(inner):
                return f"{self._type(inner)}?"
            case shapes.ListOf(item):
                return f"\\[{self._type(item)}\\]"
            case shapes.TupleOf(items):
                return f"({', '.join(map(self._type, items))})"
            case shapes.MapOf(value):
                return f"{{string: {self._type(value)}}}"
            case shapes.Record(spec_type):
                return self._link(spec_type, "")
            case shapes.Choice(variants):
                return " · ".join(
                    f"`{name}`" if isinstance(variant, Enum) else self._link(variant, f"`{name}`")
                    for name, variant in variants
                )


def block_section(kind: BlockKind) -> Iterator[str]:
    yield f"### {kind.id}"
    facts = [
        f"{side}: {', '.join(f'`{port}` ({domain.name})' for port, domain in ports.items())}."
        for side, ports in (("Inputs", kind.inputs), ("Outputs", kind.outputs))
        if ports
    ]
    facts += [f"Sets `{key}`." for key in kind.sets]
    facts += ["May be repeated."] * kind.repeatable
    yield " ".join(facts)
    rows = []
    for parameter in kind.parameters.values():
        meaning = parameter.about.help
        if parameter.options:
            meaning += f": {', '.join(f'`{option}`' for option in parameter.options)}"
        elif parameter.optional and parameter.default.value == 0:
            meaning += "; 0 leaves it unset"
        fills = f"`{parameter.target.__name__}.{parameter.key}`" if parameter.target else ""
        default = f"`{dumps(parameter.default, one_line=True)}`"
        rows.append((f"`{parameter.id}`", default, parameter.about.unit, meaning, fills))
    if rows:
        yield table(("Parameter", "Default", "Unit", "Meaning", "Fills"), rows)


def block_reference() -> str:
    parts = [GENERATED, "# Block reference", "[blocks.md](blocks.md) explains how they are used."]
    category = ""
    for kind in block_kinds().values():
        if kind.category != category:
            category = kind.category
            parts.append(f"## {category}")
        parts.extend(block_section(kind))
    return "\n\n".join(filter(None, parts)) + "\n"


def pages() -> dict[Path, str]:
    return {
        DOCS / "reference.md": FormatReference().text(),
        DOCS / "block-reference.md": block_reference(),
    }


if __name__ == "__main__":
    for path, text in pages().items():
        write_text(path, text)
