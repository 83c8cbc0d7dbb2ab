"""Shapes from one coordinate system to another, always easting or longitude first."""

from functools import cache
from typing import Any, TypeVar

import shapely
from shapely.geometry.base import BaseGeometry

WGS84 = "EPSG:4326"
Shape = TypeVar("Shape", bound=BaseGeometry)


def projected(shape: Shape, source: str, target: str) -> Shape:
    return shapely.transform(shape, _transformer(source, target).transform, interleaved=False)


def polygons_of(shape: BaseGeometry) -> list[shapely.Polygon]:
    parts = shapely.get_parts(shapely.get_parts(shape))
    return [part for part in parts if isinstance(part, shapely.Polygon) and not part.is_empty]


@cache
def _transformer(source: str, target: str) -> Any:
    from pyproj import Transformer

    return Transformer.from_crs(source, target, always_xy=True)
