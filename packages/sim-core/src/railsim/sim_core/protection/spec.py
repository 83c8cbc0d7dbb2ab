"""The `safety` key of a vehicle: the train protection that it carries, by country."""

from enum import IntEnum
from typing import Annotated, TypeAlias

from railsim.schema import About, Variant


class PzbVariant(IntEnum):
    """Builds of Indusi and PZB, oldest first."""

    I54 = 0
    I60 = 1
    I60M = 2
    I60R = 3
    Pzb60 = 4
    Pzb90V15 = 5
    Pzb90V20 = 6


class SifaKind(IntEnum):
    TimeTime = 0
    TimeDistance = 1
    Rzm = 2


class TrainCategory(IntEnum):
    """PZB train category (Zugart): upper, middle and lower."""

    O = 0  # noqa: E741
    M = 1
    U = 2


class NoSafety(Variant, frozen=True, tag="None"):
    """No train protection."""


class GermanSafety(Variant, frozen=True, tag="De"):
    """German train protection."""

    pzb: Annotated[PzbVariant | None, About("build of the Indusi or PZB")] = None
    lzb: Annotated[bool, About("continuous cab signalling")] = False
    sifa: Annotated[SifaKind | None, About("driver's safety device")] = None
    train_type: Annotated[TrainCategory, About("highest PZB category")] = TrainCategory.O
    gnt: Annotated[bool, About("speed supervision for tilting trains")] = False
    acknowledge_time: Annotated[
        float, About("to press Wachsam; 2.5 on vehicles with an MVB", "s", above=0, at_most=10)
    ] = 4.0


Safety: TypeAlias = NoSafety | GermanSafety
NO_SAFETY = NoSafety()
