"""Sidings where trains are stabled, and portals where they enter and leave the line."""

from itertools import count
from typing import Annotated

from railsim.editor_ui.wording import choice_label
from railsim.route_editor.pointer import REACH, Pointer
from railsim.route_editor.sketch import PREVIEW, Sketch
from railsim.route_editor.tools.tool import Tool
from railsim.schema import About, Spec
from railsim.sim_core.signalling import YardKind, YardSpec
from railsim.track_model import EdgeEnd, Facing, TrackPosition


class YardOptions(Spec, frozen=True):
    kind: Annotated[YardKind, About("siding or portal")] = YardKind.Stabling
    name: Annotated[str, About("how timetables name it; empty numbers it")] = ""


class PlaceYard(Tool):
    """On a track with an open end, the train has that end behind it."""

    name, icon = "yard", "warehouse"
    options = YardOptions()

    def reset(self) -> None:
        self._at: TrackPosition | None = None

    def handle(self, pointer: Pointer) -> None:
        session, hit, self._at = self.session, pointer.track(2 * REACH), None
        if hit is None:
            return
        network, (edge, s, direction) = session.site.network, hit.for_drivers
        rooms = {1: s, -1: network.edges[edge].length - s}
        ways = [way for way in rooms if not network.branches(EdgeEnd(edge, way < 0))]
        direction = min(ways, key=rooms.__getitem__, default=direction)
        self._at = TrackPosition(edge, s, direction)
        if pointer.is_clicked:
            taken, kind = {yard.name for yard in session.line.yards}, self.options.kind
            numbered = (f"{choice_label(kind)} {number}" for number in count(1))
            yard = YardSpec(
                name=self.options.name.strip() or next(n for n in numbered if n not in taken),
                kind=kind,
                edge=edge,
                s=s,
                facing=Facing.Forward if direction > 0 else Facing.Backward,
                length=float(int(rooms[direction])) if ways else 0.0,
            )
            session.add("route-tool-yard", "yards", yard)
            self.set(name="")

    def sketch(self, sketch: Sketch) -> None:
        if self._at:
            frame = self.session.track_frame(self._at)
            sketch.arrow(frame[:3, 3], -frame[:3, 2], PREVIEW, 48)
            sketch.dots(frame[:3, 3], PREVIEW, 5)
