"""The two ways in which railsim compiles a function."""

from collections.abc import Callable
from contextlib import AbstractContextManager
from typing import Any, TypeVar, cast

import numba
from numba.core import event
from numba.extending import register_jitable

from railsim.jit.fingerprint import fingerprint

Function = TypeVar("Function", bound=Callable[..., Any])
_KERNELS: set[Callable[..., Any]] = set()


def kernel(function: Function) -> Function:
    """A function that entry points call, and that stays plain Python when Python calls it.

    It has no reference counting, so it must not allocate; pass it only the records and tables
    that it touches, which is what keeps the compile short.
    """
    _KERNELS.add(function)
    options = {"error_model": "numpy", "_nrt": False, "no_cfunc_wrapper": True}
    return cast(Function, register_jitable(**options)(function))


def entry(function: Function) -> Function:
    """A compiled function that Python calls. It releases the GIL and is cached on disk.

    Every kernel that it calls must be defined before it.
    """
    checked = "_checked" if numba.config.BOUNDSCHECK else ""
    function.__qualname__ += f"_{fingerprint(function)}{checked}"
    options = {"cache": True, "nogil": True, "error_model": "numpy", "no_cfunc_wrapper": True}
    return cast(Function, numba.njit(**options)(function))


def specialised(entry_point: Function, *examples: object) -> Function:
    """The machine code of an entry point for arguments of exactly these types, compiled if need be.

    Working out the types of tuples of record arrays costs numba 40 µs on every call. This skips
    it, and with it the check: arguments of any other type corrupt memory.
    """
    if numba.config.DISABLE_JIT:
        return entry_point
    types = tuple(numba.typeof(example) for example in examples)
    return cast(Function, cast(Any, entry_point).compile(types))


class _Progress(event.Listener):  # type: ignore[misc]
    def __init__(self, report: Callable[[float], object]) -> None:
        self._report, self._done = report, set[object]()

    def on_start(self, _: Any) -> None:
        pass

    def on_end(self, finished: Any) -> None:
        if (function := finished.data["dispatcher"].py_func) in _KERNELS:
            self._done.add(function)
            self._report(len(self._done) / len(_KERNELS))


def compile_progress(report: Callable[[float], object]) -> AbstractContextManager[None]:
    """Meanwhile `report` is told what share of all imported kernels has been compiled."""
    return cast(
        AbstractContextManager[None], event.install_listener("numba:compile", _Progress(report))
    )


def is_cached(entry_point: Callable[..., Any]) -> bool:
    """Whether calling it is expected to load machine code instead of compiling."""
    dispatcher = cast(Any, entry_point)
    if numba.config.DISABLE_JIT or dispatcher.signatures:
        return True
    # Only numba knows what makes its files stale: by its version, a source's date or its content.
    return bool(dispatcher._cache._cache_file._load_index())
