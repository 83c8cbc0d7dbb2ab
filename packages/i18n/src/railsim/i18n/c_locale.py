"""Keeps the locale away from the interpreters that run mods' scripts."""

import ctypes
import sys
from collections.abc import Callable
from functools import cache
from typing import Any, TypeVar

Result = TypeVar("Result")


def in_the_c_locale(function: Callable[..., Result], *arguments: object) -> Result:
    """Call into Lua or JavaScript, whose numbers and letters would follow the locale.

    It changes this thread's alone. Windows has no such call, so there the locale stays.
    """
    if sys.platform == "win32":
        return function(*arguments)
    use, neutral = _c_locale()
    before = use(neutral)
    try:
        return function(*arguments)
    finally:
        use(before)


@cache
def _c_locale() -> tuple[Any, int]:
    # Unlike CDLL, this keeps the interpreter's lock, for which a frame would otherwise wait.
    library = ctypes.PyDLL(None)
    library.newlocale.restype = library.uselocale.restype = ctypes.c_void_p
    library.uselocale.argtypes = [ctypes.c_void_p]
    # The categories that the mask leaves out, which is all of them, are those of "C".
    return library.uselocale, library.newlocale(0, b"C", None)
