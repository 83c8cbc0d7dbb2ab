"""The quantities that sound tables and display widgets name, in the units of vehicle files."""

from collections.abc import Callable

from railsim.sim_core.controls import Input
from railsim.sim_core.protection.records import Alert, SifaStage
from railsim.sim_core.units import KMH
from railsim.sim_core.vehicle.sound import ControlQuantity, Quantity
from railsim.sim_core.views.drive import DriveUnit
from railsim.sim_core.views.train import Train
from railsim.sim_core.views.vehicle import Vehicle


def _of_the_drive(read: Callable[[DriveUnit], float]) -> Callable[[Train, Vehicle], float]:
    return lambda _, vehicle: read(drives[0]) if (drives := vehicle.drives) else 0.0


def _in_the_cab(read: Callable[[Train], float]) -> Callable[[Train, Vehicle], float]:
    return lambda train, vehicle: read(train) * (vehicle.index == train.cab_vehicle.index)


def _is_the_sifa(train: Train) -> bool:
    protection = train.protection
    return protection.alert == Alert.Horn or protection.record.sifa.stage == SifaStage.Braking


_READERS: dict[Quantity, Callable[[Train, Vehicle], float]] = {
    Quantity.Speed: lambda _, vehicle: abs(vehicle.speed) / KMH,
    Quantity.Distance: lambda _, vehicle: abs(vehicle.distance),
    Quantity.EngineRpm: _of_the_drive(lambda drive: drive.engine_rpm),
    Quantity.TapChangerStep: _of_the_drive(lambda drive: drive.notch),
    Quantity.Circuit: _of_the_drive(lambda drive: drive.gear),
    Quantity.TractiveEffort: lambda _, vehicle: abs(vehicle.tractive_effort) / 1000,
    Quantity.BrakeEffort: lambda _, vehicle: abs(vehicle.brake_force) / 1000,
    Quantity.DynamicBrake: lambda _, vehicle: abs(vehicle.dynamic_brake_force) / 1000,
    Quantity.BrakePipe: lambda _, vehicle: vehicle.pipe_pressure,
    Quantity.BrakeCylinder: lambda _, vehicle: vehicle.cylinder_pressure,
    Quantity.MainReservoir: lambda _, vehicle: vehicle.main_reservoir_pressure,
    Quantity.Slip: lambda _, vehicle: abs(vehicle.slip),
    Quantity.Throttle: lambda train, _: train.cab.throttle,
    Quantity.Pantograph: lambda _, vehicle: vehicle.pantograph,
    Quantity.Doors: lambda _, vehicle: max(vehicle.door_left, vehicle.door_right),
    Quantity.MainSwitch: lambda _, vehicle: vehicle.main_switch,
    Quantity.Compressor: lambda _, vehicle: vehicle.compressor,
    Quantity.Horn: _in_the_cab(lambda train: train.cab.horn),
    Quantity.Alert: _in_the_cab(lambda train: train.protection.alert != Alert.Silent),
    Quantity.VigilanceAlert: _in_the_cab(_is_the_sifa),
    Quantity.ProtectionAlert: _in_the_cab(
        lambda train: train.protection.alert != Alert.Silent and not _is_the_sifa(train)
    ),
}


def read_quantity(quantity: Quantity | ControlQuantity, train: Train, vehicle: Vehicle) -> float:
    """The vehicle alone does not know `AirFlow`, `Rain` or `Thunder`, 0, nor `Roughness`, 1."""
    if isinstance(quantity, ControlQuantity):
        control = quantity.control
        return train.control(control if isinstance(control, Input) else control.input)
    read = _READERS.get(quantity)
    return float(read(train, vehicle) if read else quantity == Quantity.Roughness)
