"""Free build as the command line asks for it."""

import argparse
from typing import TYPE_CHECKING

from railsim.app.game.command import ANY_SEED
from railsim.app.game.free_build.menus import WorldLoading, any_seed
from railsim.mod_runtime import load_mods
from railsim.mod_runtime.free_build import FreeBuild, load_world
from railsim.mod_runtime.free_build.world import DEFAULT_TERRAIN

if TYPE_CHECKING:
    from railsim.app.game.shell import Shell


def world_as_told(arguments: argparse.Namespace) -> FreeBuild:
    """Before there is a window, so that what is refused ends the program with its reason."""
    mods = load_mods(arguments.mods)
    if arguments.load:
        return load_world(mods, arguments.load)
    seed = any_seed() if arguments.free_build is ANY_SEED else arguments.free_build
    terrain, size = arguments.terrain or DEFAULT_TERRAIN, 1000 * (arguments.world_size or 0.0)
    return FreeBuild.new(mods, seed, terrain=terrain, size=size)


def start_as_told(shell: "Shell", arguments: argparse.Namespace) -> None:
    """It begins on the map, or with any `--camera` in 3D."""
    world: FreeBuild = arguments.world
    options = {"file": arguments.load, "skip": arguments.skip, "in_3d": bool(arguments.camera)}
    shell.open(WorldLoading(shell, world.settings.name, lambda: world, **options))
