"""Routes set from the timetable on single track, and by a dispatcher."""

import itertools
import random

import numpy as np
import pytest
from plans import RAILCAR, TRACKS, advance_until, all_arrive, service, shipped, start_day

from railsim.mod_runtime.notices import notice, worded
from railsim.schema import InputError
from railsim.sim_core import Input
from railsim.sim_core.operations.deadlock import Prospect, can_all_finish
from railsim.sim_core.signalling import Obstacle, RouteKind, RouteState
from railsim.track_model import SwitchPosition

GOODS = 'vehicle: Some("builtin:br232"), wagons: [(vehicle: "builtin:eaos", count: {})]'


def prospect(*places):
    """A short train that runs through those places, and leaves the line after the last."""
    moves = [(frozenset([place]), frozenset([place])) for place in places[1:]]
    return Prospect(frozenset(places[:1]), (*moves, (frozenset(), frozenset())))


def can_finish_by_trying_everything(paths, at):
    taken = {path[n] for path, n in zip(paths, at, strict=True) if n < len(path)}
    movable = [
        index
        for index, (path, n) in enumerate(zip(paths, at, strict=True))
        if n == len(path) - 1 or (n < len(path) and path[n + 1] not in taken)
    ]
    return not taken or any(
        can_finish_by_trying_everything(paths, tuple(n + (i == index) for i, n in enumerate(at)))
        for index in movable
    )


def test_the_search_for_an_order_agrees_with_trying_everything():
    # Place 2 is one track of a loop, and 12 the other.
    ways = [(0, 1, 2, 3, 4), (4, 3, 12, 1, 0), (4, 3, 2, 1, 0), (0, 1, 12, 3, 4)]
    journeys = sorted({way[start:] for way in ways for start in range(4)})
    verdicts = []
    for paths in itertools.combinations(journeys, 3):
        if len({path[0] for path in paths}) == 3:
            verdicts.append(can_all_finish(tuple(prospect(*path) for path in paths)))
            assert verdicts[-1] == can_finish_by_trying_everything(paths, (0, 0, 0)), paths
    assert set(verdicts) == {True, False}


def random_services(seed):
    """Four trains in a quarter of an hour, on any track and with no thought of crossing."""
    chance = random.Random(seed)
    for number in range(4):
        direction = 1 if number % 2 else -1
        first, last = sorted(chance.sample(range(5), 2)) if number > 1 else (0, 4)
        stations = list(range(first, last + 1))[::direction]
        calls = [stations[0], *(n for n in stations[1:-1] if chance.random() < 0.7), stations[-1]]
        leaves = 310 + chance.randrange(900)
        stock = GOODS.format(chance.choice((3, 8))) if chance.random() < 0.2 else RAILCAR
        stops = [
            (chance.choice(TRACKS[n]), 325 + 60 * direction, leaves + 240 * abs(n - calls[0]))
            for n in calls
        ]
        yield service(f"T {number}", stops, stock=stock, direction=direction), len(stops) - 1


@pytest.mark.parametrize(
    "seed", [*range(3), *(pytest.param(seed, marks=pytest.mark.soak) for seed in range(3, 200))]
)
def test_opposing_trains_with_random_delays_all_finish(tmp_path, seed):
    services, stops = zip(*random_services(seed), strict=True)
    run = start_day(tmp_path, services, seed=seed, departure_delay=180)
    reports = sorted(all_arrive(run, len(services), 3 * 3600), key=lambda each: each["service"])
    assert tuple(len(each["stops"]) for each in reports) == stops


@pytest.mark.parametrize(("wagons", "meet"), [(10, True), (37, False)])
def test_trains_meet_at_a_loop_only_if_they_fit_into_it(tmp_path, wagons, meet):
    # 161 m or 539 m each, on the open line on either side of Erlenfeld, which holds 430 m.
    stock = GOODS.format(wagons)
    up = service("Up", [(7, 4500, 0), (12, 4000, 600)], stock=stock)
    down = service(
        "Down", [(12, 800, 1), (10, 130, 200), (7, 4300, 400)], stock=stock, direction=-1
    )
    run = start_day(tmp_path, [up, down])
    run.advance(60)
    assert [turn.train is None for turn in run.services.current] == [False, not meet]
    all_arrive(run, 2, 3600)


@pytest.fixture
def run(tmp_path):
    """The player's railcar leaves Weidenau after two minutes, for track 1 at Mühlbach and on."""
    stops = [(0, 420, 600), (4, 365, 960, 990), (9, 365, 1400)]
    return start_day(tmp_path, [service("RB 1", stops)], service=0)


def route(run, box, name, *, diverging=False):
    railway = run.line.railway
    return next(
        index
        for index, each in enumerate(railway.routes)
        if (signal := railway.signals[each.entry]).interlocking == box
        and (signal.designation, each.kind, each.diverging) == (name, RouteKind.Train, diverging)
    )


def test_a_player_gets_the_starting_signal_shortly_before_the_departure(run):
    run.autopilot = False
    assert shipped().line("example:talbahn").railway.routes == ()
    run.advance(85)
    assert run.simulation.interlocking.aspect(0).at_stop
    run.advance(10)
    assert not run.simulation.interlocking.aspect(0).at_stop


def test_a_cancelled_route_stays_cancelled_and_the_train_reports_its_stall(run):
    out = route(run, "Weidenau", "N")
    assert run.cancel_route(out) == f"route {out} is not set"
    run.advance(100)
    assert run.cancel_route(out) is None
    run.advance(400)
    (stall,) = run.report()["stalls"]
    assert (stall["number"], stall["edge"], stall["cause"]) == ("RB 1", 0, "Signal")
    assert run.messages[-1].text.endswith("signal N stays at stop.")
    run.resume_routing(0)
    advance_until(run, lambda: run.player.front.edge == 1, 120)
    assert run.cancel_route(out) == f"a train has entered route {out}"


def test_a_train_that_is_sent_into_another_track_goes_on_to_its_next_stop(run):
    straight, loop = (route(run, "Mühlbach", "A", diverging=way) for way in (False, True))
    assert run.set_route(loop) is None
    assert run.set_route(straight) == f"route {loop} from the same signal is in use"
    ((node, _),) = run.line.railway.routes[loop].switches
    assert "locked" in run.throw_switch(node, SwitchPosition.Straight)
    advance_until(run, lambda: run.player.edges == (5,), 600)
    advance_until(run, lambda: run.finished, 900)
    assert run.player.edges == (9,)
    assert run.player.signals_passed_at_stop == run.player.protection.forced_brakings == 0


def test_a_free_switch_is_thrown_and_anything_else_is_an_error(run):
    node = run.line.railway.routes[route(run, "Erlenfeld", "A")].switches[0][0]
    assert run.throw_switch(node, SwitchPosition.Diverging) is None
    run.advance(10)
    assert run.simulation.interlocking.switches[node] == SwitchPosition.Diverging
    for command in (
        lambda: run.throw_switch(0, SwitchPosition.Straight),
        lambda: run.set_route(999),
        lambda: run.resume_routing(-1),
    ):
        with pytest.raises(InputError):
            command()


def test_a_held_train_stays_at_its_stop_until_it_is_let_go(run):
    assert run.hold_train(run.player) is None
    run.advance(500)
    assert (run.player.distance < 0.1, run.drivers.stalls) == (True, [])
    assert run.simulation.interlocking.route_state(route(run, "Weidenau", "N")) == RouteState.Free
    run.hold_train(run.player, held=False)
    run.advance(60)
    assert run.player.distance > 50
    run.simulation.withdraw(run.player)
    assert run.hold_train(run.player) == "train RB 1 is out of service"


def test_an_automatic_signal_is_held_against_a_train_that_would_meet_another(tmp_path):
    # The Musterbahn has no signal for trains from the east, so the other must keep off the line.
    east = service("East", [(0, 200, 400), (2, 2600, 700)])
    west = service("West", [(2, 2600, 401), (0, 200, 700)], direction=-1)
    run = start_day(tmp_path, [east, west], on="builtin:musterbahn")
    first, second = all_arrive(run, 2, 3600)
    assert abs(first["stops"][0]["delay_s"]) < 30
    assert second["stops"][0]["delay_s"] > 300


def test_routes_that_a_scenario_sets_are_left_to_it(tmp_path):
    text = (shipped().scenarios.files["example:probefahrt"]).read_text(encoding="utf-8")
    (tmp_path / "s.ron").write_text(text.replace("Time(3.0)", "Time(150.0)"), encoding="utf-8")
    run = shipped().start(tmp_path / "s.ron")
    run.advance(149)
    assert run.simulation.interlocking.route_state(0) == RouteState.Free
    run.advance(2)
    assert run.simulation.interlocking.route_state(0) == RouteState.Locked


def test_a_dispatcher_is_refused_in_the_language_of_the_run(run):
    run.language = "de"
    assert run.cancel_route(7) == "Fahrstraße 7 ist nicht eingestellt"
    assert run.set_route(7) is None
    assert run.set_route(7) == "Fahrstraße 7 vom selben Signal ist eingestellt"


@pytest.mark.parametrize("language", ["en", "de"])
def test_every_obstacle_to_a_route_has_words_of_its_own(language):
    reasons = [*Obstacle.__members__, "NoWorking"]
    notices = (notice("notice-order-refused", reason=each, subject="1") for each in reasons)
    assert len({worded(each, language) for each in notices}) == len(reasons)


def test_a_run_that_was_given_numpy_numbers_can_be_saved_and_replayed(tmp_path):
    services = [service("RB 1", [(0, 420, 600), (4, 365, 960)])]
    options = {"service": np.int64(0), "seed": np.int64(3), "departure_delay": np.float64(60)}
    run = start_day(tmp_path, services, **options)
    run.advance(1)
    assert run.set_route(np.int64(3)) is None
    assert run.hold_train(run.player, held=np.True_) is None
    run.advance(10)
    run.save(tmp_path / "run.save")
    run.save_replay(tmp_path / "run.replay")
    again = shipped().replay(tmp_path / "run.replay")
    again.finish()
    assert again.replay.matches
    loaded = shipped().load(tmp_path / "run.save")
    assert loaded.simulation.state_hash() == run.simulation.state_hash()


@pytest.mark.parametrize("is_held", [False, True])
def test_waiting_for_an_oncoming_train_is_a_stall_only_if_that_one_is_stuck(tmp_path, is_held):
    # Down takes the single track first, and spends ten minutes at a halt on it.
    down = service("Down", [(7, 3200, 10), (7, 2500, 100, 700), (5, 265, 950)], direction=-1)
    up = service("Up", [(4, 500, 20), (9, 365, 400)])
    run = start_day(tmp_path, [down, up])
    run.advance(1)
    run.hold_train(run.simulation.trains[run.services.current[0].train], is_held)
    run.advance(650)
    assert run.simulation.trains[run.services.current[1].train].edges == (4,)
    stalls = [(each["number"], each["cause"]) for each in run.report()["stalls"]]
    assert stalls == [("Up", "Signal")] * is_held


@pytest.mark.parametrize(
    ("beyond", "behind", "signal"),
    [
        ((0, 495), (0, 440), 0),
        ((2, 1000), (2, 1000), None),
        ((2, 5100), (2, 5000), 3),
        ((4, 10), (2, 5000), 3),
    ],
    ids=["starting signal", "open line", "home signal", "out of the station"],
)
def test_a_player_who_has_set_back_is_routed_on_from_there(run, beyond, behind, signal):
    train = run.player
    advance_until(run, lambda: train.front[:2] > beyond, 600)
    run.autopilot = False
    for control in (Input.SifaIsolation, Input.PzbIsolation):
        train.set_control(control, 1)

    def halt():
        train.set_control(Input.Throttle, 0.5)
        train.set_control(Input.BrakeValve, 0.9)
        advance_until(run, lambda: abs(train.speed) < 0.01, 120)

    halt()
    train.set_control(Input.Reverser, 0)
    train.set_control(Input.BrakeValve, 0.15)
    train.set_control(Input.Throttle, 0.65)
    advance_until(run, lambda: train.front[:2] < behind, 600)
    halt()
    run.advance(15)
    assert signal is None or not run.simulation.interlocking.aspect(signal).at_stop
    passed_backwards, run.autopilot = train.signals_passed_at_stop, True
    advance_until(run, lambda: train.edges == (7,), 800)
    assert (train.signals_passed_at_stop, run.drivers.stalls) == (passed_backwards, [])
