"""The draw calls for tiles, kept while the same tiles are seen. Only their offsets move."""

from collections.abc import Callable, Hashable, Iterable

import numpy as np

from railsim.world_render.gl.device import Call, Device
from railsim.world_render.scene.frame import Frame
from railsim.world_render.scene.tile import Tile

Entry = tuple[Call, Tile, int | None]
"""The call's `place` gets the tile's offset from the camera, and then the number, if any."""


class _Plan:
    def __init__(self, entries: list[Entry]) -> None:
        self.origins = np.array([tile.origin for _, tile, _ in entries]).reshape(-1, 3)
        places = np.empty((len(entries), 4), np.float32)
        self.offsets, places[:, 3] = places[:, :3], [number or 0 for _, _, number in entries]
        # Each order looks into `places`, so one subtraction moves them all.
        view = places.ravel().view(np.uint8).data
        self.orders = [
            (call, view[16 * row : 16 * row + (12 if number is None else 16)], 1)
            for row, (call, _, number) in enumerate(entries)
        ]


class Plans:
    def __init__(self, device: Device) -> None:
        self._device = device
        self._plans: dict[Hashable, _Plan] = {}
        self._tiles: object = None

    def draw(self, frame: Frame, entries: Callable[..., Iterable[Entry]], *terms: Hashable) -> None:
        """`entries(frame, *terms)` may depend only on the terms, and on the tiles and pieces."""
        if frame.tiles is not self._tiles:
            self._tiles, self._plans = frame.tiles, {}
        key = entries.__name__, terms
        if (plan := self._plans.get(key)) is None:
            plan = self._plans[key] = _Plan(list(entries(frame, *terms)))
        if plan.orders:
            plan.offsets[...] = plan.origins - frame.camera.position
            self._device.draw(plan.orders)
