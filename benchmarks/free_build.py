"""Times heights and edits, and watches memory in a flight: `python benchmarks/free_build.py`.

The flight goes 200 km east over the default landscape. It builds every tile within the view
distance of the lowest settings, with its towns and trees, and every picture of the map, but draws
nothing. Exits 1 if a target is missed.
"""

import argparse
import gc
import statistics
import sys
import time
from contextlib import closing
from pathlib import Path

import numpy as np

from railsim.app.game.free_build.atlas import Atlas
from railsim.app.game.free_build.view import View
from railsim.content.terrain import HeightTile, Land, Site, line_elevation
from railsim.content.terrain.grid import square_grid
from railsim.mod_runtime import load_mods
from railsim.mod_runtime.free_build import FreeBuild, Settings
from railsim.sim_core.operations.weather import PRESETS, WeatherPreset
from railsim.world_render import Display, FreeBuildScene, Quality

TILE_TARGET_MS = 10.0
GROWTH_TARGET_MB = 30.0


def milliseconds(work, repeats):
    times = []
    for number in range(repeats):
        began = time.process_time()
        work(number)
        times.append(time.process_time() - began)
    return 1000 * statistics.median(times)


def resident_mb():
    gc.collect()
    return int(Path("/proc/self/statm").read_text().split()[1]) * 4096 / 1e6


def heights(world):
    grid, landscape = square_grid(np.zeros(2), np.arange(131) * 4.0), world.country.landscape
    finest = milliseconds(lambda n: landscape.heights(grid + 512 * n), 41)
    world.lay_track([(1342, -1040), (1500, -760)])
    line = world.layout.line
    elevation = line_elevation(line.spec, world.mods.asset, print, noise=world.country.noise)
    land = Land(Site.of(line.network, line.spec), line.spec, elevation)
    far = milliseconds(lambda n: HeightTile(land, (n + 20, 0)), 41)
    near = milliseconds(lambda _: HeightTile(land, (2, 1)), 11)
    print(f"heights of a 512 m tile at 4 m: {finest:.1f} ms (target {TILE_TARGET_MS:g})")
    print(f"its whole ground: {far:.1f} ms in open country, {near:.1f} ms with earthworks")
    return finest < TILE_TARGET_MS


def edits(mods):
    """On 20 km of line with ten loops, ten stations and ten trains."""
    world = FreeBuild(mods, Settings(name="", noise="5", seed=3))
    # Along the border of two rows of cells, where there is no town.
    world.lay_track([(x, 0) for x in range(0, 20_001, 1000)])
    stations = []
    for x in range(0, 20_000, 2000):
        world.lay_track([(x + 1200, 0), (x + 1320, 12), (x + 1680, 12), (x + 1800, 0)])
        world.add_signal((x + 1660, -2))
        world.add_signal((x + 1340, 14))
        stations.append(world.add_station((x + 400, 0)))
    for number in range(10):
        pair = stations[number // 2 * 2 :][:2]
        world.schedule(world.add_train((2000 * number + 400, -1)), pair)
    world.advance(60)
    preview = milliseconds(lambda n: world.construction.track([(20_000, 0), (20_300, n)]), 11)
    edit = milliseconds(lambda n: world.lay_track([(-100.0 * n, 0), (-100.0 * n - 100, 0)]), 5)
    minute = milliseconds(lambda _: world.advance(60), 5)
    print(f"20 km, 40 signals, 10 trains: a preview {preview:.0f} ms, an edit {edit:.0f} ms,")
    print(f"  and {60_000 / minute:.0f} times real time")


def flight(world, kilometres):
    view, sky, memory = View(world.country, (0.0, 0.0)), PRESETS[WeatherPreset.Clear], {}
    with (
        closing(Display((64, 64))) as display,
        closing(FreeBuildScene(world, Quality.lowest())) as scene,
        closing(Atlas(world.country.landscape, display.canvas)) as atlas,
    ):
        view.distance = 1500.0
        for kilometre in range(kilometres + 1):
            view.look_at((1000.0 * kilometre, 0.0))
            atlas.stream(view, wait=True)
            scene.keep_level_at((1000.0 * kilometre, 0.0))
            scene.frame(view.camera(scene.site), 16 / 9, world.clock, sky, wait=True)
            if kilometre % (kilometres // 8) == 0:
                memory[kilometre] = resident_mb()
    print("memory:", ", ".join(f"{size:.0f} MB at {km} km" for km, size in memory.items()))
    sizes = list(memory.values())
    return max(sizes[4:]) - sizes[4] < GROWTH_TARGET_MB


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--kilometres", type=int, default=200)
    arguments, mods = parser.parse_args(), load_mods()
    is_quick = heights(FreeBuild.new(mods, 7))
    edits(mods)
    sys.exit(not (flight(FreeBuild.new(mods, 7), arguments.kilometres) and is_quick))
