"""Keeps the pictures of a cab's screens up to date."""

import math
import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from railsim.content import Diagnostic, read_text
from railsim.content.files import MEGABYTE
from railsim.html_display import Page, PageError, Picture
from railsim.mod_runtime.lua.hooks import Hooks, drawing_of, script_of
from railsim.mod_runtime.lua.script import Script
from railsim.mod_runtime.run import Run
from railsim.mod_runtime.screens import drawings
from railsim.mod_runtime.screens.line_book import LineBook
from railsim.mod_runtime.screens.readings import (
    SOFTKEYS,
    Fields,
    machine_fields,
    page_fields,
    screen_readings,
)
from railsim.schema import InputError
from railsim.sim_core import Train, VehicleSpec
from railsim.sim_core.vehicle.model import Display

_TICK = 1 / 30
_SLOW_TICK = 0.5
_DARK = Picture(drawings.BLACK, ())


def page_diagnostic(file: str, text: str) -> Diagnostic:
    """A page's warning or error, at the line that it names."""
    if placed := re.match(r"line (\d+): ", text):
        return Diagnostic(file, text[placed.end() :], int(placed[1]), 1)
    return Diagnostic(file, text)


@dataclass(eq=False)
class _Screen:
    display: Display
    page: Page | None = None
    file: str = ""
    wants_the_book: bool = False
    ticked: int | None = None
    commands: bytes | None = None
    picture: Picture = _DARK


class Screens:
    """A page if it loads, else the script's answer, else the widgets. Faults go to `run.warnings`.

    Watching changes nothing about the run.
    """

    def __init__(self, run: Run) -> None:
        self._run, self._book = run, LineBook(run)
        self._hooks = next((c for c in run.simulation.controllers if isinstance(c, Hooks)), None)
        self._understudies: dict[str, Script] = {}
        self._spec: VehicleSpec | None = None
        self._screens: list[_Screen] = []
        self._held, self._presses = [False] * len(SOFTKEYS), list[list[bool]]()
        self._page_fields = partial(page_fields, run)
        self._readings: dict[object, tuple[int, Fields]] = {}
        self._train = run.player
        run.simulation.after_tick.append(self._watch_the_softkeys)

    def pictures(self, train: Train) -> list[Picture]:
        """For each of the `displays` of the vehicle that it is driven from.

        A picture that has not changed is the same object as before.
        """
        self._train, spec = train, train.cab_vehicle.spec
        if spec is not self._spec:
            displays = spec.model.displays if spec.model else ()
            self._spec, self._screens, self._readings = spec, [*map(self._open, displays)], {}
        self._watch_the_softkeys()
        presses, self._presses = self._presses, []
        time, is_off = (
            self._run.simulation.time,
            spec.fitted_drives and not train.cab_vehicle.battery,
        )
        for number, screen in enumerate(self._screens):
            # Out of step with one another, so that no frame has to do them all.
            tick = math.floor(time / _TICK + number / len(self._screens))
            if is_off:
                screen.picture, screen.ticked, screen.commands = _DARK, None, None
            elif presses or tick != screen.ticked:
                screen.ticked = tick
                picture = self._draw(screen, train, presses or [self._held])
                screen.picture = screen.picture if picture == screen.picture else picture
        return [screen.picture for screen in self._screens]

    def _watch_the_softkeys(self) -> None:
        """Also between frames, or a short press would be lost in a long one."""
        held = [bool(self._train.control(key)) for key in SOFTKEYS]
        if held != self._held:
            self._held, self._presses = held, [*self._presses[-31:], held]

    def _open(self, display: Display) -> _Screen:
        screen = _Screen(display, file=display.html or "")
        if display.html:
            try:
                screen.file = str(file := self._run.mods.asset(display.html))
                source = read_text(file, limit=MEGABYTE)
                screen.page = Page(source, display.width, display.height)
                screen.wants_the_book = "ahead." in source
            except (InputError, PageError) as error:
                self._fall_back(screen, error)
        return screen

    def _fall_back(self, screen: _Screen, error: Exception) -> None:
        reason, screen.page = str(error).removeprefix(f"{screen.file}: "), None
        message = f"{reason}; the screen `{screen.display.name}` shows its script or its widgets"
        self._run.diagnostics.append(page_diagnostic(screen.file, message))

    def _draw(self, screen: _Screen, train: Train, presses: list[list[bool]]) -> Picture:
        if page := screen.page:
            fields = self._read(train, self._page_fields, _TICK) | self._read(train, machine_fields)
            if screen.wants_the_book:
                fields |= self._read(train, self._book.fields)
            try:
                for held in presses:
                    page.update(fields, held)
            except PageError as error:
                self._fall_back(screen, error)
            self._run.diagnostics += [page_diagnostic(screen.file, text) for text in page.warnings]
            page.warnings.clear()
            if screen.page:
                return page.picture
        before, screen.commands = screen.commands, self._commands(screen.display, train)
        if screen.commands is None:
            return drawings.of_widgets(screen.display, train)
        return (
            screen.picture if before == screen.commands else drawings.of_commands(screen.commands)
        )

    def _read(
        self, train: Train, source: Callable[[Train], Fields], interval: float = _SLOW_TICK
    ) -> Fields:
        """Once in an interval, for all screens."""
        now = math.floor(self._run.simulation.time / interval)
        if source not in self._readings or self._readings[source][0] != now:
            self._readings[source] = now, source(train)
        return self._readings[source][1]

    def _commands(self, display: Display, train: Train) -> bytes | None:
        run, key = self._run, script_of(train)
        hooks = self._hooks if train is run.player else None
        # In a shared run the scripts draw for the scenario's train, whichever this player has.
        if not display.html and (hooks is None or hooks.drawn_train is train):
            return hooks.drawings.get(display.name) if hooks else None
        if key not in run.mods.scripts:
            return None
        # When a page fails depends on the machine, so the run's own script must not notice.
        if key not in self._understudies:
            source, file = run.mods.scripts[key], str(run.mods.scripts.files[key])
            self._understudies[key] = Script(source, file, run.diagnostics)
        self._understudies[key].begin_tick(1)
        return drawing_of(
            self._understudies[key], display, screen_readings(train) | {"time": run.simulation.time}
        )
