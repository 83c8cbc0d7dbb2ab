"""Picking, gathering and the gizmo."""

import math

import numpy as np

from railsim.content.editing import Item, rounded
from railsim.editor_ui import theme
from railsim.route_editor import markings, naming
from railsim.route_editor.gizmo import Gizmo
from railsim.route_editor.pointer import GATHERED, Pointer, items_within
from railsim.route_editor.sketch import CHOSEN, Sketch
from railsim.route_editor.tools.tool import Tool
from railsim.world_coords import Floats

_ROUND = np.array([(math.cos(turn), 0, math.sin(turn)) for turn in np.arange(48) * math.tau / 48])


class Select(Tool):
    """The toolbox tells it whether joints and terrain strokes are marked, and so can be picked."""

    name, icon = "select", "arrow-pointer"
    picks_nodes = picks_strokes = False

    def reset(self) -> None:
        self.gizmo = Gizmo(self.session)
        self._hovered: Item | None = None
        self._centre: Floats | None = None
        self._radius = 0.0

    @property
    def is_busy(self) -> bool:
        return self._centre is not None or self.gizmo.is_dragged

    def cancel(self) -> None:
        self.gizmo.cancel()
        self.reset()

    def handle(self, pointer: Pointer) -> None:
        session, self._hovered = self.session, None
        if self._centre is None and self.gizmo.handle(pointer):
            return
        if not pointer.is_held or pointer.is_pressed:
            self._hovered = pointer.item(nodes=self.picks_nodes, strokes=self.picks_strokes)
        if pointer.is_pressed:
            self._centre, self._radius = pointer.ground, 0.0
            session.wants_selection_shown |= pointer.is_double_clicked and bool(self._hovered)
        if self._centre is not None and pointer.ground is not None:
            self._radius = math.dist(self._centre[::2], pointer.ground[::2])
        if pointer.is_clicked:
            self._pick(self._hovered, gathers=pointer.ctrl)
        elif pointer.is_released and self._centre is not None:
            rim = (self._centre + self._radius * way for way in _ROUND)
            session.last_circle = tuple(rounded(session.place_of(point)) for point in rim)
            found = items_within(session, self._centre, self._radius, GATHERED)
            session.selection = tuple(dict.fromkeys([*self._gathered() * pointer.ctrl, *found]))
        if not pointer.is_held:
            self._centre = None
        if self._hovered:
            self.readout = naming.title_of(session.line, self._hovered)

    def _gathered(self) -> list[Item]:
        return [item for item in self.session.selection if item.items in (*GATHERED, "edges")]

    def _pick(self, item: Item | None, *, gathers: bool) -> None:
        if not gathers:
            self.session.selection = (item,) if item else ()
        elif item and item.items in (*GATHERED, "edges"):
            others = [other for other in self._gathered() if other != item]
            self.session.selection = (*others, *[item] * (item not in self.session.selection))

    def sketch(self, sketch: Sketch) -> None:
        if self._hovered and self._hovered not in self.session.selection:
            markings.highlight(
                self.session, sketch, self._hovered, theme.faded(theme.TEXT, 0.8), 2.5
            )
        if self._centre is not None and self._radius:
            sketch.circle(self._centre, self._radius, CHOSEN)
        self.gizmo.sketch(sketch)
