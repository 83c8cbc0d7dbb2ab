"""Compiling in a child process, since on a thread it would stall a window."""

import subprocess
import sys
import threading
from collections.abc import Callable

_CHILD = """
from railsim.jit import compile_progress
from {module} import {name} as load
with compile_progress(lambda share: print(share, flush=True)):
    load()
"""


class BackgroundCompiler:
    """Fills the cache by calling `load`, a function at the top of its module, in a child process.

    Call `load` yourself once it is done: if the child has failed, that meets the same error and
    shows it. `share` is that of the kernels that are compiled.
    """

    def __init__(self, load: Callable[[], object], *, is_needed: bool = True) -> None:
        self.share = 0.0
        self._child: subprocess.Popen[bytes] | None = None
        if is_needed:
            code = _CHILD.format(module=load.__module__, name=load.__name__)
            self._child = subprocess.Popen(
                [sys.executable, "-P", "-c", code],
                stdout=subprocess.PIPE,
                stderr=subprocess.DEVNULL,
            )
        self._listener = threading.Thread(target=self._listen, name="compiler")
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
