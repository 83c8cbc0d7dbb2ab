"""Asks a register's Web Feature Service for the parcels of an area, box by box and page by page."""

import json
import math
import re
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

import shapely
from shapely.geometry.base import BaseGeometry

from railsim.fields.parcel import Parcel, parcel_of
from railsim.fields.projections import WGS84, polygons_of, projected
from railsim.fields.registers import Register
from railsim.web import Client, TooLargeError, WebError

_BOX = 2000.0  # m
PAGE = 1000
LARGEST_ANSWER = 64 * 2**20
_MOST_QUARTERINGS, _MOST_PAGES = 4, 500
Box = tuple[float, float, float, float]


class _Feature(NamedTuple):
    id: str
    shape: BaseGeometry
    columns: dict[str, object]


def fetch_parcels(
    client: Client, register: Register, area: BaseGeometry, progress: Callable[[float], object]
) -> list[Parcel]:
    """`area` is in longitude and latitude. Raises `WebError`."""
    grid = f"EPSG:{register.epsg}"
    boxes = list(_boxes_over(projected(area.segmentize(0.02), WGS84, grid)))
    layers = list(filter(None, (register.layer, register.shapes_layer)))
    found: list[dict[object, _Feature]] = [{} for _ in layers]
    for number, box in enumerate(boxes):
        progress(number / len(boxes))
        for layer, known in zip(layers, found, strict=True):
            # Some services number each answer from 1, so an id alone tells no duplicate.
            asked = _Query(client, register, layer).features(box)
            known.update({one.shape.bounds: one for one in asked})
    features = list(found[-1].values())
    if register.shapes_layer:
        points = list(found[0].values())
        tree = shapely.STRtree([point.shape for point in points])
        for index, one in enumerate(features):
            if len(inside := tree.query(one.shape, "intersects")):
                features[index] = one._replace(columns=one.columns | points[inside.min()].columns)
    return [
        parcel_of(projected(shapely.Polygon(part.exterior), grid, WGS84), one.columns, one.id)
        for one in features
        for part in polygons_of(one.shape)
    ]


def _boxes_over(area: BaseGeometry) -> Iterator[Box]:
    west, south, east, north = (edge / _BOX for edge in area.bounds)
    for column in range(math.floor(west), math.ceil(east)):
        for row in range(math.floor(south), math.ceil(north)):
            box = column * _BOX, row * _BOX, (column + 1) * _BOX, (row + 1) * _BOX
            if area.intersects(shapely.box(*box)):
                yield box


class _Query:
    def __init__(self, client: Client, register: Register, layer: str) -> None:
        self._client, self._register, self._layer = client, register, layer

    def features(self, box: Box, depth: int = 0) -> list[_Feature]:
        try:
            return self._pages(box)
        except TooLargeError:
            if depth == _MOST_QUARTERINGS:
                raise
        west, south, east, north = box
        x, y = (west + east) / 2, (south + north) / 2
        quarters = (
            (west, south, x, y),
            (x, south, east, y),
            (west, y, x, north),
            (x, y, east, north),
        )
        return [one for quarter in quarters for one in self.features(quarter, depth + 1)]

    def _pages(self, box: Box) -> list[_Feature]:
        features: list[_Feature] = []
        count, last = 0, None
        for _ in range(_MOST_PAGES):
            answer = self._page(box, count)
            page, matched = answer["features"], answer.get("numberMatched")
            if page == last:
                raise TooLargeError("the service cuts its answers short, and cannot page")
            features += filter(None, (_feature(each, box, self._register.epsg) for each in page))
            count, last = count + len(page), page
            # A service with a smaller page than it was asked for says that more is left.
            has_more = "next" in answer or any(
                isinstance(link, dict) and link.get("rel") == "next"
                for link in answer.get("links") or ()
            )
            is_whole = count >= matched if isinstance(matched, int) else len(page) != PAGE
            if not page or (is_whole and not has_more):
                return features
        raise TooLargeError("the service never stops sending pages")

    def _page(self, box: Box, start: int) -> dict[str, Any]:
        register = self._register
        system = f"urn:ogc:def:crs:EPSG::{register.epsg}"
        query = {
            "SERVICE": "WFS",
            "VERSION": "2.0.0",
            "REQUEST": "GetFeature",
            "TYPENAMES": self._layer,
            "SRSNAME": system,
            "BBOX": ",".join([*(f"{edge:.0f}" for edge in box), system]),
            "OUTPUTFORMAT": register.output_format,
            "COUNT": str(PAGE),
        }
        # Some services refuse any start index on a layer without a key, even 0.
        query |= {"STARTINDEX": str(start)} if start else {}
        try:
            body = self._client.get(register.endpoint, query, limit=LARGEST_ANSWER)
        except WebError as error:
            if b"Exception" in error.body:
                raise WebError(f"{error}: {complaint_in(error.body)}", error.status) from None
            raise
        return listing_in(body, "features")


def listing_in(body: bytes, key: str) -> dict[str, Any]:
    """A JSON object with a list of that name. Raises `WebError` for anything else."""
    try:
        answer = json.loads(body)
    except (ValueError, RecursionError):
        answer = None
    if not isinstance(answer, dict) or not isinstance(answer.get(key), list):
        raise WebError(f"the service sent no {key}: {complaint_in(body)}")
    return answer


def complaint_in(body: bytes) -> str:
    """The words of an exception report or an error page."""
    text = body[:20_000].decode(errors="replace").replace("<![CDATA[", "").replace("]]>", "")
    words = "".join(c if c.isprintable() else " " for c in re.sub(r"<[^>]*>?", " ", text)).split()
    code = re.search(r'exceptionCode="(\w+)"', text)
    return " ".join(words)[:200] or (code[1] if code else "an empty answer")


def _feature(entry: Any, box: Box, epsg: int) -> _Feature | None:
    """`None` for one without a usable shape."""
    try:
        shape = shapely.force_2d(shapely.from_geojson(json.dumps(entry["geometry"])))
        own_id, columns = entry.get("id"), dict(entry.get("properties") or {})
    except (shapely.errors.ShapelyError, KeyError, TypeError, ValueError, AttributeError):
        return None
    if shape.is_empty:
        return None
    # Services disagree on the order of the axes, and some send degrees whatever they are asked.
    swapped = shapely.transform(shape, lambda points: points[:, ::-1])
    readings = [shape, swapped]
    if max(map(abs, shape.bounds)) <= 90:
        readings = [projected(one, WGS84, f"EPSG:{epsg}") for one in readings]
    near = shapely.box(*box).buffer(10 * _BOX)
    shape = next((one for one in readings if near.contains(one.envelope)), shapely.Point())
    return (
        None if shape.is_empty else _Feature("" if own_id is None else str(own_id), shape, columns)
    )
