"""Getting out of a train, into one, and behind its desk. Each says what came of it."""

import math

from railsim.app.game.walking import Walker
from railsim.i18n import translate
from railsim.mod_runtime import Run
from railsim.sim_core import Input, Vehicle
from railsim.world_render import World

_STANDING = 0.1  # m/s
_BESIDE, _WITHIN_REACH = 2.3, 3.6  # m from the middle of the track
_INSIDE = 0.2
_AT_THE_DESK = 2.5


def use_the_door(run: Run, walker: Walker) -> str:
    """Returns why not, or nothing. To leave one's own train is to hand it over."""
    if vehicle := walker.vehicle:
        # To the side that it faces, or stands on; but rather through an open door than none.
        wanted = math.copysign(1, walker.place[0] - 3 * math.sin(math.radians(walker.yaw)))
        side = next((way for way in (wanted, -wanted) if _is_open(vehicle, way)), 0.0)
        if refusal := _refusal(vehicle, is_open=bool(side)):
            return refusal
        if walker.train is run.player and run.is_driving:
            run.leave_train()
        walker.place[0] = side * _BESIDE
        walker.move_into(None)
        return ""
    beside = []
    for vehicle, frame in walker.vehicles_near(_WITHIN_REACH):
        x, y, z = ((walker.place - frame[:3, 3]) @ frame[:3, :3]).tolist()
        if abs(x) < _WITHIN_REACH and abs(y) < 3 and abs(z) < vehicle.spec.length / 2 + 0.3:
            beside.append((abs(x), x, vehicle))
    if not beside:
        return translate("door-none")
    _, x, vehicle = min(beside, key=lambda each: each[0])
    if refusal := _refusal(vehicle, is_open=_is_open(vehicle, x)):
        return refusal
    walker.move_into(vehicle)
    walker.place[0] = math.copysign(_INSIDE, x)
    return ""


def take_the_desk(run: Run, world: World, walker: Walker | None) -> bool:
    """Take a train over, or give one's own back. True if the player now sits and drives.

    The railway says aloud what has happened, or why not.
    """
    train = walker.train if walker else run.player
    if train is run.player and run.is_driving:
        run.leave_train()
        return False
    if walker is None or walker.vehicle is None or train is None:
        return run.take_over(run.player, at_desk=walker is None) is None
    vehicle, z = walker.vehicle, float(walker.place[2])
    desk = world.interior(vehicle).desk
    is_pulled = any(one.drives for one in train.vehicles)
    is_at_a_desk = desk is not None and abs(abs(z) - abs(desk)) < _AT_THE_DESK
    if run.take_over(train, at_desk=is_at_a_desk or not is_pulled) is not None:
        return False
    is_at_the_rear = (z > 0) != vehicle.reversed and abs(z) > vehicle.spec.length / 4
    if vehicle.index == train.vehicles[-1 if is_at_the_rear else 0].index:
        train.set_control(Input.CabEnd, float(is_at_the_rear))
    return True


def _is_open(vehicle: Vehicle, side: float) -> bool:
    """`side` is positive for the right of its model. A cab's door opens by itself."""
    is_on_the_right = (side > 0) != vehicle.reversed
    travel = vehicle.door_right if is_on_the_right else vehicle.door_left
    return bool(vehicle.drives) or travel > 0.5


def _refusal(vehicle: Vehicle, *, is_open: bool) -> str:
    if abs(vehicle.speed) > _STANDING:
        return translate("door-moving")
    return "" if is_open else translate("door-shut")
