"""The finished ground: the relief, the line's strokes and waters, then the railway's earthworks."""

from collections.abc import Sequence
from typing import NamedTuple, Protocol

import numpy as np

from railsim.content.elevation import Elevation
from railsim.content.line_spec import LineSpec
from railsim.content.scenery import Raise
from railsim.content.terrain.grid import TILE_SIZE, Key, by_tile, smoothstep
from railsim.content.terrain.landscape import Landscape
from railsim.content.terrain.relief import Relief
from railsim.content.terrain.site import Site
from railsim.content.terrain.tracks import REACH, Course, Tracks
from railsim.content.terrain.underpasses import Underpasses
from railsim.content.terrain.waters import Waters
from railsim.world_coords import Floats, to_geodetic

_SLOPE = 1 / 1.5
_ROCK_SLOPE = 1.1
_SOIL_DEPTH = 12.0
# Wider than a real formation, or the triangles of a 4 m grid would cut into the ballast.
_CROWN, _FLOOR = 6.5, 7.5
_TUNNEL_COVER = 10.5
_HEADWALL_SLOPE, _ABUTMENT_SLOPE = 3.0, 1.5
_STEEPENS_FROM = 72.0
_BED, _WING_SLOPE = 4.5, 1.5
_INVENTED_BLEND = (11.0, 48.0)
_WIDE_STROKE = 4 * TILE_SIZE


class Place(Protocol):
    @property
    def lat(self) -> float: ...
    @property
    def lon(self) -> float: ...


class Survey(NamedTuple):
    """For each point: the ground's Y, and how far earthworks raised it.

    `distances` and `formations` have a row for each `Course`: how far the nearest such track is,
    up to 96 m, and the Y of its formation. `remoteness` is a rough distance with no such limit.
    """

    heights: Floats
    moved: Floats
    distances: Floats
    formations: Floats
    remoteness: Floats


class Land:
    """Points are `(n, 2)` arrays of X and Z in the site's frame. It is safe across threads."""

    def __init__(
        self,
        site: Site,
        line: LineSpec | None = None,
        elevation: Elevation | None = None,
        *,
        relief_of: "Land | None" = None,
    ) -> None:
        """`relief_of` is land in the same frame whose natural ground is still right."""
        self.site = site
        self.tracks = Tracks(site, line.structures if line else ())
        geoid = line.geoid_offset if line else 0.0
        self._relief: Relief = (
            relief_of._relief
            if relief_of
            else Relief(site, self.tracks, Elevation() if elevation is None else elevation, geoid)
        )
        self._strokes = [each for each in line.terrain if each.radius > 0] if line else []
        self._centres = self.points_of(self._strokes)
        self._wide_strokes: list[int] = []
        self._strokes_in: dict[Key, list[int]] = {}
        for index, (stroke, centre) in enumerate(zip(self._strokes, self._centres, strict=True)):
            if stroke.radius > _WIDE_STROKE:
                self._wide_strokes.append(index)
                continue
            low, high = ((centre + side * stroke.radius) // TILE_SIZE for side in (-1, 1))
            for i in range(int(low[0]), int(high[0]) + 1):
                for j in range(int(low[1]), int(high[1]) + 1):
                    self._strokes_in.setdefault((i, j), []).append(index)
        self.shores = [
            self.lines_of([water.polygon, *(hole for hole in water.holes if len(hole) > 2)])
            for water in (line.waters if line else ())
            if len(water.polygon) > 2
        ]
        """For each body of water its shoreline, then its islands."""
        self._waters = Waters(self.shores)
        has_bridges = len(self.tracks.chords(Course.Bridge)) > 0
        roads = [road for road in line.roads if not road.bridge] if line and has_bridges else []
        self._underpasses = Underpasses(
            self.tracks,
            self.lines_of([road.points for road in roads]),
            [road.width for road in roads],
        )

    def lines_of(self, lines: Sequence[Sequence[Place]]) -> list[Floats]:
        """`points_of` for many outlines at once."""
        points = self.points_of([place for line in lines for place in line])
        return np.split(points, np.cumsum([len(line) for line in lines], dtype=np.intp))[:-1]

    def points_of(self, places: Sequence[Place]) -> Floats:
        """Where things with a `lat` and a `lon` are."""
        degrees = np.array([(place.lat, place.lon) for place in places]).reshape(-1, 2)
        return self._relief.points_of(*degrees.T)

    def remoteness(self, points: Floats) -> Floats:
        """As in a `Survey`, without reading any elevation data."""
        return self._relief.trend(points)[1]

    def rough_heights(self, points: Floats) -> Floats:
        """The Y of the track round about, without reading any elevation data."""
        return self._relief.trend(points)[0] - self.site.drop(*points.T)

    @property
    def landscape(self) -> Landscape | None:
        """That of the line's noise expression, if it has one."""
        return self._relief.landscape

    def on_the_chart(self, points: Floats) -> Floats:
        """Where the points are in `landscape`."""
        return self._relief.generated(points)[0]

    def above_the_sea(self, points: Floats, heights: Floats) -> Floats:
        """How far each Y is above the sea level of `landscape`."""
        return heights + self.site.drop(*points.T) - self._relief.generated(points)[1]

    def survey(self, points: Floats) -> Survey:
        return self._survey(points, has_water=True)

    def _dry_levels(self, points: Floats) -> Floats:
        survey = self._survey(points, has_water=False)
        return survey.heights - survey.moved + self.site.drop(*points.T)

    def _survey(self, points: Floats, *, has_water: bool) -> Survey:
        natural, invented, remoteness = self._relief.at(points)
        count = len(points)
        distances, formations = np.full((len(Course), count), REACH), np.zeros((len(Course), count))
        ceiling, bank, cover = np.full(count, np.inf), *np.full((2, count), -np.inf)
        for course, rows, distance, formation in self.tracks.passing(points):
            closest = distance.argmin(axis=0), np.arange(len(rows))
            distances[course, rows], formations[course, rows] = (
                distance[closest],
                formation[closest],
            )
            # Ground that would bury a bridge is cut away too; nothing is ever heaped under one.
            if course in (Course.Open, Course.Bridge):
                ceiling[rows] = np.minimum(
                    ceiling[rows], (formation + _cutting(distance)).min(axis=0)
                )
            if course == Course.Open:
                bank[rows] = (formation - _rise(distance, _CROWN)).max(axis=0)
            elif course == Course.Tunnel:
                cover[rows] = (formation - _rise(distance, _FLOOR)).max(axis=0) + _TUNNEL_COVER

        nearest = distances.argmin(axis=0), np.arange(count)
        pull = invented * (1 - smoothstep(*_INVENTED_BLEND, distances[nearest]))
        natural += pull * (formations[nearest] - natural)
        self._apply_strokes(points, natural)
        if has_water and self.shores:
            drop = self.site.drop(*points.T)
            natural += drop
            self._waters.level(points, natural, self._dry_levels)
            natural -= drop

        # Past a portal or an abutment, the open track is farther away than the structure is.
        to_open, _, to_bridge, to_tunnel = distances
        ceiling += _HEADWALL_SLOPE * np.maximum(np.minimum(to_open, to_bridge) - to_tunnel, 0)
        bank -= _ABUTMENT_SLOPE * np.maximum(to_open - to_bridge, 0)
        # Where tracks at two levels disagree the cutting wins, so that none is buried.
        heights = np.minimum(np.maximum(natural, np.maximum(bank, cover)), ceiling)
        # An underpass cuts through the foot of an embankment, but never undermines open track.
        bed = formations[Course.Open] - _WING_SLOPE * np.maximum(to_open - _BED, 0)
        bed[(to_open > to_bridge + 0.5) | (to_open >= REACH)] = -np.inf
        heights = np.maximum(self._underpasses.dug(points, heights), np.minimum(heights, bed))
        return Survey(heights, heights - natural, distances, formations, remoteness)

    def _apply_strokes(self, points: Floats, heights: Floats) -> None:
        for key, members in by_tile(points) if self._strokes else ():
            for index in sorted([*self._strokes_in.get(key, ()), *self._wide_strokes]):
                stroke = self._strokes[index]
                distance = np.hypot(*(points[members] - self._centres[index]).T)
                inside = distance < stroke.radius
                rows, weight = members[inside], smoothstep(stroke.radius, 0, distance[inside])
                if isinstance(stroke.edit, Raise):
                    heights[rows] += weight * stroke.edit.metres
                else:
                    ground = np.insert(points[rows], 1, heights[rows], axis=1)
                    above_ellipsoid = to_geodetic(self.site.to_ecef(ground))[2]
                    heights[rows] += weight * (stroke.edit.height - above_ellipsoid)


def _rise(distance: Floats, level_to: float) -> Floats:
    """Of a slope with a rounded foot. It steepens without bound, so that it ends within `REACH`."""
    run = np.maximum(distance - level_to, 0)
    late = np.maximum(distance - _STEEPENS_FROM, 0)
    return np.asarray(_SLOPE * run * run / (run + 1) + late * late / (REACH + 1e-6 - distance))


def _cutting(distance: Floats) -> Floats:
    """A deep cutting is in rock, which stands steeper than soil."""
    rise = _rise(distance, _FLOOR)
    return np.asarray(rise + (_ROCK_SLOPE / _SLOPE - 1) * np.maximum(rise - _SOIL_DEPTH, 0))
