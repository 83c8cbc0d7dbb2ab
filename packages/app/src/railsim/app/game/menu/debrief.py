"""After a run, or in the middle of one: the score, the speed, and each forced braking explained."""

import math
from functools import partial
from typing import TYPE_CHECKING

from railsim.app.game.game import REWIND_SECONDS
from railsim.app.game.hud.notices import intervention_texts
from railsim.app.game.logbook import Incident
from railsim.app.game.menu import look
from railsim.app.game.menu.listing import ListPage, Row, heading
from railsim.app.game.menu.look import PAD
from railsim.app.game.menu.page import Press
from railsim.app.game.menu.speed_chart import draw_chart
from railsim.app.game.theme import GREEN, INK, RED, distance_text
from railsim.i18n import translate
from railsim.sim_core import STEP
from railsim.sim_core.operations import StopRecord
from railsim.sim_core.operations.scoring import BASE_POINTS
from railsim.world_render import Canvas, Font

if TYPE_CHECKING:
    from railsim.app.game.shell import Shell

_CHART_HEIGHT = 300.0
_BEFORE, _AFTER = 1200.0, 600.0  # m that the chart shows around a forced braking


class DebriefPage(ListPage):
    list_width = 440.0

    def __init__(self, shell: "Shell") -> None:
        super().__init__(shell)
        assert shell.game
        self._game, self._run = shell.game, shell.game.run
        self._samples = shell.game.logbook.table()
        self._incidents: dict[int, Incident] = {}

    def title(self) -> str:
        run = self._run
        return f"{translate('verb-debrief')}: {run.scenario.translate(run.name, run.language)}"

    def hints(self) -> dict[Press, str]:
        hints = super().hints()
        if (incident := self._incidents.get(self.selected)) and self._can_undo(incident):
            hints[Press.Confirm] = translate("debrief-again", seconds=REWIND_SECONDS)
        return hints

    def make_rows(self) -> list[Row]:
        run, shell = self._run, self.shell
        rows = [
            Row(translate("debrief-drive-on"), confirm=shell.resume),
            Row(translate("verb-main-menu"), confirm=shell.leave_run),
            heading(translate("debrief-forced-brakings")),
        ]
        self._incidents = dict(enumerate(self._game.logbook.incidents, len(rows)))
        for incident in self._incidents.values():
            cause, _ = intervention_texts(incident.intervention, shell.keymap)
            again = partial(self._try_again, incident) if self._can_undo(incident) else None
            rows.append(Row(cause.partition(":")[0], (distance_text(incident.distance),), again))
        rows += [Row(translate("debrief-none"), is_faint=True)] * (not self._incidents)
        stops = run.scoring.stops_of(run.player)
        rows += [heading(translate("debrief-stops"))] * bool(stops)
        return rows + [Row(stop.name, (_stop_text(stop),)) for stop in stops]

    def draw_pane(self, canvas: Canvas, x: float, y: float, width: float, height: float) -> None:
        look.panel(canvas, x, y, width, height)
        incident = self._incidents.get(self.selected)
        span = (incident.distance - _BEFORE, incident.distance + _AFTER) if incident else None
        box = (x + PAD, y + 16, width - 2 * PAD, _CHART_HEIGHT)
        draw_chart(canvas, box, self._samples, list(self._incidents.values()), span)
        below = (x + PAD, y + _CHART_HEIGHT + 30, width - 2 * PAD, y + height - 12)
        if incident:
            self._explain(canvas, below, incident)
        else:
            self._draw_score(canvas, below)

    def _explain(
        self, canvas: Canvas, box: tuple[float, float, float, float], incident: Incident
    ) -> None:
        x, y, width, bottom = box
        keymap, why = self.shell.keymap, incident.intervention
        cause, recovery = intervention_texts(why, keymap)
        y = look.paragraph(canvas, box, cause, 21, RED, Font.Strong) + 8
        rule = keymap.explain(f"rule-{why.cause.name}")
        y = look.paragraph(canvas, (x, y, width, bottom), rule, 16, INK) + 8
        look.paragraph(canvas, (x, y, width, bottom), translate("debrief-recovery", how=recovery))

    def _draw_score(self, canvas: Canvas, box: tuple[float, float, float, float]) -> None:
        x, y, width, bottom = box
        run, half = self._run, width / 2 - PAD / 2
        outcome = run.outcome
        canvas.text(x, y + 30, str(run.score), 60, INK, font=Font.Strong)
        if outcome:
            verdict = translate("debrief-success" if outcome.success else "debrief-failure")
        else:
            verdict = translate("debrief-so-far")
        fill = INK if outcome is None else GREEN if outcome.success else RED
        canvas.text(x, y + 76, verdict, 19, fill, font=Font.Strong)
        reason = self.shell.keymap.fill_in(outcome.reason) if outcome else ""
        look.paragraph(canvas, (x, y + 92, half, bottom), reason, 15)
        lines = [
            (translate("score-base"), BASE_POINTS),
            (translate("score-bonus"), run.scoring.bonus),
        ]
        lines += [
            (translate(f"deduction-{k.value}"), -n) for k, n in run.scoring.deductions.items()
        ]
        for label, points in lines:
            text = f"{points:+d}".replace("-", "−") if points else "0"
            y = look.fact(canvas, x + width - half, y, half, label, text)

    def _can_undo(self, incident: Incident) -> bool:
        """A loaded run cannot go back beyond its loading."""
        return not self._game.remote and self._run.history.earliest_step * STEP < incident.time

    def _try_again(self, incident: Incident) -> None:
        seconds = self._run.simulation.time - incident.time + REWIND_SECONDS
        self.shell.resume()
        self.shell.tell(self._game.rewind(seconds))


def _stop_text(stop: StopRecord) -> str:
    minutes, seconds = divmod(round(abs(stop.delay)), 60)
    sign = "+" if stop.delay >= 0 else "−"
    return f"{math.floor(stop.error + 0.5):+d} m · {sign}{minutes}:{seconds:02d}".replace("-", "−")
