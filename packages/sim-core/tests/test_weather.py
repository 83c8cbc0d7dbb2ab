import json
from collections import Counter
from datetime import date, datetime, time

import numpy as np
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


def day_of_weather(name, date, start_hour=0):
    weather = Weather()
    weather.follow_day(name, datetime.combine(date, time(start_hour)))
    skies = []
    for _ in range((24 - start_hour) * 60):
        weather.advance(60)
        skies.append((weather.preset, weather.conditions))
    return skies


def test_a_day_s_own_weather_depends_on_its_name_date_and_clock_alone():
    whole = day_of_weather("a", date(2026, 8, 15))
    assert day_of_weather("a", date(2026, 8, 15), start_hour=9) == whole[9 * 60 :]
    assert day_of_weather("b", date(2026, 8, 15)) != whole
    assert day_of_weather("a", date(2026, 8, 16)) != whole


@pytest.mark.parametrize(("month", "own", "foreign"), [(7, "Rain", "Sleet"), (1, "Fog", "Rain")])
def test_days_drift_through_the_weather_of_their_season(month, own, foreign):
    days = [day_of_weather("a", date(2026, month, day)) for day in range(1, 21)]
    seen = Counter(preset.name for day in days for preset, _ in day)
    assert seen[own] > 0 == seen[foreign]
    assert seen["Clear"] + seen["Cloudy"] > seen.total() / 3
    for day in days:
        assert max(abs(np.diff([sky.cloud_cover for _, sky in day]))) < 0.1


def test_a_set_weather_ends_the_day_s_own():
    weather = Weather()
    weather.follow_day("a", datetime(2026, 8, 15, 6))
    weather.change_to(WeatherPreset.Hail)
    for _ in range(600):
        weather.advance(60)
    assert weather.preset == WeatherPreset.Hail
