"""What can be picked on the map, and the orders that a dispatcher can give each."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

from railsim.app.game.theme import BLUE, GREEN, INK, RED, YELLOW
from railsim.i18n import translate
from railsim.mod_runtime import Run
from railsim.sim_core import KMH, Train
from railsim.sim_core.signalling import Aspect, RouteKind, RouteState
from railsim.sim_core.signalling.aspects import DistantAspect, MainAspect, ShuntAspect
from railsim.track_model import SwitchPosition, TrackPosition


class Order(NamedTuple):
    """`give` returns why it is refused, or `None`."""

    label: str
    give: Callable[[], str | None]


@dataclass(frozen=True)
class Signal:
    number: int


@dataclass(frozen=True)
class Switch:
    node: int


@dataclass(frozen=True)
class Unit:
    train: int


Item = Signal | Switch | Unit


def items_of(run: Run) -> list[Item]:
    railway = run.line.railway
    return [
        *(Signal(number) for number in range(len(railway.signals))),
        *(Switch(node) for node in range(len(railway.network.nodes)) if railway.is_switch(node)),
        *(Unit(train.index) for train in run.simulation.trains if train.in_service),
    ]


def position_of(run: Run, item: Item) -> TrackPosition:
    network = run.line.network
    match item:
        case Signal(number):
            return run.line.railway.position_of(number)
        case Switch(node):
            return network.entering(network.nodes[node].ends[0])
        case Unit(index):
            train = run.simulation.trains[index]
            return train.front if train.cab_direction > 0 else train.rear.reversed()


def train_name(train: Train) -> str:
    return train.number or (train.vehicles[0].spec.name if train.vehicles else "")


def signal_name(run: Run, signal: int) -> str:
    return run.line.railway.signals[signal].designation or str(signal)


def meaning_of(aspect: Aspect) -> tuple[str, int]:
    """The message that words an aspect, and its colour on the map."""
    if aspect.shunt == ShuntAspect.Proceed:
        return "aspect-shunt", INK
    if aspect.at_stop or (aspect.main is None and aspect.distant is None):
        return "aspect-stop", RED
    if aspect.main == MainAspect.Substitute:
        return "aspect-substitute", BLUE
    if aspect.main == MainAspect.ProceedSlow:
        return "aspect-slow", YELLOW
    if aspect.distant == DistantAspect.ExpectStop:
        return "aspect-expect-stop", YELLOW
    return "aspect-proceed", GREEN


def describe(run: Run, item: Item) -> tuple[str, str, list[Order]]:
    """Its name, its state and its orders."""
    match item:
        case Signal(number):
            return _signal(run, number)
        case Switch(node):
            return _switch(run, node)
        case Unit(index):
            return _train(run, run.simulation.trains[index])


def _signal(run: Run, signal: int) -> tuple[str, str, list[Order]]:
    interlocking, orders = run.simulation.interlocking, []
    for index, route in enumerate(run.line.railway.routes):
        if route.entry != signal:
            continue
        name = translate("map-track-end") if route.exit is None else signal_name(run, route.exit)
        if interlocking.route_state(index) != RouteState.Free:
            orders.append(
                Order(translate("order-cancel", name=name), partial(run.cancel_route, index))
            )
            continue
        is_shunting = route.kind == RouteKind.Shunt
        label = translate("order-shunt" if is_shunting else "order-route", name=name)
        if route.diverging and not is_shunting:
            label = translate("order-diverging", order=label)
        orders.append(Order(label, partial(run.set_route, index)))
    state = translate(meaning_of(interlocking.aspect(signal))[0])
    if run.staff.signaller.is_worked_by_hand(signal):
        orders.append(Order(translate("order-automatic"), partial(run.resume_routing, signal)))
        state = f"{state} · {translate('map-by-hand')}"
    return translate("ahead-signal", name=signal_name(run, signal)), state, orders


def _switch(run: Run, node: int) -> tuple[str, str, list[Order]]:
    interlocking = run.simulation.interlocking
    is_straight = interlocking.switch_aim(node) == SwitchPosition.Straight
    states = [translate("map-straight" if is_straight else "map-diverging")]
    states += [translate("map-moving")] * interlocking.is_moving(node)
    states += [translate("map-locked")] * interlocking.is_locked(node)
    other = SwitchPosition.Diverging if is_straight else SwitchPosition.Straight
    throw = Order(translate("order-throw"), partial(run.throw_switch, node, other))
    return translate("map-switch", number=str(node)), " · ".join(states), [throw]


def _train(run: Run, train: Train) -> tuple[str, str, list[Order]]:
    is_own, is_held = (
        train is run.player and run.is_driving,
        train.index in run.staff.signaller.held,
    )
    states = [translate("kmh", value=round(abs(train.speed) / KMH))]
    states += [translate("map-own")] * is_own + [translate("map-held")] * is_held
    label = translate("order-let-go" if is_held else "order-hold")
    orders = [Order(label, partial(run.hold_train, train, not is_held))]
    if is_own:
        orders.append(Order(translate("order-leave"), run.leave_train))
    else:
        orders.append(Order(translate("order-take-over"), partial(run.take_over, train)))
    return train_name(train), " · ".join(states), orders
