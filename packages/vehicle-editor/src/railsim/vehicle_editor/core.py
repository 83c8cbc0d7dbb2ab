"""Has the compiled core and mixer ready, which takes about a minute at the very first start."""

import subprocess
import sys

from railsim.editor_ui import Job
from railsim.jit import compile_progress
from railsim.sim_core import compile_core, core_is_compiled
from railsim.sound import compile_mixer, mixer_is_compiled

_CHILD = f"from {__name__} import report_and_compile; report_and_compile()"


def report_and_compile() -> None:
    with compile_progress(lambda share: print(share, flush=True)):
        compile_core()
        compile_mixer()


def load_core(job: Job) -> None:
    """A child process fills the cache, since compiling on a thread would stall the window."""
    if not (core_is_compiled() and mixer_is_compiled()):
        command = [sys.executable, "-P", "-c", _CHILD]
        with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as child:
            try:
                for line in child.stdout or ():
                    job.report(float(line))
            finally:
                child.kill() if job.is_stopped else child.wait()
    compile_core()
    compile_mixer()
