"""What differs between two states of a railway, by place and looks and not by index."""

from collections import Counter
from collections.abc import Hashable, Sequence
from typing import NamedTuple

import numpy as np

from railsim.content import LineSpec
from railsim.content.terrain import Site
from railsim.track_model import PlatformPayload
from railsim.world_coords import Floats

# How far beyond itself each thing changes a tile, in metres.
TRACK_REACH, BEACON_REACH, _DEVICE_REACH = 100.0, 260.0, 12.0
_SAME_COURSE = 0.05


class Changes(NamedTuple):
    """Boxes as in `Extents`. `track` has points on the edges that came or went.

    `moved` is roughly how many metres of them lie elsewhere than before: none after a mere cut.
    """

    track: Floats
    moved: float
    devices: Floats
    structures: Floats


def grown(boxes: Floats, margin: float) -> Floats:
    return np.asarray(boxes + np.array([-margin, -margin, margin, margin]))


def changes_between(before: tuple[LineSpec, Site], after: tuple[LineSpec, Site]) -> Changes:
    sites = before[1], after[1]
    paths = [
        [site.centre_line(edge) for edge in edges]
        for site, edges in zip(sites, _differing(*map(_edges, sites)), strict=True)
    ]
    (was, centre), (now, new_centre) = map(_length_and_centre, paths)
    moved = abs(now - was) if abs(now - was) > 1 else 0.0
    if not moved and np.abs(new_centre - centre).max() > _SAME_COURSE:
        moved = now
    points = np.concatenate([np.zeros((0, 3)), *(p[::16] for both in paths for p in both)])[:, ::2]
    devices, structures = (
        _boxes(listing(*before), listing(*after)) for listing in (_devices, _structures)
    )
    return Changes(np.hstack([points, points]), moved, devices, structures)


def _length_and_centre(paths: Sequence[Floats]) -> tuple[float, Floats]:
    length, moment = 0.0, np.zeros(3)
    for path in paths:
        steps = np.linalg.norm(np.diff(path, axis=0), axis=1)
        length, moment = length + steps.sum(), moment + steps @ (path[1:] + path[:-1]) / 2
    return length, moment / max(length, 1e-9)


def _differing(old: Sequence[Hashable], new: Sequence[Hashable]) -> tuple[list[int], list[int]]:
    """The rows of each that the other lacks."""
    balance = Counter(old)
    balance.subtract(new)
    gone = [number for number, row in enumerate(old) if balance[row] > 0]
    return gone, [number for number, row in enumerate(new) if balance[row] < 0]


def _edges(site: Site) -> list[Hashable]:
    kinds = [type(node.spec) for node in site.network.nodes]
    return [(e.alignment, kinds[e.start_node], kinds[e.end_node]) for e in site.network.edges]


class _Thing(NamedTuple):
    x: float
    z: float
    reach: float
    looks: Hashable


def _placed(site: Site, rows: Sequence[tuple[int, float, float, Hashable]]) -> list[_Thing]:
    if not rows:
        return []
    places = site.frames([row[0] for row in rows], [row[1] for row in rows])[:, ::2, 3]
    return [
        _Thing(x, z, *row[2:]) for (x, z), row in zip(places.round(1).tolist(), rows, strict=True)
    ]


def _devices(line: LineSpec, site: Site) -> list[_Thing]:
    plates = {signal.device: (signal.designation, signal.kind) for signal in line.signals}
    rows: list[tuple[int, float, float, Hashable]] = []
    for index, each in enumerate(site.network.devices):
        own = each.payload if isinstance(each.payload, PlatformPayload) else plates.get(index)
        reach = BEACON_REACH if index in plates else _DEVICE_REACH
        rows.append((each.edge, each.s, reach, (each.kind, each.facing, each.lateral_offset, own)))
    return _placed(site, rows)


def _structures(line: LineSpec, site: Site) -> list[_Thing]:
    on_track = (each for each in line.structures if each.edge < len(site.lengths))
    return _placed(site, [(it.edge, it.s, it.length + TRACK_REACH, it.kind) for it in on_track])


def _boxes(old: list[_Thing], new: list[_Thing]) -> Floats:
    gone, come = _differing(old, new)
    things = [*(old[row] for row in gone), *(new[row] for row in come)]
    return np.array([(x - by, z - by, x + by, z + by) for x, z, by, _ in things]).reshape(-1, 4)
