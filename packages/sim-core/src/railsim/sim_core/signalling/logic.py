"""From a signal's situation to its aspect, and from its aspect to what trains must do."""

import math
from typing import NamedTuple

from msgspec.structs import replace

from railsim.sim_core.protection import SignalState
from railsim.sim_core.signalling.aspects import (
    SHUNTING_SPEED_KMH,
    SLOW_SPEED_KMH,
    Aspect,
    DistantAspect,
    MainAspect,
    Movement,
    ShuntAspect,
    Situation,
)
from railsim.sim_core.signalling.lamps import Lamps, digit_lamp, lamp_picture
from railsim.sim_core.signalling.spec import SignalKind, SignalSpec, SignalType
from railsim.sim_core.units import KMH

# An announced speed up to 70 makes the 1000 Hz magnet live. For 80 and 90 it is a speed trap.
_HIGHEST_MAGNET_KMH = 70.0
_HIGHEST_TRAP_KMH = 90.0
_TRAP_MARGIN_KMH = 15.0
_HIGHEST_500HZ_KMH = 30.0


class Showing(NamedTuple):
    aspect: Aspect
    lamps: Lamps


STOP = Showing(Aspect(main=MainAspect.Stop), Lamps())


def announcement(ahead: Aspect) -> DistantAspect:
    """What a distant signal shows for the aspect of its main signal.

    Zs 1 is given at a signal that stays at stop, so it is announced as one.
    """
    if ahead.main == MainAspect.Proceed:
        return DistantAspect.ExpectProceed
    if ahead.main == MainAspect.ProceedSlow:
        return DistantAspect.ExpectSlow
    return DistantAspect.ExpectStop


def _diverging_speed(signal: SignalSpec) -> float:
    indicator = signal.addons.zs3
    shown = 10.0 * min(indicator.values) if indicator and indicator.values else SLOW_SPEED_KMH
    return signal.diverging_speed or shown


def built_in(signal: SignalSpec, situation: Situation, ahead: Aspect | None) -> Showing:
    """What a signal without a type shows. `ahead` is the aspect of its `next`."""
    main = speed = distant = distant_speed = shunt = None
    if signal.kind not in (SignalKind.Distant, SignalKind.Shunting):
        # A track lock lies off for any route over it; a main signal stays red for shunting.
        routed = situation.route and (not situation.shunting or signal.kind == SignalKind.TrackLock)
        if not situation.clear or not (routed or not (signal.requires_route or situation.route)):
            main = MainAspect.Stop
        elif situation.diverging:
            main, speed = MainAspect.ProceedSlow, _diverging_speed(signal)
        else:
            main = MainAspect.Proceed
    if situation.shunting and signal.kind != SignalKind.TrackLock:
        shunt = ShuntAspect.Proceed
    elif signal.kind == SignalKind.Shunting:
        shunt = ShuntAspect.Stop
    if ahead is not None:
        distant = announcement(ahead)
        distant_speed = (ahead.speed or SLOW_SPEED_KMH) if situation.next_slow else None
    aspect = Aspect(main, distant, shunt, speed, distant_speed)
    return Showing(aspect, lamp_picture(signal.system, signal.kind, aspect))


def by_rules(
    signal: SignalSpec, signal_type: SignalType, situation: Situation, ahead: Aspect | None
) -> Showing:
    """What the first matching rule of a type shows, with the speeds that it leaves open."""
    rule = next((rule for rule in signal_type.rules if rule.when.matches(situation)), None)
    if rule is None:
        return STOP
    aspect = rule.show
    if aspect.main == MainAspect.ProceedSlow and aspect.speed is None:
        aspect = replace(aspect, speed=_diverging_speed(signal))
    if aspect.distant == DistantAspect.ExpectSlow and aspect.distant_speed is None and ahead:
        aspect = replace(aspect, distant_speed=ahead.speed or SLOW_SPEED_KMH)
    digits = {
        "zs3_*": digit_lamp("zs3", aspect.speed or SLOW_SPEED_KMH),
        "zs3v_*": digit_lamp("zs3v", aspect.distant_speed or SLOW_SPEED_KMH),
    }
    lit = dict.fromkeys(digits.get(name, name) for name in (*rule.lamps, *rule.flashing))
    return Showing(aspect, Lamps(tuple(lit), tuple(digits.get(n, n) for n in rule.flashing)))


def limit_at(kind: SignalKind, aspect: Aspect, movement: Movement) -> float:
    """The speed in m/s at which a movement may pass a signal: 0 for stop, infinite for any."""
    if kind == SignalKind.Distant:
        return math.inf
    if kind == SignalKind.TrackLock:
        return 0.0 if aspect.at_stop else math.inf
    if kind == SignalKind.Shunting or movement == Movement.Shunting:
        return SHUNTING_SPEED_KMH * KMH if aspect.shunt == ShuntAspect.Proceed else 0.0
    if aspect.at_stop:
        return 0.0
    if aspect.main == MainAspect.Substitute:
        return min(aspect.speed or SLOW_SPEED_KMH, SLOW_SPEED_KMH) * KMH
    if aspect.main == MainAspect.ProceedSlow:
        return (aspect.speed or SLOW_SPEED_KMH) * KMH
    return math.inf


def switch_magnets(state: SignalState, aspect: Aspect) -> None:
    """Set the magnets of a signal. Zs 1 leaves 2000 Hz live, to be passed with Befehl."""
    red = aspect.at_stop or aspect.main == MainAspect.Substitute
    sh0 = aspect.main is None and aspect.shunt == ShuntAspect.Stop
    state.stop = (red or sh0) and aspect.shunt != ShuntAspect.Proceed
    slow = aspect.main == MainAspect.ProceedSlow
    state.very_slow = slow and (aspect.speed or SLOW_SPEED_KMH) <= _HIGHEST_500HZ_KMH

    state.restrictive, state.trap_speed = False, 0.0
    # The distant signal on the mast of a signal at stop is dark, and its magnet with it.
    if not red and aspect.distant == DistantAspect.ExpectStop:
        state.restrictive = True
    elif not red and aspect.distant == DistantAspect.ExpectSlow:
        announced = aspect.distant_speed or SLOW_SPEED_KMH
        state.restrictive = announced <= _HIGHEST_TRAP_KMH
        if announced > _HIGHEST_MAGNET_KMH:
            state.trap_speed = (announced + _TRAP_MARGIN_KMH) * KMH
