"""Compiles the track of a line, and refuses what does not fit together."""

import math
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import lru_cache

from msgspec.structs import replace as amended

from railsim.schema import InputError
from railsim.track_model.devices import Device
from railsim.track_model.geometry import Alignment
from railsim.track_model.network import Edge, EdgeEnd, Network, Node
from railsim.track_model.profiles import Piece, cut_into_pieces
from railsim.track_model.spec import (
    AreaSpan,
    AreaSpec,
    Continue,
    EdgeSpec,
    Geo,
    Joint,
    NodeSpec,
    Switch,
    SwitchPosition,
)
from railsim.track_model.track_type import TrackType
from railsim.world_coords import EnuFrame

_EDGES_REMEMBERED = 8192


def build_network(
    nodes: Sequence[NodeSpec],
    edges: Sequence[EdgeSpec],
    devices: Sequence[Device] = (),
    *,
    areas: Sequence[AreaSpec] = (),
    geoid_offset: float = 46.0,
    electrification: str = "ac-15kv",
    track_types: Mapping[str, TrackType] | None = None,
    remember: bool = False,
) -> Network:
    """The network of a line's lists. `InputError` names the item at fault, as `edges[3]: …`.

    `electrification` serves the edges that state none. An unknown track type has all defaults,
    and a device beyond the end of its edge stands at that end. With `remember`, an edge that was
    laid before is not laid again, which suits an editor that compiles after every change.
    """
    spans: defaultdict[int, list[tuple[AreaSpec, AreaSpan]]] = defaultdict(list)
    for area in areas:
        for span in area.spans:
            spans[span.edge].append((area, span))

    alignments: list[Alignment] = []
    built: list[Edge] = []
    for index, edge in enumerate(edges):
        try:
            for key, node in (("from", edge.from_), ("to", edge.to)):
                if not 0 <= node < len(nodes):
                    raise InputError(f"`{key}` is node {node}, but {_count(len(nodes), 'node')}")
            pieces, alignment = (_lay_once if remember else _lay)(
                # Without its indices, so that it is still the same edge when they shift.
                amended(edge, from_=0, to=0, start=Continue(0)),
                _start_of(edge.start, alignments),
                tuple((amended(area, spans=()), amended(on, edge=0)) for area, on in spans[index]),
                _types_of(edge, spans[index], track_types or {}),
                electrification,
                geoid_offset,
            )
        except InputError as error:
            raise InputError(f"edges[{index}]: {error}") from None
        alignments.append(alignment)
        built.append(Edge(edge.from_, edge.to, pieces, alignment, formation=edge.formation))

    linked = _link_nodes(nodes, built)
    return Network(linked, built, _place_devices(devices, built), _links(linked))


def _count(number: int, noun: str) -> str:
    return f"the line has only {noun}s 0 to {number - 1}" if number else f"the line has no {noun}s"


def _start_of(start: Geo | Continue, earlier: Sequence[Alignment]) -> Geo | Alignment:
    if isinstance(start, Geo):
        return start
    if not 0 <= start.edge < len(earlier):
        raise InputError(f"it continues edge {start.edge}, which must come before it in the list")
    return earlier[start.edge]


def _types_of(
    edge: EdgeSpec, spans: Sequence[tuple[AreaSpec, AreaSpan]], known: Mapping[str, TrackType]
) -> tuple[tuple[str, TrackType], ...]:
    names = [name for _, name in edge.track_type] + [area.track_type or "" for area, _ in spans]
    return tuple((name, known[name]) for name in dict.fromkeys(["", *names]) if name in known)


def _lay(
    edge: EdgeSpec,
    start: Geo | Alignment,
    spans: tuple[tuple[AreaSpec, AreaSpan], ...],
    track_types: tuple[tuple[str, TrackType], ...],
    electrification: str,
    geoid_offset: float,
) -> tuple[tuple[Piece, ...], Alignment]:
    pieces = cut_into_pieces(edge, spans, electrification, dict(track_types))
    if isinstance(start, Geo):
        point = start.point
        frame = EnuFrame.at_geodetic(point.lat, point.lon, point.height + geoid_offset)
        return pieces, Alignment(frame, math.radians(90 - start.heading_deg), pieces)
    # The format carries the angle into the new frame as a number, with no meridian correction.
    frame = EnuFrame.at(start.pose(start.length, 0.0).position)
    return pieces, Alignment(frame, start.end_angle, pieces)


_lay_once = lru_cache(_EDGES_REMEMBERED)(_lay)


def _link_nodes(nodes: Sequence[NodeSpec], edges: Sequence[Edge]) -> list[Node]:
    meeting: list[list[EdgeEnd]] = [[] for _ in nodes]
    for index, edge in enumerate(edges):
        meeting[edge.start_node].append(EdgeEnd(index, False))
        meeting[edge.end_node].append(EdgeEnd(index, True))
    linked = []
    for index, (node, ends) in enumerate(zip(nodes, meeting, strict=True)):
        if isinstance(node, Switch):
            legs = [EdgeEnd(*leg) for leg in (node.root, node.straight, node.diverging)]
            for name, leg in zip(("root", "straight", "diverging"), legs, strict=True):
                if leg not in ends:
                    raise InputError(
                        f"nodes[{index}]: `{name}` is the {'end' if leg.at_end else 'start'} "
                        f"of edge {leg.edge}, which is not at this node"
                    )
            if len(set(legs)) < 3:
                raise InputError(f"nodes[{index}]: a switch needs three different legs")
            ends = legs
        elif isinstance(node, Joint) and len(ends) > 2:
            raise InputError(f"nodes[{index}]: {len(ends)} edges meet at a Joint; use a Switch")
        linked.append(Node(node, tuple(ends)))
    return linked


def _links(nodes: Sequence[Node]) -> dict[EdgeEnd, list[tuple[EdgeEnd, SwitchPosition | None]]]:
    links: dict[EdgeEnd, list[tuple[EdgeEnd, SwitchPosition | None]]] = {}
    for node in nodes:
        if node.is_switch:
            root, *legs = node.ends
            links[root] = list(zip(legs, SwitchPosition, strict=True))
            for leg, position in links[root]:
                links[leg] = [(root, position)]
        elif isinstance(node.spec, Joint) and len(node.ends) == 2:
            first, second = node.ends
            links[first], links[second] = [(second, None)], [(first, None)]
    return links


def _place_devices(devices: Sequence[Device], edges: Sequence[Edge]) -> list[Device]:
    placed = []
    for index, device in enumerate(devices):
        if not 0 <= device.edge < len(edges):
            raise InputError(
                f"devices[{index}]: it stands on edge {device.edge}, "
                f"but {_count(len(edges), 'edge')}"
            )
        s = min(max(device.s, 0.0), edges[device.edge].length)
        placed.append(device if s == device.s else replace(device, s=s))
    return placed
