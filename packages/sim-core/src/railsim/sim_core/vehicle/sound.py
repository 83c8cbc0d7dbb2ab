"""A vehicle's sound table, and the quantities that sounds and displays read."""

from enum import IntEnum, auto
from typing import Annotated

from railsim.schema import About, Spec, TupleVariant, Variant
from railsim.sim_core.controls import DisplayKey, Input
from railsim.sim_core.vehicle.fields import Points


class Quantity(IntEnum):
    """Something about a vehicle that can be heard or shown."""

    Speed = 0
    Distance = auto()
    EngineRpm = auto()
    TapChangerStep = auto()
    Circuit = auto()
    TractiveEffort = auto()
    BrakeEffort = auto()
    DynamicBrake = auto()
    BrakePipe = auto()
    BrakeCylinder = auto()
    MainReservoir = auto()
    AirFlow = auto()
    Slip = auto()
    Throttle = auto()
    Pantograph = auto()
    Doors = auto()
    Rain = auto()
    Thunder = auto()
    MainSwitch = auto()
    Compressor = auto()
    Horn = auto()
    Alert = auto()
    VigilanceAlert = auto()
    ProtectionAlert = auto()
    Roughness = auto()


class ControlQuantity(TupleVariant, frozen=True, tag="Control"):
    """The position of a control."""

    control: Annotated[Input | DisplayKey, About("the control")]


AnyQuantity = Annotated[Quantity | ControlQuantity, About("what is measured")]


class Loop(Variant, frozen=True):
    """Plays without end."""


class Rises(Variant, frozen=True, kw_only=True):
    """Plays once when a quantity reaches a threshold from below."""

    quantity: AnyQuantity
    threshold: Annotated[float, About("the value to reach")]


class Falls(Variant, frozen=True, kw_only=True):
    """Plays once when a quantity falls below a threshold."""

    quantity: AnyQuantity
    threshold: Annotated[float, About("the value to fall below")]


class Every(Variant, frozen=True, kw_only=True):
    """Plays once each time a quantity crosses a multiple of an interval."""

    quantity: AnyQuantity
    interval: Annotated[float, About("never plays if 0 or less")]


class Condition(Spec, frozen=True, kw_only=True):
    """A range outside which a sound is silent."""

    quantity: AnyQuantity
    min: Annotated[float, About("least value", infinite=True)]
    max: Annotated[float, About("greatest value", infinite=True)]


class SoundCurve(Spec, frozen=True, kw_only=True):
    """A factor that follows a quantity."""

    quantity: AnyQuantity
    points: Annotated[Points, About("factor by value; empty = 1")]


class Sound(Spec, frozen=True, kw_only=True):
    """One row of the sound table."""

    name: Annotated[str, About("label")]
    file: Annotated[str, About("asset path, or `synth:` and the name of a generated sound")]
    trigger: Annotated[Loop | Rises | Falls | Every, About("when it plays")] = Loop()
    conditions: Annotated[tuple[Condition, ...], About("all must hold")] = ()
    volume: Annotated[SoundCurve | None, About("loudness")] = None
    factors: Annotated[tuple[SoundCurve, ...], About("further factors on the loudness")] = ()
    pitch: Annotated[SoundCurve | None, About("playback rate")] = None
    positional: Annotated[bool, About("comes from the vehicle, not from the listener")] = False
