"""Naming an open end at which another module may join on."""

from itertools import count

from railsim.content import Boundary, editing
from railsim.content.editing import Item
from railsim.editor_ui import theme
from railsim.i18n import translate
from railsim.route_editor.pointer import Pointer
from railsim.route_editor.sketch import Sketch
from railsim.route_editor.tools.tool import Tool
from railsim.route_editor.tools.track_tool import end_point
from railsim.track_model import Buffer, EdgeEnd


class PlaceBoundary(Tool):
    name, icon = "boundary", "link"

    def reset(self) -> None:
        self._hovered: EdgeEnd | None = None

    def handle(self, pointer: Pointer) -> None:
        session, line = self.session, self.session.line
        self._hovered = end = pointer.open_end()
        if end is None or not pointer.is_clicked:
            return
        node = session.site.network.node_at(end)
        nodes, taken = (
            [each.node for each in line.boundaries],
            {each.name for each in line.boundaries},
        )
        if node not in nodes:
            names = (translate("route-boundary-number", number=number) for number in count(1))
            boundary = Boundary(next(name for name in names if name not in taken), node)
            line = editing.with_more(
                editing.with_item(line, "nodes", node, Buffer()), boundaries=[boundary]
            )
        session.edit("route-tool-boundary", line, [Item("boundaries", [*nodes, node].index(node))])

    def sketch(self, sketch: Sketch) -> None:
        if self._hovered:
            sketch.squares(end_point(self.session, self._hovered), theme.ACCENT, 6, filled=False)
