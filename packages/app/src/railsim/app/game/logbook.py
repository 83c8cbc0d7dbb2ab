"""What the debrief needs to know of the player's drive. It travels in saves."""

import math
from array import array
from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple

import msgspec
import numpy as np
from numpy.typing import NDArray

from railsim.mod_runtime import Run
from railsim.sim_core import STEP, TICK
from railsim.sim_core.protection import Cause, Intervention

_STEPS_A_SAMPLE = round(0.5 / STEP)
_ATTACHMENT = "logbook"
TIME, DISTANCE, SPEED, LIMIT, SUPERVISED = _COLUMNS = range(5)


class Incident(NamedTuple):
    """A forced braking, with the run's time and the metres that the player had driven."""

    time: float
    distance: float
    intervention: Intervention


class _Stored(msgspec.Struct):
    samples: bytes
    incidents: list[tuple[float, float, int, float, float]]


class Logbook:
    def __init__(self, run: Run) -> None:
        self._run = run
        self._samples = array("f")
        self.incidents: list[Incident] = []
        self._distance = 0.0
        self._seen = (0, 0)
        if data := run.attachments.get(_ATTACHMENT):
            stored = msgspec.msgpack.decode(data, type=_Stored)
            self._samples.frombytes(stored.samples)
            self.incidents = [
                Incident(time, distance, Intervention(Cause(cause), speed, limit))
                for time, distance, cause, speed, limit in stored.incidents
            ]
        self.forget_the_future()
        run.simulation.after_tick.append(self._tick)

    @classmethod
    @contextmanager
    def kept(cls, run: Run) -> Iterator[None]:
        """For time that passes before there is a game, whose own logbook carries on from it."""
        logbook = cls(run)
        yield
        logbook.attach()
        run.simulation.after_tick.remove(logbook._tick)

    def table(self) -> NDArray[np.float32]:
        """A row every half second while the train moves, in SI, by `TIME` and the others."""
        return np.array(self._samples, np.float32).reshape(-1, len(_COLUMNS))

    def attach(self) -> None:
        """Have the next save of the run carry it."""
        incidents = [(time, at, int(why.cause), *why[1:]) for time, at, why in self.incidents]
        stored = _Stored(self._samples.tobytes(), incidents)
        self._run.attachments[_ATTACHMENT] = msgspec.msgpack.encode(stored)

    def forget_the_future(self) -> None:
        """After a rewind."""
        now, width, train = self._run.simulation.time + TICK / 2, len(_COLUMNS), self._run.player
        while self._samples and self._samples[TIME - width] > now:
            del self._samples[-width:]
        self.incidents = [each for each in self.incidents if each.time <= now]
        self._distance = self._samples[DISTANCE - width] if self._samples else train.distance
        self._seen = train.index, train.protection.forced_brakings

    def _tick(self) -> None:
        run = self._run
        train, simulation = run.player, run.simulation
        if not run.is_driving:
            return
        speed, protection = abs(train.speed), train.protection
        self._distance += speed * TICK
        index, count = self._seen
        self._seen = train.index, protection.forced_brakings
        is_new = index == train.index and protection.forced_brakings > count
        if is_new:
            self.incidents.append(Incident(simulation.time, self._distance, protection.causes[-1]))
        was_moving = not self._samples or self._samples[SPEED - len(_COLUMNS)] > 0
        if is_new or (simulation.step_count % _STEPS_A_SAMPLE == 0 and (speed or was_moving)):
            signalled = simulation.interlocking.signalled_limit(train.index)
            limit = min(train.speed_limit, train.max_speed, signalled)
            supervised = protection.supervised_speed
            shown = supervised if math.isfinite(supervised) else math.nan
            self._samples.extend((simulation.time, self._distance, speed, limit, shown))
