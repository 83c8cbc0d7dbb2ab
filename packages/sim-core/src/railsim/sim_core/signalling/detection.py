"""Where the trains are, as the interlocking knows it."""

from typing import TYPE_CHECKING, Any

from railsim.sim_core.memories import check_types
from railsim.sim_core.signalling.railway import Railway
from railsim.track_model import EdgeEnd, Switches

if TYPE_CHECKING:
    from railsim.sim_core.simulation import Simulation


class Detection:
    """Track circuits, and a clock that stamps every edge on which something changed.

    The stamps let a driver or the LZB centre keep a plan until the track that it covers changes.
    """

    def __init__(self, railway: Railway) -> None:
        self._railway = railway
        self.simulation: Simulation | None = None
        self.revision = 0
        self._stamps = [0] * len(railway.network.edges)
        self._trains_on: dict[int, list[int]] = {}

    def is_occupied(self, section: int) -> bool:
        simulation = self.simulation
        edges = self._railway.sections[section].edges
        return simulation is not None and any(simulation.occupancy(edge) for edge in edges)

    def trains_on(self, edge: int) -> list[int]:
        """Indices of the trains with a part on an edge at the last tick."""
        return self._trains_on.get(edge, [])

    def is_occupied_by_other(self, section: int, train: int) -> bool:
        edges = self._railway.sections[section].edges
        return any(other != train for edge in edges for other in self.trains_on(edge))

    def is_under_a_train(self, node: int, switches: Switches) -> bool:
        """Whether a train stands across a switch."""
        simulation, network = self.simulation, self._railway.network
        root, *legs = network.nodes[node].ends
        lying = legs[switches[node]]
        if simulation is None or not all(simulation.occupancy(end.edge) for end in (root, lying)):
            return False
        for train in simulation.trains:
            if root.edge in train.edges and lying.edge in train.edges:
                *crossed, _ = network.walk(train.rear, train.length, switches)
                ends = [EdgeEnd(stretch.edge, stretch.direction > 0) for stretch in crossed]
                # Couplers stretch, so the walk may fall short of a front that is just across.
                if root in ends or lying in ends or len(train.edges) > len(ends) + 1:
                    return True
        return False

    def note_entry(self, edge: int, train: int) -> None:
        trains = self._trains_on.setdefault(edge, [])
        if train not in trains:
            trains.append(train)
        self._stamp_sections(edge)

    def note_exit(self, edge: int, train: int) -> None:
        if train in self.trains_on(edge):
            self._trains_on[edge].remove(train)
        self._stamp_sections(edge)

    def _stamp_sections(self, edge: int) -> None:
        self.stamp(edge)
        for section in self._railway.sections_on[edge]:
            for member in self._railway.sections[section].edges:
                self.stamp(member)

    def stamp(self, edge: int) -> None:
        self.revision += 1
        self._stamps[edge] = self.revision

    def has_changed(self, edges: list[int], since: int) -> bool:
        """Whether a signal, switch or occupation on those edges changed after that revision."""
        return self.revision != since and any(self._stamps[edge] > since for edge in edges)

    def snapshot(self) -> dict[str, Any]:
        trains = [[edge, list(on)] for edge, on in sorted(self._trains_on.items()) if on]
        return {"revision": self.revision, "stamps": list(self._stamps), "trains": trains}

    def restore(self, data: dict[str, Any]) -> None:
        check_types(data, revision=int, stamps=list[int], trains=list[tuple[int, list[int]]])
        if len(data["stamps"]) != len(self._stamps):
            raise ValueError("it has another number of tracks than the line")
        self.revision, self._stamps = data["revision"], list(data["stamps"])
        self._trains_on = {edge: list(on) for edge, on in data["trains"]}
