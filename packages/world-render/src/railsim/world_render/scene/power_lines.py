"""Overhead power lines: a mast at each point, and conductors that sag from arm to arm."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from railsim.content.scenery import Crossarm, PowerLine
from railsim.content.terrain import Land
from railsim.world_coords import Floats
from railsim.world_render.modelling.shape import unit

_LONGEST_SPAN = 3000.0
_MOST_CONDUCTORS = 24
_SEGMENTS = 14
_RADIUS = 0.02


class Pylon(NamedTuple):
    """`span` and `rights` have a row for this mast, and one for the next unless it is the last."""

    line: PowerLine
    object: str
    span: Floats
    rights: Floats

    @property
    def place(self) -> Floats:
        return np.asarray(self.span[0])


def pylons(land: Land, lines: Sequence[PowerLine]) -> Iterator[Pylon]:
    for line, points in zip(lines, land.lines_of([each.points for each in lines]), strict=True):
        ways = np.pad(unit(np.diff(points, axis=0)), ((1, 1), (0, 0)))
        # Crossarms bisect the bends.
        rights = unit(ways[:-1] + ways[1:] + (0, -1e-9))[:, ::-1] * (-1, 1)
        for number, mast in enumerate(line.points):
            name = (mast.tension and line.tension_object) or line.object
            both = slice(number, number + 2)
            if np.ptp(points[both], axis=0).max() > _LONGEST_SPAN:
                both = slice(number, number + 1)
            yield Pylon(line, name, points[both], rights[both])


def conductor_offsets(arm: Crossarm, root: float) -> list[float]:
    pairs, odd = divmod(min(arm.conductors or 2, _MOST_CONDUCTORS), 2)
    inner = min(root + 0.9, 0.55 * arm.half_width)
    places = np.linspace(arm.half_width, inner, pairs).tolist()
    return [side * place for place in places for side in (-1, 1)] + [0.0] * odd


def erected(pylon: Pylon, land: Land) -> tuple[Floats, Floats]:
    """The mast's pose, and rows of both ends and the radius for the wires to the next one."""
    line, heights = pylon.line, land.survey(pylon.span).heights
    feet, rights = np.insert(pylon.span, 1, heights, axis=1), np.insert(pylon.rights, 1, 0, axis=1)
    pose = np.eye(4)
    pose[:3, 0], pose[:3, 2], pose[:3, 3] = rights[0], np.cross(rights[0], (0, 1, 0)), feet[0]
    if len(feet) < 2:
        return pose, np.zeros((0, 7))
    hung = [(x, arm.at, 1.0) for arm in line.arms for x in conductor_offsets(arm, line.root)]
    # The earth wire runs from top to top, and is strung tighter.
    x, y, slack = np.array([*hung, (0.0, line.height, 0.7)]).T[..., None, None]
    ends = feet + rights * x + y * (0, 1, 0)
    share = np.linspace(0, 1, _SEGMENTS + 1)[:, None]
    dip = slack * line.sag * np.linalg.norm(feet[1] - feet[0]) * 4 * share * (1 - share)
    points = ends[:, :1] * (1 - share) + ends[:, 1:] * share - dip * (0, 1, 0)
    rows = np.concatenate([points[:, :-1], points[:, 1:]], axis=-1).reshape(-1, 6)
    return pose, np.pad(rows, ((0, 0), (0, 1)), constant_values=_RADIUS)
