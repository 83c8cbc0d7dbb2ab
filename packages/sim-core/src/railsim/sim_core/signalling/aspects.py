"""What a signal can say, and the situation in which it says it."""

from enum import IntEnum
from typing import Annotated, NamedTuple

from railsim.schema import About, Spec

SLOW_SPEED_KMH = 40.0
SHUNTING_SPEED_KMH = 25.0


class MainAspect(IntEnum):
    Stop = 0
    Proceed = 1
    ProceedSlow = 2
    Substitute = 3
    DarkLight = 4


class DistantAspect(IntEnum):
    ExpectStop = 0
    ExpectProceed = 1
    ExpectSlow = 2


class ShuntAspect(IntEnum):
    Stop = 0
    Proceed = 1


class Movement(IntEnum):
    """Zugfahrt or Rangierfahrt."""

    Train = 0
    Shunting = 1


class Aspect(Spec, frozen=True):
    """The meaning of a signal's picture. A part that the signal lacks is `None`."""

    main: Annotated[MainAspect | None, About("order at this signal")] = None
    distant: Annotated[DistantAspect | None, About("what it announces")] = None
    shunt: Annotated[ShuntAspect | None, About("Sh 0 or Sh 1")] = None
    speed: Annotated[float | None, About("from this signal on (Zs 3)", "km/h", at_least=0)] = None
    distant_speed: Annotated[
        float | None, About("from the next signal on (Zs 3v)", "km/h", at_least=0)
    ] = None

    @property
    def at_stop(self) -> bool:
        """A signal that has gone dark counts as one at stop."""
        return self.main in (MainAspect.Stop, MainAspect.DarkLight)


class Situation(NamedTuple):
    """What the interlocking knows about a signal, from which its aspect follows."""

    clear: bool = False  #: the track that it guards is free, and it is not held at stop
    route: bool = False  #: a route is set from it
    diverging: bool = False  #: that route diverges
    shunting: bool = False  #: that route is a shunting route
    next_stop: bool = False  #: the signal that it announces is at stop
    next_slow: bool = False  #: the signal that it announces shows a reduced speed
