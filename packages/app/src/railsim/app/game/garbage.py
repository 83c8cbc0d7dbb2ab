"""Keeps Python's collector from stopping a frame to go through all that a run holds."""

import atexit
import ctypes
import gc
import platform
from collections.abc import Iterator
from contextlib import contextmanager

_THRESHOLDS = gc.get_threshold()
# Passes over the youngest objects for each over the next generation: few, so that it stays small.
_YOUNG_PASSES = 2
_NEVER = 2**30


def hold_back() -> None:
    """Until `release`, only young objects are looked at, unless someone calls `collect`."""
    gc.freeze()
    gc.set_threshold(_THRESHOLDS[0], _YOUNG_PASSES, _NEVER)


@contextmanager
def importing() -> Iterator[None]:
    """Modules stay for good, so going through them again and again only delays the start."""
    # And the end, at which Python would do so several times.
    atexit.register(gc.freeze)
    hold_back()
    try:
        yield
    finally:
        gc.freeze()
        gc.set_threshold(*_THRESHOLDS)


def collect() -> None:
    """For moments when a few milliseconds do not show."""
    gc.collect()


def give_memory_back() -> None:
    """glibc would keep the holes that a run's arrays leave, over 100 MB after a few runs."""
    if platform.libc_ver()[0] == "glibc":
        ctypes.CDLL(None).malloc_trim(0)


def release() -> None:
    """Ends `hold_back`. Before the first run there is none, and the modules can stay frozen."""
    if gc.get_threshold() != _THRESHOLDS:
        gc.unfreeze()
        gc.set_threshold(*_THRESHOLDS)
