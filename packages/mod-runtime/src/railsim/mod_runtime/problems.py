"""What is wrong with one mod, as far as reading its files shows."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from railsim.content import Diagnostic, FileError
from railsim.mod_runtime.assets import is_lfs_pointer
from railsim.mod_runtime.discovery import Mod
from railsim.mod_runtime.installing import files_of
from railsim.mod_runtime.library import Library

_LARGEST_LFS_POINTER = 1024


def problems_of(mod: Mod, found: Sequence[Mod]) -> list[Diagnostic]:
    """From the files as they are now, and as if the mod were enabled."""
    folders = [each.folder for each in found if each.folder.is_dir()]
    library = Library(folders, enable=[mod.folder], preload=[mod.folder])
    own = [note for note in library.diagnostics if Path(note.file).is_relative_to(mod.folder)]
    notes = dict.fromkeys([*own, *lfs_pointers(mod, own)])
    return sorted(notes, key=lambda note: (note.severity != "error", note.file, note.line))


def lfs_pointers(mod: Mod, known: Sequence[Diagnostic]) -> Iterator[Diagnostic]:
    """Those that no message names yet, such as the textures of a model."""
    named = " ".join(note.message for note in known if "Git LFS" in note.message)
    try:
        for file in files_of(mod.folder):
            is_small = file.is_file() and file.stat().st_size <= _LARGEST_LFS_POINTER
            path = file.relative_to(mod.folder).as_posix()
            if is_small and f"/{path}`" not in named and is_lfs_pointer(file):
                yield Diagnostic(str(file), "this is a Git LFS pointer; run `git lfs pull`")
    except FileError as error:
        yield error.diagnostic
