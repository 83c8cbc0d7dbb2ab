"""Cutting a track in two."""

from railsim.content import editing
from railsim.i18n import translate
from railsim.route_editor.pointer import Pointer
from railsim.route_editor.tools.track_tool import TrackTool


class Split(TrackTool):
    name, icon = "split", "scissors"

    def handle(self, pointer: Pointer) -> None:
        hit, session = pointer.track(), self.session
        self.marks = [hit.position] if hit else []
        if hit:
            edge, s, _ = hit.position
            self.readout = translate("route-on-edge", edge=str(edge), s=round(s))
            if pointer.is_clicked:
                session.edit("route-tool-split", editing.split_track(session.line, edge, s), ())
                self.reset()
