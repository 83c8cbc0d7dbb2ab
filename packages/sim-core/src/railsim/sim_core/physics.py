"""Physics by a few numbers, for games and experiments that have no vehicle files."""

from typing import Annotated, Final

import numpy as np

from railsim.schema import About, InputError, Spec
from railsim.sim_core.units import AIR_DENSITY, GRAVITY, KMH
from railsim.sim_core.vehicle.brake import Brake, CustomFriction
from railsim.sim_core.vehicle.drive import CurveDrive, Drive
from railsim.sim_core.vehicle.electric import PowerSupply
from railsim.sim_core.vehicle.spec import Coupler, Davis, SlipProtection, VehicleSpec

_TOP_SPEED_KMH: Final = 160.0
_EFFORT_POINTS: Final = 33


def _require(name: str, value: float, low: float, high: float) -> None:
    if not low <= value <= high:
        raise InputError(f"`{name}` must be from {low:g} to {high:g}, not {value:g}")


class Environment(Spec, frozen=True, kw_only=True):
    """The planet that a simulation runs on. A vehicle's figures are those for the Earth."""

    gravity: Annotated[float, About("acts on slopes, curves, rolling and grip", "m/s²")] = GRAVITY
    air_density: Annotated[float, About("scales the air's resistance", "kg/m³")] = AIR_DENSITY
    grip: Annotated[float, About("factor on the friction between wheel and rail")] = 1.0

    def __post_init__(self) -> None:
        _require("gravity", self.gravity, 0.01, 100)
        _require("air_density", self.air_density, 0, 100)
        _require("grip", self.grip, 0.01, 100)


EARTH: Final = Environment()


def plain_vehicle(
    name: str = "Wagon",
    *,
    mass: float = 25_000.0,
    bogie_spacing: float = 9.0,
    coupling_distance: float = 5.0,
    rolling_friction: float = 0.0015,
    kinetic_friction: float = 15.0,
    drag_area: float = 1.5,
    braking: float = 0.8,
    tractive_effort: float = 0.0,
    power: float = 2e6,
) -> VehicleSpec:
    """A wagon, or with a `tractive_effort` in N a locomotive of that `power` in W.

    `coupling_distance` is from its bogie to the nearest one of a like neighbour. The resistance is
    `rolling_friction` times its weight, `kinetic_friction` in N for each m/s, and that of the air
    on its `drag_area` in m². Its full service brake gives it `braking` in m/s².
    """
    _require("mass", mass, 10, 1e8)
    _require("bogie_spacing", bogie_spacing, 0.5, 500)
    _require("coupling_distance", coupling_distance, 0.5, 500)
    _require("rolling_friction", rolling_friction, 0, 1)
    _require("kinetic_friction", kinetic_friction, 0, 1e6)
    _require("drag_area", drag_area, 0, 1e4)
    _require("braking", braking, 0, 100)
    _require("tractive_effort", tractive_effort, 0, 1e8)
    _require("power", power, 1, 1e10)
    is_powered = tractive_effort > 0
    speeds = np.linspace(0, _TOP_SPEED_KMH, _EFFORT_POINTS).tolist()
    effort = tuple((kmh, min(tractive_effort, power / max(kmh * KMH, 1e-9))) for kmh in speeds)
    drive = Drive(traction=CurveDrive(force=effort, v_max=_TOP_SPEED_KMH))
    return VehicleSpec(
        name=name,
        length=bogie_spacing + coupling_distance,
        bogie_spacing=bogie_spacing,
        mass_empty=mass,
        rotating_mass_factor=0.0,
        davis=Davis(a=rolling_friction * mass * GRAVITY, b=kinetic_friction, c=0.0),
        cw_a=drag_area,
        brake=Brake(
            kind=CustomFriction(((0.0, 0.35), (_TOP_SPEED_KMH, 0.35))),
            # By the usual rule, 100 % of braked weight give about 1 m/s².
            brake_weight=braking * mass / 1000,
            max_force=braking * mass,
            max_cylinder=3.8,
            cylinder_to_reservoir=0.3,
            has_direct=is_powered,
            main_volume=800.0 * is_powered,
            compressor_delivery=2400.0 * is_powered,
        ),
        coupler=Coupler(
            slack=0.02,
            draw_stiffness=3e6,
            buffer_stiffness=8e6,
            damping=1.2e5,
            breaking_force=float("inf"),
        ),
        drives=(drive,) if is_powered else (),
        # Its own source of current, so that it needs no wire.
        supply=PowerSupply(source_voltage=15_000.0),
        slip_protection=SlipProtection.CreepControl,
    )
