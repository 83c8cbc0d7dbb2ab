"""The player's saved worlds, which lie beside the saved games."""

import contextlib
import itertools
import re
from datetime import datetime
from pathlib import Path
from typing import Final

from railsim.app.game.saves import Saves
from railsim.schema import InputError

WORLD_SUFFIX: Final = ".world"
_AUTO: Final = " auto"


def worlds_folder(saves: Saves) -> Path:
    return saves.folder.parent / "worlds"


def saved_worlds(saves: Saves) -> list[tuple[Path, datetime]]:
    """The latest first."""
    found = []
    for file in worlds_folder(saves).glob(f"*{WORLD_SUFFIX}"):
        with contextlib.suppress(OSError):
            found.append((file, datetime.fromtimestamp(file.stat().st_mtime)))
    return sorted(found, key=lambda each: each[1], reverse=True)


def is_an_autosave(file: Path) -> bool:
    return file.stem.endswith(_AUTO)


def new_file(saves: Saves, name: str, *, is_automatic: bool) -> Path:
    folder = worlds_folder(saves)
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(f"{folder}: it cannot be made: {error.strerror}") from None
    portable = re.sub(r"[^\w -]", "", name)[:40]
    stem = f"{portable} {datetime.now():%Y-%m-%d %H.%M.%S}".strip()
    stems = (stem if n == 1 else f"{stem} ({n})" for n in itertools.count(1))
    files = (folder / f"{each}{_AUTO * is_automatic}{WORLD_SUFFIX}" for each in stems)
    return next(file for file in files if not file.exists())
