"""Against TrainRuns.jl, an independent running-time calculator."""

import csv

import pytest
import running_times
from proving_ground import seconds_until

from railsim.sim_core import Input


@pytest.mark.parametrize("path", running_times.PATHS)
@pytest.mark.parametrize("train", running_times.TRAINS)
def test_running_time_is_within_one_percent_of_the_published_one(reference_data, train, path):
    published, ours = running_times.compare(reference_data / "trainruns", train, path)
    assert ours == pytest.approx(published, rel=0.01)


@pytest.mark.parametrize("name", running_times.TRAINS)
def test_full_power_reaches_the_published_speeds(reference_data, name):
    folder = reference_data / "trainruns"
    with (folder / "expected" / "poi" / f"{name}_const.csv").open() as file:
        points = [row for row in csv.DictReader(file) if row["behavior"] == "accelerating"]
    simulation, train = running_times.place(
        running_times.read_stock(folder / "trains" / f"{name}.yaml"),
        running_times.read_sections(folder / "paths" / "const.yaml"),
    )
    train.set_control(Input.Throttle, 1)
    assert len(points) >= 3
    for point in points:
        seconds_until(simulation, lambda s=float(point["s"]): train.distance >= s)
        assert train.speed == pytest.approx(float(point["v"]), rel=0.015)
