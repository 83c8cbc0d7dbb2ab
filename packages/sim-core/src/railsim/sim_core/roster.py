"""The trains of a simulation, where they are, and the events that wait for the next tick."""

from typing import TYPE_CHECKING, Any

from railsim.schema import InputError
from railsim.sim_core import formation
from railsim.sim_core.events import Event, EventKind
from railsim.sim_core.index_check import MAX_TRAINS as MAX_TRAINS
from railsim.sim_core.memories import check_numbers, check_types
from railsim.sim_core.motion.contact import COLLISION_SPEED
from railsim.sim_core.occupancy import Occupancy
from railsim.sim_core.views.train import Train
from railsim.track_model import Stretch

if TYPE_CHECKING:
    from railsim.sim_core.simulation import Simulation


class Roster:
    def __init__(self, simulation: "Simulation") -> None:
        self._simulation = simulation
        self._tables = simulation.tables
        self.trains: list[Train] = []
        self.pending: list[Event] = []
        self.occupancy = Occupancy()
        self.collisions: list[int] = []

    def check_room(self) -> None:
        if len(self.trains) >= MAX_TRAINS:
            raise InputError(f"a run has room for {MAX_TRAINS} trains")

    def new_train(self, number: str, *, parent: int) -> Train:
        """A slot with no vehicles yet."""
        train = Train(self._simulation, self._tables.add_train(), number)
        self.trains.append(train)
        self.collisions.append(0)
        self.announce(EventKind.TrainAdded, train.index, parent)
        return train

    def track_under(self, train: Train) -> list[Stretch]:
        """From its front to its rear."""
        if not train.in_service:
            return []
        simulation, length = self._simulation, formation.extent(self._tables, train.record)
        switches = simulation.interlocking.switches
        return list(simulation.railway.network.walk(train.front.reversed(), length, switches))

    def note_where(self, train: Train) -> None:
        """Announce the edges that a train entered or left other than by running."""
        edges = [stretch.edge for stretch in self.track_under(train)]
        for kind, edge in list(self.occupancy.changes(train.index, edges)):
            self.announce(kind, train.index, edge)

    def train_on(self, stretches: list[Stretch], *, ignoring: Train | None) -> Train | None:
        """A train that has a part on that track."""
        for wanted in stretches:
            low, high = sorted((wanted.start, wanted.end))
            for train in (self.trains[n] for n in self.occupancy.trains_on(wanted.edge)):
                for taken in self.track_under(train) if train is not ignoring else ():
                    shared = min(high, max(taken.start, taken.end)) - max(
                        low, min(taken.start, taken.end)
                    )
                    if taken.edge == wanted.edge and shared > 1e-3:
                        return train
        return None

    def collect_events(self) -> None:
        """Take over what the step has noted."""
        world, rows = self._tables.world, self._tables.events.rows
        count, world.event_count = world.event_count, 0
        if count > len(rows):
            raise InputError("trains passed more devices in a tenth of a second than can be noted")
        for index in range(count):
            row = rows[index]
            self._note(Event(EventKind(row.kind), row.train, row.subject, row.step, row.value))

    def announce(self, kind: EventKind, train: int, subject: int) -> None:
        self._note(Event(kind, train, int(subject), self._tables.world.step, 0.0))

    def _note(self, event: Event) -> None:
        if event.kind == EventKind.EdgeEntered:
            self.occupancy.enter(event.train, event.subject)
        elif event.kind == EventKind.EdgeLeft:
            self.occupancy.leave(event.train, event.subject)
        elif event.kind in (EventKind.BuffersMet, EventKind.TrackEndMet):
            self.collisions[event.train] += event.value > COLLISION_SPEED
        self.pending.append(event)

    def snapshot(self) -> dict[str, Any]:
        return {
            "numbers": [train.number for train in self.trains],
            "collisions": list(self.collisions),
            "occupancy": self.occupancy.snapshot(),
            "pending": [[int(event.kind), *event[1:]] for event in self.pending],
        }

    def restore(self, data: dict[str, Any]) -> None:
        """Views of trains that existed then stay valid."""
        check_types(
            data,
            numbers=list[str],
            collisions=list[int],
            occupancy=list[tuple[int, int]],
            pending=list[tuple[int, int, int, int, float]],
        )
        count = self._tables.world.train_count
        if not len(data["numbers"]) == len(data["collisions"]) == count:
            raise IndexError("its lists of trains differ in length")
        check_numbers((train for train, _ in data["occupancy"]), count, "train")
        check_numbers((event[1] for event in data["pending"]), count, "train")
        numbers = data["numbers"]
        del self.trains[len(numbers) :]
        self.trains += (
            Train(self._simulation, n, "") for n in range(len(self.trains), len(numbers))
        )
        for train, number in zip(self.trains, numbers, strict=True):
            train.number = number
        self.collisions = list(data["collisions"])
        self.occupancy.restore(data["occupancy"])
        self.pending = [Event(EventKind(kind), *rest) for kind, *rest in data["pending"]]
