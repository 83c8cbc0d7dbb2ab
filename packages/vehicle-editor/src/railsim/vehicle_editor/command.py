"""The command line of `railsim-vehicle-editor`."""

import argparse
from collections.abc import Sequence

from railsim.editor_ui import editor_parser, run_editor
from railsim.vehicle_editor.editor import VehicleEditor


def parser() -> argparse.ArgumentParser:
    made = editor_parser(VehicleEditor.program, "Build a locomotive, railcar, coach or wagon.")
    made.add_argument("--graph", action="store_true", help="begin on the block diagram")
    return made


def main(argv: Sequence[str] | None = None) -> int:
    """Run `railsim-vehicle-editor` with these arguments, and return its exit status."""
    return run_editor(VehicleEditor, parser().parse_args(argv))
