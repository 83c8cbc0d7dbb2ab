"""The values that parts follow on any vehicle, driven or not."""

import math
import re
from collections.abc import Mapping

import numpy as np
from numpy.typing import NDArray

from railsim.jit import Table, entry
from railsim.sim_core import VehicleSpec
from railsim.sim_core.records import TrainState, VehicleState
from railsim.world_coords import Floats
from railsim.world_render.scene.rig import NIGHT

SCREEN, CARGO = "screen", "cargo:"
"""The sources that dim the screens, and that show the node of that name for a load."""
COMMON = (
    *("wheel", "mass", "bogie:front", "bogie:rear", NIGHT, SCREEN),
    *("pantograph", "pantograph:front", "pantograph:rear", "door_left", "door_right", "cab_end"),
    *("headlight:front", "headlight:rear", "taillight:front", "taillight:rear"),
)
"""The columns that `read_parts` fills. No part follows the mass, but it tells the load."""
# With the wheel's radius, and the phase in degrees.
_CRANK = re.compile(r"crank:(\d{1,2}(?:\.\d+)?):(-?\d{1,3})")


@entry
def read_parts(
    vehicles: Table[VehicleState],
    trains: Table[TrainState],
    rows: NDArray[np.intp],
    owners: NDArray[np.intp],
    swivels: Floats,
    moment: tuple[float, float, float],
    parts: Floats,
) -> None:
    """For the vehicles in `rows`, each of the train in `owners`.

    `moment` is the time since the latest step, and the values of `NIGHT` and `SCREEN`.
    """
    lag, night, screen = moment
    for one in range(len(rows)):
        vehicle, train = vehicles[rows[one]], trains[owners[one]]
        # The simulation goes by the train's front, and a model by its own.
        turned, raised = vehicle.reversed, vehicle.supply.pantograph
        forward = (train.cab_direction > 0) != turned
        place, last = rows[one] - train.first_vehicle, train.vehicle_count - 1
        is_first, is_last = place == (last if turned else 0), place == (0 if turned else last)
        is_lit = train.cab.headlights and train.cab.battery
        rolled = vehicle.distance + vehicle.speed * lag
        values = (
            -rolled if turned else rolled,
            vehicle.mass,
            swivels[int(turned), one],
            swivels[int(not turned), one],
            night,
            screen,
            raised,
            # The trailing one is used, so that a damaged pantograph cannot take the other with it.
            raised * (not forward),
            raised * forward,
            vehicle.door_right if turned else vehicle.door_left,
            vehicle.door_left if turned else vehicle.door_right,
            1.0 * (not forward),
            1.0 * (is_first and forward and is_lit),
            1.0 * (is_last and not forward and is_lit),
            1.0 * (is_first and not forward),
            1.0 * (is_last and forward),
        )
        for column in range(len(values)):
            parts[one, column] = values[column]


class Parts:
    """Hands the rows of `read_parts` to a rig. `column` numbers the sources that it follows."""

    def __init__(self, spec: VehicleSpec, column: Mapping[str, int]) -> None:
        common = [source for source in COMMON if source in column and source != "mass"]
        self._targets = np.array([column[source] for source in common], np.intp)
        self._sources = np.array([COMMON.index(source) for source in common], np.intp)
        self._cranks = [
            (number, float(match[1]), math.radians(int(match[2])))
            for source, number in column.items()
            if (match := _CRANK.fullmatch(source)) and float(match[1]) > 0
        ]
        self._masses = [
            spec.mass_empty + min(load.mass, spec.max_payload or load.mass) for load in spec.loads
        ]
        shown_by: dict[str, list[int]] = {}
        for index, load in enumerate(spec.loads):
            shown_by[f"load:{index}"] = [index]
            shown_by.setdefault(f"{CARGO}{load.node}", []).append(index)
        self._loads = [(column[name], loads) for name, loads in shown_by.items() if name in column]

    def fill(self, values: Floats, parts: Floats) -> None:
        """Both have a row for each vehicle."""
        values[:, self._targets] = parts.take(self._sources, axis=1)
        for column, radius, phase in self._cranks:
            values[:, column] = np.sin(parts[:, 0] / radius + phase)
        if self._loads:
            # The simulation knows a load by its mass. Of several that weigh alike, the first shows.
            fits = np.abs(parts[:, 1, None] / self._masses - 1) <= 1e-5
            fits &= fits.cumsum(axis=1) == 1
            for column, loads in self._loads:
                values[:, column] = fits[:, loads].any(axis=1)
