"""The computer driver: it works the cab's levers and keys, and nothing else."""

from railsim.ai_driver.drivers import Drivers, compile_drivers, drivers_are_compiled
from railsim.ai_driver.shunting import Move, MoveKind, moves_of
from railsim.ai_driver.stalls import Stall, StallCause

__all__ = [
    "Drivers",
    "Move",
    "MoveKind",
    "Stall",
    "StallCause",
    "compile_drivers",
    "drivers_are_compiled",
    "moves_of",
]
