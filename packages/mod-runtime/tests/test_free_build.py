import contextlib
import itertools
import math

import numpy as np
import pytest

from railsim.content import editing
from railsim.content.editing import EditError
from railsim.mod_runtime import check_mods, load_mods
from railsim.mod_runtime.free_build import (
    Cargo,
    FreeBuild,
    Kind,
    Settings,
    export_line,
    load_world,
    save_world,
)
from railsim.mod_runtime.free_build.traffic import Activity
from railsim.mod_runtime.saves.container import read_container, write_container
from railsim.schema import InputError
from railsim.sim_core import KMH, Environment, Input, plain_vehicle

# Dry land with a lake north of y = 600. This seed has no town on the track of these tests.
MEADOW = "softclamp(600 - y(x), 40) / 8 + perlin_noise(x / 900, 1, 1) * 2"
SEED = 0


@pytest.fixture(scope="module")
def mods():
    return load_mods([])


@pytest.fixture
def world(mods, speak):
    return FreeBuild(mods, Settings(name="Grünau", noise=MEADOW, seed=SEED))


def kinds_of_node(world):
    return sorted(type(node).__name__ for node in world.blueprint.nodes)


def assert_smooth(world):
    gaps = list(editing.joint_gaps(world.layout.line.spec))
    assert gaps
    assert max(step for _, step, _ in gaps) < 1e-3
    assert max(kink for _, _, kink in gaps) < 0.01


def single_line_with_a_loop(world):
    world.lay_track([(0, 0), (1100, 0), (2200, 0)])
    world.lay_track([(780, 0), (900, 12), (1300, 12), (1420, 0)])
    for point in ((1280, -2), (920, 14)):
        world.add_signal(point)
    return world.add_station((100, 0), "West"), world.add_station((2100, 0), "Ost")


def calls(world, seconds):
    """The stations at which each train dwelt, in order."""
    seen = {train.number: [] for train in world.trains}
    for _ in range(seconds // 5):
        world.advance(5)
        for train in world.trains:
            if world.traffic.orders_of(train).activity == Activity.Dwelling:
                seen[train.number].append(world.layout.station_of(train))
    for train in world.trains:
        assert (train.collisions, train.signals_passed_at_stop) == (0, 0)
        assert train.protection.forced_brakings == 0
    return {name: [key for key, _ in itertools.groupby(each)] for name, each in seen.items()}


def test_track_runs_through_its_control_points_near_the_ground(world):
    points = [(0, 0), (300, 60), (600, -20), (900, 40)]
    world.lay_track(points)
    nodes = world.layout.track.nodes
    assert nodes[np.argsort(nodes[:, 0]), :2] == pytest.approx(np.array(points), abs=0.01)
    assert nodes[:, 2] == pytest.approx(world.country.heights(nodes[:, :2]) + 0.696, abs=0.01)
    assert_smooth(world)


@pytest.mark.parametrize("first", [[(0, 0), (400, 0)], [(400, 0), (0, 0)]])
@pytest.mark.parametrize("second", [[(402, 1), (800, 90)], [(800, 90), (402, 1)]])
def test_ends_that_meet_join_whichever_way_round(world, first, second):
    world.lay_track(first)
    world.lay_track(second)
    assert kinds_of_node(world) == ["Buffer", "Buffer", "Joint"]
    assert_smooth(world)


def test_a_branch_makes_a_switch_and_a_ring_closes(world):
    world.lay_track([(0, 0), (150, 150), (0, 300), (-150, 150), (1, 1)])
    assert kinds_of_node(world) == ["Joint"] * 4
    world.lay_track([(106, 44), (500, 300)])
    assert kinds_of_node(world) == ["Buffer", *["Joint"] * 4, "Switch"]
    assert_smooth(world)


def test_a_dragged_point_takes_its_track_and_what_stands_on_it_along(world):
    world.lay_track([(0, 0), (500, 0), (1000, 0)])
    world.add_station((250, 0))
    world.add_signal((750, -3))
    world.move_point((500, 0), (500, 100))
    assert_smooth(world)
    # The three points lie on a circle of 1,300 m about (500, −1200).
    for mark in (world.blueprint.stations[0].middle, *world.blueprint.signals):
        assert math.dist(mark.point, (500, -1200)) == pytest.approx(1300, abs=0.1)


@pytest.mark.parametrize(("onto", "node"), [((400, 0), "Joint"), ((200, 0), "Switch")])
def test_an_end_that_is_dragged_onto_other_track_joins_it(world, onto, node):
    world.lay_track([(0, 0), (400, 0)])
    world.lay_track([(900, 120), (600, 60)])
    world.move_point((600, 60), onto)
    assert node in kinds_of_node(world)
    assert_smooth(world)


def test_what_cannot_be_built_is_refused_with_the_reason_and_changes_nothing(world):
    single_line_with_a_loop(world)
    world.add_train((1700, -1))
    before = world.blueprint, world.simulation.state_hash()
    for words, attempt in {
        "Water": lambda: world.lay_track([(0, 300), (0, 700)]),
        "cannot cross": lambda: world.lay_track([(500, -100), (500, 100)]),
        "tighter": lambda: world.lay_track([(0, -300), (40, -260), (0, -220)]),
        "two or more": lambda: world.lay_track([(0, -300)]),
        "from the origin": lambda: world.lay_track([(0, 0), (math.nan, 0)]),
        "station West": lambda: world.lay_track([(150, 0), (500, 100)]),
        "Train G 1": lambda: world.remove((1800, 0)),
        "on that track": lambda: world.move_point((2200, 0), (2200, 60)),
        "deposit": lambda: world.build(Kind.Mine, (0, -60)),
        "beside a station": lambda: world.build(Kind.Loader, (600, 10)),
        "Track is in the way": lambda: world.build(Kind.Works, (600, 10)),
        "no room": lambda: world.add_train((1720, -1)),
        "too near": lambda: world.add_signal((1290, -2)),
    }.items():
        with pytest.raises(EditError, match=words):
            attempt()
    assert (world.blueprint, world.simulation.state_hash()) == before


def test_undo_takes_back_each_step_in_turn(world):
    steps = [
        lambda: world.lay_track([(0, 0), (900, 0)]),
        lambda: world.add_station((200, 0), "West"),
        lambda: world.add_train((700, -1)),
        lambda: world.build(Kind.Loader, (200, 20)),
        lambda: world.remove_train("G 1"),
        lambda: world.remove((500, 0)),
    ]

    def state():
        names = [train.number for train in world.trains]
        return world.blueprint.railway, world.blueprint.plants, names

    states = []
    for step in steps:
        states.append(state())
        step()
    assert not world.blueprint.stations
    while states:
        world.undo()
        assert state() == states.pop()
    assert not world.can_undo


def test_two_trains_share_a_single_line_by_its_loop(world):
    west, east = single_line_with_a_loop(world)
    world.schedule(world.add_train((100, -1)), [east, west])
    world.schedule(world.add_train((2100, 1)), [west, east])
    made = calls(world, 700)
    assert made["G 1"][:3] == [east, west, east]
    assert made["G 2"][:3] == [west, east, west]


def test_trains_with_no_room_to_pass_wait_until_a_loop_is_built(world):
    world.lay_track([(0, 0), (1100, 0), (2200, 0)])
    west, east = world.add_station((100, 0)), world.add_station((2100, 0))
    world.schedule(world.add_train((100, -1)), [east])
    world.schedule(world.add_train((2100, 1)), [west])
    assert calls(world, 60) == {"G 1": [], "G 2": []}
    world.lay_track([(780, 0), (900, 12), (1300, 12), (1420, 0)])
    world.add_signal((1280, -2))
    world.add_signal((920, 14))
    assert calls(world, 300) == {"G 1": [east], "G 2": [west]}


def test_a_train_reverses_in_a_headshunt_to_reach_the_other_branch(world):
    world.lay_track([(0, 0), (900, 0)])
    world.lay_track([(300, 0), (600, 50), (900, 100)])
    main, branch = world.add_station((800, 0)), world.add_station((800, 85))
    world.schedule(world.add_train((800, -1)), [branch, main])
    assert calls(world, 600)["G 1"][:2] == [branch, main]


def test_track_is_laid_while_a_train_runs_on_it(world):
    west, east = single_line_with_a_loop(world)
    world.schedule(world.add_train((100, -1)), [east, west])
    world.advance(60)
    train = world.train("G 1")
    before = train.speed, *world.layout.plan.mark_at(train.front).point
    world.lay_track([(400, 0), (700, -80)])
    train = world.train("G 1")
    assert before[0] > 10
    assert (train.speed, *world.layout.plan.mark_at(train.front).point) == pytest.approx(
        before, abs=1e-3
    )
    assert calls(world, 200) == {"G 1": [east]}


def test_both_bogies_stay_on_the_track_through_curves_switches_and_reversed_joints(world):
    world.lay_track([(400, 0), (0, 0)])
    world.lay_track([(400, 0), (550, 30), (700, 0)])
    world.lay_track([(1400, -60), (1100, -60), (900, -45), (700, 0)])
    world.lay_track([(1300, 260), (1100, 40), (900, -45)])
    world.drive(world.add_train((200, -1)))
    train, network = world.hand.train, world.layout.railway.network
    spacings = [2 * each.spec.pivot_distance for each in train.vehicles]
    world.hand.choose(left=True)
    before, edges = None, set()
    for push in (1, -1):
        world.hand.push(push)
        for _ in range(500):
            world.advance(0.4)
            edges.update(train.edges)
            places = np.array([[network.pose(b).position for b in pair] for pair in train.bogies])
            chords = np.linalg.norm(places[:, 0] - places[:, 1], axis=1)
            # A chord of 9.5 m in a curve of 60 m is 1 cm shorter than its arc.
            assert chords == pytest.approx(spacings, abs=0.01)
            gaps = np.linalg.norm(places[:-1, 1] - places[1:, 0], axis=1)
            assert gaps.min() > 5.5
            assert gaps.max() < 6.6
            if before is not None:
                moved = np.linalg.norm(places - before, axis=2)
                assert moved == pytest.approx(0.4 * abs(train.speed), abs=0.2)
            before = places
        assert not train.record.moving
        end = world.layout.plan.mark_at(train.front if push > 0 else train.rear).point
        assert math.dist(end, (1300, 260) if push > 0 else (0, 0)) < 15
    assert len(edges) == len(network.edges) - 2
    assert train.collisions == 0


def test_the_simple_controls_brake_either_way_and_get_their_signals(world):
    single_line_with_a_loop(world)
    world.drive(world.add_train((100, -1)))
    hand = world.hand
    hand.push(1)
    world.advance(25)
    assert hand.train.speed > 30 * KMH
    assert not hand.fork.is_left
    hand.choose(left=True)
    while hand.train.distance < 900:
        world.advance(1)
        assert world.simulation.time < 200
    assert world.layout.plan.mark_at(hand.train.front).point[1] > 10
    hand.push(-1)
    world.advance(50)
    assert hand.train.speed < -10 * KMH
    assert hand.train.signals_passed_at_stop == 0


def test_the_full_cab_drives_the_same_train_and_hands_it_back(world):
    _, east = single_line_with_a_loop(world)
    world.schedule(name := world.add_train((100, -1)), [east])
    run = world.enter_cab(name)
    for control, position in {Input.Reverser: 1, Input.BrakeValve: 0.15, Input.Throttle: 1}.items():
        run.player.set_control(control, position)
    run.advance(18)
    assert run.player.speed > 20 * KMH
    world.drive(None)
    assert calls(world, 200) == {name: [east]}


def test_a_world_has_its_own_physics_and_vehicles(mods):
    speeds = []
    for density in (0.0, 30.0):
        air = Environment(air_density=density)
        world = FreeBuild(mods, Settings(name="", noise="5", seed=SEED, environment=air))
        world.lay_track([(0, 0), (5000, 0)])
        world.drive(world.add_train((100, -1), [plain_vehicle(tractive_effort=1e4, drag_area=10)]))
        world.hand.push(1)
        world.advance(120)
        speeds.append(world.hand.train.speed)
    # 150 v² + 15 v + 368 N of resistance balance the effort of 10 kN.
    assert speeds[1] == pytest.approx(7.96, rel=0.01)
    assert speeds[0] > 2 * speeds[1]


@pytest.fixture
def industry(mods, speak):
    """In the default landscape: two mines, a line with a loop, works, a town and two trains."""
    world = FreeBuild.new(mods, 7)
    start, way = np.array([1342.0, -1040.0]), np.array([0.487, 0.873])

    def at(along, left=0.0):
        return tuple(start + along * way + left * way[::-1] * (-1, 1))

    world.lay_track([at(0), at(700), at(1500), at(2300)])
    world.lay_track([at(820), at(940, 12), at(1280, 12), at(1400)])
    world.add_signal(at(1260, -2))
    world.add_signal(at(960, 14))
    stations = [world.add_station(at(100)), world.add_station(at(2200))]
    loader = world.build(Kind.Loader, at(130, 15))
    for deposit in ((1319, -1335), (1366, -745)):
        world.add_belt([world.build(Kind.Mine, deposit), loader])
    works = world.build(Kind.Works, at(2250, 90))
    world.add_belt([world.build(Kind.Unloader, at(2170, 15)), works])
    world.add_belt([works, (2602, 1218)])
    for place in (at(100, -1), at(2200, 1)):
        world.schedule(world.add_train(place), stations)
    return world


def test_cargo_is_mass_in_the_wagons_and_no_tonne_is_lost_or_made(industry):
    world, heaviest = industry, 0.0
    empty = world.trains[0].mass
    for _ in range(100):
        world.advance(10)
        totals = world.ledger.totals
        assert world.logistics.in_the_world() + totals["delivered"] == totals["mined"]
        for train in world.trains:
            assert train.mass - empty == pytest.approx(sum(world.logistics.aboard(train)))
            heaviest = max(heaviest, train.mass - empty)
    assert totals["mined"] == 2 * 250 * 1000
    assert heaviest > 50_000
    assert 0 < totals["delivered"] <= totals["made"] <= totals["hauled"]
    assert [goal.is_reached for goal in world.ledger.goals[::5]] == [True, False]
    laden = max(world.trains, key=lambda train: train.mass)
    aboard = world.logistics.aboard(laden)
    world.remove_train(laden.number)
    world.remove(world.blueprint.plants[0].mark.point)
    assert world.ledger.written_off == aboard[Cargo.Ore] + aboard[Cargo.Coal] > 0
    assert world.logistics.in_the_world() + totals["delivered"] + sum(aboard) == totals["mined"]


def test_water_blocks_a_belt(mods, speak):
    strait = "softabs(y(x) + 100, 1) - 20"
    world = FreeBuild(mods, Settings(name="", noise=f"softclamp({strait}, 5)", seed=SEED))
    world.lay_track([(0, 0), (400, 0)])
    world.add_station((200, 0))
    ends = [world.build(Kind.Unloader, (200, -10)), world.build(Kind.Works, (200, -220))]
    with pytest.raises(EditError, match="Water"):
        world.add_belt(ends)


def test_a_saved_world_goes_on_exactly(industry, mods, tmp_path):
    industry.advance(230)
    industry.remove(industry.blueprint.signals[0].point)
    industry.undo()
    save_world(industry, tmp_path / "a.world")
    loaded = load_world(mods, tmp_path / "a.world")
    assert loaded.blueprint == industry.blueprint
    for seconds in (0, 200):
        for world in (industry, loaded):
            world.advance(seconds)
        assert loaded.simulation.state_hash() == industry.simulation.state_hash()


def test_a_damaged_foreign_or_later_file_is_refused_by_name(world, mods, tmp_path):
    save_world(world, file := tmp_path / "a.world")
    content, data = read_container(file), file.read_bytes()
    for words, spoil in {
        "damaged": lambda: file.write_bytes(data[:-9]),
        "format 2": lambda: write_container(file, content | {"free_build": 2}),
        "not a free-build": lambda: write_container(file, {"recipe": {}}),
        "content is damaged": lambda: write_container(file, content | {"state": {}}),
    }.items():
        spoil()
        with pytest.raises(InputError, match=f"a.world.*{words}"):
            load_world(mods, file)


@pytest.mark.parametrize(("items", "key"), [("belts", "target"), ("belts", "id"), ("plants", "id")])
def test_a_world_whose_parts_do_not_fit_is_refused_before_it_runs(
    world, mods, tmp_path, items, key
):
    world.lay_track([(0, 0), (400, 0)])
    world.add_station((200, 0))
    world.add_belt([world.build(Kind.Unloader, (200, -10)), world.build(Kind.Works, (200, -120))])
    save_world(world, file := tmp_path / "a.world")
    content = read_container(file)
    content["blueprint"][items][0][key] = 99
    write_container(file, content)
    with pytest.raises(InputError, match=r"a\.world.*content is damaged"):
        load_world(mods, file)


def test_an_exported_world_is_a_line_that_can_be_driven(industry, tmp_path):
    key = export_line(industry, tmp_path)
    assert [str(each) for each in check_mods([tmp_path], others=[])] == []
    mods = load_mods([tmp_path])
    line = mods.line(key).spec
    assert mods.terrains[key.replace("main", "land")].text == industry.settings.noise
    assert line.heights[0].seed == 7
    assert line.buildings
    assert mods.start(line=key).player.in_service
    run = mods.start(key)
    run.finish()
    assert [stop.name for stop in run.scoring.stops_of(run.player)] == [
        industry.blueprint.stations[1].name
    ]
    assert export_line(industry, tmp_path) != key


def test_an_exported_scenario_is_won_by_stopping_at_its_goal(industry, tmp_path):
    key = export_line(industry, tmp_path)
    run = load_mods([tmp_path]).start(key)
    run.finish()
    assert run.success


@pytest.mark.parametrize("side", [-1, 1])
def test_track_is_not_taken_away_where_a_train_could_not_stop_short_of_it(world, side):
    world.lay_track([(x, 0) for x in (0, 700, 1400, 2100)])
    world.add_station((100, 0))
    world.schedule(name := world.add_train((100, side)), [world.add_station((2000, 0))])
    while world.middle_of(world.train(name))[0] < 550:
        world.advance(1)
    with pytest.raises(EditError, match="could not stop"):
        world.remove((1000, 0))
    world.remove((1500, 0))
    world.advance(90)
    assert (world.train(name).speed, world.train(name).collisions) == (0, 0)


def random_edit(world, chance):
    nodes = world.layout.track.nodes[:, :2]
    course = world.layout.track.courses[chance.integers(len(world.blueprint.edges))]
    on_track, node = course[chance.integers(len(course)), :2], nodes[chance.integers(len(nodes))]
    way = (course[-1] - course[0])[:2] * chance.choice((-1, 1))
    way *= chance.uniform(150, 400) / np.hypot(*way)
    onward = on_track + way + chance.normal(0, 25, 2)
    names = [station.name for station in world.blueprint.stations]
    train = chance.choice([each.number for each in world.trains] or [""])
    return chance.choice(
        [
            lambda: world.lay_track([on_track, onward]),
            lambda: world.lay_track([node, node + way, node + 2 * way + chance.normal(0, 60, 2)]),
            lambda: world.lay_track([on_track, onward, (on_track[0] + 2 * way[0], 0)]),
            lambda: world.move_point(node, node + chance.normal(0, 15, 2)),
            lambda: world.add_signal(on_track + chance.normal(0, 2, 2)),
            lambda: world.add_station(on_track),
            lambda: len(world.blueprint.edges) > 3 and world.remove(on_track),
            lambda: world.schedule(
                world.add_train(on_track), chance.permutation(names)[:3].tolist()
            ),
            lambda: train and world.schedule(train, chance.permutation(names)[:2].tolist()),
            lambda: len(world.blueprint.edges) > 3 and world.undo(),
        ]
    )


@pytest.mark.parametrize(
    "seed", [14, *(pytest.param(seed, marks=pytest.mark.soak) for seed in range(15, 50))]
)
def test_random_building_among_running_trains_leaves_smooth_track_and_no_crash(world, seed):
    west, east = single_line_with_a_loop(world)
    world.schedule(world.add_train((100, -1)), [east, west])
    world.schedule(world.add_train((2100, 1)), [west, east])
    chance, made = np.random.default_rng(seed), 0
    for _ in range(70):
        with contextlib.suppress(EditError):
            random_edit(world, chance)()
            made += 1
        world.advance(chance.uniform(0, 25))
        assert not any(train.collisions for train in world.trains)
    assert made > 15
    assert_smooth(world)


@pytest.mark.parametrize("seconds", [1200, pytest.param(7200, marks=pytest.mark.soak)])
def test_four_trains_and_three_stations_on_a_single_line_never_lock_up(world, seconds):
    world.lay_track([(x, 0) for x in range(0, 4001, 1000)])
    for x in (700, 2700):
        world.lay_track([(x, 0), (x + 120, 12), (x + 480, 12), (x + 600, 0)])
        world.add_signal((x + 460, -2))
        world.add_signal((x + 140, 14))
    west, middle, east = (world.add_station((x, 0)) for x in (100, 2000, 3900))
    for point, stops in {
        (100, -1): [east, west],
        (3900, 1): [middle, west, east],
        (1060, -1): [middle, east],
        (2940, 20): [west, middle],
    }.items():
        world.schedule(world.add_train(point), stops)
    for _ in range(seconds // 1200):
        assert all(calls(world, 1200).values())


def test_a_train_goes_round_a_ring_without_turning(world):
    world.lay_track([(1000, -300), (1400, 100), (1000, 500), (600, 100), (1000, -300)])
    corners = [(1283, -183), (1283, 383), (717, -183)]
    stations = [world.add_station(corner) for corner in corners]
    world.schedule(name := world.add_train((1290, -190)), stations)
    assert calls(world, 600)[name][:4] == [*stations, stations[0]]
    assert world.train(name).cab_direction == 1
