"""A first division of a row of points into straights and arcs.

Unrolled, a track is a graph whose second derivative is its curvature: a straight is a line in it
and an arc a parabola. The cheapest division into those is found by dynamic programming.
"""

from dataclasses import dataclass
from typing import Final, NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from railsim.content.importer.plane import Points, chainage
from railsim.world_coords import Floats

_SPACING: Final = 25.0  # m; points are added on longer chords
_ADDED_WEIGHT: Final = 0.5
_LONGEST_PIECE: Final = 500  # points
_PIECE_COST: Final = 1.5  # m² of squared error that one more figure must save, without noise
_KINK_LENGTH: Final = 60.0


class Survey(NamedTuple):
    """The points to be fitted, with their place along a smoothed line through them."""

    points: Points
    weights: Floats
    stations: Floats
    headings: Floats
    unrolled: Floats
    original: Floats  # the index among these of each point that was given
    noise: float  # m


@dataclass
class Element:
    """A straight or an arc, from the middle of the transition into it."""

    start: float
    curvature: float
    is_arc: bool
    is_standard: bool = False
    transition: float = 0.0


def _noise_of(points: Points) -> float:
    """How far each point lies, typically, from the cubic through its four neighbours."""
    if len(points) < 15:
        return 0.0
    windows, stations = (sliding_window_view(each, 5) for each in (points, chainage(points)))
    others = (0, 1, 3, 4)
    weights = np.ones((len(windows), 4))
    for column, own in enumerate(others):
        for other in set(others) - {own}:
            weights[:, column] *= (stations[:, 2] - stations[:, other]) / (
                stations[:, own] - stations[:, other]
            )
    miss = windows[:, 2] - (weights * windows[:, others]).sum(axis=1)
    across = (miss * np.exp(-1j * np.angle(windows[:, 4] - windows[:, 0]))).imag
    return float(1.48 * np.median(np.abs(across) / np.sqrt(1 + (weights**2).sum(axis=1))))


def survey(given: Points) -> Survey:
    from scipy.ndimage import gaussian_filter1d

    noise, along = _noise_of(given), chainage(given)
    parts = np.ceil(np.diff(along) / _SPACING).astype(int).clip(1)
    original = np.concatenate([[0], np.cumsum(parts)])
    at = np.interp(np.arange(original[-1] + 1), original, along)
    points, weights = np.interp(at, along, given), np.full(len(at), _ADDED_WEIGHT)
    weights[original] = 1.0

    fine = np.linspace(0, along[-1], int(along[-1] / 4) + 3)
    width = (8 + 20 * noise) / fine[1]
    margin = min(int(4 * width) + 1, len(fine) - 1)
    padded = np.pad(np.interp(fine, along, given), margin, "reflect", reflect_type="odd")
    smooth = gaussian_filter1d(padded, width, mode="nearest")[margin:-margin]
    run, heading = chainage(smooth), np.unwrap(np.angle(np.gradient(smooth)))
    turned = heading - heading[0]
    area = np.concatenate([[0], np.cumsum((turned[1:] + turned[:-1]) / 2 * np.diff(run))])

    headings = np.interp(at, fine, heading)
    offsets = (points - np.interp(at, fine, smooth)) * np.exp(-1j * headings)
    stations = np.maximum.accumulate(np.interp(at, fine, run) + offsets.real)
    unrolled = np.interp(at, fine, area) + offsets.imag + (headings - heading[0]) * offsets.real
    return Survey(points, weights, stations - stations[0], headings, unrolled, original, noise)


def _squared_errors(s: Floats, y: Floats, weights: Floats) -> tuple[Floats, Floats]:
    """Of the best line and the best parabola through the first 1, 2, 3… points."""
    powers = np.cumsum(weights * s ** np.arange(5)[:, None], axis=1)
    moments = np.cumsum(weights * y * s ** np.arange(3)[:, None], axis=1)
    mean, level = powers[1] / powers[0], moments[0] / powers[0]
    spread = np.maximum(powers[2] - mean * powers[1], 1e-9)
    tilt = moments[1] - mean * moments[0]
    line = np.cumsum(weights * y * y) - level * moments[0] - tilt**2 / spread
    skew = powers[3] - mean * powers[2]
    bow_spread = np.maximum(powers[4] - powers[2] ** 2 / powers[0] - skew**2 / spread, 1e-9)
    bow = moments[2] - level * powers[2] - skew * tilt / spread
    return line.clip(0), (line - bow**2 / bow_spread).clip(0)


def _pieces(data: Survey) -> list[tuple[int, int, bool]]:
    """First and last point of each, which neighbours share, and whether it is an arc."""
    count = len(data.points)
    figure = _PIECE_COST + 1.3 * data.noise**2 * np.log(count)
    best, choice = np.zeros(count), [(0, False)] * count
    for last in range(1, count):
        back = np.arange(last, max(last - _LONGEST_PIECE, 0) - 1, -1)
        s = data.stations[last] - data.stations[back]
        slope = data.headings[last] - data.headings[0]
        y = data.unrolled[back] - data.unrolled[last] + slope * s
        line, parabola = _squared_errors(s / 100, y, data.weights[back])
        costs = best[back] + np.array([line + 3 * figure, parabola + 4 * figure])
        costs[0, :1] = costs[1, :3] = np.inf
        is_arc, reach = np.unravel_index(np.argmin(costs), costs.shape)
        best[last], choice[last] = costs[is_arc, reach], (int(back[reach]), bool(is_arc))
    pieces, last = [], count - 1
    while last:
        pieces.append((choice[last][0], last, choice[last][1]))
        last = choice[last][0]
    return pieces[::-1]


def _heading_of(data: Survey, first: int, last: int) -> float:
    spread = data.stations[first : last + 1] - data.stations[first : last + 1].mean()
    if spread @ spread < 1.0:
        return float(data.headings[first])
    return float(data.headings[0] + spread @ data.unrolled[first : last + 1] / (spread @ spread))


def first_guess(data: Survey) -> tuple[float, list[Element]]:
    """The heading at the start, and elements whose arcs turn from each straight to the next."""
    s, pieces = data.stations, _pieces(data)
    straights = [
        None if is_arc else _heading_of(data, first, last) for first, last, is_arc in pieces
    ]
    for number in range(1, len(pieces) - 1):
        # Noise hides the bow of a short arc, which then passes for a straight between two kinks.
        before, own, after = straights[number - 1 : number + 2]
        short = s[pieces[number][1]] - s[pieces[number][0]] < _KINK_LENGTH + 250 * data.noise
        if short and not (before is None or own is None or after is None):
            straights[number] = None if (own - before) * (after - own) > 0 else own

    # Each is its start, and its heading if it is straight.
    plan: list[tuple[float, float | None]] = []
    for (first, last, _), heading in zip(pieces, straights, strict=True):
        length = s[last] - s[first]
        if heading is not None and plan and plan[-1][1] is not None:
            half = min(_KINK_LENGTH / 2, length / 3, (s[first] - plan[-1][0]) / 2)
            plan += [(s[first] - half, None), (s[first] + half, heading)]
        else:
            plan.append((s[first], heading))

    starts = [*(start for start, _ in plan), s[-1]]
    headings = np.interp(starts, s, data.headings)
    for number, (_, heading) in enumerate(plan):
        if heading is not None:
            headings[number : number + 2] = heading
    curvatures = np.diff(headings) / np.maximum(np.diff(starts), 1.0)
    return float(headings[0]), [
        Element(start, float(curvature) if heading is None else 0.0, heading is None)
        for (start, heading), curvature in zip(plan, curvatures, strict=True)
    ]
