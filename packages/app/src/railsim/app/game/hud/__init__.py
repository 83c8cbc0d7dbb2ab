"""The display over the picture.

What stands for hardware, the desk and the lamps, has a housing. All else is type on the world.
"""

from enum import Enum

from railsim.app.game.hud import desk, notices, protection, sheets, systems
from railsim.app.game.hud.ahead import LineAhead
from railsim.app.game.hud.journey import Journey
from railsim.app.game.hud.theme import CLEAR, MUTED, WASH, faded, on_the_world
from railsim.mod_runtime import Run
from railsim.world_render import Canvas


class HudStep(Enum):
    Full = "full"
    Reduced = "reduced"
    Off = "off"


class Hud:
    def __init__(self, run: Run, step: HudStep) -> None:
        self._run = run
        self._ahead, self._journey = LineAhead(run), Journey(run)
        self.step = step
        self.shows_keys = False

    def next_step(self) -> None:
        steps = list(HudStep)
        self.step = steps[(steps.index(self.step) + 1) % len(steps)]

    def draw(self, canvas: Canvas) -> None:
        run = self._run
        self._ahead.update()
        self._journey.update()
        if self.shows_keys:
            sheets.draw_keys(canvas)
            return
        self._draw_credit(canvas)
        if self.step == HudStep.Full:
            canvas.gradient(0, 0, canvas.width, 140, WASH, faded(WASH, 0.62))
            canvas.gradient(0, 140, canvas.width, 130, faded(WASH, 0.62), CLEAR)
            self._journey.draw(canvas)
            systems.draw(canvas, run.player)
            self._ahead.draw(canvas)
        if self.step != HudStep.Off:
            desk.draw(canvas, run.player, self._ahead.limit)
            protection.draw(canvas, run.player, run.simulation.time)
            notices.draw(canvas, run)

    def _draw_credit(self, canvas: Canvas) -> None:
        """Even with the display off: the licences of map data ask for it on every picture."""
        if credit := " ".join(self._run.line.spec.credit.split()):
            text = canvas.shortened(credit, 9, canvas.width - 12)
            on_the_world(canvas, canvas.width - 6, canvas.height - 7, text, 9, MUTED, anchor=1.0)
