"""The command line of `railsim-run`."""

import argparse
import json
import sys
import time
from collections.abc import Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import Any, BinaryIO

from tqdm import tqdm

from railsim.ai_driver import compile_drivers, drivers_are_compiled
from railsim.app.notices import compiling_notice, tell_first_warnings, tell_new_warnings
from railsim.app.options import add_run_options, exit_status, new_parser, non_negative, start_run
from railsim.app.run.levers import read_levers
from railsim.app.run.results import LOG_HEADER, log_row, report_of, summary
from railsim.app.run.seeds import add_seed_options, check_seed_options, run_seeds
from railsim.content import atomic_writer
from railsim.content.crashes import keeping_a_replay
from railsim.content.figures import format_of
from railsim.i18n import translate
from railsim.jit import start_without_blas
from railsim.mod_runtime import PathLog, Run, TrainLog, plot_paths, plot_speed
from railsim.mod_runtime.ending import Ending
from railsim.schema import InputError
from railsim.schema.file_names import on_disk, readable
from railsim.sim_core import STEP, compile_core, core_is_compiled

_INPUTS = ("levers", "scenario", "day", "line", "loco", "load", "replay")
_OUTPUTS = ("log", "report", "plot", "save", "record")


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
    for flag, name, text in (
        ("--report", "FILE.json", "write the results"),
        ("--log", "FILE.csv", "write ten rows a second"),
        ("--plot", "FILE.png", "draw speed over distance; for a whole day, distance over time"),
        ("--save", "FILE", "save the run as it stands at the end"),
        ("--record", "FILE", "write a replay of it"),
    ):
        driving.add_argument(flag, type=Path, metavar=name, help=text)
    add_seed_options(parser)
    arguments = parser.parse_args(argv)
    check_seed_options(parser, arguments)
    if arguments.replay and arguments.levers:
        parser.error("a replay brings its own levers, so --levers cannot go with it")
    return exit_status(parser.prog, lambda: _work(arguments))


def _work(arguments: argparse.Namespace) -> None:
    _check_outputs(arguments)
    start_without_blas()
    if arguments.seeds:
        _compile()
        _write_report(arguments.report, run_seeds(arguments))
        return
    levers = read_levers(arguments.levers) if arguments.levers else None
    run = start_run(arguments, autopilot=levers is None)
    simulation = run.simulation
    for lever in levers or ():
        if round(lever.time / STEP) >= simulation.step_count:
            simulation.schedule_control(lever.time, run.player, lever.control, lever.position)
    last_lever = None if levers is None else max((lever.time for lever in levers), default=0.0)

    told = tell_first_warnings(run)
    _compile()
    with ExitStack() as files, keeping_a_replay(run.save_replay):
        log = files.enter_context(atomic_writer(arguments.log)) if arguments.log else None
        plotted = None
        if arguments.plot:
            plotted = PathLog(run) if run.is_whole_day else TrainLog(run)
        ending, wall_seconds = _drive(run, arguments.seconds, Ending(run, last_lever), log)
    tell_new_warnings(run, told)

    report = report_of(run, wall_seconds)
    _write_report(arguments.report, report)
    if arguments.save:
        run.save(arguments.save)
    if arguments.record:
        run.save_replay(arguments.record)
    if isinstance(plotted, PathLog):
        plot_paths(run, plotted, arguments.plot)
    elif plotted:
        plot_speed(run, plotted, arguments.plot)
    print(*summary(run, report, ending), sep="\n")
    if run.replay and run.replay.matches is False:
        raise InputError(f"{arguments.replay}: the replay did not end as the recorded run did")


def _write_report(path: Path | None, report: dict[str, Any]) -> None:
    if path:
        with atomic_writer(path) as file:
            text = json.dumps(report, indent=2, ensure_ascii=False) + "\n"
            file.write(readable(text).encode())


def _check_outputs(arguments: argparse.Namespace) -> None:
    """Before the run, so that a wrong path costs neither the run nor a file."""
    named = {flag: getattr(arguments, flag) for flag in _INPUTS}
    named |= {f"consist {source}": source for source, _ in arguments.consist or ()}
    taken = {Path(on_disk(str(path))).resolve(): flag for flag, path in named.items() if path}
    for flag in _OUTPUTS:
        path = getattr(arguments, flag)
        if not path or (path.exists() and not path.is_file() and not path.is_dir()):
            continue
        if path.is_dir() or not path.resolve().parent.is_dir():
            reason = "it is a folder" if path.is_dir() else "its folder does not exist"
            raise InputError(f"{path}: cannot write the file: {reason}")
        other = taken.setdefault(path.resolve(), flag)
        if other != flag and (other, flag) != ("load", "save"):
            raise InputError(f"{path}: --{flag} would overwrite the file of --{other}")
    if arguments.plot:
        format_of(arguments.plot)


def _compile() -> None:
    if not (core_is_compiled() and drivers_are_compiled()):
        print(translate(compiling_notice()), file=sys.stderr)
    compile_core()
    compile_drivers()


def _drive(
    run: Run, seconds: float | None, ending: Ending, log: BinaryIO | None
) -> tuple[str, float]:
    """Why it ended, and the time spent in steps and ticks."""
    simulation = run.simulation
    onlookers, aside = simulation.after_tick[:], 0.0
    if log:
        log.write((LOG_HEADER + log_row(run)).encode())
        onlookers.append(lambda: log.write(log_row(run).encode()))

    def look_on() -> None:
        nonlocal aside
        since = time.perf_counter()
        for onlooker in onlookers:
            onlooker()
        aside += time.perf_counter() - since

    simulation.after_tick = [look_on] if onlookers else []
    run.history.begin()
    with tqdm(
        total=seconds and int(seconds), unit=" sim s", disable=None, leave=False, delay=0.5
    ) as progress:
        began = time.perf_counter()
        reason = ending.run(seconds, progress.update)
        return reason, time.perf_counter() - began - aside
