"""Speed over distance, against the permitted and the supervised speed."""

import math
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from railsim.app.game.logbook import DISTANCE, LIMIT, SPEED, SUPERVISED, Incident
from railsim.app.game.theme import BLACK, DIM, INK, MUTED, RED, YELLOW, faded
from railsim.i18n import translate
from railsim.sim_core import KMH
from railsim.world_render import Canvas, Font

_MOST_POINTS = 1500
_SHORTEST_SPAN = 500.0


def round_step(span: float, most: int) -> float:
    """The least of 1, 2, 5, 10, 20… that divides the span into no more than so many parts."""
    decade = 10.0 ** math.floor(math.log10(span / most))
    return next(decade * n for n in (1, 2, 5, 10) if decade * n * most >= span)


def draw_chart(
    canvas: Canvas,
    box: tuple[float, float, float, float],
    samples: NDArray[np.float32],
    incidents: Sequence[Incident],
    span: tuple[float, float] | None,
) -> None:
    """`samples` are a logbook's, and `span` the metres to show, or `None` for all."""
    x, y, width, height = box
    _draw_legend(canvas, x, y + 8, width)
    left, top, width, height = x + 32, y + 32, width - 40, height - 54
    first, last = samples[[0, -1], DISTANCE].tolist() if len(samples) else (0.0, 0.0)
    start, end = span or (first, last)
    start = max(start, first)
    end = max(min(end, last), start + _SHORTEST_SPAN)
    shown = samples[(samples[:, DISTANCE] >= start) & (samples[:, DISTANCE] <= end)]
    shown = shown[:: len(shown) // _MOST_POINTS + 1]
    speeds = shown[:, [SPEED, LIMIT]]
    fastest = 1.1 * float(speeds[np.isfinite(speeds)].max(initial=10.0)) / KMH
    step = round_step(fastest, 9)
    ceiling = step * math.ceil(fastest / step)

    def placed(metres: NDArray[np.float32], speed: NDArray[np.float32]) -> NDArray[np.float32]:
        across, up = (metres - start) / (end - start), speed / KMH / ceiling
        return np.column_stack([left + width * across, top + height * (1 - up)])

    for figure in np.arange(0, ceiling + 1, step).tolist():
        row = top + height * (1 - figure / ceiling)
        canvas.rectangle(left, row, width, 1, faded(INK, 0.08))
        canvas.text(left - 8, row, f"{figure:.0f}", 12.5, DIM, anchor=1)
    step = round_step(end - start, 8)
    for metres in np.arange(math.ceil(start / step) * step, end, step).tolist():
        column = left + width * (metres - start) / (end - start)
        canvas.rectangle(column, top, 1, height, faded(INK, 0.05))
        text = translate("kilometres", value=round(metres / 1000, 1))
        canvas.text(column, top + height + 14, text, 12.5, DIM, anchor=0.5)
    for curve, fill, thickness in ((LIMIT, YELLOW, 1.6), (SUPERVISED, RED, 1.6), (SPEED, INK, 2.2)):
        points = placed(shown[:, DISTANCE], shown[:, curve])
        is_drawn = points[:, 1] >= top
        for piece in np.split(np.arange(len(points)), np.flatnonzero(np.diff(is_drawn)) + 1):
            if len(piece) > 1 and is_drawn[piece[0]]:
                canvas.path(points[piece].tolist(), fill, thickness)
    for incident in incidents:
        if start <= incident.distance <= end:
            at = np.array([[incident.distance], [incident.intervention.speed]], np.float32)
            ((across, down),) = placed(*at).tolist()
            canvas.disc((across, down), 8, RED)
            canvas.text(across, down, "!", 14, BLACK, font=Font.Strong, anchor=0.5)


def _draw_legend(canvas: Canvas, x: float, y: float, width: float) -> None:
    canvas.text(x, y, translate("unit-kmh"), 13, DIM)
    right = x + width
    for text, fill in (
        (translate("chart-supervised"), RED),
        (translate("chart-limit"), YELLOW),
        (translate("chart-speed"), INK),
    ):
        right -= canvas.text(right, y, text, 13.5, MUTED, anchor=1) + 26
        canvas.rectangle(right, y - 1.5, 20, 3, fill)
        right -= 18
