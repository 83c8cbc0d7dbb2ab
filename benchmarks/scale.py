"""Whole runs of `railsim-run` on signalled lines, from 10 to 1,000 trains and kilometres.

    hatch run python benchmarks/scale.py [--yardstick FILE.json]

The AI drives every train under PZB and Sifa, through automatic blocks of 2 km. The yardstick is
as for `core.py`. Exits 1 if a target is missed.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

from railsim.sim_core import STEP

BLOCK_M = 2000
MOST_MEGABYTES = 400
CASES = {  # of the yardstick: trains, what each hauls, seconds, and times as fast
    "passenger": (1, ("coach", 5), 1200, 1.5),
    "freight": (1, ("eaos", 40), 1200, 2.5),
    "network": (100, ("coach", 9), 120, 3.0),
}


class Result(NamedTuple):
    stepping_s: float
    starting_s: float
    megabytes: float
    state_hash: str


def line_text(tracks: int, blocks: int) -> str:
    nodes, edges, devices, signals = [], [], [], []
    for track in range(tracks):
        nodes += ["Buffer", *["Joint"] * (blocks - 1), "Buffer"]
        for block in range(blocks):
            edge, node = len(edges), track * (blocks + 1) + block
            place = f"(lat: {50 + track / 2e4}, lon: 8.0, height: 100.0)"
            start = f"Geo(point: {place}, heading_deg: 90.0)"
            if block:
                start = f"Continue(edge: {edge - 1})"
            edges.append(
                f"(from: {node}, to: {node + 1}, start: {start}, speed: [(0.0, 120.0)],"
                f" segments: [(len: {BLOCK_M}.0, k0: {(-1) ** block / 9000}, dk: 0.0)],"
                f" grade: [(0.0, {2.0 * (-1) ** block})])"
            )
            if block < blocks - 1:
                distant, main = len(signals), len(signals) + 1
                signals += [
                    f"(kind: Distant, system: HV, device: {len(devices)}, next: Some({main}))",
                    f"(kind: Main, system: HV, device: {len(devices) + 1}, guarded: [{edge + 1}])",
                ]
                devices += [f"(kind: Signal, edge: {edge}, s: {s}.0)" for s in (950, 1950)]
                devices += [
                    f"(kind: Magnet, edge: {edge}, s: {s}.0, payload:"
                    f' "(frequency: Hz{hertz}, signal: Some({signal}), activation: When{when})")'
                    for s, hertz, signal, when in (
                        (950, 1000, distant, "Restrictive"),
                        (1700, 500, main, "Stop"),
                        (1950, 2000, main, "Stop"),
                    )
                ]
    sections = [f"(edges: [{edge}])" for edge in range(len(edges))]
    lists = {"nodes": nodes, "edges": edges, "devices": devices}
    lists |= {"sections": sections, "signals": signals}
    keys = ", ".join(f"{key}: [{', '.join(items)}]" for key, items in lists.items())
    return f'(name: "Scale", electrification: "ac-15kv", {keys})'


def scenario_text(trains: int, blocks: int, hauled: tuple[str, int]) -> str:
    vehicles = f'[(vehicle: "builtin:br101"), (vehicle: "builtin:{hauled[0]}", count: {hauled[1]})]'
    consists = "".join(
        f'(number: "{n}", at: At(edge: EdgeId({n * blocks}), s: 800.0), vehicles: {vehicles},'
        f' timetable: Some("scale:through")),'
        for n in range(trains)
    )
    return f'(name: "Scale", line: Some("scale:line"), consists: [{consists}])'


def measure(
    trains: int, km: int, seconds: int, hauled: tuple[str, int] = ("coach", 9), threads: int = 1
) -> Result:
    """Each train has a track of so many kilometres to itself."""
    blocks = km * 1000 // BLOCK_M
    with tempfile.TemporaryDirectory() as folder:
        for name, text in {
            "mod.ron": '(id: "scale", name: "Scale")',
            "lines/line.ron": line_text(trains, blocks),
            "timetable/through.ron": '(number: "1", stops: [])',
            "scenarios/all.ron": scenario_text(trains, blocks, hauled),
        }.items():
            (file := Path(folder, "scale", name)).parent.mkdir(parents=True, exist_ok=True)
            file.write_text(text, encoding="utf-8")
        report = Path(folder, "report.json")
        command = [sys.executable, "-m", "railsim.app.run", "--scenario", "scale:all"]
        command += ["--mods", folder, "--report", str(report)]
        command += ["--seconds", str(seconds), "--threads", str(threads)]
        began = time.perf_counter()
        process = subprocess.Popen(command, stdout=subprocess.DEVNULL)
        usage = os.wait4(process.pid, 0)[2]
        whole = time.perf_counter() - began
        told = json.loads(report.read_text(encoding="utf-8"))
    if any(one["distance_m"] < 5 * seconds or one["forced_brakings"] for one in told["trains"]):
        raise RuntimeError("a train was held up, so this would not time moving trains")
    stepping = told["wall_seconds"]
    return Result(stepping, whole - stepping, usage.ru_maxrss / 1024, told["state_hash"])


def against_the_original(yardstick: dict[str, float]) -> bool:
    is_met = True
    print("| Case | ns | Connected Rails, ns | Times as fast | Target |\n|---|--:|--:|--:|--:|")
    for case, (trains, hauled, seconds, target) in CASES.items():
        km = 50 if trains == 1 else 6
        best = min(measure(trains, km, seconds, hauled).stepping_s for _ in range(3))
        cost = best * 1e9 / (seconds / STEP * trains * (hauled[1] + 1))
        times = yardstick.get(case, float("nan")) / cost
        print(f"| {case} | {cost:.0f} | {yardstick.get(case, '')} | {times:.1f} | {target} |")
        is_met &= not times < target
    return is_met


def growth() -> bool:
    is_met, seconds, hashes = True, 60, {}
    print(
        "\n| Trains | km each | Threads | Start, s | A minute takes, s | MB |\n" + "|--:" * 6 + "|"
    )
    for trains, km, threads in (
        *((trains, 4, 1) for trains in (10, 100, 1000)),
        (1000, 4, 2),
        *((1, km, 1) for km in (10, 100, 1000)),
    ):
        runs = [measure(trains, km, seconds, threads=threads) for _ in range(3)]
        stepping, starting, megabytes, state = map(min, zip(*runs, strict=True))
        print(
            f"| {trains} | {km} | {threads} | {starting:.1f} | {stepping:.2f} | {megabytes:.0f} |"
        )
        is_met &= stepping < seconds and megabytes < MOST_MEGABYTES
        is_met &= all(one.state_hash == hashes.setdefault((trains, km), state) for one in runs)
    return is_met


if __name__ == "__main__":
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("--yardstick", type=Path, metavar="FILE.json")
    path = parser.parse_args().yardstick
    results = against_the_original(json.loads(path.read_text()) if path else {}), growth()
    sys.exit(not all(results))
