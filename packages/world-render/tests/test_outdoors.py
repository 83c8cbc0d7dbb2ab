from dataclasses import replace
from datetime import UTC, date, datetime

import numpy as np
import pytest
from stage import NOON, line

from railsim.content.terrain import Site
from railsim.sim_core.operations import Weather, WeatherPreset
from railsim.world_render import Camera
from railsim.world_render.scene.lightning import Strike
from railsim.world_render.scene.outdoors import Outdoors
from railsim.world_render.scene.season import Season

TUNNEL = line(more="structures: [(kind: Tunnel, edge: 0, s: 500.0, length: 600.0)]")
SITE = Site(TUNNEL.railway.network)


def at(s, height=2.5):
    position = SITE.frames(0, s)[0, :3, 3] + (0, height, 0)
    return Camera.looking_at(position, position - (0, 0, 1))


def frame(camera, clock=NOON, preset=WeatherPreset.Clear):
    return Outdoors(SITE, TUNNEL.spec).frame(camera, 0.0, clock, Weather(preset))


@pytest.mark.parametrize(
    ("month", "models"), [(1, "winter"), (4, "summer"), (8, "summer"), (10, "autumn")]
)
def test_the_date_chooses_the_models(month, models):
    assert Season.of(date(2026, month, 15)).models == models


def test_daylight_fades_within_a_tunnel_but_not_on_the_hill_above():
    before, entering, deep, after = (frame(at(s)).underground for s in (490, 530, 800, 1110))
    assert (before, deep, after) == (0, 1, 0)
    assert 0 < entering < 1
    assert frame(at(800, height=14)).underground == 0


def test_mist_lies_in_fog_and_on_calm_mornings():
    morning, evening = (datetime(2026, 10, 15, hour, tzinfo=UTC) for hour in (6, 16))
    assert frame(at(0), preset=WeatherPreset.Fog).mist == 1
    assert frame(at(0), morning).mist > 0.3
    assert frame(at(0), evening).mist == frame(at(0), morning, WeatherPreset.Storm).mist == 0


def test_clouds_drift_with_the_wind_and_do_not_leap_when_it_rises():
    outdoors, calm = Outdoors(SITE, None), Weather().conditions
    first = outdoors.frame(at(0), 5000.0, NOON, calm)
    second = outdoors.frame(at(30), 5001.0, NOON, replace(calm, wind_speed=18.0))
    assert second.drift - first.drift == pytest.approx([18, 0, 0], abs=1e-6)
    assert second.camera_velocity == pytest.approx([0, 0, -30], abs=0.01)


def test_lightning_strikes_as_often_as_the_weather_says_and_flashes_briefly():
    strikes = [strike for second in range(18_000) if (strike := Strike.in_second(second, 2.0))]
    assert len(strikes) == pytest.approx(600, abs=3 * 600**0.5)
    assert 300 <= min(each.distance for each in strikes) < 600
    assert 11_000 < max(each.distance for each in strikes) <= 11_300
    ages = np.array([-0.01, 0.0, 0.34, 0.36])
    lit = [strikes[0].brightness(strikes[0].second + age) > 0 for age in ages]
    assert lit == [False, True, True, False]
