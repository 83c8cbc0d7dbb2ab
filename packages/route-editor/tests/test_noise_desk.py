import shutil

import numpy as np
import pytest
from builder import Builder

from railsim.content import LineSpec, load_spec
from railsim.mod_runtime.discovery import shipped_folder


@pytest.fixture
def example(tmp_path, open_gl, speak):
    shutil.copytree(shipped_folder() / "example", tmp_path / "example")
    return tmp_path / "example" / "lines" / "beispielstrecke.ron"


def write(user, text):
    user.click("noise.text")
    user.press("Ctrl+A")
    user.type(text)
    user.frames(2)


def hill_height(user):
    """Of the ground well away from the track, above the sea."""
    land, points = user.session.worksite.land, np.array([(0.0, 3000.0)])
    return land.above_the_sea(points, land.survey(points).heights)[0]


def test_the_ground_follows_the_text_and_is_saved_into_the_lines_own_mod(example):
    with Builder(example, "--mods", example.parents[2]) as user:
        user.take("terrain", 1)
        user.click("noise.builtin:plain")
        user.frames(2)
        assert "noise.map" in user.names
        write(user, "40 + 2")
        assert hill_height(user) == pytest.approx(42, abs=0.01)
        write(user, "40 + hight")
        assert user.shows("Line 1, column 6")
        assert hill_height(user) == pytest.approx(42, abs=0.01)
        write(user, "55")
        user.click("noise.save")
        user.press("Ctrl+S")
        write(user, "66")
    assert load_spec(example, LineSpec).heights[0].path == "example:terrain/beispielstrecke.noise"
    assert (example.parents[1] / "terrain" / "beispielstrecke.noise").read_text() == "55"
    with Builder(example, "--mods", example.parents[2]) as user:
        user.frames(2)
        assert hill_height(user) == pytest.approx(66, abs=0.01)
