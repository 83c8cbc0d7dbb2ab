"""Sifa, PZB and LZB as Zusi's nodes."""

import math
from typing import Final

from railsim.app.zusi.framing import Tree, f32, text, u8, u16
from railsim.sim_core import Train
from railsim.sim_core.protection import Alert, Cause
from railsim.sim_core.protection.indicators import Lamp
from railsim.sim_core.protection.records import LzbPhase, Protection, SifaStage
from railsim.sim_core.protection.spec import PzbVariant, SifaKind, TrainCategory
from railsim.sim_core.units import KMH

CATEGORIES: Final = {TrainCategory.U: 2, TrainCategory.M: 3, TrainCategory.O: 4}
#: A switch. An isolating switch is `ON` while its system works.
OFF, ON = 1, 2
_SIFA_NAMES: Final = {
    SifaKind.TimeTime: "Zeit-Zeit-Sifa",
    SifaKind.TimeDistance: "Zeit-Weg-Sifa",
    SifaKind.Rzm: "RZM-Sifa",
}
_PZB_NAMES: Final = {
    PzbVariant.I54: "I54",
    PzbVariant.I60: "I60",
    PzbVariant.I60M: "I60M",
    PzbVariant.I60R: "I60R",
    PzbVariant.Pzb60: "PZ80",
    PzbVariant.Pzb90V15: "PZB90 V1.5",
    PzbVariant.Pzb90V20: "PZB90 V2.0",
}
_CAUSES: Final = {
    Cause.NotAcknowledged: 1,
    Cause.Curve1000Hz: 2,
    Cause.Check1000Hz: 2,
    Cause.Restrictive1000Hz: 2,
    Cause.StartProgramme: 2,
    Cause.Curve500Hz: 3,
    Cause.Check500Hz: 3,
    Cause.Restrictive500Hz: 3,
    Cause.Magnet2000Hz: 4,
    Cause.OverrideSpeed: 4,
    Cause.TopSpeed: 6,
    Cause.ReleasedBefore500Hz: 8,
    Cause.LzbStopOverrun: 9,
}
#: Each has an older id for on or off, and a newer one that can also say that it flashes.
_LAMPS: Final = {
    "pzb_1000hz": (0x05, 0x2F),
    "pzb_500hz": (0x0A, 0x33),
    "pzb_befehl": (0x0B, 0x34),
    "85": (0x08, 0x30),
    "70": (0x07, 0x31),
    "55": (0x06, 0x32),
    "lzb_h": (0x17, 0x38),
    "lzb_e40": (0x18, 0x39),
    "lzb_ende": (0x19, 0x3A),
    "lzb_b": (0x1A, 0x3B),
    "lzb_ue": (0x1B, 0x3C),
    "lzb_g": (0x1C, 0x24),
    "lzb_el": (0x1D, 0x3D),
    "lzb_v40": (0x1E, 0x3E),
    "lzb_s": (0x1F, 0x3F),
    "lzb_stoerung": (0x20, 0x25),
}
_CATEGORY_LAMPS: Final = {TrainCategory.O: "85", TrainCategory.M: "70", TrainCategory.U: "55"}
_BLANK: Final = -1.0


def _switch(is_on: bool) -> bytes:
    return u8(ON if is_on else OFF)


def sifa(train: Train) -> Tree:
    record = train.protection.record
    horn = {SifaStage.Horn: 1, SifaStage.Braking: 2}.get(record.sifa.stage, 0)
    return {
        1: text(_SIFA_NAMES[record.sifa.kind] if record.sifa.fitted else "ohne"),
        2: u8(bool(train.protection.lamps.get("sifa"))),
        3: u8(horn),
        4: _switch(record.sifa.fitted and record.powered),
        5: _switch(not record.sifa_isolated),
        6: _switch(True),
    }


def train_protection(train: Train, time: float) -> Tree:
    """`time` is the simulation's, by which lamps flash."""
    record = train.protection.record
    names = ["LZB80"] * record.lzb.fitted
    names += [f"Indusi {_PZB_NAMES[record.pzb.variant]}"] * record.pzb.fitted
    if not names:
        return {1: text("ohne")}
    state = {**_state(train), **_lamps(train, time), **(_lzb(train) if record.lzb.fitted else {})}
    return {1: text("/".join(names)), 2: _settings(train), 3: state}


def _settings(train: Train) -> Tree:
    record, category = train.protection.record, u8(CATEGORIES[train.protection.category])
    data = {
        1: u16(train.brake_percentage),
        2: u16(1 if record.data.freight_brake else 8),
        3: u16(train.length),
        4: u16(train.max_speed / KMH),
        5: category,
    }
    return {
        1: category,
        **({3: number} if (number := text(train.number)) else {}),
        6: data,
        7: _switch(record.powered),
        8: _switch(not record.pzb_isolated),
        9: _switch(not record.lzb_isolated),
        0x0A: _switch(True),
    }


def _state(train: Train) -> Tree:
    view, record = train.protection, train.protection.record
    states = ((1, not record.powered), (2, record.pzb_isolated), (6, view.is_testing))
    states_in_order = (*states, (3, record.pipe_low), (5, True))
    cause = view.cause if view.cause and view.cause.cause != Cause.Sifa else None
    return {
        0x02: u16(next(number for number, holds in states_in_order if holds)),
        0x03: u16(_CAUSES.get(cause.cause, 0) if cause else 0),
        0x04: text(cause.text if cause else " "),
        0x09: u8(2 if cause else view.alert in (Alert.KeyTone, Alert.Warning)),
        0x0C: u8(_picture(record)),
    }


def _picture(record: Protection) -> int:
    pzb, here = record.pzb, record.odometer
    is_yellow = here < pzb.yellow_until
    if here < pzb.hz500_until and pzb.hz500_restrictive:
        return 4
    if here < pzb.restrictive_until and not pzb.start_unseen:
        return 3 if is_yellow else 2
    return int(here < pzb.flashing_until and not is_yellow)


def _lamps(train: Train, time: float) -> Tree:
    lamps, values = train.protection.lamps, {}
    # An older Indusi has one blue lamp, which is named for its own check speed.
    if len(blue := [name for name in lamps if name.isdigit()]) == 1:
        lamps[_CATEGORY_LAMPS[train.protection.category]] = lamps.pop(blue[0])
    lamps["lzb_s"] = max(lamps.get("lzb_s", Lamp.Off), lamps.get("pzb_s", Lamp.Off))
    for name, (older, newer) in _LAMPS.items():
        lamp = lamps.get(name, Lamp.Off)
        values[older], values[newer] = u8(lamp.is_lit(time)), u8(lamp)
    return values


def _lzb(train: Train) -> Tree:
    view, lzb = train.protection, train.protection.record.lzb
    shown = view.values
    values: dict[int, bytes | Tree] = {
        0x0D: u16(6 if view.is_testing else 3 if lzb.overrun else view.is_guided),
        0x21: f32(shown.get("mfa_v_soll", 0.0) * KMH),
        0x22: f32(shown["mfa_v_ziel"] * KMH if "mfa_v_ziel" in shown else _BLANK),
        0x23: f32(math.floor(shown.get("mfa_zielentfernung", _BLANK))),
    }
    if lzb.end_announced:
        values[0x0E] = {1: u8(1 + lzb.end_acknowledged)}
    if lzb.phase in (LzbPhase.FailureAlarm, LzbPhase.FailureSlowing):
        values[0x13] = {1: f32(lzb.failure_speed)}
    return values
