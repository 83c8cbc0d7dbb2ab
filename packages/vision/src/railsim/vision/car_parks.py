"""A car park is not looked for. It is where cars stand together."""

import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from scipy.cluster.hierarchy import DisjointSet
from scipy.spatial import KDTree

from railsim.vision.walk import Find

_NEIGHBOURS_WITHIN = 12.0  # m, from one row to the next across an aisle
_FEWEST_CARS = 4
_MARGIN = 0.6
# A rectangle around a thin or bent string of cars would pave what is not a car park.
_MOST_GROUND_A_CAR = 90.0  # m²


class CarPark(NamedTuple):
    """A rectangle, as the ends of its centre line along the rows, and its width."""

    start: tuple[float, float]
    end: tuple[float, float]
    width: float
    cars: int


def car_parks(cars: Sequence[Find]) -> Iterator[CarPark]:
    if not cars:
        return
    places = np.array([(car.east, car.north) for car in cars])
    clusters = DisjointSet(range(len(cars)))
    for pair in KDTree(places).query_pairs(_NEIGHBOURS_WITHIN):
        clusters.merge(*pair)
    for members in sorted(map(sorted, clusters.subsets())):
        if len(members) >= _FEWEST_CARS:
            park = _around([cars[member] for member in members])
            if math.dist(park.start, park.end) * park.width <= _MOST_GROUND_A_CAR * park.cars:
                yield park


def _around(cars: list[Find]) -> CarPark:
    """As complex numbers, east + i·north."""
    places = np.array([complex(car.east, car.north) for car in cars])
    along = np.exp(1j * np.radians([90 - car.heading_deg for car in cars]))
    halves = np.array([complex(car.length, car.width) / 2 for car in cars])
    corners = np.concatenate(
        [places + along * half for half in (halves, -halves, halves.conj(), -halves.conj())]
    )
    # Upright boxes tell no heading, and bays may be slanted, so the rows are found by trying.
    turns = np.exp(1j * np.radians(np.arange(0, 180, 0.5)))
    turned = corners / turns[:, None]
    lengths, widths = np.ptp(turned.real, axis=1), np.ptp(turned.imag, axis=1)
    best = np.where(lengths >= widths, lengths * widths, np.inf).argmin()
    side = (turned[best].imag.min() + turned[best].imag.max()) / 2
    start, end = (
        complex(reach, side) * complex(turns[best])
        for reach in (turned[best].real.min() - _MARGIN, turned[best].real.max() + _MARGIN)
    )
    width = float(widths[best]) + 2 * _MARGIN
    return CarPark((start.real, start.imag), (end.real, end.imag), width, len(cars))
