"""Flies along a line and times the streaming of its scenery: `python benchmarks/flight.py`.

The default is 100 km of curves, bridges and tunnels through generated hills. A frame does all that
streaming asks of the main thread, with the uploads and the choice of nearby plants and sleepers,
but draws nothing. The camera flies as fast as the worker builds, so it is busy in every frame: far
harder than any train makes it. Exits 1 if a target is missed.
"""

import argparse
import resource
import sys
import time
from contextlib import closing
from functools import partial
from pathlib import Path

import numpy as np

from railsim.app.game import garbage
from railsim.app.game.modes import SWITCH_INTERVAL
from railsim.content import LineSpec, compile_line, loads
from railsim.content.elevation import Sheet
from railsim.content.elevation.grids import Grid
from railsim.content.terrain import Land, Site, line_elevation
from railsim.content.terrain.grid import noise, square_grid
from railsim.mod_runtime import load_mods
from railsim.world_render import Camera, Display, Frame, Quality
from railsim.world_render.scene import trackside
from railsim.world_render.scene.daylight import Daylight
from railsim.world_render.scene.flora import Flora
from railsim.world_render.scene.foreground import Foreground
from railsim.world_render.scene.library import Library
from railsim.world_render.scene.scenery import Scenery
from railsim.world_render.scene.tile import Layer
from railsim.world_render.scene.tile_builder import TileBuilder

STEP = 8.0  # m a frame
PAUSE = 0.004  # s between frames, in which a game would draw
MOST_MISSING = 12
FRAME_TARGET_S = 0.004
MEMORY_TARGET_MB = 1500


def generated_line():
    bends = ", ".join(f"(len: 2000.0, k0: {k}, dk: 0.0)" for k in [2e-4, -2e-4, -2e-4, 2e-4] * 13)
    structures = ", ".join(
        f"(kind: {kind}, edge: 0, s: {s + offset}.0, length: 400.0)"
        for s in range(0, 100_000, 5000)
        for kind, offset in (("Bridge", 1000), ("Tunnel", 3000))
    )
    start = "Geo(point: (lat: 51.0, lon: 10.0, height: 200.0), heading_deg: 0.0)"
    edge = f"(from: 0, to: 1, start: {start}, segments: [{bends}])"
    text = f'(name: "Flight", nodes: [Buffer, Buffer], edges: [{edge}], structures: [{structures}])'
    return compile_line(loads(text, LineSpec))


def generated_heights(west, south, _):
    points = square_grid(np.array([south, west]), np.arange(201) * 20.0)
    heights = 160 + 60 * noise(points, 900.0) + 16 * noise(points, 200.0)
    return Grid(heights.reshape(201, 201).astype(np.float32), west, south, 20.0, 20.0)


def generated_sheets():
    """Sheets of 4 km with a height every 20 m, made when they are read."""
    # The worker process can find a function of the module `flight`, but none of `__main__`.
    from flight import generated_heights

    def sheet(west, south):
        bounds, read = (
            (west, south, west + 4000, south + 4000),
            partial(generated_heights, west, south),
        )
        return Sheet(Path(f"{west}_{south}"), "EPSG:25832", bounds, read)

    columns, rows = range(550_000, 590_000, 4000), range(5_640_000, 5_770_000, 4000)
    return [sheet(west, south) for west in columns for south in rows]


def resident_megabytes(scenery):
    """Of this process and of the worker together."""
    processes = filter(None, ("self", scenery.worker.process_id))
    pages = sum(int(Path(f"/proc/{each}/statm").read_text().split()[1]) for each in processes)
    return pages * resource.getpagesize() / 1e6


def seconds_without_a_core():
    """How long this thread has been ready to run while the system ran other programs."""
    return int(Path("/proc/thread-self/schedstat").read_text().split()[1]) / 1e9


def jitter(frame):
    """How far the 32-bit sum that the vertex shader makes is off, for track within 50 m."""
    worst = 0.0
    for piece, tile, _, distance, _ in frame.pieces:
        if distance < 50 and piece.layer == Layer.Bed:
            stored, offset = piece.geometry.vertices[:, :3], tile.origin - frame.camera.position
            exact = stored + offset
            errors = np.abs(stored + np.float32(offset) - exact)
            worst = max(worst, errors[np.linalg.norm(exact, axis=1) < 50].max(initial=0.0))
    return worst


def fly(site, scenery, foreground, device, kilometres):
    light = Daylight.of(180.0, 40.0, cloud_cover=0.0, sight=30_000.0)
    eyes = np.concatenate(
        [
            site.frames(edge, np.arange(0, length, STEP))[:, :3, 3] + (0, 3, 0)
            for edge, length in enumerate(site.lengths)
        ]
    )[: int(1000 * kilometres / STEP)]
    scenery.load(eyes[0])
    foreground.stream(Frame(Camera.looking_at(eyes[0], eyes[1]), light), 16 / 9)
    garbage.hold_back()  # as the game does
    costs, memory, worst_jitter, place = [], [], 0.0, 0
    while place < len(eyes) - 1:
        frame = Frame(Camera.looking_at(eyes[place], eyes[place + 1]), light)
        queued, wall, processor = seconds_without_a_core(), time.perf_counter(), time.thread_time()
        foreground.stream(frame, 16 / 9)
        for array, up_to in frame.uploads:
            device.uploads.send(array, up_to)
        device.context.gc()
        # No tuple is kept for each frame: thousands would set off the garbage collector.
        processor, wall = time.thread_time() - processor, time.perf_counter() - wall
        costs += processor, max(wall - seconds_without_a_core() + queued, processor), wall
        if scenery.tiles_missing <= MOST_MISSING:
            place += 1
            if place % 25 == 0:
                scenery.draw(frame, 16 / 9)
                worst_jitter = max(worst_jitter, jitter(frame))
                memory.append(resident_megabytes(scenery))
        time.sleep(PAUSE)

    costs = np.reshape(costs, (-1, 3))
    print(f"{place * STEP / 1000:.0f} km in {len(costs):,} frames\n")
    print("| Streaming, ms a frame | Median | 99 % | 99.9 % | Worst |\n|---|---|---|---|---|")
    names = "processor time", "with waits for locks", "with waits for a core too"
    for name, seconds in zip(names, np.transpose(costs), strict=True):
        figures = 1000 * np.percentile(seconds, (50, 99, 99.9, 100))
        print(f"| {name} | {' | '.join(f'{figure:.2f}' for figure in figures)} |")
    fifths = ", ".join(f"{part.max():.0f}" for part in np.array_split(memory, 5))
    print(f"\nMost memory in each fifth of the flight: {fifths} MB")
    print(f"Jitter: at most {1000 * worst_jitter:.3f} mm")
    # The last row is the doing of whatever else runs on the machine.
    return np.max(costs[:, :2]) <= FRAME_TARGET_S and max(memory) <= MEMORY_TARGET_MB


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--line", help="an id or a file; its edges are flown in their order")
    parser.add_argument("--kilometres", type=float, default=100.0)
    parser.add_argument("--view-distance", type=float, default=Quality().view_distance)
    arguments = parser.parse_args()
    sys.setswitchinterval(SWITCH_INTERVAL)
    mods = load_mods()
    line = mods.line(arguments.line) if arguments.line else generated_line()
    sheets = [] if arguments.line else generated_sheets()
    site = Site(line.network)
    land = Land(site, line.spec, line_elevation(line.spec, mods.asset, print, sheets=sheets))
    builder = TileBuilder(land, line.spec, trackside.fixtures(site), Flora(mods.objects, line.spec))
    with (
        closing(Display((64, 64))) as display,
        closing(Scenery(builder, arguments.view_distance, Library(mods))) as scenery,
    ):
        foreground = Foreground(scenery, builder, Library(mods), line.network)
        is_within_targets = fly(site, scenery, foreground, display.device, arguments.kilometres)
    sys.exit(not is_within_targets)
