"""The services of an operating day whose trains are not on the line yet."""

from datetime import datetime, timedelta
from typing import NamedTuple

from railsim.mod_runtime import Run
from railsim.mod_runtime.services import BEFORE_DEPARTURE
from railsim.sim_core import Train
from railsim.sim_core.operations.day import Service
from railsim.sim_core.operations.timetable import DAY


class Coming(NamedTuple):
    """`due` is when its train is put on the line, unless it is late or the track is taken."""

    due: datetime
    place_in_the_day: int
    service: Service


def coming_services(run: Run) -> list[Coming]:
    """Those of the next 24 hours, the soonest first."""
    if run.services is None:
        return []
    now, coming = run.simulation.time, []
    turns = {turn.service: turn for turn in run.services.current}
    for index, diagram in enumerate(run.services.diagrams):
        turn, service = turns.get(index), diagram.service
        if diagram.can_run and (turn is None or turn.train is None):
            planned = service.departure - BEFORE_DEPARTURE - run.staff.start_of_day
            due = turn.departure - BEFORE_DEPARTURE if turn else now + (planned - now) % DAY
            coming.append(Coming(run.started + timedelta(seconds=round(due)), index, service))
    return sorted(coming, key=lambda each: each.due)


def train_of_service(run: Run, place_in_the_day: int) -> Train | None:
    for turn in run.services.current if run.services else ():
        if turn.service == place_in_the_day and turn.train is not None:
            return run.simulation.trains[turn.train]
    return None
