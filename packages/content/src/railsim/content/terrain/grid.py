"""Tiles and smooth functions over the plane. Points are `(n, 2)` arrays of a site's X and Z."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import ArrayLike, NDArray

from railsim.world_coords import Floats

TILE_SIZE = 512.0
Key = tuple[int, int]
"""A tile's north-west corner, divided by `TILE_SIZE`."""

_CHANCE = np.random.default_rng(7).random((64, 64))


def by_tile(points: Floats, size: float = TILE_SIZE) -> Iterator[tuple[Key, NDArray[np.intp]]]:
    """Each tile that holds some of the points, with their rows."""
    keys = (points // size).astype(np.int64)
    codes = keys[:, 0] * 2**32 + keys[:, 1]
    order = codes.argsort(kind="stable")
    for rows in np.split(order, np.flatnonzero(np.diff(codes[order])) + 1):
        if len(rows):
            yield (int(keys[rows[0], 0]), int(keys[rows[0], 1])), rows


def square_grid(corner: Floats, steps: ArrayLike) -> Floats:
    """The points `steps` east and south of a corner, in rows that run south."""
    offsets = np.stack(np.meshgrid(steps, steps, indexing="ij"), axis=-1)
    return np.asarray(corner + offsets.reshape(-1, 2))


def smoothstep(low: float, high: float, value: ArrayLike) -> Floats:
    share = np.clip((np.asarray(value) - low) / (high - low), 0.0, 1.0)
    return np.asarray(share * share * (3 - 2 * share))


def noise(points: Floats, wavelength: float) -> Floats:
    """Smooth values from 0 to 1, the same in every run."""
    turned = points @ np.array([[0.8, 0.6], [-0.6, 0.8]]) / wavelength + wavelength
    cell = np.floor(turned).astype(np.intp)
    u, v = smoothstep(0, 1, turned - cell).T
    (left, low), (right, high) = (cell % 64).T, ((cell + 1) % 64).T
    below = _CHANCE[left, low] * (1 - u) + _CHANCE[right, low] * u
    above = _CHANCE[left, high] * (1 - u) + _CHANCE[right, high] * u
    return np.asarray(below + (above - below) * v)
