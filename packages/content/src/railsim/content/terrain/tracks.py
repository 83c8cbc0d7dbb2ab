"""Where the track runs and what carries it, indexed so that a query costs the same on any line."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from enum import IntEnum
from itertools import groupby, pairwise, product
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from railsim.content.scenery import Structure, StructureKind
from railsim.content.terrain.grid import TILE_SIZE, by_tile
from railsim.content.terrain.site import Site
from railsim.world_coords import Floats

FORMATION_DEPTH = 0.696
"""The ground beside a track lies this far below the rail head."""
REACH = 96.0
"""A track has no effect on ground that is farther away."""
_CHORD_LENGTH = 16.0
_CLUSTER = 64.0
# Files round their figures: a structure that ends this close to its edge's end reaches it.
_SNAP = 0.25


class Course(IntEnum):
    """How a stretch of track relates to the ground. `Bare` track has no formation."""

    Open = 0
    Bare = 1
    Bridge = 2
    Tunnel = 3


class Stretch(NamedTuple):
    start: float
    end: float
    course: Course


class Passing(NamedTuple):
    """`distance` and the Y of the `formation` are matrices: chords by the points in `rows`."""

    course: int
    rows: NDArray[np.intp]
    distance: Floats
    formation: Floats


class Tracks:
    """`stretches` covers each edge without gaps; `crossings` are the level crossings."""

    def __init__(self, site: Site, structures: Iterable[Structure] = ()) -> None:
        on_edge: defaultdict[int, list[Structure]] = defaultdict(list)
        self.crossings: list[Structure] = []
        for structure in structures:
            if structure.kind != StructureKind.LevelCrossing:
                on_edge[structure.edge].append(structure)
            elif structure.edge < len(site.lengths):
                self.crossings.append(structure)
        self.stretches = [
            _stretches(edge.length, Course.Open if edge.formation else Course.Bare, on_edge[index])
            for index, edge in enumerate(site.network.edges)
        ]
        rows = [(index, *each) for index, own in enumerate(self.stretches) for each in own]
        edges, starts, ends, courses = map(np.array, zip(*rows, strict=True))
        counts = ((ends - starts) / _CHORD_LENGTH).astype(np.intp) + 1
        self._edges, self._courses = edges.repeat(counts), courses.repeat(counts)
        numbers = np.arange(counts.sum()) - (counts.cumsum() - counts).repeat(counts)
        first, step = starts.repeat(counts), ((ends - starts) / counts).repeat(counts)
        self.starts, self._ends = (
            site.frames(self._edges, first + step * at)[:, [0, 2, 1], 3] - (0, 0, FORMATION_DEPTH)
            for at in (numbers, numbers + 1)
        )
        """X, Z and the formation's Y at the start of each chord."""
        self._in_tile = dict(by_tile(self.starts[:, :2]))

    def chords(self, course: Course) -> Floats:
        """X, Z and the formation's Y at both ends of each straight piece: `(n, 2, 3)`."""
        return np.asarray(np.stack([self.starts, self._ends], axis=1)[self._courses == course])

    def edges_between(self, low: Floats, high: Floats) -> list[int]:
        """Those that come into the box with these corners, or within a chord's length of it."""
        chords = self._between(low - _CHORD_LENGTH, high + _CHORD_LENGTH)
        return sorted(set(self._edges[chords].tolist()))

    def distance_to_square(self, corner: Floats, within: float) -> float:
        """From the nearest track to the tile with that corner; infinite beyond `within`."""
        chords = self._between(corner - within, corner + TILE_SIZE + within)
        gaps = np.abs(self.starts[chords, :2] - corner - TILE_SIZE / 2) - TILE_SIZE / 2
        return float(np.hypot(*np.maximum(gaps, 0).T).min(initial=np.inf))

    def heading_near(self, point: Floats) -> tuple[float, float]:
        """The X and Z of the way that the track runs where it comes nearest, of any length."""
        chord = np.abs(self.starts[:, :2] - point).sum(axis=1).argmin()
        east, south, _ = (self._ends[chord] - self.starts[chord]).tolist()
        return east, south

    def distance(
        self,
        points: Floats,
        within: float,
        courses: Collection[Course] = tuple(Course),
        *,
        but: int = -1,
    ) -> Floats:
        """To the nearest track of these courses that is not the edge `but`, up to `within`."""
        nearest = np.full(len(points), float(within))
        for course, rows, distance, _ in self.passing(points, within, but=but):
            if course in courses:
                nearest[rows] = np.minimum(nearest[rows], distance.min(axis=0))
        return nearest

    def passing(self, points: Floats, within: float = REACH, *, but: int = -1) -> Iterator[Passing]:
        """The track that comes `within` reach, once for each course and cluster of the points."""
        margin = within + _CHORD_LENGTH
        for _, members in by_tile(points):
            here = points[members]
            chords = self._between(here.min(axis=0) - margin, here.max(axis=0) + margin)
            chords = chords[self._edges[chords] != but]
            if not len(chords):
                continue
            starts = self.starts[chords, :2]
            for _, rows in by_tile(here, _CLUSTER):
                cluster = here[rows]
                low, high = cluster.min(axis=0) - margin, cluster.max(axis=0) + margin
                near = chords[((starts >= low) & (starts <= high)).all(axis=1)]
                for course in set(self._courses[near].tolist()):
                    distance, formation = self._measure(
                        cluster, near[self._courses[near] == course]
                    )
                    yield Passing(course, members[rows], np.minimum(distance, within), formation)

    def _measure(self, points: Floats, chords: NDArray[np.intp]) -> tuple[Floats, Floats]:
        start = self.starts[chords].T[..., None]
        run = self._ends[chords].T[..., None] - start
        east, south = points[:, 0] - start[0], points[:, 1] - start[1]
        length = np.maximum(np.hypot(run[0], run[1]), 1e-3)
        share = (east * run[0] + south * run[1]) / length**2
        # The grade goes on past a chord's ends, or it would cut into its neighbours.
        overrun = _CHORD_LENGTH / length
        formation = start[2] + share.clip(-overrun, 1 + overrun) * run[2]
        share = share.clip(0, 1)
        east, south = east - share * run[0], south - share * run[1]
        return np.sqrt(east * east + south * south), formation

    def _between(self, low: Floats, high: Floats) -> NDArray[np.intp]:
        spans = (range(int(low[n] // TILE_SIZE), int(high[n] // TILE_SIZE) + 1) for n in (0, 1))
        found = [self._in_tile[i, j] for i, j in product(*spans) if (i, j) in self._in_tile]
        chords = np.concatenate([np.zeros(0, np.intp), *found])
        places = self.starts[chords, :2]
        return np.asarray(chords[((places >= low) & (places <= high)).all(axis=1)])


def _stretches(length: float, usual: Course, structures: list[Structure]) -> list[Stretch]:
    """Where structures overlap, the first counts."""
    ends = {s for each in structures for s in (each.s, each.s + each.length)}
    cuts = [0.0]
    for s in sorted(ends):
        if cuts[-1] + _SNAP < s < length - _SNAP:
            cuts.append(s)

    def course(part: tuple[float, float]) -> Course:
        for each in structures:
            if each.s <= sum(part) / 2 <= each.s + each.length:
                return Course[each.kind.name]
        return usual

    runs = ((key, list(parts)) for key, parts in groupby(pairwise([*cuts, length]), course))
    return [Stretch(parts[0][0], parts[-1][1], key) for key, parts in runs]
