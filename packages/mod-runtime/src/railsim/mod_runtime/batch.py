"""Many runs, one after the other or on any executor."""

import os
from collections.abc import Callable, Iterable, Iterator, Mapping
from concurrent.futures import Executor, Future
from pathlib import Path
from typing import Any

from railsim.mod_runtime.mods import load_mods
from railsim.mod_runtime.run import Run

Folders = Iterable[str | os.PathLike[str]]


def run_batch(
    variants: Iterable[Mapping[str, Any]],
    *,
    executor: Executor | None = None,
    mods: Folders | None = None,
    seconds: float | None = None,
    prepare: Callable[[Run], object] | None = None,
    evaluate: Callable[[Run], Any] = Run.report,
) -> Iterator[Any]:
    """Run each variant, a set of arguments for `Mods.start`, and yield each result in turn.

    `prepare` is given each run before it starts, and what `evaluate` makes of it afterwards is its
    result; for other processes both must be picklable, and the mod folders at the same paths. A
    run lasts `seconds`, or to its end. Results do not depend on the executor.
    """
    if isinstance(mods, str | os.PathLike):
        mods = [mods]
    folders = None if mods is None else [Path(folder).resolve() for folder in mods]
    jobs = [(folders, dict(variant), seconds, prepare, evaluate) for variant in variants]
    if executor is None:
        return (_run_one(*job) for job in jobs)
    return _in_order([executor.submit(_run_one, *job) for job in jobs])


def _in_order(futures: list[Future[Any]]) -> Iterator[Any]:
    try:
        for future in futures:
            yield future.result()
    finally:
        for future in futures:
            future.cancel()


def _run_one(
    folders: list[Path] | None,
    variant: dict[str, Any],
    seconds: float | None,
    prepare: Callable[[Run], object] | None,
    evaluate: Callable[[Run], Any],
) -> Any:
    run = load_mods(folders).start(**variant)
    if prepare:
        prepare(run)
    if seconds is None:
        run.finish()
    else:
        run.advance(seconds)
    return evaluate(run)
