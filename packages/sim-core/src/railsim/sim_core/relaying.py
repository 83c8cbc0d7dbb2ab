"""Carrying trains over to a railway that was changed under them, as when track is laid in play."""

from collections.abc import Callable
from typing import Any

from railsim.jit import as_array
from railsim.sim_core import formation
from railsim.sim_core.motion.track import NOWHERE
from railsim.sim_core.packing import Tables
from railsim.sim_core.simulation import Simulation
from railsim.sim_core.storage import Store
from railsim.sim_core.views.train import Train
from railsim.track_model import TrackPosition


def carry_train(train: Train, old: Simulation, new: Simulation, front: TrackPosition) -> Train:
    """The same train in `new`, with its speed, air, load, levers and counts as they are.

    The switches under it must lie as they did. Raises `InputError` if it has no room there.
    """
    copy = new.add_train([each.spec for each in train.vehicles], front, number=train.number)
    source, target = old.tables, new.tables
    first, count = copy.record.first_vehicle, copy.record.vehicle_count
    shift = first - train.record.first_vehicle
    for row in range(first, first + count):
        _carry_vehicle(source, row - shift, target, row)
    _copy_rows(source.trains, train.index, target.trains, copy.index, 1)
    record = copy.record
    record.first_vehicle = first
    record.cab_vehicle += shift
    record.valve.air_source += shift
    record.front.facing_end = record.rear.facing_end = NOWHERE
    length, switches = formation.extent(target, record), new.interlocking.switches
    track, _ = formation.track_behind(new.railway.network, switches, front, length)
    formation.place_train(target, record, track)
    formation.refresh_train(target, record)
    new.roster.note_where(copy)
    new.roster.collisions[copy.index] = train.collisions
    return copy


def _carry_vehicle(source: Tables, old_row: int, target: Tables, row: int) -> None:
    old, new = source.vehicles.rows[old_row], target.vehicles.rows[row]
    kind = target.kinds.rows[new.kind]
    parts: list[tuple[Callable[[Tables], Store[Any]], str, int]] = [
        (lambda tables: tables.axles, "first_axle", kind.axle_count),
        (lambda tables: tables.drives, "first_drive", kind.drive_count),
        (lambda tables: tables.memories, "first_operation", kind.operation_count),
    ]
    own = {name: getattr(new, name) for name in ("kind", "identity", *(p[1] for p in parts))}
    for store, name, count in parts:
        _copy_rows(store(source), getattr(old, name), store(target), own[name], count)
    _copy_rows(source.vehicles, old_row, target.vehicles, row, 1)
    for name, value in own.items():
        setattr(new, name, value)


def _copy_rows(source: Store[Any], start: int, target: Store[Any], to: int, count: int) -> None:
    # As bytes, since a copy by fields may leave the padding, which is hashed, undefined.
    rows = as_array(source.table)[start : start + count]
    as_array(target.table)[to : to + count].view("u1")[:] = rows.view("u1")
