"""Woods: baked into single trees, or kept as an outline that is planted when it is drawn."""

from collections.abc import Iterable, Mapping
from typing import Annotated

from railsim.content import editing
from railsim.content.scenery import Wood
from railsim.i18n import translate
from railsim.route_editor.tools.outline import DrawingTool, Outline, OutlineTool
from railsim.route_editor.tools.tree import stands_of
from railsim.schema import About, Spec


class ForestOptions(Spec, frozen=True):
    stand: Annotated[str, About("its plants are the objects tagged `stand-` and this")] = (
        "mischwald"
    )
    area_per_tree: Annotated[
        float, About("ground for each plant", "m²", at_least=16, at_most=5000)
    ] = 70.0


class PlantForest(DrawingTool):
    name, icon = "forest", "seedling"
    options = ForestOptions()

    def suggestions(self) -> Mapping[str, Iterable[str]]:
        return {"stand": stands_of(self.session.mods)}

    def drawn(self, outline: Outline) -> None:
        session, options = self.session, self.options
        species = stands_of(session.mods).get(options.stand, [""])
        trees = editing.trees_in(
            session.line,
            outline,
            species,
            area_per_tree=options.area_per_tree,
            seed=len(session.line.trees),
        )
        session.add("route-tool-forest", "trees", *trees, select=False)
        session.notify(translate("route-trees-planted", count=len(trees)), False)


class OutlineWood(OutlineTool):
    name, icon, items = "wood", "leaf", "woods"
    options = ForestOptions()

    def suggestions(self) -> Mapping[str, Iterable[str]]:
        return {"stand": stands_of(self.session.mods)}

    def made(self, outline: Outline) -> Wood:
        return Wood(
            polygon=outline, stand=self.options.stand, area_per_tree=self.options.area_per_tree
        )
