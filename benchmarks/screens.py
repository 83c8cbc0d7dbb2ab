"""Times the three shipped screens on a moving train: `python benchmarks/screens.py`."""

import statistics
import sys
import time
from contextlib import closing

from railsim.mod_runtime import Screens, load_mods
from railsim.track_model import TrackPosition
from railsim.world_render import Display, ScreenPainter, Work
from railsim.world_render.scene.cab import Screen

TARGET_MS = 1.5
FRAMES = 1800


def measure(display):
    """Python's milliseconds in each frame at 60 a second, while the AI accelerates under LZB."""
    run = load_mods([]).start(line="builtin:musterbahn", start=TrackPosition(0, 2990.0), speed=10.0)
    run.advance(5.0)
    displays = run.player.cab_vehicle.spec.model.displays
    assert len(displays) == 3
    textures = [Screen(b"", size=(each.width, each.height)) for each in displays]
    screens, painter, costs = Screens(run), ScreenPainter(display.device, display.canvas), []
    for _ in range(FRAMES + 10):
        run.advance(1 / 60)
        display.device.work = Work()
        began = time.perf_counter()
        painter.show(dict(zip(textures, screens.pictures(run.player), strict=True)))
        costs.append(1000 * (time.perf_counter() - began - display.device.work.seconds_in_gl))
        display.present()
    assert run.warnings == []
    return sorted(costs[10:])


if __name__ == "__main__":
    with closing(Display((64, 64))) as display:
        costs = measure(display)
    mean, late = statistics.mean(costs), costs[FRAMES * 99 // 100]
    print(f"ms a frame: mean {mean:.2f}, median {costs[FRAMES // 2]:.2f}, 99 % {late:.2f}")
    sys.exit(mean > TARGET_MS)
