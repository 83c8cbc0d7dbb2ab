"""Which trains' places a player is sent, and how often."""

from typing import Any, Final

import numpy as np
from numpy.typing import NDArray

from railsim.sim_core import Simulation
from railsim.sim_core.units import TICKS_PER_SECOND

#: Within so many metres a train is sent at every tick, and within `FAR` once a second.
NEAR: Final = 3000.0
FAR: Final = 20_000.0


class Surroundings:
    """The distances between the trains at one moment, as the crow flies."""

    def __init__(self, simulation: Simulation) -> None:
        network, trains = simulation.railway.network, simulation.trains
        self._points = np.array([network.pose(train.front).position for train in trains])
        self._in_service = np.array([train.in_service for train in trains])
        self._rotas: dict[int, list[NDArray[Any]]] = {}

    def __len__(self) -> int:
        return len(self._points)

    def due(self, viewer: int, tick: int) -> NDArray[Any]:
        """Indices of trains for one who is in the train `viewer`, nearest first."""
        if viewer not in self._rotas:
            distances = np.linalg.norm(self._points - self._points[viewer], axis=1)
            trains = np.argsort(distances)
            trains = trains[self._in_service[trains] & (distances[trains] <= FAR)]
            # The distant ones take turns, so that no datagram has them all.
            is_near, turns = distances[trains] <= NEAR, trains % TICKS_PER_SECOND
            self._rotas[viewer] = [trains[is_near | (turns == n)] for n in range(TICKS_PER_SECOND)]
        return self._rotas[viewer][tick % TICKS_PER_SECOND]
