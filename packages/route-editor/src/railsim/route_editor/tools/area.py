"""Painting a stretch of track that gets values of its own."""

from typing import Final

from msgspec.structs import replace

from railsim.content import editing
from railsim.content.editing import Item
from railsim.i18n import translate
from railsim.route_editor.tools.stroke import StrokeTool
from railsim.track_model import AreaSpan, AreaSpec, Stretch

_COLOURS: Final = (
    (0.35, 0.72, 0.95), (0.98, 0.62, 0.25), (0.45, 0.85, 0.5),
    (0.92, 0.45, 0.72), (0.68, 0.56, 1.0),
)  # fmt: skip


class MarkArea(StrokeTool):
    name, icon = "area", "highlighter"

    def stroked(self, path: list[Stretch]) -> None:
        session = self.session
        areas, chosen = list(session.line.areas), session.selected
        spans = tuple(AreaSpan(part.edge, *sorted(part[1:3])) for part in path)
        if chosen and chosen.items == "areas":
            areas[chosen.number] = replace(
                areas[chosen.number], spans=areas[chosen.number].spans + spans
            )
        else:
            chosen, name = (
                Item("areas", len(areas)),
                translate("route-area-number", number=len(areas) + 1),
            )
            areas.append(AreaSpec(name, _COLOURS[len(areas) % len(_COLOURS)], spans=spans))
        session.edit("route-tool-area", editing.set_areas(session.line, areas), [chosen])
        session.wants_selection_shown = True
