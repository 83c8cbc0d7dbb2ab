"""The first start compiles the simulation. A child process does it, so the window stays alive."""

from railsim.ai_driver import compile_drivers, drivers_are_compiled
from railsim.app.notices import compiling_notice
from railsim.jit import BackgroundCompiler
from railsim.sim_core import compile_core, core_is_compiled
from railsim.sound import compile_mixer, mixer_is_compiled
from railsim.world_render.scene.compiling import compile_scene, scene_is_compiled


def load_kernels() -> None:
    """From the cache if they are in it, or else by compiling them here and now."""
    compile_core()
    compile_drivers()
    compile_mixer()
    compile_scene()


class Compiler(BackgroundCompiler):
    """Fills the cache with all that the game runs, unless it is there."""

    def __init__(self) -> None:
        self.notice = compiling_notice()
        """The id of the message to show meanwhile."""
        checks = core_is_compiled, drivers_are_compiled, mixer_is_compiled, scene_is_compiled
        super().__init__(load_kernels, is_needed=not all(is_compiled() for is_compiled in checks))
