"""Calls the hooks of a run's scripts at every tick, and carries out their answers."""

import math
import zlib
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Any, TypeVar

from msgspec.structs import replace

from railsim.mod_runtime.lua.script import Script, from_lua, to_lua
from railsim.mod_runtime.screens.readings import desk_readings, screen_readings
from railsim.sim_core.controls import Input
from railsim.sim_core.events import Event, EventKind
from railsim.sim_core.signalling import DistantAspect, MainAspect
from railsim.sim_core.simulation import Simulation
from railsim.sim_core.units import KMH, TICK
from railsim.sim_core.vehicle.model import Display
from railsim.sim_core.views.train import Train
from railsim.track_model import SwitchPosition

if TYPE_CHECKING:
    from railsim.mod_runtime.run import Run

_MAIN = dict(
    zip(("stop", "proceed", "proceed_slow", "substitute", "dark"), MainAspect, strict=True)
)
_DISTANT = dict(zip(("expect_stop", "expect_proceed", "expect_slow"), DistantAspect, strict=True))
_MAIN_NAMES: dict[MainAspect | None, str] = {aspect: name for name, aspect in _MAIN.items()}
_DISTANT_NAMES: dict[DistantAspect | None, str] = {
    aspect: name for name, aspect in _DISTANT.items()
}
_POSITIONS = {"straight": SwitchPosition.Straight, "diverging": SwitchPosition.Diverging}
_ROSTER_CHANGES = (EventKind.TrainAdded, EventKind.TrainWithdrawn)

Meaning = TypeVar("Meaning")


def scripts_named(run: "Run") -> list[str]:
    """The ids of the existing scripts that a run could call."""
    diagrams = run.services.diagrams if run.services else ()
    named = {
        *(spec.script for diagram in diagrams for spec in diagram.vehicles),
        run.line.spec.script,
        run.scenario.script,
        *(script for _, script in _signal_scripts(run.simulation)),
        *(vehicle.spec.script for train in run.simulation.trains for vehicle in train.vehicles),
    }
    return sorted(key for key in named if key and key in run.mods.scripts)


def script_of(train: Train) -> str:
    """The id of its script, or nothing."""
    return next(filter(None, (vehicle.spec.script for vehicle in train.vehicles)), "")


def drawing_of(script: Script, display: Display, readings: dict[str, Any]) -> bytes | None:
    """The commands that `display` answers with, packed."""
    screen = {"display": to_lua(display.name), "width": display.width, "height": display.height}
    if not (answer := script.call("display", readings | screen, nested=True)):
        return None
    commands, has_strays = answer
    if has_strays:
        script.complain("`display` gave a command that is no `clear`, `rect`, `line` or `text`")
    return bytes(commands, "latin-1")


def _signal_scripts(simulation: Simulation) -> Iterator[tuple[int, str]]:
    for signal in range(len(simulation.railway.signals)):
        if (signal_type := simulation.railway.type_of(signal)) and signal_type.script:
            yield signal, signal_type.script


class Hooks:
    """The controller of all scripts. Making it loads them and calls their `on_load`."""

    def __init__(self, run: "Run") -> None:
        self._simulation = run.simulation
        self._runner, self._scoring = run.runner, run.scoring
        sources, notes = run.mods.scripts, run.diagnostics
        self._scripts = {
            key: Script(sources[key], str(sources.files[key]), notes, seed=_seed_for(key, run.seed))
            for key in scripts_named(run)
        }
        directors = (run.line.spec.script, run.scenario.script)
        self._directors = [self._scripts[key] for key in directors if key in self._scripts]
        self._signals = [
            (self._scripts[key], signal)
            for signal, key in _signal_scripts(run.simulation)
            if key in self._scripts
        ]
        self.drawings: dict[str, bytes | None] = {}
        """The latest answers of `display` for the player's screens, by their names."""
        self._find_trains()
        self._renew_budgets()
        for script in self._directors:
            self._direct(script, "on_load", 0.0)

    @property
    def drawn_train(self) -> Train:
        """The one whose screens `drawings` are of."""
        return self._scoring.player

    def tick(self, simulation: Simulation, events: Sequence[Event]) -> None:
        if events and any(event.kind in _ROSTER_CHANGES for event in events):
            self._find_trains()
        self._renew_budgets()
        for script in self._directors:
            self._direct(script, "on_frame", TICK)
        for script, signal in self._signals:
            self._signal(script, signal)
        for script, train in self._trains:
            self._drive(script, train)
        self._draw()

    def snapshot(self) -> dict[str, Any]:
        return {key: script.snapshot() for key, script in self._scripts.items()}

    def restore(self, data: dict[str, Any]) -> None:
        for key, script in self._scripts.items():
            script.restore(data[key])
        self._find_trains()

    def _find_trains(self) -> None:
        self._trains = []
        for train in self._simulation.trains:
            key = script_of(train)
            if train.in_service and key in self._scripts:
                self._trains.append((self._scripts[key], train))
        users = [*self._directors, *(script for script, _ in (*self._signals, *self._trains))]
        self._calls = [
            (script, users.count(script)) for script in self._scripts.values() if script in users
        ]

    def _renew_budgets(self) -> None:
        for script, calls in self._calls:
            script.begin_tick(calls)

    def _direct(self, script: Script, hook: str, dt: float) -> None:
        if not script.is_on:
            return
        runner, player = self._runner, self._scoring.player
        context: dict[str, Any] = {
            "dt": dt,
            "time": self._simulation.time,
            "trains": len(self._simulation.trains),
            "player": player.index,
            "finished": runner.outcome is not None,
            "bonus": min(max(self._scoring.bonus, -(2**63)), 2**63 - 1),
            "fired": {to_lua(name): time for name, time in runner.fired.items()},
        }
        if player.in_service:
            lead = player.lead_point
            context |= {"v_kmh": player.speed / KMH, "edge": lead.edge, "s": lead.s}
        if not (answer := script.call(hook, context, nested=True)):
            return
        message, announcement, has_switch, node, position, *events = answer
        if message:
            runner.post(from_lua(message), announcement=announcement)
        for name in map(from_lua, events):
            if not runner.fire(name):
                script.complain(f"`fire` names the event {name!r}, which the scenario lacks")
        if has_switch:
            self._throw(script, node, position)

    def _throw(self, script: Script, node: float | None, position: str | None) -> None:
        if node is None or node % 1 or not self._simulation.railway.is_switch(int(node)):
            script.complain(
                f"`switch.node` is {'not a number' if node is None else node}: no switch"
            )
        elif (meant := _meaning(script, "switch.position", position or "", _POSITIONS)) is not None:
            self._simulation.interlocking.set_switch(int(node), meant)

    def _signal(self, script: Script, signal: int) -> None:
        interlocking = self._simulation.interlocking
        aspect = interlocking.table_aspect(signal)
        context: dict[str, Any] = interlocking.situation(signal)._asdict()
        context |= {
            "signal": signal,
            "time": self._simulation.time,
            "main": _MAIN_NAMES.get(aspect.main),
            "distant": _DISTANT_NAMES.get(aspect.distant),
            "speed": aspect.speed,
        }
        if not (answer := script.call("aspect", context)):
            interlocking.override_aspect(signal, None)
            return
        main_name, distant_name, speed, has_lamps, *lamps = answer
        main = _meaning(script, "main", main_name, _MAIN)
        distant = _meaning(script, "distant", distant_name, _DISTANT)
        shown = replace(
            aspect,
            main=aspect.main if main is None else main,
            distant=aspect.distant if distant is None else distant,
            speed=None if speed is None or speed < 0 else float(speed),
        )
        interlocking.override_aspect(signal, shown, [*map(from_lua, lamps)] if has_lamps else None)

    def _draw(self) -> None:
        """As part of the tick, seen or not, since `display` may change what `update` reads."""
        player, self.drawings = self._scoring.player, {}
        script = next((script for script, train in self._trains if train is player), None)
        if script and script.has_hook("display") and (model := player.cab_vehicle.spec.model):
            readings = screen_readings(player) | {"time": self._simulation.time}
            for display in model.displays:
                if not display.html:
                    self.drawings[display.name] = drawing_of(script, display, readings)

    def _drive(self, script: Script, train: Train) -> None:
        if not script.is_on:
            return
        context = desk_readings(train) | {
            "time": self._simulation.time,
            "dt": TICK,
            "train": train.index,
            "mass_t": train.mass / 1000,
            "notch": train.handle,
            "direct_brake": train.cab.direct_brake,
            "sanding": bool(train.cab.sanding),
        }
        if (guided := train.protection.record.guided_speed) < math.inf:
            context["guided_kmh"] = guided / KMH
        if not (answer := script.call("update", context)):
            return
        throttle, direct_brake, sanding = answer
        if throttle is not None:
            train.set_control(Input.Throttle, (min(max(throttle, -1), 1) + 1) / 2)
        if direct_brake is not None:
            train.set_control(Input.DirectBrake, direct_brake)
        if sanding is not None:
            train.set_control(Input.Sanding, float(sanding))


def _seed_for(key: str, seed: int) -> int:
    return (zlib.crc32(key.encode(errors="replace")) << 31 ^ seed) % 2**63


def _meaning(
    script: Script, key: str, name: str | None, known: dict[str, Meaning]
) -> Meaning | None:
    if name is not None and name not in known:
        script.complain(f"`{key}` is one of {', '.join(known)}, not {from_lua(name[:40])!r}")
    return known.get(name or "")
