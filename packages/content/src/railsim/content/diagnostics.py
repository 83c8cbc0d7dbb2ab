"""Messages about files: where, how bad, and what to do."""

from collections.abc import Iterable
from dataclasses import dataclass
from difflib import get_close_matches
from typing import Literal

from railsim.schema import InputError
from railsim.schema.file_names import readable

Severity = Literal["error", "warning"]
KeyPath = tuple[str | int, ...]
"""The keys and list positions that lead from the top of a file to one value."""


@dataclass(frozen=True, slots=True)
class Diagnostic:
    """One message. `line` and `column` count from 1, and are 0 where it is about a whole file."""

    file: str
    message: str
    line: int = 0
    column: int = 0
    severity: Severity = "warning"

    def __str__(self) -> str:
        place = f":{self.line}:{self.column}" if self.line else ""
        return readable(f"{self.file}{place}: {self.message}")


class FileError(InputError):
    """A file that is refused."""

    def __init__(self, file: str, message: str, line: int = 0, column: int = 0) -> None:
        super().__init__(file, message, line, column)
        self.diagnostic = Diagnostic(file, message, line, column, "error")

    def __str__(self) -> str:
        return str(self.diagnostic)


class PathError(InputError):
    """A refusal of one value inside a spec. Whoever knows the file turns it into a `FileError`."""

    def __init__(self, path: KeyPath, message: str) -> None:
        super().__init__(path, message)
        self.path = path
        self.message = message

    def __str__(self) -> str:
        return self.message


@dataclass(frozen=True, slots=True)
class Finding:
    """Something doubtful in a spec. `kind` names the rule, and `path` leads to the item."""

    kind: str
    path: KeyPath
    message: str

    def __str__(self) -> str:
        where = f"{spell_path(self.path)}: " if self.path else ""
        return f"{where}{self.message} [{self.kind}]"


def spell_path(path: KeyPath) -> str:
    """`("edges", 2, "speed")` as `edges[2].speed`."""
    return "".join(f"[{key}]" if isinstance(key, int) else f".{key}" for key in path).lstrip(".")


def nearest(word: str, known: Iterable[str], count: int = 1, cutoff: float = 0.6) -> list[str]:
    """The known words most like a misspelt one, best first."""
    by_lower_case = {name.lower(): name for name in known}
    matches = get_close_matches(word.lower()[:200], by_lower_case, count, cutoff)
    return [by_lower_case[match] for match in matches]


def suggestion(word: str, known: Iterable[str]) -> str:
    """A tail for a message that names the nearest known word, or nothing."""
    matches = nearest(word, known)
    return f"; did you mean `{matches[0]}`?" if matches else ""
