"""Where an edge lies in the world.

An edge is laid out in the tangent frame of its own start, and sinks with the Earth's curvature so
that level track stays level. The plan is integrated once, to knots; a position is then one short
Gauss-Legendre step from the knot before it.
"""

import math
from bisect import bisect_right
from collections.abc import Sequence
from types import ModuleType
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from railsim.schema import InputError
from railsim.track_model.profiles import RAIL_SPACING, Piece
from railsim.world_coords import EnuFrame, Floats

_MOST_TURN_PER_KNOT = 0.1
_MOST_KNOTS = 50_000
# Four-point Gauss-Legendre rule on 0…1, as (position, weight).
_QUADRATURE = (
    (0.06943184420297371, 0.17392742256872693),
    (0.33000947820757187, 0.32607257743127307),
    (0.66999052179242813, 0.32607257743127307),
    (0.93056815579702629, 0.17392742256872693),
)


class Pose(NamedTuple):
    """Top of rail on the centre line in ECEF, with unit axes that follow grade and cant.

    Each is of shape `(3,)` for one position and `(n, 3)` for many.
    """

    position: Floats
    forward: Floats
    right: Floats
    up: Floats

    def reversed(self) -> "Pose":
        """The same place, looking the other way."""
        return Pose(self.position, -self.forward, -self.right, self.up)


class _Knot(NamedTuple):
    s: float
    east: float
    north: float
    rise: float
    angle: float
    curvature: float
    curvature_rate: float
    grade: float
    cant: float


class Alignment:
    """The line in space of consecutive pieces, from `frame` at the plan angle `angle`."""

    def __init__(self, frame: EnuFrame, angle: float, pieces: Sequence[Piece]) -> None:
        self.frame = frame
        self.length = pieces[-1].end
        self._earth_radius = float(np.linalg.norm(frame.origin))
        self._knots: list[_Knot] = []
        east = north = rise = 0.0
        for piece in pieces:
            length = piece.end - piece.start
            sharpest = abs(piece.curvature) + abs(piece.curvature_rate) * length
            count = int(sharpest * length / _MOST_TURN_PER_KNOT) + 1
            if len(self._knots) + count > _MOST_KNOTS + len(pieces):
                raise InputError("it winds through hundreds of circles: check `k0` and `dk`")
            step = length / count
            for number in range(count):
                curvature = piece.curvature + piece.curvature_rate * step * number
                knot = _Knot(
                    piece.start + step * number,
                    *(east, north, rise, angle),
                    *(curvature, piece.curvature_rate, piece.grade, piece.cant),
                )
                self._knots.append(knot)
                east, north, rise, angle = _integrate(math, knot, step)
        #: Counter-clockwise from east, in this alignment's frame.
        self.end_angle = angle
        self._knot_positions = [knot.s for knot in self._knots]
        self._columns = np.array(self._knots).T

    def pose(self, s: float, cant_ramp: float) -> Pose:
        """One pose, without numpy's overhead per operation."""
        knot = self._knots[max(bisect_right(self._knot_positions, s) - 1, 0)]
        cant = float(self._ramped_cant(s, cant_ramp)) if cant_ramp else knot.cant
        vectors = np.array(self._local_pose(math, knot, s, cant)) @ self.frame.axes
        return Pose(vectors[0] + self.frame.origin, vectors[1], vectors[2], vectors[3])

    def poses(self, positions: ArrayLike, cant_ramp: float) -> Pose:
        s = np.asarray(positions, dtype=np.float64)
        numbers = np.maximum(np.searchsorted(self._columns[0], s, side="right") - 1, 0)
        knots = _Knot(*self._columns[:, numbers])
        cant = self._ramped_cant(s, cant_ramp) if cant_ramp else knots.cant
        local = np.array(self._local_pose(np, knots, s, cant))
        vectors = np.moveaxis(local, 1, -1) @ self.frame.axes
        return Pose(vectors[0] + self.frame.origin, vectors[1], vectors[2], vectors[3])

    def _ramped_cant(self, s: Floats | float, ramp: float) -> Floats:
        """The mean cant over `ramp` metres about `s`; the cant at each end holds beyond it."""
        columns = _Knot(*self._columns)
        bounds = np.concatenate(([-ramp], self._columns[0, 1:], [self.length + ramp]))
        integral = np.concatenate(([0.0], np.cumsum(np.diff(bounds) * columns.cant)))
        ahead = np.interp(s + ramp / 2, bounds, integral)
        return np.asarray((ahead - np.interp(s - ramp / 2, bounds, integral)) / ramp)

    def _local_pose(self, maths: ModuleType, knot: _Knot, s: Any, cant: Any) -> list[list[Any]]:
        """Position, forward, right and up in the frame; `maths` is `math` or `numpy`."""
        east, north, rise, angle = _integrate(maths, knot, s - knot.s)
        cosine, sine = maths.cos(angle), maths.sin(angle)
        lean_east, lean_north = east / self._earth_radius, north / self._earth_radius
        position = [east, north, rise - (east * lean_east + north * lean_north) / 2]
        slope = knot.grade - (lean_east * cosine + lean_north * sine)
        forward = _normalised([cosine, sine, slope])
        right = _normalised(_cross(forward, [lean_east, lean_north, 1.0]))
        up = _cross(right, forward)
        roll_sine = cant / RAIL_SPACING
        roll_cosine = (1 - roll_sine**2) ** 0.5
        return [
            position,
            forward,
            [r * roll_cosine + u * roll_sine for r, u in zip(right, up, strict=True)],
            [u * roll_cosine - r * roll_sine for r, u in zip(right, up, strict=True)],
        ]


def _integrate(maths: ModuleType, knot: _Knot, run: Any) -> tuple[Any, Any, Any, Any]:
    """East, north, rise and plan angle `run` metres after a knot."""
    east, north = knot.east, knot.north
    for share, weight in _QUADRATURE:
        part = run * share
        angle = knot.angle + part * (knot.curvature + knot.curvature_rate * part / 2)
        east = east + run * weight * maths.cos(angle)
        north = north + run * weight * maths.sin(angle)
    angle = knot.angle + run * (knot.curvature + knot.curvature_rate * run / 2)
    return east, north, knot.rise + knot.grade * run, angle


def _cross(a: list[Any], b: list[Any]) -> list[Any]:
    return [a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]]


def _normalised(vector: list[Any]) -> list[Any]:
    x, y, z = vector
    length = (x * x + y * y + z * z) ** 0.5
    return [x / length, y / length, z / length]
