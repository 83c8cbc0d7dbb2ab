"""The ring within which a detector looks."""

from railsim.editor_ui import theme
from railsim.i18n import translate
from railsim.route_editor.session import Session
from railsim.route_editor.sketch import Sketch
from railsim.route_editor.tools.outline import DrawingTool, Outline


class OutlineSearchArea(DrawingTool):
    """It is no part of the line, so drawing it is no step of undo."""

    name, icon = "ai-area", "draw-polygon"
    keeps_inside = False

    def drawn(self, outline: Outline) -> None:
        self.session.search_ring = outline
        self.session.notify(translate("real-ring-drawn"), False)

    def delete(self) -> None:
        self.session.search_ring = ()


def sketch_ring(session: Session, sketch: Sketch) -> None:
    if session.search_ring:
        sketch.line(session.draped(session.search_ring, closed=True), theme.WARNING, 2.5)
