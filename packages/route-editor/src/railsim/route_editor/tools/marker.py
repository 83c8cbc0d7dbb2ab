"""Notes on the map."""

from collections.abc import Iterable, Mapping
from typing import Annotated

from railsim.content import editing
from railsim.content.scenery import Marker
from railsim.route_editor.pointer import Pointer
from railsim.route_editor.tools.tool import Tool
from railsim.schema import About, Spec


class MarkerOptions(Spec, frozen=True):
    layer: Annotated[str, About("the group that it is shown with")] = "notes"
    label: Annotated[str, About("its text")] = ""


class PlaceMarker(Tool):
    name, icon = "marker", "location-dot"
    options = MarkerOptions()

    def suggestions(self) -> Mapping[str, Iterable[str]]:
        return {"layer": sorted({marker.layer for marker in self.session.line.markers})}

    def handle(self, pointer: Pointer) -> None:
        if pointer.is_clicked and pointer.place:
            place, options = editing.rounded(pointer.place), self.options
            editing.require_inside(self.session.line, [place])
            marker = Marker(layer=options.layer, lat=place.lat, lon=place.lon, label=options.label)
            self.session.hidden_layers.discard(options.layer)
            self.session.add("route-tool-marker", "markers", marker)
