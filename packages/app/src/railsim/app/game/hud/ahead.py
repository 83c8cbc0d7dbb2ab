"""Bottom right: what the line is about to ask for, signed as the line signs it."""

import math

from railsim.app.game import theme
from railsim.app.game.theme import BLACK, INK, MUTED, RED, YELLOW
from railsim.i18n import translate
from railsim.mod_runtime import Run
from railsim.sim_core import KMH
from railsim.sim_core.signalling import Ahead, AheadKind, Movement, look_ahead
from railsim.sim_core.signalling.aspects import SHUNTING_SPEED_KMH
from railsim.world_render import Canvas, Font

_SIGHT = 4000.0
_SHUNTING_SPEED = SHUNTING_SPEED_KMH * KMH
_REFRESH_SECONDS = 0.25
_ROWS, _ROW_HEIGHT, _WIDTH = 3, 52.0, 210.0
_CAPTIONS = {
    AheadKind.SpeedLimit: "ahead-limit",
    AheadKind.BlockMarker: "ahead-block",
    AheadKind.Train: "ahead-train",
    AheadKind.TrackEnd: "ahead-track-end",
}


class LineAhead:
    """It looks again four times a second, and no further than the first stop."""

    def __init__(self, run: Run) -> None:
        self._run = run
        self._looked_at, self._odometer = -math.inf, 0.0
        self._limit = math.inf
        self._items: list[Ahead] = []

    def limit(self) -> float:
        """The speed in m/s that binds the train now."""
        self._update()
        return self._limit

    def _update(self) -> None:
        simulation, train = self._run.simulation, self._run.player
        if abs(simulation.time - self._looked_at) < _REFRESH_SECONDS:
            return
        self._looked_at, self._odometer = simulation.time, train.distance
        outlook = look_ahead(simulation, train, _SIGHT)
        self._limit, self._items = min(outlook.limit, train.max_speed), []
        movement = simulation.interlocking.movement(train.index)
        for item in outlook.items:
            # A shunting movement keeps to its own speed, whatever the line would allow.
            is_void = movement == Movement.Shunting and item.kind == AheadKind.SpeedLimit
            if math.isfinite(item.speed) and not (is_void and item.speed >= _SHUNTING_SPEED):
                self._items.append(item)
            if item.kind == AheadKind.Signal:
                movement = simulation.interlocking.movement_after(item.subject, movement)
            if item.speed == 0 or len(self._items) == _ROWS:
                break

    def draw(self, canvas: Canvas) -> None:
        self._update()
        if not self._items:
            return
        left, bottom = canvas.width - theme.MARGIN - _WIDTH, canvas.height - 12
        height = len(self._items) * _ROW_HEIGHT + 8
        canvas.rectangle(left, bottom - height, _WIDTH, height, theme.SHADE, 10)
        run_since = self._run.player.distance - self._odometer
        # The nearest is lowest, as it is through the windscreen.
        for number, item in enumerate(self._items):
            y = bottom - 4 - (number + 0.5) * _ROW_HEIGHT
            _draw_sign(canvas, left + 34, y, item.speed)
            distance = theme.distance_text(max(item.distance - run_since, 0.0))
            canvas.text(left + 68, y - 8, distance, 21, INK, font=Font.Strong)
            caption = canvas.shortened(self._caption(item), 13, _WIDTH - 76)
            canvas.text(left + 68, y + 12, caption, 13, MUTED)

    def _caption(self, item: Ahead) -> str:
        if item.kind != AheadKind.Signal:
            return translate(_CAPTIONS[item.kind])
        name = self._run.simulation.railway.signals[item.subject].designation
        return translate("ahead-signal", name=name)


def _draw_sign(canvas: Canvas, x: float, y: float, speed: float) -> None:
    """The red light of Hp 0, or the triangle that announces a speed."""
    if speed == 0:
        canvas.disc((x, y), 20, BLACK)
        canvas.disc((x, y), 16, theme.faded(RED, 0.3))
        canvas.disc((x, y), 12.5, RED)
        return
    canvas.polygon([(x - 27, y - 20), (x + 27, y - 20), (x, y + 24)], BLACK)
    canvas.polygon([(x - 23.5, y - 18), (x + 23.5, y - 18), (x, y + 20)], YELLOW)
    canvas.text(x, y - 8, f"{speed / KMH:.0f}", 16, BLACK, font=Font.Strong, anchor=0.5)
