"""The values that a screen's script or page is given."""

import math
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any, Final

from railsim.sim_core import KMH, Input, Train
from railsim.sim_core.protection.indicators import Lamp

if TYPE_CHECKING:
    from railsim.mod_runtime.run import Run

SOFTKEYS: Final = tuple(Input(Input.Display0 + number) for number in range(8))
Fields = dict[str, float | bool | str]


def desk_readings(train: Train) -> dict[str, Any]:
    """Those that `update`, `display` and a page all have."""
    cab, first = train.cab, train.vehicles[0]
    return {
        "v_kmh": train.speed / KMH,
        "speed_limit_kmh": round(first.line_speed / KMH, 9),
        "throttle": cab.throttle,
        "reverser": int(cab.reverser),
        "afb": bool(cab.afb),
        "afb_target": cab.afb_target * train.cab_vehicle.spec.dial_speed_kmh,
        "brake_pipe": first.pipe_pressure,
        "line_voltage": first.line_voltage,
        "tractive_effort": first.tractive_effort,
    }


def screen_readings(train: Train) -> dict[str, Any]:
    """As the context of a script's `display`, less the time and the screen."""
    first, protection = train.vehicles[0], train.protection
    return desk_readings(train) | {
        "brake_cylinder": first.automatic_pressure,
        "main_reservoir": first.main_reservoir_pressure,
        "buttons": [bool(train.control(key)) for key in SOFTKEYS],
        "lamp": {name: lamp != Lamp.Off for name, lamp in protection.lamps.items()},
        "value": train.indicator_values,
    }


def page_fields(run: "Run", train: Train) -> Fields:
    """`screen_readings` with flat keys, and the time of day."""
    readings = screen_readings(train)
    fields: Fields = {
        key: float(value) for key, value in readings.items() if not isinstance(value, dict | list)
    }
    for group in ("lamp", "value"):
        fields |= {f"{group}.{name}": value for name, value in readings[group].items()}
    time, start = run.simulation.time, run.started
    fields |= {f"lit.{name}": lamp.is_lit(time) for name, lamp in train.protection.lamps.items()}
    fields["time"] = 3600 * start.hour + 60 * start.minute + start.second + time
    return fields


def machine_fields(train: Train) -> Fields:
    """What changes slowly, so it need not be read for every tick."""
    return dict(_machine(train))


def _machine(train: Train) -> Iterator[tuple[str, float | bool | str]]:
    vehicles, cab = train.vehicles, train.cab
    powered = next((one for one in (train.cab_vehicle, *vehicles) if one.drives), vehicles[0])
    yield "train.number", train.number
    yield "train.vehicles", len(vehicles)
    yield "train.length_m", train.length
    yield "train.mass_t", train.mass / 1000
    yield "train.brake_percentage", train.brake_percentage
    yield "train.max_kmh", train.max_speed / KMH if math.isfinite(train.max_speed) else 0
    yield "train.category", train.protection.category.name
    yield "train.doors_unlocked", train.doors_unlocked
    yield "train.tail_pipe", vehicles[-1].pipe_pressure
    yield "train.energy_kwh", train.energy / 3.6e6
    yield "train.recovered_kwh", train.recovered_energy / 3.6e6
    yield "machine.block", train.traction_block.name.rstrip("_")
    yield "machine.pantograph", powered.pantograph
    yield "machine.main_switch", powered.main_switch
    yield "machine.compressor", powered.compressor
    yield "machine.parking_brake", bool(cab.parking_brake)
    yield "machine.sanding", powered.sanding
    yield "machine.slipping", powered.slip != 0
    yield "machine.battery_volts", powered.battery_voltage
    for drive in powered.drives[:1]:
        yield "machine.temperature_c", drive.temperature
        yield "machine.engine_rpm", drive.engine_rpm * drive.has_engine
