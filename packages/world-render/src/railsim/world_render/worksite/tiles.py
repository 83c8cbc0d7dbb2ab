"""Streams the tiles of an edited line. An outdated one stays until its successor is built."""

import math
from collections import deque
from concurrent.futures import wait

import numpy as np

from railsim.content.terrain import TILE_SIZE
from railsim.content.terrain.grid import Key, by_tile
from railsim.world_coords import Floats
from railsim.world_render.scene.flora import Flora
from railsim.world_render.scene.frame import Frame
from railsim.world_render.scene.library import Library
from railsim.world_render.scene.scenery import Scenery
from railsim.world_render.scene.tile import Tile
from railsim.world_render.worksite.stage import Settler, Stage, reached

_MOST_ORDERED = 8
_TOUCHED, _MISSING, _SHIFTED = range(3)


class Source:
    """Builds from whichever stage is the latest."""

    def __init__(self, stage: Stage, flora: Flora, settler: Settler | None = None) -> None:
        self.stage, self.flora, self._settler = stage, flora, settler
        self.object_ids: list[str] = []

    def build(self, key: Key) -> Tile:
        return self.stage.build(key, self.flora, self._settler)


class RenewedScenery(Scenery):
    """A thread builds the tiles, since a process would need the whole line again at every edit.

    Those that an edit touched come first, then the missing ones, each nearest to `focus` first.
    """

    def __init__(self, source: Source, view_distance: float, library: Library) -> None:
        super().__init__(source, view_distance, library, in_process=True)
        self.focus = np.zeros(3)
        self.tiles_built = 0
        self._outdated: dict[Key, int] = {}

    @property
    def tiles_missing(self) -> int:
        return len({*self._wanted, *self._ordered, *self._outdated})

    @property
    def tiles_touched(self) -> int:
        """How many still show what an edit has changed."""
        return sum(urgency == _TOUCHED for urgency in self._outdated.values())

    def renew(self, touched: Floats, shifted: Floats) -> None:
        """The tiles that reach into these boxes are built anew."""
        keys = [*self._shown, *self._ordered]
        for boxes, urgency in ((shifted, _SHIFTED), (touched, _TOUCHED)):
            for key in reached(keys, boxes):
                self._outdated[key] = min(urgency, self._outdated.get(key, urgency))
        # One that is being built may be of the old state, and those that wait must make way.
        for key, future in list(self._ordered.items()):
            if future.cancel() or key in self._outdated:
                del self._ordered[key]
                if key not in self._shown:
                    self._outdated.pop(key, None)
                    self._wanted.append(key)
        self._order()

    def stream(self, frame: Frame) -> None:
        self.advance(frame.camera.position)

    def advance(self, eye: Floats) -> None:
        if self._has_moved_on(eye):
            self._plan(eye)
            self._dropped.clear()
            self._outdated = {k: each for k, each in self._outdated.items() if k in self._shown}
        for key in [key for key, future in self._ordered.items() if future.done()]:
            self._shown[key], self._is_sorted = self._ordered.pop(key).result(), False
            self._outdated.pop(key, None)
            self.tiles_built += 1
        if not self._is_sorted:
            self._sort(eye)
        self._order()

    def wait_for_one(self, eye: Floats) -> None:
        wait(self._ordered.values(), return_when="FIRST_COMPLETED")
        self.advance(eye)

    def _order(self) -> None:
        room = _MOST_ORDERED - len(self._ordered)
        if room <= 0 or not (self._wanted or self._outdated):
            return
        due = dict.fromkeys(self._wanted, _MISSING) | self._outdated
        focus = (self.focus[::2] / TILE_SIZE - 0.5).tolist()
        waiting = sorted(
            due.keys() - self._ordered.keys(), key=lambda k: (due[k], math.dist(k, focus))
        )
        for key in waiting[:room]:
            self._ordered[key] = self.worker.order(key)
        self._wanted = deque(key for key in self._wanted if key not in self._ordered)

    def heights_at(self, points: Floats) -> Floats:
        """The Y of the ground as it is drawn; not a number where no tile is."""
        heights = np.full(len(points), np.nan)
        for key, rows in by_tile(points):
            if tile := self._shown.get(key):
                grid = tile.heights[..., 0]
                place = (points[rows] / TILE_SIZE - key) * (len(grid) - 3) + 1
                (x, z), (u, v) = place.astype(np.intp).T, (place % 1).T
                north = grid[z, x] * (1 - u) + grid[z, x + 1] * u
                south = grid[z + 1, x] * (1 - u) + grid[z + 1, x + 1] * u
                heights[rows] = north + (south - north) * v + tile.origin[1]
        return heights
