"""A hash of everything that a compiled function depends on.

numba's cache looks only at the file of the function itself, so it runs stale code after an edit to
a callee or a constant in another file. The hash covers the byte code of the whole call tree and the
values of the globals it reads; comments and line numbers do not enter it.
"""

import hashlib
from collections.abc import Callable, Iterator
from enum import EnumType
from types import CodeType, FunctionType, ModuleType
from typing import Any

import numpy as np


def fingerprint(function: Callable[..., Any]) -> str:
    """Sixteen hexadecimal digits that change whenever the compiled code would."""
    digest = hashlib.blake2b(digest_size=8)
    for part in _describe(function, set()):
        digest.update(part.encode())
    return digest.hexdigest()


def _describe(value: object, seen: set[int]) -> Iterator[str]:
    value = getattr(value, "py_func", value)
    if isinstance(value, FunctionType):
        if id(value) not in seen:
            seen.add(id(value))
            yield repr(value.__defaults__)
            yield from _describe_code(value.__code__, value.__globals__, seen)
    elif isinstance(value, EnumType):
        yield repr(dict(value.__members__))
    elif isinstance(value, np.ndarray):
        yield value.tobytes().hex()
    elif isinstance(value, bool | int | float | str | tuple):
        yield repr(value)


def _describe_code(code: CodeType, scope: dict[str, Any], seen: set[int]) -> Iterator[str]:
    yield code.co_code.hex()
    yield repr(code.co_names)
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _describe_code(constant, scope, seen)
        else:
            yield repr(constant)
    for name in code.co_names:
        value = scope.get(name)
        if isinstance(value, ModuleType):
            if not value.__name__.startswith(("numpy", "numba")):
                for attribute in code.co_names:
                    yield from _describe(vars(value).get(attribute), seen)
        else:
            yield from _describe(value, seen)
