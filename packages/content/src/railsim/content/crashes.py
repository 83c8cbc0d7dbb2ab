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


def report_crash(program: str, error: Exception) -> list[str]:
    """Write the log, and say on stderr where it is. If it cannot be written, it goes there.

    Gives the same in paragraphs for a window.
    """
    facts = (
        f"{program} {version('railsim-content')}, Python {platform.python_version()}, "
        f"{platform.platform()}\n{shlex.join(_without_secrets(sys.argv[1:]))}\n\n"
    )
    log = facts + "".join(traceback.format_exception(error))
    cause = f"{type(error).__name__}: {error}"
    print(readable(f"{program}: {translate('crash-happened', error=cause)}"), file=sys.stderr)
    try:
        (path := _new_file(".log")).write_text(log, encoding="utf-8", errors="backslashreplace")
    except OSError as second:
        print(readable(log), file=sys.stderr)
        where = translate("crash-no-log", reason=str(second))
    else:
        where = translate("crash-log", file=str(path))
    kept = [readable(line) for line in (where, *getattr(error, "__notes__", ()))]
    print(*kept, sep="\n", file=sys.stderr)
    return [readable(translate("crash-cause", error=cause)), *kept]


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
