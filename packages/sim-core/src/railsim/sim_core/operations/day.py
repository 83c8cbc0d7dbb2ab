"""The operating day: the services of 24 hours, which repeat."""

import datetime as dt
from enum import IntEnum
from typing import Annotated, Final

from railsim.schema import About, Spec, TupleVariant, Variant
from railsim.sim_core.operations.consist import AtYard, Consist, ConsistVehicle, SpawnAt
from railsim.sim_core.operations.ids import Module
from railsim.sim_core.operations.timetable import DAY, Stop, Timetable, TimetableKind
from railsim.sim_core.operations.weather import WeatherPreset

_MOST_VEHICLES: Final = 256


class Date(Spec, frozen=True, kw_only=True):
    """A day of the calendar."""

    year: Annotated[int, About("year", at_least=2, at_most=9998)]
    month: Annotated[int, About("month", at_least=1, at_most=12)]
    day: Annotated[int, About("day of the month", at_least=1, at_most=31)]

    def __post_init__(self) -> None:
        self.as_date()

    def as_date(self) -> dt.date:
        return dt.date(self.year, self.month, self.day)


class DynamicWeather(Variant, frozen=True, tag="Dynamic"):
    """The day makes its own weather, the same for the same id and date."""


class FixedWeather(TupleVariant, frozen=True, tag="Fixed"):
    """One weather all day."""

    preset: Annotated[WeatherPreset, About("which")]


class StableWay(IntEnum):
    """Whether stock goes to its yard backwards or forwards."""

    SetBack = 0
    DrawUp = 1


class Service(Spec, frozen=True, kw_only=True):
    """One train's run. Its times are seconds since midnight."""

    number: Annotated[str, About("train number")]
    category: Annotated[str, About("kind of train, such as `RB`")] = ""
    description: Annotated[str, About("free text")] = ""
    vehicle: Annotated[
        str | None, About("id of the leading vehicle; else the player's choice or a BR 101")
    ] = None
    cars: Annotated[int, About("built-in coaches behind it", at_least=0, at_most=255)] = 0
    wagons: Annotated[tuple[ConsistVehicle, ...], About("other vehicles, behind those")] = ()
    origin: Annotated[SpawnAt | AtYard, About("where it appears")]
    stable_at: Annotated[str | None, About("the yard that takes its stock afterwards")] = None
    stable_way: Annotated[StableWay, About("how it gets there")] = StableWay.SetBack
    playable: Annotated[bool, About("false: only the AI drives it")] = True
    module: Module = None
    stops: Annotated[tuple[Stop, ...], About("in the order of the run")]

    def __post_init__(self) -> None:
        count = 1 + self.cars + sum(entry.count for entry in self.wagons)
        if count > _MOST_VEHICLES:
            raise ValueError(f"a train has 1 to {_MOST_VEHICLES} vehicles, not {count}")

    @property
    def departure(self) -> float:
        """From its first stop, in seconds since midnight."""
        return self.stops[0].departure % DAY if self.stops else 0.0

    @property
    def duration(self) -> float:
        """Up to the arrival at its last stop."""
        return (self.stops[-1].arrival - self.departure) % DAY if len(self.stops) > 1 else 0.0

    @property
    def timetable(self) -> Timetable:
        return Timetable(
            number=self.number, category=self.category, kind=TimetableKind.Daily, stops=self.stops
        )


class Day(Spec, frozen=True, kw_only=True):
    """A file of `days/`: all that runs on a line in 24 hours."""

    name: Annotated[str, About("shown to the player")]
    description: Annotated[str, About("free text")] = ""
    line: Annotated[str | None, About("id of a line or composition; else the Musterbahn")] = None
    module: Module = None
    date: Annotated[Date, About("unless the player picks another")] = Date(
        year=2026, month=6, day=21
    )
    utc_offset: Annotated[
        float, About("ahead of universal time", "h", at_least=-14, at_most=14)
    ] = 2.0
    weather: Annotated[DynamicWeather | FixedWeather, About("its weather")] = DynamicWeather()
    consists: Annotated[tuple[Consist, ...], About("trains that are there from the start")] = ()
    services: Annotated[tuple[Service, ...], About("a player picks one by its index")]
