"""How a client's copy of a run is compared with the server's, and drawn back to it."""

import zlib
from collections.abc import Sequence
from typing import Any, Final

import msgspec
import numpy as np
from numpy.typing import NDArray

from railsim.jit import as_array
from railsim.mod_runtime import Run
from railsim.mod_runtime.saves.fingerprints import digest_of
from railsim.sim_core import Input, Simulation, Train
from railsim.sim_core.controls import TRAVELS, move_control

#: Where a train's front is on the track, its speed, and the levers that drive and brake it.
PLACE: Final = np.dtype(
    [("train", "<u2"), ("edge", "<u2"), ("s_mm", "<u4"), ("speed", "<f4"), ("levers", "u1", 3)]
)
MOST_EDGES: Final = 2**16
_LEVERS: Final = (Input.Throttle, Input.BrakeValve, Input.DirectBrake)
_LEVER_STEPS: Final = 200  # which has every detent of the brake valve on a step
#: A gap in metres that is too wide to be closed unseen.
ASTRAY: Final = 5.0

# Below these a difference is the rounding of `PLACE`, and a copy that is exact must stay so.
_SAME_PLACE, _SAME_SPEED = 0.002, 1e-4
_CLOSING_TIME = 1.5  # s; longer than the wait for a distant train's next place, so it settles
_FASTEST_CLOSING = 0.5  # m/s
_LARGEST_CHANGE = 0.2  # m/s at a time
# A train that stands on the server creeps more slowly than what counts as having started.
_CREEPING, _NEAR_ENOUGH_TO_STAND = 0.025, 0.02


def places_of(simulation: Simulation) -> NDArray[Any]:
    """A row for each train, by its index."""
    rows = as_array(simulation.tables.state.trains)[: len(simulation.trains)]
    places, front = np.zeros(len(rows), PLACE), rows["front"]["cursor"]
    places["train"], places["edge"] = np.arange(len(rows)), front["edge"]
    places["s_mm"], places["speed"] = np.rint(front["s"] * 1000), rows["speed"]
    for column, travel in enumerate(TRAVELS[lever] for lever in _LEVERS):
        positions = (rows["cab"][travel.field] - travel.low) / (travel.high - travel.low)
        places["levers"][:, column] = np.rint(positions * _LEVER_STEPS)
    return places


def match_levers(train: Train, levers: Sequence[int]) -> None:
    """A copy's AI only predicts the server's, which has the last word."""
    for lever, steps in zip(_LEVERS, levers, strict=True):
        if abs(train.control(lever) * _LEVER_STEPS - steps) >= 1:
            move_control(train.record.cab, lever, steps / _LEVER_STEPS)


def gap_to(simulation: Simulation, train: Train, edge: int, s: float) -> float | None:
    """Metres by which a place is ahead of the train's front; `None` if it is `ASTRAY`."""
    front, network = train.front, simulation.railway.network
    if front.edge == edge and abs(s - front.s) <= ASTRAY:
        return (s - front.s) * front.direction
    switches = simulation.interlocking.switches
    for way, start in ((1, front), (-1, front.reversed())):
        if (distance := network.distance(start, edge, s, switches, within=ASTRAY)) is not None:
            return way * distance
    return None


def close_gap(simulation: Simulation, train: Train, gap: float, speed: float) -> None:
    """Give a train the server's `speed`, and so much more as closes the gap. Nothing is moved."""
    if speed == 0:
        closing = _within(gap, _CREEPING) if abs(gap) > _NEAR_ENOUGH_TO_STAND else 0.0
    else:
        closing = _within(gap / _CLOSING_TIME, _FASTEST_CLOSING) if abs(gap) > _SAME_PLACE else 0.0
    change = speed + closing - train.speed
    if abs(change) > _SAME_SPEED:
        simulation.adjust_speed(train, _within(change, _LARGEST_CHANGE))


def _within(value: float, bound: float) -> float:
    return min(max(value, -bound), bound)


def digest(run: Run) -> int:
    """Of what speed cannot correct: switches, signals, routes, the trains and who has them."""
    simulation = run.simulation
    interlocking, railway = simulation.interlocking, simulation.railway
    trains = as_array(simulation.tables.state.trains)[: len(simulation.trains)]
    facts = (
        list(interlocking.passable.values()),
        [interlocking.aspect(signal) for signal in range(len(railway.signals))],
        [interlocking.route_state(route) for route in range(len(railway.routes))],
        [train.number for train in simulation.trains],
        (trains["vehicle_count"] * trains["in_service"]).tolist(),
        trains["protection"]["emergency_brake"].tolist(),
        run.staff.taken,
        simulation.rail,
    )
    return zlib.crc32(msgspec.msgpack.encode(facts))


def stock_of(run: Run) -> dict[str, str]:
    """Digests of the vehicles of a day's services, which a save has only once they are out."""
    diagrams = run.services.diagrams if run.services else ()
    named = {entry.vehicle for diagram in diagrams for entry in diagram.entries}
    return {key: digest_of(run.mods.vehicles.get(key)) for key in sorted(named)}
