"""The one compiled function of the language, which no edit of an expression changes."""

import math

import numpy as np

from railsim.jit import entry
from railsim.world_coords import Floats

_EAST, _NORTH = np.uint32(0x9E3779B1), np.uint32(0x85EBCA77)
_MIX, _STIR = np.uint32(0x7FEB352D), np.uint32(0x846CA68B)
_OCTAVE_SALT = 0x632BE5AB
# Or every octave would be zero on the lattice of the first.
_OCTAVE_SHIFT = 0.37
_FARTHEST = 1e15


@entry
def _add_octave(
    east: Floats,
    north: Floats,
    weights: Floats,
    scale: float,
    shift: float,
    salt: int,
    is_perlin: bool,
    total: Floats,
) -> None:
    """The lattice is hashed and not tabled, so that it does not repeat."""
    for index in range(len(total)):
        x, y = east[index] * scale + shift, north[index] * scale + shift
        if not abs(x) + abs(y) < _FARTHEST:
            x = y = 0.0
        column, row = math.floor(x), math.floor(y)
        u, v = x - column, y - row
        across, up = u, v
        if is_perlin:
            across = u * u * u * (u * (u * 6.0 - 15.0) + 10.0)
            up = v * v * v * (v * (v * 6.0 - 15.0) + 10.0)
        value = 0.0
        for corner in range(4):
            right, above = corner & 1, corner >> 1
            bits = np.uint32(np.uint32(column + right) * _EAST + np.uint32(salt))
            bits = np.uint32(bits ^ (bits >> 15) ^ np.uint32(row + above) * _NORTH)
            bits = np.uint32((bits ^ (bits >> 16)) * _MIX)
            bits = np.uint32((bits ^ (bits >> 15)) * _STIR)
            bits = np.uint32(bits ^ (bits >> 16))
            own = float(np.int32(bits & 0xFFFF)) / 32767.5 - 1.0
            if is_perlin:
                other = float(np.int32(bits >> 16)) / 32767.5 - 1.0
                own = own * (u - right) + other * (v - above)
            value += own * (across if right else 1.0 - across) * (up if above else 1.0 - up)
        total[index] += weights[index] * value


def fractal_sum(
    place: Floats, octaves: int, persistence: Floats, seed: int, *, is_perlin: bool
) -> Floats:
    """`place` is `(2, n)`. Each octave is twice as fine, and `persistence` times as strong."""
    count = max(place.shape[1], persistence.shape[1])
    east, north = np.array(np.broadcast_to(place, (2, count)), order="C")
    total, weights = np.zeros(count), np.ones(count)
    for octave in range(octaves):
        salt = (seed * int(_STIR) + (octave + 1) * _OCTAVE_SALT) % 2**32
        shift = octave * _OCTAVE_SHIFT
        _add_octave(east, north, weights, 2.0**octave, shift, salt, is_perlin, total)
        weights *= persistence[0]
    return total[None]


def compile_noise() -> None:
    """Compile the kernel, which takes about a second, or load it from the cache."""
    fractal_sum(np.zeros((2, 1)), 1, np.ones((1, 1)), 0, is_perlin=True)
