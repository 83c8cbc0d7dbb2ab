"""The step: one compiled call that runs all trains for many steps of 5 ms."""

from typing import Final

import numpy as np
from numpy.typing import NDArray

from railsim.jit import Table, entry, kernel
from railsim.sim_core.arithmetic import Point
from railsim.sim_core.brakes import cylinder, pipe
from railsim.sim_core.command import read_levers
from railsim.sim_core.controls import VALVE_FULL_SERVICE
from railsim.sim_core.doors import work_doors
from railsim.sim_core.drives.records import DriveState, DriveType, TractionBlock
from railsim.sim_core.drives.supply import run_supply
from railsim.sim_core.drives.traction import run_drives
from railsim.sim_core.events import EventKind, EventRow, World, emit
from railsim.sim_core.logic import run_logic
from railsim.sim_core.motion.contact import find_contacts, press_buffers
from railsim.sim_core.motion.dynamics import accelerate
from railsim.sim_core.motion.track import Span
from railsim.sim_core.motion.travel import carry_end, carry_vehicles, survey_track
from railsim.sim_core.protection import supervise
from railsim.sim_core.records import Model, State, TrainState, VehicleState, VehicleType
from railsim.sim_core.units import STEP, STEPS_PER_TICK

_STARTED_SPEED: Final = 0.03  # m/s
_STOPPED_SPEED: Final = 0.003
_SLEEP_AFTER: Final = round(120 / STEP)  # long enough for the slowest brake to settle


@kernel
def _sleeps(train: TrainState) -> bool:
    """Time stands still for a train that is stabled, until a lever moves or it is pushed."""
    cab = train.cab
    stabled = train.speed == 0.0 and cab.reverser == 0 and train.front.push + train.rear.push == 0.0
    if stabled:
        braked = cab.brake_valve >= VALVE_FULL_SERVICE or not train.valve.fitted
        steady = cab.auto_fireman and (
            train.generating or not cab.battery or not train.valve.fitted
        )
        stabled = braked and steady and not (train.doors.unlocked or train.has_logic)
    train.resting_steps = min(train.resting_steps + 1, _SLEEP_AFTER) if stabled else 0
    return train.resting_steps == _SLEEP_AFTER


@kernel
def _work_brakes(
    train: TrainState,
    vehicles: Table[VehicleState],
    kinds: Table[VehicleType],
    points: Table[Point],
) -> None:
    cab, command, valve = train.cab, train.command, train.valve
    source = vehicles[valve.air_source].brake
    source_kind = kinds[vehicles[valve.air_source].kind].brake
    brake, kind = vehicles[train.cab_vehicle].brake, kinds[vehicles[train.cab_vehicle].kind].brake
    ep_on = cab.ep_brake and train.sensors.powered
    if command.emergency:
        pipe.vent_pipe(valve, brake, kind)
    elif valve.pipe_open:
        valve.equalising = brake.pipe
    elif valve.fitted:
        flow = pipe.set_drivers_valve(
            valve, brake, kind, cab.brake_valve, command.brake_share, ep_on
        )
        pipe.feed_pipe(brake, kind, source, source_kind, flow)
    ep_share = valve.service_share if ep_on else 0.0

    last = train.first_vehicle + train.vehicle_count - 1
    from_ahead = 0.0
    for index in range(train.first_vehicle, last + 1):
        vehicle = vehicles[index]
        vehicle_kind = kinds[vehicle.kind]
        brake, kind, speed = vehicle.brake, vehicle_kind.brake, abs(vehicle.speed)
        to_behind = pipe.hose_flow(brake, vehicles[index + 1].brake, kind) if index < last else 0.0
        pipe.update_pipe(brake, kind, from_ahead - to_behind)
        from_ahead = to_behind
        cylinder.recharge_auxiliary(brake, kind)
        cylinder.control_valve(brake, kind, speed, cab.brake_release)
        if kind.direct_pressure > 0.0 or kind.ep_apply_rate > 0.0:
            cylinder.control_direct_and_ep(brake, kind, command.direct_brake, ep_share)
        if brake.automatic + brake.direct + brake.ep + brake.cylinder + brake.rail_force > 0.0:
            cylinder.fill_cylinder(brake, kind, source, source_kind)
            cylinder.apply_friction(brake, kind, points, speed)
        else:
            brake.wheel_force = 0.0
        if kind.parking_force > 0.0:
            obeys = kind.spring_parking or index == train.cab_vehicle
            main = brake.main if kind.main_volume > 0.0 else source.main
            if source_kind.main_volume == 0.0:
                main = cylinder.ASSUMED_MAIN_BAR
            cylinder.apply_parking_brake(brake, kind, cab.parking_brake and obeys, main)
        if vehicle_kind.has_air_supply:
            has_power = vehicle.supply.generating if vehicle_kind.drive_count else train.generating
            cylinder.run_compressor(brake, kind, source, source_kind, cab.compressor and has_power)


@kernel
def _work_drives(
    train: TrainState,
    vehicles: Table[VehicleState],
    kinds: Table[VehicleType],
    drive_kinds: Table[DriveType],
    drives: Table[DriveState],
    points: Table[Point],
    spans: Table[Span],
) -> None:
    block = TractionBlock.NoDrive.value
    generating = False
    for index in range(train.first_vehicle, train.first_vehicle + train.vehicle_count):
        vehicle = vehicles[index]
        kind = kinds[vehicle.kind]
        if kind.drive_count > 0:
            system = spans[vehicle.cursor.span].supply
            run_supply(vehicle.supply, kind.supply, train.cab, system, train.neutral_section > 0.0)
            run_drives(train, vehicle, kind, drive_kinds, drives, points)
            generating = generating or vehicle.supply.generating
            if block == TractionBlock.NoDrive or vehicle.block == TractionBlock.None_:
                block = vehicle.block
        elif index == train.cab_vehicle:
            vehicle.supply.live = train.cab.battery
    train.block, train.generating = block, generating


@kernel
def _protect(
    train: TrainState,
    number: int,
    cab_vehicle: VehicleState,
    kind: VehicleType,
    world: World,
    events: Table[EventRow],
) -> None:
    sensors, speed = train.sensors, abs(train.speed)
    sensors.speed, sensors.travel = speed, speed * STEP
    sensors.pipe_pressure = cab_vehicle.brake.pipe * 5.0 / kind.brake.released_pressure
    sensors.powered = cab_vehicle.supply.live and train.cab.battery
    supervise(train.protection, train.cab, sensors)
    if train.protection.interventions > train.interventions:
        train.interventions = train.protection.interventions
        emit(world, events, EventKind.ForcedBraking, number, train.interventions, speed)
    if train.moving != (speed > (_STOPPED_SPEED if train.moving else _STARTED_SPEED)):
        train.moving = not train.moving
        change = EventKind.TrainStarted if train.moving else EventKind.TrainStopped
        emit(world, events, change, number, 1 if train.speed >= 0.0 else -1, speed)


@entry
def run_steps(
    model: Model, state: State, numbers: NDArray[np.int64], count: int, pairs_up: bool
) -> None:
    """Step the trains of these numbers, at most up to the next tick.

    At a tick one call `pairs_up` the ends that face each other, of all trains. Results do not
    depend on how a stretch of time is divided into calls.
    """
    spans, links, marks, devices, kinds, axle_kinds, drive_kinds, programs, points = model
    worlds, trains, vehicles, axles, drives, memories, switches, signals, edges, events = state
    world = worlds[0]
    if pairs_up and world.step % STEPS_PER_TICK == 0 and world.train_count > 1:
        find_contacts(world, trains, vehicles, edges, spans, links, switches)

    for _ in range(count):
        new_tick = world.step % STEPS_PER_TICK == 0
        for number in numbers:
            train = trains[number]
            if not train.in_service or _sleeps(train):
                continue
            first, last = train.first_vehicle, train.first_vehicle + train.vehicle_count - 1
            cab_vehicle = vehicles[train.cab_vehicle]
            if new_tick:
                survey_track(train, vehicles, kinds, spans)
            if train.doors.fitted:
                work_doors(train, vehicles, kinds)
            read_levers(train, cab_vehicle, kinds[cab_vehicle.kind])
            for index in range(first, last + 1 if train.has_logic else first):
                vehicle, occupied = vehicles[index], index == train.cab_vehicle
                kind = kinds[vehicle.kind]
                run_logic(train, vehicle, kind, occupied, programs, memories, drives, points)
            _work_brakes(train, vehicles, kinds, points)
            _work_drives(train, vehicles, kinds, drive_kinds, drives, points, spans)

            broken = accelerate(train, vehicles, kinds, axle_kinds, axles, world.adhesion)
            if broken >= 0:
                force = vehicles[broken].joint.force
                emit(world, events, EventKind.CouplerBroken, number, broken - first, force)

            # If the rear is halted, the front, which has moved already, is visited once more.
            overrun = 0.0
            for visit in range(3):
                front = visit != 1
                cursor = train.front.cursor if front else train.rear.cursor
                travel = vehicles[first if front else last].speed * STEP if visit < 2 else 0.0
                cursor.s += (travel - overrun) * cursor.direction
                beyond = 0.0
                if cursor.s > cursor.high or cursor.s < cursor.low:
                    beyond = carry_end(
                        train, number, front, world, events,
                        spans, links, marks, devices, switches, signals,
                    )  # fmt: skip
                overrun += beyond
                if visit == 1 and beyond == 0.0:
                    break
            carry_vehicles(train, vehicles, kinds, spans, links, switches, overrun)
            _protect(train, number, cab_vehicle, kinds[cab_vehicle.kind], world, events)

        for number in numbers:
            train = trains[number]
            for end in range(2 * number, 2 * number + 2):
                if (train.front if end % 2 == 0 else train.rear).facing_end > end:
                    press_buffers(end, world, trains, vehicles, events)
        world.step += 1
