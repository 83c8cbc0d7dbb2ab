"""The built-in functions. A value is an array with a row for each component.

It has a column for each point, or a single one if it is constant.
"""

from collections.abc import Callable
from enum import Enum
from typing import Final, NamedTuple

import numpy as np

from railsim.content.terrain.noise.octaves import fractal_sum
from railsim.world_coords import Floats

MOST_OCTAVES: Final = 16


class Type(Enum):
    Scalar = 1
    Vec2 = 2


class Function(NamedTuple):
    """One that `is_noise` is given the seed as well."""

    parameters: dict[str, Type]
    result: Type
    apply: Callable[..., Floats]
    is_noise: bool = False


def _length2(vector: Floats) -> Floats:
    return vector[:1] ** 2 + vector[1:] ** 2


def _softclamp(value: Floats, most: Floats) -> Floats:
    return np.where(most == 0, 0.0, most * np.tanh(value / most))


def _softabs(value: Floats, rounding: Floats) -> Floats:
    """The parabola touches |value| at ±rounding."""
    size = np.abs(value)
    return np.where(size < rounding, (value * value / rounding + rounding) / 2, size)


def _softmax(one: Floats, other: Floats) -> Floats:
    """The mean of the two, each weighted by its exponential, in a form that cannot overflow."""
    half = (one - other) / 2
    return np.asarray((one + other) / 2 + half * np.tanh(half))


def _noise(*, is_perlin: bool) -> Function:
    def apply(place: Floats, octaves: Floats, persistence: Floats, seed: int) -> Floats:
        count = int(np.nan_to_num(octaves[0, 0]).clip(0, MOST_OCTAVES))
        return fractal_sum(place, count, persistence, seed, is_perlin=is_perlin)

    parameters = {"x": Type.Vec2, "octaves": Type.Scalar, "persistence": Type.Scalar}
    return Function(parameters, Type.Scalar, apply, is_noise=True)


def _of_scalars(*names: str, apply: Callable[..., Floats], result: Type = Type.Scalar) -> Function:
    return Function(dict.fromkeys(names, Type.Scalar), result, apply)


def _of_a_vector(apply: Callable[[Floats], Floats]) -> Function:
    return Function({"x": Type.Vec2}, Type.Scalar, apply)


FUNCTIONS: Final = {
    "vec2": _of_scalars(
        "x", "y", apply=lambda x, y: np.concatenate(np.broadcast_arrays(x, y)), result=Type.Vec2
    ),
    "x": _of_a_vector(lambda vector: vector[:1]),
    "y": _of_a_vector(lambda vector: vector[1:]),
    "length": _of_a_vector(lambda vector: np.sqrt(_length2(vector))),
    "length2": _of_a_vector(_length2),
    "softclamp": _of_scalars("x", "max", apply=_softclamp),
    "softabs": _of_scalars("x", "rounding", apply=_softabs),
    "softmax": _of_scalars("a", "b", apply=_softmax),
    "perlin_noise": _noise(is_perlin=True),
    "fractal_noise": _noise(is_perlin=False),
    "white_noise": _noise(is_perlin=False),
}
OPERATORS: Final[dict[str, Callable[..., Floats]]] = {
    "+": np.add,
    "-": np.subtract,
    "*": np.multiply,
    "/": np.divide,
    "negate": np.negative,
}


def apply(operation: str, operands: list[Floats], seed: int) -> Floats:
    """An operator or a function, by name."""
    with np.errstate(all="ignore"):
        if operation in OPERATORS:
            return OPERATORS[operation](*operands)
        function = FUNCTIONS[operation]
        return function.apply(*operands, seed) if function.is_noise else function.apply(*operands)
