"""What the date does to the land. It changes looks only."""

import math
from dataclasses import dataclass
from datetime import date


@dataclass(frozen=True)
class Season:
    """`day` counts from 1 on New Year's Day, in months of equal length."""

    day: float = 172.0

    @classmethod
    def of(cls, day: date) -> "Season":
        return cls(30.44 * (day.month - 1) + day.day)

    @property
    def winter(self) -> float:
        """From 0 to 1, which it is from mid-December to late February."""
        return min(max((self._nearness(20) - 0.35) / 0.5, 0.0), 1.0)

    @property
    def autumn(self) -> float:
        """From 0 to 1, which it is in October."""
        return min(max((self._nearness(288) - 0.8) / 0.15, 0.0), 1.0)

    @property
    def models(self) -> str:
        """Which of an object's models is due: "winter", "autumn" or "summer"."""
        return "winter" if self.winter > 0.5 else "autumn" if self.autumn > 0.5 else "summer"

    def _nearness(self, peak: float) -> float:
        return math.cos(math.tau * (self.day - peak) / 365.25)
