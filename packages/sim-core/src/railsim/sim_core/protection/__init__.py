"""Train protection."""

from railsim.sim_core.protection.spec import (
    NO_SAFETY,
    GermanSafety,
    NoSafety,
    PzbVariant,
    Safety,
    SifaKind,
    TrainCategory,
)

__all__ = [
    "NO_SAFETY",
    "GermanSafety",
    "NoSafety",
    "PzbVariant",
    "Safety",
    "SifaKind",
    "TrainCategory",
]
