"""The controller that drives trains."""

import math
from collections.abc import Callable, Sequence
from functools import cache
from typing import Any

import msgspec
import numpy as np

from railsim.ai_driver.duty import Duty, Stage, follow_timetable, skip_stops_behind
from railsim.ai_driver.levers import drive
from railsim.ai_driver.pace import Pace
from railsim.ai_driver.planning import learn_train, plan, survey
from railsim.ai_driver.records import MOST_RESTRICTIONS, STANDING, Driver
from railsim.ai_driver.shunting import Move, Shunting, Step, prepare_move, steer_move
from railsim.ai_driver.stalls import PATIENCE, PROGRESS, Stall, stall_of
from railsim.jit import (
    Table,
    as_array,
    columns_of,
    fill_from_columns,
    grown,
    is_cached,
    new_table,
    python_view,
    specialised,
)
from railsim.sim_core.controls import TRAVELS, VALVE_FULL_SERVICE, Input
from railsim.sim_core.drives.records import TractionBlock
from railsim.sim_core.events import Event, EventKind
from railsim.sim_core.memories import check_numbers
from railsim.sim_core.operations.signaller import Signaller
from railsim.sim_core.operations.timetable import Timetable
from railsim.sim_core.records import TrainState, VehicleState
from railsim.sim_core.roster import MAX_TRAINS
from railsim.sim_core.signalling import Ahead, AheadKind
from railsim.sim_core.simulation import Simulation
from railsim.sim_core.start_up import change_to_diesel, start_up
from railsim.sim_core.units import STEP
from railsim.sim_core.views.train import Train

# How long a plan is trusted with nothing changing, and with another train in sight.
_PLAN_LIFE = 30.0
_FOLLOWING_PLAN_LIFE = 2.0
# How often a driver who waits for the shunter or the signaller looks again.
_WAITING_PLAN_LIFE = 1.0
# How long a train stands at a signal before the driver asks what it is waiting for.
_QUEUE_CHECK = 60.0
_CRAWLING = 0.2
_SWITCHED_OFF = (
    TractionBlock.BatteryOff,
    TractionBlock.PantographDown,
    TractionBlock.MainSwitchOpen,
    TractionBlock.EngineStopped,
)


class Drivers:
    """Computer drivers for any number of trains. Append it to `Simulation.controllers`.

    They work the levers and keys of the cab, and nothing else. With a `signaller` they ask it for
    the way of each shunting move.
    """

    def __init__(self, signaller: Signaller | None = None) -> None:
        self.stalls: list[Stall] = []
        """Each time that a train got no further for five minutes, oldest first."""
        self._signaller = signaller
        self._table = new_table(Driver, 0)
        self._rows = python_view(self._table)
        self._pace = new_table(Pace, 1)
        self._duties: dict[int, Duty] = {}
        self._revision = -1
        self._planner_wanted = False

    def assign(
        self,
        train: Train,
        timetable: Timetable | None = None,
        *,
        next_stop: int = 0,
        start_of_day: float = 0.0,
        once: bool = False,
        not_before: float = 0.0,
        shunt: Sequence[Move] = (),
        next_move: int = 0,
    ) -> None:
        """Put a driver on a train. Without a timetable it drives as far as the signals allow.

        It aims at the first stop from `next_stop` on that does not lie behind the train.
        `start_of_day` is the time of day in seconds at which the run began, for a daily timetable,
        which starts over after its last stop unless it is worked `once`. The train does not set off
        before the time `not_before`. A `shunt` job follows the last stop, from `next_move` on.
        """
        if train.index >= len(self._table):
            self._table = grown(self._table, train.index + 1 - len(self._table))
            self._rows = python_view(self._table)
        as_array(self._table)[train.index : train.index + 1].view(np.uint8)[:] = 0
        driver = self._rows[train.index]
        driver.train, driver.brake_gain, driver.wants_planner = train.index, 1.0, True
        # By way of plain data, so that a whole number in it hashes as it will after a restore.
        shunting = Shunting(list(shunt), next_move) if shunt else None
        duty = Duty(
            timetable,
            start_of_day,
            next_stop,
            once=once or bool(shunt),
            not_before=not_before,
            shunting=shunting,
        )
        self._duties[train.index] = msgspec.convert(msgspec.to_builtins(duty), Duty)
        self._planner_wanted = True

    def release(self, train: Train) -> None:
        """Take the driver off. It lets go of the keys, and leaves the levers where they are."""
        if self._duties.pop(train.index, None) is not None:
            self._rows[train.index].active = False
            for control, travel in TRAVELS.items():
                if travel.momentary:
                    train.set_control(control, 0)
            if not self._rows[train.index].air_share:
                train.set_control(Input.DirectBrake, 0)

    def hold(self, train: Train, held: bool = True) -> None:
        """Have it wait at its next stop, or where it dwells now, until it is let go."""
        if duty := self._duties.get(train.index):
            duty.is_held = held

    def next_move(self, train: Train) -> int:
        """The index in its shunting job of the move that it has yet to finish."""
        duty = self._duties.get(train.index)
        return duty.shunting.move if duty and duty.shunting else 0

    def has_stalled(self, train: Train) -> bool:
        """Whether it still stands where its last stall was reported."""
        return train.index in self._duties and self._duties[train.index].has_stalled

    def is_driving(self, train: Train) -> bool:
        return train.index in self._duties

    def is_done(self, train: Train) -> bool:
        """Whether it can go no further: its timetable is worked, or it stands at a buffer stop."""
        duty = self._duties.get(train.index)
        if duty is None or abs(train.speed) >= STANDING:
            return False
        at_buffers = duty.at_track_end and self._rows[train.index].settled
        return duty.stage in (Stage.Finished, Stage.Secured) or (
            duty.stage == Stage.Running and at_buffers
        )

    def next_stop(self, train: Train) -> int | None:
        """The index of the stop that it is bound for or standing at."""
        duty = self._duties.get(train.index)
        return None if duty is None or duty.stop is None else duty.next_stop

    def tick(self, simulation: Simulation, events: Sequence[Event]) -> None:
        if not self._duties:
            return
        for event in events:
            train = simulation.trains[event.train]
            if event.kind == EventKind.TrainWithdrawn and not train.in_service:
                self.release(train)
        revision = simulation.interlocking.revision
        if self._planner_wanted or revision != self._revision:
            self._revision = revision
            self._think(simulation)
        state = simulation.tables.state
        self._planner_wanted = _compiled_drive()(
            self._table, self._pace, state.trains, state.vehicles, simulation.step_count
        )

    def _think(self, simulation: Simulation) -> None:
        has_changed = simulation.interlocking.has_changed
        for index, duty in self._duties.items():
            driver = self._rows[index]
            train = simulation.trains[index]
            if duty.stage == Stage.Secured or not train.in_service:
                continue
            if driver.wants_planner or has_changed(duty.edges, duty.revision):
                driver.wants_planner = False
                self._replan(simulation, train, duty, driver)

    def _replan(self, simulation: Simulation, train: Train, duty: Duty, driver: Driver) -> None:
        if not driver.active:
            driver.active, driver.last_speed = True, train.speed * train.cab_direction
            duty.progress = (simulation.time, train.protection.record.odometer)
            skip_stops_behind(simulation, train, duty)
        if duty.stage == Stage.Shunting and duty.shunting:
            prepare_move(simulation, train, duty.shunting, self._signaller)
            if duty.shunting.is_done:
                duty.stage, driver.active = Stage.Secured, False
                secure(train)
                return
        if duty.stage == Stage.StartingUp or abs(train.speed) < STANDING:
            learn_train(simulation, train, driver)
        if abs(train.speed) < STANDING:
            train.enter_train_data()
        switched_off = train.traction_block in _SWITCHED_OFF or train.cab.parking_brake
        ready = not (switched_off or duty.stage == Stage.StartingUp) or start_up(train)
        change_to_diesel(train)
        if duty.stage == Stage.StartingUp and (ready or abs(train.speed) > 1):
            duty.stage = Stage.Running

        outlook = survey(
            simulation, train, as_train=duty.timetable is not None and duty.stage != Stage.Shunting
        )
        obstacle = plan(simulation, train, driver, outlook)
        duty.revision = simulation.interlocking.revision
        duty.edges = [stretch.edge for stretch in outlook.path]
        obstacle_at = driver.stop_at
        sight = outlook.path[-1].offset + outlook.path[-1].length
        due = follow_timetable(simulation, train, duty, driver, max(sight, 500.0))
        driver.waiting = duty.stage != Stage.Running
        if duty.shunting and self._shunt(simulation, train, duty, driver, obstacle):
            due = simulation.time + _WAITING_PLAN_LIFE
        if simulation.time < duty.not_before:
            driver.waiting, due = True, min(due, duty.not_before)
        duty.at_track_end = (
            obstacle is not None
            and driver.stop_at == obstacle_at
            and obstacle.kind == AheadKind.TrackEnd
            and not simulation.railway.is_switch(obstacle.subject)
        )

        self._watch_progress(simulation, train, duty, obstacle)

        following = obstacle is not None and obstacle.kind == AheadKind.Train
        life = _FOLLOWING_PLAN_LIFE if following else _PLAN_LIFE
        due = min(due, simulation.time + (life if ready else 0.0))
        driver.think_step = math.floor(due / STEP)

    def _shunt(
        self,
        simulation: Simulation,
        train: Train,
        duty: Duty,
        driver: Driver,
        obstacle: Ahead | None,
    ) -> bool:
        """Whether the job has begun, and the train is between two moves."""
        assert duty.shunting is not None
        has_stops = duty.timetable is not None and bool(duty.timetable.stops)
        if duty.stage == Stage.Finished or (duty.stage == Stage.Running and not has_stops):
            duty.stage = Stage.Shunting
        if duty.stage != Stage.Shunting:
            return False
        if duty.shunting.step == Step.Moving:
            steer_move(simulation, train, duty.shunting, driver, obstacle)
        driver.waiting = duty.shunting.step != Step.Moving
        return driver.waiting

    def _watch_progress(
        self, simulation: Simulation, train: Train, duty: Duty, obstacle: Ahead | None
    ) -> None:
        now, here = simulation.time, train.protection.record.odometer
        at_the_end = duty.at_track_end and duty.stop is None and duty.stage == Stage.Running
        rests = duty.stage in (Stage.Dwelling, Stage.ClosingDoors, Stage.Finished) or at_the_end
        since, there = duty.progress
        # The odometer also counts a train's slipping back down a climb.
        gains = here - there > PROGRESS and train.speed * train.cab_direction > _CRAWLING
        stands_long = now - since >= _QUEUE_CHECK and abs(train.speed) < STANDING
        at_signal = obstacle is not None and obstacle.kind == AheadKind.Signal
        queues = stands_long and at_signal and self._waits_for_traffic(simulation, train)
        if rests or gains or queues or duty.is_held or now < duty.not_before:
            duty.progress, duty.has_stalled = (now, here), False
        elif now - since >= PATIENCE and not duty.has_stalled:
            duty.has_stalled = True
            waits = duty.stage == Stage.Shunting and self._rows[train.index].waiting
            self.stalls.append(stall_of(simulation, train, obstacle, waits_for_way=waits))

    def _waits_for_traffic(self, simulation: Simulation, train: Train) -> bool:
        """Whether it waits, directly or behind others, for a train that is getting on."""
        if self._signaller is None:
            return False
        queue = [train.index]
        for index in queue:
            queue += [other for other in self._signaller.awaited_by(index) if other not in queue]
        return any(self._gets_on(simulation.trains[index]) for index in queue[1:])

    def _gets_on(self, train: Train) -> bool:
        duty, moves = self._duties.get(train.index), abs(train.speed) > _CRAWLING
        if duty is None:
            return moves
        dwells = duty.stage == Stage.Dwelling and not duty.is_held
        return dwells or (moves and not duty.has_stalled)

    def snapshot(self) -> dict[str, Any]:
        return {
            "drivers": [len(self._table), columns_of(self._table, len(self._table))],
            "duties": msgspec.to_builtins(list(self._duties.items())),
            "stalls": msgspec.to_builtins(self.stalls),
            "revision": self._revision,
            "planner_wanted": self._planner_wanted,
        }

    def restore(self, data: dict[str, Any]) -> None:
        count, columns = data["drivers"]
        if not 0 <= count <= MAX_TRAINS:
            raise ValueError(f"no run has {count} drivers")
        self._table = new_table(Driver, count)
        fill_from_columns(self._table, count, columns)
        self._rows = python_view(self._table)
        self._duties = dict(msgspec.convert(data["duties"], list[tuple[int, Duty]]))
        self._check_indices()
        self.stalls = msgspec.convert(data.get("stalls", []), list[Stall])
        self._revision, self._planner_wanted = data["revision"], data["planner_wanted"]

    def _check_indices(self) -> None:
        """The kernel checks no bounds."""
        table = as_array(self._table)
        check_numbers(self._duties, len(table), "driver")
        check_numbers(table["restriction_count"].tolist(), MOST_RESTRICTIONS + 1, "restriction")
        active = np.flatnonzero(table["active"]).tolist()
        if not self._duties.keys() >= set(active) or any(
            self._rows[index].train != index for index in self._duties
        ):
            raise ValueError("a driver is not on its train")
        if self._signaller:
            self._signaller.check_trains(self._duties)
            for duty in self._duties.values():
                self._signaller.check_edges(duty.edges)


def secure(train: Train) -> None:
    """Leave a cab: power off, train brake fully on, reverser neutral."""
    train.set_control(Input.Throttle, 0.5)
    train.set_control(Input.Afb, 0)
    train.set_control(Input.BrakeValve, VALVE_FULL_SERVICE)
    train.set_control(Input.Reverser, 0.5)


def drivers_are_compiled() -> bool:
    """Whether the first tick of `Drivers` will run at once, instead of compiling for seconds."""
    return is_cached(drive)


def compile_drivers() -> None:
    """Compile the drivers' kernel, or load it from the cache."""
    _compiled_drive()


@cache
def _compiled_drive() -> Callable[
    [Table[Driver], Table[Pace], Table[TrainState], Table[VehicleState], int], bool
]:
    tables = (new_table(record, 1) for record in (Driver, Pace, TrainState, VehicleState))
    return specialised(drive, *tables, 0)
