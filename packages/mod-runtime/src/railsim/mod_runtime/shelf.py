"""The files of one content folder, from all mods, by id."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from pathlib import Path
from typing import TypeVar

from railsim.content import Diagnostic, FileError
from railsim.content.diagnostics import nearest
from railsim.mod_runtime.discovery import Mod, files_in
from railsim.schema import InputError
from railsim.schema.file_names import spelt

Item = TypeVar("Item")


class Shelf(Mapping[str, Item]):
    """A mapping of the files that load. Each is read when it is first asked for."""

    def __init__(self, noun: str, read: Callable[[Path], Item], notes: list[Diagnostic]) -> None:
        self.noun = noun
        self.files: dict[str, Path] = {}
        self._read = read
        self._notes = notes
        self._loaded: dict[str, Item | FileError] = {}

    def stock(self, mods: Iterable[Mod], folder: str, suffix: str = ".ron") -> "Shelf[Item]":
        """Take note of the files in that folder of each mod."""
        for mod in mods:
            for file in files_in(mod.folder / folder, suffix, self._notes):
                key = f"{mod.id}:{spelt(file.stem)}"
                if key in self.files:
                    message = f"it replaces {self.files[key]}, which is also `{key}`"
                    self._notes.append(Diagnostic(str(file), message))
                self.files[key] = file
        return self

    def require(self, key: str) -> Item:
        """Raises the error of a broken file, or one that lists the nearest ids."""
        if key not in self.files:
            raise InputError(unknown_id(self.noun, key, self.files))
        item = self._load(key)
        if isinstance(item, FileError):
            raise item
        return item

    def __getitem__(self, key: str) -> Item:
        if key not in self.files or isinstance(item := self._load(key), FileError):
            raise KeyError(key)
        return item

    def __iter__(self) -> Iterator[str]:
        return (key for key in sorted(self.files) if key in self)

    def __len__(self) -> int:
        return sum(1 for _ in self)

    def _load(self, key: str) -> Item | FileError:
        if key not in self._loaded:
            try:
                self._loaded[key] = self._read(self.files[key])
            except FileError as error:
                self._loaded[key] = error
                self._notes.append(error.diagnostic)
        return self._loaded[key]


def unknown_id(noun: str, key: str, known: Iterable[str]) -> str:
    """A message that names the known ids nearest to an unknown one."""
    ids = sorted(known)
    stem = key.rpartition(":")[2].lower()
    same_stem = [other for other in ids if other.partition(":")[2].lower() == stem]
    closest = list(dict.fromkeys(same_stem + nearest(key, ids, count=3, cutoff=0.0)))[:3]
    if not closest:
        return f"unknown {noun} `{key}`; no mod has any"
    return f"unknown {noun} `{key}`; the nearest are {', '.join(closest)}"
