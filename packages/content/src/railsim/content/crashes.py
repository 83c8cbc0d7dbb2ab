"""What a program leaves behind when it meets an error that nobody foresaw."""

import platform
import shlex
import sys
import tempfile
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import datetime
from importlib.metadata import version
from pathlib import Path

from platformdirs import user_data_path

from railsim.i18n import translate
from railsim.schema import InputError
from railsim.schema.file_names import readable

_SECRET_FLAG = "--password"


@contextmanager
def keeping_a_replay(write: Callable[[Path], object]) -> Iterator[None]:
    """At an unexpected error, `write` is told where to put a replay that leads up to it."""
    try:
        yield
    except (InputError, BrokenPipeError):
        raise
    except Exception as error:
        try:
            write(path := _new_file(".replay"))
        except Exception as second:
            error.add_note(translate("crash-no-replay", reason=repr(second)))
        else:
            if path.exists():
                error.add_note(translate("crash-replay", file=str(path)))
        raise


def report_crash(program: str, error: Exception) -> None:
    """Write the log, and say on stderr where it is. If it cannot be written, it goes there."""
    facts = (
        f"{program} {version('railsim-content')}, Python {platform.python_version()}, "
        f"{platform.platform()}\n{shlex.join(_without_secrets(sys.argv[1:]))}\n\n"
    )
    log = facts + "".join(traceback.format_exception(error))
    lines = [f"{program}: {translate('crash-happened', error=f'{type(error).__name__}: {error}')}"]
    try:
        (path := _new_file(".log")).write_text(log, encoding="utf-8", errors="backslashreplace")
    except OSError:
        lines.append(log)
    else:
        lines += [translate("crash-log", file=str(path)), *getattr(error, "__notes__", ())]
    print(*map(readable, lines), sep="\n", file=sys.stderr)


def _without_secrets(words: list[str]) -> Iterator[str]:
    """A log is meant to be passed on."""
    for before, word in zip(["", *words], words, strict=False):
        yield "…" if before == _SECRET_FLAG or word.startswith(f"{_SECRET_FLAG}=") else word


def _new_file(suffix: str) -> Path:
    folder = user_data_path("railsim", appauthor=False) / "crashes"
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError:
        folder = Path(tempfile.mkdtemp(prefix="railsim-crash-"))
    return folder / f"{datetime.now():%Y-%m-%d_%H.%M.%S.%f}{suffix}"
