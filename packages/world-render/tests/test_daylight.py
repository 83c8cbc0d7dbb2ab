from datetime import UTC, datetime

import numpy as np
import pytest

from railsim.world_render.scene.almanac import Almanac
from railsim.world_render.scene.daylight import Daylight

OBLIQUITY = 23.44


@pytest.mark.parametrize(
    ("moment", "declination"),
    [
        # Noon at 10° E is 11:20 UTC, less the equation of time: -2 min in June, +2 in December.
        (datetime(2026, 6, 21, 11, 22, tzinfo=UTC), OBLIQUITY),
        (datetime(2026, 12, 21, 11, 18, tzinfo=UTC), -OBLIQUITY),
    ],
)
def test_the_noon_sun_of_the_solstices_stands_due_south_at_its_height(moment, declination):
    bearing, elevation = Almanac.at(moment, 52.0, 10.0).sun
    assert bearing == pytest.approx(180, abs=0.3)
    assert elevation == pytest.approx(90 - 52 + declination, abs=0.1)


def test_east_is_plus_x_and_south_is_plus_z():
    assert Daylight.of(90, 0).sun_direction == pytest.approx([1, 0, 0])
    assert Daylight.of(180, 45).sun_direction == pytest.approx([0, 0.5**0.5, 0.5**0.5])


def test_light_reddens_towards_sunset_and_is_gone_at_night():
    noon, evening, night = (Daylight.of(180, elevation) for elevation in (50, 3, -20))
    assert evening.sunlight[0] / evening.sunlight[2] > 2 * noon.sunlight[0] / noon.sunlight[2]
    assert not night.sunlight.any()
    assert (noon.is_night, evening.is_night, night.is_night) == (False, False, True)


def test_an_overcast_sky_is_grey_and_hides_the_sun():
    clear, overcast = Daylight.of(180, 40), Daylight.of(180, 40, cloud_cover=1.0)
    assert overcast.sunlight.max() < 0.1 * clear.sunlight.max()
    assert np.ptp(overcast.sky[-1, 0]) < 0.2 * np.ptp(clear.sky[-1, 0])
