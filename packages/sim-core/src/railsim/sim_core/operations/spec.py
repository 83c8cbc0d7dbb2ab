"""The scenario file: trains, and events that happen when their triggers hold."""

import math
from datetime import datetime, timedelta, timezone
from enum import IntEnum, auto
from typing import Annotated

from msgspec import field

from railsim.schema import About, Spec, TupleVariant, Variant
from railsim.sim_core.controls import Input
from railsim.sim_core.operations.consist import Consist
from railsim.sim_core.operations.ids import Along, EdgeId, Module, NodeId, RouteId, SignalId
from railsim.sim_core.operations.weather import WeatherPreset
from railsim.sim_core.protection.causes import Cause
from railsim.sim_core.rail import RailCondition
from railsim.track_model import SwitchPosition

_Train = Annotated[int, About("index of the train", at_least=0)]
_Speed = Annotated[float, About("speed in either direction", "km/h")]
_Text = Annotated[str, About("what the player reads")]


class Start(Spec, frozen=True, kw_only=True):
    """The local date and time at which a run begins."""

    year: Annotated[int, About("year", at_least=2, at_most=9998)]
    month: Annotated[int, About("month", at_least=1, at_most=12)]
    day: Annotated[int, About("day of the month", at_least=1, at_most=31)]
    hour: Annotated[int, About("hour", at_least=0, at_most=23)]
    minute: Annotated[int, About("minute", at_least=0, at_most=59)]
    utc_offset: Annotated[float, About("ahead of universal time", "h", at_least=-14, at_most=14)]

    def __post_init__(self) -> None:
        self.as_datetime()

    def as_datetime(self) -> datetime:
        zone = timezone(timedelta(hours=self.utc_offset))
        return datetime(self.year, self.month, self.day, self.hour, self.minute, tzinfo=zone)


class Time(TupleVariant, frozen=True):
    """The run has lasted so long."""

    seconds: Annotated[float, About("since the start", "s")]


class TrainPast(Variant, frozen=True):
    """The middle of a train's first vehicle is on the edge, at or beyond `s` as it faces."""

    train: _Train
    edge: EdgeId
    s: Along


class TrainStopped(Variant, frozen=True):
    """A train stands with the middle of its first vehicle near a place."""

    train: _Train
    edge: EdgeId
    s: Along
    radius: Annotated[float, About("how near", "m", at_least=0, infinite=True)]


class SpeedAbove(Variant, frozen=True):
    """A train is faster than this."""

    train: _Train
    kmh: _Speed


class SpeedBelow(Variant, frozen=True):
    """A train is slower than this."""

    train: _Train
    kmh: _Speed


class SignalStop(Variant, frozen=True):
    """A signal is at stop, or is not. One without a main aspect never is."""

    signal: SignalId
    stop: Annotated[bool, About("which of the two")]


class ForcedBrake(Variant, frozen=True):
    """The train protection is braking a train."""

    train: _Train
    causes: Annotated[tuple[Cause, ...], About("only for one of these; with none, for any")] = ()


class MustBrake(Variant, frozen=True):
    """A train on the edge moves, either way, and would not stop short of `s` if it braked now."""

    train: _Train
    edge: EdgeId
    s: Along
    deceleration: Annotated[float, About("once the brake acts", "m/s²", above=0)]
    reaction: Annotated[float, About("until the brake acts", "s", at_least=0)] = 4.0


class Lever(Variant, frozen=True):
    """A control of a train's cab stands within a range of its travel from 0 to 1."""

    train: _Train
    control: Annotated[Input, About("which")]
    at_least: Annotated[float, About("lowest position", at_least=0, at_most=1)] = 0.0
    at_most: Annotated[float, About("highest position", at_least=0, at_most=1)] = 1.0


class Quantity(IntEnum):
    """What `Reading` can ask about a train."""

    BrakePipe = 0
    MainReservoir = auto()
    Cylinder = auto()
    Pantograph = auto()
    Doors = auto()
    Vehicles = auto()
    Gap = auto()


class Reading(Variant, frozen=True):
    """A figure of a train lies within a range."""

    train: _Train
    of: Annotated[Quantity, About("which")]
    at_least: Annotated[float, About("lowest value", infinite=True)] = -math.inf
    at_most: Annotated[float, About("highest value", infinite=True)] = math.inf


class LampLit(Variant, frozen=True):
    """A lamp of a train's protection shines or flashes."""

    train: _Train
    lamp: Annotated[str, About("its name, such as `pzb_1000hz`")]


class After(Variant, frozen=True):
    """Some time has passed since an event last fired."""

    event: Annotated[str, About("name of that event")]
    delay: Annotated[float, About("time since", "s")] = 0.0


class AllOf(TupleVariant, frozen=True, tag="All"):
    """Every one of the triggers holds."""

    triggers: "Annotated[tuple[Trigger, ...], About('with none, it holds')]"


class AnyOf(TupleVariant, frozen=True, tag="Any"):
    """At least one of the triggers holds."""

    triggers: "Annotated[tuple[Trigger, ...], About('with none, it does not hold')]"


class Not(TupleVariant, frozen=True):
    """A trigger does not hold."""

    trigger: "Annotated[Trigger, About('which')]"


class Never(Variant, frozen=True):
    """Only a script fires the event."""


Trigger = (
    Time
    | TrainPast
    | TrainStopped
    | SpeedAbove
    | SpeedBelow
    | SignalStop
    | ForcedBrake
    | After
    | AllOf
    | AnyOf
    | Never
    | Not
    | MustBrake
    | Lever
    | Reading
    | LampLit
)


class Say(TupleVariant, frozen=True, tag="Message"):
    """Shows a text."""

    text: _Text


class Announce(TupleVariant, frozen=True, tag="Announcement"):
    """Shows a text as coming over the radio or a loudspeaker."""

    text: _Text


class SetSwitch(Variant, frozen=True):
    """Throws a switch, unless it is locked."""

    node: NodeId
    position: Annotated[SwitchPosition, About("where to")]


class RequestRoute(TupleVariant, frozen=True):
    """Asks the interlocking for a route, once."""

    route: RouteId


class ReleaseRoute(TupleVariant, frozen=True):
    """Frees a route, whatever its state."""

    route: RouteId


class HoldSignal(Variant, frozen=True):
    """Keeps a signal at stop, as if it had failed, or lets it work again."""

    signal: SignalId
    held: Annotated[bool, About("false lets it go")] = True


class ShowSubstitute(TupleVariant, frozen=True):
    """Lights Zs 1 or Zs 7 at a main signal that is at stop, for 90 s or until a train passes."""

    signal: SignalId


class SetLzb(TupleVariant, frozen=True):
    """Fails or restores the LZB's transmission on the whole line."""

    working: Annotated[bool, About("false is a failure")]


class SetWeather(TupleVariant, frozen=True):
    """Changes the weather over five minutes, and hands the rail condition back to it."""

    preset: Annotated[WeatherPreset, About("the weather to come")]


class SetRail(TupleVariant, frozen=True):
    """Fixes the rail condition until the next `SetWeather`."""

    condition: Annotated[RailCondition, About("the state of the rail head")]


class Award(Variant, frozen=True, tag="Score"):
    """Adds to the score, and says so."""

    points: Annotated[int, About("negative for a penalty")]
    reason: _Text


class Finish(Variant, frozen=True):
    """Ends the scenario. The event's remaining actions still run; no other event does."""

    success: Annotated[bool, About("whether the task was done")]
    reason: _Text


Action = (
    Say
    | Announce
    | SetSwitch
    | RequestRoute
    | ReleaseRoute
    | HoldSignal
    | ShowSubstitute
    | SetLzb
    | SetWeather
    | SetRail
    | Award
    | Finish
)


class ScenarioEvent(Spec, frozen=True, kw_only=True):
    """Actions that run when a trigger holds. Triggers are tested ten times a second, in order."""

    name: Annotated[str, About("how `After` and scripts name it")]
    trigger: Annotated[Trigger, About("when it fires")]
    actions: Annotated[tuple[Action, ...], About("what happens, in order")]
    once: Annotated[bool, About("false: fires again at every test while the trigger holds")] = True
    rearm: Annotated[bool, About("fires each time that the trigger begins to hold")] = False
    module: Module = None


class Scenario(Spec, frozen=True, kw_only=True):
    """A file of `scenarios/`: a task for the player."""

    name: Annotated[str, About("shown to the player")]
    description: Annotated[str, About("free text")] = ""
    lesson: Annotated[
        int | None, About("marks a tutorial, and gives its place among them", at_least=0)
    ] = None
    start: Annotated[Start, About("when it begins")] = Start(
        year=2026, month=6, day=21, hour=12, minute=0, utc_offset=2.0
    )
    weather: Annotated[WeatherPreset, About("weather at the start")] = WeatherPreset.Clear
    consists: Annotated[
        tuple[Consist, ...], About("the trains; with none, the player's choice and five coaches")
    ] = ()
    player_train: Annotated[int, About("index of the player's train", at_least=0)] = 0
    events: Annotated[tuple[ScenarioEvent, ...], About("what happens")] = ()
    script: Annotated[str | None, About("id of a Lua script")] = None
    timetable: Annotated[str | None, About("id of the timetable that is scored")] = None
    line: Annotated[str | None, About("id of a line or composition; else the Musterbahn")] = None
    module: Module = None
    translations: Annotated[
        dict[str, dict[str, str]], About("by language code: each of its texts in that language")
    ] = field(default_factory=dict)

    def translate(self, text: str, language: str) -> str:
        """One of the scenario's texts in a language such as `de` or `de-AT`, else unchanged."""
        texts = self.translations.get(language) or self.translations.get(language[:2], {})
        return texts.get(text, text)
