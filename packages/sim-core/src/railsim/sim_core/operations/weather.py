"""Weather: thirteen presets, the change from one to another, and what they do to the ground."""

import hashlib
import math
from dataclasses import astuple, dataclass, fields, replace
from datetime import datetime
from enum import IntEnum, auto
from typing import Any, Final

from railsim.sim_core.memories import check_types
from railsim.sim_core.rail import RailCondition

TRANSITION_TIME: Final = 300.0


class WeatherPreset(IntEnum):
    """The weathers that a file can name."""

    Clear = 0
    Cloudy = auto()
    Overcast = auto()
    Fog = auto()
    Drizzle = auto()
    Rain = auto()
    Storm = auto()
    Thunderstorm = auto()
    Sleet = auto()
    Snow = auto()
    Blizzard = auto()
    Hail = auto()
    Frost = auto()


class Precipitation(IntEnum):
    None_ = 0
    Rain = auto()
    Sleet = auto()
    Snow = auto()
    Hail = auto()


@dataclass(frozen=True, slots=True)
class Conditions:
    """The sky at one moment."""

    cloud_cover: float  # 0..1
    cloud_base: float  # m above the ground
    precipitation: Precipitation
    precipitation_mm_h: float
    wind_speed: float  # m/s
    gustiness: float  # 0..1
    visibility: float  # m
    temperature_c: float
    fog_depth: float = 0.0  # m, of a layer on the ground
    strikes_per_minute: float = 0.0
    wind_from_deg: float = 270.0

    def blended(self, other: "Conditions", share: float) -> "Conditions":
        """Part of the way to other conditions. One kind of fall ends before another begins."""
        figures: dict[str, Any] = {
            field.name: mine + (getattr(other, field.name) - mine) * share
            for field in fields(self)
            for mine in [getattr(self, field.name)]
        }
        falling = self if share < 0.5 else other
        figures["precipitation"] = falling.precipitation
        if self.precipitation != other.precipitation:
            figures["precipitation_mm_h"] = falling.precipitation_mm_h * abs(1 - 2 * share)
        return Conditions(**figures)

    @property
    def wets(self) -> bool:
        """Whether rain, sleet or hail is falling."""
        return self.precipitation_mm_h > 0 and self.precipitation != Precipitation.Snow


_NONE, _RAIN, _SLEET, _SNOW, _HAIL = Precipitation
PRESETS: Final = {
    WeatherPreset.Clear: Conditions(0.05, 2000, _NONE, 0, 2, 0.1, 40_000, 18),
    WeatherPreset.Cloudy: Conditions(0.45, 1800, _NONE, 0, 2, 0.1, 30_000, 18),
    WeatherPreset.Overcast: Conditions(0.95, 900, _NONE, 0, 4, 0.1, 20_000, 12),
    WeatherPreset.Fog: Conditions(0.6, 300, _NONE, 0, 0.5, 0, 300, 6, fog_depth=60),
    WeatherPreset.Drizzle: Conditions(0.9, 700, _RAIN, 0.5, 3, 0.1, 8000, 10),
    WeatherPreset.Rain: Conditions(0.85, 800, _RAIN, 4, 5, 0.3, 4000, 11),
    WeatherPreset.Storm: Conditions(1, 500, _RAIN, 12, 18, 0.8, 2000, 13),
    WeatherPreset.Thunderstorm: Conditions(1, 600, _RAIN, 20, 14, 0.9, 1500, 19, 0, 2),
    WeatherPreset.Sleet: Conditions(1, 600, _SLEET, 3, 6, 0.4, 2500, 1),
    WeatherPreset.Snow: Conditions(0.95, 700, _SNOW, 2, 3, 0.1, 1500, -3),
    WeatherPreset.Blizzard: Conditions(1, 400, _SNOW, 6, 20, 1, 300, -8),
    WeatherPreset.Hail: Conditions(1, 700, _HAIL, 15, 10, 0.7, 2000, 16, 0, 1),
    WeatherPreset.Frost: Conditions(0.1, 2000, _NONE, 0, 1, 0, 25_000, -5),
}


_WINTER_MONTHS: Final = (11, 12, 1, 2, 3)
_WINTER_LADDER: Final = ("Clear", "Cloudy", "Cloudy", "Overcast", "Fog", "Drizzle", "Sleet", "Snow")
_SUMMER_LADDER: Final = (
    "Clear", "Clear", "Cloudy", "Overcast", "Drizzle", "Rain", "Storm", "Thunderstorm",
)  # fmt: skip
_HOUR: Final = 3600.0
_DAY_UPDATE_INTERVAL: Final = 5.0  # s


def _noise(seed: str, position: float) -> float:
    """Smooth between values from 0 to 1 at the whole numbers, the same on every machine."""
    knot = math.floor(position)
    before, after = (
        int.from_bytes(hashlib.blake2b(f"{seed} {n}".encode(), digest_size=4).digest()) / 2**32
        for n in (knot, knot + 1)
    )
    share = position - knot
    return before + (after - before) * share * share * (3 - 2 * share)


def weather_of_day(seed: str, month: int, clock: float) -> tuple[WeatherPreset, Conditions]:
    """The nearest preset and the conditions, `clock` seconds after the day's first midnight.

    Slow fronts with showers on top climb a ladder of presets; mild weather is the most common.
    """
    slow, fast = _noise(f"{seed} slow", clock / (5 * _HOUR)), _noise(f"{seed} fast", clock / _HOUR)
    ladder = _WINTER_LADDER if month in _WINTER_MONTHS else _SUMMER_LADDER
    height = (0.62 * slow + 0.38 * fast) ** 1.9 * (len(ladder) - 1)
    lower, upper = (WeatherPreset[name] for name in ladder[int(height) :][:2])
    share = height % 1
    return lower if share < 0.5 else upper, PRESETS[lower].blended(PRESETS[upper], share)


class Weather:
    """The weather of a run. `wetness` and `snow_cover` are the state of the ground, 0 to 1."""

    def __init__(self, preset: WeatherPreset = WeatherPreset.Clear) -> None:
        self._day: tuple[str, int] | None = None
        self._clock = 0.0
        self._begin_with(preset, PRESETS[preset])

    def _begin_with(self, preset: WeatherPreset, conditions: Conditions) -> None:
        self.preset = preset
        self.conditions = self._origin = conditions
        self.wetness = float(conditions.wets)
        self.snow_cover = float(conditions.precipitation == Precipitation.Snow)
        self._fixed_rail: RailCondition | None = None
        self._elapsed = TRANSITION_TIME

    def follow_day(self, name: str, started: datetime) -> None:
        """Let a day make its own weather, from its name, its date and the clock, until a change."""
        self._day = (f"{name} {started.date()}", started.month)
        self._clock = started.hour * _HOUR + started.minute * 60 + started.second
        self._begin_with(*weather_of_day(*self._day, self._clock))

    def change_to(self, preset: WeatherPreset) -> None:
        """Begin a transition from the conditions of this moment."""
        self.preset = preset
        self._origin = self.conditions
        self._elapsed = 0.0
        self._fixed_rail = self._day = None

    def fix_rail(self, condition: RailCondition) -> None:
        """Overrule the weather's effect on the rail until the next `change_to`."""
        self._fixed_rail = condition

    @property
    def rail(self) -> RailCondition:
        """The first drops lift the dirt on a dry rail, which is worse than steady rain."""
        if self._fixed_rail is not None:
            return self._fixed_rail
        sky, wet = self.conditions, self.wetness > 0.05
        if (
            self.snow_cover > 0.02
            or (wet and sky.temperature_c <= 0)
            or (sky.wets and (self.wetness < 0.3 or sky.precipitation == Precipitation.Sleet))
        ):
            return RailCondition.Slippery
        return RailCondition.Wet if wet else RailCondition.Dry

    def advance(self, seconds: float) -> None:
        """Let a short time pass."""
        if self._day:
            self._clock += seconds
            if self._clock % _DAY_UPDATE_INTERVAL < seconds:
                self.preset, self.conditions = weather_of_day(*self._day, self._clock)
        elif self._elapsed < TRANSITION_TIME:
            self._elapsed += seconds
            share, goal = self._elapsed / TRANSITION_TIME, PRESETS[self.preset]
            self.conditions = self._origin.blended(goal, share) if share < 1 else goal
        sky = self.conditions
        wetting = min(sky.precipitation_mm_h / 4, 2) / 180 if sky.wets else -1 / 1800
        snowing = sky.precipitation == Precipitation.Snow and sky.temperature_c <= 1
        fallen = min(sky.precipitation_mm_h / 2, 3) / 1200 * seconds if snowing else 0.0
        melted = min(max(sky.temperature_c, 0) / 900 * seconds, self.snow_cover + fallen)
        self.snow_cover = min(self.snow_cover + fallen - melted, 1.0)
        self.wetness = min(max(self.wetness + wetting * seconds + melted, 0.0), 1.0)

    def snapshot(self) -> dict[str, Any]:
        return {
            "preset": int(self.preset),
            "conditions": [float(figure) for figure in astuple(self.conditions)],
            "origin": [float(figure) for figure in astuple(self._origin)],
            "elapsed": self._elapsed,
            "day": self._day and [*self._day, self._clock],
            "ground": [self.wetness, self.snow_cover],
            "fixed_rail": None if self._fixed_rail is None else int(self._fixed_rail),
        }

    def restore(self, data: dict[str, Any]) -> None:
        check_types(
            data,
            conditions=list[float],
            origin=list[float],
            elapsed=float,
            day=tuple[str, int, float] | None,
            ground=tuple[float, float],
        )
        self.preset = WeatherPreset(data["preset"])
        self.conditions, self._origin = (_restored(data[key]) for key in ("conditions", "origin"))
        self._elapsed, day = data["elapsed"], data["day"]
        self._day, self._clock = ((day[0], day[1]), day[2]) if day else (None, 0.0)
        self.wetness, self.snow_cover = data["ground"]
        rail = data["fixed_rail"]
        self._fixed_rail = None if rail is None else RailCondition(rail)


def _restored(figures: list[Any]) -> Conditions:
    conditions = Conditions(*figures)
    return replace(conditions, precipitation=Precipitation(int(conditions.precipitation)))
