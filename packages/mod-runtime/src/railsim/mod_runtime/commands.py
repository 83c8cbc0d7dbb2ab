"""A dispatcher's and a driver's wishes. Each answers why it is refused, or `None`."""

from typing import TYPE_CHECKING

from railsim.mod_runtime.notices import notice, worded
from railsim.schema import InputError
from railsim.sim_core import Train
from railsim.sim_core.controls import TRAVELS
from railsim.sim_core.operations import TimetableKind, WeatherPreset
from railsim.sim_core.signalling import RouteState
from railsim.track_model import SwitchPosition

if TYPE_CHECKING:
    from railsim.mod_runtime.run import Run


def set_route(run: "Run", route: int) -> str | None:
    interlocking = run.simulation.interlocking
    if (refusal := interlocking.refusal(route)) is not None:
        return _refuse_order(run, refusal.obstacle.name, refusal.subject)
    run.staff.signaller.work_by_hand(run.line.railway.routes[route].entry)
    interlocking.request_route(route)
    return None


def cancel_route(run: "Run", route: int) -> str | None:
    interlocking = run.simulation.interlocking
    if interlocking.route_state(route) == RouteState.Free:
        return _refuse_order(run, "NotSet", route)
    if not interlocking.cancel_route(route):
        return _refuse_order(run, "Entered", route)
    run.staff.signaller.work_by_hand(run.line.railway.routes[route].entry)
    return None


def resume_routing(run: "Run", signal: int) -> None:
    count = len(run.line.railway.signals)
    if not 0 <= signal < count:
        raise InputError(f"there is no signal {signal}: the line has {count}")
    run.staff.signaller.work_by_hand(signal, by_hand=False)


def throw_switch(run: "Run", node: int, position: SwitchPosition) -> str | None:
    interlocking = run.simulation.interlocking
    if run.line.railway.is_switch(node) and interlocking.is_locked(node):
        return _refuse_order(run, "SwitchLocked", node)
    if not interlocking.set_switch(node, SwitchPosition(position)):
        return _refuse_order(run, "SwitchOccupied", node)
    return None


def hold_train(run: "Run", train: Train, held: bool) -> str | None:
    if not train.in_service:
        return _refuse_order(run, "OutOfService", train.label)
    if train.index not in run.staff.workings:
        return _refuse_order(run, "NoWorking", train.label)
    run.staff.hold(train, held=held)
    return None


def leave_train(run: "Run") -> str | None:
    if not run.is_driving:
        return _refuse(run, "NotDriving", run.player)
    run.scoring.score(None)
    message = "notice-handed-over" if run.staff.hand_over(run.player) else "notice-secured"
    run.runner.post(notice(message, train=run.player.label))
    return None


def take_over(run: "Run", train: Train, at_desk: bool) -> str | None:
    for reason, applies in (
        ("NotAtTheDesk", not at_desk),
        ("OutOfService", not train.in_service),
        ("NoTraction", not any(vehicle.spec.fitted_drives for vehicle in train.vehicles)),
        ("Taken", train.index in run.staff.taken),
        ("NotTheScenarios", run.is_scenario and train is not run.player),
    ):
        if applies:
            return _refuse(run, reason, train)
    if not run.staff.has_person(train):
        if run.is_driving:
            leave_train(run)
        run.scoring.score(train)
    run.staff.take_driver_off(train)
    run.runner.post(notice("notice-taken-over", train=train.label))
    return None


def set_guest(run: "Run", train: Train, aboard: bool) -> None:
    if aboard:
        run.staff.taken.append(train.index)
        run.staff.take_driver_off(train)
    else:
        run.staff.taken.remove(train.index)
        _let_go_of_the_keys(train)
        run.staff.hand_over(train)


def set_guests_autopilot(run: "Run", train: Train, engaged: bool) -> None:
    if engaged:
        _let_go_of_the_keys(train)
        run.staff.put_driver_on(train)
    else:
        run.staff.take_driver_off(train)


def _let_go_of_the_keys(train: Train) -> None:
    for control, travel in TRAVELS.items():
        if travel.momentary:
            train.set_control(control, 0.0)


def set_weather(run: "Run", preset: int) -> str | None:
    if preset not in list(WeatherPreset):
        return _refuse_order(run, "NoSuchWeather", preset)
    run.runner.change_weather(WeatherPreset(preset))
    return None


def move_clock(run: "Run", seconds: float) -> str | None:
    if run.day is not None:
        return _refuse_order(run, "DayKeepsTheClock", run.day.name)
    for timetable in run.timetables.values():
        if timetable.kind == TimetableKind.Daily:
            return _refuse_order(run, "TrainKeepsTheClock", timetable.number)
    run.runner.clock_shift += seconds
    return None


def _refuse_order(run: "Run", reason: str, subject: int | str) -> str:
    return worded(notice("notice-order-refused", reason=reason, subject=str(subject)), run.language)


def _refuse(run: "Run", reason: str, train: Train) -> str:
    text = notice("notice-refused", reason=reason, train=train.label)
    run.runner.post(text)
    return worded(text, run.language)
