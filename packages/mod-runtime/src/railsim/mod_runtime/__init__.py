"""Finds and loads railsim mods, and turns ids into a run."""

from railsim.mod_runtime.batch import run_batch
from railsim.mod_runtime.checking import check_mods
from railsim.mod_runtime.discovery import Mod
from railsim.mod_runtime.installing import AlreadyInstalledError, install_mod, pack_mod, set_enabled
from railsim.mod_runtime.logs import PathLog, TrainLog
from railsim.mod_runtime.mods import Mods, load_mods
from railsim.mod_runtime.plots import plot_paths, plot_speed
from railsim.mod_runtime.run import Run
from railsim.mod_runtime.saves.files import SaveSummary, summary_of_save
from railsim.mod_runtime.scaffold import new_mod
from railsim.mod_runtime.screens.screens import Screens

__all__ = [
    "AlreadyInstalledError",
    "Mod",
    "Mods",
    "PathLog",
    "Run",
    "SaveSummary",
    "Screens",
    "TrainLog",
    "check_mods",
    "install_mod",
    "load_mods",
    "new_mod",
    "pack_mod",
    "plot_paths",
    "plot_speed",
    "run_batch",
    "set_enabled",
    "summary_of_save",
]
