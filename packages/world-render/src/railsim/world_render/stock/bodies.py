"""Whole bodies by their main dimensions: a coach, an open wagon and a boxy traction unit."""

from collections.abc import Sequence

import numpy as np

from railsim.content.gltf import Material
from railsim.sim_core.vehicle.model import Translate
from railsim.world_render.modelling import (
    Shape,
    block,
    box,
    cylinder,
    lettering,
    paint,
    plate,
    tube,
)
from railsim.world_render.stock import cab
from railsim.world_render.stock.console import Outfit
from railsim.world_render.stock.fittings import (
    GLASS,
    RUBBER,
    SOOT,
    STEEL,
    UNDERFRAME,
    WHITE,
    add_bogies,
    add_lights,
    add_rigid_axles,
    buffer_gear,
    cab_door,
    lit_window,
    window,
)
from railsim.world_render.stock.hull import Hull, eased, patch
from railsim.world_render.stock.interiors import add_saloon, add_saloon_between_cabs
from railsim.world_render.stock.vehicle_builder import VehicleBuilder

ROOF_GREY = paint("#787c7f", 0.6)
FRAME_GREY = paint("#4a4f53", 0.55)
Bands = Sequence[tuple[float, Material]]


def add_doors(builder: VehicleBuilder, hull: Hull, places: Sequence[float], leaf: Material) -> None:
    """Plug doors, `places` ahead of the middle, that slide open on each side."""
    opening = Shape.join(patch(at - 0.42, at + 0.42, 1.06, 3.12, RUBBER, 0.05) for at in places)
    builder.add("doorways", hull.on_side(opening).on_both_sides())
    for number, at in enumerate(places, start=1):
        flat = patch(at - 0.4, at + 0.4, 1.08, 3.1, leaf, 0.05)
        door = hull.on_side(flat + window(at - 0.17, at + 0.17, 2.0, 2.88).moved(z=0.004), 2)
        for side, sign in (("left", -1), ("right", 1)):
            slide = Translate(axis=(0.06 * sign, 0.0, 1.0 if at > 0 else -1.0), metres=0.78)
            builder.part(f"door_{side}_{number}", f"door_{side}", door.scaled(x=sign), None, slide)


def coach(
    length: float,
    bands: Bands,
    door: Material,
    outfit: Outfit | None = None,
    *,
    rigid_axles: Sequence[float] = (),
) -> VehicleBuilder:
    """With an `outfit` it is a driving trailer. With no `rigid_axles` it has bogies."""
    builder, half = VehicleBuilder(), length / 2 - 0.2
    arch = [(3.25 + 0.8 * np.sin(a), 1.41 * np.cos(a)) for a in np.linspace(0, np.pi / 2, 9)]
    section = np.array([(0.92, 1.37), (1.2, 1.41), (3.15, 1.41), *arch])
    hull = Hull(half, section, np.array([(0.92, 0.0), (3.6, 0.0), (4.05, 0.12)]), radius=0.14)
    count = max(int((2 * half - 4.2) / 1.95), 1)
    centres = (np.arange(count) - (count - 1) / 2) * 1.95
    windows = Shape.join(window(at - 0.68, at + 0.68, 2.04, 2.9, STEEL) for at in centres)
    gangway = tube(
        [(0.55, 1.25, 0), (0.55, 3.3, 0), (-0.55, 3.3, 0), (-0.55, 1.25, 0)], 0.14, RUBBER, 8
    )
    end = gangway.moved(z=-half - 0.06) + hull.on_front(window(-0.3, 0.3, 2.1, 2.9))
    pivot = max(length / 2 - 3.7, length / 4)
    body = hull.skin(bands) + hull.on_side(windows).on_both_sides() + end.at_both_ends()
    room = max(max(rigid_axles) - 0.8, 0.1) if rigid_axles else pivot - 2.3
    for start, stop, depth in ((-0.95, -0.45, 0.36), (-0.35, 0.25, 0.3), (0.45, 0.9, 0.45)):
        body += block((-1.25, depth, start * room), (1.25, 0.95, stop * room), UNDERFRAME)
    builder.add("body", body)
    lit = Shape.join(lit_window(at - 0.68, at + 0.68, 2.04, 2.9) for at in centres)
    builder.add("windows_NIGHT", hull.on_side(lit).on_both_sides())
    figures = lettering("2", 0.24, FRAME_GREY).at_each(
        [(way * (half - 1.75), 2.72, 0) for way in (-1, 1)]
    )
    details = buffer_gear(length, half - 0.3) + hull.on_side(figures)
    details += box((0.2, 0.03, 0.8), STEEL, (1.33, 0.62, 0.85 - half)).on_both_sides()
    vents = box((0.3, 0.07, 0.45), ROOF_GREY).at_each([(0, 4.06, z) for z in centres[::2]])
    builder.detail("fittings", details.at_both_ends() + vents)
    add_doors(builder, hull, (half - 0.85, 0.85 - half), door)
    add_lights(builder, hull, [], [(-1.05, 1.55), (1.05, 1.55)])
    if rigid_axles:
        add_rigid_axles(builder, rigid_axles, 0.46)
    else:
        add_bogies(builder, pivot, (-1.25, 1.25), 0.46)
    if outfit:
        cab.add_cab(builder, cab.seat_behind(0.3 - half), outfit, ends=2)
        add_saloon_between_cabs(builder, centres.tolist(), (0.68, 2.04, 2.9), ())
    else:
        doors = half - 0.85, 0.85 - half
        add_saloon(
            builder,
            half - 0.05,
            1.25,
            centres.tolist(),
            (0.68, 2.04, 2.9),
            doors,
            has_gangways=True,
        )
    return builder


def open_wagon(
    length: float, colour: Material, marking: str = "", *, rigid_axles: Sequence[float] = ()
) -> VehicleBuilder:
    builder, half, top = VehicleBuilder(), length / 2 - 0.62, 3.28
    side = block((1.39, 1.2, -half), (1.43, top, half), colour)
    side += block((1.38, top - 0.12, -half), (1.52, top + 0.005, half), colour)
    side += block((1.3, 1.0, -half), (1.5, 1.24, half), colour)
    posts = np.linspace(0.06 - half, half - 0.06, 2 * max(int(half / 1.25), 1) + 1)
    side += box((0.09, top - 1.3, 0.13), colour).at_each(
        [(1.465, (top + 1.15) / 2, z) for z in posts]
    )
    end = block((-1.39, 0.88, -half), (1.39, top, 0.05 - half), colour)
    end += box((2.9, 0.13, 0.1), colour).at_each(
        [(0, y, -half - 0.04) for y in (1.85, 2.55, top - 0.06)]
    )
    body = side.on_both_sides() + end.at_both_ends()
    body += block((-1.39, 1.1, -half), (1.39, 1.24, half), paint("#3b2c25", 0.9))
    builder.add("body", body + block((-0.3, 0.75, -half), (0.3, 1.1, half), SOOT))
    bay = posts[1] - posts[0]
    panel = plate(0.75 * bay, 0.5, SOOT) + lettering(marking, 0.16, WHITE, width=0.7 * bay).moved(
        z=0.004
    )
    details = panel.turned((0, 1, 0), 90).moved(1.436, 1.85, posts[-1] - bay / 2)
    details += tube(
        [(1.5, 0.55, 0.1 - half), (1.5, 0.55, 0.45 - half), (1.5, 1.0, 0.45 - half)],
        0.015,
        UNDERFRAME,
    )
    for z in posts[[len(posts) // 4, -1 - len(posts) // 4]] + bay / 2:
        details += cylinder((1.46, 1.25, z), (1.46, 3.0, z), 0.02, UNDERFRAME, 5)
    details += cylinder((0.7, 0.72, -0.6), (0.7, 0.72, 0.6), 0.2, UNDERFRAME, 10)
    builder.detail("fittings", (details + buffer_gear(length, half)).at_both_ends())
    if rigid_axles:
        add_rigid_axles(builder, rigid_axles, 0.46)
    else:
        add_bogies(builder, max(length / 2 - 2.52, length / 4), (-0.9, 0.9), 0.46)
    return builder


def boxy_hull(length: float, *, rake: float = 0.3, bow: float = 0.18, sill: float = 0.98) -> Hull:
    section = eased([(sill, 1.48), (3.4, 1.48), (3.82, 1.05), (3.95, 0.0)], 0.22)
    nose = eased([(sill, 0.06), (2.15, 0.0), (3.5, rake), (3.95, rake + 0.8)], 0.15)
    return Hull(length / 2 - 0.55, section, nose, bow, 0.22)


def traction_unit(
    hull: Hull, bands: Bands, outfit: Outfit, *, has_buffers: bool = True
) -> VehicleBuilder:
    """A body with a cab at each end. Bogies, roof, side and the room between are to be added."""
    builder, half = VehicleBuilder(), hull.half_length
    screen = patch(0.05, 1.16, 2.44, 3.24, RUBBER, 0.1)
    screen += patch(0.09, 1.12, 2.48, 3.2, GLASS, 0.08).moved(z=0.006)
    beside = hull.on_side(window(half - 1.55, half - 0.85, 2.5, 3.12)).on_both_sides()
    end = hull.on_front(screen).on_both_sides() + beside
    end += block((-1.2, 0.25, 0.3 - half), (1.2, 1.0, 0.42 - half), UNDERFRAME)
    builder.add("body", hull.skin(bands) + end.at_both_ends())
    leaf = next(material for start, material in reversed(bands) if start < 2.3)
    details = cab_door(hull, half - 2.15, 1.4, 3.2, leaf).on_both_sides()
    if has_buffers:
        details += buffer_gear(2 * half + 1.1, half - 0.05)
    else:
        details += box((0.4, 0.3, 0.7), UNDERFRAME, (0, 1.0, -0.2 - half))
    builder.detail("fittings", details.at_both_ends())
    add_lights(
        builder, hull, [(-0.95, 1.62), (0.95, 1.62), (0, 3.42)], [(-0.68, 1.62), (0.68, 1.62)]
    )
    cab.add_cab(builder, cab.seat_behind(float(hull.front(1.3, 2.45)) + 0.2), outfit, ends=2)
    return builder
