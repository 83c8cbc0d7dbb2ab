"""Keeps every signal showing what its situation calls for."""

from collections import Counter, deque
from typing import TYPE_CHECKING, Any

import msgspec
from msgspec.structs import replace

from railsim.jit import Table
from railsim.sim_core.protection import SignalState
from railsim.sim_core.signalling.addons import Zs1Kind
from railsim.sim_core.signalling.aspects import (
    SLOW_SPEED_KMH,
    Aspect,
    DistantAspect,
    MainAspect,
    Situation,
)
from railsim.sim_core.signalling.detection import Detection
from railsim.sim_core.signalling.lamps import Lamps
from railsim.sim_core.signalling.logic import (
    STOP,
    Showing,
    announcement,
    built_in,
    by_rules,
    switch_magnets,
)
from railsim.sim_core.signalling.railway import Railway
from railsim.sim_core.signalling.routes import RouteBoard
from railsim.sim_core.signalling.spec import RouteKind, SignalKind, SignalSystem
from railsim.sim_core.signalling.switches import SwitchBoard

if TYPE_CHECKING:
    from railsim.sim_core.simulation import Simulation

# Rule tables in a ring of `next` can contradict each other for ever; this ends the argument.
_MOST_CHANGES_AT_ONCE = 16


class _Saved(msgspec.Struct):
    shown: list[Showing]
    by_logic: list[Showing]
    situations: list[Situation]
    overrides: list[tuple[int, Aspect, Lamps | None]]
    substitutes: list[tuple[int, int]]
    darkened: list[tuple[int, int]]
    held: list[int]
    passing: list[tuple[int, tuple[int, float]]]


class SignalBoard:
    def __init__(
        self,
        railway: Railway,
        states: Table[SignalState],
        switches: SwitchBoard,
        detection: Detection,
    ) -> None:
        self._railway = railway
        self._states = states
        self._detection = detection
        count = len(railway.signals)
        self._stale = deque(range(count))
        self.routes = RouteBoard(railway, switches, detection, self.touch)
        self._announced_by: list[list[int]] = [[] for _ in range(count)]
        for index, signal in enumerate(railway.signals):
            if signal.next is not None:
                self._announced_by[signal.next].append(index)

        self.shown = [STOP] * count
        #: Before the override of a script.
        self.by_logic = [STOP] * count
        self.situations = [Situation()] * count
        self.overrides: dict[int, tuple[Aspect, Lamps | None]] = {}
        #: Ticks for which each Zs 1 stays lit.
        self.substitutes: dict[int, int] = {}
        #: Signals switched dark, each with the LZB train for which it is.
        self.darkened: dict[int, int] = {}
        #: Signals that the signaller keeps at stop.
        self.held: list[int] = []
        #: Signals that a train is passing with leave, each with that train and the odometer reading
        #: at which its PZB is past too. Their 2000 Hz magnets stay off that long.
        self.passing: dict[int, tuple[int, float]] = {}
        self.refresh()

    def touch(self, signal: int) -> None:
        """Have the next `refresh` look at a signal."""
        self._stale.append(signal)

    def refresh(self) -> None:
        """Bring the touched signals up to date, and those that announce them."""
        if not self._stale:
            return
        changes: Counter[int] = Counter()
        while self._stale:
            index = self._stale.popleft()
            if changes[index] < _MOST_CHANGES_AT_ONCE and self._update(index):
                changes[index] += 1
                self._stale.extend(self._announced_by[index])
                self._stale.extend(self.routes.announcers_of(index))

    def run_timers(self) -> None:
        for signal, ticks in list(self.substitutes.items()):
            self.substitutes[signal] = ticks - 1
            if ticks <= 1:
                self.end_substitute(signal)

    def finish_passings(self, simulation: "Simulation") -> None:
        for signal, (index, until) in list(self.passing.items()):
            train = simulation.trains[index]
            if not train.in_service or train.protection.record.odometer >= until:
                del self.passing[signal]
                self.touch(signal)

    def end_substitute(self, signal: int) -> None:
        if self.substitutes.pop(signal, None) is not None:
            self.touch(signal)

    def is_held(self, signal: int) -> bool:
        return signal in self.held or self.routes.is_held(signal)

    def _update(self, index: int) -> bool:
        signal, signal_type = self._railway.signals[index], self._railway.type_of(index)
        by_route = self.routes.exit_announced_by(index)
        announced = signal.next if by_route is None else by_route
        ahead = None if announced is None else self.shown[announced].aspect
        situation = self.situations[index] = self._situation(index, ahead)
        if signal_type is None:
            showing = built_in(signal, situation, ahead)
        else:
            showing = by_rules(signal, signal_type, situation, ahead)
        if showing.aspect.at_stop and index in self.substitutes:
            showing = self._with_substitute(index, showing)
        elif showing.aspect.at_stop and index in self.darkened:
            showing = Showing(Aspect(main=MainAspect.DarkLight), Lamps())
        elif signal.kind == SignalKind.Distant and announced in self.darkened:
            showing = Showing(showing.aspect, Lamps())
        self.by_logic[index] = showing
        if index in self.overrides:
            aspect, lamps = self.overrides[index]
            showing = Showing(aspect, showing.lamps if lamps is None else lamps)

        self._switch_magnets(index, showing.aspect)
        if showing == self.shown[index]:
            return False
        self.shown[index] = showing
        self._detection.stamp(self._railway.position_of(index).edge)
        return True

    def _switch_magnets(self, index: int, aspect: Aspect) -> None:
        switch_magnets(self._states[index], aspect)
        if index in self.passing:
            self._states[index].stop = False

    def _situation(self, index: int, ahead: Aspect | None) -> Situation:
        signal, routes = self._railway.signals[index], self.routes
        announced = None if ahead is None else announcement(ahead)
        next_stop = announced == DistantAspect.ExpectStop
        next_slow = announced == DistantAspect.ExpectSlow
        if signal.kind == SignalKind.Distant:
            return Situation(next_stop=next_stop, next_slow=next_slow)

        held = self.is_held(index)
        number = routes.set_at(index)
        if number is not None and not routes.is_intact(number):
            number, held = None, True
        clear = not held and not any(
            self._detection.is_occupied(section) or routes.is_reserved_against(section, index)
            for section in signal.guarded
        )
        if number is None:
            return Situation(clear, next_stop=next_stop, next_slow=next_slow)
        route = self._railway.routes[number]
        starts_here = route.entry == index
        # A shunting signal on the way of any route shows Sh 1.
        shunting = route.kind == RouteKind.Shunt or signal.kind == SignalKind.Shunting
        diverging = route.diverging and starts_here
        return Situation(clear, True, diverging, shunting and not held, next_stop, next_slow)

    def _with_substitute(self, index: int, showing: Showing) -> Showing:
        addons = self._railway.signals[index].addons
        lamp = "zs7" if addons.zs7 and addons.zs1 is None else "zs1"
        if addons.zs1 is None:
            flashes = lamp == "zs1" and self._railway.system_of(index) != SignalSystem.HV
        else:
            flashes = addons.zs1 == Zs1Kind.BlinkingLight
        aspect = replace(showing.aspect, main=MainAspect.Substitute, speed=SLOW_SPEED_KMH)
        return Showing(aspect, Lamps((*showing.lamps.lit, lamp), (lamp,) if flashes else ()))

    def snapshot(self) -> Any:
        saved = _Saved(
            self.shown,
            self.by_logic,
            self.situations,
            [(signal, *override) for signal, override in sorted(self.overrides.items())],
            list(self.substitutes.items()),
            list(self.darkened.items()),
            self.held,
            list(self.passing.items()),
        )
        return msgspec.to_builtins(saved)

    def restore(self, data: Any) -> None:
        saved = msgspec.convert(data, _Saved)
        if {len(saved.shown), len(saved.by_logic), len(saved.situations)} != {len(self.shown)}:
            raise ValueError("it has another number of signals than the line")
        self.shown, self.by_logic, self.situations = saved.shown, saved.by_logic, saved.situations
        self.overrides = {signal: (aspect, lamps) for signal, aspect, lamps in saved.overrides}
        self.substitutes, self.darkened = dict(saved.substitutes), dict(saved.darkened)
        self.held, self.passing = saved.held, dict(saved.passing)
        self._stale.clear()
        for index, showing in enumerate(self.shown):
            self._switch_magnets(index, showing.aspect)
