"""The built-in objects that power lines and wind farms are made of."""

from dataclasses import replace
from itertools import pairwise
from pathlib import Path

import numpy as np
from glb import write_glb

from railsim.content.gltf import Model
from railsim.content.standard_masts import POLE_ARMS, POLE_HEIGHT, PYLON_ARMS, PYLON_HEIGHT
from railsim.world_render.modelling import (
    ModelBuilder,
    Shape,
    X,
    Z,
    box,
    cylinder,
    glowing,
    lathe,
    paint,
    surface,
    translation,
)
from railsim.world_render.scene.power_lines import conductor_offsets

_STEEL, _GLASS = paint("#6f7b76", 0.7), paint("#3a2a24", 0.3)
_WHITE, _RED = paint("#dfe1e0", 0.45), paint("#b8281c", 0.5)
_SQUARE = ((-1, -1), (1, -1), (1, 1), (-1, 1))
_HUB_HEIGHT, _ROTOR = 125.0, 115.0


def _lattice(is_tension, thickness, has_bracing):
    """A Danube mast: one conductor a side on the upper arm, two on the lower."""
    string = 0.4 if is_tension else 2.2

    def corner(y, x, z):
        half = np.interp(y, (-3, 22, 37, PYLON_HEIGHT), (3.9 + is_tension, 1.2, 0.7, 0.08))
        return x * half, y, z * half

    def bar(start, end, share):
        return cylinder(start, end, thickness * share, _STEEL, 3)

    levels = [-3, 5, 11, 15.5, 19, 22, 25, 28, 31, 34, 37, PYLON_HEIGHT]
    bars = []
    for low, high in pairwise(levels):
        for here, there in zip(_SQUARE, np.roll(_SQUARE, 1, axis=0), strict=True):
            bars.append(bar(corner(low, *here), corner(high, *here), 1.0))
            bars.append(bar(corner(low, *here), corner(high, *there), 0.5))
            if has_bracing:
                bars.append(bar(corner(high, *here), corner(low, *there), 0.5))
    for arm in PYLON_ARMS:
        y = arm.at + string
        for side in (-1, 1):
            tip = np.array([side * arm.half_width, y, 0])
            for z in (-1, 1):
                lower, upper = np.array(corner(y, side, z)), np.array(corner(y + 2.4, side, z))
                bars += [bar(tuple(root), tuple(tip), 0.75) for root in (lower, upper)]
                shares = np.linspace(0, 0.85, 7 if has_bracing else 0)
                zigzag = [
                    (upper if n % 2 else lower) * (1 - s) + tip * s for n, s in enumerate(shares)
                ]
                bars += [bar(tuple(a), tuple(b), 0.4) for a, b in pairwise(zigzag)]
        for x in conductor_offsets(arm, 1.2):
            ends = [(x, arm.at, z) for z in ((-2.2, 2.2) if is_tension else (0,))]
            bars += [cylinder((x, y, 0), end, 0.13, _GLASS, 4) for end in ends]
    return Shape.join(bars)


def _pylon(is_tension):
    builder = ModelBuilder()
    builder.add("mast_LOD0", _lattice(is_tension, 0.14, True))
    # From afar, thinner bars would flicker.
    builder.add("mast_LOD1", _lattice(is_tension, 0.24, False))
    return builder.build()


def _pole():
    (arm,) = POLE_ARMS
    shape = cylinder((0, -2, 0), (0, arm.at - 0.3, 0), 0.16, paint("#8b877c", 0.9), 6)
    shape += box((2 * arm.half_width + 0.3, 0.12, 0.12), _STEEL, (0, arm.at - 0.35, 0))
    insulator = cylinder((0, arm.at - 0.3, 0), (0, arm.at, 0), 0.06, _GLASS, 5)
    shape += insulator.at_each([(x, 0, 0) for x in conductor_offsets(arm, 0.0)])
    builder = ModelBuilder()
    builder.add("pole", shape + cylinder((0, arm.at, 0), (0, POLE_HEIGHT, 0), 0.03, _STEEL, 4))
    return builder.build()


def _blade():
    angles = np.linspace(0, 2 * np.pi, 8, endpoint=False)

    def section(share):
        chord = np.interp(share, (0.02, 0.06, 0.2, 0.9, 1), (2.4, 2.4, 4.4, 1.4, 0.25))
        depth = np.interp(share, (0.06, 0.25, 1), (2.4, 0.9, 0.1))
        x, z = chord / 2 * np.cos(angles) + 0.5 * (chord - depth) / 2, -depth / 2 * np.sin(angles)
        return np.stack([x, np.full(8, share * _ROTOR / 2), z + 0.35 * x * (1 - share)], axis=1)

    bands = [((0.02, 0.06, 0.2, 0.45, 0.7), _WHITE), ((0.7, 0.8), _RED), ((0.8, 0.9), _WHITE)]
    bands.append(((0.9, 1.0), _RED))
    return Shape.join(surface([*map(section, at)], colour, closed=True) for at, colour in bands)


def _turbine():
    builder = ModelBuilder()
    rings = [(3.6, -4), (2.9, 40), (2.86, 43), (1.7, _HUB_HEIGHT - 1.5)]
    parts = zip(pairwise(rings), (_WHITE, _RED, _WHITE), strict=True)
    builder.add("tower", Shape.join(lathe(ends, colour) for ends, colour in parts).turned(X, -90))
    housing = lathe([(0, -3.4), (2.1, -3.4), (2.5, -1), (2.3, 4), (1.3, 7.5), (0, 8)], _WHITE, 12)
    nacelle = builder.add("nacelle", housing, translation(y=_HUB_HEIGHT))
    spinner = lathe([(0, -3), (1.2, -2.4), (2, -0.8), (2.1, 1.8)], _WHITE, 12)
    blades = Shape.join(_blade().turned(Z, angle) for angle in (0, 120, 240))
    rotor = builder.add("rotor", spinner + blades, translation(z=-5.2), parent=nacelle)
    lamp = box((0.5, 0.5, 0.5), glowing("#ff1008", 6.0))
    builder.add("blink", lamp, translation(y=2.9), parent=nacelle)
    nodes = list(builder.build().nodes)
    extras = {"rotor_diameter": _ROTOR, "hub_height": _HUB_HEIGHT, "rated_rpm": 12.8}
    nodes[rotor] = replace(nodes[rotor], extras=extras)
    return Model(tuple(nodes))


def write(root: Path):
    folder = root / "packages/content/src/railsim/content/builtin"
    (folder / "objects").mkdir(parents=True, exist_ok=True)
    for key, name, model, reaches, tag in (
        ("pylon", "Suspension pylon", _pylon(False), [450.0, 4000.0], "power-line"),
        ("tension_pylon", "Tension pylon", _pylon(True), [450.0, 4000.0], "power-line"),
        ("pole", "Pole of a local power line", _pole(), [900.0], "power-line"),
        ("wind_turbine", "Wind turbine", _turbine(), [12000.0], "wind-turbine"),
    ):
        write_glb(model, folder / "assets" / f"{key}.glb")
        keys = f'model: "builtin/assets/{key}.glb", lod_distances: {reaches}, tags: ["{tag}"]'
        text = f'(name: "{name}", {keys})\n'
        (folder / "objects" / f"{key}.ron").write_text(text, encoding="utf-8", newline="\n")
