"""The map's pictures: painted on a thread at the scale in view, and dropped when long unseen."""

import math
from collections import OrderedDict
from concurrent.futures import Future, ThreadPoolExecutor
from itertools import product
from typing import Any, Final

import numpy as np
from numpy.typing import NDArray

from railsim.app.game.free_build.view import View
from railsim.content.terrain import Landscape
from railsim.content.terrain.painting import painted
from railsim.world_render import Canvas, colour

MOST_PICTURES: Final = 192
_PIXELS: Final = 256
_MOST_ORDERED: Final = 3
_STAND_IN_LEVELS: Final = 4
_UNPAINTED: Final = colour("#93b46c")

_Key = tuple[int, int, int]
"""A pixel is 2 to the power of the first in metres. The others count east and south."""


class Atlas:
    def __init__(self, landscape: Landscape, canvas: Canvas) -> None:
        self._landscape, self._canvas = landscape, canvas
        self._pictures: OrderedDict[_Key, Any] = OrderedDict()
        self._ordered: dict[_Key, Future[NDArray[np.uint8]]] = {}
        self._painter = ThreadPoolExecutor(1, thread_name_prefix="map")

    def __len__(self) -> int:
        return len(self._pictures)

    def close(self) -> None:
        self._painter.shutdown(cancel_futures=True)
        while self._pictures:
            self._canvas.drop_picture(self._pictures.popitem()[1])

    def stream(self, view: View, *, wait: bool) -> None:
        """Before the canvas is begun. A coarse picture comes first, so that no gap is long seen."""
        level = self._level(view)
        wanted = [*self._keys(view, level + 2), *self._keys(view, level)][:MOST_PICTURES]
        while True:
            for key in [key for key, order in self._ordered.items() if wait or order.done()]:
                self._pictures[key] = self._canvas.new_picture(self._ordered.pop(key).result())
            missing = [k for k in wanted if k not in self._pictures and k not in self._ordered]
            for key in missing[: _MOST_ORDERED - len(self._ordered)]:
                self._ordered[key] = self._painter.submit(self._paint, *key)
            if not (wait and self._ordered):
                break
        for key in wanted:
            if key in self._pictures:
                self._pictures.move_to_end(key)
        while len(self._pictures) > MOST_PICTURES:
            self._canvas.drop_picture(self._pictures.popitem(last=False)[1])

    def draw(self, view: View) -> None:
        canvas, finest = self._canvas, self._level(view)
        canvas.rectangle(0, 0, canvas.width, canvas.height, _UNPAINTED)
        is_whole = all(key in self._pictures for key in self._keys(view, finest))
        for level in [finest] if is_whole else range(finest + _STAND_IN_LEVELS, finest - 1, -1):
            side = _PIXELS * 2.0**level
            for key in self._keys(view, level):
                if picture := self._pictures.get(key):
                    x, y, size = view.project((key[1] * side, -key[2] * side, 0.0))[0].tolist()
                    canvas.picture(picture, x, y, side * size, side * size)

    def _paint(self, level: int, east: int, south: int) -> NDArray[np.uint8]:
        side = _PIXELS * 2.0**level
        return painted(self._landscape, east * side, -south * side, 2.0**level, _PIXELS)

    @staticmethod
    def _level(view: View) -> int:
        return max(math.ceil(math.log2(view.scale * 0.85)), -1)

    @staticmethod
    def _keys(view: View, level: int) -> list[_Key]:
        """Those in view, nearest to its middle first."""
        side = _PIXELS * 2.0**level
        middle, half = view.focus * (1, -1) / side, np.multiply(view.size, view.scale / 2 / side)
        spans = (
            range(math.floor(m - h), math.ceil(m + h)) for m, h in zip(middle, half, strict=True)
        )
        cells = sorted(product(*spans), key=lambda cell: math.dist(cell, middle - 0.5))
        return [(level, east, south) for east, south in cells]
