"""Times 24 hours of each shipped operating day, worked by the AI.

    hatch run python benchmarks/days.py

Exits 1 if a target is missed.
"""

import sys
import time

from railsim.ai_driver import compile_drivers
from railsim.mod_runtime import load_mods
from railsim.sim_core import compile_core

TARGET_S = 60.0


def main() -> int:
    compile_core()
    compile_drivers()
    mods, slowest = load_mods(), 0.0
    for name in mods.days:
        run = mods.start(day=name)
        wall, processor = time.perf_counter(), time.process_time()
        run.finish()
        wall, processor = time.perf_counter() - wall, time.process_time() - processor
        print(f"{name}: {wall:.1f} s (target {TARGET_S:g}), {processor:.1f} s of processor time")
        slowest = max(slowest, wall)
    return int(slowest > TARGET_S)


if __name__ == "__main__":
    sys.exit(main())
