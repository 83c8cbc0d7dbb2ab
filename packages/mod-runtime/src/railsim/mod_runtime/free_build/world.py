"""A free-build world: what is built in it, the trains on it, and its time."""

import datetime as dt
from collections.abc import Callable, Sequence
from functools import partial
from typing import Final

import msgspec
import numpy as np

from railsim.content import editing
from railsim.content.editing import EditError
from railsim.content.terrain import read_noise
from railsim.i18n import translate
from railsim.mod_runtime.free_build.blueprint import Blueprint, Kind, Mark, Point
from railsim.mod_runtime.free_build.construction import Construction
from railsim.mod_runtime.free_build.country import Country, Settings, place_names
from railsim.mod_runtime.free_build.hand import Hand
from railsim.mod_runtime.free_build.layout import Layout
from railsim.mod_runtime.free_build.ledger import Ledger
from railsim.mod_runtime.free_build.logistics import Logistics, LogisticsMemory
from railsim.mod_runtime.free_build.plan import Plan
from railsim.mod_runtime.free_build.routing import set_aside
from railsim.mod_runtime.free_build.traffic import Traffic, TrafficMemory
from railsim.mod_runtime.library import IdOrFile, names_a_file
from railsim.mod_runtime.mods import Mods
from railsim.mod_runtime.run import Run
from railsim.mod_runtime.staff import Staff
from railsim.schema import InputError
from railsim.sim_core import BrakePosition, Environment, Simulation, Train, VehicleSpec
from railsim.sim_core.formation import track_behind
from railsim.sim_core.operations import Scenario, ScenarioRunner, Scoring
from railsim.sim_core.relaying import carry_train
from railsim.sim_core.signalling.outlook import heading_of, leading_end
from railsim.track_model import TrackPosition
from railsim.world_coords import Floats

DEFAULT_TERRAIN: Final = "builtin:lakeland"
LONGEST_TRAIN: Final = 148.0
"""So that it stands wholly in a station, however short of the signal it stops."""
_MORNING: Final = dt.datetime(2026, 6, 21, 9, tzinfo=dt.timezone(dt.timedelta(hours=2)))
_DAYLIGHT: Final = 10 * 3600.0
_UNDO_DEPTH: Final = 200
_SAME_PLACE: Final = 0.5
# Of a laden train, on the safe side.
_BRAKE_DELAY, _DECELERATION = 5.0, 0.5


def freight_train(wagons: int = 6) -> list[str]:
    """With a locomotive at each end, so that it can be driven either way."""
    return ["builtin:br218", *["builtin:eaos"] * wagons, "builtin:br218"]


def _room_to_stop(train: Train, simulation: Simulation) -> float:
    """Its stopping distance, or less where the track ends before that."""
    speed, lead = abs(train.speed), leading_end(train, heading_of(train))
    needed = speed * _BRAKE_DELAY + speed**2 / (2 * _DECELERATION)
    network, switches = simulation.railway.network, simulation.interlocking.switches
    track, _ = track_behind(network, switches, lead.reversed(), needed)
    return sum(stretch.length for stretch in track)


class FreeBuild:
    """`simulation`, `layout` and all that is made from them are new after each change of track.

    Trains are therefore known by their name, which lasts.
    """

    def __init__(self, mods: Mods, settings: Settings, blueprint: Blueprint | None = None) -> None:
        self.mods, self.settings, self.country = mods, settings, Country(settings)
        self.construction = Construction(self.country, blueprint or Blueprint())
        self._undo: list[Callable[[], object]] = []
        layout = Layout(self.country, self.blueprint, mods.track_types)
        simulation = Simulation(layout.railway, settings.environment)
        self._wire(layout, simulation, TrafficMemory(), LogisticsMemory())

    @classmethod
    def new(
        cls,
        mods: Mods,
        seed: int = 0,
        *,
        terrain: IdOrFile = DEFAULT_TERRAIN,
        size: float = 0.0,
        environment: Environment | None = None,
    ) -> "FreeBuild":
        """`terrain` is the id or the file of a noise expression, and `size` bounds the land."""
        is_a_file = names_a_file(terrain) or str(terrain).endswith(".noise")
        noise = read_noise(terrain) if is_a_file else mods.terrains.require(str(terrain))
        settings = Settings(
            name=next(place_names(seed)),
            noise=noise.text,
            seed=int(seed),
            size=float(size),
            environment=environment or Environment(),
        )
        return cls(mods, settings)

    def _wire(
        self, layout: Layout, simulation: Simulation, traffic: TrafficMemory, goods: LogisticsMemory
    ) -> None:
        self.layout, self.simulation = layout, simulation
        self.traffic: Traffic = Traffic(
            layout, simulation, traffic, lambda train: self.logistics.is_busy(train)
        )
        self.logistics: Logistics = Logistics(layout, simulation, goods, self.traffic.stops_of)
        self.logistics.follow(self.construction)
        signaller, drivers = self.traffic.signaller, self.traffic.drivers
        simulation.controllers += [signaller, self.logistics, self.traffic, drivers]

    # Time

    def advance(self, seconds: float) -> None:
        self.simulation.advance(seconds)

    @property
    def clock(self) -> dt.datetime:
        """The nights are left out."""
        days, seconds = divmod(self.simulation.time, _DAYLIGHT)
        return _MORNING + dt.timedelta(days=days % 60, seconds=seconds)

    @property
    def ledger(self) -> Ledger:
        return self.logistics.memory.ledger

    # Building

    @property
    def blueprint(self) -> Blueprint:
        return self.construction.blueprint

    def lay_track(self, points: Sequence[Point]) -> None:
        """Through control points. An end on an open end joins it, and on other track branches."""
        self.apply(self.construction.track(points))

    def move_point(self, point: Point, to: Point) -> None:
        """The control point that is nearest to `point`."""
        gaps = np.hypot(*(self.construction.plan.nodes[:, :2] - point).T)
        self.apply(self.construction.moved(int(gaps.argmin()) if len(gaps) else -1, to))

    def add_station(self, point: Point, name: str = "") -> str:
        """Returns its name, which is chosen for you if none is given."""
        self.apply(self.construction.station(point, name))
        return self.blueprint.stations[-1].name

    def add_signal(self, point: Point) -> None:
        """For the trains that have the point on their right."""
        self.apply(self.construction.signal(point))

    def build(self, kind: Kind, point: Point) -> Point:
        """Returns where it came to stand."""
        self.apply(self.construction.plant(kind, point))
        return self.blueprint.plants[-1].mark.point

    def add_belt(self, points: Sequence[Point]) -> None:
        """From the building at the first point to the building or the town at the last."""
        self.apply(self.construction.belt(points))

    def remove(self, point: Point) -> None:
        """The building, signal, belt, station or piece of track there."""
        if (thing := self.construction.thing_at(point)) is None:
            raise EditError(translate("build-nothing-there"))
        self.apply(self.construction.without(thing))

    def apply(self, blueprint: Blueprint) -> None:
        """Go on to what a method of `construction` gave. Refused if a train is in the way."""
        before = self.blueprint
        self._take_up(blueprint)
        self._remember(partial(self._go_back_to, before))

    def require_track_under_trains(self, plan: Plan) -> None:
        """The commonest refusal of `apply`, quickly enough to be asked while a point is dragged."""
        for train in self.trains:
            marks = map(self.layout.plan.mark_at, (train.front, train.rear))
            if any(plan.find(mark, _SAME_PLACE) is None for mark in marks):
                raise EditError(translate("build-train-in-the-way", train=train.number))

    @property
    def can_undo(self) -> bool:
        return bool(self._undo)

    def undo(self) -> None:
        """The last thing that was built, moved or removed. Time does not go back."""
        if not self._undo:
            raise EditError(translate("build-nothing-to-undo"))
        self._undo[-1]()
        self._undo.pop()

    def _remember(self, undo: Callable[[], object]) -> None:
        self._undo = [*self._undo[1 - _UNDO_DEPTH :], undo]

    def _go_back_to(self, blueprint: Blueprint) -> None:
        # No id is used twice, since stocks outlast their buildings.
        self._take_up(msgspec.structs.replace(blueprint, next_id=self.blueprint.next_id))

    def _take_up(self, blueprint: Blueprint) -> None:
        construction = Construction(self.country, blueprint)
        if blueprint.railway == self.blueprint.railway:
            self.construction = construction
            self.logistics.follow(construction)
            return
        layout = Layout(self.country, blueprint, self.mods.track_types)
        simulation = Simulation(layout.railway, self.settings.environment)
        simulation.tables.world.step = self.simulation.step_count
        self._carry_switches(layout, simulation)
        indices: dict[int, int] = {}
        for train in self.trains:
            copy = self._carry(train, layout, simulation)
            pairs = zip(train.vehicles, copy.vehicles, strict=True)
            indices |= {old.index: new.index for old, new in pairs}
        # Nothing is changed before this point, so a refusal leaves the world as it was.
        traffic, goods = self.traffic.memory, self.logistics.memory
        goods.holds = {indices[index]: cargo for index, cargo in goods.holds.items()}
        if traffic.steering:
            traffic.steering.choice = None
        self.construction = construction
        self._wire(layout, simulation, traffic, goods)
        self.traffic.replan()

    def _carry_switches(self, layout: Layout, simulation: Simulation) -> None:
        old, lying = self.layout, self.simulation.interlocking
        for node in layout.left_legs:
            for known in old.left_legs:
                if np.abs(old.plan.nodes[known] - layout.plan.nodes[node]).max() < _SAME_PLACE:
                    simulation.interlocking.lay_switch(node, lying.switch_aim(known))
                    break

    def _carry(self, train: Train, layout: Layout, simulation: Simulation) -> Train:
        refusal = EditError(translate("build-train-in-the-way", train=train.number))
        old = self.layout.plan
        if (front := layout.plan.find(old.mark_at(train.front), 0.1)) is None:
            raise refusal
        try:
            copy = carry_train(train, self.simulation, simulation, front)
        except InputError:
            raise refusal from None
        before, after = old.mark_at(train.rear), layout.plan.mark_at(copy.rear)
        if np.hypot(*np.subtract(before.point, after.point)) > _SAME_PLACE:
            raise refusal
        if _room_to_stop(copy, simulation) < _room_to_stop(train, self.simulation) - _SAME_PLACE:
            raise EditError(translate("build-train-too-near", train=train.number))
        return copy

    # Trains

    @property
    def trains(self) -> list[Train]:
        return self.traffic.trains

    def train(self, name: str) -> Train:
        for train in self.trains:
            if train.number == name:
                return train
        raise InputError(translate("build-no-such-train", train=name))

    def course_of(self, train: Train) -> Floats:
        """Rows of east, north and height, from its front to its rear."""
        return self.layout.plan.along(self.simulation.roster.track_under(train))

    def middle_of(self, train: Train) -> Point:
        network, switches = self.layout.railway.network, self.simulation.interlocking.switches
        ahead = train.speed * self.simulation.time_owed - train.length / 2
        return self.layout.plan.mark_at(network.advance(train.front, ahead, switches)).point

    def room_for(self, point: Point, length: float) -> TrackPosition:
        """Where the front of a train would stand that is put on the track there."""
        position = self.construction.on_track(point)
        if not length <= LONGEST_TRAIN:
            raise EditError(translate("build-train-too-long", length=LONGEST_TRAIN))
        mark = self.construction.plan.mark_at(position)
        middle = self.layout.plan.find(mark)
        assert middle
        for station in self.blueprint.stations:
            if middle.edge in self.layout.platforms[station.name].edges:
                middle = self.layout.plan.find(Mark(station.middle.point, mark.heading)) or middle
        return self._free(editing.moved_along(self.layout.line.spec, middle, length / 2), length)

    def _free(self, front: TrackPosition | None, length: float) -> TrackPosition:
        simulation = self.simulation
        if front is None or simulation.obstacle_to_placing(front, length):
            raise EditError(translate("build-no-room-for-train"))
        network, switches = simulation.railway.network, simulation.interlocking.switches
        track, _ = track_behind(network, switches, front, length)
        if self.traffic.signaller.is_taken({stretch.edge for stretch in track}):
            raise EditError(translate("build-way-taken"))
        return front

    def add_train(
        self, point: Point, vehicles: Sequence[IdOrFile | VehicleSpec] | None = None
    ) -> str:
        """Facing so that the point is on its right. Returns its name."""
        specs = [
            each if isinstance(each, VehicleSpec) else self.mods.vehicle(each)
            for each in (freight_train() if vehicles is None else vehicles)
        ]
        train = self._place(specs, self.room_for(point, sum(spec.length for spec in specs)))
        train.number = name = self.traffic.memory.new_name()

        def take_back() -> None:
            # It may have been coupled to another since.
            if placed := next((each for each in self.trains if each.number == name), None):
                self._withdraw(placed)

        self._remember(take_back)
        return name

    def remove_train(self, name: str) -> None:
        """Its cargo is written off."""
        train = self.train(name)
        specs, front = [each.spec for each in train.vehicles], self.layout.plan.mark_at(train.front)
        stops, length = self.traffic.orders_of(train).stops, train.length

        def bring_back() -> None:
            again = self._place(specs, self._free(self.layout.plan.find(front), length))
            again.number = name
            self.traffic.schedule(again, stops)

        self._withdraw(train)
        self._remember(bring_back)

    def _place(self, specs: Sequence[VehicleSpec], front: TrackPosition) -> Train:
        train = self.simulation.add_train(specs, front)
        for vehicle in train.vehicles:
            # The train is short, so it can do without the slow goods position.
            if vehicle.brake_position == BrakePosition.G:
                vehicle.brake_position = BrakePosition.P
        return train

    def _withdraw(self, train: Train) -> None:
        traffic = self.traffic
        if (hand := self.hand) and hand.train is train:
            traffic.memory.steering = None
        traffic.drivers.release(train)
        set_aside(self.simulation, traffic.signaller, train)
        traffic.memory.orders.pop(train.number, None)
        self.logistics.write_off(train)
        self.simulation.withdraw(train)

    def schedule(self, name: str, stations: Sequence[str]) -> None:
        """The train goes round those stations for ever; with none, it is parked."""
        for station in stations:
            if station not in self.layout.platforms:
                raise InputError(translate("build-no-such-station", name=station))
        self.traffic.schedule(self.train(name), stations)

    @property
    def hand(self) -> Hand | None:
        """The simple controls of the train that the player drives."""
        return self.traffic.hand

    def drive(self, name: str | None) -> None:
        """Take a train over, or with `None` give it back to its schedule."""
        self.traffic.take_over(None if name is None else self.train(name))

    def enter_cab(self, name: str) -> Run:
        """Take a train over with all its levers. The run lasts until the track is changed."""
        train, simulation = self.train(name), self.simulation
        self.traffic.take_over(train, in_the_cab=True)
        scoring = Scoring(simulation, train)
        runner = ScenarioRunner(simulation, Scenario(name=self.settings.name), scoring)
        staff = Staff(simulation, scoring, runner, self.traffic.signaller, start_of_day=0.0)
        staff.drivers = self.traffic.drivers
        return Run(
            mods=self.mods,
            line=self.layout.line,
            simulation=simulation,
            planned_start=self.clock - dt.timedelta(seconds=simulation.time),
            seed=self.settings.seed,
            staff=staff,
            scoring=scoring,
            runner=runner,
        )
