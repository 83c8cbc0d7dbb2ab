"""Free build: an endless landscape in which track is laid and freight is hauled. No window.

world = FreeBuild.new(load_mods(), seed=7)
world.lay_track([(0, 0), (400, 30), (900, 0)])

Places are metres east and north. What cannot be built raises `EditError`, with the reason.
"""

from railsim.mod_runtime.free_build.blueprint import Blueprint, Cargo, Kind, Point
from railsim.mod_runtime.free_build.country import Country, Feature, Settings
from railsim.mod_runtime.free_build.export import export_line
from railsim.mod_runtime.free_build.storage import load_world, save_world
from railsim.mod_runtime.free_build.world import FreeBuild

__all__ = [
    "Blueprint",
    "Cargo",
    "Country",
    "Feature",
    "FreeBuild",
    "Kind",
    "Point",
    "Settings",
    "export_line",
    "load_world",
    "save_world",
]
