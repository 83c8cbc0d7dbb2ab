"""How a block diagram looks."""

import math
from collections.abc import Collection, Mapping

from imgui_bundle import imgui

from railsim.editor_ui import Point, View, theme, widgets
from railsim.editor_ui.theme import faded
from railsim.i18n import translate
from railsim.sim_core.blocks.kinds import Domain
from railsim.sim_core.vehicle.logic import Block, Wire
from railsim.vehicle_editor import names, wiring
from railsim.vehicle_editor.layout import GROUP_TITLE, Box, Layout, curve
from railsim.vehicle_editor.wiring import Pin, Place

_SMALLEST_TEXT, _SMALLEST_TITLE = 9, 13


def draw_pin(centre: Point, domain: Domain, radius: float, opacity: float = 1.0) -> None:
    fill, corners, turn, is_filled = names.DOMAINS[domain]
    radius *= 1.2 if corners < 5 else 1.0
    angles = (math.radians(turn) + math.tau * n / corners for n in range(corners))
    points: list[imgui.ImVec2Like] = [
        (centre[0] + radius * math.cos(angle), centre[1] + radius * math.sin(angle))
        for angle in angles
    ]
    drawing, fill = imgui.get_window_draw_list(), faded(fill, opacity)
    drawing.add_convex_poly_filled(points, fill if is_filled else theme.CANVAS)
    if not is_filled:
        drawing.add_polyline(points, fill, max(radius / 2.8, 1), imgui.ImDrawFlags_.closed)


class Painter:
    """For one frame. It names each block `block.ID`, and each pin `pin.ID.in.PORT` or `….out.…`."""

    def __init__(self, view: View, layout: Layout, origin: Place, zoom: float) -> None:
        self._view, self._layout, self._origin, self._zoom = view, layout, origin, zoom
        self._drawing = imgui.get_window_draw_list()

    def ground(self, selected_group: int | None) -> None:
        (left, top), (width, height) = self._view.corner, self._view.size
        drawing, zoom = self._drawing, self._zoom
        drawing.add_rect_filled((left, top), (left + width, top + height), theme.CANVAS)
        step, ink = zoom * (40 if zoom > 0.5 else 160), faded(theme.TEXT, 0.035)
        across, down = (-edge * zoom % step for edge in self._origin)
        for x in (round(left + across + n * step) for n in range(int(width / step) + 1)):
            drawing.add_line((x, top), (x, top + height), ink)
        for y in (round(top + down + n * step) for n in range(int(height / step) + 1)):
            drawing.add_line((left, y), (left + width, y), ink)
        for index, group in enumerate(self._layout.graph.groups):
            fill = int.from_bytes(bytes(min(max(n, 0), 255) for n in (*group.color, 255)), "little")
            corner_at, size = group.pos, group.size
            start = self._at(corner_at)
            end = self._at((corner_at[0] + size[0], corner_at[1] + size[1]))
            title_end = (end[0], start[1] + GROUP_TITLE * zoom)
            drawing.add_rect_filled(start, end, faded(fill, 0.06), 8 * zoom)
            outline = theme.ACCENT if index == selected_group else faded(fill, 0.4)
            drawing.add_rect(start, end, outline, 8 * zoom, 1 + (index == selected_group))
            corner = [
                (end[0] - 4, end[1] - 4),
                (end[0] - 12, end[1] - 4),
                (end[0] - 4, end[1] - 12),
            ]
            drawing.add_triangle_filled(corner[0], corner[1], corner[2], faded(fill, 0.5))
            middle = start[0] + 12 * zoom, start[1] + (GROUP_TITLE + 8) * zoom / 2
            letters = max(round(18 * zoom), _SMALLEST_TITLE)
            widgets.write(middle, names.group_label(group.title), fill, size=letters, strong=True)
            widgets.mark(f"group.{index}", (*start, *title_end))
            widgets.mark(f"group.{index}:corner", (*corner[1], *corner[2]))
        if not self._layout.graph.blocks:
            middle = left + width / 2, top + height / 2
            icon = theme.icon("diagram-project")
            widgets.write((middle[0], middle[1] - 44), icon, theme.HOVERED, size=56, anchor=0.5)
            widgets.write(middle, translate("diagram-empty"), theme.MUTED, anchor=0.5, widest=width)

    def wires(self, selected: Collection[int], pointed_at: Wire | None) -> None:
        layout = self._layout
        for wire in layout.graph.wires:
            source, sink = layout.ends(wire)
            if source and sink:
                is_lit = wire is pointed_at or wire.from_ in selected or wire.to in selected
                fill = names.DOMAINS[source.domain][0] if wiring.fits(source, sink) else theme.ERROR
                fill = faded(fill, 1.0 if is_lit else 0.4 if selected else 0.7)
                self._wire(layout.pins[source], layout.pins[sink], fill, 3.0 if is_lit else 2.0)

    def blocks(
        self, selected: Collection[int], faults: Mapping[int | None, str], dragged: Pin | None
    ) -> None:
        """While a wire is `dragged`, the pins that it does not fit are faint."""
        for block, box in zip(self._layout.graph.blocks, self._layout.boxes, strict=True):
            self._block(block, box, block.id in selected, faults.get(block.id))
            for pin, place in wiring.pins_of(block, self._layout.presets):
                is_open = dragged in (None, pin) or (dragged and wiring.fits(dragged, pin))
                (x, y), zoom = self._at(place), self._zoom
                radius = max(5 * zoom, 2.5) * (1.3 if dragged and is_open else 1)
                draw_pin((x, y), pin.domain, radius, 1.0 if is_open else 0.2)
                side = "out" if pin.is_output else "in"
                widgets.mark(f"pin.{block.id}.{side}.{pin.port}", (x - 4, y - 4, x + 4, y + 4))
                if (size := round(15 * zoom)) >= _SMALLEST_TEXT:
                    widgets.write(
                        (x + (-13 if pin.is_output else 13) * zoom, y),
                        names.port_label(pin.port, pin.domain),
                        theme.MUTED if is_open else theme.FAINT,
                        size=size,
                        anchor=pin.is_output,
                    )

    def loose_wire(self, pin: Pin, end: Place) -> None:
        if start := self._layout.pins.get(pin):
            ends = (start, end) if pin.is_output else (end, start)
            self._wire(*ends, names.DOMAINS[pin.domain][0], 3.0)

    def selecting_box(self, corner: Place, other: Place) -> None:
        (left, right), (top, bottom) = (sorted((corner[n], other[n])) for n in (0, 1))
        start, end = self._at((left, top)), self._at((right, bottom))
        self._drawing.add_rect_filled(start, end, faded(theme.ACCENT, 0.12))
        self._drawing.add_rect(start, end, theme.ACCENT)

    def explain(self, pin: Pin) -> None:
        message = "diagram-output" if pin.is_output else "diagram-input"
        words = translate(message, domain=names.domain_label(pin.domain))
        widgets.show_tooltip(words, names.port_label(pin.port, pin.domain))

    def _at(self, place: Place) -> Point:
        corner, origin, zoom = self._view.corner, self._origin, self._zoom
        return corner[0] + (place[0] - origin[0]) * zoom, corner[1] + (place[1] - origin[1]) * zoom

    def _wire(self, output: Place, input: Place, fill: int, width: float) -> None:
        first, second, third, last = map(self._at, curve(output, input))
        width = max(width * min(self._zoom, 1.2), 1.2)
        self._drawing.add_bezier_cubic(first, second, third, last, fill, width)

    def _block(self, block: Block, box: Box, is_selected: bool, fault: str | None) -> None:
        drawing, zoom, presets = self._drawing, self._zoom, self._layout.presets
        kind = wiring.kind_of(block.kind, presets)
        icon, fill = names.CATEGORIES[kind.category] if kind else names.UNKNOWN
        (left, top), (right, bottom) = self._at(box[:2]), self._at(box[2:])
        round_by, header = 6 * zoom, top + wiring.HEADER * zoom
        shadow = faded(theme.BACKDROP, 0.7)
        drawing.add_rect_filled((left + 1, top + 3), (right + 2, bottom + 4), shadow, round_by)
        drawing.add_rect_filled((left, top), (right, bottom), theme.RAISED, round_by)
        upper = imgui.ImDrawFlags_.round_top if bottom > header + 1 else 0
        drawing.add_rect_filled((left, top), (right, header), faded(fill, 0.33), round_by, upper)
        ink = {"error": theme.ERROR, "warning": theme.WARNING}.get(fault or "", 0)
        outline = theme.ACCENT if is_selected else faded(ink, 0.7) or faded(fill, 0.35)
        drawing.add_rect((left, top), (right, bottom), outline, round_by, 1 + 1.5 * is_selected)
        widgets.mark(f"block.{block.id}", (left, top, right, header))
        size, middle = round(16 * zoom), (top + header) / 2
        label = names.block_label(block.kind, presets)
        if size < _SMALLEST_TITLE:
            # From afar the name is all that matters, so it takes the whole width.
            place, widest = ((left + right) / 2, middle), right - left - 4
            widgets.write(
                place, label, ink or theme.TEXT, size=_SMALLEST_TITLE, anchor=0.5, widest=widest
            )
            return
        widgets.write((left + 16 * zoom, middle), theme.icon(icon), fill, size=size, anchor=0.5)
        widest = right - left - (58 if fault else 38) * zoom
        widgets.write((left + 31 * zoom, middle), label, size=size, strong=True, widest=widest)
        if fault:
            sign = theme.icon("triangle-exclamation")
            widgets.write((right - 15 * zoom, middle), sign, ink, size=size, anchor=0.5)
