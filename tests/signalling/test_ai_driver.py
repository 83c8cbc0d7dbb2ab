import pytest
from msgspec import msgpack
from msgspec.structs import replace
from railways import (
    Layout,
    Station,
    consist,
    driven,
    musterbahn,
    place,
    run_until,
    timetable,
)

from railsim.ai_driver import Drivers
from railsim.sim_core import KMH, BrakePosition, Input, RailCondition, Simulation
from railsim.sim_core.controls import VALVE_EMERGENCY, VALVE_FULL_SERVICE
from railsim.sim_core.operations.timetable import Timetable, TimetableKind
from railsim.sim_core.protection import PzbVariant, SifaKind, TrainCategory
from railsim.track_model import DeviceKind, NeutralSectionPayload, PlatformPayload


def course(grade=0):
    """A speed restriction, a block signal with its magnets, and a platform on the left."""
    layout = Layout()
    layout.track(0, 1, 4000, grade=((0, grade),), speed=((0, 160), (1800, 60), (2100, 160)))
    layout.track(1, 2, 3000, grade=((0, grade),))
    layout.block(0, (1,))
    layout.device(DeviceKind.Platform, 1, 1300, PlatformPayload(length=300), offset=4)
    return layout.railway()


def run_the_course(vehicles, *, grade=0, freight=False, rail=RailCondition.Dry, prepared=True):
    stop = timetable((1, 1500, 0))
    simulation, train, drivers = driven(course(grade), 0, 700, vehicles, stop, prepared=prepared)
    simulation.rail = rail
    for vehicle in train.vehicles if freight else ():
        vehicle.brake_position = BrakePosition.G

    def keeps_to_the_limits():
        assert -0.1 < train.speed <= min(train.speed_limit, train.max_speed)
        assert train.cab.brake_valve <= VALVE_FULL_SERVICE

    simulation.interlocking.hold_signal(0)
    at_the_signal = lambda: train.front.s > 3900 and train.speed < 0.01  # noqa: E731
    run_until(simulation, at_the_signal, 900, keeps_to_the_limits)
    simulation.advance(20)
    assert 3940 < train.front.s < 3985
    simulation.interlocking.hold_signal(0, False)
    run_until(simulation, lambda: drivers.is_done(train), 600, keeps_to_the_limits)
    assert train.vehicles[0].position[:2] == (1, pytest.approx(1500, abs=5))
    assert train.protection.causes == ()
    assert len(simulation.trains) == 1, "a coupler broke"


TRAINS = [
    ("br101", 0, "coach"),
    ("br101", 8, "coach"),
    ("br110", 5, "coach"),
    ("br218", 4, "coach"),
    ("railcar", 0, "coach"),
    ("br52", 8, "eaos"),
    ("br232", 12, "eaos_k"),
]


@pytest.mark.parametrize("grade", [-12, 10])
@pytest.mark.parametrize("train", TRAINS, ids=lambda train: f"{train[0]}+{train[1]}")
def test_it_drives_every_kind_of_train_to_its_platform(train, grade):
    run_the_course(consist(*train), grade=grade)


@pytest.mark.parametrize("grade", [-12, 0, 10])
def test_it_drives_a_long_freight_train_in_brake_position_g(grade):
    run_the_course(consist("br101", 35, "eaos"), grade=grade, freight=True)


@pytest.mark.parametrize("grade", [-35, 35])
def test_it_copes_with_steep_gradients(grade):
    run_the_course(consist(cars=4), grade=grade)


@pytest.mark.parametrize("loco", ["br110", "br101"])
def test_it_sands_to_start_a_freight_whose_slip_protection_hides_the_spin(loco):
    railway = Layout().line(3000, grade=((0, 10),)).railway()
    simulation, train, _ = driven(railway, 0, 600, consist(loco, 25, "eaos"))
    simulation.rail = RailCondition.Slippery
    run_until(simulation, lambda: train.cab.sanding and train.speed > 0.5, 150)


def test_it_takes_over_a_steam_locomotive_that_was_worked_by_hand():
    simulation, train, _ = driven(Layout().line(3000).railway(), 0, 600, consist("br52"))
    for control in (Input.AutoCutoff, Input.AutoFireman, Input.Cutoff):
        train.set_control(control, 0)
    run_until(simulation, lambda: train.speed > 5, 120)
    assert train.cab.auto_fireman


def test_it_takes_power_again_between_a_speed_limit_and_a_distant_stop():
    simulation, train, _ = driven(musterbahn(), 0, 200, consist(cars=5))
    run_until(simulation, lambda: train.front.edge == 2, 300)
    assert train.speed > 120 * KMH


@pytest.mark.parametrize("prepared", [True, False])
def test_it_changes_a_dual_mode_locomotive_to_diesel_away_from_the_wire(prepared):
    electric, diesel = consist("br101", 1, "br218")
    both = replace(electric, drives=electric.fitted_drives + diesel.fitted_drives)
    railway = Layout().line(3000, electrification=((0, "none"),)).railway()
    simulation, train, _ = driven(railway, 0, 600, [both], prepared=prepared)
    run_until(simulation, lambda: train.speed > 5, 120)


def test_it_copes_with_a_slippery_rail():
    run_the_course(consist(cars=8), grade=5, rail=RailCondition.Slippery)


@pytest.mark.parametrize("loco", ["br101", "br218", "br52"])
def test_it_starts_a_cold_train(loco):
    run_the_course(consist(loco), prepared=False)


@pytest.mark.parametrize("category", TrainCategory, ids=lambda category: category.name)
@pytest.mark.parametrize("build", [PzbVariant.I54, PzbVariant.I60R, PzbVariant.Pzb90V20])
def test_it_satisfies_every_pzb_and_sifa(build, category):
    run_the_course(consist(pzb=build, train_type=category, sifa=SifaKind(category)))


def test_it_opens_the_doors_at_the_platform_and_leaves_on_time():
    stops = timetable((1, 1500, 200), (1, 2500, 0))
    simulation, train, drivers = driven(course(), 1, 500, stops=stops)
    run_until(simulation, lambda: train.doors_unlocked, 150)
    simulation.advance(5)
    coach = train.vehicles[1]
    assert (coach.door_left, coach.door_right) == (1, 0)
    run_until(simulation, lambda: train.speed > 0.1, 200)
    assert 200 < simulation.time < 212
    assert drivers.next_stop(train) == 1
    run_until(simulation, lambda: train.doors_unlocked, 200)
    arrived = simulation.time
    run_until(simulation, lambda: drivers.is_done(train), 30)
    assert simulation.time - arrived == pytest.approx(20, abs=0.5)


def test_a_daily_timetable_counts_from_midnight_and_begins_at_its_origin():
    simulation, train, drivers = driven(course(), 1, 500)
    stops = timetable((1, 500, 60), (1, 1500, 300)).stops
    daily = Timetable(number="1", kind=TimetableKind.Daily, stops=stops)
    drivers.assign(train, daily, start_of_day=86_400 - 30)
    run_until(simulation, lambda: train.speed > 0.1, 200)
    assert 90 < simulation.time < 102


def test_taking_over_on_the_way_it_aims_at_the_stop_that_is_next():
    stops = timetable((0, 1000, 0), (1, 2500, 0))
    simulation, train, drivers = driven(course(), 1, 500, stops=stops, kmh=80)
    simulation.advance(0.1)
    assert drivers.next_stop(train) == 1


def test_it_stops_behind_a_train_where_no_signal_protects_it():
    simulation, train, _ = driven(Layout().line(2000, 3000).railway(), 0, 300, kmh=100)
    ahead = place(simulation, 1, 50)
    simulation.advance(300)
    assert 25 < ahead.rear.s - train.front.s < 65
    assert train.collisions == 0


def test_it_passes_zs1_with_befehl_at_no_more_than_40():
    station = Station().open()
    train = station.drive(0, 1500, kmh=100)
    run_until(station.simulation, lambda: train.speed < 0.01, 200)
    station.box.show_substitute(station.A)
    speeds = []
    run_until(
        station.simulation,
        lambda: train.front[:2] > (2, 600),
        300,
        lambda: speeds.append(train.speed),
    )
    assert 30 < max(speeds) / KMH < 40
    assert train.protection.forced_brakings == train.signals_passed_at_stop == 0


def test_it_recovers_from_a_forced_braking_that_it_could_not_avoid():
    simulation, train, drivers = driven(course(), 0, 3700, stops=timetable((1, 1500, 0)), kmh=100)
    simulation.interlocking.hold_signal(0)
    run_until(simulation, lambda: train.protection.forced_braking, 10)
    simulation.interlocking.hold_signal(0, False)
    run_until(simulation, lambda: drivers.is_done(train), 500)
    assert train.vehicles[0].position.s == pytest.approx(1500, abs=5)


def test_it_takes_power_again_after_a_neutral_section():
    layout = Layout().line(6000, speed=((0, 100),))
    layout.device(DeviceKind.NeutralSection, 0, 600, NeutralSectionPayload(100))
    simulation, train, _ = driven(layout.railway(), 0, 500, kmh=50)
    run_until(simulation, lambda: train.speed > 95 * KMH, 120)


def test_with_the_pzb_isolated_it_keeps_to_50():
    simulation, train, _ = driven(course(), 0, 200)
    train.set_control(Input.PzbIsolation, 1)
    simulation.advance(90)
    assert train.speed / KMH == pytest.approx(48, abs=1)


def test_released_it_leaves_the_cab_alone():
    simulation, train, drivers = driven(course(), 1, 200, kmh=60)
    simulation.advance(5)
    drivers.release(train)
    train.set_control(Input.Throttle, 0.5)
    simulation.advance(45)
    assert not drivers.is_driving(train)
    assert train.protection.cause.text == "Sifa not operated"


def test_a_restored_driver_goes_on_exactly_as_the_original():
    hashes = []
    for restored in (False, True):
        simulation, _, drivers = driven(musterbahn(), 0, 200, stops=timetable((2, 2600, 0)))
        simulation.advance(150)
        if restored:
            simulation.controllers[0] = Drivers()
            simulation.controllers[0].restore(msgpack.decode(msgpack.encode(drivers.snapshot())))
            box = simulation.interlocking
            box.restore(msgpack.decode(msgpack.encode(box.snapshot())))
        simulation.advance(200)
        hashes.append(simulation.state_hash())
    assert hashes[0] == hashes[1]


def test_it_stops_before_a_limit_of_zero_and_says_that_it_gets_no_further():
    layout = Layout()
    layout.track(0, 1, 3000, speed=((0, 80), (1500, 0)))
    simulation, train, drivers = driven(layout.railway(), 0, 700)
    run_until(simulation, lambda: drivers.stalls, 600)
    assert 1470 < train.front.s < 1500
    assert drivers.stalls[0].cause.name == "TrackEnd"


def stopping_distance(valve, kmh, vehicles=None):
    simulation = Simulation(course())
    train = place(simulation, 0, 700, vehicles, kmh=kmh)
    train.set_control(Input.BrakeValve, valve)
    run_until(simulation, lambda: train.speed < 0.01, 60)
    return train.front.s - 700


def test_it_brakes_for_an_emergency_where_a_full_service_application_would_overrun():
    service, emergency = (stopping_distance(v, 36) for v in (VALVE_FULL_SERVICE, VALVE_EMERGENCY))
    simulation, train, drivers = driven(course(), 0, 3950, stops=timetable((1, 1500, 0)), kmh=36)
    simulation.interlocking.hold_signal(0)
    simulation.advance(0.3)
    assert train.cab.brake_valve == VALVE_EMERGENCY
    run_until(simulation, lambda: train.speed < 0.01, 60)
    assert train.distance < (service + emergency) / 2
    run_until(simulation, lambda: drivers.is_done(train), 500)


def test_with_slow_brakes_it_does_not_put_the_emergency_off_until_it_is_useless():
    def goods():
        return consist("br232", 20, "eaos")

    service, emergency = (
        stopping_distance(valve, 80, goods()) for valve in (VALVE_FULL_SERVICE, VALVE_EMERGENCY)
    )
    start = 3990 - (service + emergency) / 2
    simulation, train, _ = driven(course(), 0, start, goods(), kmh=80)
    simulation.interlocking.hold_signal(0)
    run_until(simulation, lambda: train.speed < 0.01, 60)
    assert start + train.distance < 3990


def test_told_to_wait_while_it_rolls_it_brakes_as_hard_as_the_signal_needs():
    # The signal stands at 3990, and half a service application would take the train past it.
    start = 3990 - 1.4 * stopping_distance(VALVE_FULL_SERVICE, 36)
    assert start + stopping_distance(0.67, 36) > 3990
    simulation, train, drivers = driven(course(), 0, start, kmh=36)
    drivers.assign(train, not_before=600)
    simulation.interlocking.hold_signal(0)

    def uses_only_the_service_brake():
        assert train.cab.brake_valve <= VALVE_FULL_SERVICE

    run_until(simulation, lambda: train.speed < 0.01, 60, uses_only_the_service_brake)
    assert train.signals_passed_at_stop == 0
