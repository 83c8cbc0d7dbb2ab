import numpy as np
import pytest
from scipy.spatial.distance import pdist
from stage import MODS, line, outline, points_of, staged

from railsim.content.gltf import load_model
from railsim.world_render.scene.rig import Rig


def car_park(width, tag="parked-cars"):
    """From 1000 to 1108 m along the track and 40 m to its right, which makes 40 bays a row."""
    return f'roads: [(points: {outline((40, 0), (40, 108))}, width: {width}, tags: ["{tag}"])]'


def cars_on(more, mods=(MODS / "cars",)):
    """Each one's corners, east, up and south from the middle of the track, and the ground there."""
    with staged(line(more=more), mods) as stage:
        camera = stage.camera(1054, (40, 150, 0), (40, 0, -1))
        draws = [d for d in stage.frame(camera, wait=True).models if d.level is not None]
        cars = [points_of(d, n) + camera.position for d in draws for n in range(len(d.poses))]
        assert stage.world.warnings == []
        return cars, [stage.world.ground_height(car.mean(axis=0)) for car in cars]


@pytest.mark.parametrize(("width", "rows"), [(11.0, 1), (17.0, 2)])
def test_cars_stand_in_rows_within_their_road_and_on_it(width, rows):
    cars, grounds = cars_on(car_park(width))
    middles = np.array([(car.min(axis=0) + car.max(axis=0)) / 2 for car in cars])
    assert len(cars) == pytest.approx(26 * rows, rel=0.3)
    assert len({*np.sign(middles[:, 0] - 40)}) == rows
    assert np.abs(np.concatenate(cars)[:, 0] - 40).max() < width / 2 + 0.4
    assert pdist(middles[:, ::2]).min() > 2.1
    assert [car[:, 1].min() for car in cars] == pytest.approx(grounds, abs=0.25)


def test_no_cars_appear_without_the_tag_or_without_a_mod_that_has_some():
    assert cars_on(car_park(17.0, tag="parking"))[0] == cars_on(car_park(17.0), [])[0] == []


def test_the_shipped_cars_are_as_large_as_their_footprints():
    with staged(line(), [MODS / "cars"]) as stage:
        objects = [each for key, each in stage.mods.objects.items() if key.startswith("cars:")]
        rigs = [Rig(load_model(stage.mods.asset(each.model)), []) for each in objects]
    assert len(objects) == 7
    for each, rig in zip(objects, rigs, strict=True):
        corners = rig.mesh.geometry.vertices[:, :3]
        below_the_mirrors = corners[corners[:, 1] < 0.95]
        size = np.ptp(below_the_mirrors[:, 0]), np.ptp(corners[:, 2]), corners[:, 1].min()
        assert size == pytest.approx((each.footprint.width, each.footprint.length, 0), abs=0.12)
