"""Asset paths, as files spell them, to files on disk."""

import os
import posixpath
import unicodedata
from collections.abc import Sequence
from pathlib import Path, PureWindowsPath

from railsim.mod_runtime.discovery import Mod
from railsim.schema import InputError
from railsim.schema.file_names import spelt

_SCHEME = "mods://"
_LFS_POINTER = b"version https://git-lfs"


def resolve_asset(asset: str, mods: Sequence[Mod]) -> tuple[Path, str]:
    """The file, and a remark if the path only works by our leniency. Raises `InputError`."""
    written = asset.removeprefix(_SCHEME)
    normal = posixpath.normpath(written.replace("\\", "/"))
    first, *rest = normal.split("/")
    outside = InputError(f"`{asset}` leaves the mods folder; start it with the mod's folder")
    if first in ("", "..") or PureWindowsPath(normal).drive or "\0" in normal:
        raise outside
    for mod in _candidates(first, mods):
        found = _find(mod.folder, rest)
        if found is None:
            continue
        real = found.resolve()
        if not any(real.is_relative_to(other.folder.resolve()) for other in (mod, *mods)):
            raise outside
        folder = first if first in (mod.id, _folder_name(mod)) else _folder_name(mod)
        exact = "/".join((folder, *map(spelt, found.relative_to(mod.folder).parts)))
        lenient = exact != posixpath.normpath(written)
        return found, f"`{asset}` should be spelt `{exact}`" if lenient else ""
    raise InputError(f"there is no file `{asset}` in the mods folder")


def is_lfs_pointer(file: Path) -> bool:
    """Whether a file is the stub that git leaves where Git LFS is not installed."""
    try:
        with file.open("rb") as stream:
            return stream.read(len(_LFS_POINTER)) == _LFS_POINTER
    except OSError:
        return False


def _folder_name(mod: Mod) -> str:
    return spelt(mod.folder.absolute().name)


def _folded(name: str) -> str:
    return unicodedata.normalize("NFC", name).casefold()


def _candidates(first: str, mods: Sequence[Mod]) -> list[Mod]:
    """By folder, as the format says; by id as well, so that renaming a folder does no harm."""
    by_folder = [mod for mod in mods if _folded(_folder_name(mod)) == _folded(first)]
    return by_folder + [mod for mod in mods if _folded(mod.id) == _folded(first)]


def _find(folder: Path, parts: Sequence[str]) -> Path | None:
    """Reads each folder, so that a wrong case is noticed on Windows too."""
    for part in parts:
        try:
            names = sorted(os.listdir(folder))  # noqa: PTH208 (a Path for each is slow)
        except OSError:
            return None
        alike = (
            [part] if part in names else [n for n in names if _folded(spelt(n)) == _folded(part)]
        )
        if not alike:
            return None
        folder /= alike[0]
    return folder if folder.exists() else None
