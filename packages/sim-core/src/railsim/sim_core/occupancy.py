"""Which edges each train is on, kept from the events of its two ends."""

from collections import Counter
from collections.abc import Iterable, Iterator

from railsim.sim_core.events import EventKind


class Occupancy:
    """An edge is counted twice for a train that is long enough to be on it twice."""

    def __init__(self) -> None:
        self._edges: dict[int, Counter[int]] = {}
        self._trains: dict[int, set[int]] = {}

    def edges_under(self, train: int) -> tuple[int, ...]:
        return tuple(sorted(self._edges.get(train, ())))

    def trains_on(self, edge: int) -> list[int]:
        return sorted(self._trains.get(edge, ()))

    def count(self, edge: int) -> int:
        return len(self._trains.get(edge, ()))

    def enter(self, train: int, edge: int) -> None:
        self._edges.setdefault(train, Counter())[edge] += 1
        self._trains.setdefault(edge, set()).add(train)

    def leave(self, train: int, edge: int) -> None:
        under = self._edges.get(train, Counter())
        if under[edge] > 1:
            under[edge] -= 1
        elif under.pop(edge, 0):
            self._trains[edge].remove(train)

    def changes(self, train: int, edges: Iterable[int]) -> Iterator[tuple[EventKind, int]]:
        """The events that would put a train on exactly these edges."""
        after, before = Counter(edges), self._edges.get(train, Counter()).copy()
        yield from ((EventKind.EdgeEntered, edge) for edge in sorted((after - before).elements()))
        yield from ((EventKind.EdgeLeft, edge) for edge in sorted((before - after).elements()))

    def snapshot(self) -> list[list[int]]:
        pairs = ([train, edge] for train, under in self._edges.items() for edge in under.elements())
        return sorted(pairs)

    def restore(self, data: list[list[int]]) -> None:
        self._edges, self._trains = {}, {}
        for train, edge in data:
            self.enter(train, edge)
