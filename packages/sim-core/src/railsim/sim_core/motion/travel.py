"""Carries a train along the track, and notes what its ends pass."""

from typing import Final

from railsim.jit import Table, kernel
from railsim.sim_core.events import EventKind, EventRow, World, emit
from railsim.sim_core.motion.dynamics import feel_track
from railsim.sim_core.motion.track import Link, Mark, Span, enter_next_span
from railsim.sim_core.protection import read_device
from railsim.sim_core.protection.records import DeviceRecord, SignalState
from railsim.sim_core.records import TrainState, VehicleState, VehicleType
from railsim.sim_core.signalling.switches import SwitchState
from railsim.sim_core.units import STEP

_CLEAR_OF_THE_END: Final = 0.05  # m that a halted train must draw back to meet it anew


@kernel
def carry_end(
    train: TrainState,
    number: int,
    front: bool,
    world: World,
    events: Table[EventRow],
    spans: Table[Span],
    links: Table[Link],
    marks: Table[Mark],
    devices: Table[DeviceRecord],
    switches: Table[SwitchState],
    signals: Table[SignalState],
) -> float:
    """Follow an end that has left its span. Returns how far it overran the end of the track."""
    end = train.front if front else train.rear
    cursor = end.cursor
    speed = abs(train.speed)
    while cursor.s > cursor.high or cursor.s < cursor.low:
        way = 1 if cursor.s > cursor.high else -1
        leading = (way * cursor.direction > 0.0) == front
        left_span, left_edge = cursor.span, cursor.edge
        link = links[2 * left_edge + (1 if way > 0 else 0)]
        if not enter_next_span(cursor, spans, links, switches, not leading):
            bound = cursor.high if way > 0 else cursor.low
            overrun = (cursor.s - bound) * cursor.direction
            cursor.s = bound
            if not end.halted:
                end.halted = True
                emit(world, events, EventKind.TrackEndMet, number, link.node, speed)
            return overrun

        if left_span == link.span:
            if leading:
                onward = cursor.direction if front else -cursor.direction
                emit(world, events, EventKind.EdgeEntered, number, cursor.edge, onward)
            else:
                emit(world, events, EventKind.EdgeLeft, number, left_edge, speed)
            continue
        span = spans[max(left_span, cursor.span)]
        for mark in range(span.first_mark, span.first_mark + span.mark_count):
            device = devices[marks[mark].device]
            if device.facing * way < 0:
                continue
            if leading:
                emit(world, events, EventKind.DevicePassed, number, marks[mark].device, speed)
                train.neutral_section = max(train.neutral_section, device.neutral_length)
            if front == train.sensor_at_front:
                read_device(train.protection, train.cab, train.sensors, device, signals)
    return 0.0


@kernel
def carry_vehicles(
    train: TrainState,
    vehicles: Table[VehicleState],
    kinds: Table[VehicleType],
    spans: Table[Span],
    links: Table[Link],
    switches: Table[SwitchState],
    overrun: float,
) -> None:
    """Move every vehicle. If an end has overrun the track, the train is set back and halted."""
    last = train.first_vehicle + train.vehicle_count - 1
    for index in range(train.first_vehicle, last + 1):
        vehicle = vehicles[index]
        if index < last:
            vehicle.joint.stretch += (vehicle.speed - vehicles[index + 1].speed) * STEP
        travel = vehicle.speed * STEP - overrun
        vehicle.distance += travel
        cursor = vehicle.cursor
        cursor.s += travel * cursor.direction
        while cursor.s > cursor.high or cursor.s < cursor.low:
            if not enter_next_span(cursor, spans, links, switches, True):
                cursor.s = min(max(cursor.s, cursor.low), cursor.high)
            feel_track(vehicle, kinds[vehicle.kind], spans[cursor.span])
        if overrun != 0.0:
            vehicle.speed = 0.0
    if overrun != 0.0:
        train.speed = 0.0
    travel = abs(train.speed) * STEP
    train.odometer += travel
    train.top_speed = max(train.top_speed, abs(train.speed))
    train.neutral_section = max(train.neutral_section - travel, 0.0)


@kernel
def survey_track(
    train: TrainState, vehicles: Table[VehicleState], kinds: Table[VehicleType], spans: Table[Span]
) -> None:
    """What changes too slowly to be worth every step: transition curves and the speed limit."""
    limit = min(
        spans[train.front.cursor.span].speed_limit, spans[train.rear.cursor.span].speed_limit
    )
    for index in range(train.first_vehicle, train.first_vehicle + train.vehicle_count):
        vehicle = vehicles[index]
        span = spans[vehicle.cursor.span]
        limit = min(limit, span.speed_limit)
        feel_track(vehicle, kinds[vehicle.kind], span)
    train.speed_limit = limit
    for end in (train.front, train.rear):
        room = min(end.cursor.s - end.cursor.low, end.cursor.high - end.cursor.s)
        end.halted = end.halted and room < _CLEAR_OF_THE_END
