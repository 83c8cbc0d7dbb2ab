"""The player's saved worlds, which lie beside the saved games."""

import re
from datetime import datetime
from pathlib import Path
from typing import Final

from railsim.app.game.saves import Saves, dated_file, latest_first, make_folder

WORLD_SUFFIX: Final = ".world"
_AUTO: Final = " auto"


def worlds_folder(saves: Saves) -> Path:
    return saves.folder.parent / "worlds"


def saved_worlds(saves: Saves) -> list[tuple[Path, datetime]]:
    """The latest first."""
    return latest_first(worlds_folder(saves), WORLD_SUFFIX)


def is_an_autosave(file: Path) -> bool:
    return file.stem.endswith(_AUTO)


def new_file(saves: Saves, name: str, *, is_automatic: bool) -> Path:
    folder = worlds_folder(saves)
    make_folder(folder)
    portable = re.sub(r"[^\w -]", "", name)[:40]
    return dated_file(folder, portable, _AUTO * is_automatic + WORLD_SUFFIX)
