"""Mines, belts, loaders, works and towns, once a second. Masses are whole kilograms.

A belt takes on only what its target has room for, so it never jams.
"""

import math
from collections.abc import Callable, Iterator, Sequence
from typing import Any, Final, NamedTuple

import msgspec

from railsim.mod_runtime.free_build.blueprint import Belt, Cargo, Kind, Plant
from railsim.mod_runtime.free_build.construction import Construction, belt_length
from railsim.mod_runtime.free_build.layout import Layout
from railsim.mod_runtime.free_build.ledger import FLOWS, Ledger
from railsim.sim_core import Event, Simulation, Train, Vehicle
from railsim.sim_core.units import STEPS_PER_SECOND

BELT_SPEED: Final = 4.0
# In each second.
MINED, CARRIED, TRANSFERRED = 250, 1000, 5000
RECIPE: Final = {Cargo.Ore: 400, Cargo.Coal: 200}
"""What works use in a second. They make the same mass of goods."""
CAPACITIES: Final = {
    Kind.Mine: 200_000,
    Kind.Loader: 1_200_000,
    Kind.Unloader: 900_000,
    Kind.Works: 500_000,
}
"""Of each cargo."""
WAGONLOAD: Final = 50_000
_OUTPUTS: Final = {Kind.Works: (Cargo.Goods,), Kind.Mine: tuple(Cargo), Kind.Unloader: tuple(Cargo)}
_INPUTS: Final = {Kind.Works: tuple(RECIPE), Kind.Town: (Cargo.Goods,), Kind.Loader: tuple(Cargo)}


class Parcel(NamedTuple):
    """On a belt since that second."""

    since: int
    cargo: Cargo
    mass: int


class LogisticsMemory(msgspec.Struct):
    """A building that is removed keeps its stock, so that undoing that brings it back."""

    #: By building, a mass for each `Cargo`.
    stocks: dict[int, list[int]] = {}
    belts: dict[int, list[Parcel]] = {}
    #: What each wagon holds, by its index. How much is its payload.
    holds: dict[int, Cargo] = {}
    busy: list[str] = []
    ledger: Ledger = msgspec.field(default_factory=Ledger)


def capacity_of(vehicle: Vehicle) -> int:
    spec = vehicle.spec
    is_a_wagon = not (spec.fitted_drives or spec.passenger_doors)
    return int(min(spec.max_payload or WAGONLOAD, WAGONLOAD)) * is_a_wagon


class Logistics:
    """`stops_of` gives the stations that a train will call at, none if it has no orders."""

    def __init__(
        self,
        layout: Layout,
        simulation: Simulation,
        memory: LogisticsMemory,
        stops_of: Callable[[Train], Sequence[str]],
    ) -> None:
        self._layout, self._simulation, self._stops_of = layout, simulation, stops_of
        self.memory = memory

    def follow(self, construction: Construction) -> None:
        """Take up a new blueprint."""
        blueprint = construction.blueprint
        self._plants, self._belts = {each.id: each for each in blueprint.plants}, blueprint.belts
        self._seconds = {b.id: math.ceil(belt_length(b) / BELT_SPEED) for b in self._belts}
        self.stations: dict[int, str] = {}
        """The one that each loader and unloader serves."""
        for plant in blueprint.plants:
            is_a_terminal = plant.kind in (Kind.Loader, Kind.Unloader)
            if is_a_terminal and (station := construction.station_near(plant.mark.point)):
                self.stations[plant.id] = station.name
            self.memory.stocks.setdefault(plant.id, [0] * len(Cargo))
        for belt in self._belts:
            self.memory.belts.setdefault(belt.id, [])

    def is_busy(self, train: Train) -> bool:
        return train.number in self.memory.busy

    def aboard(self, train: Train) -> list[int]:
        """A mass for each `Cargo`."""
        masses = [0] * len(Cargo)
        for vehicle in train.vehicles:
            if (cargo := self.memory.holds.get(vehicle.index)) is not None:
                masses[cargo] += round(vehicle.payload)
        return masses

    def in_the_world(self) -> int:
        """All that has been mined and is neither delivered nor written off, weighed where it is."""
        trains = (train for train in self._simulation.trains if train.in_service)
        return (
            sum(map(sum, self.memory.stocks.values()))
            + sum(parcel.mass for parcels in self.memory.belts.values() for parcel in parcels)
            + sum(round(vehicle.payload) for train in trains for vehicle in train.vehicles)
        )

    def write_off(self, train: Train) -> None:
        self.memory.ledger.written_off += sum(self.aboard(train))
        for vehicle in train.vehicles:
            self.memory.holds.pop(vehicle.index, None)

    def takes(self, unloader: Plant) -> set[Cargo]:
        """Only what one of its belts has a use for."""
        targets = (self._plants[b.target] for b in self._belts if b.source == unloader.id)
        return {cargo for target in targets for cargo in _INPUTS[target.kind]}

    def tick(self, simulation: Simulation, events: Sequence[Event]) -> None:
        second, rest = divmod(simulation.step_count, STEPS_PER_SECOND)
        if rest:
            return
        self.memory.ledger.begin(second)
        for plant in self._plants.values():
            self._produce(plant)
        # In turn, so that the belts from one building share what it has.
        first = second % max(len(self._belts), 1)
        for belt in (*self._belts[first:], *self._belts[:first]):
            self._convey(belt, second)
        standing = (t for t in simulation.trains if t.in_service and not t.record.moving)
        self.memory.busy = [t.number for t in standing if self._transfer(t) > TRANSFERRED / 4]

    def _room(self, plant: Plant, cargo: Cargo) -> int:
        return CAPACITIES.get(plant.kind, 2**62) - self.memory.stocks[plant.id][cargo]

    def _produce(self, plant: Plant) -> None:
        stock, ledger = self.memory.stocks[plant.id], self.memory.ledger
        if plant.cargo is not None:
            mass = min(MINED, self._room(plant, plant.cargo))
            stock[plant.cargo] += mass
            ledger.note("mined", mass)
        elif plant.kind == Kind.Works:
            made, is_fed = sum(RECIPE.values()), all(stock[c] >= m for c, m in RECIPE.items())
            if is_fed and made <= self._room(plant, Cargo.Goods):
                for cargo, mass in RECIPE.items():
                    stock[cargo] -= mass
                stock[Cargo.Goods] += made
                ledger.note("made", made)

    def _convey(self, belt: Belt, second: int) -> None:
        memory, parcels = self.memory, self.memory.belts[belt.id]
        source, target = self._plants[belt.source], self._plants[belt.target]
        while parcels and second - parcels[0].since >= self._seconds[belt.id]:
            _, cargo, mass = parcels.pop(0)
            if target.kind == Kind.Town:
                memory.ledger.deliver(target.id, mass)
            else:
                memory.stocks[target.id][cargo] += mass
        stock = memory.stocks[source.id]
        offered = [c for c in _OUTPUTS[source.kind] if stock[c] and c in _INPUTS[target.kind]]
        if not offered:
            return
        rooms = [self._room(target, cargo) for cargo in Cargo]
        for other in self._belts:
            for parcel in memory.belts[other.id] if other.target == target.id else ():
                rooms[parcel.cargo] -= parcel.mass
        cargo = max(offered, key=lambda each: rooms[each])
        if (mass := min(CARRIED, stock[cargo], rooms[cargo])) > 0:
            stock[cargo] -= mass
            parcels.append(Parcel(second, cargo, mass))

    def _terminals(self, kind: Kind, stations: Sequence[str]) -> Iterator[Plant]:
        plants = (self._plants[key] for key, name in self.stations.items() if name in stations)
        return (plant for plant in plants if plant.kind == kind)

    def _transfer(self, train: Train) -> int:
        """Returns the mass that went into or out of its wagons."""
        if (station := self._layout.station_of(train)) is None:
            return 0
        unloaders = list(self._terminals(Kind.Unloader, [station]))
        moved = sum(self._unload(train, unloader) for unloader in unloaders)
        self.memory.ledger.note("hauled", moved)
        wanted = self._wanted(train, station)
        for cargo in {cargo for unloader in unloaders for cargo in self.takes(unloader)}:
            wanted[cargo] = 0
        loaders = self._terminals(Kind.Loader, [station])
        return moved + sum(self._load(train, loader, wanted) for loader in loaders)

    def _wanted(self, train: Train, here: str) -> list[int]:
        """How much more of each cargo the train could get rid of at its other stops."""
        if not (stops := [name for name in self._stops_of(train) if name != here]):
            return [2**62] * len(Cargo)
        wanted = [-mass for mass in self.aboard(train)]
        for unloader in self._terminals(Kind.Unloader, stops):
            for cargo in self.takes(unloader):
                wanted[cargo] += self._room(unloader, cargo)
        return wanted

    def _unload(self, train: Train, unloader: Plant) -> int:
        holds, takes, left = self.memory.holds, self.takes(unloader), TRANSFERRED
        for vehicle in train.vehicles:
            if (cargo := holds.get(vehicle.index)) is None or cargo not in takes:
                continue
            payload = round(vehicle.payload)
            if (mass := min(left, payload, self._room(unloader, cargo))) > 0:
                vehicle.payload, left = payload - mass, left - mass
                self.memory.stocks[unloader.id][cargo] += mass
                if mass == payload:
                    del holds[vehicle.index]
        return TRANSFERRED - left

    def _load(self, train: Train, loader: Plant, wanted: list[int]) -> int:
        holds, stock, left = self.memory.holds, self.memory.stocks[loader.id], TRANSFERRED
        for vehicle in train.vehicles:
            best = max(Cargo, key=lambda each: min(stock[each], wanted[each]))
            cargo, payload = holds.get(vehicle.index, best), round(vehicle.payload)
            if (mass := min(left, capacity_of(vehicle) - payload, stock[cargo], wanted[cargo])) > 0:
                vehicle.payload, left, holds[vehicle.index] = payload + mass, left - mass, cargo
                stock[cargo] -= mass
                wanted[cargo] -= mass
        return TRANSFERRED - left

    def snapshot(self) -> Any:
        return msgspec.to_builtins(self.memory)

    def restore(self, data: Any) -> None:
        memory = msgspec.convert(data, LogisticsMemory)
        ends = {end for belt in self._belts for end in (belt.source, belt.target)}
        if not ends <= self._plants.keys() <= memory.stocks.keys():
            raise ValueError("a belt lacks its building, or a building its stock")
        kinds = ((self._plants[b.source].kind, self._plants[b.target].kind) for b in self._belts)
        if any(source not in _OUTPUTS or target not in _INPUTS for source, target in kinds):
            raise ValueError("a belt joins buildings that no belt can")
        if any(belt.id not in memory.belts for belt in self._belts):
            raise ValueError("a belt lacks its load")
        tallies = (memory.ledger.totals, *memory.ledger.minutes)
        if any(len(stock) != len(Cargo) for stock in memory.stocks.values()) or any(
            tally.keys() != set(FLOWS) for tally in tallies
        ):
            raise ValueError("its books lack a column")
        self.memory = memory
