"""`railsim-run`: the simulation with no window, as fast as it goes."""

from railsim.app.run.command import main

__all__ = ["main"]
