"""The AI at shunting, at termini, with heavy trains, and when it gets stuck."""

import pytest
from plans import MODS, advance_until, all_arrive, consist, service, start_day, start_scenario, stop

from railsim.mod_runtime import load_mods
from railsim.sim_core import KMH
from railsim.sim_core.protection import TrainCategory

MUSTERBAHN = "builtin:musterbahn"


def job(*moves):
    return f"shunt: Some((moves: [{', '.join(moves)}]))"


def at(edge, s):
    return f"At(edge: ({edge}), s: {s})"


def work(run, within=900):
    advance_until(run, lambda: run.drivers.is_done(run.player), within)
    train = run.player
    assert train.collisions == train.signals_passed_at_stop == train.protection.forced_brakings == 0
    return train


@pytest.mark.parametrize(
    "vehicles", [["railcar"], ["br101", "coach", "coach"], ["br232", *["eaos"] * 15], ["br52"]]
)
def test_moves_end_at_their_targets_and_keep_to_shunting_speed(tmp_path, vehicles):
    moves = job(f"DrawUp({at(0, 900)})", f"SetBack({at(0, 100)})", "Stand", f"DrawUp({at(0, 900)})")
    run = start_scenario(tmp_path, [consist(vehicles, 0, 300, more=moves)], on=MUSTERBAHN)
    train = run.player
    advance_until(run, lambda: train.front.s > 880, 400)
    assert train.speed < 6 * KMH
    advance_until(run, lambda: train.cab_direction < 0, 100)
    assert train.front.s == pytest.approx(900, abs=3)
    assert work(run).rear.s == pytest.approx(100, abs=3)
    assert 20 * KMH < train.top_speed <= 25 * KMH


@pytest.mark.parametrize("vehicles", [["br218"], ["br101", "coach"], ["br232", *["eaos"] * 10]])
def test_it_sets_back_onto_wagons_couples_and_leaves_one_behind(tmp_path, vehicles):
    count = len(vehicles)
    moves = job(
        f"SetBack({at(0, 50)})", "Couple", f"DrawUp({at(0, 700)})", f"Uncouple({count})",
        f"DrawUp({at(0, 750)})",
    )  # fmt: skip
    trains = [consist(vehicles, 0, 500, more=moves), consist(["eaos", "eaos"], 0, 200)]
    run = start_scenario(tmp_path, trains, on=MUSTERBAHN)
    train = work(run)
    assert [len(each.vehicles) for each in run.simulation.trains] == [count + 1, 0, 1]
    assert train.front.s == pytest.approx(750, abs=3)
    assert run.simulation.trains[2].front.s == pytest.approx(700 - train.length, abs=4)


@pytest.mark.parametrize(
    ("first", "ends_at"),
    [("Couple", 300), ('DrawUp(Yard("Nowhere"))', 300), (f"DrawUp({at(2, 100)})", 400)],
)
def test_a_refusal_or_unknown_yard_ends_the_job_and_a_far_target_counts_as_reached(
    tmp_path, first, ends_at
):
    moves = job(first, f"DrawUp({at(0, 400)})")
    run = start_scenario(tmp_path, [consist(["br218"], 0, 300, more=moves)], on=MUSTERBAHN)
    assert work(run).front.s == pytest.approx(ends_at, abs=3)
    assert any("Nowhere" in warning for warning in run.warnings) == ("Nowhere" in first)


def test_a_shunting_move_gets_its_own_way_through_a_station(tmp_path):
    moves = job(f"DrawUp({at(6, 100)})", f"SetBack({at(5, 300)})")
    run = start_scenario(tmp_path, [consist(["br218"], 4, 400, more=moves)], on="example:talbahn")
    assert work(run).rear[:2] == pytest.approx((5, 300), abs=3)


def test_a_daily_timetable_is_worked_back_and_forth(write_mod):
    stops = f"{stop(14, 325, 43_000, 43_230)}, {stop(19, 325, 43_700, 43_760)}"
    train = consist(["br218", "coach"], 14, 333, more='timetable: Some("m:shuttle")')
    files = {
        "timetable/shuttle.ron": f'(number: "S 1", kind: Daily, stops: [{stops}])',
        "scenarios/s.ron": f'(name: "S", line: Some("example:talbahn"), consists: [{train}])',
    }
    run = load_mods([write_mod(files), MODS]).start("m:s")
    advance_until(run, lambda: len(run.scoring.stops_of(run.player)) == 2, 1500)
    assert [(made.name, abs(made.error) < 5) for made in run.scoring.stops_of(run.player)] == [
        ("19", True),
        ("14", True),
    ]
    assert (run.player.cab_direction, run.player.protection.forced_brakings) == (-1, 0)


def test_a_long_laden_freight_in_g_runs_downhill_in_category_u(tmp_path):
    stock = (
        'vehicle: Some("builtin:br218"), wagons: [(vehicle: "builtin:eaos", count: 28, load: 0)]'
    )
    stops = [(20, 170, 100), (15, 160, 700, 720), (10, 160, 1400)]
    run = start_day(tmp_path, [service("GZ", stops, stock=stock, direction=-1)])
    run.advance(10)
    assert (run.player.mass > 2.2e6, run.player.protection.category) == (True, TrainCategory.U)
    (report,) = all_arrive(run, 1, 3000)
    assert [abs(made["error_m"]) <= 5 for made in report["stops"]] == [True, True]


@pytest.mark.parametrize(
    ("trains", "cause", "words"),
    [
        ([consist(["example:kleinlok", *["coach"] * 14], 17, 2500)], "Gradient", "climb of 12 ‰"),
        ([consist(["br101"], 17, 2500)], "NoTraction", "no traction"),
        ([consist(["br218"], 17, 2500), consist(["eaos"], 17, 2700)], "Train", "1 is in the way"),
    ],
)
def test_a_stall_is_reported_with_place_and_cause(tmp_path, trains, cause, words):
    run = start_scenario(tmp_path, trains, on="example:talbahn")
    run.finish()
    (stall,) = run.report()["stalls"]
    assert (stall["cause"], stall["edge"]) == (cause, 17)
    assert stall["s_m"] == pytest.approx(run.player.front.s, abs=20)
    assert words in stall["text"]
    assert [message.text for message in run.messages] == [stall["text"]]
