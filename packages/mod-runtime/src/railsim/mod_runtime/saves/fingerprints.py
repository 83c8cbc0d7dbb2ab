"""Digests of the content that a run depends on, blind to all that is only seen or heard."""

import hashlib
from collections.abc import Iterator
from enum import Enum
from typing import TYPE_CHECKING, Final

import msgspec

from railsim.content import LineSpec
from railsim.mod_runtime.lua.hooks import scripts_named
from railsim.schema import Spec
from railsim.sim_core import VehicleSpec

if TYPE_CHECKING:
    from railsim.mod_runtime.run import Run

_LINE_KEYS: Final = (
    "electrification", "nodes", "edges", "devices", "areas", "sections", "signals", "routes",
    "yards", "script",
)  # fmt: skip
_TRACK: Final = "the track or its signalling"
_FOR_THE_EYE: Final = {
    "Announce": {"text"},
    "AreaSpec": {"name", "color", "width"},
    "Award": {"reason"},
    "Day": {"name", "description"},
    "DeviceSpec": {"lateral_offset"},
    "EdgeSpec": {"formation"},
    "Finish": {"reason"},
    "Rule": {"lamps"},
    "Say": {"text"},
    "Scenario": {"name", "description", "lesson", "translations"},
    "Service": {"description"},
    "SignalSpec": {"designation", "interlocking", "model"},
    "SignalType": {"model", "tags"},
    "VehicleSpec": {"name", "model", "sounds", "graph", "meta", "variants", "hunting"},
}


def _essence(value: object) -> object:
    """Keys at their default are left out, so that adding a key to a format changes none."""
    if isinstance(value, Spec):
        ignored = _FOR_THE_EYE.get(type(value).__name__, set())
        stated = {
            field.encode_name: _essence(getattr(value, field.name))
            for field in msgspec.structs.fields(value)
            if field.name not in ignored and getattr(value, field.name) != field.default
        }
        return [value.__struct_config__.tag, sorted(stated.items())]
    if isinstance(value, tuple | list):
        return [_essence(item) for item in value]
    if isinstance(value, dict):
        return sorted([key, _essence(item)] for key, item in value.items())
    if isinstance(value, Enum):
        return value.name
    return float(value) if isinstance(value, int | float) else value


def digest_of(value: object) -> str:
    return hashlib.blake2b(repr(_essence(value)).encode(), digest_size=12).hexdigest()


def _track_digest(run: "Run") -> str:
    spec: LineSpec = run.line.spec
    limits = [[piece.speed_limit for piece in edge.pieces()] for edge in run.line.network.edges]
    return digest_of([[getattr(spec, key) for key in _LINE_KEYS], limits])


def content_digests(run: "Run") -> dict[str, str]:
    """Each by a name that a user would know it by. Vehicles are not among them."""

    def parts() -> Iterator[tuple[str, object]]:
        railway = run.line.railway
        yield "the scenario", run.scenario
        yield from run.plans.items()
        for key in sorted({signal.signal_type or "" for signal in railway.signals}):
            if key in railway.signal_types:
                yield f"the signal type `{key}`", railway.signal_types[key]
        for key in scripts_named(run):
            yield f"the script `{key}`", run.mods.scripts[key].splitlines()

    return {_TRACK: _track_digest(run)} | {name: digest_of(part) for name, part in parts()}


def mods_behind(run: "Run", name: str) -> list[str]:
    """The ids of the mods that a part comes from, by its name in `content_digests`."""
    if "`" in name:
        sources = [name.split("`")[1]]
    elif name == _TRACK:
        sources = [run.line.id, *run.line.modules]
    else:
        sources = [str(run.recipe.options.get(key, "")) for key in ("scenario", "day")]
    loaded = {mod.id for mod in run.mods.loaded}
    return sorted({source.partition(":")[0] for source in sources} & loaded)


def source_of(run: "Run", spec: VehicleSpec) -> str:
    """The id or file that a vehicle came from; empty if it was made in code."""
    wanted = digest_of(spec)
    for source in (*run.recipe.vehicle_files, *run.mods.vehicles):
        candidate = run.recipe.vehicle_files.get(source) or run.mods.vehicles[source]
        if candidate.name == spec.name and digest_of(candidate) == wanted:
            return source
    return ""
