"""Placing a generated building."""

from collections.abc import Sequence
from typing import Annotated, Final

from msgspec.structs import replace

from railsim.content.scenery import (
    Building,
    BuildingDesign,
    BuildingUse,
    Facade,
    Roofing,
    RoofStyle,
)
from railsim.route_editor import placement
from railsim.route_editor.pointer import Pointer
from railsim.route_editor.session import Session
from railsim.route_editor.sketch import PREVIEW, Sketch
from railsim.route_editor.tools.scenery_object import anchor_for
from railsim.route_editor.tools.tool import Tool
from railsim.schema import About, Spec
from railsim.track_model import GeoPoint

_DESIGNS: Final = {
    BuildingUse.Residential: BuildingDesign(floors=2, chimneys=1, rain_gutters=True),
    BuildingUse.Commercial: BuildingDesign(
        use_kind=BuildingUse.Commercial,
        width=26.0,
        length=13.0,
        floors=2,
        floor_height=3.8,
        roof_style=RoofStyle.Hip,
        facade=Facade.RedBrick,
        roof=Roofing.Slate,
        balconies=False,
        entrance_canopy=True,
    ),
    BuildingUse.Industrial: BuildingDesign(
        use_kind=BuildingUse.Industrial,
        width=42.0,
        length=24.0,
        floors=1,
        floor_height=7.0,
        roof_style=RoofStyle.Sawtooth,
        facade=Facade.MetalPanel,
        roof=Roofing.StandingSeam,
        balconies=False,
        loading_doors=3,
    ),
}
_TINTS: Final = ((0.82, 0.72, 0.58), (0.85, 0.83, 0.78), (0.8, 0.62, 0.45), (0.66, 0.72, 0.66))


class BuildingOptions(Spec, frozen=True):
    use_kind: Annotated[BuildingUse, About("what it is for")] = BuildingUse.Residential


def building_at(session: Session, like: Building, place: GeoPoint) -> Building:
    """The same building at another place. On the other side of the track it is turned round."""
    beside = anchor_for(session, place)
    is_opposite = like.lateral_offset * beside.left > 0
    return replace(
        like,
        edge=beside.position.edge,
        s=beside.position.s,
        lateral_offset=-beside.left,
        yaw_deg=(like.yaw_deg + 180 * is_opposite) % 360,
    )


class PlaceBuilding(Tool):
    name, icon = "building", "house"
    options = BuildingOptions()

    def reset(self) -> None:
        self._ghost: Building | None = None

    def shown_options(self) -> Sequence[str]:
        return ("use_kind",)

    def handle(self, pointer: Pointer) -> None:
        self._ghost, count = None, len(self.session.line.buildings)
        if pointer.place is None:
            return
        design = replace(_DESIGNS[self.options.use_kind], seed=count + 1)
        if design.facade == Facade.Plaster:
            design = replace(design, facade_color=_TINTS[count % len(_TINTS)])
        facing_the_track = Building(edge=0, s=0.0, lateral_offset=1.0, yaw_deg=270.0, spec=design)
        self._ghost = building_at(self.session, facing_the_track, pointer.place)
        if pointer.is_clicked:
            self.session.add("route-tool-building", "buildings", self._ghost)

    def sketch(self, sketch: Sketch) -> None:
        if self._ghost:
            sketch.lines(
                placement.box_lines(placement.corners_of(self.session, self._ghost)), PREVIEW
            )
