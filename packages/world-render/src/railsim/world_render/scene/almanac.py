"""Where the sun, the moon and the stars stand, for a moment and a place."""

import math
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import cache
from importlib.resources import files

import astronomy
import numpy as np

from railsim.world_coords import Floats

_J2000 = datetime(2000, 1, 1, 12, tzinfo=UTC)
_FROM_NORTH_WEST_UP = np.array([[0.0, -1.0, 0.0], [0.0, 0.0, 1.0], [-1.0, 0.0, 0.0]])


def direction(bearing: float, elevation: float) -> Floats:
    """From degrees to X east, Y up, Z south."""
    turn, rise = math.radians(bearing), math.radians(elevation)
    level = math.cos(rise)
    return np.array([math.sin(turn) * level, math.sin(rise), -math.cos(turn) * level])


@dataclass(frozen=True, eq=False)
class Almanac:
    """`sun` and `moon` are a compass bearing and an apparent elevation in degrees.

    `from_equator` turns the directions of `stars` to X east, Y up, Z south.
    """

    sun: tuple[float, float]
    moon: tuple[float, float]
    from_equator: Floats

    @classmethod
    def at(cls, moment: datetime, latitude: float, longitude: float) -> "Almanac":
        """`moment` must know its time zone."""
        time = astronomy.Time((moment - _J2000).total_seconds() / 86400)
        observer = astronomy.Observer(latitude, longitude)

        def seen(body: astronomy.Body) -> tuple[float, float]:
            place = astronomy.Equator(body, time, observer, ofdate=True, aberration=False)
            refraction = astronomy.Refraction.Normal
            horizon = astronomy.Horizon(time, observer, place.ra, place.dec, refraction)
            return horizon.azimuth, horizon.altitude

        turn = np.array(astronomy.Rotation_EQJ_HOR(time, observer).rot).T
        return cls(seen(astronomy.Body.Sun), seen(astronomy.Body.Moon), _FROM_NORTH_WEST_UP @ turn)

    @property
    def moon_lit(self) -> float:
        """The share of its disc: 0 at new moon, 1 at full moon."""
        return (1 - float(direction(*self.sun) @ direction(*self.moon))) / 2


@cache
def stars() -> Floats:
    """A row for each naked-eye star: its direction in J2000, its magnitude, and its B−V."""
    text = (files("railsim.world_render") / "textures" / "stars.csv").read_text(encoding="utf-8")
    rows = np.loadtxt(text.splitlines(), delimiter=",")
    ascension, declination = np.radians(rows[:, :2].T)
    level = np.cos(declination)
    ways = [level * np.cos(ascension), level * np.sin(ascension), np.sin(declination)]
    return np.column_stack([*ways, rows[:, 2:]])
