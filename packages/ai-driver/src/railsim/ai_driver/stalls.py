"""Noticing that a train gets no further, and why."""

from enum import IntEnum, auto
from typing import Final, NamedTuple

from railsim.sim_core.drives.records import TractionBlock
from railsim.sim_core.signalling import Ahead, AheadKind
from railsim.sim_core.signalling.outlook import leading_end
from railsim.sim_core.simulation import Simulation
from railsim.sim_core.views.train import Train

#: A train that should be running and has not gained so many metres in so many seconds has stalled.
PROGRESS: Final = 20.0
PATIENCE: Final = 300.0
_NEAR: Final = 100.0
_STEEP: Final = 0.002


class StallCause(IntEnum):
    """The comments say what a stall's `subject` holds."""

    Signal = 0  # its designation
    Train = auto()  # its number
    Switch = auto()  # the node
    TrackEnd = auto()
    NoTraction = auto()  # the name of a `TractionBlock`
    Gradient = auto()  # in ‰
    Brakes = auto()
    NoShuntingWay = auto()


class Stall(NamedTuple):
    """When and where a train's leading end got no further."""

    time: float
    train: int
    number: str
    edge: int
    s: float
    cause: StallCause
    subject: str


def stall_of(
    simulation: Simulation, train: Train, obstacle: Ahead | None, *, waits_for_way: bool
) -> Stall:
    place = leading_end(train, train.cab_direction)
    cause, subject = (
        (StallCause.NoShuntingWay, "") if waits_for_way else _cause(simulation, train, obstacle)
    )
    return Stall(simulation.time, train.index, train.number, place.edge, place.s, cause, subject)


def _cause(simulation: Simulation, train: Train, obstacle: Ahead | None) -> tuple[StallCause, str]:
    railway = simulation.railway
    if obstacle is not None and obstacle.distance < _NEAR:
        subject = obstacle.subject
        if obstacle.kind == AheadKind.Signal:
            return StallCause.Signal, railway.signals[subject].designation or str(subject)
        if obstacle.kind == AheadKind.Train:
            return StallCause.Train, simulation.trains[subject].label
        if obstacle.kind == AheadKind.BlockMarker:
            return StallCause.Signal, f"LZB {subject}"
        if obstacle.kind == AheadKind.TrackEnd and railway.is_switch(subject):
            return StallCause.Switch, str(subject)
        return StallCause.TrackEnd, ""
    if train.traction_block != TractionBlock.None_:
        return StallCause.NoTraction, train.traction_block.name
    edges = railway.network.edges
    places = (train.front, train.lead_point, train.rear)
    rise = max(
        edges[at.edge].piece_at(at.s).grade * at.direction * train.cab_direction for at in places
    )
    return (StallCause.Gradient, f"{rise * 1000:.0f}") if rise > _STEEP else (StallCause.Brakes, "")
