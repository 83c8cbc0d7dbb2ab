"""Trains that leave the line."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Final

from railsim.sim_core.events import Event, EventKind
from railsim.sim_core.signalling import YardSpec

if TYPE_CHECKING:
    from railsim.sim_core.simulation import Simulation

PORTAL_REACH: Final = 30.0


class PortalExits:
    """A controller that withdraws each listed train when it halts at the mark of its portal."""

    def __init__(self, exits: dict[int, YardSpec]) -> None:
        self._exits = exits

    def tick(self, simulation: "Simulation", events: Sequence[Event]) -> None:
        for event in events:
            if event.kind == EventKind.TrainStopped and (portal := self._exits.get(event.train)):
                train = simulation.trains[event.train]
                if (
                    train.front.edge == portal.edge
                    and abs(train.front.s - portal.s) <= PORTAL_REACH
                ):
                    simulation.withdraw(train)

    def snapshot(self) -> None:
        """It remembers nothing."""

    def restore(self, data: None) -> None:
        """It remembers nothing."""
