"""Carrying out the server's orders, which the server and every client do alike."""

from railsim.app.net.messages import Alight, Autopilot, Board, Lever, Order, Weather
from railsim.mod_runtime import Run, commands
from railsim.sim_core import Train
from railsim.sim_core.controls import TRAVELS


def carry_out(run: Run, order: Order) -> None:
    """Raises `LookupError` or `ValueError` if it does not fit the run."""
    if isinstance(order, Weather):
        commands.set_weather(run, order.preset)
        return
    staff, train = run.staff, run.simulation.trains[order.train]
    match order:
        case Lever():
            train.set_control(order.control, order.position)
        case Board():
            staff.taken.append(train.index)
            staff.take_driver_off(train)
        case Alight():
            staff.taken.remove(train.index)
            _let_go_of_the_keys(train)
            staff.hand_over(train)
        case Autopilot(engaged=True):
            _let_go_of_the_keys(train)
            staff.put_driver_on(train)
        case Autopilot():
            staff.take_driver_off(train)
    # Nobody replays a shared run, and a server may be up for weeks.
    run.simulation.lever_log.clear()


def _let_go_of_the_keys(train: Train) -> None:
    for control, travel in TRAVELS.items():
        if travel.momentary:
            train.set_control(control, 0.0)


def obstacle_to_boarding(run: Run, train: Train) -> str:
    """A reason of `notice-refused`; empty if the train is free."""
    if not train.in_service:
        return "OutOfService"
    if train.index in run.staff.taken:
        return "Taken"
    return "" if any(vehicle.spec.fitted_drives for vehicle in train.vehicles) else "NoTraction"


def free_trains(run: Run) -> list[Train]:
    return [train for train in run.simulation.trains if not obstacle_to_boarding(run, train)]
