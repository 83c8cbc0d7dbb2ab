"""The half barriers and lights of level crossings. They only show: no signal depends on them."""

from functools import cache

import numpy as np

from railsim.content.terrain import Land, plumb
from railsim.sim_core import Simulation
from railsim.sim_core.vehicle.model import Rotate
from railsim.world_render.modelling import (
    ModelBuilder,
    Shape,
    Y,
    Z,
    box,
    cylinder,
    disc,
    glowing,
    paint,
    plate,
    rotation,
    translation,
)
from railsim.world_render.scene.frame import Frame
from railsim.world_render.scene.rig import Binding, Rig
from railsim.world_render.scene.structures import crossing_frame, outer_sides, road_width
from railsim.world_render.scene.trackside import BLACK, GALVANISED, WHITE

# Seconds of yellow, of red before the barriers move, and of their travel.
_YELLOW, _RED, _TRAVEL = 3.0, 7.0, 6.0
_CLOSING = _YELLOW + _RED + _TRAVEL
# A train closes a crossing so many seconds ahead, and from so near at any speed.
_WARNING, _NEAREST = 30.0, 25.0
_SIGHT, _ONE_CROSSING = 700.0, 30.0
_LOOK_EVERY = 0.5
_RED_PAINT = paint("#b5201b")


@cache
def _rig() -> Rig:
    """At the right of the road, facing +Z, with its barrier down."""
    tips = box((0.25, 0.14, 0.02), _RED_PAINT, (0.55, 0, 0)).on_both_sides()
    arm = box((0.85, 0.14, 0.02), WHITE) + tips
    post = cylinder((0, -1.2, -0.06), (0, 4.0, -0.06), 0.05, GALVANISED)
    post += (arm.turned(Z, 58) + arm.turned(Z, -58).moved(z=0.02)).moved(y=3.6)
    post += box((0.5, 0.85, 0.14), BLACK, (0, 2.4, 0.02)) + plate(0.6, 0.95, WHITE).moved(0, 2.4, 0)
    post += box((0.36, 1.8, 0.4), GALVANISED, (0, 0.2, -0.9))
    boom = Shape.join(
        box((0.5, 0.1, 0.05), WHITE if number % 2 else _RED_PAINT, (-0.5 * number - 0.25, 0, 0))
        for number in range(8)
    )
    boom += box((0.7, 0.22, 0.1), BLACK, (0.35, 0, 0))
    builder = ModelBuilder()
    builder.add("post", post)
    barrier = builder.add("barrier", boom, translation(0, 0.95, -0.65))
    bindings = [Binding(barrier, "raised", Rotate(axis=Z, degrees=-85.0))]
    for name, colour, height in (("yellow", "#ffb000", 2.22), ("red", "#ff1408", 2.58)):
        lens = builder.add(name, disc(0.1, glowing(colour, 4.0)).moved(0, height, 0.095))
        bindings.append(Binding(lens, name, is_lamp=True))
    return Rig(builder.build(), bindings)


class Crossings:
    def __init__(self, land: Land, simulation: Simulation) -> None:
        self._simulation, self._crossings = simulation, land.tracks.crossings
        self._places = np.zeros((len(self._crossings), 3))
        posts = []
        for place, crossing in zip(self._places, self._crossings, strict=True):
            frame = plumb(crossing_frame(land, crossing))
            place[:] = frame[:3, 3]
            for side in outer_sides(land, frame):
                beside = translation(side * 5.5, 0, -side * (road_width(crossing) / 2 + 0.8))
                posts.append(frame @ beside @ rotation(Y, 90 * side))
        self._posts = np.array(posts).reshape(-1, 4, 4)
        self._is_closing = np.zeros(len(posts), bool)
        self._seconds_closing = np.full(len(posts), np.nan)
        self._time, self._looked_at = 0.0, -np.inf

    def draw(self, frame: Frame, aspect: float) -> None:
        if not len(self._posts):
            return
        feet, elapsed = self._posts[:, :3, 3], max(frame.time - self._time, 0.0)
        self._time = frame.time
        is_near = np.abs(feet - frame.camera.position).max(axis=1) < _SIGHT
        self._seconds_closing[~is_near] = np.nan
        if not is_near.any():
            return
        is_new = is_near & np.isnan(self._seconds_closing)
        if is_new.any() or abs(frame.time - self._looked_at) > _LOOK_EVERY:
            self._looked_at = frame.time
            self._look_for_trains(frame)
        seconds, is_closing = self._seconds_closing, self._is_closing
        # Opening runs the travel backwards, and then the lights go out at once.
        seconds += np.where(is_closing, elapsed, -elapsed)
        seconds[~is_closing & (seconds < _YELLOW + _RED)] = 0.0
        seconds[is_new] = _CLOSING * is_closing[is_new]
        np.minimum(seconds, _CLOSING, out=seconds)
        rows = np.flatnonzero(is_near & frame.camera.sees(feet, 6.0, aspect))
        if len(rows):
            seconds = seconds[rows]
            raised = np.minimum((_CLOSING - seconds) / _TRAVEL, 1.0)
            values = np.column_stack(
                [raised, (seconds > 0) & (seconds < _YELLOW), seconds >= _YELLOW]
            )
            _rig().draw(frame, self._posts[rows], values.astype(np.float64))

    def _look_for_trains(self, frame: Frame) -> None:
        simulation = self._simulation
        network, switches = simulation.railway.network, simulation.interlocking.switches
        near = np.flatnonzero(np.abs(self._places - frame.camera.position).max(axis=1) < 2 * _SIGHT)
        self._is_closing[:] = False
        for train in simulation.trains:
            tail = train.rear if train.speed >= 0 else train.front.reversed()
            reach = train.length + _NEAREST + _WARNING * abs(train.speed)
            for stretch in network.walk(tail, reach, switches):
                low, high = sorted((stretch.start, stretch.end))
                for row in near.tolist():
                    crossing = self._crossings[row]
                    if (
                        crossing.edge == stretch.edge
                        and low - crossing.length <= crossing.s <= high
                    ):
                        gaps = np.abs(self._posts[:, :3, 3] - self._places[row]).max(axis=1)
                        self._is_closing |= gaps < _ONE_CROSSING
