"""The BR 52 with its tub tender: five coupled axles behind a leading one."""

import numpy as np

from railsim.sim_core.vehicle.model import Rotate, Translate
from railsim.world_render.modelling import (
    Shape,
    X,
    Z,
    block,
    box,
    circle,
    cylinder,
    disc,
    glowing,
    lathe,
    lettering,
    paint,
    polygon,
    prism,
    rotation,
    rounded,
    surface,
    translation,
    tube,
)
from railsim.world_render.stock import fittings
from railsim.world_render.stock.fittings import SOOT, STEEL, WHITE, across
from railsim.world_render.stock.vehicle_builder import VehicleBuilder
from vehicles.footplate import add_footplate

BLACK = paint("#1a1b1d", 0.42)
RED = paint("#a81c16", 0.5)
BOILER_AXIS = 3.05
DRIVERS = (-7.0, -5.35, -3.7, -2.05, -0.4)
CRANK, ROD, CYLINDER_AXIS = 0.33, 3.45, 0.85


def spoked(radius):
    rim = [(radius + 0.03, -0.07), (radius, -0.04), (radius, 0.06)]
    shape = lathe(rim, STEEL, 24) + lathe(
        [rim[-1], (radius - 0.1, 0.06), (radius - 0.1, -0.05)], RED, 24
    )
    spoke = box((0.04, radius - 0.08, 0.04), RED, (0, radius / 2 - 0.04, 0.02))
    shape += Shape.join(spoke.turned(Z, angle) for angle in range(0, 360, 24))
    shape += cylinder((0, 0, 0), (0, 0, 0.1), 0.2 * radius, RED, 10)
    if radius > 0.6:
        shape += prism(circle(radius - 0.08, 24)[3:10], 0.08, RED).moved(z=0.03)
    right = across(shape).moved(0.75)
    return right + right.scaled(x=-1).turned(X, -90)


def boiler():
    barrel = [
        (0.92, -0.2),
        (0.92, 7.2),
        (0.96, 7.2),
        (0.96, 9.5),
        (0.74, 9.5),
        (0.55, 9.66),
        (0, 9.76),
    ]
    shape = lathe(barrel, BLACK, 28).turned((0, 1, 0), 180).moved(y=BOILER_AXIS)
    for z, radius, top in ((-8.6, 0.27, 4.55), (-6.4, 0.42, 4.35), (-2.6, 0.45, 4.38)):
        dome = [(radius, 3.7), (radius, top - 0.12), (0.8 * radius, top), (0, top)]
        shape += lathe(dome, BLACK).turned(X, -90).moved(z=z)
    shape += prism(
        rounded([(-0.5, 3.7), (0.5, 3.7), (0.5, 4.3), (-0.5, 4.3)], 0.15), 1.5, BLACK
    ).moved(z=-4.5)
    side = block((0.85, 2.1, -9.3), (1.43, 2.16, 0.2), BLACK)
    side += block((1.43, 2.06, -9.3), (1.45, 2.16, 0.2), RED)
    side += cylinder((1.12, 0.85, -9.0), (1.12, 0.85, -7.95), 0.4, BLACK, 16)
    side += cylinder((1.12, 1.45, -9.1), (1.12, 1.45, -7.85), 0.22, BLACK, 12)
    side += cylinder((1.0, 1.5, -8.5), (0.8, 2.9, -8.5), 0.13, BLACK)
    side += block((1.08, 0.93, -7.95), (1.16, 1.0, -6.4), STEEL)
    side += block((1.3, 2.75, -10.2), (1.33, 3.65, -8.2), BLACK)
    side += tube([(0.98, 3.35, -8.0), (0.98, 3.35, 0.1)], 0.018, STEEL)
    side += cylinder((1.15, 2.45, -6.9), (1.15, 2.45, -5.2), 0.24, BLACK, 12)
    for z in DRIVERS[1:4]:
        side += tube([(0.45, 3.95, -4.5), (0.9, 3.45, z / 2 - 2.3), (0.96, 2.2, z)], 0.02, BLACK)
    shape += side.on_both_sides() + block((-0.55, 0.6, -10.8), (0.55, 1.5, 2.6), paint("#5e1411"))
    shape += block((-0.6, 1.5, -9.3), (0.6, 2.3, -7.8), BLACK) + block(
        (-0.85, 1.5, -2.4), (0.85, 2.8, 0.2), BLACK
    )
    shape += block((-1.4, 0.85, -10.9), (1.4, 1.3, -10.7), RED) + block(
        (-1.3, 1.3, -10.8), (1.3, 1.34, -9.2), BLACK
    )
    plate = lettering("52 4867", 0.12, WHITE).turned((0, 1, 0), 180)
    return shape + plate.moved(0, BOILER_AXIS, -9.78)


def cab():
    def both_faces(flat):
        return flat + flat.inside_out().moved(z=-0.02)

    def opening(left, right, low=2.85, high=3.55):
        return rounded([(left, low), (right, low), (right, high), (left, high)], 0.08)

    arch = [
        (1.5 * np.cos(angle), 3.7 + 0.55 * np.sin(angle)) for angle in np.linspace(0, np.pi, 11)
    ]
    front = polygon(
        [(-1.5, 1.6), (1.5, 1.6), *arch], BLACK, [opening(0.98, 1.44), opening(-1.44, -0.98)]
    )
    wall = polygon(
        [(-2.7, 1.6), (-0.2, 1.6), (-0.2, 3.7), (-2.7, 3.7)],
        BLACK,
        [opening(-1.0, -0.4), opening(-1.8, -1.1)],
    )
    roof = surface([[(x, y, z) for x, y in arch] for z in (0.1, 3.0)], BLACK)
    shape = both_faces(front).moved(z=0.2) + across(both_faces(wall)).moved(1.5).on_both_sides()
    number = across(lettering("52 4867", 0.13, WHITE)).moved(1.51, 2.4, 1.2)
    return (
        shape + roof + roof.inside_out() + number + block((-1.5, 1.5, 0.2), (1.5, 1.62, 3.0), RED)
    )


def tender():
    tub = [
        (1.48 * np.cos(angle), 2.5 - 1.35 * np.sin(angle)) for angle in np.linspace(0, np.pi, 13)
    ]
    shape = prism([*tub, (-1.48, 3.0), (1.48, 3.0)], 7.7, BLACK).moved(z=6.95)
    shape += prism([(-1.1, 3.0), (1.1, 3.0), (0.95, 3.95), (-0.95, 3.95)], 4.2, BLACK).moved(z=5.2)
    heap = np.random.default_rng(52).random((14, 7)) * 0.16
    coal = [
        [
            (0.9 - 0.3 * j, 3.93 + heap[i, j] + 0.07 * min(j, 6 - j), 3.2 + 0.31 * i)
            for j in range(7)
        ]
        for i in range(14)
    ]
    frames = fittings.bogie_frame((-0.9, 0.9), 0.47).at_each([(0, 0, 4.7), (0, 0, 9.1)])
    return shape + surface(coal, SOOT) + frames + block((-1.3, 0.85, 10.7), (1.3, 1.3, 10.9), RED)


def add_rods(builder, axle):
    """The left cranks are a quarter turn ahead, so that one piston can always start the engine."""
    coupling = box((0.05, 0.11, 6.8), STEEL, (0.92, 0, 0))
    coupling += cylinder((0.82, 0, 0), (0.99, 0, 0), 0.1, RED, 10).at_each(
        [(0, 0, z - DRIVERS[2]) for z in DRIVERS]
    )
    connecting = box((0.05, 0.13, ROD), STEEL, (1.06, 0, -ROD / 2))
    connecting += cylinder((0.95, 0, 0), (1.11, 0, 0), 0.13, STEEL, 10)
    crosshead = box((0.14, 0.2, 0.34), STEEL, (1.12, 0, 0))
    crosshead += cylinder((1.12, 0, 0), (1.12, 0, -1.35), 0.04, STEEL)
    # A rod on a crank pin turns back as much as the wheel turns on.
    back = Rotate(axis=X, degrees=fittings.rolling(0.7).degrees)
    swing = Rotate(axis=X, degrees=round(np.degrees(CRANK / ROD).item(), 2))
    slope = rotation(X, np.degrees((CYLINDER_AXIS - 0.7) / ROD))
    stroke = Translate(axis=Z, metres=CRANK)
    for side, x, phase in (("right", 1, 0), ("left", -1, 90)):
        pin = rotation(X, -phase) @ translation(y=-CRANK) @ rotation(X, phase)
        rod = builder.part(
            f"coupling_rod_{side}", "wheel", coupling.scaled(x=x), pin, back, parent=axle
        )
        shape, rise = connecting.scaled(x=x), f"crank:0.7:{phase + 90}"
        builder.part(f"connecting_rod_{side}", rise, shape, slope, swing, parent=rod)
        shape, place = crosshead.scaled(x=x), translation(0, CYLINDER_AXIS, DRIVERS[2] - ROD)
        builder.part(f"crosshead_{side}", f"crank:0.7:{phase}", shape, place, stroke)


def br52():
    builder = VehicleBuilder()
    builder.add("body", boiler() + cab() + tender())
    builder.detail("buffers", fittings.buffer_gear(22.98, 10.9).at_both_ends())
    axles = (
        [(z, 0.7) for z in DRIVERS] + [(-9.6, 0.425)] + [(z, 0.47) for z in (3.8, 5.6, 8.2, 10.0)]
    )
    nodes = [
        builder.part(f"axle_{n}", "wheel", spoked(r), translation(0, r, z), fittings.rolling(r))
        for n, (z, r) in enumerate(axles, start=1)
    ]
    add_rods(builder, nodes[2])
    for end, z, turn in (("front", -10.7, 180), ("rear", 10.9, 0)):
        top = (0, 4.0, -9.55) if end == "front" else (0, 3.15, 10.75)
        places = [(-0.9, 1.55, z), (0.9, 1.55, z), top]
        lantern = cylinder((0, 0, -0.2), (0, 0, 0), 0.15, BLACK, 12) + disc(0.12, STEEL).moved(
            z=0.003
        )
        builder.add(f"lanterns_{end}", lantern.turned((0, 1, 0), turn).at_each(places))
        lit = disc(0.11, glowing("#ffe7b8", 3)).moved(z=0.008).turned((0, 1, 0), turn)
        builder.part(f"headlight_{end}", f"headlight:{end}", lit.at_each(places))
        red = disc(0.11, glowing("#ff1408", 2)).moved(z=0.008).turned((0, 1, 0), turn)
        builder.part(f"taillight_{end}", f"taillight:{end}", red.at_each(places[:2]))
    add_footplate(builder)
    return builder
