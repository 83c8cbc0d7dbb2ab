"""The way in: load the mods, and start a run from ids."""

import datetime as dt
import os
from collections.abc import Iterable, Sequence
from typing import Final

from msgspec.structs import replace

from railsim.ai_driver import Drivers
from railsim.content import Line
from railsim.content.diagnostics import PathError
from railsim.content.specs import locate, refusal
from railsim.mod_runtime.discovery import default_folders
from railsim.mod_runtime.library import IdOrFile, Library
from railsim.mod_runtime.lua.hooks import Hooks, scripts_named
from railsim.mod_runtime.run import Run, seconds_of_day
from railsim.mod_runtime.saves import files
from railsim.mod_runtime.saves.recipe import Recipe
from railsim.mod_runtime.staging import Stage, ending_at
from railsim.sim_core import Controller
from railsim.sim_core.operations import Scenario, ScenarioRunner, Scoring, Timetable, WeatherPreset
from railsim.sim_core.operations.portals import PortalExits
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
        line: IdOrFile | Line | None = None,
        loco: IdOrFile | VehicleSpec | None = None,
        consist: Sequence[IdOrFile | VehicleSpec] | None = None,
        start: TrackPosition | None = None,
        speed: float = 0.0,
        autopilot: bool = True,
        seed: int = 0,
        weather: WeatherPreset | None = None,
        date: dt.date | None = None,
        time: dt.time | None = None,
    ) -> Run:
        """Set up a scenario; with only a `line`, a free run; with neither, the built-in scenario.

        The other options overrule the scenario. `loco` replaces the first vehicle of the player's
        train and `consist` all of them. `start` is where its front stands, and `speed` a flying
        start in m/s. Raises `InputError`.
        """
        recipe = Recipe.of(
            self,
            scenario=scenario,
            line=line,
            loco=loco,
            consist=consist,
            start=start,
            speed=speed,
            seed=seed,
            weather=weather,
            date=date,
            time=time,
        )
        loco, consist = recipe.options.get("loco"), recipe.options.get("consist")
        if scenario is None and line is None:
            scenario = DEFAULT_SCENARIO
        spec, file = Scenario(name=""), None
        if scenario is not None:
            spec, file = self._fetch(self.scenarios, scenario, Scenario)
        compiled = line if isinstance(line, Line) else self._line_for(spec, line)
        spec = replace(
            spec,
            name=spec.name or compiled.spec.name,
            weather=spec.weather if weather is None else weather,
        )
        stage = Stage(self, compiled, spec)
        try:
            for index, listed in enumerate(stage.scenario.consists or [None]):
                vehicles = stage.vehicles_of(listed)
                if index != stage.player_index:
                    stage.place(index, listed, vehicles)
                    continue
                if consist is not None:
                    vehicles = [self._as_vehicle(source) for source in consist]
                if loco is not None:
                    vehicles[:1] = [self._as_vehicle(loco)]
                stage.place(index, listed, vehicles, start=start, speed=speed)
        except PathError as error:
            raise refusal(file or "", error) from None

        run = self._assemble(stage, compiled, _start_time(spec, date, time, free=not file), seed)
        run.diagnostics[:0] = locate(file, dict.fromkeys(stage.findings)) if file else []
        run.recipe, run.autopilot = recipe, autopilot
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

    def _line_for(self, scenario: Scenario, chosen: IdOrFile | None) -> Line:
        if chosen is not None:
            return self.line(chosen)
        known = scenario.line in self.lines.files or scenario.line in self.compositions.files
        return self.line(scenario.line if scenario.line and known else DEFAULT_LINE)

    def _as_vehicle(self, source: IdOrFile | VehicleSpec) -> VehicleSpec:
        return source if isinstance(source, VehicleSpec) else self.vehicle(source)

    def _assemble(self, stage: Stage, line: Line, started: dt.datetime, seed: int) -> Run:
        simulation, scenario = stage.simulation, stage.scenario
        player, start_of_day = simulation.trains[stage.player_index], seconds_of_day(started)
        drivers, exits = Drivers(), {}
        timetables: dict[int, Timetable] = {}
        for index, consist in enumerate(scenario.consists):
            path = ("consists", index, "timetable")
            if timetable := stage.timetable(consist.timetable, consist.module, path):
                timetables[index] = timetable
            if index == player.index:
                continue
            if portal := stage.portal(index, consist):
                exits[index], timetable = portal, ending_at(portal, timetable, consist.number)
            if timetable:
                drivers.assign(simulation.trains[index], timetable, start_of_day=start_of_day)
        if timetable := stage.timetable(scenario.timetable, None, ("timetable",)):
            timetables[player.index] = timetable

        scoring = Scoring(player, start_of_day=start_of_day)
        for index, timetable in timetables.items():
            train = simulation.trains[index]
            train.number = train.number or timetable.number
            scoring.follow(train, timetable)
        runner = ScenarioRunner(simulation, scenario, scoring)
        run = Run(
            mods=self,
            line=line,
            simulation=simulation,
            player=player,
            started=started,
            seed=seed,
            drivers=drivers,
            scoring=scoring,
            runner=runner,
            timetables=timetables,
        )
        simulation.controllers += [scoring, runner, *[PortalExits(exits)] * bool(exits), drivers]
        if scripts_named(run):
            # Last, so that a vehicle's script has the last word on its levers.
            simulation.controllers.append(Hooks(run))
        return run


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
