"""Reads OpenStreetMap data: Overpass JSON, and XML or PBF through pyosmium."""

import os
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Final, NamedTuple

import msgspec

from railsim.content.diagnostics import FileError
from railsim.content.files import MEGABYTE, read_text

Tags = Mapping[str, str]
LatLon = tuple[float, float]

CREDIT: Final = "© OpenStreetMap contributors, ODbL 1.0"
_RAILWAY_KEYS: Final = ("railway", "public_transport")
_AREA_KEYS: Final = ("building", "landuse", "natural", "waterway")
_JSON_LIMIT: Final = 1024 * MEGABYTE
_GZIP, _BZIP2 = b"\x1f\x8b", b"BZh"


class Way(NamedTuple):
    id: int
    nodes: list[int]
    tags: Tags


class Area(NamedTuple):
    id: int
    outline: list[LatLon]
    holes: list[list[LatLon]]
    tags: Tags


@dataclass
class OsmData:
    """What matters to a railway. A way's nodes may be missing where an extract was cut."""

    places: dict[int, LatLon] = field(default_factory=dict)
    node_tags: dict[int, Tags] = field(default_factory=dict)
    ways: list[Way] = field(default_factory=list)
    areas: list[Area] = field(default_factory=list)


def read_osm(path: str | os.PathLike[str], *, scenery: bool = False) -> OsmData:
    """With `scenery`, roads, rivers, buildings and land use too. Raises `FileError`."""
    file = Path(path)
    try:
        with file.open("rb") as stream:
            head = stream.read(4096)
    except OSError as error:
        raise FileError(str(file), f"cannot read the file: {error.strerror}") from None
    # The content decides, since downloads are often named `export` or `map`.
    first = head.translate(None, b"\0\xef\xbb\xbf\xff\xfe \t\r\n")[:1]
    if not first:
        raise FileError(str(file), "the file is empty")
    if b"OSMHeader" in head[:32]:
        return _read_with_osmium(file, "pbf", scenery)
    for magic, kind in ((_GZIP, "osm.gz"), (_BZIP2, "osm.bz2")):
        if head.startswith(magic):
            return _read_with_osmium(file, kind, scenery)
    if first == b"<":
        return _read_with_osmium(file, "osm", scenery)
    if first == b"{":
        return _read_json(file, scenery)
    raise FileError(str(file), "it is not OpenStreetMap data: Overpass JSON, OSM XML or PBF")


class _Place(msgspec.Struct):
    lat: float
    lon: float


class _Element(msgspec.Struct):
    type: str
    id: int = 0
    lat: float | None = None
    lon: float | None = None
    nodes: list[int] = []
    geometry: list[_Place | None] = []
    tags: dict[str, str | int | float] = {}


class _Overpass(msgspec.Struct):
    elements: list[_Element]
    remark: str = ""


def _read_json(file: Path, scenery: bool) -> OsmData:
    try:
        answer = msgspec.json.decode(read_text(file, limit=_JSON_LIMIT), type=_Overpass)
    except (msgspec.DecodeError, RecursionError) as error:
        hint = "; export the raw data, not GeoJSON" if "`elements`" in str(error) else ""
        raise FileError(str(file), f"it is not whole Overpass JSON: {error}{hint}") from None
    if "error" in answer.remark.lower():
        raise FileError(str(file), f"Overpass did not finish the query: {answer.remark}")

    data, unnamed = OsmData(), dict[LatLon, int]()
    for element in answer.elements:
        tags = {key: str(value) for key, value in element.tags.items()}
        if element.type == "node" and element.lat is not None and element.lon is not None:
            data.places[element.id] = (element.lat, element.lon)
            if tags:
                data.node_tags[element.id] = tags
        elif element.type == "way":
            places = [(place.lat, place.lon) if place else None for place in element.geometry]
            # `out geom` without node ids: ways meet where their coordinates do.
            nodes = element.nodes or [
                unnamed.setdefault(place, -1 - len(unnamed)) if place else 0 for place in places
            ]
            data.places |= {n: place for n, place in zip(nodes, places, strict=False) if place}
            data.ways.append(Way(element.id, nodes, tags))
    for node, (latitude, longitude) in data.places.items():
        if not (abs(latitude) <= 90 and abs(longitude) <= 180):
            raise FileError(str(file), f"node {node} lies at {latitude}, {longitude}: not on Earth")
    for way in data.ways if scenery else ():
        closed = len(way.nodes) > 3 and way.nodes[0] == way.nodes[-1]
        if closed and all(node in data.places for node in way.nodes):
            data.areas.append(Area(way.id, [data.places[n] for n in way.nodes], [], way.tags))
    return data


def _read_with_osmium(file: Path, kind: str, scenery: bool) -> OsmData:
    import osmium

    # An absolute path, since libosmium would hand anything that looks like an address to curl.
    source = osmium.FileProcessor(osmium.io.File(str(file.resolve()), kind)).with_locations()
    if scenery:
        source = source.with_areas(osmium.filter.KeyFilter(*_AREA_KEYS))
    keys = (*_RAILWAY_KEYS, "highway", *_AREA_KEYS) if scenery else _RAILWAY_KEYS
    data = OsmData()
    try:
        for item in source.with_filter(osmium.filter.KeyFilter(*keys)):
            _take(item, data)
    except (RuntimeError, ValueError, osmium.InvalidLocationError) as error:
        raise FileError(str(file), f"it is damaged or cut short: {error}") from None
    return data


def _take(item: Any, data: OsmData) -> None:
    tags = dict(item.tags)
    if item.is_node() and item.location.valid():
        data.places[item.id], data.node_tags[item.id] = (item.lat, item.lon), tags
    elif item.is_way():
        data.ways.append(Way(item.id, [node.ref for node in item.nodes], tags))
        data.places |= {n.ref: (n.lat, n.lon) for n in item.nodes if n.location.valid()}
    elif item.is_area():
        for outer in item.outer_rings():
            holes = [[(n.lat, n.lon) for n in inner] for inner in item.inner_rings(outer)]
            data.areas.append(Area(item.orig_id(), [(n.lat, n.lon) for n in outer], holes, tags))
