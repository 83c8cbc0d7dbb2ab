"""Looks for growth in memory and OpenGL objects: `python benchmarks/endurance.py days|game`.

`days` works an operating day for a week. `game` draws a service again and again, a frame for every
five seconds, with changing cameras and weather and by way of the menu; it opens a window if there
is a display. For Linux. Exits 1 if the last round takes over 2 % more than the second day or the
fourth run: in the first three, a C library takes a further 50 MB, once.
"""

import argparse
import ctypes
import gc
import resource
import sys
import tempfile
from collections.abc import Iterator
from contextlib import closing
from itertools import cycle
from pathlib import Path

from railsim.app.game import garbage
from railsim.mod_runtime import load_mods
from railsim.sim_core.operations import WeatherPreset

DAY, MOST_GROWTH = "example:talbahn", 1.02
GL_KINDS = ("Buffer", "Texture", "VertexArray", "Framebuffer", "Renderbuffer", "Program")


def memory() -> dict[str, int]:
    """Without the holes in the heap, which come and go by tens of megabytes."""
    gc.collect()
    garbage.give_memory_back()
    pages = int(Path("/proc/self/statm").read_text().split()[1])
    return {"MB": pages * resource.getpagesize() // 10**6, "Python objects": len(gc.get_objects())}


def gl_objects() -> int:
    """As the driver counts them, so that it finds those that Python has forgotten."""
    library = ctypes.CDLL("libGL.so.1")
    tests = [getattr(library, f"glIs{kind}") for kind in GL_KINDS]
    return sum(test(name) & 1 for test in tests for name in range(1, 200_000))


def days(rounds: int) -> Iterator[dict[str, int]]:
    run = load_mods().start(day=DAY)
    for _ in range(rounds):
        for _ in range(24 * 60):
            run.advance(60)
        if any(map(run.drivers.has_stalled, run.simulation.trains)):
            raise RuntimeError("a train is stuck")
        yield memory() | {"trains": len(run.simulation.trains)}


def game(rounds: int) -> Iterator[dict[str, int]]:
    from railsim.app.game.cameras import View
    from railsim.app.game.compiling import load_kernels
    from railsim.app.game.keymap import Keymap
    from railsim.app.game.saves import Saves
    from railsim.app.game.settings import Settings
    from railsim.app.game.shell import Shell
    from railsim.world_render import Display, Quality, Window, has_display

    load_kernels()
    display = Window((320, 180), "railsim") if has_display() else Display((320, 180))
    with tempfile.TemporaryDirectory() as folder, closing(display):
        settings = Settings(Path(folder, "settings"), Keymap(display.character), Quality.lowest())
        with closing(Shell(display, settings, Saves(Path(folder)))) as shell:
            for _ in range(rounds):
                shell.play(run := load_mods().start(day=DAY, service=0, autopilot=True))
                views = cycle(map(View, ("cab", "outside", "lineside")))
                for frame in range(120):
                    if frame % 20 == 0:
                        shell.game.cameras.choose(next(views))
                        run.set_weather(WeatherPreset(frame // 10))
                    run.advance(5)
                    shell.advance(1 / 60)
                    shell.draw(wait=True)
                    display.present()
                gc.unfreeze()  # or the objects that the run began with would not be counted
                figures = memory()
                display.device.context.gc()
                yield figures | {"GL objects": gl_objects()}
                shell.leave_run()


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("what", choices=("days", "game"))
    parser.add_argument("--rounds", type=int, help="default 7 days, or 12 runs")
    arguments = parser.parse_args()
    work, rounds, settled = {"days": (days, 7, 1), "game": (game, 12, 3)}[arguments.what]
    seen = []
    for number, figures in enumerate(work(arguments.rounds or rounds)):
        seen.append(figures)
        print(
            number + 1,
            *(f"{value:,} {name}" for name, value in figures.items()),
            sep=", ",
            flush=True,
        )
    early = seen[min(settled, len(seen) - 1)]
    sys.exit(any(seen[-1][name] > MOST_GROWTH * early[name] for name in early))
