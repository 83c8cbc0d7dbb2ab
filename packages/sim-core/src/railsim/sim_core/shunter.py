"""The shunter, who couples and uncouples on order and says why not."""

import operator
from collections.abc import Sequence
from enum import IntEnum, auto
from typing import TYPE_CHECKING, Any, Final, NamedTuple

from railsim.sim_core import coupling, formation
from railsim.sim_core.events import Event, EventKind
from railsim.sim_core.memories import check_numbers, check_types
from railsim.sim_core.motion.track import NOWHERE
from railsim.sim_core.units import TICK
from railsim.sim_core.vehicle.spec import CouplerKind
from railsim.sim_core.views.train import Train

if TYPE_CHECKING:
    from railsim.sim_core.simulation import Simulation

REACH: Final = 1.0  # m between two ends
_STANDING: Final = 0.1  # m/s
_GENTLE: Final = 0.3
_PATIENCE: Final = round(10 / TICK)
_WALK_TO_THE_COCK: Final = round(30 / TICK)


class ShuntResult(IntEnum):
    """The answer to an order."""

    Coupled = 0
    Uncoupled = auto()
    NoTrain = auto()  # it is out of service
    NoCoupler = auto()  # there is none at that place, or it is a bar
    IncompatibleCouplers = auto()
    Moving = auto()
    TooFast = auto()
    NothingInReach = auto()
    SameTrain = auto()
    TooLong = auto()  # the train would have more vehicles than one can

    @property
    def is_done(self) -> bool:
        return self <= ShuntResult.Uncoupled


class _Order(NamedTuple):
    after: int | None  # `None` is an order to couple
    ticks_left: int


class Shunter:
    """Tries each order for ten seconds. Every new answer is also a `ShuntAnswer` event."""

    def __init__(self, simulation: "Simulation") -> None:
        self._simulation = simulation
        self._orders: dict[int, _Order] = {}
        self._answers: dict[int, ShuntResult] = {}
        self._open_hoses: dict[int, int] = {}

    def couple(self, train: Train) -> None:
        """Join what stands at either end. The other train is left as an empty slot."""
        self._order(train, None)

    def uncouple(self, train: Train, after: int | None = None) -> None:
        """Part behind the vehicle `after`; by default, beside the one that the driver is in.

        The half with the driver keeps its index and its air. The other vents and brakes.
        """
        row = train.record
        beside_the_cab = min(row.cab_vehicle - row.first_vehicle, row.vehicle_count - 2)
        self._order(train, beside_the_cab if after is None else operator.index(after))

    def is_working(self, train: Train) -> bool:
        return train.index in self._orders

    def answer(self, train: Train) -> ShuntResult | None:
        """To its last order, as it stands now."""
        return self._answers.get(train.index)

    def _order(self, train: Train, after: int | None) -> None:
        self._orders[train.index] = _Order(after, _PATIENCE)
        self._answers.pop(train.index, None)

    @property
    def has_work(self) -> bool:
        return bool(self._orders or self._open_hoses)

    def tick(self, events: Sequence[Event]) -> None:
        trains = self._simulation.trains
        breaks = [event for event in events if event.kind == EventKind.CouplerBroken]
        for index in sorted({event.train for event in breaks}):
            self._part_where_broken(trains[index])
        for index, order in list(self._orders.items()):
            train = trains[index]
            if not train.in_service:
                result = ShuntResult.NoTrain
            elif order.after is None:
                result = self._try_coupling(train)
            else:
                result = self._try_uncoupling(train, order.after)
            self._orders[index] = order._replace(ticks_left=order.ticks_left - 1)
            if result.is_done or order.ticks_left <= 1:
                del self._orders[index]
            if result != self._answers.get(index):
                self._answers[index] = result
                self._simulation.roster.announce(EventKind.ShuntAnswer, index, result)
        for index, ticks in list(self._open_hoses.items()):
            self._open_hoses[index] = (
                _WALK_TO_THE_COCK if trains[index].record.moving else ticks - 1
            )
            if ticks <= 0 or not trains[index].in_service:
                del self._open_hoses[index]
                self._close_cocks(trains[index])

    def _part_where_broken(self, train: Train) -> None:
        rows = formation.rows_of(self._simulation.tables, train.record)
        after = next((place for place, row in enumerate(rows) if row.joint.broken), None)
        if after is not None and train.in_service:
            for half in (train, self._part(train, after)):
                self._open_hoses[half.index] = _WALK_TO_THE_COCK
                self._part_where_broken(half)

    def _part(self, train: Train, after: int) -> Train:
        simulation = self._simulation
        new = simulation.roster.new_train("", parent=train.index)
        network, switches = simulation.railway.network, simulation.interlocking.switches
        coupling.part(network, switches, simulation.tables, train.index, new.index, after)
        simulation.roster.note_where(new)
        simulation.roster.note_where(train)
        return new

    def _close_cocks(self, train: Train) -> None:
        if train.in_service:
            rows = formation.rows_of(self._simulation.tables, train.record)
            rows[0].brake.setting.front_cock_open = rows[-1].brake.setting.rear_cock_open = False
            formation.refresh_train(self._simulation.tables, train.record)

    def _try_uncoupling(self, train: Train, after: int) -> ShuntResult:
        vehicles = train.vehicles
        pair = vehicles[after : after + 2] if after >= 0 else ()
        if len(pair) < 2 or all(each.spec.coupler.kind == CouplerKind.Bar for each in pair):
            return ShuntResult.NoCoupler
        if abs(train.speed) > _STANDING:
            return ShuntResult.Moving
        self._open_hoses[self._part(train, after).index] = _WALK_TO_THE_COCK
        self._close_cocks(train)
        return ShuntResult.Uncoupled

    def _try_coupling(self, train: Train) -> ShuntResult:
        simulation, row = self._simulation, train.record
        network, switches = simulation.railway.network, simulation.interlocking.switches
        ends = [(2 * train.index, row.front), (2 * train.index + 1, row.rear)]
        near = [(n, end) for n, end in ends if end.facing_end != NOWHERE and end.gap <= REACH]
        if not near:
            rear = train.rear
            round_a_ring = network.distance(train.front, rear.edge, rear.s, switches, within=REACH)
            return ShuntResult.NothingInReach if round_a_ring is None else ShuntResult.SameTrain
        number, end = min(near, key=lambda each: each[1].gap)
        other_number, other = end.facing_end, simulation.trains[end.facing_end // 2]
        sides = [(train, number % 2), (other, other_number % 2)]
        kinds = {each.vehicles[-side].spec.coupler.kind for each, side in sides}
        if len(kinds) > 1 or CouplerKind.Bar in kinds:
            return ShuntResult.IncompatibleCouplers
        if sum(-each.speed if side else each.speed for each, side in sides) > _GENTLE:
            return ShuntResult.TooFast
        if max(abs(train.speed), abs(other.speed)) > _STANDING:
            return ShuntResult.Moving
        if row.vehicle_count + other.record.vehicle_count > formation.MAX_VEHICLES:
            return ShuntResult.TooLong
        coupling.join(network, switches, simulation.tables, number, other_number, end.gap)
        if self._open_hoses.pop(other.index, None) is not None:
            self._close_cocks(train)
        simulation.roster.note_where(train)
        simulation.roster.note_where(other)
        simulation.roster.announce(EventKind.TrainWithdrawn, other.index, train.index)
        return ShuntResult.Coupled

    def snapshot(self) -> dict[str, Any]:
        return {
            "orders": [[train, *order] for train, order in self._orders.items()],
            "answers": sorted([train, int(answer)] for train, answer in self._answers.items()),
            "open_hoses": [list(entry) for entry in self._open_hoses.items()],
        }

    def restore(self, data: dict[str, Any]) -> None:
        check_types(
            data, orders=list[tuple[int, int | None, int]], open_hoses=list[tuple[int, int]]
        )
        named = (entry[0] for entry in (*data["orders"], *data["open_hoses"]))
        check_numbers(named, len(self._simulation.trains), "train")
        self._orders = {train: _Order(after, ticks) for train, after, ticks in data["orders"]}
        self._answers = {train: ShuntResult(answer) for train, answer in data["answers"]}
        self._open_hoses = dict(data["open_hoses"])
