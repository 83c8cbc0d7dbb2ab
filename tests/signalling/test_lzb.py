import math

import pytest
from railways import (
    Layout,
    consist,
    driven,
    express,
    musterbahn,
    place,
    run_until,
    tap,
    timetable,
    without_sifa,
)

from railsim.jit import new_record
from railsim.sim_core import KMH, Input, Simulation, service_position
from railsim.sim_core.controls import VALVE_RELEASE
from railsim.sim_core.protection import Alert, Cause, Lamp
from railsim.sim_core.protection.records import TrainData
from railsim.sim_core.signalling import MainAspect, look_ahead
from railsim.sim_core.signalling.lzb_curves import decelerations
from railsim.track_model import BalisePayload, DeviceKind


def high_speed_line(*, markers=True, end=True, cable=15_000, speed=((0, 200),)):
    """Cable from 0:500 to 4:2500. Signal 0 guards edges 1 and 2, signal 2 edges 3 and 4."""
    layout = Layout().line(4000, 3000, 3000, 3000, 8000, speed=speed)
    layout.block(0, (1, 2))
    layout.block(2, (3, 4))
    layout.cable(0, 500, cable, end=end)
    for edge in range(1, 5) if markers else ():
        layout.marker(edge)
    return layout.railway()


def guided(railway, edge=0, s=450, kmh=150, ahead=None):
    """A coasting train that has just been taken into guidance, and one standing `ahead`."""
    simulation = Simulation(railway)
    if ahead:
        place(simulation, *ahead)
    train = without_sifa(place(simulation, edge, s, express(), kmh=kmh))
    run_until(simulation, lambda: train.protection.is_guided, 20)
    return simulation, train


def lit(train):
    return {name: lamp for name, lamp in train.protection.lamps.items() if lamp}


@pytest.mark.parametrize(
    ("percentage", "top", "freight", "fall", "expected"),
    [
        (101, 160, False, 0, (0.39, 0.545)),
        (145, 160, False, 5, (0.51, 0.715)),
        (228, 160, False, 0, (0.79, 1.1)),
        (184, 200, False, 0, (0.57, 0.8)),
        (184, 250, False, 12.5, (0.45, 0.63)),
        (206, 300, False, 0, (0.51, 0.715)),
        (60, 100, True, 0, (0.21, 0.29)),
        (90, 120, True, 0, (0.33, 0.46)),
        (70, 100, True, 10, (0.21, 0.29)),
    ],
)
def test_the_braking_curve_follows_brakes_speed_and_slope(percentage, top, freight, fall, expected):
    data = new_record(TrainData)
    data.brake_percentage, data.max_speed, data.freight_brake = percentage, top * KMH, freight
    assert decelerations(data, fall=fall / 1000) == pytest.approx(expected)


def test_guidance_starts_by_itself_at_the_cable_and_darkens_the_blue_lamp():
    simulation = Simulation(high_speed_line())
    train = place(simulation, 0, 400, express(), kmh=150)
    simulation.advance(2)
    assert lit(train) == {"85": Lamp.On, "lzb_b": Lamp.On}
    assert train.protection.values == {}
    simulation.advance(1)
    assert lit(train) == {"lzb_ue": Lamp.On, "lzb_b": Lamp.On}
    assert train.protection.values == pytest.approx(
        {"mfa_v_soll": 200, "mfa_v_ziel": 200, "mfa_zielentfernung": 7000}, abs=30
    )


@pytest.mark.parametrize("reason", ["not fitted", "isolated"])
def test_without_a_working_lzb_the_train_stays_under_pzb(reason):
    simulation = Simulation(high_speed_line())
    train = place(simulation, 0, 450, consist(lzb=reason == "isolated"), kmh=150)
    train.set_control(Input.LzbIsolation, reason == "isolated")
    simulation.advance(5)
    assert not train.protection.is_guided
    assert train.protection.supervised_speed == pytest.approx(165 * KMH)


def test_the_display_shows_the_stop_and_the_curve_to_it():
    simulation, train = guided(high_speed_line(), kmh=100, ahead=(1, 500))
    run_until(simulation, lambda: train.front.s > 2500, 120)
    distance, values = 3990 - train.front.s, train.protection.values
    deceleration = train.protection.record.lzb.telegram.deceleration
    assert values["mfa_v_ziel"] == 0
    assert values["mfa_zielentfernung"] == pytest.approx(distance, abs=1)
    assert values["mfa_v_soll"] == pytest.approx(
        3.6 * math.sqrt(2 * deceleration * distance), abs=1
    )
    assert lit(train)["lzb_g"] == Lamp.On


def test_under_guidance_magnets_are_ignored_unless_the_area_has_no_block_markers():
    for markers in (True, False):
        simulation, train = guided(high_speed_line(markers=markers), 0, 2950, 60, ahead=(1, 500))
        simulation.advance(8)
        assert train.protection.is_guided
        assert train.protection.forced_braking != markers


def test_overspeed_warns_at_5_brakes_at_9_and_lets_go_below_the_permitted_speed():
    simulation, train = guided(high_speed_line(speed=((0, 120),)), kmh=118)
    train.set_control(Input.Throttle, 1)
    run_until(simulation, lambda: train.protection.alert == Alert.Warning, 30)
    assert train.speed / KMH == pytest.approx(125, abs=0.5)
    assert lit(train)["lzb_g"] == Lamp.Blinking
    run_until(simulation, lambda: train.protection.forced_braking, 30)
    assert str(train.protection.cause) == "LZB: 129 km/h, 120 allowed"
    run_until(simulation, lambda: not train.protection.forced_braking, 30)
    assert train.speed / KMH == pytest.approx(120, abs=1)


def test_a_train_that_nobody_drives_is_stopped_before_the_signal():
    simulation, train = guided(high_speed_line(), kmh=160, ahead=(1, 500))
    simulation.advance(400)
    assert train.front[:2] < (0, 3990)
    assert abs(train.speed) < 0.05
    assert train.protection.causes[0].cause == Cause.LzbOverspeed


def test_the_afb_follows_the_lzb_to_a_stop_with_no_intervention():
    simulation, train = guided(high_speed_line(), kmh=150, ahead=(3, 500))
    for control in (Input.Afb, Input.AfbTarget, Input.Throttle):
        train.set_control(control, 1)
    fastest = []
    run_until(simulation, lambda: abs(train.speed) < 0.01, 600, lambda: fastest.append(train.speed))
    assert 190 < max(fastest) / KMH < 202
    assert (2, 2890) < train.front[:2] < (2, 2990)
    assert train.protection.forced_brakings == 0


def test_the_afb_keeps_a_heavy_freight_under_the_lzb_on_a_steep_fall():
    layout = Layout().line(1000, 9000, speed=((0, 100),), grade=((0, -25),))
    layout.cable(0, 500, 9500)
    simulation = Simulation(layout.railway())
    train = without_sifa(place(simulation, 0, 450, consist(cars=25, car="eaos"), kmh=60))
    for wagon in train.vehicles[1:]:
        wagon.take_load(0)
    for control in (Input.Afb, Input.AfbTarget, Input.Throttle):
        train.set_control(control, 1)
    run_until(simulation, lambda: train.speed < 0.01, 1200)
    assert train.front[:2] > (1, 8950)
    assert train.protection.forced_brakings == 0


@pytest.mark.parametrize("kmh", range(34, 48, 2))
def test_a_stop_overrun_is_noticed_however_the_couplings_stand(kmh):
    layout = Layout().line(1100, 3000)
    layout.block(0, (1,))
    layout.cable(0, 500, 3000)
    layout.marker(1)
    simulation = Simulation(layout.railway())
    simulation.interlocking.hold_signal(0)
    train = without_sifa(place(simulation, 0, 450, consist(cars=20, car="eaos"), kmh=kmh))

    def press_on():
        coast = train.protection.traction_cut or train.speed > kmh * KMH
        train.set_control(Input.Throttle, 0.5 if coast else 0.7)

    run_until(simulation, lambda: train.signals_passed_at_stop, 600, press_on)
    simulation.advance(0.5)
    assert train.protection.cause.cause == Cause.LzbStopOverrun


def test_a_stop_overrun_is_left_with_befehl_at_40_until_the_next_block():
    simulation, train = guided(high_speed_line(), 0, 3800, 80)
    simulation.interlocking.hold_signal(0)
    run_until(simulation, lambda: abs(train.speed) < 0.01, 60)
    tap(simulation, train, Input.PzbExempt)
    assert train.protection.cause.cause == Cause.LzbStopOverrun
    assert lit(train)["lzb_h"] == Lamp.On
    tap(simulation, train, Input.PzbOverride)
    assert not train.protection.forced_braking
    assert lit(train)["lzb_v40"] == Lamp.On
    for control in (Input.Afb, Input.AfbTarget, Input.Throttle):
        train.set_control(control, 1)
    run_until(simulation, lambda: train.front[:2] > (1, 2950), 500)
    assert train.protection.values["mfa_v_soll"] == pytest.approx(40)
    run_until(simulation, lambda: train.protection.values["mfa_v_soll"] > 100, 30)


def test_a_partial_block_darkens_the_signal_for_an_lzb_train_only():
    simulation, train, _ = driven(high_speed_line(), 0, 400, kmh=140)
    place(simulation, 2, 2000)
    box = simulation.interlocking
    simulation.advance(1)
    assert box.aspect(0).main == MainAspect.Stop
    simulation.advance(5)
    assert box.aspect(0).main == MainAspect.DarkLight
    assert box.lamps(0).lit == box.lamps(1).lit == ()
    run_until(simulation, lambda: abs(train.speed) < 0.01, 400)
    assert (1, 2900) < train.front[:2] < (1, 3000)
    assert box.aspect(0).main == MainAspect.Stop
    assert train.signals_passed_at_stop == train.protection.forced_brakings == 0


@pytest.mark.parametrize("key", [Input.LzbEnd, Input.PzbExempt])
def test_the_end_is_announced_acknowledged_and_hands_over_to_pzb(key):
    simulation, train = guided(high_speed_line(), 4, 500, 150)
    run_until(simulation, lambda: "lzb_ende" in lit(train), 20)
    assert train.front.s == pytest.approx(2500 - 1700, abs=6)
    assert lit(train)["lzb_ende"] == Lamp.Blinking
    assert train.protection.values["mfa_v_ziel"] == pytest.approx(160)
    simulation.advance(8)
    tap(simulation, train, key)
    assert lit(train)["lzb_ende"] == Lamp.On
    run_until(simulation, lambda: not train.protection.is_guided, 60)
    assert train.front.s == pytest.approx(2500, abs=6)
    assert lit(train) == {"85": Lamp.On, "lzb_b": Lamp.On}
    assert train.protection.forced_brakings == 0


def test_an_end_that_is_not_acknowledged_brakes_to_a_stop():
    simulation, train = guided(high_speed_line(), 4, 790, 100)
    simulation.advance(11)
    assert train.protection.cause.cause == Cause.LzbEndNotAcknowledged
    run_until(simulation, lambda: abs(train.speed) < 0.01, 60)
    assert train.protection.forced_braking
    tap(simulation, train, Input.PzbExempt)
    simulation.advance(20)
    assert not train.protection.forced_braking


@pytest.mark.parametrize(("ahead", "failure_speed"), [(None, 85), ((3, 500), 40)])
def test_a_transmission_failure_is_acknowledged_twice_and_the_takeover_key_resumes(
    ahead, failure_speed
):
    simulation, train = guided(high_speed_line(), 1, 500, 150, ahead=ahead)
    simulation.interlocking.lzb_working = False
    simulation.advance(5)
    assert lit(train)["lzb_ue"] == Lamp.Blinking
    assert train.protection.values["mfa_v_ziel"] == pytest.approx(failure_speed)
    for _ in range(2):
        tap(simulation, train, Input.PzbExempt)
    assert lit(train)["lzb_ue"] == Lamp.Blinking
    train.set_control(Input.BrakeValve, service_position(1.2))
    run_until(simulation, lambda: train.speed < failure_speed * KMH, 100)
    train.set_control(Input.BrakeValve, VALVE_RELEASE)
    tap(simulation, train, Input.PzbExempt)
    assert lit(train) == {"85": Lamp.On, "lzb_b": Lamp.On, "lzb_stoerung": Lamp.On}
    simulation.interlocking.lzb_working = True
    simulation.advance(2)
    assert not train.protection.is_guided
    tap(simulation, train, Input.LzbTakeover)
    assert train.protection.is_guided
    assert train.protection.forced_brakings == 0


def test_a_cable_that_just_stops_is_a_failure_which_brakes_unless_acknowledged():
    simulation, train = guided(high_speed_line(end=False, cable=300), kmh=100)
    run_until(simulation, lambda: train.protection.forced_braking, 30)
    assert train.protection.cause.cause == Cause.LzbFailureNotAcknowledged
    run_until(simulation, lambda: abs(train.speed) < 0.01, 60)
    for _ in range(2):
        tap(simulation, train, Input.PzbExempt)
    assert not train.protection.forced_braking
    assert train.protection.values == {}


def test_the_failure_speed_is_enforced():
    simulation, train = guided(high_speed_line(speed=((0, 120),)), 1, 500, 118)
    simulation.interlocking.lzb_working = False
    simulation.advance(1)
    tap(simulation, train, Input.PzbExempt)
    run_until(simulation, lambda: train.protection.forced_braking, 60)
    assert train.protection.cause.cause == Cause.LzbFailureSpeed
    run_until(simulation, lambda: not train.protection.forced_braking, 60)


def test_the_ai_drives_the_musterbahn_into_guidance():
    simulation, train, drivers = driven(musterbahn(), 0, 200, stops=timetable((2, 2600, 0)))
    run_until(simulation, lambda: drivers.is_done(train), 500)
    assert train.protection.is_guided
    assert train.protection.forced_brakings == 0


@pytest.mark.parametrize("train_set", [express(), consist("br101", 25, "eaos")])
def test_the_ai_runs_through_an_lzb_area_and_back_under_pzb(train_set):
    simulation, train, drivers = driven(high_speed_line(), 0, 450, train_set)
    speeds = {True: [], False: []}
    run_until(
        simulation,
        lambda: drivers.is_done(train),
        1500,
        lambda: speeds[train.protection.is_guided].append(train.speed / KMH),
    )
    assert max(speeds[True]) == pytest.approx(train.max_speed / KMH - 2, abs=1)
    assert max(speeds[False]) < 160
    assert train.front[:2] > (4, 7950)
    assert train.protection.forced_brakings == 0


def test_the_ai_works_through_a_transmission_failure_at_speed():
    simulation, train, _ = driven(high_speed_line(), 1, 100, express(), kmh=195)
    simulation.advance(10)
    simulation.interlocking.lzb_working = False
    run_until(simulation, lambda: "lzb_stoerung" in lit(train), 150)
    simulation.interlocking.lzb_working = True
    run_until(simulation, lambda: train.protection.is_guided, 2)
    assert train.protection.forced_brakings == 0


def test_gnt_lets_a_tilting_train_take_a_curve_faster_and_the_ai_does():
    layout = Layout().line(9000, speed=((0, 100),))
    grant = BalisePayload(130, target_speed=100, target_distance=4000, length=4500)
    layout.device(DeviceKind.Balise, 0, 500, grant)
    fastest = {}
    for fitted in (True, False):
        simulation, train, _ = driven(layout.railway(), 0, 400, consist(gnt=fitted), kmh=95)
        simulation.advance(80)
        fastest[fitted] = (train.speed / KMH, look_ahead(simulation, train, 10).limit / KMH)
        run_until(simulation, lambda train=train: train.front.s > 4500, 200)
        assert train.speed < 100 * KMH
        assert train.protection.forced_brakings == 0
    assert fastest == {
        True: pytest.approx((128, 130), abs=1),
        False: pytest.approx((98, 100), abs=1),
    }
