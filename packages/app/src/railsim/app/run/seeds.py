"""`railsim-run --seeds`: one run for each seed, in this process, in several, or on a cluster."""

import argparse
import multiprocessing
import re
import time
from collections.abc import Iterator
from concurrent.futures import Executor, ProcessPoolExecutor
from contextlib import contextmanager
from statistics import fmean
from typing import Any

from tqdm import tqdm

from railsim.app.options import start_options
from railsim.mod_runtime import load_mods, run_batch
from railsim.schema import InputError

_MOST_SEEDS = 1_000_000
_SINGLE_RUN_FLAGS = ("levers", "log", "plot", "save", "record", "load", "replay")
_USUAL_DELAY = 120.0  # s
_CONNECT_TIMEOUT = 10  # s


def add_seed_options(parser: argparse.ArgumentParser) -> None:
    many = parser.add_argument_group("many runs")
    many.add_argument("--seeds", type=_seeds, metavar="A..B", help="a run for each, B included")
    where = many.add_mutually_exclusive_group()
    where.add_argument("--jobs", type=int, metavar="N", help="in so many processes")
    where.add_argument("--scheduler", metavar="ADDRESS", help="on a Dask cluster")


def check_seed_options(parser: argparse.ArgumentParser, arguments: argparse.Namespace) -> None:
    if arguments.jobs is not None and arguments.jobs < 1:
        parser.error("--jobs must be at least 1")
    if not arguments.seeds and (arguments.jobs or arguments.scheduler):
        parser.error("--jobs and --scheduler need --seeds")
    for flag in _SINGLE_RUN_FLAGS if arguments.seeds else ():
        if getattr(arguments, flag):
            parser.error(f"--{flag} is for a single run, and cannot go with --seeds")


def _seeds(text: str) -> range:
    match = re.fullmatch(r"\s*([0-9]{1,18})(?:\.\.([0-9]{1,18}))?\s*", text)
    seeds = range(int(match[1]), int(match[2] or match[1]) + 1) if match else range(0)
    if not 1 <= len(seeds) <= _MOST_SEEDS:
        raise argparse.ArgumentTypeError(f"expected something like 0..99, not {text!r}")
    return seeds


@contextmanager
def _executor(arguments: argparse.Namespace) -> Iterator[Executor | None]:
    if arguments.scheduler:
        try:
            from distributed import Client
        except ImportError:
            raise InputError("--scheduler needs Dask: pip install distributed") from None
        try:
            client = Client(arguments.scheduler, timeout=_CONNECT_TIMEOUT)
        except (OSError, ValueError) as error:
            raise InputError(
                f"no Dask scheduler answers at {arguments.scheduler}: {error}"
            ) from None
        with client:
            yield client.get_executor()
    elif (arguments.jobs or 1) > 1:
        count = min(arguments.jobs, len(arguments.seeds))
        with ProcessPoolExecutor(count, multiprocessing.get_context("spawn")) as pool:
            try:
                yield pool
            except KeyboardInterrupt:
                _abandon(pool)
                raise
    else:
        yield None


def _abandon(pool: ProcessPoolExecutor) -> None:
    """Left to itself, it would finish the runs that it has handed out."""
    pool.shutdown(wait=False, cancel_futures=True)
    # Python 3.11 prints a traceback if a worker dies before the pool has dropped what is cancelled.
    time.sleep(0.1)
    for worker in multiprocessing.active_children():
        worker.terminate()


def run_seeds(arguments: argparse.Namespace) -> dict[str, Any]:
    """Print a line for each run and one for all, and return the report."""
    options: dict[str, Any] = {"departure_delay": _USUAL_DELAY} | start_options(arguments)
    variants = [options | {"seed": seed} for seed in arguments.seeds]
    # Set up once here, so that wrong input is refused before any worker starts.
    load_mods(arguments.mods).start(**variants[0])
    runs = []
    with _executor(arguments) as executor:
        reports = run_batch(
            variants, executor=executor, mods=arguments.mods, seconds=arguments.seconds
        )
        progress = tqdm(reports, total=len(variants), unit=" runs", disable=None, leave=False)
        for seed, report in zip(arguments.seeds, progress, strict=True):
            runs.append({"seed": seed, **report})
            tqdm.write(f"seed {seed}: {_outline([report])}, state hash {report['state_hash']}")
    print(f"{len(runs)} runs: {_outline(runs)}")
    return {"runs": runs}


def _outline(reports: list[dict[str, Any]]) -> str:
    trains = [train for report in reports for train in report["trains"]]
    delays = [stop["delay_s"] for train in trains for stop in train["stops"]] or [0.0]
    return (
        f"{sum(report['success'] for report in reports)} of {len(reports)} succeeded, "
        f"mean delay {fmean(delays):.0f} s, worst {max(delays):.0f} s, "
        f"forced brakings {sum(train['forced_brakings'] for train in trains)}"
    )
