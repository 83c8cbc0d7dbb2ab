"""The switches of a line: their motors, locks and detection."""

from typing import Any, cast

from railsim.jit import Record, Table
from railsim.sim_core.memories import check_types
from railsim.sim_core.signalling.detection import Detection
from railsim.sim_core.signalling.railway import Railway
from railsim.sim_core.units import TICK
from railsim.track_model import Switch, SwitchPosition

_NEITHER = cast(SwitchPosition, -1)


class SwitchState(Record):
    """A node as the motion of trains reads it. A moving switch cannot be passed."""

    position: SwitchPosition
    moving: bool


class SwitchBoard:
    def __init__(self, railway: Railway, states: Table[SwitchState], detection: Detection) -> None:
        self._nodes = railway.network.nodes
        self._states = states
        self._detection = detection
        nodes = [index for index, node in enumerate(self._nodes) if node.is_switch]
        #: Where each switch lies, or lay before it began to move.
        self.positions = dict.fromkeys(nodes, SwitchPosition.Straight)
        #: The same for walking the track: a moving switch lies for neither leg.
        self.passable = dict(self.positions)
        #: Ticks that each moving switch still needs, and where it is going.
        self.moving: dict[int, tuple[int, SwitchPosition]] = {}
        #: Switches that a train ran into from the wrong leg. They lock no route until thrown.
        self.trailed: list[int] = []

    def aim(self, node: int) -> SwitchPosition:
        """Where it will lie once it has stopped moving."""
        return self.moving[node][1] if node in self.moving else self.positions[node]

    def is_detected(self, node: int, position: SwitchPosition) -> bool:
        return self.passable[node] == position and node not in self.trailed

    def must_move(self, node: int, position: SwitchPosition) -> bool:
        return self.aim(node) != position or node in self.trailed

    def is_under_a_train(self, node: int) -> bool:
        return node not in self.moving and self._detection.is_under_a_train(node, self.positions)

    def throw(self, node: int, position: SwitchPosition) -> None:
        """Start the motor if need be. The caller has checked locks and trains."""
        if not self.must_move(node, position):
            return
        if node in self.trailed:
            self.trailed.remove(node)
        spec = cast(Switch, self._nodes[node].spec)
        self.moving[node] = (max(round(spec.throw_time / TICK), 1), position)
        self._publish(node)
        self._stamp(node)

    def run_motors(self) -> bool:
        """One tick. Whether a switch came to rest."""
        arrived = False
        for node, (ticks, position) in list(self.moving.items()):
            if ticks > 1:
                self.moving[node] = (ticks - 1, position)
                continue
            self.lay(node, position)
            arrived = True
        return arrived

    def lay(self, node: int, position: SwitchPosition) -> None:
        self.moving.pop(node, None)
        self.positions[node] = position
        self._publish(node)
        self._stamp(node)

    def _publish(self, node: int) -> None:
        state, moving = self._states[node], node in self.moving
        state.position, state.moving = self.positions[node], moving
        self.passable[node] = _NEITHER if moving else self.positions[node]

    def _stamp(self, node: int) -> None:
        for end in self._nodes[node].ends:
            self._detection.stamp(end.edge)

    def snapshot(self) -> dict[str, Any]:
        return {
            "diverging": [node for node, position in self.positions.items() if position],
            "moving": [[node, ticks, int(aim)] for node, (ticks, aim) in self.moving.items()],
            "trailed": list(self.trailed),
        }

    def restore(self, data: dict[str, Any]) -> None:
        check_types(data, moving=list[tuple[int, int, int]], trailed=list[int])
        self.moving = {node: (ticks, SwitchPosition(aim)) for node, ticks, aim in data["moving"]}
        self.trailed = list(data["trailed"])
        if not {*self.moving, *self.trailed} <= self.positions.keys():
            raise IndexError("it names a switch that there is not")
        diverging = set(data["diverging"])
        for node in self.positions:
            self.positions[node] = SwitchPosition(node in diverging)
            self._publish(node)
