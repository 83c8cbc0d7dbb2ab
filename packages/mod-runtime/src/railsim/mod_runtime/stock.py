"""The trains of an operating day: what each service needs, and the units that are idle."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from railsim.ai_driver import Move, MoveKind
from railsim.mod_runtime.staff import Staff
from railsim.sim_core import Simulation, Train, VehicleSpec
from railsim.sim_core.formation import track_behind
from railsim.sim_core.operations import Service
from railsim.sim_core.operations.consist import (
    ConsistVehicle,
)
from railsim.sim_core.operations.day import StableWay
from railsim.sim_core.operations.journeys import Call, Shape
from railsim.sim_core.operations.paths import Path
from railsim.sim_core.signalling import Railway, YardKind, YardSpec
from railsim.track_model import TrackPosition


@dataclass(frozen=True)
class Diagram:
    """A service with all that it names looked up on the line."""

    service: Service
    railway: Railway
    vehicles: Sequence[VehicleSpec]
    #: One for each vehicle.
    entries: Sequence[ConsistVehicle]
    origin: TrackPosition
    yard: YardSpec | None
    can_run: bool

    @cached_property
    def shape(self) -> Shape:
        return Shape(sum(spec.length for spec in self.vehicles), self.vehicles[0].length / 2)

    @property
    def stabling_job(self) -> list[Move]:
        """A train that meets the yard's mark head on runs its own length past it."""
        if (yard := self.yard) is None or not self.service.stops:
            return []
        s, facing, last = yard.s, yard.position.direction, self.service.stops[-1]
        for path in (Path(self.railway, [(last.edge, way)], 0.0) for way in (1, -1)):
            mark = path.reach(yard.edge, yard.s, path.find(last.edge, last.s, 0.0) or 0.0)
            is_siding = yard.kind == YardKind.Stabling
            if is_siding and mark is not None and path.position(mark).direction != facing:
                room = self.railway.network.edges[yard.edge].length
                s = min(max(yard.s - facing * self.shape.length, 0.0), room)
        kind = MoveKind.SetBack if self.service.stable_way == StableWay.SetBack else MoveKind.DrawUp
        return [Move(kind, yard.edge, s)]

    def load(self, train: Train) -> None:
        """Load its vehicles and set their brakes, whatever they were used for before."""
        for vehicle, entry in zip(train.vehicles, self.entries, strict=True):
            loads, position = vehicle.spec.loads, entry.brake_position
            is_laden = entry.load is not None and entry.load < len(loads)
            vehicle.payload = loads[entry.load or 0].mass if is_laden else 0.0
            if position is not None:
                vehicle.brake_position = position


class Depot:
    def __init__(self, simulation: Simulation, staff: Staff) -> None:
        self.idle: list[int] = []
        """The units between two services, the longest idle first."""
        self._simulation, self._staff = simulation, staff

    def put_out(
        self, diagram: Diagram, front: TrackPosition, calls: Sequence[Call]
    ) -> Train | None:
        """A train for a service, standing there; `None` while the track is not free."""
        simulation, length = self._simulation, diagram.shape.length
        units = [simulation.trains[index] for index in self.idle]
        units = [unit for unit in units if not self._staff.has_person(unit)]
        network, switches = simulation.railway.network, simulation.interlocking.switches
        track, _ = track_behind(network, switches, front, length)
        in_the_way = simulation.roster.train_on(track, ignoring=None)
        if in_the_way is not None and in_the_way not in units:
            return None
        if not self._staff.signaller.admits(front, diagram.shape, calls, ignoring=in_the_way):
            return None
        fitting = [unit for unit in units if _is_made_of(unit, diagram.vehicles)]
        train = in_the_way if in_the_way in fitting else next(iter(fitting), None)
        if in_the_way is not None and in_the_way is not train:
            simulation.withdraw(in_the_way)
        if simulation.obstacle_to_placing(front, length, ignoring=train):
            return None
        if train is None:
            train = simulation.add_train(diagram.vehicles, front)
        else:
            self.idle.remove(train.index)
            simulation.relocate(train, front)
        diagram.load(train)
        return train

    def put_away(self, train: Train, yard: YardSpec | None) -> None:
        """Onto its siding if it has one and that has room; otherwise out of service."""
        if not train.vehicles:
            return
        self.idle.append(train.index)
        if yard is None or yard.kind == YardKind.Portal or not train.in_service:
            self._simulation.withdraw(train)
        elif train.edges != (yard.edge,) or train.record.moving:
            self._set_down(train, yard)

    def _set_down(self, train: Train, yard: YardSpec) -> None:
        simulation, mark = self._simulation, yard.position
        simulation.withdraw(train)
        if (
            not 0 < yard.length < train.length
            and not simulation.obstacle_to_placing(mark, train.length)
            and self._staff.signaller.admits(mark, Shape(train.length, 0.0), (), ignoring=train)
        ):
            simulation.relocate(train, mark)


def _is_made_of(train: Train, vehicles: Sequence[VehicleSpec]) -> bool:
    """By name and length, which a saved run's vehicles share with today's."""
    own = [(vehicle.spec.name, vehicle.spec.length) for vehicle in train.vehicles]
    return own == [(spec.name, spec.length) for spec in vehicles]
