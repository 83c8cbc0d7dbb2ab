"""What every way to play begins with: the sound, the shell, and the scene that is asked for."""

import argparse
import sys
from collections.abc import Callable
from contextlib import ExitStack, closing, suppress
from pathlib import Path

from railsim.app.client.command import ask_for_a_train
from railsim.app.game.cameras import View
from railsim.app.game.free_build.menus import FreeBuildMenu
from railsim.app.game.keymap import Keymap
from railsim.app.game.menu.console import ConsolePage
from railsim.app.game.menu.debrief import DebriefPage
from railsim.app.game.menu.drive import DrivePage, Step
from railsim.app.game.menu.joining import JoinPage
from railsim.app.game.menu.keys import BindingsPage
from railsim.app.game.menu.lobby import LobbyPage
from railsim.app.game.menu.map import MapPage
from railsim.app.game.menu.mods import ModsPage
from railsim.app.game.menu.page import Page
from railsim.app.game.menu.saved import LoadPage
from railsim.app.game.menu.settings import SettingsPage
from railsim.app.game.menu.title import PausePage
from railsim.app.game.saves import Saves, default_folder
from railsim.app.game.settings import HudStep, Settings, default_file
from railsim.app.game.shell import Shell
from railsim.i18n import translate
from railsim.mod_runtime import Run
from railsim.sound import Output
from railsim.world_render import Display, Quality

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


def open_sound(stack: ExitStack, file: Path | None, *, play: bool) -> Output | None:
    if file:
        make_room_for(file)
    output = stack.enter_context(closing(Output(file, play=play)))
    if play and not output.has_a_card:
        print(translate("no-sound-card"), file=sys.stderr)
    return output if output.has_a_card or file else None


def new_shell(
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


def set_the_scene(shell: Shell, arguments: argparse.Namespace) -> None:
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


def save_replay(shell: Shell, path: Path) -> None:
    """The menus have no run, and a shared one is the server's to record."""
    if shell.game and not shell.remote:
        shell.game.run.save_replay(path)


def ending_text(run: Run, otherwise: str) -> str:
    outcome = run.outcome
    return (
        f"{'success' if outcome.success else 'failure'}. {outcome.reason}" if outcome else otherwise
    )


def make_room_for(path: Path) -> None:
    with suppress(OSError):  # `atomic_writer` says what is wrong
        path.parent.mkdir(parents=True, exist_ok=True)
