"""What is seen, and the draw calls for it, are kept from frame to frame. That must not show."""

from contextlib import closing
from dataclasses import replace

import numpy as np
import pytest
from stage import SMALL, line, staged

from railsim.world_render import Display, Level, Renderer

SIZE = (240, 160)
HOUSE = "buildings: [(edge: 0, s: 1040.0, lateral_offset: 18.0, spec: (floors: 3))]"


@pytest.fixture(scope="module")
def stage():
    with staged(line(more=HOUSE)) as stage:
        yield stage


def looking(stage, s, target=(0, 3, -1)):
    return stage.frame(stage.camera(s, (0, 3, 0), target), wait=True)


@pytest.mark.parametrize("detail", [Level.Low, Level.Medium])
def test_kept_draw_calls_follow_the_camera(open_gl, stage, detail):
    stage.world.quality = quality = replace(SMALL, texture_quality=detail)

    def picture(renderer, frame):
        renderer.draw(frame, display.output, SIZE)
        return np.asarray(display.picture()).astype(int)

    with closing(Display(SIZE)) as display, closing(Renderer(display.device, quality)) as renderer:
        first = looking(stage, 1000)
        before, second = picture(renderer, first), looking(stage, 1001)
        assert second.tiles is first.tiles
        kept = picture(renderer, second)
        afresh = picture(renderer, replace(second, tiles=list(second.tiles)))
    assert np.abs(kept - before).max() > 50
    assert np.array_equal(kept, afresh)


def test_turning_round_shows_the_tiles_behind_at_once(stage):
    def northmost(frame):
        return min(draw.tile.origin[2] for draw in frame.tiles if draw.in_view)

    assert northmost(looking(stage, 1000)) < northmost(looking(stage, 1000, (0, 3, 1))) - 500


def test_distances_are_never_more_than_ten_metres_out(stage):
    for s in range(1000, 1060, 3):
        frame = looking(stage, s)
        for tile, _, distance in frame.tiles:
            gaps = np.abs(tile.origin - frame.camera.position)[::2] - 256
            assert distance == pytest.approx(np.hypot(*gaps.clip(0)), abs=10)
