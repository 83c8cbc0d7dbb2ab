import datetime as dt

from railsim.mod_runtime import load_mods
from railsim.sim_core.operations import WeatherPreset


def test_clock_and_weather_survive_saving_replaying_and_rewinding(tmp_path):
    mods = load_mods([])
    run = mods.start()
    run.advance(2)
    before = run.clock
    run.advance(1)
    assert run.set_clock(dt.time(23, 59, 58)) is None
    assert run.set_weather(WeatherPreset.Fog) is None
    run.advance(3)
    assert run.clock.replace(tzinfo=None) == dt.datetime.combine(
        before.date() + dt.timedelta(days=1), dt.time(0, 0, 1)
    )
    run.save(tmp_path / "save")
    run.save_replay(tmp_path / "replay")
    replayed = mods.replay(tmp_path / "replay")
    replayed.finish()
    assert replayed.replay.matches
    for other in (mods.load(tmp_path / "save"), replayed):
        assert (other.clock, other.weather.preset) == (run.clock, WeatherPreset.Fog)
    run.rewind(2)
    assert (run.clock.time(), run.weather.preset) == (dt.time(23, 59, 59), WeatherPreset.Fog)
    run.rewind(2)
    assert (run.clock, run.weather.preset) == (before, run.scenario.weather)


def test_an_operating_day_keeps_its_clock_and_says_why():
    run = load_mods([]).start(day="builtin:musterbahn", service=0)
    before = run.clock
    assert "runs by the clock" in run.set_clock(dt.time(3))
    assert run.clock == before
