"""All that the player has built, as one immutable value. Undo goes back to an earlier one."""

from enum import IntEnum
from typing import Annotated, Final

import msgspec

from railsim.track_model import EdgeSpec, NodeSpec

# Far beyond what can be built. A file's NaN and infinity fail these bounds too.
_Coordinate = Annotated[float, msgspec.Meta(ge=-2e7, le=2e7)]
_Angle = Annotated[float, msgspec.Meta(ge=-1e6, le=1e6)]

Point = tuple[_Coordinate, _Coordinate]
"""Metres east and north."""

PLATFORM_LENGTH: Final = 200.0


class Cargo(IntEnum):
    Ore = 0
    Coal = 1
    Goods = 2


class Kind(IntEnum):
    Mine = 0
    Loader = 1
    Unloader = 2
    Works = 3
    Town = 4

    @property
    def radius(self) -> float:
        """Of the ground that it takes."""
        return (26.0, 7.0, 7.0, 44.0, 135.0)[self]


class Mark(msgspec.Struct, frozen=True):
    """A place and a way of looking, which outlast the numbering of edges."""

    point: Point
    #: Radians anticlockwise from east.
    heading: _Angle


class Station(msgspec.Struct, frozen=True):
    name: str
    middle: Mark


class Plant(msgspec.Struct, frozen=True):
    """A building. A town becomes one when a belt first leads to it."""

    id: int
    kind: Kind
    mark: Mark
    #: What a mine digs.
    cargo: Cargo | None = None
    name: str = ""


class Belt(msgspec.Struct, frozen=True):
    id: int
    source: int
    target: int
    points: tuple[Point, ...]


class Blueprint(msgspec.Struct, frozen=True):
    """Each node of the track is a control point. Signals cut it further only in a `Layout`."""

    nodes: tuple[NodeSpec, ...] = ()
    edges: tuple[EdgeSpec, ...] = ()
    stations: tuple[Station, ...] = ()
    signals: tuple[Mark, ...] = ()
    plants: tuple[Plant, ...] = ()
    belts: tuple[Belt, ...] = ()
    next_id: int = 1

    @property
    def railway(self) -> object:
        """It compares equal for as long as trains would notice no difference."""
        return self.nodes, self.edges, self.stations, self.signals
