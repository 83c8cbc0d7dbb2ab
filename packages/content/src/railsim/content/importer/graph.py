"""The mapped rails as a graph, and the chains of them that trains can run along."""

import cmath
import heapq
import math
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import combinations, pairwise
from typing import Final, NamedTuple

from railsim.content.diagnostics import suggestion
from railsim.content.importer.osm import OsmData, Tags
from railsim.content.importer.plane import Plane
from railsim.schema import InputError

_SHARPEST_BEND: Final = math.radians(30)
_SHARPEST_BRANCH: Final = math.radians(60)
_SHARPEST_JOINT: Final = math.radians(90)  # with no other way to go, a bend is only bad mapping
_SAME_PLACE: Final = 0.05  # m
_BASELINE: Final = 12.0  # m over which the direction of a leg is taken
_WRONG_LINE_COST: Final = 1.02
_SIDING_COST: Final = 1.2
_ENDS_TRIED: Final = 16


class Leg(NamedTuple):
    """One piece of a way, as it leaves a node."""

    start: int
    end: int
    tags: Tags
    along: bool  # in the way's own direction


@dataclass(eq=False)
class Chain:
    """Legs that follow one another."""

    legs: list[Leg]
    index: int = 0
    #: For each end that is a switch's branch: the chain that runs through that switch.
    hosts: dict[bool, "Chain"] = field(default_factory=dict)

    @property
    def nodes(self) -> list[int]:
        return [self.legs[0].start, *(leg.end for leg in self.legs)]


def refs_of(tags: Tags) -> list[str]:
    return [ref.strip() for ref in tags.get("ref", "").split(";") if ref.strip()]


class TrackGraph:
    """`skipped` counts what was left out, by reason."""

    def __init__(self, data: OsmData, ref: str | None, skipped: Counter[str]) -> None:
        rails = [way for way in data.ways if way.tags.get("railway") == "rail"]
        if not any(node in data.places for way in rails for node in way.nodes):
            raise InputError("it holds no `railway=rail` way with its nodes")
        refs = Counter(each for way in rails for each in refs_of(way.tags))
        if ref is not None and ref not in refs:
            remedy = suggestion(ref, refs) or f"; it has {', '.join(list(refs)[:12]) or 'none'}"
            raise InputError(f"no track in it has the ref {ref}{remedy}")
        rails = [way for way in rails if ref is None or ref in refs_of(way.tags)]
        nodes = list(dict.fromkeys(n for way in rails for n in way.nodes if n in data.places))
        self.plane = Plane([data.places[node] for node in nodes])
        self.points = dict(
            zip(nodes, self.plane.points([data.places[n] for n in nodes]).tolist(), strict=True)
        )
        self.tags = {node: data.node_tags[node] for node in nodes if node in data.node_tags}
        self.legs: dict[int, list[Leg]] = defaultdict(list)
        self._skipped = skipped

        pairs = [(*pair, way.tags) for way in rails for pair in pairwise(way.nodes)]
        known = [(a, b, tags) for a, b, tags in pairs if a in self.points and b in self.points]
        skipped["pieces of track with a missing node"] += len(pairs) - len(known)
        self._same_as = self._merge_duplicates([(a, b) for a, b, _ in known])
        for a, b, tags in known:
            a, b = self.resolved(a), self.resolved(b)
            if a != b and all(leg.end != b for leg in self.legs[a]):
                self.legs[a].append(Leg(a, b, tags, True))
                self.legs[b].append(Leg(b, a, tags, False))
        if not self.legs:
            raise InputError("its `railway=rail` ways have no length")

    def _merge_duplicates(self, pairs: list[tuple[int, int]]) -> dict[int, int]:
        """Two nodes in a row at one place are one node, and so are two loose ends at one place."""
        self._same_as = {}
        degree = Counter(node for pair in pairs for node in pair)
        loose: dict[complex, int] = {}
        touching = [(loose.setdefault(self.points[n], n), n) for n in degree if degree[n] == 1]
        for pair in (*pairs, *touching):
            kept, other = map(self.resolved, pair)
            if kept != other and abs(self.points[kept] - self.points[other]) < _SAME_PLACE:
                self._same_as[other] = kept
                if other in self.tags:
                    self.tags[kept] = {**self.tags[other], **self.tags.get(kept, {})}
        return self._same_as

    def resolved(self, node: int) -> int:
        while node in self._same_as:
            node = self._same_as[node]
        return node

    def length(self, leg: Leg) -> float:
        return float(abs(self.points[leg.end] - self.points[leg.start]))

    def direction(self, leg: Leg) -> complex:
        """Over some metres, since the direction of a tiny way is only noise."""
        origin, far = self.points[leg.start], leg
        while abs(self.points[far.end] - origin) < _BASELINE:
            onward = [each for each in self.legs[far.end] if each.end != far.start]
            if len(onward) != 1 or onward[0].end == leg.start:
                break
            far = onward[0]
        return complex(self.points[far.end] - origin)

    def bend(self, one: Leg, other: Leg) -> float:
        """Of a train that comes in by one leg of a node and leaves by another."""
        return abs(cmath.phase(-self.direction(other) * self.direction(one).conjugate()))

    def _back(self, leg: Leg) -> Leg:
        return next(each for each in self.legs[leg.end] if each.end == leg.start)

    def strand(self, first: int | None, last: int | None) -> Chain:
        """The best run between two nodes. An end that is not given is the farthest one."""
        for node in (first, last):
            if node is not None and self.resolved(node) not in self.legs:
                raise InputError(f"node {node} is not on the chosen track")
        if first is None and last is not None:
            legs = self.strand(last, None).legs
            return Chain([self._back(leg) for leg in reversed(legs)])
        goal = None if last is None else self.resolved(last)
        starts = self._outermost_ends() if first is None else [self.resolved(first)]
        runs = [self._run(start, goal) for start in starts]
        best = max(runs, key=lambda legs: sum(map(self.length, legs)))
        if not best:
            raise InputError(f"no train can run from node {first} to node {last} without reversing")
        return Chain(best)

    def _outermost_ends(self) -> list[int]:
        ends = [node for node, legs in self.legs.items() if len(legs) == 1] or list(self.legs)
        turns = [cmath.rect(1, math.tau * n / _ENDS_TRIED) for n in range(_ENDS_TRIED)]
        outermost = [max(ends, key=lambda n: (self.points[n] * turn).real) for turn in turns]
        return ends if len(ends) <= 4 * _ENDS_TRIED else list(dict.fromkeys(outermost))

    def _cost(self, leg: Leg) -> float:
        wrong = "backward" if leg.along else "forward"
        cost = self.length(leg) * (_SIDING_COST if "service" in leg.tags else 1)
        return cost * (
            _WRONG_LINE_COST if leg.tags.get("railway:preferred_direction") == wrong else 1
        )

    def _run(self, start: int, goal: int | None) -> list[Leg]:
        came_by: dict[tuple[int, int], tuple[Leg, tuple[int, int] | None]] = {}
        reached: dict[int, tuple[int, int]] = {}
        waiting: list[tuple[float, int, Leg, tuple[int, int] | None]] = [
            (self._cost(leg), -number, leg, None) for number, leg in enumerate(self.legs[start], 1)
        ]
        heapq.heapify(waiting)
        pushed = 0
        while waiting and goal not in reached:
            cost, _, leg, before = heapq.heappop(waiting)
            if (key := (leg.start, leg.end)) in came_by:
                continue
            came_by[key] = leg, before
            reached.setdefault(leg.end, key)
            back, choices = self._back(leg), self.legs[leg.end]
            sharpest = _SHARPEST_JOINT if len(choices) == 2 else _SHARPEST_BEND
            for onward in choices:
                if onward is not back and self.bend(back, onward) <= sharpest:
                    pushed += 1
                    heapq.heappush(waiting, (cost + self._cost(onward), pushed, onward, key))
        step = reached.get(next(reversed(reached)) if goal is None else goal)
        legs = []
        while step is not None:
            leg, step = came_by[step]
            legs.append(leg)
        return legs[::-1]

    def network(self) -> list[Chain]:
        """All track. Each chain runs straight through its switches, and branches end on it."""
        through: dict[tuple[int, int], Leg] = {}
        for node in self.legs:
            for one, other in self._through_pairs(node):
                through[node, one.end], through[node, other.end] = other, one
        chains: list[Chain] = []
        taken: set[frozenset[int]] = set()
        every = [leg for legs in self.legs.values() for leg in legs]
        # Open ends first; what is left after them is rings, which are cut anywhere.
        for first in sorted(
            every, key=lambda leg: ((leg.start, leg.end) in through, not leg.along)
        ):
            legs: list[Leg] = []
            leg: Leg | None = first
            while leg is not None and frozenset(leg[:2]) not in taken:
                taken.add(frozenset(leg[:2]))
                legs.append(leg)
                leg = through.get((leg.end, leg.start))
            if legs:
                chains.append(Chain(legs))
        chains.sort(key=lambda chain: -sum(map(self.length, chain.legs)))
        passing = {node: chain for chain in reversed(chains) for node in chain.nodes[1:-1]}
        for index, chain in enumerate(chains):
            chain.index = index
            for at_end, leg in ((False, chain.legs[0]), (True, self._back(chain.legs[-1]))):
                others = [each for each in self.legs[leg.start] if each is not leg]
                if leg.start in passing and any(
                    self.bend(leg, o) <= _SHARPEST_BRANCH for o in others
                ):
                    chain.hosts[at_end] = passing[leg.start]
                elif others:
                    self._skipped["connections at too sharp an angle"] += 1
        return chains

    def _through_pairs(self, node: int) -> Iterator[tuple[Leg, Leg]]:
        """One pair at a joint or switch; as many as there are at a diamond crossing."""
        legs = list(self.legs[node])
        is_switch = self.tags.get(node, {}).get("railway") == "switch"

        def awkwardness(pair: tuple[Leg, Leg]) -> float:
            one, other = pair
            changes = sum(one.tags.get(key) != other.tags.get(key) for key in ("service", "ref"))
            return self.bend(one, other) + math.radians(1.5) * changes

        sharpest = _SHARPEST_JOINT if len(legs) == 2 else _SHARPEST_BRANCH
        while len(legs) >= 2:
            pair = min(combinations(legs, 2), key=awkwardness)
            if self.bend(*pair) > sharpest:
                return
            yield pair
            legs = [] if is_switch else [leg for leg in legs if leg not in pair]
