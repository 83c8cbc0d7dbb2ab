"""What most vehicles have: wheels, bogies, buffers, lights and pantographs."""

import math
from collections.abc import Sequence

import numpy as np

from railsim.content.gltf import Material
from railsim.sim_core.vehicle.model import Rotate
from railsim.world_render.modelling import (
    Shape,
    X,
    Y,
    block,
    box,
    cylinder,
    disc,
    glowing,
    lathe,
    paint,
    plate,
    prism,
    rotation,
    rounded,
    translation,
    tube,
)
from railsim.world_render.scene.catenary import CONTACT_HEIGHT
from railsim.world_render.stock.hull import Hull, patch
from railsim.world_render.stock.vehicle_builder import VehicleBuilder

GLASS = paint("#1b252c", 0.07, 0.35)
RUBBER = paint("#151617", 0.7)
UNDERFRAME = paint("#353331", 0.8)
SOOT = paint("#1d1c1b", 0.9)
STEEL = paint("#a5a7a8", 0.35, 0.9)
WHITE = paint("#e4e5e0", 0.4)
INSULATOR = paint("#5a2f22", 0.25)
_REFLECTOR = paint("#aab0b4", 0.2, 0.8)
ENDS = (("front", 1), ("rear", -1))
BUFFER_HEIGHT = 1.05


def across(shape: Shape) -> Shape:
    """A side view, drawn with +X towards the front, turned to lie along the vehicle."""
    return shape.turned(Y, 90)


def wheel(radius: float, web: Material) -> Shape:
    """A wheel about Z, with its flange behind."""
    tyre = [(radius + 0.03, -0.07), (radius + 0.03, -0.045), (radius, -0.035), (radius, 0.065)]
    face = [(radius - 0.06, 0.065), (radius - 0.09, 0.02), (0.13, 0.02), (0.11, 0.09), (0, 0.09)]
    shape = lathe([*tyre, face[0]], paint("#77706a", 0.4, 0.8), 20) + lathe(face, web, 20)
    marks = [
        (0.6 * radius * x, 0.6 * radius * y, 0.024)
        for x, y in ((1, 0), (-0.5, 0.87), (-0.5, -0.87))
    ]
    return shape + lathe([(0, -0.07), tyre[0]], web, 20) + disc(0.04, SOOT, 8).at_each(marks)


def rolling(radius: float) -> Rotate:
    return Rotate(axis=(-1.0, 0.0, 0.0), degrees=round(math.degrees(1 / radius), 2))


def bogie_frame(axles: Sequence[float], radius: float) -> Shape:
    reach, top = max(axles) + 0.45, radius + 0.42
    outline = [(-reach, top), (-0.55, top), (-0.35, top - 0.22), (0.35, top - 0.22), (0.55, top)]
    outline += [(reach, top), (reach, top - 0.12), (0.7, top - 0.2), (0.45, top - 0.48)]
    outline += [(-0.45, top - 0.48), (-0.7, top - 0.2), (-reach, top - 0.12)]
    side = across(prism(outline, 0.16, UNDERFRAME)).moved(1.02)
    for z in axles:
        side += box((0.2, 0.22, 0.62), UNDERFRAME, (1.04, radius - 0.04, z))
        side += cylinder((1.1, radius, z), (1.21, radius, z), 0.12, paint("#4a4845", 0.6), 10)
        side += spring(0.085, 0.26).at_each(
            [(1.05, radius + 0.05, z + way) for way in (-0.22, 0.22)]
        )
    side += spring(0.13, 0.45).at_each([(1.12, top - 0.24, z) for z in (-0.17, 0.17)])
    side += cylinder((1.27, top - 0.3, -0.2), (1.27, top - 0.05, 0.95), 0.045, paint("#50565c"))
    return side.on_both_sides() + block((-0.95, 0.3, -0.45), (0.95, top, 0.45), SOOT)


def spring(radius: float, height: float) -> Shape:
    turns = [(radius * (0.7 if n % 2 else 1), height * n / 8) for n in range(9)]
    return lathe(turns, paint("#45423f", 0.6), 6).turned(X, -90)


def add_bogies(
    builder: VehicleBuilder, pivot: float, axles: Sequence[float], radius: float
) -> None:
    """`axles` are measured from the pivots, which are `pivot` each side of the middle."""
    frame = bogie_frame(axles, radius)
    wheels = _wheelset(radius)
    from_afar = box((2.1, 2 * radius, 2 * (max(axles) + radius)), SOOT, (0, radius + 0.05, 0))
    for end, sign in ENDS:
        place, swivel = translation(z=-sign * pivot), Rotate(axis=Y, degrees=1.0)
        bogie = builder.part(f"bogie_{end}", f"bogie:{end}", None, place, swivel)
        builder.add(f"bogie_{end}_LOD1", from_afar, parent=bogie)
        near = builder.detail(f"bogie_{end}", frame, parent=bogie)
        for number, z in enumerate(axles, start=1):
            name, place = f"axle_{end}_{number}", translation(0, radius, z)
            builder.part(name, "wheel", wheels, place, rolling(radius), parent=near)


def add_rigid_axles(builder: VehicleBuilder, axles: Sequence[float], radius: float) -> None:
    """Wheelsets in guards on the frame itself, `axles` from the middle."""
    guard = [(-0.42, 1.05), (0.42, 1.05), (0.16, radius - 0.22), (-0.16, radius - 0.22)]
    side = across(prism(guard, 0.04, UNDERFRAME)).moved(0.92)
    side += box((0.22, 0.24, 0.24), UNDERFRAME, (1.03, radius, 0))
    side += cylinder((1.1, radius, 0), (1.19, radius, 0), 0.09, paint("#4a4845", 0.6), 10)
    for leaf, length in enumerate((0.45, 0.7, 0.95, 1.2)):
        side += box((0.1, 0.03, length), SOOT, (1.03, radius + 0.14 + 0.035 * leaf, 0))
    for z in (-0.6, 0.6):
        side += block((0.98, radius + 0.22, z - 0.03), (1.08, 1.05, z + 0.03), UNDERFRAME)
    places = [(0, 0, z) for z in axles]
    from_afar = box((2.1, 2 * radius, 2 * radius), SOOT, (0, radius + 0.05, 0))
    builder.add("axles_LOD1", from_afar.at_each(places))
    near = builder.detail("axles", side.on_both_sides().at_each(places))
    for number, z in enumerate(axles, start=1):
        place = translation(0, radius, z)
        builder.part(
            f"axle_{number}", "wheel", _wheelset(radius), place, rolling(radius), parent=near
        )


def _wheelset(radius: float) -> Shape:
    wheels = across(wheel(radius, paint("#40362f", 0.8))).moved(0.75).on_both_sides()
    return wheels + cylinder((-0.7, 0, 0), (0.7, 0, 0), 0.085, UNDERFRAME, 6)


def buffer_gear(length: float, body: float) -> Shape:
    """Buffers, hook and hoses at the front of a body that ends `body` from the middle."""
    tip, y = -length / 2, BUFFER_HEIGHT
    head = rounded([(-0.28, -0.17), (0.28, -0.17), (0.28, 0.17), (-0.28, 0.17)], 0.09)
    side = prism(head, 0.04, paint("#2b2b2c", 0.45)).moved(0.875, y, tip + 0.02)
    side += cylinder(
        (0.875, y, tip + 0.04), (0.875, y, tip + 0.3), 0.085, paint("#55575a", 0.35, 0.7), 10
    )
    side += cylinder((0.875, y, tip + 0.25), (0.875, y, 0.3 - body), 0.12, UNDERFRAME, 10)
    for x, cock in ((0.36, "#b3261e"), (0.52, "#d4b030")):
        drop = [(0.0, -0.03), (-0.12, -0.17), (-0.38, -0.24), (-0.52, -0.15)]
        side += tube([(x, y + dy, dz - body) for dy, dz in drop], 0.022, RUBBER)
        side += box((0.05, 0.09, 0.08), paint(cock), (x, y + 0.03, -0.04 - body))
    hook = block((-0.03, y - 0.08, tip + 0.25), (0.03, y + 0.08, 0.1 - body), UNDERFRAME)
    link = [(0.07, y, tip + 0.4), (0.07, y - 0.42, tip + 0.33), (0.0, y - 0.5, tip + 0.33)]
    return side.on_both_sides() + hook + tube(link, 0.02, UNDERFRAME).on_both_sides()


def add_lights(
    builder: VehicleBuilder,
    hull: Hull,
    white: Sequence[tuple[float, float]],
    red: Sequence[tuple[float, float]],
    radius: float = 0.085,
) -> None:
    """Head and tail lights at both ends, at these places on the front."""

    def lenses(
        places: Sequence[tuple[float, float]], size: float, look: Material, layer: int
    ) -> Shape:
        return hull.on_front(disc(size, look, 12).at_each([(x, y, 0) for x, y in places]), layer)

    unlit = lenses(white, radius, _REFLECTOR, 4) + lenses(
        red, 0.75 * radius, paint("#4a1010", 0.2), 4
    )
    rims = lenses(white, 1.2 * radius, RUBBER, 3) + lenses(red, 0.95 * radius, RUBBER, 3)
    builder.add("lights", (unlit + rims).at_both_ends())
    head = lenses(white, 0.9 * radius, glowing("#fff3dc", 3), 5)
    tail = lenses(red, 0.7 * radius, glowing("#ff1408", 2), 5)
    for end, sign in ENDS:
        turn = rotation(Y, 90 - 90 * sign)
        for name, shape in (("headlight", head), ("taillight", tail)):
            if shape.primitives:
                builder.part(f"{name}_{end}", f"{name}:{end}", shape, turn)


def window(left: float, right: float, low: float, high: float, frame: Material = RUBBER) -> Shape:
    """For a flat part of a side."""
    width, height = right - left, high - low
    pane = plate(width + 0.07, height + 0.07, frame, 0.11)
    pane += plate(width, height, GLASS, 0.08).moved(z=0.004)
    return pane.moved((left + right) / 2, (low + high) / 2)


def lit_window(left: float, right: float, low: float, high: float) -> Shape:
    """Laid over a `window` after dark: a bright room, its luggage rack, and two seat backs."""
    width, height, middle = right - left, high - low, (left + right) / 2
    room = plate(width, height, glowing("#ffe2b0", 0.3), 0.08).moved(middle, (low + high) / 2)
    seats = plate(0.17, 0.5 * height, glowing("#4b5f8c", 0.2), 0.05).at_each(
        [(x, low + 0.25 * height + 0.01, 0) for x in (left + 0.13, right - 0.13)]
    )
    rack = plate(width - 0.04, 0.05, glowing("#b09a78", 0.2)).moved(middle, high - 0.14)
    return room.moved(z=0.008) + (seats + rack).moved(z=0.012)


def grille(left: float, right: float, low: float, high: float, slats: Material) -> Shape:
    bars = (
        patch(left, right, y, y + 0.022, slats) for y in np.arange(low + 0.02, high - 0.02, 0.06)
    )
    return patch(left, right, low, high, SOOT) + Shape.join(bars).moved(z=0.004)


def cab_door(hull: Hull, at: float, low: float, high: float, leaf: Material) -> Shape:
    """With handrails and steps, on the right side, `at` ahead of the middle."""
    flat = patch(at - 0.33, at + 0.33, low, high, RUBBER, 0.05)
    flat += patch(at - 0.315, at + 0.315, low + 0.015, high - 0.015, leaf, 0.05).moved(z=0.004)
    flat += window(at - 0.2, at + 0.2, high - 0.8, high - 0.2).moved(z=0.008)
    x = float(hull.half_width(low + 0.3))
    rails = tube(
        [(x, low, 0), (x + 0.05, low + 0.05, 0), (x + 0.05, low + 1.2, 0), (x, low + 1.25, 0)],
        0.016,
        STEEL,
    )
    steps = box((0.16, 0.03, 0.5), STEEL).at_each([(x - 0.07, y, -at) for y in (0.48, 0.85)])
    steps += box((0.03, 0.7, 0.03), UNDERFRAME).at_each(
        [(x - 0.1, 0.8, way - at) for way in (-0.26, 0.26)]
    )
    return hull.on_side(flat) + rails.at_each([(0, 0, way - at) for way in (-0.42, 0.42)]) + steps


def insulator(height: float) -> Shape:
    sheds = [(0.035 if n % 2 else 0.075, height * n / 6) for n in range(7)]
    return lathe(sheds, INSULATOR, 8).turned(X, -90)


def add_pantographs(builder: VehicleBuilder, at: float, roof: float, arms: Material) -> None:
    """Two single-arm pantographs with their knees towards the middle."""
    lower, upper, head, folded, hinge = 1.45, 1.7, 0.16, 2.0, roof + 0.3
    raised = math.degrees(math.asin((CONTACT_HEIGHT - head - hinge) / (lower + upper)))
    lift = round(raised - folded, 2)
    base = insulator(0.22).at_each([(-0.45, roof, -0.2), (0.45, roof, -0.2), (0, roof, 0.8)])
    corners = [(-0.45, -0.2), (0.45, -0.2), (0, 0.8), (-0.45, -0.2)]
    base += tube([(x, hinge - 0.05, z) for x, z in corners], 0.035, arms)
    lower_arm = cylinder((0, 0, 0), (0, 0, lower), 0.048, arms)
    lower_arm += cylinder((0.1, -0.08, 0.25), (0.06, -0.05, lower + 0.1), 0.015, arms, 5)
    lower_arm += cylinder((-0.4, 0, 0), (0.4, 0, 0), 0.045, arms)
    upper_arm = tube([(0, 0, 0), (0.08, 0, 0), (0.3, 0, -upper), (0, 0, -upper)], 0.022, arms)
    bow = [(0, head - 0.02), (0.55, head - 0.02), (0.78, head - 0.1), (0.97, head - 0.3)]
    strips = Shape.join(tube([(x, y, z) for x, y in bow], 0.02, UNDERFRAME) for z in (-0.18, 0.18))
    strips += tube([(0.3, head - 0.03, -0.18), (0.3, 0, 0), (0.3, head - 0.03, 0.18)], 0.014, arms)
    for end, sign in ENDS:
        name = f"pantograph_{end}"
        parent = builder.add(name, base, rotation(Y, 90 - 90 * sign) @ translation(z=-at))
        joints = (
            ("lower", lower_arm, translation(y=hinge), -1),
            ("upper", upper_arm.on_both_sides(), translation(z=lower), 2),
            ("head", strips.on_both_sides(), translation(z=-upper), -1),
        )
        for joint, shape, place, share in joints:
            rest, motion = place @ rotation(X, share * folded), Rotate(axis=X, degrees=share * lift)
            function = f"pantograph:{end}"
            parent = builder.part(f"{name}_{joint}", function, shape, rest, motion, parent=parent)
