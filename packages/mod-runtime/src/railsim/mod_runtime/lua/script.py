"""One script in a Lua state of its own, under limits of time and memory."""

import re
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from functools import cache
from importlib.resources import files
from typing import Any, Final, NoReturn

from lupa.lua54 import LuaError, LuaRuntime

from railsim.content import Diagnostic
from railsim.content.diagnostics import Severity
from railsim.content.files import MEGABYTE
from railsim.i18n import in_the_c_locale

# It also bounds a single instruction, which cannot be interrupted, on the longest string.
MEMORY_LIMIT: Final = 4 * MEGABYTE
INSTRUCTIONS_PER_TICK: Final = 100_000
INSTRUCTIONS_PER_CALL: Final = 1000
SECONDS_PER_TICK: Final = 0.02
_SECONDS_PER_CALL = 0.0002
_LOAD_INSTRUCTIONS = 400_000
_LOAD_SECONDS = 0.25
_HEADROOM = MEGABYTE // 2
_MOST_NOTES = 200
_POSITION = re.compile(r"^(script|railsim):(\d+): ")


def to_lua(text: str) -> str:
    """Lua strings are bytes. They cross as Latin-1, which no bytes can fail to be."""
    return text.encode().decode("latin-1")


def from_lua(text: str) -> str:
    return text.encode("latin-1").decode(errors="replace")


class Script:
    """A loaded script. Its first error switches it off, with one entry in `notes`."""

    def __init__(self, source: str, file: str, notes: list[Diagnostic], *, seed: int = 0) -> None:
        self.file = file
        self.is_on = True
        self._notes = notes
        self._said: set[str] = set()
        self._lua = lua = LuaRuntime(
            encoding="latin-1",
            register_eval=False,
            register_builtins=False,
            attribute_filter=_no_attributes,
            max_memory=0,
        )
        # Time on this thread's processor does not run on while other work has the machine.
        guard = lua.execute(_part("guard"), time.thread_time, MEMORY_LIMIT // 1024, name="=railsim")
        patterns = lua.execute(_part("patterns"), guard, name="=railsim")
        environment = lua.execute(_part("environment"), guard, patterns, seed, name="=railsim")
        self._memory = lua.execute(_part("memory"), guard, environment, name="=railsim")
        self._host = lua.execute(_part("host"), guard, environment, self._memory, name="=railsim")
        self._guard, self._allow, self._call = guard, guard.allow, self._host.call
        self._loaded = in_the_c_locale(self._load, source)

    def has_hook(self, name: str) -> bool:
        return self.is_on and bool(self._host.has_hook(name))

    def begin_tick(self, calls: int) -> None:
        """Renew the budget, which all calls of one tick share."""
        self._allow(
            INSTRUCTIONS_PER_TICK + calls * INSTRUCTIONS_PER_CALL,
            SECONDS_PER_TICK + min(calls * _SECONDS_PER_CALL, SECONDS_PER_TICK / 2),
        )

    def call(self, hook: str, context: Mapping[str, Any], *, nested: bool = False) -> list[Any]:
        """The values that `host.lua` reads from the hook's answer; none for "no change"."""
        if not self.is_on:
            return []
        try:
            sound, printed, *answer = in_the_c_locale(
                self._call, hook, self._lua.table_from(context, recursive=nested)
            )
        except LuaError:
            # The guard struck in the few instructions between the hook's end and its own.
            sound, printed, answer = False, False, []
        if not sound:
            self._fail()
        elif printed:
            self._pass_on_prints()
        return list(answer)

    def complain(self, message: str) -> None:
        """Note a wrong answer, once."""
        if message not in self._said and len(self._said) < _MOST_NOTES:
            self._said.add(message)
            self._note(message, "warning")

    def snapshot(self) -> dict[str, Any]:
        """Its globals and upvalues, as plain data. Functions made during the run are left out."""
        if not self.is_on:
            return {"on": False}
        with self._unlimited():
            return {"on": True, "rows": list(in_the_c_locale(self._memory.snapshot).values())}

    def restore(self, data: dict[str, Any]) -> None:
        self.is_on = self._loaded and data["on"]
        if self.is_on:
            self._guard.pardon()
            try:
                with self._unlimited():
                    in_the_c_locale(self._memory.restore, self._lua.table_from(data["rows"]))
            except LuaError:
                raise ValueError("a script's memory cannot be put together") from None

    def _load(self, source: str) -> bool:
        self._lua.set_max_memory(MEMORY_LIMIT + _HEADROOM + len(source.encode()))
        self._allow(_LOAD_INSTRUCTIONS, _LOAD_SECONDS)
        try:
            loaded, reason = self._host.load(source.encode())
        except LuaError:
            loaded, reason = False, None
        if not loaded:
            self._fail(reason)
            return False
        with self._unlimited():
            self._host.number_originals()
        self._pass_on_prints()
        return True

    @contextmanager
    def _unlimited(self) -> Iterator[None]:
        self._lua.set_max_memory(0)
        try:
            yield
        finally:
            self._lua.gccollect()
            self._lua.set_max_memory(MEMORY_LIMIT + _HEADROOM)

    def _fail(self, reason: str | None = None) -> None:
        self.is_on = False
        self._lua.set_max_memory(0)
        self._guard.disarm()
        self._pass_on_prints()
        verdict, line = self._guard.verdict()
        message = " ".join(from_lua((reason or verdict or "it ran out of memory")[:300]).split())
        if position := _POSITION.match(message):
            line = int(position[2]) if position[1] == "script" else line
            message = message[position.end() :]
        self._note(f"{message}; the script is switched off", "error", line or 1)

    def _pass_on_prints(self) -> None:
        for line in self._host.take_printed().values():
            self._note(f"print: {' '.join(from_lua(line).split())}", "warning")

    def _note(self, message: str, severity: Severity, line: int = 0) -> None:
        self._notes.append(Diagnostic(self.file, message, line, min(line, 1), severity))


@cache
def _part(name: str) -> bytes:
    return (files(__package__) / f"{name}.lua").read_bytes()


def _no_attributes(target: object, name: object, is_setting: bool) -> NoReturn:
    raise AttributeError("Python objects are closed to scripts")
