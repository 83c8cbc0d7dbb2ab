"""The BR 101: 19.1 m over buffers, bogies 10.95 m apart, wheels of 1.25 m."""

import numpy as np

from railsim.sim_core import Input
from railsim.world_render.modelling import (
    Shape,
    Y,
    block,
    box,
    cylinder,
    lettering,
    paint,
    panel,
    prism,
    rotation,
    rounded,
    translation,
    tube,
)
from railsim.world_render.stock import fittings
from railsim.world_render.stock.bodies import FRAME_GREY
from railsim.world_render.stock.cab import add_cab, seat_behind
from railsim.world_render.stock.fittings import GLASS, RUBBER, SOOT, STEEL, UNDERFRAME, WHITE
from railsim.world_render.stock.hull import Hull, eased, patch
from railsim.world_render.stock.interiors import add_machine_room
from railsim.world_render.stock.vehicle_builder import VehicleBuilder
from vehicles.desks import outfit

TRAFFIC_RED = paint("#b8141a", 0.27)
NUMBER = "101 042-0"
HULL = Hull(
    half_length=9.02,
    section=eased([(0.92, 1.46), (1.3, 1.475), (3.3, 1.475), (3.8, 1.14), (3.88, 0.0)], 0.14),
    nose=eased([(0.92, 0.1), (1.3, 0.02), (2.1, 0.0), (3.68, 0.88), (3.88, 1.65)], 0.15),
    bow=0.2,
    radius=0.17,
)


def front():
    mask = rounded([(-1.25, 2.34), (1.25, 2.34), (1.2, 3.38), (-1.2, 3.38)], 0.13)
    pane = rounded([(0.035, 2.43), (1.18, 2.43), (1.14, 3.31), (0.035, 3.31)], 0.07)
    shape = HULL.on_front(panel(mask, RUBBER, 10))
    shape += HULL.on_front(panel(pane, GLASS, 6), 2).on_both_sides()
    shape += HULL.on_front(patch(-0.2, 0.2, 3.41, 3.64, RUBBER, 0.05), 2)
    shape += HULL.on_front(patch(-0.66, 0.66, 1.6, 1.9, WHITE, 0.02))
    shape += HULL.on_front(patch(0.7, 1.27, 1.6, 1.9, RUBBER, 0.04), 2).on_both_sides()
    shape += HULL.on_front(patch(-0.62, 0.62, 0.93, 1.22, SOOT))
    plough = [(0, -9.0), (1.25, -8.68), (1.38, -8.1), (-1.38, -8.1), (-1.25, -8.68)]
    return shape + prism(plough, 0.7, FRAME_GREY).turned((1, 0, 0), 90).moved(y=0.57)


def front_details():
    def off_front(x, y, gap):
        return x, y, float(HULL.front(x, y)) - gap

    rail = [
        off_front(0.45, 2.17, 0),
        off_front(0.47, 2.17, 0.06),
        off_front(1.0, 2.17, 0.06),
        off_front(1.02, 2.17, 0),
    ]
    side = tube(rail, 0.013, STEEL)
    side += tube([off_front(0.95, 2.3, 0.03), off_front(0.3, 2.37, 0.03)], 0.012, RUBBER)
    side += box((0.45, 0.025, 0.22), UNDERFRAME, (0.9, 1.29, -9.02))
    side += box((0.09, 0.11, 0.06), FRAME_GREY, off_front(0.3, 2.04, 0.02))
    return side.on_both_sides() + fittings.buffer_gear(19.1, 8.95)


def side():
    """The front half of the right side."""
    window = rounded([(7.2, 2.48), (8.3, 2.48), (7.92, 3.15), (7.2, 3.15)], 0.08)
    surround = rounded([(7.15, 2.43), (8.38, 2.43), (7.95, 3.19), (7.15, 3.19)], 0.1)
    shape = HULL.on_side(panel(surround, RUBBER, 1, 1)) + HULL.on_side(
        panel(window, GLASS, 1, 1), 2
    )
    shape += HULL.on_side(patch(0, 6.1, 3.36, 3.74, FRAME_GREY), 2)
    # The skirts reach down to the axle boxes, and lower between the bogies.
    skirt = [
        (0, 0.34),
        (3.1, 0.34),
        (3.45, 0.76),
        (7.55, 0.76),
        (7.8, 0.42),
        (8.4, 0.42),
        (8.55, 0.95),
        (0, 0.95),
    ]
    return shape + fittings.across(prism(skirt, 0.05, FRAME_GREY)).moved(1.43)


def side_details():
    grilles = (fittings.grille(at, at + 1.3, 3.41, 3.7, FRAME_GREY) for at in (0.1, 1.6, 3.1, 4.6))
    seams = (patch(at, at + 0.012, 0.93, 1.3, SOOT) for at in (1.1, 3.3, 4.75, 6.2))
    shape = HULL.on_side(Shape.join(grilles), 3) + HULL.on_side(Shape.join(seams))
    shape += HULL.on_side(fittings.grille(1.4, 2.8, 0.45, 0.85, FRAME_GREY))
    return shape + fittings.cab_door(HULL, 6.62, 1.35, 3.2, TRAFFIC_RED)


def roof():
    shape = block((-0.95, 3.8, -6.9), (0.95, 3.9, 6.9), FRAME_GREY)
    shape += box((1.3, 0.16, 1.5), paint("#6b7074")).at_each([(0, 3.96, z) for z in (-1.6, 1.6)])
    posts = [(0.72, 3.9, z) for z in np.linspace(-4.4, 4.4, 6)]
    shape += fittings.insulator(0.28).at_each([*posts, (-0.3, 3.9, -0.3), (-0.3, 3.9, 0.3)])
    line = [(0.3, 4.16, -5.3), (0.72, 4.2, -4.4), (0.72, 4.2, 4.4), (0.3, 4.16, 5.3)]
    shape += tube(line, 0.018, paint("#8a5236", 0.4, 0.6))
    shape += cylinder((-0.3, 4.22, -0.4), (-0.3, 4.22, 0.4), 0.07, STEEL)
    horns = cylinder((0.45, 3.92, -7.3), (0.45, 3.92, -6.9), 0.05, UNDERFRAME).on_both_sides()
    return shape + (horns + box((0.04, 0.14, 0.2), RUBBER, (0, 3.94, -7.15))).at_both_ends()


def add_numbers(builder):
    near = builder.detail("numbers", Shape())
    for name, turn, height, y, out in (
        ("front", 180, 0.115, 1.45, 9.015),
        ("rear", 0, 0.115, 1.45, 9.015),
        ("right", 90, 0.15, 1.62, 1.482),
        ("left", -90, 0.15, 1.62, 1.482),
    ):
        place = rotation(Y, turn) @ translation(0, y, out)
        builder.part(
            f"number_{name}", "number", lettering(NUMBER, height, WHITE), place, parent=near
        )


def br101():
    builder = VehicleBuilder()
    body = HULL.skin([(0, FRAME_GREY), (1.32, TRAFFIC_RED)])
    body += (front() + side().on_both_sides()).at_both_ends()
    builder.add("body", body + block((-1.3, 0.3, -2.9), (1.3, 0.95, 2.9), SOOT) + roof())
    builder.detail("fittings", (front_details() + side_details().on_both_sides()).at_both_ends())
    add_numbers(builder)
    white, red = [(-0.87, 1.75), (0.87, 1.75), (0, 3.525)], [(-1.12, 1.75), (1.12, 1.75)]
    fittings.add_lights(builder, HULL, white, red, 0.095)
    fittings.add_bogies(builder, 5.475, (-1.325, 1.325), 0.625)
    fittings.add_pantographs(builder, 5.4, 3.88, paint("#5d6266", 0.45))
    softkeys = (Input(Input.Display0 + key) for key in range(6))
    desk = outfit("br101", "#6c8194", *softkeys, has_screens=True, number=NUMBER)
    add_cab(builder, seat_behind(-8.52), desk, ends=2)
    add_machine_room(builder)
    return builder
