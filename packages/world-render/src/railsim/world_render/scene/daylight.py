"""Where the sun stands, and the light and colours of the sky that follow from it."""

import math
from dataclasses import dataclass
from datetime import UTC, datetime

import astronomy
import numpy as np

from railsim.world_coords import Floats

_J2000 = datetime(2000, 1, 1, 12, tzinfo=UTC)

# Linear light as the adapted eye sees it, by the sun's elevation in degrees.
_ELEVATIONS = (-14.0, -6.0, -1.5, 3.0, 10.0, 25.0)
_ZENITH = (
    (0.002, 0.004, 0.011),
    (0.008, 0.020, 0.065),
    (0.035, 0.075, 0.200),
    (0.070, 0.160, 0.380),
    (0.075, 0.220, 0.520),
    (0.075, 0.240, 0.590),
)
_HORIZON = (
    (0.011, 0.015, 0.026),
    (0.050, 0.055, 0.095),
    (0.260, 0.220, 0.270),
    (0.560, 0.470, 0.450),
    (0.640, 0.680, 0.740),
    (0.560, 0.700, 0.830),
)
_SUNWARD_GLOW = (
    (0.0, 0.0, 0.0),
    (0.16, 0.06, 0.02),
    (0.90, 0.26, 0.02),
    (1.10, 0.42, 0.04),
    (0.62, 0.40, 0.14),
    (0.30, 0.26, 0.18),
)
_SUNLIGHT = (
    (0.0, 0.0, 0.0),
    (0.0, 0.0, 0.0),
    (0.0, 0.0, 0.0),
    (1.50, 0.72, 0.28),
    (1.70, 1.32, 0.90),
    (1.55, 1.43, 1.22),
)
_SKYLIGHT = (
    (0.030, 0.040, 0.068),
    (0.062, 0.080, 0.135),
    (0.190, 0.210, 0.310),
    (0.320, 0.350, 0.450),
    (0.350, 0.420, 0.550),
    (0.350, 0.440, 0.600),
)
_LUMINANCE = np.array([0.2126, 0.7152, 0.0722])


def sun_position(moment: datetime, latitude: float, longitude: float) -> tuple[float, float]:
    """Compass bearing and apparent elevation in degrees. `moment` must know its time zone."""
    time = astronomy.Time((moment - _J2000).total_seconds() / 86400)
    observer = astronomy.Observer(latitude, longitude)
    place = astronomy.Equator(astronomy.Body.Sun, time, observer, ofdate=True, aberration=True)
    seen = astronomy.Horizon(time, observer, place.ra, place.dec, astronomy.Refraction.Normal)
    return seen.azimuth, seen.altitude


@dataclass(frozen=True, eq=False)
class Daylight:
    """`darkness` runs from 0 by day to 1 at night. `sight` is the visibility in metres."""

    sun_direction: Floats
    sunlight: Floats
    skylight: Floats
    zenith: Floats
    horizon: Floats
    sunward_glow: Floats
    darkness: float
    cloud_cover: float
    sight: float

    @classmethod
    def of(
        cls, bearing: float, elevation: float, *, cloud_cover: float = 0.3, sight: float = 30_000.0
    ) -> "Daylight":
        """The light with the sun at a bearing and an elevation in degrees."""

        def colour(table: tuple[tuple[float, float, float], ...]) -> Floats:
            channels = zip(*table, strict=True)
            return np.array([np.interp(elevation, _ELEVATIONS, channel) for channel in channels])

        murk = float(np.interp(sight, (300, 4000), (1, 0)))
        overcast = max(float(np.interp(cloud_cover, (0.55, 0.95), (0, 1))), murk)

        def greyed(clear: Floats, brightness: float) -> Floats:
            grey = float(clear @ _LUMINANCE) * brightness * np.array([0.95, 1.0, 1.07])
            return np.asarray(clear + (grey - clear) * overcast)

        turn, rise = math.radians(bearing), math.radians(elevation)
        level = math.cos(rise)
        return cls(
            np.array([math.sin(turn) * level, math.sin(rise), -math.cos(turn) * level]),
            colour(_SUNLIGHT) * (1 - 0.95 * overcast),
            greyed(colour(_SKYLIGHT), 2.1),
            greyed(colour(_ZENITH), 2.0),
            greyed(colour(_HORIZON), 0.85),
            colour(_SUNWARD_GLOW) * (1 - overcast),
            float(np.interp(elevation, (-8, 2), (1, 0))),
            cloud_cover,
            sight,
        )

    @property
    def is_night(self) -> bool:
        return self.darkness > 0.35
