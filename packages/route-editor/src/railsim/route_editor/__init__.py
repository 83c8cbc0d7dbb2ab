"""The route editor."""

from railsim.route_editor.command import main

__all__ = ["main"]
