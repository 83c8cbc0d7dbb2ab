"""What a line has already, and a detector's finds must keep clear of."""

from collections.abc import Iterable, Iterator
from typing import TypeVar

import numpy as np
import shapely
from msgspec.structs import replace

from railsim.content import LineSpec, editing
from railsim.content.editing.flat_map import FlatMap
from railsim.content.scenery import PARKED_CARS, Building, PlacedObject, Road
from railsim.vision import Sieve
from railsim.world_coords import Floats

PARKING = "parking"
"""The tag of a road that is a car park, and so no carriageway."""
Placed = TypeVar("Placed", Building, PlacedObject)


def streets_of(line: LineSpec, *, parking: bool = False) -> Iterator[Road]:
    """Its carriageways, or else its car parks."""
    for road in line.roads:
        if len(road.points) > 1 and (PARKING in road.tags or PARKED_CARS in road.tags) == parking:
            yield road


def ground_of(road: Road, chart: FlatMap) -> shapely.Polygon:
    return shapely.LineString(chart.points(road.points)).buffer(road.width / 2, cap_style="flat")


def self_filling_car_parks(line: LineSpec, chart: FlatMap) -> dict[Road, shapely.Polygon]:
    """The ground of those that are drawn with invented cars, as imported ones are."""
    return {
        road: ground_of(road, chart)
        for road in streets_of(line, parking=True)
        if PARKED_CARS in road.tags
    }


def without_invented_cars(road: Road) -> Road:
    return replace(road, tags=tuple(PARKING if tag == PARKED_CARS else tag for tag in road.tags))


def sieve_for(line: LineSpec, chart: FlatMap, keep_clear: float, trees_apart: float) -> Sieve:
    places = [place for _, place, _ in _beside_the_track(line, line.objects)]
    buildings = [_ground_plan(chart, *each) for each in _beside_the_track(line, line.buildings)]
    waters = [
        chart.polygon(one.polygon) - shapely.union_all([*map(chart.polygon, one.holes)])
        for one in line.waters
    ]
    return Sieve(
        tracks=chart.tracks,
        keep_clear=keep_clear,
        roads=[(shapely.LineString(chart.points(r.points)), r.width) for r in streets_of(line)],
        trees=chart.points(line.trees).tolist(),
        trees_apart=trees_apart,
        objects=chart.points_at(places).tolist() if places else [],
        woods=[chart.polygon(wood.polygon) for wood in line.woods],
        occupied=[*buildings, *waters],
        bays=list(self_filling_car_parks(line, chart).values()),
    )


def _beside_the_track(
    line: LineSpec, placed: Iterable[Placed]
) -> Iterator[tuple[Placed, Floats, Floats]]:
    """Each with its place in ECEF, and the way to the right of its track."""
    edges = editing.network_of(line).edges
    for one in placed:
        if one.edge < len(edges):
            pose = edges[one.edge].pose(min(one.s, edges[one.edge].length))
            yield one, pose.position + pose.right * one.lateral_offset, pose.right


def _ground_plan(
    chart: FlatMap, building: Building, place: Floats, right: Floats
) -> shapely.Polygon:
    middle, beside = chart.points_at([place, place + right]) @ (1, 1j)
    front = (beside - middle) * np.exp(-1j * np.radians(building.yaw_deg))
    across, along = front * building.spec.width / 2, 1j * front * building.spec.length / 2
    corners = middle + np.array([across + along, along - across, -across - along, across - along])
    return shapely.Polygon(np.column_stack([corners.real, corners.imag]))
