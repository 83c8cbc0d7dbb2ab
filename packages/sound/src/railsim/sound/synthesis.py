"""The `synth:` sounds.

A loop is made from a spectrum, and from tones with a whole number of cycles, so it has no seam.
"""

import zlib
from collections.abc import Callable, Sequence
from functools import cache
from typing import Final

import numpy as np
from numpy.typing import NDArray

from railsim.world_coords import Floats

RATE: Final = 48_000
LOOP_SECONDS: Final = 4.0
LOUDNESS: Final = 0.2
"""The root mean square of every loop."""

Samples = NDArray[np.float32]
Chance = np.random.Generator
_PEAK = 0.9


def _times(seconds: float = LOOP_SECONDS) -> Floats:
    return np.arange(round(seconds * RATE)) / RATE


def _noise(chance: Chance, low: float, high: float, seconds: float = LOOP_SECONDS) -> Floats:
    """Pink between two frequencies, with a root mean square of 1."""
    count = round(seconds * RATE)
    hertz = np.fft.rfftfreq(count, 1 / RATE)
    shape = hertz**1.5 / (hertz**2 + low**2) / np.sqrt(1 + (hertz / high) ** 4)
    wave = np.fft.irfft(shape * np.exp(2j * np.pi * chance.random(len(hertz))), count)
    return np.asarray(wave / wave.std())


def _wander(chance: Chance, hertz: float, depth: float) -> Floats:
    """A factor that drifts about 1."""
    return np.asarray(np.maximum(1 + depth * _noise(chance, hertz / 3, hertz), 0.0))


def _tone(chance: Chance, hertz: float, partials: Sequence[float], waver: float = 0.0) -> Floats:
    """`waver` is by how many radians its phase drifts, which takes the sterility out of it."""
    phase = 2 * np.pi * hertz * _times() + waver * _noise(chance, 1.0, 4.0)
    waves = (
        level * np.sin(number * phase + chance.uniform(0, 2 * np.pi))
        for number, level in enumerate(partials, 1)
    )
    return np.asarray(sum(waves))


def _beats(hertz: float, sharpness: float) -> Floats:
    return np.asarray((0.5 - 0.5 * np.cos(2 * np.pi * hertz * _times())) ** sharpness)


def _falling(count: int, power: float) -> list[float]:
    return [number**-power for number in range(1, count + 1)]


def _rolling(low: float, high: float) -> Callable[[Chance], Floats]:
    return lambda chance: _noise(chance, low, high) * _wander(chance, 7.0, 0.13)


def _whine(hertz: float) -> Callable[[Chance], Floats]:
    def make(chance: Chance) -> Floats:
        motor = _tone(chance, hertz, (1.0, 0.5, 0.3, 0.08, 0.14, 0.04, 0.07), waver=0.25)
        return motor * _wander(chance, 3.0, 0.06) + 0.16 * _noise(chance, hertz, 6 * hertz)

    return make


def _diesel(chance: Chance) -> Floats:
    """Twelve cylinders at 600 rpm fire 60 times a second, and no two of them quite alike."""
    orders = np.arange(1, 121)
    weights = np.where(orders % 12 == 0, 1.0, np.where(orders % 6 == 0, 0.4, 0.14))
    firing = (weights * (orders > 3) * orders**-0.6).tolist()
    knock = _noise(chance, 500, 2600) * _beats(60, 3)
    exhaust = _tone(chance, 5.0, firing, waver=0.01) + 0.07 * _noise(chance, 40, 400)
    return np.asarray(exhaust + 0.08 * knock)


def _compressor(chance: Chance) -> Floats:
    body = _tone(chance, 80, (1.0, 0.5, 0.3, 0.15, 0.1)) + 0.35 * _noise(chance, 200, 1800)
    return np.asarray(body * (0.3 + _beats(6, 1.5)))


def _horn(chance: Chance) -> Floats:
    return np.asarray(sum(_tone(chance, hertz, _falling(14, 1.1), 0.08) for hertz in (370, 440)))


def _whistle(chance: Chance) -> Floats:
    return _tone(chance, 660, (1.0, 0.3, 0.22, 0.06), 0.5) + 0.22 * _noise(chance, 700, 5000)


def _rain(chance: Chance) -> Floats:
    drops = _noise(chance, 1200, 7000) * np.abs(_noise(chance, 30, 160)) ** 2
    return np.asarray(_noise(chance, 500, 9000) + 0.4 * drops)


def _blow(seconds: float, attack: float, decay: float) -> Floats:
    """An envelope that ends at zero."""
    time = _times(seconds)
    return np.asarray(-np.expm1(-time / attack) * np.exp(-time / decay) * (1 - time / time[-1]))


def _knock(seconds: float, low: float, high: float, *rings: float) -> Callable[[Chance], Floats]:
    def make(chance: Chance) -> Floats:
        time = _times(seconds)
        ringing = sum(np.sin(2 * np.pi * hertz * time) / n for n, hertz in enumerate(rings, 1))
        thud = _noise(chance, low, high, seconds) * _blow(seconds, 0.0006, seconds / 7)
        return np.asarray(thud + ringing * _blow(seconds, 0.001, seconds / 3.5))

    return make


def _thunder(chance: Chance) -> Floats:
    rumble = _noise(chance, 25, 170, 7.0) * np.abs(_noise(chance, 0.7, 5.0, 7.0))
    crack = _noise(chance, 120, 2200, 7.0) * _blow(7.0, 0.01, 0.3)
    return rumble * _blow(7.0, 0.08, 2.6) + 0.9 * crack


LOOPS: Final[dict[str, Callable[[Chance], Floats]]] = {
    "rolling-low": _rolling(30, 220),
    "rolling-mid": _rolling(90, 900),
    "rolling-high": _rolling(300, 3200),
    "traction-low": _whine(150),
    "traction-mid": _whine(200),
    "traction-high": _whine(600),
    "air": lambda chance: _noise(chance, 2200, 9000),
    "compressor": _compressor,
    "horn": _horn,
    "buzzer": lambda chance: _tone(chance, 800, (1.0, 0.0, 0.3, 0.0, 0.12)),
    "squeal": lambda chance: _tone(chance, 2100, (1.0, 0.2, 0.06), 2.5) * _wander(chance, 5, 0.3),
    "diesel": _diesel,
    "fan": lambda chance: _noise(chance, 120, 1300) + 0.25 * _tone(chance, 100, (1.0, 0.4, 0.3)),
    "whistle": _whistle,
    "rain": _rain,
}
ONE_SHOTS: Final[dict[str, Callable[[Chance], Floats]]] = {
    "joint": _knock(0.14, 60, 900, 72, 190),
    "contactor": _knock(0.09, 400, 4500, 230, 1150),
    "click": _knock(0.03, 1200, 7000, 1900),
    "chuff": lambda chance: _noise(chance, 90, 1500, 0.32) * _blow(0.32, 0.008, 0.085),
    "thunder": _thunder,
}
_OLD_NAMES = {"rolling": "rolling-mid", "traction": "traction-mid"}


@cache
def synthesise(name: str) -> Samples:
    name = _OLD_NAMES.get(name, name)
    wave = (LOOPS | ONE_SHOTS)[name](np.random.default_rng(zlib.crc32(name.encode())))
    if name in ONE_SHOTS:
        return np.asarray(wave * _PEAK / np.abs(wave).max(), np.float32)
    # Rounding off the rare peaks of noise keeps it within range, and cannot be heard.
    wave = np.tanh((wave - wave.mean()) / wave.std() / 4)
    return np.asarray(wave * LOUDNESS / wave.std(), np.float32)
