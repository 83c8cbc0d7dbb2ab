"""The command line of `railsim-run`, and its loop."""

import argparse
import json
import sys
import time
from collections.abc import Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import BinaryIO

from tqdm import tqdm

from railsim.ai_driver import compile_drivers, drivers_are_compiled
from railsim.app.options import add_run_options, exit_status, new_parser, non_negative, start_run
from railsim.app.run.ending import Ending
from railsim.app.run.levers import read_levers
from railsim.app.run.results import LOG_HEADER, log_row, report_of, summary
from railsim.content import atomic_writer
from railsim.mod_runtime import Run
from railsim.schema import InputError
from railsim.sim_core.simulation import compile_core, core_is_compiled
from railsim.sim_core.units import STEP, STEPS_PER_TICK

_STEPS_PER_SECOND = round(1 / STEP)
_LONGEST_RUN = 1e9


def main(argv: Sequence[str] | None = None) -> int:
    """Run `railsim-run` with these arguments, and return its exit status."""
    parser = new_parser(
        "railsim-run",
        "Run the simulation with no window, as fast as it goes. "
        "The AI drives the player's train unless --levers is given.",
    )
    add_run_options(parser)
    driving = parser.add_argument_group("driving and results")
    driving.add_argument(
        "--levers", type=Path, metavar="FILE.csv", help="drive by rows of time_s,control,value"
    )
    driving.add_argument(
        "--seconds", type=non_negative, metavar="S", help="simulate exactly so long"
    )
    driving.add_argument("--report", type=Path, metavar="FILE.json", help="write the results")
    driving.add_argument("--log", type=Path, metavar="FILE.csv", help="write ten rows a second")
    arguments = parser.parse_args(argv)
    return exit_status(parser.prog, lambda: _work(arguments))


def _work(arguments: argparse.Namespace) -> None:
    _refuse_overwriting(arguments)
    levers = read_levers(arguments.levers) if arguments.levers else None
    run = start_run(arguments, autopilot=levers is None)
    for lever in levers or ():
        run.simulation.schedule_control(lever.time, run.player, lever.control, lever.position)
    last_lever = None if levers is None else max((lever.time for lever in levers), default=0.0)

    # The files are opened first, so that a wrong path does not cost a whole run.
    with ExitStack() as files:
        log, report_file = (
            files.enter_context(atomic_writer(path)) if path else None
            for path in (arguments.log, arguments.report)
        )
        told = _tell(run.warnings)
        _compile()
        ending, wall_seconds = _drive(run, arguments.seconds, Ending(run, last_lever), log)
        _tell([warning for warning in run.warnings if warning not in told])
        report = report_of(run, wall_seconds)
        if report_file:
            text = json.dumps(report, indent=2, ensure_ascii=False) + "\n"
            report_file.write(text.encode(errors="replace"))
    print(*summary(run, report, ending), sep="\n")


def _refuse_overwriting(arguments: argparse.Namespace) -> None:
    named = {flag: getattr(arguments, flag) for flag in ("levers", "scenario", "line", "loco")}
    named |= {f"consist {source}": source for source, _ in arguments.consist or ()}
    taken = {Path(path).resolve(): flag for flag, path in named.items() if path}
    for flag in ("log", "report"):
        path = getattr(arguments, flag)
        is_stream = path and path.exists() and not path.is_file()
        if path and not is_stream and (other := taken.setdefault(path.resolve(), flag)) != flag:
            raise InputError(f"{path}: --{flag} would overwrite the file of --{other}")


def _tell(warnings: list[str]) -> set[str]:
    for warning in warnings:
        print(f"warning: {warning}", file=sys.stderr)
    return set(warnings)


def _compile() -> None:
    if not (core_is_compiled() and drivers_are_compiled()):
        print("Compiling the simulation, once. This takes about a minute.", file=sys.stderr)
    compile_core()
    compile_drivers()


def _drive(
    run: Run, seconds: float | None, ending: Ending, log: BinaryIO | None
) -> tuple[str, float]:
    """Why it ended, and the time spent in steps and ticks."""
    simulation, runner = run.simulation, run.runner
    last_step = round(min(_LONGEST_RUN if seconds is None else seconds, _LONGEST_RUN) / STEP)
    # A scenario ends at a tick, so the loop goes tick by tick where it has to notice that.
    stride = STEPS_PER_TICK if log or seconds is None else _STEPS_PER_SECOND
    step, wall_seconds, reason = 0, 0.0, ""
    if log:
        log.write((LOG_HEADER + log_row(run)).encode())
    with tqdm(total=seconds, unit=" sim s", disable=None, leave=False, delay=0.5) as progress:
        while step < last_step and not reason:
            steps = min(stride, last_step - step)
            began = time.perf_counter()
            simulation.advance_steps(steps)
            wall_seconds += time.perf_counter() - began
            step += steps
            if log and step % STEPS_PER_TICK == 0:
                log.write(log_row(run).encode())
            if step % _STEPS_PER_SECOND == 0:
                progress.update()
                reason = ending.reason() if seconds is None else ""
            if seconds is None and runner.outcome:
                break
    if outcome := run.outcome:
        reason = f"{'success' if outcome.success else 'failure'}. {outcome.reason}"
    return reason or f"stopped after {simulation.time:g} s", wall_seconds
