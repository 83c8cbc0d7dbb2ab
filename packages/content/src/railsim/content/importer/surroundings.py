"""Buildings, roads, water, woods, farmland and power lines within a corridor along the track."""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import groupby
from operator import itemgetter
from typing import Any, Final

import numpy as np
import shapely
from shapely import LineString, Polygon
from shapely.geometry.base import BaseGeometry
from shapely.ops import substring

from railsim.content import scenery
from railsim.content.importer.building_design import design_of
from railsim.content.importer.car_parks import aisles_of, is_open_car_park
from railsim.content.importer.layout import Layout
from railsim.content.importer.osm import Area, LatLon, OsmData, Tags, Way
from railsim.content.importer.plane import Plane
from railsim.content.importer.tracks import Track, value_at
from railsim.content.importer.way_tags import number_in
from railsim.content.standard_masts import power_line
from railsim.fields import CropTables, furrow_direction_deg, osm_crop

DEFAULT_CORRIDOR: Final = 600.0
_CLEAR_OF_TRACK: Final = 9.0  # m
_SMALLEST_BUILDING: Final = 12.0  # m²
_SMALLEST_PLOT: Final = 200.0
_LARGEST_FIELD: Final = 70_000.0
# Near the track each tree of a wood is listed, to be edited; beyond that its outline is enough.
_NEAR_WOOD: Final = 120.0  # m
_TREE_SPACING: Final = 9.0
_STANDS: Final = {
    "needleleaved": "nadelwald", "coniferous": "nadelwald",
    "broadleaved": "laubwald", "deciduous": "laubwald",
}  # fmt: skip
# Pylons and turbines are seen from so many times farther than the corridor is wide.
_LANDMARK_REACH: Final = 4.0
_USUAL_HUB, _USUAL_ROTOR = 100.0, 90.0  # m
_RIVER_PIECE: Final = 250.0  # m; each piece of water is level
_RIVER_WIDTHS: Final = {"river": 10.0, "canal": 8.0}
_ROAD_WIDTHS: Final = {
    "motorway": 11.0, "trunk": 8.5, "primary": 7.5, "secondary": 6.5, "tertiary": 6.0,
    "unclassified": 5.0, "residential": 5.0, "living_street": 4.5, "service": 3.5, "track": 3.0,
}  # fmt: skip
_UNPAVED: Final = (
    "gravel",
    "fine_gravel",
    "compacted",
    "unpaved",
    "dirt",
    "ground",
    "grass",
    "sand",
)


def _xy(points: Any) -> Any:
    return np.column_stack([points.real, points.imag])


def _parts(shape: BaseGeometry, kind: type[Any]) -> list[Any]:
    return [
        part
        for part in shapely.get_parts(shapely.get_parts(shape))
        if isinstance(part, kind) and not part.is_empty
    ]


def _long_side(shape: Polygon) -> tuple[complex, complex, float]:
    """The middle of its tightest rectangle, that rectangle's longer side, and its depth."""
    corners = shapely.get_coordinates(shape.minimum_rotated_rectangle)[:4] @ [1, 1j]
    short, long = sorted((corners[1] - corners[0], corners[2] - corners[1]), key=abs)
    return complex(corners.mean()), complex(long), float(abs(short))


def _strips(land: BaseGeometry, crop: str | None) -> Iterator[BaseGeometry]:
    """Farmland is often mapped as one area for a whole village; this parts it into fields."""
    for part in _parts(land, Polygon):
        if crop or part.area < _LARGEST_FIELD:
            yield part
            continue
        middle, length, depth = _long_side(part)
        across = 1j * length / abs(length) * depth
        west, east = (
            [middle + share * length + side * across for side in (-1, 1)] for share in (-1, 1)
        )
        cut = [middle + 0.07 * length + side * across for side in (1, -1)]
        for end in (west, east):
            yield from _strips(part.intersection(Polygon(_xy(np.array(end + cut)))), crop)


class Surroundings:
    def __init__(
        self, plane: Plane, tracks: Sequence[Track], layout: Layout, corridor: float
    ) -> None:
        self._plane, self._tracks, self._layout = plane, tracks, layout
        self._lines = [
            LineString(
                _xy(
                    track.plan.point(
                        np.linspace(0, track.plan.length, int(track.plan.length / 20) + 2)
                    )
                )
            )
            for track in tracks
        ]
        rails = shapely.MultiLineString(self._lines)
        self._corridor, self._near, self._railway = (
            rails.buffer(reach) for reach in (corridor, _NEAR_WOOD, _CLEAR_OF_TRACK)
        )
        self._in_sight = rails.buffer(_LANDMARK_REACH * corridor)
        shapely.prepare([self._corridor, self._near, self._railway])

    def lists(self, data: OsmData, skipped: Counter[str]) -> dict[str, tuple[Any, ...]]:
        """The lists of a line, by their keys."""
        areas = [(area, shape) for area in data.areas if (shape := self._shape(area)) is not None]
        houses = [(area, shape) for area, shape in areas if area.tags.get("building", "no") != "no"]
        roads = [
            (way, line)
            for way in data.ways
            if way.tags.get("highway", "").removesuffix("_link") in _ROAD_WIDTHS
            for line in self._pieces(way, data)
        ]
        waters = list(self._waters(areas, data))
        aisles = list(self._aisles(areas, houses))
        taken = [
            *(line.buffer(width / 2 + 1) for line, width in aisles),
            *(shape.buffer(2) for _, shape in houses),
            *(line.buffer(_road_width(way.tags) / 2 + 2) for way, line in roads),
            *(shape for shape, _ in waters),
        ]
        buildings = tuple(filter(None, (self._building(*house) for house in houses)))
        skipped["buildings that are tiny, on the track or beyond its ends"] += len(houses) - len(
            buildings
        )
        fields = tuple(self._fields(areas))
        return {
            "buildings": buildings,
            "roads": (
                *(self._road(way.tags, line) for way, line in roads),
                *(self._car_park(line, width) for line, width in aisles),
            ),
            "waters": tuple(
                scenery.Water(
                    polygon=self._ring(shape.exterior),
                    holes=tuple(self._ring(hole) for hole in shape.interiors),
                    name=name,
                )
                for shape, name in waters
            ),
            "trees": (*self._trees(areas, shapely.STRtree(taken)), *self._lone_trees(data)),
            "woods": tuple(self._far_woods(areas)),
            "power_lines": tuple(self._power_lines(data)),
            "wind_turbines": tuple(self._turbines(data)),
            "fields": fields,
            "field_sources": (scenery.FieldSource(land="OSM"),) if fields else (),
        }

    def _on_the_map(self, places: Sequence[LatLon]) -> Any:
        return _xy(self._plane.points(places))

    def _shape(self, area: Area) -> BaseGeometry | None:
        shape = Polygon(
            self._on_the_map(area.outline), [self._on_the_map(hole) for hole in area.holes]
        )
        return shapely.make_valid(shape) if self._corridor.intersects(shape.envelope) else None

    def _within(self, shape: BaseGeometry) -> list[Polygon]:
        parts = _parts(shape.intersection(self._corridor).simplify(0.5), Polygon)
        return [part for part in parts if part.area >= _SMALLEST_PLOT]

    def _pieces(self, way: Way, data: OsmData) -> list[LineString]:
        places = [data.places[node] for node in way.nodes if node in data.places]
        if len(places) < 2 or way.tags.get("tunnel", "no") != "no" or way.tags.get("area") == "yes":
            return []
        inside = LineString(self._on_the_map(places)).intersection(self._corridor)
        return [line.simplify(0.4) for line in _parts(inside, LineString) if line.length > 5]

    def _places(self, line: BaseGeometry) -> tuple[scenery.LatLon, ...]:
        places = np.round(self._plane.places(shapely.get_coordinates(line) @ [1, 1j]), 6)
        return tuple(scenery.LatLon(*place) for place in places.T.tolist())

    def _ring(self, ring: BaseGeometry) -> tuple[scenery.LatLon, ...]:
        return self._places(ring)[:-1]

    def _building(self, area: Area, shape: BaseGeometry) -> scenery.Building | None:
        outline = max(_parts(shape, Polygon), key=lambda part: part.area, default=None)
        if outline is None or outline.area < _SMALLEST_BUILDING:
            return None
        middle, front, depth = _long_side(outline)
        # An L or a courtyard would fill its whole rectangle, so the depth shrinks to keep the area.
        depth = max(outline.area / abs(front), 0.6 * depth)
        distances = shapely.distance(self._lines, outline)
        track = self._tracks[int(distances.argmin())]
        (station,), (offset,) = track.plan.locate(np.array([middle]))
        if distances.min() < 2.5 or abs(offset.real) > 1:
            return None
        position = self._layout.position(track, float(station))
        # The format measures the offset in the plane of the canted track.
        lean = math.cos(math.asin(value_at(track.cants, station) / 1500))
        yaw = float(track.plan.heading(station)) - math.pi / 2 - np.angle(front)
        return scenery.Building(
            edge=position.edge,
            s=position.s,
            lateral_offset=round(float(-offset.imag / lean), 1),
            yaw_deg=round(math.degrees(yaw) % 180, 1),
            spec=design_of(area.id, area.tags, abs(front), depth),
        )

    def _road(self, tags: Tags, line: LineString) -> scenery.Road:
        width, surface = _road_width(tags), tags.get("surface", "")
        rough = tags["highway"] == "track" and not surface and tags.get("tracktype") != "grade1"
        paving = (
            scenery.RoadSurface.Concrete if "concrete" in surface else scenery.RoadSurface.Asphalt
        )
        marked = width >= 6
        return scenery.Road(
            points=self._places(line),
            width=width,
            surface=scenery.RoadSurface.Gravel if rough or surface in _UNPAVED else paving,
            center_line=scenery.CenterLine.Dashed if marked else scenery.CenterLine.None_,
            edge_lines=marked,
            bridge=tags.get("bridge", "no") != "no",
            name=tags.get("name", ""),
        )

    def _aisles(
        self, areas: list[tuple[Area, BaseGeometry]], houses: list[tuple[Area, BaseGeometry]]
    ) -> Iterator[tuple[LineString, float]]:
        built = shapely.STRtree([shape for _, shape in houses])
        for area, shape in areas:
            if is_open_car_park(area.tags):
                in_the_way = [self._railway, *built.geometries[built.query(shape)]]
                for park in self._within(shape - shapely.union_all(in_the_way)):
                    yield from aisles_of(park, *_long_side(park))

    def _car_park(self, aisle: LineString, width: float) -> scenery.Road:
        return scenery.Road(
            points=self._places(aisle), width=width, edge_lines=False, tags=(scenery.PARKED_CARS,)
        )

    def _waters(
        self, areas: list[tuple[Area, BaseGeometry]], data: OsmData
    ) -> Iterator[tuple[Polygon, str]]:
        for area, shape in areas:
            tags = area.tags
            if (
                tags.get("natural") == "water"
                or tags.get("waterway") == "riverbank"
                or tags.get("landuse") in ("reservoir", "basin")
            ):
                yield from ((part, tags.get("name", "")) for part in self._within(shape))
        for way in data.ways:
            if width := _RIVER_WIDTHS.get(way.tags.get("waterway", "")):
                for line in self._pieces(way, data):
                    for start in np.arange(0, line.length - 1, _RIVER_PIECE):
                        piece = substring(line, start, start + _RIVER_PIECE).buffer(width / 2, 2)
                        yield from (
                            (part, way.tags.get("name", "")) for part in _parts(piece, Polygon)
                        )

    def _woods(
        self, areas: list[tuple[Area, BaseGeometry]]
    ) -> Iterator[tuple[Area, Polygon, bool]]:
        """Each part within the corridor, with whether it is scrub."""
        for area, shape in areas:
            cover = area.tags.get("natural", area.tags.get("landuse"))
            if cover in ("wood", "forest", "scrub"):
                yield from ((area, part, cover == "scrub") for part in self._within(shape))

    def _trees(
        self, areas: list[tuple[Area, BaseGeometry]], taken: shapely.STRtree
    ) -> Iterator[scenery.Tree]:
        for area, wood, is_scrub in self._woods(areas):
            rng = np.random.default_rng(abs(area.id))
            west, south, east, north = wood.bounds
            grid = np.mgrid[west:east:_TREE_SPACING, south:north:_TREE_SPACING].reshape(2, -1)
            x, y = grid + rng.uniform(0, 0.9 * _TREE_SPACING, grid.shape)
            grows = shapely.contains_xy(wood, x, y) & shapely.contains_xy(self._near, x, y)
            grows &= ~shapely.contains_xy(self._railway, x, y)
            spots = shapely.points(x[grows], y[grows])
            spots = np.delete(spots, taken.query(spots, "within")[0])
            for place in self._places(shapely.MultiPoint(spots.tolist())) if len(spots) else ():
                scale = round((0.25 if is_scrub else 1.0) * rng.uniform(0.8, 1.2), 1)
                yield scenery.Tree(lat=place.lat, lon=place.lon, scale=scale)

    def _far_woods(self, areas: list[tuple[Area, BaseGeometry]]) -> Iterator[scenery.Wood]:
        for area, wood, is_scrub in self._woods(areas):
            leaves = area.tags.get("leaf_type", area.tags.get("wood", ""))
            stand = "hecke" if is_scrub else _STANDS.get(leaves, "mischwald")
            for part in _parts(wood.difference(self._near).simplify(2.0), Polygon):
                if part.area >= _SMALLEST_PLOT:
                    outline = self._ring(part.exterior)
                    yield scenery.Wood(polygon=outline, stand=stand, area_per_tree=90.0)

    def _power_lines(self, data: OsmData) -> Iterator[scenery.PowerLine]:
        for way in data.ways:
            kind = way.tags.get("power")
            places = [data.places[node] for node in way.nodes if node in data.places]
            if kind in ("line", "minor_line") and places:
                region = self._in_sight if kind == "line" else self._corridor
                inside = shapely.contains_xy(region, *self._on_the_map(places).T)
                for is_inside, run in groupby(zip(inside, places, strict=True), itemgetter(0)):
                    masts = [scenery.LatLon(round(lat, 6), round(lon, 6)) for _, (lat, lon) in run]
                    if is_inside and len(masts) > 1:
                        yield power_line(masts, is_local=kind != "line")

    def _single(self, data: OsmData, key: str, value: str, region: BaseGeometry) -> list[int]:
        """The nodes with a tag."""
        return [
            node
            for node, tags in data.node_tags.items()
            if tags.get(key) == value
            and shapely.contains_xy(region, *self._on_the_map([data.places[node]])[0])
        ]

    def _turbines(self, data: OsmData) -> Iterator[scenery.WindTurbine]:
        for node in self._single(data, "generator:source", "wind", self._in_sight):
            tags, (lat, lon) = data.node_tags[node], data.places[node]
            yield scenery.WindTurbine(
                lat=lat,
                lon=lon,
                hub_height=max(number_in(tags.get("height:hub", "")) or _USUAL_HUB, 10.0),
                rotor_diameter=max(number_in(tags.get("rotor:diameter", "")) or _USUAL_ROTOR, 5.0),
                object="builtin:wind_turbine",
                model=tags.get("model", ""),
                mastr=tags.get("ref:mastr", ""),
            )

    def _lone_trees(self, data: OsmData) -> Iterator[scenery.Tree]:
        for node in self._single(data, "natural", "tree", self._corridor - self._railway):
            yield scenery.Tree(lat=data.places[node][0], lon=data.places[node][1])

    def _fields(self, areas: list[tuple[Area, BaseGeometry]]) -> Iterator[scenery.FarmField]:
        farmed: list[Polygon] = []
        crops = CropTables()
        for area, shape in areas:
            if (crop := osm_crop(area.tags)) is None:
                continue
            for whole in self._within(shape):
                earlier = [other for other in farmed if other.intersects(whole)]
                free = whole.difference(shapely.union_all([self._railway, *earlier]))
                shrunk = (each.buffer(-0.6, join_style="mitre") for each in _strips(free, crop))
                for part in (p for each in shrunk for p in _parts(each.simplify(0.3), Polygon)):
                    # A field has no holes, so one that would cover another is left out.
                    plot = Polygon(part.exterior)
                    if part.area < _SMALLEST_PLOT or any(
                        plot.contains(other.centroid) for other in earlier
                    ):
                        continue
                    farmed.append(plot)
                    seed = abs(area.id) + len(farmed)
                    yield scenery.FarmField(
                        polygon=self._ring(plot.exterior),
                        crop=crop or crops.draw(seed),
                        source="OSM",
                        level="declared" if crop else "drawn",
                        direction_deg=round(furrow_direction_deg(plot)),
                        seed=seed,
                    )


def _road_width(tags: Tags) -> float:
    usual = _ROAD_WIDTHS[tags["highway"].removesuffix("_link")]
    usual = min(usual, 5.5) if tags["highway"].endswith("_link") else usual
    return min(max(number_in(tags.get("width", "")) or usual, 2.0), 30.0)
