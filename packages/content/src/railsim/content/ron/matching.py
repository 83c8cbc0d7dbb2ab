"""Which item of an edited list is which of the list before."""

from collections.abc import Sequence
from typing import Any

import msgspec

_MOST_COMPARISONS = 250_000


def origins(old: Sequence[Any], new: Sequence[Any]) -> list[int | None]:
    """For each new item the index of the old one that it is or was made from, each at most once."""
    places: dict[int, list[int]] = {}
    for index in reversed(range(len(old))):
        places.setdefault(id(old[index]), []).append(index)
    # Equal numbers and strings may be one object, so their identity says nothing.
    is_telling = bool(old) and isinstance(old[0], msgspec.Struct | tuple)
    found: list[int | None] = [
        same.pop() if is_telling and (same := places.get(id(item))) else None for item in new
    ]
    free = set(range(len(old))).difference(found)
    position = 0
    while position < len(new):
        end = position
        while end < len(new) and found[end] is None:
            end += 1
        if end > position:
            low = (found[position - 1] or 0) if position else 0
            high = (found[end] or 0) if end < len(new) else len(old)
            candidates = [index for index in range(low, high) if index in free]
            pairs = _paired([old[index] for index in candidates], new[position:end])
            for offset, candidate in pairs.items():
                found[position + offset] = candidates[candidate]
                free.discard(candidates[candidate])
        position = end + 1
    return found


def _paired(old: Sequence[Any], new: Sequence[Any]) -> dict[int, int]:
    """Between two untouched items: by place if the number is the same, else by likeness."""
    if len(old) == len(new) or len(old) * len(new) > _MOST_COMPARISONS:
        return {index: index for index in range(min(len(old), len(new)))}
    ranked = sorted(
        (-likeness, abs(after - before), after, before)
        for after, item in enumerate(new)
        for before, former in enumerate(old)
        if (likeness := _likeness(former, item)) >= 0.5
    )
    pairs: dict[int, int] = {}
    taken = set()
    for _, _, after, before in ranked:
        if after not in pairs and before not in taken:
            pairs[after] = before
            taken.add(before)
    return pairs


def _likeness(one: Any, other: Any) -> float:
    if one == other:
        return 1.0
    if type(one) is not type(other) or not isinstance(one, msgspec.Struct):
        return 0.0
    pairs = zip(msgspec.structs.astuple(one), msgspec.structs.astuple(other), strict=True)
    # That both leave a field empty says little about them.
    telling = [left == right for left, right in pairs if left or right]
    return sum(telling) / max(len(telling), 1)
