"""Times a drive through woods and towns: `python benchmarks/landscape.py`.

The line is 8 km long, with 1,000 buildings and 20,000 or 200,000 trees. Exits 1 if a target is
missed. On a graphics card, `--size 1920x1080 --settings default` gives its frame time.
"""

import argparse
import statistics
import sys
import time
from contextlib import ExitStack, closing
from pathlib import Path
from unittest.mock import patch

import moderngl
import numpy as np
from msgspec.structs import replace

from railsim.app.game.compiling import load_kernels
from railsim.content import LineSpec, compile_line, loads
from railsim.content.scenery import Building, BuildingDesign, Facade, RoofStyle, Tree
from railsim.mod_runtime import load_mods
from railsim.track_model import TrackPosition
from railsim.world_render import Camera, Display, Quality, Renderer, Work, World

MODS = Path(__file__).resolve().parent.parent / "mods"
LENGTH, LATITUDE, LONGITUDE = 8000.0, 51.0, 10.0
SPECIES = ("fichte", "rotbuche", "birke", "bergahorn", "esche", "hasel")
AGES = ("jung", "mittel", "alt")
FRAMES, WARM_UP = 45, 3
# To spare a software renderer: Python's share does not depend on the size of the picture.
SMALL = (320, 180)
MOST_MS, MOST_CALLS, MOST_TRIANGLES, MOST_GROWTH, LEAST_FPS = 4.0, 400, 3_000_000, 0.25, 10.0
WORK_OF_THE_CARD = (
    (moderngl.VertexArray, "render"),
    (moderngl.Framebuffer, "clear"),
    (moderngl.Context, "copy_framebuffer"),
)


def generated_line(tree_count):
    """Due north, with woods on its left and villages on its right."""
    chance = np.random.default_rng(1)
    start = f"Geo(point: (lat: {LATITUDE}, lon: {LONGITUDE}, height: 200.0), heading_deg: 0.0)"
    edge = f"(from: 0, to: 1, start: {start}, segments: [(len: {LENGTH}, k0: 0.0, dk: 0.0)])"
    spec = loads(f'(name: "Landscape", nodes: [Buffer, Buffer], edges: [{edge}])', LineSpec)
    kinds = [f"trees:{species}_{age}" for species in SPECIES for age in AGES]
    trees = tuple(
        Tree(lat=LATITUDE + north / 111_250, lon=LONGITUDE - west / 70_200, object=kinds[n % 18])
        for n, (north, west) in enumerate(chance.uniform((0, 12), (LENGTH, 600), (tree_count, 2)))
    )
    buildings = tuple(
        Building(
            edge=0,
            s=n // 100 * 800 + n % 20 * 24.0 + 50,
            lateral_offset=28 + n // 20 % 5 * 30.0,
            spec=BuildingDesign(
                floors=2 + n % 3, roof_style=RoofStyle(n % 5), facade=Facade(n % 4), seed=n
            ),
        )
        for n in range(1000)
    )
    return compile_line(replace(spec, trees=trees, buildings=buildings))


class Drive:
    """At 120 km/h in the cab, halfway along the line, with all tiles built."""

    def __init__(self, display, tree_count, quality):
        self.display = display
        self.run = load_mods([MODS]).start(
            line=generated_line(tree_count),
            consist=["builtin:br101", *["builtin:coach"] * 5],
            start=TrackPosition(0, LENGTH / 2),
            speed=120 / 3.6,
        )
        self.world = World(self.run.simulation, self.run.mods, quality, line=self.run.line.spec)
        self.renderer = Renderer(display.device, quality)
        for _ in range(WARM_UP):
            self.frame()

    def close(self):
        self.world.close()
        self.renderer.close()

    def frame(self):
        """Seconds of Python, seconds in all, and the work done."""
        run, display = self.run, self.display
        run.advance(1 / 60)
        cab = self.world.cab_frame(run.player)
        camera = Camera((cab @ (*self.world.eye(run.player), 1))[:3], cab[:3, :3])
        work = display.device.work = Work()
        aspect, began = display.size[0] / display.size[1], time.perf_counter()
        frame = self.world.frame(
            camera, aspect, run.clock, run.weather, occupied=run.player, wait=True
        )
        self.renderer.draw(frame, display.output, display.size)
        python = time.perf_counter() - began - work.seconds_in_gl
        display.present()
        return python, time.perf_counter() - began, work


def python_cost():
    """A software renderer takes the cores and empties their caches, which slows Python too.

    So Python's own cost is timed a second time with the drawing itself left out.
    The two drives take turns, so that whatever else the machine does slows both alike.
    """
    with ExitStack() as stack:
        display = stack.enter_context(closing(Display(SMALL)))
        counts = (20_000, 200_000)
        drives = [stack.enter_context(closing(Drive(display, n, Quality()))) for n in counts]

        def in_turns(count):
            return zip(*[[drive.frame() for drive in drives] for _ in range(count)], strict=True)

        drawn = in_turns(FRAMES // 3)
        for owner, name in WORK_OF_THE_CARD:
            stack.enter_context(patch.object(owner, name, lambda *_, **__: None))
        undrawn = in_turns(10 * FRAMES)
    print("| Trees | Python alone, ms | While drawing, ms | Draw calls | Triangles |")
    print("|--:|--:|--:|--:|--:|")
    rows = []
    for count, *both in zip(counts, undrawn, drawn, strict=True):
        alone, drawing = (1000 * statistics.median(each[0] for each in run) for run in both)
        calls = max(work.draw_calls for *_, work in both[0])
        triangles = max(work.triangles for *_, work in both[0])
        print(f"| {count:,} | {alone:.1f} | {drawing:.1f} | {calls} | {triangles:,} |")
        rows.append((alone, calls, triangles))
    (milliseconds, calls, triangles), (with_more, *_) = rows
    return {
        "Python time": milliseconds <= MOST_MS,
        "draw calls": calls <= MOST_CALLS,
        "triangles": triangles <= MOST_TRIANGLES,
        "growth": with_more / milliseconds - 1 < MOST_GROWTH,
    }


def frame_rate(size, settings):
    quality = Quality.lowest() if settings == "lowest" else Quality()
    with closing(Display(size)) as display, closing(Drive(display, 20_000, quality)) as drive:
        seconds = statistics.median(drive.frame()[1] for _ in range(FRAMES))
        driver = display.device.context.info["GL_RENDERER"]
    print(f"{settings} settings at {size[0]}x{size[1]} on {driver}:", end=" ")
    print(f"{1000 * seconds:.1f} ms, {1 / seconds:.1f} fps")
    return {"frame rate": 1 / seconds >= LEAST_FPS}


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--size", default="960x540", help="for the frame rate")
    parser.add_argument("--settings", choices=["lowest", "default"], default="lowest")
    arguments = parser.parse_args()
    load_kernels()
    size = tuple(int(edge) for edge in arguments.size.split("x"))
    targets = python_cost() | frame_rate(size, arguments.settings)
    if missed := [name for name, is_met in targets.items() if not is_met]:
        sys.exit(f"Missed: {', '.join(missed)}")
