"""From a network's outputs to boxes. Each function raises `ValueError` for outputs that misfit."""

import math
from collections.abc import Sequence
from functools import cache

import numpy as np
from scipy.special import expit

from railsim.vision.boxes import Detections, Floats

_STRIDES, _ASPECTS = (8, 16, 32, 64, 128), (0.5, 1.0, 2.0)
_MOST_GROWTH = math.log(1000 / 16)


def decode_boxes(outputs: Sequence[Floats], classes: int, *, has_angle: bool) -> Detections:
    count, table = 4 + classes + has_angle, outputs[0]
    table = table[0] if table.ndim == 3 else table
    if table.ndim != 2 or count not in table.shape:
        raise ValueError(
            f"it gives {list(outputs[0].shape)}, but "
            f"with {classes} classes one side must be {count}"
        )
    table = table.T if len(table) == count else table
    angles = table[:, -1] if has_angle else np.zeros(len(table))
    return _best(table[:, :4], angles, table[:, 4 : 4 + classes])


def decode_retina(outputs: Sequence[Floats], classes: int, width: int, height: int) -> Detections:
    grid = anchors(width, height)
    tables = [table.reshape(-1, table.shape[-1]) for table in outputs if table.ndim]
    if classes != 4:
        tables.sort(key=lambda table: table.shape[1] == 4)
    if [table.shape for table in tables] != [(len(grid), classes), (len(grid), 4)]:
        raise ValueError(
            f"it gives {[list(table.shape) for table in outputs]}, but {classes} classes at "
            f"{width} × {height} need [1, {len(grid)}, {classes}] and [1, {len(grid)}, 4]"
        )
    logits, offsets = tables
    centres = grid[:, :2] + offsets[:, :2] * grid[:, 2:]
    sides = grid[:, 2:] * np.exp(np.minimum(offsets[:, 2:], _MOST_GROWTH))
    return _best(np.hstack([centres, sides]), np.zeros(len(grid)), expit(logits))


@cache
def anchors(width: int, height: int) -> Floats:
    """Centre, width and height of torchvision's anchors: by level, row, column, aspect and size."""
    levels = []
    for stride in _STRIDES:
        sizes = [int(4 * stride * 2 ** (third / 3)) for third in range(3)]
        shapes = [(size / aspect**0.5, size * aspect**0.5) for aspect in _ASPECTS for size in sizes]
        level = np.empty((height // stride, width // stride, len(shapes), 4))
        level[..., 0] = np.arange(0, width, stride)[:, None]
        level[..., 1] = np.arange(0, height, stride)[:, None, None]
        level[..., 2:] = 2 * np.round(np.array(shapes) / 2)
        levels.append(level.reshape(-1, 4))
    return np.concatenate(levels)


def _best(boxes: Floats, angles: Floats, scores: Floats) -> Detections:
    found = Detections(boxes, angles, scores.max(axis=1), scores.argmax(axis=1))
    is_sound = np.isfinite(boxes).all(axis=1) & np.isfinite(angles) & (boxes[:, 2:] > 0).all(axis=1)
    return found.only(is_sound)
