"""Finding mods and putting them in the order in which they load."""

import os
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from msgspec.structs import replace
from platformdirs import user_data_path

from railsim.content import BUILTIN_FOLDER, Diagnostic, FileError, Manifest, load_spec

MANIFEST = "mod.ron"
_PACKAGE = Path(__file__).resolve().parent
_PACKAGED_MODS = _PACKAGE / "shipped"


@dataclass(frozen=True, slots=True)
class Mod:
    """A folder with a `mod.ron`."""

    folder: Path
    manifest: Manifest

    @property
    def id(self) -> str:
        return self.manifest.id


def shipped_folder() -> Path:
    """The mods that come with railsim: inside the package, or at the top of a checkout."""
    return _PACKAGED_MODS if _PACKAGED_MODS.is_dir() else _PACKAGE.parents[4] / "mods"


def is_part_of_railsim(path: Path) -> bool:
    """Whether it lies inside the packages, where an update replaces it."""
    folders = (BUILTIN_FOLDER.resolve(), _PACKAGED_MODS)
    return any(path.resolve().is_relative_to(folder) for folder in folders)


def user_folder() -> Path:
    """Where mods are installed. It may not exist yet."""
    return user_data_path("railsim", appauthor=False) / "mods"


def default_folders() -> list[Path]:
    """`./mods`, the user's data folder and the shipped mods, as far as they exist."""
    folders = (Path("mods"), user_folder(), shipped_folder())
    distinct = {folder.resolve(): folder for folder in reversed(folders) if folder.is_dir()}
    return [folder for folder in folders if folder in distinct.values()]


def discover(
    folders: Iterable[str | os.PathLike[str]],
    notes: list[Diagnostic],
    enable: Collection[Path] = (),
) -> list[Mod]:
    """The built-in content, then the mods of the folders in load order, disabled ones included.

    A mod hides those of the same id in later folders. The mods in the folders `enable` count as
    enabled whatever they say.
    """
    builtin = Mod(BUILTIN_FOLDER, load_spec(BUILTIN_FOLDER / MANIFEST, Manifest))
    found: list[Mod] = []
    for folder in map(Path, folders):
        taken = {mod.id for mod in found}
        for mod in _mods_in(folder, notes):
            if folder in enable:
                mod = Mod(mod.folder, replace(mod.manifest, enabled=True))
            if mod.folder.resolve() == builtin.folder.resolve():
                continue
            if mod.id == builtin.id:
                message = f"the id `{mod.id}` is reserved; choose another"
                notes.append(Diagnostic(str(mod.folder / MANIFEST), message, severity="error"))
            elif mod.id not in taken:
                found.append(mod)
    return _ordered(builtin, found, notes)


def files_in(folder: Path, suffix: str, notes: list[Diagnostic]) -> list[Path]:
    """The files of one kind directly in a folder, by name, without hidden ones."""
    try:
        entries = _entries(folder)
    except FileError as error:
        notes.append(error.diagnostic)
        return []
    return [file for file in entries if file.suffix.lower() == suffix and file.is_file()]


def _entries(folder: Path) -> list[Path]:
    if not folder.is_dir():
        return []
    try:
        entries = [entry for entry in folder.iterdir() if not entry.name.startswith(".")]
    except OSError as error:
        raise FileError(str(folder), f"cannot read the folder: {error.strerror}") from None
    return sorted(entries, key=lambda entry: entry.name)


def _mods_in(folder: Path, notes: list[Diagnostic]) -> Iterator[Mod]:
    if not folder.is_dir():
        raise FileError(str(folder), "there is no such folder of mods")
    for candidate in [folder] if (folder / MANIFEST).is_file() else _entries(folder):
        # Unlike Path.is_file, this does not raise in a folder that we may not enter.
        if os.path.isfile(candidate / MANIFEST):  # noqa: PTH113
            try:
                yield Mod(candidate, load_spec(candidate / MANIFEST, Manifest, warnings=notes))
            except FileError as error:
                notes.append(error.diagnostic)


def _ordered(builtin: Mod, mods: list[Mod], notes: list[Diagnostic]) -> list[Mod]:
    waiting = sorted((mod for mod in mods if mod.manifest.enabled), key=lambda mod: mod.id)
    present = {builtin.id, *(mod.id for mod in waiting)}

    def warn(mod: Mod, message: str) -> None:
        notes.append(Diagnostic(str(mod.folder / MANIFEST), message))

    for mod in waiting:
        for needed in mod.manifest.depends:
            if needed not in present:
                state = "disabled" if any(other.id == needed for other in mods) else "missing"
                warn(mod, f"it depends on `{needed}`, which is {state}")
    ordered = [builtin]
    while waiting:
        pending = {mod.id: mod for mod in waiting}
        ready = next((mod for mod in waiting if not pending.keys() & mod.manifest.depends), None)
        if ready is None:
            ready = _in_a_cycle(waiting[0], pending)
            warn(ready, "its dependencies lead back to itself, so it loads before some of them")
        waiting.remove(ready)
        ordered.append(ready)
    return ordered + [mod for mod in mods if not mod.manifest.enabled]


def _in_a_cycle(mod: Mod, pending: dict[str, Mod]) -> Mod:
    """Every pending mod waits for another, so following them comes round to one already seen."""
    seen: list[Mod] = []
    while mod not in seen:
        seen.append(mod)
        mod = next(pending[needed] for needed in mod.manifest.depends if needed in pending)
    return mod
