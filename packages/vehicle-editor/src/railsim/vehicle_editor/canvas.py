"""The block diagram under the mouse: selecting, moving, wiring, panning and zooming."""

import math
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from imgui_bundle import imgui
from msgspec.structs import replace

from railsim.editor_ui import Button, Point, Surface, View, removed, replaced
from railsim.i18n import translate
from railsim.sim_core.vehicle.logic import Graph
from railsim.vehicle_editor import arranging, names, wiring
from railsim.vehicle_editor.layout import Layout
from railsim.vehicle_editor.painting import Painter
from railsim.vehicle_editor.panels.palette import draw_block_list
from railsim.vehicle_editor.wiring import Pin, Place

if TYPE_CHECKING:
    from railsim.vehicle_editor.editor import VehicleEditor

_ZOOM_RANGE, _ZOOM_A_NOTCH = (0.15, 2.0), 1.15
_SMALLEST_GROUP = (120.0, 70.0)


@dataclass
class _Drag:
    """What the left button is doing. With none of its fields set, it draws a selecting box."""

    start: Place
    graph: Graph
    pin: Pin | None = None
    blocks: set[int] = field(default_factory=set)
    group: int | None = None
    is_resizing: bool = False


class Canvas:
    """Blocks are selected by id, and a frame by its index. `origin` is at the top left."""

    def __init__(self, editor: "VehicleEditor") -> None:
        self._editor = editor
        self._surface = Surface(editor.shell, "canvas")
        self.selected: set[int] = set()
        self.group: int | None = None
        self.origin: Place = (0.0, 0.0)
        self.zoom = 1.0
        self._view: View | None = None
        self._drag: _Drag | None = None
        self._wants_all = True
        self._menu_place: Place = (0.0, 0.0)
        self._query = ""

    @property
    def _graph(self) -> Graph:
        return self._editor.draft.graph

    @property
    def _presets(self) -> wiring.Presets:
        return self._editor.draft.presets

    def reset(self) -> None:
        self.selected, self.group, self._drag, self._wants_all = set(), None, None, True

    def show_all(self) -> None:
        self._wants_all = True

    def select(self, block: int) -> None:
        """It is brought into view as well."""
        self.selected, self.group = {block}, None
        x, y = next(one.pos for one in self._graph.blocks if one.id == block)
        if view := self._view:
            width, height = (edge / self.zoom for edge in view.size)
            across, down = x - self.origin[0], y - self.origin[1]
            if not (0 <= across <= width - wiring.BLOCK_WIDTH and 0 <= down <= height - 100):
                self.origin = x + (wiring.BLOCK_WIDTH - width) / 2, y + 40 - height / 2

    def place_under(self, pointer: Point) -> Place | None:
        """On the canvas, if the pointer is over it."""
        view = self._view
        if view is None or not all(0 <= pointer[n] - view.corner[n] < view.size[n] for n in (0, 1)):
            return None
        return self._place(view, pointer)

    def add(self, kind: str, place: Place | None = None) -> None:
        """With no place, below the others."""
        graph = wiring.added(
            self._graph, kind, place or wiring.place_below(self._graph, self._presets)
        )
        self._edit(translate("edit-add", what=names.block_label(kind, self._presets)), graph)
        self.selected, self.group = {graph.blocks[-1].id}, None
        if place is None:
            self.select(graph.blocks[-1].id)

    def delete(self) -> None:
        graph = wiring.without(self._graph, self.selected)
        if self.group is not None:
            graph = removed(graph, ("groups", self.group))
        self.selected, self.group = set(), None
        self._edit(translate("edit-remove-blocks"), graph)

    def duplicate(self) -> None:
        count = len(self._graph.blocks)
        self._edit(translate("command-duplicate"), wiring.duplicated(self._graph, self.selected))
        self.selected = {block.id for block in self._graph.blocks[count:]}

    def make_group(self) -> None:
        graph = wiring.grouped(
            self._graph, self.selected, translate("diagram-group"), self._presets
        )
        self._edit(translate("command-group"), graph)
        self.selected, self.group = set(), len(graph.groups) - 1

    def wire_as_usual(self) -> None:
        self._edit(translate("command-wire"), arranging.wired_as_usual(self._graph, self._presets))

    def tidy(self) -> None:
        self._edit(translate("command-tidy"), arranging.tidied(self._graph, self._presets))
        self.group, self._wants_all = None, True

    def forget_the_missing(self) -> None:
        """An undo may have taken away what was selected."""
        self.selected &= {block.id for block in self._graph.blocks}
        if self.group is not None and self.group >= len(self._graph.groups):
            self.group = None

    def draw(self) -> View:
        before, view = self._view, self._surface.begin()
        self._view = view
        layout = Layout(self._graph, self._presets)
        if self._wants_all:
            self._fit(view, layout)
            # The panels around it take some frames to find their places.
            self._wants_all = before is None or before.size != view.size
        self._navigate(view)
        place = self._place(view, view.pointer)
        reach = 11 / min(self.zoom, 1.0)
        if Button.Left in view.pressed:
            self._drag = self._begin_drag(view, layout, place, reach)
        if self._drag:
            self._go_on(view, layout, self._drag, place, reach)
        elif Button.Right in view.clicked:
            self._right_click(layout, place, reach)
        if layout.graph is not self._graph:
            layout = Layout(self._graph, self._presets)
        self._paint(view, layout, place, reach)
        self._add_menu()
        return view

    def _edit(self, label: str, graph: Graph) -> None:
        self._editor.edit_graph(label, graph)

    def _place(self, view: View, pointer: Point) -> Place:
        x, y = (self.origin[n] + (pointer[n] - view.corner[n]) / self.zoom for n in (0, 1))
        return x, y

    def _fit(self, view: View, layout: Layout) -> None:
        if not (layout.graph.blocks or layout.graph.groups):
            self.origin, self.zoom = (0.0, -60.0), 1.0
            return
        left, top, right, bottom = layout.bounds()
        (width, height), bar = view.size, 50
        fitting = min((width - 40) / (right - left), (height - bar - 30) / (bottom - top))
        self.zoom = zoom = min(max(fitting, _ZOOM_RANGE[0]), 1.0)
        self.origin = (left + right - width / zoom) / 2, (top + bottom - (height + bar) / zoom) / 2

    def _navigate(self, view: View) -> None:
        x, y = self.origin
        if view.held - {Button.Left}:
            x, y = x - view.moved[0] / self.zoom, y - view.moved[1] / self.zoom
        if view.wheel:
            zoom = min(max(self.zoom * _ZOOM_A_NOTCH**view.wheel, _ZOOM_RANGE[0]), _ZOOM_RANGE[1])
            change = 1 / self.zoom - 1 / zoom
            x += (view.pointer[0] - view.corner[0]) * change
            y += (view.pointer[1] - view.corner[1]) * change
            self.zoom = zoom
        self.origin = x, y

    def _begin_drag(self, view: View, layout: Layout, place: Place, reach: float) -> _Drag:
        graph, drag = layout.graph, _Drag(place, layout.graph)
        if pin := layout.pin_at(place, reach):
            drag.pin = pin
            return drag
        block = layout.block_at(place)
        self.group = None
        if block and (view.shift or view.ctrl):
            self.selected ^= {block.id}
        elif not (view.shift or view.ctrl or (block and block.id in self.selected)):
            self.selected = {block.id} if block else set()
        if block:
            drag.blocks = self.selected or {block.id}
        elif found := layout.group_at(place, reach):
            self.group, drag.is_resizing = found
            drag.group, drag.blocks = self.group, wiring.members(graph, graph.groups[self.group])
        return drag

    def _go_on(self, view: View, layout: Layout, drag: _Drag, place: Place, reach: float) -> None:
        if "Escape" in view.keys:
            self._editor.document.cancel_gesture()
            self._drag = None
            return
        is_over = Button.Left not in view.held
        by = wiring.snapped((place[0] - drag.start[0], place[1] - drag.start[1]))
        if drag.pin:
            if is_over:
                self._drop_wire(layout, drag.pin, place, reach)
        elif drag.is_resizing and drag.group is not None:
            old = drag.graph.groups[drag.group].size
            size = tuple(max(old[n] + by[n], _SMALLEST_GROUP[n]) for n in (0, 1))
            self._edit(
                translate("edit-move"), replaced(drag.graph, ("groups", drag.group, "size"), size)
            )
        elif drag.blocks or drag.group is not None:
            if by == (0, 0):
                self._editor.document.cancel_gesture()
            else:
                self._edit(
                    translate("edit-move"), wiring.moved(drag.graph, drag.blocks, by, drag.group)
                )
        elif is_over:
            self.selected |= layout.blocks_within(drag.start, place)
        if is_over:
            self._drag = None

    def _drop_wire(self, layout: Layout, start: Pin, place: Place, reach: float) -> None:
        """On a pin, or on a block, of which it takes the nearest pin that fits."""
        pin, block = layout.pin_at(place, reach), layout.block_at(place)
        if pin is None and block:
            fitting = [p for p in layout.pins if p.block == block.id and wiring.fits(start, p)]
            pin = min(fitting, key=lambda one: math.dist(layout.pins[one], place), default=None)
        if pin and wiring.fits(start, pin):
            self._edit(translate("edit-wire"), wiring.wired(layout.graph, start, pin))
        elif (pin and pin != start) or (block and block.id != start.block):
            words = translate("diagram-no-fit", domain=names.domain_label(start.domain))
            self._editor.shell.notify(words, is_warning=True)

    def _right_click(self, layout: Layout, place: Place, reach: float) -> None:
        graph, pin = layout.graph, layout.pin_at(place, reach)
        if pin:
            wires = tuple(wire for wire in graph.wires if pin not in layout.ends(wire))
            self._edit(translate("edit-unwire"), replace(graph, wires=wires))
        elif block := layout.block_at(place):
            self._edit(translate("edit-remove-blocks"), wiring.without(graph, {block.id}))
        elif wire := layout.wire_at(place, reach / 2):
            self._edit(translate("edit-unwire"), wiring.unwired(graph, wire))
        else:
            self._menu_place, self._query = place, ""
            imgui.open_popup("add")

    def _add_menu(self) -> None:
        imgui.set_next_window_size((310, 400))
        if imgui.begin_popup("add"):
            if imgui.is_window_appearing():
                imgui.set_keyboard_focus_here()
            self._query, chosen = draw_block_list("add", self._editor, self._query)
            if chosen:
                self.add(chosen, self._menu_place)
            if chosen or imgui.is_key_pressed(imgui.Key.escape, False):
                imgui.close_current_popup()
            imgui.end_popup()

    def _paint(self, view: View, layout: Layout, place: Place, reach: float) -> None:
        drag, draft = self._drag, self._editor.draft
        painter = Painter(view, layout, self.origin, self.zoom)
        is_pointing = view.is_hovered and not view.held
        pin = layout.pin_at(place, reach) if is_pointing else None
        is_free = is_pointing and not pin and not layout.block_at(place)
        painter.ground(self.group)
        painter.wires(self.selected, layout.wire_at(place, reach / 2) if is_free else None)
        faults = {draft.block_of(one): one.severity for one in reversed(draft.findings)}
        painter.blocks(self.selected, faults, drag.pin if drag else None)
        if drag and drag.pin:
            painter.loose_wire(drag.pin, place)
        elif drag and not drag.blocks and drag.group is None:
            painter.selecting_box(drag.start, place)
        if pin:
            painter.explain(pin)
