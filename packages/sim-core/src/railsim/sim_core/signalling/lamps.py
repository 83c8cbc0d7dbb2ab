"""The pictures of the H/V, Ks and Hl light signals, as names of lamps.

| System | Lamps |
|---|---|
| H/V main | `red`, `green`, `yellow` (below the green) |
| H/V distant | `distant_yellow_low`, `distant_green_low` (left), `…_high` of both (right) |
| Ks | `red`, `green`, `yellow` |
| Hl | `red`, `green`, `yellow` (upper), `yellow_low`, `bar_green`, `bar_yellow` |
| Shunting signal, track lock | `red` (Sh 0), `sh1` (two white lights) |
| Any main signal | `sh1`, `zs1`, `zs3_<digit>`, `zs3v_<digit>` |
"""

from typing import NamedTuple

from railsim.sim_core.signalling.aspects import (
    SLOW_SPEED_KMH,
    Aspect,
    DistantAspect,
    MainAspect,
    ShuntAspect,
)
from railsim.sim_core.signalling.spec import SignalKind, SignalSystem


class Lamps(NamedTuple):
    """The lamps that a signal shows. Those in `flashing` are also in `lit`."""

    lit: tuple[str, ...] = ()
    flashing: tuple[str, ...] = ()


def lamp_picture(system: SignalSystem, kind: SignalKind, aspect: Aspect) -> Lamps:
    """What a light signal of that system shows for an aspect."""
    if aspect.main == MainAspect.DarkLight:
        return Lamps()
    shunt = ("sh1",) if aspect.shunt == ShuntAspect.Proceed else ()
    if kind == SignalKind.Shunting:
        return Lamps(shunt or ("red",))
    if kind == SignalKind.TrackLock:
        return Lamps(("red",) if aspect.at_stop else ("sh1",))
    if aspect.main == MainAspect.Stop:
        return Lamps(("red", *shunt))
    if aspect.main == MainAspect.Substitute:
        return Lamps(("red", "zs1"), () if system == SignalSystem.HV else ("zs1",))

    here = (aspect.speed or SLOW_SPEED_KMH) if aspect.main == MainAspect.ProceedSlow else None
    slow_next = aspect.distant == DistantAspect.ExpectSlow
    ahead = (aspect.distant_speed or SLOW_SPEED_KMH) if slow_next else None
    if system == SignalSystem.HV:
        return _hv(aspect, here, ahead)
    if system == SignalSystem.Ks:
        return _ks(aspect, here, ahead)
    return _hl(aspect, here, ahead)


def digit_lamp(indicator: str, speed_kmh: float) -> str:
    """The lamp of a Zs 3 or Zs 3v for a speed."""
    return f"{indicator}_{max(int(speed_kmh // 10), 1)}"


def _hv(aspect: Aspect, here: float | None, ahead: float | None) -> Lamps:
    # Hp 2 means 40; a Zs 3 changes that, and above 60 it stands with Hp 1.
    lit = []
    if aspect.main is not None:
        lit += ["green", "yellow"] if here and here <= 60 else ["green"]
    if here and here != SLOW_SPEED_KMH:
        lit.append(digit_lamp("zs3", here))
    if aspect.distant == DistantAspect.ExpectStop:
        lit += ["distant_yellow_low", "distant_yellow_high"]
    elif aspect.distant is not None:
        low = "distant_yellow_low" if ahead and ahead <= 60 else "distant_green_low"
        lit += [low, "distant_green_high"]
    if ahead and ahead != SLOW_SPEED_KMH:
        lit.append(digit_lamp("zs3v", ahead))
    return Lamps(tuple(lit))


def _ks(aspect: Aspect, here: float | None, ahead: float | None) -> Lamps:
    speed = (digit_lamp("zs3", here),) if here else ()
    if aspect.distant == DistantAspect.ExpectStop:
        return Lamps(("yellow", *speed))
    if ahead:
        return Lamps(("green", *speed, digit_lamp("zs3v", ahead)), ("green",))
    return Lamps(("green", *speed))


def _hl(aspect: Aspect, here: float | None, ahead: float | None) -> Lamps:
    # Hl knows 40, 60 and 100; any other speed is shown as the next lower of them.
    lower: tuple[str, ...] = ()
    if here:
        bar = ("bar_green",) if here >= 100 else ("bar_yellow",) if here >= 60 else ()
        lower = ("yellow_low", *bar)
    if aspect.distant == DistantAspect.ExpectStop:
        return Lamps(("yellow", *lower))
    if ahead:
        upper = "green" if ahead >= 100 else "yellow"
        return Lamps((upper, *lower), (upper,))
    return Lamps(("green", *lower))
