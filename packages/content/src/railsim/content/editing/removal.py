"""Deleting items, with all that depends on them, and renumbering what refers to the rest."""

import cmath
import math
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping
from typing import Any, NamedTuple

from msgspec.structs import replace

from railsim.content.editing.fitting import ON_EDGES, pinned, with_each, with_item, with_more
from railsim.content.editing.places import Plane, locate, network_of, pose_at
from railsim.content.editing.ways import route_ways
from railsim.content.line import read_payload
from railsim.content.line_spec import LineSpec
from railsim.content.specs import dumps
from railsim.sim_core.signalling import FlankSignal, FlankSwitch, RouteSpec, SignalSpec
from railsim.track_model import (
    BlockMarkerPayload,
    Buffer,
    Continue,
    DeviceSpec,
    EdgeSpec,
    Joint,
    MagnetPayload,
    NodeSpec,
    SignalPayload,
    Switch,
    TrackPosition,
)

_FARTHEST_ANCHOR = 500.0
_NUMBERED = ("nodes", "edges", "devices", "sections", "signals")


class Item(NamedTuple):
    """An entry of one of a line's lists, such as `Item("trees", 7)`."""

    items: str
    number: int

    def of(self, line: LineSpec) -> Any:
        return getattr(line, self.items)[self.number]


def delete(line: LineSpec, items: Iterable[Item]) -> LineSpec:
    """The line without these items and without what cannot exist without them.

    An edge takes its devices and the routes over it along; objects and buildings stay where they
    are if other track is near. A signal takes its mast, its magnets and its routes. A switch that
    loses a leg becomes a joint or two open ends. Nodes go with their last edge, and not otherwise.
    """
    gone: defaultdict[str, set[int]] = defaultdict(set)
    for key, number in items:
        if key != "nodes":
            gone[key].add(number)
    if gone["edges"]:
        line = _without_track(line, gone)
    if gone["devices"] or gone["signals"] or gone["sections"]:
        _take_signalling_along(line, gone)
    return _renumbered(line, gone)


def without_unused_nodes(line: LineSpec, nodes: Collection[int]) -> LineSpec:
    return _renumbered(line, defaultdict(set, nodes=set(nodes)))


def _without_track(line: LineSpec, gone: defaultdict[str, set[int]]) -> LineSpec:
    edges = gone["edges"]
    line = pinned(line, edges)
    network = network_of(line)
    for index, ways in enumerate(route_ways(line)):
        if any(edge in edges for edge, _ in ways):
            gone["routes"].add(index)
    kept = [edge for edge in range(len(line.edges)) if edge not in edges]
    before = line
    for key in ("objects", "buildings"):
        line = with_each(
            line, key, lambda item: _anchored(before, item, kept) if item.edge in edges else item
        )
    for key in ON_EDGES:
        gone[key].update(n for n, item in enumerate(getattr(line, key)) if item.edge in edges)
    for index, section in enumerate(line.sections):
        if section.edges and edges.issuperset(section.edges):
            gone["sections"].add(index)
    for index, area in enumerate(line.areas):
        if area.spans and all(span.edge in edges for span in area.spans):
            gone["areas"].add(index)
    for index, node in enumerate(network.nodes):
        left = [end for end in node.ends if end.edge not in edges]
        if len(left) == len(node.ends):
            continue
        if not left:
            gone["nodes"].add(index)
        is_through = len(left) == 2 and node.is_switch and left[0] == node.ends[0]
        line = with_item(line, "nodes", index, Joint() if is_through else Buffer())
        for edge, at_end in () if is_through else left[1:]:
            moved = replace(line.edges[edge], **{"to" if at_end else "from_": len(line.nodes)})
            line = with_more(with_item(line, "edges", edge, moved), nodes=[Buffer()])
    return line


def _anchored(line: LineSpec, item: Any, edges: list[int]) -> Any:
    """An object or building in the same place, measured from one of `edges` if one is abreast."""
    anchor = pose_at(line, TrackPosition(item.edge, item.s))
    pose = Plane(anchor, line.geoid_offset).geo(-1j * item.lateral_offset)
    beside = locate(line, pose.point, edges)
    if not beside or not beside.distance < min(abs(beside.left) + 0.05, _FARTHEST_ANCHOR):
        return item
    new = pose_at(line, beside.position)
    turn = cmath.phase(cmath.rect(1, math.radians(pose.heading_deg - new.heading_deg)))
    lift = 0.0 if item.snap_to_terrain else anchor.point.height - new.point.height
    return replace(
        item,
        edge=beside.position.edge,
        s=beside.position.s,
        lateral_offset=-beside.left,
        height=item.height + lift,
        yaw_deg=item.yaw_deg + math.degrees(turn),
    )


def _take_signalling_along(line: LineSpec, gone: defaultdict[str, set[int]]) -> None:
    signals, devices = gone["signals"], gone["devices"]
    signals.update(n for n, signal in enumerate(line.signals) if signal.device in devices)
    in_use = {signal.device for n, signal in enumerate(line.signals) if n not in signals}
    devices.update({line.signals[n].device for n in signals} - in_use)
    for index, device in enumerate(line.devices):
        match read_payload(device)[0]:
            case MagnetPayload(signal=signal) if signal in signals and index not in in_use:
                devices.add(index)
            case BlockMarkerPayload(section=n) if n in gone["sections"] and index not in in_use:
                devices.add(index)
    gone["routes"].update(n for n, r in enumerate(line.routes) if {r.entry, r.exit} & signals)


class _Numbers:
    """Old indices to new ones. One that led nowhere before is left as it was."""

    def __init__(self, line: LineSpec, gone: Mapping[str, set[int]]) -> None:
        self._gone = gone
        self._new: dict[str, dict[int, int]] = {}
        for key in _NUMBERED:
            kept = (old for old in range(len(getattr(line, key))) if old not in gone[key])
            self._new[key] = {old: new for new, old in enumerate(kept)} if gone[key] else {}

    def one(self, key: str, old: int) -> int:
        return self._new[key].get(old, old)

    def maybe(self, key: str, old: int | None) -> int | None:
        return None if old is None or old in self._gone[key] else self.one(key, old)

    def all(self, key: str, old: Iterable[int]) -> tuple[int, ...]:
        return tuple(self.one(key, each) for each in old if each not in self._gone[key])

    def node(self, node: NodeSpec) -> NodeSpec:
        if not isinstance(node, Switch):
            return node
        legs = {key: getattr(node, key) for key in ("root", "straight", "diverging")}
        return replace(node, **{k: (self.one("edges", e), end) for k, (e, end) in legs.items()})

    def edge(self, edge: EdgeSpec) -> EdgeSpec:
        start = edge.start
        return replace(
            edge,
            from_=self.one("nodes", edge.from_),
            to=self.one("nodes", edge.to),
            start=Continue(self.one("edges", start.edge)) if isinstance(start, Continue) else start,
        )

    def on_edge(self, item: Any) -> Any:
        edge = self.one("edges", item.edge)
        return item if edge == item.edge else replace(item, edge=edge)

    def payload(self, device: DeviceSpec) -> DeviceSpec:
        new = payload = read_payload(device)[0]
        if isinstance(payload, SignalPayload | MagnetPayload):
            new = replace(payload, signal=self.maybe("signals", payload.signal))
        elif isinstance(payload, BlockMarkerPayload):
            new = BlockMarkerPayload(self.one("sections", payload.section))
        if new is None or new == payload:
            return device
        return replace(device, payload=dumps(new, one_line=True))

    def signal(self, signal: SignalSpec) -> SignalSpec:
        return replace(
            signal,
            device=self.one("devices", signal.device),
            next=self.maybe("signals", signal.next),
            guarded=self.all("sections", signal.guarded),
        )

    def route(self, route: RouteSpec, former_switches: Collection[int]) -> RouteSpec:
        flank: list[FlankSwitch | FlankSignal] = []
        for guard in route.flank:
            if isinstance(guard, FlankSwitch) and guard.node not in former_switches:
                flank.append(replace(guard, node=self.one("nodes", guard.node)))
            elif isinstance(guard, FlankSignal) and guard.signal not in self._gone["signals"]:
                flank.append(FlankSignal(self.one("signals", guard.signal)))
        switches = (each for each in route.switches if each[0] not in former_switches)
        return replace(
            route,
            entry=self.one("signals", route.entry),
            exit=self.one("signals", route.exit),
            switches=tuple((self.one("nodes", node), position) for node, position in switches),
            sections=self.all("sections", route.sections),
            overlap=self.all("sections", route.overlap),
            flank=tuple(flank),
        )


def _renumbered(line: LineSpec, gone: defaultdict[str, set[int]]) -> LineSpec:
    new = _Numbers(line, gone)
    no_switches = {n for n, node in enumerate(line.nodes) if not isinstance(node, Switch)}
    for key, numbers in gone.items():
        if numbers:
            kept = tuple(item for n, item in enumerate(getattr(line, key)) if n not in numbers)
            line = replace(line, **{key: kept})
    if not any(gone[key] for key in _NUMBERED):
        return line
    line = with_each(with_each(line, "nodes", new.node), "edges", new.edge)
    if gone["edges"]:
        for key in ON_EDGES:
            line = with_each(line, key, new.on_edge)
        line = with_each(line, "sections", lambda it: replace(it, edges=new.all("edges", it.edges)))
        line = with_each(
            line,
            "areas",
            lambda area: replace(
                area, spans=tuple(new.on_edge(s) for s in area.spans if s.edge not in gone["edges"])
            ),
        )
    if gone["signals"] or gone["sections"]:
        line = with_each(line, "devices", new.payload)
    line = with_each(line, "signals", new.signal)
    line = with_each(line, "routes", lambda route: new.route(route, no_switches))
    return with_each(
        line,
        "boundaries",
        lambda it: (
            None if it.node in gone["nodes"] else replace(it, node=new.one("nodes", it.node))
        ),
    )
