"""The line compiler: from a `LineSpec` to the railway that trains run on."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from typing import NamedTuple

from railsim.content.diagnostics import Diagnostic, FileError, KeyPath, PathError
from railsim.content.line_spec import LineSpec
from railsim.content.specs import loads
from railsim.schema import InputError
from railsim.sim_core.signalling import Railway, SignalType
from railsim.track_model import (
    PAYLOAD_TYPES,
    DeviceSpec,
    Network,
    Payload,
    TrackType,
    build_network,
)

DEFAULT_SUPPLY = "ac-15kv"
# How the packages below begin a message about one item of a list.
_ITEM = re.compile(r"(\w+)\[(\d+)\]: (?:`(\w+)`)?")


class Offsets(NamedTuple):
    """What is added to a module's own indices in a composition."""

    nodes: int = 0
    edges: int = 0
    devices: int = 0
    sections: int = 0
    signals: int = 0
    routes: int = 0


@dataclass(frozen=True, eq=False)
class Line:
    """A compiled line. `modules` has the offsets of each module; a plain line is its own."""

    spec: LineSpec
    railway: Railway
    id: str = ""
    modules: Mapping[str, Offsets] = field(default_factory=dict)

    @property
    def network(self) -> Network:
        return self.railway.network

    @cached_property
    def credit(self) -> str:
        """Its own `credit`, and that of each register in `field_sources` which it does not name."""
        if not self.spec.field_sources:
            return self.spec.credit
        from railsim.fields import credit_for  # slow to import, and few lines need it

        owed = (credit_for(source.land) for source in self.spec.field_sources)
        unnamed = (one for one in owed if one.split(",")[0] not in self.spec.credit)
        return "; ".join(filter(None, dict.fromkeys((self.spec.credit, *unnamed))))


def compile_line(
    spec: LineSpec,
    *,
    track_types: Mapping[str, TrackType] | None = None,
    signal_types: Mapping[str, SignalType] | None = None,
    remember: bool = False,
) -> Line:
    """Lay the track and wire the signals. Raises `InputError`, naming the item at fault.

    A line that says nothing about electrification gets 15 kV. An unknown type has the defaults,
    and an unreadable payload leaves its device without effect; `check_line` reports these.
    `remember` is that of `build_network`.
    """
    if not spec.edges:
        raise PathError(("edges",), "edges: a line needs at least one edge")
    try:
        network = build_network(
            spec.nodes,
            spec.edges,
            [device.with_payload(read_payload(device)[0]) for device in spec.devices],
            areas=spec.areas,
            geoid_offset=spec.geoid_offset,
            electrification=spec.electrification if spec.states_electrification else DEFAULT_SUPPLY,
            track_types=track_types,
            remember=remember,
        )
        railway = Railway(
            network, spec.sections, spec.signals, spec.routes, signal_types or {}, spec.yards
        )
    except InputError as error:
        raise PathError(_path_in(str(error)), str(error)) from None
    return Line(spec, railway)


def read_payload(device: DeviceSpec) -> tuple[Payload | None, str]:
    """The device's payload, and what is wrong with it, if anything."""
    payload_type = PAYLOAD_TYPES.get(device.kind)
    return _decoded(device.payload, payload_type) if payload_type else (None, "")


@lru_cache(maxsize=8192)
def _decoded(text: str, payload_type: type[Payload]) -> tuple[Payload | None, str]:
    warnings: list[Diagnostic] = []
    try:
        payload = loads(text.strip() or "()", payload_type, warnings=warnings)
    except FileError as error:
        return None, error.diagnostic.message
    return payload, "; ".join(warning.message for warning in warnings)


def _path_in(message: str) -> KeyPath:
    item = _ITEM.match(message)
    return (item[1], int(item[2]), item[3] or "") if item else ()
