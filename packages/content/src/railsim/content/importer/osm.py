"""Reads OpenStreetMap data: Overpass JSON, and XML or PBF through pyosmium."""

import os
import re
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from itertools import chain
from pathlib import Path
from typing import Any, Final, NamedTuple

import msgspec

from railsim.content.diagnostics import FileError
from railsim.content.files import MEGABYTE, read_text

Tags = Mapping[str, str]
LatLon = tuple[float, float]

CREDIT: Final = "© OpenStreetMap contributors, ODbL 1.0"
_RAILWAY_KEYS: Final = ("railway", "public_transport")
_AREA_KEYS: Final = ("amenity", "building", "landuse", "natural", "waterway")
_JSON_LIMIT: Final = 1024 * MEGABYTE
_XML_REMARK: Final = re.compile(rb"<remark>([^<]*error[^<]*)</remark>")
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
    #: Platforms that are mapped as relations: the nodes of all their ways, and their own tags.
    platform_relations: list[Way] = field(default_factory=list)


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
            return _read_xml(file, kind, scenery)
    if first == b"<":
        _refuse_unfinished_query(file)
        return _read_xml(file, "osm", scenery)
    if first == b"{":
        return _read_json(file, scenery)
    raise FileError(str(file), "it is not OpenStreetMap data: Overpass JSON, OSM XML or PBF")


class _Place(msgspec.Struct):
    lat: float
    lon: float


class _Member(msgspec.Struct):
    type: str
    ref: int = 0
    geometry: list[_Place | None] = []


class _Element(msgspec.Struct):
    type: str
    id: int = 0
    lat: float | None = None
    lon: float | None = None
    nodes: list[int] = []
    geometry: list[_Place | None] = []
    members: list[_Member] = []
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
    return _assemble(file, answer.elements, scenery)


def _assemble(file: Path, elements: Iterable[_Element], scenery: bool) -> OsmData:
    """From elements in any order, of which a later copy may lack the tags."""
    data, unnamed, relations = OsmData(), dict[LatLon, int](), list[_Element]()

    def nodes_at(geometry: list[_Place | None], ids: list[int]) -> list[int]:
        places = [(place.lat, place.lon) if place else None for place in geometry]
        # `out geom` without node ids: ways meet where their coordinates do.
        nodes = ids or [
            unnamed.setdefault(place, -1 - len(unnamed)) if place else 0 for place in places
        ]
        data.places |= {n: place for n, place in zip(nodes, places, strict=False) if place}
        return nodes

    for element in elements:
        tags = {key: str(value) for key, value in element.tags.items()}
        kind = element.type.lower()
        if kind == "node" and element.lat is not None and element.lon is not None:
            data.places[element.id] = (element.lat, element.lon)
            if tags:
                data.node_tags[element.id] = tags
        elif kind == "way":
            data.ways.append(Way(element.id, nodes_at(element.geometry, element.nodes), tags))
        elif _is_platform(tags) or (scenery and tags.get("type") == "multipolygon"):
            relations.append(element)
    nodes_of = {way.id: way.nodes for way in data.ways}
    paths_of = [
        [
            nodes_of.get(member.ref) or nodes_at(member.geometry, [])
            for member in relation.members
            if member.type.lower() == "way"
        ]
        for relation in relations
    ]
    for node, (latitude, longitude) in data.places.items():
        if not (abs(latitude) <= 90 and abs(longitude) <= 180):
            raise FileError(str(file), f"node {node} lies at {latitude}, {longitude}: not on Earth")
    for way in data.ways if scenery else ():
        closed = len(way.nodes) > 3 and way.nodes[0] == way.nodes[-1]
        if closed and all(node in data.places for node in way.nodes):
            data.areas.append(Area(way.id, [data.places[n] for n in way.nodes], [], way.tags))
    for relation, paths in zip(relations, paths_of, strict=True):
        tags = {key: str(value) for key, value in relation.tags.items()}
        if _is_platform(tags):
            data.platform_relations.append(Way(relation.id, list(chain(*paths)), tags))
        else:
            placed = [[data.places[n] for n in path if n in data.places] for path in paths]
            data.areas += _areas_within(placed, relation.id, tags)
    return data


def _is_platform(tags: Tags) -> bool:
    return tags.get("railway") == "platform"


def _areas_within(paths: list[list[LatLon]], relation: int, tags: Tags) -> Iterator[Area]:
    """Rings that the extract has cut open are left out."""
    import shapely

    rings = shapely.MultiLineString([path for path in paths if len(path) > 1])
    for polygon in shapely.get_parts(shapely.build_area(shapely.node(rings))):
        outline, *holes = (
            [(latitude, longitude) for latitude, longitude in ring.coords]
            for ring in shapely.get_rings(polygon)
        )
        yield Area(relation, outline, holes, tags)


def _refuse_unfinished_query(file: Path) -> None:
    """Overpass ends well-formed XML with a remark when it gives up, and libosmium skips that."""
    with file.open("rb") as stream:
        stream.seek(max(file.stat().st_size - 4096, 0))
        if match := _XML_REMARK.search(stream.read()):
            remark = match[1].decode(errors="replace").strip()
            raise FileError(str(file), f"Overpass did not finish the query: {remark}")


def _read_xml(file: Path, kind: str, scenery: bool) -> OsmData:
    """libosmium joins ways to nodes only in a sorted extract, which most large files are.

    Overpass puts ways first or the coordinates into them, and JOSM numbers new nodes below zero.
    """
    import osmium

    def rail_nodes_missing(data: OsmData) -> int:
        rails = (way for way in data.ways if way.tags.get("railway") == "rail")
        return sum(node not in data.places for way in rails for node in way.nodes)

    try:
        quick = _read_with_osmium(file, kind, scenery)
    except FileError:
        quick = None
    if quick is not None and not rail_nodes_missing(quick):
        return quick
    with _osmium_errors(file):
        items = osmium.FileProcessor(_osmium_file(file, kind))
        thorough = _assemble(file, map(_element_of, items), scenery)
    if quick is not None and rail_nodes_missing(quick) <= rail_nodes_missing(thorough):
        return quick
    return thorough


def _element_of(item: Any) -> _Element:
    element = _Element("other", item.id, tags=dict(item.tags))
    if item.is_node() and item.location.valid():
        element.type, element.lat, element.lon = "node", item.lat, item.lon
    elif item.is_way():
        element.type, element.nodes = "way", [node.ref for node in item.nodes]
        element.geometry = [
            _Place(n.lat, n.lon) if n.location.valid() else None for n in item.nodes
        ]
    elif item.is_relation():
        element.members = [_Member("way", each.ref) for each in item.members if each.type == "w"]
    return element


def _osmium_file(file: Path, kind: str) -> Any:
    import osmium

    # An absolute path, since libosmium would hand anything that looks like an address to curl.
    return osmium.io.File(os.fsencode(file.resolve()), kind)


@contextmanager
def _osmium_errors(file: Path) -> Iterator[None]:
    import osmium

    try:
        yield
    except (RuntimeError, ValueError, osmium.InvalidLocationError) as error:
        is_text = any(words in str(error) for words in ("encoding", "invalid token"))
        state = "not UTF-8, or damaged" if is_text else "damaged or cut short"
        raise FileError(str(file), f"it is {state}: {error}") from None


def _read_with_osmium(file: Path, kind: str, scenery: bool) -> OsmData:
    import osmium

    source = osmium.FileProcessor(_osmium_file(file, kind)).with_locations()
    if scenery:
        source = source.with_areas(osmium.filter.KeyFilter(*_AREA_KEYS))
    keys = (*_RAILWAY_KEYS, "highway", "power", *_AREA_KEYS) if scenery else _RAILWAY_KEYS
    data, platforms = OsmData(), list[_Element]()
    with _osmium_errors(file):
        for item in source.with_filter(osmium.filter.KeyFilter(*keys)):
            if item.is_relation() and _is_platform(item.tags):
                platforms.append(_element_of(item))
            else:
                _take(item, data)
        # Their ways have no tags, and came before anything said that they matter.
        if wanted := {each.ref for one in platforms for each in one.members if each.ref > 0}:
            ways = (
                osmium.FileProcessor(_osmium_file(file, kind))
                .with_locations()
                .with_filter(osmium.filter.EntityFilter(osmium.osm.WAY))
                .with_filter(osmium.filter.IdFilter(wanted))
            )
            found = _assemble(file, chain(map(_element_of, ways), platforms), scenery=False)
            data.places |= found.places
            data.platform_relations = found.platform_relations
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
