"""A car park's outline as aisles, each wide enough for a row of bays on one side or both."""

from collections.abc import Iterator
from typing import Final

import numpy as np
import shapely
from shapely import LineString, Polygon
from shapely.affinity import translate

from railsim.content.importer.osm import Tags

_NARROWEST, _WIDEST, _SHORTEST = 5.4, 17.0, 6.0  # m
_OUT_OF_SIGHT: Final = ("underground", "multi-storey", "rooftop", "garage_boxes", "carports")


def is_open_car_park(tags: Tags) -> bool:
    is_hidden = "building" in tags or tags.get("parking") in _OUT_OF_SIGHT
    return tags.get("amenity") == "parking" and not is_hidden


def aisles_of(
    park: Polygon, middle: complex, length: complex, depth: float
) -> Iterator[tuple[LineString, float]]:
    """Centre lines and widths, along the `length` of the tightest rectangle about the park."""
    count = max(round(depth / _WIDEST), 1)
    width = max(min(depth / count, _WIDEST), _NARROWEST)
    across = 1j * length / abs(length)
    for offset in (np.arange(count) - (count - 1) / 2) * depth / count:
        centre = middle + offset * across
        axis = LineString([(end.real, end.imag) for end in (centre - length, centre + length)])
        # A bay on either side must lie inside, not just the aisle.
        shift = 0.3 * width * across
        left, right = (translate(park, way * shift.real, way * shift.imag) for way in (-1, 1))
        for piece in shapely.get_parts(axis & left & right):
            if isinstance(piece, LineString) and piece.length >= _SHORTEST:
                yield piece, round(width, 1)
