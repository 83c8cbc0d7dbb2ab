"""What a run did over time, as numpy arrays."""

import math
from abc import ABC, abstractmethod
from array import array
from collections import deque
from typing import TYPE_CHECKING, Any, Final

import numpy as np
from numpy.typing import NDArray

from railsim.sim_core import KMH, STEP, TICK, Train
from railsim.track_model import EdgeEnd, Network, TrackPosition

if TYPE_CHECKING:
    from railsim.mod_runtime.run import Run

LOG_COLUMNS: Final = (
    "time_s", "distance_m", "speed_kmh", "limit_kmh", "supervised_kmh", "throttle", "effort_kn",
    "pipe_head_bar", "pipe_tail_bar", "cylinder_bar", "forced_braking",
)  # fmt: skip
PATH_COLUMNS: Final = ("time_s", "train", "working", "chainage_m")


def log_values(time: float, train: Train) -> tuple[float, ...]:
    """A train now, by `LOG_COLUMNS`. What does not apply is NaN."""
    vehicles, protection = train.vehicles, train.protection
    supervised = protection.supervised_speed / KMH
    pressures = (math.nan,) * 3
    if vehicles:
        pressures = (
            vehicles[0].pipe_pressure,
            vehicles[-1].pipe_pressure,
            vehicles[0].cylinder_pressure,
        )
    return (
        time,
        train.distance,
        train.speed / KMH,
        train.speed_limit / KMH,
        supervised if math.isfinite(supervised) else math.nan,
        train.cab.throttle,
        train.tractive_effort / 1000,
        *pressures,
        float(protection.forced_braking),
    )


class _Recorder(ABC):
    """Rows that begin with the time. Those that a rewind has undone are dropped."""

    def __init__(self, run: "Run", columns: tuple[str, ...], interval: float) -> None:
        self._simulation, self._columns = run.simulation, columns
        self._steps = max(round(interval / TICK), 1) * round(TICK / STEP)
        self._values = array("d")

    def _begin(self) -> None:
        self._sample()
        self._simulation.after_tick.append(self._tick)

    def _tick(self) -> None:
        if self._simulation.step_count % self._steps == 0:
            self._drop_after(self._simulation.time - STEP / 2)
            self._sample()

    @abstractmethod
    def _sample(self) -> None:
        """Append the rows of this moment."""

    def _drop_after(self, time: float) -> None:
        width = len(self._columns)
        while self._values and self._values[-width] > time:
            del self._values[-width:]

    def stop(self) -> None:
        """Record no more."""
        if self._tick in self._simulation.after_tick:
            self._simulation.after_tick.remove(self._tick)

    def table(self) -> NDArray[Any]:
        """A copy of all rows as a structured array, which `pandas.DataFrame` takes as it is."""
        self._drop_after(self._simulation.time + STEP / 2)
        dtype = [(name, np.float64) for name in self._columns]
        return np.frombuffer(self._values.tobytes(), dtype).copy()

    def __getitem__(self, column: str) -> NDArray[np.float64]:
        values: NDArray[np.float64] = self.table()[column]
        return values


class TrainLog(_Recorder):
    """The columns of `railsim-run --log` from now on: `log["speed_kmh"]`. Default: the player's."""

    def __init__(self, run: "Run", train: Train | None = None, *, interval: float = 0.1) -> None:
        super().__init__(run, LOG_COLUMNS, interval)
        self._run, self._train = run, train
        self._begin()

    def _sample(self) -> None:
        self._values.extend(log_values(self._simulation.time, self._train or self._run.player))


class PathLog(_Recorder):
    """Where every train's middle is along the line. `working` indexes `numbers`."""

    def __init__(self, run: "Run", *, interval: float = 10.0) -> None:
        super().__init__(run, PATH_COLUMNS, interval)
        self.interval = self._steps * STEP
        self.numbers: list[str] = []
        self._working: dict[str, int] = {}
        self._origins = edge_origins(run.line.network)
        self._begin()

    def chainage(self, position: TrackPosition) -> float:
        """Metres from the start of edge 0, by the fewest edges; parallel tracks share theirs."""
        origin, sense = self._origins[position.edge]
        return origin + sense * position.s

    def _sample(self) -> None:
        for train in self._simulation.trains:
            if train.in_service:
                if train.number not in self._working:
                    self._working[train.number] = len(self.numbers)
                    self.numbers.append(train.number)
                middle = (self.chainage(train.front) + self.chainage(train.rear)) / 2
                row = (self._simulation.time, train.index, self._working[train.number], middle)
                self._values.extend(row)


def edge_origins(network: Network) -> dict[int, tuple[float, int]]:
    """For each edge the chainage of its start, and +1 or −1 for how that goes with `s`."""
    origins: dict[int, tuple[float, int]] = {}
    for root in range(len(network.edges)):
        origins.setdefault(root, (0.0, 1))
        waiting = deque([root])
        while waiting:
            edge = waiting.popleft()
            origin, sense = origins[edge]
            for at_end in (False, True):
                here = origin + sense * network.edges[edge].length * at_end
                for entered, _ in network.branches(EdgeEnd(edge, at_end)):
                    if entered.edge not in origins:
                        onward = sense if at_end != entered.at_end else -sense
                        length = network.edges[entered.edge].length * entered.at_end
                        origins[entered.edge] = (here - onward * length, onward)
                        waiting.append(entered.edge)
    return origins
