"""The rule check: what is probably wrong with a line, though it would compile and run."""

from collections.abc import Collection, Iterable, Iterator, Mapping

from railsim.content.diagnostics import Finding, KeyPath, suggestion
from railsim.content.line import DEFAULT_SUPPLY, read_payload
from railsim.content.line_spec import LineSpec
from railsim.content.scenery_check import check_scenery
from railsim.sim_core.signalling import FlankSwitch, SignalKind, YardKind
from railsim.track_model import (
    SUPPLY_IDS,
    BlockMarkerPayload,
    Buffer,
    DeviceKind,
    Facing,
    Frequency,
    MagnetPayload,
    Switch,
    TrackType,
)

# Lengths are sums of segments, so a thing at the very end may lie a rounding error beyond it.
_ROUNDING = 1e-6
_OLD_DEFAULT_TYPE = "default"
_PAYLOAD_FINDINGS: dict[object, str] = {
    DeviceKind.Magnet: "MagnetPayloadInvalid",
    DeviceKind.BlockMarker: "BlockMarkerPayloadInvalid",
}


def check_line(
    spec: LineSpec,
    *,
    track_types: Mapping[str, TrackType] | None = None,
    objects: Collection[str] = (),
    signal_types: Collection[str] = (),
    signal_models: Collection[str] = (),
) -> list[Finding]:
    """Every finding on a line, which need not compile. The options say which ids exist."""
    return [
        *check_references(spec, track_types or {}, objects, signal_types, signal_models),
        *_track_types(spec, track_types or {}),
        *_areas(spec),
        *_signals(spec),
        *_flank_guards(spec),
        *_yards_and_boundaries(spec),
        *check_scenery(spec),
    ]


def check_references(
    spec: LineSpec,
    track_types: Collection[str],
    objects: Collection[str],
    signal_types: Collection[str],
    signal_models: Collection[str],
) -> Iterator[Finding]:
    """The findings that make a run differ from what the file says."""
    yield from _supplies(spec)
    yield from _placements(spec)
    yield from _payloads(spec)
    edge_types = (
        (("edges", index, "track_type", step), name)
        for index, edge in enumerate(spec.edges)
        for step, (_, name) in enumerate(edge.track_type)
    )
    known_types = {*track_types, _OLD_DEFAULT_TYPE}
    for kind, noun, known, named in (
        ("UnknownTrackType", "track type", known_types, edge_types),
        ("AreaUnknownTrackType", "track type", known_types, _ids(spec, "areas", "track_type")),
        ("UnknownSignalType", "signal type", signal_types, _ids(spec, "signals", "signal_type")),
        ("UnknownSignalModel", "signal model", signal_models, _ids(spec, "signals", "model")),
        ("UnknownObject", "object", objects, _object_ids(spec)),
    ):
        yield from _unknown(kind, noun, known, named)


def _ids(spec: LineSpec, items: str, key: str) -> Iterator[tuple[KeyPath, str]]:
    for index, item in enumerate(getattr(spec, items)):
        if name := getattr(item, key):
            yield (items, index, key), name


def _object_ids(spec: LineSpec) -> Iterator[tuple[KeyPath, str]]:
    for items in ("objects", "trees", "power_lines", "wind_turbines"):
        yield from _ids(spec, items, "object")
    yield from _ids(spec, "power_lines", "tension_object")


def _unknown(
    kind: str, noun: str, known: Collection[str], named: Iterable[tuple[KeyPath, str]]
) -> Iterator[Finding]:
    """One finding for each unknown id, at its first use."""
    uses: dict[str, list[KeyPath]] = {}
    for path, name in named:
        if name not in known:
            uses.setdefault(name, []).append(path)
    for name, paths in uses.items():
        often = f" (used {len(paths)} times)" if len(paths) > 1 else ""
        message = f"unknown {noun} `{name}`{often}{suggestion(name, known)}"
        yield Finding(kind, paths[0], message)


def _supplies(spec: LineSpec) -> Iterator[Finding]:
    if not spec.states_electrification:
        message = (
            "the line says nothing about electrification and gets 15 kV; "
            f'state `electrification: "{DEFAULT_SUPPLY}"` or `"none"`'
        )
        yield Finding("ElectrificationUnstated", (), message)
    named: list[tuple[KeyPath, str]] = [
        (("electrification",), spec.electrification),
        *_ids(spec, "areas", "electrification"),
    ]
    for index, edge in enumerate(spec.edges):
        for step, (_, name) in enumerate(edge.electrification):
            named.append((("edges", index, "electrification", step), name))
    yield from _unknown("UnknownSupply", "supply (no wire)", {*SUPPLY_IDS, ""}, named)


def _lengths(spec: LineSpec) -> list[float]:
    return [edge.length for edge in spec.edges]


def _placements(spec: LineSpec) -> Iterator[Finding]:
    lengths = _lengths(spec)
    for noun in ("Device", "Object", "Building", "Structure", "Yard"):
        key = f"{noun.lower()}s"
        for index, item in enumerate(getattr(spec, key)):
            if item.edge >= len(lengths):
                message = f"there is no edge {item.edge}"
            elif not 0 <= item.s <= lengths[item.edge] + _ROUNDING:
                message = f"s = {item.s:g} is off edge {item.edge} of {lengths[item.edge]:g} m"
            else:
                continue
            yield Finding(f"{noun}OffEdge", (key, index), message)


def _payloads(spec: LineSpec) -> Iterator[Finding]:
    for index, device in enumerate(spec.devices):
        payload, fault = read_payload(device)
        match payload:
            case MagnetPayload(signal=int(signal)) if signal >= len(spec.signals):
                fault = f"there is no signal {signal}, so the magnet is always live"
            case BlockMarkerPayload(section=section) if section >= len(spec.sections):
                fault = f"there is no section {section}"
        # Balises also carry payloads of other systems, which the format says to ignore.
        if fault and (device.kind != DeviceKind.Balise or "profile_speed" in device.payload):
            kind = _PAYLOAD_FINDINGS.get(device.kind, "PayloadInvalid")
            yield Finding(kind, ("devices", index, "payload"), fault)


def _track_types(spec: LineSpec, track_types: Mapping[str, TrackType]) -> Iterator[Finding]:
    has_conductor = any(device.kind == DeviceKind.LineConductor for device in spec.devices)
    for index, edge in enumerate(spec.edges):
        names = [name for _, name in edge.track_type]
        if not names or _OLD_DEFAULT_TYPE in names:
            message = "it names no track type, and is laid with the defaults"
            yield Finding("MissingTrackType", ("edges", index), message)
        if not has_conductor and any(n in track_types and track_types[n].lzb for n in names):
            message = "its track type has LZB, but the line has no LineConductor"
            yield Finding("LzbTypeWithoutConductor", ("edges", index, "track_type"), message)


def _areas(spec: LineSpec) -> Iterator[Finding]:
    lengths = _lengths(spec)
    for index, area in enumerate(spec.areas):
        values = (area.speed, area.cant, area.grade, area.track_type, area.electrification)
        if not area.spans or all(value is None for value in values):
            message = f"`{area.name}` {'sets no value' if area.spans else 'has no spans'}"
            yield Finding("AreaWithoutEffect", ("areas", index), message)
        for number, span in enumerate(area.spans):
            length = lengths[span.edge] if span.edge < len(lengths) else 0.0
            if min(span.to, length) <= max(span.from_, 0.0):
                message = f"{span.from_:g} to {span.to:g} m covers no track of edge {span.edge}"
                yield Finding("AreaOffTrack", ("areas", index, "spans", number), message)


def _signals(spec: LineSpec) -> Iterator[Finding]:
    payloads = (read_payload(device)[0] for device in spec.devices)
    magnets = {(p.signal, p.frequency) for p in payloads if isinstance(p, MagnetPayload)}
    for index, signal in enumerate(spec.signals):
        kind, faults = signal.kind, []
        if kind.is_distant and (index, Frequency.Hz1000) not in magnets:
            faults.append(("DistantWithout1000Hz", "no 1000 Hz magnet is linked to it"))
        if kind.is_main and (index, Frequency.Hz2000) not in magnets:
            faults.append(("MainWithout2000Hz", "no 2000 Hz magnet is linked to it"))
        if kind == SignalKind.Distant and signal.next is None:
            faults.append(("DistantWithoutNext", "a distant signal needs `next`"))
        device = spec.devices[signal.device] if signal.device < len(spec.devices) else None
        if device is None or device.kind != DeviceKind.Signal:
            faults.append(("SignalDeviceMismatch", f"device {signal.device} is not a Signal"))
        if not signal.designation.strip():
            faults.append(("SignalDesignationMissing", "it has no `designation` for its plate"))
        if not signal.interlocking.strip():
            faults.append(("SignalInterlockingMissing", "it names no `interlocking`"))
        yield from (Finding(rule, ("signals", index), message) for rule, message in faults)
        for fault in signal.addons.faults(is_main=kind.is_main, is_distant=kind.is_distant):
            yield Finding("SignalAddonsInvalid", ("signals", index, "addons"), fault)


def _flank_guards(spec: LineSpec) -> Iterator[Finding]:
    for index, route in enumerate(spec.routes):
        for number, guard in enumerate(route.flank):
            if isinstance(guard, FlankSwitch):
                is_switch = guard.node < len(spec.nodes) and type(spec.nodes[guard.node]) is Switch
                fault = "" if is_switch else f"node {guard.node} is not a switch"
            elif guard.signal >= len(spec.signals):
                fault = f"there is no signal {guard.signal}"
            else:
                stops = spec.signals[guard.signal].kind != SignalKind.Distant
                fault = "" if stops else f"signal {guard.signal} is a distant, which stops nothing"
            if fault:
                yield Finding("FlankGuardInvalid", ("routes", index, "flank", number), fault)


def _yards_and_boundaries(spec: LineSpec) -> Iterator[Finding]:
    buffers = {index for index, node in enumerate(spec.nodes) if isinstance(node, Buffer)}
    for index, boundary in enumerate(spec.boundaries):
        if boundary.node not in buffers:
            message = f"node {boundary.node} of `{boundary.name}` is not a Buffer"
            yield Finding("BoundaryInvalid", ("boundaries", index), message)
    ends = buffers | {boundary.node for boundary in spec.boundaries}
    names: set[str] = set()
    for index, yard in enumerate(spec.yards):
        if yard.name in names:
            message = f"an earlier yard is also called `{yard.name}`, and wins"
            yield Finding("DuplicateYardName", ("yards", index), message)
        names.add(yard.name)
        if yard.kind == YardKind.Portal and yard.edge < len(spec.edges):
            edge = spec.edges[yard.edge]
            behind = edge.to if yard.facing == Facing.Backward else edge.from_
            if behind not in ends:
                message = f"node {behind}, behind `{yard.name}`, is no Buffer or boundary"
                yield Finding("PortalNotAtTheEdge", ("yards", index), message)
