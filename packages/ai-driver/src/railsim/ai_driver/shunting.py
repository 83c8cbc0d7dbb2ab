"""Working a shunting job, move by move."""

import math
from enum import IntEnum, auto
from typing import Final, NamedTuple

import msgspec

from railsim.ai_driver.pace import DISTANCE_IN_HAND, MARGIN
from railsim.ai_driver.planning import Restriction, add_restriction, change_cab
from railsim.ai_driver.records import Driver
from railsim.sim_core.controls import Input
from railsim.sim_core.operations import consist
from railsim.sim_core.operations.paths import Path
from railsim.sim_core.operations.signaller import Signaller
from railsim.sim_core.signalling import Ahead, AheadKind, Movement, Railway
from railsim.sim_core.signalling.aspects import SHUNTING_SPEED_KMH
from railsim.sim_core.signalling.outlook import leading_end
from railsim.sim_core.simulation import Simulation
from railsim.sim_core.units import KMH
from railsim.sim_core.views.train import Train

_DECELERATION: Final = 0.35
_SEARCH: Final = 2000.0
_TOLERANCE: Final = 2.5
#: For so many last metres, so fast; and the same before buffers.
_CREEP: Final = (25.0, 5 * KMH)
_TOUCH: Final = (4.0, 1.5 * KMH)
_TOUCHING: Final = 0.4
#: A train this far beyond the target is the one that the next move is to couple to.
_COUPLING_SEARCH: Final = 10.0


class MoveKind(IntEnum):
    DrawUp = 0
    SetBack = auto()
    Couple = auto()
    Uncouple = auto()
    Stand = auto()


class Move(NamedTuple):
    """A move of a shunting job: to a place, or parting `behind` the vehicle of that index."""

    kind: MoveKind
    edge: int = 0
    s: float = 0.0
    behind: int = 0


class Step(IntEnum):
    Beginning = 0
    Moving = auto()
    Halting = auto()
    Ordered = auto()  # the shunter is at work


class Shunting(msgspec.Struct):
    moves: list[Move]
    move: int = 0
    step: Step = Step.Beginning

    @property
    def is_done(self) -> bool:
        return self.move >= len(self.moves)

    def go_on(self, *, success: bool = True) -> None:
        self.move = self.move + 1 if success else len(self.moves)
        self.step = Step.Beginning


def moves_of(job: consist.ShuntJob | None, railway: Railway) -> list[Move]:
    """A file's job on a line. It ends at the first target that the line lacks."""
    return [_move(move, railway) for move in job.moves] if job else []


def _move(move: object, railway: Railway) -> Move:
    if isinstance(move, consist.Uncouple):
        return Move(MoveKind.Uncouple, behind=move.behind)
    if isinstance(move, consist.DrawUp | consist.SetBack):
        target = move.target
        place = railway.yard(target.name) if isinstance(target, consist.AtYard) else target
        if place is not None and place.edge < len(railway.network.edges):
            kind = MoveKind.DrawUp if isinstance(move, consist.DrawUp) else MoveKind.SetBack
            return Move(kind, place.edge, place.s)
    return Move(MoveKind.Couple if isinstance(move, consist.Couple) else MoveKind.Stand)


def prepare_move(
    simulation: Simulation, train: Train, shunting: Shunting, signaller: Signaller | None
) -> None:
    """All that is done at a stand: cab, points, couplings. Call it until the train is to move."""
    if shunting.is_done or shunting.step == Step.Moving or train.record.moving:
        return
    move, shunter = shunting.moves[shunting.move], simulation.shunter
    # With the reverser set, the interlocking would offer the first route that it finds.
    train.set_control(Input.Reverser, 0.5)
    if shunting.step == Step.Halting:
        simulation.interlocking.release_routes_of(train.index)
    if shunting.step == Step.Halting or move.kind == MoveKind.Stand:
        shunting.go_on(success=move.kind != MoveKind.Stand)
    elif shunting.step == Step.Ordered:
        if not shunter.is_working(train):
            answer = shunter.answer(train)
            shunting.go_on(success=answer is not None and answer.is_done)
    elif move.kind == MoveKind.Couple:
        shunter.couple(train)
        shunting.step = Step.Ordered
    elif move.kind == MoveKind.Uncouple:
        change_cab(train, 1)
        shunter.uncouple(train, move.behind)
        shunting.step = Step.Ordered
    else:
        heading = 1 if move.kind == MoveKind.DrawUp else -1
        change_cab(train, heading)
        simulation.interlocking.set_movement(train.index, Movement.Shunting)
        path = Path.under(simulation, train, heading)
        distance = path.reach(move.edge, move.s, 0.0)
        if distance is None or distance > _SEARCH:
            shunting.go_on()
        elif (signaller is None or signaller.clear_shunting_way(train, path, distance)) and not any(
            simulation.interlocking.is_moving(node) for node, _ in path.switches(0.0, distance)
        ):
            shunting.step = Step.Moving


def steer_move(
    simulation: Simulation, train: Train, shunting: Shunting, driver: Driver, obstacle: Ahead | None
) -> None:
    """Add the end of the move to a fresh plan, and notice when it is reached."""
    move, *later = shunting.moves[shunting.move :]
    start, switches = leading_end(train, train.cab_direction), simulation.interlocking.switches
    distance = simulation.railway.network.distance(
        start, move.edge, move.s, switches, within=_SEARCH
    )
    standing, here = not train.record.moving, train.protection.record.odometer
    if distance is None:
        shunting.step = Step.Halting
        return

    driver.top_speed = min(driver.top_speed, SHUNTING_SPEED_KMH * KMH - MARGIN)
    driver.deceleration = min(driver.deceleration, _DECELERATION)
    couples = bool(later) and later[0].kind == MoveKind.Couple
    gap = math.inf if obstacle is None else obstacle.distance
    meets = obstacle is not None and obstacle.kind == AheadKind.Train
    if meets and gap <= distance + _COUPLING_SEARCH * couples:
        # Aimed at the buffers themselves, slow brakes would leave it short of them.
        distance, arrived = gap, gap <= _TOUCHING
        driver.stop_at, driver.stop_tolerance = here + gap + 1.0 + driver.apply_time / 10, 0.0
        driver.think_at = here + max(gap - _TOUCHING, 0.0) / 2
        _slow_down(driver, here, gap, *_TOUCH)
    else:
        arrived = standing and distance <= _TOLERANCE
        if distance <= gap:
            driver.stop_at, driver.stop_tolerance = here + min(distance, gap - 1.0), _TOLERANCE - 1
    _slow_down(driver, here, distance, *_CREEP)
    if arrived:
        shunting.step = Step.Halting


def _slow_down(driver: Driver, here: float, distance: float, last: float, speed: float) -> None:
    add_restriction(driver, here, Restriction(distance - last + DISTANCE_IN_HAND, math.inf, speed))
