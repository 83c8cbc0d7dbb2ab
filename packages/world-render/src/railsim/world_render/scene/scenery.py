"""Streams tiles: built on worker threads around the camera, sent in slices, dropped behind it."""

import os
from collections import defaultdict, deque
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor

import numpy as np
from numpy.typing import ArrayLike

from railsim.content.terrain import TILE_SIZE
from railsim.content.terrain.grid import Key
from railsim.track_model import Superstructure
from railsim.world_coords import Floats
from railsim.world_render.scene import permanent_way
from railsim.world_render.scene.frame import Frame, ModelDraw, TileDraw
from railsim.world_render.scene.mesh import Mesh
from railsim.world_render.scene.tile_builder import Built, TileBuilder, key_of

UPLOAD_BUDGET = 512 * 1024
"""Bytes that a frame sends to the graphics card for tiles that are not shown yet."""

_HALF_DIAGONAL = 0.5 * TILE_SIZE * 2**0.5 + 70
_NEAR = _HALF_DIAGONAL + 250
_FAR = _HALF_DIAGONAL + 700
_SLEEPER_REACH = 75.0
_REGATHER_AFTER = 12.0
_REPLAN_AFTER = 64.0
# Few tiles are ordered at a time, so that the nearest is always next however the camera moves.
_MOST_ORDERED = 6


class Scenery:
    def __init__(self, builder: TileBuilder, view_distance: float) -> None:
        self._builder = builder
        self.set_view_distance(view_distance)
        threads = 2 if (os.cpu_count() or 1) > 3 else 1
        self._workers = ThreadPoolExecutor(threads, thread_name_prefix="scenery")
        self._wanted: deque[Key] = deque()
        self._ordered: dict[Key, Future[Built]] = {}
        self._arriving: dict[Key, Built] = {}
        self._bytes_sent: dict[Key, int] = {}
        self._shown: dict[Key, Built] = {}
        self._gathered_at = np.full(3, np.inf)
        self._dropped: list[Built] = []
        self._is_sorted, self._turn = False, 0
        self._in_order: list[Built] = []
        self._origins, self._radii = np.zeros((0, 3)), np.zeros(0)
        self._sleepers: list[tuple[Mesh, Floats]] = []

    def set_view_distance(self, view_distance: float) -> None:
        self._reach = view_distance + TILE_SIZE / 2
        count = int(self._reach / TILE_SIZE) + 2
        self._steps = np.mgrid[-count : count + 1, -count : count + 1].reshape(2, -1).T
        self._planned_at = np.full(3, np.inf)

    @property
    def tiles_missing(self) -> int:
        return len(self._wanted) + len(self._ordered) + len(self._arriving)

    def close(self) -> None:
        self._workers.shutdown(cancel_futures=True)

    def load(self, eye: Floats, reach: float = np.inf) -> None:
        """Wait for the tiles within `reach`. They are uploaded when they are first drawn."""
        if self._has_moved_on(eye):
            self._plan(eye)
            self._dropped.clear()
        if self.tiles_missing:
            while self._wanted and _distances(self._wanted[0], eye) < reach:
                self._order_next()
            self._shown |= self._arriving | {k: each.result() for k, each in self._ordered.items()}
            self._ordered, self._arriving, self._bytes_sent = {}, {}, {}
            self._is_sorted = False
        if not self._is_sorted:
            self._sort(eye)
        if self._needs_sleepers(eye):
            self._gather_sleepers(eye)

    def stream(self, frame: Frame) -> None:
        """Do this frame's share of the work: one chore of those that are due, in turn."""
        eye = frame.camera.position
        for key in [key for key, future in self._ordered.items() if future.done()]:
            self._arriving[key] = self._ordered.pop(key).result()
        chores: list[tuple[object, Callable[[], object]]] = [
            (self._has_moved_on(eye), lambda: self._plan(eye)),
            (not self._is_sorted, lambda: self._sort(eye)),
            (self._needs_sleepers(eye), lambda: self._gather_sleepers(eye)),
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
            self._order_next()

    def draw(self, frame: Frame, aspect: float) -> None:
        eye = frame.camera.position
        offsets = self._origins - eye
        in_view = frame.camera.sees(self._origins, self._radii, aspect)
        distances = np.hypot(offsets[:, 0], offsets[:, 2])
        for index in np.flatnonzero(in_view | (distances < _NEAR)).tolist():
            tile, offset = self._in_order[index].tile, tuple(offsets[index].tolist())
            is_near, is_far = bool(distances[index] < _NEAR), bool(distances[index] > _FAR)
            draw = TileDraw(tile, offset, bool(in_view[index]), is_near, is_far)
            frame.tiles.append(draw)
            if tile.structures:
                pose = np.eye(4, dtype=np.float32)
                pose[:3, 3], pose[3, 0] = offset, frame.daylight.darkness
                frame.models.append(
                    ModelDraw(tile.structures, pose[None, None], None, draw.in_view, is_near)
                )
        for mesh, frames in self._sleepers:
            poses = frames[frame.camera.sees(frames[:, :3, 3], 2.0, aspect)]
            poses[:, :3, 3] -= eye
            if len(poses):
                copies = poses[:, None].astype(np.float32)
                frame.models.append(ModelDraw(mesh, copies, casts_shadow=False))

    def _has_moved_on(self, eye: Floats) -> bool:
        return bool(np.linalg.norm(eye - self._planned_at) > _REPLAN_AFTER)

    def _needs_sleepers(self, eye: Floats) -> bool:
        return bool(np.linalg.norm(eye - self._gathered_at) > _REGATHER_AFTER)

    def _plan(self, eye: Floats) -> None:
        """List the missing tiles in reach, nearest first, and let go of those well beyond it."""
        self._planned_at, self._is_sorted = eye, False
        keys = self._steps + key_of(eye)
        distances = _distances(keys, eye)
        keys, distances = keys[distances.argsort()], np.sort(distances)
        kept = {(i, j) for i, j in keys[distances < self._reach + TILE_SIZE].tolist()}
        for key in self._ordered.keys() - kept:
            self._ordered.pop(key).cancel()
        for held in (self._arriving, self._shown):
            for key in held.keys() - kept:
                self._dropped.append(held.pop(key))
                self._bytes_sent.pop(key, None)
        have = {*self._ordered, *self._arriving, *self._shown}
        in_reach = keys[distances < self._reach].tolist()
        self._wanted = deque((i, j) for i, j in in_reach if (i, j) not in have)

    def _order_next(self) -> None:
        key = self._wanted.popleft()
        self._ordered[key] = self._workers.submit(self._builder.build, key)

    def _send(self, frame: Frame) -> None:
        budget = UPLOAD_BUDGET
        for key, built in list(self._arriving.items()):
            sent, end = self._bytes_sent.pop(key, 0), 0
            for array in built.tile.arrays:
                start, end = end, end + array.nbytes
                if (share := min(end - sent, budget)) > 0:
                    sent, budget = sent + share, budget - share
                    frame.uploads.append((array, sent - start))
            if sent < end:
                self._bytes_sent[key] = sent
                break
            self._shown[key] = self._arriving.pop(key)
            self._is_sorted = False

    def _sort(self, eye: Floats) -> None:
        shown = list(self._shown.values())
        origins = np.array([each.tile.origin for each in shown]).reshape(-1, 3)
        order = np.hypot(*(origins - eye)[:, ::2].T).argsort()
        self._in_order, self._origins = [shown[index] for index in order], origins[order]
        self._radii = np.array([each.radius for each in self._in_order])
        self._is_sorted, self._gathered_at = True, np.full(3, np.inf)

    def _gather_sleepers(self, eye: Floats) -> None:
        self._gathered_at = eye
        near: defaultdict[Superstructure, list[Floats]] = defaultdict(list)
        distances = np.hypot(*(self._origins - eye)[:, ::2].T)
        for index in np.flatnonzero(distances < _HALF_DIAGONAL + _SLEEPER_REACH):
            for parts, frames in self._in_order[index].sleepers:
                offsets = frames[:, :3, 3] - eye
                squares = np.einsum("ij,ij->i", offsets, offsets)
                near[parts].append(frames[squares < _SLEEPER_REACH**2])
        self._sleepers = [
            (permanent_way.sleeper(parts), np.concatenate(frames)) for parts, frames in near.items()
        ]


def _distances(keys: ArrayLike, eye: Floats) -> Floats:
    return np.asarray(np.hypot(*((np.asarray(keys) + 0.5) * TILE_SIZE - eye[::2]).T))
