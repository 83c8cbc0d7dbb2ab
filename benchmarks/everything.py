"""Times each part of a frame of the game with everything on: `python benchmarks/everything.py`.

It is the line of `landscape.py` with 20,000 trees, from the cab in rain at the default settings,
with the full HUD, three screens and sound. The drawing itself is left out, as it is there. Exits 1
if a part is over its budget.
"""

import statistics
import sys
import time
from collections import defaultdict
from contextlib import ExitStack, closing
from unittest.mock import patch

import landscape

from railsim.app.game import garbage
from railsim.app.game.compiling import load_kernels
from railsim.app.game.game import Game
from railsim.app.game.hearing import Hearing
from railsim.mod_runtime import load_mods
from railsim.sim_core.operations import WeatherPreset
from railsim.track_model import TrackPosition
from railsim.world_render import Display, Quality, Work

FRAMES = 900
BUDGETS_MS = {"landscape": landscape.MOST_MS, "screens": 1.5, "HUD": 1.5}


def new_game(display):
    run = load_mods([landscape.MODS]).start(
        line=landscape.generated_line(20_000),
        consist=["builtin:br101", *["builtin:coach"] * 5],
        start=TrackPosition(0, landscape.LENGTH / 2),
        speed=120 / 3.6,
        weather=WeatherPreset.Rain,
        autopilot=True,
    )
    return Game(run, display, Quality(), hearing=Hearing(run))


def milliseconds_by_part(game, display):
    canvas, costs = display.canvas, defaultdict(list)

    def timed(part, work):
        def run():
            display.device.work, began = Work(), time.perf_counter()
            work()
            seconds = time.perf_counter() - began - display.device.work.seconds_in_gl
            costs[part].append(1000 * seconds)

        return run

    def hud():
        canvas.begin(display.size)
        game.draw_hud(len(costs["HUD"]) / 60)
        canvas.end()

    parts = (
        timed("simulation and sound", lambda: game.advance(1 / 60)),
        timed("screens", game.paint_the_screens),
        timed("landscape", game.draw_world),
        timed("HUD", hud),
    )
    with patch.object(game, "paint_the_screens", lambda: None):
        for _ in range(FRAMES):
            for part in parts:
                part()
            display.present()
    return costs | {"all": [sum(frame) for frame in zip(*costs.values(), strict=True)]}


if __name__ == "__main__":
    load_kernels()
    with ExitStack() as stack:
        display = stack.enter_context(closing(Display((1280, 720))))
        game = stack.enter_context(closing(new_game(display)))
        game.advance(1.0)
        work = game.draw(wait=True)
        garbage.hold_back()
        for owner, name in landscape.WORK_OF_THE_CARD:
            stack.enter_context(patch.object(owner, name, lambda *_, **__: None))
        costs = milliseconds_by_part(game, display)
    print(f"{work.draw_calls} draw calls, {work.triangles:,} triangles\n")
    print("| Part | Mean, ms | Median | Budget |\n|---|--:|--:|--:|")
    for part, each in costs.items():
        mean, median = statistics.mean(each), statistics.median(each)
        print(f"| {part} | {mean:.2f} | {median:.2f} | {BUDGETS_MS.get(part, '')} |")
    sys.exit(
        work.draw_calls > landscape.MOST_CALLS
        or work.triangles > landscape.MOST_TRIANGLES
        or any(statistics.mean(costs[part]) > most for part, most in BUDGETS_MS.items())
    )
