"""Operating days: their trains, the player's part in them, and saving them."""

import datetime as dt
import json
import random
import statistics

import numpy as np
import pytest
from plans import (
    MODS,
    RAILCAR,
    advance_until,
    all_arrive,
    consist,
    incidents,
    service,
    shipped,
    start_day,
    start_scenario,
)

from railsim.app.run import main as railsim_run
from railsim.mod_runtime import check_mods, load_mods
from railsim.mod_runtime.staff import departure_delay
from railsim.schema import InputError
from railsim.sim_core import Input
from railsim.sim_core.operations import Deduction, WeatherPreset

DAYS = sorted(shipped().days)
MUSTERBAHN = "builtin:musterbahn"


def assert_faultless(run):
    report = run.report()
    stops = [stop for train in report["trains"] for stop in train["stops"]]
    assert (incidents(report["trains"]), report["stalls"], report["warnings"]) == (0, [], [])
    assert [stop for stop in stops if abs(stop["error_m"]) > 5 or abs(stop["delay_s"]) > 30] == []
    return report


@pytest.mark.parametrize(
    "name", [name for name, each in shipped().scenarios.items() if each.lesson is None]
)
def test_the_ai_finishes_every_shipped_scenario_without_fault(name):
    run = shipped().start(name)
    run.finish()
    assert assert_faultless(run)["success"]


@pytest.mark.parametrize(
    ("name", "hour", "minutes", "count"),
    [
        (MUSTERBAHN, 5, 60, 2),
        ("example:beispieltag", 5, 115, 3),
        ("example:talbahn", 11, 60, 2),
        ("example:talbahn", 22, 90, 1),
    ],
)
def test_the_ai_works_a_part_of_each_shipped_day_without_fault(name, hour, minutes, count):
    run = shipped().start(day=name, time=dt.time(hour))
    run.advance(60 * minutes)
    services = assert_faultless(run)["services"]
    assert [each["state"] for each in services] == ["arrived"] * count
    for each in services:
        assert len(each["stops"]) == len(run.day.services[each["service"]].stops) - 1


@pytest.mark.soak
@pytest.mark.parametrize("name", DAYS)
def test_the_ai_works_all_of_each_shipped_day_without_fault(name):
    run = shipped().start(day=name)
    run.finish()
    assert (run.simulation.time, run.success) == (86_400, True)
    # A service that runs over midnight is let finish.
    run.advance(900)
    made = {each["service"]: len(each["stops"]) for each in assert_faultless(run)["services"]}
    assert made == {index: len(each.stops) - 1 for index, each in enumerate(run.day.services)}


def east(number, leaves, **options):
    return service(number, [(0, 200, leaves), (2, 2600, (leaves + 300) % 86_400)], **options)


def in_service(run):
    return [train.number for train in run.simulation.trains if train.in_service]


def test_a_train_is_there_from_five_minutes_before_until_three_minutes_after(tmp_path):
    run = start_day(tmp_path, [east("A", 400)], on=MUSTERBAHN)
    seen = []
    for time in (99, 100, 879, 880):
        run.advance(time - run.simulation.time)
        seen.append(in_service(run))
    assert seen == [[], ["A"], ["A"], []]


def test_a_service_takes_an_idle_unit_of_its_own_kind(tmp_path):
    other = 'vehicle: Some("builtin:br218"), cars: 1'
    plan = [east("A", 400), east("B", 1300, stock=other), east("C", 2200)]
    services = all_arrive(start_day(tmp_path, plan, on=MUSTERBAHN), 3, 3000)
    assert [each["train"] for each in services] == [0, 1, 0]


def test_a_late_service_runs_to_its_end_and_the_next_waits_for_free_track(tmp_path):
    run = start_day(tmp_path, [east("A", 400), east("B", 700)], on=MUSTERBAHN)
    run.advance(101)
    run.hold_train(run.simulation.trains[0])
    run.advance(1000)
    assert in_service(run) == ["A"]
    run.hold_train(run.simulation.trains[0], held=False)
    assert all(each["stops"][0]["delay_s"] > 500 for each in all_arrive(run, 2, 2000))


def test_a_service_runs_over_midnight_and_its_player_starts_on_the_eve(tmp_path):
    run = start_day(tmp_path, [east("A", 86_300), east("B", 70)], on=MUSTERBAHN, service=1)
    assert run.clock.isoformat() == "2026-06-20T23:59:00+02:00"
    run = start_day(tmp_path, [east("A", 86_300)], on=MUSTERBAHN, service=0)
    assert run.finish() == "success. A has arrived."
    assert run.clock.day == 22
    assert abs(run.scoring.stops_of(run.player)[0].delay) < 30


def test_a_service_that_is_under_way_at_the_start_is_joined_where_it_should_be():
    # Both left their ends at 08:14, passed their first stations at 08:22 and cross at 08:29.
    run = shipped().start(day="example:talbahn", time=dt.time(8, 24))
    assert [train.edges for train in run.simulation.trains] == [(7,), (12,)]
    run.advance(420)
    assert [len(each["stops"]) for each in assert_faultless(run)["services"]] == [1, 1]


def test_stock_is_driven_into_its_siding_and_stays_there():
    run = shipped().start(day="example:beispieltag", time=dt.time(21, 15))
    run.advance(14 * 60)
    (railcar,) = (train for train in run.simulation.trains if train.in_service)
    assert (railcar.edges, run.services.past) == ((4,), [])
    assert railcar.rear.s == pytest.approx(100, abs=3)
    run.advance(10 * 60)
    assert (railcar.in_service, railcar.edges, len(run.services.past)) == (True, (4,), 1)


def test_stock_that_did_not_get_to_its_siding_is_put_there(tmp_path):
    # It is told to set back, but the siding lies ahead.
    plan = service("A", [(0, 280, 300), (1, 1180, 540)], more='stable_at: Some("Abstellgleis"),')
    run = start_day(tmp_path, [plan], on="example:beispielstrecke")
    run.advance(1130)
    assert run.player.edges == (1,)
    run.advance(60)
    assert run.player.front == pytest.approx((4, 100, -1))


def test_the_script_of_a_vehicle_that_comes_later_runs(write_mod):
    loco = (MODS / "example/vehicles/br101_afb.ron").read_text(encoding="utf-8")
    later = east("B", 1300, stock='vehicle: Some("m:loco")')
    files = {
        "vehicles/loco.ron": loco.replace("example:afb", "m:sand"),
        "scripts/sand.lua": "return { update = function() return { sanding = true } end }",
        "days/day.ron": f'(name: "Day", services: [{east("A", 400)}, {later}])',
    }
    run = load_mods([write_mod(files), MODS]).start(day="m:day")
    run.advance(1010)
    assert [train.cab.sanding for train in run.simulation.trains] == [False, True]


def test_what_a_day_names_is_checked(write_mod):
    faulty = [
        east("A", 400, stock='vehicle: Some("builtin:br1010")'),
        east("B", 900, more='stable_at: Some("Portal Wset"),'),
        east("C", 1400, stock="cars: 20"),
        service("D", [(0, 200, 2000), (7, 0, 2100)]),
    ]
    folder = write_mod({"days/day.ron": f'(name: "Day", services: [{", ".join(faulty)}])'})
    said = " ".join(str(note) for note in check_mods([folder], others=[]))
    for expected in ("no vehicle `builtin:br1010`", "Portal West", "C does not run", "7:0, is not"):
        assert expected in said


@pytest.mark.parametrize(
    ("options", "reason"),
    [
        ({"day": MUSTERBAHN, "service": 38}, "services 0 to 37"),
        ({"day": MUSTERBAHN, "service": -1}, "no service -1"),
        ({"day": "example:beispieltag", "service": 7}, "GZ 52301, is for the AI only"),
        ({"service": 0}, "belongs to a day"),
        ({"day": MUSTERBAHN, "scenario": "example:probefahrt"}, "not of both"),
        ({"day": MUSTERBAHN, "loco": "builtin:br218"}, "without a service"),
        ({"day": "example:beispieltga"}, "example:beispieltag"),
        ({"departure_delay": float("nan")}, "mean delay"),
    ],
)
def test_a_start_that_makes_no_sense_is_refused(options, reason):
    with pytest.raises(InputError, match=reason):
        shipped().start(**options)


def test_a_day_makes_its_own_weather_unless_one_is_named():
    def covers(**options):
        runs = (shipped().start(day=MUSTERBAHN, time=dt.time(h), **options) for h in (0, 6, 12, 18))
        return {run.weather.conditions for run in runs}

    assert (len(covers()) > 1, len(covers(weather=WeatherPreset.Fog))) == (True, 1)


def test_departure_delays_have_their_mean_and_depend_only_on_seed_and_train():
    delays = [departure_delay(seed, "RB 1", 120) for seed in range(4000)]
    # Exponential: the standard error of this mean is 120 / √4000 = 1.9 s, and the median 120 ln 2.
    assert statistics.fmean(delays) == pytest.approx(120, abs=6)
    assert statistics.median(delays) == pytest.approx(83, abs=6)
    assert delays[7] == departure_delay(7, "RB 1", 120) != departure_delay(7, "RB 2", 120)


def test_a_delayed_service_leaves_late_by_what_the_report_says(tmp_path):
    run = start_day(tmp_path, [east("A", 400)], on=MUSTERBAHN, seed=3, departure_delay=200)
    advance_until(run, lambda: run.player.distance > 1, 3000)
    delay = run.report()["services"][0]["departure_delay_s"]
    assert delay > 30
    assert run.simulation.time == pytest.approx(400 + delay + 10, abs=10)


def test_a_scenario_delays_its_ai_trains_and_not_the_player():
    run = shipped().start(seed=1, departure_delay=3000)
    run.advance(40)
    assert [train.distance > 1 for train in run.simulation.trains] == [True, False]


def test_the_working_that_is_taken_over_is_the_one_that_is_scored():
    run = shipped().start(day="example:talbahn", service=0, autopilot=False)
    own, other = run.simulation.trains
    assert run.take_over(other) is None
    assert (run.player, run.timetable.number, run.autopilot) == (other, "RB 24002", False)
    run.advance(300)
    assert (own.distance > 100, other.distance < 1) == (True, True)
    run.autopilot = True
    advance_until(run, lambda: run.scoring.stops_of(other), 600)
    late = run.scoring.stops_of(other)[0].delay
    assert run.scoring.deductions[Deduction.Punctuality] == int(20 * late / 60) > 0
    score = run.score
    assert run.leave_train() is None
    run.advance(300)
    assert (run.score, run.drivers.is_driving(other), run.is_driving) == (score, True, False)


def test_the_ai_takes_a_working_on_from_the_stop_that_is_next():
    run = shipped().start(day="example:talbahn", service=0)
    advance_until(run, lambda: run.next_stop == 2, 700)
    run.autopilot = False
    run.leave_train()
    advance_until(run, lambda: run.player.speed > 1, 120)
    assert run.clock.time() >= dt.time(5, 22)


def test_each_refusal_to_take_over_is_said_in_both_languages(tmp_path):
    standing = [
        consist(["eaos"], 19, 500),
        consist(["br218"], 20, 500),
        consist(["br218"], 15, 300),
    ]
    plan = [service("A", [(0, 420, 600), (4, 365, 1000)])]
    run = start_day(tmp_path, plan, service=0, more=f"consists: [{', '.join(standing)}],")
    _, wagon, loco, gone = run.simulation.trains
    run.simulation.withdraw(gone)
    run.staff.taken.append(loco.index)
    answers = [run.take_over(loco, at_desk=False), *map(run.take_over, (gone, wagon, loco))]
    for answer, part in zip(answers, ("desk", "out of service", "pulls", "else"), strict=True):
        assert part in answer
    assert [message.text for message in run.messages] == answers
    run.language = "de"
    assert run.messages[1].text == "3 ist außer Betrieb."
    assert (run.player.index, run.autopilot) == (0, True)


def test_in_a_scenario_only_its_own_train_is_driven_and_one_without_work_is_secured(tmp_path):
    run = start_scenario(tmp_path, [consist(["br218"], 0, 300), consist(["br218"], 4, 300)])
    own, other = run.simulation.trains
    assert "only its own" in run.take_over(other)
    run.advance(30)
    assert own.speed > 3
    assert (run.leave_train(), run.leave_train()) == (None, "You are not driving a train.")
    run.advance(30)
    assert (own.speed, own.cab.reverser, run.drivers.is_driving(own)) == (0, 0, False)
    assert run.take_over(own) is None


def test_the_shunter_answers_the_player_aloud(tmp_path):
    run = start_scenario(tmp_path, [consist(["br218", "coach"], 0, 300)], autopilot=False)
    for order in (Input.Couple, Input.Uncouple):
        run.player.set_control(order, 1)
        run.advance(1)
    said = [message.text for message in run.messages]
    assert said == ["Nothing is within reach to couple to.", "Uncoupled."]


@pytest.mark.parametrize(("speed", "said"), [(1.5, 0), (10.0, 1)])
def test_a_collision_is_said_aloud_and_a_touch_of_the_buffers_is_not(tmp_path, speed, said):
    trains = [consist(["br218"], 0, 300, more='number: "Lz 1"'), consist(["eaos"], 0, 316)]
    run = start_scenario(tmp_path, trains, autopilot=False, speed=speed)
    run.advance(3)
    assert run.simulation.trains[1].distance > 0
    texts = [message.text for message in run.messages]
    assert texts.count("Train Lz 1 has collided at 36 km/h.") == run.player.collisions == said
    assert len(texts) == 2 * said


def test_a_run_can_be_saved_while_the_shunter_has_an_order_with_a_numpy_index(tmp_path):
    run = start_scenario(tmp_path, [consist(["br218", "coach"], 0, 300)], autopilot=False)
    run.simulation.shunter.uncouple(run.player, np.int64(0))
    run.save(tmp_path / "run.save")
    loaded = shipped().load(tmp_path / "run.save")
    loaded.advance(1)
    assert len(loaded.player.vehicles) == 1


def busy_day(tmp_path):
    """Trains come and go, a unit is used again and stabled, and the player changes trains."""
    stabled = 'stable_at: Some("Abstellgleis"), stable_way: DrawUp,'
    plan = [
        service("A", [(0, 280, 130), (1, 1180, 330)]),
        service("B", [(0, 280, 500), (1, 1180, 700)], stock="cars: 2"),
        service("C", [(0, 280, 900), (1, 1180, 1100)], stock=RAILCAR, more=stabled),
    ]
    run = start_day(tmp_path, plan, on="example:beispielstrecke", service=0, departure_delay=20)

    def play(run):
        for time, deed in (
            (300, lambda: run.take_over(run.simulation.trains[1])),
            (310, lambda: run.hold_train(run.player)),
            (400, run.leave_train),
            (520, lambda: run.hold_train(run.player, held=False)),
        ):
            if time > run.simulation.time:
                run.simulation.schedule(time, deed)
        return run

    return play(run), play, 1500


def shunting_job(_):
    return shipped().start("example:rangierfahrt"), lambda run: run, 450


@pytest.mark.parametrize("begin", [busy_day, shunting_job])
def test_saved_rewound_or_replayed_it_ends_as_the_uninterrupted_run(tmp_path, begin):
    def hash_at_the_end(run):
        run.simulation.advance_steps(end * 200 - run.simulation.step_count)
        return run.simulation.state_hash()

    run, play, end = begin(tmp_path)
    steps = sorted(random.Random(1).sample(range(end * 200), 4))
    for step in steps:
        run.simulation.advance_steps(step - run.simulation.step_count)
        run.save(tmp_path / f"{step}.save")
    expected = hash_at_the_end(run)
    assert len(run.simulation.trains) > 1
    for step in steps:
        assert hash_at_the_end(play(shipped().load(tmp_path / f"{step}.save"))) == expected
    run.save_replay(tmp_path / "replay")
    assert hash_at_the_end(shipped().replay(tmp_path / "replay")) == expected
    for step in steps[::2]:
        run.rewind(end - step / 200)
        assert hash_at_the_end(play(run)) == expected


def test_a_save_is_refused_once_its_day_has_changed(tmp_path):
    start_day(tmp_path, [east("A", 400)], on=MUSTERBAHN).save(tmp_path / "save")
    start_day(tmp_path, [east("A", 460)], on=MUSTERBAHN)
    with pytest.raises(InputError, match="the day has changed"):
        shipped().load(tmp_path / "save")


def test_railsim_run_reports_and_plots_a_day(tmp_path, capsys):
    report, plot = tmp_path / "day.json", tmp_path / "day.png"
    flags = ["--day", MUSTERBAHN, "--time", "05:00", "--seconds", "1500", "--delay", "1"]
    assert railsim_run([*flags, "--report", str(report), "--plot", str(plot)]) == 0
    (only,) = json.loads(report.read_text(encoding="utf-8"))["services"]
    assert (only["number"], only["departure"]) == ("RB 20010", "05:12:00")
    assert plot.read_bytes().startswith(b"\x89PNG")
    assert "services: 1 arrived" in capsys.readouterr().out
