"""When a run is over."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Final

from railsim.sim_core import Train
from railsim.sim_core.operations import TimetableKind
from railsim.sim_core.operations.timetable import DAY
from railsim.sim_core.units import STEP, STEPS_PER_SECOND, STEPS_PER_TICK

if TYPE_CHECKING:
    from railsim.mod_runtime.run import Run

# Longer than a script, a start from cold or the charging of a long train is likely to take.
PATIENCE: Final = 600.0
_AFTER_THE_LAST_LEVER = 60.0
_STANDING = 0.01
_LONGEST_RUN = 1e9


class Ending:
    """Asked once a second. `last_lever` is the time of the last row of a levers file."""

    def __init__(self, run: "Run", last_lever: float | None = None) -> None:
        self._run = run
        self._last_lever = last_lever
        self._last_movement = self._began = run.simulation.time

    def run(self, seconds: float | None, each_second: Callable[[], object] | None = None) -> str:
        """Advance for so long, or to the end; a replay, no further than it goes. Returns why."""
        run, simulation = self._run, self._run.simulation
        step = simulation.step_count
        last = step + round(min(_LONGEST_RUN if seconds is None else seconds, _LONGEST_RUN) / STEP)
        replay = run.replay if run.replay and run.replay.matches is None else None
        last = min(last, round(replay.end / STEP)) if replay else last
        open_ended = seconds is None and replay is None
        # A scenario ends at a tick, so the loop goes tick by tick where it has to notice that.
        by_tick = open_ended and run.services is None
        stride, reason = STEPS_PER_TICK if by_tick else STEPS_PER_SECOND, ""
        while step < last and not reason and not (open_ended and run.runner.outcome):
            steps = min(stride - step % stride, last - step)
            simulation.advance_steps(steps)
            step += steps
            if step % STEPS_PER_SECOND == 0:
                reason = self.reason() if open_ended else ""
                if each_second:
                    each_second()
        if replay and step == round(replay.end / STEP):
            simulation.run_scheduled()
            reason = "the replay is over"
        if outcome := run.outcome:
            reason = f"{'success' if outcome.success else 'failure'}. {outcome.reason}"
        return reason or f"stopped after {simulation.time:g} s"

    def reason(self) -> str:
        """Why the run is over, or nothing."""
        run, now = self._run, self._run.simulation.time
        if outcome := run.outcome:
            return outcome.reason
        if now >= DAY + max(self._last_lever or 0.0, self._began):
            return "stopped after a day; use --seconds for more"
        if run.is_whole_day and not run.is_driving:
            return ""
        if self._is_under_way(run.player):
            self._last_movement = now
            return ""
        if self._last_lever is not None:
            idle = now - max(self._last_lever, self._last_movement)
            return "the levers file is used up" if idle >= _AFTER_THE_LAST_LEVER else ""
        if run.drivers.is_done(run.player) and not run.runner.waits_for_a_time:
            return "the driver can go no further"
        if any(map(self._is_under_way, run.simulation.trains)):
            self._last_movement = now
        elif now - self._last_movement >= PATIENCE and not self._something_is_due():
            return f"the driver can go no further: nothing has moved for {PATIENCE / 60:g} minutes"
        return ""

    def _is_under_way(self, train: Train) -> bool:
        return abs(train.speed) > _STANDING and not self._run.drivers.has_stalled(train)

    def _something_is_due(self) -> bool:
        run = self._run
        for index, timetable in run.timetables.items():
            stop = run.drivers.next_stop(run.simulation.trains[index])
            if stop is None or stop >= len(timetable.stops):
                continue
            departure = timetable.stops[stop].departure
            daily = timetable.kind == TimetableKind.Daily
            if not daily and departure + PATIENCE > run.simulation.time:
                return True
            if daily and self._waits_at(index, stop):
                return True
        now = run.simulation.time
        waits = any(working.not_before + PATIENCE > now for working in run.staff.workings.values())
        return waits or run.runner.waits_for_a_time

    def _waits_at(self, train: int, stop: int) -> bool:
        return self._run.scoring.logs[train].next_stop != stop
