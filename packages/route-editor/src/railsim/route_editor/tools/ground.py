"""The strokes that shape the ground: one a click."""

from typing import Annotated

import numpy as np

from railsim.content import editing
from railsim.content.editing import EditError
from railsim.content.scenery import Level, Raise, TerrainStroke
from railsim.i18n import translate
from railsim.route_editor.pointer import Pointer
from railsim.route_editor.sketch import PREVIEW, REFUSED, Sketch
from railsim.route_editor.tools.tool import Tool
from railsim.schema import About, Spec
from railsim.track_model import GeoPoint
from railsim.world_coords import Floats


class LevelOptions(Spec, frozen=True):
    radius: Annotated[float, About("to the rim", "m", at_least=4, at_most=2000)] = 60.0


class RaiseOptions(LevelOptions, frozen=True):
    amount: Annotated[float, About("at the centre", "m", at_least=0.05, at_most=500)] = 4.0


class GroundTool(Tool):
    options: LevelOptions = LevelOptions()

    def reset(self) -> None:
        self._centre: Floats | None = None

    def change_at(self, place: GeoPoint) -> Raise | Level:
        raise NotImplementedError

    def handle(self, pointer: Pointer) -> None:
        self._centre = pointer.ground
        if pointer.place:
            editing.require_inside(self.session.line, [pointer.place])
        if pointer.place and pointer.is_clicked:
            place, change = editing.rounded(pointer.place), self.change_at(pointer.place)
            stroke = TerrainStroke(
                lat=place.lat, lon=place.lon, radius=self.options.radius, edit=change
            )
            self.session.add(f"route-tool-{self.name}", "terrain", stroke, select=False)

    def sketch(self, sketch: Sketch) -> None:
        if self._centre is not None:
            fill = REFUSED if self.refusal else PREVIEW
            sketch.circle(self._centre, self.options.radius, fill)
            sketch.circle(self._centre, self.options.radius / 2, fill & 0x80FFFFFF, 1.0)


class RaiseGround(GroundTool):
    name, icon = "raise", "arrow-up-from-bracket"
    options: RaiseOptions = RaiseOptions()

    def change_at(self, place: GeoPoint) -> Raise:
        return Raise(self.options.amount)


class LowerGround(RaiseGround):
    name, icon = "lower", "arrows-down-to-line"

    def change_at(self, place: GeoPoint) -> Raise:
        return Raise(-self.options.amount)


class Flatten(GroundTool):
    name, icon = "flatten", "ruler-horizontal"

    def change_at(self, place: GeoPoint) -> Level:
        height = self.session.ground_heights(np.array([place.lat]), np.array([place.lon]))[0]
        return Level(round(float(height) + self.session.line.geoid_offset, 2))


class LevelToRail(GroundTool):
    name, icon = "level", "arrows-left-right-to-line"

    def change_at(self, place: GeoPoint) -> Level:
        line = self.session.line
        if (beside := editing.locate(line, place)) is None:
            raise EditError(translate("route-needs-track"))
        return Level(
            round(editing.pose_at(line, beside.position).point.height + line.geoid_offset, 2)
        )
