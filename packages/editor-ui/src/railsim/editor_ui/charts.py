"""Line charts."""

import math
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from imgui_bundle import imgui
from numpy.typing import ArrayLike

from railsim.editor_ui import theme, widgets
from railsim.editor_ui.gui import Point, Rectangle
from railsim.editor_ui.numbers import spell_number
from railsim.editor_ui.widgets import write


class Series(NamedTuple):
    """`x` rises. Without a `fill` it gets the next colour of the theme."""

    label: str
    x: ArrayLike
    y: ArrayLike
    fill: int | None = None


def sparkline(name: str, points: Sequence[Point], height: float = 44.0) -> None:
    """The shape of a curve, with no axes."""
    left, _, right, bottom = _ground(name, height)
    values = np.nan_to_num(np.array(points, float), posinf=0, neginf=0)
    low, high = values.min(axis=0), values.max(axis=0)
    low[1] = min(low[1], 0)
    shares = (values - low) / np.where(high > low, high - low, 1)
    places: list[Any] = [
        (left + 8 + x * (right - left - 16), bottom - 7 - y * (height - 14)) for x, y in shares
    ]
    drawing = imgui.get_window_draw_list()
    drawing.add_polyline(places, theme.ACCENT, 1.5, 0)
    for place in places:
        drawing.add_circle_filled(place, 2.5, theme.ACCENT)


def chart(
    name: str,
    series: Sequence[Series],
    x_unit: str,
    y_unit: str,
    *,
    height: float = 220.0,
    width: float = 0.0,
    title: str = "",
    cursor: float | None = None,
) -> None:
    """Both axes include zero. Under the pointer, or at `cursor`, the legend reads the values."""
    outer = _ground(name, height, width)
    curves = [(np.asarray(one.x, float), np.asarray(one.y, float)) for one in series]
    x_ticks = _ticks([x for x, _ in curves], (outer[2] - outer[0]) / 62)
    y_ticks = _ticks([y for _, y in curves], height / 55)
    left, right, bottom = outer[0] + 46, outer[2] - 18, outer[3] - 26
    if imgui.is_item_hovered():
        share = min(max((imgui.get_mouse_pos().x - left) / max(right - left, 1), 0), 1)
        cursor = x_ticks[0] + share * (x_ticks[-1] - x_ticks[0])
    fills = [one.fill or theme.SERIES[n % len(theme.SERIES)] for n, one in enumerate(series)]
    readings = [
        "" if cursor is None or not len(x) else _reading(float(np.interp(cursor, x, y)))
        for x, y in curves
    ]
    labels = [one.label for one in series]
    top = _legend(outer, " · ".join(filter(None, (title, y_unit))), labels, readings, fills)

    def across(x: ArrayLike) -> np.ndarray:
        return np.asarray(np.interp(np.asarray(x), (x_ticks[0], x_ticks[-1]), (left, right)))

    def down(y: ArrayLike) -> np.ndarray:
        return np.asarray(np.interp(np.asarray(y), (y_ticks[0], y_ticks[-1]), (bottom, top)))

    drawing, small = imgui.get_window_draw_list(), theme.SMALL_SIZE - 1
    for tick, y in zip(y_ticks, down(y_ticks).round(), strict=True):
        drawing.add_line((left, y), (right, y), theme.LINE if tick == 0 else theme.PANEL)
        write((left - 7, y), spell_number(tick), theme.FAINT, size=small, anchor=1)
    for tick, x in zip(x_ticks, across(x_ticks).round(), strict=True):
        drawing.add_line((x, top), (x, bottom), theme.LINE if tick == 0 else theme.PANEL)
        is_last = tick == x_ticks[-1]
        words = f"{spell_number(tick)} {x_unit * is_last}".strip()
        write(
            (x + 10 * is_last, bottom + 13),
            words,
            theme.FAINT,
            size=small,
            anchor=0.5 + is_last / 2,
        )
    for (xs, ys), fill in zip(curves, fills, strict=True):
        drawing.add_polyline(list(zip(across(xs), down(ys), strict=True)), fill, 2.0, 0)
    if cursor is not None:
        x = float(across(cursor))
        drawing.add_line((x, top), (x, bottom), theme.MUTED)
        words, is_far = f"{_reading(cursor)} {x_unit}", x > (left + right) / 2
        write((x + (-6 if is_far else 6), top + 9), words, size=small, anchor=is_far)


def _ground(name: str, height: float, width: float = 0.0) -> Rectangle:
    imgui.dummy((width or max(widgets.room(), 1), height))
    widgets.mark(name)
    place = widgets.last_place()
    imgui.get_window_draw_list().add_rect_filled(place[:2], place[2:], theme.FIELD, theme.ROUNDING)
    return place


def _legend(
    place: Rectangle, title: str, labels: list[str], readings: list[str], fills: list[int]
) -> float:
    """Gives the height at which it ends."""
    x, y, small = place[0] + 12, place[1] + 17, theme.SMALL_SIZE
    x += write((x, y), title, strong=True) + 18 * bool(title)
    for label, reading, fill in zip(labels, readings, fills, strict=True):
        # The room for a reading is always kept, so that nothing jumps under the pointer.
        needed = imgui.calc_text_size(label).x * small / theme.TEXT_SIZE + 50
        if x + needed > place[2]:
            x, y = place[0] + 12, y + 18
        imgui.get_window_draw_list().add_rect_filled((x, y - 1.5), (x + 11, y + 1.5), fill, 1)
        taken = write((x + 16, y), label, theme.MUTED, size=small)
        write((x + 21 + taken, y), reading, size=small)
        x += needed
    return y + 20


def _reading(value: float) -> str:
    return spell_number(value, 0 if abs(value) >= 100 else 1 if abs(value) >= 10 else 2)


def _ticks(arrays: Sequence[np.ndarray], count: float) -> list[float]:
    values = np.concatenate([[0.0], *arrays])
    low, high = (float(pick(values[np.isfinite(values)])) for pick in (np.min, np.max))
    high = high if high - low > 1e-9 else low + 1
    rough = (high - low) / max(count, 2)
    power = 10.0 ** math.floor(math.log10(rough))
    step = next(factor * power for factor in (1, 2, 2.5, 5, 10) if factor * power >= rough)
    return [n * step for n in range(math.floor(low / step), math.ceil(high / step - 1e-9) + 1)]
