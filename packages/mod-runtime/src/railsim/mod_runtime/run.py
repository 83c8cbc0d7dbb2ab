"""A simulation with everything that makes it a game: scenario, score, scripts and drivers."""

import os
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from datetime import datetime, time, timedelta
from typing import TYPE_CHECKING, Any

from railsim.ai_driver import Drivers
from railsim.content import Diagnostic, Line
from railsim.mod_runtime import commands
from railsim.mod_runtime.ending import Ending
from railsim.mod_runtime.notices import notice, worded
from railsim.mod_runtime.report import report_of
from railsim.mod_runtime.saves import files
from railsim.mod_runtime.saves.history import History, recorded
from railsim.mod_runtime.saves.recipe import Recipe
from railsim.mod_runtime.services import Services
from railsim.mod_runtime.staff import Staff
from railsim.schema import InputError, Spec
from railsim.sim_core.operations import (
    Day,
    Message,
    Outcome,
    Scenario,
    ScenarioRunner,
    Scoring,
    Timetable,
    Weather,
    WeatherPreset,
)
from railsim.sim_core.operations.timetable import DAY
from railsim.sim_core.simulation import Simulation
from railsim.sim_core.units import STEP
from railsim.sim_core.views.train import Train
from railsim.track_model import SwitchPosition

if TYPE_CHECKING:
    from railsim.mod_runtime.mods import Mods


def seconds_of_day(moment: datetime | time) -> float:
    return moment.hour * 3600.0 + moment.minute * 60 + moment.second


@dataclass(eq=False, repr=False, kw_only=True)
class Run:
    """Made by `Mods.start`. `language` is that in which a scenario's texts are given."""

    mods: "Mods"
    line: Line
    simulation: Simulation
    planned_start: datetime
    seed: int
    staff: Staff
    scoring: Scoring
    runner: ScenarioRunner
    is_scenario: bool = False
    services: Services | None = None
    service: int | None = None
    """The index of the day's service that the player began with."""
    fixed_plans: dict[str, Spec] = field(default_factory=dict)
    diagnostics: list[Diagnostic] = field(default_factory=list)
    language: str = "en"
    recipe: Recipe = field(default_factory=Recipe)
    replay: files.Replay | None = None
    """The recording that it follows, if it was started by `Mods.replay`."""
    attachments: dict[str, bytes] = field(default_factory=dict)
    """A program's own data, which travels in saves and has no bearing on the run."""

    def __post_init__(self) -> None:
        self.history = History(self)

    def advance(self, seconds: float) -> None:
        """Run for so long. The result does not depend on how the time is divided into calls."""
        self.simulation.advance(seconds)
        self.history.keep_up()

    def finish(self) -> str:
        """Run to the end, or until the driver can go no further. Returns why it ended."""
        return Ending(self).run(None)

    def every_tick(self, action: Callable[["Run"], object]) -> None:
        """Call a function ten times a second. The levers that it moves count as a player's."""
        self.simulation.after_tick.append(lambda: action(self))

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write this moment, for `Mods.load`. An earlier file is replaced whole or not at all."""
        files.save(self, path)

    def save_replay(self, path: str | os.PathLike[str]) -> None:
        """Write the run from its start or its loading up to now, for `Mods.replay`."""
        files.save_replay(self, path)

    def rewind(self, seconds: float) -> None:
        """Go back to exactly how things stood so long ago, or to the start or the loading.

        What was done since is forgotten, and so is what was scheduled.
        """
        if not seconds >= 0:
            raise InputError(f"cannot rewind by {seconds} s")
        simulation, self.replay = self.simulation, None
        self.history.go_back(simulation.step_count - round(min(seconds, simulation.time) / STEP))

    def report(self) -> dict[str, Any]:
        """The results so far, as `railsim-run --report` writes them."""
        return report_of(self)

    @property
    def name(self) -> str:
        if self.day is None or self.service is None:
            return self.scenario.name
        return f"{self.scenario.name}, {self.day.services[self.service].number}"

    @property
    def day(self) -> Day | None:
        """With the indices of the whole line."""
        return self.services.day if self.services else None

    @property
    def player(self) -> Train:
        """The player's train, or the last that was."""
        return self.scoring.player

    @property
    def is_driving(self) -> bool:
        """Whether the player is in charge of `player`, be it by autopilot."""
        return self.scoring.is_scoring

    @property
    def drivers(self) -> Drivers:
        return self.staff.drivers

    @property
    def timetables(self) -> Mapping[int, Timetable]:
        """Those being worked now, by the index of the train."""
        return {train: log.timetable for train, log in self.scoring.logs.items()}

    @property
    def is_whole_day(self) -> bool:
        """Whether it is an operating day in which the player has no service."""
        return self.services is not None and self.service is None

    @property
    def plans(self) -> dict[str, Spec]:
        """What its trains work to, by a name for the user. A save is refused if any changes."""
        return dict(self.fixed_plans)

    @property
    def autopilot(self) -> bool:
        """Whether the AI drives the player's train."""
        return self.drivers.is_driving(self.player)

    @autopilot.setter
    def autopilot(self, engaged: bool) -> None:
        if self.is_driving and engaged != self.autopilot:
            self._hand_over(engaged)

    @recorded
    def _hand_over(self, engaged: bool) -> None:
        if engaged:
            self.staff.put_driver_on(self.player)
        else:
            self.staff.take_driver_off(self.player)

    @recorded
    def leave_train(self) -> str | None:
        """The AI takes its working on; without one it is secured. Returns why not, or `None`."""
        return commands.leave_train(self)

    @recorded
    def take_over(self, train: Train, *, at_desk: bool = True) -> str | None:
        """Drive a train, and be scored on its working. Returns why not, or `None`."""
        return commands.take_over(self, train, at_desk)

    @recorded
    def set_guest(self, train: Train, aboard: bool) -> None:
        """Somebody other than the player, such as a server's client, takes a train or leaves it."""
        commands.set_guest(self, train, aboard)

    @recorded
    def set_guests_autopilot(self, train: Train, engaged: bool) -> None:
        commands.set_guests_autopilot(self, train, engaged)

    @recorded
    def set_route(self, route: int) -> str | None:
        """Set the route of that index in `line.railway.routes`. Returns why not, or `None`."""
        return commands.set_route(self, route)

    @recorded
    def cancel_route(self, route: int) -> str | None:
        """Take a route back. Returns why not, or `None`.

        Its signal gets no route automatically until a train has passed it, or `resume_routing`.
        """
        return commands.cancel_route(self, route)

    @recorded
    def resume_routing(self, signal: int) -> None:
        """Give a signal back to the automatic route setting."""
        commands.resume_routing(self, signal)

    @recorded
    def throw_switch(self, node: int, position: SwitchPosition) -> str | None:
        """Returns why not, or `None`."""
        return commands.throw_switch(self, node, position)

    @recorded
    def hold_train(self, train: Train, held: bool = True) -> str | None:
        """Keep a train at its next stop or signal, or let it go. Returns why not, or `None`."""
        return commands.hold_train(self, train, held)

    @recorded
    def set_weather(self, preset: WeatherPreset) -> str | None:
        """Bring on a front, which takes five minutes. Returns why not, or `None`."""
        return commands.set_weather(self, preset)

    def set_clock(self, time: time) -> str | None:
        """Move the time of day, and the sun with it. Returns why not, or `None`.

        The date stays. Timetables that count from the start move along, so nobody becomes late. An
        operating day or a daily timetable is bound to the clock, so a run with one refuses.
        """
        return self._set_time_of_day(seconds_of_day(time))

    @recorded
    def _set_time_of_day(self, seconds: float) -> str | None:
        return commands.move_clock(self, seconds - seconds_of_day(self.clock))

    @property
    def started(self) -> datetime:
        """The local date and time of the run's start, by the clock as it is now set."""
        return self.planned_start + timedelta(seconds=self.runner.clock_shift)

    @property
    def clock(self) -> datetime:
        """The local date and time."""
        return self.started + timedelta(seconds=self.simulation.time)

    @property
    def scenario(self) -> Scenario:
        """In a free run, one without events. Its indices are those of the whole line."""
        return self.runner.scenario

    @property
    def timetable(self) -> Timetable | None:
        """The player's."""
        log = self.scoring.logs.get(self.player.index)
        return log.timetable if log else None

    @property
    def next_stop(self) -> int:
        """The index in `timetable` of the stop to be made next; their number after the last."""
        log = self.scoring.logs.get(self.player.index)
        return log.next_stop if log else 0

    @property
    def weather(self) -> Weather:
        return self.runner.weather

    @property
    def messages(self) -> list[Message]:
        """What the player has been told, oldest first. A score's text ends with its points."""
        return [
            message._replace(text=self.worded(message.text, message.points))
            for message in self.runner.messages
        ]

    @property
    def score(self) -> int:
        """The points so far. `scoring` has the details."""
        return self.scoring.total

    @property
    def outcome(self) -> Outcome | None:
        """How the scenario, the player's service or the whole day ended, once it has."""
        outcome = self.runner.outcome or self._outcome_of_the_day()
        return outcome and outcome._replace(reason=self.worded(outcome.reason))

    @property
    def finished(self) -> bool:
        return self.outcome is not None

    @property
    def success(self) -> bool:
        return (outcome := self.outcome) is not None and outcome.success

    @property
    def warnings(self) -> list[str]:
        """All that is wrong with the mods and this run so far, one line each."""
        return list(dict.fromkeys([*self.mods.warnings, *map(str, self.diagnostics)]))

    def _outcome_of_the_day(self) -> Outcome | None:
        if self.services is None:
            return None
        if self.is_driving:
            turn = self.services.turn_of(self.player)
            if turn is not None and turn.arrived is not None:
                return Outcome(True, notice("notice-arrived", train=self.player.number))
        elif self.is_whole_day and self.simulation.time >= DAY:
            stuck = any(map(self.drivers.has_stalled, self.simulation.trains))
            missed = any(turn.train is None for turn in self.services.past)
            return Outcome(not (stuck or missed), notice("notice-day-over"))
        return None

    def worded(self, text: str, points: int = 0) -> str:
        """A text of the scenario or of the railway in `language`, as `messages` gives it."""
        translated = worded(self.scenario.translate(text, self.language), self.language)
        return f"{translated} ({points:+d})" if points else translated
