"""How a run was started, in a form that can be stored and followed again."""

import datetime as dt
import os
from dataclasses import dataclass, field
from enum import Enum
from pathlib import Path
from typing import TYPE_CHECKING, Any

from msgspec.structs import replace

from railsim.content import Line, LineSpec, compile_line, dumps, loads
from railsim.mod_runtime.library import names_a_file
from railsim.schema.file_names import from_stored, to_stored
from railsim.sim_core import VehicleSpec
from railsim.sim_core.operations import WeatherPreset
from railsim.track_model import TrackPosition

if TYPE_CHECKING:
    from railsim.mod_runtime.mods import Mods

_SOURCES = ("scenario", "line", "day")


def vehicle_text(spec: VehicleSpec) -> str:
    """The diagram is left out, since the spec is what it was baked into."""
    return dumps(replace(spec, graph=None), one_line=True)


@dataclass
class Recipe:
    """`options` are the arguments of `Mods.start`, with the vehicles in them looked up."""

    options: dict[str, Any] = field(default_factory=dict)
    vehicle_files: dict[str, VehicleSpec] = field(default_factory=dict)

    @classmethod
    def of(cls, mods: "Mods", **options: Any) -> "Recipe":
        recipe = cls({key: value for key, value in options.items() if value is not None})
        for key in _SOURCES:
            source = recipe.options.get(key)
            if isinstance(source, str | os.PathLike) and names_a_file(source):
                recipe.options[key] = Path(source).resolve()

        def look_up(source: Any) -> VehicleSpec:
            if isinstance(source, VehicleSpec):
                return source
            spec = mods.vehicle(source)
            if names_a_file(source):
                recipe.vehicle_files[str(Path(source).resolve())] = spec
            return spec

        if "loco" in recipe.options:
            recipe.options["loco"] = look_up(recipe.options["loco"])
        if "consist" in recipe.options:
            found = {id(source): source for source in recipe.options["consist"]}
            specs = {key: look_up(source) for key, source in found.items()}
            recipe.options["consist"] = [specs[id(source)] for source in recipe.options["consist"]]
        return recipe

    def stored(self) -> dict[str, Any]:
        return {key: _stored(value) for key, value in self.options.items()}


def _stored(value: Any) -> Any:
    match value:
        case VehicleSpec():
            return vehicle_text(value)
        case Line():
            return {"ron": dumps(value.spec, one_line=True)}
        case Path():
            return to_stored(str(value))
        case Enum():
            return value.name
        case dt.date() | dt.time():
            return value.isoformat()
        case list() | tuple():
            return [_stored(item) for item in value]
        case int() if abs(value) >= 2**63:
            return str(value)
    return value


def start_options(mods: "Mods", stored: dict[str, Any]) -> dict[str, Any]:
    """The reverse of `Recipe.stored`."""
    vehicles: dict[str, VehicleSpec] = {}

    def vehicle(text: str) -> VehicleSpec:
        if text not in vehicles:
            vehicles[text] = loads(text, VehicleSpec)
        return vehicles[text]

    def place(source: Any) -> Any:
        return from_stored(source) if isinstance(source, str) else source

    def line(source: Any) -> Any:
        if not isinstance(source, dict):
            return place(source)
        spec = loads(source["ron"], LineSpec)
        return compile_line(spec, track_types=mods.track_types, signal_types=mods.signal_types)

    readers: dict[str, Any] = {
        "scenario": place,
        "day": place,
        "line": line,
        "loco": vehicle,
        "consist": lambda texts: [vehicle(text) for text in texts],
        "start": lambda position: TrackPosition(*position),
        "seed": int,
        "weather": lambda name: WeatherPreset[name],
        "date": dt.date.fromisoformat,
        "time": dt.time.fromisoformat,
    }
    return {key: readers[key](value) if key in readers else value for key, value in stored.items()}
