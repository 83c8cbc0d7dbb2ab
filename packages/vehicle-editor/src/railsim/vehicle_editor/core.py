"""Has the compiled core and mixer ready, which takes about a minute at the very first start."""

from contextlib import closing

from railsim.editor_ui import Job
from railsim.jit import BackgroundCompiler
from railsim.sim_core import compile_core, core_is_compiled
from railsim.sound import compile_mixer, mixer_is_compiled


def _load_kernels() -> None:
    compile_core()
    compile_mixer()


def load_core(job: Job) -> None:
    is_needed = not (core_is_compiled() and mixer_is_compiled())
    with closing(BackgroundCompiler(_load_kernels, is_needed=is_needed)) as compiler:
        while not compiler.is_done(0.1):
            job.report(compiler.share or None)
    _load_kernels()
