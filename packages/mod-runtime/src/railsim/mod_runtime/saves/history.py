"""What was done to a run from outside, and moments to go back to."""

import functools
import time
import zlib
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any, Concatenate, Final, NamedTuple, ParamSpec, TypeVar

import msgspec
import numpy as np

from railsim.schema import InputError
from railsim.sim_core import STEP, Input, Snapshot, Train, VehicleSpec

if TYPE_CHECKING:
    from railsim.mod_runtime.run import Run

Arguments = ParamSpec("Arguments")
Answer = TypeVar("Answer")

_LEVER: Final = "lever"
_KEPT_MOMENTS: Final = 30
# A moment is kept when going back without it would take this long, in seconds of each clock.
_WALL_INTERVAL: Final = 2.0
_RUN_INTERVAL: Final = 15.0
_COMMANDS: set[str] = set()


class Deed(NamedTuple):
    """A lever change or a command, as plain data."""

    step: int
    name: str
    arguments: list[Any]
    options: dict[str, Any]


class _Moment(NamedTuple):
    """Packed, since each holds all results so far, and a week's would weigh thirty times over."""

    step: int
    specs: tuple[VehicleSpec, ...]
    packed: bytes
    deeds: int

    @property
    def snapshot(self) -> Snapshot:
        return Snapshot(self.specs, msgspec.msgpack.decode(zlib.decompress(self.packed)))


def recorded(
    method: "Callable[Concatenate[Run, Arguments], Answer]",
) -> "Callable[Concatenate[Run, Arguments], Answer]":
    """Makes a method of `Run` a command that replays and rewinds repeat.

    Its arguments are trains and plain data; an enum comes back as its number.
    """
    _COMMANDS.add(method.__name__)

    @functools.wraps(method)
    def command(run: "Run", /, *arguments: Arguments.args, **options: Arguments.kwargs) -> Answer:
        given: Any = [*map(_native, arguments)]
        named: Any = {key: _native(value) for key, value in options.items()}
        with run.history.recording(method.__name__, given, named):
            return method(run, *given, **named)

    return command


def _native(value: object) -> object:
    """A numpy scalar that got into the state would keep the run from ever being saved."""
    return value.item() if isinstance(value, np.generic) else value


def _plain(value: object) -> object:
    return {"train": value.index} if isinstance(value, Train) else value


class History:
    """It begins with the first step, so that all set-up before that is part of its start."""

    def __init__(self, run: "Run") -> None:
        self._run = run
        self._deeds: list[Deed] = []
        self._moments: list[_Moment] = []
        self._last_kept = 0.0
        self._levers_seen = 0
        self._in_command = False
        run.simulation.schedule(0.0, self.begin)

    def begin(self) -> None:
        """Keep this moment as the start, unless there is one."""
        if not self._moments:
            self._levers_seen, self._deeds = len(self._run.simulation.lever_log), []
            self._keep_moment()

    def begin_anew(self) -> None:
        self._moments = []
        self.begin()

    def drop_deeds(self) -> None:
        """For a run that may last for weeks. It cannot be replayed until it begins anew."""
        self._run.simulation.lever_log.clear()
        self._levers_seen, self._deeds = 0, []

    @property
    def start(self) -> Snapshot:
        self.begin()
        return self._moments[0].snapshot

    @property
    def deeds(self) -> list[Deed]:
        """Since the start, oldest first."""
        log = self._run.simulation.lever_log
        for step, train, control, position in log[self._levers_seen :]:
            self._deeds.append(Deed(step, _LEVER, [train, control.name, float(position)], {}))
        self._levers_seen = len(log)
        return self._deeds

    @contextmanager
    def recording(
        self, name: str, arguments: Sequence[Any], options: dict[str, Any]
    ) -> Iterator[None]:
        """Note a command that succeeds, and not what it does in turn."""
        simulation = self._run.simulation
        if self._in_command or simulation.is_ticking:
            yield
            return
        deeds, self._in_command = self.deeds, True
        try:
            yield
        finally:
            self._in_command = False
        self._levers_seen = len(simulation.lever_log)
        plain_options = {key: _plain(value) for key, value in options.items()}
        deeds.append(Deed(simulation.step_count, name, [*map(_plain, arguments)], plain_options))

    def keep_up(self) -> None:
        """Keep a moment if one is due. When that is has no bearing on the run."""
        if time.monotonic() - self._last_kept > _WALL_INTERVAL and self._moments:
            since = (self._run.simulation.step_count - self._moments[-1].step) * STEP
            if since >= _RUN_INTERVAL:
                self._keep_moment()
                del self._moments[1:-_KEPT_MOMENTS]

    def _keep_moment(self) -> None:
        simulation = self._run.simulation
        specs, data = simulation.snapshot()
        packed = zlib.compress(msgspec.msgpack.encode(data), level=1)
        self._moments.append(_Moment(simulation.step_count, specs, packed, len(self.deeds)))
        self._last_kept = time.monotonic()

    @property
    def earliest_step(self) -> int:
        return self._moments[0].step if self._moments else self._run.simulation.step_count

    def go_back(self, step: int) -> None:
        """Restore the last moment before that step, and do again what was done from there."""
        self.begin()
        simulation = self._run.simulation
        step = max(step, self._moments[0].step)
        self._moments = [moment for moment in self._moments if moment.step <= step]
        moment = self._moments[-1]
        again = [deed for deed in self.deeds[moment.deeds :] if deed.step < step]
        del self._deeds[moment.deeds :]
        simulation.restore(moment.snapshot)
        simulation.lever_log[:] = [each for each in simulation.lever_log if each.step < moment.step]
        self._levers_seen = len(simulation.lever_log)
        self.schedule(again)
        # What they did is among the deeds.
        onlookers, simulation.after_tick = simulation.after_tick, []
        try:
            simulation.advance_steps(step - moment.step)
        finally:
            simulation.after_tick = onlookers

    def schedule(self, deeds: Sequence[Deed]) -> None:
        """Have each done at its step."""
        for deed in deeds:
            if deed.name not in (_LEVER, *_COMMANDS):
                raise InputError(f"it holds the unknown command `{deed.name}`")
            self._run.simulation.schedule(deed.step * STEP, functools.partial(self._repeat, deed))

    def _repeat(self, deed: Deed) -> None:
        trains = self._run.simulation.trains

        def live(value: Any) -> Any:
            return trains[value["train"]] if isinstance(value, dict) else value

        try:
            if deed.name == _LEVER:
                train, control, position = deed.arguments
                trains[train].set_control(Input[control], position)
            else:
                options = {key: live(value) for key, value in deed.options.items()}
                getattr(self._run, deed.name)(*map(live, deed.arguments), **options)
        except (LookupError, TypeError, ValueError, AttributeError) as error:
            at = deed.step * STEP
            raise InputError(f"what was recorded at {at:g} s cannot be repeated: {error}") from None
