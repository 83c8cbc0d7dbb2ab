"""Times each program as a process, from nothing to its end: compiling, and from the cache.

    hatch run python benchmarks/startup.py

`railsim-run` simulates one second. `railsim-app` builds all the scenery in view and draws one
frame. Exits 1 if a target is missed.
"""

import os
import subprocess
import sys
import tempfile
import time

CASES = {  # what Python runs, and the targets in seconds with an empty cache and a full one
    "railsim-run": (("-m", "railsim.app.run", "--seconds", "1"), 45.0, 3.0),
    "railsim-app": (("-m", "railsim.app.game", "--frames", "1"), 90.0, 5.0),
}


def start(arguments: tuple[str, ...], cache: str) -> float:
    folders = ("NUMBA_CACHE_DIR", "PYTHONPYCACHEPREFIX", "MESA_SHADER_CACHE_DIR", "XDG_CONFIG_HOME")
    environment = os.environ | dict.fromkeys(folders, cache)
    environment.pop("PYTHONDONTWRITEBYTECODE", None)
    began = time.perf_counter()
    subprocess.run([sys.executable, *arguments], env=environment, check=True, capture_output=True)
    return time.perf_counter() - began


def main() -> int:
    is_met = True
    for name, (arguments, cold_target, warm_target) in CASES.items():
        with tempfile.TemporaryDirectory() as cache:
            cold = start(arguments, cache)
            warm = min(start(arguments, cache) for _ in range(5))
        print(f"{name}: cold {cold:.1f} s (target {cold_target:g}),", end=" ")
        print(f"warm {warm:.2f} s (target {warm_target:g})")
        is_met &= cold <= cold_target and warm <= warm_target
    return int(not is_met)


if __name__ == "__main__":
    sys.exit(main())
