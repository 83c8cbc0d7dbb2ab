"""The procedure that brings a cold train to life, through its levers alone."""

from railsim.sim_core.controls import Input
from railsim.sim_core.drives.records import TractionBlock
from railsim.sim_core.vehicle.drive import DriveMode
from railsim.sim_core.views.train import Train

_CHARGED_BAR = 6.0  # enough in the main reservoir to hold a spring brake off


def change_to_diesel(train: Train) -> None:
    """Select the engine of a dual-mode train that has no wire that it can use."""
    if train.traction_block in (TractionBlock.NoLineVoltage, TractionBlock.WrongSupply):
        drives = (drive for vehicle in train.vehicles for drive in vehicle.spec.fitted_drives)
        if any(drive.mode == DriveMode.Diesel for drive in drives):
            train.set_control(Input.PowerSource, DriveMode.Diesel / max(DriveMode))


def start_up(train: Train) -> bool:
    """Take the next step of the procedure; call it every tick until it returns True.

    Battery; pantograph and main switch, or the engine; compressor; and last the parking brake,
    which leaves the train held by whatever the brake valve is set to.
    """
    powered = [vehicle for vehicle in train.vehicles if vehicle.spec.fitted_drives]
    if not train.cab.battery:
        train.set_control(Input.Battery, 1)
        return False

    engines = [drive for vehicle in powered for drive in vehicle.drives if drive.has_engine]
    waiting = [drive for drive in engines if not drive.engine_running]
    train.set_control(Input.EngineStart, any(not drive.engine_cranking for drive in waiting))
    electric = [vehicle for vehicle in powered if vehicle.has_pantograph]
    if electric:
        train.set_control(Input.Pantograph, 1)
        if not train.cab.main_switch:
            train.set_control(Input.MainSwitch, all(each.pantograph == 1 for each in electric))
            return False
        # A dual-mode train away from the wire goes on without it.
        if not engines and not any(vehicle.main_switch for vehicle in electric):
            return False
        change_to_diesel(train)
    if waiting:
        return False

    train.set_control(Input.Compressor, 1)
    with_reservoir = [vehicle for vehicle in powered if vehicle.spec.brake.main_volume]
    if any(vehicle.main_reservoir_pressure < _CHARGED_BAR for vehicle in with_reservoir):
        return False
    train.set_control(Input.ParkingBrake, 0)
    return all(vehicle.parking_brake == 0 or vehicle.hand_brake for vehicle in powered)
