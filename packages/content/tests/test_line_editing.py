import cmath
import math
import random

import numpy as np
import pytest
from msgspec.structs import replace

from railsim.content import (
    BUILTIN_FOLDER,
    LineSpec,
    check_line,
    compile_line,
    dumps,
    load_spec,
    loads,
)
from railsim.content import editing as edit
from railsim.content.editing import (
    EditError,
    Item,
    SignalStyle,
    Staking,
    TrackStyle,
    Waypoint,
    curves,
)
from railsim.content.line import read_payload
from railsim.content.scenery import Building, LatLon, Structure, StructureKind, Tree
from railsim.sim_core.operations import Stop, Timetable
from railsim.sim_core.signalling import SignalKind, YardSpec
from railsim.track_model import (
    DEFAULT_TRACK_TYPE,
    AreaSpan,
    AreaSpec,
    DeviceKind,
    EdgeEnd,
    Frequency,
    Geo,
    GeoPoint,
    Joint,
    Switch,
    SwitchPosition,
    TrackPosition,
)
from railsim.world_coords import EnuFrame

ORIGIN = Geo(GeoPoint(52.0, 10.0, 100.0), 90.0)
PLANE = edit.Plane(ORIGIN, 46.0)
EMPTY = edit.new_module("Test", ORIGIN.point, size=40_000)
TYPES = {"builtin:hauptbahn": DEFAULT_TRACK_TYPE}


def at(east, north, straight=False):
    point = PLANE.geo(complex(east, north)).point
    return Waypoint(point.lat, point.lon, straight)


def straight(length, line=EMPTY, start=0j, turn_deg=0.0, **style):
    way = complex(math.cos(math.radians(turn_deg)), math.sin(math.radians(turn_deg)))
    end = start + length * way
    pose = PLANE.geo(start, math.radians(turn_deg))
    return edit.lay_track(line, pose, [at(end.real, end.imag, True)], style=TrackStyle(**style))


def plan_of(line, edge, s):
    """East and north of the origin, from the compiled line and not from the editing code."""
    position = compile_line(line).network.edges[edge].pose(s).position
    return EnuFrame.at_geodetic(52.0, 10.0, 146.0).to_local(position)[:2]


def assert_smooth(line):
    network = compile_line(line).network
    for index, node in enumerate(network.nodes):
        arriving = network.pose(network.entering(node.ends[0]).reversed())
        frame = EnuFrame.at(arriving.position)
        for end in node.ends[1:]:
            onward = network.pose(network.entering(end))
            a, b = (complex(*frame.direction_to_local(p.forward)[:2]) for p in (arriving, onward))
            assert math.dist(arriving.position, onward.position) < 1e-3, f"step at node {index}"
            assert abs(np.angle(b / a, deg=True)) < 0.01, f"kink at node {index}"


def findings(line):
    return [f.kind for f in (*check_line(line, track_types=TYPES), *edit.check_track(line))]


def passing_loop():
    line = straight(5000)
    way = [at(2080, 2.25), at(2160, 4.5), at(2840, 4.5, True)]
    return edit.lay_track(line, TrackPosition(0, 2000), way, TrackPosition(0, 3000))


def signal_at(line, east, north, direction, **style):
    position = edit.locate(line, at(east, north)).position._replace(direction=direction)
    return edit.place_signal(line, position, SignalStyle(**style))


def station():
    line = passing_loop()
    for east, north, direction in (
        *((1750, 0, 1), (2800, 0, 1), (2800, 4.5, 1)),
        *((3250, 0, -1), (2200, 0, -1), (2200, 4.5, -1)),
    ):
        line = signal_at(line, east, north, direction)
    return edit.derive_routes(line)


def test_a_click_appends_the_tangent_arc_that_hits_it():
    line = edit.lay_track(EMPTY, ORIGIN, [at(500, 500)])
    (arc,) = line.edges[0].segments
    assert (1 / arc.k0, arc.len) == pytest.approx((500, 250 * math.pi), abs=1e-3)


def test_a_radius_snaps_to_the_standard_series():
    line = edit.lay_track(EMPTY, ORIGIN, [at(587, -587)], style=TrackStyle(snap_radius=True))
    assert 1 / line.edges[0].segments[0].k0 == pytest.approx(-600)


def test_an_eased_curve_hits_its_point_with_the_rulebooks_cant_on_the_outer_rail():
    style = TrackStyle(easements=True, speed_kmh=120)
    line = edit.lay_track(EMPTY, ORIGIN, [at(900, -400)], style=style)
    into, arc, out = line.edges[0].segments
    assert plan_of(line, 0, into.len + arc.len + out.len) == pytest.approx((900, -400), abs=1e-3)
    assert (into.k0, into.dk * into.len, out.k0) == pytest.approx((0, arc.k0, arc.k0))
    cants = [cant for _, cant in line.edges[0].cant]
    assert min(cants) == pytest.approx(6.5 * 120**2 * arc.k0, abs=2.5)
    assert cants[0] == cants[-1] == 0
    assert np.abs(np.diff(cants)).max() <= 10


@pytest.mark.parametrize("turn_deg", [170, 190, 199])
def test_an_eased_curve_of_about_a_half_circle_hits_its_point(turn_deg):
    point = cmath.rect(400, math.radians(turn_deg / 2))
    end, turn = curves.end_of(curves.curve_to(point, eased_for_kmh=100))
    assert (abs(end - point), math.degrees(turn)) == pytest.approx((0, turn_deg), abs=1e-3)


def test_track_snapped_to_the_terrain_follows_it():
    def ground(latitudes, longitudes):
        return 200 + 5 * np.sin((longitudes - 10) * 200)

    line = edit.lay_track(EMPTY, ORIGIN, [at(2000, 0, True)], ground=ground)
    for s in (0, 700, 1999):
        point = edit.pose_at(line, TrackPosition(0, s)).point
        assert point.height == pytest.approx(ground(point.lat, np.array(point.lon)), abs=0.1)


@pytest.mark.parametrize(("direction", "root"), [(1, (0, True)), (-1, (2, False))])
def test_laying_from_the_middle_of_a_track_makes_a_facing_or_trailing_turnout(direction, root):
    line = straight(1000, grade_per_mille=10)
    line = edit.lay_track(line, TrackPosition(0, 500, direction), [at(500 + 100 * direction, 10)])
    (switch,) = (node for node in line.nodes if isinstance(node, Switch))
    assert (switch.root, switch.diverging) == (root, (1, False))
    assert line.edges[1].grade[0] == pytest.approx((0, 10 * direction))
    assert_smooth(line)


def test_staking_out_grows_the_radius_until_one_straight_remains():
    line = straight(100, straight(100), 900 + 500j, 90)
    line = edit.join_ends(line, EdgeEnd(0, True), EdgeEnd(1, False))
    lead, arc = line.edges[2].segments
    assert (lead.len, lead.k0, 1 / arc.k0) == pytest.approx((300, 0, 500), abs=0.01)
    assert_smooth(line)


def test_parallel_ends_are_staked_out_as_a_double_curve_with_a_straight_between():
    line = straight(100, straight(100), 700 + 40j)
    staking = Staking(radius=800, easements=True, transition=50, least_straight=30)
    line = edit.join_ends(line, EdgeEnd(0, True), EdgeEnd(1, False), staking)
    segments = line.edges[2].segments
    assert [round(800 * each.k0) for each in segments] == [0, 1, 1, 0, 0, -1, -1]
    assert segments[0].len == pytest.approx(50, abs=0.01)
    assert_smooth(line)


def test_the_automatic_double_curve_keeps_just_the_least_straight():
    line = straight(100, straight(100), 400 + 20j)
    line = edit.join_ends(line, EdgeEnd(0, True), EdgeEnd(1, False), Staking(least_straight=30))
    first, between, _ = line.edges[2].segments
    # For an offset d over a distance x with a straight l: x² + d² − l² = 4·R·d.
    assert 1 / first.k0 == pytest.approx((300**2 + 20**2 - 30**2) / 80, abs=5)
    assert 30 <= between.len < 40


def test_ends_that_nearly_meet_are_welded_into_one_node():
    line = straight(300, straight(300), 600.2 + 0.2j, 180.02)
    line = edit.join_ends(line, EdgeEnd(0, True), EdgeEnd(1, True))
    assert len(edit.open_ends(line)) == 2
    assert_smooth(line)


def test_a_parallel_keeps_its_distance_through_clothoids():
    line = edit.lay_track(EMPTY, ORIGIN, [at(600, 300)], style=TrackStyle(easements=True))
    line = edit.parallel_track(line, 0, -4.0)
    for s in np.linspace(0, edit.length_of(line, 1), 12):
        beside = edit.locate(line, edit.pose_at(line, TrackPosition(1, s)).point, [0])
        assert beside.left == pytest.approx(-4.0, abs=0.002)


def test_double_track_that_is_continued_joins_both_tracks():
    style = TrackStyle(tracks=2)
    line = edit.lay_track(EMPTY, ORIGIN, [at(500, 60)], style=style)
    line = edit.lay_track(line, EdgeEnd(0, True), [at(1200, 100)], style=style)
    assert (len(line.edges), len(edit.open_ends(line))) == (4, 4)
    assert_smooth(line)


def test_a_crossover_is_two_arcs_of_the_turnout_radius():
    line = edit.crossover(straight(1000, tracks=2), TrackPosition(0, 400), at(300, -4.5), 300)
    assert [abs(1 / each.k0) for each in line.edges[2].segments] == pytest.approx([300] * 2, 1e-3)
    assert plan_of(line, 2, edit.length_of(line, 2))[0] == pytest.approx(400 - 73.35, abs=0.01)
    assert sum(isinstance(node, Switch) for node in line.nodes) == 2
    assert_smooth(line)


@pytest.mark.parametrize(("first", "last"), [(100, 900), (900, 100)])
def test_a_passing_loop_keeps_its_spacing_and_level_along_a_graded_curve(first, last):
    line = edit.lay_track(EMPTY, ORIGIN, [at(1000, 200)], style=TrackStyle(grade_per_mille=10))
    line = edit.passing_loop(line, TrackPosition(0, first), TrackPosition(0, last), 4.5)
    assert (len(edit.open_ends(line)), sum(isinstance(n, Switch) for n in line.nodes)) == (2, 2)
    middle = edit.pose_at(line, TrackPosition(1, 300)).point
    beside = edit.locate(line, middle, [n for n in range(len(line.edges)) if n != 1])
    assert beside.left == pytest.approx(4.5 if first < last else -4.5, abs=0.002)
    assert edit.pose_at(line, beside.position).point.height == pytest.approx(
        middle.height, abs=0.01
    )
    assert_smooth(line)


def test_splitting_a_long_climb_moves_nothing():
    line = edit.with_more(
        straight(9000, grade_per_mille=20),
        buildings=[Building(edge=0, s=8000.0)],
        structures=[Structure(kind=StructureKind.Tunnel, edge=0, s=4000.0, length=1000.0)],
        areas=[AreaSpec("slow", spans=(AreaSpan(0, 4400.0, 4600.0),), speed=50.0)],
    )
    line = edit.lay_track(line, EdgeEnd(0, True), [at(9500, 50)])
    line = edit.split_track(line, 0, 4500)
    assert_smooth(line)
    assert (line.buildings[0].edge, line.buildings[0].s) == (2, 3500)
    assert [(t.edge, t.s, t.length) for t in line.structures] == [(0, 4000, 500), (2, 0, 500)]
    assert line.areas[0].spans == (AreaSpan(0, 4400, 4500), AreaSpan(2, 0, 100))


def test_editing_an_edge_leaves_those_that_continue_it_in_place():
    line = load_spec(BUILTIN_FOLDER / "lines" / "musterbahn.ron", LineSpec)
    end = plan_of(line, 2, 3000)
    assert plan_of(edit.split_track(line, 1, 300), 2, 3000) == pytest.approx(end, abs=1e-4)
    assert plan_of(edit.delete(line, [Item("edges", 0)]), 1, 3000) == pytest.approx(end, abs=1e-4)


def test_a_gradient_in_a_loop_lifts_the_track_beyond_and_tilts_the_other_side():
    line = edit.set_gradient(passing_loop(), 2, [(0.0, 5.0)])
    assert_smooth(line)
    heights = [edit.pose_at(line, edit.leaving(line, e)).point.height for e in edit.open_ends(line)]
    assert sorted(heights) == pytest.approx([100, 105], abs=0.02)
    assert line.edges[1].grade[0][1] == pytest.approx(5, abs=0.02)


def test_a_gradient_that_is_not_carried_is_taken_back_by_the_next_edge():
    line = edit.set_gradient(edit.split_track(straight(3000), 0, 1000), 0, [(0, 10)], carry=False)
    assert line.edges[1].grade[0][1] == pytest.approx(-5, abs=0.01)
    assert_smooth(line)


def test_a_main_signal_brings_its_magnets_distant_signal_and_section():
    line = edit.place_signal(straight(3000, speed_kmh=160), TrackPosition(0, 2000))
    main, distant = line.signals
    assert (distant.kind, distant.next, distant.designation) == (SignalKind.Distant, 0, "a")
    magnets = {
        read_payload(d)[0].frequency: d.s for d in line.devices if d.kind == DeviceKind.Magnet
    }
    assert magnets == {Frequency.Hz1000: 1000, Frequency.Hz500: 1750, Frequency.Hz2000: 2000}
    assert [line.sections[n].edges for n in main.guarded] == [(1,)]
    assert findings(line) == []


def test_a_signal_placed_in_a_block_shortens_it_and_is_announced_from_its_start():
    line = edit.place_signal(straight(5000), TrackPosition(0, 1000))
    line = signal_at(line, 1800, 0, 1)
    first, _, second = line.signals
    assert (first.kind, first.next) == (SignalKind.Combined, 2)
    assert not set(first.guarded) & set(second.guarded)
    assert findings(line) == []


def test_a_station_gets_a_route_into_each_track():
    line = station()
    entries = [r for r in line.routes if r.entry == 0 and r.kind.name == "Train"]
    assert sorted(route.diverging for route in entries) == [False, True]
    assert findings(line) == []


def test_a_turnout_laid_into_a_route_is_locked_by_it():
    line = station()
    line = edit.lay_track(line, edit.locate(line, at(2400, 0)).position, [at(2500, -12)])
    node = line.edges[-2].from_
    assert [
        r for r in line.routes if (node, SwitchPosition.Straight) in r.switches and r.entry == 0
    ]


def test_deleting_the_loop_takes_its_signals_and_routes_and_leaves_its_building_standing():
    line = station()
    beside = edit.locate(line, at(2500, 4.5)).position
    line = edit.with_more(
        line, buildings=[Building(edge=beside.edge, s=beside.s, lateral_offset=-20)]
    )
    line = edit.delete(line, [Item("edges", e) for e, _ in edit.through_joints(line, beside.edge)])
    assert sum(signal.kind.is_main for signal in line.signals) == 4
    assert all(isinstance(line.nodes[e.to], Joint) for e in line.edges if e.to > 1)
    assert line.routes
    assert not any(route.switches or route.diverging for route in line.routes)
    assert line.buildings[0].lateral_offset == pytest.approx(-24.5, abs=0.01)
    assert findings(line) == []


def test_a_timetable_follows_its_track():
    before = passing_loop()
    stops = [Stop(name=str(e), edge=e, s=700, arrival=0, departure=0) for e in (1, 3)]
    after = edit.delete(edit.split_track(before, 3, 200), [Item("edges", 1)])
    (stop,) = edit.Follower(before, after).spec(Timetable(number="1", stops=tuple(stops))).stops
    assert plan_of(after, stop.edge, stop.s) == pytest.approx(plan_of(before, 3, 700), abs=0.002)


def test_a_planted_wood_has_the_density_asked_for_and_keeps_off_the_track():
    line = straight(400)
    trees = edit.trees_in(line, [at(0, -100), at(400, -100), at(400, 100), at(0, 100)])
    assert len(trees) == pytest.approx(400 * (200 - 18) / 70, rel=0.04)
    assert min(abs(PLANE.point(tree).imag) for tree in trees) > 8.9


def test_each_finding_on_a_neglected_line_has_a_fix_that_removes_it():
    line = signal_at(passing_loop(), 1700, 0, 1, magnets=False, distant=False)
    line = signal_at(line, 900, 0, 1, kind=SignalKind.Distant, magnets=False)
    line = edit.with_each(line, "signals", lambda s: replace(s, designation="", next=None))
    line = edit.with_each(line, "edges", lambda e: replace(e, track_type=((0, "builtin:haupt"),)))
    moved = replace(line.edges[3], start=PLANE.geo(3000 + 0.3j))
    line = edit.with_more(
        edit.with_item(line, "edges", 3, moved),
        yards=[YardSpec(name="Y", edge=0, s=s) for s in (10.0, 1e5)],
        trees=[Tree(lat=52.3, lon=10.0)],
        areas=[AreaSpec("idle")],
    )
    assert len(set(findings(line))) == 10
    for _ in range(20):
        for finding in [*check_line(line, track_types=TYPES), *edit.check_track(line)][:1]:
            line = edit.fix_for(line, finding, edit.KnownIds(TYPES)).apply()
    assert findings(line) == []
    assert len(line.trees) == 1
    assert_smooth(line)


def test_a_signal_lacks_its_route_only_on_a_line_that_lists_others():
    line = station()
    assert findings(replace(line, routes=())) == []
    entry = line.routes[0].entry
    line = replace(line, routes=tuple(route for route in line.routes if route.entry != entry))
    (finding,) = edit.check_track(line)
    assert (finding.kind, finding.path) == ("RouteMissing", ("signals", entry))
    assert findings(edit.fix_for(line, finding).apply()) == []


def test_an_edit_that_cannot_be_made_says_why(speak):
    with pytest.raises(EditError, match="tighter than 30 m"):
        edit.lay_track(EMPTY, ORIGIN, [at(10, 10)])
    with pytest.raises(EditError, match="outside"):
        edit.require_inside(EMPTY, [LatLon(53.0, 10.0)])


def random_edit(line, chance):
    def position():
        edge = chance.randrange(len(line.edges))
        s = chance.choice([0.0, 1.0, *(chance.random() for _ in range(14))])
        return TrackPosition(edge, s * edit.length_of(line, edge), chance.choice([1, -1]))

    def ahead(pose, far, wide):
        point = edit.Plane(pose, 46.0).geo(complex(far, wide)).point
        return Waypoint(point.lat, point.lon, chance.random() < 0.2)

    style = TrackStyle(
        grade_per_mille=chance.choice([0, 0, 12.5, -8]),
        easements=chance.random() < 0.4,
        snap_radius=chance.random() < 0.4,
        tracks=chance.choice([1, 1, 2]),
    )
    tools = "lay lay turnout loop join split parallel crossover grade area signal signal routes"
    tool = chance.choice([*tools.split(), "building", "delete", "delete"]) if line.edges else "lay"
    ends = edit.open_ends(line)
    if tool == "lay":
        place = complex(chance.uniform(-2000, 2000), chance.uniform(-2000, 2000))
        start = chance.choice([PLANE.geo(place, chance.uniform(0, 6)), *ends[:3]])
        pose = start if isinstance(start, Geo) else edit.pose_at(line, edit.leaving(line, start))
        way = [
            ahead(pose, 600 * n, chance.uniform(-90, 90)) for n in range(1, chance.randint(2, 4))
        ]
        return edit.lay_track(line, start, way, chance.choice([None] * 9 + ends[-2:]), style)
    here = position()
    pose, other = edit.pose_at(line, here), chance.randrange(len(line.edges))
    match tool:
        case "turnout":
            return edit.lay_track(
                line, here, [ahead(pose, 200, chance.uniform(-40, 40))], None, style
            )
        case "loop":
            finish = edit.moved_along(line, here, 500)
            if style.easements:
                return edit.passing_loop(line, here, finish, 4.5)
            return edit.lay_track(line, here, [ahead(pose, 120, 10)], finish, style)
        case "join" if len(ends) > 1:
            staking = Staking(radius=chance.choice([0, 300]), easements=style.easements)
            return edit.join_ends(line, *chance.sample(ends, 2), staking)
        case "split":
            return edit.split_track(line, here.edge, here.s)
        case "parallel":
            return edit.parallel_track(line, other, 4.5 * here.direction, whole=style.easements)
        case "crossover":
            return edit.crossover(line, here, ahead(pose, 50, chance.choice([4.5, -4.5])), 190)
        case "grade":
            steps = [(0.0, chance.uniform(-15, 15)), (here.s + 1, chance.uniform(-15, 15))]
            return edit.set_gradient(line, here.edge, steps, carry=chance.random() < 0.7)
        case "area":
            span = AreaSpan(here.edge, here.s / 2, here.s + 1)
            area = AreaSpec("a", spans=(span,), speed=60.0, grade=chance.choice([None, 5.0]))
            return edit.set_areas(line, [*line.areas[-2:], area])
        case "signal":
            kind = chance.choice([SignalKind.Main] * 4 + list(SignalKind))
            return edit.place_signal(line, here, SignalStyle(kind))
        case "routes":
            return edit.derive_routes(line)
        case "building":
            return edit.with_more(line, buildings=[Building(edge=here.edge, s=here.s)])
    lists = [
        key for key in ("edges", "edges", "devices", "signals", "sections") if getattr(line, key)
    ]
    items = chance.choice(lists)
    return edit.delete(line, [Item(items, chance.randrange(len(getattr(line, items))))])


def assert_sound_after_random_edits(seed):
    chance, line, made = random.Random(seed), EMPTY, 0
    for _ in range(40):
        try:
            line, made = random_edit(line, chance), made + 1
        except EditError:
            continue
        if line.edges:
            assert_smooth(line)
            harmless = {"DistantWithoutNext", "DistantWithout1000Hz", "MainWithout2000Hz"}
            assert {finding.kind for finding in check_line(line, track_types=TYPES)} <= harmless
    assert made > 15
    assert loads(dumps(line), LineSpec) == line


@pytest.mark.parametrize("seed", range(12))
def test_random_edits_leave_a_line_that_compiles_with_smooth_joints_and_valid_indices(seed):
    assert_sound_after_random_edits(seed)


@pytest.mark.soak
@pytest.mark.parametrize("seed", range(12, 200))
def test_many_more_random_edits_leave_a_sound_line(seed):
    assert_sound_after_random_edits(seed)
