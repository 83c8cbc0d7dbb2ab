"""The screens, masts and mast signs of the H/V, Ks, Hl and Sh light signals.

A screen's origin is the middle of its lower edge, and it faces +Z.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import ArrayLike

from railsim.content.gltf import Material
from railsim.world_render.modelling import (
    Shape,
    Z,
    block,
    box,
    cylinder,
    disc,
    glowing,
    paint,
    plate,
    polygon,
    prism,
    rounded,
    surface,
    tube,
)
from railsim.world_render.scene.trackside import BLACK, GALVANISED, WHITE

RED = glowing("#ff1a10", 2.5)
GREEN = glowing("#10ffa8", 2.0)
YELLOW = glowing("#ffc000", 2.5)
CLEAR = glowing("#fff6e6", 2.2)
SIGN_RED = paint("#c4161c")
SIGN_YELLOW = paint("#f2b90f")
MAST_GREY = paint("#7b837f", 0.6)
SECOND_RED = "red_second"
"""The second red of an H/V signal, which goes out for Sh 1."""

_DARK_LENS = paint("#191c1e", 0.25)
_LARGE, _SMALL = 0.08, 0.04
Places = Sequence[tuple[float, float]]


@dataclass
class Head:
    """What is always there, and by lamp name what shows only while that lamp is lit."""

    height: float
    body: Shape = field(default_factory=Shape)
    lamps: dict[str, Shape] = field(default_factory=dict)

    def add_lamp(
        self, name: str | None, places: Places, colour: Material, radius: float = _LARGE
    ) -> None:
        """A lens with its hood at each place. One without a name is a spare that stays dark."""
        centres = [(x, y, 0.004) for x, y in places]
        angles = np.linspace(-0.3, np.pi + 0.3, 9)
        rim = np.stack([np.cos(angles), np.sin(angles), 0 * angles], axis=1) * 1.15 * radius
        peak = rim.copy()
        peak[:, 2] = radius * (1.2 + 1.8 * np.maximum(np.sin(angles), 0))
        hood = surface([rim, peak], paint("#202224", 0.6))
        self.body += (disc(radius, _DARK_LENS, 12) + hood + hood.inside_out()).at_each(centres)
        if name:
            self.lamps[name] = disc(0.95 * radius, colour, 12).moved(z=0.006).at_each(centres)


def screen(outline: ArrayLike) -> Head:
    points = np.asarray(outline, dtype=np.float64)
    middle = (points.min(axis=0) + points.max(axis=0)) / 2
    housing = prism((points - middle) * 0.8 + middle, 0.22, MAST_GREY).moved(z=-0.13)
    return Head(float(points[:, 1].max()), prism(points, 0.02, BLACK).moved(z=-0.01) + housing)


def upright_screen(width: float, height: float, cut: float = 0.0) -> Head:
    """A rectangle, with its upper corners cut off by `cut`."""
    right = [(width / 2, 0), (width / 2, height - cut), (width / 2 - cut, height)][
        : 3 if cut else 2
    ]
    return screen([*right, *((-x, y) for x, y in reversed(right))])


def hv_main(*, shunts: bool) -> Head:
    head = upright_screen(0.76, 1.55, 0.17)
    head.add_lamp("green", [(-0.16, 1.27)], GREEN)
    head.add_lamp("red", [(-0.16, 0.96)], RED)
    head.add_lamp(SECOND_RED if shunts else None, [(0.16, 0.96)], RED)
    head.add_lamp("yellow", [(-0.16, 0.2)], YELLOW)
    if shunts:
        head.add_lamp("sh1", [(-0.16, 0.47), (0.16, 0.72)], CLEAR, _SMALL)
    return head


def hv_distant() -> Head:
    outline = [(-0.52, 0.14), (-0.38, 0), (-0.12, 0), (0.52, 0.66), (0.52, 1.1), (0.38, 1.24)]
    head = screen([*outline, (0.12, 1.24), (-0.52, 0.58)])
    for name, x, y in (("low", -0.27, 0.19), ("high", 0.27, 0.76)):
        head.add_lamp(f"distant_green_{name}", [(x, y)], GREEN)
        head.add_lamp(f"distant_yellow_{name}", [(x, y + 0.28)], YELLOW)
    return head


def ks(*, is_main: bool, announces: bool, shunts: bool) -> Head:
    head = upright_screen(0.68, 1.25)
    head.add_lamp("green", [(-0.15 if announces else 0, 0.7)], GREEN)
    if announces:
        head.add_lamp("yellow", [(0.15, 0.7)], YELLOW)
    if is_main:
        head.add_lamp("red", [(0, 1.0)], RED)
        head.add_lamp("zs1", [(0, 0.17)], CLEAR, _SMALL)
    if shunts:
        head.add_lamp("sh1", [(-0.2, 0.17), (0.04, 0.42)], CLEAR, _SMALL)
    return head


def hl(*, is_main: bool, shunts: bool) -> Head:
    height = 1.6 if is_main else 0.62
    head = upright_screen(0.8, height, 0.16)
    head.add_lamp("yellow", [(-0.17, height - 0.32)], YELLOW)
    head.add_lamp("green", [(0.17, height - 0.32)], GREEN)
    if is_main:
        head.add_lamp("red", [(0, 0.86)], RED)
        head.add_lamp("yellow_low", [(-0.17, 0.2)], YELLOW)
        head.add_lamp(None, [(0.17, 0.2)], RED)
        head.add_lamp("zs1", [(0.25, 0.55)], CLEAR, _SMALL)
    if shunts:
        head.add_lamp("sh1", [(-0.25, 0.6), (0.25, 1.02)], CLEAR, _SMALL)
    return head


def hl_bars() -> Head:
    head = upright_screen(0.8, 0.42)
    for name, y, colour in (("bar_green", 0.3, GREEN), ("bar_yellow", 0.11, YELLOW)):
        head.add_lamp(name, [(x, y) for x in (-0.27, -0.09, 0.09, 0.27)], colour, _SMALL)
    return head


def shunting() -> Head:
    head = upright_screen(0.56, 0.5, 0.08)
    head.add_lamp("red", [(-0.16, 0.25), (0.16, 0.25)], RED, 0.045)
    head.add_lamp("sh1", [(-0.16, 0.09), (0.16, 0.4)], CLEAR, _SMALL)
    return head


def mast(height: float) -> Shape:
    """It stands behind Z = 0. A tall one has a ladder and a platform for the maintainer."""
    shape = block((-0.3, -0.9, -0.55), (0.3, -0.35, 0.05), paint("#8f8c84", 0.9))
    shape += block((-0.07, -0.4, -0.3), (0.07, height, -0.16), MAST_GREY)
    if height > 3:
        deck = height - 1.3
        rungs = [(0, y, -0.33) for y in np.arange(0.0, deck, 0.3)]
        shape += box((0.42, 0.02, 0.02), GALVANISED).at_each(rungs)
        shape += block((-0.35, deck, -1.0), (0.35, deck + 0.04, -0.3), GALVANISED)
        rail = [(0.33, deck, -0.98), (0.33, deck + 0.95, -0.98), (0.33, deck + 0.95, -0.25)]
        shape += tube(rail, 0.015, GALVANISED).on_both_sides()
        shape += cylinder(
            (-0.33, deck + 0.95, -0.98), (0.33, deck + 0.95, -0.98), 0.015, GALVANISED, 5
        )
    return shape


def _sign(width: float, height: float) -> Shape:
    return box((width, height, 0.01), GALVANISED, (0, 0, -0.008)) + plate(width, height, WHITE)


def main_mast_sign() -> Shape:
    """White, red, white: at stop it may be passed only on a subsidiary signal or an order."""
    return _sign(0.2, 0.96) + plate(0.2, 0.32, SIGN_RED).moved(z=0.003)


def distant_mast_sign() -> Shape:
    """The yellow triangle of a main signal that is a distant signal too."""
    return prism([(-0.13, 0.2), (0, -0.2), (0.13, 0.2)], 0.01, SIGN_YELLOW)


def distant_board() -> Shape:
    """Ne 2: two black angles whose points touch."""
    angle = polygon(
        [(-0.23, 0.36), (-0.23, 0.27), (0, -0.02), (0.23, 0.27), (0.23, 0.36), (0, 0.07)], BLACK
    )
    edge = np.array([(-0.24, -0.375), (0.24, -0.375), (0.24, 0.375), (-0.24, 0.375)])
    marks = angle + angle.turned(Z, 180) + polygon(edge, BLACK, [edge * (0.92, 0.95)])
    return _sign(0.48, 0.75) + marks.moved(z=0.003)


def beacon(stripes: int) -> Shape:
    """Ne 3: stripes that rise to the right, one for each beacon still to come and one more."""
    stripe = polygon([(-0.16, -0.17), (0.16, 0.03), (0.16, 0.17), (-0.16, -0.03)], BLACK)
    places = [(0.0, (number - (stripes - 1) / 2) * 0.36, 0.003) for number in range(stripes)]
    post = block((-0.04, -2.6, -0.08), (0.04, 0.8, -0.015), GALVANISED)
    return (_sign(0.32, 2.0) + stripe.at_each(places) + post).moved(y=1.7)


def rounded_sign(corners: ArrayLike, border: Material, ground: Material) -> Shape:
    outline = rounded(corners, 0.05)
    middle = np.mean(np.asarray(corners), axis=0)
    inner = polygon((outline - middle) * 0.84 + middle, ground)
    return prism(outline, 0.01, border).moved(z=-0.005) + inner.moved(z=0.003)
