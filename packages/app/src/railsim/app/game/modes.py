"""The ways to play: in a window, for a number of frames, or with no display at all."""

import argparse
import json
import statistics
import sys
import time
from collections.abc import Callable
from contextlib import AbstractContextManager, ExitStack, closing, suppress
from functools import partial
from pathlib import Path
from typing import BinaryIO

from tqdm import tqdm

from railsim.app.client.command import ask_for_a_train, wait_for_the_train
from railsim.app.game.cameras import View
from railsim.app.game.command import IN_A_RUN
from railsim.app.game.compiling import Compiler, load_kernels
from railsim.app.game.free_build.command import start_as_told, world_as_told
from railsim.app.game.free_build.menus import FreeBuildMenu
from railsim.app.game.keymap import Keymap
from railsim.app.game.logbook import Logbook
from railsim.app.game.menu.console import ConsolePage
from railsim.app.game.menu.debrief import DebriefPage
from railsim.app.game.menu.drive import DrivePage, Step
from railsim.app.game.menu.joining import JoinPage
from railsim.app.game.menu.keys import BindingsPage
from railsim.app.game.menu.loading import LoadingPage, LoadingScreen
from railsim.app.game.menu.lobby import LobbyPage
from railsim.app.game.menu.map import MapPage
from railsim.app.game.menu.mods import ModsPage
from railsim.app.game.menu.page import Page
from railsim.app.game.menu.saved import LoadPage
from railsim.app.game.menu.settings import SettingsPage
from railsim.app.game.menu.title import PausePage
from railsim.app.game.saves import Saves, default_folder
from railsim.app.game.settings import UNCAPPED_FPS, HudStep, Settings, default_file
from railsim.app.game.shell import Shell
from railsim.app.options import start_options, start_run
from railsim.app.run.results import report_of, summary
from railsim.app.terminal import run_by_the_clock
from railsim.content import atomic_writer
from railsim.content.crashes import keeping_a_replay
from railsim.content.elevation.options import survey_sheets_of
from railsim.i18n import language, translate
from railsim.mod_runtime import Run, load_mods
from railsim.mod_runtime.ending import Ending
from railsim.schema import InputError
from railsim.sim_core import TICK, Input
from railsim.sim_core.units import TICKS_PER_SECOND
from railsim.sound import Output
from railsim.world_render import Display, DisplayError, Quality, Window, has_display

FRAME = 1 / 60
# By default a thread that builds scenery may keep the interpreter from a frame for 5 ms at a time.
SWITCH_INTERVAL = 0.0002
_MENU_FPS = 60
_PAGES: dict[str, Callable[[Shell], Page]] = {
    "free-build": FreeBuildMenu,
    "mods": ModsPage,
    "settings": SettingsPage,
    "bindings": BindingsPage,
    "load": LoadPage,
    "join": JoinPage,
    "lobby": LobbyPage,
    "pause": PausePage,
    "map": MapPage,
    "debrief": DebriefPage,
}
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
    told = _tell(run, set())
    try:
        if is_batch:
            _for_frames(run, arguments, began)
        elif run and is_blind and (arguments.remote or arguments.desks):
            _by_the_clock(run, arguments)
        elif run and is_blind:
            _to_the_end(run, arguments)
        else:
            _in_a_window(run, arguments)
    except DisplayError as error:
        raise InputError(str(error)) from None
    _tell(run, told)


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


def _tell(run: Run | None, told: set[str]) -> set[str]:
    warnings = run.warnings if run else []
    for warning in warnings:
        if warning not in told:
            print(f"warning: {warning}", file=sys.stderr)
    return set(warnings)


def _open_sound(stack: ExitStack, file: Path | None, *, play: bool) -> Output | None:
    if file:
        _make_room_for(file)
    output = stack.enter_context(closing(Output(file, play=play)))
    if play and not output.has_a_card:
        print(translate("no-sound-card"), file=sys.stderr)
    return output if output.has_a_card or file else None


def _new_shell(
    display: Display, quality: Quality, arguments: argparse.Namespace, sound: Output | None = None
) -> Shell:
    settings = Settings(arguments.settings or default_file(), Keymap(display.character), quality)
    if arguments.hud:
        settings.set_for_now("hud", HudStep(arguments.hud.title()))
    saves = Saves(default_folder())
    shell = Shell(
        display, settings, saves, mod_folders=arguments.mods, sheets=arguments.sheets, sound=sound
    )
    shell.character, shell.zusi = arguments.character, arguments.desks
    for problem in settings.problems:
        print(f"warning: {problem}", file=sys.stderr)
    return shell


def _set_the_scene(shell: Shell, arguments: argparse.Namespace) -> None:
    if (remote := shell.remote) and not remote.is_driving and arguments.menu != "lobby":
        ask_for_a_train(remote, arguments, autopilot=arguments.autopilot)
    if game := shell.game:
        game.cameras.choose(View(arguments.camera or "cab"))
        game.hud.shows_keys = game.hud.shows_diagnostics = arguments.overlays
        if arguments.console:
            shell.open(ConsolePage(shell))
    if arguments.menu in _PAGES:
        shell.open(_PAGES[arguments.menu](shell))
    elif arguments.menu in (step.value for step in Step):
        shell.open(page := DrivePage(shell))
        page.skip_to(Step(arguments.menu))


def _prepare_on_the_terminal(compiler: Compiler, run: Run, skip: float) -> None:
    if not compiler.is_done():
        print(translate("loading-compiling"), file=sys.stderr)
        with tqdm(total=100, disable=None, leave=False, bar_format="{l_bar}{bar}") as bar:
            while not compiler.is_done(0.1):
                bar.update(int(100 * compiler.share) - bar.n)
    load_kernels()
    minutes, rest = divmod(skip, 60)
    with Logbook.kept(run):
        for _ in tqdm(range(int(minutes)), unit=" sim min", disable=None, leave=False, delay=0.5):
            run.advance(60)
        run.advance(rest)


def _in_a_window(run: Run | None, arguments: argparse.Namespace) -> None:
    with ExitStack() as stack:
        window = stack.enter_context(closing(Window(arguments.size, "railsim")))
        quality = Quality.lowest() if window.is_software else Quality()
        sound = _open_sound(stack, arguments.audio_out, play=True)
        shell = stack.enter_context(closing(_new_shell(window, quality, arguments, sound)))
        stack.enter_context(keeping_a_replay(partial(_save_replay, shell)))
        set_the_scene = partial(_set_the_scene, shell, arguments)
        if run:
            name, skip = run.scenario.translate(run.name, language()), arguments.skip
            shell.open(LoadingPage(shell, name, lambda: run, skip=skip, ready=set_the_scene))
        elif arguments.world:
            start_as_told(shell, arguments)
        else:
            set_the_scene()
        _loop(window, shell)
        shell.autosave()
        if game := shell.game:
            report = report_of(game.run, game.seconds_simulating)
            print(*summary(game.run, report, _ending(game.run, "left")), sep="\n")


def _save_replay(shell: Shell, path: Path) -> None:
    """The menus have no run, and a shared one is the server's to record."""
    if shell.game and not shell.remote:
        shell.game.run.save_replay(path)


def _loop(window: Window, shell: Shell) -> None:
    before = time.perf_counter()
    while not (window.is_closing or shell.wants_to_quit):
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


def _for_frames(run: Run | None, arguments: argparse.Namespace, began: float) -> None:
    count = arguments.frames or (60 if arguments.stats else 1)
    with ExitStack() as stack:
        # The files are opened first, so that a wrong path does not cost a whole run.
        picture, stats = (
            stack.enter_context(_output(path)) if path else None
            for path in (arguments.screenshot, arguments.stats)
        )
        display = stack.enter_context(closing(Display(arguments.size)))
        quality = Quality.lowest() if display.is_software and not picture else Quality()
        sound = _open_sound(stack, arguments.audio_out, play=False)
        shell = stack.enter_context(closing(_new_shell(display, quality, arguments, sound)))
        shell.settings.set_for_now("autosave_minutes", 0)
        stack.enter_context(keeping_a_replay(partial(_save_replay, shell)))
        if run:
            _prepare_on_the_terminal(shell.compiler, run, arguments.skip)
            shell.play(run)
        elif arguments.world:
            start_as_told(shell, arguments)
            while isinstance(shell.pages[-1], LoadingScreen):
                shell.pages[-1].update(0.0)
        _set_the_scene(shell, arguments)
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
            _save(display, picture, arguments.screenshot)
        if stats:
            figures = {
                "python_ms_per_frame": round(1000 * statistics.median(costs), 3),
                "draw_calls": work.draw_calls,
                "triangles": work.triangles,
                "first_frame_s": round(first_frame, 3),
            }
            stats.write(json.dumps(figures, indent=2).encode() + b"\n")


def _by_the_clock(run: Run, arguments: argparse.Namespace) -> None:
    with closing(Compiler()) as compiler:
        _prepare_on_the_terminal(compiler, run, arguments.skip)
    if arguments.remote:
        ask_for_a_train(arguments.remote, arguments, autopilot=arguments.autopilot)
    run_by_the_clock(run, arguments.desks)


def _to_the_end(run: Run, arguments: argparse.Namespace) -> None:
    with closing(Compiler()) as compiler:
        _prepare_on_the_terminal(compiler, run, arguments.skip)
    ending, reason, began = Ending(run, None), "", time.perf_counter()
    with keeping_a_replay(run.save_replay):
        while not (reason or run.finished):
            for _ in range(TICKS_PER_SECOND):
                if not run.finished:
                    run.advance(TICK)
            reason = ending.reason()
    report = report_of(run, time.perf_counter() - began)
    print(*summary(run, report, _ending(run, reason)), sep="\n", flush=True)
    with (
        _output(_DEFAULT_PICTURE) as file,
        closing(Display(arguments.size)) as display,
        closing(_new_shell(display, Quality(), arguments)) as shell,
    ):
        shell.play(run)
        _set_the_scene(shell, arguments)
        shell.draw(wait=True, is_a_still=True)
        _save(display, file, _DEFAULT_PICTURE)
    print(f"A picture of the end of the run is in {_DEFAULT_PICTURE}.")


def _ending(run: Run, otherwise: str) -> str:
    outcome = run.outcome
    return (
        f"{'success' if outcome.success else 'failure'}. {outcome.reason}" if outcome else otherwise
    )


def _make_room_for(path: Path) -> None:
    with suppress(OSError):  # `atomic_writer` says what is wrong
        path.parent.mkdir(parents=True, exist_ok=True)


def _output(path: Path) -> AbstractContextManager[BinaryIO]:
    _make_room_for(path)
    return atomic_writer(path)


def _save(display: Display, file: BinaryIO, path: Path) -> None:
    display.picture().save(file, _FORMATS[path.suffix.lower()], quality=90, subsampling=0)
