"""Roads that dip to pass under a railway bridge which the heights put close to the ground."""

from collections.abc import Sequence

import numpy as np
import shapely

from railsim.content.terrain.tracks import Course, Tracks
from railsim.world_coords import Floats

# Below the formation: 1.6 m of deck, 4.5 m of headroom, and the road's paving.
_DEPTH = 6.2
_LEVEL_TO, _GRADE = 8.0, 0.1
_SIDE_SLOPE = 0.8
_STEEPENS_FROM, _REACH = 80.0, 120.0
# Level ground beside the kerb, or the triangles of a 4 m grid would tilt the road.
_VERGE = 2.5
_WIDEST = 40.0


class Underpasses:
    """One wherever a road, given as its centre line and its width, crosses a `Bridge`."""

    def __init__(self, tracks: Tracks, lines: Sequence[Floats], widths: Sequence[float]) -> None:
        usable = [n for n, line in enumerate(lines) if len(line) > 1 and np.isfinite(line).all()]
        roads = np.array([shapely.LineString(lines[n]) for n in usable], object)
        margins = np.fmin(np.array(widths)[usable], _WIDEST) / 2 + _VERGE
        index = shapely.STRtree(roads)
        decks = tracks.chords(Course.Bridge)
        spans = np.asarray(shapely.linestrings(decks[..., :2]))
        places, self._floors = [], []
        for span, road in index.query(spans, "intersects").T:
            place = shapely.get_coordinates(shapely.intersection(spans[span], roads[road]))[0]
            # Roads that join this one near the bridge have to come down with it.
            disc = shapely.Point(place).buffer(_REACH)
            near = index.query(disc, "intersects")
            strips = shapely.buffer(
                shapely.intersection(roads[near], disc), margins[near], quad_segs=2
            )
            networks = shapely.get_parts(shapely.union_all(strips))
            self._floors.append(networks[shapely.distance(networks, shapely.Point(place)).argmin()])
            places.append((*place, decks[span, :, 2].min() - _DEPTH))
        self._places = np.reshape(places, (-1, 3))

    def dug(self, points: Floats, heights: Floats) -> Floats:
        """The heights, lowered wherever they are above an underpass, its ramps or its sides."""
        heights, centres = heights.copy(), self._places[:, :2]
        low, high = points.min(axis=0, initial=np.inf), points.max(axis=0, initial=-np.inf)
        for n in np.flatnonzero(((centres > low - _REACH) & (centres < high + _REACH)).all(axis=1)):
            distance = np.minimum(np.hypot(*(points - centres[n]).T), _REACH)
            late = np.maximum(distance - _STEEPENS_FROM, 0)
            ramp = self._places[n, 2] + _GRADE * np.maximum(distance - _LEVEL_TO, 0)
            ramp += _GRADE * late * late / (_REACH + 1e-6 - distance)
            rows = np.flatnonzero(ramp < heights)
            aside = shapely.distance(self._floors[n], shapely.points(points[rows]))
            heights[rows] = np.minimum(heights[rows], ramp[rows] + _SIDE_SLOPE * aside)
        return heights
