"""A page's JavaScript in a QuickJS context of its own, under limits of time and memory."""

import re
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import cache
from importlib.resources import files
from typing import Final, NamedTuple

import msgspec
import quickjs

from railsim.html_display.errors import PageError
from railsim.html_display.markup import Document
from railsim.i18n import in_the_c_locale

MEMORY_LIMIT: Final = 16 * 1024 * 1024
# QuickJS counts the processor time of all threads, a software renderer's among them.
SECONDS_A_CALL: Final = 0.5
_STACK = 256 * 1024
_MOST_JOBS = 1000
_PLACE = re.compile(r"<input>:(\d{1,9})")

Field = float | bool | str


class Change(NamedTuple):
    """An element as it is now. A `text` has taken the place of its children."""

    element: int
    text: str | None
    is_hidden: bool
    identity: str
    classes: str
    style: str


_ENCODER = msgspec.json.Encoder(enc_hook=lambda scalar: scalar.item())
_ANSWER = msgspec.json.Decoder(tuple[list[Change], list[tuple[str, str]]])


class Script:
    def __init__(self, document: Document) -> None:
        self._context = context = quickjs.Context()
        self._sent: dict[str, Field] = {}
        context.set_memory_limit(MEMORY_LIMIT)
        context.set_max_stack_size(_STACK)
        context.set_time_limit(SECONDS_A_CALL)
        elements = [
            (each.attributes, [c if isinstance(c, str) else c.number for c in each.children])
            for each in document.elements
        ]
        with _reporting():
            host = in_the_c_locale(context.eval, _host())
            self._tick = in_the_c_locale(host, msgspec.json.encode(elements).decode())
            padding = "\n" * (_host_lines() + document.lines_before_script)
            in_the_c_locale(context.eval, f"{padding}{document.script}\n;undefined")

    def tick(
        self, fields: Mapping[str, Field] | None, buttons: Sequence[bool] = ()
    ) -> tuple[list[Change], list[str]]:
        """What has changed, and new warnings. With no `fields`, no handler is called."""
        with _reporting():
            self._settle_promises()
            given = b"" if fields is None else _ENCODER.encode((self._news(fields), buttons))
            changes, faults = _ANSWER.decode(in_the_c_locale(self._tick, given.decode()))
        return changes, [_placed(reason, stack) for reason, stack in faults]

    def _news(self, fields: Mapping[str, Field]) -> dict[str, Field | None]:
        sent, self._sent = self._sent, dict(fields)
        news: dict[str, Field | None] = dict.fromkeys(sent.keys() - fields.keys())
        return news | {name: value for name, value in fields.items() if sent.get(name) != value}

    def _settle_promises(self) -> None:
        began = time.thread_time()
        for _ in range(_MOST_JOBS):
            if not in_the_c_locale(self._context.execute_pending_job):
                return
            if time.thread_time() - began > SECONDS_A_CALL:
                break
        raise PageError("its script's promises do not come to an end")


@contextmanager
def _reporting() -> Iterator[None]:
    try:
        yield
    except (quickjs.JSException, MemoryError) as error:
        reason, _, stack = str(error).partition("\n")
        if reason.endswith("interrupted"):
            raise PageError("its script ran for too long") from None
        if reason in ("", "null") or reason.endswith("out of memory"):
            raise PageError(f"its script needs more than {MEMORY_LIMIT // 2**20} MB") from None
        raise PageError(_placed(reason[:300], stack)) from None
    except (msgspec.DecodeError, TypeError, UnicodeError):
        raise PageError("its script has broken the standard objects that the host needs") from None


def _placed(reason: str, stack: str) -> str:
    """With the line of the page. QuickJS calls all code `<input>`, so the host's lines go first."""
    lines = (int(number) - _host_lines() for number in _PLACE.findall(stack))
    return next((f"line {line}: {reason}" for line in lines if line > 0), reason)


def _host_lines() -> int:
    return _host().count("\n")


@cache
def _host() -> str:
    return (files(__package__) / "host.js").read_text(encoding="utf-8")
