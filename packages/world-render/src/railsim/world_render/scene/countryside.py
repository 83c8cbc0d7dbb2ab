"""Invented country: a warped lattice of parcels, each a field or a wood, some with a hedge."""

from collections.abc import Iterator
from functools import lru_cache
from itertools import product
from typing import NamedTuple

import numpy as np

from railsim.content.terrain import TILE_SIZE
from railsim.content.terrain.grid import noise
from railsim.world_coords import Floats
from railsim.world_render.scene.crops import crop_number

_BLOCK = np.array([380.0, 270.0])
_TURN = np.array([[0.93, 0.37], [-0.37, 0.93]])
_JITTER = 0.24
_SHARES = {
    "winter-cereal": 34, "grassland": 22, "maize": 16, "rapeseed": 10, "summer-cereal": 6,
    "sugar-beet": 4, "fallow": 3, "potato": 3, "legume": 2,
}  # fmt: skip
_DRAWN = [crop_number(name) for name, share in _SHARES.items() for _ in range(share)]


class Parcel(NamedTuple):
    """`direction` of the furrows is in radians anticlockwise from east."""

    outline: Floats
    crop: int
    direction: float
    seed: int


class Block(NamedTuple):
    """A wood stands on a field, which shows where it may not. A hedge is its two ends."""

    fields: list[Parcel]
    woods: list[Floats]
    hedges: list[Floats]


def blocks_about(corner: Floats) -> Iterator[Block]:
    """All that may reach into the tile with this corner."""
    corners = corner + np.array([(0, 0), (0, 1), (1, 0), (1, 1)]) * TILE_SIZE
    cells = corners @ np.linalg.inv(_TURN) / _BLOCK
    low, high = np.floor(cells.min(axis=0) - 0.3), np.floor(cells.max(axis=0) + 0.3) + 1
    for i, j in product(range(int(low[0]), int(high[0])), range(int(low[1]), int(high[1]))):
        yield _block(i, j)


def _chance(i: int, j: int, use: int) -> np.random.Generator:
    return np.random.default_rng((i + 2**20, j + 2**20, use))


@lru_cache(2048)
def _corner(i: int, j: int) -> Floats:
    jitter = _chance(i, j, 0).uniform(-_JITTER, _JITTER, 2)
    return np.asarray((np.array([i, j]) + jitter) * _BLOCK @ _TURN)


@lru_cache(512)
def _block(i: int, j: int) -> Block:
    """It is split into strips, one way or the other."""
    chance, block = _chance(i, j, 1), Block([], [], [])
    corners = np.array([_corner(i, j), _corner(i + 1, j), _corner(i + 1, j + 1), _corner(i, j + 1)])
    block.hedges.extend(corners[[0, end]] for end in (1, 3) if chance.random() < 0.4)
    first, second, third, fourth = np.roll(corners, int(chance.random() < 0.35), axis=0)
    cuts = np.cumsum([0.0, *chance.uniform(0.5, 1.6, chance.integers(2, 6))])
    cuts = cuts[:, None] / cuts[-1]
    near, far = first + (second - first) * cuts, fourth + (third - fourth) * cuts
    outlines = np.stack([near[:-1], near[1:], far[1:], far[:-1]], axis=1)
    middles = outlines.mean(axis=1)
    woodland = 0.75 * noise(middles, 760.0) + 0.25 * noise(middles, 170.0)
    for outline, is_wood in zip(outlines, woodland > 0.61, strict=True):
        if is_wood:
            block.woods.append(outline)
        east, south = outline[3] - outline[0]
        direction = float(np.arctan2(-south, east))
        block.fields.append(
            Parcel(outline, int(chance.choice(_DRAWN)), direction, int(chance.integers(255)))
        )
        if chance.random() < 0.12:
            block.hedges.append(outline[[0, 3]])
    return block
