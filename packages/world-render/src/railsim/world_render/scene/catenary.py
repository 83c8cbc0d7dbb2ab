"""The overhead line: masts with their cantilevers, the contact wire, the messenger and droppers."""

import math
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from railsim.content.terrain import Course, Land, Site, plumb
from railsim.track_model import DeviceKind, EdgeEnd, Supply
from railsim.world_coords import Floats
from railsim.world_render.modelling import Shape, block, cylinder, paint, plate, prism, tube

CONTACT_HEIGHT = 5.5
_MESSENGER_HEIGHT = 7.0
_UNWIRED = (Supply.None_, Supply.ThirdRail)
_STAGGER = 0.3
_MAST_OFFSET = 3.4
# Where a mast may stand, best first. From beyond another track it reaches over with a boom.
_MAST_OFFSETS = (_MAST_OFFSET, 2.4, *np.arange(6.5, 21.0, 1.5).tolist())
_CLEARANCE = 2.1
_STEEL = paint("#66756b", 0.6)
_TUBE = paint("#9b9fa0", 0.45, 0.6)
_INSULATOR = paint("#4c2a1e", 0.25)


class Bay(NamedTuple):
    """The wire from one support to the next.

    `offsets` say how far to the right the mast at each end stands, 0 for none: the far mast is
    the next bay's, unless the wire ends there.
    """

    edge: int
    start: float
    end: float
    staggers: tuple[int, int]
    offsets: tuple[float, float]


def bays(site: Site, land: Land, edges: Iterable[int] | None = None) -> Iterator[Bay]:
    for index in range(len(site.lengths)) if edges is None else edges:
        edge = site.network.edges[index]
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
        choices = np.outer(_MAST_OFFSETS, (preferred, -preferred)).ravel()
        feet = frames[:, None, ::2, 3] + frames[:, None, ::2, 0] * choices[:, None]
        room = land.tracks.distance(feet.reshape(-1, 2), 3.0, but=index).reshape(len(s), -1)
        is_free = room > _CLEARANCE
        sides = choices[is_free.argmax(axis=1)] * is_free.any(axis=1)
        for start, end, course in land.tracks.stretches[index]:
            if course == Course.Tunnel:
                sides[(s > start - 4) & (s < end + 4)] = 0
        # The legs of a switch share the mast at its toe.
        if site.network.nodes[edge.start_node].ends[2:] == (EdgeEnd(index, at_end=False),):
            sides[0] = 0
        # Every edge starts and ends with the wire over the middle, so that neighbours meet.
        staggers = [0, *((-1) ** number for number in range(len(s) - 2)), 0]
        has_wire = [edge.piece_at(sum(ends) / 2).supply not in _UNWIRED for ends in pairwise(s)]
        goes_on = [*has_wire[1:], bool(site.network.branches(EdgeEnd(index, at_end=True)))]
        for number in np.flatnonzero(has_wire).tolist():
            masts = float(sides[number]), 0.0 if goes_on[number] else float(sides[number + 1])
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


def masts(frames: Floats, bays: Sequence[Bay]) -> Shape:
    """`frames` are the track's at both ends of each bay."""
    alike: defaultdict[tuple[float, float], list[Floats]] = defaultdict(list)
    for pair, uprights, bay in zip(frames, plumb(frames), bays, strict=True):
        ends = zip(uprights, _contact_points(pair, bay), bay.offsets, strict=True)
        for upright, contact, offset in ends:
            if offset:
                side = math.copysign(1.0, offset)
                wire = round(float((contact - upright[:, 3]) @ upright[:, 0]) * side, 1)
                # On the left it is turned round, which looks like its mirror image.
                alike[wire, abs(offset)].append(upright * (side, 1.0, side, 1.0))
    return Shape.join(_support(*key).stamped(np.array(poses)) for key, poses in alike.items())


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
def _support(wire: float, offset: float) -> Shape:
    """A mast right of the track that holds the wire at `wire` metres right of centre."""
    if offset <= _MAST_OFFSET:
        return (_mast(7.9).moved(offset) + _cantilever(wire, offset)).merged()
    drop = 2.3
    boom = block((drop - 0.1, 8.2, -0.07), (offset, 8.4, 0.07), _STEEL)
    boom += block((drop - 0.07, 5.1, -0.07), (drop + 0.07, 8.2, 0.07), _STEEL)
    boom += cylinder((drop + 0.5, 8.4, 0), (offset, 10.4, 0), 0.02, _TUBE, 4)
    return (_mast(10.5).moved(offset) + boom + _cantilever(wire, drop)).merged()


@cache
def _mast(top: float) -> Shape:
    """A flat mast of two channels with plates between them."""

    def half_width(y: float) -> float:
        return 0.19 - 0.11 * y / top

    shape = block((-0.3, -1.6, -0.3), (0.3, -0.4, 0.3), paint("#7d7a72", 0.9))
    for side in (-1, 1):
        low, high = side * half_width(-0.4), side * half_width(top)
        leg = [(low - 0.03, -0.4), (low + 0.03, -0.4), (high + 0.03, top), (high - 0.03, top)]
        shape += prism(leg, 0.14, _STEEL)
    for y in np.linspace(0.1, top - 0.05, 14):
        batten = plate(2 * half_width(y), 0.1, _STEEL).moved(0, y, 0.05)
        shape += batten.at_both_ends()
    return shape.merged()


@cache
def _cantilever(wire: float, x: float) -> Shape:
    shape = Shape()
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
