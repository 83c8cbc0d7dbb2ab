"""Calls the step, for all trains at once or for shares of them on several threads.

Between two ticks a train feels another only through its buffers. So all trains that face another
form one share, the rest may be divided in any way, and the state comes out the same to the bit.
"""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from typing import Any, Final

import numpy as np
from numpy.typing import NDArray

from railsim.jit import as_array, specialised
from railsim.sim_core.events import EventKind
from railsim.sim_core.motion.track import NOWHERE
from railsim.sim_core.packing import Tables
from railsim.sim_core.records import Model, State
from railsim.sim_core.roster import MAX_TRAINS
from railsim.sim_core.signalling import Railway
from railsim.sim_core.step import run_steps
from railsim.track_model import Network

Numbers = NDArray[np.int64]
LEAST_SHARE: Final = 300
"""Vehicles. With fewer, handing them to a thread takes longer than stepping them."""
_ALL: Final[Numbers] = np.arange(MAX_TRAINS, dtype=np.int64)


class Stepper:
    def __init__(self, tables: Tables, threads: int = 1) -> None:
        self._tables, self.threads = tables, threads
        self._pool = ThreadPoolExecutor(threads - 1, "step") if threads > 1 else None

    def run(self, count: int) -> None:
        """So many steps, which must not reach beyond the next tick."""
        tables, run = self._tables, compiled_steps()
        numbers = _ALL[: tables.world.train_count]
        shares = min(self.threads, tables.vehicles.count // LEAST_SHARE)
        if self._pool is None or shares < 2:
            run(tables.model, tables.state, numbers, count, True)
            return
        run(tables.model, tables.state, numbers, 0, True)
        own, *others = self._divide(numbers, shares)
        states = [self._with_own_events() for _ in range(shares)]
        running = [
            self._pool.submit(run, tables.model, state, share, count, False)
            for state, share in zip(states[1:], others, strict=True)
        ]
        run(tables.model, states[0], own, count, False)
        for each in running:
            each.result()
        self._merge(states)
        tables.world.step += count

    def _divide(self, numbers: Numbers, shares: int) -> list[Numbers]:
        """Of about equal work, and each in rising order."""
        trains = as_array(self._tables.trains.table)[: len(numbers)]
        is_facing = (trains["front"]["facing_end"] != NOWHERE) | (
            trains["rear"]["facing_end"] != NOWHERE
        )
        # A train at rest is likely to be asleep, and then costs next to nothing.
        work = 1 + trains["vehicle_count"] * (trains["in_service"] & (trains["resting_steps"] == 0))
        before = work[is_facing].sum() + np.cumsum(work * ~is_facing) - work
        owners = np.where(is_facing, 0, before * shares // work.sum())
        return [numbers[owners == share] for share in range(shares)]

    def _with_own_events(self) -> State:
        state = self._tables.state
        world, events = as_array(state.world), as_array(state.events)
        own: dict[str, Any] = {"world": world.copy(), "events": np.empty_like(events)}
        own["world"]["event_count"] = 0
        return state._replace(**own)

    def _merge(self, states: list[State]) -> None:
        """In the order of a single thread: by step, then by train, and buffers last."""
        counts = [int(as_array(state.world)["event_count"][0]) for state in states]
        world, table = self._tables.world, as_array(self._tables.events.table)
        first = world.event_count
        world.event_count += sum(counts)
        if not first < world.event_count <= len(table):
            return
        events = np.concatenate(
            [as_array(state.events)[:count] for state, count in zip(states, counts, strict=True)]
        )
        turns = np.where(events["kind"] == EventKind.BuffersMet, MAX_TRAINS, events["train"])
        table[first : world.event_count] = events[np.lexsort((turns, events["step"]))]


@cache
def compiled_steps() -> Callable[[Model, State, Numbers, int, bool], None]:
    tables = Tables(Railway(Network((), (), (), {})))
    return specialised(run_steps, tables.model, tables.state, _ALL, 0, True)
