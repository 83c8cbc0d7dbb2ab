"""The results of a run as plain data."""

from collections.abc import Iterable
from datetime import timedelta
from typing import TYPE_CHECKING, Any

from railsim.mod_runtime.notices import stall_notice, worded
from railsim.mod_runtime.services import Services, Turn
from railsim.sim_core import KMH, Train
from railsim.sim_core.operations import StopRecord
from railsim.sim_core.operations.scoring import JOULES_PER_KWH

if TYPE_CHECKING:
    from railsim.mod_runtime.run import Run


def report_of(run: "Run") -> dict[str, Any]:
    others = (train for train in run.simulation.trains if train is not run.player)
    turns = run.services.results() if run.services else []
    return {
        "sim_seconds": round(run.simulation.time, 3),
        "state_hash": run.simulation.state_hash(),
        "finished": run.finished,
        "success": run.success,
        "score": run.score,
        "deductions": {kind.value: points for kind, points in run.scoring.deductions.items()},
        "messages": [{"time_s": round(said.time, 3), "text": said.text} for said in run.messages],
        "warnings": run.warnings,
        "trains": [_train_report(run, train, turns) for train in (run.player, *others)],
        "services": [_service_report(run, run.services, turn) for turn in turns if run.services],
        "stalls": [
            {
                "time_s": round(stall.time, 1),
                "number": stall.number,
                "edge": stall.edge,
                "s_m": round(stall.s, 1),
                "cause": stall.cause.name,
                "text": worded(stall_notice(stall), run.language),
            }
            for stall in run.drivers.stalls
        ],
    }


def _train_report(run: "Run", train: Train, turns: list[Turn]) -> dict[str, Any]:
    stops = [stop for turn in turns if turn.train == train.index for stop in turn.stops]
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
        "stops": _stops(stops or run.scoring.stops_of(train)),
    }


def _service_report(run: "Run", services: Services, turn: Turn) -> dict[str, Any]:
    state = "waiting" if turn.train is None else "running" if turn.arrived is None else "arrived"
    return {
        "service": turn.service,
        "number": services.day.services[turn.service].number,
        "departure": f"{run.started + timedelta(seconds=turn.departure):%H:%M:%S}",
        "departure_delay_s": turn.delay,
        "state": state,
        "train": turn.train,
        **turn.incidents._asdict(),
        "stops": _stops(turn.stops),
    }


def _stops(stops: Iterable[StopRecord]) -> list[dict[str, Any]]:
    return [
        {"name": stop.name, "error_m": round(stop.error, 2), "delay_s": round(stop.delay, 1)}
        for stop in stops
    ]
