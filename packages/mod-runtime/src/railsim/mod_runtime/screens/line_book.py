"""The line ahead as a driver's timetable has it: limits, gradients, signals and stops."""

import math
from collections.abc import Iterator
from typing import TYPE_CHECKING, Final, NamedTuple

from railsim.mod_runtime.logs import edge_origins
from railsim.mod_runtime.screens.readings import Fields
from railsim.sim_core import KMH, Train
from railsim.sim_core.operations import TimetableKind
from railsim.sim_core.operations.timetable import DAY
from railsim.track_model.network import Stretch

if TYPE_CHECKING:
    from railsim.mod_runtime.run import Run

ROWS: Final = 12
_SIGHT = 20_000.0
_NOTABLE_PER_MILLE = 3


class _Entry(NamedTuple):
    distance: float
    km: float
    kind: str
    name: str = ""
    limit_kmh: float = math.nan
    per_mille: float = math.nan
    arrival: float = math.nan
    departure: float = math.nan


ROW_FIELDS: Final = frozenset(f"ahead.{row}.{key}" for row in range(ROWS) for key in _Entry._fields)
"""Every name that a row's value can have."""


class LineBook:
    """It follows the switches as they lie, and says nothing of what the signals show."""

    def __init__(self, run: "Run") -> None:
        self._run = run
        self._origins = edge_origins(run.line.network)

    def fields(self, train: Train) -> Fields:
        """`ahead.0.…` is where the train is, and each further row the next thing to come."""
        simulation = self._run.simulation
        start = train.front if train.cab_direction > 0 else train.rear.reversed()
        entries: list[_Entry] = []
        way = simulation.railway.network.walk(start, _SIGHT, simulation.interlocking.switches)
        for stretch in way:
            found = (*self._pieces(stretch), *self._signals(stretch), *self._stops(stretch, train))
            for entry in sorted(found, key=lambda entry: entry.distance):
                self._note(entries, entry)
            if len(entries) >= ROWS:
                break
        else:
            if (end := stretch.offset + stretch.length) < _SIGHT - 1:
                self._note(entries, self._entry(stretch, stretch.end, "end")._replace(distance=end))
        fields: Fields = {"ahead.rows": min(len(entries), ROWS)}
        for number, entry in enumerate(entries[:ROWS]):
            known = ((key, value) for key, value in entry._asdict().items() if value == value)
            fields |= {f"ahead.{number}.{key}": value for key, value in known}
        return fields

    def _note(self, entries: list[_Entry], entry: _Entry) -> None:
        """Every row carries the limit and the gradient that hold from there."""
        if not entries:
            entries.append(entry._replace(kind="here"))
            return
        last = entries[-1]
        if entry.kind != "piece":
            entries.append(entry._replace(limit_kmh=last.limit_kmh, per_mille=last.per_mille))
        elif entry.limit_kmh != last.limit_kmh:
            entries.append(entry._replace(kind="limit"))
        elif abs(entry.per_mille - last.per_mille) >= _NOTABLE_PER_MILLE:
            entries.append(entry._replace(kind="gradient"))

    def _entry(self, stretch: Stretch, s: float, kind: str) -> _Entry:
        origin, sense = self._origins[stretch.edge]
        return _Entry(stretch.distance_to(s), (origin + sense * s) / 1000, kind)

    def _pieces(self, stretch: Stretch) -> Iterator[_Entry]:
        low, high = sorted((stretch.start, stretch.end))
        for piece in self._run.line.network.edges[stretch.edge].pieces()[:: stretch.direction]:
            if piece.start <= high and piece.end >= low:
                s = max(piece.start, low) if stretch.direction > 0 else min(piece.end, high)
                yield self._entry(stretch, s, "piece")._replace(
                    limit_kmh=round(min(piece.speed_limit / KMH, 999)),
                    per_mille=round(1000 * piece.grade * stretch.direction),
                )

    def _signals(self, stretch: Stretch) -> Iterator[_Entry]:
        railway = self._run.line.railway
        for index in railway.network.devices_on(stretch.edge):
            device = railway.network.devices[index]
            if _covers(stretch, device.s) and device.facing.applies_to(stretch.direction):
                for signal in (railway.signals[n] for n in railway.signals_at.get(index, ())):
                    if signal.kind.is_main or signal.kind.is_distant:
                        kind = "signal" if signal.kind.is_main else "distant"
                        yield self._entry(stretch, device.s, kind)._replace(name=signal.designation)

    def _stops(self, stretch: Stretch, train: Train) -> Iterator[_Entry]:
        """On whichever track of the station the switches lead to."""
        run, log = self._run, self._run.scoring.logs.get(train.index)
        if log is None:
            return
        start, is_daily = run.started, log.timetable.kind == TimetableKind.Daily
        offset = 0 if is_daily else 3600 * start.hour + 60 * start.minute + start.second
        origin, sense = self._origins[stretch.edge]
        for stop in log.timetable.stops[log.next_stop :]:
            planned, way = self._origins[stop.edge]
            if _covers(stretch, s := (planned + way * stop.s - origin) * sense):
                arrival, departure = ((offset + t) % DAY for t in (stop.arrival, stop.departure))
                entry = self._entry(stretch, s, "stop")
                yield entry._replace(name=stop.name, arrival=arrival, departure=departure)


def _covers(stretch: Stretch, s: float) -> bool:
    return min(stretch.start, stretch.end) <= s <= max(stretch.start, stretch.end)
