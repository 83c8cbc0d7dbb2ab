"""What has been mined, hauled, made and delivered, in kilograms, and the goals set on that."""

from typing import Final, Literal, NamedTuple, get_args

import msgspec

Flow = Literal["mined", "hauled", "made", "delivered"]
FLOWS: Final[tuple[Flow, ...]] = get_args(Flow)
MINUTES_KEPT: Final = 30
_MINUTES_IN_A_RATE: Final = 15
_TONNE: Final = 1000


class Goal(NamedTuple):
    """`build-goal-<name>` words it."""

    name: str
    done: float
    target: int

    @property
    def is_reached(self) -> bool:
        return self.done >= self.target


class Ledger(msgspec.Struct):
    totals: dict[str, int] = msgspec.field(default_factory=lambda: dict.fromkeys(FLOWS, 0))
    #: The same for each of the last minutes, oldest first.
    minutes: list[dict[str, int]] = []
    second: int = 0
    #: The cargo of trains that were removed.
    written_off: int = 0
    by_town: dict[int, int] = {}
    best_rate: float = 0.0

    def begin(self, second: int) -> None:
        if not self.minutes or second // 60 != self.second // 60:
            self.best_rate = max(self.best_rate, self.rate("delivered"))
            self.minutes = [*self.minutes[-MINUTES_KEPT:], dict.fromkeys(FLOWS, 0)]
        self.second = second

    def note(self, flow: Flow, mass: int) -> None:
        self.totals[flow] += mass
        self.minutes[-1][flow] += mass

    def deliver(self, town: int, mass: int) -> None:
        self.by_town[town] = self.by_town.get(town, 0) + mass
        self.note("delivered", mass)

    def rate(self, flow: Flow) -> float:
        """In tonnes an hour, over the last quarter of an hour, or as much of it as there was."""
        recent = self.minutes[-_MINUTES_IN_A_RATE - 1 :]
        seconds = max(60 * (len(recent) - 1) + self.second % 60 + 1, 60)
        return sum(minute[flow] for minute in recent) / _TONNE * 3600 / seconds

    @property
    def goals(self) -> list[Goal]:
        tonnes = {flow: mass / _TONNE for flow, mass in self.totals.items()}
        return [
            Goal("mine", tonnes["mined"], 100),
            Goal("haul", tonnes["hauled"], 300),
            Goal("make", tonnes["made"], 500),
            Goal("deliver", tonnes["delivered"], 1000),
            Goal("towns", sum(mass >= 100 * _TONNE for mass in self.by_town.values()), 3),
            Goal("rate", self.best_rate, 3000),
        ]
