"""Fits straights, clothoids and arcs to a row of points.

A window of a few elements slides along the track. In it, the lengths and curvatures are found by
least squares on the true distances of the points, and the transitions follow from the rulebook.
Then the first elements are settled and the window moves on from their exact end, so nothing
drifts however long the line is.
"""

from collections.abc import Callable
from typing import Final, NamedTuple

import numpy as np

from railsim.content.importer.plan import Anchor, Plan
from railsim.content.importer.plane import Points
from railsim.content.importer.segmentation import Element, first_guess, survey
from railsim.content.importer.standards import standard_curvature, transition_length
from railsim.world_coords import Floats

_WINDOW: Final = 7
_SETTLED_AT_ONCE: Final = 3
_TOLERANCE: Final = 2.5  # m beyond the noise; a worse fit gets more elements
_MOST_SPLITS: Final = 8
_SHORTEST: Final = 3.0  # m, of an element and of a transition
_ARC_PER_KMH: Final = 0.4  # m; the shortest arc for a speed
_TIGHTEST: Final = 1 / 50
_GRID: Final = 5.0
_SMOOTHNESS: Final = 5.0  # decides where the points leave the curvature open
_ANCHOR_WEIGHT: Final = 100.0
_BRANCH_ARC: Final = 30.0  # m


class Fit(NamedTuple):
    plan: Plan
    stations: Floats  # of the points that were given
    survey_stations: Floats  # of those and the points on the chords between them
    deviations: Floats  # m to the left, at `survey_stations`


def fit_plan(
    points: Points,
    speeds_kmh: Floats,
    *,
    start: Anchor | None = None,
    end: Anchor | None = None,
    progress: Callable[[float], object] | None = None,
) -> Fit:
    """`speeds_kmh` is the design speed at each point, 0 for no cant and no transitions.

    An end with an anchor meets it in place and direction. `progress` is told the metres done.
    """
    points = points.copy()
    for index, anchor in ((0, start), (-1, end)):
        if anchor:
            points[index] = anchor.point
    fitter = _Fitter(points, speeds_kmh, start, end)
    while not fitter.is_done:
        done = fitter.settle_window()
        if progress:
            progress(done)
    return fitter.result()


class _Fitter:
    def __init__(
        self, points: Points, speeds: Floats, start: Anchor | None, end: Anchor | None
    ) -> None:
        self._data = data = survey(points)
        self._stations = data.stations.copy()
        self._speeds = np.interp(np.arange(len(data.points)), data.original, speeds)
        heading, self._elements = first_guess(data)
        self._start_is_free, self._end = start is None, end
        self._origin = self._anchor = start or Anchor(complex(points[0]), heading)
        self._first, self._anchor_station = 0, 0.0
        self.is_done = False
        # An anchor fixes place and direction, for which there must be two arcs to bend.
        length = self._stations[-1]
        reach = min(_BRANCH_ARC, length / 4)
        for wanted, places in (
            (start, (0.0, reach, 2 * reach)),
            (end, (length - 2 * reach, length - reach, length)),
        ):
            if wanted:
                for place in places:
                    self._cut(place, reach / 3)
                for element in self._elements:
                    element.is_arc |= places[0] - reach / 3 <= element.start < places[2] - reach / 3

    def _cut(self, station: float, margin: float) -> bool:
        """Make an element begin here, unless one begins or the track ends within the margin."""
        starts = [*(element.start for element in self._elements), self._stations[-1]]
        if (
            min(abs(start - station) for start in starts) <= margin
            or station <= self._anchor_station
        ):
            return False
        index = int(np.searchsorted(starts[:-1], station))
        whole = self._elements[index - 1]
        self._elements.insert(index, Element(station, whole.curvature, whole.is_arc))
        return True

    def settle_window(self) -> float:
        """Returns the length of track that it has settled."""
        stop = min(self._first + _WINDOW, len(self._elements))
        for _ in range(_MOST_SPLITS):
            window = self._solve(stop)
            added = self._split_worst(window)
            if not added:
                break
            stop += added
        is_last = stop == len(self._elements)
        settled = stop if is_last else self._first + _SETTLED_AT_ONCE + 1
        for element in self._elements[self._first + bool(self._first) : settled]:
            standard = standard_curvature(element.curvature) if element.is_arc else None
            if standard and not self._bends_to_the_end(element):
                element.curvature, element.is_standard = standard, True
        window = self._solve(stop)
        if is_last and self._end:
            window = self._solve(stop)

        before = self._anchor_station
        if not self._first:
            self._origin = window.start
        self.is_done, self._first = is_last, settled - 1
        element = self._elements[self._first]
        self._anchor_station = (
            self._stations[-1] if is_last else element.start + element.transition / 2
        )
        self._anchor = window.anchor_at(self._anchor_station)
        return self._anchor_station - before

    def _bends_to_the_end(self, element: Element) -> bool:
        return self._end is not None and any(element is each for each in self._elements[-3:])

    def _split_worst(self, window: "_Window") -> int:
        errors = np.abs(window.offsets.imag)
        stations = self._stations[window.rows]
        for worst in np.argsort(-errors)[:20]:
            if errors[worst] <= _TOLERANCE + 3.5 * self._data.noise:
                break
            place = max(stations[worst], self._anchor_station + 30.0)
            added = [
                at for at in (place - 20, place + 20) if at < stations[-1] and self._cut(at, 8.0)
            ]
            around = [each for each in self._elements[self._first + 1 :] if each.start <= place]
            freed = bool(around) and not around[-1].is_arc
            if around:
                around[-1].is_arc = True
            if added or freed:
                return len(added) or self._split_worst(self._solve(window.stop))
        return 0

    def _solve(self, stop: int) -> "_Window":
        from scipy.optimize import least_squares

        elements, is_last = self._elements[self._first : stop], stop == len(self._elements)
        far = np.inf if is_last else self._elements[stop].start
        first_row, end_row = np.searchsorted(self._stations, [self._anchor_station - 1e-9, far])
        first_row = min(first_row if self._first else 0, len(self._stations) - 1)
        rows = slice(first_row, max(end_row, first_row + 1))
        speeds = np.interp([each.start for each in elements], self._stations, self._speeds)
        window = _Window(
            elements,
            self._anchor,
            self._anchor_station,
            self._data.points[rows],
            self._data.weights[rows],
            self._stations[rows],
            speeds,
            is_first=not self._first,
            start_is_free=self._start_is_free and not self._first,
            end=self._end if is_last else None,
        )
        window.rows, window.stop = rows, stop
        guess, low, high = window.unknowns()
        if len(guess):
            guess = least_squares(
                window.residuals,
                guess,
                bounds=(low, high),
                x_scale="jac",
                ftol=1e-4,
                xtol=1e-7,
                max_nfev=30,
            ).x
        window.adopt(guess)

        # Each point's station moves to its foot, and all that lies beyond moves with the last.
        slides = window.offsets.real.clip(-50, 50)
        shift = float(np.median(slides[-5:]))
        self._stations[rows] += slides
        self._stations[rows.stop :] += shift
        np.maximum.accumulate(self._stations[rows.start :], out=self._stations[rows.start :])
        for before, element in zip(self._elements[stop - 1 :], self._elements[stop:], strict=False):
            element.start = max(element.start + shift, before.start + _SHORTEST)
        return window

    def result(self) -> Fit:
        plan = Plan(self._origin, self._elements, max(float(self._stations[-1]), 0.1))
        stations, offsets = plan.locate(self._data.points, self._stations)
        deviations = np.copysign(np.abs(offsets), offsets.imag)
        return Fit(plan, stations[self._data.original.astype(int)], stations, deviations)


class _Window:
    """The unknowns are the elements' lengths, the free curvatures, and perhaps the start."""

    rows: slice
    stop: int

    def __init__(
        self,
        elements: list[Element],
        start: Anchor,
        station: float,
        points: Points,
        weights: Floats,
        stations: Floats,
        speeds: Floats,
        *,
        is_first: bool,
        start_is_free: bool,
        end: Anchor | None,
    ) -> None:
        self._elements, self._given, self._station, self._end = elements, start, station, end
        self._points, self._weights, self._stations = points, np.sqrt(weights), stations
        self._start_is_free = start_is_free
        self._curvatures = np.array([element.curvature for element in elements])
        self._free = np.flatnonzero([each.is_arc and not each.is_standard for each in elements])
        self._free = self._free if is_first else self._free[self._free > 0]
        pairs = zip(self._curvatures, self._curvatures[1:], speeds[1:], strict=False)
        self._wanted = np.array([max(transition_length(*pair), _SHORTEST) for pair in pairs])
        reach = max(stations[-1] - station, 0.1)
        self._grid = np.linspace(station, station + reach, max(int(reach / _GRID), 24))
        self._shortest = min(_SHORTEST, reach / (2 * len(elements)))
        self._least_arcs = _ARC_PER_KMH * speeds

    def unknowns(self) -> tuple[Floats, Floats, Floats]:
        """Their present values and their bounds. Curvatures are per kilometre."""
        lengths = np.diff([self._station, *(element.start for element in self._elements[1:])])
        counts = (len(lengths), len(self._free), 2 * self._start_is_free)
        low = np.repeat([self._shortest, -1000 * _TIGHTEST, -np.inf], counts)
        high = np.repeat([np.inf, 1000 * _TIGHTEST, np.inf], counts)
        values = np.concatenate([lengths, 1000 * self._curvatures[self._free], np.zeros(counts[2])])
        return values.clip(low + 1e-6, high - 1e-6), low, high

    def _lay(self, unknowns: Floats) -> None:
        count = len(self._elements) - 1
        lengths, grid = unknowns[:count], self._grid
        self._starts = self._station + np.cumsum(lengths)
        self._curvatures[self._free] = unknowns[count : count + len(self._free)] / 1000
        self._lengths = np.append(lengths, grid[-1] - self._station - lengths.sum())
        room = np.maximum(self._lengths, self._shortest)
        room[0] *= 2  # no transition shares the first element's length
        self._transitions = np.minimum(self._wanted, np.minimum(room[:-1], room[1:]))
        point, heading = self._given
        if self._start_is_free:
            point += 1j * np.exp(1j * heading) * unknowns[-2]
            heading += unknowns[-1] / 1000
        self.start = Anchor(point, heading)
        steps = np.exp(1j * self._heading((grid[1:] + grid[:-1]) / 2)) * (grid[1] - grid[0])
        self._line = point + np.concatenate([[0], np.cumsum(steps)])

    def _heading(self, s: Floats) -> Floats:
        into = s[:, None] - self._starts + self._transitions / 2
        ramped = np.minimum(into.clip(0), self._transitions)
        turned = ramped * ramped / (2 * self._transitions) + (into - self._transitions).clip(0)
        own = self._curvatures[0] * (s - self._station)
        return np.asarray(self.start.heading + own + turned @ np.diff(self._curvatures))

    def residuals(self, unknowns: Floats) -> Floats:
        self._lay(unknowns)
        headings = self._heading(self._stations)
        feet = np.interp(self._stations, self._grid, self._line)
        self.offsets = offsets = (self._points - feet) * np.exp(-1j * headings)
        # A point that lies along the tangent from its foot is off the curve by less than it seems.
        curvature = self._curvatures[np.searchsorted(self._starts, self._stations)]
        across = offsets.imag - curvature * offsets.real.clip(-30, 30) ** 2 / 2
        bending = _SMOOTHNESS * self._curvatures * np.sqrt(self._lengths.clip(1.0))
        # Or a slight kink in the map would become a few metres of very sharp curve.
        too_short = (self._least_arcs - self._lengths).clip(0) * self._curvatures * self._lengths
        too_short[[0, -1]] = 0.0  # these go on beyond the window
        extra = [min(self._lengths[-1] - self._shortest, 0.0)]
        if self._end:
            final = headings[-1] + curvature[-1] * offsets[-1].real.clip(-30, 30)
            turn = np.angle(np.exp(1j * (final - self._end.heading)))
            extra += [_ANCHOR_WEIGHT * across[-1], 10 * _ANCHOR_WEIGHT * turn]
        return np.concatenate([across * self._weights, bending, too_short, extra])

    def adopt(self, unknowns: Floats) -> None:
        self.residuals(unknowns)
        for element, curvature in zip(self._elements, self._curvatures, strict=True):
            element.curvature = float(curvature)
        for element, start, transition in zip(
            self._elements[1:], self._starts, self._transitions, strict=True
        ):
            element.start, element.transition = float(start), float(transition)

    def anchor_at(self, station: float) -> Anchor:
        """Integrated finely, since the window's own grid is coarse and may end before it."""
        grid = np.linspace(self._station, station, int(station - self._station) + 2)
        steps = np.exp(1j * self._heading((grid[1:] + grid[:-1]) / 2)) * (grid[1] - grid[0])
        return Anchor(complex(self.start.point + steps.sum()), float(self._heading(grid[-1:])[0]))
