"""What an editor remembers between starts."""

import json
from contextlib import suppress
from pathlib import Path
from typing import Any

import msgspec
from platformdirs import user_config_path

from railsim.content import FileError, atomic_writer, read_text

_RECENT_FILES = 10


def preferences_file(program: str) -> Path:
    return user_config_path("railsim", appauthor=False) / f"{program}.json"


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
            return msgspec.convert(json.loads(read_text(file)), cls)
        except (FileError, ValueError, RecursionError, msgspec.ValidationError):
            return cls()

    def save(self, file: Path) -> None:
        with suppress(OSError, FileError):
            file.parent.mkdir(parents=True, exist_ok=True)
            with atomic_writer(file) as stream:
                # Unlike msgspec's, this encoder takes a path that is not UTF-8.
                stream.write(json.dumps(msgspec.to_builtins(self), indent=2).encode())

    def note_recent(self, path: Path) -> None:
        others = [other for other in self.recent if other != str(path)]
        self.recent = [str(path), *others][:_RECENT_FILES]
