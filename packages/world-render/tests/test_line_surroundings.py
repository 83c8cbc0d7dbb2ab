import gc
import time
import weakref

import numpy as np
import pytest
from stage import STRAIGHT, line, staged

from railsim.content.terrain import TILE_SIZE, Land, Site
from railsim.world_render.scene import structures
from railsim.world_render.scene.scenery import UPLOAD_BUDGET
from railsim.world_render.scene.tile_builder import TileBuilder, key_of

UNWIRED = f'{STRAIGHT}, electrification: [(0.0, "none")]'
# At 52° N, in degrees for each metre.
NORTH, EAST = 1 / 111_267, 1 / 68_678


def place(east, north):
    """From the track at s = 1000, which is the middle of the site."""
    return f"lat: {52 + (1000 + north) * NORTH}, lon: {10 + east * EAST}"


def outline(*corners):
    return "[" + ", ".join(f"({place(*corner)})" for corner in corners) + "]"


def land_with(more):
    compiled = line(UNWIRED, more)
    return Land(Site(compiled.network), compiled.spec), compiled.spec


def south_east_tile(more):
    """And the corners of its structures, as east, up and south from the middle of the track."""
    tile = TileBuilder(*land_with(more), []).build(key_of(np.array([1.0, 0.0, 1.0]))).tile
    return tile, tile.structures.geometry.vertices[:, :3] + tile.origin


def built(structure):
    land, _ = land_with(f"structures: [{structure}]")
    return land, np.concatenate(
        [
            part.positions + at
            for at, make in structures.fixtures(land)
            for part in make().primitives
        ]
    )


@pytest.mark.parametrize("kind", ["Bridge", "Tunnel", "LevelCrossing"])
def test_no_structure_reaches_into_the_room_of_trains_and_wires(kind):
    _, points = built(f"(kind: {kind}, edge: 0, s: 990.0, length: 20.0)")
    x, y, z = points.T
    assert z.min() <= -10 + 0.01
    assert z.max() >= 10 - 0.01
    assert not ((np.abs(x) < 2.5) & (y > 0) & (y < 7.0)).any()
    assert (y > 7).any() == (kind == "Tunnel")


def test_the_piers_of_a_bridge_reach_the_floor_of_the_valley():
    valley = f"terrain: [({place(0, 0)}, radius: 200.0, edit: Raise(-30.0))"
    land, points = built(f"(kind: Bridge, edge: 0, s: 900.0, length: 200.0)], {valley}")
    floor = land.survey(np.array([[0.0, 14.3]])).heights[0]
    assert floor < -29
    assert floor - 4 < points[np.abs(points[:, 2] - 14.3) < 3, 1].min() < floor


def test_the_trees_of_a_line_replace_the_invented_ones_around_them():
    trees = f"trees: [({place(50, -80)}, scale: 1.5), ({place(900, -80)})]"
    tile, _ = south_east_tile(trees)
    (tree,) = tile.plants[: tile.tree_count]
    assert (tree[:3] + tile.origin)[::2] == pytest.approx((50, 80), abs=0.3)
    assert tree[3] == 30


def test_a_building_has_the_size_place_and_turn_of_its_recipe():
    recipe = "(width: 30.0, length: 10.0, floors: 4, floor_height: 3.0, roof_height: 5.0)"
    building = f"""buildings: [(edge: 0, s: 900.0, lateral_offset: 40.0, yaw_deg: 90.0,
        snap_to_terrain: false, spec: {recipe})]"""
    _, points = south_east_tile(building)
    points = points[points[:, 0] > 10]
    # The eaves stand out a little.
    assert points.min(axis=0) == pytest.approx((35, 0, 85), abs=0.4)
    assert points.max(axis=0) == pytest.approx((45, 17, 115), abs=0.4)


def test_a_road_lies_on_the_ground_at_its_width():
    road = f"roads: [(points: {outline((100, -50), (100, -400))}, width: 8.0)]"
    _, points = south_east_tile(road)
    points = points[points[:, 0] > 10]
    assert (points[:, 0].min(), points[:, 0].max()) == pytest.approx((96, 104), abs=0.2)
    above = points[:, 1] - land_with(road)[0].survey(points[:, ::2]).heights
    assert 0.05 < above.min() <= above.max() < 0.25


def test_the_earlier_field_keeps_the_ground_and_a_lake_keeps_its_island():
    def square(east, side):
        return outline((east, -20), (east + side, -20), (east + side, -200), (east, -200))

    island = outline((330, -80), (370, -80), (370, -120), (330, -120))
    tile, _ = south_east_tile(
        f"""fields: [(polygon: {square(50, 100)}, crop: "maize"),
            (polygon: {square(100, 100)}, crop: "unheard-of")],
        waters: [(polygon: {square(300, 100)}, holes: [{island}])]"""
    )
    metres = TILE_SIZE / len(tile.land_use)
    maize, soil, meadow, lake, isle = (
        tile.land_use[int(100 / metres), int(east / metres)] for east in (125, 175, 250, 310, 350)
    )
    assert [colour[:3].argmax() for colour in (soil, maize, lake)] == [0, 1, 2]
    assert meadow[3] == isle[3] == 0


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
