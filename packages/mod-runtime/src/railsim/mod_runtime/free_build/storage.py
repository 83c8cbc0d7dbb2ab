"""A world in a file, from which it goes on exactly as it would have."""

import os
from typing import Annotated, Any, Final, NamedTuple

import msgspec

from railsim.content import dumps, loads
from railsim.i18n import translate
from railsim.mod_runtime.free_build.blueprint import Blueprint
from railsim.mod_runtime.free_build.country import Settings
from railsim.mod_runtime.free_build.world import FreeBuild
from railsim.mod_runtime.mods import Mods
from railsim.mod_runtime.saves.container import read_container, write_container
from railsim.mod_runtime.saves.files import DAMAGE
from railsim.mod_runtime.saves.recipe import vehicle_text
from railsim.schema import InputError
from railsim.sim_core import Snapshot, VehicleSpec
from railsim.track_model import EdgeSpec, Switch

FORMAT_VERSION: Final = 1
_KEY: Final = "free_build"


class _File(msgspec.Struct):
    free_build: int
    settings: Settings
    blueprint: Blueprint
    seconds: Annotated[float, msgspec.Meta(ge=0, le=1e12)]
    vehicles: list[str]
    state: dict[str, Any]


class WorldSummary(NamedTuple):
    settings: Settings
    blueprint: Blueprint
    seconds: float


def save_world(world: FreeBuild, path: str | os.PathLike[str]) -> None:
    """An earlier file is replaced whole or not at all. What could be undone is not kept."""
    specs, state = world.simulation.snapshot()
    vehicles, seconds = list(map(vehicle_text, specs)), world.simulation.time
    write_container(
        path, _File(FORMAT_VERSION, world.settings, world.blueprint, seconds, vehicles, state)
    )


def _read(path: str | os.PathLike[str]) -> _File:
    content = read_container(path)
    if not isinstance(content, dict) or not isinstance(version := content.get(_KEY), int):
        raise InputError(translate("build-not-a-world"))
    if version > FORMAT_VERSION:
        raise InputError(translate("build-newer-format", found=version, known=FORMAT_VERSION))
    return msgspec.convert(content, _File)


def _refusal(path: str | os.PathLike[str], error: Exception) -> InputError:
    is_worded = isinstance(error, InputError)
    reason = str(error) if is_worded else translate("build-damaged", reason=repr(error))
    return InputError(f"{os.fspath(path)}: {reason}")


def summary_of_world(path: str | os.PathLike[str]) -> WorldSummary:
    """Quick, since it builds nothing. Raises `InputError`."""
    try:
        stored = _read(path)
    except (InputError, ValueError) as error:
        raise _refusal(path, error) from None
    return WorldSummary(stored.settings, stored.blueprint, stored.seconds)


def load_world(mods: Mods, path: str | os.PathLike[str]) -> FreeBuild:
    """Raises `InputError`, with the file's name and the reason."""
    try:
        stored = _read(path)
        # Only the reader of RON checks ranges, and track beyond them can take gigabytes.
        for edge in stored.blueprint.edges:
            loads(dumps(edge), EdgeSpec, file="track")
        for node in stored.blueprint.nodes:
            if isinstance(node, Switch):
                loads(dumps(node), Switch, file="switch")
        world = FreeBuild(mods, stored.settings, stored.blueprint)
        specs = tuple(loads(text, VehicleSpec) for text in stored.vehicles)
        world.simulation.restore(Snapshot(specs, stored.state))
    except (*DAMAGE, AssertionError) as error:
        raise _refusal(path, error) from None
    return world
