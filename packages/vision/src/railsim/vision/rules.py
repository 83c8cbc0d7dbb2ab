"""Where nothing may be put: by the track, on a carriageway, or where something stands already."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import shapely
from shapely import LineString
from shapely.geometry.base import BaseGeometry

from railsim.vision.spec import FindKind
from railsim.vision.walk import Find

_OBJECTS_APART = 1.5  # m, which is less than the width of any car
_HALF_GAUGE = 0.75


@dataclass(frozen=True, kw_only=True)
class Sieve:
    """`tracks` are centre lines. `roads` are those and their widths, without car parks.

    `trees` and `objects` are the places of those that are there already. `woods` have their trees,
    and `occupied` is the ground of buildings and waters. `bays` take cars but no trees.
    """

    tracks: Sequence[LineString] = ()
    keep_clear: float = 8.0
    roads: Sequence[tuple[LineString, float]] = ()
    trees: Sequence[tuple[float, float]] = ()
    trees_apart: float = 3.0
    objects: Sequence[tuple[float, float]] = ()
    woods: Sequence[BaseGeometry] = ()
    occupied: Sequence[BaseGeometry] = ()
    bays: Sequence[BaseGeometry] = ()

    def sift(self, finds: Sequence[Find], dropped: Counter[str]) -> list[Find]:
        """Those that may be placed. The others are counted under the first rule they break."""
        points = [shapely.Point(one.east, one.north) for one in finds]
        is_tree = np.array([one.kind == FindKind.Tree for one in finds], bool)
        tree, is_kept = shapely.STRtree(points), np.ones(len(finds), bool)

        def near(shapes: Sequence[BaseGeometry], reach: float | list[float]) -> np.ndarray:
            is_near = np.zeros(len(finds), bool)
            if len(shapes):
                is_near[tree.query(shapes, "dwithin", reach)[1]] = True
            return is_near

        trees, objects = (shapely.MultiPoint(places).geoms for places in (self.trees, self.objects))
        breaches = {
            "track": near(self.tracks, self.keep_clear + _HALF_GAUGE),
            "road": near([line for line, _ in self.roads], [width / 2 for _, width in self.roads])
            | (is_tree & near(self.bays, 0.0)),
            "occupied": near(self.occupied, 0.0),
            # However close trees may stand, one is never planted on top of itself.
            "present": np.where(
                is_tree,
                near(list(trees), max(self.trees_apart, 0.2)) | near(self.woods, 0.0),
                near(list(objects), _OBJECTS_APART),
            ),
        }
        for rule, is_breached in breaches.items():
            dropped[rule] += int((is_breached & is_kept).sum())
            is_kept &= ~is_breached
        return [find for find, stays in zip(finds, is_kept, strict=True) if stays]
