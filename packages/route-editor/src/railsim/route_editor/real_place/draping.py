"""Makes a picture for each tile of the ground, on a thread, so that no frame waits for one."""

import math
import threading
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from railsim.content.terrain import TILE_SIZE, Site
from railsim.content.terrain.grid import Key
from railsim.imagery import (
    ImageryConfig,
    Provider,
    Quad,
    TileKey,
    TileStore,
    picture_of,
    resolution,
    tiles_under,
    zoom_for,
)
from railsim.world_coords import Floats

_FARTHEST = 8000.0
_SHOWN_EVERY = 1.5  # s, while a square's tiles trickle in
_PIXEL_ANGLE = 1 / 1500
_SIDES = (256, 4096)
_HEIGHT_STEP = 1.5  # factor


class Wish(NamedTuple):
    """What is to be shown. Places are rounded, so that it stays equal while the camera creeps."""

    provider: Provider
    zoom: int
    reach: float
    most_tiles: int
    offset: tuple[float, float]
    generation: int
    middle: tuple[float, float, float]
    eye_height: float


def wish_for(
    config: ImageryConfig, store: TileStore, site: Site, pivot: Floats, eye: float
) -> Wish:
    """`eye` is the camera's distance from the `pivot`."""
    provider, latitude = config.provider, site.latitude_and_longitude(pivot)[0]
    zoom = zoom_for(config.zoom, provider, latitude)
    tile_side = resolution(zoom, round(latitude, 1), provider.tile_size) * provider.tile_size
    reach = min(config.radius, _FARTHEST, tile_side * math.sqrt(config.max_tiles / math.pi))
    step = min(max(reach / 4, 1.0), TILE_SIZE / 4)
    x, y, z = (np.round(pivot / step) * step).tolist()
    height = _HEIGHT_STEP ** round(math.log(max(eye, 1.0), _HEIGHT_STEP))
    return Wish(
        provider, zoom, reach, config.max_tiles, config.offset, store.generation, (x, y, z), height
    )


class _Order(NamedTuple):
    """All that decides one picture."""

    looks: tuple[Provider, int, tuple[float, float], int]
    side: int
    tiles: frozenset[TileKey]

    def serves(self, other: "_Order") -> bool:
        """A somewhat finer picture will do, and so will one with more tiles."""
        is_fine = other.side <= self.side <= 2 * other.side
        return is_fine and self.looks == other.looks and self.tiles >= other.tiles


class _OutdatedError(Exception):
    pass


class Draping:
    """`pictures` is replaced, never changed, and each time `revision` rises."""

    def __init__(self, store: TileStore, site: Site) -> None:
        self._store, self._site = store, site
        self.pictures: dict[Key, NDArray[np.uint8]] = {}
        self.revision = 0
        self._made: dict[Key, _Order] = {}
        self._wish: Wish | None = None
        self._fulfilled: Wish | None = None
        self._is_closed, self._news = False, threading.Event()
        self._error: Exception | None = None
        threading.Thread(target=self._work, name="draping", daemon=True).start()

    @property
    def is_complete(self) -> bool:
        return self._fulfilled == self._wish

    def want(self, wish: Wish | None) -> None:
        if self._error:
            raise self._error
        if wish != self._wish:
            self._wish = wish
            self._news.set()

    def close(self) -> None:
        self._is_closed, self._wish = True, None
        self._news.set()

    def _work(self) -> None:
        while self._news.wait() and not self._is_closed:
            self._news.clear()
            wish = self._wish
            try:
                if wish:
                    self._fulfil(wish)
                self._fulfilled = wish
            except _OutdatedError:
                self._store.cancel_pending()
            except Exception as error:  # raised again on the main thread
                self._error = error

    def _fulfil(self, wish: Wish) -> None:
        def watch() -> None:
            if self._wish != wish:
                raise _OutdatedError

        orders = list(self._orders(wish))
        kept = {key for key, _, _ in orders}
        self._made = {key: order for key, order in self._made.items() if key in kept}
        for key in self.pictures.keys() - kept:
            self._show(key, None)
        for key, quad, order in orders:
            if key in self._made and self._made[key].serves(order):
                continue
            self._made.pop(key, None)
            waiting = 1
            while waiting:
                pixels, waiting = picture_of(
                    *(self._store, wish.provider, wish.zoom, quad, (order.side, order.side)),
                    patience=_SHOWN_EVERY,
                    only=order.tiles,
                    watch=watch,
                )
                self._show(key, pixels if pixels[..., 3].any() else None)
            self._made[key] = order

    def _show(self, key: Key, pixels: NDArray[np.uint8] | None) -> None:
        if pixels is not None or key in self.pictures:
            others = {other: one for other, one in self.pictures.items() if other != key}
            self.pictures = others if pixels is None else others | {key: pixels}
            self.revision += 1

    def _orders(self, wish: Wish) -> Iterator[tuple[Key, Quad, _Order]]:
        """The nearest first."""
        middle, zoom, provider = np.array(wish.middle), wish.zoom, wish.provider
        tiles = self._nearest_tiles(wish)
        sample = resolution(zoom, self._site.latitude_and_longitude(middle)[0], provider.tile_size)
        first, last = (
            np.floor((middle[::2] + way * wish.reach) / TILE_SIZE).astype(int) for way in (-1, 1)
        )
        keys = [(x, z) for x in range(first[0], last[0] + 1) for z in range(first[1], last[1] + 1)]

        def distance(key: Key) -> float:
            beyond = np.abs((np.array(key) + 0.5) * TILE_SIZE - middle[::2]) - TILE_SIZE / 2
            return float(np.hypot(*beyond.clip(0)))

        for key in sorted(keys, key=distance):
            quad = self._quad(wish, key[0] * TILE_SIZE, key[1] * TILE_SIZE, TILE_SIZE)
            west, north = quad.in_tiles(zoom).min(axis=0).tolist()
            east, south = quad.in_tiles(zoom).max(axis=0).tolist()
            own = frozenset(t for t in tiles if west - 1 < t.x < east and north - 1 < t.y < south)
            needed = max(sample, math.hypot(distance(key), wish.eye_height) * _PIXEL_ANGLE)
            side = min(max(2 ** round(math.log2(TILE_SIZE / needed) + 0.3), _SIDES[0]), _SIDES[1])
            if own:
                yield key, quad, _Order((provider, zoom, wish.offset, wish.generation), side, own)

    def _nearest_tiles(self, wish: Wish) -> list[TileKey]:
        x, _, z = wish.middle
        box = self._quad(wish, x - wish.reach, z - wish.reach, 2 * wish.reach)
        corners = box.in_tiles(wish.zoom)
        middle = (corners.mean(axis=0) - 0.5).tolist()
        radius = math.dist(corners[0], corners[1]) / 2 + 0.71
        ranked = sorted((math.dist(key[1:], middle), key) for key in tiles_under(box, wish.zoom))
        return [key for distance, key in ranked[: wish.most_tiles] if distance <= radius]

    def _quad(self, wish: Wish, x: float, z: float, side: float) -> Quad:
        """Of the imagery that is shown on a square of the site, whose Z runs south."""
        x, y, z = x - wish.offset[0], wish.middle[1], z + wish.offset[1]
        corners = (x, y, z), (x + side, y, z), (x, y, z + side)
        return Quad(*(self._site.latitude_and_longitude(np.array(corner)) for corner in corners))
