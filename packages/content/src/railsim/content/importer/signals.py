"""Signals from the DE-ESO tags, with their magnets, block sections and distant links."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Final, NamedTuple

from railsim.content.editing.places import straight_on
from railsim.content.importer.graph import TrackGraph
from railsim.content.importer.layout import Layout
from railsim.content.importer.osm import Tags
from railsim.content.importer.tracks import Track
from railsim.content.specs import dumps
from railsim.sim_core.signalling import SectionSpec, SignalKind, SignalSpec, SignalSystem
from railsim.track_model import (
    Activation,
    DeviceKind,
    DeviceSpec,
    EdgeEnd,
    Facing,
    Frequency,
    MagnetPayload,
    Network,
    Stretch,
    TrackPosition,
    build_network,
)

_SYSTEMS: Final = {
    "hp": SignalSystem.HV,
    "vr": SignalSystem.HV,
    "ks": SignalSystem.Ks,
    "hl": SignalSystem.Hl,
}
_JOINT_BEYOND: Final = 10.0  # m from a main signal to its block
_ROOM_TO_START: Final = 250.0  # m at the beginning of a strand that no block covers
_ANNOUNCING_REACH: Final = 2500.0
_LONGEST_BLOCK: Final = 200_000.0
_500_HZ_DISTANCE: Final = 250.0
_MAST_OFFSET: Final = 3.2


class MappedSignal(NamedTuple):
    track: Track
    station: float
    direction: int
    kind: SignalKind
    system: SignalSystem
    designation: str
    on_the_left: bool


def _kind_of(tags: Tags) -> tuple[SignalKind, SignalSystem] | None:
    def value(role: str) -> str:
        country, _, name = tags.get(f"railway:signal:{role}", "").rpartition(":")
        return name if not country or country.startswith("DE-ESO") else ""

    main, distant, combined = (
        _SYSTEMS.get(value(role)) for role in ("main", "distant", "combined")
    )
    if combined is not None:
        return SignalKind.Combined, combined
    if main is not None:
        return SignalKind.Main if distant is None else SignalKind.Combined, main
    if distant is not None:
        return SignalKind.Distant, distant
    return (SignalKind.Shunting, SignalSystem.HV) if value("minor") == "sh" else None


def find_signals(
    graph: TrackGraph, tracks: Sequence[Track], skipped: Counter[str], *, shunting: bool
) -> list[MappedSignal]:
    found, seen = [], set()
    for track in tracks:
        legs = track.chain.legs
        for index, node in enumerate(track.chain.nodes):
            tags = graph.tags.get(node, {})
            if tags.get("railway") != "signal" or node in seen:
                continue
            seen.add(node)
            kind, facing = _kind_of(tags), tags.get("railway:signal:direction")
            if kind is None:
                skipped["boards, and signals of other kinds or rulebooks"] += 1
            elif facing not in ("forward", "backward"):
                skipped["signals with no direction"] += 1
            elif kind[0] == SignalKind.Shunting and not shunting:
                skipped["shunting signals, which a single strand has no routes for"] += 1
            else:
                forward = facing == "forward"
                direction = 1 if forward == legs[max(index - 1, 0)].along else -1
                # The tag counts the side along the way, and we count it as the driver sees it.
                left = tags.get("railway:signal:position") == ("left" if forward else "right")
                station = float(track.fit.stations[index])
                found.append(
                    MappedSignal(track, station, direction, *kind, tags.get("ref", ""), left)
                )
    return found


def block_joints(signals: Sequence[MappedSignal], *, strand: bool) -> dict[Track, list[float]]:
    """Trains are detected by whole edges, so one must begin behind each signal that stops them."""
    joints: dict[Track, list[float]] = {}
    for signal in signals:
        if signal.kind != SignalKind.Distant:
            station = signal.station + signal.direction * _JOINT_BEYOND
            joints.setdefault(signal.track, []).append(max(station, _ROOM_TO_START * strand))
    return joints


class _Wiring:
    def __init__(self, layout: Layout, mapped: Sequence[MappedSignal]) -> None:
        self.network = build_network(layout.nodes, layout.edges)
        self.positions = {
            signal: layout.position(signal.track, signal.station, signal.direction)
            for signal in mapped
        }
        self._mains: dict[int, list[MappedSignal]] = {}
        for signal, position in self.positions.items():
            if signal.kind.is_main:
                self._mains.setdefault(position.edge, []).append(signal)

    def block_of(self, signal: MappedSignal) -> tuple[MappedSignal | None, float, list[Stretch]]:
        """The next main signal, how far it is, and the track up to its edge's end."""
        passed = []
        for stretch in straight_on(self.network, self.positions[signal], _LONGEST_BLOCK):
            passed.append(stretch)
            ahead = [
                (distance, index, other)
                for index, other in enumerate(self._mains.get(stretch.edge, ()))
                if self.positions[other].direction == stretch.direction
                and (distance := stretch.distance_to(self.positions[other].s)) > 1.0
            ]
            if ahead:
                distance, _, other = min(ahead)
                return other, distance, passed
        return None, _LONGEST_BLOCK, passed


def _device(
    kind: DeviceKind, at: TrackPosition, payload: str = "", offset: float = 0.0
) -> DeviceSpec:
    facing = Facing.Forward if at.direction > 0 else Facing.Backward
    return DeviceSpec(kind, at.edge, at.s, facing, offset, payload)


def _magnets(
    network: Network, kind: SignalKind, at: TrackPosition, index: int
) -> Iterator[DeviceSpec]:
    def magnet(where: TrackPosition, frequency: Frequency, activation: Activation) -> DeviceSpec:
        return _device(
            DeviceKind.Magnet,
            where,
            dumps(MagnetPayload(frequency, index, activation), one_line=True),
        )

    if kind.is_distant:
        yield magnet(at, Frequency.Hz1000, Activation.WhenRestrictive)
    if kind.is_main:
        yield magnet(at, Frequency.Hz2000, Activation.WhenStop)
        approach = list(straight_on(network, at.reversed(), _500_HZ_DISTANCE))
        last = approach[-1]
        # Beyond a switch, trains that are bound for another signal would run over it too.
        plain = not any(_passes_a_switch(network, stretch) for stretch in approach[:-1])
        if plain and last.offset + last.length > _500_HZ_DISTANCE - 1:
            s = min(round(last.end, 2), network.edges[last.edge].length)
            yield magnet(
                TrackPosition(last.edge, s, -last.direction), Frequency.Hz500, Activation.WhenStop
            )


def _passes_a_switch(network: Network, stretch: Stretch) -> bool:
    return network.nodes[network.node_at(EdgeEnd(stretch.edge, stretch.direction > 0))].is_switch


def wire_signals(
    layout: Layout,
    mapped: Sequence[MappedSignal],
    box_of: Callable[[MappedSignal], str],
    skipped: Counter[str],
) -> tuple[list[DeviceSpec], list[SectionSpec], list[SignalSpec]]:
    """Each edge is a section. A signal with a switch in its block needs a route."""
    wiring = _Wiring(layout, mapped)
    blocks = {signal: wiring.block_of(signal) for signal in mapped}
    kept = [
        each
        for each in blocks
        if each.kind != SignalKind.Distant or blocks[each][1] <= _ANNOUNCING_REACH
    ]
    skipped["distant signals with no main signal ahead"] += len(blocks) - len(kept)
    numbers: Mapping[MappedSignal | None, int] = {
        signal: number for number, signal in enumerate(kept)
    }

    devices: list[DeviceSpec] = []
    signals: list[SignalSpec] = []
    for index, signal in enumerate(kept):
        at, (following, distance, block) = wiring.positions[signal], blocks[signal]
        switched = any(_passes_a_switch(wiring.network, stretch) for stretch in block[:-1])
        guarded = [] if switched or not signal.kind.is_main else [each.edge for each in block[1:]]
        announces = signal.kind.is_distant and distance <= _ANNOUNCING_REACH
        signals.append(
            SignalSpec(
                designation=signal.designation.strip() or f"{index + 1}",
                interlocking=box_of(signal),
                kind=signal.kind,
                system=signal.system,
                device=len(devices),
                next=numbers.get(following) if announces else None,
                guarded=tuple(dict.fromkeys(guarded)),
                requires_route=switched and signal.kind.is_main,
            )
        )
        offset = _MAST_OFFSET if signal.on_the_left else -_MAST_OFFSET
        devices += [
            _device(DeviceKind.Signal, at, offset=offset),
            *_magnets(wiring.network, signal.kind, at, index),
        ]
    sections = [SectionSpec((edge,)) for edge in range(len(layout.edges))] if signals else []
    return devices, sections, signals
