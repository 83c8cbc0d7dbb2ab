import math

import numpy as np
import pytest

from railsim.sim_core.vehicle.model import Emissive, LevelOfDetail, Rotate, Translate
from railsim.world_render import Camera, Frame
from railsim.world_render.modelling import (
    ModelBuilder,
    Y,
    Z,
    box,
    disc,
    glowing,
    lettering,
    paint,
    rotation,
    translation,
)
from railsim.world_render.scene.daylight import Daylight
from railsim.world_render.scene.desk import digit_at, wiper_sweep
from railsim.world_render.scene.rig import NIGHT, Binding, Rig

CUBE = box((1, 1, 1), paint("#808080"))
HERE = np.eye(4)[None]


def frame_from(z):
    return Frame(Camera.looking_at((0, 0, z), (0, 0, 0)), Daylight.of(180, 45))


def test_a_part_moves_in_its_own_frame_and_carries_its_children():
    builder = ModelBuilder()
    arm = builder.add("arm", CUBE, translation(y=2) @ rotation(Y, 90))
    hand = builder.add("hand", CUBE, translation(x=1), parent=arm)
    swing, slide = Rotate(axis=(0, 0, 5), degrees=180), Translate(axis=(2, 0, 0), metres=1)
    rig = Rig(builder.build(), [Binding(arm, "swing", swing), Binding(hand, "slide", slide)])
    # The arm's X lies along -Z, so the hand rests at (0, 2, -1); a quarter turn points it up.
    poses = rig.poses(np.repeat(HERE, 3, axis=0), np.array([[0, 0], [0.5, 0], [0.5, 1]]))
    places = poses[:, 2, :3] @ (0, 2, -1, 1)
    assert places == pytest.approx(np.array([[0, 2, -1], [0, 3, 0], [0, 5, 0]]), abs=1e-6)


def test_hiding_takes_the_children_along_and_an_absent_value_changes_nothing():
    builder = ModelBuilder()
    lamp = builder.add("lamp", CUBE)
    bulb = builder.add("bulb", CUBE, parent=lamp)
    bindings = [Binding(lamp, "on"), Binding(bulb, "dim", Emissive()), Binding(lamp, "ignored")]
    rig = Rig(builder.build(), bindings)
    assert rig.sources == ("on", "dim")
    off, dimmed, untouched = rig.poses(
        np.repeat(HERE, 3, axis=0), np.array([[0.49, 1], [0.5, 0.25], [math.nan, math.nan]])
    )[:, 2]
    assert not off.any()
    assert (dimmed[0, 0], dimmed[3, 0]) == (1, 0.25)
    assert (untouched[0, 0], untouched[3, 0]) == (1, 1)


def test_night_nodes_are_bound_by_their_name():
    builder = ModelBuilder()
    builder.add("windows_NIGHT", CUBE)
    assert Rig(builder.build(), []).sources == (NIGHT,)


@pytest.mark.parametrize(
    ("reaches", "distance", "triangles"),
    [((100, 500), 100, 12 + 24), ((100, 500), 101, 12 + 48), ((100, 500), 501, 12), ((), 900, 84)],
)
def test_distance_chooses_the_level_of_detail(reaches, distance, triangles):
    builder = ModelBuilder()
    builder.add("always", CUBE)
    builder.add("child", CUBE + CUBE, parent=builder.add("body_LOD0"))
    builder.add("body_LOD1", CUBE + CUBE + CUBE + CUBE)
    levels = [LevelOfDetail(level=level, distance=reach) for level, reach in enumerate(reaches)]
    frame = frame_from(distance)
    Rig(builder.build(), [], levels).draw(frame, HERE, np.zeros((1, 0)))
    (draw,) = frame.models
    assert sum(batch.count_of_triangles for batch in draw.batches) == triangles


def test_each_lens_of_a_lit_lamp_glares_towards_the_front_only():
    red, builder = glowing("#ff0000", 2), ModelBuilder()
    lenses = disc(0.07, red).at_each([(-0.2, 1, 0), (0.2, 1, 0)])
    lamp = builder.add("lamp", lenses + lettering("4", 0.46, red))
    rig = Rig(builder.build(), [Binding(lamp, "red", is_lamp=True)])

    def glows(z, value):
        frame = frame_from(z)
        rig.draw(frame, HERE, np.array([[value]]))
        return [row.tolist() for rows in frame.glows for row in rows]

    expected = [[x, 1, -800, 0.07, 1, 0, 0] for x in (-0.2, 0.2)]
    assert np.array(glows(800, 1.0)) == pytest.approx(np.array(expected), abs=1e-3)
    assert glows(800, 0.0) == glows(-800, 1.0) == []


def test_a_mirrored_node_still_faces_outward():
    builder = ModelBuilder()
    builder.add("mirrored", CUBE, np.diag([-2.0, 1, 1, 1]) @ rotation(Z, 20))
    geometry = Rig(builder.build(), []).mesh.geometry
    assert np.linalg.det(geometry.vertices[geometry.triangles][..., :3]).sum() / 6 == pytest.approx(
        2
    )


def test_digits_are_blank_for_leading_zeros_and_absent_values():
    assert [digit_at(305.0, place) for place in "3210"] == ["", "3", "0", "5"]
    assert (digit_at(0.0, "0"), digit_at(None, "0"), digit_at(5.0, "x")) == ("0", "", "")


def test_the_interval_wiper_sweeps_in_the_first_third_of_five_seconds():
    sweeps = [wiper_sweep(1, time) for time in (0, 5 / 6, 5 / 3, 4, 5 + 5 / 6)]
    assert sweeps == pytest.approx([0, 1, 0, 0, 1], abs=1e-9)
