"""What a scenario's triggers ask about one train."""

import math
from collections.abc import Callable
from typing import TYPE_CHECKING

from railsim.sim_core.motion.track import NOWHERE
from railsim.sim_core.operations import spec
from railsim.sim_core.protection.indicators import Lamp
from railsim.sim_core.units import KMH

if TYPE_CHECKING:
    from railsim.sim_core.simulation import Simulation
    from railsim.sim_core.views.train import Train

_STANDING_SPEED = 0.5 * KMH


def _gap(train: "Train") -> float:
    ends = (train.record.front, train.record.rear)
    return min((end.gap for end in ends if end.facing_end != NOWHERE), default=math.inf)


_READINGS: dict[spec.Quantity, Callable[["Train"], float]] = {
    spec.Quantity.BrakePipe: lambda train: train.cab_vehicle.pipe_pressure,
    spec.Quantity.MainReservoir: lambda train: train.cab_vehicle.main_reservoir_pressure,
    spec.Quantity.Cylinder: lambda train: max(each.cylinder_pressure for each in train.vehicles),
    spec.Quantity.Pantograph: lambda train: max(each.pantograph for each in train.vehicles),
    spec.Quantity.Doors: lambda train: max(max(v.door_left, v.door_right) for v in train.vehicles),
    spec.Quantity.Vehicles: lambda train: train.record.vehicle_count,
    spec.Quantity.Gap: _gap,
}


def train_test(trigger: spec.Trigger, simulation: "Simulation") -> Callable[["Train"], bool]:
    """The test of a trigger that names a train, which must be in service."""
    match trigger:
        case spec.SpeedAbove(_, kmh):
            return lambda train: abs(train.speed) > kmh * KMH
        case spec.SpeedBelow(_, kmh):
            return lambda train: abs(train.speed) < kmh * KMH
        case spec.ForcedBrake(_, ()):
            return lambda train: train.record.protection.emergency_brake
        case spec.ForcedBrake(_, causes):
            return lambda train: (now := train.protection.cause) is not None and now.cause in causes
        case spec.Lever(_, control, low, high):
            return lambda train: low <= train.control(control) <= high
        case spec.Reading(_, quantity, low, high):
            return lambda train: low <= _READINGS[quantity](train) <= high
        case spec.LampLit(_, lamp):
            return lambda train: train.protection.lamps.get(lamp, Lamp.Off) != Lamp.Off
        case spec.TrainPast() | spec.TrainStopped() | spec.MustBrake():
            if trigger.edge < len(simulation.railway.network.edges):
                return lambda train: _is_there(trigger, train, simulation)
    return lambda _: False


def _is_there(
    place: spec.TrainPast | spec.TrainStopped | spec.MustBrake,
    train: "Train",
    simulation: "Simulation",
) -> bool:
    if train.index not in simulation.interlocking.trains_on(place.edge):
        return False
    lead, speed = train.lead_point, abs(train.speed)
    if lead.edge != place.edge:
        return False
    beyond = (lead.s - place.s) * lead.direction
    if isinstance(place, spec.TrainPast):
        return beyond >= 0
    if isinstance(place, spec.TrainStopped):
        return speed < _STANDING_SPEED and abs(beyond) <= place.radius
    needed = speed * place.reaction + speed**2 / (2 * place.deceleration)
    return speed >= _STANDING_SPEED and -beyond * math.copysign(1, train.speed) <= needed
