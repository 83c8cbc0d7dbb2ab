"""Rooms to walk through: a saloon for passengers, and the corridor of a machine room."""

from collections.abc import Sequence

import numpy as np

from railsim.sim_core.vehicle.model import Seat
from railsim.world_coords import Floats
from railsim.world_render.modelling import (
    Shape,
    X,
    Y,
    block,
    box,
    cylinder,
    glowing,
    paint,
    plate,
    polygon,
    prism,
    rounded,
    surface,
    translation,
)
from railsim.world_render.stock import cab
from railsim.world_render.stock.board import PANEL
from railsim.world_render.stock.cab import FLOORING, framed_wall
from railsim.world_render.stock.console import FLOOR
from railsim.world_render.stock.fittings import ENDS, STEEL, across
from railsim.world_render.stock.vehicle_builder import VehicleBuilder

_HALF_WIDTH, _EAVES, _RIDGE = 1.33, 3.2, 3.55
_SEATS_ACROSS = (-1.04, -0.56, 0.56, 1.04)
_LAMP = glowing("#fff4e0", 1.1, unlit="#ffffff")
_CEILING = glowing("#fff4e0", 0.16, unlit="#e6e4dc")
_DOOR = paint("#8f9aa3", 0.6)


def _opening(left: float, right: float, low: float, high: float) -> Floats:
    return rounded([(left, low), (right, low), (right, high), (left, high)], 0.08, 2)


def _seat() -> Shape:
    """It faces −Z, with its cushion 0.45 m above the floor."""
    cloth = paint("#2b4a86", 0.95)
    side = [(0.24, 0.34), (0.25, 0.43), (0.2, 0.45), (-0.17, 0.43), (-0.29, 1.0), (-0.27, 1.15)]
    shape = across(prism([*side, (-0.35, 1.17), (-0.36, 1.0), (-0.26, 0.34)], 0.45, cloth))
    shape += box((0.3, 0.17, 0.03), paint("#c9d2df", 0.9), (0, 1.05, 0.275))
    return shape + box((0.08, 0.34, 0.3), PANEL, (0, 0.17, 0.05))


def add_saloon(
    builder: VehicleBuilder,
    half: float,
    floor: float,
    windows: Sequence[float],
    pane: tuple[float, float, float],
    doors: Sequence[float],
    *,
    has_gangways: bool,
) -> None:
    """A bay of eight seats at each of the `windows`, whose `pane` is half a width, sill and head.

    Without gangways, its ends are open to the cabs.
    """
    width, (reach, sill, head) = _HALF_WIDTH, pane
    panes = [_opening(at - reach, at + reach, sill, head) for at in windows]
    outline = [(-half, floor), (half, floor), (half, _EAVES), (-half, _EAVES)]
    wall = framed_wall(outline, panes + [_opening(at - 0.17, at + 0.17, 2.0, 2.88) for at in doors])
    wall += box((2 * half, 0.22, 0.06), PANEL, (0, floor + 0.11, 0))
    for at in doors:
        for x in (at - 0.31, at + 0.31):
            wall += box((0.22, 3.1 - floor, 0.03), _DOOR, (x, (3.1 + floor) / 2, 0))
        wall += box((0.4, 1.96 - floor, 0.03), _DOOR, (at, (1.96 + floor) / 2, 0))
        wall += cylinder((at + 0.5, floor, 0.12), (at + 0.5, _EAVES, 0.12), 0.017, STEEL, 6)
    table = box((0.34, 0.03, 0.45), paint("#b79b6e", 0.5), (0, floor + 0.7, 0.22))
    rack = box((2 * reach + 0.3, 0.02, 0.36), paint("#aab4b8", 0.4), (0, head + 0.16, 0.18))
    wall += (table + rack).at_each([(at, 0, 0) for at in windows])
    turns = np.linspace(0, np.pi, 9)
    arch = np.c_[width * np.cos(turns), _EAVES + (_RIDGE - _EAVES) * np.sin(turns)]
    shape = across(wall).moved(-width).on_both_sides()
    shape += surface([[(x, y, z) for x, y in arch] for z in (half, -half)], _CEILING)
    shape += block((-width, floor - 0.02, -half), (width, floor, half), FLOORING)
    shape += block((-0.3, floor, -half), (0.3, floor + 0.004, half), paint("#39466b", 0.95))
    shape += box((0.2, 0.03, 1.1), _LAMP).at_each(
        [(0, _RIDGE - 0.03, z) for z in np.arange(0.9 - half, half - 0.6, 1.6)]
    )
    shape += _end_wall(floor, has_a_door=has_gangways).moved(z=-half).at_both_ends()
    if has_gangways:
        bellows = block((-0.42, floor, -0.25), (0.42, 3.2, 0.0), PANEL).inside_out()
        shape += bellows.moved(z=-half - 0.01).at_both_ends()
    room = builder.add("saloon_INSIDE", shape)
    for end, sign in () if has_gangways else ENDS:
        tread = box((0.76, 0.01, 0.1), STEEL, (0, floor, -sign * half))
        builder.part(f"sill_{end}", "corridor", tread, parent=room)
    _add_lights(builder, room, half - (0.8 if has_gangways else 2.5), _RIDGE - 0.1)

    # Back to back with the next bay's, which leaves the least pitch of 1.7 m room for knees.
    offset = min(float(np.diff(sorted(windows)).min(initial=2.0)), 2.0) / 2 - 0.37
    seat = _seat()
    bay = seat.at_each([(x, floor, offset) for x in _SEATS_ACROSS])
    bay += bay.turned(Y, 180)
    for number, at in enumerate(windows, start=1):
        builder.add(f"bay_{number}", bay, translation(z=-at), parent=room)
        builder.seats += [
            Seat(pos=(x, floor, round(float(way * offset - at), 3)), yaw_deg=yaw)
            for way, yaw in ((1, 0.0), (-1, 180.0))
            for x in _SEATS_ACROSS
        ]


def add_saloon_between_cabs(
    builder: VehicleBuilder,
    windows: Sequence[float],
    pane: tuple[float, float, float],
    doors: Sequence[float],
) -> None:
    half, floor, _ = _between_the_cabs(builder)
    if half > 1:
        windows = [at for at in windows if abs(at) + 1 < half]
        doors = [at for at in doors if abs(at) + 0.45 < half]
        add_saloon(builder, half, floor, windows, pane, doors, has_gangways=False)


def _between_the_cabs(builder: VehicleBuilder) -> tuple[float, float, float]:
    """Half the length, the floor and the ceiling."""
    _, y, z = builder.eye or (0.0, 0.0, 0.0)
    return -z - cab.BACK - 0.04, round(y + FLOOR, 3), y + cab.CEILING


def _end_wall(floor: float, *, has_a_door: bool) -> Shape:
    width, top = _HALF_WIDTH, floor + 1.92
    outline = [(-width, floor), (width, floor), (width, _RIDGE), (-width, _RIDGE)]
    if has_a_door:
        window, doorway = _opening(-0.3, 0.3, 2.1, 2.9), _opening(-0.42, 0.42, floor + 0.01, top)
        leaf = polygon(doorway, _DOOR, [window]) + box((0.03, 0.2, 0.08), STEEL, (0.35, 2.2, 0))
        return framed_wall(outline, [window]) + leaf.moved(z=0.002)
    return framed_wall(outline, [_opening(-0.36, 0.36, floor + 0.01, top)])


def add_machine_room(builder: VehicleBuilder) -> None:
    """A corridor between cabinets, from the back wall of one cab to that of the other."""
    half, floor, ceiling = _between_the_cabs(builder)
    if half < 0.2:
        return
    count = max(round(2 * half / 1.1), 1)
    pitch, height = 2 * half / count, ceiling - floor - 0.25
    door = box((pitch - 0.04, height, 0.04), paint("#9aa59c", 0.6), (0, height / 2 + 0.05, 0))
    door += box((0.03, 0.14, 0.03), PANEL, (0.38 * pitch, 1.05, 0.03))
    door += plate(0.6 * pitch, 0.02, PANEL).at_each([(0, 0.25 + n / 20, 0.022) for n in range(6)])
    door += plate(0.12, 0.09, paint("#e3b920")).moved(0, 1.5, 0.022)
    doors = door.at_each([((n + 0.5) * pitch - half, floor, 0) for n in range(count)])
    doors += cylinder((-half, ceiling - 0.1, 0.08), (half, ceiling - 0.1, 0.08), 0.03, STEEL, 6)
    doors += plate(2 * half, ceiling - floor, PANEL).moved(0, (ceiling + floor) / 2, -0.01)
    shape = across(doors).moved(-0.52).on_both_sides()
    shape += plate(1.1, 2 * half, _CEILING).turned(X, 90).moved(y=ceiling)
    shape += box((0.1, 0.04, 0.5), _LAMP).at_each(
        [(0, ceiling - 0.02, (n + 0.5) * pitch - half) for n in range(0, count, 2)]
    )
    room = builder.add("machine_room_INSIDE", shape)
    walkway = plate(1.04, 2 * half, FLOORING).turned(X, -90).moved(y=floor)
    builder.part("walkway", "corridor", walkway, parent=room)
    _add_lights(builder, room, half - 2.5, ceiling)


def _add_lights(builder: VehicleBuilder, room: int, reach: float, height: float) -> None:
    """None is so near a cab that it would spoil the driver's view at night."""
    for number, z in enumerate(np.linspace(-reach, reach, max(round(reach / 1.3) + 1, 0))):
        place = translation(0, height, z)
        builder.part(f"room_light_{number + 1}", "room_light", None, place, parent=room)
