"""The player's levers while they are on their way to the server and back."""

import math
import time
from collections.abc import Callable
from typing import Final, NamedTuple

from railsim.app.net.messages import Lever
from railsim.sim_core import Input, Simulation, Train
from railsim.sim_core.controls import TRAVELS, control_position, move_control

# A dragged lever moves every frame, but the server looks only ten times a second.
_SENDING_INTERVAL: Final = 0.05


class _Wish(NamedTuple):
    position: float
    #: How many levers had been sent with this one; `None` until it is sent.
    number: int | None


class WishedLevers:
    """The desk shows them at once. The train obeys them at the step at which the server's did.

    So they are hidden whenever the simulation runs, and shown again afterwards.
    """

    def __init__(self, simulation: Simulation, send: Callable[[Lever], object]) -> None:
        self._simulation, self._send = simulation, send
        self._wishes: dict[tuple[Train, Input], _Wish] = {}
        self._true_values: dict[tuple[Train, Input], object] | None = {}
        self._sent, self._last_sending = 0, 0.0

    def move(self, train: Train, control: Input, position: float) -> None:
        position, key = Lever.at(train.index, control, position).position, (train, control)
        wish = self._wishes.get(key)
        shown = wish.position if wish else control_position(train.record.cab, control)
        if math.isclose(position, shown, abs_tol=1e-9):
            return
        self._wishes[key] = _Wish(position, None)
        if TRAVELS[control].stepped:
            self.send()
        if self._true_values is not None:
            self.hide()
            self.show()

    def send(self) -> None:
        self._last_sending = time.monotonic()
        for (train, control), wish in self._wishes.items():
            if wish.number is None:
                self._sent += 1
                self._wishes[train, control] = _Wish(wish.position, self._sent)
                self._send(Lever.at(train.index, control, wish.position))

    def send_if_due(self) -> None:
        if time.monotonic() - self._last_sending >= _SENDING_INTERVAL:
            self.send()

    def settle(self, done: int) -> None:
        """The server has dealt with so many, and the simulation has caught up with that."""
        self._wishes = {
            key: wish
            for key, wish in self._wishes.items()
            if wish.number is None or wish.number > done
        }

    def hide(self) -> None:
        for (train, control), value in (self._true_values or {}).items():
            setattr(train.record.cab, TRAVELS[control].field, value)
        self._true_values = None

    def show(self) -> None:
        self._true_values = {}
        for (train, control), wish in self._wishes.items():
            if train.index < len(self._simulation.trains):
                cab = train.record.cab
                self._true_values[train, control] = getattr(cab, TRAVELS[control].field)
                move_control(cab, control, wish.position)
