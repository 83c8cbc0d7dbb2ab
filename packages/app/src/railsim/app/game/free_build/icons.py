"""Small pictures of the tools, and the colours of cargo. Coordinates run from −10 to 10."""

from typing import Final

from railsim.mod_runtime.free_build import Cargo, Point
from railsim.world_render import Canvas, colour

CARGO_COLOURS: Final = {
    Cargo.Ore: colour("#d9773f"),
    Cargo.Coal: colour("#3a3d44"),
    Cargo.Goods: colour("#56a8ff"),
}
# Each stroke is x and y in turn; one of three numbers is a disc.
_STROKES: Final[dict[str, list[tuple[float, ...]]]] = {
    "Select": [(-5, -9, -5, 7, -1, 3, 2, 9, 5, 8, 2, 2, 7, 2, -5, -9)],
    "Track": [(-3, -10, -6, 10), (3, -10, 6, 10), (-6, -6, 6, -6), (-8, 0, 8, 0), (-9, 6, 9, 6)],
    "Station": [(-10, -2, 0, -9, 10, -2), (-7, -3, -7, 7, 7, 7, 7, -3), (-10, 7, 10, 7), (0, 0, 2)],
    "Signal": [(-4, -10, 4, -10, 4, 3, -4, 3, -4, -10), (0, 3, 0, 10), (0, -6, 1.8), (0, -1, 1.8)],
    "Train": [(2, -6, 2, -1, 9, -1, 9, 4, -9, 4, -9, -6, 6, -6, 9, -1), (-5, 7, 2.2), (5, 7, 2.2)],
    "Mine": [(-7, 10, -2, -3, 2, -3, 7, 10), (-4, 3, 4, 3), (-10, 10, 10, 10), (0, -6, 4)],
    "Belt": [(-10, 5, 10, -2), (-6, 4, -6, 10), (6, 0, 6, 10), (-5, -1, 2.3), (4, -4.5, 2.3)],
    "Loader": [(0, -10, 0, 0), (-4, -4, 0, 0, 4, -4), (-9, 0, -7, 8, 7, 8, 9, 0)],
    "Unloader": [(0, 2, 0, -10), (-4, -6, 0, -10, 4, -6), (-9, 0, -7, 8, 7, 8, 9, 0)],
    "Works": [(-10, 9, -10, -2, -4, 2, -4, -2, 3, 2, 4, -10, 8, -10, 9, 9, -10, 9)],
    "Town": [(-9, 9, -9, -1, 0, -9, 9, -1, 9, 9, -9, 9), (0, 9, 0, 3)],
    "Remove": [(-7, -7, 7, 7), (-7, 7, 7, -7)],
    "Undo": [(-3, -9, -9, -4, -3, 1), (-9, -4, 3, -4, 7, -2, 9, 2, 7, 6, 3, 8, -4, 8)],
    "Pause": [(-4, -8, -4, 8), (4, -8, 4, 8)],
    "Done": [(-8, 0, -3, 6, 8, -7)],
    "Left": [(5, 10, 5, 1, -7, -8), (-7, -1, -7, -8, 0, -8)],
    "Right": [(-5, 10, -5, 1, 7, -8), (7, -1, 7, -8, 0, -8)],
}  # fmt: skip


def icon(canvas: Canvas, name: str, middle: Point, size: float, ink: int) -> None:
    (x, y), unit = middle, size / 20
    for stroke in _STROKES[name]:
        points = [
            (x + a * unit, y + b * unit) for a, b in zip(stroke[::2], stroke[1::2], strict=False)
        ]
        if len(stroke) == 3:
            canvas.disc(points[0], stroke[2] * unit, ink)
        else:
            canvas.path(points, ink, max(1.8 * unit, 1.3))
