"""A simulation with everything that makes it a game: scenario, score, scripts and drivers."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from typing import TYPE_CHECKING

from railsim.ai_driver import Drivers
from railsim.content import Diagnostic, Line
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

    def advance(self, seconds: float) -> None:
        """Run for so long. The result does not depend on how the time is divided into calls."""
        self.simulation.advance(seconds)

    @property
    def autopilot(self) -> bool:
        """Whether the AI drives the player's train."""
        return self.drivers.is_driving(self.player)

    @autopilot.setter
    def autopilot(self, engaged: bool) -> None:
        if not engaged:
            self.drivers.release(self.player)
        elif not self.autopilot:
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
