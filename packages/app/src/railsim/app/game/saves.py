"""The player's saved games."""

import contextlib
import itertools
import zlib
from dataclasses import dataclass
from datetime import datetime
from enum import Enum
from functools import cached_property
from pathlib import Path

from platformdirs import user_data_path

from railsim.mod_runtime import SaveSummary, summary_of_save
from railsim.schema import InputError
from railsim.schema.file_names import on_disk

_SUFFIX = ".save"
_AUTOSAVES = 3


class SaveKind(Enum):
    """`saved-<value>` words it."""

    Manual = "manual"
    Quick = "quick"
    Auto = "auto"


@dataclass
class Saved:
    file: Path
    written: datetime

    @property
    def kind(self) -> SaveKind:
        prefix = self.file.stem.partition("-")[0]
        return next((kind for kind in SaveKind if kind.value == prefix), SaveKind.Manual)

    @cached_property
    def summary(self) -> SaveSummary | InputError:
        try:
            return summary_of_save(self.file)
        except InputError as error:
            return error

    @property
    def name(self) -> str:
        known = self.summary.name if isinstance(self.summary, SaveSummary) else ""
        return known or self.file.stem


def default_folder() -> Path:
    return user_data_path("railsim", appauthor=False) / "saves"


def latest_first(folder: Path, suffix: str) -> list[tuple[Path, datetime]]:
    """The files of one kind, and when each was written."""
    found = []
    for file in folder.glob(f"*{suffix}"):
        with contextlib.suppress(OSError):
            found.append((file, file.stat().st_mtime))
    found.sort(key=lambda each: -each[1])
    return [(file, datetime.fromtimestamp(time)) for file, time in found]


def make_folder(folder: Path) -> None:
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(f"{folder}: it cannot be made: {error.strerror}") from None


def dated_file(folder: Path, name: str, ending: str) -> Path:
    """One that is not there yet, called by `name` and the time."""
    stem = f"{on_disk(name)} {datetime.now():%Y-%m-%d %H.%M.%S}".strip()
    stems = (stem if n == 1 else f"{stem} ({n})" for n in itertools.count(1))
    return next(file for each in stems if not (file := folder / f"{each}{ending}").exists())


class Saves:
    """One quick save, the three latest autosaves of each run, and any number from the menu."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder

    def listed(self) -> list[Saved]:
        """The latest first."""
        return [Saved(*each) for each in latest_first(self.folder, _SUFFIX)]

    @property
    def quick(self) -> Path:
        return self.folder / f"{SaveKind.Quick.value}{_SUFFIX}"

    def next_file(self, kind: SaveKind, run_name: str = "") -> Path:
        make_folder(self.folder)
        if kind == SaveKind.Quick:
            return self.quick
        if kind == SaveKind.Auto:
            stem = f"auto-{zlib.crc32(run_name.encode()):08x}"
            slots = [self.folder / f"{stem}-{n}{_SUFFIX}" for n in range(1, _AUTOSAVES + 1)]
            return min(slots, key=lambda file: file.stat().st_mtime if file.exists() else 0)
        return dated_file(self.folder, "", _SUFFIX)
