"""A simulation with everything that makes it a game: scenario, score, scripts and drivers."""

import os
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from typing import TYPE_CHECKING, Any

from railsim.ai_driver import Drivers
from railsim.content import Diagnostic, Line
from railsim.mod_runtime.ending import Ending
from railsim.mod_runtime.report import report_of
from railsim.mod_runtime.saves import files
from railsim.mod_runtime.saves.history import History, recorded
from railsim.mod_runtime.saves.recipe import Recipe
from railsim.schema import InputError, Spec
from railsim.sim_core.operations import (
    Message,
    Outcome,
    Scenario,
    ScenarioRunner,
    Scoring,
    Timetable,
    Weather,
)
from railsim.sim_core.simulation import Simulation
from railsim.sim_core.units import STEP
from railsim.sim_core.views.train import Train

if TYPE_CHECKING:
    from railsim.mod_runtime.mods import Mods


def seconds_of_day(moment: datetime) -> float:
    return moment.hour * 3600.0 + moment.minute * 60 + moment.second


@dataclass(eq=False, repr=False, kw_only=True)
class Run:
    """Made by `Mods.start`. `language` is that in which a scenario's texts are given."""

    mods: "Mods"
    line: Line
    simulation: Simulation
    player: Train
    started: datetime
    seed: int
    drivers: Drivers
    scoring: Scoring
    runner: ScenarioRunner
    timetables: Mapping[int, Timetable]
    diagnostics: list[Diagnostic] = field(default_factory=list)
    language: str = "en"
    recipe: Recipe = field(default_factory=Recipe)
    replay: files.Replay | None = None
    """The recording that it follows, if it was started by `Mods.replay`."""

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
        return self.scenario.name

    @property
    def is_whole_day(self) -> bool:
        """Whether it is an operating day in which the player has no service."""
        return False

    @property
    def plans(self) -> dict[str, Spec]:
        """What its trains work to, by a name for the user. A save is refused if any changes."""
        return {f"the timetable of {each.number}": each for each in self.timetables.values()}

    @property
    def autopilot(self) -> bool:
        """Whether the AI drives the player's train."""
        return self.drivers.is_driving(self.player)

    @autopilot.setter
    def autopilot(self, engaged: bool) -> None:
        if engaged != self.autopilot:
            self._hand_over(engaged)

    @recorded
    def _hand_over(self, engaged: bool) -> None:
        if not engaged:
            self.drivers.release(self.player)
        else:
            self.drivers.assign(
                self.player,
                self.timetable,
                next_stop=self.next_stop,
                start_of_day=seconds_of_day(self.started),
            )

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
        return self.timetables.get(self.player.index)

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
            message._replace(text=self._worded(message.text, message.points))
            for message in self.runner.messages
        ]

    @property
    def score(self) -> int:
        """The points so far. `scoring` has the details."""
        return self.scoring.total

    @property
    def outcome(self) -> Outcome | None:
        """How the scenario ended, once it has."""
        outcome = self.runner.outcome
        return outcome and outcome._replace(reason=self._worded(outcome.reason))

    @property
    def finished(self) -> bool:
        return self.runner.outcome is not None

    @property
    def success(self) -> bool:
        return self.runner.outcome is not None and self.runner.outcome.success

    @property
    def warnings(self) -> list[str]:
        """All that is wrong with the mods and this run so far, one line each."""
        return list(dict.fromkeys([*self.mods.warnings, *map(str, self.diagnostics)]))

    def _worded(self, text: str, points: int = 0) -> str:
        translated = self.scenario.translate(text, self.language)
        return f"{translated} ({points:+d})" if points else translated
