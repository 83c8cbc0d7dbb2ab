"""What an editor remembers between starts."""

import json
import os
from contextlib import suppress
from itertools import count
from pathlib import Path
from typing import Any

import msgspec
from platformdirs import user_config_path

from railsim.content import FileError, atomic_writer, read_text

_RECENT_FILES = 10


def preferences_file(program: str) -> Path:
    return user_config_path("railsim", appauthor=False) / f"{program}.json"


def set_aside(file: Path) -> Path:
    """Give a file a name that no other has. Raises `OSError`."""
    names = (file.with_name(f"{file.name}.{number}.bak") for number in count(1))
    return file.rename(next(name for name in names if not os.path.lexists(name)))


class Preferences(msgspec.Struct):
    """`layout` is in Dear ImGui's own format. `extras` is for the program's own JSON values."""

    version: int = 1
    language: str | None = None
    recent: list[str] = []
    window: tuple[int, int] | None = None
    layout: str = ""
    shown_panels: dict[str, bool] = {}
    extras: dict[str, Any] = {}

    @classmethod
    def load(cls, file: Path) -> "Preferences":
        """Nothing in them is worth refusing to start for."""
        try:
            return cls.read(file)
        except FileError:
            return cls()

    @classmethod
    def read(cls, file: Path) -> "Preferences":
        """The defaults if there is no file yet. Raises `FileError` for one that cannot be used."""
        if not os.path.lexists(file):
            return cls()
        text = read_text(file)
        try:
            return msgspec.convert(json.loads(text), cls)
        except (ValueError, RecursionError, msgspec.ValidationError) as error:
            raise FileError(str(file), str(error)) from None

    def save(self, file: Path) -> None:
        with suppress(OSError, FileError):
            file.parent.mkdir(parents=True, exist_ok=True)
            with atomic_writer(file) as stream:
                # Unlike msgspec's, this encoder takes a path that is not UTF-8.
                stream.write(json.dumps(msgspec.to_builtins(self), indent=2).encode())

    def note_recent(self, path: Path) -> None:
        others = [other for other in self.recent if other != str(path)]
        self.recent = [str(path), *others][:_RECENT_FILES]
