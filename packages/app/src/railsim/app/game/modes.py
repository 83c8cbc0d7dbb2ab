"""The three ways to play: in a window, for a number of frames, or with no display at all."""

import argparse
import gc
import json
import statistics
import sys
import time
from contextlib import AbstractContextManager, ExitStack, closing, suppress
from pathlib import Path
from typing import BinaryIO

from tqdm import tqdm

from railsim.app.game.compiling import compile_in_child, load_kernels
from railsim.app.game.game import Game
from railsim.app.game.hud.sheets import draw_progress
from railsim.app.options import start_run
from railsim.app.run.results import report_of, summary
from railsim.content import atomic_writer
from railsim.content.elevation.options import survey_sheets_of
from railsim.i18n import language, translate
from railsim.mod_runtime import Run
from railsim.mod_runtime.ending import Ending
from railsim.schema import InputError
from railsim.sim_core import TICK
from railsim.world_render import Display, DisplayError, Quality, Window, has_display

FRAME = 1 / 60
# By default a thread that builds scenery may keep the interpreter from a frame for 5 ms at a time.
SWITCH_INTERVAL = 0.0002
_SOFTWARE_QUALITY = Quality.lowest()
# After a longer stall the run slows down, rather than leaping past a signal unseen.
_LONGEST_FRAME = 1.0
_FORMATS = {".png": "PNG", ".jpg": "JPEG", ".jpeg": "JPEG"}
_DEFAULT_PICTURE = Path("screenshots/railsim.png")


def play(arguments: argparse.Namespace, began: float) -> None:
    """`began` is the `perf_counter` at the program's start."""
    if arguments.screenshot and arguments.screenshot.suffix.lower() not in _FORMATS:
        raise InputError(f"{arguments.screenshot}: a screenshot's name must end in .png or .jpg")
    arguments.sheets = survey_sheets_of(arguments)
    sys.setswitchinterval(SWITCH_INTERVAL)
    is_batch = bool(arguments.frames or arguments.screenshot or arguments.stats)
    is_blind = not is_batch and not has_display()
    if is_blind:
        print("There is no display, so the AI drives the run without a window.", flush=True)
    run = start_run(arguments, autopilot=arguments.autopilot or is_blind)
    run.language = language()
    told = _tell(run, set())
    try:
        if is_batch:
            _for_frames(run, arguments, began)
        elif is_blind:
            _to_the_end(run, arguments)
        else:
            _in_a_window(run, arguments)
    except DisplayError as error:
        raise InputError(str(error)) from None
    _tell(run, told)


def _tell(run: Run, told: set[str]) -> set[str]:
    for warning in run.warnings:
        if warning not in told:
            print(f"warning: {warning}", file=sys.stderr)
    return set(run.warnings)


def _new_game(run: Run, display: Display, quality: Quality, arguments: argparse.Namespace) -> Game:
    game = Game(
        run, display, quality, camera=arguments.camera, hud=arguments.hud, sheets=arguments.sheets
    )
    game.hud.shows_keys = arguments.overlays
    return game


def _prepare_on_the_terminal(run: Run, skip: float) -> None:
    with closing(compile_in_child()) as shares:
        if next(shares, None) is not None:
            print(translate("loading-compiling"), file=sys.stderr)
            with tqdm(total=100, disable=None, leave=False, bar_format="{l_bar}{bar}") as bar:
                for share in shares:
                    bar.update(int(100 * share) - bar.n)
    load_kernels()
    minutes, rest = divmod(skip, 60)
    for _ in tqdm(range(int(minutes)), unit=" sim min", disable=None, leave=False, delay=0.5):
        run.advance(60)
    run.advance(rest)


def _in_a_window(run: Run, arguments: argparse.Namespace) -> None:
    with closing(Window(arguments.size, "railsim")) as window:

        def show(text: str, share: float) -> None:
            window.output.use()
            window.output.viewport = (0, 0, *window.size)
            window.canvas.begin(window.size)
            draw_progress(window.canvas, run.scenario.name, text, share)
            window.canvas.end()
            window.present()

        with closing(compile_in_child()) as shares:
            for share in shares:
                show(translate("loading-compiling"), share)
                if window.is_closing:
                    return
        show(translate("loading-world"), 1.0)
        _prepare_on_the_terminal(run, arguments.skip)
        quality = _SOFTWARE_QUALITY if window.is_software else Quality()
        with closing(_new_game(run, window, quality, arguments)) as game:
            window.on_key, window.on_drag = game.key, game.cameras.drag
            window.on_scroll, window.on_click = game.cameras.zoom, game.click
            game.load_surroundings()
            # Otherwise the collector now and then stops a frame to go through all that was loaded.
            gc.freeze()
            game.draw()
            window.present()
            window.set_title(f"railsim: {run.scenario.name}")
            before = time.perf_counter()
            while not (window.is_closing or game.wants_to_quit):
                now = time.perf_counter()
                game.advance(min(now - before, _LONGEST_FRAME))
                before = now
                game.draw()
                window.present()
    print(*summary(run, report_of(run, game.seconds_simulating), _ending(run, "left")), sep="\n")


def _for_frames(run: Run, arguments: argparse.Namespace, began: float) -> None:
    count = arguments.frames or (60 if arguments.stats else 1)
    with ExitStack() as stack:
        # The files are opened first, so that a wrong path does not cost a whole run.
        picture, stats = (
            stack.enter_context(_output(path)) if path else None
            for path in (arguments.screenshot, arguments.stats)
        )
        display = stack.enter_context(closing(Display(arguments.size)))
        _prepare_on_the_terminal(run, arguments.skip)
        quality = _SOFTWARE_QUALITY if display.is_software and not picture else Quality()
        game = stack.enter_context(closing(_new_game(run, display, quality, arguments)))
        costs, first_frame = [], 0.0
        for number in tqdm(range(1, count + 1), unit=" frames", disable=None, leave=False, delay=1):
            started = time.perf_counter()
            game.advance(FRAME)
            if picture and not stats and number < count:
                # Nobody will see this frame, but the signal arms must move through it.
                game.compose(wait=False)
                continue
            work = game.draw(wait=True)
            costs.append(time.perf_counter() - started - work.seconds_in_gl)
            display.present()
            first_frame = first_frame or time.perf_counter() - began
        if picture:
            _save(display, picture, arguments.screenshot)
        if stats:
            figures = {
                "python_ms_per_frame": round(1000 * statistics.median(costs), 3),
                "draw_calls": work.draw_calls,
                "triangles": work.triangles,
                "first_frame_s": round(first_frame, 3),
            }
            stats.write(json.dumps(figures, indent=2).encode() + b"\n")


def _to_the_end(run: Run, arguments: argparse.Namespace) -> None:
    _prepare_on_the_terminal(run, arguments.skip)
    ending, reason, began = Ending(run, None), "", time.perf_counter()
    while not (reason or run.finished):
        for _ in range(round(1 / TICK)):
            if not run.finished:
                run.advance(TICK)
        reason = ending.reason()
    report = report_of(run, time.perf_counter() - began)
    print(*summary(run, report, _ending(run, reason)), sep="\n", flush=True)
    with (
        _output(_DEFAULT_PICTURE) as file,
        closing(Display(arguments.size)) as display,
        closing(_new_game(run, display, Quality(), arguments)) as game,
    ):
        game.draw(wait=True)
        _save(display, file, _DEFAULT_PICTURE)
    print(f"A picture of the end of the run is in {_DEFAULT_PICTURE}.")


def _ending(run: Run, otherwise: str) -> str:
    outcome = run.outcome
    return (
        f"{'success' if outcome.success else 'failure'}. {outcome.reason}" if outcome else otherwise
    )


def _output(path: Path) -> AbstractContextManager[BinaryIO]:
    with suppress(OSError):  # `atomic_writer` says what is wrong
        path.parent.mkdir(parents=True, exist_ok=True)
    return atomic_writer(path)


def _save(display: Display, file: BinaryIO, path: Path) -> None:
    display.picture().save(file, _FORMATS[path.suffix.lower()], quality=90, subsampling=0)
