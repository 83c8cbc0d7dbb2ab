import math

import numpy as np
import pytest
from stage import STRAIGHT, corners_of, line, staged

from railsim.content.terrain import HeightTile, Land, Site, plumb
from railsim.track_model import Fastening, SleeperKind, Superstructure, TrackType
from railsim.world_render.modelling import translation
from railsim.world_render.scene import catenary, permanent_way
from railsim.world_render.scene.tile import Layer, SleeperDesign
from railsim.world_render.scene.tile_builder import TileBuilder

CURVE = "segments: [(len: 900.0, k0: 0.0025, dk: 0.0)], cant: [(0.0, 150.0)], grade: [(0.0, 25.0)]"


@pytest.fixture(scope="module")
def site():
    return Site(line(CURVE).network)


def test_sampled_frames_stay_within_two_millimetres_of_the_track(site):
    s = np.random.default_rng(0).uniform(0, 900, 200)
    exact = site.from_ecef(site.network.edges[0].poses(s).position)
    assert np.linalg.norm(site.frames(0, s)[:, :3, 3] - exact, axis=1).max() < 0.002


def test_rails_have_the_gauge_and_the_outer_one_is_higher_by_the_cant(site):
    piece = site.network.edges[0].pieces()[0]
    frames = site.frames(0, [450.0, 452.0])
    _, left, _, _, right, _ = permanent_way.rails(frames, piece.track_type.oberbau).primitives
    assert np.linalg.norm(right.positions[0] - left.positions[3]) == pytest.approx(1.435, abs=0.001)
    rise = right.positions[:4, 1].mean() - left.positions[:4, 1].mean()
    assert rise == pytest.approx(0.150, abs=0.002)


def sleeper_corners(**keys):
    parts = Superstructure(fastening=Fastening.None_, **keys)
    return permanent_way.sleeper(SleeperDesign(parts)).geometry.vertices[:, :3]


def test_a_slab_has_its_stated_width_and_thickness_and_no_gaps():
    corners = sleeper_corners(sleeper=SleeperKind.Slab, sleeper_length=3.2, sleeper_height=0.3)
    assert np.ptp(corners, axis=0) == pytest.approx((3.2, 0.3, 0.6))


def test_a_sleeper_has_its_stated_height_in_the_middle():
    x, y, _ = sleeper_corners(sleeper_mid_height=0.1).T
    assert np.ptp(y[np.abs(x) < 0.3]) == pytest.approx(0.1)


def test_ballast_that_is_flush_with_the_sleepers_does_not_cover_them(site):
    piece = site.network.edges[0].pieces()[0]
    flush = TrackType(name="", oberbau=Superstructure(crib_drop=0.0))
    span = permanent_way.Span(0, 0.0, 1.0, piece._replace(track_type=flush))
    frames = np.array([np.eye(4), translation(z=-1.0)])
    bed = permanent_way.bed(np.array([0.0, 1.0]), frames, span)
    assert 0 < sleeper_corners(crib_drop=0.0)[:, 1].max() - bed.vertices[:, 1].max() < 0.01


def test_sleepers_keep_their_spacing_from_one_tile_to_the_next(site):
    piece = site.network.edges[0].pieces()[0]
    spans = [permanent_way.Span(0, *ends, piece) for ends in ((0, 100.1), (100.1, 200))]
    s = np.concatenate([permanent_way.sleeper_places(span) for span in spans])
    places = site.frames(0, s)[:, :3, 3]
    assert np.linalg.norm(np.diff(places, axis=0), axis=1) == pytest.approx(0.6, abs=0.002)


def test_the_ground_follows_a_climbing_track(site):
    frames = plumb(site.frames(0, np.linspace(20, 880, 60)))
    for aside in (-8, 0, 8):
        points = frames[:, :3, 3] + aside * frames[:, :3, 0]
        heights = Land(site).survey(points[:, ::2]).heights
        assert points[:, 1] - heights == pytest.approx(0.696, abs=0.01)


def test_neighbouring_tiles_meet_and_no_plant_floats_or_stands_near_the_track(site):
    land = Land(site)
    west, east = (TileBuilder(land, None, []).build((column, 0)) for column in (-1, 0))

    def seam(tile):
        points = tile.ground[:, :3] + tile.origin
        points = points[np.abs(points[:, 0]) < 0.01]
        return [points[np.abs(points[:, 2] - z) < 0.01, 1].max() for z in range(0, 513, 32)]

    assert seam(west) == pytest.approx(seam(east), abs=0.001)
    trees = np.concatenate([each.plant_rows[:, :3] + each.origin for each in (west, east)])
    heights, _, distances, *_ = land.survey(trees[:, ::2])
    assert len(trees) > 100
    assert distances.min() > 11.5
    assert np.abs(trees[:, 1] - heights).max() < 0.6


@pytest.mark.parametrize("stride", [1, 2, 4])
def test_a_skirt_hangs_below_the_rim_of_any_neighbour_however_coarsely_it_is_drawn(site, stride):
    land = Land(site)
    near, far = HeightTile(land, (0, 0)), HeightTile(land, (1, 0))
    assert near.spacing < far.spacing

    def on_the_seam(tile):
        points = tile.vertices()[np.unique(tile.triangles(stride=stride)), :3] + tile.origin
        heights = points[np.abs(points[:, 0] - 512) < 0.01, 1]
        return heights.min(), heights[heights > heights.min() + 0.01].min()

    (near_foot, near_rim), (far_foot, far_rim) = on_the_seam(near), on_the_seam(far)
    assert max(near_foot, far_foot) < min(near_rim, far_rim)


def test_the_contact_wire_stays_over_the_pantograph_in_a_canted_curve(site):
    bays = list(catenary.bays(site, Land(site)))
    assert bays
    for bay in bays:
        contact = catenary.wires(site.frames(0, [bay.start, bay.end]), bay)[:12, :3]
        frames = site.frames(0, np.linspace(bay.start, bay.end, 13)[:12])
        local = np.einsum("nji,nj->ni", frames[:, :3, :3], contact - frames[:, :3, 3])
        # The carbon strips reach 0.55 m to each side.
        assert np.abs(local[:, 0]).max() < 0.55
        assert local[:, 1] == pytest.approx(5.5, abs=0.06)


def test_there_is_wire_only_where_the_line_has_it():
    site = Site(line(f'{STRAIGHT}, electrification: [(0.0, "none"), (1000.0, "dc-3kv")]').network)
    bays = list(catenary.bays(site, Land(site)))
    assert bays[0].start == pytest.approx(1000, abs=35)
    assert bays[-1].end == 2000
    assert np.count_nonzero([bay.offsets for bay in bays]) == len(bays) + 1


def test_a_platform_stands_on_its_side_at_its_height_and_clear_of_trains():
    payload = r"(name: \"Au\", length: 100.0, height: 0.76)"
    device = (
        f'devices: [(kind: Platform, edge: 0, s: 900.0, lateral_offset: 5.0, payload: "{payload}")]'
    )
    with staged(line(f'{STRAIGHT}, electrification: [(0.0, "none")]', device)) as stage:
        frame = stage.frame(stage.camera(900, (0, 0, 0), (0, 0, -1)), wait=True)
    points = np.concatenate([corners_of(draw.tile, Layer.Masonry) for draw in frame.tiles])
    points -= frame.camera.position
    x, y, z = points[points[:, 1] > 0.3].T
    assert x.max() == pytest.approx(-1.68, abs=0.03)
    assert y[x > -1.72].max() == pytest.approx(0.76, abs=0.02)
    assert (z.max(), z.min()) == pytest.approx((0, -100), abs=0.1)


def test_tiles_come_and_go_with_the_camera_and_are_placed_relative_to_it():
    with staged(line("segments: [(len: 100000.0, k0: 0.0, dk: 0.0)]")) as stage:
        for s in (100.0, 99_900.0):
            frame = stage.frame(stage.camera(s, (0, 3, 0), (0, 3, -1)), wait=True)
            assert any(draw.piece.layer == Layer.Bed for draw in frame.pieces)
            eye = frame.camera.position
            assert max(math.dist(draw.tile.origin, eye) for draw in frame.tiles) < 1500
            sleepers = frame.models[-1].poses[:, 0, :3, 3]
            gaps = np.linalg.norm(np.diff(sleepers[sleepers[:, 2].argsort()], axis=0), axis=1)
            assert gaps == pytest.approx(0.6, abs=0.001)
