"""`railsim-app`: the game."""

from railsim.app.game.command import main

__all__ = ["main"]
