"""The compiled track: edges, how they connect, and movement along them."""

from bisect import bisect_right
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple, TypeAlias

from numpy.typing import ArrayLike

from railsim.track_model.devices import Device
from railsim.track_model.geometry import Alignment, Pose
from railsim.track_model.profiles import Piece
from railsim.track_model.spec import NodeSpec, Switch, SwitchPosition

#: Positions by node. A switch that is not in it lies straight.
Switches: TypeAlias = Mapping[int, SwitchPosition]


class TrackPosition(NamedTuple):
    """A place and a way of looking: `direction` is +1 along rising `s` and −1 against it."""

    edge: int
    s: float
    direction: int = 1

    def reversed(self) -> "TrackPosition":
        return TrackPosition(self.edge, self.s, -self.direction)


class EdgeEnd(NamedTuple):
    edge: int
    at_end: bool


class Stretch(NamedTuple):
    """The part of a walk on one edge, from `start` to `end`, after `offset` metres of the walk."""

    edge: int
    start: float
    end: float
    direction: int
    offset: float

    @property
    def length(self) -> float:
        return abs(self.end - self.start)

    def distance_to(self, s: float) -> float:
        """From the start of the walk."""
        return self.offset + (s - self.start) * self.direction


@dataclass(frozen=True, slots=True)
class Node:
    """`ends` are the edge ends that meet here; for a switch: root, straight, diverging."""

    spec: NodeSpec
    ends: tuple[EdgeEnd, ...]

    @property
    def is_switch(self) -> bool:
        return isinstance(self.spec, Switch)


class Edge:
    """A track between two nodes. `s` is the distance in plan from `start_node`."""

    def __init__(
        self,
        start_node: int,
        end_node: int,
        pieces: tuple[Piece, ...],
        alignment: Alignment,
        *,
        formation: bool,
    ) -> None:
        self.start_node = start_node
        self.end_node = end_node
        self.length = pieces[-1].end
        self.formation = formation
        self._pieces = pieces
        self._piece_starts = [piece.start for piece in pieces]
        #: Two edges with the same one lie in the same place and have the same pieces.
        self.alignment = alignment

    def pieces(self) -> tuple[Piece, ...]:
        """In order of `s`, without gaps."""
        return self._pieces

    def piece_at(self, s: float) -> Piece:
        return self._pieces[max(bisect_right(self._piece_starts, s) - 1, 0)]

    def pose(self, s: float, *, cant_ramp: float = 0.0) -> Pose:
        """Looking along rising `s`. Cant changes in steps, unless spread over `cant_ramp` m."""
        return self.alignment.pose(s, cant_ramp)

    def poses(self, s: ArrayLike, *, cant_ramp: float = 0.0) -> Pose:
        """`pose` for an array of positions."""
        return self.alignment.poses(s, cant_ramp)


class Network:
    """All track of a line, with the indices of its file. Made by `build_network`."""

    def __init__(
        self,
        nodes: Sequence[Node],
        edges: Sequence[Edge],
        devices: Sequence[Device],
        links: Mapping[EdgeEnd, Sequence[tuple[EdgeEnd, SwitchPosition | None]]],
    ) -> None:
        self.nodes = tuple(nodes)
        self.edges = tuple(edges)
        self.devices = tuple(devices)
        self._links = links
        on_edge: list[list[int]] = [[] for _ in edges]
        for index in sorted(range(len(devices)), key=lambda index: devices[index].s):
            on_edge[devices[index].edge].append(index)
        self._devices_on = tuple(tuple(indices) for indices in on_edge)

    def devices_on(self, edge: int) -> tuple[int, ...]:
        """Indices of the devices on an edge, in order of `s`."""
        return self._devices_on[edge]

    def node_at(self, end: EdgeEnd) -> int:
        edge = self.edges[end.edge]
        return edge.end_node if end.at_end else edge.start_node

    def branches(self, end: EdgeEnd) -> Sequence[tuple[EdgeEnd, SwitchPosition | None]]:
        """Every way on from `end`, each with the position that a switch there must have."""
        return self._links.get(end, ())

    def onward(self, end: EdgeEnd, switches: Switches) -> EdgeEnd | None:
        """The end by which the next edge is entered on leaving by `end`.

        `None` at a dead end, and at a switch that lies for its other leg.
        """
        for entered, needed in self._links.get(end, ()):
            if needed is None or needed == switches.get(self.node_at(end), SwitchPosition.Straight):
                return entered
        return None

    def entering(self, end: EdgeEnd) -> TrackPosition:
        """The position of something that has just come onto an edge by `end`."""
        if end.at_end:
            return TrackPosition(end.edge, self.edges[end.edge].length, -1)
        return TrackPosition(end.edge, 0.0, 1)

    def walk(
        self, position: TrackPosition, distance: float, switches: Switches
    ) -> Iterator[Stretch]:
        """The track for `distance` ≥ 0 metres ahead, edge by edge, or until it ends."""
        offset = 0.0
        while True:
            edge, s, direction = position
            far_end = self.edges[edge].length if direction > 0 else 0.0
            room = (far_end - s) * direction
            if offset + room >= distance:
                yield Stretch(edge, s, s + (distance - offset) * direction, direction, offset)
                return
            yield Stretch(edge, s, far_end, direction, offset)
            entered = self.onward(EdgeEnd(edge, direction > 0), switches)
            if entered is None:
                return
            offset += room
            position = self.entering(entered)

    def advance(
        self, position: TrackPosition, distance: float, switches: Switches
    ) -> TrackPosition:
        """The position `distance` ahead, or behind if negative. It stops where the track ends."""
        if distance < 0:
            return self.advance(position.reversed(), -distance, switches).reversed()
        *_, last = self.walk(position, distance, switches)
        return TrackPosition(last.edge, last.end, last.direction)

    def distance(
        self, start: TrackPosition, edge: int, s: float, switches: Switches, *, within: float
    ) -> float | None:
        """How far ahead of `start` a place is; `None` unless it is reached `within` metres."""
        for stretch in self.walk(start, within, switches):
            low, high = sorted((stretch.start, stretch.end))
            if stretch.edge == edge and low <= s <= high:
                return stretch.distance_to(s)
        return None

    def pose(self, position: TrackPosition, *, cant_ramp: float = 0.0) -> Pose:
        """Looking the way that the position does."""
        pose = self.edges[position.edge].pose(position.s, cant_ramp=cant_ramp)
        return pose if position.direction > 0 else pose.reversed()
