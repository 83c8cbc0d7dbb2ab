"""Setting up the run of an operating day."""

import datetime as dt
from collections.abc import Sequence
from typing import TYPE_CHECKING, Final

import msgspec

from railsim.content.composition import with_line_indices
from railsim.content.diagnostics import suggestion
from railsim.mod_runtime.assembly import new_run, set_going
from railsim.mod_runtime.run import Run
from railsim.mod_runtime.services import Services
from railsim.mod_runtime.staging import DEFAULT_COACH, DEFAULT_LOCO, Stage
from railsim.mod_runtime.stock import Diagram
from railsim.schema import InputError
from railsim.sim_core import Train, VehicleSpec
from railsim.sim_core.operations import Day, Scenario, Service, WeatherPreset
from railsim.sim_core.operations.consist import ConsistVehicle
from railsim.sim_core.operations.day import FixedWeather
from railsim.track_model import TrackPosition

if TYPE_CHECKING:
    from railsim.mod_runtime.mods import Mods

#: The player's run begins this long before the departure, rounded down to the minute.
_TIME_TO_SETTLE_IN: Final = 120.0


def scenario_of(day: Day) -> Scenario:
    """What a day has in common with a scenario."""
    return Scenario(
        name=day.name,
        description=day.description,
        weather=day.weather.preset
        if isinstance(day.weather, FixedWeather)
        else WeatherPreset.Clear,
        consists=day.consists,
        line=day.line,
        module=day.module,
    )


def playable_service(day: Day, index: int) -> Service:
    if not 0 <= index < len(day.services):
        has = f"services 0 to {len(day.services) - 1}" if day.services else "no services"
        raise InputError(f"there is no service {index}: {day.name} has {has}")
    if not day.services[index].playable:
        raise InputError(f"service {index}, {day.services[index].number}, is for the AI only")
    return day.services[index]


def start_of(
    day: Day, service: int | None, date: dt.date | None, time: dt.time | None
) -> dt.datetime:
    zone = dt.timezone(dt.timedelta(hours=day.utc_offset))
    start = dt.datetime.combine(date or day.date.as_date(), time or dt.time(), zone)
    if service is None or time is not None:
        return start
    return start + dt.timedelta(
        minutes=(day.services[service].departure - _TIME_TO_SETTLE_IN) // 60
    )


class DayStage:
    """A day's services on the line of a `Stage`, whose findings it adds to."""

    def __init__(self, stage: Stage, day: Day) -> None:
        unknown: list[str] = []
        self._stage = stage
        self.day = with_line_indices(day, stage.line, unknown)
        stage.note_modules(unknown, ())
        self.diagrams = [self._diagram(*each) for each in enumerate(self.day.services)]

    def _diagram(self, index: int, service: Service) -> Diagram:
        stage, path = self._stage, ("services", index)
        railway = stage.line.railway
        leading = service.vehicle if service.vehicle in stage.library.vehicles else None
        entries = (
            ConsistVehicle(vehicle=leading or DEFAULT_LOCO),
            ConsistVehicle(vehicle=DEFAULT_COACH, count=service.cars),
            *service.wagons,
        )
        entries = tuple(entry for entry in entries for _ in range(entry.count))
        vehicles = [*map(stage.vehicle, entries)]
        for spec, entry in zip(vehicles, entries, strict=True):
            if entry.load is not None and entry.load >= len(spec.loads):
                message = f"`{spec.name}` has no load {entry.load}"
                stage.note("UnknownLoad", (*path, "wagons"), message)
        origin = stage.spawn_point(service.origin, (*path, "origin"), vehicles)
        stops = stage.stops_on_track(service.stops, (*path, "stops"))
        yard = railway.yard(service.stable_at) if service.stable_at is not None else None
        if service.stable_at is not None and not (yard and stage.is_on_track(yard.edge, yard.s)):
            remedy = suggestion(service.stable_at, (each.name for each in railway.yards))
            message = f"the line has no yard `{service.stable_at}`{remedy}"
            stage.note("UnknownYard", (*path, "stable_at"), message)
            yard = None
        length = sum(spec.length for spec in vehicles)
        fault = stage.simulation.obstacle_to_placing(origin, length) if stops else "it has no stops"
        if fault:
            stage.note("ServiceCannotRun", path, f"{service.number} does not run: {fault}")
        service = msgspec.structs.replace(service, stops=stops)
        return Diagram(service, railway, vehicles, entries, origin, yard, can_run=not fault)

    def place_player(
        self,
        service: int,
        vehicles: Sequence[VehicleSpec],
        start: TrackPosition | None,
        speed: float,
    ) -> Train:
        diagram = self.diagrams[service]
        train = self._stage.simulation.add_train(vehicles, start or diagram.origin, speed=speed)
        if list(vehicles[1:]) == list(diagram.vehicles[1:]):
            diagram.load(train)
        return train

    def place_first_unit(self) -> Train:
        """Without a service, train 0 is the stock that will be needed first."""
        running = [diagram for diagram in self.diagrams if diagram.can_run]
        if not running:
            raise InputError(f"{self.day.name} has no service that can run on this line")
        first = min(running, key=lambda diagram: diagram.service.departure)
        train = self._stage.simulation.add_train(first.vehicles, first.origin)
        self._stage.simulation.withdraw(train)
        return train

    def start(
        self,
        mods: "Mods",
        player: Train,
        service: int | None,
        started: dt.datetime,
        *,
        seed: int,
        mean_delay: float,
    ) -> Run:
        stage = self._stage
        run = new_run(mods, stage, player, started, seed)
        services = run.services = Services(
            self.day,
            self.diagrams,
            run.simulation,
            run.scoring,
            run.staff,
            seed=seed,
            mean_delay=mean_delay,
        )
        run.service, run.fixed_plans["the day"] = service, self.day
        if service is None:
            run.scoring.score(None)
            services.depot.idle.append(player.index)
        else:
            services.give(service, player)
        consists = list(enumerate(stage.scenario.consists))
        places = [stage.spawn_point(each.at, ("consists", n, "at"), ()) for n, each in consists]
        services.open_those_under_way(keep_clear=[place.edge for place in places])
        trains = [stage.place(n, each, stage.vehicles_of(each)) for n, each in consists]
        set_going(run, stage, trains, mean_delay)
        return run
