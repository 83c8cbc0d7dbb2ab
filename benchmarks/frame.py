"""Times the Python work of a frame: `python benchmarks/frame.py`. It needs no display."""

import statistics
import sys
import time
from contextlib import closing

from railsim.app.game.compiling import load_kernels
from railsim.app.game.game import Game
from railsim.app.game.hud import Hud, HudStep
from railsim.app.game.keymap import Keymap
from railsim.mod_runtime import load_mods
from railsim.track_model import TrackPosition
from railsim.world_render import Display, Quality, Work

FRAMES = 60
# The picture is small to spare a software renderer; Python's share does not depend on its size.
SIZE = (320, 180)
HUD_TARGET_MS = 1.5
HUD_CASES = (
    ("BR 101 under LZB", "builtin:br101", TrackPosition(1, 200.0)),
    ("BR 52 towards a red signal", "builtin:br52", TrackPosition(0, 400.0)),
)
CASES = (
    ("cab", 5, "cab"),
    ("outside, 5 coaches", 5, "outside"),
    ("outside, 100 coaches", 100, "outside"),
)


def measure(display, coaches, camera):
    run = load_mods([]).start(
        line="builtin:musterbahn",
        consist=["builtin:br101", *["builtin:coach"] * coaches],
        start=TrackPosition(0, 2800.0),
        speed=20.0,
    )
    with closing(Game(run, display, Quality(), camera=camera, hud="off")) as game:
        costs = []
        for _ in range(FRAMES):
            began = time.perf_counter()
            game.advance(1 / 60)
            work = game.draw(wait=True)
            costs.append(time.perf_counter() - began - work.seconds_in_gl)
            display.present()
    return 1000 * statistics.median(costs), work


def measure_hud(display, loco, start):
    """Python's milliseconds for the HUD in each of 600 frames at 60 a second, canvas included."""
    run = load_mods([]).start(loco=loco, start=start, speed=25.0)
    hud, canvas, costs = Hud(run, HudStep.Full, Keymap()), display.canvas, []
    display.output.use()
    for number in range(660):
        run.advance(1 / 60)
        display.device.work = Work()
        began = time.perf_counter()
        canvas.begin(display.size)
        hud.draw(canvas, number / 60)
        canvas.end()
        costs.append(1000 * (time.perf_counter() - began - display.device.work.seconds_in_gl))
        display.present()
    return sorted(costs[60:])


if __name__ == "__main__":
    load_kernels()
    print("| HUD | Mean, ms | Median | 99 % |\n|---|---|---|---|")
    means = []
    with closing(Display((1280, 720))) as display:
        for name, *case in HUD_CASES:
            costs = measure_hud(display, *case)
            means.append(statistics.mean(costs))
            print(f"| {name} | {means[-1]:.2f} | {costs[300]:.2f} | {costs[594]:.2f} |")
    print("\n| Case | Python, ms a frame | Draw calls | Triangles |\n|---|---|---|---|")
    with closing(Display(SIZE)) as display:
        for name, *case in CASES:
            milliseconds, work = measure(display, *case)
            print(f"| {name} | {milliseconds:.1f} | {work.draw_calls} | {work.triangles:,} |")
    sys.exit(max(means) > HUD_TARGET_MS)
