"""A powered vehicle's step: which of its drives may work, and what they give together."""

from railsim.jit import Table, kernel
from railsim.sim_core.arithmetic import Point, approach
from railsim.sim_core.drives.diesel import run_diesel, start_or_stop
from railsim.sim_core.drives.electric import run_stepless, run_tap_changer
from railsim.sim_core.drives.motors import derating, heat_motors, run_dynamic_brakes
from railsim.sim_core.drives.records import DriveState, DriveType, Machinery, TractionBlock
from railsim.sim_core.drives.steam import AUXILIARIES_NEED_BAR, run_steam
from railsim.sim_core.drives.supply import CRANKING_NEEDS_CHARGE
from railsim.sim_core.records import TrainState, VehicleState, VehicleType
from railsim.sim_core.units import STEP


@kernel
def _fault(drive: DriveState, kind: DriveType, vehicle: VehicleState) -> int:
    """Why the machinery cannot pull, as a `TractionBlock`."""
    supply = vehicle.supply
    if kind.machinery == Machinery.Steam:
        low = drive.boiler.pressure < AUXILIARIES_NEED_BAR / 2
        return TractionBlock.LowSteam.value if low else TractionBlock.None_.value
    if not supply.live or not (kind.has_engine or supply.main_switch):
        return supply.fault
    if kind.has_engine and not drive.running:
        flat = supply.charge < CRANKING_NEEDS_CHARGE and drive.cranking == 0.0
        return TractionBlock.BatteryFlat.value if flat else TractionBlock.EngineStopped.value
    health = derating(kind.motor.thermal, drive.motor_temperature)
    health = min(health, derating(kind.tap.thermal, drive.resistor_temperature))
    return TractionBlock.Overheated.value if health < 0.05 else TractionBlock.None_.value


@kernel
def run_drives(
    train: TrainState,
    vehicle: VehicleState,
    vehicle_kind: VehicleType,
    drive_kinds: Table[DriveType],
    drives: Table[DriveState],
    points: Table[Point],
) -> None:
    cab, command, supply = train.cab, train.command, vehicle.supply
    has_mode = vehicle_kind.drive_modes >> cab.power_source & 1
    mode = cab.power_source if has_mode else vehicle_kind.first_mode
    wheel_speed = abs(vehicle.speed) + max(vehicle.slip, 0.0)
    train_block: int = command.block
    if train_block == 0 and vehicle.brake.pipe < vehicle_kind.brake.emergency_pressure:
        train_block = TractionBlock.EmergencyBrake.value

    blend = 0.0
    if vehicle_kind.brake.blends and vehicle.brake.automatic_force > 0.0:
        available = 0.0
        for index in range(vehicle_kind.drive_count):
            available += drives[vehicle.first_drive + index].brake_available
        blend = min(vehicle.brake.automatic_force / max(available, 1.0), 1.0)

    supply.generating, supply.cranking = supply.main_switch, False
    force = braking = 0.0
    reason = TractionBlock.OtherPowerSource.value
    for index in range(vehicle_kind.drive_count):
        drive = drives[vehicle.first_drive + index]
        kind = drive_kinds[vehicle_kind.first_drive + index]
        if kind.has_engine:
            start = cab.engine_start and supply.charge >= CRANKING_NEEDS_CHARGE
            start_or_stop(drive, kind.engine, start, cab.engine_stop or not supply.live)
            supply.cranking = supply.cranking or drive.cranking > 0.0
        selected = kind.mode == mode
        fault = _fault(drive, kind, vehicle)
        block = fault if fault != 0 else train_block
        if selected and reason != 0:
            reason = block

        handle = command.handle
        if kind.handle > 0:
            own = cab.throttle_1 if kind.handle == 1 else cab.throttle_2
            handle = cab.throttle_3 if kind.handle == 3 else own
        may_pull = selected and block == 0
        pull = max(handle, 0.0) if may_pull else 0.0
        if not may_pull and kind.machinery != Machinery.TapChanger:
            drive.level = 0.0
        if kind.machinery == Machinery.Table or kind.machinery == Machinery.Hyperbola:
            run_stepless(drive, kind, points, wheel_speed, pull)
            if drive.running:
                wanted = kind.engine.idle + drive.level * (kind.engine.rated - kind.engine.idle)
                drive.engine_speed = approach(drive.engine_speed, wanted, kind.engine.rated)
        elif kind.machinery == Machinery.TapChanger:
            run_tap_changer(drive, kind, points, wheel_speed, pull)
        elif kind.machinery == Machinery.Steam:
            run_steam(drive, kind.steam, cab, wheel_speed, pull)
            drive.running = drive.boiler.pressure >= AUXILIARIES_NEED_BAR
        else:
            run_diesel(drive, kind, points, wheel_speed, pull, cab.road_gear)
        if not may_pull or wheel_speed > kind.top_speed:
            drive.force = 0.0
        supply.generating = supply.generating or drive.running

        demand = max(-handle, 0.0) if cab.reverser > 0 else 0.0
        demand = max(demand, blend) if selected and pull == 0.0 else 0.0
        powered = drive.running if kind.has_engine else supply.main_switch
        works = selected and (
            powered if kind.brake.regenerative or kind.has_engine else supply.live
        )
        run_dynamic_brakes(drive, kind, points, abs(vehicle.speed), demand, works)
        if kind.brake.regenerative:
            train.recovered_energy += (
                min(drive.brake_force, vehicle.rail_braking) * wheel_speed * STEP
            )

        load = max(
            max(drive.level, drive.brake_level), max(kind.path.idle_blower, vehicle.logic_blower)
        )
        drive.blower = load if powered or drive.brake_level > 0.0 else 0.0
        if kind.motor.thermal.heat_capacity > 0.0:
            heat_motors(drive, kind.motor, wheel_speed)
        force += drive.force
        braking += drive.brake_force

    vehicle.traction, vehicle.dynamic_brake = force * command.direction, braking
    vehicle.block = reason
    vehicle.sanding = (cab.sanding or vehicle.logic_sanding) and vehicle_kind.sand_factor > 1.0
