import math

import numpy as np
import pytest

from railsim.schema import InputError
from railsim.track_model import (
    AreaSpan,
    AreaSpec,
    Buffer,
    Continue,
    Device,
    DeviceKind,
    EdgeEnd,
    EdgeSpec,
    Geo,
    GeoPoint,
    Joint,
    Segment,
    Supply,
    Switch,
    SwitchPosition,
    TrackPosition,
    TrackType,
    build_network,
)
from railsim.world_coords import EnuFrame, to_geodetic

START = Geo(GeoPoint(52, 10, 100), 90)
FRAME = EnuFrame.at_geodetic(52, 10, 146)


def spec(start=0, end=1, length=1000.0, place=START, **profiles):
    return EdgeSpec(start, end, place, (Segment(length, 0, 0),), **profiles)


def edge(*segments, areas=(), track_types=None, **profiles):
    only = EdgeSpec(0, 1, START, tuple(Segment(*each) for each in segments), **profiles)
    return build_network([Buffer()] * 2, [only], areas=areas, track_types=track_types).edges[0]


def test_a_level_straight_ends_where_the_format_says():
    latitude, longitude, height = to_geodetic(edge((2000, 0, 0)).pose(2000).position)
    assert (latitude, longitude) == pytest.approx((51.999996401, 10.029120734), rel=0, abs=1e-9)
    assert height - 46 == pytest.approx(99.999, abs=5e-4)


@pytest.mark.parametrize("side", [1, -1])
def test_a_positive_curvature_turns_left_on_a_circle(side):
    quarter = math.pi / 2 * 300
    pose = edge((quarter, side / 300, 0)).pose(quarter)
    assert FRAME.to_local(pose.position)[:2] == pytest.approx([300, side * 300], abs=1e-6)
    assert FRAME.direction_to_local(pose.forward)[:2] == pytest.approx([0, side], abs=1e-6)


def test_a_clothoid_follows_the_fresnel_integrals():
    # C(1) and S(1) from Abramowitz and Stegun, table 7.7, scaled to 500 m.
    end = edge((500, 0, math.pi / 500**2)).pose(500).position
    assert FRAME.to_local(end)[:2] == pytest.approx([500 * 0.7798934, 500 * 0.4382591], abs=1e-4)


def test_grade_adds_up_to_height_and_tilts_the_pose():
    track = edge((3000, 0, 0), grade=((2500, 0), (0, 0), (500, 8)))
    assert to_geodetic(track.pose(3000).position)[2] == pytest.approx(146 + 16, abs=0.005)
    pose = track.pose(1000)
    assert EnuFrame.at(pose.position).direction_to_local(pose.forward)[2] == pytest.approx(
        0.008, abs=1e-5
    )


def test_cant_raises_the_right_rail_and_can_be_ramped_for_drawing():
    track = edge((1000, 0, 0), cant=((0, 0), (200, 150)))

    def lift(s, **options):
        pose = track.pose(s, **options)
        return 1500 * EnuFrame.at(pose.position).direction_to_local(pose.right)[2]

    assert [lift(199), lift(200)] == pytest.approx([0, 150], abs=0.01)
    ramp = [lift(s, cant_ramp=40) for s in (180, 200, 210, 1000)]
    assert ramp == pytest.approx([0, 75, 112.5, 150], abs=0.01)


def test_many_poses_equal_single_ones_and_are_orthonormal():
    track = edge((200, 0, 1 / 80_000), (600, 1 / 400, 0), grade=((0, 20),), cant=((100, 90),))
    places = np.linspace(0, 800, 33)
    many = np.stack(track.poses(places), axis=1)
    assert many == pytest.approx(np.array([track.pose(s) for s in places]), rel=0, abs=1e-8)
    axes = many[:, 1:]
    assert axes @ axes.transpose(0, 2, 1) == pytest.approx(np.tile(np.eye(3), (33, 1, 1)), abs=1e-9)


def test_a_continued_edge_starts_where_the_other_ends():
    first = EdgeSpec(0, 1, START, (Segment(900, 1 / 700, 0),), grade=((0, 12),))
    network = build_network([Buffer(), Joint(), Buffer()], [first, spec(1, 2, place=Continue(0))])
    end, start = network.edges[0].pose(900), network.edges[1].pose(0)
    assert np.linalg.norm(end.position - start.position) < 1e-6
    assert end.right @ start.right > 1 - 1e-7


def test_the_first_step_also_holds_before_it_and_the_track_type_caps_the_speed():
    track = edge(
        (1000, 0, 0),
        speed=((300, 120), (600, 80)),
        track_type=((0, "unknown"), (400, "old")),
        electrification=((0, "dc-3kv"), (800, "diesel")),
        track_types={"old": TrackType("Old", max_speed=100)},
    )
    assert [(p.start, round(p.speed_limit * 3.6), p.supply) for p in track.pieces()] == [
        (0, 120, Supply.Dc3kv),
        (400, 100, Supply.Dc3kv),
        (600, 80, Supply.Dc3kv),
        (800, 80, Supply.None_),
    ]


def test_later_areas_win_property_by_property_and_may_raise_the_speed():
    areas = [
        AreaSpec("works", spans=(AreaSpan(0, -50, 600),), speed=40, grade=10),
        AreaSpec("fast", spans=(AreaSpan(0, 500, 700), AreaSpan(9, 0, 1)), speed=200),
    ]
    track = edge((1000, 0, 0), speed=((0, 100), (650, 120)), areas=areas)
    assert [(p.start, round(p.speed_limit * 3.6), p.grade) for p in track.pieces()] == [
        (0, 40, 0.01),
        (500, 200, 0.01),
        (600, 200, 0),
        (700, 120, 0),
    ]
    assert to_geodetic(track.pose(1000).position)[2] == pytest.approx(152, abs=0.005)


@pytest.fixture
def junction():
    """Edge 0 meets edge 1 end to end; at the start of 1 a switch leads to 2 and to 3."""
    switch = Switch(root=(1, False), straight=(2, False), diverging=(3, True))
    nodes = [Buffer(), Joint(), switch, Buffer(), Buffer()]
    return build_network(nodes, [spec(0, 1), spec(2, 1), spec(2, 3), spec(4, 2)])


def test_a_position_runs_over_edges_of_any_orientation_and_back(junction):
    start, diverging = TrackPosition(0, 900, 1), {2: SwitchPosition.Diverging}
    assert junction.advance(start, 300, {}) == (1, 800, -1)
    assert junction.advance(start, 1200, {}) == (2, 100, 1)
    there = junction.advance(start, 1200, diverging)
    assert there == (3, 900, -1)
    assert junction.advance(there, -1200, diverging) == start
    assert junction.distance(start, 3, 900, diverging, within=5000) == 1200
    assert junction.distance(start, 3, 900, {}, within=5000) is None


def test_the_way_ends_at_a_buffer_and_at_a_switch_that_lies_for_the_other_leg(junction):
    assert junction.advance(TrackPosition(2, 100, 1), 5000, {}) == (2, 1000, 1)
    assert junction.onward(EdgeEnd(3, True), {}) is None
    assert junction.onward(EdgeEnd(2, False), {}) == (1, False)


def test_a_pose_looks_the_way_of_its_position(junction):
    assert FRAME.direction_to_local(junction.pose(TrackPosition(0, 0, -1)).forward)[0] == (
        pytest.approx(-1)
    )


def test_devices_are_listed_by_position_and_kept_on_their_edge():
    devices = [Device(DeviceKind.Signal, 0, s) for s in (1200, 300)]
    network = build_network([Buffer()] * 2, [spec()], devices)
    assert [network.devices[index].s for index in network.devices_on(0)] == [300, 1000]


@pytest.mark.parametrize(
    ("nodes", "edges", "message"),
    [
        ([Buffer()], [spec()], r"edges\[0\]: `to` is node 1"),
        ([Buffer()] * 2, [spec(place=Continue(0))], "must come before it"),
        ([Buffer()] * 2, [spec(length=0)], "no length"),
        ([Buffer()] * 2, [spec(cant=((0, 2000),))], "`cant` of 2000"),
        ([Buffer()] * 2, [spec(speed=((0, -5),))], "`speed` of -5"),
        ([Buffer()] * 2, [EdgeSpec(0, 1, START, (Segment(1e6, 1, 0),))], "circles"),
        ([Buffer(), Joint()], [spec()] * 3, r"nodes\[1\]: 3 edges meet"),
        ([Buffer(), Switch((0, True), (1, True), (2, False))], [spec()] * 3, "`diverging` is"),
        ([Buffer(), Switch((0, True), (1, True), (1, True))], [spec()] * 3, "three different"),
    ],
)
def test_track_that_cannot_be_laid_is_refused_by_name(nodes, edges, message):
    with pytest.raises(InputError, match=message):
        build_network(nodes, edges)
