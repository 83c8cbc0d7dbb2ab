"""A train's protection as programs read it."""

from railsim.sim_core.protection import indicators
from railsim.sim_core.protection.causes import Cause, Intervention
from railsim.sim_core.protection.indicators import Lamp
from railsim.sim_core.protection.records import (
    LOGGED_INTERVENTIONS,
    Alert,
    LzbPhase,
    Protection,
    SifaStage,
)
from railsim.sim_core.protection.spec import TrainCategory


class ProtectionView:
    """Read-only and live. Speeds are m/s. `record` is the raw state, for the simulation's use."""

    __slots__ = ("record",)

    def __init__(self, record: Protection) -> None:
        self.record = record

    @property
    def forced_braking(self) -> bool:
        return self.record.emergency_brake

    @property
    def forced_brakings(self) -> int:
        """How many there have been."""
        return self.record.interventions

    @property
    def traction_cut(self) -> bool:
        return self.record.traction_cut

    @property
    def supervised_speed(self) -> float:
        """The lowest limit that any system supervises; infinite if none does."""
        return self.record.supervised_speed

    @property
    def granted_speed(self) -> float:
        """What the GNT allows a tilting train in place of the line speed; 0 if nothing."""
        gnt = self.record.gnt
        granting = gnt.supervising and self.record.odometer < gnt.target_at
        return gnt.profile_speed if granting else 0.0

    @property
    def is_guided(self) -> bool:
        """Whether the train runs on cab signals."""
        return self.record.lzb.phase == LzbPhase.Guiding

    @property
    def is_testing(self) -> bool:
        """Whether the function test is running."""
        return self.record.powered and self.record.test_timer > 0

    @property
    def category(self) -> TrainCategory:
        return TrainCategory(self.record.pzb.category)

    @property
    def alert(self) -> Alert:
        return Alert(self.record.alert)

    @property
    def lamps(self) -> dict[str, Lamp]:
        """The lamps of the fitted systems, by name."""
        return indicators.lamps(self.record)

    @property
    def values(self) -> dict[str, float]:
        """The displays that show something, by name: km/h, and metres for a distance."""
        return indicators.values(self.record)

    @property
    def indicators(self) -> dict[str, Lamp | float]:
        """`lamps` and `values` together."""
        return {**self.lamps, **self.values}

    @property
    def causes(self) -> tuple[Intervention, ...]:
        """The latest eight forced brakings, oldest first."""
        record = self.record
        numbers = range(max(record.interventions - LOGGED_INTERVENTIONS, 0), record.interventions)
        return tuple(
            Intervention(
                Cause(int(record.logged_cause[slot])),
                record.logged_speed[slot],
                record.logged_limit[slot],
            )
            for slot in (number % LOGGED_INTERVENTIONS for number in numbers)
        )

    @property
    def cause(self) -> Intervention | None:
        """The latest of the forced brakings that hold the train now."""
        record = self.record
        holding = {record.pzb.braking, record.lzb.braking, record.gnt.braking}
        if record.sifa.stage == SifaStage.Braking:
            holding.add(Cause.Sifa)
        if record.power_lost:
            holding.add(Cause.PowerLoss)
        return next((one for one in reversed(self.causes) if one.cause in holding), None)
