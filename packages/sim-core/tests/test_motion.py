"""Resistance, adhesion, couplings, and where a train is."""

import math

import pytest
from msgspec.structs import replace
from proving_ground import (
    EMERGENCY,
    GRAVITY,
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
from railsim.sim_core import KMH, TICK, EventKind, Input, RailCondition, Railway, Simulation
from railsim.sim_core.vehicle.brake import BrakePosition
from railsim.sim_core.vehicle.drive import CurveDrive
from railsim.sim_core.vehicle.spec import Axle, Davis, SlipProtection
from railsim.track_model import (
    Buffer,
    Device,
    DeviceKind,
    Facing,
    Joint,
    Switch,
    SwitchPosition,
    TrackPosition,
    build_network,
)

NO_DRAG = Davis(a=0.0, b=0.0, c=0.0)
EXPRESS = [stock("br101")] + [stock("coach")] * 5


class Recorder:
    def __init__(self, simulation):
        self.events = []
        simulation.controllers.append(self)

    def tick(self, simulation, events):
        self.events += events

    def snapshot(self):
        return None

    def subjects(self, kind):
        return [event.subject for event in self.events if event.kind == kind]


def curtius_kniffler(kmh):
    return 7.5 / (kmh + 44) + 0.161


def force_on(simulation, vehicle):
    """The net force, from the change of speed over one step."""
    before = vehicle.speed
    simulation.advance_steps(1)
    return (vehicle.speed - before) * 200 * vehicle.mass * (1 + vehicle.spec.rotating_mass_factor)


def test_coasting_follows_the_closed_form_of_the_davis_equation():
    a, b, c = 2200 + 5 * 900, 60 + 5 * 22, 6.5 + 5 * 4.8
    inertia = 84_000 * 1.2 + 5 * 42_000 * 1.05
    root = math.sqrt(4 * a * c - b * b)
    angle = math.atan((2 * c * 160 * KMH + b) / root) - root * 300 / (2 * inertia)
    simulation, train = start(EXPRESS, kmh=160)
    simulation.advance(300)
    assert train.speed == pytest.approx((root * math.tan(angle) - b) / (2 * c), rel=1e-4)


def test_a_drag_area_replaces_the_quadratic_term():
    simulation, train = start([stock("coach", cw_a=10.0)], kmh=144)
    expected = 900 + 22 * 40 + 0.5 * 1.225 * 10 * 40**2
    assert force_on(simulation, train.vehicles[0]) == pytest.approx(-expected)


@pytest.mark.parametrize(
    ("radius", "changes", "per_mille"),
    [
        (600, {}, 650 / 545),
        (-600, {}, 650 / 545),
        (200, {}, 500 / 170),
        (600, {"axle_base_sum": 7.5, "curve_resistance_factor": 0.8}, 650 / 545 * 1.5 * 0.8),
        (600, {"axle_base_sum": 0.0}, 650 / 545),
        (600, {"gauge": 1.0}, 650 / 545 / 1.435),
    ],
)
def test_a_curve_resists_as_roeckl_says(radius, changes, per_mille):
    vehicle = stock("coach", davis=NO_DRAG, **changes)
    simulation, train = start([vehicle], track(3000.0, radius=radius), kmh=50)
    assert force_on(simulation, train.vehicles[0]) == pytest.approx(-42 * GRAVITY * per_mille)


@pytest.mark.parametrize("direction", [1, -1])
def test_a_gradient_pulls_downhill_whichever_way_the_train_faces(direction):
    simulation = Simulation(track(per_mille=10.0))
    place = TrackPosition(0, 2000.0, direction)
    train = simulation.add_train([stock("coach", davis=NO_DRAG)], place, speed=5.0)
    assert force_on(simulation, train.vehicles[0]) == pytest.approx(-direction * 420 * GRAVITY)


def test_a_braked_train_stands_on_40_per_mille_for_ten_minutes():
    simulation, train = start(EXPRESS, track(per_mille=40.0))
    simulation.advance(600)
    assert [vehicle.distance for vehicle in train.vehicles] == [0.0] * 6


@pytest.mark.parametrize(("per_mille", "rolls"), [(2.0, False), (2.4, True)])
def test_an_unbraked_coach_rolls_only_where_the_slope_beats_its_friction(per_mille, rolls):
    # 900 N of 412 kN is 2.19 ‰.
    simulation, train = start([stock("coach")], track(per_mille=per_mille), kmh=1e-9)
    simulation.advance(60)
    assert (train.distance > 0.1) == rolls


def test_a_hill_start_needs_no_roll_back():
    simulation, train = start(EXPRESS, track(per_mille=40.0))
    drive_off(train, 0.7)
    least = 0.0
    for _ in range(600):
        simulation.advance(TICK)
        least = min(least, *(vehicle.distance for vehicle in train.vehicles))
    assert least == 0.0
    assert train.speed > 20 * KMH


def test_couplers_settle_to_the_force_that_the_wagons_behind_need():
    simulation, train = start([stock("br101")] + [stock("eaos")] * 40, kmh=10)
    drive_off(train, 0.5)
    simulation.advance(90)
    vehicles = train.vehicles
    assert max(each.speed for each in vehicles) - min(each.speed for each in vehicles) < 0.002
    drag = 700 + 18 * train.speed + 5.5 * train.speed**2
    for place in (0, 20, 39):
        needed = (40 - place) * (21_000 * 1.06 * train.acceleration + drag)
        assert vehicles[place].coupler_force == pytest.approx(needed, rel=0.02)


def test_a_coupling_passes_no_force_within_its_slack():
    simulation, train = start([stock("br101"), stock("eaos")], kmh=1e-9)
    drive_off(train, 0.1)
    locomotive, wagon = train.vehicles
    seconds_until(simulation, lambda: wagon.speed > 1e-6, every=0.005)
    assert locomotive.distance == pytest.approx(0.04, abs=0.003)


def test_an_overloaded_coupler_breaks_the_pipe_parts_and_both_halves_stop():
    wagon = stock("eaos")
    weak = replace(wagon, coupler=replace(wagon.coupler, breaking_force=80e3))
    simulation, train = start([stock("br101"), wagon, weak] + [wagon] * 8, kmh=40, laden=True)
    recorder = Recorder(simulation)
    drive_off(train)
    seconds_until(simulation, lambda: not any(each.speed for each in simulation.trains))
    assert recorder.subjects(EventKind.CouplerBroken) == [2]
    front, rear = simulation.trains
    assert (len(front.vehicles), len(rear.vehicles)) == (3, 8)
    assert (front.speed, rear.speed) == (0.0, 0.0)
    assert rear.vehicles[-1].pipe_pressure < 0.1
    assert front.vehicles[-1].pipe_pressure < 1.0
    assert rear.front.s <= front.rear.s + 0.25
    assert rear.front.s == pytest.approx(rear.vehicles[0].position.s + 7.0)
    assert simulation.occupancy(0) == 2
    # The driver walks back and closes the cock; then the front half can go on.
    assert seconds_until(simulation, lambda: front.speed > 1) > 20
    assert rear.speed == 0


@pytest.mark.parametrize("position", [BrakePosition.G, BrakePosition.P])
def test_a_long_freight_that_runs_in_during_an_emergency_stop_stays_whole(position):
    simulation, train = start([stock("br101")] + [stock("eaos")] * 40, kmh=15)
    for place, wagon in enumerate(train.vehicles[1:]):
        wagon.payload, wagon.brake_position = 57e3 * (place >= 20), position
    drive_off(train)
    simulation.advance(4)
    train.set_control(Input.BrakeValve, EMERGENCY)
    seconds_until(simulation, lambda: train.speed == 0)
    assert len(simulation.trains) == 1


def test_a_lasting_push_above_the_breaking_force_breaks_a_coupling():
    wagon = stock("eaos")
    weak = replace(wagon, coupler=replace(wagon.coupler, breaking_force=80e3))
    simulation, train = start([wagon] * 8 + [weak, stock("br101")], kmh=40, laden=True)
    drive_off(train)
    assert seconds_until(simulation, lambda: len(simulation.trains) == 2) < 5


STRONG = CurveDrive(force=((0.0, 400e3),), v_max=200.0, ramp_time=0.0)


@pytest.mark.parametrize(
    ("protection", "rail", "sanding", "factor"),
    [
        (SlipProtection.None_, RailCondition.Dry, 0, 0.9),
        (SlipProtection.None_, RailCondition.Wet, 0, 0.9 * 0.6),
        (SlipProtection.None_, RailCondition.Slippery, 1, 0.9 * 0.35 * 1.25),
        (SlipProtection.SlipBrake, RailCondition.Dry, 0, 0.9 * 0.8),
        (SlipProtection.CreepControl, RailCondition.Dry, 0, 1.1 * 0.98),
    ],
)
def test_spinning_wheels_pass_their_share_of_the_adhesion(protection, rail, sanding, factor):
    simulation, train = start([stock("br101", traction=STRONG, slip_protection=protection)], kmh=30)
    simulation.rail = rail
    drive_off(train)
    train.set_control(Input.Sanding, sanding)
    simulation.advance(0.2)
    limit = curtius_kniffler(train.speed / KMH) * 84_000 * GRAVITY
    assert train.vehicles[0].slip > 0
    assert train.tractive_effort == pytest.approx(limit * factor, rel=1e-3)


def test_traction_cutback_keeps_the_slip_small_where_bare_wheels_run_away():
    slips = []
    for protection in (SlipProtection.TractionCutback, SlipProtection.None_):
        simulation, train = start(
            [stock("br101", slip_protection=protection), *EXPRESS[1:]], kmh=30
        )
        drive_off(train)
        simulation.advance(8)
        slips.append(train.vehicles[0].slip)
    assert slips[0] < 0.4
    assert slips[1] > 5


def test_slip_ends_when_the_power_is_taken_back():
    simulation, train = start([stock("br101", slip_protection=SlipProtection.None_)], kmh=30)
    drive_off(train)
    seconds_until(simulation, lambda: train.vehicles[0].slip > 2)
    drive_off(train, 0.2)
    simulation.advance(6)
    assert train.vehicles[0].slip == 0
    assert train.tractive_effort == pytest.approx(60e3)


def test_only_the_lightly_loaded_axle_spins():
    gear = tuple(Axle(driven=share != 0.25, load_share=share) for share in (0.1, 0.4, 0.25, 0.25))
    simulation, train = start([stock("br101", running_gear=gear)], kmh=10)
    drive_off(train, 0.3)
    simulation.advance(2)
    assert [slip > 0 for slip in train.vehicles[0].axle_slips] == [True, False, False, False]


@pytest.mark.parametrize(
    ("protection", "factor", "locks"),
    [(SlipProtection.None_, 0.7, True), (SlipProtection.SlipBrake, 0.85, False)],
)
def test_overbraked_wheels_slide_and_lock_only_without_protection(protection, factor, locks):
    locomotive = stock("br101", slip_protection=protection, drives=(), brake={"max_force": 400e3})
    simulation, train = start([locomotive], kmh=100)
    simulation.rail = RailCondition.Slippery
    train.set_control(Input.BrakeValve, EMERGENCY)
    simulation.advance(8)
    vehicle = train.vehicles[0]
    limit = curtius_kniffler(train.speed / KMH) * 0.35 * 84_000 * GRAVITY
    assert vehicle.brake_force == pytest.approx(limit * factor, rel=1e-3)
    assert (-vehicle.slip == pytest.approx(train.speed, rel=0.01)) == locks


def test_a_vehicle_that_states_no_axles_still_pulls_and_brakes():
    simulation, train = start([stock("br101", axles=0, adhesive_mass_fraction=0.0)])
    drive_off(train, 0.5)
    simulation.advance(20)
    assert train.speed > 10
    train.set_control(Input.BrakeValve, EMERGENCY)
    assert seconds_until(simulation, lambda: train.speed == 0) < 60


def test_a_vehicle_with_no_driven_axle_cannot_pull():
    simulation, train = start([stock("br101", adhesive_mass_fraction=0.0)])
    drive_off(train)
    simulation.advance(30)
    assert train.distance == 0


def zigzag(devices=()):
    """Three edges in a row, of which the middle one is laid the other way round."""
    edges = [edge(0, 1, 500.0), edge(2, 1, 40.0), edge(2, 3, 500.0)]
    return Railway(build_network([Buffer(), Joint(), Joint(), Buffer()], edges, devices))


def board(edge, s, facing):
    return Device(
        kind=DeviceKind.StopBoard, edge=edge, s=s, facing=facing, lateral_offset=0.0, payload=None
    )


def test_a_train_runs_both_ways_over_edges_of_any_orientation():
    simulation, train = start(EXPRESS, zigzag(), at=400.0, kmh=36)
    recorder = Recorder(simulation)
    seconds_until(simulation, lambda: train.distance > 160)
    assert train.edges == (0, 1, 2)
    assert train.vehicles[1].position.direction == -1
    seconds_until(simulation, lambda: train.distance > 300)
    assert train.front[::2] == (2, 1)
    assert train.front.s == pytest.approx(train.vehicles[0].distance - 140)
    assert [simulation.occupancy(index) for index in range(3)] == [0, 0, 1]

    train.set_control(Input.BrakeValve, EMERGENCY)
    seconds_until(simulation, lambda: train.speed == 0)
    set_levers(train, Reverser=0, BrakeValve=RELEASE, Throttle=0.6)
    seconds_until(simulation, lambda: train.vehicles[0].distance < 0)
    assert train.front.s == pytest.approx(400 + train.vehicles[0].distance)
    assert recorder.subjects(EventKind.EdgeEntered) == [0, 1, 2, 1, 0]
    assert recorder.subjects(EventKind.EdgeLeft) == [0, 1, 2, 1]


def test_devices_are_passed_once_in_order_and_only_by_trains_that_they_face():
    devices = [
        board(0, 500.0, Facing.Forward),
        board(1, 40.0, Facing.Backward),
        board(1, 20.0, Facing.Forward),
        board(1, 0.0, Facing.Both),
        board(2, 0.0, Facing.Forward),
        board(2, 0.01, Facing.Forward),
    ]
    simulation, _train = start(EXPRESS, zigzag(devices), at=400.0, kmh=160)
    recorder = Recorder(simulation)
    simulation.advance(10)
    assert recorder.subjects(EventKind.DevicePassed) == [0, 1, 3, 4, 5]


def fork():
    switch = Switch(root=(0, True), straight=(1, False), diverging=(2, False))
    edges = [edge(0, 1, 500.0), edge(1, 2, 500.0), edge(1, 3, 500.0, radius=500)]
    return Simulation(Railway(build_network([Buffer(), switch, Buffer(), Buffer()], edges)))


def test_a_train_takes_the_leg_that_the_switch_lies_for():
    simulation = fork()
    train = simulation.add_train(EXPRESS, TrackPosition(0, 300.0), speed=10.0)
    assert simulation.interlocking.set_switch(1, SwitchPosition.Diverging)
    simulation.advance(45)
    assert {vehicle.position.edge for vehicle in train.vehicles} == {2}


def test_a_train_is_halted_at_a_switch_that_lies_against_it():
    simulation = fork()
    recorder = Recorder(simulation)
    train = simulation.add_train(EXPRESS, TrackPosition(2, 20.0, -1), speed=1.5)
    simulation.advance(30)
    assert train.front == (2, 0.0, -1)
    assert train.speed == pytest.approx(0, abs=0.01)
    assert recorder.subjects(EventKind.TrackEndMet) == [1]
    assert train.collisions == 0


def test_placing_a_train_across_a_switch_lays_the_switch_for_it():
    simulation = fork()
    train = simulation.add_train(EXPRESS, TrackPosition(2, 50.0))
    assert train.edges == (0, 2)
    assert simulation.interlocking.switches[1] == SwitchPosition.Diverging


def test_hitting_the_buffer_stop_is_one_collision_however_long_the_driver_pushes():
    simulation, train = start(EXPRESS, track(2100.0), kmh=60)
    drive_off(train, 0.5)
    simulation.advance(60)
    assert train.front.s == 2100.0
    assert train.vehicles[0].position.s == pytest.approx(2100 - 19.1 / 2)
    assert train.collisions == 1


def test_a_locomotive_pushes_a_wagon_that_it_meets_gently():
    simulation, locomotive = start([stock("br101")], kmh=3)
    wagon = simulation.add_train([stock("eaos")], TrackPosition(0, 2016.0), speed=1e-9)
    drive_off(locomotive, 0.03)
    simulation.advance(90)
    assert wagon.speed == pytest.approx(locomotive.speed, rel=0.01)
    assert wagon.rear.s == pytest.approx(locomotive.front.s, abs=0.01)
    assert locomotive.collisions == 0


def test_trains_that_meet_head_on_collide_and_keep_their_momentum():
    simulation = Simulation(zigzag())
    coach = stock("coach", davis=NO_DRAG)
    heavy = simulation.add_train([coach] * 3, TrackPosition(0, 400.0), speed=40.0)
    light = simulation.add_train([coach], TrackPosition(2, 60.0, -1), speed=40.0)
    simulation.advance(4)
    assert (heavy.collisions, light.collisions) == (1, 1)
    assert 3 * heavy.speed - light.speed == pytest.approx(3 * 40 - 40)
    assert -light.speed >= heavy.speed - 0.01


@pytest.mark.parametrize(
    ("place", "message"),
    [
        (TrackPosition(0, 100.0), "151 m long.*only 100 m"),
        (TrackPosition(3, 100.0), "no edge 3"),
        (TrackPosition(0, math.nan), "not on edge 0"),
        (TrackPosition(0, 900.0, 0), "1 or -1"),
    ],
)
def test_a_train_that_does_not_fit_is_refused_and_leaves_no_trace(place, message):
    simulation = Simulation(track())
    before = simulation.state_hash()
    with pytest.raises(InputError, match=message):
        simulation.add_train(EXPRESS, place)
    assert simulation.state_hash() == before


def test_a_higher_limit_counts_only_when_the_rear_has_reached_it():
    railway = track(speed=((0.0, 60.0), (2100.0, 120.0)))
    simulation, train = start(EXPRESS, railway, kmh=60)
    seconds_until(simulation, lambda: train.speed_limit > 61 * KMH)
    assert train.rear.s == pytest.approx(2102, abs=2)


def test_hunting_and_tilt_move_the_body():
    railway = track(3000.0, radius=400)
    _, calm = start([stock("coach", hunting=-1.0)], railway, kmh=160)
    simulation, lively = start([stock("coach", hunting=1.0, tilt_angle_deg=8.0)], railway, kmh=160)
    simulation.advance(0.1)
    assert (calm.vehicles[0].sway, calm.vehicles[0].tilt) == (0, 0)
    assert lively.vehicles[0].sway == pytest.approx(0.008, rel=0.01)
    assert lively.vehicles[0].tilt == pytest.approx(math.radians(8))
