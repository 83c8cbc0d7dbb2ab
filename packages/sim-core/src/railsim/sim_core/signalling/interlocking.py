"""The signal box of a whole line."""

import math
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import msgspec

from railsim.jit import Table
from railsim.schema import InputError
from railsim.sim_core.events import Event, EventKind
from railsim.sim_core.protection import SignalState
from railsim.sim_core.signalling.aspects import Aspect, MainAspect, Movement, ShuntAspect, Situation
from railsim.sim_core.signalling.detection import Detection
from railsim.sim_core.signalling.lamps import Lamps
from railsim.sim_core.signalling.logic import limit_at
from railsim.sim_core.signalling.lzb_centre import LzbCentre
from railsim.sim_core.signalling.movements import MovementState, switch_area_length
from railsim.sim_core.signalling.outlook import AheadKind, look_ahead
from railsim.sim_core.signalling.railway import Railway
from railsim.sim_core.signalling.routes import Refusal, RouteState
from railsim.sim_core.signalling.signals import SignalBoard
from railsim.sim_core.signalling.spec import RouteKind, SignalKind
from railsim.sim_core.signalling.switches import SwitchBoard, SwitchState
from railsim.sim_core.units import STEPS_PER_SECOND, TICK
from railsim.track_model import LineConductorPayload, Switches, SwitchPosition

if TYPE_CHECKING:
    from railsim.sim_core.simulation import Simulation

SUBSTITUTE_TIME = 90.0
# A movement this slow, this near to its signal, is waiting for a shunting route.
_WAITING_SPEED = 1.0
_WAITING_DISTANCE = 400.0
_APPROACH_DISTANCE = 2000.0
_MAGNET_REACH = 20.0
_FIRST_RUN = MovementState()


class Interlocking:
    """Switches, routes, signals and the LZB centre. A `Simulation` makes and ticks it.

    Signals, sections and routes are named by their index in the line, switches by their node, and
    trains by their index. Commands take effect at once.
    """

    def __init__(
        self,
        railway: Railway,
        signal_states: Table[SignalState],
        switch_states: Table[SwitchState],
    ) -> None:
        self._railway = railway
        self._detection = Detection(railway)
        self._switches = SwitchBoard(railway, switch_states, self._detection)
        self._signals = SignalBoard(railway, signal_states, self._switches, self._detection)
        self._routes = self._signals.routes
        self._centre = LzbCentre(railway, self._signals, self._detection)
        self._movements: dict[int, MovementState] = {}
        self._shunting_routes: dict[int, list[int]] = {}
        for index, route in enumerate(railway.routes):
            if route.kind == RouteKind.Shunt:
                self._shunting_routes.setdefault(route.entry, []).append(index)

    def attach(self, simulation: "Simulation") -> None:
        """Let commands that come before the first tick see the trains."""
        self._detection.simulation = simulation

    # Signals

    def aspect(self, signal: int) -> Aspect:
        return self._signals.shown[signal].aspect

    def lamps(self, signal: int) -> Lamps:
        """The lamps of its rule or script; without a type, those of `lamp_picture`."""
        return self._signals.shown[signal].lamps

    def situation(self, signal: int) -> Situation:
        return self._signals.situations[signal]

    def table_aspect(self, signal: int) -> Aspect:
        """What it would show without `override_aspect`."""
        return self._signals.by_logic[signal].aspect

    def override_aspect(
        self, signal: int, aspect: Aspect | None, lamps: Lamps | Sequence[str] | None = None
    ) -> None:
        """Show an aspect whatever the situation, until `None` is given.

        Without `lamps` the signal keeps those of its own logic.
        """
        self._require(signal, self._railway.signals, "signal")
        overrides = self._signals.overrides
        picture = lamps if lamps is None or isinstance(lamps, Lamps) else Lamps(tuple(lamps))
        wanted = None if aspect is None else (aspect, picture)
        if overrides.get(signal) == wanted:
            return
        if wanted is None:
            del overrides[signal]
        else:
            overrides[signal] = wanted
        self._show(signal)

    def hold_signal(self, signal: int, held: bool = True) -> None:
        """Keep a signal at stop, or give it back to its logic."""
        self._require(signal, self._railway.signals, "signal")
        others = [other for other in self._signals.held if other != signal]
        self._signals.held = [*others, signal] if held else others
        self._show(signal)

    def show_substitute(self, signal: int) -> bool:
        """Light Zs 1 (or Zs 7) at a main signal at stop, for 90 s or until a train passes."""
        self._require(signal, self._railway.signals, "signal")
        is_main = self._railway.signals[signal].kind.is_main
        if not is_main or not self.aspect(signal).at_stop or self._routes.is_held(signal):
            return False
        self._signals.substitutes[signal] = round(SUBSTITUTE_TIME / TICK)
        self._show(signal)
        return True

    def limit_at(self, signal: int, movement: Movement, *, train: int | None = None) -> float:
        """The speed in m/s at which a signal may be passed: 0 for stop, infinite for any."""
        kind, aspect = self._railway.signals[signal].kind, self.aspect(signal)
        if aspect.at_stop and train is not None and self._signals.darkened.get(signal) == train:
            return math.inf
        if self._has_train_route(signal):
            # It makes a train of a shunting movement, and its own shunting signals do not slow it.
            if kind == SignalKind.Shunting and aspect.shunt == ShuntAspect.Proceed:
                return math.inf
            movement = Movement.Train
        return limit_at(kind, aspect, movement)

    def movement_after(self, signal: int, movement: Movement) -> Movement:
        """The kind of movement that passing a signal makes of one."""
        aspect = self.aspect(signal)
        if aspect.shunt == ShuntAspect.Proceed:
            return Movement.Train if self._has_train_route(signal) else Movement.Shunting
        is_main = self._railway.signals[signal].kind.is_main
        proceeds = is_main and aspect.main is not None and not aspect.at_stop
        return Movement.Train if proceeds else movement

    def _has_train_route(self, signal: int) -> bool:
        route = self._routes.set_at(signal)
        return route is not None and self._railway.routes[route].kind == RouteKind.Train

    def _show(self, signal: int) -> None:
        self._signals.touch(signal)
        self._signals.refresh()

    # Track

    def is_occupied(self, section: int, *, ignoring: int | None = None) -> bool:
        """Whether any part of a train is in a section, other than of the train `ignoring`."""
        if ignoring is None:
            return self._detection.is_occupied(section)
        return self._detection.is_occupied_by_other(section, ignoring)

    def is_reserved(self, section: int) -> bool:
        """Whether it lies ahead of a train in a route, or in its overlap."""
        holding = self._routes.active.values()
        return any(section in (*active.sections, *active.overlap) for active in holding)

    def trains_on(self, edge: int) -> Sequence[int]:
        return self._detection.trains_on(edge)

    @property
    def revision(self) -> int:
        """Grows whenever a signal, a switch or the occupation of an edge changes."""
        return self._detection.revision

    def has_changed(self, edges: list[int], since: int) -> bool:
        """Whether any of that happened on those edges after the revision `since`."""
        return self._detection.has_changed(edges, since)

    @property
    def switches(self) -> Switches:
        """Where each switch lies. One that is moving keeps its old position until it arrives."""
        return self._switches.positions

    @property
    def passable(self) -> Switches:
        """`switches` for walking the track, in which a moving switch ends the way."""
        return self._switches.passable

    def is_moving(self, node: int) -> bool:
        return node in self._switches.moving

    def switch_aim(self, node: int) -> SwitchPosition:
        """Where a switch will lie once it has stopped moving."""
        return self._switches.aim(node)

    def is_locked(self, node: int) -> bool:
        return self._routes.is_locked(node)

    def is_trailed(self, node: int) -> bool:
        """Whether a train ran into it from the wrong leg since it was last thrown."""
        return node in self._switches.trailed

    def set_switch(self, node: int, position: SwitchPosition) -> bool:
        """Throw a switch. Refused while a route locks it or a train stands on it."""
        if not self._railway.is_switch(node):
            raise InputError(f"node {node} is not a switch")
        switches = self._switches
        if self.is_locked(node):
            return False
        if switches.must_move(node, position) and switches.is_under_a_train(node):
            return False
        switches.throw(node, SwitchPosition(position))
        return True

    def lay_switch(self, node: int, position: SwitchPosition) -> None:
        """Have a switch lie at once as a train that is being placed on it needs it."""
        self._switches.lay(node, position)

    # Routes

    def route_state(self, route: int) -> RouteState:
        self._require(route, self._railway.routes, "route")
        active = self._routes.active.get(route)
        return RouteState.Free if active is None else active.state

    def refusal(self, route: int) -> Refusal | None:
        """Why a request for the route would be refused now."""
        self._require(route, self._railway.routes, "route")
        return self._routes.refusal(route)

    def request_route(self, route: int) -> bool:
        """Try once to set a route. Its signal clears when its switches have arrived."""
        if self.refusal(route) is not None:
            return False
        self._routes.grant(route)
        self._signals.refresh()
        return True

    def cancel_route(self, route: int) -> bool:
        """Take back a route that no train has entered, as a signaller may.

        Its signal drops at once. If a train is running towards it, the locks hold for 90 s.
        """
        state = self.route_state(route)
        in_use = state == RouteState.Occupied
        if state == RouteState.Free or in_use or self._routes.active[route].owner is not None:
            return False
        self._routes.cancel(
            route, approached=self._is_approached(self._railway.routes[route].entry)
        )
        self._signals.refresh()
        return True

    def release_route(self, route: int) -> None:
        """Free a route unconditionally."""
        self._require(route, self._railway.routes, "route")
        self._routes.free(route)
        self._signals.refresh()

    def release_routes_of(self, train: int) -> None:
        """Free what a movement has entered, and will not run to the end of."""
        for route in [n for n, active in self._routes.active.items() if active.owner == train]:
            self.release_route(route)

    def _is_approached(self, signal: int) -> bool:
        simulation = self._detection.simulation
        behind = self._railway.position_of(signal).reversed()
        return simulation is not None and any(
            abs(simulation.trains[train].speed) > 0.1
            for stretch in self._railway.network.walk(behind, _APPROACH_DISTANCE, self.switches)
            for train in self.trains_on(stretch.edge)
        )

    @staticmethod
    def _require(index: int, among: Sequence[object], noun: str) -> None:
        if not 0 <= index < len(among):
            raise InputError(f"there is no {noun} {index}: the line has {len(among)}")

    # Trains

    def movement(self, train: int) -> Movement:
        return self._movements.get(train, _FIRST_RUN).kind

    def set_movement(self, train: int, movement: Movement) -> None:
        """Make it a train or a shunting movement by order, as a shunting job does."""
        self._movements.setdefault(train, MovementState()).kind = movement

    def signals_passed_at_stop(self, train: int) -> int:
        return self._movements.get(train, _FIRST_RUN).signals_passed_at_stop

    def signalled_limit(self, train: int) -> float:
        """The speed in m/s to which signals behind it still bind a train; infinite if none do."""
        state = self._movements.get(train)
        return math.inf if state is None else state.limit(self._odometer(train))

    def signalled_limits(self, train: int) -> list[tuple[float, float]]:
        """Each such speed of a main signal, with the distance for which it still binds."""
        restrictions = self._movements.get(train, _FIRST_RUN).restrictions
        odometer = self._odometer(train) if restrictions else 0.0
        return [(speed, until - odometer) for speed, until in restrictions if until > odometer]

    def _odometer(self, train: int) -> float:
        assert self._detection.simulation is not None
        return self._detection.simulation.trains[train].protection.record.odometer

    @property
    def lzb_working(self) -> bool:
        """Set it to false for a transmission failure on every cable."""
        return self._centre.working

    @lzb_working.setter
    def lzb_working(self, working: bool) -> None:
        self._centre.working = working

    # The tick

    def tick(self, simulation: "Simulation", events: Sequence[Event]) -> None:
        self._detection.simulation = simulation
        moved = bool(self._switches.moving) and self._switches.run_motors()
        for event in events:
            moved = self._take(simulation, event) or moved
        if self._routes.active:
            self._routes.run_timers()
            if moved:
                self._routes.update()
        if self._signals.substitutes:
            self._signals.run_timers()
        if self._signals.passing:
            self._signals.finish_passings(simulation)
        self._signals.refresh()
        if self._shunting_routes and simulation.step_count % STEPS_PER_SECOND == 0:
            self._offer_shunting_routes(simulation)
        if self._centre.contacts:
            self._centre.tick(simulation)

    def _take(self, simulation: "Simulation", event: Event) -> bool:
        """Whether the event may concern a route."""
        kind, train, subject = event.kind, event.train, event.subject
        if kind == EventKind.DevicePassed:
            if isinstance(self._railway.network.devices[subject].payload, LineConductorPayload):
                self._centre.admit(simulation, simulation.trains[train])
            for signal in self._railway.signals_at.get(subject, ()):
                self._pass_signal(simulation, train, signal)
            return subject in self._railway.signals_at
        if kind == EventKind.EdgeEntered:
            self._detection.note_entry(subject, train)
        elif kind == EventKind.EdgeLeft:
            self._detection.note_exit(subject, train)
        elif kind == EventKind.TrackEndMet:
            trailed = self._railway.is_switch(subject) and not self.is_moving(subject)
            if trailed and not self.is_trailed(subject):
                self._switches.trailed.append(subject)
        elif kind == EventKind.TrainAdded:
            if subject >= 0:
                self.set_movement(train, self.movement(subject))
            self._centre.admit_if_on_cable(simulation, simulation.trains[train])
        elif kind == EventKind.TrainWithdrawn:
            self._centre.dismiss(train)
        if kind in (EventKind.EdgeEntered, EventKind.EdgeLeft):
            for section in self._railway.sections_on[subject]:
                for signal in self._railway.signals_guarding[section]:
                    self._signals.touch(signal)
        return True

    def _pass_signal(self, simulation: "Simulation", train: int, signal: int) -> None:
        kind = self._railway.signals[signal].kind
        if kind == SignalKind.Distant:
            return
        state = self._movements.setdefault(train, MovementState())
        movement = self.movement_after(signal, state.kind)
        speed = self.limit_at(signal, movement, train=train)
        state.kind = movement
        odometer = self._odometer(train)
        state.restrictions = [one for one in state.restrictions if one[1] > odometer]
        if speed == 0:
            state.signals_passed_at_stop += 1
        elif speed < math.inf and movement == Movement.Train:
            area = switch_area_length(self._railway, signal, self.switches)
            state.restrictions.append((speed, odometer + area + simulation.trains[train].length))
        aspect = self.aspect(signal)
        if speed > 0 and aspect.main != MainAspect.Substitute:
            # A train may be propelled, with the locomotive and its PZB at the far end.
            passer = simulation.trains[train]
            propelled = passer.record.sensor_at_front != (passer.speed > 0)
            behind = passer.length if propelled or aspect.shunt == ShuntAspect.Proceed else 0.0
            self._signals.passing[signal] = (train, odometer + behind + _MAGNET_REACH)
        self._signals.end_substitute(signal)
        self._routes.signal_passed(signal, train)
        self._detection.stamp(self._railway.position_of(signal).edge)

    def _offer_shunting_routes(self, simulation: "Simulation") -> None:
        for train in simulation.trains:
            if abs(train.speed) > _WAITING_SPEED or not train.edges or train.cab.reverser == 0:
                continue
            stop = look_ahead(simulation, train, _WAITING_DISTANCE).stop
            if stop is None or stop.kind != AheadKind.Signal:
                continue
            is_shunting = self.movement(train.index) == Movement.Shunting
            if is_shunting or self._railway.signals[stop.subject].kind == SignalKind.Shunting:
                for route in self._shunting_routes.get(stop.subject, ()):
                    if self.request_route(route):
                        break

    def snapshot(self) -> dict[str, Any]:
        """All that it must remember, as plain data."""
        return {
            "detection": self._detection.snapshot(),
            "switches": self._switches.snapshot(),
            "routes": self._routes.snapshot(),
            "signals": self._signals.snapshot(),
            "lzb": self._centre.snapshot(),
            "movements": msgspec.to_builtins(sorted(self._movements.items())),
        }

    def restore(self, data: dict[str, Any]) -> None:
        self._detection.restore(data["detection"])
        self._switches.restore(data["switches"])
        self._routes.restore(data["routes"])
        self._signals.restore(data["signals"])
        self._centre.restore(data["lzb"])
        self._movements = dict(msgspec.convert(data["movements"], list[tuple[int, MovementState]]))
