"""The values that the parts of the occupied cab follow."""

import math

from railsim.sim_core import KMH, Input, Train
from railsim.sim_core.vehicle.model import CabControl

_DEFAULT_DIAL_KMH = 160.0
# Share of a cycle in which the wiper moves, and the cycle in seconds: interval, slow, fast.
_WIPING = ((1 / 3, 5.0), (1.0, 1 / 0.45), (1.0, 1 / 0.8))
CONTROL = "control:"


def control_source(control: CabControl) -> str:
    moved = control.input if isinstance(control.input, Input) else control.input.input
    return f"{CONTROL}{moved.name}"


def wiper_sweep(mode: int, time: float) -> float:
    if not mode:
        return 0.0
    share, period = _WIPING[mode - 1]
    return (1 - math.cos(math.tau * min(time % period / period / share, 1.0))) / 2


class Desk:
    """Read once a frame."""

    def __init__(self, train: Train, time: float) -> None:
        self._train = train
        cab, vehicle, protection = train.cab, train.cab_vehicle, train.protection
        dial = vehicle.spec.v_max or _DEFAULT_DIAL_KMH
        self._numbers = numbers = protection.values
        shares = {
            "speed": abs(vehicle.speed) / KMH / dial,
            "brake_pipe": vehicle.pipe_pressure / 6,
            "cylinder": vehicle.automatic_pressure / 6,
            "main_reservoir": vehicle.main_reservoir_pressure / 12,
        }
        for name, scale in (
            ("mfa_v_soll", dial),
            ("mfa_v_ziel", dial),
            ("mfa_zielentfernung", 4000),
        ):
            if name in numbers:
                shares[name] = numbers[name] / scale
        heading = math.copysign(1, vehicle.speed or cab.reverser * train.cab_direction)
        self._values: dict[str, float] = {
            **{f"gauge:{name}": value for name, value in numbers.items()},
            **{f"gauge:{name}": min(max(share, 0.0), 1.0) for name, share in shares.items()},
            **{f"lamp:{name}": lamp.is_lit(time) for name, lamp in protection.lamps.items()},
            "gauge:tractive_effort": min(max(heading * vehicle.tractive_effort / 400e3, -1.0), 1.0),
            "lamp:main_switch": vehicle.main_switch,
            "lamp:sanding": vehicle.sanding,
            "switch:throttle": cab.throttle,
            "switch:reverser": cab.reverser,
            "switch:direct_brake": cab.direct_brake,
            "switch:cab_light": cab.cab_light,
            "switch:instrument_light": cab.instrument_light,
            "wiper": wiper_sweep(cab.wipers, time),
        }

    def value(self, source: str) -> float:
        """NaN for a function that means nothing here."""
        if (value := self._values.get(source)) is not None:
            return value
        if source.startswith(CONTROL):
            name = source.removeprefix(CONTROL)
            return self._train.control(Input[name]) if name in Input.__members__ else math.nan
        if source.startswith("digit:"):
            indicator, _, rest = source.removeprefix("digit:").partition(":")
            place, _, figure = rest.partition("=")
            return float(digit_at(self._numbers.get(indicator), place) == figure)
        return math.nan


def digit_at(value: float | None, place: str) -> str:
    """Blank for a leading zero or an absent value. Place 0 is the ones."""
    if value is None or not place.isdecimal() or not math.isfinite(value):
        return ""
    figures = str(round(abs(value)))[::-1]
    return figures[int(place)] if int(place) < len(figures) else ""
