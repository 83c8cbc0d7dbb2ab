"""A vehicle's logic program: packed into a table of operations, and run inside the step."""

from enum import IntEnum, auto
from typing import Final

from railsim.jit import Table, kernel
from railsim.sim_core.arithmetic import Point, approach, clamp, lookup, notched
from railsim.sim_core.brakes.pipe import service_share
from railsim.sim_core.drives.records import DriveState
from railsim.sim_core.records import (
    Operation,
    OperationState,
    TrainState,
    VehicleState,
    VehicleType,
)
from railsim.sim_core.storage import Store, pack_curve
from railsim.sim_core.units import KMH, RPM, STEP
from railsim.sim_core.vehicle import logic as spec
from railsim.sim_core.vehicle.logic import Combination, Reading, Sink

_LARGEST: Final = 1e30  # values are bounded, so that no program can overflow into NaN


class _Code(IntEnum):
    Read = 0
    Constant = auto()
    Curve = auto()
    Combine = auto()
    Clamp = auto()
    Pid = auto()
    Transition = auto()
    Rate = auto()
    Switch = auto()
    Sink = auto()
    Aux = auto()


def pack_program(program: spec.Program, operations: Store[Operation], points: Store[Point]) -> int:
    """Append the operations, then one for each output. Returns how many that makes."""
    for index, op in enumerate(program.ops):
        row = operations.append()
        operands, numbers = _pack_operation(row, op, points)
        row.a, row.b, row.c = (n if 0 <= n < index else -1 for n in (*operands, -1, -1, -1)[:3])
        for place, number in enumerate(numbers):
            row.numbers[place] = number
    for sink, source in program.outputs:
        row = operations.append()
        row.a, row.b, row.c = source if 0 <= source < len(program.ops) else -1, -1, -1
        if isinstance(sink, spec.AuxSink):
            row.code, row.choice = _Code.Aux, sink.index % 4
        else:
            row.code, row.choice = _Code.Sink, sink
    return len(program.ops) + len(program.outputs)


def _pack_operation(
    row: Operation, op: spec.Op, points: Store[Point]
) -> tuple[tuple[int, ...], tuple[float, ...]]:
    match op:
        case spec.ReadOp():
            row.code, row.choice = _Code.Read, op.reading
            return (), ()
        case spec.ConstOp():
            row.code = _Code.Constant
            return (), (op.value,)
        case spec.CurveOp():
            row.code = _Code.Curve
            pack_curve(points, row.curve, op.points)
            return (op.input,), ()
        case spec.CombineOp():
            row.code, row.choice = _Code.Combine, op.how
            return (op.a, op.b), ()
        case spec.ClampOp():
            row.code = _Code.Clamp
            return (op.input,), (op.min, op.max)
        case spec.PidOp():
            row.code = _Code.Pid
            return (op.input, op.setpoint), (op.min, op.max, op.kp, op.ki, op.kd)
        case spec.TransitionOp():
            row.code, row.choice = _Code.Transition, op.steps
            return (op.input,), (op.rate,)
        case spec.RateOp():
            row.code = _Code.Rate
            return (op.input,), (op.smoothing,)
        case spec.SwitchOp():
            row.code = _Code.Switch
            half = op.hysteresis / 2
            return (op.a, op.b, op.control), (op.threshold - half, op.threshold + half)


@kernel
def _read(
    reading: int,
    train: TrainState,
    vehicle: VehicleState,
    kind: VehicleType,
    drives: Table[DriveState],
) -> float:
    if reading == Reading.Throttle:
        return train.command.handle
    if reading == Reading.BrakeDemand:
        return 1.0 if train.command.emergency else service_share(train.cab.brake_valve)
    if reading == Reading.DirectBrake:
        return train.command.direct_brake
    if reading == Reading.Speed:
        return vehicle.speed
    if reading == Reading.SpeedKmh:
        return abs(vehicle.speed) / KMH
    if reading == Reading.TargetSpeedKmh:
        return train.cab.afb_target * kind.dial_speed / KMH
    if reading == Reading.CylinderPressure:
        return vehicle.brake.cylinder
    if reading == Reading.PipePressure:
        return vehicle.brake.pipe
    if reading == Reading.MainReservoir:
        return vehicle.brake.main
    if reading == Reading.TractiveEffort:
        return vehicle.rail_traction
    if reading == Reading.Reverser:
        return float(train.cab.reverser)
    if reading == Reading.Sanding:
        return 1.0 if vehicle.sanding else 0.0
    if kind.drive_count == 0:
        return 0.0
    drive = drives[vehicle.first_drive]
    if reading == Reading.MotorCurrent:
        return drive.current
    if reading == Reading.EngineRpm:
        return drive.engine_speed / RPM
    return max(drive.motor_temperature, max(drive.resistor_temperature, drive.brake_temperature))


@kernel
def _compute(
    op: Operation, state: OperationState, points: Table[Point], a: float, b: float, c: float
) -> float:
    code, numbers = op.code, op.numbers
    if code == _Code.Constant:
        return numbers[0]
    if code == _Code.Curve:
        return lookup(points, op.curve, a)
    if code == _Code.Clamp:
        return clamp(a, numbers[0], numbers[1])
    if code == _Code.Combine:
        if op.choice == Combination.Add:
            return a + b
        if op.choice == Combination.Subtract:
            return a - b
        if op.choice == Combination.Multiply:
            return a * b
        return min(a, b) if op.choice == Combination.Min else max(a, b)
    if code == _Code.Pid:
        error = b - a
        integral = state.memory + error * STEP
        change = (error - state.previous) / STEP
        wanted = numbers[2] * error + numbers[3] * integral + numbers[4] * change
        given = clamp(wanted, numbers[0], numbers[1])
        state.memory, state.previous = integral if given == wanted else state.memory, error
        return given
    if code == _Code.Transition:
        state.memory = approach(state.memory, a, numbers[0])
        return notched(state.memory, op.choice)
    if code == _Code.Rate:
        state.memory += ((a - state.previous) / STEP - state.memory) * STEP / (numbers[0] + STEP)
        state.previous = a
        return state.memory
    if c > numbers[1] or c <= numbers[0]:
        state.memory = 1.0 if c > numbers[1] else 0.0
    return b if state.memory > 0.0 else a


@kernel
def run_logic(
    train: TrainState,
    vehicle: VehicleState,
    kind: VehicleType,
    occupied: bool,
    operations: Table[Operation],
    states: Table[OperationState],
    drives: Table[DriveState],
    points: Table[Point],
) -> None:
    first = vehicle.first_operation
    brake_share = 0.0
    for index in range(kind.operation_count):
        op, state = operations[kind.first_operation + index], states[first + index]
        a = states[first + op.a].value if op.a >= 0 else 0.0
        if op.code == _Code.Read:
            state.value = _read(op.choice, train, vehicle, kind, drives)
        elif op.code == _Code.Aux:
            vehicle.aux[op.choice] = a
        elif op.code != _Code.Sink:
            b = states[first + op.b].value if op.b >= 0 else 0.0
            c = states[first + op.c].value if op.c >= 0 else 0.0
            state.value = clamp(_compute(op, state, points, a, b, c), -_LARGEST, _LARGEST)
        elif op.choice == Sink.BrakeDemand:
            brake_share += clamp(a, 0.0, 1.0)
        elif op.choice == Sink.Sanding:
            vehicle.logic_sanding = a > 0.5
        elif op.choice == Sink.Blower:
            vehicle.logic_blower = clamp(a, 0.0, 1.0)
        elif occupied:
            train.command.handle = clamp(a, -1.0, 1.0)
    if kind.drive_count == 0:
        vehicle.sanding = vehicle.logic_sanding and kind.sand_factor > 1.0
    train.command.brake_share = max(train.command.brake_share, min(brake_share, 1.0))
