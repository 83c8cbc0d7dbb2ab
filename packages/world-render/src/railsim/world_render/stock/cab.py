"""A driver's cab with a working desk.

Windows are opaque from outside and a hull is invisible from inside, so there is only one interior,
and it turns to whichever end is in use.
"""

import math
from collections.abc import Sequence

import numpy as np

from railsim.content.gltf import Material
from railsim.sim_core.controls import Input
from railsim.sim_core.vehicle.model import CabControl, CabModel, Emissive, Rotate, Translate
from railsim.world_coords import Floats
from railsim.world_render.modelling import (
    Shape,
    X,
    Y,
    Z,
    block,
    box,
    cylinder,
    disc,
    glowing,
    lathe,
    lettering,
    paint,
    plate,
    polygon,
    prism,
    rotation,
    rounded,
    translation,
)
from railsim.world_render.stock.fittings import RUBBER, STEEL, across
from railsim.world_render.stock.vehicle_builder import VehicleBuilder

_LINING = paint("#dcd6c4", 0.9)
_DESK = paint("#5b6f80", 0.75)
_PANEL = paint("#3a3d41", 0.85)
_DIAL = paint("#0b0c0d", 0.9)
_MARKS = glowing("#ffe9c0", 0.5, unlit="#ffffff")
_NEEDLE = glowing("#ffd83a", 0.5, unlit="#ffd83a")
_RED_NEEDLE = glowing("#ff3322", 0.5, unlit="#ff3322")
_SWEEP = 270.0
_SEAT = 0.55
_HALF_WIDTH = 1.24
_LAMPS = (
    *(("55", "55", "#3d8bff"), ("70", "70", "#3d8bff"), ("85", "85", "#3d8bff")),
    *(("pzb_befehl", "40", "#ffffff"), ("pzb_500hz", "500", "#ff3a2a")),
    *(("pzb_1000hz", "1000", "#ffc928"), ("sifa", "Sifa", "#ffffff")),
    *(("lzb_b", "B", "#3d8bff"), ("lzb_ue", "Ü", "#3d8bff"), ("lzb_g", "G", "#ff3a2a")),
    ("lzb_ende", "Ende", "#ffc928"),
)


def add_cab(builder: VehicleBuilder, front: float, top_speed_kmh: float, eye: float = 2.85) -> None:
    """`front` is the Z of the foot of the windscreen, inside the hull."""
    seat = (_SEAT, eye, round(front + 1.2, 3))
    turning = builder.part("cab", "cab_end", None, None, Rotate(axis=Y, degrees=180.0))
    # From here on, everything is measured from the driver's eyes.
    room = builder.add("cab_LOD0", _room() + _desk(), translation(*seat), parent=turning)
    _add_instruments(builder, room, top_speed_kmh)
    controls = []
    levers = (
        ("throttle", Input.Throttle, -0.36, "#151515", 0.13, -60.0),
        ("afb", Input.AfbTarget, -0.46, "#151515", 0.10, -60.0),
        ("reverser", Input.Reverser, -0.56, "#8a8d90", 0.06, -60.0),
        ("brake_valve", Input.BrakeValve, 0.38, "#151515", 0.13, 60.0),
        ("direct_brake", Input.DirectBrake, 0.52, "#8c1a15", 0.09, 60.0),
    )
    for name, control, x, knob, length, degrees in levers:
        builder.add(f"{name}_gate", box((0.07, 0.012, 0.2), _PANEL, (x, -0.6, -0.68)), parent=room)
        lever = cylinder((0, 0, 0), (0, length, 0), 0.007, STEEL, 6)
        lever += cylinder((-0.03, length, 0), (0.03, length, 0), 0.017, paint(knob, 0.35), 12)
        rest = translation(x, -0.61, -0.68) @ rotation(X, -degrees / 2)
        builder.add(name, lever, rest, parent=room)
        controls.append(
            CabControl(node=name, input=control, motion=Rotate(axis=X, degrees=degrees))
        )
    rest = translation(0.05, -0.385, -1.24) @ rotation(X, 27) @ rotation(Z, 88)
    wiper = box((0.012, 0.62, 0.012), RUBBER, (0, 0.31, 0)) + box(
        (0.02, 0.4, 0.016), RUBBER, (0.014, 0.45, 0)
    )
    builder.part(
        "wiper",
        "wiper",
        wiper,
        translation(0.35) @ rest,
        Rotate(axis=Z, degrees=-85.0),
        parent=room,
    )
    builder.cab = CabModel(eye=seat, controls=tuple(controls))


def _framed_wall(outline: Sequence[tuple[float, float]], panes: Sequence[Floats]) -> Shape:
    wall = polygon(outline, _LINING, panes)
    for pane in panes:
        middle, size = (pane.min(axis=0) + pane.max(axis=0)) / 2, np.ptp(pane, axis=0)
        outer, inner = (middle + (pane - middle) * (1 + grow / size) for grow in (0.04, -0.012))
        wall += polygon(outer, RUBBER, [inner]).moved(z=0.004)
    return wall


def _room() -> Shape:
    width, floor, ceiling, back = _HALF_WIDTH, -1.3, 0.5, 0.75
    rake = 27.0
    slant = 0.88 / math.cos(math.radians(rake))
    head = 1.2 - 0.88 * math.tan(math.radians(rake))
    pane = rounded([(0.035, 0.04), (1.17, 0.04), (1.15, slant - 0.1), (0.035, slant - 0.1)], 0.07)
    outline = [(-width, 0), (width, 0), (width, slant), (-width, slant)]
    front = _framed_wall(outline, [pane, pane * (-1, 1)])
    front += cylinder(
        (0.1, slant - 0.07, 0.04), (1.1, slant - 0.07, 0.04), 0.025, _PANEL
    ).on_both_sides()
    front += box((1.0, 0.1, 0.004), _PANEL, (0.6, slant - 0.13, 0.03)).on_both_sides()
    shape = front.turned(X, rake).moved(0, -0.38, -1.2)
    outline = [(-back, floor), (1.2, floor), (1.2, -0.38), (head, ceiling), (-back, ceiling)]
    pane = rounded([(-0.1, -0.33), (1.06, -0.33), (0.72, 0.34), (-0.1, 0.34)], 0.07)
    shape += across(_framed_wall(outline, [pane])).moved(-width).on_both_sides()
    shape += block((-width, ceiling, -head), (width, ceiling + 0.01, back), _LINING)
    shape += block((-width, floor - 0.01, -1.2), (width, floor, back), _PANEL)
    shape += block((-width, floor, back), (width, ceiling, back + 0.01), _LINING)
    shape += block((-0.3, floor, back - 0.02), (0.3, 0.4, back), paint("#9a9c99"))
    shape += block((-width, floor, -1.21), (width, -0.38, -1.2), _DESK)
    chair = box((0.5, 0.12, 0.5), _PANEL, (0, -0.82, 0.05)) + box(
        (0.48, 0.7, 0.1), _PANEL, (0, -0.48, 0.33)
    )
    return (shape + chair.moved(_SEAT + 0.05).on_both_sides()).moved(-_SEAT)


def _desk() -> Shape:
    left, right = -_HALF_WIDTH - _SEAT, _HALF_WIDTH - _SEAT
    section = [
        (0.42, -0.65),
        (0.42, -0.62),
        (0.44, -0.6),
        (1.19, -0.6),
        (1.19, -1.3),
        (0.85, -1.3),
        (0.8, -0.68),
    ]
    shape = across(prism(section, right - left, _DESK)).moved((left + right) / 2)
    shape += block((left, -0.6, -1.19), (right, -0.4, -1.03), _PANEL)
    for place, width in (
        (_panel_place(0), 0.62),
        (_panel_place(-1), 0.42),
        (_panel_place(1), 0.36),
    ):
        housing = box((width + 0.02, 0.32, 0.16), _DESK, (0, 0, -0.082))
        housing += plate(width - 0.015, 0.285, _PANEL, 0.012)
        housing += box((width + 0.03, 0.014, 0.21), _PANEL, (0, 0.165, -0.06))
        shape += housing.transformed(place)
    toggle = cylinder((0, 0, 0), (0, 0.035, -0.008), 0.005, STEEL, 6) + box(
        (0.03, 0.006, 0.04), _PANEL
    )
    shape += toggle.at_each([(x, -0.598, -0.72) for x in np.linspace(-0.22, 0.22, 9)])
    handset = box((0.07, 0.05, 0.2), RUBBER, (-0.9, -0.57, -0.8))
    return shape + handset + box((0.3, 0.01, 0.22), paint("#d9d6c8"), (-1.3, -0.595, -0.75))


def _panel_place(side: int) -> Floats:
    """The three panels lean back and wrap around the driver."""
    x, z, turn = ((-0.525, -0.85, 22), (0.0, -0.93, 0), (0.49, -0.86, -22))[side + 1]
    return translation(x, -0.455, z) @ rotation(Y, turn) @ rotation(X, -25)


def _dial(radius: float, top: float, step: float, caption: str, *, low: float = 0.0) -> Shape:
    bezel = [(1.13 * radius, 0), (1.1 * radius, 0.008), (radius, 0.008), (radius, 0.001)]
    shape = lathe(bezel, paint("#6d7278", 0.4, 0.5), 32) + disc(radius, _DIAL, 32).moved(z=0.001)
    marks = lettering(caption, 0.11 * radius, _MARKS).moved(y=-0.55 * radius)
    for number, value in enumerate(np.arange(low, top + 1e-6, step / 2)):
        turn = rotation(Z, _SWEEP / 2 - _SWEEP * (value - low) / (top - low))
        length = radius * (0.07 if number % 2 else 0.13)
        tick = plate(0.024 * radius, length, _MARKS).moved(y=0.96 * radius - length / 2)
        marks += tick.transformed(turn)
        if number % 2 == 0:
            figure = lettering(f"{abs(value):g}", 0.125 * radius, _MARKS, width=0.25 * radius)
            marks += figure.moved(*turn[:3, 1] * 0.68 * radius)
    return shape + marks.moved(z=0.002)


def _needle(radius: float, material: Material) -> Shape:
    blade = polygon(
        np.array([(-0.04, -0.2), (0.04, -0.2), (0.012, 0.88), (-0.012, 0.88)]) * radius, material
    )
    return blade + disc(0.1 * radius, _PANEL).moved(z=0.001)


def _add_instruments(builder: VehicleBuilder, room: int, top_speed_kmh: float) -> None:
    def needle(function: str, place: Floats, shape: Shape, *, centred: bool = False) -> None:
        rest = place @ rotation(Z, 0 if centred else _SWEEP / 2)
        motion = Rotate(axis=Z, degrees=-_SWEEP / (1 + centred))
        builder.part(f"needle_{function}", f"gauge:{function}", shape, rest, motion, parent=room)

    centre, left, right = _panel_place(0), _panel_place(-1), _panel_place(1)
    speed, effort = centre @ translation(-0.035, 0.042), centre @ translation(0.19, 0.052)
    pipe, cylinders = right @ translation(-0.08, 0.06), right @ translation(0.085, 0.06)
    step = 20 * math.ceil(top_speed_kmh / 260)
    faces = _dial(0.088, top_speed_kmh, step, "km/h").transformed(speed)
    faces += _dial(0.07, 400, 100, "kN", low=-400).transformed(effort)
    faces += _dial(0.064, 6, 1, "HL bar").transformed(pipe)
    faces += _dial(0.064, 6, 1, "C bar").transformed(cylinders)
    reservoir = right @ translation(-0.08, -0.078)
    faces += _dial(0.045, 12, 2, "HB bar").transformed(reservoir)
    scale = plate(0.02, 0.17, _DIAL).moved(-0.2, 0.045)
    for metres in range(0, 4001, 1000):
        scale += lettering(str(metres), 0.009, _MARKS).moved(-0.24, metres / 25000 - 0.035)
    faces += scale.moved(z=0.001).transformed(centre)
    builder.part("dials", "switch:instrument_light", faces, None, Emissive(), parent=room)

    needle("speed", speed, _needle(0.088, _NEEDLE).moved(z=0.005))
    marker = polygon([(0, 0.08), (0.007, 0.096), (-0.007, 0.096)], _RED_NEEDLE).moved(z=0.01)
    needle("mfa_v_soll", speed, marker)
    needle("tractive_effort", effort, _needle(0.07, _NEEDLE).moved(z=0.005), centred=True)
    needle("brake_pipe", pipe, _needle(0.064, _NEEDLE).moved(z=0.005))
    needle("cylinder", cylinders, _needle(0.064, _NEEDLE).moved(z=0.005))
    needle("main_reservoir", reservoir, _needle(0.045, _RED_NEEDLE).moved(z=0.005))
    bar, rise = plate(0.018, 0.006, _NEEDLE), Translate(axis=Y, metres=0.16)
    place = centre @ translation(-0.2, -0.035, 0.003)
    builder.part("target_distance", "gauge:mfa_zielentfernung", bar, place, rise, parent=room)

    rows = [(centre, -0.25 + 0.05 * n, -0.1, *lamp) for n, lamp in enumerate(_LAMPS)]
    rows.append((left, -0.09, 0.085, "main_switch", "HS", "#58e070"))
    rows.append((left, -0.03, 0.085, "sanding", "Sand", "#ffc928"))
    unlit = _screen().transformed(left)
    for panel, x, y, indicator, legend, colour in rows:
        place = panel @ translation(x, y, 0.016 if panel is left else 0.002)
        text = lettering(legend, 0.012, _DIAL, width=0.036).moved(z=0.003)
        unlit += (plate(0.043, 0.036, paint("#858a90", 0.4), 0.004) + text).transformed(place)
        # It waits behind the dark glass, where it also stays on a vehicle without that lamp.
        lit = plate(0.04, 0.033, glowing(colour, 1.2), 0.004).moved(z=-0.001)
        forward = Translate(axis=Z, metres=0.0025)
        builder.part(f"lamp_{indicator}", f"lamp:{indicator}", lit, place, forward, parent=room)
    builder.add("indicators", unlit, parent=room)
    for function, y, travel, start in (
        ("throttle", 0.02, 0.11, 0.0),
        ("direct_brake", -0.045, 0.22, -0.11),
    ):
        place, slide = left @ translation(start, y, 0.016), Translate(axis=X, metres=travel)
        cursor = plate(0.008, 0.026, _NEEDLE)
        builder.part(f"screen_{function}", f"switch:{function}", cursor, place, slide, parent=room)


def _screen() -> Shape:
    """The machine display, with a scale each for the power controller and the direct brake."""
    shape = box((0.37, 0.27, 0.024), RUBBER) + plate(0.29, 0.2, glowing("#0d2238")).moved(
        0, 0.018, 0.013
    )
    key = box((0.024, 0.018, 0.008), paint("#70757b"))
    shape += key.at_each([(x, -0.11, 0.014) for x in np.linspace(-0.14, 0.14, 10)])
    shape += key.at_each([(0.166, y, 0.014) for y in np.linspace(-0.06, 0.1, 5)])
    scales = plate(0.11, 0.014, glowing("#c98a2b")).moved(-0.055, 0.02)
    scales += plate(0.11, 0.014, glowing("#3f86c9")).moved(0.055, 0.02)
    scales += plate(0.22, 0.014, glowing("#52687d")).moved(0, -0.045)
    text = glowing("#c5d6e6")
    scales += lettering("Bremsen  |  Fahren", 0.01, text).moved(0, 0.045)
    scales += lettering("Zusatzbremse", 0.01, text).moved(0, -0.02)
    return shape + scales.moved(z=0.0145)
