import subprocess
import sys

import numpy as np
import pytest
from pyproj import Transformer

from railsim.world_coords import (
    EnuFrame,
    from_utm,
    to_ecef,
    to_geodetic,
    to_utm,
    utm_zone,
)


@pytest.fixture
def places():
    random = np.random.default_rng(1)
    return random.uniform((-89.9, -180, -500), (89.9, 180, 9000), (500, 3)).T


def test_ecef_agrees_with_proj(places):
    latitude, longitude, height = places
    reference = Transformer.from_pipeline("+proj=cart +ellps=GRS80")
    expected = np.stack(reference.transform(longitude, latitude, height), axis=-1)
    assert to_ecef(*places) == pytest.approx(expected, rel=0, abs=1e-6)


def test_geodetic_coordinates_come_back_within_a_hundredth_of_a_millimetre(places):
    ecef = to_ecef(*places)
    assert to_ecef(*to_geodetic(ecef)) == pytest.approx(ecef, rel=0, abs=1e-5)


def test_the_pole_has_a_height():
    latitude, _, height = to_geodetic([0, 0, 6_356_752.314140 + 10])
    assert (latitude, height) == pytest.approx((90, 10), abs=1e-5)


def test_a_frame_points_east_north_and_up():
    frame = EnuFrame.at_geodetic(52, 10, 100)
    # At 52° a degree of latitude is 111,267 m and one of longitude 68,678 m.
    assert frame.to_local(to_ecef(52, 10.001, 100)) == pytest.approx([68.68, 0, 0], abs=0.01)
    assert frame.to_local(to_ecef(52.001, 10, 100)) == pytest.approx([0, 111.27, 0], abs=0.01)
    assert frame.to_ecef([0, 0, 5]) == pytest.approx(to_ecef(52, 10, 105), rel=0, abs=1e-6)
    assert frame.direction_to_local(frame.direction_to_ecef([1, 2, 3])) == pytest.approx([1, 2, 3])


def test_utm_has_its_false_easting_and_scale_on_the_central_meridian():
    # The meridian arc of GRS80 from the equator to 52° is 5,763,343.55 m.
    assert to_utm(52, 9, 32) == pytest.approx((500_000, 0.9996 * 5_763_343.55), abs=0.01)
    assert from_utm(*to_utm(51.3, 13.7, 33), 33) == pytest.approx((51.3, 13.7), abs=1e-9)
    assert [utm_zone(longitude) for longitude in (6, 11.99, 12, -180)] == [32, 32, 33, 1]


def test_an_unknown_zone_is_refused():
    with pytest.raises(ValueError, match="no UTM zone 61"):
        to_utm(52, 9, 61)


def test_proj_is_not_loaded_until_it_is_needed():
    program = "import sys, railsim.world_coords; sys.exit('pyproj' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", program], check=False).returncode == 0
