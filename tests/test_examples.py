"""The examples run, and print what they promise."""

import re
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

ROOT = Path(__file__).parent.parent


def table_of(example, *arguments):
    command = [sys.executable, ROOT / "examples" / example, *arguments]
    lines = subprocess.check_output(command, text=True).splitlines()
    rows = [[float(word) for word in re.findall(r"-?\d+\.?\d*", line)] for line in lines]
    return [row for row in rows if row]


def test_braking_distances_are_near_the_promise_and_longer_on_slippery_rail():
    rows = table_of("braking_distances.py")
    assert [row[0] for row in rows] == [100, 120, 140, 160]
    for _, promised, dry, slippery in rows:
        assert dry == pytest.approx(promised, rel=0.1)
        assert slippery > dry


def test_coasting_earlier_saves_energy_and_costs_time():
    _, seconds, kwh, _ = zip(*table_of("energy_saving_driver.py"), strict=True)
    assert list(seconds) == sorted(set(seconds))
    assert list(kwh) == sorted(set(kwh), reverse=True)


def test_a_train_is_on_time_until_the_others_are_late():
    (_, _, worst_undisturbed), _, (_, mean, worst) = table_of("delay_study.py", "3")
    assert abs(worst_undisturbed) <= 30
    assert worst > mean > worst_undisturbed


def test_every_locomotive_gets_over_the_line_built_in_code():
    _, metres, seconds = zip(*table_of("line_in_code.py"), strict=True)
    assert metres == pytest.approx([5440 - 200 - 10] * 3, abs=15)
    assert list(seconds) == sorted(set(seconds))


def test_the_top_down_game_can_be_won_and_needs_only_the_track_model_and_the_core(
    open_gl, tmp_path
):
    picture = tmp_path / "game.png"
    ((metres,),) = table_of("top_down_game.py", "--demo", "--screenshot", picture)
    # 290 m to the switch, then its own length of 56 m, and less than the siding's 158 m.
    assert 346 < metres < 448
    pixels = np.asarray(Image.open(picture).convert("RGB"), int)
    for engine_wagon_or_sleeper in ((210, 50, 45), (70, 110, 170), (92, 66, 44)):
        # The picture may have as few as five bits for a colour.
        assert (abs(pixels - engine_wagon_or_sleeper).max(axis=2) <= 8).sum() > 200
    source = (ROOT / "examples" / "top_down_game.py").read_text("utf-8")
    assert set(re.findall(r"from railsim\.(\w+)", source)) == {"sim_core", "track_model"}
