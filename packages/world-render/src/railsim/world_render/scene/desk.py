"""The values that the parts of the occupied cab follow."""

import math
from collections.abc import Callable, Sequence

import numpy as np

from railsim.sim_core import KMH, Input, Train, Vehicle
from railsim.sim_core.controls import TRAVELS
from railsim.sim_core.vehicle.model import CabControl
from railsim.sim_core.views.vehicle import SLIPPING
from railsim.world_coords import Floats

# Share of a cycle in which the wiper moves, and the cycle in seconds: interval, slow, fast.
_WIPING = ((1 / 3, 5.0), (1.0, 1 / 0.45), (1.0, 1 / 0.8))
_CAB_ONLY = ("lamp:", "digit:", "switch:cab_light", "switch:instrument_light")
CONTROL = "control:"
_Reader = Callable[[Train, Vehicle], float]


def control_source(control: CabControl) -> str:
    moved = control.input if isinstance(control.input, Input) else control.input.input
    return f"{CONTROL}{moved.name}"


def wiper_sweep(mode: int, time: float) -> float:
    if not mode:
        return 0.0
    share, period = _WIPING[mode - 1]
    return (1 - math.cos(math.tau * min(time % period / period / share, 1.0))) / 2


def _share(value: float, low: float = 0.0) -> float:
    return min(max(value, low), 1.0)


def _effort(train: Train, vehicle: Vehicle) -> float:
    heading = math.copysign(1, vehicle.speed or train.cab.reverser * train.cab_direction)
    return _share(heading * vehicle.tractive_effort / 400e3, -1.0)


def _of_the_boiler(gauge: str, scale: float = 1.0) -> _Reader:
    def read(_: Train, vehicle: Vehicle) -> float:
        boiler = next(filter(None, (drive.boiler for drive in vehicle.drives)), None)
        return _share(getattr(boiler, gauge) / scale) if boiler else math.nan

    return read


def _engine_speed(_: Train, vehicle: Vehicle) -> float:
    return _share(max((drive.engine_rpm for drive in vehicle.drives), default=0.0) / 2500)


_READERS: dict[str, _Reader] = {
    "gauge:speed": lambda _, own: _share(abs(own.speed) / KMH / own.spec.dial_speed_kmh),
    "gauge:brake_pipe": lambda _, own: _share(own.pipe_pressure / 6),
    "gauge:cylinder": lambda _, own: _share(own.automatic_pressure / 6),
    "gauge:main_reservoir": lambda _, own: _share(own.main_reservoir_pressure / 12),
    "gauge:tractive_effort": _effort,
    "gauge:line_voltage": lambda _, own: _share(own.line_voltage * (own.pantograph >= 1) / 30e3),
    "gauge:engine_rpm": _engine_speed,
    "gauge:boiler_pressure": _of_the_boiler("pressure", 20),
    "gauge:water_glass": _of_the_boiler("water_glass"),
    "gauge:fire": _of_the_boiler("fire"),
    "lamp:main_switch": lambda _, own: own.main_switch,
    "lamp:sanding": lambda _, own: own.sanding,
    "lamp:compressor": lambda _, own: own.compressor,
    "lamp:parking_brake": lambda _, own: own.parking_brake > 0.5 and own.battery,
    "lamp:slip": lambda _, own: abs(own.slip) > SLIPPING,
    "lamp:doors": lambda train, _: train.doors_unlocked,
    "switch:throttle": lambda train, _: train.cab.throttle,
    "switch:reverser": lambda train, _: train.cab.reverser,
    "switch:direct_brake": lambda train, _: train.cab.direct_brake,
    "switch:cab_light": lambda train, _: train.cab.cab_light,
    "switch:instrument_light": lambda train, _: train.cab.instrument_light,
}


class Desk:
    """Reads the `sources` of a rig. They are sorted out once, since a cab has hundreds."""

    def __init__(self, sources: Sequence[str]) -> None:
        self.unoccupied = np.array([0.0 if s.startswith(_CAB_ONLY) else np.nan for s in sources])
        """Lamps, lights and figures are dark, and all else is as modelled."""
        self.column = column = {source: number for number, source in enumerate(sources)}
        self._blank = [0.0 if source.startswith("digit:") else math.nan for source in sources]
        self._readers = [(column[name], read) for name, read in _READERS.items() if name in column]
        self._controls = [
            (column[source], travel.field, travel.low, travel.high - travel.low)
            for control, travel in TRAVELS.items()
            if (source := f"{CONTROL}{control.name}") in column
        ]
        self._lamps, self._gauges = _named(column, "lamp:"), _named(column, "gauge:")
        self._digits: dict[tuple[str, str], dict[str, int]] = {}
        """For the name and place of a counter, the column of each figure."""
        for source, number in _named(column, "digit:").items():
            counter, _, figure = source.partition("=")
            name, _, place = counter.partition(":")
            self._digits.setdefault((name, place), {})[figure] = number
        self._has_indicators = bool(self._lamps or self._gauges or self._digits)
        has_moving_parts = self._readers or self._controls or "wiper" in column
        self.is_needed = bool(self._has_indicators or has_moving_parts)

    def read(self, train: Train, time: float) -> Floats:
        """NaN for a function that means nothing here."""
        values, cab, vehicle = self._blank.copy(), train.cab, train.cab_vehicle
        for column, field, low, span in self._controls:
            values[column] = (getattr(cab, field) - low) / span
        if self._has_indicators:
            self._indicate(values, train, vehicle, time)
        if "wiper" in self.column:
            values[self.column["wiper"]] = wiper_sweep(cab.wipers, time)
        for column, read in self._readers:
            values[column] = read(train, vehicle)
        return np.array(values, np.float64)

    def _indicate(self, values: list[float], train: Train, vehicle: Vehicle, time: float) -> None:
        numbers, dial = train.indicator_values, vehicle.spec.dial_speed_kmh
        for name, lamp in train.protection.lamps.items():
            if name in self._lamps:
                values[self._lamps[name]] = float(lamp and lamp.is_lit(time))
        scales = {"mfa_v_soll": dial, "mfa_v_ziel": dial, "mfa_zielentfernung": 4000}
        for name in numbers.keys() & self._gauges.keys():
            value = numbers[name]
            values[self._gauges[name]] = _share(value / scales[name]) if name in scales else value
        if self._digits and vehicle.battery:
            own = {"speed": abs(vehicle.speed) / KMH, "afb_target": train.cab.afb_target * dial}
            numbers = numbers | own
        for (name, place), figures in self._digits.items():
            if name in numbers and (figure := digit_at(numbers[name], place)) in figures:
                values[figures[figure]] = 1.0


def _named(columns: dict[str, int], prefix: str) -> dict[str, int]:
    return {name[len(prefix) :]: one for name, one in columns.items() if name.startswith(prefix)}


def digit_at(value: float | None, place: str) -> str:
    """Blank for a leading zero or an absent value. Place 0 is the ones."""
    if value is None or not place.isdecimal() or not math.isfinite(value):
        return ""
    figures = str(round(abs(value)))[::-1]
    return figures[int(place)] if int(place) < len(figures) else ""
