"""Playing without a window: for a number of frames, or with no display at all."""

import argparse
import json
import statistics
import sys
import time
from contextlib import AbstractContextManager, ExitStack, closing
from functools import partial
from pathlib import Path
from typing import BinaryIO

from tqdm import tqdm

from railsim.app.client.command import ask_for_a_train, wait_for_the_train
from railsim.app.game.compiling import Compiler, load_kernels
from railsim.app.game.free_build.command import start_as_told
from railsim.app.game.launching import (
    ending_text,
    make_room_for,
    new_shell,
    open_sound,
    save_replay,
    set_the_scene,
)
from railsim.app.game.logbook import Logbook
from railsim.app.game.menu.loading import LoadingScreen
from railsim.app.game.shell import Shell
from railsim.app.run.results import report_of, summary
from railsim.app.terminal import run_by_the_clock
from railsim.content import atomic_writer
from railsim.content.crashes import keeping_a_replay
from railsim.i18n import translate
from railsim.mod_runtime import Run
from railsim.mod_runtime.ending import Ending
from railsim.sim_core import TICK
from railsim.sim_core.units import TICKS_PER_SECOND
from railsim.world_render import Display, Quality, Upscaling

FRAME = 1 / 60
PICTURE_FORMATS = {".png": "PNG", ".jpg": "JPEG", ".jpeg": "JPEG"}
_UPSCALER_FRAMES = 24
_DEFAULT_PICTURE = Path("screenshots/railsim.png")


def for_frames(run: Run | None, arguments: argparse.Namespace, began: float) -> None:
    count = arguments.frames or (60 if arguments.stats else 1)
    with ExitStack() as stack:
        # The files are opened first, so that a wrong path does not cost a whole run.
        picture, stats = (
            stack.enter_context(_output(path)) if path else None
            for path in (arguments.screenshot, arguments.stats)
        )
        display = stack.enter_context(closing(Display(arguments.size)))
        quality = Quality.lowest() if display.is_software and not picture else Quality()
        sound = open_sound(stack, arguments.audio_out, play=False)
        shell = stack.enter_context(closing(new_shell(display, quality, arguments, sound)))
        shell.may_autosave = False
        stack.enter_context(keeping_a_replay(partial(save_replay, shell)))
        if run:
            prepare_on_the_terminal(shell.compiler, run, arguments.skip)
            shell.play(run)
        elif arguments.world:
            start_as_told(shell, arguments)
            while isinstance(shell.pages[-1], LoadingScreen):
                shell.pages[-1].update(0.0)
        set_the_scene(shell, arguments)
        if arguments.remote and arguments.menu != "lobby":
            wait_for_the_train(arguments.remote)
        costs, first_frame, started = [], 0.0, 0.0
        for number in tqdm(range(1, count + 1), unit=" frames", disable=None, leave=False, delay=1):
            if arguments.remote or arguments.desks:
                # A server and a desk go by the clock on the wall.
                time.sleep(max(started + FRAME - time.perf_counter(), 0.0))
            started = time.perf_counter()
            shell.advance(FRAME)
            if (picture or sound) and not stats and number < count:
                # Nobody will see this frame, but the signal arms must move through it.
                if shell.game:
                    shell.game.compose(wait=False)
                continue
            work = shell.draw(wait=True, is_a_still=number == count)
            costs.append(time.perf_counter() - started - work.seconds_in_gl)
            display.present()
            first_frame = first_frame or time.perf_counter() - began
        if arguments.remote:
            arguments.remote.advance(0.0)  # to exit with an error if the server has gone
            print(arguments.remote.status)
        if picture:
            _save(shell, picture, arguments.screenshot)
        if stats:
            figures = {
                "python_ms_per_frame": round(1000 * statistics.median(costs), 3),
                "draw_calls": work.draw_calls,
                "triangles": work.triangles,
                "first_frame_s": round(first_frame, 3),
            }
            stats.write(json.dumps(figures, indent=2).encode() + b"\n")


def by_the_clock(run: Run, arguments: argparse.Namespace) -> None:
    with closing(Compiler()) as compiler:
        prepare_on_the_terminal(compiler, run, arguments.skip)
    if arguments.remote:
        ask_for_a_train(arguments.remote, arguments, autopilot=arguments.autopilot)
    run_by_the_clock(run, arguments.desks)


def to_the_end(run: Run, arguments: argparse.Namespace) -> None:
    with closing(Compiler()) as compiler:
        prepare_on_the_terminal(compiler, run, arguments.skip)
    ending, reason, began = Ending(run, None), "", time.perf_counter()
    with keeping_a_replay(run.save_replay):
        while not (reason or run.finished):
            for _ in range(TICKS_PER_SECOND):
                if not run.finished:
                    run.advance(TICK)
            reason = ending.reason()
    report = report_of(run, time.perf_counter() - began)
    print(*summary(run, report, ending_text(run, reason)), sep="\n", flush=True)
    with (
        _output(_DEFAULT_PICTURE) as file,
        closing(Display(arguments.size)) as display,
        closing(new_shell(display, Quality(), arguments)) as shell,
    ):
        shell.play(run)
        set_the_scene(shell, arguments)
        shell.draw(wait=True, is_a_still=True)
        _save(shell, file, _DEFAULT_PICTURE)
    print(f"A picture of the end of the run is in {_DEFAULT_PICTURE}.")


def prepare_on_the_terminal(compiler: Compiler, run: Run, skip: float) -> None:
    if not compiler.is_done():
        print(translate(compiler.notice), file=sys.stderr)
        with tqdm(total=100, disable=None, leave=False, bar_format="{l_bar}{bar}") as bar:
            while not compiler.is_done(0.1):
                bar.update(int(100 * compiler.share) - bar.n)
    load_kernels()
    minutes, rest = divmod(skip, 60)
    with Logbook.kept(run):
        for _ in tqdm(range(int(minutes)), unit=" sim min", disable=None, leave=False, delay=0.5):
            run.advance(60)
        run.advance(rest)


def _output(path: Path) -> AbstractContextManager[BinaryIO]:
    make_room_for(path)
    return atomic_writer(path)


def _save(shell: Shell, file: BinaryIO, path: Path) -> None:
    if shell.settings["upscaling"] != Upscaling.Off:
        # The upscaler gathers its detail from several frames, and only one may have been drawn.
        for _ in range(_UPSCALER_FRAMES):
            shell.draw(wait=True, is_a_still=True)
    picture = shell.display.picture()
    picture.save(file, PICTURE_FORMATS[path.suffix.lower()], quality=90, subsampling=0)
