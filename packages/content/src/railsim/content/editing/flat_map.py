"""A line on the UTM grid of its place, for work with shapely."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np
import shapely
from numpy.typing import ArrayLike
from shapely.geometry.base import BaseGeometry

from railsim.content.editing.places import EditError, network_of
from railsim.content.line_spec import LineSpec
from railsim.content.scenery import LatLon
from railsim.content.terrain.land import Place
from railsim.i18n import translate
from railsim.world_coords import Floats, from_utm, to_geodetic, to_utm, utm_zone

_SPACING = 5.0  # m between two points of the track


class FlatMap:
    """Points are metres east and north. Raises `EditError` for a line that is nowhere yet."""

    def __init__(self, line: LineSpec) -> None:
        self._line, self._edges = line, network_of(line).edges
        if known := line.anchor or next(iter(line.envelope), None):
            longitude = known.lon
        elif self._edges:
            longitude = float(to_geodetic(self._edges[0].pose(0.0).position)[1])
        else:
            raise EditError(translate("edit-line-is-nowhere"))
        self._zone = utm_zone(longitude)

    def points(self, places: Sequence[Place]) -> Floats:
        latitudes, longitudes = np.reshape([(one.lat, one.lon) for one in places], (-1, 2)).T
        return np.column_stack(to_utm(latitudes, longitudes, self._zone))

    def points_at(self, ecef: ArrayLike) -> Floats:
        return np.column_stack(to_utm(*to_geodetic(ecef)[:2], self._zone))

    def places(self, points: ArrayLike, decimals: int = 7) -> tuple[LatLon, ...]:
        east, north = np.reshape(points, (-1, 2)).T
        pairs = np.column_stack(from_utm(east, north, self._zone)).round(decimals)
        return tuple(LatLon(*pair) for pair in pairs.tolist())

    def polygon(self, corners: Sequence[Place]) -> BaseGeometry:
        """Valid even if its sides cross, and empty with under three corners."""
        outline = shapely.Polygon(self.points(corners) if len(corners) > 2 else None)
        return shapely.make_valid(outline, method="structure", keep_collapsed=False)

    def in_degrees(self, shape: BaseGeometry) -> BaseGeometry:
        """Longitude first."""
        return shapely.transform(
            shape, lambda at: np.column_stack(from_utm(at[:, 0], at[:, 1], self._zone)[::-1])
        )

    def in_metres(self, shapes: Sequence[shapely.Polygon]) -> list[shapely.Polygon]:
        """From longitude and latitude."""
        moved = shapely.transform(
            np.array(shapes, object),
            lambda at: np.column_stack(to_utm(at[:, 1], at[:, 0], self._zone)),
        )
        return list(moved)

    @cached_property
    def tracks(self) -> list[shapely.LineString]:
        """The centre line of each edge."""
        stations = (
            np.linspace(0, one.length, int(one.length / _SPACING) + 2) for one in self._edges
        )
        return [
            shapely.LineString(self.points_at(edge.poses(s).position))
            for edge, s in zip(self._edges, stations, strict=True)
        ]

    def along_the_track(self, reach: float) -> BaseGeometry:
        return shapely.union_all(shapely.buffer(self.tracks, reach))

    @cached_property
    def envelope(self) -> BaseGeometry | None:
        return self.polygon(self._line.envelope) if len(self._line.envelope) > 2 else None
