"""A line's track as it lies on the map."""

import math
from collections.abc import Sequence
from functools import cached_property
from typing import Final
from weakref import WeakKeyDictionary

import numpy as np
import shapely

from railsim.content import LineSpec, editing
from railsim.content.scenery import LatLon
from railsim.content.terrain import Chart
from railsim.mod_runtime.free_build.blueprint import Mark, Point
from railsim.track_model import Edge, Stretch, TrackPosition
from railsim.world_coords import Floats

_SPACING: Final = 5.0
_courses: WeakKeyDictionary[object, tuple[Floats, shapely.LineString]] = WeakKeyDictionary()


def place_of(chart: Chart, point: Point) -> LatLon:
    return LatLon(*chart.degrees_of(point)[0].tolist())


class Plan:
    """`courses` has for each edge rows of east, north and height, at most 5 m apart."""

    def __init__(self, line: LineSpec, chart: Chart) -> None:
        self.line, self._chart, self.network = line, chart, editing.network_of(line)
        known = [self._course(edge) for edge in self.network.edges]
        self.courses = [course for course, _ in known]
        self.shapes = np.array([shape for _, shape in known], object)

    def _course(self, edge: Edge) -> tuple[Floats, shapely.LineString]:
        if edge.alignment not in _courses:
            s = np.linspace(0, edge.length, int(edge.length / _SPACING) + 2)
            points, heights = self._chart.from_ecef(edge.poses(s).position)
            _courses[edge.alignment] = np.c_[points, heights], shapely.LineString(points)
        return _courses[edge.alignment]

    @cached_property
    def nodes(self) -> Floats:
        """East, north and height of each."""
        ends = (node.ends[0] for node in self.network.nodes)
        return np.reshape(
            [self.courses[edge][-1 if at_end else 0] for edge, at_end in ends], (-1, 3)
        )

    def mark_at(self, position: TrackPosition) -> Mark:
        pose = self.network.pose(position)
        here, ahead = self._chart.from_ecef(pose.position + np.outer((0, 1), pose.forward))[0]
        (x, y), (east, north) = here.tolist(), (ahead - here).tolist()
        return Mark((x, y), math.atan2(north, east))

    def along(self, stretches: Sequence[Stretch]) -> Floats:
        """Evenly spaced rows like those of `courses`, over a walk."""
        length = stretches[-1].offset + stretches[-1].length
        distances = np.linspace(0, length, int(length / _SPACING) + 2)
        rows = np.empty((len(distances), 3))
        for edge, start, _, direction, offset in stretches:
            course, beyond = self.courses[edge], distances >= offset
            s = start + (distances[beyond] - offset) * direction
            known = np.linspace(0, self.network.edges[edge].length, len(course))
            rows[beyond] = np.stack([np.interp(s, known, axis) for axis in course.T], axis=1)
        return rows

    def near(self, point: Point, within: float, *, but: int | None = None) -> editing.Beside | None:
        """The nearest track, if there is any so near."""
        edges = np.flatnonzero(shapely.dwithin(self.shapes, shapely.Point(point), within + 0.1))
        among = [edge for edge in edges.tolist() if edge != but]
        return editing.locate(self.line, place_of(self._chart, point), among) if among else None

    def find(self, mark: Mark, within: float = 0.5) -> TrackPosition | None:
        """The track under a mark, looking its way."""
        if (beside := self.near(mark.point, within)) is None:
            return None
        agrees = math.cos(self.mark_at(beside.position).heading - mark.heading) >= 0
        return beside.position if agrees else beside.position.reversed()

    def plain_ahead(self, position: TrackPosition, most: float) -> float:
        """How far it is to the next switch or buffer stop."""
        run = 0.0
        for stretch in editing.straight_on(self.network, position, most):
            edge, run = self.network.edges[stretch.edge], stretch.offset + stretch.length
            if self.network.nodes[
                edge.end_node if stretch.direction > 0 else edge.start_node
            ].is_switch:
                break
        return run
