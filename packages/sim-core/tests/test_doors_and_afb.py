import pytest
from proving_ground import (
    RELEASE,
    drive_off,
    held_at,
    seconds_until,
    set_levers,
    start,
    stock,
    track,
)

from railsim.sim_core import KMH, STEP, Input, TractionBlock, service_position
from railsim.sim_core.vehicle.spec import DoorControl

COACH = stock("coach")
EXPRESS = [stock("br101")] + [COACH] * 5


def press(simulation, train, control):
    train.set_control(control, 1)
    simulation.advance(STEP)
    train.set_control(control, 0)


def with_doors(control, coaches=2, **options):
    return start([stock("br101", doors=control)] + [COACH] * coaches, **options)


def test_released_doors_open_on_that_side_after_a_second_and_block_traction():
    simulation, train = with_doors(DoorControl.Tb0)
    coach = train.vehicles[1]
    press(simulation, train, Input.DoorReleaseRight)
    drive_off(train)
    simulation.advance(2)
    assert (coach.door_left, coach.door_right) == pytest.approx((0, 0.5), abs=0.01)
    simulation.advance(60)
    assert (coach.door_right, train.distance) == (1, 0)
    assert train.traction_block == TractionBlock.DoorsOpen
    press(simulation, train, Input.DoorClose)
    assert seconds_until(simulation, lambda: not train.doors_unlocked) == pytest.approx(2, abs=0.11)
    assert train.traction_block == TractionBlock.None_


def test_from_the_rear_cab_left_is_the_other_side():
    simulation, train = with_doors(DoorControl.Tb0)
    train.set_control(Input.CabEnd, 1)
    press(simulation, train, Input.DoorReleaseLeft)
    simulation.advance(4)
    assert (train.vehicles[1].door_left, train.vehicles[1].door_right) == (0, 1)


def test_tav_doors_close_by_themselves_after_twenty_seconds():
    simulation, train = with_doors(DoorControl.Tav)
    press(simulation, train, Input.DoorReleaseLeft)
    assert seconds_until(simulation, lambda: not train.doors_unlocked) == pytest.approx(
        22, abs=0.11
    )


def test_the_train_bus_reaches_each_vehicle_25_ms_later():
    simulation, train = with_doors(DoorControl.UicWtb, coaches=12)
    press(simulation, train, Input.DoorReleaseLeft)
    simulation.advance(2)
    lag = (train.vehicles[2].door_left - train.vehicles[12].door_left) * 2
    assert lag == pytest.approx(10 * 0.025, abs=0.006)


@pytest.mark.parametrize(("control", "kmh"), [(DoorControl.Tb0, 3), (DoorControl.None_, 0)])
def test_doors_stay_locked_on_the_move_and_without_a_door_control(control, kmh):
    simulation, train = with_doors(control, kmh=kmh)
    press(simulation, train, Input.DoorReleaseLeft)
    simulation.advance(3)
    assert train.vehicles[1].door_left == 0


def test_rolling_away_with_open_doors_trips_the_emergency_brake():
    simulation, train = with_doors(DoorControl.Tb0, railway=track(per_mille=-15.0))
    press(simulation, train, Input.DoorReleaseLeft)
    train.set_control(Input.BrakeValve, RELEASE)
    seconds_until(simulation, lambda: train.speed > 5 * KMH)
    simulation.advance(0.5)
    assert train.vehicles[0].pipe_pressure < 2


def under_afb(vehicles, target_kmh, railway=None, **options):
    simulation, train = start(vehicles, railway, **options)
    set_levers(train, Reverser=1, BrakeValve=RELEASE, Afb=1, AfbTarget=target_kmh / 220)
    return simulation, train


@pytest.mark.parametrize(("target", "per_mille"), [(40, 0), (160, 0), (100, 12), (100, -12)])
def test_the_afb_reaches_its_speed_without_overshoot_and_holds_it(target, per_mille):
    simulation, train = under_afb(EXPRESS, target, track(per_mille=per_mille))
    fastest = 0.0
    for _ in range(500):
        simulation.advance(1)
        fastest = max(fastest, train.speed / KMH)
    assert train.speed / KMH == pytest.approx(target, abs=0.2)
    assert fastest < target + (1 if per_mille >= 0 else 3)
    assert train.cab.throttle == 0


@pytest.mark.parametrize(
    ("kmh", "handle", "pipe"), [(95, 0.5, 5.0), (105, -0.5, 5.0), (115, -1, 4.1), (125, -1, 3.5)]
)
def test_the_afb_brakes_electrically_first_and_then_with_air(kmh, handle, pipe):
    simulation, train = held_at(stock("br101"), kmh)
    set_levers(train, Afb=1, AfbTarget=100 / 220)
    simulation.advance(0.05)
    assert train.handle == pytest.approx(handle, abs=0.01)
    simulation.advance(5)
    assert train.vehicles[0].pipe_pressure == pytest.approx(pipe, abs=0.02)


def test_the_power_controller_caps_the_afb_and_the_brake_valve_cuts_it():
    simulation, train = under_afb(EXPRESS, 160, kmh=50)
    train.set_control(Input.Throttle, 0.7)
    simulation.advance(3)
    assert train.tractive_effort == pytest.approx(0.4 * 300e3)
    train.set_control(Input.BrakeValve, service_position(0.4))
    simulation.advance(3)
    assert train.tractive_effort <= 0


def test_set_to_zero_the_afb_stops_the_train_and_holds_it_on_a_slope():
    simulation, train = under_afb(EXPRESS, 0, track(per_mille=-20.0), kmh=80)
    seconds_until(simulation, lambda: train.speed == 0, within=120)
    where = train.distance
    simulation.advance(120)
    assert train.distance == pytest.approx(where, abs=0.1)


def test_the_afb_holds_a_train_on_a_climb_until_it_can_pull():
    simulation, train = under_afb(EXPRESS, 60, track(per_mille=10.0))
    train.set_control(Input.MainSwitch, 0)
    simulation.advance(120)
    assert train.distance < 5 * COACH.coupler.slack
    train.set_control(Input.MainSwitch, 1)
    seconds_until(simulation, lambda: train.speed > 5, within=20)


def test_the_switch_does_nothing_where_no_afb_is_fitted():
    simulation, train = under_afb([stock("br101", afb=False)], 100)
    simulation.advance(30)
    assert train.distance == 0
