"""Roads, water, and the places where people walk."""

from typing import Annotated

from msgspec.structs import asdict

from railsim.content.scenery import CenterLine, Road, RoadSurface, WalkArea, WalkPath, Water
from railsim.route_editor.tools.outline import Outline, OutlineTool
from railsim.schema import About, Spec

_People = Annotated[int, About("number of people", at_least=0, at_most=500)]
_Height = Annotated[float, About("above the ground", "m", at_least=-20, at_most=100)]


class RoadOptions(Spec, frozen=True):
    width: Annotated[float, About("from kerb to kerb", "m", at_least=1, at_most=40)] = 6.0
    surface: Annotated[RoadSurface, About("what it is paved with")] = RoadSurface.Asphalt
    center_line: Annotated[CenterLine, About("marking in the middle")] = CenterLine.Dashed
    edge_lines: Annotated[bool, About("markings at the sides")] = True
    bridge: Annotated[bool, About("never dips below the line between its ends")] = False


class DrawRoad(OutlineTool):
    name, icon, items = "road", "car-side", "roads"
    is_closed = False
    options = RoadOptions()

    def made(self, outline: Outline) -> Road:
        return Road(points=outline, **asdict(self.options))


class OutlineWater(OutlineTool):
    name, icon, items = "water", "water", "waters"

    def made(self, outline: Outline) -> Water:
        return Water(polygon=outline)


class FootpathOptions(Spec, frozen=True):
    people: _People = 4
    width: Annotated[float, About("whole width", "m", at_least=0.5, at_most=30)] = 2.0
    height: _Height = 0.0


class DrawFootpath(OutlineTool):
    name, icon, items = "footpath", "person-walking", "walk_paths"
    is_closed = False
    options = FootpathOptions()

    def made(self, outline: Outline) -> WalkPath:
        return WalkPath(points=outline, **asdict(self.options))


class WalkAreaOptions(Spec, frozen=True):
    people: _People = 6
    walking_share: Annotated[float, About("share of them who walk", at_least=0, at_most=1)] = 0.5
    height: _Height = 0.0


class OutlineWalkArea(OutlineTool):
    name, icon, items = "walk-area", "people-group", "walk_areas"
    options = WalkAreaOptions()

    def made(self, outline: Outline) -> WalkArea:
        return WalkArea(polygon=outline, **asdict(self.options))
