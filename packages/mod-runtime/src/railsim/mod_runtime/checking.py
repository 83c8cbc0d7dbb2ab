"""Everything that can be found wrong with mods without a person driving them."""

import os
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from pathlib import Path
from typing import TypeVar

from railsim.content import Diagnostic, FileError, Finding, LineSpec, check_line
from railsim.content.diagnostics import nearest
from railsim.content.gltf import load_model
from railsim.content.terrain.sources import noise_file
from railsim.mod_runtime.assets import is_lfs_pointer
from railsim.mod_runtime.cab_checks import page_faults, screen_findings, sound_findings
from railsim.mod_runtime.dependencies import missing_dependencies
from railsim.mod_runtime.discovery import MANIFEST, Mod, default_folders, discover
from railsim.mod_runtime.installing import files_of
from railsim.mod_runtime.lua.script import Script
from railsim.mod_runtime.mods import Mods
from railsim.mod_runtime.problems import lfs_pointers, plausibility_findings, stand_findings
from railsim.mod_runtime.run import Run
from railsim.mod_runtime.shelf import Shelf
from railsim.schema import InputError
from railsim.sim_core.blocks import bake

_HOOKS = ("update", "display", "aspect", "on_load", "on_frame")
_CONTENT_FOLDERS = (
    *("blocks", "characters", "compositions", "days", "lines", "objects", "scenarios", "scripts"),
    *("signal_models", "signals", "terrain", "timetable", "track_types", "vehicles"),
)
_LATE = 60.0  # s

Item = TypeVar("Item")


def check_mods(
    folders: Iterable[str | os.PathLike[str]],
    *,
    others: Iterable[str | os.PathLike[str]] | None = None,
    drive: bool = False,
    on_driven: Callable[[str], object] | None = None,
) -> list[Diagnostic]:
    """Errors and warnings on mods, or folders of mods, in the order of file and line.

    Their ids may refer to the mods beside them and to those in `others`, by default the usual
    places. A disabled mod is checked like any other. With `drive` the AI also drives every
    scenario but the lessons, and `on_driven` is told in a line how each one went.
    """
    targets = [Path(folder) for folder in folders]
    refused: list[Diagnostic] = []
    for target in targets:
        if len(discover([target], refused)) == 1 and not refused and not _is_builtin(target):
            raise FileError(str(target), f"neither it nor a folder in it has a `{MANIFEST}`")
    neighbours = [target.absolute().parent for target in targets if (target / MANIFEST).is_file()]
    places = [*targets, *neighbours, *(default_folders() if others is None else others)]
    checker = _Checker(targets, Mods(places, enable=targets))
    checker.read_everything()
    for result in checker.drive_scenarios() if drive else ():
        if on_driven:
            on_driven(result)
    return checker.findings()


def _is_builtin(folder: Path) -> bool:
    return any(mod.folder.resolve() == folder.resolve() for mod in discover([], []))


class _Checker:
    def __init__(self, targets: list[Path], mods: Mods) -> None:
        self._targets = [target.absolute() for target in targets]
        self._mods = mods
        self._notes = mods.diagnostics

    def read_everything(self) -> None:
        mods = self._mods
        for shelf in mods.shelves:
            list(self._own(shelf))
        self._folders()
        for _, file, vehicle in self._own(mods.vehicles):
            found = bake(vehicle, presets=mods.block_presets).findings
            warnings = (each for each in found if each.severity == "warning")
            mods.report(file, (Finding(each.key, each.path, each.message) for each in warnings))
            mods.report(file, plausibility_findings(vehicle))
            mods.report(file, [*sound_findings(vehicle, mods), *screen_findings(vehicle, mods)])
            self._notes.extend(list(page_faults(vehicle, mods)))
        for _, file, source in self._own(mods.scripts):
            script = Script(source, str(file), self._notes)
            if script.is_on and not any(map(script.has_hook, _HOOKS)):
                message = f"it returns no hook; their names are {', '.join(_HOOKS)}"
                self._notes.append(Diagnostic(str(file), message))
        self._lines()
        for key, file, _ in self._own(mods.scenarios):
            self._attempt(file, partial(self._start, scenario=key))
        for key, file, _ in self._own(mods.days):
            self._attempt(file, partial(self._start, day=key))
        for mod in (mod for mod in mods.loaded if self._is_own(mod.folder)):
            self._attempt(mod.folder, partial(self._models, mod))
            self._notes.extend(list(lfs_pointers(mod, self._notes)))
            mods.report(mod.folder / MANIFEST, missing_dependencies(mod, mods))

    def drive_scenarios(self) -> Iterator[str]:
        for key, file, scenario in self._own(self._mods.scenarios):
            if scenario.lesson is not None:
                yield f"{key}: not driven, since a lesson waits for a person"
                continue
            try:
                run = self._mods.start(key)
                ending = run.finish()
            except InputError as error:
                self._notes.append(self._at_fault(file, error))
                continue
            self._notes.extend(run.diagnostics)
            self._notes.extend(Diagnostic(str(file), fault) for fault in _faults_of(run, ending))
            yield f"{key}: {ending} ({run.simulation.time:.0f} s, {run.score} points)"

    def findings(self) -> list[Diagnostic]:
        # A broken manifest is met again among the neighbours, under another spelling of its path.
        own = {
            (Path(note.file).absolute(), note.line, note.column, note.message): note
            for note in reversed(self._notes)
            if self._is_own(Path(note.file))
        }.values()
        return sorted(own, key=lambda note: (note.file, note.line, note.column, note.message))

    def _is_own(self, path: Path) -> bool:
        return any(path.absolute().is_relative_to(target) for target in self._targets)

    def _own(self, shelf: Shelf[Item]) -> Iterator[tuple[str, Path, Item]]:
        for key, file in shelf.files.items():
            if self._is_own(file) and key in shelf:
                yield key, file, shelf[key]

    def _folders(self) -> None:
        for mod in (mod for mod in self._mods.loaded if self._is_own(mod.folder)):
            for entry in sorted(mod.folder.iterdir()):
                meant = nearest(entry.name, _CONTENT_FOLDERS, cutoff=0.8)
                if entry.is_dir() and meant and entry.name not in _CONTENT_FOLDERS:
                    message = f"this folder is not read; did you mean `{meant[0]}`?"
                    self._notes.append(Diagnostic(str(entry), message))

    def _models(self, mod: Mod) -> None:
        for file in files_of(mod.folder):
            if file.suffix.lower() not in (".gltf", ".glb") or is_lfs_pointer(file):
                continue
            try:
                misspelt = load_model(file, root=mod.folder).misspelt
                remarks = [f"`{uri}` should be spelt `{name}`" for uri, name in misspelt.items()]
            except InputError as error:
                remarks = [str(error).removeprefix(f"{file}: ")]
            self._notes.extend(Diagnostic(str(file), remark) for remark in remarks)

    def _lines(self) -> None:
        mods = self._mods
        for key, file, spec in self._own(mods.lines):
            findings = check_line(
                spec,
                track_types=mods.track_types,
                objects=mods.objects,
                signal_types=mods.signal_types,
                signal_models=mods.signal_models,
            )
            mods.report(file, [*findings, *stand_findings(spec, mods.objects.values())])
            mods.report(file, self._missing_noise(spec))
            self._attempt(file, partial(mods.line, key))
        for key, file, _ in self._own(mods.compositions):
            self._attempt(file, partial(mods.line, key))

    def _missing_noise(self, line: LineSpec) -> Iterator[Finding]:
        for index, source in enumerate(line.heights):
            try:
                if source.is_noise:
                    noise_file(source, self._mods.asset)
            except InputError as error:
                yield Finding("MissingNoise", ("heights", index, "path"), str(error))

    def _start(self, scenario: str | None = None, day: str | None = None) -> None:
        self._notes.extend(self._mods.start(scenario, day=day).diagnostics)

    def _attempt(self, file: Path, work: Callable[[], object]) -> None:
        try:
            work()
        except InputError as error:
            self._notes.append(self._at_fault(file, error))

    def _at_fault(self, file: Path, error: InputError) -> Diagnostic:
        if isinstance(error, FileError) and self._is_own(Path(error.diagnostic.file)):
            return error.diagnostic
        return Diagnostic(str(file), str(error), severity="error")


def _faults_of(run: Run, ending: str) -> Iterator[str]:
    """They are warnings, since a person may well manage what the AI does not."""
    report = run.report()
    if not run.success:
        yield f"the AI did not win it: {ending}"
    yield from (stall["text"] for stall in report["stalls"])
    for index, train in enumerate(report["trains"]):
        name = f"train {train['number'] or index}"
        for cause in train["forced_braking_causes"]:
            yield f"{name} had a forced braking: {cause}"
        if train["signals_passed_at_stop"]:
            yield f"{name} passed a signal at stop"
        if train["collisions"]:
            yield f"{name} had a collision"
        for stop in train["stops"]:
            if stop["delay_s"] > _LATE:
                yield f"{name} reached {stop['name']} {stop['delay_s']:.0f} s late"
