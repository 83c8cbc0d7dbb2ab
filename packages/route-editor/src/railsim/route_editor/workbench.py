"""The toolbox's state: which category is up, and which tool is in hand. It needs no window."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, TypeVar

from railsim.content import editing
from railsim.content.editing import EditError
from railsim.content.scenery import Building
from railsim.i18n import translate
from railsim.route_editor.pointer import Pointer
from railsim.route_editor.session import Session
from railsim.route_editor.tools.building import building_at
from railsim.route_editor.tools.select import Select
from railsim.route_editor.tools.tool import Tool
from railsim.track_model import GeoPoint

if TYPE_CHECKING:
    from railsim.route_editor.registry import Category

ToolType = TypeVar("ToolType", bound=Tool)


class Workbench:
    """Each tool is made once, so it keeps its options."""

    def __init__(self, session: Session, categories: Sequence["Category"]) -> None:
        self.session, self.categories = session, categories
        self._select = Select(session)
        self._tools = {kind: kind(session) for each in categories for kind in each.tools}
        self.tool: Tool = self._select
        self.last_place: GeoPoint | None = None
        """Where the pointer last was over the ground."""
        self.clipboard: Building | None = None
        self._revision = session.document.revision
        self.choose_category(categories[0].name)

    @property
    def tools(self) -> list[Tool]:
        """Those of the category, in the order of their keys."""
        return [self._select, *(self._tools[kind] for kind in self.category.tools)]

    def choose_category(self, name: str) -> None:
        self.category = next(each for each in self.categories if each.name == name)
        self._select.picks_nodes = name in ("track", "module")
        self._select.picks_strokes = name == "terrain"
        if self.tool not in self.tools:
            self.take(self._select)

    def take(self, tool: Tool) -> None:
        self.tool.reset()
        self.tool = tool
        tool.readout = tool.refusal = ""

    def take_by_key(self, number: int) -> None:
        for tool in self.tools[number - 1 : number]:
            self.take(tool)

    def arm(self, kind: type[ToolType]) -> ToolType:
        """Take that tool, in whichever category it is."""
        self.choose_category(next(each.name for each in self.categories if kind in each.tools))
        tool = self._tools[kind]
        assert isinstance(tool, kind)
        self.take(tool)
        return tool

    def feed(self, pointer: Pointer) -> None:
        document = self.session.document
        # A gesture holds indices, which an edit from elsewhere may have made wrong.
        if document.revision != self._revision:
            self.tool.reset()
        self.tool.feed(pointer)
        self._revision = document.revision
        self.last_place = pointer.place or self.last_place

    def escape(self) -> None:
        """Drop the gesture; or else the selection; or else the tool."""
        if self.tool.is_busy:
            self.tool.cancel()
        elif self.session.selection:
            self.session.selection = ()
        else:
            self.take(self._select)

    def copy(self) -> None:
        buildings = [item for item in self.session.selection if item.items == "buildings"]
        if not buildings:
            raise EditError(translate("route-copy-what"))
        self.clipboard = buildings[-1].of(self.session.line)
        self.session.notify(translate("route-copied"), False)

    def paste(self) -> None:
        """At the pointer."""
        session = self.session
        if self.clipboard:
            place = self.last_place or session.place_of(session.camera.pivot)
            session.add("route-paste", "buildings", building_at(session, self.clipboard, place))

    def derive_routes(self) -> None:
        session, before = self.session, len(self.session.line.routes)
        session.edit("route-derive", editing.derive_routes(session.line))
        session.notify(translate("route-derived", count=len(session.line.routes) - before), False)
