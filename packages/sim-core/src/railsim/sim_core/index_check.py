"""Kernels do not check bounds, so a state that comes from outside is checked before they see it."""

from collections.abc import Mapping
from typing import Any, Final

import numpy as np
from numpy.typing import NDArray

from railsim.jit import as_array
from railsim.schema import InputError
from railsim.sim_core.protection.spec import TrainCategory
from railsim.sim_core.records import Model, State
from railsim.sim_core.units import STEP

MAX_TRAINS: Final = 2000
_ABSURD_SPEED: Final = 1e5
_ABSURD: Final = 1e50
_LONGEST_RUN: Final = 1e10


def _require(holds: NDArray[np.bool_] | bool, what: str) -> None:
    if not np.all(holds):
        raise InputError(f"its {what} do not fit the line and the vehicles")


def _within(first: NDArray[Any], count: NDArray[Any] | int, size: int, what: str) -> None:
    _require((first >= 0) & (count >= 0) & (first <= size - count), what)


def _check_magnitudes(column: NDArray[Any], what: str) -> None:
    """Infinity is how a limit says that there is none."""
    for name in column.dtype.names or ():
        _check_magnitudes(column[name], what)
    if column.dtype.kind == "f":
        _require((np.abs(column) < _ABSURD) | np.isinf(column), what)


def check_counts(model: Model, stored: Mapping[str, Any]) -> None:
    """Before room is made for them, since a few bytes can ask for any number of rows."""
    vehicles, columns = stored["vehicles"]
    _require(0 <= stored["trains"][0] <= MAX_TRAINS, "trains")
    # No two vehicles have one identity, so this column is left out only if there is one at most.
    _require(0 <= vehicles <= max(len(columns.get("identity", b"")), 1), "vehicles")
    for part in ("axle", "drive", "operation"):
        most = vehicles * int(as_array(model.vehicles)[f"{part}_count"].max())
        _require(0 <= stored[f"{part}s"][0] <= most, f"{part}s")


def check_indices(model: Model, state: State, kind_count: int, counts: Mapping[str, int]) -> None:
    """`counts` are the rows in use of the state's growing tables. Raises `InputError`."""
    world = as_array(state.world)[0]
    trains = as_array(state.trains)[: counts["trains"]]
    vehicles = as_array(state.vehicles)[: counts["vehicles"]]
    _require(world["train_count"] == len(trains) and world["event_count"] == 0, "counts")
    _require(0 < world["adhesion"] <= 1e6, "rails")
    _require(0 <= world["step"] * STEP <= _LONGEST_RUN, "clocks")
    for speeds in (vehicles["speed"], trains["speed"]):
        _require(np.abs(speeds) < _ABSURD_SPEED, "speeds")
    _require(np.isfinite(trains["energy"]) & np.isfinite(trains["odometer"]), "meters")
    for name in ("trains", "vehicles", "axles", "drives"):
        _check_magnitudes(as_array(getattr(state, name))[: counts[name]], name)
    # The step divides by them.
    for masses in (vehicles["mass"], vehicles["inertia"], trains["inertia"][trains["in_service"]]):
        _require((masses >= 1) & np.isfinite(masses), "masses")
    _require(np.sort(vehicles["identity"]) == np.arange(len(vehicles)), "vehicles")
    _within(vehicles["kind"], 1, kind_count, "vehicles")
    kinds = as_array(model.vehicles)[vehicles["kind"]]
    for part in ("axle", "drive", "operation"):
        _within(vehicles[f"first_{part}"], kinds[f"{part}_count"], counts[f"{part}s"], f"{part}s")
    for vehicle, kind in zip(vehicles, kinds, strict=True):
        gears = as_array(state.drives)[vehicle["first_drive"] :][: kind["drive_count"]]["gear"]
        paths = as_array(model.drives)[kind["first_drive"] :][: kind["drive_count"]]["path"]
        most = np.maximum(np.maximum(paths["circuits"], paths["gears"]["count"]), 1)
        _require((gears >= 0) & (gears < most), "gears")

    _within(trains["first_vehicle"], trains["vehicle_count"], len(vehicles), "trains")
    _require(~trains["in_service"] | (trains["vehicle_count"] > 0), "trains")
    for index in (trains["cab_vehicle"], trains["valve"]["air_source"]):
        _within(index, 1, len(vehicles), "trains")
    _within(trains["cab"]["train_type"], 1, len(TrainCategory), "levers")
    spans = as_array(model.spans)
    for cursor in (vehicles["cursor"], trains["front"]["cursor"], trains["rear"]["cursor"]):
        _within(cursor["span"], 1, len(spans), "positions")
        _require(np.abs(cursor["direction"]) == 1, "positions")
        span = spans[cursor["span"]]
        _require((span["edge"] == cursor["edge"]) & (span["start"] == cursor["low"]), "positions")
        _require(span["end"] == cursor["high"], "positions")
        _require((cursor["low"] <= cursor["s"]) & (cursor["s"] <= span["end"]), "positions")
    for end in (trains["front"], trains["rear"]):
        _within(end["facing_end"] + 1, 0, 2 * len(trains), "contacts")
