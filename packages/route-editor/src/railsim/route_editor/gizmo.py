"""The handles on the selection. Their axes are the fields that the item has."""

import cmath
import math
from typing import Final, NamedTuple

import numpy as np

from railsim.content import LineSpec
from railsim.editor_ui import theme
from railsim.route_editor import placement
from railsim.route_editor.pointer import Pointer, to_segments
from railsim.route_editor.session import Session
from railsim.route_editor.sketch import AXES, CHOSEN, Sketch
from railsim.world_coords import Floats

_LENGTH, _HUB, _RING, _REACH = 84.0, 14.0, 64.0, 8.0  # px
_THE_RING: Final = -1
_SNAP_DEGREES: Final = 15


class _Drag(NamedTuple):
    handle: int
    line: LineSpec
    origin: Floats
    axis: Floats
    start: float


class Gizmo:
    def __init__(self, session: Session) -> None:
        self._session = session
        self._drag: _Drag | None = None
        self._hovered: int | None = None
        self._amount = 0.0

    @property
    def is_dragged(self) -> bool:
        return self._drag is not None

    def cancel(self) -> None:
        """Put back what is being dragged."""
        if self._drag:
            self._drag = None
            self._session.document.cancel_gesture()
            self._session.catch_up()

    def handles(self, pointer: Pointer) -> dict[int, Floats]:
        """Each as a line in the world: the arrows by their axis, or the ring."""
        session = self._session
        found = placement.frame_of(session, session.selection[-1]) if session.selection else None
        if found is None:
            return {}
        origin, axes = found
        scale = pointer.metres_per_pixel(origin)
        if not session.is_rotating:
            # An axis that points at the camera cannot be dragged.
            usable = (
                each for each in enumerate(axes) if abs(each[1] @ pointer.camera.axes[:, 2]) < 0.97
            )
            return {n: origin + np.outer((_HUB, _LENGTH), axis) * scale for n, axis in usable}
        if session.selection[-1].items not in placement.TURNABLE:
            return {}
        turns = np.linspace(0, math.tau, 49)
        return {
            _THE_RING: origin
            + np.stack([np.cos(turns), 0 * turns, np.sin(turns)], 1) * _RING * scale
        }

    def handle(self, pointer: Pointer) -> bool:
        """Whether the pointer's press, drag or release was meant for the gizmo."""
        session = self._session
        if drag := self._drag:
            if not pointer.is_held:
                self._drag = None
            elif pointer.view.moved != (0, 0):
                self._follow(drag, pointer)
            return True
        self._hovered = None
        handles = self.handles(pointer) if pointer.is_over else {}
        for number, points in handles.items():
            pixels = pointer.project(points)
            if to_segments(pointer.pixel, pixels[:-1], pixels[1:])[0].min() <= _REACH:
                self._hovered = number
        if self._hovered is None or not pointer.is_pressed:
            return False
        found = placement.frame_of(session, session.selection[-1])
        assert found
        drag = _Drag(self._hovered, session.line, found[0], found[1][self._hovered], 0.0)
        self._drag, self._amount = drag._replace(start=_reading(drag, pointer) or 0.0), 0.0
        return True

    def _follow(self, drag: _Drag, pointer: Pointer) -> None:
        session, reading = self._session, _reading(drag, pointer)
        if reading is None:
            return
        amount = reading - drag.start
        if drag.handle == _THE_RING:
            step = _SNAP_DEGREES if pointer.ctrl else 1
            self._amount = step * round(((amount + 180) % 360 - 180) / step)
            session.edit("route-turn", placement.turned(drag.line, session.selection, self._amount))
        else:
            self._amount = round(amount) if pointer.ctrl else amount
            by = drag.axis * self._amount
            session.edit("route-move", placement.shifted(session, drag.line, session.selection, by))

    def sketch(self, sketch: Sketch) -> None:
        active = self._drag.handle if self._drag else self._hovered
        for number, points in self.handles(sketch.pointer).items():
            fill = theme.TEXT if number == active else AXES[number]
            pixels = sketch.pointer.project(points)
            if number == _THE_RING:
                sketch.line(points, fill, 3.0)
            elif np.isfinite(pixels).all():
                sketch.arrow_between(complex(*pixels[0]), complex(*pixels[1]), fill)
        if self._drag:
            unit = "°" if active == _THE_RING else " m"
            sketch.beside_pointer(f"{self._amount:+.1f}{unit}", CHOSEN)


def _reading(drag: _Drag, pointer: Pointer) -> float | None:
    """Degrees clockwise about the ring, or metres along an axis to where the ray comes nearest."""
    if drag.handle == _THE_RING:
        point = pointer.at_level(drag.origin[1])
        return (
            None
            if point is None
            else math.degrees(cmath.phase(complex(*(point - drag.origin)[::2])))
        )
    offset, alike = pointer.camera.position - drag.origin, float(drag.axis @ pointer.ray)
    if abs(alike) > 0.9995:
        return None
    return float(offset @ drag.axis - alike * (offset @ pointer.ray)) / (1 - alike**2)
