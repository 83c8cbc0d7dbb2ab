"""The first start compiles the simulation. A child process does it, so the window stays alive."""

import math
import subprocess
import sys
import time
from collections.abc import Generator

from railsim.ai_driver import compile_drivers, drivers_are_compiled
from railsim.sim_core import compile_core, core_is_compiled

_USUAL_SECONDS = 50.0
_CHILD = f"from {__name__} import load_kernels; load_kernels()"


def load_kernels() -> None:
    """From the cache if they are in it, or else by compiling them here and now."""
    compile_core()
    compile_drivers()


def compile_in_child() -> Generator[float, None, None]:
    """Gives the share done about 20 times a second, or nothing if the cache is filled.

    The compiler reports no progress, so the share is an estimate from the time. Closing the
    iterator ends the child.
    """
    if core_is_compiled() and drivers_are_compiled():
        return
    began = time.monotonic()
    # If the child fails, `load_kernels` meets the same error, and shows it.
    with subprocess.Popen([sys.executable, "-P", "-c", _CHILD], stderr=subprocess.DEVNULL) as child:
        try:
            while child.poll() is None:
                yield math.tanh(1.3 * (time.monotonic() - began) / _USUAL_SECONDS)
                time.sleep(0.05)
        finally:
            child.kill()
