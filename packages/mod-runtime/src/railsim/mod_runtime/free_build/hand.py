"""The player's own train: simple controls, and routes along the branches that are chosen."""

import math
from typing import NamedTuple

import msgspec

from railsim.ai_driver.planning import change_cab
from railsim.content.editing import EditError
from railsim.i18n import translate
from railsim.mod_runtime.free_build.layout import THROW_TIME, Layout
from railsim.mod_runtime.free_build.routing import guide, set_aside
from railsim.mod_runtime.free_build.wayfinding import braking_distance, leg_along
from railsim.sim_core import KMH, TICK, Input, Simulation, Train
from railsim.sim_core.controls import VALVE_FULL_SERVICE, VALVE_RELEASE
from railsim.sim_core.operations.journeys import Block, blocks_along
from railsim.sim_core.operations.paths import Path
from railsim.sim_core.operations.signaller import Signaller
from railsim.sim_core.signalling import look_ahead
from railsim.sim_core.signalling.outlook import heading_of
from railsim.sim_core.units import TICKS_PER_SECOND
from railsim.track_model import EdgeEnd, SwitchPosition

_SIGHT, _ROUTED_AHEAD = 2500.0, 250.0
_STAND_OFF, _DECELERATION = 8.0, 0.45
_NOTCHING, _SPINNING = 0.4, 0.3
_EASING_OFF, _SLOW = 3 * KMH, 30 * KMH


class Steering(msgspec.Struct):
    train: str
    in_the_cab: bool = False
    #: +1 pushes the train towards its front and −1 towards its rear, be that power or braking.
    push: int = 0
    #: The branch chosen for the next switch, as its node and position.
    choice: tuple[int, SwitchPosition] | None = None
    #: The heading that its routes are set for, 0 for none; and its distance where they end.
    routed: int = 0
    routed_to: float = 0.0
    is_held_back: bool = False


class Fork(NamedTuple):
    """The next facing switch, and the branch that the train will take."""

    node: int
    distance: float
    position: SwitchPosition
    is_left: bool


class Hand:
    """With the simple controls the train brakes by itself for signals, limits and buffer stops."""

    def __init__(
        self,
        layout: Layout,
        simulation: Simulation,
        signaller: Signaller,
        train: Train,
        steering: Steering,
    ) -> None:
        self._layout, self._simulation, self._signaller = layout, simulation, signaller
        self.train, self.steering = train, steering

    def push(self, way: int) -> None:
        """+1 for W, −1 for S, and 0 to coast."""
        self.steering.push = (way > 0) - (way < 0)

    @property
    def fork(self) -> Fork | None:
        return self._path(_SIGHT)[1]

    def choose(self, *, left: bool) -> None:
        """A branch at the next switch, as the driver sees it. Raises `EditError` if too late."""
        steering, train = self.steering, self.train
        if (fork := self.fork) is None:
            raise EditError(translate("build-no-switch-ahead"))
        if fork.is_left == left:
            return
        if fork.distance < abs(train.speed) * (THROW_TIME + 1):
            raise EditError(translate("build-switch-too-near"))
        before, steering.choice = steering.choice, (fork.node, SwitchPosition(1 - fork.position))
        reach = train.distance + braking_distance(train)
        committed = (block for block in self._blocks()[0] if block.distance <= reach)
        if train.record.moving and any(self._is_taken(block) for block in committed):
            steering.choice = before
            raise EditError(translate("build-way-taken"))
        self._simulation.interlocking.release_routes_of(train.index)
        self.find_a_way()

    def find_a_way(self, *, serve: bool = True) -> None:
        """A train that is meant to stand holds no route, so that others can get by."""
        steering, train = self.steering, self.train
        (blocks, end), steering.routed = self._blocks(), self._wanted_heading()
        if not train.record.moving and self._is_taken(blocks[0]):
            steering.routed = 0
        if not steering.routed:
            set_aside(self._simulation, self._signaller, train)
            return
        steering.routed_to = train.distance + end
        guide(self._simulation, self._signaller, train, blocks, vanishes=True)
        if serve:
            self._signaller.serve_now(train)

    def tick(self) -> None:
        steering, train = self.steering, self.train
        if not (steering.in_the_cab or train.record.moving) and steering.push:
            change_cab(train, steering.push)
        runs_out = steering.routed_to - train.distance < braking_distance(train) + _ROUTED_AHEAD
        has_strayed = train.index in self._signaller.strays
        is_due = steering.routed and (has_strayed or runs_out)
        if steering.routed != self._wanted_heading() or (is_due and self._is_a_full_second()):
            self.find_a_way()
        if steering.choice and self._is_a_full_second():
            fork = self.fork
            if fork is None or fork.node != steering.choice[0]:
                steering.choice = None
        if not steering.in_the_cab:
            self._work_the_levers()

    def _is_a_full_second(self) -> bool:
        return round(self._simulation.time / TICK) % TICKS_PER_SECOND == 0

    def _wanted_heading(self) -> int:
        train, steering = self.train, self.steering
        wants_to_go = train.cab.reverser if steering.in_the_cab else steering.push
        return heading_of(train) if train.record.moving or wants_to_go else 0

    def _is_taken(self, block: Block) -> bool:
        return self._signaller.is_taken(block.needs, but=self.train.index)

    def _path(self, reach: float) -> tuple[Path, Fork | None, float]:
        """To the first signal beyond `reach`, or the end of the track; and how far that is."""
        layout, network = self._layout, self._layout.railway.network
        under = Path.under(self._simulation, self.train, heading_of(self.train))
        ways, offset, fork = list(under.ways), under.last_offset, None
        while True:
            signals = (offset - left for left, _ in layout.signals_on.get(ways[-1], ()))
            end = EdgeEnd(ways[-1][0], ways[-1][1] > 0)
            node, branches = network.node_at(end), network.branches(end)
            halt = min((at for at in signals if at > reach), default=None)
            if halt is not None or not branches or len(ways) > 2 * len(network.edges):
                return Path(layout.railway, ways, under.first_offset), fork, (halt or offset) - 1
            entered = branches[0][0]
            if len(branches) > 1:
                chosen, position = self.steering.choice or (None, SwitchPosition.Straight)
                if chosen != node:
                    position = self._simulation.interlocking.switch_aim(node)
                entered = branches[position][0]
                fork = fork or Fork(node, offset, position, layout.left_legs[node] == position)
            ways.append((entered.edge, -1 if entered.at_end else 1))
            offset += network.edges[entered.edge].length

    def _blocks(self) -> tuple[list[Block], float]:
        train = self.train
        path, _, end = self._path(braking_distance(train) + _ROUTED_AHEAD)
        leg = leg_along(path, 0.0, end, waits=False)
        return blocks_along(self._layout.railway, [leg], train.length, train.distance), end

    def _permitted_speed(self) -> float:
        train, speed = self.train, abs(self.train.speed)
        outlook = look_ahead(self._simulation, train, braking_distance(train) + _ROUTED_AHEAD)
        gravity = self._simulation.environment.gravity
        fall = max(outlook.steepest_fall(self._layout.railway.network), 0.0)
        braking = max(min(_DECELERATION, 0.8 * train.service_deceleration - gravity * fall), 0.05)
        lost = _STAND_OFF + speed * train.brake_delay
        curves = (
            math.sqrt(item.speed**2 + 2 * braking * max(item.distance - lost, 0.0))
            for item in outlook.items
        )
        return min(outlook.limit, train.max_speed, *curves)

    def _work_the_levers(self) -> None:
        train, steering = self.train, self.steering
        moves, speed, heading = train.record.moving, abs(train.speed), heading_of(train)
        push = steering.push * heading
        permitted = self._permitted_speed() if steering.routed else 0.0
        steering.is_held_back = (moves or push > 0) and speed >= permitted
        brakes = push < 0 or speed >= permitted or not (moves or push)
        rolls_back = heading != train.cab_direction
        power = 2 * train.control(Input.Throttle) - 1
        slips = any(vehicle.slip > _SPINNING for vehicle in train.vehicles)
        wants_more = push > 0 and speed < permitted - _EASING_OFF and not slips
        power = min(max(power + (1 if wants_more else -2) * _NOTCHING * TICK, 0.0), 1.0)
        brakes = brakes or (rolls_back and speed > 1)
        if rolls_back and steering.push == train.cab_direction and speed <= 1:
            # A start on a climb: the train may slip back before the power takes hold.
            brakes, power = (
                False,
                min(2 * train.control(Input.Throttle) - 1 + _NOTCHING * TICK, 1.0),
            )
        train.set_control(Input.Reverser, 1.0)
        train.set_control(Input.Afb, 0.0)
        train.set_control(Input.Throttle, 0.5 if brakes else 0.5 + power / 2)
        # The train brake is slow to release, so the locomotives' own does what it can.
        is_hard = brakes and (speed > permitted + _EASING_OFF or (push < 0 and speed > _SLOW))
        is_hard = is_hard or (brakes and not train.cab_vehicle.spec.brake.has_direct)
        train.set_control(Input.BrakeValve, VALVE_FULL_SERVICE if is_hard else VALVE_RELEASE)
        train.set_control(Input.DirectBrake, brakes)
        train.set_control(Input.Sanding, slips)
