"""What a run leaves behind: the log, the report and the summary."""

import math
from collections.abc import Iterator
from typing import Any

from railsim.mod_runtime import Run
from railsim.sim_core.operations.scoring import JOULES_PER_KWH
from railsim.sim_core.units import KMH
from railsim.sim_core.views.train import Train

LOG_HEADER = (
    "time_s,distance_m,speed_kmh,limit_kmh,supervised_kmh,throttle,effort_kn,"
    "pipe_head_bar,pipe_tail_bar,cylinder_bar,forced_braking\n"
)


def log_row(run: Run) -> str:
    """The player's train now. `supervised_kmh` is empty while nothing supervises it."""
    train = run.player
    vehicles, protection = train.vehicles, train.protection
    supervised = protection.supervised_speed / KMH
    return (
        f"{run.simulation.time:.1f},{train.distance:.3f},{train.speed / KMH:z.3f},"
        f"{train.speed_limit / KMH:.1f},{f'{supervised:.2f}' if math.isfinite(supervised) else ''},"
        f"{train.cab.throttle:z.3f},{train.tractive_effort / 1000:z.2f},"
        f"{vehicles[0].pipe_pressure:.3f},{vehicles[-1].pipe_pressure:.3f},"
        f"{vehicles[0].cylinder_pressure:.3f},{protection.forced_braking:d}\n"
    )


def report_of(run: Run, wall_seconds: float) -> dict[str, Any]:
    """The content of the report file."""
    others = (train for train in run.simulation.trains if train is not run.player)
    return {
        "sim_seconds": round(run.simulation.time, 3),
        "wall_seconds": round(wall_seconds, 6),
        "state_hash": run.simulation.state_hash(),
        "finished": run.finished,
        "success": run.success,
        "score": run.score,
        "deductions": {kind.value: points for kind, points in run.scoring.deductions.items()},
        "messages": [{"time_s": round(said.time, 3), "text": said.text} for said in run.messages],
        "warnings": run.warnings,
        "trains": [_train_report(run, train) for train in (run.player, *others)],
    }


def _train_report(run: Run, train: Train) -> dict[str, Any]:
    return {
        "number": train.number,
        "vehicles": len(train.vehicles),
        "distance_m": round(train.distance, 3),
        "max_speed_kmh": round(train.top_speed / KMH, 3),
        "energy_kwh": round(train.energy / JOULES_PER_KWH, 4),
        "forced_brakings": train.protection.forced_brakings,
        "forced_braking_causes": [cause.text for cause in train.protection.causes],
        "signals_passed_at_stop": train.signals_passed_at_stop,
        "collisions": train.collisions,
        "stops": [
            {"name": stop.name, "error_m": round(stop.error, 2), "delay_s": round(stop.delay, 1)}
            for stop in run.scoring.stops_of(train)
        ],
    }


def summary(run: Run, report: dict[str, Any], ending: str) -> Iterator[str]:
    """A few lines for a person, from the report."""
    train = report["trains"][0]
    minutes, seconds = divmod(round(report["sim_seconds"]), 60)
    yield f"{run.scenario.name}: {ending}"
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
    yield f"  state hash {report['state_hash']}, computed in {report['wall_seconds']:.2f} s"
