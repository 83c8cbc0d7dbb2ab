import json

import pytest

from railsim.sim_core import RailCondition
from railsim.sim_core.operations import Precipitation, Weather, WeatherPreset

Dry, Wet, Slippery = RailCondition


def after(weather, seconds):
    for _ in range(seconds):
        weather.advance(1.0)
    return weather


def changing(origin, goal):
    weather = Weather(WeatherPreset[origin])
    weather.change_to(WeatherPreset[goal])
    return weather


def test_each_preset_starts_with_its_own_rail():
    wet = {"Drizzle", "Rain", "Storm", "Thunderstorm", "Hail"}
    slippery = {"Sleet", "Snow", "Blizzard"}
    for preset in WeatherPreset:
        expected = Wet if preset.name in wet else Slippery if preset.name in slippery else Dry
        assert Weather(preset).rail == after(Weather(preset), 60).rail == expected, preset


def test_a_change_is_linear_over_five_minutes():
    weather = changing("Drizzle", "Storm")
    assert after(weather, 75).conditions.precipitation_mm_h == pytest.approx(0.5 + 11.5 / 4)
    assert weather.conditions.visibility == pytest.approx(8000 - 6000 / 4)
    assert after(weather, 225).conditions == Weather(WeatherPreset.Storm).conditions


def test_one_kind_of_fall_ends_before_another_begins():
    weather = changing("Rain", "Snow")
    seen = [after(weather, 75).conditions for _ in range(3)]
    assert [sky.precipitation_mm_h for sky in seen] == pytest.approx([2, 0, 1])
    assert (seen[0].precipitation, seen[2].precipitation) == (
        Precipitation.Rain,
        Precipitation.Snow,
    )


def test_the_first_rain_is_slippery_until_it_has_washed_the_rail():
    weather = changing("Cloudy", "Rain")
    rails = [after(weather, 1).rail for _ in range(400)]
    # From 150 s the wetness is t²/54000, which reaches 0.3 after 127 s more.
    assert rails.index(Slippery) == 150
    assert rails.index(Wet) == pytest.approx(277, abs=1)


def test_the_rail_dries_in_half_an_hour_and_is_ice_if_it_freezes_first():
    drying = after(changing("Rain", "Clear"), 150 + 1700)
    assert (drying.rail, after(drying, 20).rail) == (Wet, Dry)
    assert after(changing("Rain", "Frost"), 300).rail == Slippery


def test_melting_snow_wets_the_ground():
    weather = after(changing("Snow", "Clear"), 400)
    assert (weather.snow_cover, weather.rail) == (0, Wet)


def test_a_fixed_rail_lasts_until_the_weather_is_changed():
    weather = Weather(WeatherPreset.Rain)
    weather.fix_rail(Dry)
    assert after(weather, 60).rail == Dry
    weather.change_to(WeatherPreset.Rain)
    assert weather.rail == Wet


def test_a_snapshot_carries_on_in_the_middle_of_a_change():
    original, copy = after(changing("Sleet", "Hail"), 100), Weather()
    copy.restore(json.loads(json.dumps(original.snapshot())))
    assert after(copy, 100).snapshot() == after(original, 100).snapshot()
