"""Electrical machines of a drive, and the vehicle's power supply."""

from enum import IntEnum
from typing import Annotated

from railsim.schema import About, Spec
from railsim.sim_core.vehicle.fields import (
    Efficiency,
    FadeSpeed,
    MaxForce,
    MaxPower,
    RampTime,
    WheelDiameter,
)
from railsim.track_model import Supply

_Count = Annotated[int, About("number of motors", at_least=1)]
_GearRatio = Annotated[float, About("motor speed over wheel speed", above=0)]


class Thermal(Spec, frozen=True, kw_only=True):
    """A part that heats up and is then derated."""

    heat_capacity: Annotated[float, About("heat capacity", "J/K", above=0)]
    cooling: Annotated[float, About("heat carried off with the blower at full", "W/K", at_least=0)]
    natural_share: Annotated[
        float, About("share of that without the blower", at_least=0, at_most=1)
    ] = 0.0
    warn_temp: Annotated[float, About("output begins to fall", "°C")]
    max_temp: Annotated[float, About("output reaches zero", "°C")]
    ambient: Annotated[float, About("temperature of the cooling air", "°C")]

    def __post_init__(self) -> None:
        if self.max_temp < self.warn_temp:
            raise ValueError("`max_temp` cannot be below `warn_temp`")


_Heating = Annotated[Thermal | None, About("heating; without it the part never derates")]


class SeriesMotor(Spec, frozen=True, kw_only=True):
    """Series-wound traction motors. Electrical figures are those of one motor."""

    count: _Count
    resistance: Annotated[float, About("armature and field", "Ω", above=0)]
    flux_constant: Annotated[float, About("flux per ampere before saturation", "V·s/A", above=0)]
    saturation_current: Annotated[
        float, About("current at which saturation halves the flux", "A", above=0)
    ]
    max_current: Annotated[float, About("current limit", "A", above=0)]
    max_voltage: Annotated[float, About("voltage on the top notch", "V", above=0)]
    field_steps: Annotated[
        tuple[float, ...], About("shares of the full field; the strongest in effect is used")
    ]
    gear_ratio: _GearRatio
    wheel_diameter: WheelDiameter
    efficiency: Efficiency
    thermal: _Heating = None

    def __post_init__(self) -> None:
        if any(step <= 0 for step in self.field_steps):
            raise ValueError("every one of `field_steps` must be above 0")


class Grouping(IntEnum):
    """How the motors are connected."""

    Series = 0
    SeriesParallel = 1
    Parallel = 2


class Starter(Spec, frozen=True, kw_only=True):
    """Starting resistors and motor groupings, or a chopper in their place."""

    resistor_steps: Annotated[tuple[float, ...], About("resistance in a string, falling to 0", "Ω")]
    groups: Annotated[tuple[Grouping, ...], About("groupings in the order of use")]
    step_time: Annotated[float, About("time per position", "s", at_least=0)]
    chopper: Annotated[bool, About("stepless and eight times as fast, with no resistors")] = False
    thermal: _Heating = None

    def __post_init__(self) -> None:
        if any(step < 0 for step in self.resistor_steps):
            raise ValueError("none of `resistor_steps` can be negative")


class AsyncMotor(Spec, frozen=True, kw_only=True):
    """Induction motors behind a converter."""

    count: _Count
    pole_pairs: Annotated[int, About("pairs of poles", at_least=1)]
    rated_torque: Annotated[float, About("of one motor", "N·m", above=0)]
    pullout_ratio: Annotated[float, About("pull-out torque over rated torque", above=0)]
    pullout_slip: Annotated[float, About("slip at the pull-out torque", above=0, at_most=0.99)]
    rated_frequency: Annotated[float, About("the field weakens above it", "Hz", above=0)]
    max_frequency: Annotated[float, About("highest stator frequency", "Hz", above=0)]
    gear_ratio: _GearRatio
    wheel_diameter: WheelDiameter
    efficiency: Efficiency
    thermal: _Heating = None


class DynamicBrake(Spec, frozen=True, kw_only=True):
    """The motors as a brake."""

    max_force: MaxForce
    max_power: MaxPower
    fade_out_kmh: FadeSpeed
    regenerative: Annotated[bool, About("feeds the line and needs it; ignored on a diesel")]
    ramp_time: RampTime
    thermal: _Heating = None


class PowerSupply(Spec, frozen=True, kw_only=True):
    """Where the electricity comes from."""

    systems: Annotated[tuple[Supply, ...], About("supply systems that the vehicle accepts")] = (
        Supply.Ac15kv,
    )
    rise_time: Annotated[float, About("raising the pantograph", "s", at_least=0)] = 5.0
    battery_voltage: Annotated[float, About("0 = no battery", "V", at_least=0)] = 0.0
    battery_capacity: Annotated[float, About("0 = never runs down", "Ah", at_least=0)] = 0.0
    source_voltage: Annotated[
        float, About("an on-board source that stands in for the wire", "V", at_least=0)
    ] = 0.0
