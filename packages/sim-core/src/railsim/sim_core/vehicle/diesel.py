"""A diesel engine and the ways in which its power reaches the wheels."""

from enum import IntEnum
from typing import Annotated

from railsim.schema import About, Spec, TupleVariant, Variant
from railsim.sim_core.vehicle.electric import AsyncMotor, SeriesMotor
from railsim.sim_core.vehicle.fields import (
    Efficiency,
    FadeSpeed,
    MaxForce,
    MaxPower,
    Points,
    WheelDiameter,
    check_rising,
)

_FinalRatio = Annotated[float, About("output speed over wheel speed", above=0)]


class FillGovernor(Variant, frozen=True, tag="Fill"):
    """The handle sets the fuel rack."""


class SpeedGovernor(Variant, frozen=True, kw_only=True, tag="Speed"):
    """The handle sets the engine's speed."""

    steps: Annotated[int, About("notches; 0 = stepless", at_least=0)]
    droop: Annotated[
        float, About("share of the rated speed lost at full load", at_least=0, at_most=1)
    ] = 0.0


class Engine(Spec, frozen=True, kw_only=True):
    """The engine's map and governor."""

    idle_rpm: Annotated[float, About("idling speed", "rpm", above=0)]
    rated_rpm: Annotated[float, About("speed at full handle", "rpm", above=0)]
    max_rpm: Annotated[float, About("the fuel is cut above it", "rpm", above=0)]
    torque_curve: Annotated[Points, About("full-load torque by rpm", "N·m")]
    governor: Annotated[FillGovernor | SpeedGovernor, About("what the handle sets")]
    inertia: Annotated[float, About("of all that turns with the crankshaft", "kg·m²", above=0)]
    response_time: Annotated[float, About("travel of the fuel rack", "s", at_least=0)]

    def __post_init__(self) -> None:
        check_rising("torque_curve", self.torque_curve)
        if not self.idle_rpm <= self.rated_rpm <= self.max_rpm:
            raise ValueError("`idle_rpm`, `rated_rpm` and `max_rpm` must rise in that order")


class CircuitKind(IntEnum):
    Converter = 0
    Coupling = 1


class Circuit(Spec, frozen=True, kw_only=True):
    """A torque converter or fluid coupling."""

    kind: Annotated[CircuitKind, About("a coupling does not multiply torque")]
    ratio: Annotated[float, About("turbine speed over output speed", above=0)]
    stall_ratio: Annotated[float, About("torque multiplication at a stand", at_least=0)]
    coupling_nu: Annotated[float, About("speed ratio at which that has fallen to 1", at_least=0)]
    absorption: Annotated[float, About("pump torque per speed squared", "N·m·s²", at_least=0)]
    absorption_slope: Annotated[float, About("its relative change with the speed ratio")] = 0.0
    shift_up_kmh: Annotated[
        float, About("change to the next circuit at full handle", "km/h", at_least=0, infinite=True)
    ]
    shift_primary_kmh: Annotated[float, About("how much earlier with the handle at 0", "km/h")] = (
        0.0
    )


class Transmission(Spec, frozen=True, kw_only=True):
    """A hydraulic transmission, which changes gear by filling one circuit and draining another."""

    circuits: Annotated[tuple[Circuit, ...], About("up to four, the starting circuit first")]
    fill_steps: Annotated[int, About("stages of filling; 0 = stepless", at_least=0)]
    fill_time: Annotated[float, About("filling a circuit", "s", at_least=0)]
    drain_time: Annotated[float, About("draining it; 0 = `fill_time`", "s", at_least=0)] = 0.0
    hysteresis_kmh: Annotated[float, About("changes down so much lower", "km/h", at_least=0)]
    final_ratio: _FinalRatio
    shunting_ratio: Annotated[
        float, About("replaces it in shunting gear; 0 = one range", at_least=0)
    ] = 0.0
    wheel_diameter: WheelDiameter
    count: Annotated[int, About("transmissions on the one engine", at_least=1)]
    speed_controlled: Annotated[
        bool, About("always filled whole, so that the engine's speed sets the power")
    ] = False
    efficiency: Efficiency


class Gearbox(Spec, frozen=True, kw_only=True):
    """A mechanical gearbox and clutch that change gear by themselves."""

    gears: Annotated[tuple[float, ...], About("ratios, first gear first")]
    final_ratio: _FinalRatio
    wheel_diameter: WheelDiameter
    efficiency: Efficiency
    clutch_torque: Annotated[float, About("most that the clutch passes", "N·m", at_least=0)]
    clutch_time: Annotated[float, About("engaging the clutch", "s", at_least=0)]
    shift_time: Annotated[float, About("a gear change, without effort", "s", at_least=0)]
    shift_up_rpm: Annotated[float, About("changes up above it", "rpm", at_least=0)]
    shift_down_rpm: Annotated[float, About("changes down below it", "rpm", at_least=0)]

    def __post_init__(self) -> None:
        if any(gear <= 0 for gear in self.gears):
            raise ValueError("every one of `gears` must be above 0")


class Hydrostatic(Spec, frozen=True, kw_only=True):
    """A variable pump and hydraulic motors."""

    max_force: Annotated[float, About("force at the relief valve's pressure", "N", at_least=0)]
    efficiency: Efficiency
    response_time: Annotated[float, About("travel of the swash plate", "s", at_least=0)]


class Retarder(Spec, frozen=True, kw_only=True):
    """A hydrodynamic brake."""

    absorption: Annotated[float, About("rotor torque per speed squared", "N·m·s²", at_least=0)]
    ratio: Annotated[float, About("rotor speed over wheel speed", above=0)]
    wheel_diameter: WheelDiameter
    max_force: MaxForce
    max_power: MaxPower
    fill_time: Annotated[float, About("filling or draining it", "s", at_least=0)]
    fade_out_kmh: FadeSpeed


class DcMotors(TupleVariant, frozen=True, tag="Dc"):
    motor: Annotated[SeriesMotor, About("series motors")]


class AcMotors(TupleVariant, frozen=True, tag="Ac"):
    motor: Annotated[AsyncMotor, About("induction motors")]


class DieselElectric(Spec, frozen=True, kw_only=True):
    """A generator whose load regulator holds the power that the handle asks for."""

    generator_power: Annotated[float, About("taken from the engine at full handle", "W", above=0)]
    generator_efficiency: Efficiency
    max_voltage: Annotated[float, About("highest generator voltage", "V", above=0)]
    max_current: Annotated[float, About("highest generator current", "A", above=0)]
    regulator_time: Annotated[float, About("full travel of the load regulator", "s", at_least=0)]
    motor: Annotated[DcMotors | AcMotors, About("the traction motors")]
    blower_idle_share: Annotated[
        float, About("least blower speed while the engine runs", at_least=0, at_most=1)
    ] = 0.0
