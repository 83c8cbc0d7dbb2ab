import json
import math
from pathlib import Path

import pytest
from railways import Layout, Station, musterbahn, place, run_until, tap, without_sifa

from railsim.content import load_spec
from railsim.sim_core import KMH, Input, Simulation
from railsim.sim_core.protection import Cause
from railsim.sim_core.signalling import (
    Addons,
    AheadKind,
    Aspect,
    Condition,
    Construction,
    DistantAspect,
    MainAspect,
    Rule,
    SignalKind,
    SignalSystem,
    SignalType,
    SpeedIndicator,
    lamp_picture,
    look_ahead,
)
from railsim.track_model import Facing

EXAMPLE_TYPES = Path(__file__).parents[2] / "mods/example/signals"


def test_a_block_signal_shows_stop_while_any_part_of_a_train_is_in_its_block():
    layout = Layout().line(2000, 500, 2000)
    main = layout.block(0, (1,))
    simulation = Simulation(layout.railway())
    box = simulation.interlocking
    assert (box.aspect(main).main, box.aspect(main + 1).distant) == (
        MainAspect.Proceed,
        DistantAspect.ExpectProceed,
    )
    train = without_sifa(place(simulation, 0, 1950, kmh=80))
    run_until(simulation, lambda: train.front.edge == 1, 10)
    assert box.aspect(main).at_stop
    assert box.aspect(main + 1).distant == DistantAspect.ExpectStop
    run_until(simulation, lambda: not box.aspect(main).at_stop, 60)
    assert train.rear.edge == 2
    assert train.rear.s < 3
    assert train.signals_passed_at_stop == train.protection.forced_brakings == 0


def test_a_train_that_ignores_a_signal_is_braked_and_counted():
    simulation = Simulation(musterbahn())
    place(simulation, 1, 500)
    train = without_sifa(place(simulation, 0, 1900, kmh=60))
    simulation.advance(40)
    assert train.signals_passed_at_stop == 1
    assert train.protection.cause.cause == Cause.Magnet2000Hz
    assert abs(train.speed) < 0.05


def test_signals_and_magnets_do_not_speak_to_trains_from_behind():
    simulation = Simulation(musterbahn())
    place(simulation, 1, 500)
    train = without_sifa(place(simulation, 0, 2100, kmh=80, direction=-1))
    simulation.advance(60)
    assert train.front.s < 1000
    assert train.signals_passed_at_stop == train.protection.forced_brakings == 0


def test_a_chain_of_combined_signals_settles_within_the_command():
    layout = Layout().line(1000, 1000, 1000, 1000)
    for edge in range(3):
        layout.signal(SignalKind.Combined, edge, 990, guarded=(edge + 1,), next=(edge + 1) % 3)
    box = Simulation(layout.railway()).interlocking
    assert [box.lamps(signal).lit for signal in range(3)] == [("green",)] * 3
    box.hold_signal(2)
    assert [box.lamps(signal).lit for signal in range(3)] == [("green",), ("yellow",), ("red",)]


def test_rule_tables_that_contradict_each_other_in_a_ring_do_not_hang():
    contrary = SignalType(
        rules=(Rule(when=Condition(next_stop=True), show=Aspect(MainAspect.Proceed)),)
    )
    layout = Layout().line(1000)
    layout.signal(SignalKind.Main, 0, 500, next=0, signal_type="contrary")
    simulation = Simulation(layout.railway(signal_types={"contrary": contrary}))
    simulation.advance(1)
    assert simulation.time == 1


def aspect(here, ahead):
    """Each is a speed in km/h, 0 for stop, `inf` for line speed, or None if the signal has none."""
    main = {None: None, 0: MainAspect.Stop, math.inf: MainAspect.Proceed}
    distant = {None: None, 0: DistantAspect.ExpectStop, math.inf: DistantAspect.ExpectProceed}
    return Aspect(
        main.get(here, MainAspect.ProceedSlow),
        distant.get(ahead, DistantAspect.ExpectSlow),
        speed=None if here in main else here,
        distant_speed=None if ahead in distant else ahead,
    )


MAX = math.inf
# A star marks a lamp that flashes.
PICTURES = {
    "Hp 0 darkens its distant": ("HV", 0, MAX, "red"),
    "Hp 1": ("HV", MAX, None, "green"),
    "Hp 2": ("HV", 40, None, "green yellow"),
    "Hp 2 with Zs 3": ("HV", 60, None, "green yellow zs3_6"),
    "Hp 1 with Zs 3": ("HV", 80, None, "green zs3_8"),
    "Vr 0": ("HV", None, 0, "distant_yellow_low distant_yellow_high"),
    "Vr 1": ("HV", None, MAX, "distant_green_low distant_green_high"),
    "Vr 2": ("HV", None, 40, "distant_yellow_low distant_green_high"),
    "Ks 1": ("Ks", MAX, MAX, "green"),
    "Ks 1 with Zs 3v": ("Ks", MAX, 60, "green* zs3v_6"),
    "Ks 2 with Zs 3": ("Ks", 40, 0, "yellow zs3_4"),
    "Hl 1": ("Hl", MAX, MAX, "green"),
    "Hl 2": ("Hl", 100, MAX, "green yellow_low bar_green"),
    "Hl 3a": ("Hl", 40, MAX, "green yellow_low"),
    "Hl 4": ("Hl", None, 100, "green*"),
    "Hl 6b": ("Hl", 60, 100, "green* yellow_low bar_yellow"),
    "Hl 7": ("Hl", MAX, 60, "yellow*"),
    "Hl 8": ("Hl", 100, 40, "yellow* yellow_low bar_green"),
    "Hl 10": ("Hl", None, 0, "yellow"),
    "Hl 12a": ("Hl", 40, 0, "yellow yellow_low"),
}


@pytest.mark.parametrize(("system", "here", "ahead", "lamps"), PICTURES.values(), ids=PICTURES)
def test_each_system_shows_the_signal_books_picture(system, here, ahead, lamps):
    lit, flashing = lamp_picture(SignalSystem[system], SignalKind.Combined, aspect(here, ahead))
    assert {name + "*" * (name in flashing) for name in lit} == set(lamps.split())


@pytest.mark.parametrize(
    ("announced", "speed", "acts"),
    [(None, 30, True), (70, 30, True), (80, 90, False), (80, 100, True), (100, 150, False)],
)
def test_the_1000_hz_magnet_follows_the_announced_speed(announced, speed, acts):
    station = Station(diverging_speed=announced).open()
    station.set_route(station.A, station.N2)
    assert station.box.aspect(station.a).distant_speed == (announced or 40)
    train = place(station.simulation, 0, 1980, kmh=speed)
    station.simulation.advance(8)
    assert train.protection.forced_braking == acts


@pytest.mark.parametrize(("signalled", "acts"), [(30, True), (40, False)])
def test_the_500_hz_magnet_is_live_for_30_and_less(signalled, acts):
    station = Station(diverging_speed=signalled).open()
    station.set_route(station.A, station.N2)
    train = place(station.simulation, 0, 2700, kmh=70)
    station.simulation.advance(4)
    assert train.protection.forced_braking == acts


@pytest.mark.parametrize("override", [True, False])
def test_zs1_lets_one_train_pass_at_40_and_only_with_befehl(override):
    station = Station().open()
    simulation, box = station.simulation, station.box
    train = place(simulation, 0, 2950, kmh=30)
    assert box.show_substitute(station.A)
    assert box.lamps(station.A) == (("red", "zs1"), ("zs1",))
    assert box.aspect(station.a).distant == DistantAspect.ExpectStop
    train.set_control(Input.PzbOverride, override)
    simulation.advance(6)
    assert train.protection.forced_braking != override
    assert train.signals_passed_at_stop == 0
    assert box.aspect(station.A).main == MainAspect.Stop
    assert look_ahead(simulation, train, 100).limit == pytest.approx(40 * KMH)


def test_zs1_goes_out_after_90_seconds_and_is_refused_at_a_clear_signal():
    station = Station().open()
    assert not station.box.show_substitute(station.B)
    station.box.show_substitute(station.A)
    station.simulation.advance(89)
    assert station.box.aspect(station.A).main == MainAspect.Substitute
    station.simulation.advance(2)
    assert station.box.aspect(station.A).main == MainAspect.Stop


def test_an_override_is_shown_announced_and_felt_until_it_is_taken_back():
    simulation = Simulation(musterbahn())
    box = simulation.interlocking
    box.override_aspect(1, Aspect(MainAspect.Stop), ["my_red"])
    assert box.lamps(1).lit == ("my_red",)
    assert box.table_aspect(1).main == MainAspect.Proceed
    train = place(simulation, 0, 990, kmh=80)
    simulation.advance(1)
    tap(simulation, train, Input.PzbAcknowledge)
    assert train.protection.lamps["pzb_1000hz"]
    box.override_aspect(1, None)
    assert box.aspect(0).distant == DistantAspect.ExpectProceed


def example_station(name, **options):
    types = {name: load_spec(EXAMPLE_TYPES / f"{name}.ron", SignalType)}
    return Station(signal_type=name, **options).open(signal_types=types)


def test_the_example_ks_signal_fills_in_its_digits():
    station = example_station("ks_main", diverging_speed=60, next=1)
    station.set_route(station.A, station.N2)
    assert station.box.lamps(station.A) == (("yellow", "zs3_6"), ())
    station.set_route(station.N2, station.B)
    assert station.box.lamps(station.A) == (("zs3_6", "zs3v_4", "green"), ("green",))


def test_with_a_type_only_its_rules_make_a_signal_wait_for_a_route():
    waiting, automatic = example_station("hv_main"), example_station("hv_form")
    assert waiting.box.aspect(waiting.A).at_stop
    assert automatic.box.lamps(automatic.A).lit == ("fluegel1", "green")
    waiting.set_route(waiting.A, waiting.N2)
    assert waiting.box.lamps(waiting.A).lit == ("green", "yellow")


def test_a_type_with_no_matching_rule_shows_stop_and_no_lamps():
    station = Station(signal_type="t").open(signal_types={"t": SignalType(rules=())})
    assert station.box.aspect(station.A).at_stop
    assert station.box.lamps(station.A).lit == ()


@pytest.mark.parametrize(
    ("addons", "fault"),
    [
        (Addons(zs3v=SpeedIndicator((4,))), "Distant or Combined"),
        (Addons(zs3=SpeedIndicator((4, 6))), "one value"),
        (Addons(zs3=SpeedIndicator((17,), Construction.Light)), "1 to 16"),
        (Addons(zs2=("AB",)), "one character"),
        (Addons(zs3=SpeedIndicator((3,)), zs13=Construction.Form), "cannot stand"),
    ],
)
def test_invalid_addons_on_a_main_signal_are_named(addons, fault):
    (found,) = addons.faults(is_main=True, is_distant=False)
    assert fault in found


def test_the_look_ahead_lists_limits_signals_trains_and_the_end_in_order():
    simulation = Simulation(musterbahn())
    train, other = place(simulation, 0, 200), place(simulation, 2, 500)
    simulation.advance(0.1)
    outlook = look_ahead(simulation, train, 8000)
    shown = (AheadKind.SpeedLimit, AheadKind.Signal, AheadKind.Train, AheadKind.TrackEnd)
    seen = [(i.kind, round(i.distance), i.speed / KMH) for i in outlook.items if i.kind in shown]
    assert seen == [
        (AheadKind.Signal, 800, math.inf),
        (AheadKind.Signal, 1800, 0),
        (AheadKind.SpeedLimit, 2800, pytest.approx(130)),
        (AheadKind.SpeedLimit, 3800, pytest.approx(160)),
        (AheadKind.Train, round(4300 - other.length), 0),
        (AheadKind.TrackEnd, 6800, 0),
    ]
    assert outlook.stop.subject == 1


def test_the_look_ahead_turns_round_with_the_reverser_and_waits_for_the_rear():
    layout = Layout().line(3000, speed=((0, 40), (1000, 120)))
    layout.signal(SignalKind.Shunting, 0, 500, Facing.Backward)
    simulation = Simulation(layout.railway())
    train = place(simulation, 0, 1050)
    assert look_ahead(simulation, train, 500).limit == pytest.approx(40 * KMH)
    train.set_control(Input.Reverser, 0)
    assert look_ahead(simulation, train, 1000).stop.distance == pytest.approx(550 - train.length)


def test_a_snapshot_of_the_interlocking_survives_json():
    station = Station().open()
    place(station.simulation, 0, 2000, kmh=40)
    station.set_route(station.A, station.N2)
    station.box.request_route(station.route(station.N2, station.B))
    station.box.override_aspect(station.F, Aspect(MainAspect.Proceed), ["green"])
    station.box.hold_signal(station.B)
    saved = station.box.snapshot()
    copy = Station().open()
    copy.box.restore(json.loads(json.dumps(saved)))
    assert copy.box.snapshot() == saved
    assert copy.box.aspect(copy.A) == station.box.aspect(station.A)
    assert copy.box.is_moving(Station.EAST_SWITCH)
