"""Streams tiles: built by a worker around the camera, sent in slices, dropped behind it."""

import math
from collections import deque
from collections.abc import Callable
from concurrent.futures import Future

import numpy as np

from railsim.content.terrain import TILE_SIZE
from railsim.content.terrain.grid import Key
from railsim.world_coords import Floats
from railsim.world_render.scene.frame import Frame
from railsim.world_render.scene.library import Library
from railsim.world_render.scene.sight import Sight
from railsim.world_render.scene.tile import Tile
from railsim.world_render.scene.tile_builder import key_of
from railsim.world_render.scene.tile_worker import TileSource, TileWorker

UPLOAD_BUDGET = 512 * 1024
"""Bytes that a frame sends to the graphics card for tiles that are not shown yet."""

_REPLAN_AFTER = 64.0
# Few tiles are ordered at a time, so that the nearest is always next however the camera moves.
_MOST_ORDERED = 6


class Scenery:
    """`tiles` are those that are shown, nearest first. It is a new list whenever they change."""

    def __init__(
        self,
        builder: TileSource,
        view_distance: float,
        library: Library,
        *,
        in_process: bool = False,
    ) -> None:
        self._builder, self._library = builder, library
        self.set_view_distance(view_distance)
        self.worker = TileWorker(builder, in_process=in_process)
        self._wanted: deque[Key] = deque()
        self._ordered: dict[Key, Future[Tile]] = {}
        self._arriving: dict[Key, Tile] = {}
        self._bytes_sent: dict[Key, int] = {}
        self._shown: dict[Key, Tile] = {}
        self._dropped: list[Tile] = []
        self._turn = 0
        self._sort(np.zeros(3))

    def set_view_distance(self, view_distance: float) -> None:
        self._view_distance, self._reach = view_distance, view_distance + TILE_SIZE / 2
        count = int(self._reach / TILE_SIZE) + 2
        self._steps = np.mgrid[-count : count + 1, -count : count + 1].reshape(2, -1).T
        self._planned_at = np.full(3, np.inf)

    @property
    def tiles_missing(self) -> int:
        return len(self._wanted) + len(self._ordered) + len(self._arriving)

    def close(self) -> None:
        self.worker.close()

    def load(self, eye: Floats, reach: float = np.inf) -> None:
        """Build the tiles within `reach` here and now. They are uploaded when first drawn."""
        if self._has_moved_on(eye):
            self._plan(eye)
            self._dropped.clear()
        if self.tiles_missing:
            self._shown |= self._arriving | {k: each.result() for k, each in self._ordered.items()}
            self._ordered, self._arriving, self._bytes_sent = {}, {}, {}
            while self._wanted and _distances(np.array(self._wanted[0]), eye) < reach:
                key = self._wanted.popleft()
                self._shown[key] = self._builder.build(key)
            self._is_sorted = False
        if not self._is_sorted:
            self._sort(eye)

    def stream(self, frame: Frame) -> None:
        """Do this frame's share of the work: one chore of those that are due, in turn."""
        eye = frame.camera.position
        for key in [key for key, future in self._ordered.items() if future.done()]:
            self._arriving[key] = self._ordered.pop(key).result()
        chores: list[tuple[object, Callable[[], object]]] = [
            (self._has_moved_on(eye), lambda: self._plan(eye)),
            (not self._is_sorted, lambda: self._sort(eye)),
            (self._dropped, self._dropped.pop),
            (self._arriving, lambda: self._send(frame)),
        ]
        for _ in chores:
            self._turn = (self._turn + 1) % len(chores)
            is_due, chore = chores[self._turn]
            if is_due:
                chore()
                break
        while self._wanted and len(self._ordered) + len(self._arriving) < _MOST_ORDERED:
            key = self._wanted.popleft()
            self._ordered[key] = self.worker.order(key)

    def distances(self, eye: Floats) -> Floats:
        """To the square of each of `tiles`."""
        gaps = np.abs(self._sight.spheres[: len(self.tiles), :3:2] - eye[::2]) - TILE_SIZE / 2
        return np.asarray(np.hypot(*np.maximum(gaps, 0).T))

    def draw(self, frame: Frame, aspect: float) -> None:
        self._sight.draw(frame, aspect, self._view_distance)

    def _has_moved_on(self, eye: Floats) -> bool:
        return math.dist(eye, self._planned_at) > _REPLAN_AFTER

    def _plan(self, eye: Floats) -> None:
        """List the missing tiles in reach, nearest first, and let go of those well beyond it."""
        self._planned_at, self._is_sorted = eye, False
        keys = self._steps + key_of(eye)
        distances = _distances(keys, eye)
        # As complex numbers, since hundreds of new tuples would set off the garbage collector.
        places, distances = (keys @ (1, 1j))[distances.argsort()], np.sort(distances)
        kept = set(places[distances < self._reach + TILE_SIZE].tolist())
        for key in [key for key in self._ordered if complex(*key) not in kept]:
            self._ordered.pop(key).cancel()
        for held in (self._arriving, self._shown):
            for key in [key for key in held if complex(*key) not in kept]:
                self._dropped.append(held.pop(key))
                self._bytes_sent.pop(key, None)
        have = {complex(*key) for key in (*self._ordered, *self._arriving, *self._shown)}
        missing = (place for place in places[distances < self._reach].tolist() if place not in have)
        self._wanted = deque((int(place.real), int(place.imag)) for place in missing)

    def _send(self, frame: Frame) -> None:
        budget = UPLOAD_BUDGET
        for key, tile in list(self._arriving.items()):
            sent, end = self._bytes_sent.pop(key, 0), 0
            for array in tile.arrays:
                start, end = end, end + array.nbytes
                # Making room for an array costs about as much as filling it, so one that does
                # not fit into what is left of the budget waits for the next frame.
                if sent == start and array.nbytes > budget and frame.uploads:
                    budget = 0
                if (share := min(end - sent, budget)) > 0:
                    sent, budget = sent + share, budget - share
                    frame.uploads.append((array, sent - start))
            if sent < end:
                self._bytes_sent[key] = sent
                break
            self._shown[key] = self._arriving.pop(key)
            self._is_sorted = False

    def _sort(self, eye: Floats) -> None:
        x, _, z = eye.tolist()
        self.tiles = sorted(self._shown.values(), key=lambda tile: math.dist(tile.middle, (x, z)))
        self._sight, self._is_sorted = Sight(self.tiles, self._library), True


def _distances(keys: np.ndarray, eye: Floats) -> Floats:
    return np.asarray(np.hypot(*((keys + 0.5) * TILE_SIZE - eye[::2]).T))
