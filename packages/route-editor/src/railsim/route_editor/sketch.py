"""Lines, marks and labels at places of the world, painted over the picture."""

import math
from collections.abc import Sequence
from typing import Any, Final

import numpy as np
from imgui_bundle import imgui

from railsim.editor_ui import theme, widgets
from railsim.route_editor.pointer import Pointer
from railsim.world_coords import Floats
from railsim.world_render import colour

TRACK: Final = colour("#dfe8f5", 0.85)
JOINT: Final = colour("#aeb7c2")
LOOSE: Final = colour("#ff4d42")
CHOSEN: Final = colour("#ffb02e")
PREVIEW: Final = colour("#5fb2ff")
REFUSED: Final = theme.ERROR
GHOST: Final = colour("#c9a6ff", 0.9)
SHADE: Final = colour("#05080c", 0.55)
AXES: Final = (colour("#ff5a52"), colour("#5fd66b"), colour("#4c8dff"))
_THINNING: Final = 4.0  # px
_MOST_MARKS: Final = 1500


def ink_of(shares: Sequence[float], opacity: float = 1.0) -> int:
    """A colour of a file, for ImGui."""
    return imgui.color_convert_float4_to_u32([*shares, opacity])


class Sketch:
    """Points are in the site's frame, and sizes in pixels. A row of NaN breaks a line."""

    def __init__(self, pointer: Pointer) -> None:
        self.pointer = pointer
        self.drawing: Any = imgui.get_window_draw_list()
        self._low = np.array(pointer.view.corner) - 20
        self._high = self._low + pointer.view.size + 40
        self._labels: list[tuple[tuple[float, float, float, float], str, int]] = []
        self._at_pointer: tuple[str, int] | None = None

    def line(self, points: Floats, fill: int, width: float = 2.0, *, shaded: bool = True) -> None:
        pixels = self.pointer.project(points)
        first, second = pixels[:-1], pixels[1:]
        is_seen = (np.maximum(first, second) >= self._low) & (
            np.minimum(first, second) <= self._high
        )
        edges = np.flatnonzero(np.diff(is_seen.all(axis=1), prepend=False, append=False))
        for start, end in edges.reshape(-1, 2).tolist():
            run = pixels[start : end + 1]
            is_kept = np.asarray(np.diff(run // _THINNING, axis=0, prepend=np.inf).any(axis=1))
            is_kept[-1] = True
            places = run[is_kept].tolist()
            if shaded:
                self.drawing.add_polyline(places, SHADE, width + 2, 0)
            self.drawing.add_polyline(places, fill, width, 0)

    def lines(
        self, lines: Sequence[Floats], fill: int, width: float = 2.0, *, shaded: bool = True
    ) -> None:
        gap = np.full((1, 3), np.nan)
        if lines:
            joined = np.concatenate([part for line in lines for part in (line, gap)])
            self.line(joined, fill, width, shaded=shaded)

    def ribbon(self, points: Floats, half_width: float, fill: int, least: float = 7.0) -> None:
        """A stroke that is so many metres to each side where it comes nearest."""
        nearest = points[
            np.linalg.norm(points - self.pointer.session.camera.pivot, axis=1).argmin()
        ]
        width = 2 * half_width / self.pointer.metres_per_pixel(nearest)
        if width <= 2 * least or len(points) < 2:
            self.line(points, fill, max(width, least), shaded=False)
            return
        ways = np.gradient(points, axis=0)[:, ::-1] * (-1, 0, 1)
        aside = ways / np.maximum(np.linalg.norm(ways, axis=1, keepdims=True), 1e-9) * half_width
        left, right = self.pointer.project(points - aside), self.pointer.project(points + aside)
        quads = np.stack([left[:-1], left[1:], right[1:], right[:-1]], axis=1)
        is_seen = (quads.max(axis=1) >= self._low) & (quads.min(axis=1) <= self._high)
        # Smoothed edges would show as seams between the pieces.
        flags, self.drawing.flags = self.drawing.flags, 0
        for quad in quads[is_seen.all(axis=1)].tolist():
            self.drawing.add_quad_filled(*quad, fill)
        self.drawing.flags = flags

    def pixels(self, points: Floats) -> list[tuple[int, list[float]]]:
        """The row and place of those in view, at most one in any few pixels."""
        pixels = self.pointer.project(points.reshape(-1, 3))
        rows = np.flatnonzero(((pixels >= self._low) & (pixels <= self._high)).all(axis=1))
        if len(rows) > 50:
            rows = rows[np.unique((pixels[rows] // 6) @ (1, 4096), return_index=True)[1]]
            rows = rows[:: len(rows) // _MOST_MARKS + 1]
        return list(zip(rows.tolist(), pixels[rows].round().tolist(), strict=True))

    def squares(self, points: Floats, fill: int, size: float = 4.0, *, filled: bool = True) -> None:
        for _, (x, y) in self.pixels(points):
            low, high = (x - size, y - size), (x + size, y + size)
            self.drawing.add_rect((low[0] - 1, low[1] - 1), (high[0] + 1, high[1] + 1), SHADE)
            self.drawing.add_rect_filled(low, high, fill if filled else SHADE)
            self.drawing.add_rect(low, high, fill, thickness=2.0)

    def dots(self, points: Floats, fill: int, radius: float = 4.0) -> None:
        for _, place in self.pixels(points):
            self.drawing.add_circle_filled(place, radius + 1.2, SHADE, 12)
            self.drawing.add_circle_filled(place, radius, fill, 12)

    def rings(self, points: Floats, fill: int, radius: float = 11.0) -> None:
        for _, place in self.pixels(points):
            self.drawing.add_circle(place, radius, SHADE, 24, 4.0)
            self.drawing.add_circle(place, radius, fill, 24, 2.0)

    def circle(self, centre: Floats, radius: float, fill: int, width: float = 2.0) -> None:
        """On the ground, with a radius in metres."""
        turns = np.linspace(0, math.tau, 49)
        rim = centre[::2] + radius * np.stack([np.cos(turns), np.sin(turns)], axis=1)
        self.line(self.pointer.session.on_ground(rim), fill, width)

    def _heading(self, point: Floats, way: Floats) -> tuple[complex, complex] | None:
        step = way * self.pointer.metres_per_pixel(point)
        here, there = (
            complex(*each) for each in self.pointer.project(np.array([point, point + step]))
        )
        return (here, (there - here) / abs(there - here)) if abs(there - here) > 1e-4 else None

    def arrow(self, point: Floats, way: Floats, fill: int, length: float = 34.0) -> None:
        if found := self._heading(point, way):
            self.arrow_between(found[0], found[0] + found[1] * length, fill)

    def arrow_between(self, start: complex, tip: complex, fill: int, width: float = 3.0) -> None:
        along = (tip - start) / max(abs(tip - start), 1e-6)
        neck = tip - along * 12
        corners = [
            (at.real, at.imag) for at in (start, neck, tip, neck + 6j * along, neck - 6j * along)
        ]
        if abs(tip - start) > 12:
            self.drawing.add_line(*corners[:2], SHADE, width + 2)
            self.drawing.add_line(*corners[:2], fill, width)
        self.drawing.add_triangle(*corners[2:], SHADE, 2.0)
        self.drawing.add_triangle_filled(*corners[2:], fill)

    def chevron(self, point: Floats, way: Floats, fill: int) -> None:
        if found := self._heading(point, way):
            here, along = found
            corners = [here + along * at for at in (-4 + 7j, 4, -4 - 7j)]
            places = [(at.real, at.imag) for at in corners]
            self.drawing.add_polyline(places, SHADE, 4.5, 0)
            self.drawing.add_polyline(places, fill, 2.5, 0)

    def label(self, point: Floats, words: str, fill: int = theme.TEXT, icon: str = "") -> None:
        """Above the point, unless it would cover an earlier label."""
        for _, (x, y) in self.pixels(point):
            text = widgets.with_icon(icon, words[:40])
            box = _box_of(text, x, y - 20)
            if not any(
                a < box[2] and box[0] < c and b < box[3] and box[1] < d
                for (a, b, c, d), *_ in self._labels
            ):
                self._labels.append((box, text, fill))

    def beside_pointer(self, words: str, fill: int = theme.TEXT) -> None:
        if words and self.pointer.is_over:
            self._at_pointer = words, fill

    def write_labels(self) -> None:
        """Last of all, so that no line runs through them."""
        if self._at_pointer:
            (words, fill), (x, y) = self._at_pointer, self.pointer.pixel
            half = _box_of(words, 0, 0)[2]
            box = _box_of(words, min(x + 19 + half, self._high[0] - 25 - half), y + 26)
            self._labels.append((box, words, fill))
        for (left, top, right, bottom), words, fill in self._labels:
            self.drawing.add_rect_filled((left, top), (right, bottom), theme.OVERLAY, 5)
            middle = (left + right) / 2, (top + bottom) / 2
            widgets.write(middle, words, fill, size=theme.SMALL_SIZE, anchor=0.5)


def _box_of(words: str, x: float, y: float) -> tuple[float, float, float, float]:
    half = imgui.calc_text_size(words).x * theme.SMALL_SIZE / theme.TEXT_SIZE / 2 + 7
    return x - half, y - 10, x + half, y + 10
