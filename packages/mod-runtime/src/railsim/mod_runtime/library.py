"""The content of the loaded mods, by id."""

import os
from collections.abc import Collection, Iterable, Iterator
from pathlib import Path
from typing import Any, TypeVar

from railsim.content import (
    Character,
    Composition,
    Diagnostic,
    FileError,
    Finding,
    Line,
    LineSpec,
    SceneryObject,
    SignalModel,
    compile_line,
    compose,
    load_spec,
    parse_ron,
    read_text,
)
from railsim.content.diagnostics import PathError
from railsim.content.files import MEGABYTE
from railsim.content.line import Offsets
from railsim.content.rule_check import check_references
from railsim.content.specs import locate, refusal
from railsim.content.terrain import read_noise
from railsim.mod_runtime.assets import resolve_asset
from railsim.mod_runtime.discovery import Mod, discover, files_in
from railsim.mod_runtime.references import broken_references
from railsim.mod_runtime.shelf import Shelf, unknown_id
from railsim.schema import InputError, Spec
from railsim.sim_core.blocks import BlockPreset, bake
from railsim.sim_core.blocks.diagram import BakeError
from railsim.sim_core.operations import Day, Scenario, Timetable
from railsim.sim_core.signalling import SignalType
from railsim.sim_core.vehicle.spec import MAX_DRIVES, VehicleSpec
from railsim.track_model import TrackType

SCRIPT_LIMIT = MEGABYTE
# A line with its scenery can take seconds to read, which only a run on it should pay.
_LARGEST_READ_AT_ONCE = MEGABYTE // 4

SpecType = TypeVar("SpecType", bound=Spec)
IdOrFile = str | os.PathLike[str]


class Library:
    """Every content folder is a mapping from id to spec, such as `.vehicles["builtin:br101"]`.

    A broken file is left out of its mapping, with an entry in `diagnostics`. The methods that
    fetch one item raise `InputError`, with the file's error or the nearest ids. Small files are
    read at once, of all mods or of those in the folders `preload`, and the rest when asked for.
    """

    def __init__(
        self,
        folders: Iterable[str | os.PathLike[str]],
        *,
        enable: Collection[Path] = (),
        preload: Collection[Path] | None = None,
    ) -> None:
        self.diagnostics: list[Diagnostic] = []
        self.found: tuple[Mod, ...] = tuple(discover(folders, self.diagnostics, enable))
        self.loaded = tuple(mod for mod in self.found if mod.manifest.enabled)
        self.shelves: list[Shelf[Any]] = []
        self._compiled: dict[str, Line] = {}
        self.block_presets = self._read_presets()
        self.vehicles = self._shelf("vehicle", "vehicles", VehicleSpec)
        self.lines = self._shelf("line", "lines", LineSpec)
        self.compositions = self._shelf("composition", "compositions", Composition)
        self.scenarios = self._shelf("scenario", "scenarios", Scenario)
        self.days = self._shelf("day", "days", Day)
        self.timetables = self._shelf("timetable", "timetable", Timetable)
        self.signal_types = self._shelf("signal type", "signals", SignalType)
        self.signal_models = self._shelf("signal model", "signal_models", SignalModel)
        self.track_types = self._shelf("track type", "track_types", TrackType)
        self.objects = self._shelf("object", "objects", SceneryObject)
        self.characters = self._shelf("character", "characters", Character)
        self.scripts = Shelf("script", _read_script, self.diagnostics)
        self.scripts.stock(self.loaded, "scripts", ".lua")
        self.terrains = Shelf("terrain", read_noise, self.diagnostics)
        self.shelves.append(self.terrains.stock(self.loaded, "terrain", ".noise"))
        for shelf in self.shelves:
            for key, file in shelf.files.items():
                is_wanted = preload is None or file.parent.parent in preload
                if is_wanted and file.stat().st_size <= _LARGEST_READ_AT_ONCE:
                    shelf.get(key)

    @property
    def warnings(self) -> list[str]:
        """All that was wrong with the files read so far, one line each."""
        return list(dict.fromkeys(map(str, self.diagnostics)))

    def vehicle(self, source: IdOrFile) -> VehicleSpec:
        """A vehicle by id or from a file, with its block diagram baked."""
        return self._fetch(self.vehicles, source, VehicleSpec)[0]

    def scenario(self, source: IdOrFile) -> Scenario:
        """A scenario by id or from a file."""
        return self._fetch(self.scenarios, source, Scenario)[0]

    def day(self, source: IdOrFile) -> Day:
        """An operating day by id or from a file."""
        return self._fetch(self.days, source, Day)[0]

    def signal_model(self, source: IdOrFile) -> SignalModel:
        """A signal model by id or from a file."""
        return self._fetch(self.signal_models, source, SignalModel)[0]

    def line(self, source: IdOrFile) -> Line:
        """A line or composition, by id or from a file, compiled."""
        key = os.fspath(source)
        if key in self._compiled:
            return self._compiled[key]
        known = self.lines.files.keys() | self.compositions.files.keys()
        if key not in known and not names_a_file(source):
            raise InputError(unknown_id("line", key, known))
        line = self._composed(source) if self._is_composition(key) else self._plain_line(source)
        if key in known:
            self._compiled[key] = line
        return line

    def asset(self, path: str) -> Path:
        """The file of an asset path such as `example/assets/mast.gltf`."""
        file, remark = resolve_asset(path, self.loaded)
        if remark and not any(remark in note.message for note in self.diagnostics):
            self.diagnostics.append(Diagnostic(str(file), remark))
        return file

    def report(self, file: Path, findings: Iterable[Finding]) -> None:
        """Add findings on the spec in a file to `diagnostics`, each with its position."""
        self.diagnostics.extend(locate(file, findings))

    def _shelf(self, noun: str, folder: str, spec_type: type[SpecType]) -> Shelf[SpecType]:
        shelf = Shelf(noun, lambda file: self._read(file, spec_type), self.diagnostics)
        self.shelves.append(shelf)
        return shelf.stock(self.loaded, folder)

    def _read(self, file: Path, spec_type: type[SpecType]) -> SpecType:
        spec: Any = load_spec(file, spec_type, warnings=self.diagnostics)
        if isinstance(spec, VehicleSpec):
            spec = self._baked(spec, file)
        self.report(file, broken_references(spec, self))
        result: SpecType = spec
        return result

    def _baked(self, spec: VehicleSpec, file: Path) -> VehicleSpec:
        try:
            baked, findings = bake(spec, presets=self.block_presets)
        except BakeError as error:
            raise refusal(file, PathError(error.path, str(error))) from None
        errors = (finding for finding in findings if finding.severity == "error")
        self.report(file, (Finding(error.key, error.path, error.message) for error in errors))
        if len(baked.drives) > MAX_DRIVES:
            message = f"only the first {MAX_DRIVES} drives are fitted"
            self.report(file, [Finding("TooManyDrives", ("drives", MAX_DRIVES), message)])
        return baked

    def _read_presets(self) -> dict[str, BlockPreset]:
        presets: dict[str, BlockPreset] = {}
        for mod in self.loaded:
            for file, preset in self._presets_of(mod):
                key = f"{mod.id}:{preset.id}"
                if presets.setdefault(key, preset) is not preset:
                    message = f"an earlier file has the preset `{key}`, and wins"
                    self.diagnostics.append(Diagnostic(str(file), message))
        return presets

    def _presets_of(self, mod: Mod) -> Iterator[tuple[Path, BlockPreset]]:
        for file in files_in(mod.folder / "blocks", ".ron", self.diagnostics):
            try:
                yield file, load_spec(file, BlockPreset, warnings=self.diagnostics)
            except FileError as error:
                self.diagnostics.append(error.diagnostic)

    def _fetch(
        self, shelf: Shelf[SpecType], source: IdOrFile, spec_type: type[SpecType]
    ) -> tuple[SpecType, Path]:
        key = os.fspath(source)
        if key not in shelf.files and names_a_file(source):
            return self._read(Path(source), spec_type), Path(source)
        return shelf.require(key), shelf.files[key]

    def _is_composition(self, key: str) -> bool:
        if key in self.lines.files or key in self.compositions.files:
            return key not in self.lines.files
        text = read_text(key)
        value = parse_ron(text, file=key) if "modules" in text else None
        return isinstance(value, dict) and "modules" in value and "edges" not in value

    def _plain_line(self, source: IdOrFile) -> Line:
        spec, file = self._fetch(self.lines, source, LineSpec)
        railway = self._compile(spec, file).railway
        known = (self.track_types, self.objects, self.signal_types, self.signal_models)
        self.report(file, check_references(spec, *known))
        key = os.fspath(source)
        # A module read from its file is still the module that scenarios name by id.
        same = [name for name, other in self.lines.files.items() if other.samefile(file)]
        return Line(spec, railway, key, dict.fromkeys([key, *same], Offsets()))

    def _composed(self, source: IdOrFile) -> Line:
        composition, file = self._fetch(self.compositions, source, Composition)
        try:
            for index, module in enumerate(composition.modules):
                if module not in self.lines.files:
                    message = f"modules[{index}]: {unknown_id('line', module, self.lines.files)}"
                    raise PathError(("modules", index), message)
            composed = compose(composition, {key: self.line(key) for key in composition.modules})
        except PathError as error:
            raise refusal(file, error) from None
        self.report(file, composed.notes)
        railway = self._compile(composed.spec, file).railway
        return Line(composed.spec, railway, os.fspath(source), composed.offsets)

    def _compile(self, spec: LineSpec, file: Path) -> Line:
        try:
            return compile_line(spec, track_types=self.track_types, signal_types=self.signal_types)
        except PathError as error:
            raise refusal(file, error) from None


def _read_script(file: Path) -> str:
    return read_text(file, limit=SCRIPT_LIMIT)


def names_a_file(source: IdOrFile) -> bool:
    if not isinstance(source, str):
        return True
    looks_like_one = source.lower().endswith(".ron") or "/" in source or "\\" in source
    # Unlike Path.is_file, this does not raise for a name that no file can have.
    return looks_like_one or os.path.isfile(source)  # noqa: PTH113
