"""Cuts parcels to a module: inside its envelope, clear of its track, and without overlaps."""

import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
import shapely
from shapely import Polygon
from shapely.geometry.base import BaseGeometry

from railsim.fields.projections import polygons_of

_TOLERANCE = 0.4  # m that an outline may move when corners are dropped
_THINNEST = 1.0  # m, half the width of what counts as a spike


class Plot(NamedTuple):
    """`parcel` is the index of the outline that it was cut from."""

    parcel: int
    outline: Polygon


def tidy(
    outlines: Sequence[Polygon], envelope: BaseGeometry, keep_out: BaseGeometry, smallest: float
) -> list[Plot]:
    """All in metres; `smallest` is an area. Where two overlap, the earlier keeps the ground."""
    whole = shapely.make_valid(list(outlines), method="structure", keep_collapsed=False)
    tree, plots = shapely.STRtree(whole), []
    ground = envelope.difference(keep_out)
    shapely.prepare(ground)
    for index, shape in enumerate(whole):
        if not ground.intersects(shape):
            continue
        if not ground.contains(shape):
            shape = shape.intersection(ground)
        earlier = [whole[other] for other in tree.query(shape, "intersects") if other < index]
        shape = shape.difference(shapely.union_all(earlier))
        shape = shape.buffer(-_THINNEST, join_style="mitre").buffer(_THINNEST, join_style="mitre")
        for part in polygons_of(shape.simplify(_TOLERANCE)):
            plots += [Plot(index, one) for one in _without_holes(part) if one.area >= smallest]
    return plots


def _without_holes(shape: Polygon) -> Iterator[Polygon]:
    """A field has one ring, so it is cut through each hole, which may hold a siding."""
    if not shape.interiors:
        yield shape
        return
    west, south, east, north = shape.bounds
    cut = Polygon(shape.interiors[0]).representative_point().x
    for side in (west - 1, east + 1):
        for part in polygons_of(shape.intersection(shapely.box(side, south - 1, cut, north + 1))):
            yield from _without_holes(part)


def furrow_direction_deg(outline: Polygon) -> float:
    """Along the long side of its tightest rectangle: from 0 to 180, anticlockwise from east."""
    sides = np.diff(shapely.get_coordinates(outline.minimum_rotated_rectangle)[:3], axis=0)
    east, north = max(sides.tolist(), key=lambda side: math.hypot(*side))
    return math.degrees(math.atan2(north, east)) % 180
