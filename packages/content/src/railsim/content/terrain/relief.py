"""The ground as it was before the railway: surveyed where there is data, and invented elsewhere.

A level is a site's Y with the Earth's curvature taken out. What varies slowly is worked out on a
coarse lattice, tile by tile, and kept for the tiles that were asked for last.
"""

from functools import lru_cache
from itertools import product

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from railsim.content.elevation import Elevation
from railsim.content.terrain.grid import TILE_SIZE, Key, by_tile, noise, smoothstep, square_grid
from railsim.content.terrain.landscape import GeneratedElevation
from railsim.content.terrain.site import Site
from railsim.content.terrain.tracks import Tracks
from railsim.world_coords import Floats, to_ecef, to_geodetic

_CELLS = 16
_CELL = TILE_SIZE / _CELLS
_FADE_CELLS = 15
_MOST_ANCHORS = 1200
_TILES_KEPT = 1024
_RANGES = np.hypot(*np.mgrid[-_FADE_CELLS : _FADE_CELLS + 1, -_FADE_CELLS : _FADE_CELLS + 1])
_WEIGHTS = np.maximum(1 / (_RANGES + 0.05) - 1 / (_FADE_CELLS + 1), 0.0) ** 4


class Relief:
    def __init__(self, site: Site, tracks: Tracks, elevation: Elevation, geoid: float) -> None:
        self._site, self._elevation, self._geoid = site, elevation, geoid
        self.landscape = elevation.landscape if isinstance(elevation, GeneratedElevation) else None
        self._anchors = tracks.starts[:: max(6, len(tracks.starts) // _MOST_ANCHORS)].copy()
        self._anchors[:, 2] += site.drop(*self._anchors[:, :2].T)
        self._forget()

    def __getstate__(self) -> dict[str, object]:
        return vars(self) | {"_samples": None, "_backdrops": None}

    def __setstate__(self, state: dict[str, object]) -> None:
        vars(self).update(state)
        self._forget()

    def _forget(self) -> None:
        self._samples = lru_cache(_TILES_KEPT)(self._sample)
        self._backdrops = lru_cache(_TILES_KEPT)(self._backdrop)

    def at(self, points: Floats) -> tuple[Floats, Floats, Floats]:
        """The ground's Y, the share of it that is invented, and roughly how far the track is."""
        slow = np.empty((len(points), 5))
        for key, rows in by_tile(points):
            slow[rows] = _bilinear(
                self._backdrops(key), points[rows] / _CELL - _CELLS * np.array(key)
            )
        trend, remoteness, correction, trust, invented = slow.T
        level = self._unsurveyed(points, trend, remoteness) + correction
        if (rows := np.flatnonzero(trust > 0)).size:
            surveyed = self._surveyed(points[rows], trend[rows])
            level[rows] += trust[rows] * np.nan_to_num(surveyed - level[rows])
        # A noise expression says where the ground is, so it does not give way to the track.
        invented = invented * (self.landscape is None)
        return level - self._site.drop(*points.T), invented, remoteness

    def generated(self, points: Floats) -> tuple[Floats, Floats]:
        """The points on the landscape's chart, and the level of its sea there."""
        assert self.landscape
        chart, (x, z) = self.landscape.chart, points.T
        middle = -chart.heights_of(self._site.to_ecef([(0.0, 0.0, 0.0)]))[0]
        guess = self._site.to_ecef(np.stack([x, middle - self._site.drop(x, z), z], axis=1))
        places, heights = chart.from_ecef(guess)
        return places, middle - heights

    def _unsurveyed(self, points: Floats, trend: Floats, remoteness: Floats) -> Floats:
        if self.landscape is None:
            return _invented(points, trend, remoteness)
        places, sea = self.generated(points)
        return sea + self.landscape.surface(places)

    def trend(self, points: Floats) -> tuple[Floats, Floats]:
        """The level of the track round about, and roughly its distance."""
        east, south = (points[:, axis, None] - self._anchors[:, axis] for axis in (0, 1))
        closeness = 1 / (east * east + south * south + 80.0**2)
        weights = closeness * closeness
        total = weights.sum(axis=1)
        remoteness = (total / (weights * closeness).sum(axis=1)) ** 0.5
        return (weights * self._anchors[:, 2]).sum(axis=1) / total, remoteness

    def points_of(self, latitudes: Floats, longitudes: Floats) -> Floats:
        """Far from the site's middle the vertical leans, so X and Z depend on the height."""
        base = float(to_geodetic(self._site.to_ecef((0.0, 0.0, 0.0)))[2])
        points = self._site.from_ecef(to_ecef(latitudes, longitudes, base))[:, ::2]
        heights = np.empty(len(points))
        for key, rows in by_tile(points):
            heights[rows] = base + self.trend((np.array([key]) + 0.5) * TILE_SIZE)[0]
        return self._site.from_ecef(to_ecef(latitudes, longitudes, heights))[:, ::2]

    def _surveyed(self, points: Floats, trend: Floats) -> Floats:
        x, z = points.T
        guess = np.stack([x, trend - self._site.drop(x, z), z], axis=1)
        latitude, longitude, height = to_geodetic(self._site.to_ecef(guess))
        return trend + self._elevation.heights(latitude, longitude) + self._geoid - height

    def _sample(self, key: Key) -> Floats:
        """Trend, remoteness and how far the data is above the invented ground, on the lattice."""
        points = square_grid(np.array(key) * TILE_SIZE, np.arange(_CELLS) * _CELL)
        trend, remoteness = self.trend(points)
        excess = np.full(len(points), np.nan)
        if self._elevation:
            excess = self._surveyed(points, trend) - self._unsurveyed(points, trend, remoteness)
        return np.stack([trend, remoteness, excess], axis=1).reshape(_CELLS, _CELLS, 3)

    def _backdrop(self, key: Key) -> Floats:
        """Trend, remoteness, a correction that meets the data, trust in the data, invented share.

        Beyond the data the correction fades out slowly, and just inside it the trust does, so that
        the ground has no step there.
        """
        nine = np.empty((3, _CELLS, 3, _CELLS, 3))
        for i, j in product(range(3), repeat=2):
            nine[i, :, j] = self._samples((key[0] + i - 1, key[1] + j - 1))
        block = nine.reshape(3 * _CELLS, 3 * _CELLS, 3)
        own = slice(_CELLS, 2 * _CELLS + 1)
        backdrop = np.zeros((_CELLS + 1, _CELLS + 1, 5))
        backdrop[..., :2], backdrop[..., 4] = block[own, own, :2], 1.0
        if np.isfinite(block[..., 2]).any():
            wide = slice(own.start - _FADE_CELLS, own.stop + _FADE_CELLS)
            excess = block[wide, wide, 2]
            known = sliding_window_view(np.isfinite(excess), _RANGES.shape)
            values = sliding_window_view(np.nan_to_num(excess), _RANGES.shape)
            total, weight = (np.einsum("ijkl,kl->ij", each, _WEIGHTS) for each in (values, known))
            gap = np.where(known, _RANGES, np.inf).min(axis=(2, 3))
            backdrop[..., 4] = smoothstep(0, _FADE_CELLS, gap)
            backdrop[..., 2] = total / np.maximum(weight, 1e-30) * (1 - backdrop[..., 4])
            backdrop[..., 3] = known[:, :, _RANGES < 1.5].all(axis=2)
        return backdrop


def _invented(points: Floats, trend: Floats, remoteness: Floats) -> Floats:
    hills = 170 * noise(points, 1300.0) + 40 * noise(points, 430.0) - 55
    return trend + 6 * (noise(points, 210.0) - 0.55) + hills * smoothstep(90, 1900, remoteness)


def _bilinear(lattice: Floats, places: Floats) -> Floats:
    cell = places.astype(np.intp).clip(0, _CELLS - 1)
    (i, j), (u, v) = cell.T, (places - cell).T[..., None]
    north = lattice[i, j] * (1 - u) + lattice[i + 1, j] * u
    south = lattice[i, j + 1] * (1 - u) + lattice[i + 1, j + 1] * u
    return np.asarray(north + (south - north) * v)
