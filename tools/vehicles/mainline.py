"""The BR 110, the BR 218, the BR 232 and the diesel railcar."""

import numpy as np

from railsim.sim_core import Input
from railsim.world_render.modelling import (
    Shape,
    block,
    box,
    cylinder,
    lettering,
    paint,
    prism,
    rounded,
    translation,
)
from railsim.world_render.stock import bodies, fittings
from railsim.world_render.stock.bodies import FRAME_GREY, ROOF_GREY
from railsim.world_render.stock.fittings import RUBBER, SOOT, UNDERFRAME, WHITE, grille, window
from railsim.world_render.stock.hull import Hull, eased, patch
from railsim.world_render.stock.interiors import add_machine_room, add_saloon_between_cabs
from vehicles.br101 import TRAFFIC_RED
from vehicles.desks import outfit

SILVER = paint("#b9bcbe", 0.4, 0.4)


def numbered(builder, hull, number, height=2.08):
    text = lettering(number, 0.12, WHITE).moved(y=height)
    builder.detail("number", (hull.on_front(text, 2) + hull.on_side(text, 2)).at_both_ends())


def quartered(hull, flat):
    return hull.on_side(flat).on_both_sides().at_both_ends()


def tank(half_length):
    outline = rounded([(-1.35, 0.3), (1.35, 0.3), (1.35, 1.1), (-1.35, 1.1)], 0.25)
    return prism(outline, 2 * half_length, UNDERFRAME)


def fan(z, radius):
    rim = cylinder((0, 3.85, z), (0, 4.04, z), radius, ROOF_GREY, 20)
    return rim + cylinder((0, 4.04, z), (0, 4.045, z), radius - 0.06, SOOT, 20)


def br110():
    """In cobalt blue, with the rounded ends and the band of vents."""
    blue = paint("#1c2f5c", 0.3)
    hull = bodies.boxy_hull(16.4, rake=0.22, bow=0.36)
    bands = [(0, RUBBER), (1.32, blue), (1.86, SILVER), (1.91, blue), (3.48, SILVER)]
    builder = bodies.traction_unit(hull, bands, outfit("br110", "#6f8a78"))
    add_machine_room(builder)
    vents = Shape.join(grille(at, at + 0.95, 2.45, 3.1, SILVER) for at in (0.75, 1.8, 2.85, 3.9))
    shape = quartered(hull, vents) + hull.on_side(window(-0.55, 0.55, 2.48, 3.08)).on_both_sides()
    shape += block((-0.8, 3.8, -1.9), (0.8, 4.15, 1.9), SILVER) + tank(1.1)
    builder.add(
        "equipment",
        shape + fittings.insulator(0.25).at_each([(0.4, 4.15, z) for z in (-1.4, 0, 1.4)]),
    )
    numbered(builder, hull, "110 348-0", 2.12)
    fittings.add_bogies(builder, 3.95, (-1.7, 1.7), 0.625)
    fittings.add_pantographs(builder, 4.4, 3.9, paint("#a3201d"))
    return builder


def br218():
    """With the creased front and the two exhaust hoods."""
    section = eased([(1.05, 1.5), (3.3, 1.5), (3.85, 1.05), (3.98, 0.0)], 0.12)
    nose = eased([(1.05, 0.2), (2.2, 0.0), (3.5, 0.36), (3.98, 0.95)], 0.05)
    hull = Hull(7.65, section, nose, 0.16, 0.14)
    bands = [(0, FRAME_GREY), (1.42, TRAFFIC_RED), (3.62, FRAME_GREY)]
    builder = bodies.traction_unit(hull, bands, outfit("br218", "#7b8580", Input.RoadGear))
    add_machine_room(builder)
    flat = grille(3.1, 4.8, 2.3, 3.15, TRAFFIC_RED) + window(1.7, 2.6, 2.55, 3.1)
    shape = quartered(hull, flat + grille(0.15, 1.25, 2.3, 3.15, TRAFFIC_RED))
    shape += hull.on_front(patch(-0.5, 0.5, 1.52, 1.74, WHITE)).at_both_ends()
    hood = prism([(0.3, 3.9), (0.8, 3.85), (1.05, 4.3), (0.7, 4.36)], 0.7, UNDERFRAME).moved(z=0.8)
    builder.add(
        "equipment", shape + hood.at_both_ends() + fan(-3.9, 0.6) + fan(-2.5, 0.6) + tank(1.9)
    )
    numbered(builder, hull, "218 451-3", 1.98)
    fittings.add_bogies(builder, 4.3, (-1.4, 1.4), 0.5)
    return builder


def br232():
    """Six axles under a long, ribbed body."""
    red = paint("#8a1a22", 0.35)
    hull = bodies.boxy_hull(20.82, rake=0.2, bow=0.1, sill=1.15)
    bands = [(0, FRAME_GREY), (1.42, red), (1.84, WHITE), (1.96, red), (3.55, ROOF_GREY)]
    builder = bodies.traction_unit(hull, bands, outfit("br232", "#8b8a72"))
    add_machine_room(builder)
    flat = Shape.join(window(at, at + 0.8, 2.65, 3.1) for at in (0.5, 2.1, 3.7))
    shape = quartered(hull, flat + grille(5.0, 7.0, 2.45, 3.15, red))
    ribs = box((0.03, 0.03, 14.2), red).at_each(
        [(1.485, y, 0) for y in (1.55, 1.7, 2.1, 2.22, 2.34)]
    )
    shape += ribs.on_both_sides() + Shape.join(fan(z, 0.68) for z in (3.6, 5.1, 6.6)) + tank(2.3)
    builder.add("equipment", shape + block((-0.7, 3.85, -3.5), (0.7, 4.2, 0.5), FRAME_GREY))
    numbered(builder, hull, "232 571-0", 2.18)
    fittings.add_bogies(builder, 5.8, (-1.85, 0.0, 1.85), 0.525)
    return builder


def railcar():
    """Two cars over a shared bogie. The simulation treats them as one vehicle, and so does this."""
    section = eased([(0.55, 1.36), (1.2, 1.42), (3.35, 1.42), (3.72, 1.05), (3.82, 0.0)], 0.2)
    nose = eased([(0.55, 0.25), (1.3, 0.0), (2.1, 0.1), (3.55, 0.8), (3.82, 1.6)], 0.25)
    hull = Hull(20.35, section, nose, 0.22, 0.22)
    bands = [(0, FRAME_GREY), (0.85, WHITE), (1.1, TRAFFIC_RED), (3.5, ROOF_GREY)]
    builder = bodies.traction_unit(hull, bands, outfit("railcar", "#4c6a94"), has_buffers=False)
    places = [*np.arange(1.6, 8.5, 1.7), *np.arange(11.6, 17, 1.7)]
    flat = Shape.join(window(at - 0.74, at + 0.74, 1.95, 2.95) for at in places)
    shape = quartered(hull, flat + patch(0, 0.35, 0.56, 3.81, RUBBER).moved(z=0.01))
    shape += box((1.6, 0.3, 3.0), ROOF_GREY, (0, 3.88, 9.0)).at_both_ends()
    shape += box((2.4, 0.35, 9.0), UNDERFRAME, (0, 0.42, 8.0)).at_both_ends()
    builder.add("equipment", shape + fittings.bogie_frame((-1.3, 1.3), 0.385))
    lit = Shape.join(fittings.lit_window(at - 0.74, at + 0.74, 1.95, 2.95) for at in places)
    builder.add("windows_NIGHT", quartered(hull, lit))
    wheels = fittings.across(fittings.wheel(0.385, UNDERFRAME)).moved(0.75).on_both_sides()
    for number, z in enumerate((-1.3, 1.3), start=1):
        place = translation(0, 0.385, z)
        builder.part(f"axle_middle_{number}", "wheel", wheels, place, fittings.rolling(0.385))
    bodies.add_doors(builder, hull, (10.0, -10.0), WHITE)
    windows = [way * at for way in (-1, 1) for at in places]
    add_saloon_between_cabs(builder, windows, (0.74, 1.95, 2.95), (10.0, -10.0))
    fittings.add_bogies(builder, 16.0, (-0.95, 0.95), 0.385)
    return builder
