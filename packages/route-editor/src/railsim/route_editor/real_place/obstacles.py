"""What a line has already, and a detector's finds must keep clear of."""

from collections.abc import Iterable, Iterator
from typing import TypeVar

import numpy as np
import shapely

from railsim.content import LineSpec, editing
from railsim.content.editing.flat_map import FlatMap
from railsim.content.scenery import Building, PlacedObject, Road
from railsim.vision import Sieve
from railsim.world_coords import Floats

PARKING = "parking"
"""The tag of a road that is a car park, and so no carriageway."""
Placed = TypeVar("Placed", Building, PlacedObject)


def streets_of(line: LineSpec, *, parking: bool = False) -> Iterator[Road]:
    return (one for one in line.roads if len(one.points) > 1 and (PARKING in one.tags) == parking)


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
