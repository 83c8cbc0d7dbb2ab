"""Changed copies of immutable spec values. All that is not on the path is shared."""

from enum import Enum
from typing import Any, TypeVar

import msgspec

from railsim.content.ron import shapes

ValuePath = tuple[str | int, ...]
"""Attribute names, list positions and map keys, from a spec to one of its parts."""
Value = TypeVar("Value")


def value_at(root: Any, path: ValuePath) -> Any:
    for step in path:
        root = getattr(root, str(step)) if isinstance(root, msgspec.Struct) else root[step]
    return root


def replaced(root: Value, path: ValuePath, value: Any) -> Value:
    """`root` with another value at the end of the path. A spec may refuse with `ValueError`."""
    return _replaced(root, path, value)  # type: ignore[no-any-return]


def appended(root: Value, path: ValuePath, *items: Any) -> Value:
    return replaced(root, path, (*value_at(root, path), *items))


def removed(root: Value, path: ValuePath) -> Value:
    """`root` without the item of a list or map that the path leads to."""
    items, last = value_at(root, path[:-1]), path[-1]
    if isinstance(last, str):
        return replaced(root, path[:-1], {key: items[key] for key in items if key != last})
    return replaced(root, path[:-1], (*items[:last], *items[last + 1 :]))


def swapped(items: tuple[Value, ...], one: int, other: int) -> tuple[Value, ...]:
    listed = list(items)
    listed[one], listed[other] = listed[other], listed[one]
    return tuple(listed)


def blank(shape: shapes.Shape) -> Any:
    """The plainest legal value of a shape, to begin with."""
    match shape:
        case shapes.Scalar(python_type, about) if python_type in (int, float):
            number = 0.0 if about.at_least is None else max(about.at_least, 0.0)
            number = number if about.above is None or number > about.above else about.above + 1
            return python_type(number if about.at_most is None else min(number, about.at_most))
        case shapes.Scalar(python_type):
            return python_type()
        case shapes.ListOf():
            return ()
        case shapes.MapOf():
            return {}
        case shapes.TupleOf(items):
            return tuple(map(blank, items))
        case shapes.Record(spec_type):
            required = (field for field in shapes.fields_of(spec_type) if field.required)
            return spec_type(**{field.attribute: blank(field.shape) for field in required})
        case shapes.Choice(variants):
            first = variants[0][1]
            return first if isinstance(first, Enum) else blank(shapes.Record(first))
    return None


def _replaced(root: Any, path: ValuePath, value: Any) -> Any:
    if not path:
        return value
    step, old = path[0], value_at(root, path[:1]) if len(path) > 1 else None
    new = _replaced(old, path[1:], value)
    if isinstance(root, msgspec.Struct):
        # Not `structs.replace`, which skips `__post_init__` in some versions of msgspec.
        return type(root)(**{**msgspec.structs.asdict(root), str(step): new})
    if isinstance(step, str):
        return {**root, step: new}
    return (*root[:step], new, *root[step + 1 :])
