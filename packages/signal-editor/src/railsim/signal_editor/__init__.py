"""The signal editor of railsim."""

from railsim.signal_editor.command import main

__all__ = ["main"]
