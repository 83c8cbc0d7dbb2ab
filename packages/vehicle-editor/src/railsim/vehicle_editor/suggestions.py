"""Standard values for what a data sheet seldom states."""

from msgspec.structs import replace

from railsim.sim_core import VehicleSpec
from railsim.sim_core.brakes.estimate import stopping_distances
from railsim.sim_core.units import GRAVITY
from railsim.sim_core.vehicle.drive import Diesel

_ROLLING_SHARE = 0.002  # of the weight, for roller bearings on steel rails
_MOST_BRAKE_FORCE = 5.0  # N for each kg, far beyond adhesion


def rolling_resistance(spec: VehicleSpec) -> float:
    return float(round(spec.mass_empty * GRAVITY * _ROLLING_SHARE, -1))


def rotating_mass_factor(spec: VehicleSpec) -> float:
    """The middle of the usual range for its kind."""
    if not spec.fitted_drives:
        return 0.075 if spec.passenger_doors else 0.09
    traction = spec.fitted_drives[0].traction
    return 0.125 if isinstance(traction, Diesel) and not traction.electric else 0.2


def drag_area(spec: VehicleSpec) -> float:
    """In m². A vehicle that leads takes the head wind; one in the train mostly skin friction."""
    return round((7.0 if spec.fitted_drives else 0.5) + 0.04 * spec.length, 1)


def brake_force(spec: VehicleSpec) -> float:
    """The force at the wheels with which it stops as its braked weight promises."""
    low, high = 0.0, _MOST_BRAKE_FORCE * (spec.mass_empty + spec.max_payload)
    for _ in range(16):
        force = (low + high) / 2
        tried = replace(spec, brake=replace(spec.brake, max_force=force))
        achieved, promised = stopping_distances(tried)
        low, high = (force, high) if achieved > promised else (low, force)
    return float(round(high, -2))
