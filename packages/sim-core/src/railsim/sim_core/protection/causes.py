"""Why train protection brakes: as data for programs, and in words for learners."""

import math
from enum import IntEnum, auto
from typing import NamedTuple


class Cause(IntEnum):
    """The rule that a forced braking enforces."""

    None_ = 0
    NotAcknowledged = auto()
    Curve1000Hz = auto()
    Check1000Hz = auto()
    Restrictive1000Hz = auto()
    StartProgramme = auto()
    Curve500Hz = auto()
    Check500Hz = auto()
    Restrictive500Hz = auto()
    ReleasedBefore500Hz = auto()
    Magnet2000Hz = auto()
    OverrideSpeed = auto()
    TopSpeed = auto()
    Sifa = auto()
    LzbOverspeed = auto()
    LzbStopOverrun = auto()
    LzbEndNotAcknowledged = auto()
    LzbFailureNotAcknowledged = auto()
    LzbFailureSpeed = auto()
    GntOverspeed = auto()
    PowerLoss = auto()


class Recovery(IntEnum):
    """What ends a forced braking. Traction returns once the throttle has been at zero."""

    StopAndRelease = 0
    SlowDown = auto()
    OperateSifa = auto()
    StopAndOverride = auto()
    StopAndPowerUp = auto()


_SPEEDS = ": {speed} km/h, {limit} allowed"
_TEXTS = {
    Cause.NotAcknowledged: "1000 Hz magnet not acknowledged in time",
    Cause.Curve1000Hz: "1000 Hz curve" + _SPEEDS,
    Cause.Check1000Hz: "1000 Hz speed check" + _SPEEDS,
    Cause.Restrictive1000Hz: "Restrictive 1000 Hz supervision" + _SPEEDS,
    Cause.StartProgramme: "Start programme" + _SPEEDS,
    Cause.Curve500Hz: "500 Hz curve" + _SPEEDS,
    Cause.Check500Hz: "500 Hz speed check" + _SPEEDS,
    Cause.Restrictive500Hz: "Restrictive 500 Hz supervision" + _SPEEDS,
    Cause.ReleasedBefore500Hz: "500 Hz magnet after a release: the signal ahead was not clear",
    Cause.Magnet2000Hz: "2000 Hz magnet: signal passed at stop",
    Cause.OverrideSpeed: "Befehl 40" + _SPEEDS,
    Cause.TopSpeed: "PZB top speed" + _SPEEDS,
    Cause.Sifa: "Sifa not operated",
    Cause.LzbOverspeed: "LZB" + _SPEEDS,
    Cause.LzbStopOverrun: "LZB stop overrun",
    Cause.LzbEndNotAcknowledged: "LZB end not acknowledged in time",
    Cause.LzbFailureNotAcknowledged: "LZB transmission failure not acknowledged in time",
    Cause.LzbFailureSpeed: "LZB transmission failure" + _SPEEDS,
    Cause.GntOverspeed: "GNT" + _SPEEDS,
    Cause.PowerLoss: "Battery switched off while moving",
}
_RECOVERIES = {
    Cause.TopSpeed: Recovery.SlowDown,
    Cause.LzbOverspeed: Recovery.SlowDown,
    Cause.LzbFailureSpeed: Recovery.SlowDown,
    Cause.GntOverspeed: Recovery.SlowDown,
    Cause.Sifa: Recovery.OperateSifa,
    Cause.LzbStopOverrun: Recovery.StopAndOverride,
    Cause.PowerLoss: Recovery.StopAndPowerUp,
}
_ADVICE = {
    Recovery.StopAndRelease: "Wait for the stop, then press Frei",
    Recovery.SlowDown: "It ends by itself below the permitted speed",
    Recovery.OperateSifa: "Operate the Sifa",
    Recovery.StopAndOverride: "Wait for the stop, then press Befehl and go on at sight",
    Recovery.StopAndPowerUp: "Wait for the stop, then switch the battery on",
}


class Intervention(NamedTuple):
    """One forced braking. Speeds are m/s; `limit` is infinite where speed was not the cause."""

    cause: Cause
    speed: float
    limit: float

    @property
    def speed_kmh(self) -> int:
        """Rounded, but never down to the limit that it exceeded."""
        limit = self.limit_kmh
        return max(round(self.speed * 3.6), 0 if limit is None else limit + 1)

    @property
    def limit_kmh(self) -> int | None:
        return round(self.limit * 3.6) if math.isfinite(self.limit) else None

    @property
    def recovery(self) -> Recovery:
        return _RECOVERIES.get(self.cause, Recovery.StopAndRelease)

    @property
    def text(self) -> str:
        """In English, as "1000 Hz curve: 92 km/h, 85 allowed"."""
        return _TEXTS[self.cause].format(speed=self.speed_kmh, limit=self.limit_kmh)

    @property
    def advice(self) -> str:
        """`recovery` in English."""
        return _ADVICE[self.recovery]

    def __str__(self) -> str:
        return self.text
