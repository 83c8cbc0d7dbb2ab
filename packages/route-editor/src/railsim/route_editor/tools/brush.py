"""Marking trees, objects and buildings in bulk."""

import math
from typing import Annotated

import numpy as np

from railsim.i18n import translate
from railsim.route_editor.pointer import Pointer, items_within
from railsim.route_editor.sketch import CHOSEN, Sketch
from railsim.route_editor.tools.tool import Tool
from railsim.schema import About, Spec
from railsim.world_coords import Floats


class BrushOptions(Spec, frozen=True):
    radius: Annotated[float, About("of the brush", "m", at_least=1, at_most=500)] = 25.0


class MarkingBrush(Tool):
    name, icon = "brush", "paintbrush"
    options = BrushOptions()

    def reset(self) -> None:
        self._centre: Floats | None = None

    def handle(self, pointer: Pointer) -> None:
        session, radius, lists = (
            self.session,
            self.options.radius,
            ("trees", "objects", "buildings"),
        )
        last, self._centre = self._centre, pointer.ground
        if self._centre is not None and pointer.is_held:
            # A quick sweep leaves no gaps between two frames.
            start = self._centre if last is None or pointer.is_pressed else last
            steps = np.linspace(
                start, self._centre, min(int(math.dist(start, self._centre) / radius * 2), 40) + 2
            )
            swept = dict.fromkeys(
                i for at in steps[1:] for i in items_within(session, at, radius, lists)
            )
            marked = [
                item for item in session.selection if item.items in lists and item not in swept
            ]
            session.selection = (*marked, *(() if pointer.ctrl else swept))
        if session.selection:
            self.readout = translate("route-selected-count", count=len(session.selection))

    def sketch(self, sketch: Sketch) -> None:
        if self._centre is not None:
            sketch.circle(self._centre, self.options.radius, CHOSEN)
