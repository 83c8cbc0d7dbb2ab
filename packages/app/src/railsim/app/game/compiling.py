"""The first start compiles the simulation. A child process does it, so the window stays alive."""

import subprocess
import sys
import threading

from railsim.ai_driver import compile_drivers, drivers_are_compiled
from railsim.jit import compile_progress
from railsim.sim_core import compile_core, core_is_compiled
from railsim.sound import compile_mixer, mixer_is_compiled
from railsim.world_render.scene.posing import compile_posing, posing_is_compiled

_CHILD = f"from {__name__} import report_and_compile; report_and_compile()"


def load_kernels() -> None:
    """From the cache if they are in it, or else by compiling them here and now."""
    compile_core()
    compile_drivers()
    compile_mixer()
    compile_posing()


def report_and_compile() -> None:
    with compile_progress(lambda share: print(share, flush=True)):
        load_kernels()


class Compiler:
    """Fills the cache if it is empty. `share` is that of the kernels that are done."""

    def __init__(self) -> None:
        self.share = 0.0
        self._child: subprocess.Popen[bytes] | None = None
        self._listener = threading.Thread(target=self._listen, name="compiler")
        checks = core_is_compiled, drivers_are_compiled, mixer_is_compiled, posing_is_compiled
        if not all(is_compiled() for is_compiled in checks):
            # If the child fails, `load_kernels` meets the same error, and shows it.
            self._child = subprocess.Popen(
                [sys.executable, "-P", "-c", _CHILD],
                stdout=subprocess.PIPE,
                stderr=subprocess.DEVNULL,
            )
        self._listener.start()

    def is_done(self, patience: float = 0.0) -> bool:
        """Waits so many seconds for it."""
        self._listener.join(patience if self._child else None)
        return not self._listener.is_alive()

    def close(self) -> None:
        if self._child:
            self._child.kill()
        self._listener.join()

    def _listen(self) -> None:
        if self._child:
            with self._child as child:
                for line in child.stdout or ():
                    self.share = float(line)
