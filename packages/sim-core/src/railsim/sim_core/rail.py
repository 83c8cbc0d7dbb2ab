"""The state of the rail head."""

from enum import IntEnum


class RailCondition(IntEnum):
    """How much grip the rail gives."""

    Dry = 0
    Wet = 1
    Slippery = 2
