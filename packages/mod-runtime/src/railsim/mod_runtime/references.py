"""Ids and asset paths in a spec that lead nowhere."""

from collections.abc import Collection, Iterator
from typing import TYPE_CHECKING

from railsim.content import Character, Composition, Finding, LineSpec, SceneryObject, SignalModel
from railsim.content.diagnostics import KeyPath, suggestion
from railsim.content.sounds import SYNTH_PREFIX
from railsim.mod_runtime.assets import is_lfs_pointer, resolve_asset
from railsim.schema import InputError, Spec
from railsim.sim_core.operations import Day, Scenario
from railsim.sim_core.signalling import SignalType
from railsim.sim_core.vehicle.spec import VehicleSpec
from railsim.track_model import TrackType

if TYPE_CHECKING:
    from railsim.mod_runtime.library import Library

# The keys that hold asset paths and ids, as dotted paths in which `*` is every item of a list.
_ASSETS: dict[type, tuple[str, ...]] = {
    VehicleSpec: (
        *("model.file", "model.displays.*.html", "variants.*.model", "sounds.*.file"),
        "meta.thumbnail",
    ),
    SignalModel: ("parts.*.file",),
    SceneryObject: ("model", "autumn_model", "winter_model"),
    Character: ("model",),
    TrackType: (
        *("texture", "normal_map", "depth_map", "occlusion_map"),
        *("oberbau.sleeper_texture", "oberbau.sleeper_normal_map"),
    ),
}
_IDS: dict[type, dict[str, str]] = {
    VehicleSpec: {"script": "script"},
    LineSpec: {"script": "script"},
    Composition: {"script": "script"},
    SignalType: {"script": "script", "model": "signal model"},
    Day: {
        "line": "line",
        "consists.*.timetable": "timetable",
        "consists.*.vehicles.*.vehicle": "vehicle",
        "services.*.vehicle": "vehicle",
        "services.*.wagons.*.vehicle": "vehicle",
    },
    Scenario: {
        "script": "script",
        "line": "line",
        "timetable": "timetable",
        "consists.*.timetable": "timetable",
        "consists.*.vehicles.*.vehicle": "vehicle",
    },
}


def broken_references(spec: Spec, library: "Library") -> Iterator[Finding]:
    """A finding for each. It looks at the names of files only, so it reads no other spec."""
    known: dict[str, Collection[str]] = {
        "script": library.scripts.files,
        "signal model": library.signal_models.files,
        "line": library.lines.files.keys() | library.compositions.files.keys(),
        "timetable": library.timetables.files,
        "vehicle": library.vehicles.files,
    }
    for keys, noun in _IDS.get(type(spec), {}).items():
        for path, name in _texts_at(spec, keys.split(".")):
            if name not in known[noun]:
                message = f"there is no {noun} `{name}`{suggestion(name, known[noun])}"
                yield Finding("UnknownId", path, message)
    for keys in _ASSETS.get(type(spec), ()):
        for path, asset in _texts_at(spec, keys.split(".")):
            if not asset.startswith(SYNTH_PREFIX):
                yield from _check_asset(asset, path, library)
    if isinstance(spec, SignalModel):
        yield from _missing_parts(spec)


def _texts_at(value: object, keys: list[str], path: KeyPath = ()) -> Iterator[tuple[KeyPath, str]]:
    if isinstance(value, str) and value:
        yield path, value
    elif isinstance(value, tuple):
        for index, item in enumerate(value):
            yield from _texts_at(item, keys[1:], (*path, index))
    elif value:
        yield from _texts_at(getattr(value, keys[0]), keys[1:], (*path, keys[0]))


def _check_asset(asset: str, path: KeyPath, library: "Library") -> Iterator[Finding]:
    try:
        file, remark = resolve_asset(asset, library.loaded)
    except InputError as error:
        yield Finding("AssetMissing", path, str(error))
        return
    if remark:
        yield Finding("AssetMisspelt", path, remark)
    if is_lfs_pointer(file):
        yield Finding("AssetMissing", path, f"`{asset}` is a Git LFS pointer; run `git lfs pull`")


def _missing_parts(model: SignalModel) -> Iterator[Finding]:
    uses: list[tuple[KeyPath, int]] = [
        *((("parts", i, "mount"), p.mount[0]) for i, p in enumerate(model.parts) if p.mount),
        *((("lamps", i, "part"), lamp.part) for i, lamp in enumerate(model.lamps)),
        *((("motions", i, "part"), motion.part) for i, motion in enumerate(model.motions)),
    ]
    for path, part in uses:
        if not 0 <= part < len(model.parts):
            yield Finding("UnknownPart", path, f"there is no part {part}")
