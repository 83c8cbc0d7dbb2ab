"""When a run with no `--seconds` is over."""

from typing import Final

from railsim.mod_runtime import Run
from railsim.sim_core.operations import TimetableKind
from railsim.sim_core.operations.timetable import DAY

# Longer than a script, a start from cold or the charging of a long train is likely to take.
PATIENCE: Final = 600.0
_AFTER_THE_LAST_LEVER = 60.0
_STANDING = 0.01


class Ending:
    """Asked once a second. `last_lever` is the time of the last row of a levers file."""

    def __init__(self, run: Run, last_lever: float | None) -> None:
        self._run = run
        self._last_lever = last_lever
        self._last_movement = 0.0

    def reason(self) -> str:
        """Why the run is over, or nothing."""
        run, now = self._run, self._run.simulation.time
        if now >= DAY + (self._last_lever or 0.0):
            return "stopped after a day; use --seconds for more"
        if abs(run.player.speed) > _STANDING:
            self._last_movement = now
            return ""
        if self._last_lever is not None:
            idle = now - max(self._last_lever, self._last_movement)
            return "the levers file is used up" if idle >= _AFTER_THE_LAST_LEVER else ""
        if run.drivers.is_done(run.player) and not run.runner.waits_for_a_time:
            return "the driver can go no further"
        if any(abs(train.speed) > _STANDING for train in run.simulation.trains):
            self._last_movement = now
        elif now - self._last_movement >= PATIENCE and not self._something_is_due():
            return f"the driver can go no further: nothing has moved for {PATIENCE / 60:g} minutes"
        return ""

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
        return run.runner.waits_for_a_time

    def _waits_at(self, train: int, stop: int) -> bool:
        return self._run.scoring.logs[train].next_stop != stop
