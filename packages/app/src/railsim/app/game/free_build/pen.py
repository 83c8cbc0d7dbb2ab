"""Draws on the canvas in the world's places, alike on the map and in 3D."""

from collections.abc import Iterator
from typing import Final

import numpy as np
from numpy.typing import ArrayLike

from railsim.app.game.free_build.view import View
from railsim.app.game.theme import BLACK, INK, PANEL, faded
from railsim.mod_runtime.free_build import Point
from railsim.world_coords import Floats
from railsim.world_render import Canvas, Font, colour

_SLEEPER, _BALLAST = colour("#54402f"), colour("#8d877c")
_MARGIN: Final = 120.0
_MOST_SLEEPERS: Final = 500
# Track is drawn at least so many units wide, so that its sleepers can be told apart.
_NARROWEST: Final = 3.4
_CIRCLE: Final = np.exp(1j * np.linspace(0, 2 * np.pi, 41)).view(float).reshape(-1, 2)


class Pen:
    def __init__(self, canvas: Canvas, view: View) -> None:
        self.canvas, self.view = canvas, view
        self._labels: list[tuple[float, float, float, float]] = []

    def spot(self, place: ArrayLike) -> tuple[float, float, float] | None:
        """As a row of `View.project`, if it is in the picture."""
        x, y, size = self.view.project(place)[0].tolist()
        is_in = size and -20 < x < self.canvas.width + 20 and -20 < y < self.canvas.height + 20
        return (x, y, size) if is_in else None

    def _runs(self, places: Floats) -> Iterator[tuple[Floats, Floats]]:
        """The parts of a line that are in the picture, as places and as they are projected."""
        seen = self.view.project(places)
        margin = _MARGIN + np.abs(np.diff(seen[seen[:, 2] > 0, :2], axis=0)).max(initial=0.0)
        is_in = ((seen[:, :2] > -margin) & (seen[:, :2] < np.add(self.view.size, margin))).all(
            axis=1
        )
        rows = np.flatnonzero(is_in & (seen[:, 2] > 0))
        for run in np.split(rows, np.flatnonzero(np.diff(rows) > 1) + 1):
            if len(run) > 1:
                yield places[run], seen[run]

    def line(self, places: Floats, ink: int, width: float, *, casing: int = 0) -> None:
        for _, seen in self._runs(places):
            length = np.hypot(*np.diff(seen[:, :2], axis=0).T).sum()
            stride = max(int(6 * len(seen) / max(length, 1.0)), 1) if len(seen) > 12 else 1
            points = [*seen[:-1:stride, :2].tolist(), seen[-1, :2].tolist()]
            if casing:
                self.canvas.path(points, casing, width + 2.4)
            self.canvas.path(points, ink, width)

    def ring(self, point: Point, radius: float, ink: int, width: float = 2.0) -> None:
        self.line(self.view.on_the_ground(point + radius * _CIRCLE, 0.5), ink, width)

    def track(self, course: Floats, rails: int, bed: int = _BALLAST) -> None:
        """With its sleepers, and wider than life from afar."""
        for places, seen in self._runs(course):
            half = max(0.75, _NARROWEST / float(np.median(seen[:, 2])))
            along = np.append(0.0, np.hypot(*np.diff(places[:, :2], axis=0).T).cumsum())
            stations = np.linspace(
                0, along[-1], min(int(along[-1] / (1.5 * half)), _MOST_SLEEPERS) + 2
            )
            middle = np.stack([np.interp(stations, along, axis) for axis in places.T], axis=1)
            aside = np.gradient(middle, axis=0)[:, [1, 0, 2]] * (1, -1, 0)
            aside *= half / np.maximum(np.linalg.norm(aside, axis=1, keepdims=True), 1e-9)
            self.line(places, bed, 3.8 * half * float(np.median(seen[:, 2])))
            lefts, rights = (
                self.view.project(middle + way * aside).tolist() for way in (-1.6, 1.6)
            )
            for (x, y, size), (other_x, other_y, _) in zip(lefts, rights, strict=True):
                self.canvas.path([(x, y), (other_x, other_y)], _SLEEPER, max(0.5 * half * size, 1))
            for way in (-1, 1):
                self.line(middle + way * aside, rails, 1.6)

    def label(
        self, x: float, y: float, text: str, *, fill: int = PANEL, ink: int = INK, dot: int = 0
    ) -> None:
        """Centred on a point. It is left out where it would cover an earlier one."""
        canvas = self.canvas
        width = canvas.text_width(text, 13, font=Font.Strong) + 16 + 13 * bool(dot)
        box = left, top, right, bottom = x - width / 2, y - 10, x + width / 2, y + 10
        is_cut = left < 0 or top < 0 or right > canvas.width or bottom > canvas.height
        if is_cut or any(
            left < c and a < right and top < d and b < bottom for a, b, c, d in self._labels
        ):
            return
        self._labels.append(box)
        canvas.rectangle(left, top + 1.5, width, 20, faded(BLACK, 0.3), 10)
        canvas.rectangle(left, top, width, 20, fill, 10)
        if dot:
            canvas.disc((left + 11, y), 5.5, faded(INK, 0.7))
            canvas.disc((left + 11, y), 4.5, dot)
        canvas.text(right - 8, y, text, 13, ink, font=Font.Strong, anchor=1)
