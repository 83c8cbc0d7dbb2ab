"""Trains that meet end to end: their buffers push, and above walking pace they collide."""

from typing import Final

from railsim.jit import Table, kernel
from railsim.sim_core.events import EventKind, EventRow, World, emit
from railsim.sim_core.motion.track import NOWHERE, Link, Span, end_beyond
from railsim.sim_core.records import EdgeState, TrainEnd, TrainState, VehicleState
from railsim.sim_core.signalling.switches import SwitchState
from railsim.sim_core.units import KMH, STEP

COLLISION_SPEED: Final = 7 * KMH
"""Buffers absorb a meeting up to this speed; anything harder is a collision."""
_REACH: Final = 30.0  # m; two trains at 540 km/h close this gap between two searches
_KEPT_WITHIN: Final = 1.0  # m; so near, the gap is followed by speed, even across a node
_DEEPEST_OVERLAP: Final = 3.0
_STROKE: Final = 0.25  # m until both pairs of buffers are solid
_PARTED: Final = 0.05


@kernel
def _end_of(trains: Table[TrainState], number: int) -> TrainEnd:
    train = trains[number // 2]
    return train.front if number % 2 == 0 else train.rear


@kernel
def _vehicle_at(
    trains: Table[TrainState], vehicles: Table[VehicleState], number: int
) -> VehicleState:
    train = trains[number // 2]
    return vehicles[train.first_vehicle + number % 2 * (train.vehicle_count - 1)]


@kernel
def find_contacts(
    world: World,
    trains: Table[TrainState],
    vehicles: Table[VehicleState],
    edges: Table[EdgeState],
    spans: Table[Span],
    links: Table[Link],
    switches: Table[SwitchState],
) -> None:
    """Pair up the train ends that face each other within reach."""
    ends = 2 * world.train_count
    for number in range(ends):
        end = _end_of(trains, number)
        if end.gap > _KEPT_WITHIN:
            end.facing_end = NOWHERE
        if trains[number // 2].in_service:
            end.next_on_edge = edges[end.cursor.edge].first_end
            edges[end.cursor.edge].first_end = number + 1

    for number in range(ends):
        end = _end_of(trains, number)
        if end.facing_end != NOWHERE or not trains[number // 2].in_service:
            continue
        edge, s = end.cursor.edge, end.cursor.s
        way = end.cursor.direction if number % 2 == 0 else -end.cursor.direction
        walked, nearest, found = 0.0, _REACH, NOWHERE
        while walked < nearest:
            candidate = edges[edge].first_end - 1
            while candidate >= 0:
                other = _end_of(trains, candidate)
                other_way = (
                    other.cursor.direction if candidate % 2 == 0 else -other.cursor.direction
                )
                gap = walked + (other.cursor.s - s) * way
                free = other.facing_end == NOWHERE and candidate // 2 != number // 2
                if free and other_way != way and -_DEEPEST_OVERLAP < gap < nearest:
                    nearest, found = gap, candidate
                candidate = other.next_on_edge - 1
            link = links[2 * edge + (1 if way > 0.0 else 0)]
            walked += spans[link.span].end - s if way > 0.0 else s
            entered = end_beyond(link, switches, False)
            if entered == NOWHERE:
                break
            edge = entered // 2
            way = -1.0 if entered % 2 == 1 else 1.0
            s = spans[links[entered].span].end if entered % 2 == 1 else 0.0
        if found != NOWHERE:
            other = _end_of(trains, found)
            end.facing_end, other.facing_end = found, number
            if nearest < 0.0:
                # A bunched train has been parted. The coupling's free play loaded no spring.
                near = _vehicle_at(trains, vehicles, number)
                far = _vehicle_at(trains, vehicles, found)
                nearest = min(nearest + max(near.joint.half_slack, far.joint.half_slack), 0.0)
            end.gap = other.gap = nearest

    for number in range(ends):
        edges[_end_of(trains, number).cursor.edge].first_end = 0


@kernel
def press_buffers(
    number: int,
    world: World,
    trains: Table[TrainState],
    vehicles: Table[VehicleState],
    events: Table[EventRow],
) -> None:
    """Follow the gap between an end and the one that faces it, and set the force across it."""
    end = _end_of(trains, number)
    other_number = end.facing_end
    other = _end_of(trains, other_number)
    train, other_train = trains[number // 2], trains[other_number // 2]
    # Speeds are measured along this end's outward direction.
    sign = 1.0 if number % 2 == 0 else -1.0
    other_sign = -1.0 if other_number % 2 == 0 else 1.0
    near, far = _vehicle_at(trains, vehicles, number), _vehicle_at(trains, vehicles, other_number)
    closing = near.speed * sign - far.speed * other_sign
    end.gap = other.gap = end.gap - closing * STEP

    push = 0.0
    if end.gap < 0.0:
        if not end.touching:
            end.touching = other.touching = True
            emit(world, events, EventKind.BuffersMet, number // 2, other_number // 2, closing)
            emit(world, events, EventKind.BuffersMet, other_number // 2, number // 2, closing)
        if closing > COLLISION_SPEED or (closing > 0.0 and end.gap < -_STROKE):
            momentum = train.speed * sign * train.inertia
            momentum += other_train.speed * other_sign * other_train.inertia
            common = momentum / (train.inertia + other_train.inertia)
            for each, speed in ((train, common * sign), (other_train, common * other_sign)):
                each.speed = speed
                for index in range(each.first_vehicle, each.first_vehicle + each.vehicle_count):
                    vehicles[index].speed = speed
            closing = 0.0
        reduced_mass = near.inertia * far.inertia / (near.inertia + far.inertia)
        stiffness = min(near.joint.buffer_stiffness, far.joint.buffer_stiffness)
        stiffness = min(stiffness, 0.1 * reduced_mass / (STEP * STEP))
        damping = (stiffness * reduced_mass) ** 0.5  # half of the critical damping
        push = max(min(-end.gap, _STROKE) * stiffness + closing * damping, 0.0)
    elif end.gap > _PARTED:
        end.touching = other.touching = False
    end.push = other.push = push
