"""Bottom centre: the gauges and the levers."""

import math
from functools import lru_cache
from typing import NamedTuple

from railsim.app.game import theme
from railsim.app.game.driving import DEFAULT_DIAL_KMH
from railsim.app.game.theme import BLACK, BLUE, FAINT, GREEN, INK, MUTED, ORANGE, RED, YELLOW
from railsim.i18n import translate
from railsim.sim_core import KMH, Cab, Train, controls
from railsim.sim_core.brakes.pipe import service_share
from railsim.world_render import Canvas, Font

Point = tuple[float, float]
_START, _SWEEP = math.radians(135), math.radians(270)
_LEVERS_WIDTH = 196.0


class Dial(NamedTuple):
    """A round gauge that reads from 0 to `top`, with a figure every `step`."""

    x: float
    y: float
    radius: float
    top: float
    step: float

    def point(self, value: float, share: float) -> Point:
        angle = _START + _SWEEP * min(max(value / self.top, 0.0), 1.0)
        reach = self.radius * share
        return self.x + reach * math.cos(angle), self.y + reach * math.sin(angle)

    def draw_face(self, canvas: Canvas) -> None:
        canvas.disc((self.x, self.y), self.radius + 2, theme.RIM)
        canvas.disc((self.x, self.y), self.radius, BLACK)
        ticks, figures = _scale(self)
        for tick, fill in ticks:
            canvas.polygon(tick, fill)
        for (x, y), figure in figures:
            canvas.text(x, y, figure, 10.5, MUTED, anchor=0.5)

    def draw_needle(self, canvas: Canvas, value: float, fill: int) -> None:
        (x, y), width = self.point(value, 0.86), 2.6 / self.radius
        across, along = (x - self.x) * width, (y - self.y) * width
        tail = (self.x - 3 * across, self.y - 3 * along)
        sides = (self.x + along, self.y - across), (self.x - along, self.y + across)
        canvas.polygon([sides[0], (x, y), sides[1], tail], fill)
        canvas.disc((self.x, self.y), 3.5, theme.RIM)

    def draw_marker(
        self, canvas: Canvas, value: float, fill: int, outer: float, tip: float
    ) -> None:
        (x, y), base = self.point(value, tip), self.point(value, outer)
        across, along = (base[0] - x) * 0.55, (base[1] - y) * 0.55
        corners = (base[0] + along, base[1] - across), (base[0] - along, base[1] + across)
        canvas.polygon([(x, y), *corners], fill)


@lru_cache(maxsize=16)
def _scale(dial: Dial) -> tuple[list[tuple[list[Point], int]], list[tuple[Point, str]]]:
    ticks, figures, half = [], [], dial.top * 0.15 / dial.radius
    for number in range(int(2 * dial.top / dial.step + 1e-6) + 1):
        value, inner = number * dial.step / 2, 0.9 if number % 2 else 0.85
        corners = ((-half, 0.97), (half, 0.97), (half, inner), (-half, inner))
        tick = [dial.point(value + aside, share) for aside, share in corners]
        ticks.append((tick, FAINT if number % 2 else INK))
        if number % 2 == 0:
            figures.append((dial.point(value, 0.66), f"{value:g}"))
    return ticks, figures


class Dials(NamedTuple):
    pipe: Dial
    cylinder: Dial
    speed: Dial


def _corner(canvas: Canvas) -> Point:
    return (canvas.width - theme.DESK_WIDTH) / 2, canvas.height - theme.DESK_HEIGHT - 12


def dials(canvas: Canvas, train: Train) -> Dials:
    (left, top), fastest = _corner(canvas), train.cab_vehicle.spec.v_max or DEFAULT_DIAL_KMH
    middle, step = top + theme.DESK_HEIGHT / 2, 20 * math.ceil(fastest / 160)
    return Dials(
        Dial(left + 58, middle - 9, 44, 12, 2),
        Dial(left + 158, middle - 9, 44, 6, 1),
        Dial(left + 277, middle, 58, step / 2 * math.ceil(2 * fastest / step), step),
    )


def draw_faces(canvas: Canvas, dials: Dials) -> None:
    theme.housing(canvas, *_corner(canvas), theme.DESK_WIDTH, theme.DESK_HEIGHT)
    for dial in dials:
        dial.draw_face(canvas)
    for dial, caption in zip(dials, ("desk-pipe", "desk-cylinder"), strict=False):
        canvas.text(dial.x, dial.y + 59, translate(caption), 11.5, MUTED, anchor=0.5)
    canvas.text(dials.speed.x, dials.speed.y + 48, translate("unit-kmh"), 10, MUTED, anchor=0.5)


def draw_needles(canvas: Canvas, train: Train, dials: Dials) -> None:
    vehicle = train.cab_vehicle
    dials.pipe.draw_needle(canvas, vehicle.main_reservoir_pressure, RED)
    dials.pipe.draw_needle(canvas, vehicle.pipe_pressure, INK)
    dials.cylinder.draw_needle(canvas, vehicle.cylinder_pressure, INK)
    dials.speed.draw_needle(canvas, abs(train.speed) / KMH, INK)


def draw_readings(canvas: Canvas, train: Train, dials: Dials, limit: float) -> None:
    """The figures on the dials and the marks on the rim. `limit` is the permitted speed in m/s."""
    vehicle = train.cab_vehicle
    for dial, bar in (
        (dials.pipe, vehicle.pipe_pressure),
        (dials.cylinder, vehicle.cylinder_pressure),
    ):
        figure = translate("tenths", value=round(bar, 1))
        canvas.text(dial.x, dial.y + 33, figure, 13, INK, font=Font.Strong, anchor=0.5)
    dial, spec, speed = dials.speed, vehicle.spec, abs(train.speed) / KMH
    supervised = train.protection.supervised_speed / KMH
    if supervised <= dial.top:
        dial.draw_marker(canvas, supervised, RED, 1.1, 0.84)
    dial.draw_marker(canvas, limit / KMH, YELLOW, 1.08, 0.89)
    if spec.afb and train.cab.afb:
        target = train.cab.afb_target * (spec.v_max or DEFAULT_DIAL_KMH)
        canvas.disc(dial.point(target, 0.92), 3.2, GREEN)
    fill = RED if speed > min(limit / KMH, supervised) + 1 else INK
    canvas.text(dial.x, dial.y + 33, f"{speed:.0f}", 22, fill, font=Font.Strong, anchor=0.5)


def draw_levers(canvas: Canvas, train: Train) -> None:
    left, top = _corner(canvas)
    x, y = left + 350, top + 17
    cab, spec = train.cab, train.cab_vehicle.spec
    heading = math.copysign(1, train.speed or cab.reverser * train.cab_direction)
    effort = translate("kilonewtons", value=round(heading * train.tractive_effort / 1000))
    rows: list[tuple[str, str, float | None]] = [
        (translate("desk-throttle"), percent(cab.throttle), cab.throttle),
        (translate("desk-valve"), valve_text(cab), -service_share(cab.brake_valve)),
    ]
    if cab.direct_brake:
        rows.append((translate("desk-direct"), percent(cab.direct_brake), -cab.direct_brake))
    rows.append((translate("desk-effort"), effort, None))
    reverser = ("reverser-back", "reverser-neutral", "reverser-forward")[cab.reverser + 1]
    rows.append((translate("desk-reverser"), translate(reverser), None))
    if spec.afb:
        target = round(cab.afb_target * (spec.v_max or DEFAULT_DIAL_KMH))
        text = translate("kmh", value=target) if cab.afb else translate("afb-off", value=target)
        rows.append((translate("desk-afb"), text, None))
    rows.append((translate("desk-distance"), theme.distance_text(train.distance), None))
    pitch = 99 / (len(rows) - 1)
    for label, text, share in rows:
        canvas.text(x, y, label, 12.5, MUTED)
        canvas.text(x + _LEVERS_WIDTH, y, text, 13, INK, font=Font.Strong, anchor=1)
        if share is not None:
            canvas.rectangle(x, y + 7.5, _LEVERS_WIDTH, 2.5, theme.RECESS)
            canvas.rectangle(
                x, y + 7.5, _LEVERS_WIDTH * abs(share), 2.5, BLUE if share > 0 else ORANGE
            )
        y += pitch


def percent(share: float) -> str:
    return translate("percent", value=round(100 * share))


def valve_text(cab: Cab) -> str:
    position = cab.brake_valve
    if position < (controls.VALVE_FILL + controls.VALVE_RELEASE) / 2:
        return translate("valve-fill")
    if position < (controls.VALVE_RELEASE + controls.VALVE_LAP) / 2:
        return translate("valve-release")
    if position < (controls.VALVE_LAP + controls.VALVE_FIRST_SERVICE) / 2:
        return translate("valve-lap")
    if position > (controls.VALVE_FULL_SERVICE + controls.VALVE_EMERGENCY) / 2:
        return translate("valve-emergency")
    drop = service_share(cab.brake_valve) * controls.FULL_SERVICE_DROP_BAR
    return translate("valve-service", value=round(drop, 1))
