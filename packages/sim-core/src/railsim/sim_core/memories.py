"""A save comes from outside, so a participant checks its memory before it relies on it."""

from collections.abc import Iterable, Mapping
from typing import Any

import msgspec

Flag = bool | int


def check_types(memory: Mapping[str, Any], **types: Any) -> None:
    """Raises `msgspec.ValidationError`. Nothing is converted, since 1 and 1.0 hash differently."""
    for key, kind in types.items():
        if key in memory:
            msgspec.convert(memory[key], kind)


def check_numbers(numbers: Iterable[int | None], count: int, what: str) -> None:
    """Raises `IndexError` unless each counts one of so many things."""
    if any(number not in range(count) for number in numbers):
        raise IndexError(f"it names a {what} that there is not")
