"""A vehicle's control logic: the program that runs in the step, and the diagram it comes from."""

from enum import IntEnum, auto
from typing import Annotated

from msgspec import field

from railsim.schema import About, Spec, TupleVariant, Variant
from railsim.sim_core.vehicle.diesel import Circuit
from railsim.sim_core.vehicle.fields import Points, check_rising

_Operand = Annotated[int, About("index of an earlier operation; any other reads 0", at_least=0)]


class Reading(IntEnum):
    """What a program can read."""

    Throttle = 0
    BrakeDemand = auto()
    DirectBrake = auto()
    Speed = auto()
    SpeedKmh = auto()
    TargetSpeedKmh = auto()
    CylinderPressure = auto()
    PipePressure = auto()
    MainReservoir = auto()
    MotorCurrent = auto()
    EngineRpm = auto()
    Temperature = auto()
    TractiveEffort = auto()
    Reverser = auto()
    Sanding = auto()


class Sink(IntEnum):
    """What a program can set."""

    Throttle = 0
    BrakeDemand = auto()
    Sanding = auto()
    Blower = auto()


class AuxSink(TupleVariant, frozen=True, tag="Aux"):
    """A free value, published as the indicator `aux0` to `aux3`."""

    index: Annotated[int, About("which of the four", at_least=0, at_most=3)]


class Combination(IntEnum):
    Add = 0
    Subtract = auto()
    Multiply = auto()
    Min = auto()
    Max = auto()


class ReadOp(TupleVariant, frozen=True, tag="Read"):
    reading: Annotated[Reading, About("what to read")]


class ConstOp(TupleVariant, frozen=True, tag="Const"):
    value: Annotated[float, About("the constant")]


class CurveOp(Variant, frozen=True, kw_only=True, tag="Curve"):
    input: _Operand
    points: Annotated[Points, About("output by input")]

    def __post_init__(self) -> None:
        check_rising("points", self.points)


class CombineOp(Variant, frozen=True, kw_only=True, tag="Combine"):
    a: _Operand
    b: _Operand
    how: Annotated[Combination, About("the arithmetic")]


class ClampOp(Variant, frozen=True, kw_only=True, tag="Clamp"):
    input: _Operand
    min: Annotated[float, About("lower bound, which wins if they cross", infinite=True)]
    max: Annotated[float, About("upper bound", infinite=True)]


class PidOp(Variant, frozen=True, kw_only=True, tag="Pid"):
    input: _Operand
    setpoint: _Operand
    kp: Annotated[float, About("proportional gain")]
    ki: Annotated[float, About("integral gain; the integral rests while the output is clamped")]
    kd: Annotated[float, About("derivative gain")]
    min: Annotated[float, About("least output", infinite=True)]
    max: Annotated[float, About("greatest output", infinite=True)]


class TransitionOp(Variant, frozen=True, kw_only=True, tag="Transition"):
    input: _Operand
    steps: Annotated[int, About("output in multiples of 1/steps; 0 = stepless", at_least=0)]
    rate: Annotated[float, About("fastest change", "1/s", at_least=0, infinite=True)]


class RateOp(Variant, frozen=True, kw_only=True, tag="Rate"):
    input: _Operand
    smoothing: Annotated[float, About("time constant of the lag", "s", at_least=0)]


class SwitchOp(Variant, frozen=True, kw_only=True, tag="Switch"):
    control: _Operand
    a: _Operand
    b: _Operand
    threshold: Annotated[float, About("gives `b` above it, else `a`")]
    hysteresis: Annotated[float, About("width of the band around it", at_least=0)]


Op = ReadOp | ConstOp | CurveOp | CombineOp | ClampOp | PidOp | TransitionOp | RateOp | SwitchOp


class Program(Spec, frozen=True, kw_only=True):
    """Operations that run in order at every step, after the AFB and before drive and brake."""

    ops: Annotated[tuple[Op, ...], About("the operations")]
    outputs: Annotated[
        tuple[tuple[Sink | AuxSink, int], ...], About("which operation feeds which sink")
    ]


class NumberValue(TupleVariant, frozen=True, tag="Number"):
    value: Annotated[float, About("a number", infinite=True)]


class BoolValue(TupleVariant, frozen=True, tag="Bool"):
    value: Annotated[bool, About("on or off")]


class ChoiceValue(TupleVariant, frozen=True, tag="Choice"):
    value: Annotated[str, About("one of the parameter's options")]


class TextValue(TupleVariant, frozen=True, tag="Text"):
    value: Annotated[str, About("free text")]


class CurveValue(TupleVariant, frozen=True, tag="Curve"):
    value: Annotated[Points, About("a table")]


class ListValue(TupleVariant, frozen=True, tag="List"):
    value: Annotated[tuple[float, ...], About("numbers")]


class CircuitsValue(TupleVariant, frozen=True, tag="Circuits"):
    value: Annotated[tuple[Circuit, ...], About("circuits of a hydraulic transmission")]


Value = NumberValue | BoolValue | ChoiceValue | TextValue | CurveValue | ListValue | CircuitsValue


class Block(Spec, frozen=True, kw_only=True):
    """A component in a diagram."""

    id: Annotated[int, About("what wires call it", at_least=0)]
    kind: Annotated[str, About("a built-in kind, or a preset as `mod:id`")]
    pos: Annotated[tuple[float, float], About("place on the canvas")]
    params: Annotated[dict[str, Value], About("parameters that differ from the defaults")] = field(
        default_factory=dict
    )


class Wire(Spec, frozen=True, kw_only=True):
    """A connection from an output to an input."""

    from_: Annotated[int, About("block with the output", at_least=0)] = field(name="from")
    from_port: Annotated[str, About("the output")]
    to: Annotated[int, About("block with the input", at_least=0)]
    to_port: Annotated[str, About("the input")]


class Group(Spec, frozen=True, kw_only=True):
    """A titled frame on the canvas."""

    id: Annotated[int, About("number of the frame", at_least=0)]
    title: Annotated[str, About("its heading")]
    color: Annotated[tuple[int, int, int], About("red, green, blue, each 0 to 255")]
    pos: Annotated[tuple[float, float], About("top left corner")]
    size: Annotated[tuple[float, float], About("width and height")]


class Graph(Spec, frozen=True, kw_only=True):
    """A vehicle as a block diagram, which is baked into its other keys on loading."""

    blocks: Annotated[tuple[Block, ...], About("the components")]
    wires: Annotated[tuple[Wire, ...], About("their connections")]
    groups: Annotated[tuple[Group, ...], About("frames, for the eye only")] = ()
