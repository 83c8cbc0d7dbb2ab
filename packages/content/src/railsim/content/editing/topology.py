"""Cutting edges and joining their ends."""

from typing import Any, Final

from msgspec.structs import replace

from railsim.content.editing import curves
from railsim.content.editing.fitting import (
    ON_EDGES,
    PROFILES,
    pinned,
    segments_between,
    steps_between,
    with_each,
    with_fitted,
    with_item,
    with_more,
)
from railsim.content.editing.places import (
    EditError,
    Plane,
    gap_between,
    leaving,
    length_of,
    network_of,
    pose_at,
    require_open,
)
from railsim.content.editing.removal import without_unused_nodes
from railsim.content.editing.ways import route_ways
from railsim.content.line_spec import LineSpec
from railsim.content.scenery import Structure, StructureKind
from railsim.i18n import translate
from railsim.track_model import (
    AreaSpan,
    AreaSpec,
    EdgeEnd,
    Joint,
    NodeSpec,
    Switch,
    SwitchPosition,
    TrackPosition,
)

SHORTEST_EDGE: Final = 1.0
SAME_SPOT: Final = (0.5, 3.0)
"""Ends within so many metres and degrees are welded, and need no track between them."""
_SMOOTH: Final = (5e-4, 5e-3)
_MENDED_LENGTH: Final = 60.0


def split_track(line: LineSpec, edge: int, s: float) -> LineSpec:
    """Two edges on one joint. The part beyond `s` is the last edge, and the joint the last node."""
    length = length_of(line, edge)
    if not SHORTEST_EDGE <= s <= length - SHORTEST_EDGE:
        raise EditError(translate("edit-at-a-joint"))
    line = pinned(line, {edge})
    old, new, joint = line.edges[edge], len(line.edges), len(line.nodes)
    middle, end = (pose_at(line, TrackPosition(edge, at)) for at in (s, length))
    first, second = (
        replace(
            old,
            segments=segments_between(old.segments, low, high),
            **{key: steps_between(getattr(old, key), low, high) for key in PROFILES},
        )
        for low, high in ((0.0, s), (s, length))
    )
    second = replace(second, from_=joint, start=middle)
    line = with_item(line, "edges", edge, replace(first, to=joint))
    line = with_each(line, "nodes", lambda node: _with_leg(node, (edge, True), (new, True)))
    line = with_more(line, nodes=[Joint()], edges=[second])
    line = with_each(
        line,
        "sections",
        lambda each: replace(each, edges=(*each.edges, new)) if edge in each.edges else each,
    )
    line = with_each(line, "areas", lambda area: _split_area(area, edge, s, new))
    line = _split_structures(line, edge, s, new)

    def carried(item: Any) -> Any:
        return replace(item, edge=new, s=item.s - s) if item.edge == edge and item.s > s else item

    for items in ON_EDGES:
        line = with_each(line, items, carried)
    return with_fitted(line, new, second, end)


def _with_leg(node: NodeSpec, old: tuple[int, bool], new: tuple[int, bool]) -> NodeSpec:
    if not isinstance(node, Switch):
        return node
    legs = ("root", "straight", "diverging")
    return replace(node, **{leg: new for leg in legs if getattr(node, leg) == old})


def _split_area(area: AreaSpec, edge: int, s: float, new: int) -> AreaSpec:
    spans = []
    for span in area.spans:
        if span.edge != edge or span.to <= s:
            spans.append(span)
            continue
        if span.from_ < s:
            spans.append(replace(span, to=s))
        spans.append(AreaSpan(new, max(span.from_ - s, 0.0), span.to - s))
    return replace(area, spans=tuple(spans))


def _split_structures(line: LineSpec, edge: int, s: float, new: int) -> LineSpec:
    def is_cut(each: Structure) -> bool:
        is_long = each.kind != StructureKind.LevelCrossing
        return is_long and each.edge == edge and each.s <= s < each.s + each.length

    rests = [
        replace(each, edge=new, s=0.0, length=each.s + each.length - s)
        for each in line.structures
        if is_cut(each)
    ]
    if not rests:
        return line
    line = with_each(
        line,
        "structures",
        lambda each: replace(each, length=max(s - each.s, 1e-3)) if is_cut(each) else each,
    )
    return with_more(line, structures=rests)


def joint_at(line: LineSpec, position: TrackPosition) -> tuple[LineSpec, EdgeEnd, EdgeEnd]:
    """A joint there, cut if need be, with the ends behind and ahead as the position looks."""
    edge, s, direction = position
    length = length_of(line, edge)
    if SHORTEST_EDGE <= s <= length - SHORTEST_EDGE:
        line = split_track(line, edge, s)
        ends = [EdgeEnd(edge, True), EdgeEnd(len(line.edges) - 1, False)]
    else:
        own = EdgeEnd(edge, s > length / 2)
        branches = network_of(line).branches(own)
        if len(branches) != 1 or branches[0][1] is not None:
            raise EditError(translate("edit-no-room-for-turnout"))
        ends = [own, branches[0][0]][:: 1 if own.at_end else -1]
    behind, ahead = ends[::direction]
    return line, behind, ahead


def with_turnout(line: LineSpec, root: EdgeEnd, straight: EdgeEnd, branch: EdgeEnd) -> LineSpec:
    """The joint of `root` and `straight` becomes a switch, and routes over it lock it straight."""
    network = network_of(line)
    node, routes = network.node_at(root), list(line.routes)
    for index, ways in enumerate(route_ways(line)):
        exits = {EdgeEnd(edge, direction > 0) for edge, direction in ways[:-1]}
        if exits & {root, straight}:
            locked = (*routes[index].switches, (node, SwitchPosition.Straight))
            routes[index] = replace(routes[index], switches=locked)
    line = _attached(replace(line, routes=tuple(routes)), branch, node)
    legs = [(end.edge, end.at_end) for end in (root, straight, branch)]
    line = with_item(line, "nodes", node, Switch(legs[0], legs[1], legs[2]))
    return without_unused_nodes(line, {network.node_at(branch)})


def _attached(line: LineSpec, end: EdgeEnd, node: int) -> LineSpec:
    key = "to" if end.at_end else "from_"
    return with_item(line, "edges", end.edge, replace(line.edges[end.edge], **{key: node}))


def with_joint(line: LineSpec, kept: EdgeEnd, other: EdgeEnd) -> LineSpec:
    """Two open ends that already meet smoothly share a node. A boundary there is gone."""
    network = network_of(line)
    node, spare = network.node_at(kept), network.node_at(other)
    line = with_item(_attached(line, other, node), "nodes", node, Joint())
    line = with_each(line, "boundaries", lambda each: None if each.node == node else each)
    return without_unused_nodes(line, {spare})


def gap_of(line: LineSpec, one: EdgeEnd, other: EdgeEnd) -> tuple[float, float]:
    """The step in metres and the kink in degrees that a train would meet between two ends."""
    arriving = pose_at(line, leaving(line, one))
    return gap_between(arriving, pose_at(line, leaving(line, other).reversed()))


def is_same_spot(line: LineSpec, one: EdgeEnd, other: EdgeEnd) -> bool:
    step, kink = gap_of(line, one, other)
    return one != other and step <= SAME_SPOT[0] and kink <= SAME_SPOT[1]


def weld_ends(line: LineSpec, one: EdgeEnd, other: EdgeEnd) -> LineSpec:
    """Two open ends on the same spot become one joint. The track of `other` bends to meet it."""
    for end in (one, other):
        require_open(line, end)
    if not is_same_spot(line, one, other):
        raise EditError(translate("edit-not-same-spot"))
    node = network_of(line).node_at(one)
    line, other = bent_to_meet(line, one, other)
    return with_joint(line, network_of(line).nodes[node].ends[0], other)


def bent_to_meet(line: LineSpec, fixed: EdgeEnd, end: EdgeEnd) -> tuple[LineSpec, EdgeEnd]:
    """The last metres before `end` are laid anew so that it meets `fixed`. Returns that end too."""
    step, kink = gap_of(line, fixed, end)
    if step <= _SMOOTH[0] and kink <= _SMOOTH[1]:
        return line, end
    target, length = pose_at(line, leaving(line, fixed)), length_of(line, end.edge)
    if length > 2 * _MENDED_LENGTH:
        line = split_track(
            line, end.edge, length - _MENDED_LENGTH if end.at_end else _MENDED_LENGTH
        )
        end = EdgeEnd(len(line.edges) - 1, True) if end.at_end else end
    line = pinned(line, {end.edge})
    start, finish = (
        pose_at(line, TrackPosition(end.edge, s)) for s in (0.0, length_of(line, end.edge))
    )
    if end.at_end:
        finish = replace(target, heading_deg=(target.heading_deg + 180) % 360)
    else:
        start = target
    segments = curves.two_arcs_to(*Plane(start, line.geoid_offset).pose(finish))
    edge = replace(line.edges[end.edge], start=start, segments=segments)
    return with_fitted(line, end.edge, edge, finish), end
