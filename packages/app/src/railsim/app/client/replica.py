"""A copy of the server's run that follows it, a fifth of a second behind.

The simulation is deterministic, so the same orders at the same steps keep it exact. It never runs
past the `horizon`, up to which it knows them all. Where arithmetic differs between machines, the
server's places draw the trains back through their speed. A difference that speed cannot mend is
found by a digest, and mended by a snapshot.
"""

import math
from collections import deque
from collections.abc import Callable
from typing import Any, Final

import numpy as np

from railsim.app.client.connection import Connection
from railsim.app.client.levers import WishedLevers
from railsim.app.net import tracking
from railsim.app.net.messages import Alight, Batch, Board, Frame, Moment, Order, Refusal, WantMoment
from railsim.app.net.orders import carry_out
from railsim.mod_runtime import Run
from railsim.mod_runtime.saves.files import go_to
from railsim.sim_core import STEP
from railsim.sim_core.units import STEPS_PER_TICK

#: Seconds behind the horizon, on average: enough to ride out a lost frame.
DELAY: Final = 0.2
_SMOOTHING: Final = 1.0  # s
_LARGEST_RATE_CHANGE: Final = 0.25
# From so many seconds behind it catches up at once, though by no more than the second in one call.
_FAR_BEHIND, _LONGEST_LEAP = 1.5, 30.0
# A train may pass a signal a tick sooner here, so one difference is no reason for a snapshot.
_DIFFERENCES_BORNE: Final = 2
_KEPT_FRAMES, _KEPT_BATCHES = 100, 3000


class Replica:
    """`on_crew` is called when somebody has boarded or left a train, `on_refusal` for a wish."""

    def __init__(
        self,
        run: Run,
        connection: Connection,
        on_crew: Callable[[Board | None], object],
        on_refusal: Callable[[Refusal], object],
    ) -> None:
        self._run, self._simulation, self._connection = run, run.simulation, connection
        self._on_crew, self._on_refusal = on_crew, on_refusal
        self.levers = WishedLevers(run.simulation, connection.send)
        self.gaps: dict[int, float] = {}
        """Metres by which each train was last found behind the server's, by its index."""
        self.snapshots = 0
        """How often the whole state has been set since joining."""
        self._batches: dict[int, Batch] = {}
        self._frames: dict[int, Frame] = {}
        self._lag, self._owed = DELAY, 0.0
        self._begin_at(connection.welcome)

    def _begin_at(self, moment: Moment) -> None:
        self.crew = {board.train: board for board in moment.crew}
        self.horizon = self._simulation.step_count
        self._due: deque[Batch] = deque()
        self._complete = moment.batches
        self._batches = {n: batch for n, batch in self._batches.items() if n > moment.batches}
        self._differences, self._has_asked = 0, False
        self._astray: set[int] = set()

    def advance(self, seconds: float) -> None:
        """By about so long. Raises `DisconnectedError`; any other error is the server's fault."""
        self.levers.hide()
        try:
            self._read_mail()
            self._run_for(self._paced(seconds))
        finally:
            self.levers.show()
        self.levers.send_if_due()

    def _read_mail(self) -> None:
        for message in self._connection.mail():
            match message:
                case Batch():
                    self._keep(message)
                case Frame():
                    self._frames[message.step] = message
                    for batch in message.echo:
                        self._keep(batch)
                case Refusal():
                    self._on_refusal(message)
                case Moment():
                    self._go_to(message)
        while self._complete + 1 in self._batches:
            self._complete += 1
            self._due.append(self._batches[self._complete])
        whole = (step for step, frame in self._frames.items() if frame.batches <= self._complete)
        self.horizon = max(self.horizon, max(whole, default=0))
        # Batches are kept for a while, since a snapshot may be older than what has been done.
        _keep_the_latest(self._frames, _KEPT_FRAMES)
        _keep_the_latest(self._batches, _KEPT_BATCHES, up_to=self._complete)

    def _keep(self, batch: Batch) -> None:
        if batch.number > self._complete:
            self._batches[batch.number] = batch

    def _go_to(self, moment: Moment) -> None:
        """Time never runs backwards: what has been run since that moment is run again."""
        reached = self._simulation.step_count
        go_to(self._run, moment.save)
        self.snapshots += 1
        self._begin_at(moment)
        self._on_crew(None)
        self._owed = max(reached - self._simulation.step_count, 0) * STEP

    def _paced(self, seconds: float) -> float:
        """A little more or less than `seconds`, so that it stays `DELAY` behind the horizon."""
        lag = (self.horizon - self._simulation.step_count) * STEP - seconds
        owed, self._owed = self._owed, 0.0
        if lag - owed > _FAR_BEHIND:
            self._lag = DELAY
            return seconds + min(lag - DELAY, _LONGEST_LEAP)
        self._lag += (lag - owed - self._lag) * -math.expm1(-seconds / _SMOOTHING)
        change = min(max((self._lag - DELAY) / 2, -_LARGEST_RATE_CHANGE), _LARGEST_RATE_CHANGE)
        return owed + seconds * (1 + change)

    def _run_for(self, seconds: float) -> None:
        simulation = self._simulation
        # Keys that the game has scheduled must get out even while the run stands.
        simulation.run_scheduled()
        while True:
            step = simulation.step_count
            while self._due and self._due[0].step <= step:
                for order in self._due.popleft().orders:
                    self._obey(order)
            if step >= self.horizon:
                return
            to_the_tick = (STEPS_PER_TICK - step % STEPS_PER_TICK) * STEP - simulation.time_owed
            simulation.advance(min(seconds, max(to_the_tick, 0.0)))
            if simulation.step_count > step and (frame := self._frames.get(simulation.step_count)):
                self._compare(frame)
            seconds -= to_the_tick
            if seconds <= 0:
                return

    def _obey(self, order: Order) -> None:
        simulation = self._simulation
        relay, simulation.lever_relay = simulation.lever_relay, None
        try:
            carry_out(self._run, order)
        except (LookupError, ValueError):
            self._ask_for_a_snapshot()
            return
        finally:
            simulation.lever_relay = relay
            self._run.history.drop_deeds()  # the server keeps the replay
        if isinstance(order, Board):
            self.crew[order.train] = order
            self._on_crew(order)
        elif isinstance(order, Alight):
            self.crew.pop(order.train, None)
            self._on_crew(None)

    def _compare(self, frame: Frame) -> None:
        simulation, trains = self._simulation, self._simulation.trains
        self.levers.settle(frame.levers)
        if frame.digest is not None:
            agrees = frame.digest == tracking.digest(self._run) and not self._astray
            self._differences, self._astray = 0 if agrees else self._differences + 1, set()
            if self._differences > _DIFFERENCES_BORNE:
                self._ask_for_a_snapshot()
        places: list[Any] = np.frombuffer(frame.places, tracking.PLACE).tolist()
        for index, edge, s_mm, speed, levers in places:
            if index >= len(trains) or not trains[index].in_service:
                continue
            gap = tracking.gap_to(simulation, trains[index], edge, s_mm / 1000)
            self.gaps[index] = tracking.ASTRAY if gap is None else gap
            if gap is None or not math.isfinite(speed):
                self._astray.add(index)
            else:
                tracking.close_gap(simulation, trains[index], gap, speed)
                tracking.match_levers(trains[index], levers.tolist())

    def _ask_for_a_snapshot(self) -> None:
        if not self._has_asked:
            self._has_asked = True
            self._connection.send(WantMoment())


def _keep_the_latest(
    numbered: dict[int, Frame] | dict[int, Batch], count: int, *, up_to: float = math.inf
) -> None:
    """Only those whose number is no more than `up_to` may go."""
    if len(numbered) > 2 * count:
        for number in sorted(numbered)[:-count]:
            if number <= up_to:
                del numbered[number]
