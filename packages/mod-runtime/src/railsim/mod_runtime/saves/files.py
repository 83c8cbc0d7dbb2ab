"""Saves and replays. A save is a moment; a replay is a moment and what was done from there."""

import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import datetime
from importlib.metadata import version
from typing import TYPE_CHECKING, Any

import msgspec

from railsim.content import loads
from railsim.mod_runtime.library import names_a_file
from railsim.mod_runtime.saves.container import packed, read_container, unpacked, write_container
from railsim.mod_runtime.saves.fingerprints import (
    content_digests,
    digest_of,
    mods_behind,
    source_of,
)
from railsim.mod_runtime.saves.history import Deed
from railsim.mod_runtime.saves.recipe import start_options, vehicle_text
from railsim.schema import InputError
from railsim.schema.file_names import from_stored, to_stored
from railsim.sim_core import STEP, Controller, Snapshot, VehicleSpec

if TYPE_CHECKING:
    from railsim.mod_runtime.mods import Mods
    from railsim.mod_runtime.run import Run

FilePath = str | os.PathLike[str]
_BUILT_IN = "builtin"
DAMAGE = (ValueError, LookupError, TypeError, AttributeError, ArithmeticError)


class ContentChangedError(InputError):
    """The content here is not that of a stored run. `parts` has what differs, by its mod's id."""

    def __init__(self, message: str, parts: dict[str, str] | None = None) -> None:
        super().__init__(message)
        self.parts = parts or {}


class _Vehicle(msgspec.Struct):
    source: str
    ron: str


class _Recording(msgspec.Struct):
    deeds: list[Deed]
    last_step: int
    state_hash: str


class SaveSummary(msgspec.Struct, frozen=True):
    """What a list of saves shows of one. A file that does not say leaves it all empty."""

    name: str = ""
    line: str = ""
    train: str = ""
    clock: datetime | None = None
    score: int = 0


class _Cover(msgspec.Struct):
    summary: SaveSummary = SaveSummary()


class _File(msgspec.Struct):
    written_by: str
    mods: dict[str, str]  # version by id
    recipe: dict[str, Any]
    digests: dict[str, str]
    vehicles: list[_Vehicle]
    state: dict[str, Any]
    recording: _Recording | None = None
    summary: SaveSummary = SaveSummary()
    attachments: dict[str, bytes] = {}


@dataclass
class Replay:
    """A recording that a run is following."""

    end: float
    """The run's time at which it is over."""
    matches: bool | None = None
    """Whether the run then stood exactly where the recorded one did."""


def save(run: "Run", path: FilePath) -> None:
    write_container(path, _content(run, run.simulation.snapshot(), None))


def moment_of(run: "Run") -> bytes:
    """A save in memory, for another program to go on from. It leaves the attachments out."""
    content = _content(run, run.simulation.snapshot(), None)
    content.attachments = {}
    return packed(content)


def run_from(mods: "Mods", moment: bytes) -> "Run":
    """The run of `moment_of`. Raises `InputError`, or its subclass `ContentChangedError`."""
    with _noticing_damage():
        return _resume(mods, msgspec.convert(unpacked(moment), _File), ())


def go_to(run: "Run", moment: bytes) -> None:
    """Bring a run from `run_from` to a later moment of the run that it came from."""
    with _noticing_damage():
        stored = msgspec.convert(unpacked(moment), _File)
        specs = tuple(_current(run, vehicle) for vehicle in stored.vehicles)
        run.simulation.restore(Snapshot(specs, stored.state))


@contextmanager
def _noticing_damage() -> Iterator[None]:
    try:
        yield
    except InputError:
        raise
    except (*DAMAGE, msgspec.ValidationError) as error:
        raise InputError(f"its content is damaged ({type(error).__name__}: {error})") from None


def save_replay(run: "Run", path: FilePath) -> None:
    simulation, start = run.simulation, run.history.start
    recording = _Recording(run.history.deeds, simulation.step_count, simulation.state_hash())
    write_container(path, _content(run, start, recording))


def _content(run: "Run", snapshot: Snapshot, recording: _Recording | None) -> _File:
    vehicles = [
        _Vehicle(to_stored(source_of(run, spec)), vehicle_text(spec)) for spec in snapshot.specs
    ]
    digests = content_digests(run)
    used = {key.partition(":")[0] for key in _ids_used(run, vehicles, digests)}
    mods = {mod.id: mod.manifest.version for mod in run.mods.loaded if mod.id in used}
    written_by = version("railsim-mod-runtime")
    content = _File(
        written_by, mods, run.recipe.stored(), digests, vehicles, snapshot.data, recording
    )
    if recording is None:
        name = run.scenario.translate(run.name, run.language)
        clock = run.clock.replace(tzinfo=None)
        content.summary = SaveSummary(name, run.line.spec.name, run.player.number, clock, run.score)
        content.attachments = run.attachments
    return content


def summary_of_save(path: FilePath) -> SaveSummary:
    """Quick, since it sets up no run. Raises `InputError`."""
    try:
        return msgspec.convert(read_container(path), _Cover).summary
    except (InputError, msgspec.ValidationError) as error:
        raise InputError(f"{os.fspath(path)}: {error}") from None


def _ids_used(run: "Run", vehicles: list[_Vehicle], digests: dict[str, str]) -> Iterator[str]:
    yield from (vehicle.source for vehicle in vehicles)
    yield from (name.split("`")[1] for name in digests if "`" in name)
    yield from (option for option in run.recipe.options.values() if isinstance(option, str))
    yield from run.line.modules
    yield run.line.id


def load(mods: "Mods", path: FilePath, controllers: Sequence[Controller], *, replay: bool) -> "Run":
    try:
        with _noticing_damage():
            stored = msgspec.convert(read_container(path), _File)
            if (stored.recording is not None) != replay:
                found, wanted = ("save", "replay") if replay else ("replay", "save")
                raise InputError(f"it is a {found}, not a {wanted}")
            return _resume(mods, stored, controllers)
    except InputError as error:
        raise InputError(f"{os.fspath(path)}: {error}") from None


def _resume(mods: "Mods", stored: _File, controllers: Sequence[Controller]) -> "Run":
    loaded = {mod.id for mod in mods.loaded}
    if missing := {key: number for key, number in stored.mods.items() if key not in loaded}:
        names = ", ".join(f"`{key}` {number}".strip() for key, number in missing.items())
        raise ContentChangedError(
            f"it needs mods that are not installed or not enabled: {names}",
            dict.fromkeys(missing, "it is not installed, or not enabled"),
        )
    run = mods.start(**start_options(mods, stored.recipe))
    specs = tuple(_current(run, vehicle) for vehicle in stored.vehicles)
    run.simulation.controllers += controllers
    # Compared before restoring, since the state means nothing on other track.
    _check_digests(stored, run, complete=False)
    run.simulation.restore(Snapshot(specs, stored.state))
    if stored.recording is None:
        _check_digests(stored, run, complete=True)
    run.history.begin_anew()
    run.attachments = stored.attachments
    if recording := stored.recording:
        replay = run.replay = Replay(recording.last_step * STEP)

        def compare() -> None:
            replay.matches = run.simulation.state_hash() == recording.state_hash

        run.history.schedule(recording.deeds)
        run.simulation.schedule(replay.end, compare)
    return run


def _check_digests(stored: _File, run: "Run", *, complete: bool) -> None:
    now = content_digests(run)
    names = stored.digests if complete else stored.digests.keys() & now.keys()
    if changed := sorted(name for name in names if now.get(name) != stored.digests[name]):
        parts = {mod: name for name in changed for mod in mods_behind(run, name)}
        raise ContentChangedError(_changed(", ".join(changed), stored), parts)


def _changed(what: str, stored: _File) -> str:
    mods = ", ".join(
        f"{key} {number}".strip() for key, number in stored.mods.items() if key != _BUILT_IN
    )
    remedy = f"; it was written with {mods}" if mods else ""
    return f"{what} has changed since it was written, so the run could not go on as it was{remedy}"


def _current(run: "Run", vehicle: _Vehicle) -> VehicleSpec:
    """The vehicle as it looks now, which must still behave as it did."""
    then = loads(vehicle.ron, VehicleSpec)
    if not vehicle.source:
        return then
    source = from_stored(vehicle.source)
    is_built_in = source.startswith(f"{_BUILT_IN}:")
    now = run.mods.vehicle(source)
    if digest_of(now) != digest_of(then):
        # A later railsim may improve its own vehicles; a saved run keeps the ones that it had.
        if is_built_in:
            return then
        name = f"the vehicle `{source}`"
        parts = dict.fromkeys(mods_behind(run, name), name)
        raise ContentChangedError(f"{name} has changed since it was written", parts)
    if names_a_file(source):
        run.recipe.vehicle_files[source] = now
    wears_a_livery = then.model and then.model.file in (livery.model for livery in now.variants)
    has_chosen = then.variants and then.variants[0] in now.variants[1:]
    return then if wears_a_livery or has_chosen else now
