"""The timetable file."""

from enum import IntEnum
from typing import Annotated, Final

from railsim.schema import About, Spec
from railsim.sim_core.operations.ids import Along, EdgeId, Module

DAY: Final = 86_400.0


class TimetableKind(IntEnum):
    """Whether times count from the start of the run, or from midnight and repeat every day."""

    Scenario = 0
    Daily = 1


class Stop(Spec, frozen=True, kw_only=True):
    """Where the middle of a train's first vehicle should come to a stand, and when."""

    name: Annotated[str, About("name of the station")]
    edge: EdgeId
    s: Along
    arrival: Annotated[float, About("planned arrival", "s")]
    departure: Annotated[float, About("planned departure", "s")]
    platform: Annotated[str, About("shown to the player")] = ""
    module: Module = None


class Timetable(Spec, frozen=True, kw_only=True):
    """A file of `timetable/`: the stops of one train."""

    number: Annotated[str, About("train number")]
    category: Annotated[str, About("kind of train, such as `RE`")] = ""
    kind: Annotated[
        TimetableKind, About("`Scenario` counts from the start; `Daily` from midnight, repeating")
    ] = TimetableKind.Scenario
    module: Module = None
    stops: Annotated[tuple[Stop, ...], About("in the order of the run")]

    def delay(self, planned: float, *, run_time: float, start_of_day: float) -> float:
        """Seconds by which `run_time` is later than a time of this timetable.

        `start_of_day` is the time of day, in seconds, at which the run began.
        """
        if self.kind == TimetableKind.Scenario:
            return run_time - planned
        return (start_of_day + run_time - planned + DAY / 2) % DAY - DAY / 2
