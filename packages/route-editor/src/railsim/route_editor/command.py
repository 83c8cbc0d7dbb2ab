"""`railsim-route-editor`."""

import argparse
from collections.abc import Sequence

from railsim.content.program import picture_size
from railsim.editor_ui import editor_parser, run_editor
from railsim.route_editor.editor import RouteEditor
from railsim.route_editor.registry import EXTENSIONS


def new_parser() -> argparse.ArgumentParser:
    parser = editor_parser(RouteEditor.program, "Build a line: track, signals, scenery, timetable.")
    parser.add_argument("--window", dest="size", type=picture_size, metavar="WxH", help="as --size")
    for extension in EXTENSIONS:
        extension.add_arguments(parser)
    return parser


def main(argv: Sequence[str] | None = None) -> int:
    """Run `railsim-route-editor` with these arguments, and return its exit status."""
    return run_editor(RouteEditor, new_parser().parse_args(argv))
