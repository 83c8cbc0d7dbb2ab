"""Changes of gradient that leave no step in the track.

When an edge climbs more than before, the rest of the network gives way like a set of springs:
track that merely hangs on its end is lifted whole, and the other side of a loop shares the change.
"""

from collections.abc import Collection, Sequence

import numpy as np
from msgspec.structs import replace

from railsim.content.editing.fitting import (
    fitted,
    free_length,
    graded_areas,
    kept_on_edges,
    pinned,
    value_at,
    with_item,
)
from railsim.content.editing.laying import STEEPEST_GRADE
from railsim.content.editing.places import EditError, length_of, network_of, pose_at
from railsim.content.line_spec import LineSpec
from railsim.i18n import translate
from railsim.track_model import AreaSpec, Edge, Geo, TrackPosition
from railsim.world_coords import Floats

_RIGID, _HELD, _SLACK = 1e5, 1e2, 1e-11
_NO_CLIMB = 1e-5


def climb_of(edge: Edge) -> float:
    """From its start to its end, in metres."""
    return sum(piece.grade * (piece.end - piece.start) for piece in edge.pieces())


def add_gradient_point(line: LineSpec, edge: int, s: float) -> LineSpec:
    """A break point, with the same gradient on both sides until one is changed."""
    old = line.edges[edge]
    steps = old.grade or ((0.0, 0.0),)
    if any(abs(s - at) < 1.0 for at in (0.0, length_of(line, edge), *(at for at, _ in steps))):
        raise EditError(translate("edit-point-exists"))
    grade = tuple(sorted([*steps, (s, value_at(steps, s, 0.0))]))
    return with_item(line, "edges", edge, replace(old, grade=grade))


def set_gradient(
    line: LineSpec, edge: int, steps: Sequence[tuple[float, float]], *, carry: bool = True
) -> LineSpec:
    """The edge with these `(s, ‰)` steps. Its start stays, and its end takes other track along.

    Without `carry`, only the edges that meet that end change, to come back to their old height.
    """
    line = pinned(line, {edge})
    changed = with_item(line, "edges", edge, replace(line.edges[edge], grade=tuple(steps)))
    return _settled(line, changed, {edge}, carry=carry)


def set_areas(line: LineSpec, areas: Sequence[AreaSpec], *, carry: bool = True) -> LineSpec:
    """The line with these areas, whose gradients move track as in `set_gradient`."""
    graded = (area for area in (*line.areas, *areas) if area.grade is not None)
    edges = {span.edge for area in graded for span in area.spans if span.edge < len(line.edges)}
    changed = replace(line, areas=tuple(areas))
    edges = {edge for edge in edges if graded_areas(line, edge) != graded_areas(changed, edge)}
    if not edges:
        return changed
    line = pinned(line, edges)
    return _settled(line, replace(line, areas=tuple(areas)), edges, carry=carry)


def _lifts(line: LineSpec, more: dict[int, float], *, carry: bool) -> Floats:
    """By how much each node rises, if the edges in `more` climb so much more."""
    count, numbers = len(line.nodes), np.arange(len(line.edges))
    starts, ends = np.array([(edge.from_, edge.to) for edge in line.edges]).T
    free = [
        free_length(length_of(line, edge), graded_areas(line, edge)) for edge in numbers.tolist()
    ]
    stiffness = np.array([1 / length if length >= 1.0 else _HELD for length in free])
    wanted = np.zeros(len(numbers))
    wanted[list(more)], stiffness[list(more)] = list(more.values()), _RIGID
    held = np.full(count, _SLACK if carry else _HELD)
    held[ends[list(more)]] = _SLACK
    held[starts[min(more)]] = _RIGID
    signs = np.repeat([-1.0, 1.0], len(numbers))
    places = np.tile(numbers, 2), np.concatenate([starts, ends])
    # Imported here, since the game would wait for it at every start.
    from scipy.sparse import coo_array, diags_array
    from scipy.sparse.linalg import spsolve

    rises = coo_array((signs, places), shape=(len(numbers), count)).tocsr()
    system = rises.T @ diags_array(stiffness) @ rises + diags_array(held)
    return np.array(spsolve(system.tocsc(), rises.T @ (stiffness * wanted)), np.float64, ndmin=1)


def _settled(before: LineSpec, after: LineSpec, edges: Collection[int], *, carry: bool) -> LineSpec:
    old, new = network_of(before), network_of(after)
    more = {edge: climb_of(new.edges[edge]) - climb_of(old.edges[edge]) for edge in edges}
    if all(abs(climb) < _NO_CLIMB for climb in more.values()):
        return after
    lifts = _lifts(after, more, carry=carry)
    lifts[np.abs(lifts) < 1e-4] = 0.0
    moved = {n for n, e in enumerate(after.edges) if n in edges or lifts[e.from_] or lifts[e.to]}

    def lifted(edge: int, s: float, node: int) -> Geo:
        pose = pose_at(before, TrackPosition(edge, s))
        return replace(
            pose, point=replace(pose.point, height=pose.point.height + float(lifts[node]))
        )

    settled = list(pinned(after, moved).edges)
    for index in moved:
        edge, length, areas = settled[index], old.edges[index].length, graded_areas(after, index)
        lacking = lifts[edge.to] - lifts[edge.from_] - more.get(index, 0.0)
        if abs(lacking) > 3e-4 + free_length(length, areas) * STEEPEST_GRADE / 1000:
            raise EditError(translate("edit-too-steep", grade=STEEPEST_GRADE))
        edge = replace(edge, start=lifted(index, 0.0, edge.from_))
        settled[index] = fitted(edge, lifted(index, length, edge.to), after.geoid_offset, areas)
        if any(abs(grade) > STEEPEST_GRADE for _, grade in settled[index].grade):
            raise EditError(translate("edit-too-steep", grade=STEEPEST_GRADE))
    return kept_on_edges(replace(after, edges=tuple(settled)), moved)
