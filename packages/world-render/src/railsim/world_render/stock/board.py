"""Flat boards that carry a cab's controls and instruments. A board faces +Z, with +Y up or away."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from railsim.content.gltf import Material
from railsim.sim_core.controls import Input
from railsim.sim_core.vehicle.model import Display, Emissive, Rotate, Translate
from railsim.world_coords import Floats
from railsim.world_render.modelling import (
    Shape,
    X,
    Z,
    box,
    cylinder,
    disc,
    glowing,
    lathe,
    lettering,
    paint,
    plate,
    polygon,
    rotation,
    translation,
)
from railsim.world_render.stock.switchgear import METAL, Gear, gear_of, softkey
from railsim.world_render.stock.vehicle_builder import VehicleBuilder

PANEL = paint("#404246", 0.85)
DIAL = paint("#0b0c0d", 0.9)
MARKS = glowing("#ffe9c0", 0.4, unlit="#ffffff")
YELLOW_NEEDLE = glowing("#ffd83a", 0.5, unlit="#ffd83a")
RED_NEEDLE = glowing("#ff3322", 0.5, unlit="#ff3322")
_LEGEND = glowing("#ffe9c0", 0.15, unlit="#f2f2ee")
_SWEEP = 270.0
_LEVER_SWEEP = 56.0
_SCREEN = (0.28, 0.21)
# Top, upper right, lower right, bottom, lower left, upper left and middle: X, Y, is it upright.
_SEGMENTS = ((0, 2, 0), (1, 1, 1), (1, -1, 1), (0, -2, 0), (-1, -1, 1), (-1, 1, 1), (0, 0, 0))
_FIGURES = (0x3F, 0x06, 0x5B, 0x4F, 0x66, 0x6D, 0x7D, 0x07, 0x7F, 0x6F)


class Fascia:
    """All the boards of a cab, under the node `parent`. What stands still becomes two nodes."""

    def __init__(self, builder: VehicleBuilder, parent: int, controls: Iterable[Input]) -> None:
        self.builder, self.parent = builder, parent
        self.unplaced = set(controls)
        self.lit = builder.part(
            "instruments", "switch:instrument_light", motion=Emissive(), parent=parent
        )
        self.plain: list[Shape] = []
        self.marks: list[Shape] = []

    def board(self, place: Floats) -> "Board":
        return Board(self, place)

    def finish(self) -> None:
        self.builder.add("fascia", Shape.join(self.plain), parent=self.parent)
        self.builder.add("legends", Shape.join(self.marks), parent=self.lit)


@dataclass(frozen=True)
class Board:
    """A control that the cab lacks, or has elsewhere already, is left out."""

    fascia: Fascia
    place: Floats

    def at(self, x: float, y: float, z: float = 0.0) -> "Board":
        return Board(self.fascia, self.place @ translation(x, y, z))

    def add(self, shape: Shape) -> None:
        self.fascia.plain.append(shape.transformed(self.place))

    def mark(self, shape: Shape) -> None:
        """Add something that the instrument lighting makes glow."""
        self.fascia.marks.append(shape.transformed(self.place @ translation(z=0.002)))

    def write(self, text: str, height: float = 0.0085, width: float = 0.064) -> None:
        self.mark(lettering(text, height, _LEGEND, width=width))

    def control(self, control: Input, gear: Gear | None = None) -> int | None:
        fascia = self.fascia
        if control not in fascia.unplaced:
            return None
        fascia.unplaced.remove(control)
        legend, base, handle, motion, detents = gear or gear_of(control)
        self.add(base)
        self.at(0, -0.032).write(legend)
        if isinstance(motion, Rotate):
            angles = np.radians(np.linspace(0.5, -0.5, len(detents)) * motion.degrees)
            for text, angle in zip(detents, angles, strict=True):
                self.at(0.027 * np.sin(angle), 0.027 * np.cos(angle)).write(text, 0.006)
        return fascia.builder.control(control, handle, self.place, motion, parent=fascia.parent)

    def row(self, controls: Sequence[Input], pitch: float = 0.07) -> None:
        """Centred, with no gaps."""
        fitted = [control for control in controls if control in self.fascia.unplaced]
        for number, control in enumerate(fitted):
            self.at((number - (len(fitted) - 1) / 2) * pitch, 0).control(control)

    def lever(
        self,
        control: Input,
        legend: str,
        grip: Shape,
        notches: Mapping[float, str],
        *,
        is_pulled: bool = False,
    ) -> None:
        """It runs in a slot, beside which `notches` are written at their positions."""
        if control not in self.fascia.unplaced:
            return
        way, depth = (-1 if is_pulled else 1), 0.1
        self.add(box((0.088, 0.2, 0.006), PANEL) + plate(0.016, 0.135, DIAL, 0.006).moved(z=0.0035))
        for position, text in notches.items():
            along = depth * np.tan(np.radians(way * _LEVER_SWEEP * (position - 0.5)))
            self.at(0.027, along, 0.002).write(text, 0.008, 0.028)
        self.at(0, -0.085, 0.002).write(legend, 0.009, 0.08)
        # The stem stops at the desk, so that the mouse finds only what shows.
        handle = cylinder((0, 0, depth - 0.01), (0, 0, depth + 0.085), 0.006, METAL, 6)
        handle = (handle + grip.moved(z=depth + 0.085)).turned(X, way * _LEVER_SWEEP / 2)
        motion = Rotate(axis=X, degrees=-way * _LEVER_SWEEP)
        self.at(0, 0, -depth).control(control, Gear("", Shape(), handle, motion))

    def dial(self, radius: float, top: float, step: float, caption: str, low: float = 0.0) -> None:
        bezel = [(1.13 * radius, 0), (1.1 * radius, 0.008), (radius, 0.008), (radius, 0.001)]
        self.add(lathe(bezel, paint("#6d7278", 0.4, 0.5), 32))
        self.add(disc(radius, DIAL, 32).moved(z=0.001))
        marks = [
            lettering(caption, 0.12 * radius, MARKS, width=0.7 * radius).moved(y=-0.7 * radius)
        ]
        for number, value in enumerate(np.arange(low, top + 1e-6, step / 2)):
            turn = rotation(Z, _SWEEP / 2 - _SWEEP * (value - low) / (top - low))
            length = radius * (0.07 if number % 2 else 0.13)
            tick = plate(0.024 * radius, length, MARKS).moved(y=0.96 * radius - length / 2)
            marks.append(tick.transformed(turn))
            if number % 2 == 0:
                figure = lettering(f"{abs(value):g}", 0.135 * radius, MARKS, width=0.25 * radius)
                marks.append(figure.moved(*turn[:3, 1] * 0.68 * radius))
        self.mark(Shape.join(marks))

    def needle(self, gauge: str, shape: Shape, *, is_centred: bool = False) -> None:
        rest = self.place @ translation(z=0.005) @ rotation(Z, 0 if is_centred else _SWEEP / 2)
        motion = Rotate(axis=Z, degrees=-_SWEEP / (1 + is_centred))
        name, fascia = f"needle_{gauge}", self.fascia
        fascia.builder.part(name, f"gauge:{gauge}", shape, rest, motion, parent=fascia.lit)

    def gauge(self, gauge: str, radius: float, top: float, step: float, caption: str) -> None:
        self.dial(radius, top, step, caption)
        self.needle(gauge, pointer(radius))

    def lamp(self, indicator: str, legend: str, colour: str) -> None:
        dark = "#" + bytes(40 + byte // 4 for byte in bytes.fromhex(colour[1:])).hex()
        self.add(box((0.042, 0.032, 0.002), DIAL) + plate(0.038, 0.028, paint(dark)).moved(z=0.003))
        self.add(lettering(legend, 0.012, DIAL, width=0.033).moved(z=0.005))
        # It waits behind the dark glass, where it also stays on a vehicle without that lamp.
        lit, forward = plate(0.038, 0.028, glowing(colour, 0.9)), Translate(axis=Z, metres=0.004)
        name, fascia = f"lamp_{indicator}", self.fascia
        fascia.builder.part(
            name, f"lamp:{indicator}", lit, self.place, forward, parent=fascia.parent
        )

    def lamps(self, lamps: Sequence[tuple[str, str, str]]) -> None:
        for number, lamp in enumerate(lamps):
            self.at((number - (len(lamps) - 1) / 2) * 0.044, 0).lamp(*lamp)

    def counter(self, indicator: str, places: int, legend: str, colour: str) -> None:
        """Seven segments to a figure, over the dim eights of those that are off."""
        builder, pitch = self.fascia.builder, 0.017
        self.add(box((places * pitch + 0.008, 0.032, 0.002), DIAL))
        self.at(0, -0.025).write(legend, 0.007, 0.08)
        figures = [_figure(segments, glowing(colour)) for segments in _FIGURES]
        for place in range(places):
            here = self.at(((places - 1) / 2 - place) * pitch, 0, 0.002)
            here.add(_figure(_FIGURES[8], paint("#1f1c1a", 0.9)))
            function, matrix = f"digit:{indicator}:{place}", here.at(0, 0, 0.001).place
            digit = builder.part(
                f"{indicator}_{place}", function, None, matrix, parent=self.fascia.parent
            )
            for value, figure in enumerate(figures):
                builder.add(str(value), figure, parent=digit)

    def screen(self, page: str, softkeys: Sequence[int] = ()) -> None:
        """One of the built-in pages, with each key under the field that names it."""
        (width, height), builder, node = _SCREEN, self.fascia.builder, f"screen_{page}"
        self.add(box((width + 0.018, height + 0.018, 0.012), DIAL))
        glass = self.at(0, 0, 0.007).place
        builder.add(node, plate(width, height, DIAL), glass, parent=self.fascia.parent)
        html = f"builtin/displays/{page}.html"
        builder.displays.append(Display(name=page, node=node, width=320, height=240, html=html))
        for number, key in enumerate(softkeys):
            below = self.at(width * ((number + 0.5) / len(softkeys) - 0.5), -height / 2 - 0.024)
            below.control(Input(Input.Display0 + key), softkey())
            below.at(-0.028, 0).write(str(key + 1))


def pointer(radius: float, material: Material = YELLOW_NEEDLE) -> Shape:
    outline = np.array([(-0.04, -0.2), (0.04, -0.2), (0.012, 0.88), (-0.012, 0.88)]) * radius
    return polygon(outline, material) + disc(0.1 * radius, PANEL).moved(z=0.001)


def _figure(segments: int, material: Material) -> Shape:
    bar = plate(0.008, 0.0024, material)
    return Shape.join(
        bar.transformed(translation(0.005 * x + 0.0005 * y, 0.0052 * y) @ rotation(Z, 84 * upright))
        for bit, (x, y, upright) in enumerate(_SEGMENTS)
        if segments >> bit & 1
    )
