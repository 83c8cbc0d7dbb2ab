"""The lamps and displays of the cab, by the names that vehicle files bind to."""

from enum import IntEnum

from railsim.sim_core.protection.causes import Cause
from railsim.sim_core.protection.lzb import is_supervising
from railsim.sim_core.protection.pzb import HZ1000_SPEED_90, hz1000_speed
from railsim.sim_core.protection.records import LzbPhase, Protection, SifaStage
from railsim.sim_core.protection.spec import PzbVariant
from railsim.sim_core.protection.supervision import ignores_magnets
from railsim.sim_core.units import KMH

#: The G lamp lights this far before the point where braking for a target must begin.
_BRAKING_NOTICE = 1000.0


class Lamp(IntEnum):
    Off = 0
    On = 1
    Blinking = 2
    #: Blinking in the gaps of `Blinking`, so that two lamps alternate.
    Alternating = 3

    def is_lit(self, time: float) -> bool:
        if self < Lamp.Blinking:
            return self == Lamp.On
        return (time % 1 < 0.5) == (self == Lamp.Blinking)


def _lamp(on: bool, *, blinking: bool = False) -> Lamp:
    return Lamp.Blinking if blinking else Lamp.On if on else Lamp.Off


def lamps(protection: Protection) -> dict[str, Lamp]:
    """The lamps of the fitted systems. The function test lights them all."""
    shown: dict[str, Lamp] = {}
    if protection.sifa.fitted:
        shown["sifa"] = _lamp(protection.sifa.stage != SifaStage.Quiet)
    if protection.pzb.fitted:
        shown |= _pzb_lamps(protection)
    if protection.lzb.fitted:
        shown |= _lzb_lamps(protection)
    if protection.gnt.fitted:
        gnt = protection.gnt
        braking = gnt.braking != Cause.None_
        shown["gnt_bereit"] = _lamp(not protection.gnt_isolated)
        shown["gnt_ue"] = _lamp(gnt.supervising)
        shown["gnt_stoerung"] = _lamp(gnt.fault or protection.gnt_isolated)
        shown["gnt_b"] = _lamp(braking, blinking=gnt.too_fast and not braking)
    if not protection.powered or protection.test_timer > 0:
        return dict.fromkeys(shown, _lamp(protection.powered))
    return shown


def _pzb_lamps(protection: Protection) -> dict[str, Lamp]:
    pzb, here = protection.pzb, protection.odometer
    own = str(round(hz1000_speed(pzb) / KMH))
    names = [own]
    if pzb.variant >= PzbVariant.Pzb90V15:
        names = [str(round(speed / KMH)) for speed in reversed(HZ1000_SPEED_90)]
    shown = dict.fromkeys([*names, "pzb_1000hz", "pzb_500hz", "pzb_befehl", "pzb_s"], Lamp.Off)
    if pzb.braking != Cause.None_:
        return shown | {"pzb_1000hz": Lamp.Blinking, "pzb_500hz": Lamp.Blinking, "pzb_s": Lamp.On}
    if protection.pzb_isolated or protection.pipe_low:
        return shown | {"pzb_1000hz": Lamp.Blinking}
    if ignores_magnets(protection):
        return shown

    hz500 = here < pzb.hz500_until
    shown["pzb_500hz"] = _lamp(hz500)
    shown["pzb_1000hz"] = _lamp(here < pzb.yellow_until and pzb.blank_timer <= 0 and not hz500)
    shown["pzb_befehl"] = _lamp(pzb.overriding)
    restrictive = here < pzb.restrictive_until and not pzb.start_unseen
    if restrictive or (hz500 and pzb.hz500_restrictive):
        shown["85"], shown["70"] = Lamp.Blinking, Lamp.Alternating
    else:
        flashing = pzb.too_fast or (here < pzb.flashing_until and not hz500)
        shown[own] = _lamp(hz500 or protection.lzb.phase != LzbPhase.Guiding, blinking=flashing)
    return shown


def _lzb_lamps(protection: Protection) -> dict[str, Lamp]:
    lzb, telegram = protection.lzb, protection.lzb.telegram
    guiding = lzb.phase == LzbPhase.Guiding
    braking_near = False
    if guiding and telegram.target_speed < telegram.ceiling:
        braking = (telegram.ceiling**2 - telegram.target_speed**2) / (2 * telegram.deceleration)
        braking_near = telegram.target_at - protection.odometer < braking + _BRAKING_NOTICE
    return {
        "lzb_b": _lamp(not protection.lzb_isolated),
        "lzb_ue": _lamp(guiding, blinking=is_supervising(lzb) and not guiding),
        "lzb_g": _lamp(braking_near, blinking=lzb.too_fast),
        "lzb_s": _lamp(lzb.braking != Cause.None_),
        "lzb_h": _lamp(lzb.overrun),
        "lzb_ende": _lamp(lzb.end_announced, blinking=lzb.end_announced > lzb.end_acknowledged),
        "lzb_e40": _lamp(guiding and telegram.substitute),
        "lzb_v40": _lamp(lzb.on_sight),
        "lzb_stoerung": _lamp(protection.lzb_isolated or lzb.phase == LzbPhase.Failed),
    }


def values(protection: Protection) -> dict[str, float]:
    """The displays that show something: speeds in km/h, the target distance in metres."""
    lzb, telegram = protection.lzb, protection.lzb.telegram
    shown = {}
    if is_supervising(lzb):
        shown["mfa_v_soll"] = lzb.permitted / KMH
        if lzb.phase != LzbPhase.Guiding:
            shown["mfa_v_ziel"] = lzb.failure_speed / KMH
        else:
            distance = max(telegram.target_at - protection.odometer, 0.0)
            shown["mfa_v_ziel"] = 0.0 if lzb.overrun else telegram.target_speed / KMH
            shown["mfa_zielentfernung"] = 0.0 if lzb.overrun else min(distance, telegram.sight)
    if protection.gnt.supervising:
        shown["gnt_v_soll"] = protection.gnt.permitted / KMH
    return shown
