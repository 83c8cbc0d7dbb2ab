"""Everything fixed that trains run on and are signalled by."""

from collections.abc import Iterable, Mapping, Sequence, Sized
from dataclasses import dataclass, field
from functools import cached_property

from railsim.schema import InputError
from railsim.sim_core.signalling.spec import (
    RouteSpec,
    SectionSpec,
    SignalSpec,
    SignalSystem,
    SignalType,
    YardSpec,
)
from railsim.track_model import Network, TrackPosition


@dataclass(frozen=True, eq=False)
class Railway:
    """A network with its signalling. `InputError` names an item whose indices lead nowhere.

    A signal whose type is not in `signal_types` follows the built-in logic.
    """

    network: Network
    sections: Sequence[SectionSpec] = ()
    signals: Sequence[SignalSpec] = ()
    routes: Sequence[RouteSpec] = ()
    signal_types: Mapping[str, SignalType] = field(default_factory=dict)
    yards: Sequence[YardSpec] = ()

    def __post_init__(self) -> None:
        network = self.network
        for index, section in enumerate(self.sections):
            _check(f"sections[{index}]", "edges", section.edges, network.edges, "edge")
        for index, signal in enumerate(self.signals):
            item = f"signals[{index}]"
            _check(item, "device", [signal.device], network.devices, "device")
            _check(item, "next", [signal.next], self.signals, "signal")
            _check(item, "guarded", signal.guarded, self.sections, "section")
        for index, route in enumerate(self.routes):
            item = f"routes[{index}]"
            _check(item, "entry", [route.entry], self.signals, "signal")
            _check(item, "exit", [route.exit], self.signals, "signal")
            _check(item, "sections", route.sections, self.sections, "section")
            _check(item, "overlap", route.overlap, self.sections, "section")
            for node, _ in route.switches:
                if not self.is_switch(node):
                    raise InputError(f"{item}: `switches` names node {node}, which is no switch")

    def is_switch(self, node: int) -> bool:
        return 0 <= node < len(self.network.nodes) and self.network.nodes[node].is_switch

    def type_of(self, signal: int) -> SignalType | None:
        return self.signal_types.get(self.signals[signal].signal_type or "")

    def system_of(self, signal: int) -> SignalSystem:
        return (self.type_of(signal) or self.signals[signal]).system

    def position_of(self, signal: int) -> TrackPosition:
        """Where it stands, looking the way of the trains that it speaks to."""
        device = self.network.devices[self.signals[signal].device]
        return TrackPosition(device.edge, device.s, device.facing.direction or 1)

    def yard(self, name: str) -> YardSpec | None:
        """The first yard of that name."""
        return next((yard for yard in self.yards if yard.name == name), None)

    @cached_property
    def signals_at(self) -> Mapping[int, tuple[int, ...]]:
        """The signals that each device carries."""
        carried: dict[int, tuple[int, ...]] = {}
        for index, signal in enumerate(self.signals):
            carried[signal.device] = (*carried.get(signal.device, ()), index)
        return carried

    @cached_property
    def sections_on(self) -> Sequence[tuple[int, ...]]:
        """The sections that each edge belongs to."""
        covering: list[tuple[int, ...]] = [() for _ in self.network.edges]
        for index, section in enumerate(self.sections):
            for edge in dict.fromkeys(section.edges):
                covering[edge] += (index,)
        return covering

    @cached_property
    def signals_guarding(self) -> Sequence[tuple[int, ...]]:
        """The signals that need each section free."""
        guarding: list[tuple[int, ...]] = [() for _ in self.sections]
        for index, signal in enumerate(self.signals):
            for section in dict.fromkeys(signal.guarded):
                guarding[section] += (index,)
        return guarding


def _check(item: str, key: str, indices: Iterable[int | None], among: Sized, noun: str) -> None:
    for index in indices:
        if index is not None and not 0 <= index < len(among):
            has = f"only {noun}s 0 to {len(among) - 1}" if len(among) else f"no {noun}s"
            raise InputError(f"{item}: `{key}` names {noun} {index}, but the line has {has}")
