"""The driver's hands: turns pressed keys into positions of the cab's controls."""

from collections.abc import Mapping

from railsim.app.game.bindings import SOFTKEYS, Action, Lever
from railsim.mod_runtime import Run
from railsim.sim_core import TICK, Input, service_position
from railsim.sim_core.controls import (
    FULL_SERVICE_DROP_BAR,
    VALVE_EMERGENCY,
    VALVE_FILL,
    VALVE_LAP,
    VALVE_RELEASE,
)

DEFAULT_DIAL_KMH = 160.0
_REPEAT_DELAY = 0.4
_REPEAT_INTERVAL = 0.1
_SERVICE_DROPS_BAR = (0.4, 0.6, 0.8, 1.0, 1.2, 1.5)
VALVE_NOTCHES = (VALVE_RELEASE, *map(service_position, _SERVICE_DROPS_BAR))
_RELEASED_PIPE_BAR = 5.0

BUTTONS = {
    Action.Sifa: Input.Sifa,
    Action.PzbAcknowledge: Input.PzbAcknowledge,
    Action.PzbExempt: Input.PzbExempt,
    Action.PzbOverride: Input.PzbOverride,
    Action.LzbTakeover: Input.LzbTakeover,
    Action.LzbEnd: Input.LzbEnd,
    Action.LzbTest: Input.LzbTest,
    Action.Horn: Input.Horn,
    Action.Sanding: Input.Sanding,
    Action.BrakeRelease: Input.BrakeRelease,
    Action.EngineStart: Input.EngineStart,
    Action.EngineStop: Input.EngineStop,
    Action.DoorsLeft: Input.DoorReleaseLeft,
    Action.DoorsRight: Input.DoorReleaseRight,
    Action.DoorsClose: Input.DoorClose,
    Action.Shovel: Input.Shovel,
    Action.Couple: Input.Couple,
    Action.Uncouple: Input.Uncouple,
    **{action: Input(Input.Display0 + number) for number, action in enumerate(SOFTKEYS)},
}
# Each press goes to the next of so many positions, and from the last to the first.
SWITCHES = {
    Action.Afb: (Input.Afb, 2),
    Action.ParkingBrake: (Input.ParkingBrake, 2),
    Action.EpBrake: (Input.EpBrake, 2),
    Action.EmergencyValve: (Input.EmergencyValve, 2),
    Action.TrainType: (Input.TrainType, 3),
    Action.SifaIsolation: (Input.SifaIsolation, 2),
    Action.PzbIsolation: (Input.PzbIsolation, 2),
    Action.LzbIsolation: (Input.LzbIsolation, 2),
    Action.GntIsolation: (Input.GntIsolation, 2),
    Action.Battery: (Input.Battery, 2),
    Action.Pantograph: (Input.Pantograph, 2),
    Action.MainSwitch: (Input.MainSwitch, 2),
    Action.Compressor: (Input.Compressor, 2),
    Action.PowerSource: (Input.PowerSource, 3),
    Action.RoadGear: (Input.RoadGear, 2),
    Action.CabEnd: (Input.CabEnd, 2),
    Action.Headlights: (Input.Headlights, 2),
    Action.CabLight: (Input.CabLight, 2),
    Action.Wipers: (Input.Wipers, 4),
    Action.AutoCutoff: (Input.AutoCutoff, 2),
    Action.AutoFireman: (Input.AutoFireman, 2),
    Action.Firehole: (Input.Firehole, 2),
    Action.Blower: (Input.Blower, 3),
    Action.Damper: (Input.Damper, 3),
    Action.InjectorLeft: (Input.InjectorLeft, 2),
    Action.InjectorRight: (Input.InjectorRight, 2),
}
POSITIONS = {
    Action.ThrottleZero: (Input.Throttle, 0.5),
    Action.ReverserForward: (Input.Reverser, 1.0),
    Action.ReverserNeutral: (Input.Reverser, 0.5),
    Action.ReverserBack: (Input.Reverser, 0.0),
    Action.BrakeLap: (Input.BrakeValve, VALVE_LAP),
    Action.BrakeEmergency: (Input.BrakeValve, VALVE_EMERGENCY),
    Action.BrakeFill: (Input.BrakeValve, VALVE_FILL),
}
# A press moves the lever one notch that way, and a held key goes on moving it.
LEVERS = {
    Action.ThrottleUp: (Input.Throttle, 1),
    Action.ThrottleDown: (Input.Throttle, -1),
    Action.Handle1Up: (Input.Throttle1, 1),
    Action.Handle1Down: (Input.Throttle1, -1),
    Action.Handle2Up: (Input.Throttle2, 1),
    Action.Handle2Down: (Input.Throttle2, -1),
    Action.Handle3Up: (Input.Throttle3, 1),
    Action.Handle3Down: (Input.Throttle3, -1),
    Action.BrakeMore: (Input.BrakeValve, 1),
    Action.BrakeLess: (Input.BrakeValve, -1),
    Action.DirectBrakeMore: (Input.DirectBrake, 1),
    Action.DirectBrakeLess: (Input.DirectBrake, -1),
    Action.AfbUp: (Input.AfbTarget, 1),
    Action.AfbDown: (Input.AfbTarget, -1),
    Action.InstrumentsBrighter: (Input.InstrumentLight, 1),
    Action.InstrumentsDimmer: (Input.InstrumentLight, -1),
    Action.CutoffUp: (Input.Cutoff, 1),
    Action.CutoffDown: (Input.Cutoff, -1),
}
_ON_AXES = {
    Lever.Throttle: Input.Throttle,
    Lever.BrakeValve: Input.BrakeValve,
    Lever.DirectBrake: Input.DirectBrake,
}
# An axis has no notch for these, so their keys work even while it holds the valve.
_VALVE_DETENTS = (VALVE_FILL, VALVE_LAP, VALVE_EMERGENCY)
_HANDLES = (Input.Throttle, Input.Throttle1, Input.Throttle2, Input.Throttle3)
# The autopilot has no use for these, so the player keeps them.
_COMFORTS = (Input.CabLight, Input.InstrumentLight, Input.Wipers, Input.Headlights, Input.Horn)


class Driver:
    """Times are those of the simulation, so a slow frame changes nothing about a key press."""

    def __init__(self, run: Run) -> None:
        self._run = run
        self._held_buttons: set[Action] = set()
        self._button_free_at: dict[Action, float] = {}
        self._repeat_at: dict[Action, float] = {}
        self._on_axes: dict[Input, float] = {}

    def press(self, action: Action) -> bool:
        """False if it is for a control that is not in the player's hands now."""
        row = SWITCHES.get(action) or POSITIONS.get(action) or LEVERS.get(action)
        control = row[0] if row else BUTTONS.get(action)
        if control is not None and not self.may_work(control):
            return False
        if control in self._on_axes:
            self._press_beside_an_axis(action, control)
        elif action in BUTTONS:
            self._held_buttons.add(action)
            self._move_button(action, 1.0)
        elif action in SWITCHES:
            control, count = SWITCHES[action]
            detent = round(self._run.player.control(control) * (count - 1))
            self._set(control, (detent + 1) % count / (count - 1))
        elif action in POSITIONS:
            self._set(*POSITIONS[action])
        elif action in LEVERS:
            self._repeat_at[action] = self._run.simulation.time + _REPEAT_DELAY
            self._notch(action)
        return True

    def put(self, control: Input, position: float) -> None:
        """Move a control by hand, unless a pad holds it."""
        if control == Input.Cutoff:
            self._set(Input.AutoCutoff, 0.0)
        if control not in self._on_axes:
            self._set(control, position)

    def let_go(self) -> None:
        """Of all that is held, also in the moment that a load or a rewind has brought back."""
        self._held_buttons, self._button_free_at, self._repeat_at = set(), {}, {}
        self._on_axes = {}
        for control in BUTTONS.values():
            if self._run.player.control(control):
                self._set(control, 0.0)

    def hold_levers(self, axes: Mapping[Lever, float]) -> None:
        """The levers that a pad holds follow it. All others belong to the keys."""
        before = self._on_axes
        self._on_axes = {_ON_AXES[lever]: _position(lever, value) for lever, value in axes.items()}
        for control, position in self._on_axes.items():
            now = self._run.player.control(control)
            is_in_a_detent = control == Input.BrakeValve and now in _VALVE_DETENTS
            has_moved = position != before.get(control, position)
            is_latched = is_in_a_detent and (now == VALVE_EMERGENCY or not has_moved)
            if abs(now - position) > 1e-6 and not is_latched:
                self._set(control, position)

    def _press_beside_an_axis(self, action: Action, control: Input) -> None:
        if control == Input.BrakeValve:
            detent = POSITIONS.get(action)
            self._set(control, detent[1] if detent else self._on_axes[control])

    def release(self, action: Action) -> None:
        self._repeat_at.pop(action, None)
        if action in self._held_buttons:
            self._held_buttons.remove(action)
            self._move_button(action, 0.0)

    def advance(self, seconds: float) -> None:
        """Run the simulation, stopping wherever a held key moves its lever on."""
        simulation = self._run.simulation
        while self._repeat_at:
            action, due = min(self._repeat_at.items(), key=lambda item: item[1])
            wait = max(due - simulation.time - simulation.time_owed, 0.0)
            if wait > seconds:
                break
            self._run.advance(wait)
            seconds -= wait
            self._repeat_at[action] = due + _REPEAT_INTERVAL
            self._notch(action)
        self._run.advance(seconds)

    def _move_button(self, action: Action, position: float) -> None:
        """Each state of a button lasts a tick, so that the step and scripts alike see it."""
        simulation = self._run.simulation
        time = max(simulation.time, self._button_free_at.get(action, 0.0))
        simulation.schedule_control(time, self._run.player, BUTTONS[action], position)
        self._button_free_at[action] = time + TICK

    def _notch(self, action: Action) -> None:
        control, way = LEVERS[action]
        train = self._run.player
        position = train.control(control)
        if control == Input.BrakeValve:
            self._set(control, self._valve_notch(position, way))
            return
        step = 0.05 if control in (*_HANDLES, Input.Cutoff) else 0.2
        if control == Input.AfbTarget:
            step = 10 / (train.cab_vehicle.spec.v_max or DEFAULT_DIAL_KMH)
        elif control == Input.Cutoff:
            self._set(Input.AutoCutoff, 0.0)
        position = round((round(position / step) + way) * step, 9)
        self._set(control, position)
        # A held key stops at zero, instead of running on from power into the brake.
        if control in _HANDLES and position == 0.5:
            self._repeat_at.pop(action, None)

    def _valve_notch(self, position: float, way: int) -> float:
        if abs(position - VALVE_LAP) < 0.05:
            drop = _RELEASED_PIPE_BAR - self._run.player.cab_vehicle.pipe_pressure
            position = service_position(drop)
        beyond = [notch for notch in VALVE_NOTCHES if (notch - position) * way > 0.01]
        if not beyond:
            return max(position, VALVE_NOTCHES[-1]) if way > 0 else VALVE_RELEASE
        return min(beyond) if way > 0 else max(beyond)

    def _set(self, control: Input, position: float) -> None:
        if self.may_work(control):
            self._run.player.set_control(control, position)

    def may_work(self, control: Input) -> bool:
        return control in _COMFORTS or (self._run.is_driving and not self._run.autopilot)


def _position(lever: Lever, axis: float) -> float:
    if lever == Lever.Throttle:
        return (axis + 1) / 2
    if lever == Lever.BrakeValve:
        return service_position(axis * FULL_SERVICE_DROP_BAR) if axis > 0 else VALVE_RELEASE
    return max(axis, 0.0)
