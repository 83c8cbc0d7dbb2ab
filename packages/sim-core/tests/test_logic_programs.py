"""A vehicle's `signal` program inside the step."""

import math

import pytest
from proving_ground import held_at, set_levers, start, stock

from railsim.sim_core import KMH, Input
from railsim.sim_core.vehicle.logic import (
    AuxSink,
    ClampOp,
    Combination,
    CombineOp,
    ConstOp,
    CurveOp,
    PidOp,
    Program,
    RateOp,
    Reading,
    ReadOp,
    Sink,
    SwitchOp,
    TransitionOp,
)


def running(*ops, sink=None, name="br101"):
    return stock(
        name,
        signal=Program(ops=ops, outputs=((AuxSink(0) if sink is None else sink, len(ops) - 1),)),
    )


def result_of(*ops, seconds=1.0, name="br101", **levers):
    simulation, train = held_at(running(*ops, name=name), 72)
    set_levers(train, **levers)
    simulation.advance(seconds)
    return train.vehicles[0].aux[0]


@pytest.mark.parametrize(
    ("op", "expected"),
    [
        *(
            (CombineOp(a=0, b=1, how=how), value)
            for how, value in zip(Combination, (5, 1, 6, 2, 3), strict=True)
        ),
        (CurveOp(input=0, points=((0.0, 0.0), (4.0, 10.0))), 7.5),
        (ClampOp(input=0, min=0.0, max=2.5), 2.5),
        (ClampOp(input=0, min=9.0, max=1.0), 9),
        (CombineOp(a=0, b=2, how=Combination.Add), 3),  # an operand that is not earlier reads 0
        (TransitionOp(input=0, steps=0, rate=0.7), 0.7),
        (TransitionOp(input=0, steps=4, rate=0.7), 0.75),
        (PidOp(input=1, setpoint=0, kp=0.5, ki=0.2, kd=0.0, min=-9.0, max=9.0), 0.7),
        (SwitchOp(control=0, a=0, b=1, threshold=2.5, hysteresis=0.5), 2),
        (SwitchOp(control=0, a=0, b=1, threshold=2.5, hysteresis=2.0), 3),
    ],
)
def test_an_operation_on_3_and_2_gives_its_value_after_a_second(op, expected):
    assert result_of(ConstOp(3.0), ConstOp(2.0), op) == pytest.approx(expected)


def test_the_rate_of_a_ramp_is_its_slope_through_a_lag():
    ramp = (ConstOp(99.0), TransitionOp(input=0, steps=0, rate=2.0))
    expected = 2 * (1 - math.exp(-2))
    assert result_of(*ramp, RateOp(input=1, smoothing=0.5)) == pytest.approx(expected, rel=0.01)


@pytest.mark.parametrize(
    ("reading", "name", "expected"),
    [
        (Reading.Throttle, "br101", 0.5),
        (Reading.BrakeDemand, "br101", 0.4),
        (Reading.DirectBrake, "br101", 0.5),
        (Reading.Speed, "br101", 20),
        (Reading.SpeedKmh, "br101", 72),
        (Reading.TargetSpeedKmh, "br101", 110),
        (Reading.CylinderPressure, "br101", 1.9),
        (Reading.PipePressure, "br101", 4.4),
        (Reading.TractiveEffort, "br101", 150e3),
        (Reading.Reverser, "br101", 1),
        (Reading.Sanding, "br101", 1),
        (Reading.Temperature, "br101", 20),
        (Reading.EngineRpm, "br218", 600 + 900 * 8 / 15),
        (Reading.MotorCurrent, "coach", 0),
    ],
)
def test_a_reading_is_in_its_documented_unit(reading, name, expected):
    levers = {
        "Throttle": 0.75,
        "BrakeValve": 0.6,
        "DirectBrake": 0.5,
        "AfbTarget": 0.5,
        "Sanding": 1,
    }
    assert result_of(ReadOp(reading), seconds=20, name=name, **levers) == pytest.approx(
        expected, rel=0.01
    )


def test_a_controller_of_blocks_drives_the_train():
    pid = PidOp(input=0, setpoint=1, kp=0.1, ki=0.005, kd=0.0, min=-1.0, max=1.0)
    cruise = running(ReadOp(Reading.SpeedKmh), ConstOp(80.0), pid, sink=Sink.Throttle)
    simulation, train = start([cruise] + [stock("coach")] * 4, kmh=20)
    simulation.advance(300)
    assert train.speed == pytest.approx(80 * KMH, rel=1e-3)


def test_only_the_occupied_vehicle_moves_the_handle_but_any_can_brake():
    pulling = running(ConstOp(1.0), sink=Sink.Throttle)
    braking = running(ConstOp(0.6), sink=Sink.BrakeDemand, name="coach")
    simulation, train = start([stock("br101"), pulling, braking], kmh=100)
    simulation.advance(10)
    assert train.handle == 0
    assert train.vehicles[0].pipe_pressure == pytest.approx(5 - 0.6 * 1.5, abs=0.01)


def test_logic_sands_with_the_cab_switch_off():
    simulation, train = start([running(ConstOp(1.0), sink=Sink.Sanding)])
    simulation.advance(0.1)
    assert train.vehicles[0].sanding


def test_logic_keeps_the_blower_running_and_the_motors_cool_faster():
    temperatures = []
    for blower in (0.0, 1.0):
        simulation, train = held_at(running(ConstOp(blower), sink=Sink.Blower, name="br110"), 20)
        for position, seconds in ((1.0, 200), (0.5, 600)):
            train.set_control(Input.Throttle, position)
            simulation.advance(seconds)
        temperatures.append(train.vehicles[0].drives[0].temperature)
    assert temperatures[1] < temperatures[0] - 10


def test_a_program_that_overflows_stays_finite():
    squares = [CombineOp(a=index, b=index, how=Combination.Multiply) for index in range(12)]
    assert result_of(ConstOp(1e9), *squares, CombineOp(a=12, b=12, how=Combination.Subtract)) == 0
