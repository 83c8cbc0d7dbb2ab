"""What a run leaves behind: the log, the report and the summary."""

import math
from collections import Counter
from collections.abc import Iterator
from typing import Any

from railsim.mod_runtime import Run
from railsim.mod_runtime.logs import LOG_COLUMNS, log_values

LOG_HEADER = ",".join(LOG_COLUMNS) + "\n"
_DECIMALS = (1, 3, 3, 1, 2, 3, 2, 3, 3, 3, 0)


def log_row(run: Run) -> str:
    """The player's train now. `supervised_kmh` is empty while nothing supervises it."""
    values = zip(log_values(run.simulation.time, run.player), _DECIMALS, strict=True)
    return ",".join("" if math.isnan(value) else f"{value:z.{n}f}" for value, n in values) + "\n"


def report_of(run: Run, wall_seconds: float) -> dict[str, Any]:
    """The content of the report file."""
    return {"wall_seconds": round(wall_seconds, 6), **run.report()}


def summary(run: Run, report: dict[str, Any], ending: str) -> Iterator[str]:
    """A few lines for a person, from the report."""
    yield f"{run.name}: {ending}"
    if run.is_driving or not run.is_whole_day:
        yield from _players_train(run, report)
    if report["services"]:
        yield from _services(report["services"])
    yield from (f"  stall: {stall['text']}" for stall in report["stalls"])
    yield f"  state hash {report['state_hash']}, computed in {report['wall_seconds']:.2f} s"


def _services(services: list[dict[str, Any]]) -> Iterator[str]:
    states = Counter(service["state"] for service in services)
    yield f"  services: {', '.join(f'{count} {state}' for state, count in sorted(states.items()))}"
    if stops := [stop for service in services for stop in service["stops"]]:
        delays = [stop["delay_s"] for stop in stops]
        yield (
            f"  {len(stops)} stops within {max(abs(stop['error_m']) for stop in stops):.1f} m, "
            f"with delays from {min(delays):+.0f} to {max(delays):+.0f} s"
        )
    counts = ("forced_brakings", "signals_passed_at_stop", "collisions")
    totals = (f"{key.replace('_', ' ')} {sum(each[key] for each in services)}" for key in counts)
    yield f"  in all services: {', '.join(totals)}"


def _players_train(run: Run, report: dict[str, Any]) -> Iterator[str]:
    train = report["trains"][0]
    minutes, seconds = divmod(round(report["sim_seconds"]), 60)
    yield (
        f"  {train['number'] or run.player.vehicles[0].spec.name}: "
        f"{train['distance_m'] / 1000:.2f} km in {minutes}:{seconds:02d} min, "
        f"top speed {train['max_speed_kmh']:.0f} km/h, {train['energy_kwh']:.1f} kWh"
    )
    for stop in train["stops"]:
        yield (
            f"  stop at {stop['name']}: "
            f"{abs(stop['error_m']):.1f} m {'over' if stop['error_m'] > 0 else 'short'}, "
            f"{abs(stop['delay_s']):.0f} s {'late' if stop['delay_s'] > 0 else 'early'}"
        )
    yield from (f"  forced braking: {cause}" for cause in train["forced_braking_causes"])
    yield (
        f"  forced brakings {train['forced_brakings']}, "
        f"signals passed at stop {train['signals_passed_at_stop']}, "
        f"collisions {train['collisions']}, score {report['score']}"
    )
