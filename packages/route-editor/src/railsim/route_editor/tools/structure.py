"""Bridges, tunnels and level crossings."""

from typing import Annotated

from railsim.content.scenery import Structure, StructureKind
from railsim.route_editor.tools.stroke import StrokeTool
from railsim.schema import About, Spec
from railsim.track_model import Stretch


class StructureOptions(Spec, frozen=True):
    kind: Annotated[StructureKind, About("what the stroke becomes")] = StructureKind.Bridge


class PlaceStructure(StrokeTool):
    name, icon = "structure", "bridge"
    options = StructureOptions()

    def stroked(self, path: list[Stretch]) -> None:
        parts = [
            Structure(
                kind=self.options.kind,
                edge=part.edge,
                s=min(part[1:3]),
                length=round(part.length, 2),
            )
            for part in path
        ]
        self.session.add("route-tool-structure", "structures", *parts)
