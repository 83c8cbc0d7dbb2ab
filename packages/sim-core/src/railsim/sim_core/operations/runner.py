"""Runs a scenario: tests its triggers, carries out its actions, and lets the weather pass."""

from collections.abc import Callable, Iterator, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

from railsim.sim_core.events import Event
from railsim.sim_core.memories import Flag, check_numbers, check_types
from railsim.sim_core.operations import spec
from railsim.sim_core.operations.conditions import train_test
from railsim.sim_core.operations.scoring import Scoring
from railsim.sim_core.operations.weather import Weather, WeatherPreset
from railsim.sim_core.units import STEP, STEPS_PER_SECOND

if TYPE_CHECKING:
    from railsim.sim_core.simulation import Simulation

_MESSAGES_KEPT = 1000
_REPEAT_AFTER = 5.0
# Times are multiples of the step, which binary fractions do not hold exactly.
_ROUNDING = STEP / 2

_Test = Callable[[float], bool]


class Message(NamedTuple):
    """A text for the player. An `announcement` comes by radio or loudspeaker."""

    time: float
    text: str
    announcement: bool = False
    points: int = 0


class Outcome(NamedTuple):
    """How a scenario ended."""

    success: bool
    reason: str


def leaves_of(trigger: spec.Trigger) -> Iterator[spec.Trigger]:
    """The triggers inside any `All`, `Any` and `Not`."""
    if isinstance(trigger, spec.AllOf | spec.AnyOf):
        for part in trigger.triggers:
            yield from leaves_of(part)
    elif isinstance(trigger, spec.Not):
        yield from leaves_of(trigger.trigger)
    else:
        yield trigger


class ScenarioRunner:
    """The controller of a scenario whose indices are those of the whole line.

    A trigger that names an unknown train, signal or event never holds, and an action on an
    unknown switch, signal or route does nothing.
    """

    def __init__(self, simulation: "Simulation", scenario: spec.Scenario, scoring: Scoring) -> None:
        self.scenario = scenario
        self.weather = Weather(scenario.weather)
        self.messages: list[Message] = []
        """The latest thousand, oldest first."""
        self.outcome: Outcome | None = None
        self.fired: dict[str, float] = {}
        """When each event last fired, by name."""
        self.clock_shift = 0.0
        """Seconds by which the time of day has been put forward."""
        self._simulation = simulation
        self._scoring = scoring
        self._tests = [self._compile(event.trigger) for event in scenario.events]
        self._armed = tuple(range(len(scenario.events)))
        self._holding: set[int] = set()
        self.take_up_weather()

    def take_up_weather(self) -> None:
        """Give the rail the condition that the weather has now."""
        self._simulation.rail = self._rail = self.weather.rail

    def change_weather(self, preset: WeatherPreset) -> None:
        """Bring on a front, and hand the rail condition back to the weather."""
        self.weather.change_to(preset)
        self.take_up_weather()

    def post(self, text: str, *, announcement: bool = False, points: int = 0) -> None:
        """Show a text, unless the same was shown in the last five seconds."""
        message = Message(self._simulation.time, text, announcement, points)
        for earlier in reversed(self.messages):
            if earlier.time <= message.time - _REPEAT_AFTER:
                break
            if earlier[1:] == message[1:]:
                return
        self.messages.append(message)
        del self.messages[:-_MESSAGES_KEPT]

    def fire(self, name: str) -> bool:
        """Run the events of that name whatever their triggers. False if there is none."""
        named = [index for index, event in enumerate(self.scenario.events) if event.name == name]
        for index in named:
            if index in self._armed:
                self._fire(index)
        return bool(named)

    @property
    def waits_for_a_time(self) -> bool:
        """Whether an event that has never fired has a `Time` or `After` that is still to come."""
        now = self._simulation.time + _ROUNDING
        return any(
            (isinstance(leaf, spec.Time) and leaf.seconds > now)
            or (isinstance(leaf, spec.After) and self._due(leaf, never=0.0) > now)
            for event in (self.scenario.events[index] for index in self._armed)
            if event.name not in self.fired
            for leaf in leaves_of(event.trigger)
        )

    def tick(self, simulation: "Simulation", events: Sequence[Event]) -> None:
        step = simulation.step_count
        if step % STEPS_PER_SECOND == 0:
            self.weather.advance(1.0)
            # Only a change is passed on, so that a program may set the rail itself.
            if self.weather.rail != self._rail:
                simulation.rail = self._rail = self.weather.rail
        now, tests = step * STEP + _ROUNDING, self._tests
        for index in self._armed:
            if not tests[index](now):
                self._holding.discard(index)
            elif self.outcome is None and index not in self._holding:
                self._fire(index)

    def snapshot(self) -> dict[str, Any]:
        return {
            "weather": self.weather.snapshot(),
            "messages": [list(message) for message in self.messages],
            "outcome": None if self.outcome is None else list(self.outcome),
            "fired": dict(self.fired),
            "armed": list(self._armed),
            # Left out unless in use, so that the hashes in older replays still match.
            **({"holding": sorted(self._holding)} if self._holding else {}),
            **({"clock_shift": self.clock_shift} if self.clock_shift else {}),
        }

    def restore(self, data: dict[str, Any]) -> None:
        check_types(
            data,
            messages=list[tuple[float, str, Flag, float]],
            outcome=tuple[Flag, str] | None,
            fired=dict[str, float],
            armed=list[int],
            clock_shift=float,
        )
        check_numbers(data["armed"], len(self.scenario.events), "scenario event")
        self.weather.restore(data["weather"])
        self._rail = self.weather.rail
        self.messages = [Message(*message) for message in data["messages"]]
        self.outcome = None if data["outcome"] is None else Outcome(*data["outcome"])
        self.fired, self._armed = dict(data["fired"]), tuple(data["armed"])
        self.clock_shift = data.get("clock_shift", 0.0)
        self._holding = set(data.get("holding", ()))

    def _fire(self, index: int) -> None:
        event = self.scenario.events[index]
        self.fired[event.name] = self._simulation.time
        if event.rearm:
            self._holding.add(index)
        elif event.once:
            self._armed = tuple(other for other in self._armed if other != index)
        for action in event.actions:
            self._act(action)

    def _act(self, action: spec.Action) -> None:
        simulation = self._simulation
        railway, interlocking = simulation.railway, simulation.interlocking
        match action:
            case spec.Say(text):
                self.post(text)
            case spec.Announce(text):
                self.post(text, announcement=True)
            case spec.SetSwitch(node, position) if railway.is_switch(node):
                interlocking.set_switch(node, position)
            case spec.RequestRoute(route) if route < len(railway.routes):
                interlocking.request_route(route)
            case spec.ReleaseRoute(route) if route < len(railway.routes):
                interlocking.release_route(route)
            case spec.HoldSignal(signal, held) if signal < len(railway.signals):
                interlocking.hold_signal(signal, held=held)
            case spec.ShowSubstitute(signal) if signal < len(railway.signals):
                interlocking.show_substitute(signal)
            case spec.SetLzb(working):
                interlocking.lzb_working = working
            case spec.SetWeather(preset):
                self.change_weather(preset)
            case spec.SetRail(condition):
                self.weather.fix_rail(condition)
                simulation.rail = self._rail = condition
            case spec.Award(points, reason):
                self._scoring.bonus += points
                self.post(reason, points=points)
            case spec.Finish(success, reason):
                self.outcome = Outcome(success, reason)
                self._armed = ()
                self._scoring.close()
                self.post(reason)

    def _due(self, trigger: spec.After, *, never: float) -> float:
        fired = self.fired.get(trigger.event)
        return never if fired is None else fired + trigger.delay

    def _compile(self, trigger: spec.Trigger) -> _Test:
        """Triggers are tested ten times a second, so each is taken apart only once."""
        simulation = self._simulation
        match trigger:
            case spec.Time(seconds):
                return lambda now: now >= seconds
            case spec.After():
                return lambda now: now >= self._due(trigger, never=float("inf"))
            case spec.SignalStop(signal, stop) if signal < len(simulation.railway.signals):
                return lambda _: simulation.interlocking.aspect(signal).at_stop == stop
            case spec.AllOf(triggers) | spec.AnyOf(triggers):
                tests = [self._compile(part) for part in triggers]
                combine = all if isinstance(trigger, spec.AllOf) else any
                return lambda now: combine(test(now) for test in tests)
            case spec.Not(inner):
                opposite = self._compile(inner)
                return lambda now: not opposite(now)
            case spec.SignalStop() | spec.Never():
                return lambda _: False
        index, trains, holds = trigger.train, simulation.trains, train_test(trigger, simulation)
        return lambda _: index < len(trains) and trains[index].in_service and holds(trains[index])
