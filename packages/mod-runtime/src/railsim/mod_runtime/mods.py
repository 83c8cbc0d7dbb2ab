"""The way in: load the mods, and start a run from ids."""

import datetime as dt
import operator
import os
from collections.abc import Iterable, Sequence
from typing import Final

from msgspec.structs import replace

from railsim.content import Diagnostic, Line
from railsim.content.diagnostics import PathError
from railsim.content.specs import locate, refusal
from railsim.mod_runtime import days
from railsim.mod_runtime.assembly import new_run, set_going
from railsim.mod_runtime.discovery import Mod, default_folders
from railsim.mod_runtime.library import IdOrFile, Library
from railsim.mod_runtime.problems import problems_of
from railsim.mod_runtime.run import Run
from railsim.mod_runtime.saves import files
from railsim.mod_runtime.saves.recipe import Recipe
from railsim.mod_runtime.staging import Stage
from railsim.schema import InputError
from railsim.sim_core import Controller, Train
from railsim.sim_core.operations import (
    Day,
    Scenario,
    WeatherPreset,
)
from railsim.sim_core.operations.day import DynamicWeather
from railsim.sim_core.operations.timetable import DAY
from railsim.sim_core.vehicle.spec import VehicleSpec
from railsim.track_model import TrackPosition

DEFAULT_SCENARIO: Final = "builtin:regionalbahn"
DEFAULT_LINE: Final = "builtin:musterbahn"


def load_mods(folders: Iterable[str | os.PathLike[str]] | None = None) -> "Mods":
    """The built-in content and the mods in some folders, of which the first with an id wins.

    The default is `./mods`, the user's data folder, and the mods that ship with railsim.
    """
    if isinstance(folders, str | os.PathLike):
        folders = [folders]
    return Mods(default_folders() if folders is None else folders)


class Mods(Library):
    """Loaded mods. `found` lists them all in load order, and `loaded` those that are enabled."""

    def start(
        self,
        scenario: IdOrFile | None = None,
        *,
        day: IdOrFile | None = None,
        service: int | None = None,
        line: IdOrFile | Line | None = None,
        loco: IdOrFile | VehicleSpec | None = None,
        consist: Sequence[IdOrFile | VehicleSpec] | None = None,
        start: TrackPosition | None = None,
        speed: float = 0.0,
        autopilot: bool = True,
        seed: int = 0,
        departure_delay: float = 0.0,
        weather: WeatherPreset | None = None,
        date: dt.date | None = None,
        time: dt.time | None = None,
        dynamic_weather: bool = False,
    ) -> Run:
        """Set up a scenario; with only a `line`, a free run; with neither, the built-in scenario.

        A `day` runs from midnight, unless the player takes the `service` of that index. The AI's
        trains set off late by `departure_delay` seconds on average, each as the `seed` has it.
        With `dynamic_weather` it makes its own weather even if its file fixes one.

        The other options overrule the scenario. `loco` replaces the first vehicle of the player's
        train and `consist` all of them. `start` is where its front stands, and `speed` a flying
        start in m/s. Raises `InputError`.
        """
        if isinstance(consist, str):
            raise InputError(f"`consist` is a list with an entry for each vehicle, not {consist!r}")
        # Studies draw these from numpy, whose scalars cannot be saved.
        seed, speed, departure_delay = operator.index(seed), float(speed), float(departure_delay)
        service = None if service is None else operator.index(service)
        if start is not None:
            start = TrackPosition(operator.index(start.edge), float(start.s), int(start.direction))
        recipe = Recipe.of(
            self,
            scenario=scenario,
            day=day,
            service=service,
            departure_delay=departure_delay or None,
            line=line,
            loco=loco,
            consist=consist,
            start=start,
            speed=speed,
            seed=seed,
            weather=weather,
            date=date,
            time=time,
            dynamic_weather=dynamic_weather or None,
        )
        if not 0 <= departure_delay <= DAY:
            raise InputError(f"a mean delay is from 0 to {DAY:g} s, not {departure_delay:g}")
        if day is None and service is not None:
            raise InputError("a service belongs to a day, but none is named")
        if day is not None and scenario is not None:
            raise InputError("a run is of a scenario or of a day, not of both")
        if day is not None and service is None and (loco or consist or start or speed):
            raise InputError("without a service the player has no train to choose or to place")

        spec, file, plan = Scenario(name=""), None, None
        if day is not None:
            plan, file = self._fetch(self.days, day, Day)
            spec = days.scenario_of(plan)
        elif scenario is not None or line is None:
            spec, file = self._fetch(self.scenarios, scenario or DEFAULT_SCENARIO, Scenario)
        compiled = line if isinstance(line, Line) else self._line_for(spec, line)
        spec = replace(
            spec,
            name=spec.name or compiled.spec.name,
            weather=spec.weather if weather is None else weather,
        )
        stage = Stage(self, compiled, spec)
        try:
            if plan is None:
                trains = self._place_consists(stage, recipe, start, speed)
                started = _start_time(spec, date, time, free=not file)
                run = new_run(self, stage, trains[stage.player_index], started, seed)
                run.is_scenario = file is not None
                set_going(run, stage, trains, departure_delay)
            else:
                run = self._start_day(stage, plan, recipe, seed, departure_delay)
        except PathError as error:
            raise refusal(file or "", error) from None
        run.diagnostics[:0] = locate(file, dict.fromkeys(stage.findings)) if file else []
        run.recipe, run.autopilot = recipe, autopilot
        return run

    def _place_consists(
        self, stage: Stage, recipe: Recipe, start: TrackPosition | None, speed: float
    ) -> list[Train]:
        trains = []
        for index, listed in enumerate(stage.scenario.consists or [None]):
            vehicles = stage.vehicles_of(listed)
            if index == stage.player_index:
                vehicles = self._players_vehicles(vehicles, recipe)
                trains.append(stage.place(index, listed, vehicles, start=start, speed=speed))
            else:
                trains.append(stage.place(index, listed, vehicles))
        return trains

    def _start_day(self, stage: Stage, day: Day, recipe: Recipe, seed: int, delay: float) -> Run:
        option, staged = recipe.options.get, days.DayStage(stage, day)
        service = option("service")
        if service is None:
            player = staged.place_first_unit()
        else:
            days.playable_service(day, service)
            vehicles = self._players_vehicles(staged.diagrams[service].vehicles, recipe)
            player = staged.place_player(service, vehicles, option("start"), option("speed", 0.0))
        started = days.start_of(day, service, option("date"), option("time"))
        run = staged.start(self, player, service, started, seed=seed, mean_delay=delay)
        is_dynamic = isinstance(day.weather, DynamicWeather) or option("dynamic_weather")
        if is_dynamic and option("weather") is None:
            source = option("day")
            run.weather.follow_day(source if isinstance(source, str) else day.name, started)
            run.runner.take_up_weather()
        return run

    def load(self, path: str | os.PathLike[str], *, controllers: Sequence[Controller] = ()) -> Run:
        """Go on exactly where `Run.save` left off. Raises `InputError` with the reason.

        Controllers of your own that the saved run had get their memories back.
        """
        return files.load(self, path, controllers, replay=False)

    def replay(
        self, path: str | os.PathLike[str], *, controllers: Sequence[Controller] = ()
    ) -> Run:
        """A run that does again what `Run.save_replay` recorded, as it is advanced."""
        return files.load(self, path, controllers, replay=True)

    def problems(self, mod: Mod) -> list[Diagnostic]:
        """What is wrong with one of `found`, enabled or not, errors first.

        It reads the mod's small files afresh. `check_mods` is slower, and also reads large lines,
        compiles them and starts each scenario.
        """
        return problems_of(mod, self.found)

    def _line_for(self, scenario: Scenario, chosen: IdOrFile | None) -> Line:
        if chosen is not None:
            return self.line(chosen)
        known = scenario.line in self.lines.files or scenario.line in self.compositions.files
        return self.line(scenario.line if scenario.line and known else DEFAULT_LINE)

    def _players_vehicles(self, own: Sequence[VehicleSpec], recipe: Recipe) -> list[VehicleSpec]:
        vehicles = list(recipe.options.get("consist", own))
        if "loco" in recipe.options:
            vehicles[:1] = [recipe.options["loco"]]
        return vehicles


def _start_time(
    scenario: Scenario, date: dt.date | None, time: dt.time | None, *, free: bool
) -> dt.datetime:
    own = scenario.start.as_datetime()
    day = date or own.date()
    zone = _german_zone(day) if free else own.tzinfo
    return dt.datetime.combine(day, own.time() if time is None else time, zone)


def _german_zone(day: dt.date) -> dt.timezone:
    """Summer time runs from the last Sunday of March to the last Sunday of October."""
    begin, end = (dt.date(day.year, month, 31) for month in (3, 10))
    begin, end = (last - dt.timedelta(days=last.isoweekday() % 7) for last in (begin, end))
    return dt.timezone(dt.timedelta(hours=2 if begin <= day < end else 1))
