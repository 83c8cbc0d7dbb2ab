"""The five kinds of drive."""

from enum import IntEnum
from typing import Annotated

from railsim.schema import About, Spec, Variant
from railsim.sim_core.vehicle.diesel import (
    DieselElectric,
    Engine,
    Gearbox,
    Hydrostatic,
    Retarder,
    Transmission,
)
from railsim.sim_core.vehicle.electric import AsyncMotor, DynamicBrake, SeriesMotor, Starter
from railsim.sim_core.vehicle.fields import (
    Efficiency,
    FadeSpeed,
    MaxForce,
    MaxPower,
    Points,
    RampTime,
    TopSpeed,
    WheelDiameter,
    check_rising,
)


def _check_bounded(max_force: float) -> None:
    if max_force == float("inf"):
        raise ValueError("`max_force` of a drive must be finite")


class CurveDrive(Variant, frozen=True, kw_only=True, tag="Curve"):
    """Effort read from a table."""

    force: Annotated[Points, About("effort at full handle by speed in km/h", "N")]
    v_max: TopSpeed
    brake: Annotated[Points, About("dynamic brake by speed in km/h", "N")] = ()
    ramp_time: RampTime = 2.0

    def __post_init__(self) -> None:
        check_rising("force", self.force)
        check_rising("brake", self.brake)


class TapChanger(Variant, frozen=True, kw_only=True):
    """Notches of voltage, on series motors if they are described."""

    steps: Annotated[int, About("number of notches", at_least=1)]
    max_force: MaxForce
    max_power: MaxPower
    v_max: TopSpeed
    step_time: Annotated[float, About("time per notch", "s", at_least=0)]
    motor: Annotated[
        SeriesMotor | None, About("without it, effort is proportional to the notch")
    ] = None
    starter: Annotated[Starter | None, About("resistors and groupings; needs `motor`")] = None
    dynamic_brake: Annotated[DynamicBrake | None, About("electric brake")] = None

    def __post_init__(self) -> None:
        if self.motor is None:
            _check_bounded(self.max_force)


class Converter(Variant, frozen=True, kw_only=True):
    """A three-phase drive."""

    max_force: MaxForce
    max_power: MaxPower
    v_max: TopSpeed
    brake_force: Annotated[float, About("largest force of the electric brake", "N", at_least=0)]
    brake_power: Annotated[float, About("its largest power", "W", at_least=0, infinite=True)]
    ramp_time: RampTime
    v_pullout: Annotated[
        float, About("power falls as 1/v above it; 0 = never", "km/h", at_least=0)
    ] = 0.0
    regenerative: Annotated[bool, About("the brake feeds the line and needs it")] = False
    brake_fade_kmh: FadeSpeed = 0.0
    motor: Annotated[AsyncMotor | None, About("the motors; replaces `v_pullout`")] = None

    def __post_init__(self) -> None:
        if self.motor is None:
            _check_bounded(self.max_force)


class Diesel(Variant, frozen=True, kw_only=True):
    """A diesel engine with the first present of transmission, generator, gearbox and pump."""

    max_force: MaxForce
    max_power: MaxPower
    v_max: TopSpeed
    ramp_time: RampTime
    start_time: Annotated[float, About("cranking until the engine fires", "s", at_least=0)]
    engine: Annotated[
        Engine | None, About("without it, effort follows `max_force` and `max_power`")
    ] = None
    transmission: Annotated[Transmission | None, About("hydraulic transmission")] = None
    electric: Annotated[DieselElectric | None, About("generator and traction motors")] = None
    gearbox: Annotated[Gearbox | None, About("mechanical gearbox")] = None
    hydrostatic: Annotated[Hydrostatic | None, About("hydrostatic drive")] = None
    hydrodynamic_brake: Annotated[Retarder | None, About("retarder")] = None
    dynamic_brake: Annotated[DynamicBrake | None, About("electric brake")] = None

    def __post_init__(self) -> None:
        if not (
            self.engine and (self.transmission or self.electric or self.gearbox or self.hydrostatic)
        ):
            _check_bounded(self.max_force)


class SteamLoco(Spec, frozen=True, kw_only=True):
    """Boiler, fire, cylinders and tender."""

    boiler_water: Annotated[float, About("water space", "l", above=0)]
    boiler_steam: Annotated[float, About("steam space", "l", above=0)]
    working_pressure: Annotated[float, About("normal boiler pressure", "bar", above=0)]
    safety_valve: Annotated[float, About("blows off above it", "bar", above=0)]
    heating_surface: Annotated[float, About("evaporating surface", "m²", above=0)]
    superheater: Annotated[bool, About("the steam is superheated")] = False
    grate_area: Annotated[float, About("area of the grate", "m²", above=0)]
    grate_capacity: Annotated[float, About("most coal that the grate holds", "kg", above=0)]
    burn_rate: Annotated[float, About("coal burnt at full draught", "kg/(m²·s)", above=0)]
    blower_draught: Annotated[
        float, About("share of full draught that the blower makes", at_least=0, at_most=1)
    ]
    cylinders: Annotated[int, About("number of cylinders", at_least=1)]
    bore: Annotated[float, About("diameter of a cylinder", "m", above=0)]
    stroke: Annotated[float, About("travel of a piston", "m", above=0)]
    wheel_diameter: WheelDiameter
    max_cutoff: Annotated[
        float, About("longest admission, as share of the stroke", above=0, at_most=1)
    ]
    back_pressure: Annotated[float, About("absolute pressure of the exhaust", "bar", at_least=0)]
    efficiency: Efficiency
    injector_rate: Annotated[float, About("feed of each of the two injectors", "l/s", at_least=0)]
    tender_water: Annotated[float, About("water carried", "l", at_least=0)]
    tender_coal: Annotated[float, About("coal carried", "kg", at_least=0)]
    shovel_mass: Annotated[float, About("one shovelful", "kg", above=0)]


class Steam(Variant, frozen=True, kw_only=True):
    """A steam locomotive."""

    loco: Annotated[SteamLoco, About("the machine")]
    v_max: TopSpeed


Traction = CurveDrive | TapChanger | Converter | Diesel | Steam


class DriveMode(IntEnum):
    """Drives of one mode work together; the cab's power source switch picks the mode."""

    Electric = 0
    Diesel = 1
    Steam = 2


class Drive(Spec, frozen=True, kw_only=True):
    """One of up to four drives of a vehicle."""

    traction: Annotated[Traction, About("the machinery")]
    mode: Annotated[DriveMode, About("the power source that selects it")] = DriveMode.Electric
    throttle: Annotated[
        int, About("0 = the power controller; 1 to 3 = a handle of its own", at_least=0)
    ] = 0
    name: Annotated[str, About("label")] = ""


def drive_of(traction: Traction) -> Drive:
    """A drive in the mode that its machinery implies."""
    modes = {Diesel: DriveMode.Diesel, Steam: DriveMode.Steam}
    return Drive(traction=traction, mode=modes.get(type(traction), DriveMode.Electric))
