"""What a signal type shows, by the interlocking's own logic."""

import re
from itertools import product

from msgspec.structs import asdict, replace

from railsim.sim_core.signalling import Lamps, SignalKind, SignalSystem, SignalType, lamp_picture
from railsim.sim_core.signalling.aspects import Aspect, DistantAspect, MainAspect, Situation
from railsim.sim_core.signalling.logic import Showing, built_in, by_rules
from railsim.sim_core.signalling.spec import Condition, Rule, SignalSpec

FLAGS = Situation._fields
SITUATIONS = [
    situation
    for situation in map(Situation._make, product((False, True), repeat=len(FLAGS)))
    if (situation.route or not (situation.diverging or situation.shunting))
    and not (situation.next_stop and situation.next_slow)
]
"""Those that can arise."""


def switched(situation: Situation, flag: str, is_on: bool) -> Situation:
    """With the flags that go with it, so that it stays one that can arise."""
    flags = situation._asdict() | {flag: is_on}
    if flag == "route" and not is_on:
        flags |= {"diverging": False, "shunting": False}
    flags["route"] = flags["route"] or flags["diverging"] or flags["shunting"]
    if is_on and flag.startswith("next_"):
        flags |= {"next_stop": flag == "next_stop", "next_slow": flag == "next_slow"}
    return Situation(**flags)


def winner(signal_type: SignalType, situation: Situation) -> int | None:
    matching = (n for n, rule in enumerate(signal_type.rules) if rule.when.matches(situation))
    return next(matching, None)


def situation_for(signal_type: SignalType, index: int) -> Situation | None:
    """The plainest in which a rule wins, if there is any."""
    won = (one for one in SITUATIONS if winner(signal_type, one) == index)
    return min(won, key=lambda one: sum(one[1:]) + (not one.clear) / 2, default=None)


def kind_of(signal_type: SignalType) -> SignalKind:
    """A type does not state it, but its aspects tell."""
    has_main = any(rule.show.main is not None for rule in signal_type.rules)
    if any(rule.show.distant is not None for rule in signal_type.rules):
        return SignalKind.Combined if has_main else SignalKind.Distant
    shunts = any(rule.show.shunt is not None for rule in signal_type.rules)
    return SignalKind.Shunting if shunts and not has_main else SignalKind.Main


def showing(signal_type: SignalType, situation: Situation, speed_kmh: float = 40.0) -> Showing:
    """`speed_kmh` is that of a diverging route, here and at the next signal."""
    signal = SignalSpec(kind=kind_of(signal_type), device=0, diverging_speed=speed_kmh)
    return by_rules(signal, signal_type, situation, _ahead(situation, speed_kmh))


def generated_lamps(signal_type: SignalType, aspect: Aspect) -> Lamps:
    """What the game shows for a type that has no model."""
    return lamp_picture(signal_type.system, kind_of(signal_type), aspect)


def standard_rules(system: SignalSystem, kind: SignalKind) -> tuple[Rule, ...]:
    """The table that does what a signal without a type does."""
    conditions = [Condition()]
    if kind.is_distant:
        conditions[:0] = [Condition(next_stop=True), Condition(next_slow=True)]
    if kind.is_main:
        conditions[:0] = [replace(one, diverging=True) for one in conditions]
    if kind.is_main or kind == SignalKind.TrackLock:
        conditions.insert(0, Condition(clear=False))
    if kind.is_main or kind == SignalKind.Shunting:
        conditions.insert(0, Condition(shunting=True))
    signal, rules = SignalSpec(kind=kind, system=system, device=0), []
    for condition in conditions:
        stated = {flag: value for flag, value in asdict(condition).items() if value is not None}
        situation = Situation(clear=True)._replace(**stated)
        situation = situation._replace(route=situation.diverging or situation.shunting)
        ahead = _ahead(situation, 40.0) if kind.is_distant else None
        aspect, lamps = built_in(signal, situation, ahead)
        lit = (
            re.sub(r"^(zs3v?)_\d+$", r"\1_*", one) for one in lamps.lit if one not in lamps.flashing
        )
        distant: DistantAspect | None = None if aspect.at_stop else aspect.distant
        show = Aspect(aspect.main, distant, aspect.shunt)
        rules.append(Rule(when=condition, show=show, lamps=tuple(lit), flashing=lamps.flashing))
    return tuple(rules)


def _ahead(situation: Situation, speed_kmh: float) -> Aspect:
    if situation.next_slow:
        return Aspect(main=MainAspect.ProceedSlow, speed=speed_kmh)
    return Aspect(main=MainAspect.Stop if situation.next_stop else MainAspect.Proceed)
