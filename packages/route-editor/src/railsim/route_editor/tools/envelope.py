"""The outline of the ground that the module owns."""

from msgspec.structs import replace

from railsim.content import LineSpec
from railsim.content.editing import EditError
from railsim.i18n import translate
from railsim.route_editor.pointer import Pointer
from railsim.route_editor.tools.outline import Outline, OutlineTool


class Envelope(OutlineTool):
    """A line that has none gets one drawn."""

    name, icon, items = "envelope", "vector-square", "envelope"
    keeps_inside = False

    def chosen(self) -> int | None:
        return 0 if len(self.session.line.envelope) >= self.fewest else None

    def choose(self, number: int) -> None:
        self.session.selection = ()

    def candidates(self) -> list[int]:
        return []

    def outline(self, number: int) -> Outline:
        return self.session.line.envelope

    def with_outline(self, number: int, outline: Outline) -> LineSpec:
        return replace(self.session.line, envelope=outline)

    def drawn(self, outline: Outline) -> None:
        self.session.edit("route-tool-envelope", self.with_outline(0, outline))

    def handle(self, pointer: Pointer) -> None:
        super().handle(pointer)
        if self.chosen() is not None:
            self.corners = ()

    def delete(self) -> None:
        if self._held is not None and len(self.session.line.envelope) <= self.fewest:
            raise EditError(translate("route-needs-corners", count=self.fewest))
        super().delete()
