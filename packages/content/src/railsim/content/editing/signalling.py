"""Signals with all that belongs to them, and the routes that follow from them."""

import math
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import count
from string import ascii_uppercase
from typing import Final, NamedTuple

from msgspec.structs import replace

from railsim.content.editing.fitting import with_item, with_more
from railsim.content.editing.places import moved_along, network_of, straight_on
from railsim.content.editing.removal import Item, delete
from railsim.content.editing.sections import (
    JOINT_BEYOND,
    parted_at,
    with_all_sections,
    with_section_behind,
)
from railsim.content.editing.ways import (
    position_of,
    route_ways,
    sections_beyond,
    sections_by_edge,
    signal_position,
)
from railsim.content.line import compile_line, read_payload
from railsim.content.line_spec import LineSpec
from railsim.content.specs import dumps
from railsim.sim_core import signalling as core
from railsim.sim_core.signalling import SignalKind, SignalSpec, SignalSystem
from railsim.track_model import (
    Activation,
    DeviceKind,
    DeviceSpec,
    EdgeEnd,
    Facing,
    Frequency,
    MagnetPayload,
    Payload,
    Stretch,
    TrackPosition,
)

_500_HZ_DISTANCE: Final = 250.0
_LONGEST_BLOCK: Final = 200_000.0
_LEAST_WARNING: Final = 300.0
# A main signal up to so many braking distances before the next one carries its distant signal.
_COMBINED_WITHIN: Final = 1.5
_BOX_REACH: Final = 3000.0


@dataclass(frozen=True)
class SignalStyle:
    """What `place_signal` places. Blank names are chosen for you; `left` is of the driver."""

    kind: SignalKind = SignalKind.Main
    system: SignalSystem = SignalSystem.Ks
    designation: str = ""
    interlocking: str = ""
    signal_type: str | None = None
    model: str | None = None
    left: float = -3.2
    magnets: bool = True
    distant: bool = True
    section: bool = True


class _Block(NamedTuple):
    """The track up to the next main signal, which is `None` at the end of the line."""

    signal: int | None
    length: float
    stretches: list[Stretch]
    has_switch: bool


def device_at(
    kind: DeviceKind, position: TrackPosition, payload: Payload | None = None, left: float = 0.0
) -> DeviceSpec:
    """A device for trains that run the way that the position looks."""
    facing = Facing.Forward if position.direction > 0 else Facing.Backward
    text = "" if payload is None else dumps(payload, one_line=True)
    return DeviceSpec(kind, position.edge, position.s, facing, left, text)


def braking_distance(speed_kmh: float) -> float:
    """The standard distance from a distant signal to its main signal."""
    return 400.0 if speed_kmh <= 80.5 else 700.0 if speed_kmh <= 120.5 else 1000.0


class _Signals:
    """Finds signals along the track of one state of a line."""

    def __init__(self, line: LineSpec) -> None:
        self._line, self._network = line, network_of(line)
        self._on: defaultdict[int, list[tuple[int, TrackPosition]]] = defaultdict(list)
        for index in range(len(line.signals)):
            position = signal_position(line, index)
            self._on[position.edge].append((index, position))

    def on(self, stretch: Stretch, facing: int) -> list[tuple[float, int]]:
        """Distance and index of those that look along the stretch (1) or against it (−1)."""
        low, high = sorted((stretch.start, stretch.end))
        found = (
            (stretch.distance_to(at.s), index)
            for index, at in self._on[stretch.edge]
            if at.direction == stretch.direction * facing and low <= at.s <= high
        )
        return sorted(each for each in found if each[0] > 0.5)

    def block_from(self, start: TrackPosition) -> _Block:
        passed: list[Stretch] = []
        has_switch = False
        for stretch in straight_on(self._network, start, _LONGEST_BLOCK):
            has_switch |= bool(passed) and self.ends_at_a_switch(passed[-1])
            passed.append(stretch)
            for distance, index in self.on(stretch, 1):
                if self._line.signals[index].kind.is_main:
                    return _Block(index, distance, passed, has_switch)
        return _Block(None, math.inf, passed, has_switch)

    def ends_at_a_switch(self, stretch: Stretch) -> bool:
        node = self._network.node_at(EdgeEnd(stretch.edge, stretch.direction > 0))
        return self._network.nodes[node].is_switch

    def braking_distance(self, at: TrackPosition) -> float:
        approach = straight_on(self._network, at.reversed(), 400.0)
        pieces = (self._network.edges[each.edge].piece_at(each.start) for each in approach)
        return braking_distance(3.6 * max(piece.speed_limit for piece in pieces))


def place_signal(line: LineSpec, at: TrackPosition, style: SignalStyle | None = None) -> LineSpec:
    """A signal for trains that run the way that `at` looks. Its index is `len(line.signals)`.

    A main signal brings its magnets, a joint and a section behind it, and a distant signal at
    braking distance; a main signal near there becomes a combined one instead. The signals before
    it now guard the track up to it, and routes that ran past it are derived anew.
    """
    style, index = style or SignalStyle(), len(line.signals)
    signal = SignalSpec(
        designation=style.designation or free_designation(line, style.kind),
        interlocking=style.interlocking or box_near(line, at),
        kind=style.kind,
        system=style.system,
        device=len(line.devices),
        signal_type=style.signal_type,
        model=style.model,
    )
    mast = device_at(DeviceKind.Signal, at, left=style.left)
    line = with_more(line, devices=[mast], signals=[signal])
    if style.section and style.kind not in (SignalKind.Distant, SignalKind.TrackLock):
        line = with_section_behind(line, index)
    line = _linked(line, index, combine=style.distant)
    if style.kind.is_main:
        line = _rewired_up_to(line, index, style)
    if style.magnets:
        line = with_magnets(line, index)
    overrun = [Item("routes", n) for n in _routes_past(line, index)] if style.kind.is_main else []
    return derive_routes(delete(line, overrun)) if overrun else line


def _routes_past(line: LineSpec, signal: int) -> Iterator[int]:
    edge, s, direction = signal_position(line, signal)
    for index, (route, ways) in enumerate(zip(line.routes, route_ways(line), strict=True)):
        entry, goal = (signal_position(line, each) for each in (route.entry, route.exit))
        is_before = entry.edge == edge and (s - entry.s) * direction <= 0
        is_beyond = (
            goal.edge == edge and route.exit != route.entry and (s - goal.s) * direction >= 0
        )
        if (edge, direction) in ways and not is_before and not is_beyond:
            yield index


def free_designation(line: LineSpec, kind: SignalKind) -> str:
    """A, B, … for main signals, a, b, … for distant ones, and numbers for the rest."""
    taken = {signal.designation.upper() for signal in line.signals}
    if not (kind.is_main or kind.is_distant):
        return next(str(number) for number in count(1) if str(number) not in taken)
    names = (
        f"{letter}{number or ''}"
        for number in count()
        for letter in ascii_uppercase.replace("I", "").replace("O", "")
    )
    name = next(name for name in names if name not in taken)
    return name if kind.is_main else name.lower()


def box_near(line: LineSpec, at: TrackPosition) -> str:
    """The signal box of the nearest signal, or else one named after the line."""
    network = network_of(line)
    here = network.pose(at).position
    boxes = [
        (math.dist(here, network.pose(signal_position(line, index)).position), signal.interlocking)
        for index, signal in enumerate(line.signals)
        if signal.interlocking.strip()
    ]
    distance, name = min(boxes, default=(math.inf, ""))
    return name if distance <= _BOX_REACH else line.name.strip() or "1"


def with_magnets(line: LineSpec, signal: int) -> LineSpec:
    """The signal with those of its PZB magnets that it lacks."""
    kind, at = line.signals[signal].kind, signal_position(line, signal)
    payloads = (read_payload(device)[0] for device in line.devices)
    has = {p.frequency for p in payloads if isinstance(p, MagnetPayload) and p.signal == signal}
    wanted = [(Frequency.Hz1000, at)] if kind.is_distant else []
    if kind.is_main:
        wanted.append((Frequency.Hz2000, at))
        *before, last = straight_on(network_of(line), at.reversed(), _500_HZ_DISTANCE)
        # Beyond a switch, trains that are bound for another signal would run over it too.
        is_plain = not any(map(_Signals(line).ends_at_a_switch, before))
        if is_plain and last.offset + last.length > _500_HZ_DISTANCE - 1:
            wanted.append((Frequency.Hz500, moved_along(line, at, -_500_HZ_DISTANCE)))
    magnets = []
    for frequency, place in (each for each in wanted if each[0] not in has):
        when = Activation.WhenRestrictive if frequency == Frequency.Hz1000 else Activation.WhenStop
        magnets.append(device_at(DeviceKind.Magnet, place, MagnetPayload(frequency, signal, when)))
    return with_more(line, devices=magnets)


def _guarding(line: LineSpec, signal: SignalSpec, block: _Block) -> SignalSpec:
    """A signal with a switch in its block needs a route. Any other works by itself."""
    if block.has_switch:
        return replace(signal, guarded=(), requires_route=True)
    first, *edges = (stretch.edge for stretch in block.stretches)
    return replace(signal, guarded=sections_beyond(sections_by_edge(line), first, edges))


def _linked(line: LineSpec, index: int, *, combine: bool) -> LineSpec:
    """The signal guards its block, and announces the next main signal if it is the one to do so."""
    signals, signal = _Signals(line), line.signals[index]
    block = signals.block_from(signal_position(line, index))
    if signal.kind.is_main:
        signal = _guarding(line, signal, block)
    if block.signal is not None and block.signal != index:
        if combine and _should_combine(line, signals, signal, block):
            signal = replace(signal, kind=SignalKind.Combined)
        if signal.kind.is_distant:
            signal = replace(signal, next=block.signal)
    return with_item(line, "signals", index, signal)


def _should_combine(line: LineSpec, signals: _Signals, signal: SignalSpec, block: _Block) -> bool:
    if signal.kind != SignalKind.Main or signal.signal_type or signal.model or block.signal is None:
        return False
    between = (n for each in block.stretches for at, n in signals.on(each, 1) if at < block.length)
    if any(line.signals[other].kind == SignalKind.Distant for other in between):
        return False
    braking = signals.braking_distance(signal_position(line, block.signal))
    return block.length <= _COMBINED_WITHIN * braking or block.has_switch


def with_next_signal(line: LineSpec, index: int) -> LineSpec:
    """A distant or combined signal announces the main signal that comes next, if there is one."""
    following = _Signals(line).block_from(signal_position(line, index)).signal
    return with_item(line, "signals", index, replace(line.signals[index], next=following))


def _rewired_up_to(line: LineSpec, main: int, style: SignalStyle) -> LineSpec:
    signals, is_announced = _Signals(line), False
    for index, old in enumerate(line.signals):
        if index == main or not (old.kind.is_main or old.kind.is_distant):
            continue
        if signals.block_from(signal_position(line, index)).signal == main:
            line = _linked(line, index, combine=style.distant)
            is_announced |= line.signals[index].kind.is_distant
            if style.magnets and line.signals[index].kind != old.kind:
                line = with_magnets(line, index)
    return _with_distant(line, main, style) if style.distant and not is_announced else line


def _with_distant(line: LineSpec, main: int, style: SignalStyle) -> LineSpec:
    network, signals, at = network_of(line), _Signals(line), signal_position(line, main)
    braking = signals.braking_distance(at)
    *before, last = approach = list(straight_on(network, at.reversed(), braking + JOINT_BEYOND))
    for stretch in before:
        # It would also speak to trains that turn off at a switch between it and its main signal.
        branches = network.branches(EdgeEnd(stretch.edge, stretch.direction > 0))
        if len(branches) == 1 and branches[0][1] is not None:
            return line
    others = (n for stretch in approach for _, n in signals.on(stretch, -1))
    distance = last.offset + last.length - JOINT_BEYOND
    if distance < _LEAST_WARNING or any(line.signals[n].kind.is_main for n in others):
        return line
    distant = SignalSpec(
        designation=line.signals[main].designation.lower(),
        interlocking=line.signals[main].interlocking,
        kind=SignalKind.Distant,
        system=style.system,
        device=len(line.devices),
        next=main,
    )
    mast = device_at(DeviceKind.Signal, moved_along(line, at, -distance), left=style.left)
    line = with_more(line, devices=[mast], signals=[distant])
    return with_magnets(line, len(line.signals) - 1) if style.magnets else line


def signals_lacking_routes(line: LineSpec) -> list[int]:
    """Main signals with a switch in their block and no route to set it.

    A line that lists no routes is run with derived ones, so then those count.
    """
    signals, entries = _Signals(line), {route.entry for route in line.routes}
    lacking = [
        index
        for index, signal in enumerate(line.signals)
        if signal.kind.is_main
        and index not in entries
        and signals.block_from(signal_position(line, index)).has_switch
    ]
    if lacking and not line.routes:
        derived = core.derive_routes(compile_line(line, remember=True).railway).routes
        entries = {route.entry for route in derived}
    return [index for index in lacking if index not in entries]


def derive_routes(line: LineSpec) -> LineSpec:
    """The line with sections for all its track and every route that its signals allow.

    Routes that it has are kept. A block signal that now has a switch behind it gets routes too.
    """
    if not line.edges:
        return line
    for index, signal in enumerate(line.signals):
        if signal.kind.is_main:
            end = signal_position(line, index)
            line = parted_at(line, EdgeEnd(end.edge, end.direction > 0))
    line = with_all_sections(line)
    signals, rewired = _Signals(line), list(line.signals)
    for index, signal in enumerate(line.signals):
        if signal.kind.is_main and not signal.requires_route:
            block = signals.block_from(signal_position(line, index))
            if block.has_switch or not signal.guarded:
                rewired[index] = _guarding(line, signal, block)
    line = replace(line, signals=tuple(rewired))
    return replace(
        line, routes=tuple(core.derive_routes(compile_line(line, remember=True).railway).routes)
    )


def move_device(
    line: LineSpec, index: int, distance: float, *, with_magnets: bool = True
) -> LineSpec:
    """A device so much farther along rising `s`, over joints too. A signal takes its magnets."""
    mast = position_of(line.devices[index])
    own = {
        number
        for number, signal in enumerate(line.signals)
        if signal.device == index and with_magnets
    }
    moved: Iterable[int] = (
        number
        for number, device in enumerate(line.devices)
        if number == index
        or (isinstance(p := read_payload(device)[0], MagnetPayload) and p.signal in own)
    )
    for number in list(moved):
        device = line.devices[number]
        old = position_of(device)
        new = moved_along(line, old, distance * mast.direction)
        facing = Facing.Forward if new.direction > 0 else Facing.Backward
        if device.facing == Facing.Both:
            side = device.lateral_offset * new.direction
            device = replace(device, edge=new.edge, s=new.s, lateral_offset=side)
        else:
            device = replace(device, edge=new.edge, s=new.s, facing=facing)
        line = with_item(line, "devices", number, device)
    return line
