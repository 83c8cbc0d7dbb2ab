"""Starts the run that the flags name, and chooses the way to play it."""

import argparse
import sys

from railsim.app.game.command import IN_A_RUN
from railsim.app.game.free_build.command import world_as_told
from railsim.app.game.windowed import in_a_window
from railsim.app.game.windowless import (
    PICTURE_FORMATS,
    by_the_clock,
    for_frames,
    to_the_end,
)
from railsim.app.notices import tell_first_warnings, tell_new_warnings
from railsim.app.options import start_options, start_run
from railsim.content.elevation.options import survey_sheets_of
from railsim.i18n import language, translate
from railsim.mod_runtime import Run, load_mods
from railsim.schema import InputError
from railsim.sim_core import Input
from railsim.world_render import DisplayError, has_display

# By default a thread that builds scenery may keep the interpreter from a frame for 5 ms at a time.
SWITCH_INTERVAL = 0.0002


def play(arguments: argparse.Namespace, began: float) -> None:
    """`began` is the `perf_counter` at the program's start."""
    if arguments.screenshot and arguments.screenshot.suffix.lower() not in PICTURE_FORMATS:
        raise InputError(f"{arguments.screenshot}: a screenshot's name must end in .png or .jpg")
    arguments.sheets = survey_sheets_of(arguments)
    sys.setswitchinterval(SWITCH_INTERVAL)
    is_batch = arguments.is_batch
    is_blind = not is_batch and not has_display()
    if is_blind and arguments.is_free_build:
        raise InputError(translate("build-needs-a-display"))
    if is_blind and arguments.audio_out:
        raise InputError(f"{arguments.audio_out}: with no display, --audio-out needs --frames")
    if arguments.character:
        load_mods(arguments.mods).characters.require(arguments.character)
    if is_blind:
        driver = "a Zusi desk" if arguments.desks and not arguments.autopilot else "the AI"
        print(f"There is no display, so {driver} drives the run without a window.", flush=True)
        arguments.menu, arguments.autopilot = None, arguments.autopilot or not arguments.desks
    run = arguments.remote
    wants_a_run = is_batch or is_blind or _names_a_run(arguments)
    arguments.world = world_as_told(arguments) if arguments.is_free_build else None
    if not (run or arguments.world) and (
        arguments.menu in IN_A_RUN or (wants_a_run and not arguments.menu)
    ):
        run = _start_as_told(arguments, is_watched=not (is_batch or is_blind))
    if run:
        run.language = language()
    told = tell_first_warnings(run) if run else set()
    try:
        if is_batch:
            for_frames(run, arguments, began)
        elif run and is_blind and (arguments.remote or arguments.desks):
            by_the_clock(run, arguments)
        elif run and is_blind:
            to_the_end(run, arguments)
        else:
            in_a_window(run, arguments)
    except DisplayError as error:
        raise InputError(str(error)) from None
    if run:
        tell_new_warnings(run, told)


def _start_as_told(arguments: argparse.Namespace, *, is_watched: bool) -> Run:
    """Someone who watches sees `--weather` move in as a front. A picture has it at once."""
    front = arguments.weather if is_watched and not (arguments.load or arguments.replay) else None
    if front is not None:
        arguments = argparse.Namespace(**vars(arguments) | {"weather": None})
    run = start_run(arguments, autopilot=arguments.autopilot)
    if front is not None:
        run.set_weather(front)
    if arguments.wipers is not None:
        run.player.set_control(Input.Wipers, arguments.wipers / 3)
    return run


def _names_a_run(arguments: argparse.Namespace) -> bool:
    view = (arguments.camera, arguments.overlays, arguments.console, arguments.wipers is not None)
    course = (arguments.load, arguments.replay, arguments.autopilot, arguments.skip)
    return any((start_options(arguments), *view, *course))
