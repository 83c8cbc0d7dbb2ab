"""Break points of the gradient, on a map that shows which way is uphill."""

from typing import Final

import numpy as np

from railsim.content import editing
from railsim.content.editing import Item
from railsim.editor_ui import spell_number, theme
from railsim.route_editor.pointer import Pointer
from railsim.route_editor.sketch import CHOSEN, Sketch
from railsim.route_editor.tools.track_tool import TrackTool

_CHEVRON_SPACING: Final = 60.0
_LEVEL: Final = 5e-5


class Gradient(TrackTool):
    name, icon = "gradient", "arrow-trend-up"

    def reset(self) -> None:
        super().reset()
        self._chevrons: tuple[object, np.ndarray] | None = None

    def handle(self, pointer: Pointer) -> None:
        hit, session = pointer.track(), self.session
        self.marks = [hit.position] if hit else []
        if hit:
            edge, s, _ = hit.position
            grade = 1000 * session.site.network.edges[edge].piece_at(s).grade
            height = editing.pose_at(session.line, hit.position).point.height
            self.readout = f"{spell_number(grade, 1)} ‰ · {spell_number(height, 2)} m"
            if pointer.is_clicked:
                session.selection, session.wants_selection_shown = (Item("edges", edge),), True
                session.edit(
                    "route-tool-gradient", editing.add_gradient_point(session.line, edge, round(s))
                )

    def chevrons(self) -> np.ndarray:
        """A frame every 60 m of graded track, looking uphill."""
        site = self.session.site
        if not self._chevrons or self._chevrons[0] is not site:
            places = [
                (number, s, 1 if grade > 0 else -1)
                for number, edge in enumerate(site.network.edges)
                for s in np.arange(
                    min(_CHEVRON_SPACING, edge.length) / 2, edge.length, _CHEVRON_SPACING
                )
                if abs(grade := edge.piece_at(s).grade) > _LEVEL
            ]
            self._chevrons = (
                site,
                site.frames(*zip(*places, strict=True)) if places else np.zeros((0, 4, 4)),
            )
        return self._chevrons[1]

    def sketch(self, sketch: Sketch) -> None:
        session, frames = self.session, self.chevrons()
        for row, _ in sketch.pixels(frames[:, :3, 3]):
            sketch.chevron(frames[row, :3, 3], -frames[row, :3, 2], theme.GOOD)
        if (item := session.selected) and item.items == "edges" and session.worksite.has_track:
            for s, grade in item.of(session.line).grade:
                point = session.track_points(item.number, s, s)[0]
                sketch.dots(point, CHOSEN, 5)
                sketch.label(point, f"{spell_number(grade, 1)} ‰", CHOSEN)
        super().sketch(sketch)
