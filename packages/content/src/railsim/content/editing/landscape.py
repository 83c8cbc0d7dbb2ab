"""A new module, its envelope, and woods of single trees."""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import Final

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from railsim.content.editing.places import EditError, Plane, network_of
from railsim.content.line_spec import LineSpec
from railsim.content.scenery import LatLon, Tree
from railsim.content.scenery_check import in_metres
from railsim.content.terrain.land import Place
from railsim.i18n import translate
from railsim.track_model import Geo, GeoPoint
from railsim.world_coords import EnuFrame, to_geodetic

TRACK_OVERHANG: Final = 10.0
"""How far track may reach out of the envelope, so that it can end on the boundary."""
MOST_TREES: Final = 200_000
_CLEAR_OF_TRACK: Final = 9.0


def new_module(
    name: str,
    anchor: GeoPoint,
    *,
    size: float = 4000.0,
    year: int | None = None,
    fictional: bool = False,
) -> LineSpec:
    """A line with no track yet, in a square envelope with sides of `size` metres."""
    plane = Plane(Geo(anchor, 90.0), 0.0)
    corners = (plane.geo(size / 2 * way).point for way in (-1 - 1j, 1 - 1j, 1 + 1j, -1 + 1j))
    return LineSpec(
        name=name,
        year=year,
        fictional=fictional,
        electrification="ac-15kv",
        nodes=(),
        edges=(),
        anchor=anchor,
        envelope=tuple(rounded(corner) for corner in corners),
    )


def rounded(place: Place) -> LatLon:
    """To about a centimetre, which keeps files short."""
    return LatLon(round(place.lat, 7), round(place.lon, 7))


@lru_cache(8)
def _envelope(corners: tuple[LatLon, ...], margin: float) -> tuple[EnuFrame, shapely.Geometry]:
    frame = EnuFrame.at_geodetic(corners[0].lat, corners[0].lon, 0.0)
    return frame, shapely.make_valid(shapely.Polygon(in_metres(frame, corners))).buffer(margin)


def inside_envelope(line: LineSpec, places: Sequence[Place], margin: float = 0.0) -> list[bool]:
    if len(line.envelope) < 3:
        return [True] * len(places)
    frame, shape = _envelope(line.envelope, margin)
    return [bool(each) for each in shapely.contains_xy(shape, in_metres(frame, places))]


def require_inside(line: LineSpec, places: Sequence[Place], margin: float = 0.0) -> None:
    if not all(inside_envelope(line, places, margin)):
        raise EditError(translate("edit-outside-envelope"))


def trees_in(
    line: LineSpec,
    outline: Sequence[Place],
    species: Sequence[str] = ("",),
    *,
    area_per_tree: float = 70.0,
    seed: int = 0,
) -> list[Tree]:
    """Trees that fill an outline within the envelope, clear of track, roads and water."""
    frame = EnuFrame.at_geodetic(outline[0].lat, outline[0].lon, 0.0)
    ground = shapely.make_valid(shapely.Polygon(in_metres(frame, outline)))
    if len(line.envelope) >= 3:
        ground &= shapely.make_valid(shapely.Polygon(in_metres(frame, line.envelope)))
    if ground.area < 1.0:
        return []
    step, (west, south, east, north) = area_per_tree**0.5, ground.bounds
    if ground.area / area_per_tree > MOST_TREES or (east - west) * (north - south) > 4e6 * step**2:
        raise EditError(translate("edit-too-many-trees", count=MOST_TREES))
    chance = np.random.default_rng(seed)
    points = np.mgrid[west : east + step : step, south : north + step : step].reshape(2, -1).T
    points = points + chance.uniform(-0.42, 0.42, points.shape) * step
    points = points[shapely.contains_xy(ground, points)]
    for obstacle, room in _obstacles(line, frame):
        if shapely.dwithin(obstacle, ground, room):
            points = points[~shapely.contains_xy(obstacle.buffer(room), points)]
    latitudes, longitudes, _ = to_geodetic(frame.to_ecef(np.insert(points, 2, 0.0, axis=1)))
    rows = zip(
        latitudes.round(7).tolist(),
        longitudes.round(7).tolist(),
        chance.integers(len(species), size=len(points)).tolist(),
        chance.integers(360, size=len(points)).tolist(),
        chance.uniform(0.8, 1.2, len(points)).round(2).tolist(),
        strict=True,
    )
    return [
        Tree(lat=lat, lon=lon, object=species[kind], yaw_deg=float(yaw), scale=scale)
        for lat, lon, kind, yaw, scale in rows
    ]


def _obstacles(line: LineSpec, frame: EnuFrame) -> Iterable[tuple[BaseGeometry, float]]:
    for edge in network_of(line).edges:
        s = np.linspace(0, edge.length, int(edge.length / 20) + 2)
        yield shapely.LineString(frame.to_local(edge.poses(s).position)[:, :2]), _CLEAR_OF_TRACK
    for road in line.roads:
        if len(road.points) > 1:
            yield shapely.LineString(in_metres(frame, road.points)), road.width / 2 + 2
    for water in line.waters:
        if len(water.polygon) > 2:
            yield shapely.make_valid(shapely.Polygon(in_metres(frame, water.polygon))), 1.0
