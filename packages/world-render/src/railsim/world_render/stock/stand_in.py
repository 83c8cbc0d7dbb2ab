"""A body for a vehicle that brings no model, made to fit what its file says."""

import zlib

import numpy as np

from railsim.sim_core import VehicleSpec
from railsim.sim_core.protection import GermanSafety
from railsim.world_render.modelling import Shape, block, paint
from railsim.world_render.stock import bodies
from railsim.world_render.stock.console import Outfit
from railsim.world_render.stock.fittings import (
    UNDERFRAME,
    WHITE,
    add_bogies,
    add_pantographs,
    add_rigid_axles,
    grille,
    window,
)
from railsim.world_render.stock.interiors import add_machine_room, add_saloon_between_cabs
from railsim.world_render.stock.vehicle_builder import VehicleBuilder

_LIVERIES = ("#1f4f8f", "#2c5f46", "#8f1d22", "#c2641c", "#2a6f7c")
_SHORTEST = 7.0


def stand_in(spec: VehicleSpec, *, is_powered: bool, has_pantograph: bool) -> VehicleBuilder:
    livery = paint(_LIVERIES[zlib.crc32(spec.name.encode()) % len(_LIVERIES)], 0.35)
    length = float(np.clip(spec.length, _SHORTEST, 250))
    outfit = Outfit(min(spec.dial_speed_kmh, 1000))
    # Two or three axles make no pair of bogies. The outer ones are where it stands on the track.
    reach = min(spec.pivot_distance, length / 2 - 1.5)
    rigid = np.linspace(-reach, reach, spec.axles).tolist() if spec.axles in (2, 3) else []
    if not is_powered:
        if not spec.passenger_doors and length < 21:
            return bodies.open_wagon(length, paint("#6b3a2c", 0.8), rigid_axles=rigid)
        bands = [(0, bodies.FRAME_GREY), (1.2, WHITE), (1.92, livery), (3.02, WHITE)]
        desk = outfit if isinstance(spec.safety, GermanSafety) else None
        return bodies.coach(
            length, [*bands, (3.4, bodies.ROOF_GREY)], livery, desk, rigid_axles=rigid
        )

    hull = bodies.boxy_hull(length)
    bands = [(0, bodies.FRAME_GREY), (1.35, livery), (1.85, WHITE), (2.1, livery)]
    builder = bodies.traction_unit(hull, [*bands, (3.6, bodies.ROOF_GREY)], outfit)
    room = hull.half_length - 3.2
    centres = np.arange(0.9, room - (1.6 if spec.passenger_doors else 0.4), 1.8)
    if spec.passenger_doors:
        side = Shape.join(window(at - 0.7, at + 0.7, 2.2, 3.0) for at in centres)
        bodies.add_doors(builder, hull, (room - 0.2, 0.2 - room), WHITE)
        windows = [*-centres, *centres]
        add_saloon_between_cabs(builder, windows, (0.7, 2.2, 3.0), (room - 0.2, 0.2 - room))
    else:
        side = Shape.join(grille(at - 0.7, at + 0.7, 2.45, 3.1, livery) for at in centres)
        add_machine_room(builder)
    pivot = length * 0.28 if length < 22 else length / 2 - 4.5
    axles = (-1.8, 0.0, 1.8) if spec.axles >= 6 and 15 < length < 25 else (-1.3, 1.3)
    if length < 11:
        axles = (-0.7, 0.7)
    belly = max(reach - 0.8 if rigid else pivot - max(axles) - 0.9, 0.1)
    shape = hull.on_side(side).on_both_sides().at_both_ends()
    if len(rigid) != 3:
        shape += block((-1.3, 0.35, -belly), (1.3, 1.0, belly), UNDERFRAME)
    builder.add(
        "equipment",
        shape + block((-0.7, 3.8, -length / 9), (0.7, 4.1, length / 9), bodies.FRAME_GREY),
    )
    if rigid:
        add_rigid_axles(builder, rigid, 0.52)
    else:
        add_bogies(builder, pivot, axles, 0.52)
    if has_pantograph:
        add_pantographs(builder, pivot, 3.88, paint("#8f1d22"))
    return builder
