"""Times the Python work of a frame: `python benchmarks/frame.py`. It needs no display."""

import statistics
import time
from contextlib import closing

from railsim.app.game.compiling import load_kernels
from railsim.app.game.game import Game
from railsim.mod_runtime import load_mods
from railsim.track_model import TrackPosition
from railsim.world_render import Display, Quality

FRAMES = 60
# The picture is small to spare a software renderer; Python's share does not depend on its size.
SIZE = (320, 180)
CASES = (
    ("cab, full HUD", 5, "cab", "full"),
    ("cab, no HUD", 5, "cab", "off"),
    ("outside, 5 coaches", 5, "outside", "off"),
    ("outside, 100 coaches", 100, "outside", "off"),
)


def measure(display, coaches, camera, hud):
    run = load_mods([]).start(
        line="builtin:musterbahn",
        consist=["builtin:br101", *["builtin:coach"] * coaches],
        start=TrackPosition(0, 2800.0),
        speed=20.0,
    )
    with closing(Game(run, display, Quality(), camera=camera, hud=hud)) as game:
        costs = []
        for _ in range(FRAMES):
            began = time.perf_counter()
            game.advance(1 / 60)
            work = game.draw(wait=True)
            costs.append(time.perf_counter() - began - work.seconds_in_gl)
            display.present()
    return 1000 * statistics.median(costs), work


if __name__ == "__main__":
    load_kernels()
    print("| Case | Python, ms a frame | Draw calls | Triangles |\n|---|---|---|---|")
    with closing(Display(SIZE)) as display:
        for name, *case in CASES:
            milliseconds, work = measure(display, *case)
            print(f"| {name} | {milliseconds:.1f} | {work.draw_calls} | {work.triangles:,} |")
