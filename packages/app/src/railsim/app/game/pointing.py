"""The mouse in the 3D cab: levers are dragged, buttons pressed and switches stepped."""

import math
from dataclasses import dataclass

import numpy as np

from railsim.app.game import driving
from railsim.app.game.bindings import Action
from railsim.app.game.driving import Driver
from railsim.app.game.hud.desk import percent, valve_text
from railsim.app.game.keymap import Keymap, control_text
from railsim.i18n import translate
from railsim.mod_runtime import Run
from railsim.sim_core import Input, Train
from railsim.sim_core.controls import TRAVELS
from railsim.world_coords import Floats
from railsim.world_render import Camera, World
from railsim.world_render.scene.cab import Grip, pointed_at

_ARMS_LENGTH = 2.5
# In heights of the picture, over which a lever goes from end to end.
_SHORTEST_DRAG, _LONGEST_DRAG = 0.25, 0.7
_A_CLICK = 0.012
# A lever that is let go this near its middle falls into the notch there.
_ZERO_NOTCH = 0.03
_BUTTONS = {control: action for action, control in driving.BUTTONS.items()}
_SWITCHES = {control: action for action, (control, _) in driving.SWITCHES.items()}
_NOTCHES = {row: action for action, row in driving.LEVERS.items()}
NAMED = frozenset(Input) - _BUTTONS.keys() - _SWITCHES.keys()
"""The controls whose name is `control-<name>`. The others have that of their one key."""


@dataclass
class _Drag:
    control: Input
    position: float
    per_height: Floats
    moved: float = 0.0


class Pointer:
    """Places are in heights of the picture from its middle, to the right and up."""

    def __init__(self, run: Run, world: World, driver: Driver) -> None:
        self._run, self._world, self._driver = run, world, driver
        self._drag: _Drag | None = None
        self._over: Grip | None = None
        self._camera: Camera | None = None
        self.place = (0.0, 0.0)

    @property
    def is_holding(self) -> bool:
        return self._drag is not None

    @property
    def control(self) -> Input | None:
        """The one that is held, or else pointed at."""
        return self._drag.control if self._drag else self._over.control if self._over else None

    def point(self, camera: Camera | None, place: tuple[float, float]) -> None:
        """`camera` is `None` when it is not in the player's cab."""
        self.place, self._camera, self._over = place, camera, None
        if camera and not self._drag:
            way = camera.axes @ (2 * place[0], 2 * place[1], -camera.focal_length)
            grips = self._world.grips(self._run.player)
            near = [one for one in grips if math.dist(one.place, camera.position) < _ARMS_LENGTH]
            self._over = pointed_at(near, camera.position, way)

    def press(self) -> bool:
        """False if the control is not in the player's hands."""
        if not (self._over and self._camera):
            return True
        control = self._over.control
        if not self._driver.may_work(control):
            return False
        position = self._run.player.control(control)
        self._drag = _Drag(control, position, _sensitivity(self._over, self._camera))
        return self._driver.press(_BUTTONS[control]) if control in _BUTTONS else True

    def drag(self, right: float, up: float) -> None:
        if not (drag := self._drag) or drag.control in _BUTTONS:
            return
        drag.moved += math.hypot(right, up)
        drag.position = min(max(drag.position + float(drag.per_height @ (right, up)), 0.0), 1.0)
        is_at_zero = TRAVELS[drag.control].low < 0 and abs(drag.position - 0.5) < _ZERO_NOTCH
        if drag.moved > _A_CLICK or not TRAVELS[drag.control].stepped:
            self._driver.put(drag.control, 0.5 if is_at_zero else drag.position)

    def release(self) -> None:
        drag, self._drag = self._drag, None
        if drag and drag.control in _BUTTONS:
            self._driver.release(_BUTTONS[drag.control])
        elif drag and drag.moved <= _A_CLICK and TRAVELS[drag.control].stepped:
            self._step(drag.control, 1, goes_round=True)

    def wheel(self, notches: float) -> bool:
        """False if there is nothing under it to turn."""
        control = self.control
        if control is None or control in _BUTTONS:
            return False
        way = 1 if notches > 0 else -1
        for _ in range(max(round(abs(notches)), 1)):
            if action := _NOTCHES.get((control, way)):
                self._driver.press(action)
                self._driver.release(action)
            else:
                self._step(control, way, goes_round=False)
        return True

    def tooltip(self, keymap: Keymap) -> tuple[str, str, str] | None:
        """The control's name, where it stands, and its keys."""
        if (control := self.control) is None:
            return None
        own = _BUTTONS.get(control) or _SWITCHES.get(control)
        name = control_text(own) if own else translate(f"control-{control.name}")
        actions = [own] if own else _actions_of(control)
        return name, _state(self._run.player, control), " ".join(map(keymap.label, actions))

    def _step(self, control: Input, way: int, *, goes_round: bool) -> None:
        travel = TRAVELS[control]
        steps = round(travel.high - travel.low) if travel.stepped else 2
        detent = round(self._run.player.control(control) * steps) + way
        self._driver.put(control, (detent % (steps + 1) if goes_round else detent) / steps)


def _sensitivity(grip: Grip, camera: Camera) -> Floats:
    """The handle follows the pointer. A knob that turns on the spot rises up and to the right."""

    def seen(point: Floats) -> Floats:
        inside = (point - camera.position) @ camera.axes
        return np.asarray(inside[:2] / max(-inside[2], 0.05) * camera.focal_length / 2)

    way = (seen(grip.place + 0.01 * grip.travel) - seen(grip.place)) / 0.01
    if (length := float(np.linalg.norm(way))) < 0.004:
        way, length = np.ones(2), math.sqrt(2)
        return np.asarray(way / _SHORTEST_DRAG / length)
    return np.asarray(way / length / min(max(length, _SHORTEST_DRAG), _LONGEST_DRAG))


def _actions_of(control: Input) -> list[Action]:
    rows = driving.LEVERS if (control, 1) in _NOTCHES else driving.POSITIONS
    return [action for action, row in rows.items() if row[0] == control]


def _state(train: Train, control: Input) -> str:
    cab, position, travel = train.cab, train.control(control), TRAVELS[control]
    match control:
        case Input.BrakeValve:
            return valve_text(cab)
        case Input.Reverser:
            return translate(
                ("reverser-back", "reverser-neutral", "reverser-forward")[cab.reverser + 1]
            )
        case Input.AfbTarget:
            return translate("kmh", value=round(position * train.cab_vehicle.spec.dial_speed_kmh))
        case Input.TrainType:
            return "OMU"[cab.train_type]
        case Input.Wipers:
            return translate("wipers", position=cab.wipers)
        case Input.PowerSource:
            return translate(("source-electric", "source-diesel", "source-steam")[cab.power_source])
    if travel.stepped:
        return "" if travel.momentary else translate("switched-on" if position else "switched-off")
    return percent(travel.low + position * (travel.high - travel.low))
