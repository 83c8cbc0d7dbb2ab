"""What the step tells the tick."""

from enum import IntEnum, auto
from typing import NamedTuple


class EventKind(IntEnum):
    """What happened. The comments say what an event's `subject` and `value` hold."""

    EdgeEntered = 0  # the edge; +1 if the end that entered runs with `s`, −1 against, 0 if placed
    EdgeLeft = auto()  # the edge
    DevicePassed = auto()  # a device facing the leading end, which passed it; speed in m/s
    TrackEndMet = auto()  # the node: a buffer stop, or a switch not set for the train; speed
    ForcedBraking = auto()  # the number of interventions so far; speed
    CouplerBroken = auto()  # the vehicle ahead of the break, counted in its train; force in N
    TrainStarted = auto()  # the train began to move; its direction, +1 towards vehicle 0
    TrainStopped = auto()  # the train came to a stand
    TrainAdded = auto()  # placed on the line (−1), or parted from the train named
    TrainWithdrawn = auto()


class Event(NamedTuple):
    """Something that happened to a train during a step."""

    kind: EventKind
    train: int
    subject: int
    step: int
    value: float
