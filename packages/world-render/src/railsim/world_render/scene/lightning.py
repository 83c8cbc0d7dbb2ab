"""Strikes of lightning. They follow from the time alone, so a replay has the same ones."""

import math
import random
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from railsim.world_render.scene.almanac import direction

FLASH_TIME = 0.35
_DISTANCES = (300.0, 11_300.0)
_SEGMENTS = 48


@dataclass(frozen=True)
class Strike:
    """It begins at the whole `second`, at a compass bearing and a distance in metres."""

    second: int
    bearing: float
    distance: float

    @classmethod
    def in_second(cls, second: int, strikes_per_minute: float) -> "Strike | None":
        chance = random.Random(second)
        if chance.random() >= strikes_per_minute / 60:
            return None
        return cls(second, chance.uniform(0, 360), chance.uniform(*_DISTANCES))

    def brightness(self, time: float) -> float:
        """From 0 to 1: three strokes down one channel, each fainter than the last."""
        age = (time - self.second) / FLASH_TIME
        return (1 - age) * (0.65 + 0.35 * math.cos(3 * math.tau * age)) if 0 <= age < 1 else 0.0

    def channel(self, height: float) -> NDArray[np.float32]:
        """Both ends and the strength of each piece, from the ground below the camera."""
        chance = np.random.default_rng(self.second % 2**32)

        def wander(count: int, lean: NDArray[np.float64]) -> NDArray[np.float64]:
            steps = chance.normal(0, (0.65, 0.3, 0.65), (count, 3)) + lean
            return np.vstack([np.zeros(3), steps.cumsum(axis=0) * height / _SEGMENTS])

        trunk = wander(_SEGMENTS, np.array([0.0, 1.0, 0.0]))
        paths = [(trunk + direction(self.bearing, 0) * self.distance, 1.0)]
        for fork in chance.integers(_SEGMENTS // 2, _SEGMENTS, 5):
            lean = np.array([chance.normal(0, 0.7), -0.8, chance.normal(0, 0.7)])
            paths.append((paths[0][0][fork] + wander(_SEGMENTS // 3, lean), 0.07))
        pieces = [
            np.column_stack([path[:-1], path[1:], np.full(len(path) - 1, strength)])
            for path, strength in paths
        ]
        return np.concatenate(pieces).astype(np.float32)
