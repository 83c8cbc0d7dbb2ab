import math
from datetime import UTC, datetime, timedelta

import numpy as np
import pytest

from railsim.world_render.scene.almanac import Almanac, direction, stars

J2000 = datetime(2000, 1, 1, 12, tzinfo=UTC)
# Right ascension and declination in degrees (J2000).
POLARIS, SIRIUS, VEGA = (37.95, 89.26), (101.29, -16.72), (279.23, 38.78)


def by_hand(moment, latitude, longitude, ascension, declination):
    """East, up and south, from the sidereal time (Meeus, Astronomical Algorithms, 12.4)."""
    sidereal = 280.46061837 + 360.98564736629 * ((moment - J2000) / timedelta(days=1))
    hour, declination, latitude = np.radians(
        [sidereal + longitude - ascension, declination, latitude]
    )
    meridian, pole = math.cos(declination) * math.cos(hour), math.sin(declination)
    up = meridian * math.cos(latitude) + pole * math.sin(latitude)
    south = meridian * math.sin(latitude) - pole * math.cos(latitude)
    return np.array([-math.cos(declination) * math.sin(hour), up, south])


def degrees_between(one, other):
    return math.degrees(math.atan2(np.linalg.norm(np.cross(one, other)), one @ other))


def catalogued(ascension, declination):
    """The star of the catalogue that is nearest to a place."""
    turn, rise = np.radians([ascension, declination])
    place = [math.cos(rise) * math.cos(turn), math.cos(rise) * math.sin(turn), math.sin(rise)]
    return stars()[(stars()[:, :3] @ place).argmax()]


def test_the_sun_stands_where_meeus_has_it():
    moment = datetime(1992, 10, 13, tzinfo=UTC)  # example 25.b
    expected = by_hand(moment, 35.0, 140.0, 198.378, -7.784)
    assert degrees_between(direction(*Almanac.at(moment, 35.0, 140.0).sun), expected) < 0.05


def test_the_moon_has_the_place_and_the_phase_that_meeus_gives():
    moment = datetime(1992, 4, 12, tzinfo=UTC)  # examples 47.a and 48.a
    from_centre = 368_410 * by_hand(moment, 52.0, 10.0, 134.688, 13.768)
    almanac = Almanac.at(moment, 52.0, 10.0)
    assert degrees_between(direction(*almanac.moon), from_centre - (0, 6365, 0)) < 0.1
    assert almanac.moon_lit == pytest.approx(0.6786, abs=0.015)


def test_the_moon_covers_the_sun_over_stuttgart_on_11_august_1999():
    almanac = Almanac.at(datetime(1999, 8, 11, 10, 34, tzinfo=UTC), 48.78, 9.18)
    assert degrees_between(direction(*almanac.sun), direction(*almanac.moon)) < 0.03


@pytest.mark.parametrize("latitude", [47.3, 54.9])
def test_the_pole_star_circles_north_at_the_height_of_the_latitude(latitude):
    moments = [datetime(2026, 3, 1, hour, tzinfo=UTC) for hour in (0, 6, 12, 18)]
    star = catalogued(*POLARIS)
    places = [Almanac.at(each, latitude, 10.0).from_equator @ star[:3] for each in moments]
    pole = direction(0, latitude)
    assert star[3] == pytest.approx(2.0, abs=0.1)
    assert [degrees_between(place, pole) for place in places] == pytest.approx([0.63] * 4, abs=0.03)
    assert degrees_between(sum(places), pole) < 0.02


@pytest.mark.parametrize(("place", "magnitude"), [(SIRIUS, -1.46), (VEGA, 0.03)])
def test_bright_stars_stand_where_the_sidereal_time_puts_them(place, magnitude):
    moment, star = datetime(2000, 2, 1, 21, tzinfo=UTC), catalogued(*place)
    seen = Almanac.at(moment, 52.0, 10.0).from_equator @ star[:3]
    assert degrees_between(seen, by_hand(moment, 52.0, 10.0, *place)) < 0.05
    assert star[3] == pytest.approx(magnitude, abs=0.1)
