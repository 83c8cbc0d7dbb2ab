"""Putting a scenario's trains on a line, and noticing what in it does not fit that line."""

import dataclasses
from collections.abc import Iterator, Sequence
from typing import Final

from msgspec.structs import replace

from railsim.content import Finding, Line
from railsim.content.composition import with_line_indices
from railsim.content.diagnostics import KeyPath, PathError, suggestion
from railsim.mod_runtime.library import Library
from railsim.schema import InputError
from railsim.sim_core.formation import track_behind
from railsim.sim_core.operations import Consist, Scenario, Stop, Timetable, spec
from railsim.sim_core.operations.consist import AtYard, ConsistVehicle, DrawUp, SetBack, SpawnAt
from railsim.sim_core.operations.journeys import needs_route
from railsim.sim_core.operations.runner import leaves_of
from railsim.sim_core.roster import MAX_TRAINS
from railsim.sim_core.signalling import YardKind, YardSpec, derive_routes
from railsim.sim_core.simulation import Simulation
from railsim.sim_core.vehicle.spec import VehicleSpec
from railsim.sim_core.views.train import Train
from railsim.track_model import TrackPosition

DEFAULT_LOCO: Final = "builtin:br101"
DEFAULT_COACH: Final = "builtin:coach"
DEFAULT_COACHES: Final = 5
DEFAULT_START: Final = TrackPosition(0, 200.0, 1)
_CLEARANCE: Final = 10.0  # m between the end of the track and a train that was drawn forward


class Stage:
    """One scenario on one line. `findings` point into the scenario's file."""

    def __init__(self, library: Library, line: Line, scenario: Scenario) -> None:
        line = _with_routes(line, scenario)
        self.simulation = Simulation(line.railway)
        self.findings: list[Finding] = []
        self.library, self.line = library, line
        unknown: list[str] = []
        self.scenario = with_line_indices(scenario, line, unknown)
        self.note_modules(unknown, ())
        self.findings.extend(self._event_faults())

    @property
    def player_index(self) -> int:
        wanted = self.scenario.player_train
        return wanted if wanted < len(self.scenario.consists) else 0

    def vehicles_of(self, consist: Consist | None) -> list[VehicleSpec]:
        if consist is None:
            vehicles = self.library.vehicles
            return [vehicles[DEFAULT_LOCO], *[vehicles[DEFAULT_COACH]] * DEFAULT_COACHES]
        return [self.vehicle(entry) for entry in consist.vehicles for _ in range(entry.count)]

    def place(
        self,
        index: int,
        consist: Consist | None,
        vehicles: Sequence[VehicleSpec],
        *,
        start: TrackPosition | None = None,
        speed: float = 0.0,
    ) -> Train:
        """Add a train. `consist` is `None` for that of a scenario which lists none."""
        if consist is None:
            # The first edge may be shorter than the way to the usual start.
            usual = self.line.network.advance(DEFAULT_START._replace(s=0.0), DEFAULT_START.s, {})
            front = start or self._with_room(usual, vehicles)
            return self.simulation.add_train(vehicles, front, speed=speed)
        if (count := len(self.scenario.consists)) > MAX_TRAINS:
            raise PathError(("consists",), f"a run has room for {MAX_TRAINS} trains, not {count}")
        path = ("consists", index)
        front = start or self.spawn_point(consist.at, (*path, "at"), vehicles)
        if not start and list(vehicles) != self.vehicles_of(consist):
            front = self._with_room(front, vehicles)
        try:
            train = self.simulation.add_train(
                vehicles, front, number=consist.number, prepared=consist.prepared, speed=speed
            )
        except InputError as error:
            if start or speed or list(vehicles) != self.vehicles_of(consist):
                raise
            raise PathError((*path, "at"), f"consists[{index}]: {error}") from None
        if list(vehicles) == self.vehicles_of(consist):
            self._load(train, consist, path)
        for number, move in enumerate(consist.shunt.moves if consist.shunt else ()):
            if isinstance(move, DrawUp | SetBack):
                self._check_target(move, (*path, "shunt", "moves", number))
        return train

    def _with_room(self, front: TrackPosition, vehicles: Sequence[VehicleSpec]) -> TrackPosition:
        """A train that is too long for the track behind `front` is drawn forward until it fits."""
        network, switches = self.line.network, self.simulation.interlocking.switches
        if not self.is_on_track(front.edge, front.s):
            return front
        length = sum(vehicle.length for vehicle in vehicles)
        last = track_behind(network, switches, front, length)[0][-1]
        lacking = length - last.offset - last.length
        return network.advance(front, lacking + _CLEARANCE, switches) if lacking > 1e-6 else front

    def timetable(self, key: str | None, module: str | None, path: KeyPath) -> Timetable | None:
        """With the indices of the whole line. Stops that are not on it are left out."""
        if key is None or key not in self.library.timetables:
            return None
        unknown: list[str] = []
        scope = module or self.scenario.module
        found = with_line_indices(self.library.timetables[key], self.line, unknown, module=scope)
        self.note_modules(unknown, path)
        return replace(found, stops=self.stops_on_track(found.stops, path))

    def stops_on_track(self, stops: Sequence[Stop], path: KeyPath) -> tuple[Stop, ...]:
        for stop in stops:
            if not self.is_on_track(stop.edge, stop.s):
                message = f"its stop `{stop.name}`, {stop.edge}:{stop.s:g}, is not on the line"
                self.note("StopOffTrack", path, message)
        return tuple(stop for stop in stops if self.is_on_track(stop.edge, stop.s))

    def _check_target(self, move: DrawUp | SetBack, path: KeyPath) -> None:
        target, railway = move.target, self.line.railway
        if not isinstance(target, AtYard):
            if not self.is_on_track(target.edge, target.s):
                self.note("TargetOffTrack", path, f"{target.edge}:{target.s:g} is not on the line")
        elif railway.yard(target.name) is None:
            remedy = suggestion(target.name, (yard.name for yard in railway.yards))
            self.note("UnknownYard", path, f"no yard `{target.name}`, so the job ends{remedy}")

    def portal(self, index: int, consist: Consist) -> YardSpec | None:
        """The portal that a train leaves by."""
        if consist.leaves_by is None:
            return None
        yard = self.line.railway.yard(consist.leaves_by)
        if yard and yard.kind == YardKind.Portal and self.is_on_track(yard.edge, yard.s):
            return yard
        message = f"the line has no portal `{consist.leaves_by}`"
        self.note("UnknownYard", ("consists", index, "leaves_by"), message)
        return None

    def vehicle(self, entry: ConsistVehicle) -> VehicleSpec:
        vehicles = self.library.vehicles
        vehicle = vehicles.get(entry.vehicle) or vehicles[DEFAULT_COACH]
        if entry.variant is None or entry.variant >= len(vehicle.variants):
            return vehicle
        # The livery that it wears goes first, which is where its running number is drawn from.
        others = list(vehicle.variants)
        livery, meta, model = others.pop(entry.variant), vehicle.meta, vehicle.model
        if livery.model and model:
            model = replace(model, file=livery.model)
        epoch, description = livery.epoch or meta.epoch, livery.description or meta.description
        meta = replace(meta, epoch=epoch, description=description)
        return replace(vehicle, model=model, meta=meta, variants=(livery, *others))

    def _load(self, train: Train, consist: Consist, path: KeyPath) -> None:
        numbers = [n for n, entry in enumerate(consist.vehicles) for _ in range(entry.count)]
        for vehicle, number in zip(train.vehicles, numbers, strict=True):
            entry, name = consist.vehicles[number], vehicle.spec.name
            if entry.variant is not None and entry.variant >= len(vehicle.spec.variants):
                message = f"`{name}` has no livery {entry.variant}"
                self.note("UnknownLivery", (*path, "vehicles", number, "variant"), message)
            if entry.brake_position is not None:
                vehicle.brake_position = entry.brake_position
            if entry.load is not None and entry.load < len(vehicle.spec.loads):
                vehicle.take_load(entry.load)
            elif entry.load is not None:
                message = f"`{name}` has no load {entry.load}"
                self.note("UnknownLoad", (*path, "vehicles", number, "load"), message)

    def spawn_point(
        self, at: SpawnAt | AtYard, path: KeyPath, vehicles: Sequence[VehicleSpec]
    ) -> TrackPosition:
        railway = self.line.railway
        if not isinstance(at, AtYard):
            position = TrackPosition(at.edge, at.s, at.dir)
        elif yard := railway.yard(at.name):
            position = yard.position
            if 0 < yard.length < (length := sum(vehicle.length for vehicle in vehicles)):
                message = f"a train of {length:.0f} m overhangs `{yard.name}` of {yard.length:g} m"
                self.note("YardTooShort", path, message)
        else:
            remedy = suggestion(at.name, (yard.name for yard in railway.yards))
            self.note("UnknownYard", path, f"no yard `{at.name}`, so it starts at 0:200{remedy}")
            return DEFAULT_START
        if self.is_on_track(position.edge, position.s):
            return position
        message = f"{position.edge}:{position.s:g} is not on the line, so it starts at 0:200"
        self.note("SpawnOffTrack", path, message)
        return DEFAULT_START

    def is_on_track(self, edge: int, s: float) -> bool:
        edges = self.line.network.edges
        return edge < len(edges) and 0 <= s <= edges[edge].length

    def _event_faults(self) -> Iterator[Finding]:
        scenario = self.scenario
        if scenario.player_train != self.player_index:
            message = f"there is no train {scenario.player_train}, so the player has train 0"
            yield Finding("UnknownTrain", ("player_train",), message)
        for index, event in enumerate(scenario.events):
            for leaf in leaves_of(event.trigger):
                if missing := self._missing(leaf):
                    message = f"there is no {missing}, so this never holds"
                    yield Finding("TriggerNeverHolds", ("events", index, "trigger"), message)
            for number, action in enumerate(event.actions):
                if missing := self._missing(action):
                    path = ("events", index, "actions", number)
                    yield Finding("ActionWithoutEffect", path, f"there is no {missing}")

    def _missing(self, part: spec.Trigger | spec.Action) -> str:
        railway, scenario = self.line.railway, self.scenario
        if isinstance(part, spec.After) and all(part.event != e.name for e in scenario.events):
            return f"event `{part.event}`"
        if isinstance(part, spec.SetSwitch) and not railway.is_switch(part.node):
            return f"switch at node {part.node}"
        for noun, count in (
            ("train", len(scenario.consists) or 1),
            ("edge", len(railway.network.edges)),
            ("signal", len(railway.signals)),
            ("route", len(railway.routes)),
        ):
            if getattr(part, noun, -1) >= count:
                return f"{noun} {getattr(part, noun)}"
        return ""

    def note_modules(self, unknown: list[str], path: KeyPath) -> None:
        for module in unknown:
            remedy = suggestion(module, self.line.modules)
            self.note("UnknownModule", path, f"`{module}` is not a module of the line{remedy}")

    def note(self, kind: str, path: KeyPath, message: str) -> None:
        self.findings.append(Finding(kind, path, message))


def _with_routes(line: Line, scenario: Scenario) -> Line:
    """A line that needs routes and lists none gets those that follow from its signals."""
    railway = line.railway
    actions = (action for event in scenario.events for action in event.actions)
    # A scenario that names routes means some that are missing, and not the derived ones.
    if railway.routes or any(isinstance(action, spec.RequestRoute) for action in actions):
        return line
    mains = [index for index, signal in enumerate(railway.signals) if signal.kind.is_main]
    has_switches = any(node.is_switch for node in railway.network.nodes)
    if (railway.signals and has_switches) or any(needs_route(railway, main) for main in mains):
        return dataclasses.replace(line, railway=derive_routes(railway))
    return line
