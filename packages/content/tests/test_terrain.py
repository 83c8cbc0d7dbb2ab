from pathlib import Path

import numpy as np
import pytest

from railsim.content import LineSpec, compile_line, loads
from railsim.content.elevation import Elevation, Sheet
from railsim.content.elevation.grids import Grid
from railsim.content.terrain import TILE_SIZE, HeightTile, Land, Site, line_elevation
from railsim.mod_runtime import load_mods
from railsim.world_coords import from_utm, to_geodetic, to_utm

GEOID, RAIL = 46.0, 100.0
FORMATION = RAIL - 0.696


def spec(more="", *, length=2000.0, edge="", lon=10.0, heading=0.0):
    start = f"Geo(point: (lat: 52.0, lon: {lon}, height: {RAIL}), heading_deg: {heading})"
    track = (
        f"(from: 0, to: 1, start: {start}, segments: [(len: {length}, k0: 0.0, dk: 0.0)], {edge})"
    )
    return loads(f'(name: "T", nodes: [Buffer, Buffer], edges: [{track}], {more})', LineSpec)


def sheet(height, bounds=(9.0, 51.0, 11.0, 54.0)):
    """`height` is a number, or a function of latitude and longitude."""
    west, south, east, north = bounds
    latitude, longitude = np.mgrid[south:north:301j, west:east:301j]
    values = height(latitude, longitude) if callable(height) else 0 * latitude + height
    grid = Grid(values.astype(np.float32), west, south, (east - west) / 300, (north - south) / 300)
    return Sheet(Path(str(id(grid))), "EPSG:4258", bounds, lambda _: grid)


def land_of(line, *sheets):
    return Land(Site(compile_line(line).network), line, Elevation(sheets))


def beside(land, s, offsets):
    frames = land.site.frames(0, s)
    return frames[:, ::2, 3] + np.reshape(offsets, (-1, 1)) * frames[:, ::2, 0]


def places(land, points, heights=None):
    """Latitude, longitude and normal height of the ground, by way of ECEF."""
    heights = land.survey(points).heights if heights is None else heights
    latitude, longitude, height = to_geodetic(land.site.to_ecef(np.insert(points, 1, heights, 1)))
    return latitude, longitude, height - GEOID


def profile(land, s, offsets):
    return places(land, beside(land, s, offsets))[2]


@pytest.mark.parametrize("depth", [-30.0, -4.0, 4.0, 30.0])
def test_earthworks_join_a_level_formation_to_the_ground_at_a_slope_that_would_stand(depth):
    heights = profile(land_of(spec(), sheet(FORMATION + depth)), 1000.0, np.arange(120.0))
    assert heights[:6] == pytest.approx(FORMATION, abs=0.02)
    assert heights[int(10 + 1.5 * abs(depth)) :] == pytest.approx(FORMATION + depth, abs=0.02)
    slopes = np.diff(heights) * np.sign(depth)
    assert slopes.min() > -0.01
    assert 0.6 < slopes.max() < (1.11 if depth > 12 else 1 / 1.5 + 0.01)


@pytest.mark.parametrize("ground", [80.0, 120.0])
def test_track_without_a_formation_leaves_the_ground_alone(ground):
    land = land_of(spec(edge="formation: false"), sheet(ground))
    assert profile(land, 1000.0, [0, 5, 20]) == pytest.approx(ground, abs=0.02)


@pytest.mark.parametrize(("kind", "ground"), [("Bridge", 80.0), ("Tunnel", 130.0)])
def test_earthworks_end_at_a_bridge_or_tunnel(kind, ground):
    structure = f"structures: [(kind: {kind}, edge: 0, s: 900.0, length: 200.0)]"
    land = land_of(spec(structure), sheet(ground))
    assert profile(land, np.arange(915.0, 1086), 0) == pytest.approx(ground, abs=0.02)
    assert profile(land, [800.0, 899.0, 1101.0], 0) == pytest.approx(FORMATION, abs=0.02)


def test_a_shallow_tunnel_is_covered_and_a_low_bridge_is_not_buried():
    structures = """structures: [(kind: Tunnel, edge: 0, s: 400.0, length: 200.0),
        (kind: Bridge, edge: 0, s: 1400.0, length: 200.0)]"""
    over_tunnel, at_bridge = profile(land_of(spec(structures), sheet(103.0)), [500.0, 1500.0], 0)
    assert over_tunnel > RAIL + 8
    assert at_bridge < RAIL - 0.6


def crossed_by_a_road(ground, more=""):
    """A bridge of 16 m about s = 1001.4, and a road from the west that forks 27 m east of it."""
    line = spec(
        f"""structures: [(kind: Bridge, edge: 0, s: 993.4, length: 16.0)],
        roads: [(points: [(lat: 52.009, lon: 9.997), (lat: 52.009, lon: 10.0004)], {more}),
            (points: [(lat: 52.009, lon: 10.0004), (lat: 52.012, lon: 10.0004)]),
            (points: [(lat: 52.0093, lon: 9.9996), (lat: 52.012, lon: 9.9996)]), (points: [])]"""
    )
    return land_of(line, sheet(ground))


@pytest.mark.parametrize("ground", [FORMATION - 3, FORMATION])
def test_a_road_dips_gently_to_pass_under_a_low_bridge(ground):
    land = crossed_by_a_road(ground)
    road = profile(land, 1001.4, np.arange(-150.0, 6.0))
    # The deck's underside is 2.3 m below the rails, and a lorry needs 4.5 m.
    assert road[-11:].max() < RAIL - 2.3 - 4.5
    assert np.abs(np.diff(road)).max() < 0.11
    assert road[:70] == pytest.approx(ground, abs=0.02)
    assert profile(land, [980.0, 993.0, 1010.0], 0) == pytest.approx(FORMATION, abs=0.02)


def test_only_roads_that_join_an_underpass_come_down_with_it():
    joining, apart = profile(crossed_by_a_road(FORMATION), 1040.0, [27.5, -27.5])
    assert joining < FORMATION - 2
    assert apart == pytest.approx(FORMATION, abs=0.02)


@pytest.mark.parametrize(("ground", "more"), [(90.0, ""), (FORMATION, "bridge: true")])
def test_a_road_with_headroom_or_a_bridge_of_its_own_gets_no_underpass(ground, more):
    heights = profile(crossed_by_a_road(ground, more), 1001.4, [-40, 0])
    assert heights == pytest.approx(ground, abs=0.02)


def test_strokes_apply_in_order_with_their_weight_and_the_track_keeps_its_formation():
    strokes = """terrain: [(lat: 52.009, lon: 10.006, radius: 200.0, edit: Raise(16.0)),
        (lat: 52.003, lon: 10.006, radius: 200.0, edit: Raise(50.0)),
        (lat: 52.003, lon: 10.006, radius: 100.0, edit: Level(156.0)),
        (lat: 52.0135, lon: 10.0, radius: 3000.0, edit: Raise(0.0)),
        (lat: 52.0135, lon: 10.0, radius: 150.0, edit: Raise(9.0))]"""
    line = spec(strokes)
    land = land_of(line, sheet(100.0))
    hill, plateau = land.points_of(line.terrain[:2])
    # With q = 1, 3/4, 1/2 and 0, q²(3 − 2q) is 1, 27/32, 1/2 and 0.
    points = np.array([*(hill + np.outer([0, 50, 100, 200], (1, 0))), plateau])
    assert places(land, points)[2] == pytest.approx([116, 113.5, 108, 100, 156 - GEOID], abs=0.02)
    assert profile(land, 1500.0, 0) == pytest.approx(FORMATION, abs=0.02)


def test_the_ground_has_no_cliff_where_the_data_ends():
    land = land_of(spec(), sheet(160.0, (9.9, 51.9, 10.006, 52.1)))
    heights = profile(land, 1000.0, np.arange(200.0, 1300.0, 2.0))
    assert heights[:50] == pytest.approx(160, abs=0.02)
    assert np.abs(np.diff(heights)).max() < 2.0 * 0.4
    invented = profile(land_of(spec()), 1000.0, [1298.0])
    assert heights[-1] == pytest.approx(invented[0], abs=0.01)


def test_one_source_for_each_utm_zone_leaves_no_step_at_twelve_degrees_east():
    def height(longitude):
        return 100 + 2000 * (longitude - 12)

    def half(zone):
        west, south = (float(value) - 1300 for value in to_utm(52.0, 12.0, zone))
        north, east = np.mgrid[south : south + 2601 : 4, west : west + 2601 : 4]
        longitude = from_utm(east, north, zone)[1]
        values = np.where((longitude < 12) == (zone == 32), height(longitude), np.nan)
        grid = Grid(values.astype(np.float32), west, south, 4.0, 4.0)
        return Sheet(Path(str(zone)), f"EPSG:258{zone}", grid.bounds, lambda _: grid)

    land = land_of(spec(lon=11.985, heading=90.0), half(32), half(33))
    _, longitude, heights = places(land, beside(land, np.arange(0.0, 2000.0), 300))
    assert longitude[0] < 12 < longitude[-1]
    # A sheet holds its last value for up to one cell, in which this hillside rises 0.12 m.
    assert heights == pytest.approx(height(longitude), abs=0.12)


def test_a_hillside_is_in_its_place_a_hundred_kilometres_from_the_middle():
    def height(latitude, longitude):
        return 100 + 7000 * (longitude - 10) + 7000 * (latitude - 53.8)

    land = land_of(spec(length=200_000.0), sheet(height, (9.9, 53.7, 10.1, 53.9)))
    tile = HeightTile(land, tuple((beside(land, 199_900.0, 800)[0] // TILE_SIZE).astype(int)))
    points = tile.vertices()[:, :3] + tile.origin
    points = points[points[:, 1] > points[:, 1].min()]
    latitude, longitude, heights = places(land, points[:, ::2], points[:, 1])
    assert heights == pytest.approx(height(latitude, longitude), abs=0.15)


def test_tiles_coarsen_away_from_the_track_and_their_skirts_close_every_crack():
    def rough(latitude, _):
        return 100 + 60 * np.random.default_rng(1).random(latitude.shape)

    land = land_of(spec(heading=30.0), sheet(rough, (9.98, 51.99, 10.06, 52.03)))
    tiles = {(i, j): HeightTile(land, (i, j)) for i in range(4) for j in (0, 1)}
    assert {tile.spacing for tile in tiles.values()} == {4, 8, 16, 32}
    widest = 0.0
    for i, j in [(i, j) for i in range(3) for j in (0, 1)]:
        west, east = tiles[i, j], tiles[i + 1, j]
        seam = east.corner + np.outer(np.arange(0.0, 513.0), (0, 1))
        rims = np.array([west.heights_at(seam), east.heights_at(seam)])
        assert rims[0, ::32] == pytest.approx(rims[1, ::32], abs=1e-6)
        widest = max(widest, np.ptp(rims, axis=0).max())
        for tile in (west, east):
            used = tile.vertices()[tile.triangles().ravel(), :3] + tile.origin
            on_seam = used[np.abs(used[:, 0] - east.corner[0]) < 0.01]
            feet = on_seam[on_seam[:, 1] < rims.min()]
            assert len(np.unique(feet[:, 2])) == TILE_SIZE / tile.spacing + 1
    assert widest > 5


@pytest.fixture
def valley(tmp_path):
    """A mod with one tile of heights at 120 m, and the place in its middle."""
    folder = tmp_path / "valley" / "heights" / "own"
    folder.mkdir(parents=True)
    (tmp_path / "valley" / "mod.ron").write_text('(id: "valley", name: "Valley")')
    header = "ncols 2\nnrows 2\nxllcorner 568320\nyllcorner 5761536\ncellsize 512\n"
    (folder / "x1110_y11253.asc").write_text(header + "120 120\n120 120\n")

    def height(path="valley:heights/own", sheets=()):
        warnings, line = [], spec(f'heights: [(path: "{path}", zone: 32)]')
        elevation = line_elevation(
            line, load_mods([tmp_path]).asset, warnings.append, sheets=sheets
        )
        for _ in range(2):
            found = float(elevation.heights(*from_utm([568_576.0], [5_761_792.0], 32))[0])
        return found, warnings

    return folder, height


def test_a_line_has_its_own_heights_and_other_sheets_take_precedence(valley):
    _, height = valley
    assert height() == (120, [])
    assert height(sheets=[sheet(150.0)]) == (150, [])


def test_a_broken_sheet_is_named_once_and_leaves_a_gap(valley):
    folder, height = valley
    (folder / "x1110_y11253.asc").write_text("ncols 2\nnrows 2\n120")
    found, (warning,) = height()
    assert np.isnan(found)
    assert "x1110_y11253.asc" in warning


@pytest.mark.parametrize(
    ("path", "reason"),
    [
        ("valley:../other/heights/own", "leaves its mod"),
        ("valley:../../own", "leaves the mods folder"),
        ("valley:heights/none", "there is no"),
        ("heights/own", "must be spelt"),
    ],
)
def test_heights_that_are_not_in_the_mod_are_refused(valley, tmp_path, path, reason):
    folder, height = valley
    (tmp_path / "other" / "heights").mkdir(parents=True)
    (tmp_path / "other" / "mod.ron").write_text('(id: "other", name: "Other")')
    folder.rename(tmp_path / "other" / "heights" / "own")
    found, (warning,) = height(path)
    assert np.isnan(found)
    assert reason in warning
