"""Playing in a window, by the clock on the wall."""

import argparse
import threading
import time
from contextlib import ExitStack, closing
from functools import partial

from railsim.app.game.free_build.command import start_as_told
from railsim.app.game.launching import (
    ending_text,
    new_shell,
    open_sound,
    save_replay,
    set_the_scene,
)
from railsim.app.game.menu.loading import LoadingPage
from railsim.app.game.settings import UNCAPPED_FPS
from railsim.app.game.shell import Shell
from railsim.app.run.results import report_of, summary
from railsim.app.terminal import stop_signal
from railsim.content.crashes import keeping_a_replay
from railsim.i18n import language
from railsim.mod_runtime import Run
from railsim.world_render import Quality, Window

_MENU_FPS = 60
# After a longer stall the run slows down, rather than leaping past a signal unseen.
_LONGEST_FRAME = 1.0


def in_a_window(run: Run | None, arguments: argparse.Namespace) -> None:
    with ExitStack() as stack:
        window = stack.enter_context(closing(Window(arguments.size, "railsim")))
        quality = Quality.lowest() if window.is_software else Quality()
        sound = open_sound(stack, arguments.audio_out, play=True)
        shell = stack.enter_context(closing(new_shell(window, quality, arguments, sound)))
        stack.enter_context(keeping_a_replay(partial(save_replay, shell)))
        ready = partial(set_the_scene, shell, arguments)
        if run:
            name, skip = run.scenario.translate(run.name, language()), arguments.skip
            shell.open(LoadingPage(shell, name, lambda: run, skip=skip, ready=ready))
        elif arguments.world:
            start_as_told(shell, arguments)
        else:
            ready()
        # So that logging out, or Ctrl+C, also leaves an autosave.
        _loop(window, shell, stack.enter_context(stop_signal()))
        shell.autosave()
        if game := shell.game:
            report = report_of(game.run, game.seconds_simulating)
            print(*summary(game.run, report, ending_text(game.run, "left")), sep="\n")


def _loop(window: Window, shell: Shell, stop: threading.Event) -> None:
    before = time.perf_counter()
    while not (window.is_closing or shell.wants_to_quit or stop.is_set()):
        for event in window.events():
            shell.handle(event)
        now, game = time.perf_counter(), shell.game
        shell.advance(min(now - before, _LONGEST_FRAME))
        shell.draw()
        window.present()
        # A run's first frame compiles shaders, which is no time for the train to run on.
        before = now if shell.game is game else time.perf_counter()
        del game
        fps = shell.settings["max_fps"] if shell.game else _MENU_FPS
        if fps < UNCAPPED_FPS:
            time.sleep(max(now + 1 / fps - time.perf_counter(), 0.0))
