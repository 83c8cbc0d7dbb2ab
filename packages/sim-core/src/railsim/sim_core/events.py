"""What the step tells the tick."""

from enum import IntEnum, auto
from typing import NamedTuple

from railsim.jit import Record, Table, kernel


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
    TrainWithdrawn = auto()  # taken off the line (−1), or coupled to the train named
    BuffersMet = auto()  # the other train, which gets the same event; closing speed
    ShuntAnswer = auto()  # a `ShuntResult`


class Event(NamedTuple):
    """Something that happened to a train during a step."""

    kind: EventKind
    train: int
    subject: int
    step: int
    value: float


class EventRow(Record):
    kind: EventKind
    train: int
    subject: int
    step: int
    value: float


class World(Record):
    """The part of the state that belongs to no train."""

    step: int
    train_count: int
    event_count: int
    adhesion: float  # factor on that of a dry rail


@kernel
def emit(
    world: World, events: Table[EventRow], kind: EventKind, train: int, subject: int, value: float
) -> None:
    """Count the event even if there is no room for it, so that the tick notices the loss."""
    if world.event_count < len(events):
        row = events[world.event_count]
        row.kind, row.train, row.subject = kind, train, subject
        row.step, row.value = world.step, value
    world.event_count += 1
