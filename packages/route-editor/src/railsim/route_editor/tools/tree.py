"""One tree a click."""

from collections.abc import Iterable, Mapping
from typing import Annotated

import numpy as np

from railsim.content import editing
from railsim.content.scenery import Tree
from railsim.mod_runtime import Mods
from railsim.route_editor.pointer import Pointer
from railsim.route_editor.tools.tool import Tool
from railsim.schema import About, Spec
from railsim.world_coords import Floats
from railsim.world_render import Frame
from railsim.world_render.modelling import Y, rotation

_PLANT_TAGS = ("laubbaum", "nadelbaum", "strauch")
_GOLDEN_ANGLE = 137


def is_plant(tags: Iterable[str]) -> bool:
    return any(tag in _PLANT_TAGS or tag.startswith("stand-") for tag in tags)


def stands_of(mods: Mods) -> dict[str, list[str]]:
    """The ids of the plants in each stand."""
    stands: dict[str, list[str]] = {}
    for key, spec in mods.objects.items():
        for tag in (tag for tag in spec.tags if tag.startswith("stand-")):
            stands.setdefault(tag.removeprefix("stand-"), []).append(key)
    return dict(sorted(stands.items()))


class TreeOptions(Spec, frozen=True):
    object: Annotated[str, About("id of the plant")] = "builtin:broadleaf"
    scale: Annotated[float, About("factor on its size", at_least=0.1, at_most=4)] = 1.0


class PlantTree(Tool):
    name, icon = "tree", "tree"
    options = TreeOptions()

    def reset(self) -> None:
        self._ghost: Floats | None = None

    def suggestions(self) -> Mapping[str, Iterable[str]]:
        return {
            "object": (
                key for key, spec in self.session.mods.objects.items() if is_plant(spec.tags)
            )
        }

    def handle(self, pointer: Pointer) -> None:
        line, options, self._ghost = self.session.line, self.options, None
        if pointer.place is None:
            return
        place, yaw = editing.rounded(pointer.place), float(len(line.trees) * _GOLDEN_ANGLE % 360)
        editing.require_inside(line, [place])
        self._ghost = rotation(Y, yaw) @ np.diag([options.scale] * 3 + [1.0])
        self._ghost[:3, 3] = pointer.ground
        if pointer.is_clicked:
            tree = Tree(
                lat=place.lat,
                lon=place.lon,
                object=options.object,
                yaw_deg=yaw,
                scale=options.scale,
            )
            self.session.add("route-tool-tree", "trees", tree, select=False)

    def add_ghosts(self, frame: Frame) -> None:
        if self._ghost is not None and self.options.object in self.session.mods.objects:
            self.session.worksite.draw_object(frame, self.options.object, self._ghost)
