"""Coupling, uncoupling and every reason for refusing them."""

import math

import pytest
from msgspec.structs import replace
from proving_ground import (
    RELEASE,
    drive_off,
    edge,
    seconds_until,
    set_levers,
    start,
    stock,
    track,
)

from railsim.schema import InputError
from railsim.sim_core import Input, Railway, ShuntResult
from railsim.sim_core.vehicle.spec import CouplerKind, DoorControl
from railsim.track_model import Buffer, Joint, Switch, TrackPosition, build_network

LOCO, COACH, EAOS = stock("br101"), stock("coach"), stock("eaos")
RAKE_LENGTH = 26.4 + 14.0


def with_coupler(spec, kind):
    return replace(spec, coupler=replace(spec.coupler, kind=kind))


def order(simulation, train, control):
    train.set_control(control, 1)
    simulation.advance(0.1)
    train.set_control(control, 0)
    return simulation.shunter.answer(train)


@pytest.mark.parametrize(
    ("rake_front", "names", "turned"),
    [
        (TrackPosition(0, 2000.5 + RAKE_LENGTH), ["Reise", "Güter", "BR 10"], False),
        (TrackPosition(0, 2000.5, -1), ["Güter", "Reise", "BR 10"], True),
        (TrackPosition(0, 1980.4), ["BR 10", "Reise", "Güter"], False),
        (TrackPosition(0, 1980.4 - RAKE_LENGTH, -1), ["BR 10", "Güter", "Reise"], True),
    ],
    ids=["front to rear", "front to front", "rear to front", "rear to rear"],
)
def test_any_two_ends_couple_into_one_train_that_brakes_and_runs(rake_front, names, turned):
    simulation, train = start([LOCO])
    bystander = simulation.add_train([stock("br218"), EAOS], TrackPosition(0, 9000.0))
    rake = simulation.add_train([COACH, EAOS], rake_front)
    locomotive, coach = train.vehicles[0], rake.vehicles[0]
    faced, stood = coach.position.direction, locomotive.position.s
    simulation.advance(0.2)

    assert order(simulation, train, Input.Couple) == ShuntResult.Coupled
    assert [vehicle.spec.name[:5] for vehicle in train.vehicles] == names
    assert (rake.vehicles, rake.in_service, rake.edges) == ((), False, ())
    assert (coach.reversed, coach.position.direction) == (turned, faced)
    assert locomotive.position.s == pytest.approx(stood)
    assert train.cab_vehicle.index == locomotive.index
    assert train.front.s - train.rear.s == pytest.approx(19.1 + RAKE_LENGTH)
    assert [vehicle.spec.name for vehicle in bystander.vehicles] == ["BR 218", "Güterwagen Eaos"]

    drive_off(train, 0.2)
    drive_off(bystander, 0.5)
    simulation.advance(70)
    assert [vehicle.cylinder_pressure for vehicle in train.vehicles] == [0, 0, 0]
    assert coach.speed == pytest.approx(locomotive.speed, rel=1e-3)
    assert min(locomotive.speed, bystander.speed) > 5


def test_the_uncoupled_part_vents_and_holds_while_the_driver_keeps_the_air():
    simulation, train = start([LOCO, COACH, COACH], track(per_mille=10.0))
    set_levers(train, DirectBrake=1, BrakeValve=RELEASE)
    simulation.advance(40)
    assert order(simulation, train, Input.Uncouple) == ShuntResult.Uncoupled
    left = simulation.trains[1]
    set_levers(train, DirectBrake=0)
    drive_off(train, 0.2)
    simulation.advance(20)
    assert (len(train.vehicles), len(left.vehicles)) == (1, 2)
    assert train.vehicles[0].pipe_pressure == pytest.approx(5, abs=0.01)
    assert left.vehicles[1].pipe_pressure < 0.1
    assert (train.speed > 5, left.speed) == (True, 0)
    assert left.distance < 0.3


def test_a_locomotive_leaves_its_train_and_picks_it_up_again():
    simulation, train = start([LOCO, COACH, COACH])
    order(simulation, train, Input.Uncouple)
    drive_off(train, 0.05)
    seconds_until(simulation, lambda: train.distance > 5)
    set_levers(train, Reverser=0, Throttle=0.51)
    rake = simulation.trains[1]
    seconds_until(simulation, lambda: train.speed < 0 and train.rear.s - rake.front.s < 0.01)
    set_levers(train, Throttle=0.5, DirectBrake=1, Couple=1)
    seconds_until(simulation, lambda: not simulation.shunter.is_working(train))
    assert (len(train.vehicles), train.collisions) == (3, 0)
    simulation.advance(120)
    assert train.vehicles[2].cylinder_pressure == 0


def test_a_locomotive_that_was_left_behind_can_be_driven_once_its_cock_is_closed():
    simulation, train = start([LOCO, LOCO])
    order(simulation, train, Input.Uncouple)
    left = simulation.trains[1]
    set_levers(left, Reverser=0, BrakeValve=RELEASE, Throttle=0.6)
    assert 30 < seconds_until(simulation, lambda: left.speed < -1) < 60


def test_the_half_with_the_driver_keeps_the_index():
    simulation, train = start([LOCO, COACH, stock("br218")])
    train.set_control(Input.CabEnd, 1)
    order(simulation, train, Input.Uncouple)
    assert [vehicle.spec.name for vehicle in train.vehicles] == ["BR 218"]
    assert train.front.s == pytest.approx(2000 - 19.1 - 26.4)
    assert simulation.trains[1].front.s == 2000


@pytest.mark.parametrize(
    ("own", "other", "gap", "kmh", "refusal"),
    [
        (LOCO, COACH, 1.2, 0, ShuntResult.NothingInReach),
        (LOCO, stock("railcar"), 0.5, 0, ShuntResult.IncompatibleCouplers),
        (
            with_coupler(LOCO, CouplerKind.Bar),
            with_coupler(COACH, CouplerKind.Bar),
            0.5,
            0,
            ShuntResult.IncompatibleCouplers,
        ),
        (LOCO, COACH, 0.9, 0.7, ShuntResult.Moving),
        (LOCO, COACH, 0.9, 2.0, ShuntResult.TooFast),
    ],
    ids=lambda value: getattr(value, "name", None),
)
def test_coupling_is_refused_with_the_reason(own, other, gap, kmh, refusal):
    simulation, train = start([own], kmh=kmh)
    simulation.add_train([other], TrackPosition(0, 2000 + gap + other.length))
    assert order(simulation, train, Input.Couple) == refusal
    assert len(train.vehicles) == 1


@pytest.mark.parametrize(
    ("vehicles", "kmh", "refusal"),
    [
        ([LOCO], 0, ShuntResult.NoCoupler),
        ([with_coupler(LOCO, CouplerKind.Bar)] * 2, 0, ShuntResult.NoCoupler),
        ([LOCO, COACH], 5, ShuntResult.Moving),
    ],
)
def test_uncoupling_is_refused_with_the_reason(vehicles, kmh, refusal):
    simulation, train = start(vehicles, kmh=kmh)
    assert order(simulation, train, Input.Uncouple) == refusal
    assert len(simulation.trains) == 1


def test_a_withdrawn_train_has_nothing_to_shunt():
    simulation, train = start([LOCO, COACH])
    simulation.withdraw(train)
    assert order(simulation, train, Input.Uncouple) == ShuntResult.NoTrain


def test_a_train_does_not_couple_to_its_own_tail():
    length = 3 * 26.4 + 0.5
    ring = Railway(build_network([Joint()], [edge(0, 0, length, radius=length / math.tau)]))
    simulation, train = start([COACH] * 3, ring, at=10.0)
    assert order(simulation, train, Input.Couple) == ShuntResult.SameTrain


def test_ends_on_two_legs_of_a_switch_are_out_of_reach():
    switch = Switch(root=(0, True), straight=(1, False), diverging=(2, False))
    edges = [edge(0, 1, 500.0), edge(1, 2, 500.0), edge(1, 3, 500.0, radius=500)]
    simulation, train = start(
        [LOCO], Railway(build_network([Buffer(), switch, Buffer(), Buffer()], edges)), at=499.8
    )
    simulation.add_train([COACH], TrackPosition(2, 0.2, -1))
    assert order(simulation, train, Input.Couple) == ShuntResult.NothingInReach


@pytest.mark.parametrize(("brake_after", "parted"), [(5, True), (10.5, False)])
def test_an_order_is_tried_for_ten_seconds(brake_after, parted):
    simulation, train = start([LOCO, COACH], kmh=1.5)
    train.set_control(Input.Uncouple, 1)
    simulation.schedule_control(brake_after, train, Input.DirectBrake, 1)
    simulation.advance(20)
    assert (len(train.vehicles) == 1) == parted


def test_the_train_bus_needs_three_seconds_after_a_change_of_consist():
    simulation, train = start([stock("br101", doors=DoorControl.UicWtb), COACH, COACH])
    simulation.shunter.uncouple(train, 1)
    simulation.advance(0.1)
    train.set_control(Input.DoorReleaseLeft, 1)
    assert seconds_until(simulation, lambda: train.doors_unlocked) == pytest.approx(3, abs=0.11)


def test_a_train_is_never_placed_on_another():
    simulation, train = start([LOCO, COACH], number="RB 1")
    with pytest.raises(InputError, match="train RB 1 stands on the track"):
        simulation.add_train([COACH], TrackPosition(0, 2020.0))
    simulation.relocate(train, TrackPosition(0, 2010.0))
    assert train.front.s == 2010


def test_a_withdrawn_unit_comes_back_elsewhere_ready_to_leave():
    simulation, train = start([stock("br218"), COACH], kmh=80)
    drive_off(train)
    simulation.advance(10)
    simulation.withdraw(train)
    simulation.relocate(train, TrackPosition(0, 9000.0, -1))
    simulation.advance(5)
    assert (train.front, train.edges, train.speed) == ((0, 9000.0, -1), (0,), 0)
    drive_off(train)
    simulation.advance(30)
    assert train.front.s < 8900


def test_a_stabled_train_sleeps_until_it_is_pushed_or_driven():
    simulation, train = start([LOCO, COACH])
    simulation.advance(130)
    used = train.vehicles[1].air_used
    simulation.advance(60)
    assert train.vehicles[1].air_used == used
    simulation.add_train([stock("br232")], TrackPosition(0, 1950.0), speed=1.8)
    simulation.advance(10)
    assert train.vehicles[1].distance > 0.01
    simulation.advance(200)
    drive_off(train)
    assert seconds_until(simulation, lambda: train.speed > 5) < 20
