"""A driver's cab with a working desk.

Windows are opaque from outside and a hull is invisible from inside, so there is only one working
cab, and it turns to whichever end is in use.
"""

import math
from collections.abc import Sequence

import numpy as np

from railsim.content.gltf import Material
from railsim.sim_core.vehicle.model import Emissive, Rotate, Wiper
from railsim.world_coords import Floats
from railsim.world_render.modelling import (
    Shape,
    X,
    Y,
    Z,
    block,
    box,
    cylinder,
    glowing,
    paint,
    plate,
    polygon,
    prism,
    rotation,
    rounded,
    translation,
    tube,
)
from railsim.world_render.stock.board import PANEL, Fascia
from railsim.world_render.stock.console import (
    FLOOR,
    FRONT,
    ISOLATORS,
    LEFT,
    RIGHT,
    Outfit,
    add_console,
    console_body,
)
from railsim.world_render.stock.fittings import RUBBER, STEEL, across
from railsim.world_render.stock.vehicle_builder import VehicleBuilder

LINING = paint("#dcd8ca", 0.9)
FLOORING = paint("#45484c", 0.85)
CLEAR = Material("clear glass", (1.0, 1.0, 1.0, 0.0), 0.0, 0.1, alpha_mode="BLEND")
HALF_WIDTH, CEILING, BACK = (RIGHT - LEFT) / 2, 0.55, 0.75
"""Of the room; the last two are measured from the driver's eyes."""
_SEAT = -(LEFT + RIGHT) / 2
_SILL, _RAKE = -0.38, 27.0
_SLANT = (CEILING - _SILL) / math.cos(math.radians(_RAKE))
_WINDSCREEN = translation(0, _SILL, FRONT) @ rotation(X, _RAKE)
_PANE = rounded([(0.035, 0.04), (1.17, 0.04), (1.15, _SLANT - 0.1), (0.035, _SLANT - 0.1)], 0.07)


def seat_behind(front: float) -> tuple[float, float, float]:
    """The driver's eyes, if `front` is the Z of the foot of the windscreen."""
    return round(_SEAT, 3), 2.85, round(front - FRONT, 3)


def add_cab(
    builder: VehicleBuilder, eye: tuple[float, float, float], outfit: Outfit, *, ends: int = 1
) -> None:
    """With two `ends`, the cab that is not in use has a bare desk."""
    builder.eye = eye
    turning = builder.part("cab_INSIDE", "cab_end", None, None, Rotate(axis=Y, degrees=180.0))
    shell = _room().moved(-_SEAT) + console_body(outfit)
    # From here on, everything is measured from the driver's eyes.
    room = builder.add("room", shell, translation(*eye), parent=turning)
    if ends == 2:
        builder.add("other_room", shell, rotation(Y, 180) @ translation(*eye), parent=turning)
    lamp = box((0.5, 0.03, 0.14), glowing("#fff1d6", 1.2, unlit="#f4f2ea"))
    place = translation(-_SEAT, CEILING - 0.015, -0.3)
    builder.part("cab_lamp", "switch:cab_light", lamp, place, Emissive(), parent=room)

    fascia = Fascia(builder, room, outfit.controls)
    cupboard = fascia.board(translation(0.25, 0.15, BACK - 0.04) @ rotation(Y, 180))
    cupboard.add(box((0.42, 0.2, 0.04), PANEL, (0, 0.01, -0.02)))
    cupboard.at(0, 0.075).write("Störschalter", 0.014, 0.3)
    cupboard.row(ISOLATORS, pitch=0.095)
    add_console(fascia, outfit)
    fascia.finish()
    _add_windscreen(builder, room)


def _add_windscreen(builder: VehicleBuilder, room: int) -> None:
    place = translation(-_SEAT) @ _WINDSCREEN @ translation(z=-0.005)
    for name, outline in (("windscreen_right", _PANE), ("windscreen_left", _PANE * (-1, 1))):
        builder.add(name, polygon(outline, CLEAR), place, parent=room)
        builder.windscreen.append(name)
    pivot, length, rest, sweep = (0.98, 0.03), 0.86, -88.0, 98.0
    arm = box((0.012, 0.6 * length, 0.01), RUBBER, (0.012, 0.3 * length, -0.015))
    arm += box((0.012, 0.75 * length, 0.016), RUBBER, (0, 0.625 * length, 0))
    parked = place @ translation(*pivot, -0.015) @ rotation(Z, -rest)
    builder.part("wiper", "wiper", arm, parked, Rotate(axis=Z, degrees=-sweep), parent=room)
    width, height = np.ptp(_PANE, axis=0).round(3).tolist()
    u, v = ((pivot - _PANE.min(axis=0)) / (width, height)).round(3).tolist()
    builder.wiper = Wiper(
        pivot=(u, v), length=length, rest_degrees=rest, sweep_degrees=sweep, pane=(width, height)
    )


def framed_wall(outline: Sequence[tuple[float, float]], panes: Sequence[Floats]) -> Shape:
    wall = polygon(outline, LINING, panes)
    for pane in panes:
        middle, size = (pane.min(axis=0) + pane.max(axis=0)) / 2, np.ptp(pane, axis=0)
        outer, inner = (middle + (pane - middle) * (1 + grow / size) for grow in (0.04, -0.012))
        wall += polygon(outer, RUBBER, [inner]).moved(z=0.004)
    return wall


def _room() -> Shape:
    """About the vehicle's centre line."""
    width, head = HALF_WIDTH, -FRONT - _SLANT * math.sin(math.radians(_RAKE))
    outline = [(-width, 0), (width, 0), (width, _SLANT), (-width, _SLANT)]
    blind = cylinder((0.1, _SLANT - 0.07, 0.04), (1.1, _SLANT - 0.07, 0.04), 0.025, PANEL)
    blind += box((1.0, 0.1, 0.004), PANEL, (0.6, _SLANT - 0.13, 0.03))
    front = framed_wall(outline, [_PANE, _PANE * (-1, 1)]) + blind.on_both_sides()
    outline = [(-BACK, FLOOR), (-FRONT, FLOOR), (-FRONT, _SILL), (head, CEILING), (-BACK, CEILING)]
    pane = rounded([(-0.1, -0.33), (1.06, -0.33), (0.72, 0.34), (-0.1, 0.34)], 0.07)
    side = framed_wall(outline, [pane]) + box((0.025, 0.67, 0.02), RUBBER, (0.42, 0.005, 0))
    side += box((0.9, 0.03, 0.1), PANEL, (0.3, -0.39, 0.03))
    side += plate(0.56, 1.9, paint("#b9bab4", 0.7), 0.04).moved(-0.44, FLOOR + 0.98, 0.004)
    side += tube([(-0.24, -0.5, 0), (-0.24, -0.5, 0.05), (-0.36, -0.5, 0.05)], 0.01, STEEL)
    back = block((0.36, FLOOR, BACK), (width, CEILING, BACK + 0.04), LINING)
    back += block((0.34, FLOOR, BACK - 0.01), (0.38, 0.42, BACK + 0.05), PANEL)
    shape = across(side).moved(-width) + back + _chair().moved(_SEAT + 0.05)
    shape = shape.on_both_sides() + front.transformed(_WINDSCREEN)
    shape += block((-0.36, 0.42, BACK), (0.36, CEILING, BACK + 0.04), LINING)
    shape += block((-width, CEILING, -head), (width, CEILING + 0.01, BACK), LINING)
    shape += block((-width, FLOOR - 0.01, FRONT), (width, FLOOR, BACK + 0.04), FLOORING)
    shape += block((-width, FLOOR, FRONT - 0.01), (width, _SILL, FRONT), PANEL)
    red = paint("#b3201a", 0.35)
    return shape + cylinder((-1.05, -1.2, 0.65), (-1.05, -0.7, 0.65), 0.075, red, 12)


def _chair() -> Shape:
    cloth = paint("#27334d", 0.95)
    outline = rounded([(-0.24, 0), (0.24, 0), (0.2, 0.66), (-0.2, 0.66)], 0.07)
    shape = prism(outline, 0.1, cloth).turned(X, 8).moved(0, -0.86, 0.27)
    shape += box((0.5, 0.12, 0.5), cloth, (0, -0.9, 0.05))
    shape += box((0.05, 0.04, 0.34), PANEL, (0.28, -0.64, 0.1)).on_both_sides()
    return shape + box((0.3, 0.54, 0.3), PANEL, (0, FLOOR + 0.27, 0.05))
