"""The computer driver: it works the cab's levers and keys, and nothing else."""

from railsim.ai_driver.drivers import Drivers, compile_drivers, drivers_are_compiled

__all__ = ["Drivers", "compile_drivers", "drivers_are_compiled"]
