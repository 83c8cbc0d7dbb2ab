"""Fits straights, clothoids and arcs to a row of points.

A window of a few elements slides along the track. In it, the lengths and curvatures are found by
least squares, and the transitions follow from the rulebook. Then the first elements are settled and
the window moves on from their exact end, so nothing drifts however long the line is.
"""

import math
from collections.abc import Callable, Mapping
from dataclasses import replace
from itertools import pairwise
from typing import Final, NamedTuple

import numpy as np

from railsim.content.importer.plan import Anchor, Plan
from railsim.content.importer.plane import Points
from railsim.content.importer.segmentation import Element, first_guess, survey
from railsim.content.importer.window import SHORTEST, Targets, Window
from railsim.content.track_standards import standard_curvature
from railsim.world_coords import Floats

_WINDOW: Final = 7
_SETTLED_AT_ONCE: Final = 3
_TOLERANCE: Final = 3.3  # m; a worse fit gets more elements, unless noise explains it
_MOST_SPLITS: Final = 8
_BRANCH_ARC: Final = 30.0  # m
_SUDDEN: Final = 0.1  # m, the transition between two fits


class Fit(NamedTuple):
    plan: Plan
    stations: Floats  # of the points that were given
    survey_stations: Floats  # of those and the points on the chords between them
    deviations: Floats  # m to the left, at `survey_stations`


class _Solved(NamedTuple):
    window: Window
    stations: Floats
    errors: Floats


def fit_through(
    points: Points,
    speeds_kmh: Floats,
    anchors: Mapping[int, Anchor],
    progress: Callable[[float], object] | None = None,
) -> Fit:
    """Like `fit_plan`, with an anchor for any of the points, by its index."""
    whole: Fit | None = None
    for first, last in pairwise(sorted({0, *anchors, len(points) - 1})):
        rows = slice(first, last + 1)
        start = whole.plan.anchor(whole.plan.length) if whole else anchors.get(0)
        part = fit_plan(
            points[rows], speeds_kmh[rows], start=start, end=anchors.get(last), progress=progress
        )
        whole = _joined(whole, part) if whole else part
    assert whole is not None
    return whole


def _joined(first: Fit, second: Fit) -> Fit:
    joint = first.plan.length
    moved = [replace(each, start=each.start + joint) for each in second.plan.elements]
    moved[0].transition = _SUDDEN
    return Fit(
        Plan(first.plan.anchor(0.0), [*first.plan.elements, *moved], joint + second.plan.length),
        np.concatenate([first.stations[:-1], second.stations + joint]),
        np.concatenate([first.survey_stations, second.survey_stations + joint]),
        np.concatenate([first.deviations, second.deviations]),
    )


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
    if start:
        # The same direction, but counted as the first guess counts its turns.
        chord = float(np.angle(points[1] - points[0]))
        start = start._replace(heading=chord + math.remainder(start.heading - chord, math.tau))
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
        length = self._stations[-1]
        arc = min(_BRANCH_ARC, length / 4)
        for anchor, station in ((start, 0.0), (end, length - 2 * arc)):
            if anchor:
                self._make_two_arcs(station, arc)

    def _make_two_arcs(self, station: float, length: float) -> None:
        """It takes two to meet an anchor in both place and direction."""
        margin = length / 3
        for number in range(3):
            self._cut(station + number * length, margin)
        for element in self._elements:
            element.is_arc |= 0 <= element.start + margin - station < 2 * length

    def _cut(self, station: float, margin: float) -> bool:
        """Make an element begin here, unless one begins or the track ends within the margin."""
        starts = [*(element.start for element in self._elements), self._stations[-1]]
        if min(abs(start - station) for start in starts) <= margin:
            return False
        index = int(np.searchsorted(starts[:-1], station))
        whole = self._elements[index - 1]
        self._elements.insert(index, Element(station, whole.curvature, whole.is_arc))
        return True

    def settle_window(self) -> float:
        """Returns the length of track that it has settled."""
        beyond = max(len(self._elements) - self._first - _WINDOW, 0)
        for _ in range(_MOST_SPLITS):
            if not self._loosen(self._solve(beyond)):
                break
        count = len(self._elements)
        settled = self._first + _SETTLED_AT_ONCE + 1 if beyond else count
        # The last arcs before an anchor must stay free to meet it.
        for element in self._elements[
            self._first + bool(self._first) : min(settled, count - 3 * bool(self._end))
        ]:
            if element.is_arc and (standard := standard_curvature(element.curvature)):
                element.curvature, element.is_standard = standard, True
        solved = self._solve(beyond)
        if self._end and not beyond:
            solved = self._solve(beyond)
        # Rounding the radii may have cost more than it is worth.
        for _ in range(_MOST_SPLITS):
            if not self._loosen(solved):
                break
            solved = self._solve(beyond)
        window = solved.window

        if not self._first:
            self._origin = window.start
        self.is_done, self._first, before = not beyond, settled - 1, self._anchor_station
        element = self._elements[self._first]
        self._anchor_station = (
            element.start + element.transition / 2 if beyond else self._stations[-1]
        )
        if beyond:
            self._anchor = window.anchor_at(self._anchor_station)
        return self._anchor_station - before

    def _loosen(self, solved: _Solved) -> bool:
        """Put a new arc where the fit is worst. False if it is good enough, or cannot be helped."""
        for worst in np.argsort(-solved.errors)[:20]:
            if solved.errors[worst] <= max(_TOLERANCE, 4.5 * self._data.noise):
                break
            place = max(solved.stations[worst], self._anchor_station + 30.0)
            changes = [
                at < solved.stations[-1] and self._cut(at, 8.0) for at in (place - 20, place + 20)
            ]
            if around := [
                each for each in self._elements[self._first + 1 :] if each.start <= place
            ]:
                changes.append(not around[-1].is_arc)
                around[-1].is_arc = True
            if any(changes):
                return True
        return False

    def _solve(self, beyond: int) -> _Solved:
        """The window ends so many elements before the end of the track."""
        stop, stations = len(self._elements) - beyond, self._stations
        elements, far = (
            self._elements[self._first : stop],
            self._elements[stop].start if beyond else np.inf,
        )
        first_row, end_row = np.searchsorted(stations, [self._anchor_station, far])
        first_row = min(first_row if self._first else 0, len(stations) - 1)
        rows = slice(first_row, max(end_row, first_row + 1))
        window = Window(
            elements,
            np.interp([each.start for each in elements], stations, self._speeds),
            Targets(self._data.points[rows], self._data.weights[rows], stations[rows].copy()),
            start=self._anchor,
            station=self._anchor_station,
            is_first=not self._first,
            start_is_free=self._start_is_free and not self._first,
            end=None if beyond else self._end,
        )
        offsets = window.solve()
        self._anchor = window.start

        # Each point's station moves to its foot, and all that lies beyond moves with the last.
        slides = offsets.real.clip(-50, 50)
        shift = float(np.median(slides[-5:]))
        stations[rows] += slides
        stations[rows.stop :] += shift
        np.maximum.accumulate(stations[rows.start :], out=stations[rows.start :])
        for before, element in zip(self._elements[stop - 1 :], self._elements[stop:], strict=False):
            element.start = max(element.start + shift, before.start + SHORTEST)
        return _Solved(window, stations[rows], np.abs(offsets.imag))

    def result(self) -> Fit:
        plan = Plan(self._origin, self._elements, max(float(self._stations[-1]), 0.1))
        stations, offsets = plan.locate(self._data.points, self._stations)
        deviations = np.copysign(np.abs(offsets), offsets.imag)
        return Fit(plan, stations[self._data.original.astype(int)], stations, deviations)
