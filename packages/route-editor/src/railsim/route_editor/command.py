"""`railsim-route-editor`."""

import argparse
from collections.abc import Sequence

from railsim.content.program import exit_status, picture_size
from railsim.editor_ui import editor_parser, run_editor
from railsim.route_editor.editor import RouteEditor
from railsim.route_editor.real_place.headless import detect_run
from railsim.route_editor.registry import EXTENSIONS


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
        parser.error("--detect-run needs the file of a line")
    return exit_status(RouteEditor.program, lambda: detect_run(arguments))
