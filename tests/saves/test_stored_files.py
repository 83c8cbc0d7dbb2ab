"""Files that released versions wrote. They, and the mod that they name, are never written again."""

import pytest
from frozen_run import END, FOLDER, hash_at_the_end, with_levers

from railsim.mod_runtime import load_mods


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
