"""A head with its face and hair."""

import numpy as np
from lofts import ball

from people.body import cloth
from railsim.world_render.modelling import Shape, circle, paint, surface, tube

# Height, half width, and how far the face and the back of the head are from the axis.
_SKULL = np.array(
    [
        (1.522, 0.004, 0.06, -0.05),
        (1.53, 0.03, 0.086, -0.02),
        (1.555, 0.054, 0.094, 0.03),
        (1.59, 0.067, 0.097, 0.066),
        (1.63, 0.074, 0.094, 0.09),
        (1.67, 0.076, 0.096, 0.098),
        (1.705, 0.069, 0.086, 0.09),
        (1.732, 0.048, 0.058, 0.064),
        (1.746, 0.002, 0.002, 0.004),
    ]
)
_TOP, _EYES = _SKULL[-1, 0], 1.642
# Where the hair ends, from the forehead round to the nape; its thickness; its lift on the crown.
_AROUND = (0, 35, 55, 75, 100, 130, 180)
_HAIRCUTS = {
    "short": ((1.7, 1.703, 1.685, 1.635, 1.655, 1.59, 1.575), 0.008),
    "full": ((1.682, 1.69, 1.67, 1.625, 1.635, 1.575, 1.56), 0.016),
    "bob": ((1.676, 1.672, 1.6, 1.54, 1.535, 1.535, 1.535), 0.016),
    "long": ((1.706, 1.685, 1.6, 1.5, 1.45, 1.39, 1.37), 0.014),
    "tail": ((1.702, 1.695, 1.675, 1.645, 1.65, 1.6, 1.585), 0.008),
    "bun": ((1.702, 1.695, 1.675, 1.645, 1.65, 1.6, 1.585), 0.01),
}


def _on_skull(degrees, y, lift=0.0, *, hanging_from=0.0):
    """Points by the angle from the nose. Below `hanging_from` they fall straight down."""
    height = np.maximum(y, hanging_from)
    width, face, back = (np.interp(height, _SKULL[:, 0], _SKULL[:, n]) for n in (1, 2, 3))
    angle = np.radians(degrees)
    x = -(width + lift) * np.sin(angle)
    z = (back - face) / 2 - ((back + face) / 2 + lift) * np.cos(angle)
    return np.stack(np.broadcast_arrays(x, y + lift * np.clip((y - 1.68) / 0.06, 0, 1), z), axis=-1)


def _shell(edge, lift, material, level, *, top=_TOP, hanging_from=0.0):
    """From heights `edge`, as in `_HAIRCUTS`, up to `top`."""
    degrees = np.linspace(-180, 180, (24, 12, 6, 4)[level], endpoint=False)
    low = np.interp(np.abs(degrees), _AROUND, edge)
    shares = np.sin(np.linspace(0, np.pi / 2, (9, 5, 4, 3)[level]))[:, None]
    grid = _on_skull(degrees, low + (top - low) * shares, lift, hanging_from=hanging_from)
    if top == _TOP:
        grid[-1] = grid[-1].mean(axis=0)
    rim = _on_skull(degrees, low, -0.004)
    rim[:, 2] = np.where(low < _SKULL[0, 0], 0.03, rim[:, 2])
    return surface([rim, *grid] if level < 2 else grid, material, closed=True)


def _line(points, radius, material):
    """Through `(degrees, y)` points on the face."""
    return tube([tuple(_on_skull(*point)) for point in points], radius, material, 4)


def _face(look, skin):
    eye = _on_skull(24, _EYES, -0.004)
    half = ball(eye, (0.0125, 0.0062, 0.007), paint("#e6e0d8", 0.3), 6)
    half += ball(eye - (0, 0, 0.0042), (0.0058, 0.006, 0.004), paint("#2a211b", 0.2), 6)
    brow = [(10, 1.658), (24, 1.662), (38, 1.658)]
    half += _line(brow, 0.002 if look.female else 0.003, cloth(look.hair))
    half += ball((-0.074, 1.628, 0.008), (0.008, 0.026, 0.015), skin, 6)
    lips = paint("#a3524e" if look.female else "#8d5a4c", 0.5)
    if look.glasses:
        frame = paint("#1d1b1a", 0.3)
        rim = [(eye[0] + 1.2 * x, _EYES + 0.85 * y, -0.101) for x, y in circle(0.018, 8)]
        half += tube([*rim, rim[0]], 0.0018, frame, 3)
        half += tube([rim[4], (-0.078, 1.648, -0.05), (-0.078, 1.645, 0.01)], 0.0018, frame, 3)
    nose = [
        [(x * width, y, -0.09 - out * (1 - abs(x)) ** 0.7) for x in (1, 0.5, 0, -0.5, -1)]
        for y, width, out in ((1.595, 0.012, 0.006), (1.604, 0.018, 0.027), (1.652, 0.007, 0.006))
    ]
    mouth = ball(_on_skull(0, 1.574, 0.004 * look.beard - 0.003), (0.021, 0.0055, 0.007), lips, 8)
    return half.on_both_sides() + surface(nose, skin) + mouth


def head(look, level):
    skin, hair = paint(look.skin, 0.6), paint(look.hair, 0.7)
    degrees = np.linspace(-180, 180, (18, 10, 6, 4)[level], endpoint=False)
    heights = _SKULL[:: (1, 1, 2, 4)[level], :1]
    shape = surface(_on_skull(degrees, heights), skin, closed=True)
    edge, lift = _HAIRCUTS[look.haircut]
    falls = 1.66 if look.haircut in ("bob", "long") else 0.0
    shape += _shell(edge, lift, hair, level, hanging_from=falls)
    sides = (10, 6, 4, 3)[level]
    if look.haircut == "tail" and level < 3:
        shape += ball((0, 1.585, 0.122), (0.03, 0.105, 0.03), hair, sides)
    if look.haircut == "bun" and level < 3:
        shape += ball((0, 1.69, 0.112), (0.042, 0.04, 0.04), hair, sides)
    if look.cap:
        shape += _shell(np.linspace(1.68, 1.65, 7), lift + 0.008, cloth(look.cap), level)
        shape += ball((0, 1.682, -0.115), (0.07, 0.007, 0.065), cloth(look.cap), sides)
    if look.beard and level < 2:
        around = np.linspace(-85, 85, 13)
        upper = np.interp(np.abs(around), [0, 25, 60, 85], [1.592, 1.588, 1.598, 1.635])
        shape += surface(_on_skull(around, np.linspace(1.521, upper, 6), 0.004), hair)
    shape += _face(look, skin) if level == 0 else Shape()
    # A little larger than life, or it looks too small on a figure this plain.
    return shape.moved(y=-_TOP).scaled(1.04 if look.female else 1.09, 1.07, 1.06).moved(y=_TOP)
