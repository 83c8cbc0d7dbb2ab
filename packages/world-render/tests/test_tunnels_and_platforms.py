import numpy as np
import pytest
from stage import STRAIGHT, line

from railsim.content import LineSpec, compile_line, loads
from railsim.content.terrain import FORMATION_DEPTH, HeightTile, Land, Site
from railsim.world_render.scene import ground, structures, trackside, walks
from railsim.world_render.scene.platforms import Platforms

UP, DOWN, WEST = np.array([(0, 1, 0), (0, -1, 0), (-1, 0, 0)])


def triangles_of(fixtures):
    parts = [(at, part) for at, make in fixtures for part in make().primitives]
    return np.concatenate([(part.positions + at)[part.triangles] for at, part in parts])


def hits(triangles, start, way):
    """How far a ray goes to each triangle that faces it, nearest first."""
    normals = np.cross(triangles[:, 1] - triangles[:, 0], triangles[:, 2] - triangles[:, 0])
    is_facing = normals @ way < -1e-9
    corners, normals = triangles[is_facing] - start, normals[is_facing]
    is_inside = (np.cross(corners, np.roll(corners, -1, axis=1)) @ way <= 0).all(axis=1)
    ranges = (corners[:, 0] * normals).sum(axis=1) / (normals @ way)
    return np.sort(ranges[is_inside & (ranges > 0)])


@pytest.fixture(scope="module")
def land():
    """A tunnel runs north from the middle of the site, where Z is 0, to −100."""
    compiled = line(more="structures: [(kind: Tunnel, edge: 0, s: 1000.0, length: 100.0)]")
    return Land(Site(compiled.network), compiled.spec)


@pytest.fixture(scope="module")
def tunnel(land):
    return triangles_of(structures.fixtures(land))


@pytest.mark.parametrize("z", [4.5, 2.0, -3.0, -47.0, -102.0])
def test_a_tunnel_has_a_floor_from_wall_to_wall_out_to_its_mouth(tunnel, z):
    for x in (-3.8, -1.0, 1.0, 3.8):
        assert hits(tunnel, (x, 0, z), DOWN)[0] < FORMATION_DEPTH + 0.05


def test_walkways_cover_the_verges_in_a_tunnel(tunnel):
    for x in (-3.8, -2.5, 2.5, 3.8):
        assert hits(tunnel, (x, 0, -47), DOWN)[0] < FORMATION_DEPTH - 0.3


def test_a_bore_has_a_roof_and_walls_when_seen_from_outside(tunnel):
    for x in (-4.6, -1.0, 1.0, 4.6):
        assert 20 - hits(tunnel, (x, 20, -47), DOWN)[0] > 8.1
    for y in (-0.7, 3.0, 8.0):
        assert 20 - hits(tunnel, (20, y, -47), WEST)[0] > 4.6


def test_no_grass_grows_between_the_walls_of_a_tunnels_mouth(land):
    tile = HeightTile(land, (0, -1))
    room = ground.heights(tile)[..., 1].T.ravel()
    is_in_the_mouth = (np.abs(tile.points - (0, -2)) <= 4.01).all(axis=1)
    assert is_in_the_mouth.sum() >= 4
    assert room[is_in_the_mouth].max() < 0.1


def station(spacing, *platforms):
    """Two tracks, and platforms of 200 m given by edge and offset. X counts from the west track."""
    edges = ", ".join(
        f"""(from: {2 * n}, to: {2 * n + 1}, {STRAIGHT}, start: Geo(heading_deg: 0.0,
            point: (lat: 52.0, lon: {10 + n * spacing / 68_678}, height: 100.0)))"""
        for n in (0, 1)
    )
    devices = ", ".join(
        rf"""(kind: Platform, edge: {edge}, s: 1000.0, lateral_offset: {left},
            payload: "(name: \"\", length: 200.0, height: 0.76)")"""
        for edge, left in platforms
    )
    nodes = "[Buffer, Buffer, Buffer, Buffer]"
    text = f'(name: "Au", nodes: {nodes}, edges: [{edges}], devices: [{devices}])'
    site = Site(compile_line(loads(text, LineSpec)).network)
    return site, triangles_of(trackside.fixtures(site)) - site.frames(0, 1000.0)[0, :3, 3]


def has_railing(triangles):
    return len(hits(triangles, (40, 0.76 + 0.7, -60.5), WEST)) > 0


def test_a_platform_with_nothing_behind_it_has_a_railing():
    assert has_railing(station(30.0, (0, -5.0))[1])


def test_a_platform_leaves_the_track_behind_it_clear_and_unfenced():
    _, triangles = station(6.5, (0, -5.0))
    assert not has_railing(triangles)
    assert triangles[np.abs(triangles[:, 0, 2] + 100) < 120, :, 0].max() < 6.5 - 1.4


@pytest.mark.parametrize("spacing", [9.0, 14.0])
def test_platforms_back_to_back_make_one_island_under_one_roof(spacing):
    _, triangles = station(spacing, (0, -5.0), (1, 5.0))
    assert not has_railing(triangles)
    for x in np.linspace(2.5, spacing - 2.5, 8):
        assert hits(triangles, (x, 1.76, -60.5), DOWN) == pytest.approx([1.0], abs=0.02)
        assert len(hits(triangles, (x, 2.0, -93.3), UP)) == 1


def test_people_keep_to_their_half_of_a_narrow_island():
    site, _ = station(8.0, (0, -5.0), (1, 5.0))
    west, _ = Platforms(site)
    people = walks.on_platform(np.random.default_rng(0), west)
    x = np.concatenate([each.points[:, 0] for each in people]) - west.origin[0]
    assert 1.68 < x.min() < x.max() < 3.5
