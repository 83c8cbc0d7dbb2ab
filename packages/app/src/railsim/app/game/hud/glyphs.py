"""The pictograms of the annunciators, as strokes in a square from −10 to 10."""

import math
from functools import lru_cache

from railsim.world_render import Canvas

Stroke = list[tuple[float, float]]


def _arc(x: float, y: float, radius: float, start: float = 0, end: float = 360) -> Stroke:
    angles = (math.radians(start + (end - start) * step / 14) for step in range(15))
    return [(x + radius * math.cos(angle), y + radius * math.sin(angle)) for angle in angles]


def _box(left: float, top: float, right: float, bottom: float) -> Stroke:
    return [(left, top), (right, top), (right, bottom), (left, bottom), (left, top), (right, top)]


GLYPHS: dict[str, list[Stroke]] = {
    "battery": [
        _box(-9, -4, 9, 7),
        [(-7, -6), (-3, -6)],
        [(3, -6), (7, -6)],
        [(-6.5, 1.5), (-2.5, 1.5)],
        [(2.5, 1.5), (6.5, 1.5)],
        [(4.5, -0.5), (4.5, 3.5)],
    ],
    "pantograph": [
        [(-9, -5), (-6, -8), (6, -8), (9, -5)],
        [(0, -8), (6, 0), (-2, 8)],
        [(-7, 8), (5, 8)],
    ],
    "main-switch": [[(0, -10), (0, -4)], [(0, 10), (0, 4), (-6, -5)], [(-2.5, -4), (2.5, -4)]],
    "compressor": [_arc(0, 0, 8.5), [(-5, -6.8), (8, -2.6)], [(-5, 6.8), (8, 2.6)]],
    "parking-brake": [
        _arc(0, 0, 10, 135, 225),
        _arc(0, 0, 10, -45, 45),
        _arc(0, 0, 7.2),
        [(-2, 4), (-2, -4), *_arc(0.4, -1.7, 2.3, -90, 90), (-2, 0.6)],
    ],
    "sanding": [
        [(-7, -8), (7, -8), (1.5, -1), (-1.5, -1), (-7, -8)],
        *(
            [(x, y), (x, y + 1.8)]
            for x, y in ((0, 1.5), (-2.5, 4), (2.5, 4), (-5, 7), (0, 7), (5, 7))
        ),
    ],
    "doors": [
        _box(-7, -9, 7, 9),
        [(0, -9), (0, 9)],
        [(-3.5, -6), (-3.5, 0)],
        [(3.5, -6), (3.5, 0)],
    ],
    "lights": [
        [*_arc(0, 0, 6.5, -90, 90), (-1, 6.5), (-1, -6.5), (0, -6.5)],
        *([(-9.5, y), (-4, y)] for y in (-4.5, 0, 4.5)),
    ],
    "slip": [
        _arc(0, -1, 4),
        _arc(0, -1, 8, 150, 340),
        [(4, -5), (7.5, -3.7), (9, -7)],
        [(-9, 8), (-5, 6), (-2, 8), (2, 6), (5, 8), (9, 6)],
    ],
    "hot": [
        [*_arc(-2, 5.5, 3.6, -60, 240), (-3.8, -9), (-0.2, -9), (-0.2, 2.4)],
        *([(3, y), (7.5, y)] for y in (-7, -3.5, 0)),
    ],
}
"""The meaning of each is `annunciator-<name>`."""


@lru_cache(maxsize=128)
def _placed(name: str, x: float, y: float) -> list[Stroke]:
    return [[(x + across, y + down) for across, down in stroke] for stroke in GLYPHS[name]]


def draw_glyph(canvas: Canvas, name: str, x: float, y: float, fill: int) -> None:
    for stroke in _placed(name, x, y):
        canvas.path(stroke, fill, 1.6)
