"""Joining modules into one line: every index shifts, and no geometry moves."""

import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import combinations
from typing import Any, TypeVar

from msgspec.structs import replace

from railsim.content.diagnostics import Finding, PathError, suggestion
from railsim.content.line import DEFAULT_SUPPLY, Line, Offsets, read_payload
from railsim.content.line_spec import Composition, LineSpec
from railsim.content.ron import shapes
from railsim.content.specs import dumps
from railsim.schema import Spec
from railsim.sim_core.signalling import FlankSignal, FlankSwitch, RouteSpec, SignalSpec
from railsim.track_model import (
    AreaSpec,
    BlockMarkerPayload,
    Buffer,
    Continue,
    DeviceSpec,
    EdgeEnd,
    EdgeSpec,
    Joint,
    MagnetPayload,
    NodeSpec,
    SignalPayload,
    Switch,
)

SNAP_DISTANCE = 1.0
_PLACED_ON_EDGES = ("yards", "objects", "buildings", "structures")
_PLACED_ON_THE_MAP = (
    *("trees", "markers", "fields", "roads", "waters", "walk_paths", "walk_areas"),
    *("power_lines", "wind_turbines", "terrain", "woods"),
)
_MERGED_WHERE_EQUAL = ("heights", "field_sources")
_LIST_OF_NEWTYPE = {
    "EdgeId": "edges",
    "NodeId": "nodes",
    "SignalId": "signals",
    "RouteId": "routes",
}

SpecType = TypeVar("SpecType", bound=Spec)


@dataclass(frozen=True)
class Composed:
    """The joined line, where each module's indices begin in it, and notes on the joining."""

    spec: LineSpec
    offsets: Mapping[str, Offsets]
    notes: tuple[Finding, ...]


@dataclass(frozen=True)
class _OpenEnd:
    module: str
    name: str
    node: int
    end: EdgeEnd
    place: tuple[float, ...]


def compose(composition: Composition, modules: Mapping[str, Line]) -> Composed:
    """Join compiled modules, given by id. Raises `InputError`, naming the entry at fault."""
    offsets = _offsets(composition, modules)
    lists: dict[str, list[Any]] = {}
    for module, offset in offsets.items():
        for key, items in _shifted_lists(modules[module].spec, offset).items():
            lists.setdefault(key, []).extend(items)
    for key in _MERGED_WHERE_EQUAL:
        lists[key] = list(dict.fromkeys(lists[key]))

    notes: list[Finding] = []
    for first, second in _pairs(composition, _open_ends(offsets, modules, notes), notes):
        lists["nodes"][first.node] = Joint()
        edge, at_end = second.end
        lists["edges"][edge] = replace(
            lists["edges"][edge], **{"to" if at_end else "from_": first.node}
        )
    for index, link in enumerate(composition.signal_links):
        signal, announced = (_signal(*end, index, offsets, modules) for end in link)
        lists["signals"][signal] = replace(lists["signals"][signal], next=announced)

    specs = [modules[module].spec for module in offsets]
    script = composition.script or next((spec.script for spec in specs if spec.script), None)
    notes.extend(_dropped_values(specs, script))
    joined: dict[str, Any] = {key: tuple(items) for key, items in lists.items()}
    spec = LineSpec(
        name=composition.name,
        year=specs[0].year,
        fictional=any(spec.fictional for spec in specs),
        credit="; ".join(dict.fromkeys(spec.credit for spec in specs if spec.credit)),
        geoid_offset=specs[0].geoid_offset,
        electrification=DEFAULT_SUPPLY,
        script=script,
        **joined,
    )
    return Composed(spec, offsets, tuple(notes))


def with_line_indices(
    spec: SpecType, line: Line, unknown: list[str], *, module: str | None = None
) -> SpecType:
    """A scenario or timetable with its module-local indices made those of the whole line.

    The innermost `module` key counts, and `module` where there is none. Modules that the line
    lacks shift nothing and are added to `unknown`.
    """

    def shifted(value: Any, shape: shapes.Shape, scope: str | None) -> Any:
        if isinstance(shape, shapes.Scalar) and shape.newtype and scope and scope in line.modules:
            return value + getattr(line.modules[scope], _LIST_OF_NEWTYPE[shape.newtype])
        if isinstance(shape, shapes.ListOf):
            return tuple(shifted(item, shape.item, scope) for item in value)
        if not isinstance(value, Spec):
            return value
        scope = getattr(value, "module", None) or scope
        if scope and scope not in line.modules and scope not in unknown:
            unknown.append(scope)
        changes = {
            field.attribute: shifted(getattr(value, field.attribute), field.shape, scope)
            for field in shapes.fields_of(type(value))
        }
        return replace(value, **changes)

    result: SpecType = shifted(spec, shapes.Record(type(spec)), module)
    return result


def _offsets(composition: Composition, modules: Mapping[str, Line]) -> dict[str, Offsets]:
    if not composition.modules:
        raise PathError(("modules",), "modules: a composition needs at least one module")
    offsets: dict[str, Offsets] = {}
    total = Offsets()
    for index, module in enumerate(composition.modules):
        if module in offsets:
            raise PathError(("modules", index), f"modules[{index}]: `{module}` is listed twice")
        if module not in modules:
            raise PathError(("modules", index), f"modules[{index}]: there is no line `{module}`")
        offsets[module], spec = total, modules[module].spec
        total = Offsets(*(at + len(getattr(spec, key)) for key, at in total._asdict().items()))
    return offsets


def _shifted_lists(spec: LineSpec, by: Offsets) -> dict[str, Any]:
    # An item on an edge that its module lacks must not turn up on the next module's track.
    edges = range(len(spec.edges))
    return {
        "nodes": [_node(node, by) for node in spec.nodes],
        "edges": [_edge(edge, by) for edge in spec.edges],
        "devices": [_device(device, spec, by) for device in spec.devices],
        "areas": [_area(area, edges, by) for area in spec.areas],
        "sections": [replace(item, edges=_plus(item.edges, by.edges)) for item in spec.sections],
        "signals": [_signal_spec(signal, by) for signal in spec.signals],
        "routes": [_route(route, spec, by) for route in spec.routes],
        **{
            key: [
                replace(item, edge=item.edge + by.edges)
                for item in getattr(spec, key)
                if item.edge in edges
            ]
            for key in _PLACED_ON_EDGES
        },
        **{key: getattr(spec, key) for key in (*_PLACED_ON_THE_MAP, *_MERGED_WHERE_EQUAL)},
    }


def _plus(indices: tuple[int, ...], offset: int) -> tuple[int, ...]:
    return tuple(index + offset for index in indices)


def _node(node: NodeSpec, by: Offsets) -> NodeSpec:
    if not isinstance(node, Switch):
        return node
    legs = {key: getattr(node, key) for key in ("root", "straight", "diverging")}
    return replace(node, **{key: (edge + by.edges, end) for key, (edge, end) in legs.items()})


def _edge(edge: EdgeSpec, by: Offsets) -> EdgeSpec:
    start = Continue(edge.start.edge + by.edges) if isinstance(edge.start, Continue) else edge.start
    return replace(edge, from_=edge.from_ + by.nodes, to=edge.to + by.nodes, start=start)


def _area(area: AreaSpec, edges: range, by: Offsets) -> AreaSpec:
    spans = (replace(span, edge=span.edge + by.edges) for span in area.spans if span.edge in edges)
    return replace(area, spans=tuple(spans))


def _device(device: DeviceSpec, spec: LineSpec, by: Offsets) -> DeviceSpec:
    text = device.payload
    match payload := read_payload(device)[0]:
        case SignalPayload(signal=int(signal)) | MagnetPayload(signal=int(signal)):
            linked = signal + by.signals if signal < len(spec.signals) else None
            text = dumps(replace(payload, signal=linked), one_line=True)
        case BlockMarkerPayload(section=section) if section < len(spec.sections):
            text = dumps(BlockMarkerPayload(section + by.sections), one_line=True)
        case BlockMarkerPayload():
            text = ""
    return replace(device, edge=device.edge + by.edges, payload=text)


def _signal_spec(signal: SignalSpec, by: Offsets) -> SignalSpec:
    return replace(
        signal,
        device=signal.device + by.devices,
        next=None if signal.next is None else signal.next + by.signals,
        guarded=_plus(signal.guarded, by.sections),
    )


def _route(route: RouteSpec, spec: LineSpec, by: Offsets) -> RouteSpec:
    flank: list[FlankSwitch | FlankSignal] = []
    for guard in route.flank:
        if isinstance(guard, FlankSwitch) and guard.node < len(spec.nodes):
            flank.append(replace(guard, node=guard.node + by.nodes))
        elif isinstance(guard, FlankSignal) and guard.signal < len(spec.signals):
            flank.append(FlankSignal(guard.signal + by.signals))
    return replace(
        route,
        entry=route.entry + by.signals,
        exit=route.exit + by.signals,
        switches=tuple((node + by.nodes, position) for node, position in route.switches),
        sections=_plus(route.sections, by.sections),
        overlap=_plus(route.overlap, by.sections),
        flank=tuple(flank),
    )


def _open_ends(
    offsets: Mapping[str, Offsets], modules: Mapping[str, Line], notes: list[Finding]
) -> list[_OpenEnd]:
    ends: list[_OpenEnd] = []
    for index, (module, by) in enumerate(offsets.items()):
        network = modules[module].network
        for boundary in modules[module].spec.boundaries:
            node = network.nodes[boundary.node] if boundary.node < len(network.nodes) else None
            if node is None or not isinstance(node.spec, Buffer) or not node.ends:
                message = f"boundary `{boundary.name}` is not a Buffer with track, so it is unused"
                notes.append(Finding("BoundaryWithoutEdge", ("modules", index), message))
                continue
            edge, at_end = node.ends[0]
            place = network.edges[edge].pose(network.edges[edge].length * at_end).position
            end = EdgeEnd(edge + by.edges, at_end)
            ends.append(_OpenEnd(module, boundary.name, boundary.node + by.nodes, end, (*place,)))
    return ends


def _pairs(
    composition: Composition, ends: list[_OpenEnd], notes: list[Finding]
) -> Iterator[tuple[_OpenEnd, _OpenEnd]]:
    used: set[int] = set()

    def take(module: str, name: str, index: int) -> _OpenEnd:
        named = {end.name: end for end in reversed(ends) if end.module == module}
        if name in named and named[name].node not in used:
            used.add(named[name].node)
            return named[name]
        cause = "is already joined" if name in named else f"is unknown{suggestion(name, named)}"
        message = f"connections[{index}]: boundary `{name}` of `{module}` {cause}"
        raise PathError(("connections", index), message)

    for index, (one, other) in enumerate(composition.connections):
        yield take(*one, index), take(*other, index)
    for first, second in combinations(ends, 2):
        free = first.module != second.module and not used & {first.node, second.node}
        if free and math.dist(first.place, second.place) <= SNAP_DISTANCE:
            used |= {first.node, second.node}
            yield first, second
    for end in ends:
        if end.node not in used:
            others = [other for other in ends if other.module != end.module]
            gaps = [math.dist(end.place, other.place) for other in others if other.node not in used]
            nearest = f"; the nearest open one is {min(gaps):.1f} m away" if gaps else ""
            message = f"boundary `{end.name}` is left open{nearest}"
            index = composition.modules.index(end.module)
            notes.append(Finding("BoundaryOpen", ("modules", index), message))


def _signal(
    module: str, signal: int, link: int, offsets: Mapping[str, Offsets], modules: Mapping[str, Line]
) -> int:
    if module not in offsets:
        cause = f"`{module}` is not one of the modules{suggestion(module, offsets)}"
    elif not 0 <= signal < len(modules[module].spec.signals):
        cause = f"`{module}` has no signal {signal}"
    else:
        return signal + offsets[module].signals
    raise PathError(("signal_links", link), f"signal_links[{link}]: {cause}")


def _dropped_values(specs: list[LineSpec], script: str | None) -> Iterator[Finding]:
    for index, spec in enumerate(specs):
        path = ("modules", index)
        if spec.geoid_offset != specs[0].geoid_offset:
            message = f"its `geoid_offset` gives way to the first's {specs[0].geoid_offset:g} m"
            yield Finding("GeoidOffsetDiffers", path, message)
        if spec.script not in (None, script):
            message = f"its script `{spec.script}` gives way to `{script}`"
            yield Finding("ScriptDropped", path, message)
        if spec.electrification not in ("", DEFAULT_SUPPLY) and not all(
            edge.electrification for edge in spec.edges
        ):
            message = (
                f"its line-wide `{spec.electrification}` gives way to `{DEFAULT_SUPPLY}`; "
                "state it on the edges"
            )
            yield Finding("ElectrificationDropped", path, message)
