"""Ways through the track, however the switches lie."""

import heapq
from collections.abc import Callable, Iterator
from functools import lru_cache, partial
from typing import TYPE_CHECKING, Final
from weakref import WeakKeyDictionary

from railsim.sim_core.formation import track_behind
from railsim.sim_core.signalling import Railway
from railsim.sim_core.signalling.outlook import leading_end
from railsim.track_model import EdgeEnd, Network, Switches, SwitchPosition, TrackPosition

if TYPE_CHECKING:
    from railsim.sim_core.simulation import Simulation
    from railsim.sim_core.views.train import Train

#: An edge and the direction in which it is run over.
Way = tuple[int, int]

# Metres added for each diverging switch, so that a train keeps to the main track.
_DIVERGING_COST: Final = 200.0


# Weak, so that a line which has been left or rebuilt does not stay in memory.
_searches: WeakKeyDictionary[Railway, Callable[[Way, int], tuple[Way, ...]]] = WeakKeyDictionary()


def _ways_to(railway: Railway, start: Way, goal: int) -> tuple[Way, ...]:
    if railway not in _searches:
        _searches[railway] = lru_cache(maxsize=4096)(partial(_search, railway.network))
    return _searches[railway](start, goal)


def _search(network: Network, start: Way, goal: int) -> tuple[Way, ...]:
    """The shortest run from the far end of `start` onto the edge `goal`; empty if there is none."""
    queue: list[tuple[float, tuple[Way, ...]]] = [(0.0, ())]
    seen: set[Way] = set()
    while queue:
        cost, ways = heapq.heappop(queue)
        edge, direction = last = ways[-1] if ways else start
        if ways and edge == goal:
            return ways
        if last in seen:
            continue
        seen.add(last)
        for entered, needed in network.branches(EdgeEnd(edge, direction > 0)):
            added = network.edges[entered.edge].length + _DIVERGING_COST * (needed or 0)
            way = (entered.edge, -1 if entered.at_end else 1)
            heapq.heappush(queue, (cost + added, (*ways, way)))
    return ()


class Path:
    """Whole edges in the order of a run. Offsets are metres ahead of where the train leads now."""

    def __init__(self, railway: Railway, ways: list[Way], first_offset: float) -> None:
        self._railway, self._network = railway, railway.network
        self.ways: list[Way] = []
        #: Where each edge begins, and last where the path ends.
        self._offsets = [first_offset]
        for way in ways:
            self._append(way)

    @classmethod
    def behind(
        cls, railway: Railway, leading: TrackPosition, length: float, switches: Switches
    ) -> "Path":
        """The track under a train, to be extended by `reach`."""
        body, _ = track_behind(railway.network, switches, leading, length)
        last = body[-1]
        far_end = railway.network.edges[last.edge].length if last.direction > 0 else 0.0
        ways = [(stretch.edge, -stretch.direction) for stretch in reversed(body)]
        return cls(railway, ways, -last.distance_to(far_end))

    @classmethod
    def under(cls, simulation: "Simulation", train: "Train", heading: int) -> "Path":
        """`heading` is +1 towards vehicle 0."""
        leading, switches = leading_end(train, heading), simulation.interlocking.switches
        return cls.behind(simulation.railway, leading, train.length, switches)

    @property
    def first_offset(self) -> float:
        return self._offsets[0]

    @property
    def last_offset(self) -> float:
        return self._offsets[-1]

    def part(self, start: float, end: float) -> "Path":
        """Its edges between two offsets, which stay as they are."""
        indices = self._indices(start, end) or [len(self.ways) - 1]
        return Path(self._railway, [self.ways[n] for n in indices], self._offsets[indices[0]])

    def _append(self, way: Way) -> None:
        self.ways.append(way)
        self._offsets.append(self._offsets[-1] + self._network.edges[way[0]].length)

    def _offset(self, index: int, s: float) -> float:
        forward = self.ways[index][1] > 0
        return self._offsets[index] + s if forward else self._offsets[index + 1] - s

    def find(self, edge: int, s: float, after: float) -> float | None:
        """The offset of a place that the path passes at or beyond `after`."""
        offsets = (self._offset(n, s) for n, way in enumerate(self.ways) if way[0] == edge)
        return next((offset for offset in offsets if offset >= after), None)

    def reach(self, edge: int, s: float, after: float) -> float | None:
        """As `find`, but the path is extended to the place if a train can run there."""
        if self.find(edge, s, after) is None:
            for way in _ways_to(self._railway, self.ways[-1], edge):
                self._append(way)
        return self.find(edge, s, after)

    def extend_to(self, offset: float) -> None:
        """Straight on, as far as there is track."""
        while self._offsets[-1] < offset:
            edge, direction = self.ways[-1]
            if not (branches := self._network.branches(EdgeEnd(edge, direction > 0))):
                return
            entered = branches[0][0]
            self._append((entered.edge, -1 if entered.at_end else 1))

    def _indices(self, start: float, end: float) -> list[int]:
        offsets = self._offsets
        return [n for n in range(len(self.ways)) if offsets[n + 1] > start and offsets[n] <= end]

    def covering(self, start: float, end: float) -> list[Way]:
        return [self.ways[index] for index in self._indices(start, end)]

    def entered(self, start: float, end: float) -> list[Way]:
        """Those that begin between two offsets."""
        return [way for way, at in zip(self.ways, self._offsets, strict=False) if start < at <= end]

    def position(self, offset: float) -> TrackPosition:
        offset = min(max(offset, self._offsets[0]), self._offsets[-1] - 1e-6)
        index = self._indices(offset, offset)[0]
        edge, direction = self.ways[index]
        s = offset - self._offsets[index] if direction > 0 else self._offsets[index + 1] - offset
        return TrackPosition(edge, min(s, self._network.edges[edge].length), direction)

    def turned(self, leading: float, length: float) -> "Path":
        """The way back for a train whose leading end stands at that offset. Offsets run on."""
        indices = self._indices(leading - length, leading) or [len(self.ways) - 1]
        ways = [(self.ways[n][0], -self.ways[n][1]) for n in reversed(indices)]
        return Path(self._railway, ways, 2 * leading - length - self._offsets[indices[-1] + 1])

    def switches(self, start: float, end: float) -> list[tuple[int, SwitchPosition]]:
        """Those between two offsets, as they must lie."""
        needs = []
        for index, (edge, direction) in enumerate(self.ways[:-1]):
            if start < self._offsets[index + 1] <= end:
                left, (onto, sense) = EdgeEnd(edge, direction > 0), self.ways[index + 1]
                position = dict(self._network.branches(left))[EdgeEnd(onto, sense < 0)]
                if position is not None:
                    needs.append((self._network.node_at(left), position))
        return needs

    def signals(self, start: float, end: float) -> Iterator[tuple[float, int]]:
        """The offset and index of each that faces the train between two offsets, in order."""
        network = self._network
        for index in self._indices(start, end):
            edge, direction = self.ways[index]
            for number in network.devices_on(edge)[::direction]:
                device = network.devices[number]
                offset = self._offset(index, device.s)
                if start < offset <= end and device.facing.applies_to(direction):
                    yield from ((offset, each) for each in self._railway.signals_at.get(number, ()))
