"""Making trains up: placing them on the track, and connecting their vehicles."""

import math
from collections import ChainMap
from collections.abc import Sequence
from typing import Final, cast

from railsim.jit import new_record
from railsim.schema import InputError
from railsim.sim_core.brakes.cylinder import apply_friction
from railsim.sim_core.brakes.packing import charge_brake, hose_conductance
from railsim.sim_core.brakes.records import BrakeState
from railsim.sim_core.controls import VALVE_FULL_SERVICE, VALVE_RELEASE, Cab, Input, move_control
from railsim.sim_core.motion.track import NOWHERE, Cursor, put_cursor
from railsim.sim_core.motion.travel import survey_track
from railsim.sim_core.packing import Tables, first_mode
from railsim.sim_core.protection import GermanSafety, fit_protection, set_train_data
from railsim.sim_core.records import Command, Doors, TrainState, VehicleState
from railsim.sim_core.units import KMH, STEP
from railsim.sim_core.vehicle.brake import BrakePosition
from railsim.sim_core.vehicle.spec import DoorControl, VehicleSpec
from railsim.track_model import EdgeEnd, Network, Stretch, Switches, SwitchPosition, TrackPosition

MAX_VEHICLES: Final = 256
_TYPICAL_SHARE_OF_TOP_SPEED = 0.7  # half of a braking distance lies above this share of the speed


def rows_of(tables: Tables, train: TrainState) -> list[VehicleState]:
    first = train.first_vehicle
    return [tables.vehicles.rows[index] for index in range(first, first + train.vehicle_count)]


def specs_of(tables: Tables, train: TrainState) -> list[VehicleSpec]:
    return [tables.specs[vehicle.kind] for vehicle in rows_of(tables, train)]


def track_behind(
    network: Network, lying: Switches, front: TrackPosition, length: float
) -> tuple[list[Stretch], dict[int, SwitchPosition]]:
    """The track under a train, and how the switches on it must lie. Short where the track ends."""
    needed: dict[int, SwitchPosition] = {}
    while True:
        stretches = list(
            network.walk(
                front.reversed(), length, ChainMap(needed, cast(dict[int, SwitchPosition], lying))
            )
        )
        last = stretches[-1]
        end = EdgeEnd(last.edge, last.direction > 0)
        branches, node = network.branches(end), network.node_at(end)
        reached = last.offset + last.length >= length - 1e-6
        if reached or not branches or node in needed:
            return stretches, needed
        needed[node] = branches[0][1] or SwitchPosition.Straight


def _behind(stretches: Sequence[Stretch], distance: float) -> TrackPosition:
    stretch = next(
        (each for each in stretches if each.offset + each.length >= distance), stretches[-1]
    )
    into = min(distance - stretch.offset, stretch.length)
    return TrackPosition(stretch.edge, stretch.start + into * stretch.direction, -stretch.direction)


def check_place(network: Network, front: TrackPosition) -> None:
    if not 0 <= front.edge < len(network.edges):
        raise InputError(f"the line has no edge {front.edge}; its last is {len(network.edges) - 1}")
    length = network.edges[front.edge].length
    if not 0 <= front.s <= length:
        raise InputError(f"{front.s:g} m is not on edge {front.edge}, which is {length:g} m long")
    if front.direction not in (1, -1):
        raise InputError(f"a direction is 1 or -1, not {front.direction}")


def place_train(tables: Tables, train: TrainState, stretches: Sequence[Stretch]) -> None:
    """Stand a train on that track, with its couplings as they are."""

    def put(cursor: Cursor, distance: float) -> None:
        put_cursor(cursor, tables.spans, tables.links, _behind(stretches, distance))

    put(train.front.cursor, 0.0)
    distance = 0.0
    for vehicle, spec in zip(rows_of(tables, train), specs_of(tables, train), strict=True):
        put(vehicle.cursor, distance + spec.length / 2)
        distance += spec.length + vehicle.joint.stretch
    put(train.rear.cursor, extent(tables, train))


def rest_levers(cab: Cab, *, prepared: bool) -> None:
    """The desk as a driver finds it, with the brake applied."""
    for control in Input:
        move_control(cab, control, 0.0)
    cab.throttle = cab.throttle_1 = cab.throttle_2 = cab.throttle_3 = 0.0
    cab.battery = cab.pantograph = cab.main_switch = cab.compressor = prepared
    cab.headlights = cab.road_gear = cab.auto_cutoff = cab.auto_fireman = True
    cab.cutoff = cab.damper = 1.0
    cab.reverser, cab.brake_valve = 0, VALVE_FULL_SERVICE


def prepare_train(tables: Tables, train: TrainState, *, prepared: bool, speed: float) -> None:
    """Set the levers, the air and the speed of a train that is being put on the line."""
    rows, specs = rows_of(tables, train), specs_of(tables, train)
    standing = speed == 0
    train.in_service, train.speed, train.moving = True, speed, not standing
    train.acceleration = train.neutral_section = 0.0
    train.doors, train.command = new_record(Doors), new_record(Command)
    cab = train.cab
    rest_levers(cab, prepared=prepared)
    cab.parking_brake = not prepared and standing
    if not standing:
        cab.brake_valve, cab.reverser = VALVE_RELEASE, int(math.copysign(1, speed))
    cab.power_source = first_mode(next((spec for spec in specs if spec.fitted_drives), specs[0]))
    for place, (vehicle, spec) in enumerate(zip(rows, specs, strict=True)):
        tables.switch_on(vehicle, prepared=prepared)
        vehicle.speed = speed
        vehicle.door_left = vehicle.door_right = vehicle.brake.cancelled_drop = 0.0
        charge_brake(vehicle.brake, tables.kinds.rows[vehicle.kind].brake, applied=standing)
        obeys = spec.brake.spring_parking or place == 0
        vehicle.brake.parking = float(cab.parking_brake and obeys and spec.brake.parking_force > 0)
        vehicle.brake.setting.front_cock_open = place > 0
        vehicle.brake.setting.rear_cock_open = place < len(rows) - 1
    train.front.facing_end = train.rear.facing_end = NOWHERE
    train.sensors.powered = prepared
    take_cab(tables, train, prepared=prepared, place=0)


def has_cab(spec: VehicleSpec) -> bool:
    drawn = spec.model is not None and spec.model.cab is not None
    return bool(spec.fitted_drives) or isinstance(spec.safety, GermanSafety) or drawn


def take_cab(
    tables: Tables, train: TrainState, *, prepared: bool, place: int | None = None
) -> None:
    """Seat the driver at `place`, or in the outermost cab that looks the way `rear_cab` says."""
    specs = specs_of(tables, train)
    if place is None:
        cabs = [index for index, spec in enumerate(specs) if has_cab(spec)] or [0]
        place = cabs[-1] if train.cab.rear_cab else cabs[0]
    train.cab_vehicle = train.first_vehicle + place
    train.cab_direction = -1.0 if train.cab.rear_cab else 1.0
    train.valve.equalising = tables.vehicles.rows[train.cab_vehicle].brake.pipe
    safety = specs[place].safety
    if isinstance(safety, GermanSafety):
        train.cab.train_type = safety.train_type
    fit_protection(train.protection, specs[place], prepared=prepared, moving=train.moving)
    refresh_train(tables, train)


def refresh_train(tables: Tables, train: TrainState) -> None:
    """Work out all that follows from which vehicles a train has, and how they are set and laden."""
    rows, specs = rows_of(tables, train), specs_of(tables, train)
    train.inertia = sum(vehicle.inertia for vehicle in rows)
    train.has_logic = any(spec.signal.outputs for spec in specs)
    cab_place = train.cab_vehicle - train.first_vehicle
    # The train protection reads the track at the end that is nearer to the cab.
    off_centre = 2 * cab_place + 1 - len(specs)
    train.sensor_at_front = off_centre < 0 if off_centre else train.cab_direction > 0
    train.resting_steps = 0
    controlled = specs[cab_place].doors != DoorControl.None_
    train.doors.fitted = controlled and any(spec.passenger_doors for spec in specs)
    train.valve.fitted = any(has_cab(spec) or spec.brake.main_volume for spec in specs)

    def as_air_source(place: int) -> tuple[bool, bool, int]:
        brake = specs[place].brake
        return not brake.main_volume, not brake.compressor_delivery, abs(place - cab_place)

    train.valve.air_source = train.first_vehicle + min(range(len(specs)), key=as_air_source)
    _join_couplings(rows, specs)
    _join_hoses(rows, specs)
    train.valve.pipe_open = any(row.brake.open_ends for row in _on_one_pipe(rows, cab_place))
    survey_track(train, tables.vehicles.rows, tables.kinds.rows, tables.spans)

    service_force = _service_force(tables, rows, max_speed(specs))
    train.service_deceleration = max(service_force / train.inertia, 0.01)
    enter_train_data(tables, train, keep_category=True)


def enter_train_data(tables: Tables, train: TrainState, *, keep_category: bool) -> None:
    rows, specs = rows_of(tables, train), specs_of(tables, train)
    set_train_data(
        train.protection,
        length=sum(spec.length for spec in specs),
        max_speed=max_speed(specs),
        brake_percentage=brake_percentage(rows),
        freight_brake=any(row.brake.setting.position == BrakePosition.G for row in rows),
        keep_category=keep_category,
    )


def max_speed(specs: Sequence[VehicleSpec]) -> float:
    return min((spec.v_max for spec in specs if spec.v_max), default=160.0) * KMH


def brake_percentage(rows: Sequence[VehicleState]) -> float:
    return (
        100 * sum(row.brake.setting.braked_weight for row in rows) / sum(row.mass for row in rows)
    )


def _service_force(tables: Tables, rows: Sequence[VehicleState], top_speed: float) -> float:
    speed = _TYPICAL_SHARE_OF_TOP_SPEED * min(top_speed, 160 * KMH)
    brake = new_record(BrakeState)
    force = 0.0
    for vehicle in rows:
        kind = tables.kinds.rows[vehicle.kind].brake
        brake.setting = vehicle.brake.setting
        charge_brake(brake, kind, applied=True)
        apply_friction(brake, kind, tables.points.rows, speed)
        force += brake.wheel_force
    return force


def _join_couplings(rows: Sequence[VehicleState], specs: Sequence[VehicleSpec]) -> None:
    for place, (vehicle, spec) in enumerate(zip(rows, specs, strict=True)):
        behind = rows[min(place + 1, len(rows) - 1)]
        joint, coupler = vehicle.joint, spec.coupler
        # Gear that is too stiff for the step between two light vehicles is softened.
        reduced_mass = vehicle.inertia * behind.inertia / (vehicle.inertia + behind.inertia)
        stiffest, most_damping = 0.2 * reduced_mass / STEP**2, 0.3 * reduced_mass / STEP
        joint.half_slack, joint.breaking_force = coupler.slack / 2, coupler.breaking_force
        joint.draw_stiffness = min(coupler.draw_stiffness, stiffest)
        joint.buffer_stiffness = min(coupler.buffer_stiffness, stiffest)
        joint.damping = min(coupler.damping, most_damping)
        joint.friction_damping = most_damping - joint.damping


def _join_hoses(rows: Sequence[VehicleState], specs: Sequence[VehicleSpec]) -> None:
    for vehicle in rows:
        vehicle.brake.hose_conductance = 0.0
        vehicle.brake.open_ends = float(vehicle.brake.setting.emergency_valve)
    for place, (vehicle, spec) in enumerate(zip(rows[:-1], specs[:-1], strict=True)):
        behind = specs[place + 1]
        fits = _hoses(vehicle, spec)[1] and _hoses(rows[place + 1], behind)[0]
        fits = fits and spec.brake.medium == behind.brake.medium
        cocks = (
            vehicle.brake.setting.rear_cock_open and rows[place + 1].brake.setting.front_cock_open
        )
        if fits and cocks:
            vehicle.brake.hose_conductance = hose_conductance(spec, behind)
        else:
            vehicle.brake.hose_flow = 0.0
    rows[-1].brake.hose_flow = 0.0
    first, last = rows[0], rows[-1]
    first.brake.open_ends += first.brake.setting.front_cock_open and _hoses(first, specs[0])[0]
    last.brake.open_ends += last.brake.setting.rear_cock_open and _hoses(last, specs[-1])[1]


def _hoses(vehicle: VehicleState, spec: VehicleSpec) -> tuple[bool, bool]:
    """Whether it has one towards the front of the train, and one towards the rear."""
    front, rear = spec.brake.pipe_front, spec.brake.pipe_rear
    return (rear, front) if vehicle.reversed else (front, rear)


def _on_one_pipe(rows: Sequence[VehicleState], place: int) -> Sequence[VehicleState]:
    cuts = [index + 1 for index, row in enumerate(rows) if not row.brake.hose_conductance]
    first = max((cut for cut in cuts if cut <= place), default=0)
    return rows[first : min(cut for cut in cuts if cut > place)]


def extent(tables: Tables, train: TrainState) -> float:
    """From end to end, with the couplings as they stand."""
    stretch = sum(vehicle.joint.stretch for vehicle in rows_of(tables, train)[:-1])
    return stretch + sum(spec.length for spec in specs_of(tables, train))
