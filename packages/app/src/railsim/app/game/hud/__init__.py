"""The display over the picture.

What stands for hardware, the desk and the lamps, has a housing. All else is type on the world.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass

from railsim.app.client import RemoteRun
from railsim.app.game.hud import desk, diagnostics, key_sheet, notices, protection, server, systems
from railsim.app.game.hud.ahead import LineAhead
from railsim.app.game.hud.journey import Journey
from railsim.app.game.keymap import Keymap
from railsim.app.game.settings import HudStep
from railsim.app.game.theme import CLEAR, MUTED, WASH, faded, on_the_world
from railsim.i18n import language
from railsim.mod_runtime import Run
from railsim.world_render import Canvas, Layer, Work

# Figures that changed more often could not be read, and drawing them all takes Python 4 ms.
_REFRESH_SECONDS = 0.125


@dataclass
class _Zone:
    layer: Layer
    stamp: object = None


class Hud:
    """Each zone is drawn anew eight times a second, in turn. Only the needles move every frame."""

    def __init__(self, run: Run, step: HudStep, keymap: Keymap) -> None:
        self._run, self.keymap = run, keymap
        self.step = step
        self.shows_keys = self.shows_diagnostics = False
        self.is_on_foot = self.has_a_crosshair = False
        self.rate, self.shows_the_score = 1, True
        self.work, self.tiles = Work(), (0, 0)
        self._clock = diagnostics.FrameClock()
        self.start_afresh()

    def start_afresh(self) -> None:
        """The run has jumped to another moment."""
        self._ahead, self._journey = LineAhead(self._run), Journey(self._run)
        self._zones: dict[str, _Zone] = {}

    def draw(self, canvas: Canvas, now: float | None = None) -> None:
        """`now` is the seconds of a clock that runs with the frames; `None` draws all anew."""
        run, train, keymap = self._run, self._run.player, self.keymap
        shape = (canvas.width, canvas.height, canvas.scale, language(), self.shows_diagnostics)
        self._clock.count(now)

        def show(name: str, stamp: object, draw: Callable[[], object]) -> None:
            if name not in self._zones:
                self._zones[name] = _Zone(canvas.new_layer())
            zone = self._zones[name]
            if now is None or zone.stamp != (shape, stamp):
                zone.stamp = shape, stamp
                with canvas.recording(zone.layer):
                    draw()
            canvas.show(zone.layer)

        def turn(phase: float) -> int:
            return math.floor((now or 0.0) / _REFRESH_SECONDS + phase)

        if self.shows_keys:
            room = canvas.width - diagnostics.WIDTH * self.shows_diagnostics
            show("keys", dict(keymap.keys), lambda: key_sheet.draw(canvas, keymap, room))
        else:
            is_full, is_on = self.step == HudStep.Full, self.step != HudStep.Off
            has_a_desk = is_on and not self.is_on_foot and train.in_service
            dials = desk.dials(canvas, train) if has_a_desk else None
            fixed = (self.step, dials, self.has_a_crosshair)
            show("fixed", fixed, lambda: self._draw_what_is_fixed(canvas, dials))
            if is_on:
                show("journey", (turn(0 / 7), is_full), lambda: self._draw_the_journey(canvas))
            if is_full and dials and not self.shows_diagnostics:
                show("systems", turn(1 / 7), lambda: systems.draw(canvas, train))
                show("ahead", turn(2 / 7), lambda: self._ahead.draw(canvas))
            if is_on:
                show(
                    "notices",
                    turn(5 / 7),
                    lambda: notices.draw(canvas, run, keymap, is_seated=has_a_desk),
                )
            if dials:
                time, limit = run.simulation.time, self._ahead.limit
                show("levers", turn(3 / 7), lambda: desk.draw_levers(canvas, train))
                show("lamps", turn(4 / 7), lambda: protection.draw(canvas, train, time))
                show(
                    "readings",
                    turn(6 / 7),
                    lambda: desk.draw_readings(canvas, train, dials, limit()),
                )
                desk.draw_needles(canvas, train, dials)
        if self.shows_diagnostics:
            figures = self._clock.milliseconds, self.work, self.tiles
            show("diagnostics", turn(0.5) // 4, lambda: diagnostics.draw(canvas, run, *figures))

    def _draw_the_journey(self, canvas: Canvas) -> None:
        is_full = self.step == HudStep.Full
        bottom = 10.0
        if is_full:
            bottom = self._journey.draw(canvas, self.rate, shows_the_score=self.shows_the_score)
        if isinstance(self._run, RemoteRun):
            server.draw(canvas, self._run.status, bottom + 12)

    def _draw_what_is_fixed(self, canvas: Canvas, dials: desk.Dials | None) -> None:
        # Even with the display off: the licences of map data ask for it on every picture.
        if credit := " ".join(self._run.line.credit.split()):
            text = canvas.shortened(credit, 9, canvas.width - 12)
            on_the_world(canvas, canvas.width - 6, canvas.height - 7, text, 9, MUTED, anchor=1.0)
        if self.step == HudStep.Full:
            canvas.gradient(0, 0, canvas.width, 140, WASH, faded(WASH, 0.62))
            canvas.gradient(0, 140, canvas.width, 130, faded(WASH, 0.62), CLEAR)
        if dials:
            desk.draw_faces(canvas, dials)
        if self.has_a_crosshair and self.step != HudStep.Off:
            canvas.disc((canvas.width / 2, canvas.height / 2), 3, WASH)
            canvas.disc((canvas.width / 2, canvas.height / 2), 2, MUTED)
