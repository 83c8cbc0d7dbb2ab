"""Scenarios, timetables, scoring and weather."""

from railsim.sim_core.operations.consist import Consist
from railsim.sim_core.operations.day import Day, Service
from railsim.sim_core.operations.runner import Message, Outcome, ScenarioRunner
from railsim.sim_core.operations.scoring import Deduction, Scoring, StopRecord
from railsim.sim_core.operations.spec import Scenario
from railsim.sim_core.operations.timetable import Stop, Timetable, TimetableKind
from railsim.sim_core.operations.weather import Conditions, Precipitation, Weather, WeatherPreset

__all__ = [
    "Conditions",
    "Consist",
    "Day",
    "Deduction",
    "Message",
    "Outcome",
    "Precipitation",
    "Scenario",
    "ScenarioRunner",
    "Scoring",
    "Service",
    "Stop",
    "StopRecord",
    "Timetable",
    "TimetableKind",
    "Weather",
    "WeatherPreset",
]
