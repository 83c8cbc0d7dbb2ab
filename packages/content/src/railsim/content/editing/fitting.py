"""Makes an edge end exactly where it must.

An edge lies in the tangent plane of its own start, so the same segments end some millimetres
elsewhere once they start at another place or height. `fitted` takes that out again by changing
lengths and the heading a little. Radii stay as they are.
"""

import cmath
import math
from collections.abc import Callable, Collection, Iterable, Sequence
from typing import Any, TypeVar

import numpy as np
from msgspec.structs import replace

from railsim.content.editing.curves import Segments, end_of
from railsim.content.editing.places import EditError, Plane, length_of, network_of, pose_on
from railsim.content.line_spec import LineSpec
from railsim.i18n import translate
from railsim.track_model import (
    AreaSpec,
    Buffer,
    Continue,
    Edge,
    EdgeSpec,
    Geo,
    Segment,
    build_network,
)

Item = TypeVar("Item")
Steps = tuple[tuple[float, Item], ...]

PROFILES = ("grade", "cant", "speed", "track_type", "electrification")
ON_EDGES = ("devices", "objects", "buildings", "structures", "yards")
"""The lists whose items have an `edge` and an `s`."""

_CLOSE = 5e-5  # m
_WORST_KINK = math.radians(5e-3)
_CLOSE_TURN = math.radians(5e-4)
# What counts as equally bad: a miss, a kink, and a change of a segment's length.
_MISS, _KINK, _STRETCH = 1e-6, 2e-5, 0.05
_SEGMENTS_VARIED = 8


def with_item(line: LineSpec, items: str, index: int, item: object) -> LineSpec:
    """The line with one entry of a list replaced."""
    old = getattr(line, items)
    return replace(line, **{items: (*old[:index], item, *old[index + 1 :])})


def with_more(line: LineSpec, **lists: Iterable[object]) -> LineSpec:
    """The line with entries appended, as in `with_more(line, trees=[tree])`."""
    return replace(line, **{key: (*getattr(line, key), *more) for key, more in lists.items()})


def with_each(line: LineSpec, items: str, change: Callable[[Any], Any]) -> LineSpec:
    """The line with each entry changed, or left out for `None`. An untouched list stays itself."""
    old = getattr(line, items)
    new = tuple(item for item in map(change, old) if item is not None)
    return line if new == old else replace(line, **{items: new})


def value_at(steps: Sequence[tuple[float, Item]], s: float, default: Item) -> Item:
    ordered = sorted(steps, key=lambda step: step[0])
    first = ordered[0][1] if ordered else default
    return next((value for at, value in reversed(ordered) if at <= s), first)


def steps_between(steps: Steps[Item], start: float, end: float) -> Steps[Item]:
    """That part of a profile, counted from `start`."""
    if not steps:
        return ()
    inside = sorted(((s - start, v) for s, v in steps if start < s < end), key=lambda each: each[0])
    return (0.0, value_at(steps, start, steps[0][1])), *inside


def segments_between(segments: Segments, start: float, end: float) -> Segments:
    kept, s = [], 0.0
    for segment in segments:
        low, high = max(start, s), min(end, s + segment.len)
        if low == s and high == s + segment.len and segment.len:
            kept.append(segment)
        elif high - low > 1e-9:
            kept.append(Segment(high - low, segment.k0 + segment.dk * (low - s), segment.dk))
        s += segment.len
    return tuple(kept)


def pinned(line: LineSpec, edges: Collection[int]) -> LineSpec:
    """These edges, and those that continue them, start at a place of their own from now on."""
    network, loose = network_of(line), list(line.edges)
    for index, edge in enumerate(line.edges):
        if isinstance(edge.start, Continue) and (index in edges or edge.start.edge in edges):
            start = pose_on(network.edges[index], 0.0, line.geoid_offset)
            loose[index] = replace(edge, start=start)
    return line if tuple(loose) == line.edges else replace(line, edges=tuple(loose))


def graded_areas(line: LineSpec, edge: int) -> list[AreaSpec]:
    """The areas that override an edge's grade, as they would be if it were edge 0 and alone."""
    return [
        replace(area, spans=spans)
        for area in line.areas
        if area.grade is not None
        and (spans := tuple(replace(span, edge=0) for span in area.spans if span.edge == edge))
    ]


def laid_alone(edge: EdgeSpec, geoid_offset: float, areas: Sequence[AreaSpec] = ()) -> Edge:
    alone = replace(edge, from_=0, to=1)
    nodes = Buffer(), Buffer()
    return build_network(nodes, [alone], areas=areas, geoid_offset=geoid_offset).edges[0]


def free_length(length: float, areas: Sequence[AreaSpec]) -> float:
    """How much of an edge follows its own gradient, given its `graded_areas`."""
    covered = reached = 0.0
    for start, end in sorted((span.from_, span.to) for area in areas for span in area.spans):
        start, end = max(start, reached), min(end, length)
        if end > start:
            covered, reached = covered + end - start, end
    return length - covered


def _stretched(segments: Segments, changes: Iterable[tuple[int, float]]) -> Segments:
    changed = list(segments)
    for index, more in changes:
        old = segments[index]
        length = max(old.len + float(more), old.len / 2)
        changed[index] = Segment(length, old.k0, old.dk * old.len / length)
    return tuple(changed)


def _closer_in_plan(edge: EdgeSpec, start: Geo, miss: complex, kink: float) -> EdgeSpec:
    """One Gauss-Newton step. `miss` and `kink` are what the end lacks."""
    segments = edge.segments
    by_length = sorted(range(len(segments)), key=lambda index: -segments[index].len)
    varied = [index for index in by_length[:_SEGMENTS_VARIED] if segments[index].len > 0.5]
    (point, turn), step = end_of(segments), 1e-3
    effects = [(1j * point, 1.0)]
    for index in varied:
        moved, turned = end_of(_stretched(segments, [(index, step)]))
        effects.append(((moved - point) / step, (turned - turn) / step))
    rows = np.array([(by.real / _MISS, by.imag / _MISS, t / _KINK) for by, t in effects]).T
    reluctance = np.diag([1 / _KINK, *[1 / _STRETCH] * len(varied)])
    wanted = [miss.real / _MISS, miss.imag / _MISS, kink / _KINK, *[0.0] * len(effects)]
    swing, *changes = np.linalg.lstsq(np.vstack([rows, reluctance]), np.array(wanted))[0]
    return replace(
        edge,
        start=Geo(start.point, (start.heading_deg - math.degrees(swing)) % 360),
        segments=_stretched(segments, zip(varied, changes, strict=True)),
    )


def fitted(
    edge: EdgeSpec, target: Geo, geoid_offset: float, areas: Sequence[AreaSpec] = ()
) -> EdgeSpec:
    """The edge, ending at `target`. A difference in height is spread over its whole gradient."""
    asked = edge.start
    for attempt in range(10):
        assert isinstance(edge.start, Geo)
        start, laid = edge.start, laid_alone(edge, geoid_offset, areas)
        reached, plane = pose_on(laid, laid.length, geoid_offset), Plane(start, geoid_offset)
        climb, free = target.point.height - reached.point.height, free_length(laid.length, areas)
        if abs(climb) > 2 * _CLOSE and free >= 1.0:
            more = 1000 * climb / free
            steps = edge.grade or ((0.0, 0.0),)
            edge = replace(edge, grade=tuple((s, grade + more) for s, grade in steps))
            continue
        (here, heading), (there, wanted) = plane.pose(reached), plane.pose(target)
        kink = cmath.phase(cmath.rect(1, wanted - heading))
        if abs(there - here) < _CLOSE and (abs(kink) < _CLOSE_TURN or attempt > 2):
            assert isinstance(asked, Geo)
            swing = cmath.phase(cmath.rect(1, math.radians(start.heading_deg - asked.heading_deg)))
            if max(abs(kink), abs(swing)) < _WORST_KINK:
                return edge
            break
        edge = _closer_in_plan(edge, start, there - here, kink)
    raise EditError(translate("edit-no-way"))


def with_fitted(line: LineSpec, index: int, edge: EdgeSpec, target: Geo) -> LineSpec:
    """The line with that edge `fitted`, and all that stood at its very end still on it."""
    edge = fitted(edge, target, line.geoid_offset, graded_areas(line, index))
    return kept_on_edges(with_item(line, "edges", index, edge), {index})


def kept_on_edges(line: LineSpec, edges: Collection[int]) -> LineSpec:
    """What lies beyond the end of one of these edges is moved onto that end."""
    lengths = {edge: length_of(line, edge) for edge in edges}

    def within(item: Any) -> Any:
        is_beyond = item.s > lengths.get(item.edge, math.inf)
        return replace(item, s=lengths[item.edge]) if is_beyond else item

    for items in ON_EDGES:
        line = with_each(line, items, within)
    return line
