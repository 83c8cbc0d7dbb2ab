"""Times the simulation, in nanoseconds for each vehicle and step of 5 ms.

    hatch run python benchmarks/core.py [--yardstick FILE.json]

Each case runs with its handle at 0.8 and again under the AI, both times with train protection,
interlocking and ticks. The yardstick holds the same cases' cost in the bare core of
Connected Rails as `{"passenger": ns, "freight": ns, "network": ns}`. Exits 1 if a target is missed.
"""

import argparse
import json
import sys
import time
from collections.abc import Callable
from pathlib import Path

from railsim.ai_driver import Drivers, compile_drivers
from railsim.mod_runtime import load_mods
from railsim.sim_core import STEP, Input, Railway, Simulation, VehicleSpec, compile_core
from railsim.track_model import (
    Buffer,
    EdgeSpec,
    Geo,
    GeoPoint,
    Segment,
    TrackPosition,
    build_network,
)

STEP_TARGET_NS = 130
REPEATS = 7


def railway(tracks: int) -> Railway:
    """Tracks with the Musterbahn's curve and gradient, and room behind for a long train."""
    segments = (
        Segment(len=1500.0, k0=0.0, dk=0.0),
        Segment(len=200.0, k0=0.0, dk=1 / 1200 / 200),
        Segment(len=600.0, k0=1 / 1200, dk=0.0),
        Segment(len=200.0, k0=1 / 1200, dk=-1 / 1200 / 200),
        Segment(len=6000.0, k0=0.0, dk=0.0),
    )
    edges = [
        EdgeSpec(
            from_=2 * index,
            to=2 * index + 1,
            start=Geo(
                point=GeoPoint(lat=52 + index / 1000, lon=10.0, height=100.0), heading_deg=90
            ),
            segments=segments,
            grade=((0.0, 0.0), (3000.0, 8.0), (5000.0, 0.0)),
        )
        for index in range(tracks)
    ]
    return Railway(build_network([Buffer()] * (2 * tracks), edges))


def by_levers(simulation: Simulation) -> None:
    for train in simulation.trains:
        train.set_control(Input.Throttle, 0.9)
        for second in range(0, 200, 10):
            simulation.schedule_control(second, train, Input.Sifa, 1)
            simulation.schedule_control(second + 0.5, train, Input.Sifa, 0)


def by_ai(simulation: Simulation) -> None:
    drivers = Drivers()
    simulation.controllers.append(drivers)
    for train in simulation.trains:
        drivers.assign(train)


def measure(
    vehicles: list[VehicleSpec], trains: int, seconds: float, drive: Callable[[Simulation], None]
) -> float:
    """The best of several runs, since other work on the machine only ever adds time."""
    line, best = railway(trains), float("inf")
    for _ in range(REPEATS):
        simulation = Simulation(line)
        for index in range(trains):
            simulation.add_train(vehicles, TrackPosition(index, 700.0), speed=10.0)
        drive(simulation)
        simulation.advance(1)
        began = time.perf_counter()
        simulation.advance(seconds)
        best = min(best, time.perf_counter() - began)
        if any(train.speed < 10 or train.protection.forced_brakings for train in simulation.trains):
            raise RuntimeError("a train was held up, so this would not time moving trains")
    return best * 1e9 / (seconds / STEP * len(vehicles) * trains)


def main() -> int:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("--yardstick", type=Path, metavar="FILE.json")
    path = parser.parse_args().yardstick
    yardstick = json.loads(path.read_text()) if path else {}
    mods = load_mods([])
    loco, coach, wagon = (mods.vehicle(f"builtin:{name}") for name in ("br101", "coach", "eaos"))
    compile_core()
    compile_drivers()

    missed = False
    print("| Case | Levers, ns | AI, ns | Connected Rails, ns |\n|---|--:|--:|--:|")
    for case, vehicles, trains, seconds in (
        ("passenger", [loco] + [coach] * 5, 1, 120),
        ("freight", [loco] + [wagon] * 40, 1, 120),
        ("network", [loco] + [coach] * 9, 100, 10),
    ):
        step, run = (measure(vehicles, trains, seconds, drive) for drive in (by_levers, by_ai))
        print(f"| {case} | {step:.0f} | {run:.0f} | {yardstick.get(case, '')} |")
        missed = missed or step > STEP_TARGET_NS
    return int(missed)


if __name__ == "__main__":
    sys.exit(main())
