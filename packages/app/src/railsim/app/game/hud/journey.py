"""Top left: the clock, punctuality, the stops as a ribbon, and the score."""

import math
from datetime import timedelta

from railsim.app.game import theme
from railsim.app.game.theme import GREEN, INK, MUTED, ORANGE, YELLOW, on_the_world
from railsim.i18n import translate
from railsim.mod_runtime import Run
from railsim.mod_runtime.run import seconds_of_day
from railsim.sim_core.operations import Stop, Timetable, TimetableKind
from railsim.sim_core.operations.paths import Path
from railsim.world_render import Canvas, Font

_WIDTH = 250.0
_SEARCH_DISTANCE = 60_000.0
_STANDING = 0.3
# A stop that has been overrun by so little is still the one to make.
_OVERRUN = 200.0


class Journey:
    def __init__(self, run: Run) -> None:
        self._run = run
        self._next_stop = run.next_stop
        self._is_at_last_stop = run.next_stop > 0
        self._carried_delay = 0.0
        self._measured_at, self._odometer = -math.inf, 0.0
        self._distance: float | None = None

    def update(self) -> None:
        run, timetable = self._run, self._run.timetable
        if timetable is None or not timetable.stops:
            return
        if run.next_stop != self._next_stop:
            self._next_stop, self._is_at_last_stop = run.next_stop, True
            self._measured_at = -math.inf
        self._is_at_last_stop &= abs(run.player.speed) < _STANDING
        if self._is_at_last_stop:
            self._carried_delay = self._late_for(
                timetable, timetable.stops[run.next_stop - 1].departure
            )
        if abs(run.simulation.time - self._measured_at) >= 1:
            self._measured_at, self._odometer = run.simulation.time, run.player.distance
            stops = timetable.stops[run.next_stop :]
            self._distance = self._distance_to(stops[0]) if stops else None

    @property
    def delay(self) -> float | None:
        """Seconds late: the delay on leaving the last stop, or since the next one fell due."""
        run, timetable = self._run, self._run.timetable
        if timetable is None or not timetable.stops:
            return None
        if run.next_stop >= len(timetable.stops):
            made = run.scoring.stops_of(run.player)
            return max(made[-1].delay, 0.0) if made else 0.0
        overdue = self._late_for(timetable, timetable.stops[run.next_stop].arrival)
        return max(self._carried_delay, overdue, 0.0)

    def draw(self, canvas: Canvas, rate: int, *, shows_the_score: bool = True) -> float:
        """`rate` is how fast time runs. Returns where it ends."""
        self.update()
        run, x = self._run, theme.MARGIN + 2
        on_the_world(canvas, x, 30, f"{run.clock:%H:%M:%S}", 30, font=Font.Strong)
        if (delay := self.delay) is not None:
            minutes = int(delay // 60)
            text = (
                translate("journey-late", minutes=minutes)
                if minutes
                else translate("journey-on-time")
            )
            on_the_world(canvas, x + _WIDTH, 33, text, 15, ORANGE if minutes else GREEN, anchor=1)
        service = [run.player.number or run.player.cab_vehicle.spec.name]
        service += [translate("journey-autopilot")] * run.autopilot + [f"{rate}×"] * (rate > 1)
        on_the_world(canvas, x, 56, canvas.shortened(" · ".join(service), 15, _WIDTH), 15, MUTED)
        y = self._draw_ribbon(canvas, run.timetable, x, 72) if run.timetable else 72
        if not shows_the_score:
            return y
        canvas.rectangle(x, y, _WIDTH, 1, theme.faded(INK, 0.3))
        on_the_world(canvas, x, y + 14, translate("journey-score"), 14, MUTED)
        on_the_world(canvas, x + _WIDTH, y + 14, str(run.score), 15, font=Font.Strong, anchor=1)
        return y + 28

    def _draw_ribbon(self, canvas: Canvas, timetable: Timetable, x: float, top: float) -> float:
        upcoming, rail, y = self._run.next_stop, x + 6, top
        for index in range(max(upcoming - 1, 0), min(upcoming + 3, len(timetable.stops))):
            stop, is_next = timetable.stops[index], index == upcoming
            size, fill = (
                (20, INK) if is_next else (14, MUTED if index > upcoming else theme.faded(INK, 0.6))
            )
            height = 54 if is_next else 22
            canvas.rectangle(rail - 1, y, 2, height, theme.faded(INK, 0.35))
            if is_next:
                self._draw_wedge(canvas, stop, rail, y + 11)
            row = y + height - size * 0.8
            canvas.disc((rail, row), size / 4, fill)
            font = Font.Strong if is_next else Font.Text
            name = canvas.shortened(stop.name, size, _WIDTH - 80, font=font)
            on_the_world(canvas, rail + 14, row, name, size, fill, font=font)
            time = self._clock_time(timetable, stop.arrival)
            on_the_world(canvas, x + _WIDTH, row, time, size * 0.9, fill, anchor=1)
            y += height
        return y + 6

    def _draw_wedge(self, canvas: Canvas, stop: Stop, rail: float, y: float) -> None:
        canvas.polygon([(rail - 6, y - 5), (rail + 6, y - 5), (rail, y + 6)], YELLOW)
        if self._distance is not None:
            left = self._distance - (self._run.player.distance - self._odometer)
            on_the_world(
                canvas, rail + 14, y, theme.distance_text(left), 15, YELLOW, font=Font.Strong
            )
        if stop.platform:
            text = canvas.shortened(translate("journey-platform", name=stop.platform), 14, 130)
            on_the_world(canvas, rail - 6 + _WIDTH, y, text, 14, MUTED, anchor=1)

    def _late_for(self, timetable: Timetable, planned: float) -> float:
        run = self._run
        start = seconds_of_day(run.started)
        return timetable.delay(planned, run_time=run.simulation.time, start_of_day=start)

    def _clock_time(self, timetable: Timetable, planned: float) -> str:
        start = 0 if timetable.kind == TimetableKind.Daily else seconds_of_day(self._run.started)
        minutes = int((start + planned) % timedelta(days=1).total_seconds() // 60)
        return f"{minutes // 60:02d}:{minutes % 60:02d}"

    def _distance_to(self, stop: Stop) -> float | None:
        train, simulation = self._run.player, self._run.simulation
        network, switches = simulation.railway.network, simulation.interlocking.switches
        start = train.lead_point if train.cab_direction > 0 else train.lead_point.reversed()
        ahead = network.distance(start, stop.edge, stop.s, switches, within=_SEARCH_DISTANCE)
        if ahead is not None:
            return ahead
        behind = network.distance(start.reversed(), stop.edge, stop.s, switches, within=_OVERRUN)
        if behind is not None:
            return -behind
        # The switches on the way have yet to be set.
        return Path.behind(simulation.railway, start, 1.0, switches).reach(stop.edge, stop.s, 0.0)
