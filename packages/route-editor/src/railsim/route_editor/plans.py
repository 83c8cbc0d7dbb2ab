"""The timetable and scenarios of the open line, which share its undo and are saved with it."""

import os
import re
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

import msgspec
from msgspec.structs import replace

from railsim.content import (
    FileError,
    LineSpec,
    Manifest,
    Source,
    atomic_writer,
    dumps,
    load_spec,
    loads,
    save_spec,
)
from railsim.content.editing import Follower
from railsim.editor_ui import Document
from railsim.i18n import translate
from railsim.mod_runtime.discovery import default_folders
from railsim.route_editor.moving import Move, unused
from railsim.schema import InputError, Spec
from railsim.schema.file_names import on_disk, spelt
from railsim.sim_core.operations import Day, Scenario, Service, Timetable

_INDEXED = ("nodes", "edges", "signals", "routes")
_KINDS: dict[str, type[Spec]] = {"Day": Day, "Scenario": Scenario, "Timetable": Timetable}


class Plans(NamedTuple):
    """`files` are the other days, the scenarios and their timetables in the line's mod."""

    day: Day | None = None
    files: Mapping[Path, Spec] = {}

    @property
    def services(self) -> tuple[Service, ...]:
        return self.day.services if self.day else ()


class _Packed(msgspec.Struct):
    """`Plans` as RON texts. Each of the `files` has its kind before its text."""

    day: str | None
    files: dict[bytes, tuple[str, str]]
    version: int = 1


class Home(NamedTuple):
    """The mod that a line's file lies in."""

    folder: Path
    id: str
    stem: str

    @property
    def line_id(self) -> str:
        return f"{self.id}:{spelt(self.stem)}"


def mod_id_from(name: str) -> str:
    plain = name.lower().translate(str.maketrans({"ä": "ae", "ö": "oe", "ü": "ue", "ß": "ss"}))
    word = re.sub(r"[^a-z0-9-]+", "_", plain).strip("_-")[:60]
    return word if word not in ("", "builtin") else "my_line"


def home_of(path: Path | None) -> Home | None:
    if path and path.parent.name == "lines":
        with suppress(FileError):
            folder = path.parent.parent
            return Home(folder, load_spec(folder / "mod.ron", Manifest).id, path.stem)
    return None


def mod_folders_for(path: Path | None, named: Sequence[Path] | None) -> list[Path]:
    """The mod that the file lies in, and then the named folders or else the usual ones."""
    home = home_of(path.absolute() if path else None)
    usual = [folder.absolute() for folder in named or default_folders()]
    return [home.folder, *usual] if home else usual


def make_folder(folder: Path) -> None:
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise FileError(str(folder), f"cannot make the folder: {error.strerror}") from None


class PlanKeeper:
    """Keeps the `plans` true to the document's line, through edits, undo and redo."""

    def __init__(self, document: Document[LineSpec], warn: Callable[[str], None]) -> None:
        self._document, self._warn = document, warn
        self._path = document.path
        self.home = home_of(document.path)
        self._sources: dict[Path, Source[Any]] = {}
        # Of copies that are yet to be written, so that they keep their comments.
        self._originals: dict[Path, Source[Any]] = {}
        self._day_file = self._usual_day_file()
        self.plans = self._read()
        # Only the states on both sides of a change of the plans. The rest follow from those.
        self._known: dict[int, tuple[LineSpec, Plans]] = {}
        if document.is_modified and document.path and self._sources:
            # Recovered work: the files on disk belong to the line as it was last saved.
            with suppress(InputError):
                self.follow(load_spec(document.path, LineSpec))

    def _usual_day_file(self) -> Path | None:
        if self.home:
            return self.home.folder / "days" / f"{self.home.stem}.ron"
        return self._path and self._path.with_suffix(".day.ron")

    def _load(self, file: Path, spec_type: type[Spec]) -> Any:
        try:
            self._sources[file] = Source.read(file, spec_type)
        except FileError as error:
            self._warn(str(error))
            return None
        return self._sources[file].spec

    def _read(self) -> Plans:
        if not self.home:
            file = self._day_file
            return Plans(self._load(file, Day) if file and file.is_file() else None)
        home, files = self.home, dict[Path, Any]()
        for folder, spec_type in (("days", Day), ("scenarios", Scenario)):
            for file in sorted((home.folder / folder).glob("*.ron")):
                if (spec := self._load(file, spec_type)) and spec.line == home.line_id:
                    files[file] = spec
        for spec in list(files.values()):
            for key in (
                getattr(spec, "timetable", None),
                *(each.timetable for each in spec.consists),
            ):
                mod, _, stem = (key or "").partition(":")
                file = home.folder / "timetable" / f"{on_disk(Path(stem).name)}.ron"
                if mod == home.id and file.is_file() and (timetable := self._load(file, Timetable)):
                    files[file] = timetable
        days = [file for file, spec in files.items() if isinstance(spec, Day)]
        if not days:
            return Plans(None, files)
        self._day_file = self._day_file if self._day_file in days else days[0]
        return Plans(files.pop(self._day_file), files)

    def edit(self, label: str, plans: Plans) -> None:
        """A step of the document's undo in which only the plans change."""
        if plans != self.plans:
            before = self._document.value
            self._document.edit(label, replace(before), even_if_equal=True)
            self._note(before, plans)

    def _note(self, before: LineSpec, plans: Plans) -> None:
        after = self._document.value
        self._known |= {id(before): (before, self.plans), id(after): (after, plans)}
        self.plans = plans

    def follow(self, before: LineSpec) -> None:
        """The document has gone on from that state."""
        line, (day, files) = self._document.value, self.plans
        if id(line) in self._known:
            self.plans = self._known[id(line)][1]
        elif (day or files) and any(getattr(line, k) is not getattr(before, k) for k in _INDEXED):
            with suppress(InputError):
                follower = Follower(before, line)
                followed = {file: follower.spec(spec) or spec for file, spec in files.items()}
                if (plans := Plans(day and follower.spec(day), followed)) != self.plans:
                    self._note(before, plans)

    def packed(self) -> bytes:
        """The plans for a recovery copy."""
        day, files = self.plans
        texts = {
            os.fsencode(file): (type(spec).__name__, dumps(spec)) for file, spec in files.items()
        }
        return msgspec.msgpack.encode(_Packed(dumps(day) if day else None, texts))

    def unpack(self, data: bytes) -> None:
        """Take the plans of a recovery copy. If it is damaged, those on disk stay."""
        try:
            packed = msgspec.msgpack.decode(data, type=_Packed)
            day, files = packed.day, packed.files
            self.plans = Plans(
                loads(day, Day) if day else None,
                {
                    Path(os.fsdecode(file)): loads(text, _KINDS[kind])
                    for file, (kind, text) in files.items()
                },
            )
        except (msgspec.DecodeError, InputError, KeyError) as error:
            self._warn(translate("route-plans-lost", cause=str(error)))
        else:
            self._known = {}

    def save(self) -> Path | None:
        """Write what has changed, beside the line. A folder called `lines` becomes a mod.

        Outside a mod there can be no scenarios. Gives the folder in which changed ones are kept.
        """
        path, kept = self._document.path, None
        assert path
        manifest = path.parent.parent / "mod.ron"
        if path.parent.name == "lines" and not manifest.exists():
            name = self._document.value.name
            save_spec(manifest, Manifest(id=mod_id_from(manifest.parent.name), name=name))
        if path != self._path or home_of(path) != self.home:
            home = home_of(path)
            kept = None if home else self._set_aside(path.with_suffix(".scenarios"))
            self._path = path
            self._move_to(home)
        day, files = self.plans
        for file, spec in files.items():
            self._write(file, spec)
        assert self._day_file
        if day is None and self._owns(self._day_file):
            day = replace(self._sources[self._day_file].spec, services=())
        if day:
            while self._day_file.exists() and not self._owns(self._day_file):
                self._day_file = self._day_file.with_stem(f"{self._day_file.stem}_new")
            self._write(self._day_file, replace(day, line=self.home and self.home.line_id))
        return kept

    def _set_aside(self, folder: Path) -> Path | None:
        changed = {f: spec for f, spec in self.plans.files.items() if not self._is_saved(f, spec)}
        for file, spec in changed.items():
            self._write(unused(folder / file.parent.name / file.name), spec)
        return folder if changed else None

    def _move_to(self, home: Home | None) -> None:
        """The files that are left behind stay as they are, and the new mod gets copies."""
        old, self.home = self.home, home
        self._day_file, sources, self._sources = self._usual_day_file(), self._sources, {}
        states = (self.plans, *(plans for _, plans in self._known.values()))
        files = {file for plans in states for file in plans.files}
        move = (
            Move(files, old.id, home.folder, home.line_id, self._day_file) if old and home else None
        )

        def moved(plans: Plans) -> Plans:
            day, files = plans
            return Plans(day and move.spec(day), move.files(files)) if move else Plans(day)

        self.plans = moved(self.plans)
        self._known = {key: (line, moved(plans)) for key, (line, plans) in self._known.items()}
        places = move.places.items() if move else ()
        self._originals = {new: sources[file] for file, new in places if file in sources}

    def _is_saved(self, file: Path, spec: Spec) -> bool:
        return file in self._sources and self._sources[file].spec == spec

    def _owns(self, day_file: Path) -> bool:
        """Whether it is a day of this line, and not another's of the same name."""
        if day_file not in self._sources and day_file.is_file():
            self._load(day_file, Day)
        source = self._sources.get(day_file)
        return source is not None and source.spec.line == (self.home and self.home.line_id)

    def _write(self, file: Path, spec: Spec) -> None:
        if self._is_saved(file, spec):
            return
        source = self._sources.get(file) or self._originals.get(file)
        data = source.rewritten(spec) if source else dumps(spec).encode()
        written = Source(data, type(spec), file=str(file))
        make_folder(file.parent)
        with atomic_writer(file) as stream:
            stream.write(data)
        self._sources[file] = written
