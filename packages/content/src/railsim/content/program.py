"""What every railsim program does alike: `--version` and the exit status."""

import argparse
import errno
import io
import os
import re
import shlex
import signal
import sys
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from importlib.metadata import version
from typing import Any

from railsim.content.crashes import report_crash
from railsim.schema import InputError
from railsim.schema.file_names import readable

REFUSED = 1
CRASHED = 70
_PIPE_CLOSED = 141
_EDGES = range(64, 8193)


class _Parser(argparse.ArgumentParser):
    def __init__(self, *arguments: Any, **options: Any) -> None:
        super().__init__(*arguments, **options)
        self.register("type", None, _as_meant)


def _as_meant(argument: str) -> str:
    """A name or an id is text even if the locale cannot decode it, but a path must stay as is."""
    is_a_path = os.path.lexists(argument) or re.search(r"[/\\]|\.\w+$", argument)
    return argument if is_a_path else readable(argument)


def new_parser(program: str, description: str) -> argparse.ArgumentParser:
    """A parser that has `--help` and `--version`."""
    # With abbreviations allowed, every new flag could break a user's script.
    parser = _Parser(prog=program, description=description, allow_abbrev=False)
    release = f"{program} {version('railsim-content')}"
    parser.add_argument("--version", action="version", version=release)
    return parser


def exit_status(
    program: str,
    work: Callable[[], int | None],
    *,
    announce: Callable[[str, list[str]], object] | None = None,
) -> int:
    """Do a program's work. Refused input becomes one line on stderr and status 1.

    Any other error becomes a log file, a message that names it, and status 70. A program with
    a window also has it told by `announce`, which gets its name and the message's paragraphs.
    """
    for stream in (sys.stdout, sys.stderr):
        # A station's name must not end a run in a locale that lacks its letters.
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    try:
        # Killed outright, it would leave its half-written files behind.
        with at_stop_signals(_interrupt):
            status = work() or 0
        sys.stdout.flush()
    except InputError as error:
        print(f"{program}: error: {readable(error)}", file=sys.stderr)
        return REFUSED
    except KeyboardInterrupt as interrupt:
        return 128 + int(interrupt.args[0] if interrupt.args else signal.SIGINT)
    except BrokenPipeError:
        # Python would complain once more when it flushes at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return _PIPE_CLOSED
    except Exception as error:
        if isinstance(error, OSError) and error.errno == errno.ENOSPC:
            print(
                f"{program}: error: {error.filename or 'output'}: the disk is full", file=sys.stderr
            )
            return REFUSED
        paragraphs = report_crash(program, error)
        if announce:
            # A second error must not take the place of the first.
            with suppress(Exception):
                announce(program, paragraphs)
        return CRASHED
    return status


def _interrupt(number: int) -> None:
    raise KeyboardInterrupt(number)


def command_line(words: Sequence[str]) -> str:
    """As the user would type it into this system's shell.

    On Windows one form suits both cmd and PowerShell, unless a word has a sign that PowerShell
    reads inside double quotes. Then a second line has the form for it.
    """
    if sys.platform != "win32":
        return shlex.join(words)
    # A backslash before the closing quote would escape it, unless it is doubled.
    line = _quoted(words, lambda word: '"' + re.sub(r"(\\+)$", r"\1\1", word) + '"')
    if not re.search("[$`\u201c-\u201e]", line):
        return line
    literal = _quoted(words, lambda word: "'" + re.sub("(['\u2018-\u201b])", r"\1\1", word) + "'")
    return f"{line}\n  PowerShell: {literal}"


def _quoted(words: Sequence[str], quote: Callable[[str], str]) -> str:
    return " ".join(word if re.fullmatch(r"[\w./\\:-]+", word) else quote(word) for word in words)


@contextmanager
def at_stop_signals(handle: Callable[[int], object]) -> Iterator[None]:
    """Meanwhile Ctrl+C, SIGTERM and SIGHUP call `handle` with the signal's number."""
    if threading.current_thread() is not threading.main_thread():
        yield  # signals only ever reach the main thread
        return
    numbers = [signal.SIGINT, signal.SIGTERM]
    # Under `nohup` it stays ignored.
    if hasattr(signal, "SIGHUP") and signal.getsignal(signal.SIGHUP) != signal.SIG_IGN:
        numbers.append(signal.SIGHUP)
    before = {number: signal.signal(number, lambda got, _: handle(got)) for number in numbers}
    try:
        yield
    finally:
        for number, handler in before.items():
            signal.signal(number, handler)


def picture_size(text: str) -> tuple[int, int]:
    """The type of `--size`."""
    match = re.fullmatch(r"\s*([0-9]{1,9})\s*[xX×]\s*([0-9]{1,9})\s*", text)
    if not match or int(match[1]) not in _EDGES or int(match[2]) not in _EDGES:
        raise argparse.ArgumentTypeError(
            f"expected something like 1280x720, each {_EDGES[0]} to {_EDGES[-1]}, not {text!r}"
        )
    return int(match[1]), int(match[2])


def frame_count(text: str) -> int:
    """The type of `--frames`."""
    if not re.fullmatch(r"[0-9]{1,9}", text) or int(text) < 1:
        raise argparse.ArgumentTypeError(f"expected a whole number from 1 up, not {text!r}")
    return int(text)
