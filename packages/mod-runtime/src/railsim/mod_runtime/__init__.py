"""Finds and loads railsim mods, and turns ids into a run."""

from railsim.mod_runtime.checking import check_mods
from railsim.mod_runtime.discovery import Mod
from railsim.mod_runtime.mods import Mods, load_mods
from railsim.mod_runtime.run import Run

__all__ = ["Mod", "Mods", "Run", "check_mods", "load_mods"]
