"""Files that released versions wrote. They, and the mod that they name, are never written again."""

import pytest
from frozen_run import END, FOLDER, hash_at_the_end, with_levers

from railsim.mod_runtime import load_mods
from railsim.mod_runtime.free_build import load_world


def assert_it_ended_as_it_did_then(run):
    """Not by its hash, which a correction to the physics would change."""
    assert run.simulation.time == END
    assert [len(train.vehicles) for train in run.simulation.trains] == [5, 1, 0, 2]
    assert run.runner.fired == {"route": pytest.approx(70, abs=0.2)}
    assert run.player.distance == pytest.approx(5070, rel=0.02)


def test_a_save_of_format_1_opens_whole_and_runs_on():
    run = load_mods([FOLDER / "mods"]).load(FOLDER / "format-1.save")
    assert run.simulation.time == 60
    assert [len(train.vehicles) for train in run.simulation.trains] == [5, 3, 0]
    assert (run.player.speed, run.player.distance) == pytest.approx((22.901, 615.673), abs=0.001)
    assert (run.player.number, run.player.protection.is_guided) == ("IC 1", True)
    hash_at_the_end(with_levers(run))
    assert_it_ended_as_it_did_then(run)


def test_a_replay_of_format_1_plays_to_its_end():
    run = load_mods([FOLDER / "mods"]).replay(FOLDER / "format-1.replay")
    assert run.simulation.time == 0
    assert run.finish() == "the replay is over"
    assert_it_ended_as_it_did_then(run)


def test_a_world_of_format_1_opens_on_the_same_land_and_goes_on_delivering():
    world = load_world(load_mods([]), FOLDER / "format-1.world")
    assert (world.settings.name, world.simulation.time) == ("Rotenwalde", 800)
    # Track keeps its heights, so noise that changed would bury it or leave it in the air.
    heights = world.country.heights([(0, 0), (1342, -1040), (5000, 5000)])
    assert heights == pytest.approx([-4.222, 17.939, 2.557], abs=0.001)
    assert world.country.home == (1319, -1335)
    assert [set(world.traffic.stops_of(train)) for train in world.trains] == [
        {"Grube", "Hütte"}
    ] * 2
    assert [train.speed for train in world.trains] == pytest.approx([-10.546, 0], abs=0.001)
    assert world.logistics.aboard(world.train("G 2")) == [61_500, 61_500, 0]
    assert world.ledger.totals["delivered"] == 69_600
    world.advance(300)
    totals = world.ledger.totals
    assert [train.distance for train in world.trains] == pytest.approx([8465, 9019], rel=0.02)
    assert totals["delivered"] == pytest.approx(189_600, rel=0.1)
    assert world.logistics.in_the_world() + totals["delivered"] == totals["mined"] == 550_000
