"""The least-squares problem of a few consecutive elements, on the true distances of the points."""

from typing import Final, NamedTuple

import numpy as np

from railsim.content.importer.plan import Anchor
from railsim.content.importer.plane import Points
from railsim.content.importer.segmentation import Element
from railsim.content.track_standards import transition_length
from railsim.world_coords import Floats

SHORTEST: Final = 3.0  # m, of an element and of a transition
_ARC_PER_KMH: Final = 0.4  # m; the shortest arc for a speed
_TIGHTEST: Final = 1 / 50
_GRID: Final = 10.0
_SMOOTHNESS: Final = 5.0  # decides where the points leave the curvature open
_SHORTNESS_WEIGHT: Final = 0.4
_ANCHOR_WEIGHT: Final = 100.0
_NUDGE: Final = 1e-6


class Targets(NamedTuple):
    """Points, and the stations at which they are compared with the track."""

    points: Points
    weights: Floats
    stations: Floats


class _Shapes(NamedTuple):
    """One row for each set of unknowns, so that a whole Jacobian is one pass of numpy."""

    point: Points
    heading: Floats
    starts: Floats
    lengths: Floats
    curvatures: Floats
    transitions: Floats


class Window:
    """The unknowns are the elements' lengths, the free curvatures, and perhaps the start.

    It begins at `start`, `station` metres along the track. Unless it `is_first`, the curvature
    there is settled.
    """

    def __init__(
        self,
        elements: list[Element],
        speeds_kmh: Floats,
        targets: Targets,
        *,
        start: Anchor,
        station: float,
        is_first: bool,
        start_is_free: bool,
        end: Anchor | None,
    ) -> None:
        self._elements, self._targets, self._station = elements, targets, station
        self.start, self._start_is_free, self._end = start, start_is_free, end
        self._curvatures = np.array([element.curvature for element in elements])
        free = np.flatnonzero([each.is_arc and not each.is_standard for each in elements])
        self._free = free if is_first else free[free > 0]
        pairs = zip(self._curvatures, self._curvatures[1:], speeds_kmh[1:], strict=False)
        self._wanted = np.array([max(transition_length(*pair), SHORTEST) for pair in pairs])
        # The outer two go on beyond the window, so their length here says nothing.
        self._least_arcs = np.zeros(len(elements))
        ramps = (self._wanted[:-1] + self._wanted[1:]) / 2
        self._least_arcs[1:-1] = np.maximum(_ARC_PER_KMH * speeds_kmh[1:-1], ramps)

        reach = max(targets.stations[-1] - station, 0.1)
        count = max(int(reach / _GRID * (3 if end else 1)), 24)
        self._grid = np.linspace(station, station + reach, count)
        self._shortest = min(SHORTEST, reach / (2 * len(elements)))

    def solve(self) -> Points:
        """Fit the elements. Returns each point's offset: along the track + i·to its left."""
        from scipy.optimize import least_squares

        lengths = np.diff([self._station, *(element.start for element in self._elements[1:])])
        counts = (len(lengths), len(self._free), 2 * self._start_is_free)
        # Curvatures are per kilometre, and the start's turn is in milliradians.
        low = np.repeat([self._shortest, -1000 * _TIGHTEST, -np.inf], counts)
        high = np.repeat([np.inf, 1000 * _TIGHTEST, np.inf], counts)
        guess = np.concatenate([lengths, 1000 * self._curvatures[self._free], np.zeros(counts[2])])
        guess = guess.clip(low + _NUDGE, high - _NUDGE)
        if len(guess):
            guess = least_squares(
                lambda unknowns: self._residuals(unknowns[None])[0][0],
                guess,
                self._jacobian,
                bounds=(low, high),
                x_scale="jac",
                ftol=2e-4,
                max_nfev=30,
            ).x

        self._solution = shape = self._shapes(guess[None])
        offsets = self._residuals(guess[None])[1][0]
        self.start = Anchor(complex(shape.point[0, 0]), float(shape.heading[0, 0]))
        for number, element in enumerate(self._elements):
            element.curvature = float(shape.curvatures[0, number])
            if number:
                element.start = float(shape.starts[0, number - 1])
                element.transition = float(shape.transitions[0, number - 1])
        return np.asarray(offsets)

    def anchor_at(self, station: float) -> Anchor:
        """Of the solution, integrated finely: the window's own grid is coarse."""
        grid = np.linspace(self._station, station, int(station - self._station) + 2)
        point, heading = self._line(self._solution, grid), self._headings(self._solution, grid[-1:])
        return Anchor(complex(point[0, -1]), float(heading[0, 0]))

    def _shapes(self, unknowns: Floats) -> _Shapes:
        count, sets = len(self._elements) - 1, len(unknowns)
        curvatures = np.tile(self._curvatures, (sets, 1))
        curvatures[:, self._free] = unknowns[:, count : count + len(self._free)] / 1000
        inner = unknowns[:, :count]
        lengths = np.column_stack([inner, self._grid[-1] - self._station - inner.sum(axis=1)])
        room = np.maximum(lengths, self._shortest)
        room[:, 0] *= 2  # only one transition reaches into the first element
        transitions = np.minimum(self._wanted, np.minimum(room[:, :-1], room[:, 1:]))
        point, heading = (np.full((sets, 1), value) for value in self.start)
        if self._start_is_free:
            point = point + 1j * np.exp(1j * heading) * unknowns[:, -2:-1]
            heading = heading + unknowns[:, -1:] / 1000
        starts = self._station + np.cumsum(inner, axis=1)
        return _Shapes(point, heading, starts, lengths, curvatures, transitions)

    def _headings(self, shapes: _Shapes, s: Floats) -> Floats:
        transitions = shapes.transitions[:, :, None]
        into = np.maximum(s - shapes.starts[:, :, None] + transitions / 2, 0)
        ramped = np.minimum(into, transitions)
        turned = ramped * ramped / (2 * transitions) + into - ramped
        changes = (np.diff(shapes.curvatures)[:, None] @ turned)[:, 0]
        return np.asarray(shapes.heading + shapes.curvatures[:, :1] * (s - self._station) + changes)

    def _line(self, shapes: _Shapes, grid: Floats) -> Points:
        steps = np.exp(1j * self._headings(shapes, (grid[1:] + grid[:-1]) / 2)) * np.diff(grid)
        return np.column_stack([shapes.point, steps]).cumsum(axis=1)

    def _residuals(self, unknowns: Floats) -> tuple[Floats, Points]:
        shapes, (points, weights, stations) = self._shapes(unknowns), self._targets
        place = np.interp(stations, self._grid, np.arange(len(self._grid)))
        before = np.minimum(place.astype(int), len(self._grid) - 2)
        line, share = self._line(shapes, self._grid), place - before
        feet = line[:, before] * (1 - share) + line[:, before + 1] * share
        headings = self._headings(shapes, stations)
        offsets = (points - feet) * np.exp(-1j * headings)
        # A point that lies along the tangent from its foot is off the curve by less than it seems.
        curvature = shapes.curvatures[:, np.searchsorted(shapes.starts[0], stations)]
        along = offsets.real.clip(-30, 30)
        across = offsets.imag - curvature * along**2 / 2

        lengths, curvatures = shapes.lengths, shapes.curvatures
        parts = [
            across * np.sqrt(weights),
            _SMOOTHNESS * curvatures * np.sqrt(np.maximum(lengths, 1.0)),
            # Or a slight kink in the map would become a few metres of very sharp curve.
            _SHORTNESS_WEIGHT * np.maximum(self._least_arcs - lengths, 0) * curvatures * lengths,
            np.minimum(lengths[:, -1] - self._shortest, 0.0),
            # A floor under the cost, or a fit that is good to millimetres would be polished on.
            np.ones(len(unknowns)),
        ]
        if self._end:
            final = headings[:, -1] + curvature[:, -1] * along[:, -1]
            turn = np.angle(np.exp(1j * (final - self._end.heading)))
            parts += [_ANCHOR_WEIGHT * across[:, -1], 10 * _ANCHOR_WEIGHT * turn]
        return np.column_stack(parts), offsets

    def _jacobian(self, unknowns: Floats) -> Floats:
        nudged = np.vstack([unknowns, unknowns + _NUDGE * np.eye(len(unknowns))])
        residuals = self._residuals(nudged)[0]
        return np.asarray((residuals[1:] - residuals[0]).T / _NUDGE)
