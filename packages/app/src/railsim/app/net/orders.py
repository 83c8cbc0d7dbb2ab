"""Carrying out the server's orders, which the server and every client do alike."""

from railsim.app.net.messages import Alight, Autopilot, Board, Lever, Order, Weather
from railsim.mod_runtime import Run
from railsim.sim_core import Train


def carry_out(run: Run, order: Order) -> None:
    """Raises `LookupError` or `ValueError` if it does not fit the run."""
    if isinstance(order, Weather):
        run.set_weather(order.preset)
        return
    train = run.simulation.trains[order.train]
    match order:
        case Lever():
            train.set_control(order.control, order.position)
        case Board() | Alight():
            run.set_guest(train, isinstance(order, Board))
        case Autopilot():
            run.set_guests_autopilot(train, order.engaged)


def obstacle_to_boarding(run: Run, train: Train) -> str:
    """A reason of `notice-refused`; empty if the train is free."""
    if not train.in_service:
        return "OutOfService"
    if train.index in run.staff.taken:
        return "Taken"
    return "" if any(vehicle.spec.fitted_drives for vehicle in train.vehicles) else "NoTraction"


def free_trains(run: Run) -> list[Train]:
    return [train for train in run.simulation.trains if not obstacle_to_boarding(run, train)]
