"""Text as triangles, which stays sharp at any distance and needs no texture."""

from dataclasses import replace
from functools import cache
from typing import Any

import numpy as np
from fontTools.pens.recordingPen import DecomposingRecordingPen
from fontTools.ttLib import TTFont

from railsim.content.gltf import Material
from railsim.world_coords import Floats
from railsim.world_render.fonts import font_file
from railsim.world_render.modelling.shape import Shape
from railsim.world_render.modelling.solids import polygon


def lettering(text: str, height: float, material: Material, *, width: float = np.inf) -> Shape:
    """One centred line facing +Z. `height` is that of a capital; it narrows to fit `width`."""
    letters, length = [], 0.0
    for character in text:
        shape, advance = _letter(character)
        letters.append(shape.moved(length, -0.5))
        length += advance
    if not length:
        return Shape()
    line = Shape.join(letters).moved(-length / 2).scaled(min(height, width / length), height)
    return Shape(tuple(replace(part, material=material) for part in line.primitives))


@cache
def _font() -> tuple[Any, dict[int, str], float]:
    font = TTFont(font_file("Medium"), lazy=True)
    return font.getGlyphSet(), font.getBestCmap(), font["OS/2"].sCapHeight


@cache
def _letter(character: str) -> tuple[Shape, float]:
    glyphs, names, capital_height = _font()
    glyph = glyphs[names.get(ord(character), "question")]
    pen = DecomposingRecordingPen(glyphs)
    glyph.draw(pen)
    contours = [contour / capital_height for contour in _contours(pen.value)]
    # TrueType draws outlines clockwise and their holes the other way.
    holes = [contour for contour in contours if _area(contour) > 0]
    shapes = [
        polygon(contour, Material(), [hole for hole in holes if _encloses(contour, hole)])
        for contour in contours
        if _area(contour) < 0
    ]
    return Shape.join(shapes), glyph.width / capital_height


def _contours(strokes: list[tuple[str, Any]]) -> list[Floats]:
    contours: list[list[Any]] = []
    for stroke, points in strokes:
        if stroke == "moveTo":
            contours.append([points[0]])
        elif stroke == "lineTo":
            contours[-1].append(points[0])
        elif stroke == "qCurveTo":
            if points[-1] is None:
                points = (*points[:-1], np.add(points[0], points[-2]) / 2)
                contours.append([points[-1]])
            for index, control in enumerate(points[:-1], start=1):
                is_last = index == len(points) - 1
                end = points[-1] if is_last else np.add(control, points[index]) / 2
                contours[-1] += [np.add(contours[-1][-1], end) / 4 + np.divide(control, 2), end]
    return [np.array(contour, dtype=np.float64) for contour in contours]


def _area(contour: Floats) -> float:
    following = np.roll(contour, -1, axis=0)
    return float((contour[:, 0] * following[:, 1] - contour[:, 1] * following[:, 0]).sum())


def _encloses(outer: Floats, inner: Floats) -> bool:
    return bool(np.all((outer.min(axis=0) <= inner) & (inner <= outer.max(axis=0))))
