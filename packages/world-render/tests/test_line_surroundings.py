from types import SimpleNamespace

import numpy as np
import pytest
from stage import MODS, STRAIGHT, corners_of, line, outline, place

from railsim.content import SceneryObject
from railsim.content.scenery import Crossarm, RoofStyle
from railsim.content.terrain import Land, Site
from railsim.mod_runtime import load_mods
from railsim.world_render.modelling import ModelBuilder, block, paint
from railsim.world_render.scene import crops, structures
from railsim.world_render.scene.flora import Flora
from railsim.world_render.scene.objects import ground_plans
from railsim.world_render.scene.power_lines import conductor_offsets
from railsim.world_render.scene.tile import LARGEST_ARRAY, Layer
from railsim.world_render.scene.tile_builder import TileBuilder

UNWIRED = f'{STRAIGHT}, electrification: [(0.0, "none")]'


@pytest.fixture(scope="module")
def objects():
    return load_mods([MODS]).objects


def land_with(more):
    compiled = line(UNWIRED, more)
    return Land(Site(compiled.network), compiled.spec), compiled.spec


def south_east_tile(more, flora=None):
    """Its positions count east, up and south from the middle of the track."""
    return TileBuilder(*land_with(more), [], flora).build((0, 0))


def square(east, side):
    return outline((east, -20), (east + side, -20), (east + side, -200), (east, -200))


def built(structure):
    land, _ = land_with(f"structures: [{structure}]")
    return land, np.concatenate(
        [
            part.positions + at
            for at, make in structures.fixtures(land)
            for part in make().primitives
        ]
    )


def house(recipe):
    """Its corners about the middle of its floor. Its front faces east."""
    placed = "edge: 0, s: 900.0, lateral_offset: 40.0, yaw_deg: 90.0, snap_to_terrain: false"
    tile = south_east_tile(f"buildings: [({placed}, spec: ({recipe}))]")
    return corners_of(tile, Layer.Masonry) - (40, 0, 100)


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


def test_a_tree_has_its_object_place_turn_and_scale_and_no_invented_neighbour(objects):
    birch = f'({place(150, -80)}, object: "trees:birke_alt", yaw_deg: 90.0, scale: 1.5)'
    trees = f"trees: [{birch}, ({place(900, -80)})]"
    flora = Flora(objects, land_with(trees)[1])
    tile = south_east_tile(trees, flora)
    gaps = np.hypot(*((tile.plant_rows[:, :3] + tile.origin)[:, ::2] - (150, 80)).T)
    ((_, _, _, scale, kind, yaw, *_),) = tile.plant_rows[gaps < 15]
    assert gaps.min() < 0.3
    assert (flora.ids[int(kind)], scale, yaw) == ("trees:birke_alt", 1.5, pytest.approx(np.pi / 2))


def test_a_wood_is_planted_from_its_stand_at_its_density_and_clear_of_a_road(objects):
    more = f"""woods: [(polygon: {square(100, 200)}, stand: "nadelwald", area_per_tree: 40.0)],
        roads: [(points: {outline((200, 0), (200, -300))})]"""
    flora = Flora(objects, land_with(more)[1])
    tile = south_east_tile(more, flora)
    x, _, z = (tile.plant_rows[:, :3] + tile.origin).T
    is_inside = (np.abs(x - 200) < 80) & (np.abs(z - 110) < 70)
    kinds = {flora.ids[int(kind)] for kind in tile.plant_rows[is_inside, 4]}
    assert is_inside.sum() == pytest.approx((160 - 12) * 140 / 40, rel=0.08)
    assert len(kinds) > 3
    assert all("stand-nadelwald" in objects[key].tags for key in kinds)
    assert np.abs(x[is_inside] - 200).min() > 4.5


@pytest.mark.parametrize(
    "thing",
    [
        'objects: [(object: "m:hall", edge: 0, s: 900.0, lateral_offset: 170.0, yaw_deg: 90.0)]',
        f"walk_areas: [(polygon: {outline((170, -90), (230, -90), (230, -110), (170, -110))})]",
        f"walk_paths: [(points: {outline((170, -100), (230, -100))}, width: 20.0)]",
        "wind_turbines: [{}]".format(
            ", ".join(
                f'({place(east, -100)}, hub_height: 90.0, rotor_diameter: 80.0, object: "m:mill")'
                for east in (180, 200, 220)
            )
        ),
    ],
    ids=lambda thing: thing.partition(":")[0],
)
def test_no_wood_grows_through_what_the_line_puts_into_it(thing):
    """Each covers 60 m by 20 m. The hall lies ahead of its origin, and is turned to the east."""
    hall = ModelBuilder()
    hall.add("hall", block((-10, 0, -60), (10, 8, 0), paint("#808080")))
    mods = SimpleNamespace(objects={"m:hall": SceneryObject(name="", model="")})
    library = SimpleNamespace(mods=mods, model=lambda _: hall.build())
    land, spec = land_with(f"woods: [(polygon: {square(100, 200)}, area_per_tree: 20.0)], {thing}")
    builder = TileBuilder(land, spec, [], Flora({}, spec), plans=ground_plans(spec, library))
    tile = builder.build((0, 0))
    x, _, z = np.abs(tile.plant_rows[:, :3] + tile.origin - (200, 0, 100)).T
    assert not ((x < 30) & (z < 10)).any()
    assert ((x < 30) & (z > 18) & (z < 28)).sum() == pytest.approx(2 * 60 * 10 / 20, rel=0.2)


@pytest.mark.parametrize("roof", RoofStyle)
def test_a_building_has_the_size_place_and_turn_of_its_recipe(roof):
    sizes = "width: 30.0, length: 10.0, floors: 4, floor_height: 3.0, roof_height: 5.0"
    points = house(f"{sizes}, balconies: false, roof_style: {roof.name}")
    ridge = 12.35 if roof == RoofStyle.Flat else 17
    # The eaves and the doorstep stand out a little.
    assert points.min(axis=0) == pytest.approx((-5, 0, -15), abs=0.5)
    assert points.max(axis=0)[1:] == pytest.approx((ridge, 15), abs=0.5)
    assert points[:, 0].max() == pytest.approx(5.5, abs=0.5)


@pytest.mark.parametrize(
    ("plain", "more"),
    [
        ("", "chimneys: 2"),
        ("", "roof_vents: 2"),
        ("", "skylights: 2"),
        ("", "rain_gutters: true"),
        ("", "entrance_canopy: true"),
        ("", "balcony_every: 1"),
        ("use_kind: Industrial,", "loading_doors: 3"),
    ],
)
def test_each_small_part_of_a_recipe_adds_to_the_building(plain, more):
    assert len(house(plain + more)) > len(house(plain))


def test_the_figures_of_a_recipe_are_clamped():
    points = house("width: 900.0, length: 0.0, floors: 99, balcony_depth: 50.0, roof_style: Flat")
    assert np.ptp(points[:, 2]) == pytest.approx(150, abs=0.5)
    assert points[:, 1].max() == pytest.approx(40 * 2.9 + 0.35, abs=0.1)
    assert points[:, 0].min() == pytest.approx(-1.5 - 4, abs=0.1)


def test_a_town_is_cut_into_pieces_that_are_quick_to_upload():
    places = (
        f"(edge: 0, s: {520 + n * 1.5}, lateral_offset: {30 + n % 20 * 20})" for n in range(300)
    )
    tile = south_east_tile(f"buildings: [{', '.join(places)}]")
    assert sum(array.nbytes for array in tile.arrays) > 5 * LARGEST_ARRAY
    assert max(array.nbytes for array in tile.arrays) <= LARGEST_ARRAY


def test_a_road_lies_on_the_ground_at_its_width():
    road = f"roads: [(points: {outline((100, -50), (100, -400))}, width: 8.0)]"
    points = corners_of(south_east_tile(road), Layer.Road)
    # Each side has a shoulder of 0.7 m.
    assert (points[:, 0].min(), points[:, 0].max()) == pytest.approx((95.3, 104.7), abs=0.2)
    above = points[:, 1] - land_with(road)[0].survey(points[:, ::2]).heights
    assert 0.05 < above.min() <= above.max() < 0.25


def test_a_road_over_the_track_rises_to_just_below_the_rails():
    road = f"roads: [(points: {outline((60, -100), (-60, -100))})]"
    x, y, z = corners_of(south_east_tile(road), Layer.Road).T
    assert y[(np.abs(x) < 3) & (np.abs(z - 100) < 4)] == pytest.approx(-0.04, abs=0.02)


def test_the_earlier_field_keeps_the_ground_and_a_lake_keeps_its_island():
    island = outline((330, -80), (370, -80), (370, -120), (330, -120))
    tile = south_east_tile(
        f"""fields: [(polygon: {square(50, 100)}, crop: "maize", direction_deg: 60.0),
            (polygon: {square(100, 100)}, crop: "unheard-of")],
        waters: [(polygon: {square(300, 100)}, holes: [{island}])]"""
    )
    maize, soil, lake, isle = ((51, east // 2 + 1) for east in (125, 175, 310, 350))
    assert tile.parcels[maize][::2].tolist() == [crops.crop_number("maize"), 255 / 3]
    assert tile.parcels[soil][0] == crops.BARE_SOIL
    shares = [tile.cover[spot][::2].tolist() for spot in (maize, soil, lake, isle)]
    assert shares == [[255, 0], [255, 0], [0, 255], [0, 0]]


def test_a_lake_on_a_hillside_is_level():
    hill = f"terrain: [({place(500, -100)}, radius: 400.0, edit: Raise(20.0))]"
    points = np.mgrid[302:399:8, 22:199:8].reshape(2, -1).T.astype(float)
    dry = land_with(hill)[0].survey(points).heights
    wet = land_with(f"{hill}, waters: [(polygon: {square(300, 100)})]")[0].survey(points).heights
    assert np.ptp(dry) > 5
    assert np.ptp(wet) < 0.02
    assert dry.min() - 1 < wet[0] < np.median(dry)


@pytest.mark.parametrize(
    ("crop", "day", "stage", "height"),
    [
        ("winter-cereal", 205, "P", 0.575),
        ("winter-cereal", 220, "S", 0.107),
        ("rapeseed", 122, "F", 1.3),
        ("maize", 20, "B", 0.0),
        ("winter-cereal", 348, "G", 0.09),
    ],
)
def test_a_crop_follows_its_calendar_round_the_year(crop, day, stage, height):
    assert crops.growth(crops.CROPS[crop], day) == (stage, pytest.approx(height, abs=0.001))


def test_fields_of_one_crop_are_cut_on_different_days():
    wheat = crops.crop_table(210).reshape(-1, 12)[: crops.SEEDS]
    heights = wheat[:, 7]
    assert heights[0] > 0.7
    assert heights[-1] < 0.15


def test_conductors_are_spread_over_an_arm_and_an_odd_one_hangs_in_the_middle():
    arm = Crossarm(at=20.0, half_width=10.0, conductors=5)
    assert sorted(conductor_offsets(arm, root=1.1)) == pytest.approx([-10, -2, 0, 2, 10])


def test_a_power_line_has_its_masts_across_the_line_and_wires_that_sag():
    masts = f"({place(100, -100)}, tension: true), ({place(400, -100)})"
    tile = south_east_tile(
        f"""power_lines: [(points: [{masts}], object: "m:light", tension_object: "m:heavy",
            height: 30.0, sag: 0.02, arms: [(at: 20.0, half_width: 6.0, conductors: 2)])]"""
    )
    (first,), (second,) = tile.objects["m:heavy"], tile.objects["m:light"]
    assert np.abs(first[:3, 0]) == pytest.approx((0, 0, 1), abs=0.001)
    starts = tile.wires[:, :3] + tile.origin
    midway = starts[np.abs(starts[:, 0] - 250) < 1]
    ground = (first[1, 3] + second[1, 3]) / 2
    assert sorted(midway[:, 2]) == pytest.approx([94, 100, 106], abs=0.1)
    assert midway[:, 1].min() == pytest.approx(ground + 20 - 0.02 * 300, abs=0.05)


@pytest.mark.filterwarnings("error")
def test_scenery_with_no_size_or_absurd_figures_still_builds():
    spot, seed = (100, -100), 2**62
    point, stroke = outline(spot, spot, spot), outline(spot, (200, -100), (300, -100))
    bow_tie = outline((50, -50), (250, -250), (250, -50), (50, -250))
    shapes = ["[]", outline(spot), point, stroke, bow_tie]
    roofs = (f"roof_style: {roof.name}, roof_height: 0.0, width: 0.0" for roof in RoofStyle)
    items = {
        "waters": [f"polygon: {each}, holes: [{each}]" for each in shapes],
        "woods": [f'polygon: {each}, stand: "none"' for each in shapes],
        "fields": [f'polygon: {each}, crop: "orchard", seed: {seed}' for each in shapes],
        "roads": [
            f"points: {each}, width: {width}, bridge: {bridge}"
            for each in [*shapes, outline(spot, (100.5, -100)), outline(spot, (130, -100), spot)]
            for width, bridge in ((0.0, "false"), (1e9, "true"))
        ],
        "power_lines": [f"points: {each}, height: 0.0" for each in shapes],
        "trees": [f"{place(*spot)}, scale: {scale}" for scale in (0.0, 1e6)],
        "buildings": [
            f"edge: 0, s: 900.0, lateral_offset: 50.0, spec: ({roof}, skylights: 99, seed: {seed})"
            for roof in roofs
        ],
        "objects": ['object: "", edge: 7, s: -5.0'],
    }
    lists = (f"{key}: [{', '.join(f'({item})' for item in each)}]" for key, each in items.items())
    more = ", ".join(lists)
    tile = south_east_tile(more, Flora({}, land_with(more)[1]))
    assert all(np.isfinite(array).all() for array in tile.arrays)
