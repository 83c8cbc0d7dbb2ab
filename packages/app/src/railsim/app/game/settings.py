"""The player's settings, in a TOML file that may also be edited by hand."""

import math
import re
from dataclasses import dataclass, fields, replace
from enum import StrEnum
from pathlib import Path
from typing import Any

import tomlkit
from platformdirs import user_config_path
from tomlkit.exceptions import ParseError, TOMLKitError

from railsim.app.game.keymap import Keymap
from railsim.content import read_text, write_text
from railsim.i18n import LANGUAGES, translate
from railsim.schema import InputError
from railsim.world_render import AntiAliasing, Level, Quality, Upscaling, WindowMode

FORMAT_VERSION = 1
UNCAPPED_FPS = 250
_LARGEST_FILE = 64 * 1024
_MOST_BROKEN_LINES, _LONGEST_TYPED_LINE = 100, 200


class HudStep(StrEnum):
    Full = "Full"
    Reduced = "Reduced"
    Off = "Off"


@dataclass(frozen=True)
class Option:
    """`steps` are what the menu offers. The file may hold any number between the first and last.

    `setting-<key>` is its name and `setting-<key>-help` says what it does.
    """

    section: str
    key: str
    steps: tuple[Any, ...]

    def parsed(self, value: object) -> Any:
        """`None` if it is no value of this option."""
        first, last = self.steps[0], self.steps[-1]
        if isinstance(first, bool) or isinstance(value, bool):
            return value if type(value) is type(first) else None
        if isinstance(first, str):
            return next((one for one in self.steps if one.lower() == str(value).lower()), None)
        is_number = isinstance(value, int | float) and first <= value <= last
        return type(first)(value) if is_number else None

    def stepped(self, value: Any, way: int) -> Any:
        """A choice goes round; a number stops at its ends."""
        if isinstance(value, bool | str):
            return self.steps[(self.steps.index(value) + way) % len(self.steps)]
        beyond = [one for one in self.steps if (one - value) * way > 1e-6]
        return min(beyond, key=lambda one: abs(one - value), default=value)


def _numbers(first: float, last: float, step: float) -> tuple[float, ...]:
    return tuple(round(first + n * step, 2) for n in range(math.floor((last - first) / step + 1.5)))


_SWITCH, _LEVELS = (False, True), tuple(Level)
OPTIONS = {
    option.key: option
    for option in (
        Option("gameplay", "language", ("", *LANGUAGES)),
        Option("gameplay", "hud", tuple(HudStep)),
        Option("gameplay", "look_speed", _numbers(0.2, 3.0, 0.1)),
        Option("gameplay", "autosave_minutes", (0, 1, 2, 5, 10, 15, 30, 60)),
        Option("graphics", "window", tuple(WindowMode)),
        Option("graphics", "vsync", _SWITCH),
        Option("graphics", "max_fps", tuple(range(30, UNCAPPED_FPS + 1, 10))),
        Option("graphics", "view_distance", _numbers(1000.0, 12000.0, 500.0)),
        Option("graphics", "shadows", _SWITCH),
        Option("graphics", "shadow_quality", _LEVELS),
        Option("graphics", "bloom", _SWITCH),
        Option("graphics", "volumetric_clouds", _SWITCH),
        Option("graphics", "mist", _SWITCH),
        Option("graphics", "mist_quality", _LEVELS),
        Option("graphics", "texture_quality", _LEVELS),
        Option("graphics", "anti_aliasing", tuple(AntiAliasing)),
        Option("graphics", "aa_quality", _LEVELS),
        Option("graphics", "upscaling", tuple(Upscaling)),
        Option("graphics", "upscaling_quality", _LEVELS),
        Option("audio", "master", _numbers(0.0, 1.0, 0.05)),
    )
}
_DEFAULTS = {
    "language": "",
    "hud": HudStep.Full,
    "look_speed": 1.0,
    "autosave_minutes": 5,
    "window": WindowMode.Windowed,
    "vsync": True,
    "max_fps": UNCAPPED_FPS,
    "master": 0.8,
}
_GRAPHICS = tuple(field.name for field in fields(Quality) if field.name in OPTIONS)
_SECTIONS = {"controls", *(option.section for option in OPTIONS.values())}
_HEADING = re.compile(r"\s*\[\s*(\w+)\s*\]\s*(#.*)?")
_ENTRY = re.compile(r"\s*(\w+)\s*=\s*([^#]*?)\s*(#.*)?")


def default_file() -> Path:
    return user_config_path("railsim", appauthor=False) / "settings.toml"


class Settings:
    """Writing touches only what was changed, so comments and unknown keys survive.

    `quality` holds the graphics defaults. What could not be used of the file is in `problems`.
    """

    def __init__(self, file: Path, keymap: Keymap, quality: Quality) -> None:
        self.file, self.keymap, self._quality = file, keymap, quality
        self._defaults = _DEFAULTS | {key: getattr(quality, key) for key in _GRAPHICS}
        self._values: dict[str, Any] = dict(self._defaults)
        self._foreign_rows: list[str] = []
        self._broken_lines: list[int] = []
        self._refused: list[str] = []
        self._failure = ""
        try:
            self._take(self._read().unwrap())
        except InputError as error:
            self._failure = str(error)

    def __getitem__(self, key: str) -> Any:
        return self._values[key]

    @property
    def quality(self) -> Quality:
        return replace(self._quality, **{key: self._values[key] for key in _GRAPHICS})

    @property
    def problems(self) -> list[str]:
        file = str(self.file)
        return [
            *filter(None, [self._failure]),
            *(translate("settings-broken-line", file=file, line=n) for n in self._broken_lines),
            *(translate("settings-refused", file=file, entry=entry) for entry in self._refused),
        ]

    def set_for_now(self, key: str, value: Any) -> None:
        self._values[key] = value

    def set(self, key: str, value: Any) -> None:
        """It holds even if `InputError` then says that it cannot be stored."""
        self._values[key] = value
        self._write({(OPTIONS[key].section, key): str(value) if isinstance(value, str) else value})

    def store_bindings(self) -> None:
        rows = tomlkit.array().multiline(True)
        rows.extend([*self._foreign_rows, *self.keymap.rows()])
        self._write({("controls", "binds"): rows or None})

    def reset(self) -> None:
        """All but the bindings, which have a reset of their own."""
        self._values = dict(self._defaults)
        self._write({(option.section, key): None for key, option in OPTIONS.items()})

    def _read(self) -> tomlkit.TOMLDocument:
        """A line that is not TOML becomes a comment, so that the others still count."""
        exists = self.file.exists()
        lines = read_text(self.file, limit=_LARGEST_FILE).split("\n") if exists else []
        lines = [_as_toml(line) for line in lines]
        self._broken_lines = []
        for _ in range(_MOST_BROKEN_LINES):
            try:
                return tomlkit.parse("\n".join(lines))
            except (TOMLKitError, RecursionError) as error:
                reported = error.line if isinstance(error, ParseError) else len(lines)
                number = _first_broken_line(lines, reported)
                printable = "".join(filter(str.isprintable, lines[number - 1]))
                lines[number - 1] = f"# {printable}"
                self._broken_lines.append(number)
        raise InputError(f"{self.file}: it is not a TOML file; mend it or delete it")

    def _take(self, tables: dict[str, Any]) -> None:
        tables.pop("version", None)
        for section, table in tables.items():
            if not isinstance(table, dict):
                self._refused.append(section)
                continue
            for key, value in table.items():
                option = OPTIONS.get(key)
                parsed = option.parsed(value) if option and option.section == section else None
                if parsed is not None:
                    self._values[key] = parsed
                elif (section, key) == ("controls", "binds") and isinstance(value, list):
                    self._foreign_rows = [r for r in map(str, value) if not self.keymap.take_row(r)]
                    self._refused += [f"binds: {row}" for row in self._foreign_rows]
                else:
                    self._refused.append(f"[{section}] {key} = {value!r}")

    def _write(self, changes: dict[tuple[str, str], Any]) -> None:
        # Read anew, since the file may have been edited while the game ran.
        document = self._read()
        if "version" not in document:
            document["version"] = FORMAT_VERSION
        for (section, key), value in changes.items():
            if not isinstance(document.get(section), dict):
                if value is None:
                    continue
                document.pop(section, None)
                document[section] = tomlkit.table()
            table: Any = document[section]
            if value is None:
                table.pop(key, None)
            else:
                table[key] = value
        try:
            self.file.parent.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise InputError(f"{self.file}: its folder cannot be made: {error.strerror}") from None
        write_text(self.file, tomlkit.dumps(document))


def _as_toml(line: str) -> str:
    """Mends what people type for one of our options: capitals, decimal commas, other quotes."""
    if len(line) > _LONGEST_TYPED_LINE:
        return line
    if (heading := _HEADING.fullmatch(line)) and heading[1].lower() in _SECTIONS:
        return line.replace(heading[1], heading[1].lower(), 1)
    if not (entry := _ENTRY.fullmatch(line)):
        return line
    key, value = entry[1].lower(), entry[2]
    if key not in (*OPTIONS, "binds", "version"):
        return line
    bare = value.strip("\"'„“”")
    if key in OPTIONS and isinstance(OPTIONS[key].steps[0], str):
        value = f'"{bare}"' if bare.isalpha() else value
    elif re.fullmatch(r"true|false|[0-9]+([.,][0-9]{1,2})?", bare.lower()):
        value = bare.lower().replace(",", ".")
    return (
        f"{key} = {value} {entry[3] or ''}".rstrip() if (key, value) != entry.groups()[:2] else line
    )


def _first_broken_line(lines: list[str], reported: int) -> int:
    """The parser may notice late, so this finds the line after the longest start that parses."""
    for count in range(min(reported, len(lines)) - 1, 0, -1):
        try:
            tomlkit.parse("\n".join(lines[:count]))
        except (TOMLKitError, RecursionError):
            continue
        return count + 1
    return 1
