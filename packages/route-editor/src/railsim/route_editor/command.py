"""`railsim-route-editor`."""

import argparse
from collections.abc import Sequence

from railsim.content.program import exit_status, picture_size
from railsim.editor_ui import editor_parser, run_editor
from railsim.mod_runtime.discovery import is_part_of_railsim
from railsim.route_editor.editor import RouteEditor
from railsim.route_editor.real_place.headless import detect_run
from railsim.route_editor.registry import EXTENSIONS
from railsim.schema import InputError


def new_parser() -> argparse.ArgumentParser:
    parser = editor_parser(RouteEditor.program, "Build a line: track, signals, scenery, timetable.")
    parser.add_argument("--window", dest="size", type=picture_size, metavar="WxH", help="as --size")
    for extension in EXTENSIONS:
        extension.add_arguments(parser)
    return parser


def main(argv: Sequence[str] | None = None) -> int:
    """Run `railsim-route-editor` with these arguments, and return its exit status."""
    parser = new_parser()
    arguments = parser.parse_args(argv)
    if not arguments.detect_run:
        return run_editor(RouteEditor, arguments)
    if not arguments.file:
        parser.error("--detect-run needs the file of a line, or its id")
    return exit_status(RouteEditor.program, lambda: _detect(arguments))


def _detect(arguments: argparse.Namespace) -> None:
    file = RouteEditor.file_named(arguments.file, arguments.mods)
    # Whoever names an id does not see which file is written.
    if file != arguments.file and is_part_of_railsim(file):
        raise InputError(f"{arguments.file} comes with railsim; copy it into a mod of your own")
    arguments.file = file
    detect_run(arguments)
