"""The sound table of a powered vehicle that brings none."""

import math
from collections.abc import Iterator

from railsim.sim_core import Input, VehicleSpec
from railsim.sim_core.vehicle.drive import DriveMode, Steam, SteamLoco
from railsim.sim_core.vehicle.sound import (
    ControlQuantity,
    Every,
    Loop,
    Quantity,
    Sound,
    SoundCurve,
)

_Point = tuple[float, float]
_CLICKING = (Input.Throttle, Input.BrakeValve, Input.Reverser)


def _by(quantity: Quantity, *points: _Point) -> SoundCurve:
    return SoundCurve(quantity=quantity, points=points)


def _sound(
    synth: str,
    volume: SoundCurve,
    *factors: SoundCurve,
    pitch: SoundCurve | None = None,
    trigger: Loop | Every = Loop(),  # noqa: B008
    positional: bool = True,
) -> Sound:
    return Sound(
        name=synth,
        file=f"synth:{synth}",
        trigger=trigger,
        volume=volume,
        factors=factors,
        pitch=pitch,
        positional=positional,
    )


def _bands(
    synth: str, fades: tuple[float, float, float, float], *factors: SoundCurve
) -> Iterator[Sound]:
    """Three layers over the speed, so that none is stretched far from its own pitch."""
    a, b, c, d = fades
    for band, levels, rates in (
        ("low", [(a, 1), (b, 0)], [(0, 0.6), (b, 1.3)]),
        ("mid", [(a, 0), (b, 1), (c, 1), (d, 0)], [(a, 0.8), (d, 1.9)]),
        ("high", [(c, 0), (d, 1)], [(c, 0.8), (2 * d, 1.6)]),
    ):
        volume, pitch = _by(Quantity.Speed, *levels), _by(Quantity.Speed, *rates)
        yield _sound(f"{synth}-{band}", volume, *factors, pitch=pitch)


def _running() -> Iterator[Sound]:
    loudness = _by(Quantity.Speed, (0, 0), (15, 0.25), (60, 0.6), (160, 0.9))
    roughness = _by(Quantity.Roughness, (0.5, 0.75), (1, 1), (2, 1.4))
    yield from _bands("rolling", (35, 60, 95, 130), loudness, roughness)
    joints = Every(quantity=Quantity.Distance, interval=30.0)
    yield _sound("joint", _by(Quantity.Speed, (0, 0), (60, 0.4)), roughness, trigger=joints)
    yield _sound("air", _by(Quantity.AirFlow, (0.03, 0), (0.4, 0.25), (2, 0.6)))
    yield _sound("compressor", _by(Quantity.Compressor, (0, 0), (1, 0.3)))
    slow = _by(Quantity.Speed, (0, 0), (1.5, 1), (8, 0.7), (20, 0))
    yield _sound("squeal", _by(Quantity.BrakeCylinder, (1, 0), (3.8, 0.08)), slow)
    yield _sound("buzzer", _by(Quantity.Alert, (0, 0), (1, 0.22)), positional=False)
    for control in _CLICKING:
        notch = Every(quantity=ControlQuantity(control), interval=0.0499)
        yield _sound("click", _by(Quantity.Speed, (0, 0.12)), trigger=notch, positional=False)


def _electric() -> Iterator[Sound]:
    effort = _by(Quantity.TractiveEffort, (0, 0), (15, 0.12), (250, 0.5))
    yield from _bands("traction", (40, 70, 130, 180), effort)
    yield _sound("fan", _by(Quantity.MainSwitch, (0, 0), (1, 0.2)))
    level = _by(Quantity.Speed, (0, 0.5))
    for quantity in (Quantity.TapChangerStep, Quantity.MainSwitch):
        yield _sound("contactor", level, trigger=Every(quantity=quantity, interval=1.0))


def _diesel() -> Iterator[Sound]:
    running = _by(Quantity.EngineRpm, (0, 0), (300, 0.6), (1500, 1))
    load = _by(Quantity.Throttle, (0, 0.6), (1, 1))
    yield _sound("diesel", running, load, pitch=_by(Quantity.EngineRpm, (0, 0), (2400, 4)))
    turbo = _by(Quantity.EngineRpm, (600, 0), (1500, 0.1))
    yield _sound("traction-high", turbo, load, pitch=_by(Quantity.EngineRpm, (600, 1), (1800, 3)))


def _steam(loco: SteamLoco) -> Iterator[Sound]:
    # Each cylinder exhausts twice in a turn of the wheels.
    beat = math.pi * loco.wheel_diameter / (2 * loco.cylinders)
    blast = _by(Quantity.TractiveEffort, (0, 0.04), (20, 0.5), (150, 1))
    pitch, beats = (
        _by(Quantity.Speed, (0, 0.8), (80, 1.5)),
        Every(quantity=Quantity.Distance, interval=beat),
    )
    yield _sound("chuff", blast, pitch=pitch, trigger=beats)
    yield _sound("air", _by(Quantity.Speed, (0, 0.05)), pitch=_by(Quantity.Speed, (0, 0.6)))


def default_sounds(spec: VehicleSpec) -> tuple[Sound, ...]:
    """Empty for a hauled vehicle."""
    drives = spec.fitted_drives
    if not drives:
        return ()
    sounds, modes = [*_running()], {drive.mode for drive in drives}
    sounds += _electric() if DriveMode.Electric in modes else ()
    sounds += _diesel() if DriveMode.Diesel in modes else ()
    engine = drives[0].traction
    sounds += _steam(engine.loco) if isinstance(engine, Steam) else ()
    call = "whistle" if isinstance(engine, Steam) else "horn"
    return (*sounds, _sound(call, _by(Quantity.Horn, (0, 0), (1, 1))))
