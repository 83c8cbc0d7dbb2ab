"""Resamples tiles into a picture of any small piece of ground."""

import math
import time
from collections.abc import Callable, Container, Sequence
from concurrent.futures import wait
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from railsim.imagery.mercator import TileKey, share_of
from railsim.imagery.spec import Provider
from railsim.imagery.store import Tile, TileStore

_LatLon = tuple[float, float]
_GLANCE = 0.1  # s


class Quad(NamedTuple):
    """A picture's outer corners. Over 500 m, taking it for a parallelogram is out by 5 cm."""

    top_left: _LatLon
    top_right: _LatLon
    bottom_left: _LatLon

    def in_tiles(self, zoom: int) -> NDArray[np.float64]:
        """All four corners, counted in tiles from the north-west."""
        first, across, down = np.array([share_of(*corner) for corner in self]) * 2.0**zoom
        return np.array([first, across, down, across + down - first])


class Picture(NamedTuple):
    """RGBA rows from the top, with colours multiplied by alpha, which is 0 without imagery.

    `waiting` tiles had not come yet.
    """

    pixels: NDArray[np.uint8]
    waiting: int


def tiles_under(quad: Quad, zoom: int) -> list[TileKey]:
    corners = quad.in_tiles(zoom)
    west, north = np.floor(corners.min(axis=0)).clip(0).astype(int).tolist()
    east, south = np.ceil(corners.max(axis=0)).clip(0, 2**zoom).astype(int).tolist()
    return [TileKey(zoom, x, y) for y in range(north, south) for x in range(west, east)]


def picture_of(
    store: TileStore,
    provider: Provider,
    zoom: int,
    quad: Quad,
    size: tuple[int, int],
    *,
    patience: float | None = None,
    only: Container[TileKey] | None = None,
    watch: Callable[[], object] = lambda: None,
) -> Picture:
    """Waits for its tiles, or for `patience` seconds. `only` leaves all other tiles out.

    `watch` is called ten times a second meanwhile, and may raise to give up.
    """
    keys = [key for key in tiles_under(quad, zoom) if only is None or key in only]
    done = _delivered(store, provider, keys, math.inf if patience is None else patience, watch)
    tiles = {key: tile for key, tile in done.items() if tile is not None}
    if not tiles:
        return Picture(np.zeros((size[1], size[0], 4), np.uint8), len(keys) - len(done))

    first, across, down, _ = quad.in_tiles(zoom)
    steps = np.array([(across - first) / size[0], (down - first) / size[1]])
    # Tiles much finer than the picture are shrunk first, against aliasing and to save memory.
    side = provider.tile_size
    while side % 2 == 0 and side * math.hypot(*steps[0]) >= 2:
        side //= 2
    west, north = min(key.x for key in tiles), min(key.y for key in tiles)
    east, south = max(key.x for key in tiles) + 1, max(key.y for key in tiles) + 1
    sheet = Image.new("RGBa", ((east - west) * side, (south - north) * side))
    for key, tile in tiles.items():
        shrunk = tile.convert("RGBa").reduce(provider.tile_size // side)
        sheet.paste(shrunk, ((key.x - west) * side, (key.y - north) * side))
    terms = side * np.column_stack([*steps, first - (west, north)])
    picture = sheet.transform(
        size, Image.Transform.AFFINE, terms.ravel().tolist(), Image.Resampling.BILINEAR
    )
    return Picture(np.asarray(picture), len(keys) - len(done))


def _delivered(
    store: TileStore,
    provider: Provider,
    keys: Sequence[TileKey],
    patience: float,
    watch: Callable[[], object],
) -> dict[TileKey, Tile]:
    """Another user of the store may cancel a request, which is then made again."""
    done: dict[TileKey, Tile] = {}
    deadline = time.monotonic() + patience
    futures = {key: store.request(provider, key) for key in keys}
    while True:
        watch()
        wait(futures.values(), min(max(deadline - time.monotonic(), 0), _GLANCE))
        for key, future in list(futures.items()):
            if future.cancelled():
                futures[key] = store.request(provider, key)
            elif future.done():
                done[key] = futures.pop(key).result()
        if not futures or time.monotonic() >= deadline:
            return done
