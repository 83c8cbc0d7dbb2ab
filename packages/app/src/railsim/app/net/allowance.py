"""A bound on how often something may happen."""

import time


class Allowance:
    """A token bucket: `rate` a second, of which up to `burst` can be saved."""

    def __init__(self, rate: float, burst: float) -> None:
        self._rate, self._burst = rate, burst
        self._left, self._filled = burst, time.monotonic()

    @property
    def left(self) -> float:
        now = time.monotonic()
        self._left = min(self._left + (now - self._filled) * self._rate, self._burst)
        self._filled = now
        return self._left

    def take(self) -> bool:
        granted = self.left >= 1
        self._left -= granted
        return granted
