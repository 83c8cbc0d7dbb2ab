"""Drives the test cases of TrainRuns.jl with railsim's core and compares the running times.

    hatch run python tools/running_times.py FOLDER

FOLDER holds `trains/` and `paths/` in the railtoolkit schema 2022.05, and the published results
under `expected/running_time/`.
"""

import argparse
import math
from bisect import bisect_right
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean
from typing import Any

import yaml

from railsim.sim_core import KMH, TICK, Input, Railway, Simulation, Train, VehicleSpec
from railsim.sim_core.vehicle.brake import Brake, Friction
from railsim.sim_core.vehicle.drive import CurveDrive
from railsim.sim_core.vehicle.spec import Coupler, Davis
from railsim.track_model import (
    Buffer,
    EdgeSpec,
    Geo,
    GeoPoint,
    Segment,
    TrackPosition,
    build_network,
)

TRAINS = ("freight", "longdistance")
PATHS = ("const", "slope", "speed", "realworld")
RUN_IN = 300.0  # m of track before the start, for the train to stand on

_PER_MILLE_OF_A_TONNE = 9.80665  # N
_BRAKE_FORCE = 600e3  # N; the rule's constant deceleration is made by an ideal dynamic brake
_COUPLER = Coupler(
    slack=0.0, draw_stiffness=2e7, buffer_stiffness=2e7, damping=4e5, breaking_force=math.inf
)
_AIR_BRAKE = Brake(
    kind=Friction.Disc, brake_weight=0, max_force=0, max_cylinder=3.8, cylinder_to_reservoir=0.3
)


@dataclass(frozen=True)
class Stock:
    vehicles: list[VehicleSpec]
    top_speed: float
    deceleration: float


def _davis(constant: float, linear: float, quadratic: float, headwind_kmh: float) -> Davis:
    """From constant + linear·(V/100) + quadratic·((V + headwind)/100)², each in t·‰."""
    per_speed, wind = 1 / (100 * KMH), headwind_kmh / 100
    return Davis(
        a=_PER_MILLE_OF_A_TONNE * (constant + quadratic * wind**2),
        b=_PER_MILLE_OF_A_TONNE * (linear + 2 * quadratic * wind) * per_speed,
        c=_PER_MILLE_OF_A_TONNE * quadratic * per_speed**2,
    )


def read_stock(path: Path) -> Stock:
    data = yaml.safe_load(path.read_text(encoding="utf-8"))
    by_id = {vehicle["id"]: vehicle for vehicle in data["vehicles"]}
    unit, *wagons = formation = [by_id[name] for name in data["trains"][0]["formation"]]
    rotating = fmean(
        [each["rotation_mass"] for each in formation], [each["mass"] for each in formation]
    )
    freight = wagons[0]["vehicle_type"] == "freight"

    def spec(vehicle: dict[str, Any], tonnes: float, davis: Davis, **keys: Any) -> VehicleSpec:
        return VehicleSpec(
            name=vehicle["name"],
            length=vehicle["length"],
            mass_empty=tonnes * 1000,
            rotating_mass_factor=rotating - 1,
            davis=davis,
            brake=_AIR_BRAKE,
            coupler=_COUPLER,
            **keys,
        )

    drive = CurveDrive(
        force=tuple(map(tuple, unit["tractive_effort"])),
        brake=((0.0, _BRAKE_FORCE),),
        v_max=math.inf,
        ramp_time=0.0,
    )
    constant = unit["base_resistance"] * unit["mass_traction"]
    constant += unit.get("rolling_resistance", 0) * (unit["mass"] - unit["mass_traction"])
    davis = _davis(constant, 0, unit["air_resistance"] * unit["mass"], 15)
    vehicles = [spec(unit, unit["mass"], davis, traction=drive)]
    for wagon in wagons:
        tonnes = wagon["mass"] + wagon["load_limit"]
        constant, linear, quadratic = (
            tonnes * fmean(each.get(f"{part}_resistance", 0) for each in wagons)
            for part in ("base", "rolling", "air")
        )
        davis = _davis(constant, 0 if freight else linear, quadratic, 0 if freight else 15)
        vehicles.append(spec(wagon, tonnes, davis))
    top_speed = min(each["speed_limit"] for each in formation) * KMH
    return Stock(vehicles, top_speed, -unit.get("a_braking", -0.225 if freight else -0.375))


def read_sections(path: Path) -> list[tuple[float, float, float]]:
    """Start on our track, limit in km/h and gradient in ‰; the last row marks the end."""
    rows = yaml.safe_load(path.read_text(encoding="utf-8"))["paths"][0]["characteristic_sections"]
    return [(start - rows[0][0] + RUN_IN, limit, grade) for start, limit, grade in rows]


def place(stock: Stock, sections: list[tuple[float, float, float]]) -> tuple[Simulation, Train]:
    """At the start, with the brake released."""
    edge = EdgeSpec(
        from_=0,
        to=1,
        start=Geo(point=GeoPoint(lat=51.0, lon=14.0, height=200.0), heading_deg=90.0),
        segments=(Segment(len=sections[-1][0] + RUN_IN, k0=0.0, dk=0.0),),
        speed=tuple((start, limit) for start, limit, _ in sections[:-1]),
        grade=tuple((start, grade) for start, _, grade in sections[:-1]),
    )
    simulation = Simulation(Railway(build_network([Buffer(), Buffer()], [edge])))
    simulation.unlimited_adhesion = True
    return simulation, simulation.add_train(stock.vehicles, TrackPosition(0, RUN_IN), speed=1e-9)


def running_time(stock: Stock, sections: list[tuple[float, float, float]]) -> float:
    """Full effort up to the limit, hold it, and brake at a constant rate for each lower one."""
    simulation, train = place(stock, sections)
    starts = [start for start, _, _ in sections]
    # The square of the highest speed at each start from which all later limits can be met.
    entry = [0.0] * len(sections)
    for index in reversed(range(len(sections) - 1)):
        braking = 2 * stock.deceleration * (starts[index + 1] - starts[index])
        entry[index] = min((sections[index][1] * KMH) ** 2, entry[index + 1] + braking)
    locomotive = train.vehicles[0]
    drive = locomotive.drives[0]
    inertia = train.mass * (1 + locomotive.spec.rotating_mass_factor)

    handle, last_speed = 1.0, 0.0
    while train.front.s < starts[-1] - 0.01:
        speed, s = train.speed, train.front.s
        ahead = bisect_right(starts, s)
        room = max(starts[ahead] - s - speed * TICK, 0.0)
        on_curve = math.sqrt(entry[ahead] + 2 * stock.deceleration * room)
        target = min(on_curve, train.speed_limit, stock.top_speed)
        # Whatever drag and gradient took in the last tick, they take in the next.
        drag = locomotive.tractive_effort - inertia * (speed - last_speed) / TICK
        force = inertia * max((target - speed) / TICK, -1.2 * stock.deceleration) + drag
        available = drive.force / handle if handle > 0 and drive.force else _BRAKE_FORCE
        handle = min(force / available, 1.0) if force > 0 else max(force / _BRAKE_FORCE, -1.0)
        train.set_control(Input.Throttle, (handle + 1) / 2)
        last_speed = speed
        simulation.advance(TICK)
        if room == 0 and ahead == len(starts) - 1 and train.speed < 0.01:
            break
    return simulation.time


def compare(folder: Path, train: str, path: str) -> tuple[float, float]:
    """The published running time and ours, in seconds."""
    published = (
        (folder / "expected" / "running_time" / f"{train}_{path}.csv").read_text().split()[-1]
    )
    stock = read_stock(folder / "trains" / f"{train}.yaml")
    return float(published), running_time(stock, read_sections(folder / "paths" / f"{path}.yaml"))


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("folder", type=Path)
    folder = parser.parse_args().folder
    print("| Train | Path | Published, s | railsim, s | Difference |\n|---|---|--:|--:|--:|")
    for train in TRAINS:
        for path in PATHS:
            published, ours = compare(folder, train, path)
            percent = 100 * (ours / published - 1)
            print(f"| {train} | {path} | {published:.1f} | {ours:.1f} | {percent:+.2f} % |")


if __name__ == "__main__":
    main()
