import math

import pytest

from railsim.schema import InputError
from railsim.sim_core import Environment, Input, Railway, Simulation, plain_vehicle
from railsim.sim_core.relaying import carry_train
from railsim.track_model import (
    Buffer,
    EdgeSpec,
    Geo,
    GeoPoint,
    Segment,
    TrackPosition,
    build_network,
)

FRICTIONLESS = {"rolling_friction": 0.0, "kinetic_friction": 0.0, "drag_area": 0.0}


def simulation_on(grade=0.0, length=9000.0, **environment):
    start = Geo(GeoPoint(50.0, 10.0, 500.0), 90.0)
    edge = EdgeSpec(0, 1, start, (Segment(length, 0.0, 0.0),), grade=((0.0, grade),))
    return Simulation(Railway(build_network([Buffer()] * 2, [edge])), Environment(**environment))


def acceleration(vehicle, grade=0.0, **environment):
    simulation = simulation_on(grade, **environment)
    train = simulation.add_train([vehicle], TrackPosition(0, 100.0), speed=20.0)
    simulation.advance(0.1)
    return (train.speed - 20.0) / 0.1


def test_gravity_pulls_down_a_slope_and_presses_on_the_bearings():
    assert acceleration(plain_vehicle(**FRICTIONLESS), -20, gravity=3.7) == pytest.approx(0.074)
    rolling = plain_vehicle(**FRICTIONLESS | {"rolling_friction": 0.002})
    assert acceleration(rolling, gravity=20.0) == pytest.approx(-0.04)


def test_air_and_kinetic_friction_slow_a_lighter_vehicle_more():
    wide = plain_vehicle(mass=10_000, **FRICTIONLESS | {"drag_area": 5.0})
    assert acceleration(wide, air_density=2.0) == pytest.approx(-5 * 400 / 10_000, rel=2e-3)
    assert acceleration(wide, air_density=0.0) == 0
    sticky = plain_vehicle(mass=40_000, **FRICTIONLESS | {"kinetic_friction": 100.0})
    assert acceleration(sticky) == pytest.approx(-2000 / 40_000, rel=1e-3)


@pytest.mark.parametrize(("braking", "grip"), [(0.3, 1.0), (0.9, 1.0), (0.9, 0.1)])
def test_the_brake_gives_its_strength_unless_the_rail_has_no_grip(braking, grip):
    simulation = simulation_on(grip=grip)
    engine = plain_vehicle(tractive_effort=1e5, braking=braking, **FRICTIONLESS)
    train = simulation.add_train([engine], TrackPosition(0, 100.0), speed=20.0)
    train.set_control(Input.BrakeValve, 0.9)
    simulation.advance(14)
    if grip == 1:
        assert -train.acceleration == pytest.approx(braking, rel=0.02)
    else:
        assert -train.acceleration < 0.1 * 0.33 * 9.81


def test_bogies_stand_at_their_spacing_and_coupling_distance():
    wagon = plain_vehicle(bogie_spacing=11.0, coupling_distance=3.0)
    train = simulation_on().add_train([wagon] * 2, TrackPosition(0, 100.0))
    places = [bogie.s for pair in train.bogies for bogie in pair]
    assert places == pytest.approx([98.5, 87.5, 84.5, 73.5])


def test_impossible_figures_are_refused():
    with pytest.raises(InputError, match="`mass`"):
        plain_vehicle(mass=math.nan)
    with pytest.raises(InputError, match="`gravity`"):
        Environment(gravity=-1.0)


def test_a_train_that_is_carried_to_a_longer_track_goes_on_as_if_it_had_stayed():
    old, new = simulation_on(5.0), simulation_on(5.0, 12_000.0)
    consist = [plain_vehicle(tractive_effort=2e5, mass=80_000), *[plain_vehicle()] * 4]
    train = old.add_train(consist, TrackPosition(0, 200.0))
    train.vehicles[2].payload = 30_000
    for control, position in {Input.Reverser: 1, Input.BrakeValve: 0.15, Input.Throttle: 1}.items():
        train.set_control(control, position)
    old.advance(20)
    new.add_train([plain_vehicle()], TrackPosition(0, 11_000.0))
    copy = carry_train(train, old, new, train.front)
    for simulation in (old, new):
        simulation.advance(10)
    assert train.speed > 10
    assert (copy.speed, copy.front.s, copy.mass) == pytest.approx(
        (train.speed, train.front.s, 210_000)
    )
