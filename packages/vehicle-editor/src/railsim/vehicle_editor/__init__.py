"""The vehicle editor of railsim."""

from railsim.vehicle_editor.command import main

__all__ = ["main"]
