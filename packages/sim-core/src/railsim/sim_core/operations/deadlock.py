"""Whether trains can all still get where they are going.

A train is reduced to the places where it can be made to wait. If the signaller only ever moves
from a state in which all can finish to another such state, there is no deadlock: the first move of
the order that was found is always allowed, and every move shortens some train's journey.
"""

from collections.abc import Iterable
from functools import lru_cache
from typing import Final, NamedTuple

Edges = frozenset[int]

# A search that has tried so many states gives up, and counts as having found no order.
_MOST_STATES: Final = 20_000


class Prospect(NamedTuple):
    """A train at the end of its present authority."""

    stands_on: Edges
    #: For each further move: what must be free, and where the train then stands.
    moves: tuple[tuple[Edges, Edges], ...]

    def after(self, count: int) -> "Prospect":
        return Prospect(self.moves[count - 1][1], self.moves[count:])

    def up_to(self, obstacles: Edges) -> "Prospect":
        """Without the moves that something which will never move makes impossible."""
        blocked = (n for n, (needs, _) in enumerate(self.moves) if needs & obstacles)
        return Prospect(self.stands_on, self.moves[: next(blocked, len(self.moves))])

    @property
    def needs(self) -> Edges:
        return _union(needs for needs, _ in self.moves)


_State = tuple[Prospect, ...]


def _union(sets: Iterable[Edges]) -> Edges:
    return frozenset().union(*sets)


@lru_cache(maxsize=256)
def can_all_finish(trains: _State) -> bool:
    """Whether there is an order of moves that takes every train to the end of its journey."""
    waiting, seen = [trains], set[_State]()
    while waiting and len(seen) < _MOST_STATES:
        state = _without_the_harmless(waiting.pop())
        if not any(train.moves for train in state):
            return True
        if state in seen:
            continue
        seen.add(state)
        for index, train in enumerate(state):
            before, behind = state[:index], state[index + 1 :]
            if train.moves and not any(
                train.moves[0][0] & other.stands_on for other in (*before, *behind)
            ):
                waiting.append((*before, train.after(1), *behind))
    return False


def _without_the_harmless(state: _State) -> _State:
    """A train that can run to its end now, and is in nobody's way there, may as well do so."""
    for index, train in enumerate(state):
        others = (*state[:index], *state[index + 1 :])
        needs, ends_on = train.needs, train.moves[-1][1] if train.moves else train.stands_on
        if not any(needs & other.stands_on or ends_on & other.needs for other in others):
            return _without_the_harmless(others)
    return state
