"""What a detector sees in one window."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.floating[Any]]
_MOST_CANDIDATES = 6000


class Detections(NamedTuple):
    """A row of `boxes` is the centre, width and height in pixels, x to the east and y to the south.

    `angles` turn the width from +x towards +y, in radians.
    """

    boxes: Floats
    angles: Floats
    scores: Floats
    classes: NDArray[np.intp]

    def only(self, rows: NDArray[Any]) -> "Detections":
        return Detections(
            self.boxes[rows], self.angles[rows], self.scores[rows], self.classes[rows]
        )

    def suppressed(self, iou: float) -> "Detections":
        """Best first, without those whose upright hull overlaps a better one's of their class."""
        ranked = self.only(np.argsort(-self.scores, kind="stable")[:_MOST_CANDIDATES])
        cosine, sine = np.abs(np.cos(ranked.angles)), np.abs(np.sin(ranked.angles))
        sides = ranked.boxes[:, 2:] * cosine[:, None] + ranked.boxes[:, :1:-1] * sine[:, None]
        low, high = ranked.boxes[:, :2] - sides / 2, ranked.boxes[:, :2] + sides / 2
        areas, is_kept = sides.prod(axis=1), np.ones(len(sides), bool)
        for row in range(len(sides)):
            if is_kept[row]:
                worse = slice(row + 1, None)
                common = np.minimum(high[worse], high[row]) - np.maximum(low[worse], low[row])
                shared = common.clip(0).prod(axis=1)
                overlaps = shared > iou * (areas[worse] + areas[row] - shared)
                is_kept[worse] &= ~(overlaps & (ranked.classes[worse] == ranked.classes[row]))
        return ranked.only(is_kept)
