"""The command line of `railsim-signal-editor`."""

from collections.abc import Sequence

from railsim.editor_ui import editor_parser, run_editor
from railsim.signal_editor.editor import SignalEditor


def main(argv: Sequence[str] | None = None) -> int:
    """Run `railsim-signal-editor` with these arguments, and return its exit status."""
    parser = editor_parser(SignalEditor.program, "Edit a signal model, or a signal type's rules.")
    return run_editor(SignalEditor, parser.parse_args(argv))
