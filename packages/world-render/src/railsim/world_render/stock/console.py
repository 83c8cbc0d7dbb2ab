"""The driver's desk, laid out like the German standard one, and measured from the driver's eyes.

Power is under the left hand and the brakes under the right. Five panels wrap around the seat.
"""

import math
from dataclasses import dataclass

import numpy as np

from railsim.content.gltf import Material
from railsim.sim_core import VehicleSpec
from railsim.sim_core.controls import Input
from railsim.sim_core.protection import GermanSafety
from railsim.sim_core.vehicle.drive import DriveMode
from railsim.sim_core.vehicle.model import Translate
from railsim.sim_core.vehicle.spec import DoorControl
from railsim.world_coords import Floats
from railsim.world_render.modelling import (
    Shape,
    X,
    Y,
    block,
    box,
    cylinder,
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
from railsim.world_render.stock.board import (
    DIAL,
    PANEL,
    RED_NEEDLE,
    YELLOW_NEEDLE,
    Board,
    Fascia,
    pointer,
)
from railsim.world_render.stock.switchgear import BLACK, GREY, METAL, RED

LEFT, RIGHT, FLOOR, FRONT = -1.79, 0.69, -1.5, -1.2
_TOP, _PANEL_FOOT, _PANEL_HEIGHT, _LEAN = -0.53, -0.475, 0.29, 18.0
# The width of each panel and its turn towards the driver, from the middle one outward.
_MIDDLE_WIDTH, _LEFT_WING, _RIGHT_WING = 0.66, ((0.33, 20), (0.33, 42), (0.37, 62)), ((0.37, -28),)
_BLUE, _WHITE, _RED, _YELLOW, _GREEN = "#4d9bff", "#ffffff", "#ff3a2a", "#ffc928", "#58e070"
PZB_LAMPS = (
    *(("55", "55", _BLUE), ("70", "70", _BLUE), ("85", "85", _BLUE)),
    *(("pzb_befehl", "B 40", _WHITE), ("pzb_500hz", "500", _RED), ("pzb_1000hz", "1000", _YELLOW)),
)
_LZB_LAMPS = (
    *(("lzb_b", "B", _BLUE), ("lzb_ue", "Ü", _BLUE), ("lzb_g", "G", _RED), ("lzb_s", "S", _RED)),
    *(("lzb_h", "H", _RED), ("lzb_ende", "Ende", _YELLOW), ("lzb_stoerung", "Stör", _YELLOW)),
)
PZB_KEYS = (Input.PzbOverride, Input.PzbExempt, Input.PzbAcknowledge)
ISOLATORS = (Input.SifaIsolation, Input.PzbIsolation, Input.LzbIsolation, Input.GntIsolation)
_ON_EVERY_DESK = frozenset(
    {
        *(Input.Throttle, Input.Reverser, Input.BrakeValve, Input.BrakeRelease, Input.Battery),
        *(Input.Compressor, Input.Horn, Input.Headlights, Input.CabLight, Input.InstrumentLight),
        *(Input.Wipers, Input.CabEnd, Input.Couple, Input.Uncouple, Input.EmergencyValve),
    }
)


@dataclass(frozen=True)
class Outfit:
    """What a desk carries. By default, every control that there is, and no screens."""

    dial_kmh: float
    controls: frozenset[Input] = frozenset(Input)
    colour: Material = paint("#77858f", 0.75)  # noqa: RUF009
    has_screens: bool = False
    number: str = ""

    @property
    def left_panels(self) -> int:
        return 3 if self.has_screens or self.controls == frozenset(Input) else 1


def controls_of(spec: VehicleSpec) -> frozenset[Input]:
    """Those that the vehicle has, but for softkeys, a shunting gear and single drives' handles."""
    safety = spec.safety if isinstance(spec.safety, GermanSafety) else GermanSafety()
    modes, brake = {drive.mode for drive in spec.fitted_drives}, spec.brake
    doors = (Input.DoorReleaseLeft, Input.DoorReleaseRight, Input.DoorClose)
    has_pzb = safety.pzb is not None
    groups = (
        (DriveMode.Electric in modes, (Input.Pantograph, Input.MainSwitch)),
        (DriveMode.Diesel in modes, (Input.EngineStart, Input.EngineStop)),
        (DriveMode.Steam in modes, map(Input, range(Input.Cutoff, Input.Shovel + 1))),
        (len(modes) > 1, (Input.PowerSource,)),
        (spec.afb, (Input.Afb, Input.AfbTarget)),
        (spec.sand_rate > 0, (Input.Sanding,)),
        (spec.doors != DoorControl.None_, doors),
        (brake.has_direct, (Input.DirectBrake,)),
        (brake.parking_force > 0, (Input.ParkingBrake,)),
        (brake.ep is not None, (Input.EpBrake,)),
        (safety.sifa is not None, (Input.Sifa, Input.SifaIsolation)),
        (has_pzb, (*PZB_KEYS, Input.PzbIsolation, Input.TrainType, Input.LzbTest)),
        (safety.lzb, (Input.LzbTakeover, Input.LzbEnd, Input.LzbTest, Input.LzbIsolation)),
        (safety.gnt, (Input.GntIsolation,)),
    )
    return _ON_EVERY_DESK.union(*(group for is_fitted, group in groups if is_fitted))


def console_body(outfit: Outfit) -> Shape:
    """The desk and its panels with nothing on them."""
    colour = outfit.colour
    edge = [(LEFT, 0.72), (-1.25, 0.72), (-1.25, 0.2), (-0.7, 0.2), (-0.48, 0.5), (0.42, 0.5)]
    plan = rounded([*edge, (0.56, 0.4), (RIGHT, 0.4), (RIGHT, -FRONT), (LEFT, -FRONT)], 0.05)
    shape = prism(plan, 0.05, colour).turned(X, -90).moved(y=_TOP - 0.025)
    shape += prism(plan, 0.045, PANEL).turned(X, -90).moved(0, _TOP - 0.028, 0.02)
    for left, right, near in (
        (LEFT, -1.2, 0.8),
        (-1.2, -0.7, 0.28),
        (-0.7, -0.45, 0.55),
        (0.4, RIGHT, 0.55),
    ):
        shape += block((left, FLOOR, FRONT), (right, _TOP - 0.05, -near), colour)
    shape += block((-0.45, FLOOR, FRONT), (0.4, _TOP - 0.05, -1.05), PANEL)
    shape += box((0.6, 0.04, 0.4), PANEL).turned(X, 20).moved(0, FLOOR + 0.25, -0.8)
    for place, width in _panels(outfit):
        housing = box((width + 0.07, _PANEL_HEIGHT + 0.16, 0.07), colour, (0, -0.07, -0.037))
        housing += plate(width - 0.008, _PANEL_HEIGHT, PANEL, 0.01)
        housing += box((width + 0.08, 0.012, 0.125), DIAL, (0, _PANEL_HEIGHT / 2 + 0.012, -0.012))
        shape += housing.transformed(place)
    shape += box((_MIDDLE_WIDTH - 0.02, 0.11, 0.08), PANEL, (0, 0, -0.04)).transformed(_STRIP)
    return shape


def add_console(fascia: Fascia, outfit: Outfit) -> None:
    middle, *left, right = (fascia.board(place) for place, _ in _panels(outfit))
    _add_desk_top(fascia.board(translation(y=_TOP + 0.001) @ rotation(X, -90)), outfit)
    power = (Input.Pantograph, Input.MainSwitch, Input.EngineStart, Input.EngineStop)
    air = (Input.Compressor, Input.Sanding, Input.BrakeRelease)
    fascia.board(_STRIP).at(0, 0.008).row((*power, *air, Input.Headlights, Input.Horn), pitch=0.07)
    _add_driving_instruments(middle, outfit)
    _add_air_gauges(right)
    if outfit.has_screens:
        middle.at(-0.17, 0.026).screen("mfa")
        left[0].at(0, 0.022).screen("traction", range(4))
        left[1].at(0, 0.022).screen("ebula", (4, 5))
    _add_switchboards(left[2:] if outfit.has_screens else left)


def _panels(outfit: Outfit) -> list[tuple[Floats, float]]:
    """The middle one, the left wing and the right one. Their feet form an unbroken line."""
    upright = rotation(X, -_LEAN) @ translation(y=_PANEL_HEIGHT / 2)
    middle = translation(0, _PANEL_FOOT, -0.98)
    panels = [(middle @ upright, _MIDDLE_WIDTH)]
    for side, wing in ((-1, _LEFT_WING[: outfit.left_panels]), (1, _RIGHT_WING)):
        hinge = middle @ translation(side * _MIDDLE_WIDTH / 2)
        for width, turn in wing:
            along = rotation(Y, turn) @ translation(side * width / 2)
            panels.append((hinge @ along @ upright, width))
            hinge = hinge @ translation(*2 * along[:3, 3])
    return panels


_STRIP = translation(0, _TOP + 0.028, -0.925) @ rotation(X, -60)


def _add_desk_top(top: Board, outfit: Outfit) -> None:
    def bar(colour: str, half: float) -> Shape:
        return cylinder((-half, 0, 0), (half, 0, 0), 0.016, paint(colour, 0.35), 14)

    def ball(colour: str, radius: float) -> Shape:
        turns = np.linspace(0, np.pi, 8)
        return lathe(radius * np.c_[np.sin(turns), -np.cos(turns)], paint(colour, 0.3), 14)

    power = {0.0: "B", 0.25: "–", 0.5: "0", 0.75: "+", 1.0: "Z"}
    top.at(-0.33, 0.74).lever(Input.Throttle, "Zugkraft", bar(BLACK, 0.036), power)
    speeds = {share: f"{share * outfit.dial_kmh:.0f}" for share in (0.0, 0.25, 0.5, 0.75, 1.0)}
    top.at(-0.445, 0.7).lever(Input.AfbTarget, "V soll", ball("#d9b128", 0.02), speeds)
    ways = {0.0: "R", 0.5: "0", 1.0: "V"}
    top.at(-0.56, 0.62).lever(Input.Reverser, "Richtung", bar(GREY, 0.016), ways)
    valve = {0.0: "Fü", 0.15: "F", 0.3: "M", 0.42: "1A", 0.65: "–", 0.88: "VB", 1.0: "SB"}
    top.at(0.35, 0.74).lever(
        Input.BrakeValve, "Führerbremse", ball(BLACK, 0.026), valve, is_pulled=True
    )
    direct = {0.0: "los", 1.0: "fest"}
    top.at(0.48, 0.69).lever(
        Input.DirectBrake, "Zusatzbremse", ball(RED, 0.019), direct, is_pulled=True
    )
    keys = top.at(0, 0.805, 0.003)
    keys.add(box((0.52, 0.1, 0.006), PANEL, (0, -0.006, -0.003)))
    keys.at(-0.15, 0).row(PZB_KEYS)
    keys.at(0.06, 0).row((Input.LzbTakeover, Input.LzbEnd))
    keys.at(0.2, 0).control(Input.Sifa)
    doors = top.at(0, 0.68, 0.003)
    doors.add(box((0.4, 0.09, 0.006), PANEL, (0, -0.008, -0.003)))
    doors.row(
        (Input.Afb, Input.DoorReleaseLeft, Input.DoorClose, Input.DoorReleaseRight, Input.CabLight),
        pitch=0.076,
    )
    handset = box((0.09, 0.24, 0.03), PANEL) + box((0.04, 0.2, 0.02), DIAL, (0, 0, 0.05))
    handset += box((0.055, 0.055, 0.04), DIAL).at_each([(0, y, 0.035) for y in (-0.08, 0.08)])
    top.at(-0.76, 0.4, 0.015).add(handset)
    orders = box((0.23, 0.31, 0.006), PANEL) + plate(0.2, 0.27, paint("#e6e3d6")).moved(z=0.004)
    top.at(-1.45, 0.93, 0.003).add(orders + box((0.08, 0.02, 0.012), METAL, (0, 0.135, 0.006)))


def _add_driving_instruments(middle: Board, outfit: Outfit) -> None:
    has_lzb = Input.LzbTakeover in outfit.controls
    step = 10 if outfit.dial_kmh <= 100 else 20 * math.ceil(outfit.dial_kmh / 260)
    speed = middle.at(0.092 if outfit.has_screens else 0.0, 0.03)
    speed.gauge("speed", 0.098, outfit.dial_kmh, step, "km/h")
    effort = middle.at(0.268, 0.083) if outfit.has_screens else middle.at(0.22, 0.05)
    radius = 0.05 if outfit.has_screens else 0.072
    effort.dial(radius, 400, 200 if outfit.has_screens else 100, "kN", low=-400)
    effort.needle("tractive_effort", pointer(radius), is_centred=True)
    if has_lzb:
        marker = polygon([(0, 0.09), (0.007, 0.106), (-0.007, 0.106)], RED_NEEDLE)
        speed.at(0, 0, 0.005).needle("mfa_v_soll", marker)
        middle.at(0.27, -0.058).counter("mfa_zielentfernung", 4, "Ziel m", "#ff5030")
    if Input.AfbTarget in outfit.controls:
        speed.at(0, -0.036, 0.001).counter("afb_target", 3, "", "#ffc928")
    if outfit.number:
        tag, fascia = middle.at(0.27, -0.012, 0.001), middle.fascia
        tag.add(plate(0.092, 0.022, METAL))
        figures = lettering(outfit.number, 0.011, DIAL).moved(z=0.001)
        fascia.builder.part("number_on_desk", "number", figures, tag.place, parent=fascia.parent)
    if not outfit.has_screens:
        if Input.Pantograph in outfit.controls:
            middle.at(-0.22, 0.05).gauge("line_voltage", 0.072, 30, 5, "kV")
        else:
            middle.at(-0.22, 0.05).gauge("engine_rpm", 0.072, 25, 5, "100/min")
    if has_lzb and not outfit.has_screens:
        slot, fascia = middle.at(-0.125, -0.06, 0.002), middle.fascia
        slot.add(plate(0.012, 0.17, DIAL).moved(0, 0.08, -0.001))
        bar, rise = plate(0.012, 0.006, YELLOW_NEEDLE), Translate(axis=Y, metres=0.16)
        function = "gauge:mfa_zielentfernung"
        fascia.builder.part("target_distance", function, bar, slot.place, rise, parent=fascia.lit)
    sifa = ("sifa", "Sifa", _WHITE)
    middle.at(0, -0.118).lamps((*PZB_LAMPS, sifa, *(_LZB_LAMPS if has_lzb else ())))


def _add_air_gauges(right: Board) -> None:
    for x, gauge, top, step, caption in (
        (-0.118, "brake_pipe", 6, 1, "HL bar"),
        (0.0, "cylinder", 6, 1, "C bar"),
        (0.118, "main_reservoir", 12, 2, "HB bar"),
    ):
        right.at(x, 0.078).gauge(gauge, 0.051, top, step, caption)
    right.at(0, -0.008).lamps(
        (
            *(("main_switch", "HS", _GREEN), ("compressor", "LP", _WHITE)),
            *(("parking_brake", "Fest", _RED), ("doors", "Türen", _YELLOW)),
            *(("sanding", "Sand", _YELLOW), ("slip", "Schl.", _YELLOW)),
        )
    )
    right.at(0, -0.078).row(
        (Input.ParkingBrake, Input.EpBrake, Input.Wipers, Input.InstrumentLight), pitch=0.082
    )


def _add_switchboards(panels: list[Board]) -> None:
    """Whatever has no place of its own, the battery first."""
    left_over = sorted(panels[0].fascia.unplaced, key=lambda one: (one != Input.Battery, one))
    columns = 3 if len(left_over) <= 9 * len(panels) else 4
    rows = [panel.at(0, y) for panel in panels for y in (0.098, 0.008, -0.082)]
    for number, row in enumerate(rows):
        row.row(left_over[number * columns :][:columns], pitch=0.3 / columns)
