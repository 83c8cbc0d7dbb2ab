import numpy as np
import pytest
from stage import MIDNIGHT, NOON, line, staged
from yard import placed, yard

from railsim.sim_core import Input
from railsim.track_model import TrackPosition
from railsim.world_render.modelling import X, box, glowing, plate
from railsim.world_render.scene.lamps import Lamps
from railsim.world_render.scene.mesh import Mesh


def test_only_a_small_lit_face_that_looks_down_is_a_lamp():
    light = glowing("#ff0000", 3.0)
    lamp, ceiling = (plate(size, size, light).turned(X, 90) for size in (0.5, 4.0))
    window, lantern = plate(1, 1, light), box((0.3, 0.3, 0.3), light)
    shape = lamp.moved(1, 5, 0) + ceiling.moved(10) + window.moved(20) + lantern.moved(30)
    night, day = (
        yard(sun=(0, height), models=[placed(Mesh.of_shape(shape), (0, 0, -9))])
        for height in (-20, 20)
    )
    for frame in (night, day):
        Lamps().shine(frame)
    [found] = np.concatenate(night.lamps)
    assert found[:3] == pytest.approx([1, 5, -9])
    assert found[4] > 0 == found[5] == found[6]
    assert not day.lamps


@pytest.mark.parametrize("direction", [1, -1])
def test_another_train_lights_the_track_ahead_of_it_after_dark(direction):
    with staged(line()) as stage:
        vehicles = [stage.mods.vehicle("builtin:br101")]
        train = stage.simulation.add_train(vehicles, TrackPosition(0, 1000.0, direction))
        camera = stage.camera(1000, (60, 2, 0), (0, 2, 0))
        northward = -np.concatenate(stage.frame(camera, MIDNIGHT).lamps)[:, 2]
        assert (northward * direction > 5).all()
        assert not stage.frame(camera, NOON).lamps
        train.set_control(Input.Headlights, 0)
        assert not stage.frame(camera, MIDNIGHT).lamps
