"""The overhead line: masts with their cantilevers, the contact wire, the messenger and droppers."""

from collections.abc import Iterator
from functools import cache
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from railsim.content.terrain import Course, Land, Site, plumb
from railsim.track_model import DeviceKind, EdgeEnd, Supply
from railsim.world_coords import Floats
from railsim.world_render.modelling import Shape, block, cylinder, paint, prism, tube

CONTACT_HEIGHT = 5.5
_MESSENGER_HEIGHT = 7.0
_UNWIRED = (Supply.None_, Supply.ThirdRail)
_STAGGER = 0.3
_MAST_OFFSET = 3.4
_STEEL = paint("#66756b", 0.6)
_TUBE = paint("#9b9fa0", 0.45, 0.6)
_INSULATOR = paint("#4c2a1e", 0.25)


class Bay(NamedTuple):
    """The wire from one support to the next.

    `sides` are +1 for a mast on the right at that end, −1 on the left, and 0 for none: the far
    mast is the next bay's, unless the wire ends there.
    """

    edge: int
    start: float
    end: float
    staggers: tuple[int, int]
    sides: tuple[int, int]


def bays(site: Site, land: Land) -> Iterator[Bay]:
    for index, edge in enumerate(site.network.edges):
        wired = [p for p in edge.pieces() if p.supply not in _UNWIRED]
        if not wired:
            continue
        sharpest = max(
            max(abs(p.curvature), abs(p.curvature + p.curvature_rate * (p.end - p.start)))
            for p in wired
        )
        # The straight wire must stay over the pantograph in a curve.
        longest = float(np.clip((2.8 / max(sharpest, 1e-9)) ** 0.5, 20.0, 62.0))
        s = np.linspace(0, edge.length, int(edge.length / longest) + 2)
        frames = plumb(site.frames(index, s))
        preferred = _quiet_side(site, index)
        sides = np.zeros(len(s), np.intp)
        for side in (-preferred, preferred):
            feet = frames[:, ::2, 3] + frames[:, ::2, 0] * side * _MAST_OFFSET
            sides[land.tracks.distance(feet, 3.0, but=index) > 2.4] = side
        for start, end, course in land.tracks.stretches[index]:
            if course == Course.Tunnel:
                sides[(s > start - 4) & (s < end + 4)] = 0
        # Every edge starts and ends with the wire over the middle, so that neighbours meet.
        staggers = [0, *((-1) ** number for number in range(len(s) - 2)), 0]
        has_wire = [edge.piece_at(sum(ends) / 2).supply not in _UNWIRED for ends in pairwise(s)]
        goes_on = [*has_wire[1:], bool(site.network.branches(EdgeEnd(index, at_end=True)))]
        for number in np.flatnonzero(has_wire).tolist():
            masts = int(sides[number]), 0 if goes_on[number] else int(sides[number + 1])
            pair = staggers[number], staggers[number + 1]
            yield Bay(index, s[number], s[number + 1], pair, masts)


def _quiet_side(site: Site, edge: int) -> int:
    """+1 for the right of rising `s`: away from platforms and out of the sight line to signals."""
    devices = (site.network.devices[index] for index in site.network.devices_on(edge))
    to_the_left = 0.0
    for device in devices:
        if device.kind == DeviceKind.Platform:
            to_the_left += 10 * np.sign(device.lateral_offset or -1)
        elif device.kind == DeviceKind.Signal:
            to_the_left += np.sign(device.lateral_offset or -1) * (device.facing.direction or 1)
    return 1 if to_the_left > 0 else -1


def masts(frames: Floats, bay: Bay) -> Shape:
    """`frames` are the track's at both ends of the bay."""
    shapes = []
    ends = zip(plumb(frames), _contact_points(frames, bay), bay.sides, strict=True)
    for upright, contact, side in ends:
        if side:
            wire = round(float(np.linalg.solve(upright, contact)[0]) * side, 1)
            shapes.append(_mast(wire).transformed(upright @ np.diag([side, 1.0, 1.0, 1.0])))
    return Shape.join(shapes)


def wires(frames: Floats, bay: Bay) -> Floats:
    """Rows of both ends and the radius."""
    start, end = _contact_points(frames, bay)[:, :3]
    share = np.linspace(0, 1, 13)[:, None]
    contact = start + (end - start) * share
    sag = 0.95 * ((bay.end - bay.start) / 62) ** 2 * 4 * share * (1 - share)
    messenger = contact + (_MESSENGER_HEIGHT - CONTACT_HEIGHT - sag) * (0, 1, 0)
    starts = np.concatenate([contact[:-1], messenger[:-1], contact[1::2]])
    ends = np.concatenate([contact[1:], messenger[1:], messenger[1::2]])
    return np.column_stack([starts, ends, np.repeat([0.008, 0.007, 0.0035], [12, 12, 6])])


def _contact_points(frames: Floats, bay: Bay) -> Floats:
    points = np.array([(stagger * _STAGGER, CONTACT_HEIGHT, 0, 1) for stagger in bay.staggers])
    return np.asarray((frames @ points[..., None])[..., 0])


@cache
def _mast(wire: float) -> Shape:
    """A flat steel mast right of the track, holding the wire at `wire` metres right of centre."""
    x, top = _MAST_OFFSET, 7.9

    def half_width(y: float) -> float:
        return 0.19 - 0.11 * y / top

    shape = block((x - 0.4, -0.9, -0.3), (x + 0.4, -0.3, 0.3), paint("#8f8c84", 0.9))
    for side in (-1, 1):
        low, high = x + side * half_width(-0.3), x + side * half_width(top)
        leg = [(low - 0.03, -0.3), (low + 0.03, -0.3), (high + 0.03, top), (high - 0.03, top)]
        shape += prism(leg, 0.14, _STEEL)
    for y in np.linspace(0.1, top - 0.05, 14):
        shape += block(
            (x - half_width(y), y - 0.05, -0.06), (x + half_width(y), y + 0.05, 0.06), _STEEL
        )
    tip = np.array([wire, _MESSENGER_HEIGHT, 0.0])
    for height in (7.2, 5.3):
        root = np.array([x - 0.1, height, 0.0])
        shape += cylinder(tuple(root), tuple(tip), 0.026, _TUBE, 6)
        ends = (tuple(root + (tip - root) * share) for share in (0.06, 0.19))
        shape += cylinder(next(ends), next(ends), 0.065, _INSULATOR)
    brace = 5.88
    joint = x - 0.1 + (wire - x + 0.1) * (brace - 5.3) / (_MESSENGER_HEIGHT - 5.3)
    heel = wire + (1.0 if wire >= 0 else -0.9)
    shape += cylinder((joint, brace, 0), (min(heel, wire) - 0.15, brace, 0), 0.02, _TUBE, 6)
    shape += tube(
        [(heel, brace, 0), (heel, 5.7, 0), (wire, CONTACT_HEIGHT + 0.03, 0)], 0.014, _TUBE
    )
    return (shape + cylinder(tuple(tip), (wire + 0.2, brace, 0), 0.006, _TUBE, 4)).merged()
