"""Joining two trains into one, and parting one into two."""

from railsim.sim_core import formation
from railsim.sim_core.controls import VALVE_FULL_SERVICE
from railsim.sim_core.doors import BUS_START_TIME
from railsim.sim_core.formation import extent, rows_of
from railsim.sim_core.motion.track import NOWHERE, position_of
from railsim.sim_core.packing import Tables
from railsim.sim_core.records import TrainState
from railsim.sim_core.vehicle.spec import DoorControl
from railsim.track_model import Network, Switches


def part(
    network: Network, switches: Switches, tables: Tables, number: int, new_number: int, after: int
) -> None:
    """Part a train behind its vehicle `after`. The half without the driver becomes the new train.

    The angle cocks stay as they are, so both halves blow off until somebody closes them.
    """
    train, new = tables.trains.rows[number], tables.trains.rows[new_number]
    first, count = train.first_vehicle, train.vehicle_count
    front = position_of(train.front.cursor)
    joint = tables.vehicles.rows[first + after].joint
    ahead, behind = (train, new) if train.cab_vehicle <= first + after else (new, train)
    ahead.first_vehicle, ahead.vehicle_count = first, after + 1
    behind.first_vehicle, behind.vehicle_count = first + after + 1, count - after - 1
    second_front = network.advance(front, -extent(tables, ahead) - joint.stretch, switches)
    joint.stretch, joint.force, joint.lasting_push, joint.broken = 0.0, 0.0, 0.0, False
    for half, position in ((ahead, front), (behind, second_front)):
        track = list(network.walk(position.reversed(), extent(tables, half), switches))
        formation.place_train(tables, half, track)

    new.in_service, new.moving, new.speed, new.doors = True, train.moving, train.speed, train.doors
    left, driven = new.cab, train.cab
    formation.rest_levers(left, prepared=driven.battery)
    left.pantograph, left.main_switch = driven.pantograph, driven.main_switch
    left.brake_valve, left.power_source = VALVE_FULL_SERVICE, driven.power_source
    formation.take_cab(tables, new, prepared=True)
    _consist_changed(tables, train, new)


def join(
    network: Network, switches: Switches, tables: Tables, end: int, other_end: int, gap: float
) -> None:
    """Couple two train ends. The other train is drawn up, turned if need be, and left empty."""
    train, other = tables.trains.rows[end // 2], tables.trains.rows[other_end // 2]
    at_front = end % 2 == 0
    if other_end % 2 == end % 2:
        _turn(tables, other)
    ahead, behind = (other, train) if at_front else (train, other)
    last, next_one = rows_of(tables, ahead)[-1], rows_of(tables, behind)[0]
    last.joint.stretch = min(gap, 0.0)
    last.brake.setting.rear_cock_open = next_one.brake.setting.front_cock_open = True

    front = position_of(train.front.cursor)
    if at_front:
        front = network.advance(front, extent(tables, other) + last.joint.stretch, switches)
    _move_behind(tables, ahead, behind)
    train.first_vehicle = ahead.first_vehicle
    train.vehicle_count += other.vehicle_count
    other.vehicle_count, other.in_service, other.moving, other.speed = 0, False, False, 0.0
    track = list(network.walk(front.reversed(), extent(tables, train), switches))
    formation.place_train(tables, train, track)
    _consist_changed(tables, train)


def _turn(tables: Tables, train: TrainState) -> None:
    """Count a train's vehicles from its other end. Where they stand is worked out afterwards."""
    stretches = [vehicle.joint.stretch for vehicle in rows_of(tables, train)[:-1]]
    first = train.first_vehicle
    tables.reorder_vehicles(first, range(first, first + train.vehicle_count)[::-1])
    for vehicle, stretch in zip(rows_of(tables, train), [*stretches[::-1], 0.0], strict=True):
        setting = vehicle.brake.setting
        vehicle.reversed, vehicle.joint.stretch = not vehicle.reversed, stretch
        vehicle.speed, vehicle.distance = -vehicle.speed, -vehicle.distance
        vehicle.door_left, vehicle.door_right = vehicle.door_right, vehicle.door_left
        front_open, rear_open = setting.front_cock_open, setting.rear_cock_open
        setting.front_cock_open, setting.rear_cock_open = rear_open, front_open
        vehicle.brake.hose_flow = 0.0


def _move_behind(tables: Tables, ahead: TrainState, behind: TrainState) -> None:
    """Put the rows of one train right after those of another, as the step needs them."""
    moved = range(behind.first_vehicle, behind.first_vehicle + behind.vehicle_count)
    order = [row for row in range(tables.vehicles.count) if row not in moved]
    gap = order.index(ahead.first_vehicle) + ahead.vehicle_count
    order[gap:gap] = moved
    tables.reorder_vehicles(0, order)
    new_row = {old: new for new, old in enumerate(order)}
    for number in range(tables.trains.count):
        train = tables.trains.rows[number]
        train.first_vehicle = new_row[train.first_vehicle]
        train.cab_vehicle = new_row[train.cab_vehicle]
        train.valve.air_source = new_row[train.valve.air_source]


def _consist_changed(tables: Tables, *trains: TrainState) -> None:
    for train in trains:
        formation.refresh_train(tables, train)
        if tables.specs[tables.vehicles.rows[train.cab_vehicle].kind].doors == DoorControl.UicWtb:
            train.doors.bus_start = BUS_START_TIME
        train.doors.unlocked = train.doors.fitted and (
            train.doors.unlocked
            or any(row.door_left or row.door_right for row in rows_of(tables, train))
        )
    forget_contacts(tables)


def forget_contacts(tables: Tables, only_of: int | None = None) -> None:
    """Unpair train ends; the next tick finds those that still face each other."""
    for number in range(tables.trains.count):
        train = tables.trains.rows[number]
        for end in (train.front, train.rear):
            if only_of is None or only_of in (number, end.facing_end // 2):
                end.facing_end, end.push = NOWHERE, 0.0
