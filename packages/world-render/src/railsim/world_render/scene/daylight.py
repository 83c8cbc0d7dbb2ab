"""The light of sun, moon and sky, from the tables of tools/sky.py, as the adapted eye sees it."""

import math
from dataclasses import dataclass
from functools import cache
from importlib.resources import files

import numpy as np

from railsim.world_coords import Floats
from railsim.world_render.scene.almanac import Almanac, direction

_LUMINANCE = np.array([0.2126, 0.7152, 0.0722])
_SKY_BALANCE, _SUN_BALANCE = np.array([[0.9, 1.01, 1.03], [1.0, 1.0, 1.04]])
_WARM = np.array([1.1, 1.0, 0.82])
_GREY = np.array([0.96, 1.0, 1.05])

# The exposure: how bright the sky's light is shown, by the sun's elevation in degrees.
_ELEVATIONS = (-14.0, -10.0, -6.0, -2.0, 2.0, 10.0, 30.0)
_CLEAR_LEVELS = (0.0, 0.012, 0.06, 0.17, 0.27, 0.34, 0.38)
_OVERCAST_LEVELS = (0.0, 0.008, 0.04, 0.14, 0.33, 0.68, 0.88)
# A screen has less range than the eye, so the sun is shown weaker against the sky than it is.
_SUN_SHARE = 0.55
_BRIGHTEST_SKY = 1.45
_NIGHT_ZENITH, _NIGHT_HORIZON = np.array([[0.0022, 0.0048, 0.014], [0.019, 0.026, 0.046]])
_NIGHT_LIGHT = np.array([0.032, 0.044, 0.074])
_MOONLIGHT = np.array([0.085, 0.115, 0.165])
_MOONLIT_SKY = np.array([0.005, 0.011, 0.027])


@dataclass(frozen=True, eq=False)
class Daylight:
    """Colours are linear, and 1 shows a white surface as white.

    The key light casts the shadows: the sun, or at night the moon. `sky` is a table of the
    cloudless sky, by the root of a direction's Y and the sine of half its bearing from the sun.
    `darkness` runs from 0 by day to 1 at night. `sight` is the visibility in metres.
    """

    almanac: Almanac
    sun_direction: Floats
    moon_direction: Floats
    sunlight: Floats
    key_direction: Floats
    key_light: Floats
    light_on_clouds: Floats
    skylight: Floats
    sky: Floats
    darkness: float
    overcast: float
    cloud_cover: float
    sight: float

    @classmethod
    def of(
        cls, bearing: float, elevation: float, *, cloud_cover: float = 0.3, sight: float = 30_000.0
    ) -> "Daylight":
        """With the sun at a bearing and an elevation in degrees, and no moon."""
        almanac = Almanac((bearing, elevation), (0.0, -90.0), np.eye(3))
        return cls.under(almanac, cloud_cover=cloud_cover, sight=sight)

    @classmethod
    def under(
        cls, almanac: Almanac, *, cloud_cover: float, sight: float, rain_mm_h: float = 0.0
    ) -> "Daylight":
        elevation = almanac.sun[1]
        murk = _ramp(sight, 4000, 300)
        overcast = max(_ramp(cloud_cover, 0.55, 0.88), murk)
        sky, sunlight, on_clouds = _clear_day(elevation)
        moonshine = almanac.moon_lit**2 * _ramp(almanac.moon[1], -1, 12) * _ramp(elevation, -4, -9)

        heights = np.linspace(0, 1, len(sky))[:, None, None] ** 2
        low = 0.12 / (heights + 0.12)
        night = _NIGHT_ZENITH + (_NIGHT_HORIZON - _NIGHT_ZENITH) * low
        sky = sky + night + _MOONLIT_SKY * moonshine * (0.7 + 1.3 * low)
        skylight = _on_level_ground(sky) + _NIGHT_LIGHT * _ramp(elevation, 2, -6)

        # Sunlit clouds add warm light, and so do the land and the trees all round.
        bounced = 0.2 + 0.5 * cloud_cover + 0.5 * _ramp(elevation, 45, 10) * _ramp(elevation, -8, 0)
        skylight += (skylight @ _LUMINANCE) * bounced * _WARM
        gloom = 1 - 0.55 * rain_mm_h / (rain_mm_h + 7)
        grey = _GREY * (np.interp(elevation, _ELEVATIONS, _OVERCAST_LEVELS) * gloom + 0.012)
        grey = grey * (1 + np.array([-0.25, 0.0, 0.4]) * _ramp(elevation, 6, -5))
        # Fog is a thin layer: unlike a deck of cloud, it lets a pale sun through.
        through = (1 - 0.97 * _ramp(cloud_cover, 0.55, 0.88)) * (1 - 0.72 * murk)
        sunward = np.linspace(1.08, 0.94, sky.shape[1])[:, None]
        sunward = (
            sunward + np.linspace(1, 0, sky.shape[1])[:, None] ** 4 * sunlight * through * 0.45
        )
        sky += (grey * sunward * (0.56 + 0.36 * murk + 0.1 * heights) - sky) * overcast
        skylight += (grey + 0.6 * _NIGHT_LIGHT - skylight) * overcast

        on_deck = 1 - _ramp(overcast, 0, 0.9) * (1 - 0.07 * _ramp(elevation, 4, 20))

        sun, moon = direction(*almanac.sun), direction(*almanac.moon)
        by_moon = elevation < -4
        return cls(
            almanac,
            sun,
            moon,
            sunlight * through,
            moon if by_moon else sun,
            (_MOONLIGHT * moonshine if by_moon else sunlight) * through,
            (0.45 * _MOONLIGHT * moonshine if by_moon else on_clouds) * on_deck,
            skylight,
            sky,
            _ramp(elevation, 2 + 3 * overcast, -8 + 2 * overcast),
            overcast,
            cloud_cover,
            sight,
        )

    @property
    def is_night(self) -> bool:
        return self.darkness > 0.35


def _ramp(value: float, nothing: float, everything: float) -> float:
    return min(max((value - nothing) / (everything - nothing), 0.0), 1.0)


@cache
def _tables() -> dict[str, Floats]:
    path = files("railsim.world_render") / "textures" / "atmosphere.npz"
    with path.open("rb") as file, np.load(file) as tables:
        return {name: tables[name].astype(np.float64) for name in tables}


def _on_level_ground(sky: Floats) -> Floats:
    """The sky's mean, with each part weighted by its size and by how steeply it shines."""
    steps = (np.arange(len(sky)) + 0.5) / len(sky)
    rows, columns = steps**3, 1 / np.sqrt(1 - steps**2)
    return np.asarray(columns @ np.tensordot(rows, sky, 1) / (rows.sum() * columns.sum()))


def _clear_day(elevation: float) -> tuple[Floats, Floats, Floats]:
    """The sky, and the sunlight on the ground and on the clouds."""
    tables = _tables()
    elevations = tables["elevations"]
    place = min(np.interp(elevation, elevations, range(len(elevations))), len(elevations) - 1.001)

    def between(name: str) -> Floats:
        below, above = tables[name][int(place) : int(place) + 2]
        return np.asarray(below + (above - below) * (place % 1))

    sky = np.exp(between("sky")) * _SKY_BALANCE
    # Three wavelengths give a green between blue and yellow, where the real spectrum gives white.
    sky[..., 1] = np.minimum(sky[..., 1], 0.56 * sky[..., 0] + 0.44 * sky[..., 2])
    level = np.interp(elevation, _ELEVATIONS, _CLEAR_LEVELS)
    exposure = level / float(_on_level_ground(sky) @ _LUMINANCE)
    sky *= exposure
    # The glare round a low sun is held back, or its colour would burn out.
    sky /= 1 + np.maximum(sky.max(axis=2, keepdims=True) - 0.3, 0) / _BRIGHTEST_SKY

    def shown(name: str, most: float) -> Floats:
        light = between(name) * _SUN_BALANCE * exposure * _SUN_SHARE
        return np.asarray(light / math.hypot(1, light.max() / most))

    return sky, shown("sun", 3.0) * _ramp(elevation, -0.5, 0.5), shown("sun_on_clouds", 3.6)
