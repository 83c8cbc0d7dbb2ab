import gc
import os
import time
import weakref
from contextlib import closing

import numpy as np
from stage import line, staged

from railsim.content.terrain import Land, Site
from railsim.world_render.modelling import Shape
from railsim.world_render.scene.scenery import UPLOAD_BUDGET
from railsim.world_render.scene.tile_builder import TileBuilder
from railsim.world_render.scene.tile_worker import TileWorker


def test_tiles_are_sent_within_the_budget_before_they_are_shown_and_freed_behind_the_camera():
    with staged(line("segments: [(len: 9000.0, k0: 0.0, dk: 0.0)]")) as stage:
        camera, sent, shown = stage.camera(4400, (0, 3, 0), (0, 3, -1)), {}, []
        deadline = time.monotonic() + 120
        while len(shown) < 4 and time.monotonic() < deadline:
            frame = stage.frame(camera)
            fresh = [up_to - sent.get(id(array), 0) for array, up_to in frame.uploads]
            assert sum(fresh) <= UPLOAD_BUDGET
            sent |= {id(array): up_to for array, up_to in frame.uploads}
            shown = [draw.tile for draw in frame.tiles]
            assert all(sent[id(part)] == part.nbytes for tile in shown for part in tile.arrays)
            time.sleep(0.01)
        assert max(sent.values()) > UPLOAD_BUDGET
        first = weakref.ref(shown[0])
        del shown, frame
        for _ in range(60):  # a frame frees one tile at most
            stage.frame(stage.camera(8900, (0, 3, 0), (0, 3, -1)))
        gc.collect()
        assert first() is None


def test_another_process_builds_the_same_tile_and_a_thread_takes_over_if_it_dies(caplog):
    builder = TileBuilder(Land(Site(line().network)), None, [])
    with closing(TileWorker(builder)) as worker:
        theirs = worker.order((0, 0)).result(120)
        assert worker.process_id not in (None, os.getpid())
        os.kill(worker.process_id, 9)
        ours = worker.order((0, 0)).result(120)
        assert worker.process_id is None
    assert "built on a thread" in caplog.text
    assert all(map(np.array_equal, theirs.arrays, ours.arrays))


def test_fixtures_that_cannot_be_pickled_are_built_on_a_thread():
    made = []
    fixture = np.array([1.0, 0.0, 1.0]), lambda: made.append(True) or Shape()
    with closing(TileWorker(TileBuilder(Land(Site(line().network)), None, [fixture]))) as worker:
        worker.order((0, 0)).result(120)
    assert made
