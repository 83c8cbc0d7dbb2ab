"""Times `railsim-run` from nothing to its first simulated second, compiling and from the cache.

    hatch run python benchmarks/startup.py

Exits 1 if a target is missed.
"""

import os
import subprocess
import sys
import tempfile
import time

COLD_TARGET_S = 45.0
WARM_TARGET_S = 3.0


def start(environment: dict[str, str]) -> float:
    command = [sys.executable, "-m", "railsim.app.run", "--seconds", "1"]
    began = time.perf_counter()
    subprocess.run(command, env=environment, check=True, capture_output=True)
    return time.perf_counter() - began


def main() -> int:
    with tempfile.TemporaryDirectory() as cache:
        environment = {**os.environ, "NUMBA_CACHE_DIR": cache, "PYTHONPYCACHEPREFIX": cache}
        environment.pop("PYTHONDONTWRITEBYTECODE", None)
        cold = start(environment)
        warm = min(start(environment) for _ in range(5))
    print(f"cold {cold:.1f} s (target {COLD_TARGET_S:g})")
    print(f"warm {warm:.2f} s (target {WARM_TARGET_S:g})")
    return int(cold > COLD_TARGET_S or warm > WARM_TARGET_S)


if __name__ == "__main__":
    sys.exit(main())
