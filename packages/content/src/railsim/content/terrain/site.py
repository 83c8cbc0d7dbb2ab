"""The frame that a line is drawn in, and its track sampled for bulk look-ups."""

import math

import numpy as np
from numpy.typing import ArrayLike, NDArray

from railsim.content.line_spec import LineSpec
from railsim.track_model import Network, TrackPosition
from railsim.world_coords import EnuFrame, Floats, to_ecef, to_geodetic

_UP = (0.0, 1.0, 0.0)
_SAMPLE_SPACING = 2.0
_FARTHEST_ANCHOR = 30_000.0
# Files give cant in steps. Drawn like that, rails would break and vehicles jerk.
_CANT_RAMP = 60.0
_EAST_UP_SOUTH = np.array([[1.0, 0.0, 0.0], [0.0, 0.0, 1.0], [0.0, -1.0, 0.0]])


class Site:
    """ECEF turned and shifted to the middle of a line: X east, Y up, Z south, in 64 bits.

    Positions become 32-bit only relative to a tile or to the camera, which is the floating origin.
    """

    def __init__(
        self, network: Network, origin: ArrayLike | None = None, *, like: "Site | None" = None
    ) -> None:
        """`origin` is in ECEF. A site made `like` another shares its frame and its samples."""
        self.network = network
        self.lengths = np.array([edge.length for edge in network.edges])
        self._intervals = np.ceil(self.lengths / _SAMPLE_SPACING).astype(np.intp)
        self._firsts = np.cumsum(self._intervals + 1) - (self._intervals + 1)
        known: dict[object, Floats] = like._by_alignment() if like else {}
        poses = {
            edge.alignment: edge.poses(np.linspace(0, edge.length, count + 1), cant_ramp=_CANT_RAMP)
            for edge, count in zip(network.edges, self._intervals, strict=True)
            if edge.alignment not in known
        }
        if like:
            origin = like._origin
        elif origin is None:
            position = np.concatenate([pose.position for pose in poses.values()])
            middle = (position.min(axis=0) + position.max(axis=0)) / 2
            origin = position[np.linalg.norm(position - middle, axis=1).argmin()]
        frame = EnuFrame.at(origin)
        self._origin: Floats = frame.origin
        self._axes = _EAST_UP_SOUTH @ frame.axes
        self.earth_radius = float(np.linalg.norm(frame.origin))
        for alignment, (position, forward, right, up) in poses.items():
            columns = np.stack([right, up, -forward, position - self._origin], axis=-1)
            known[alignment] = self._axes @ columns
        self._samples = np.concatenate([known[edge.alignment] for edge in network.edges])

    @classmethod
    def of(cls, network: Network, line: LineSpec | None) -> "Site":
        """About the line's anchor if it has one near its track, so that edits do not shift it."""
        if line is None or line.anchor is None:
            return cls(network)
        origin = to_ecef(line.anchor.lat, line.anchor.lon, line.anchor.height + line.geoid_offset)
        nearest = min(math.dist(origin, edge.alignment.frame.origin) for edge in network.edges)
        return cls(network, origin if nearest < _FARTHEST_ANCHOR else None)

    def _by_alignment(self) -> dict[object, Floats]:
        parts = np.split(self._samples, self._firsts[1:])
        return {edge.alignment: part for edge, part in zip(self.network.edges, parts, strict=True)}

    def centre_line(self, edge: int) -> Floats:
        """Evenly spaced positions from its start to its end, at most 2 m apart."""
        first = self._firsts[edge]
        return np.asarray(self._samples[first : first + self._intervals[edge] + 1, :, 3])

    def from_ecef(self, ecef: ArrayLike) -> Floats:
        return np.asarray((np.asarray(ecef) - self._origin) @ self._axes.T)

    def to_ecef(self, position: ArrayLike) -> Floats:
        return np.asarray(np.asarray(position) @ self._axes + self._origin)

    def latitude_and_longitude(self, position: ArrayLike) -> tuple[float, float]:
        latitude, longitude, _ = to_geodetic(self.to_ecef(position))
        return float(latitude), float(longitude)

    def drop(self, x: Floats, z: Floats) -> Floats:
        """How far level ground has fallen below the XZ plane there."""
        return (x * x + z * z) / (2 * self.earth_radius)

    def frames(self, edges: ArrayLike, s: ArrayLike, directions: ArrayLike = 1) -> Floats:
        """`(n, 4, 4)` matrices that put a model on the rail head, with −Z along its direction."""
        edge, along, way = np.broadcast_arrays(edges, np.atleast_1d(s), directions)
        intervals = self._intervals[edge]
        place = along / self.lengths[edge] * intervals
        interval = np.minimum(np.maximum(place.astype(np.intp), 0), intervals - 1)
        sample = self._firsts[edge] + interval
        before, after = self._samples[sample], self._samples[sample + 1]
        frames = np.zeros((len(edge), 4, 4))
        frames[:, :3] = before + (after - before) * (place - interval)[:, None, None]
        frames[:, :3, 0:3:2] *= way[:, None, None]
        frames[:, 3, 3] = 1.0
        return frames

    def roughly(self, edges: NDArray[np.intp], s: Floats) -> Floats:
        """Positions within 2 m of those of `frames`, for a fraction of the cost."""
        share = np.minimum(np.maximum(s / self.lengths[edges], 0.0), 1.0)
        samples = self._firsts[edges] + (share * self._intervals[edges]).astype(np.intp)
        return np.asarray(self._samples[samples, :, 3])

    def frame_at(self, position: TrackPosition) -> Floats:
        return np.asarray(self.frames(*position)[0])


def plumb(frames: Floats) -> Floats:
    """The same frames standing upright, without cant or grade."""
    upright = frames.copy()
    back = frames[..., :3, 2] * (1, 0, 1)
    back /= np.linalg.norm(back, axis=-1, keepdims=True)
    upright[..., :3, 0], upright[..., :3, 1], upright[..., :3, 2] = np.cross(_UP, back), _UP, back
    return upright
