"""Running by the clock on a terminal, with no window, until the program is stopped."""

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Final

from railsim.app.client import RemoteRun
from railsim.app.zusi import ZusiServer
from railsim.content.program import at_stop_signals
from railsim.mod_runtime import Run

_INTERVAL: Final = 0.02
_LONGEST_STALL: Final = 1.0
_STATUS_INTERVAL: Final = 10.0


def log(text: str) -> None:
    with suppress(OSError):  # a terminal that has gone must not take the run with it
        print(f"{time.strftime('%H:%M:%S')} {text}", flush=True)


@contextmanager
def stop_signal() -> Iterator[threading.Event]:
    """It is set by Ctrl+C, SIGTERM or SIGHUP, which so never interrupt a tick or a save."""
    stop = threading.Event()
    with at_stop_signals(lambda _: stop.set()):
        yield stop


def run_by_the_clock(run: Run, desks: ZusiServer | None) -> None:
    """Until it is stopped, or a run of one's own is over. What the HUD would say is printed."""
    before = time.monotonic()
    told, status_due = run.runner.messages[-5:], before + 2
    with stop_signal() as stop:
        while not stop.wait(_INTERVAL) and (isinstance(run, RemoteRun) or not run.finished):
            now = time.monotonic()
            if desks:
                desks.serve(run)
            run.advance(min(now - before, _LONGEST_STALL))
            before, latest = now, run.runner.messages[-5:]
            for message in latest:
                if message not in told:
                    log(run.worded(message.text, message.points))
            told = latest
            if isinstance(run, RemoteRun) and now >= status_due:
                status_due = now + _STATUS_INTERVAL
                log(str(run.status))
