"""What the tools that make track share."""

import math
from typing import Annotated

import numpy as np

from railsim.content import editing
from railsim.content.editing import Item, Plan
from railsim.i18n import translate
from railsim.route_editor.session import Session
from railsim.route_editor.sketch import PREVIEW, REFUSED, Sketch
from railsim.route_editor.tools.tool import Tool
from railsim.schema import About
from railsim.track_model import Edge, EdgeEnd, TrackPosition
from railsim.world_coords import Floats

Spacing = Annotated[float, About("between the track centres", "m", at_least=2.5, at_most=100)]
TurnoutRadius = Annotated[float, About("of the turnouts' curves", "m", at_least=50, at_most=10_000)]


def figures(plan: Plan) -> str:
    length = round(plan.length)
    if math.isinf(plan.radius):
        return translate("route-length-straight", length=length)
    return translate("route-length-radius", length=length, radius=round(plan.radius))


def end_point(session: Session, end: EdgeEnd) -> Floats:
    return session.track_frame(editing.leaving(session.line, end))[:3, 3]


class TrackTool(Tool):
    """`preview` is the track that a click would lay, and `marks` are places on existing track."""

    def reset(self) -> None:
        self.preview: list[Floats] = []
        self.marks: list[TrackPosition] = []

    def show(self, *edges: Edge) -> None:
        """Preview them. Raises `EditError` if they leave the envelope."""
        session = self.session
        self.preview = [session.laid_points(edge) for edge in edges]
        if len(session.line.envelope) > 2:
            points = np.concatenate([[*line[::12], line[-1]] for line in self.preview])
            places = [session.place_of(point) for point in points]
            editing.require_inside(session.line, places, editing.TRACK_OVERHANG)

    def lay(self, plan: Plan) -> None:
        line = self.session.line
        label = f"route-tool-{self.name}"
        self.session.edit(label, editing.lay_plan(line, plan), [Item("edges", len(line.edges))])
        self.reset()

    def sketch(self, sketch: Sketch) -> None:
        fill = REFUSED if self.refusal else PREVIEW
        for points in self.preview:
            sketch.ribbon(points, 1.3, fill & 0x60FFFFFF, 5.0)
            sketch.line(points, fill, 2.0)
        for position in self.marks:
            frame = self.session.track_frame(position)
            reach = max(2.2, 10 * sketch.pointer.metres_per_pixel(frame[:3, 3]))
            sketch.line(frame[:3, 3] + np.outer((-reach, reach), frame[:3, 0]), fill, 3.0)


class TwoClickTool(TrackTool):
    """The first click marks a `start` on the track, and the second lays something from there."""

    def reset(self) -> None:
        super().reset()
        self.start: TrackPosition | None = None

    @property
    def is_busy(self) -> bool:
        return self.start is not None
