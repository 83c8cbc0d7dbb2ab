"""Country for a line that brings none: rolling farmland and woods that meet the track's height."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

from railsim.world_coords import Floats
from railsim.world_render.scene.site import Site

FORMATION_DEPTH = 0.696
"""The ground beside a track lies this far below the rail head."""

EARTHWORKS_REACH = 48.0
_LEVEL_REACH = 11.0
_SEGMENT_LENGTH = 16.0
_MOST_ANCHORS = 300
_LATTICE = np.random.default_rng(7).random((64, 64))


def smoothstep(low: float, high: float, value: ArrayLike) -> Floats:
    share = np.clip((np.asarray(value) - low) / (high - low), 0.0, 1.0)
    return np.asarray(share * share * (3 - 2 * share))


def noise(points: Floats, wavelength: float) -> Floats:
    """Smooth values from 0 to 1 at `(n, 2)` points, the same in every run."""
    turned = points @ np.array([[0.8, 0.6], [-0.6, 0.8]]) / wavelength + wavelength
    cell = np.floor(turned).astype(np.intp)
    u, v = smoothstep(0, 1, turned - cell).T
    (left, low), (right, high) = (cell % 64).T, ((cell + 1) % 64).T
    below = _LATTICE[left, low] * (1 - u) + _LATTICE[right, low] * u
    above = _LATTICE[left, high] * (1 - u) + _LATTICE[right, high] * u
    return np.asarray(below + (above - below) * v)


def woodland(points: Floats) -> Floats:
    """Above 0 in a wood."""
    return 0.75 * noise(points, 620.0) + 0.25 * noise(points, 170.0) - 0.62


def field_coordinates(points: Floats) -> Floats:
    """Fields lie in rows between whole values of the second coordinate."""
    bent = points + 60 * np.sin(points[:, ::-1] / 530.0)
    return np.asarray(bent @ np.array([[0.93, -0.37], [0.37, 0.93]]) / (150.0, 260.0))


class Land:
    """Points are `(n, 2)` arrays of X and Z in the site's frame."""

    def __init__(self, site: Site) -> None:
        self._site = site
        starts, ends, owners = [], [], []
        for index, length in enumerate(site.lengths):
            s = np.linspace(0, length, int(length / _SEGMENT_LENGTH) + 2)
            x, y, z = site.frames(index, s)[:, :3, 3].T
            points = np.stack([x, z, y + site.drop(x, z) - FORMATION_DEPTH], axis=1)
            starts.append(points[:-1])
            ends.append(points[1:])
            owners.append(np.full(len(s) - 1, index))
        self._starts, self._ends = np.concatenate(starts), np.concatenate(ends)
        self._owners = np.concatenate(owners)
        self._anchors = self._starts[:: max(6, len(self._starts) // _MOST_ANCHORS)]

    def has_track_near(self, points: Floats) -> bool:
        return bool(self._segments_near(points).any())

    def nearest_track(self, points: Floats, *, but: int = -1) -> tuple[Floats, Floats]:
        """Distance, exact up to `EARTHWORKS_REACH`, and the level of the formation there."""
        distance, level = np.full(len(points), EARTHWORKS_REACH), np.zeros(len(points))
        near = self._segments_near(points) & (self._owners != but)
        x, z = np.ascontiguousarray(points.T)
        for start, end in zip(self._starts[near], self._ends[near], strict=True):
            run = end - start
            reach = EARTHWORKS_REACH + _SEGMENT_LENGTH
            rows = np.flatnonzero((np.abs(x - start[0]) < reach) & (np.abs(z - start[1]) < reach))
            offsets = points[rows] - start[:2]
            share = np.clip(offsets @ run[:2] / max(run[:2] @ run[:2], 1e-9), 0, 1)
            gap = np.hypot(*(offsets - share[:, None] * run[:2]).T)
            closer = gap < distance[rows]
            distance[rows[closer]] = gap[closer]
            level[rows[closer]] = start[2] + share[closer] * run[2]
        return distance, level

    def survey(self, points: Floats) -> tuple[Floats, Floats]:
        """The Y of the ground, and the distance from the track as `nearest_track` gives it."""
        east, south = (points[:, axis, None] - self._anchors[:, axis] for axis in (0, 1))
        closeness = 1 / (east * east + south * south + 80.0**2)
        weights = closeness * closeness
        total = weights.sum(axis=1)
        remoteness = (total / (weights * closeness).sum(axis=1)) ** 0.5
        hills = 170 * noise(points, 1300.0) + 40 * noise(points, 430.0) - 55
        natural = weights @ self._anchors[:, 2] / total + 6 * (noise(points, 210.0) - 0.55)
        natural += hills * smoothstep(90, 1900, remoteness)
        distance, formation = self.nearest_track(points)
        level = formation + (natural - formation) * smoothstep(
            _LEVEL_REACH, EARTHWORKS_REACH, distance
        )
        return level - self._site.drop(*points.T), distance

    def _segments_near(self, points: Floats) -> NDArray[np.bool_]:
        margin = EARTHWORKS_REACH + _SEGMENT_LENGTH
        low, high = points.min(axis=0, initial=np.inf), points.max(axis=0, initial=-np.inf)
        inside = (self._starts[:, :2] > low - margin) & (self._starts[:, :2] < high + margin)
        return np.asarray(inside.all(axis=1))
