"""Placing a mod's object beside the track."""

from collections.abc import Iterable, Mapping
from typing import Annotated

from railsim.content import editing
from railsim.content.editing import Beside, EditError
from railsim.content.scenery import PlacedObject
from railsim.i18n import translate
from railsim.route_editor import placement
from railsim.route_editor.pointer import Pointer
from railsim.route_editor.session import Session
from railsim.route_editor.sketch import PREVIEW, Sketch
from railsim.route_editor.tools.tool import Switch, Tool
from railsim.schema import About, Spec
from railsim.track_model import GeoPoint
from railsim.world_render import Frame


class ObjectOptions(Spec, frozen=True):
    object: Annotated[str, About("id of the object")] = ""
    snap_to_terrain: Annotated[bool, About("stands on the ground, not at the rail's height")] = (
        False
    )


def anchor_for(session: Session, place: GeoPoint) -> Beside:
    """The track that something at a place is measured from."""
    editing.require_inside(session.line, [place])
    beside = editing.locate(session.line, place) if session.worksite.has_track else None
    if beside is None or beside.distance > abs(beside.left) + 1.0:
        raise EditError(translate("route-needs-track-beside"))
    edge, s, _ = beside.position
    s = min(round(s, 2), editing.length_of(session.line, edge))
    return beside._replace(position=beside.position._replace(s=s), left=round(beside.left, 2))


class PlaceObject(Tool):
    """It stands at its own offset, on the pointer's side, or at the pointer if it has none."""

    name, icon = "object", "cube"
    options = ObjectOptions()
    switches = (Switch("snap_to_terrain", "mountain"),)

    def reset(self) -> None:
        self._ghost: PlacedObject | None = None

    def suggestions(self) -> Mapping[str, Iterable[str]]:
        return {"object": self.session.mods.objects}

    def handle(self, pointer: Pointer) -> None:
        self._ghost, spec = None, self.session.mods.objects.get(self.options.object)
        if pointer.place is None:
            return
        if spec is None:
            raise EditError(translate("route-choose-object"))
        beside = anchor_for(self.session, pointer.place)
        is_opposite = spec.lateral_offset * beside.left > 0
        self._ghost = PlacedObject(
            object=self.options.object,
            edge=beside.position.edge,
            s=beside.position.s,
            lateral_offset=spec.lateral_offset * (-1 if is_opposite else 1) or -beside.left,
            height=spec.height,
            yaw_deg=(spec.yaw_deg + 180 * is_opposite) % 360,
            snap_to_terrain=self.options.snap_to_terrain,
        )
        self.readout = spec.name
        if pointer.is_clicked:
            self.session.add("route-tool-object", "objects", self._ghost)

    def add_ghosts(self, frame: Frame) -> None:
        if ghost := self._ghost:
            pose = placement.pose_beside(self.session, ghost)
            self.session.worksite.draw_object(frame, ghost.object, pose)

    def sketch(self, sketch: Sketch) -> None:
        if self._ghost:
            sketch.rings(placement.pose_beside(self.session, self._ghost)[:3, 3], PREVIEW, 7)
