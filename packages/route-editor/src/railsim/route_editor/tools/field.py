"""A piece of farmland."""

from collections.abc import Iterable, Mapping
from typing import Annotated

from railsim.content import editing
from railsim.content.scenery import FarmField
from railsim.content.scenery_check import CROPS
from railsim.route_editor.tools.outline import Outline, OutlineTool
from railsim.schema import About, Spec


class FieldOptions(Spec, frozen=True):
    crop: Annotated[str, About("id of what grows")] = CROPS[0]


class OutlineField(OutlineTool):
    name, icon, items = "field", "wheat-awn", "fields"
    options = FieldOptions()

    def suggestions(self) -> Mapping[str, Iterable[str]]:
        return {"crop": CROPS}

    def made(self, outline: Outline) -> FarmField:
        """It is worked along its first side."""
        direction = round((90 - editing.bearing_deg(*outline[:2])) % 180, 1)
        seed = len(self.session.line.fields) + 1
        return FarmField(
            polygon=outline,
            crop=self.options.crop,
            level="drawn",
            direction_deg=direction,
            seed=seed,
        )
