"""Finds again what a timetable, a scenario or a train refers to, after the line was edited."""

import math
from typing import Any, TypeVar

from msgspec.structs import replace

from railsim.content.editing.places import leaving, length_of, locate, network_of, pose_at
from railsim.content.editing.ways import signal_position
from railsim.content.line_spec import LineSpec
from railsim.schema import Spec
from railsim.track_model import Continue, TrackPosition

SpecType = TypeVar("SpecType", bound=Spec)

_SAME_PLACE = 0.6


class _GoneError(Exception):
    """What a value refers to is no longer there."""


class Follower:
    """From the indices of one state of a line to those of another, by where things lie.

    Each method returns `None` for what was deleted.
    """

    def __init__(self, before: LineSpec, after: LineSpec) -> None:
        self._before, self._after = before, after

    def position(self, old: TrackPosition) -> TrackPosition | None:
        before, after = self._before, self._after
        if not 0 <= old.edge < len(before.edges):
            return None
        if old.edge < len(after.edges):
            was, now = before.edges[old.edge], after.edges[old.edge]
            is_placed = before.edges is after.edges or not isinstance(was.start, Continue)
            if is_placed and (was.start, was.segments) == (now.start, now.segments):
                return old
        pose = pose_at(before, old._replace(s=min(max(old.s, 0.0), length_of(before, old.edge))))
        beside = locate(after, pose.point)
        if beside is None or beside.distance > _SAME_PLACE:
            return None
        turn = math.radians(pose_at(after, beside.position).heading_deg - pose.heading_deg)
        s = min(round(beside.position.s, 3), length_of(after, beside.position.edge))
        return TrackPosition(beside.position.edge, s, 1 if math.cos(turn) > 0 else -1)

    def node(self, old: int) -> int | None:
        nodes = network_of(self._before).nodes
        if old >= len(nodes) or not nodes[old].ends:
            return None
        at = self.position(leaving(self._before, nodes[old].ends[0]))
        if at is None:
            return None
        edge, length = self._after.edges[at.edge], length_of(self._after, at.edge)
        is_there = min(at.s, length - at.s) <= _SAME_PLACE
        return (edge.to if at.s > length / 2 else edge.from_) if is_there else None

    def signal(self, old: int) -> int | None:
        before, after = self._before, self._after
        if old >= len(before.signals):
            return None
        if len(after.signals) >= len(before.signals):
            return old
        at = self.position(signal_position(before, old))
        for index, signal in enumerate(after.signals):
            edge, s, direction = signal_position(after, index)
            is_there = at and (edge, direction) == at[::2] and abs(s - at.s) <= _SAME_PLACE
            if is_there and signal.designation == before.signals[old].designation:
                return index
        return None

    def route(self, old: int) -> int | None:
        if old >= len(self._before.routes):
            return None
        route = self._before.routes[old]
        key = self.signal(route.entry), self.signal(route.exit), route.kind
        alike = [n for n, r in enumerate(self._after.routes) if (r.entry, r.exit, r.kind) == key]
        lies = [position for _, position in route.switches]
        same = (n for n in alike if [p for _, p in self._after.routes[n].switches] == lies)
        return next(same, alike[0] if alike else None)

    def spec(self, value: SpecType) -> SpecType | None:
        """A day, scenario or timetable. A stop, train or event that lost its place is left out."""
        try:
            followed: SpecType = self._followed(value)
        except _GoneError:
            return None
        return followed

    def _followed(self, value: Any) -> Any:
        if isinstance(value, tuple):
            parts = (self.spec(part) if isinstance(part, Spec) else part for part in value)
            kept = tuple(part for part in parts if part is not None)
            return value if kept == value else kept
        if not isinstance(value, Spec) or getattr(value, "module", None):
            return value
        old = {name: getattr(value, name) for name in value.__struct_fields__}
        new = {name: self._followed(part) for name, part in old.items()}
        if "edge" in old and "s" in old:
            at = self.position(TrackPosition(old["edge"], old["s"], old.get("dir", 1)))
            if at is None:
                raise _GoneError
            new |= {"edge": at.edge, "s": at.s} | ({"dir": at.direction} if "dir" in old else {})
        for name in {"node", "signal", "route"} & old.keys():
            new[name] = getattr(self, name)(old[name])
            if new[name] is None:
                raise _GoneError
        return value if new == old else replace(value, **new)
