"""The moment whose light the line is shown in."""

import datetime as dt
from dataclasses import dataclass, replace

from railsim.sim_core.operations.weather import PRESETS, Conditions, WeatherPreset

# A builder looks from far higher up than a driver, and must still see the ground.
_SIGHT, _CLOUD_BASE = 120_000.0, 9000.0


@dataclass
class Daytime:
    date: dt.date = dt.date(2026, 6, 21)
    hours: float = 11.0
    utc_offset: float = 2.0
    cloud_cover: float = 0.15

    @property
    def clock(self) -> dt.datetime:
        zone = dt.timezone(dt.timedelta(hours=self.utc_offset))
        return dt.datetime.combine(self.date, dt.time(), zone) + dt.timedelta(hours=self.hours)

    def sky(self, height: float) -> Conditions:
        """For a camera so high above the ground, which stays under the clouds."""
        clear = PRESETS[WeatherPreset.Clear]
        base = clear.cloud_base if height < 0.7 * clear.cloud_base else _CLOUD_BASE
        return replace(clear, cloud_cover=self.cloud_cover, visibility=_SIGHT, cloud_base=base)


def spell_time(seconds: float, *, with_seconds: bool = False) -> str:
    minutes, rest = divmod(round(seconds) % 86_400, 60)
    return f"{minutes // 60:02}:{minutes % 60:02}" + f":{rest:02}" * (with_seconds and rest > 0)


def parse_time(text: str) -> float | None:
    """Seconds since midnight from `7:05`, `07.05` or `7:05:30`."""
    parts = text.strip().replace(".", ":").split(":")
    if not 2 <= len(parts) <= 3 or not all(
        p.isascii() and p.isdigit() and len(p) < 3 for p in parts
    ):
        return None
    hours, minutes, seconds = (*map(int, parts), 0)[:3]
    return (
        3600.0 * hours + 60 * minutes + seconds
        if hours < 24 and max(minutes, seconds) < 60
        else None
    )
