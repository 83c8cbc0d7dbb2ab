"""The results of a run as plain data."""

from typing import TYPE_CHECKING, Any

from railsim.sim_core import KMH, Train
from railsim.sim_core.operations.scoring import JOULES_PER_KWH

if TYPE_CHECKING:
    from railsim.mod_runtime.run import Run


def report_of(run: "Run") -> dict[str, Any]:
    others = (train for train in run.simulation.trains if train is not run.player)
    return {
        "sim_seconds": round(run.simulation.time, 3),
        "state_hash": run.simulation.state_hash(),
        "finished": run.finished,
        "success": run.success,
        "score": run.score,
        "deductions": {kind.value: points for kind, points in run.scoring.deductions.items()},
        "messages": [{"time_s": round(said.time, 3), "text": said.text} for said in run.messages],
        "warnings": run.warnings,
        "trains": [_train_report(run, train) for train in (run.player, *others)],
    }


def _train_report(run: "Run", train: Train) -> dict[str, Any]:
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
