"""Times what people add to a frame's Python work: `python benchmarks/people.py`."""

import datetime as dt
import statistics
import time
from contextlib import ExitStack, closing

from msgspec.structs import replace

from railsim.content.scenery import LatLon, WalkArea
from railsim.mod_runtime import load_mods
from railsim.world_render import Camera, Display, Quality, Renderer, Work, World

FRAMES, SIZE = 60, (160, 90)
COUNTS = (0, 50, 200, 1000)
SQUARE = tuple(
    LatLon(52.0001 + north, 10.003 + east)
    for north, east in ((0, 0), (0, 0.001), (0.0003, 0.001), (0.0003, 0))
)


def main():
    run, quality = load_mods().start(line="builtin:musterbahn"), Quality.lowest()
    with ExitStack() as stack:
        display = stack.enter_context(closing(Display(SIZE)))
        renderer, worlds = Renderer(display.device, quality), {}
        for count in COUNTS:
            line = replace(run.line.spec, walk_areas=(WalkArea(polygon=SQUARE, people=count),))
            world = World(run.simulation, run.mods, quality, line=line)
            worlds[count] = stack.enter_context(closing(world))
        place = world.site.frames(0, 190.0)[0]
        camera = Camera.looking_at((place @ (-28, 4, 0, 1))[:3], (place @ (-28, 0, -50, 1))[:3])
        scenes, wholes = ({count: [] for count in COUNTS} for _ in range(2))
        calls = {}
        # In turn, so that a busy machine slows all alike.
        for number in range(FRAMES):
            clock = run.clock + dt.timedelta(seconds=number / 60)
            for count, world in worlds.items():
                display.device.work = work = Work()
                began = time.perf_counter()
                frame = world.frame(camera, 16 / 9, clock, run.weather, wait=True)
                scenes[count].append(time.perf_counter() - began)
                renderer.draw(frame, display.output, SIZE)
                wholes[count].append(time.perf_counter() - began - work.seconds_in_gl)
                calls[count] = work.draw_calls
                display.picture()
    for count in COUNTS:
        scene, whole = (1000 * statistics.median(costs[count]) for costs in (scenes, wholes))
        print(f"{count:5} people: scene {scene:.2f} ms, frame {whole:.2f} ms, {calls[count]} draws")


if __name__ == "__main__":
    main()
