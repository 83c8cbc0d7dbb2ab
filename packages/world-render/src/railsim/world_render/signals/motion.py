"""How far an arm or a disc has travelled, from 0 at rest to 1 when worked."""

import math
from dataclasses import dataclass

from railsim.content.catalogue import Semaphore, SignalMotion

_SUBSTEP = 1 / 480
_LONGEST_CATCH_UP = 120.0
_SETTLED_SPEED = 0.05


@dataclass
class Travel:
    spec: SignalMotion
    position: float = 0.0
    target: float = 0.0
    speed: float = 0.0

    @property
    def is_settled(self) -> bool:
        return self.position == self.target and self.speed == 0

    def settle(self) -> None:
        self.position, self.speed = self.target, 0.0

    def advance(self, seconds: float) -> None:
        duration, profile = self.spec.seconds, self.spec.profile
        if duration == 0 or not 0 <= seconds < _LONGEST_CATCH_UP:
            self.settle()
        elif isinstance(profile, Semaphore):
            steps = math.ceil(seconds / _SUBSTEP)
            for _ in range(steps):
                if self.is_settled:
                    break
                if self.target:
                    self._rise(seconds / steps)
                else:
                    self._fall(seconds / steps, profile)
        elif abs(self.target - self.position) <= seconds / duration:
            self.settle()
        else:
            self.position += math.copysign(seconds / duration, self.target - self.position)

    def _rise(self, step: float) -> None:
        """The lever is thrown over: faster for half the way, and slower for the rest."""
        acceleration = 4 / self.spec.seconds**2
        stoppable = math.sqrt(2 * acceleration * (1 - self.position))
        self.speed = min(self.speed + acceleration * step, stoppable)
        self.position = max(self.position + self.speed * step, 0.0)
        if self.position >= 1:
            self.settle()

    def _fall(self, step: float, profile: Semaphore) -> None:
        gravity = 2 / min(max(profile.fall_seconds, 0.05), 60.0) ** 2
        self.position = min(self.position + (self.speed - gravity * step / 2) * step, 1.0)
        self.speed -= gravity * step
        if self.position <= 0:
            impact = math.sqrt(max(self.speed**2 + 2 * gravity * self.position, 0.0))
            self.position, self.speed = 0.0, impact * min(profile.rebound, 0.8)
            if self.speed < _SETTLED_SPEED:
                self.settle()
