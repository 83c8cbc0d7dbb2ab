import datetime as dt

import pytest
from msgspec import msgpack

from railsim.mod_runtime import load_mods
from railsim.sim_core import KMH, Input, RailCondition
from railsim.sim_core.operations import Deduction, StopRecord, Timetable, WeatherPreset
from railsim.sim_core.operations.scoring import stop_deductions
from railsim.sim_core.signalling import MainAspect
from railsim.track_model import SwitchPosition, TrackPosition

EXAMPLE_LINE = 'line: "example:beispielstrecke"'
RAILCAR = 'vehicles: [(vehicle: "builtin:railcar")]'


@pytest.fixture
def start(write_mod, request):
    def start_scenario(keys, files=None, **options):
        folder = write_mod({"scenarios/s.ron": f'(name: "S", {keys})'} | (files or {}))
        mods = load_mods([folder, request.config.rootpath / "mods"])
        return mods.start("m:s", **{"autopilot": False} | options)

    return start_scenario


def event(trigger, actions="", name="e", extra=""):
    return f'(name: "{name}", trigger: {trigger}, actions: [{actions}], {extra})'


def events(*listed):
    return f"events: [{', '.join(listed)}]"


# The train coasts at 10 m/s from 0:200, where the middle of its locomotive is 9.55 m behind.
@pytest.mark.parametrize(
    ("trigger", "fires_at"),
    [
        ("Time(0.3)", 0.3),
        ("TrainPast(train: 0, edge: 0, s: 215)", 2.5),
        ("TrainPast(train: 0, edge: 1, s: 0)", None),
        ("TrainPast(train: 0, edge: 9, s: 0)", None),
        ("TrainStopped(train: 0, edge: 0, s: 200, radius: 99)", None),
        ("SpeedAbove(train: 0, kmh: 35)", 0.1),
        ("SpeedAbove(train: 0, kmh: 37)", None),
        ("SpeedBelow(train: 0, kmh: 37)", 0.1),
        ("SpeedBelow(train: 1, kmh: 37)", None),
        ("SignalStop(signal: 1, stop: false)", 0.1),
        ("SignalStop(signal: 1, stop: true)", None),
        ("SignalStop(signal: 0, stop: false)", 0.1),
        ("SignalStop(signal: 9, stop: false)", None),
        ("ForcedBrake(train: 0)", None),
        ('After(event: "first", delay: 0)', 1.0),
        ('After(event: "first", delay: 0.7)', 1.7),
        ('After(event: "other", delay: 0)', None),
        ("All([Time(1), Time(2)])", 2.0),
        ("Any([Never, Time(2), Time(3)])", 2.0),
        ("All([])", 0.1),
        ("Any([])", None),
        ("Never", None),
    ],
)
def test_a_trigger_fires_when_its_state_holds(start, trigger, fires_at):
    run = start(events(event("Time(1)", name="first"), event(trigger)), speed=10.0)
    run.advance(4)
    assert run.runner.fired.get("e") == (fires_at and pytest.approx(fires_at))


def test_past_and_stopped_go_by_the_way_that_the_train_faces(start):
    run = start(
        events(
            event("TrainPast(train: 0, edge: 0, s: 520)", name="behind"),
            event("TrainPast(train: 0, edge: 0, s: 500)", name="ahead"),
            event("TrainStopped(train: 0, edge: 0, s: 500, radius: 10)", name="near"),
            event("TrainStopped(train: 0, edge: 0, s: 500, radius: 9)", name="far"),
        ),
        start=TrackPosition(0, 500.0, -1),
    )
    run.advance(1)
    assert list(run.runner.fired) == ["behind", "near"]


def test_a_forced_braking_fires_its_trigger_and_costs_a_hundred(start):
    run = start(events(event("ForcedBrake(train: 0)")), speed=10.0)
    run.advance(40)
    assert run.runner.fired["e"] == pytest.approx(35, abs=0.2)  # the Sifa's 30 + 2.5 + 2.5 s
    assert run.score == 900


def test_actions_speak_score_and_finish(start):
    ending = 'Finish(success: true, reason: "Done"), Score(points: -7, reason: "Late")'
    run = start(
        events(
            event("Time(1)", 'Message("Hello"), Announcement("Radio")'),
            event("Time(2)", ending),
            event("Time(2)", 'Message("Too late")'),
        )
        + ', translations: {"de": {"Late": "Spät"}}',
        speed=10.0,
    )
    run.advance(40)
    said = [(message.text, message.announcement) for message in run.messages]
    assert said == [("Hello", False), ("Radio", True), ("Done", False), ("Late (-7)", False)]
    # The Sifa stopped the train after the end, which costs nothing.
    assert (run.finished, run.success, run.score) == (True, True, 993)
    run.language = "de-AT"
    assert run.messages[-1].text == "Spät (-7)"


def test_a_repeating_event_scores_at_every_tick_without_flooding_the_player(start):
    run = start(events(event("Time(0)", 'Score(points: 1, reason: "R")', extra="once: false")))
    run.advance(7)
    assert (run.score, len(run.messages)) == (1070, 2)


def test_actions_work_the_interlocking_and_the_weather(start):
    actions = [
        "RequestRoute(RouteId(0)), SetSwitch(node: NodeId(3), position: Diverging)",
        "ReleaseRoute((0)), SetSwitch(node: 3, position: Diverging), SetRail(Slippery)",
        "SetWeather(Fog)",
    ]
    listed = (event(f"Time({10 * index})", text) for index, text in enumerate(actions))
    run = start(f"{EXAMPLE_LINE}, {events(*listed)}")
    seen = []
    for _ in actions:
        run.advance(9)
        lies = run.simulation.interlocking.switches.get(3, SwitchPosition.Straight)
        seen.append((lies, run.simulation.rail))
    assert seen == [
        (SwitchPosition.Straight, RailCondition.Dry),
        (SwitchPosition.Diverging, RailCondition.Slippery),
        (SwitchPosition.Diverging, RailCondition.Dry),
    ]
    assert run.weather.preset == WeatherPreset.Fog


def test_what_does_not_fit_the_line_warns_and_the_run_goes_on(start):
    consist = '(vehicles: [(vehicle: "m:none")], at: Yard("Portal Wes"), leaves_by: "x")'
    faulty = event("SignalStop(signal: 5, stop: true)", "RequestRoute(0)")
    idle = event("Time(0)", "RequestRoute(0), SetSwitch(node: 1, position: Straight)")
    run = start(f'line: "m:gone", player_train: 3, consists: [{consist}], {events(faulty, idle)}')
    run.advance(1)
    assert (run.line.id, run.player.front) == ("builtin:musterbahn", (0, pytest.approx(200), 1))
    assert run.player.vehicles[0].spec == run.mods.vehicle("builtin:coach")
    for text in ("line `m:gone`", "`m:none`", "`Portal West`?", "no train 3", "signal 5", "node 1"):
        assert any(text in warning and "s.ron:1:" in warning for warning in run.warnings), text


def test_consists_stand_where_they_are_put_and_the_options_overrule_the_players(start):
    keys = f"""player_train: 1, weather: Rain, consists: [
        ({RAILCAR}, at: Yard("Portal Ost"), prepared: false),
        (number: "P", vehicles: [(vehicle: "builtin:eaos", count: 3)], at: At(edge: 1, s: 90))]"""
    run = start(keys, loco="builtin:br218", date=dt.date(2027, 1, 2), time=dt.time(23, 59))
    parked, player = run.simulation.trains
    run.advance(60)
    assert (parked.front, parked.vehicles[0].battery) == ((2, pytest.approx(2700), -1), False)
    assert (run.player, player.number, run.simulation.rail) == (player, "P", RailCondition.Wet)
    assert [each.spec.name[:6] for each in player.vehicles] == ["BR 218", "Güterw", "Güterw"]
    assert run.clock.isoformat() == "2027-01-03T00:00:00+02:00"


@pytest.mark.parametrize(("day", "offset"), [(28, 1), (29, 2)])
def test_a_free_run_keeps_german_time(day, offset):
    run = load_mods([]).start(line="builtin:musterbahn", date=dt.date(2026, 3, day))
    assert run.clock.utcoffset() == dt.timedelta(hours=offset)
    assert (len(run.player.vehicles), run.timetable, run.finished) == (6, None, False)


@pytest.mark.parametrize(
    ("error", "delay", "points"),
    [
        (5, 30, (0, 0)),
        (-12.4, -30, (14, 0)),
        (5.4, 31, (0, 10)),
        (0, 90, (0, 30)),
        (0, -90, (0, 15)),
    ],
)
def test_a_stop_costs_points_beyond_five_metres_and_thirty_seconds(error, delay, points):
    assert stop_deductions(StopRecord("", error, delay)) == points


def test_a_daily_delay_is_taken_the_short_way_round_midnight():
    daily = Timetable(number="", kind=1, stops=())
    assert daily.delay(86_390, run_time=80, start_of_day=86_340) == 30
    assert daily.delay(60, run_time=0, start_of_day=86_340) == -120


def test_the_origin_is_skipped_and_the_next_stop_is_measured_at_the_first_vehicle(start):
    stops = ", ".join(
        f'(name: "{name}", edge: 0, s: {s}, arrival: 100, departure: 100)'
        for name, s in (("Origin", 190), ("Next", 260), ("Last", 900))
    )
    files = {"timetable/t.ron": f'(number: "7", stops: [{stops}])'}
    run = start('timetable: "m:t"', files, speed=10.0)
    run.player.set_control(Input.BrakeValve, 1.0)
    run.advance(20)
    (stop,) = run.scoring.stops_of(run.player)
    assert (stop.name, run.next_stop, run.player.number) == ("Next", 2, "7")
    assert stop.error == pytest.approx(200 - 19.1 / 2 + run.player.distance - 260, abs=0.3)
    assert -95 < stop.delay < -80
    assert run.score == 1000 - sum(stop_deductions(stop)) < 1000


def test_speeding_and_energy_cost_points(start):
    run = start(EXAMPLE_LINE, speed=124 * KMH)
    run.player.set_control(Input.Throttle, 1.0)
    run.advance(4)
    assert run.scoring.deductions[Deduction.Overspeed] == 4 * 5
    run.advance(12)
    kilowatt_hours = run.player.energy / 3.6e6
    assert run.scoring.deductions[Deduction.Energy] == kilowatt_hours // 10 > 0


def scripted(source):
    return {"scripts/x.lua": source}


def test_a_scenarios_script_speaks_fires_events_and_throws_switches(start):
    source = """return {
      on_load = function(c) return { message = c.dt .. " " .. c.edge .. " " .. c.trains } end,
      on_frame = function(ctx)
        if ctx.fired["größe"] then
          return { message = "Grüße " .. ctx.bonus, announcement = 1, fire = { "größe", "nope" },
                   switch = { node = "3", position = "diverging" } }
        end
        return ctx.time >= 1 and { fire = { "größe" }, switch = { node = 1 } }
      end }"""
    hidden = event("Never", 'Score(points: 5, reason: "R")', name="größe")
    run = start(f'{EXAMPLE_LINE}, script: "m:x", {events(hidden)}', scripted(source))
    before = len(run.warnings)
    run.advance(8)
    assert [message.text for message in run.messages[:3]] == ["0.0 0 1", "R (+5)", "Grüße 5"]
    assert (run.messages[2].announcement, run.score) == (True, 1005)
    assert run.simulation.interlocking.switches[3] == SwitchPosition.Diverging
    assert ["node" in run.warnings[before], "nope" in run.warnings[before + 1]] == [True, True]
    assert len(run.warnings) == before + 2


def test_a_lines_script_goes_first_and_a_failing_one_stops_only_itself(start, request):
    line = (request.config.rootpath / "mods/example/lines/modul_west.ron").read_text("utf-8")
    files = {
        "lines/l.ron": line.replace("fictional: true", 'script: "m:line"'),
        "scripts/line.lua": 'return { on_load = function() return { message = "line" } end,\n'
        "on_frame = function() while true do end end }",
        "scripts/x.lua": "return { on_frame = function(ctx) return { message = ctx.time } end }",
    }
    run = start('line: "m:l", script: "m:x"', files)
    run.advance(0.2)
    assert [message.text for message in run.messages] == ["line", "0.1", "0.2"]
    assert [note.line for note in run.diagnostics] == [2]


@pytest.mark.parametrize(
    ("answer", "levers"),
    [
        ('{ throttle = 7, direct_brake = "0.5", sanding = 0 }', (1, 0.5, True)),
        ("{ throttle = 0 / 0, direct_brake = math.huge, sanding = false }", (0, 0, False)),
        ("{ throttle = {}, direct_brake = -1, brake = 1 }", (0, 0, False)),
        ("{ throttle = -ctx.v_kmh / ctx.speed_limit_kmh }", (-0.225, 0, False)),
        ('"full power"', (0, 0, False)),
    ],
)
def test_a_vehicles_script_moves_three_levers_and_nonsense_moves_none(
    start, request, answer, levers
):
    loco = (request.config.rootpath / "mods/example/vehicles/br101_afb.ron").read_text("utf-8")
    files = scripted(f"return {{ update = function(ctx) return {answer} end }}")
    files["vehicles/v.ron"] = loco.replace("example:afb", "m:x")
    run = start("", files, consist=["builtin:coach", "m:v"], speed=10.0)
    run.advance(0.1)
    cab = run.player.cab
    assert (cab.throttle, cab.direct_brake, cab.sanding) == pytest.approx(levers, abs=1e-3)
    assert run.diagnostics == []


def test_a_signals_script_overrules_its_table_only_while_it_answers(start, request):
    line = (request.config.rootpath / "mods/example/lines/modul_west.ron").read_text("utf-8")
    source = """return { aspect = function(ctx)
        if ctx.time < 1 then return { main = "dark", distant = "green" } end
        if ctx.time < 2 then return { speed = ctx.speed + ctx.signal, lamps = { ctx.main, 7 } } end
        if ctx.time < 3 then return { main = "stop" } end
        return ctx.nothing.at_all
      end }"""
    files = scripted(source) | {
        "lines/l.ron": line.replace("example:ks_main", "m:t"),
        "signals/t.ron": '(script: "m:x", '
        'rules: [(show: (main: Proceed, speed: 60), lamps: ["a"])])',
    }
    run = start('line: "m:l"', files)
    interlocking, seen = run.simulation.interlocking, []
    for seconds in (0.5, 1, 1, 1):
        run.advance(seconds)
        aspect = interlocking.aspect(1)
        seen.append((aspect.main, aspect.speed, interlocking.lamps(1).lit))
    assert seen == [
        (MainAspect.DarkLight, None, ("a",)),
        (MainAspect.Proceed, 61, ("proceed", "7")),
        (MainAspect.Stop, None, ("a",)),
        (MainAspect.Proceed, 60, ("a",)),
    ]
    assert [(note.severity, note.line) for note in run.diagnostics] == [
        ("warning", 0),
        ("error", 5),
    ]


def test_the_controllers_of_a_run_are_restored_from_plain_data(request):
    mods = load_mods([request.config.rootpath / "mods"])
    played, fresh = (mods.start("example:probefahrt", loco="example:br101_afb") for _ in range(2))
    played.advance(300)
    pairs = list(zip(played.simulation.controllers, fresh.simulation.controllers, strict=True))
    for original, copy in pairs:
        copy.restore(msgpack.decode(msgpack.encode(original.snapshot())))
        assert copy.snapshot() == original.snapshot()
    assert (fresh.score, fresh.messages, fresh.success) == (played.score, played.messages, True)


def test_a_scenario_fails_a_signal_and_gives_zs1_at_it(start):
    run = start(
        events(
            event("Time(1)", "HoldSignal(signal: 1)", name="fail"),
            event("Time(3)", "ShowSubstitute(1)", name="zs1"),
            event("Time(101)", "HoldSignal(signal: 1, held: false)", name="mend"),
        )
    )
    seen = []
    for seconds in (2, 2, 96, 2):
        run.advance(seconds)
        seen.append(run.simulation.interlocking.aspect(1).main)
    assert seen == [MainAspect.Stop, MainAspect.Substitute, MainAspect.Stop, MainAspect.Proceed]


def test_a_scenario_fails_the_lzb(start):
    failure = events(event("Time(5)", "SetLzb(false)"))
    run = start(failure, start=TrackPosition(1, 300.0), speed=20.0)
    run.advance(4)
    assert run.player.protection.is_guided
    run.advance(12)
    assert run.player.protection.cause.cause.name == "LzbFailureNotAcknowledged"


def test_a_consist_sets_the_brake_position_of_its_vehicles(start):
    vehicles = '(vehicle: "builtin:br101", brake_position: Some(G)), (vehicle: "builtin:eaos")'
    run = start(f"consists: [(vehicles: [{vehicles}], at: At(edge: 0, s: 500))]")
    assert run.player.brake_percentage == pytest.approx(100 * (62 + 0.4 * 55) / (84 + 21), abs=0.5)
