"""Door control: TB0, TAV and the train bus."""

from typing import Final

from railsim.jit import Table, kernel
from railsim.sim_core.arithmetic import approach
from railsim.sim_core.records import TrainState, VehicleState, VehicleType
from railsim.sim_core.units import KMH, STEP
from railsim.sim_core.vehicle.spec import DoorControl

BUS_START_TIME: Final = 3.0  # s
_BUS_DELAY: Final = 0.025  # s for each vehicle from the cab
_RELEASE_SPEED: Final = 0.5 * KMH
_OPENING_DELAY: Final = 1.0  # s
_TRAVEL_RATE: Final = 0.5  # 1/s
_SELF_CLOSING_AFTER: Final = 20.0  # s


@kernel
def work_doors(train: TrainState, vehicles: Table[VehicleState], kinds: Table[VehicleType]) -> None:
    doors, cab = train.doors, train.cab
    if doors.bus_start > 0.0:
        doors.bus_start -= STEP
        return
    asked = cab.door_release_left or cab.door_release_right
    if not asked and not doors.unlocked:
        return

    cab_vehicle = vehicles[train.cab_vehicle]
    control = kinds[cab_vehicle.kind].door_control
    left, right = doors.released_left, doors.released_right
    doors.since_command += STEP
    closes_itself = control != DoorControl.Tb0 and doors.since_command > _SELF_CLOSING_AFTER
    if cab.door_close or closes_itself:
        left = right = False
    if (
        asked
        and not cab.door_close
        and abs(train.speed) <= _RELEASE_SPEED
        and train.sensors.powered
    ):
        ahead = train.cab_direction > 0.0
        left = left or (cab.door_release_left if ahead else cab.door_release_right)
        right = right or (cab.door_release_right if ahead else cab.door_release_left)
        if closes_itself:
            doors.since_command = 0.0
    if left != doors.released_left or right != doors.released_right:
        doors.released_left, doors.released_right, doors.since_command = left, right, 0.0

    doors.unlocked = left or right
    for index in range(train.first_vehicle, train.first_vehicle + train.vehicle_count):
        vehicle = vehicles[index]
        if not kinds[vehicle.kind].has_doors:
            continue
        waited = doors.since_command
        if control == DoorControl.UicWtb:
            waited -= _BUS_DELAY * abs(index - train.cab_vehicle)
        if waited >= (_OPENING_DELAY if left else 0.0):
            vehicle.door_left = approach(vehicle.door_left, 1.0 if left else 0.0, _TRAVEL_RATE)
        if waited >= (_OPENING_DELAY if right else 0.0):
            vehicle.door_right = approach(vehicle.door_right, 1.0 if right else 0.0, _TRAVEL_RATE)
        doors.unlocked = doors.unlocked or vehicle.door_left > 0.0 or vehicle.door_right > 0.0
