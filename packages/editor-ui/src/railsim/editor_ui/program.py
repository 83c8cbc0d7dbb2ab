"""The command line that all editors share, and their main loop."""

import argparse
import logging
import time
from pathlib import Path
from typing import Any

from railsim.content import atomic_writer
from railsim.content.program import exit_status, frame_count, new_parser, picture_size
from railsim.editor_ui.editor import Editor
from railsim.editor_ui.preferences import Preferences, preferences_file
from railsim.editor_ui.shell import Shell
from railsim.editor_ui.window import EditorWindow
from railsim.i18n import translate
from railsim.mod_runtime.program import add_mods_option
from railsim.schema import InputError
from railsim.world_render import Display, DisplayError, has_display
from railsim.world_render.window.crash_notice import announce_crash

DEFAULT_SIZE = (1440, 900)
FRAME = 1 / 60
SETTLING_FRAMES = 4
"""Docking and self-sizing windows take this many frames to find their places."""
_IDLE_AFTER, _IDLE_FRAME, _LONGEST_FRAME = 2.0, 1 / 15, 0.25
_LONGEST_WAIT = 120.0


def editor_parser(program: str, description: str) -> argparse.ArgumentParser:
    """With the file to open, `--mods`, `--add-mods`, `--size`, `--frames` and `--screenshot`."""
    parser = new_parser(program, description)
    parser.add_argument("file", nargs="?", type=Path, metavar="ID|FILE", help="what to open")
    add_mods_option(parser, folder_type=Path)
    parser.add_argument("--size", type=picture_size, metavar="WxH", help="in pixels")
    batch = parser.add_argument_group("without a window")
    batch.add_argument("--frames", type=frame_count, metavar="N", help="end after so many frames")
    batch.add_argument("--screenshot", type=Path, metavar="FILE.png", help="save the last frame")
    return parser


def run_editor(editor_type: type[Editor[Any]], arguments: argparse.Namespace) -> int:
    """Run until the user quits, or for the frames asked for. Gives the exit status."""
    logging.basicConfig(format="warning: %(message)s")
    is_batch = bool(arguments.frames or arguments.screenshot)

    def work() -> None:
        display = _display(editor_type, arguments.size, is_batch=is_batch)
        try:
            shell = Shell(editor_type, display, arguments, remembers=not is_batch)
            try:
                if isinstance(display, EditorWindow):
                    _interact(shell, display)
                else:
                    _batch(shell, arguments.frames or 1, arguments.screenshot)
            except BaseException as error:
                # Logging out, or closing the terminal, also comes here and keeps unsaved work.
                if shell.close(has_crashed=not is_batch):
                    error.add_note(translate("crash-work-kept"))
                raise
            shell.close()
        finally:
            display.close()
        if shell.refusal:
            raise shell.refusal

    return exit_status(editor_type.program, work, announce=None if is_batch else announce_crash)


def settle(shell: Shell[Any]) -> None:
    """Draw frames until the jobs have ended and the editor is ready."""
    deadline = time.monotonic() + _LONGEST_WAIT
    while (shell.jobs.running or not shell.editor.is_ready()) and time.monotonic() < deadline:
        shell.jobs.wait()
        shell.frame(FRAME)


def _display(
    editor_type: type[Editor[Any]], size: tuple[int, int] | None, *, is_batch: bool
) -> Display:
    try:
        if is_batch:
            return Display(size or DEFAULT_SIZE)
        if not has_display():
            raise InputError("there is no display; --screenshot FILE.png needs none")
        width, height = Preferences.load(preferences_file(editor_type.program)).window or (0, 0)
        remembered = (
            (width, height) if 320 <= min(width, height) <= max(width, height) <= 8192 else None
        )
        return EditorWindow(size or remembered or DEFAULT_SIZE, translate(editor_type.title))
    except DisplayError as error:
        raise InputError(str(error)) from None


def _batch(shell: Shell[Any], frames: int, screenshot: Path | None) -> None:
    for _ in range(SETTLING_FRAMES):
        shell.frame(FRAME, paint=False)
    settle(shell)
    for _ in range(frames):
        shell.frame(FRAME)
    if screenshot:
        with atomic_writer(screenshot) as stream:
            shell.display.picture().save(stream, "PNG")


def _interact(shell: Shell[Any], window: EditorWindow) -> None:
    last = last_event = time.monotonic()
    title = ""
    while not shell.has_ended:
        now = time.monotonic()
        for event in window.take_events():
            shell.handle(event)
            last_event = now
        shell.frame(min(now - last, _LONGEST_FRAME))
        if shell.window_title != title:
            window.set_title(title := shell.window_title)
        window.present()
        last = now
        is_busy = now - last_event < _IDLE_AFTER or shell.gui.keys or not shell.editor.is_ready()
        # Without vertical sync an idle editor would take a whole core.
        time.sleep(max(now + (FRAME / 2 if is_busy else _IDLE_FRAME) - time.monotonic(), 0))
    width, height = window.size
    shell.preferences.window = (round(width / window.scale), round(height / window.scale))
