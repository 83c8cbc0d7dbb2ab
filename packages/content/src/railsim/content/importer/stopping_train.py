"""A timetable and a scenario for a train that stops at every station of a strand.

In a network the strand is the longest track.
"""

import math
from collections.abc import Iterator
from typing import Final

import numpy as np

from railsim.content.importer.line_import import Imported
from railsim.content.importer.tracks import Track, value_at
from railsim.schema import InputError
from railsim.sim_core.operations import Consist, Scenario, Stop, Timetable, spec
from railsim.sim_core.operations.consist import ConsistVehicle, SpawnAt
from railsim.sim_core.units import GRAVITY, KMH

_NUMBER: Final = "RB 1"
_START: Final = 200.0  # m along the strand
_LONGEST_TRAIN: Final = 130.0
_SHORTEST_LEG: Final = 400.0
_BEFORE_THE_END: Final = 60.0
_BEFORE_THE_RAMP: Final = 25.0
_DWELL: Final = 45.0  # s
# A careful driver, with something in hand.
_ACCELERATION: Final = 0.55  # m/s²
_DECELERATION: Final = 0.4
_ALLOWANCE: Final = 1.03
_STARTING_TIME: Final = 5.0
# The railcar does 120 km/h, and the coaches' brakes put the electric train in PZB category M.
_TOP_SPEED: Final = 118 * KMH


def is_wired(imported: Imported) -> bool:
    """Whether a BR 101 finds its supply all the way."""
    return all(supply == "ac-15kv" for _, supply in imported.tracks[0].supplies)


def _stations(imported: Imported) -> Iterator[tuple[float, str, str]]:
    """Where the front stops at each platform, with its name and number."""
    length = imported.tracks[0].plan.length
    for platform in imported.platforms:
        if platform.track is imported.tracks[0]:
            station = min(platform.end - _BEFORE_THE_RAMP, length - _BEFORE_THE_END)
            yield station, platform.name or f"km {station / 1000:.1f}", platform.number


def _stops(imported: Imported, start: float, origin: str) -> Iterator[tuple[float, str, str]]:
    length, last, names = imported.tracks[0].plan.length, start, {origin} - {""}
    for station, name, number in _stations(imported):
        if station >= last + _SHORTEST_LEG and name not in names:
            last = station
            names.add(name)
            yield station, name, number
    if length - _BEFORE_THE_END >= last + (5 if last > start else 1) * _SHORTEST_LEG:
        yield length - _BEFORE_THE_END, f"km {length / 1000:.1f}", ""


def _start_at(imported: Imported, depart: str) -> float:
    starts: dict[str, float] = {}
    for station, name, _ in _stations(imported):
        if any(_stops(imported, start := max(station, _LONGEST_TRAIN), name)):
            starts.setdefault(name, start)
    if depart not in starts:
        raise InputError(
            f"no train can depart from `{depart}`; it can from: {', '.join(starts) or 'none'}"
        )
    return starts[depart]


def _running_time(track: Track, start: float, end: float, *, wired: bool) -> float:
    power = 14.0 if wired else 6.0  # W/kg
    s = np.linspace(start, end, int((end - start) / 10) + 3)
    step, grades = s[1] - s[0], np.gradient(track.profile.at(s), s)
    speeds = [min((value_at(track.speeds, at) - 2) * KMH, _TOP_SPEED) for at in s]
    speeds[0] = speeds[-1] = 0.0
    for index in range(1, len(s)):
        before = speeds[index - 1]
        gain = min(_ACCELERATION, power / max(before, 1.0)) - GRAVITY * grades[index] - 0.02
        speeds[index] = min(speeds[index], math.sqrt(max(before**2 + 2 * gain * step, 4.0)))
    for index in reversed(range(len(s) - 1)):
        speeds[index] = min(
            speeds[index], math.sqrt(speeds[index + 1] ** 2 + 2 * _DECELERATION * step)
        )
    means = np.maximum((np.array(speeds[1:]) + speeds[:-1]) / 2, 0.3)
    return _STARTING_TIME + _ALLOWANCE * float((step / means).sum())


def stopping_train(
    imported: Imported, line_id: str, depart: str = ""
) -> tuple[Timetable, Scenario]:
    """Both are to have the id of the line. The train is electric if the whole strand is wired.

    It starts at the station `depart`, or else near the beginning of the strand.
    """
    track, wired = imported.tracks[0], is_wired(imported)
    stops: list[Stop] = []
    start = _start_at(imported, depart) if depart else _START
    place, departure = start, 0.0
    for station, name, platform in _stops(imported, start, depart):
        arrival = 5.0 * math.ceil(
            (departure + _running_time(track, place, station, wired=wired)) / 5
        )
        place, departure, (edge, s, _) = (
            station,
            arrival + _DWELL,
            imported.layout.position(track, station),
        )
        stops.append(
            Stop(name=name, edge=edge, s=s, arrival=arrival, departure=departure, platform=platform)
        )
    if not stops:
        raise InputError(f"the strand of {track.plan.length:.0f} m is too short for a scenario")

    train = [("builtin:br101", 1), ("builtin:coach", 4)] if wired else [("builtin:railcar", 1)]
    edge, s, _ = imported.layout.position(track, start)
    last = stops[-1]
    go, done = f"{_NUMBER} to {last.name}, you may depart.", f"Arrived at {last.name}."
    scenario = Scenario(
        name=imported.spec.name,
        description=f"A stopping train to {last.name}. Map data {imported.spec.credit}.",
        line=line_id,
        timetable=line_id,
        consists=(
            Consist(
                number=_NUMBER,
                vehicles=tuple(ConsistVehicle(vehicle=key, count=count) for key, count in train),
                at=SpawnAt(edge=edge, s=s),
            ),
        ),
        events=(
            spec.ScenarioEvent(name="depart", trigger=spec.Time(3.0), actions=(spec.Announce(go),)),
            spec.ScenarioEvent(
                name="arrived",
                trigger=spec.TrainStopped(train=0, edge=last.edge, s=last.s, radius=50.0),
                actions=(spec.Finish(success=True, reason=done),),
            ),
        ),
        translations={
            "de": {go: f"{_NUMBER} nach {last.name}, Abfahrt frei.", done: f"{last.name} erreicht."}
        },
    )
    return Timetable(number=_NUMBER, category="RB", stops=tuple(stops)), scenario
