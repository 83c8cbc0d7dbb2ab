"""Zusi's controls, worked on the player's train just as the keyboard works them."""

from collections.abc import Sequence
from typing import Final

from railsim.app.game.bindings import Action
from railsim.app.game.driving import BUTTONS, VALVE_NOTCHES, Driver
from railsim.app.zusi.framing import Node, Tree, u16
from railsim.app.zusi.protection import CATEGORIES, OFF, ON
from railsim.mod_runtime import Run
from railsim.sim_core import Input, Train
from railsim.sim_core.controls import VALVE_EMERGENCY, VALVE_FILL, VALVE_LAP

_POWER, _DYNAMIC_BRAKE, _AFB, _VALVE, _DIRECT_BRAKE, _REVERSER = 1, 2, 3, 4, 5, 7
_PRESS, _RELEASE, _NOTCH, _THOUSANDTHS = 1, 2, 7, 8
_KEY_UP, _KEY_DOWN = 3, 5
_LEVERS: Final = {
    _POWER: Input.Throttle,
    _DYNAMIC_BRAKE: Input.Throttle,
    _AFB: Input.AfbTarget,
    _VALVE: Input.BrakeValve,
    _DIRECT_BRAKE: Input.DirectBrake,
    _REVERSER: Input.Reverser,
}
# By the command of the press, each with its control. The release is the next command.
_KEYS: Final = {
    0x2F: (0x09, Action.Sanding),
    0x33: (0x0F, Action.PzbAcknowledge),
    0x35: (0x0F, Action.PzbExempt),
    0x37: (0x0F, Action.PzbOverride),
    0x39: (0x10, Action.Sifa),
    0x3D: (0x0A, Action.DoorsLeft),
    0x3F: (0x0A, Action.DoorsRight),
    0x41: (0x0A, Action.DoorsClose),
    0x45: (0x0C, Action.Horn),
}
_NUDGES: Final = {
    command: (lever, way)
    for lever, up in zip(_LEVERS, (0x01, 0x08, 0x0F, 0x1B, 0x21, 0x27), strict=True)
    for command, way in ((up, 1), (up + 2, -1))
}
_SWITCHINGS: Final = {
    0x4F: (Input.MainSwitch, 1.0),
    0x51: (Input.MainSwitch, 0.0),
    0x53: (Input.Pantograph, 1.0),
    0x55: (Input.Pantograph, 0.0),
}
_AFB_ON_OR_OFF: Final = 0x14
# What a press without a command means. Every other control has several keys.
_ONLY_KEYS: Final = {0x09: 0x2F, 0x0C: 0x45, 0x10: 0x39}
_ISOLATIONS: Final = {8: Input.PzbIsolation, 9: Input.LzbIsolation}
_NOTCH_COUNT, _DIRECT_NOTCHES, _AFB_NOTCH_KMH = 10, 5, 10


def notches_of(train: Train, lever: int) -> Sequence[float]:
    """The positions of the railsim control at Zusi's notches 0, 1, 2 and so on."""
    if lever == _POWER:
        drives = (drive for vehicle in train.vehicles for drive in vehicle.drives)
        count = max((drive.notch_count for drive in drives), default=0) or _NOTCH_COUNT
        return [0.5 + notch / count / 2 for notch in range(count + 1)]
    if lever == _DYNAMIC_BRAKE:
        return [0.5 - notch / _NOTCH_COUNT / 2 for notch in range(_NOTCH_COUNT + 1)]
    if lever == _AFB:
        dial = train.cab_vehicle.spec.dial_speed_kmh
        return [kmh / dial for kmh in range(0, int(dial) + 1, _AFB_NOTCH_KMH)]
    if lever == _VALVE:
        return [VALVE_FILL, VALVE_NOTCHES[0], VALVE_LAP, *VALVE_NOTCHES[1:], VALVE_EMERGENCY]
    count = _DIRECT_NOTCHES if lever == _DIRECT_BRAKE else 2
    return [notch / count for notch in range(count + 1)]


def _notch_of(train: Train, lever: int) -> int:
    position, notches = train.control(_LEVERS[lever]), notches_of(train, lever)
    return min(range(len(notches)), key=lambda notch: abs(notches[notch] - position))


def control_events(train: Train) -> dict[int, Tree]:
    """Where each control stands, as an event of DATA_OPERATION, by a key of its own."""
    events: dict[int, Tree] = {}
    for lever in _LEVERS if train.vehicles else ():
        events[lever] = {1: u16(lever), 2: u16(0), 3: u16(_NOTCH), 4: u16(_notch_of(train, lever))}
    for command, (control, action) in _KEYS.items():
        is_up = not train.control(BUTTONS[action])
        events[command] = {1: u16(control), 2: u16(command + is_up), 3: u16(_PRESS + is_up)}
    return events


class Desk:
    """One client's hands. It can do nothing that the player could not."""

    def __init__(self, run: Run) -> None:
        self.run, self._driver = run, Driver(run)
        self._held: set[Action] = set()
        self._is_braking = False

    def let_go(self) -> None:
        """A desk that has gone must not hold the Sifa down."""
        for action in sorted(self._held, key=str):
            self._work_key(action, is_down=False)

    def take(self, message: Node) -> None:
        """The node INPUT. What it does not know is ignored."""
        if not self.run.player.vehicles:
            return
        for event in message.below(1):
            control, command, action = map(event.number, (1, 2, 3))
            self._operate(control, command, action, event.number(4, signed=True))
        for settings in message.below(2, 2):
            self._set_up(settings)

    def _operate(self, control: int, command: int, action: int, position: int) -> None:
        if not command and control in _ONLY_KEYS and action in (_PRESS, _RELEASE):
            command = _ONLY_KEYS[control]
        is_a_release = action in (_RELEASE, _KEY_UP + 1, _KEY_DOWN + 1)
        if control in _LEVERS and action in (_NOTCH, _THOUSANDTHS):
            last = len(notches_of(self.run.player, control)) - 1
            self._move(control, position if action == _NOTCH else position / 1000 * last)
        elif command in _KEYS:
            self._work_key(_KEYS[command][1], is_down=not is_a_release)
        elif command - 1 in _KEYS:
            self._work_key(_KEYS[command - 1][1], is_down=False)
        elif is_a_release:
            pass
        elif command in _NUDGES:
            self._nudge(*_NUDGES[command])
        elif command in _SWITCHINGS:
            self._driver.put(*_SWITCHINGS[command])
        elif command == _AFB_ON_OR_OFF:
            self._driver.press(Action.Afb)
        elif not command and control in _LEVERS and action in (_KEY_UP, _KEY_DOWN):
            self._nudge(control, 1 if action == _KEY_UP else -1)

    def _work_key(self, action: Action, *, is_down: bool) -> None:
        if is_down and action not in self._held and self._driver.press(action):
            self._held.add(action)
        elif not is_down:
            self._held.discard(action)
            self._driver.release(action)

    def _nudge(self, lever: int, way: int) -> None:
        self._move(lever, _notch_of(self.run.player, lever) + way)

    def _move(self, lever: int, notch: float) -> None:
        """Between two notches, except on the valve, whose positions mean different things."""
        train = self.run.player
        notches, now = notches_of(train, lever), train.control(Input.Throttle)
        notch = min(max(round(notch) if lever == _VALVE else notch, 0), len(notches) - 1)
        # Two of Zusi's levers share one handle. The brake wins, but its zero leaves the power on.
        # Braking that the AI or a key began does not win: the desk may have no lever to end it.
        if lever == _DYNAMIC_BRAKE:
            self._is_braking = notch > 0
        is_overruled = lever == _POWER and now < 0.5 and self._is_braking
        if is_overruled or (lever == _DYNAMIC_BRAKE and now > 0.5 and not notch):
            return
        low, high = notches[int(notch)], notches[min(int(notch) + 1, len(notches) - 1)]
        self._driver.put(_LEVERS[lever], low + (high - low) * (notch % 1))

    def _set_up(self, settings: Node) -> None:
        for category, number in CATEGORIES.items():
            if settings.number(1, 1) == number:
                self._driver.put(Input.TrainType, category / 2)
        for key, control in _ISOLATIONS.items():
            if (position := settings.number(key, 1)) in (OFF, ON):
                self._driver.put(control, float(position == OFF))
