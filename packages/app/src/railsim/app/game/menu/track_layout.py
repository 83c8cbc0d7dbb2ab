"""Two ways to lay a network flat: as it lies on the ground, and as a signaller's diagram."""

from collections import defaultdict, deque
from dataclasses import dataclass

import numpy as np

from railsim.content.terrain import Site
from railsim.track_model import EdgeEnd, Network, SwitchPosition, TrackPosition
from railsim.world_coords import Floats

_METRES_A_POINT = 15.0
_SLANT_LENGTH = 60.0
# Edges of one lane may overlap by this much, since parallel tracks differ a little in length.
_TOLERATED_OVERLAP = 12.0


@dataclass(frozen=True)
class Layout:
    """For each edge, points to the right and down, and the `s` of each.

    In a diagram the second coordinate counts lanes, not metres.
    """

    stations: list[Floats]
    points: list[Floats]
    is_diagram: bool = False

    def at(self, edge: int, s: float) -> Floats:
        stations, points = self.stations[edge], self.points[edge]
        return np.array(
            [np.interp(s, stations, points[:, 0]), np.interp(s, stations, points[:, 1])]
        )

    def between(self, edge: int, start: float, end: float) -> Floats:
        stations, (low, high) = self.stations[edge], sorted((start, end))
        inner = self.points[edge][(stations > low) & (stations < high)]
        return np.vstack([self.at(edge, low), inner, self.at(edge, high)])

    def ahead_of(self, position: TrackPosition) -> tuple[Floats, Floats]:
        """Two points close by, the second further in the position's direction."""
        behind, ahead = (position.s + way * position.direction for way in (-1.0, 1.0))
        return self.at(position.edge, behind), self.at(position.edge, ahead)


def geographic(network: Network, *, points_an_edge: int = 200) -> Layout:
    """North is up."""
    site, stations, points = Site(network), [], []
    for edge in network.edges:
        count = min(int(edge.length / _METRES_A_POINT) + 2, points_an_edge)
        stations.append(np.linspace(0.0, edge.length, count))
        points.append(site.from_ecef(edge.poses(stations[-1]).position)[:, ::2])
    return Layout(stations, points)


def diagram(network: Network) -> Layout:
    """Distance runs to the right, and each track has a lane of its own."""
    lanes = _Lanes(network)
    node_places: dict[int, tuple[float, float]] = {}
    for index in lanes.order:
        for at_end in (False, True):
            node = network.node_at(EdgeEnd(index, at_end))
            # A switch lies on its through track, which is that of its root.
            if node not in node_places or len(network.branches(EdgeEnd(index, at_end))) > 1:
                node_places[node] = lanes.ends[index][at_end], lanes.lanes[index]
    stations, points = [], []
    for index, edge in enumerate(network.edges):
        first, last = (node_places[network.node_at(EdgeEnd(index, end))] for end in (False, True))
        slant, lane = min(_SLANT_LENGTH, edge.length * 0.45), lanes.lanes[index]
        stations.append(np.array([0.0, slant, edge.length - slant, edge.length]))
        across = first[0] + (last[0] - first[0]) * stations[-1] / edge.length
        points.append(np.column_stack([across, (first[1], lane, lane, last[1])]))
    return Layout(stations, points, is_diagram=True)


class _Lanes:
    """Follows each through track to its ends before it turns to the branches."""

    def __init__(self, network: Network) -> None:
        self._network = network
        self.ends: dict[int, tuple[float, float]] = {}
        self.lanes: dict[int, int] = {}
        self._taken: defaultdict[int, list[tuple[float, float]]] = defaultdict(list)
        for root in range(len(network.edges)):
            if root not in self.ends:
                self._spread_from(root)
        self.order = list(self.lanes)

    def _spread_from(self, root: int) -> None:
        waiting = deque([(EdgeEnd(root, False), 0.0, 1, max(self._taken, default=-2) + 2, 1)])
        while waiting:
            entered, x, way, lane, side = waiting.popleft()
            if entered.edge in self.ends:
                continue
            track = self._follow(entered, x, way)
            if entered == (root, False):
                track += self._follow(self._through(entered), x, -way)
            places = [place for edge in track for place in self.ends[edge]]
            low, high = min(places), max(places)
            while any(
                min(high, b) - max(low, a) > _TOLERATED_OVERLAP for a, b in self._taken[lane]
            ):
                lane += side
            self._taken[lane].append((low, high))
            for edge in track:
                self.lanes[edge] = lane
                for at_end in (False, True):
                    here, there = self.ends[edge][at_end], self.ends[edge][not at_end]
                    onward = 1 if here > there else -1
                    for branch, _ in self._network.branches(EdgeEnd(edge, at_end)):
                        aside = onward * self._side_of(EdgeEnd(edge, at_end), branch)
                        waiting.append((branch, here, onward, lane + aside, aside))

    def _through(self, end: EdgeEnd) -> EdgeEnd | None:
        ways = self._network.branches(end)
        return next((way for way, needs in ways if needs != SwitchPosition.Diverging), None)

    def _follow(self, entered: EdgeEnd | None, x: float, way: int) -> list[int]:
        track = []
        while entered is not None and entered.edge not in self.ends:
            far = x + way * self._network.edges[entered.edge].length
            self.ends[entered.edge] = (far, x) if entered.at_end else (x, far)
            track.append(entered.edge)
            entered, x = self._through(EdgeEnd(entered.edge, not entered.at_end)), far
        return track

    def _side_of(self, left_by: EdgeEnd, branch: EdgeEnd) -> int:
        """+1 if the branch goes off to the right of the through track."""
        network, through = self._network, self._through(left_by)
        if through is None or through == branch:
            return 1
        reach = min(40.0, *(network.edges[end.edge].length for end in (through, branch)))
        straight, turned = (
            network.pose(network.advance(network.entering(end), reach, {}))
            for end in (through, branch)
        )
        return 1 if (turned.position - straight.position) @ straight.right > 0 else -1
