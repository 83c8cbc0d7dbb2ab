"""The screens of the cab, with a preview."""

from typing import TYPE_CHECKING, Any

from imgui_bundle import imgui

from railsim.editor_ui import (
    Entry,
    Form,
    Point,
    appended,
    fields,
    nodes,
    removed,
    replaced,
    theme,
    widgets,
)
from railsim.html_display import LINE_HEIGHT, Line, Picture, Rectangle
from railsim.i18n import translate
from railsim.sim_core.vehicle.model import Display, LabelWidget, QuantitySource, ValueWidget
from railsim.sim_core.vehicle.sound import Quantity
from railsim.vehicle_editor.trials import top_speed_kmh
from railsim.world_render.fonts import MONOSPACED_EMS

if TYPE_CHECKING:
    from railsim.vehicle_editor.editor import VehicleEditor

_PAGES = (".html", ".htm")
_TALLEST = 300.0
_FIRST_WIDGETS = (
    ValueWidget(x=20.0, y=30.0, size=64.0, source=QuantitySource(Quantity.Speed)),
    LabelWidget(x=20.0, y=110.0, size=22.0, text="km/h"),
)


class DisplaysPanel:
    def __init__(self, editor: "VehicleEditor") -> None:
        self._editor, self._chosen = editor, 0
        self._grabbed: Point = (0.0, 0.0)

    def draw(self) -> None:
        editor = self._editor
        for index, one in enumerate(displays := editor.entry.displays):
            kind = translate(
                "displays-page"
                if one.html
                else "displays-widgets"
                if one.widgets
                else "displays-script"
            )
            is_clicked, is_removed = widgets.removable_item(
                f"displays.{index}", one.name, index == self._chosen, "display", detail=kind
            )
            if is_clicked:
                self._chosen, editor.stage.node = index, one.node
            if is_removed:
                editor.edit_entry(
                    translate("editor-remove"), removed(editor.entry, ("displays", index))
                )
        if not displays:
            widgets.empty_state("display", translate("displays-empty"))
        widgets.space(8)
        if widgets.button(
            "displays.add", translate("displays-add"), "plus", primary=not displays, width=-1
        ):
            new = Display(
                name=f"screen{len(displays) + 1}", node=editor.stage.node, widgets=_FIRST_WIDGETS
            )
            editor.edit_entry(translate("displays-add"), appended(editor.entry, ("displays",), new))
            self._chosen = len(displays)
        if displays := editor.entry.displays:
            self._chosen = min(self._chosen, len(displays) - 1)
            self._draw_chosen(displays[self._chosen])

    def _draw_chosen(self, display: Display) -> None:
        editor, screens = self._editor, self._editor.screens
        if widgets.section("preview", translate("displays-preview"), "eye"):
            screens.is_wanted = True
            self._draw_preview(display)
            top, label = top_speed_kmh(editor.document.value), translate("choice-Quantity-Speed")
            speed = min(screens.speed_kmh, top)
            screens.speed_kmh = fields.slider(
                "preview.speed", speed, 0, top, label, unit="km/h", decimals=0
            )
            fields.row("preview.keys", translate("displays-keys"))
            width = (widgets.room() - 14) / 8
            imgui.push_style_var_x(imgui.StyleVar_.frame_padding, 0)
            for key in range(8):
                if key:
                    imgui.same_line(0, 2)
                if widgets.button(f"preview.key.{key}", str(key + 1), width=width):
                    screens.press(key)
            imgui.pop_style_var()
            for problem in screens.problems[:4]:
                widgets.notice(problem)
        if widgets.section("display", translate("displays-settings"), "sliders"):
            model = editor.stage.model
            offered = {
                "node": nodes.node_names(model) if model else [],
                "html": editor.workshop.assets(_PAGES),
            }
            form = Form("display", custom={"color": _colour}, suggestions=offered)
            order = ("name", "node", "width", "height", "html", "widgets")
            form.edit(editor.document, ("model", "displays", self._chosen), order)

    def _draw_preview(self, display: Display) -> None:
        scale = min(widgets.room() / display.width, _TALLEST / display.height)
        size = (max(display.width * scale, 1), max(display.height * scale, 1))
        imgui.set_cursor_pos_x(imgui.get_cursor_pos_x() + (widgets.room() - size[0]) / 2)
        corner = imgui.get_cursor_screen_pos()
        imgui.dummy(size)
        widgets.mark("preview.picture")
        place, after = widgets.last_place(), imgui.get_cursor_screen_pos()
        drawing, pictures = imgui.get_window_draw_list(), self._editor.screens.pictures
        drawing.push_clip_rect(place[:2], place[2:], True)
        drawing.add_rect_filled(place[:2], place[2:], theme.BACKDROP)
        if self._chosen < len(pictures):
            self._paint(pictures[self._chosen], place, scale)
        drawing.pop_clip_rect()
        drawing.add_rect(place[:2], place[2:], theme.LINE)
        if not display.html:
            self._draw_handles(display, (corner.x, corner.y), scale)
            imgui.set_cursor_screen_pos(after)
        imgui.dummy((0, 0))

    def _draw_handles(self, display: Display, corner: Point, scale: float) -> None:
        """Each widget is dragged by a dot at its top left."""
        for index, widget in enumerate(display.widgets):
            if not (0 <= widget.x <= display.width and 0 <= widget.y <= display.height):
                continue
            x, y = corner[0] + widget.x * scale, corner[1] + widget.y * scale
            imgui.set_cursor_screen_pos((x - 7, y - 7))
            imgui.invisible_button(f"handle{index}", (14, 14))
            widgets.mark(f"preview.widget.{index}")
            radius = 5.5 if imgui.is_item_hovered() or imgui.is_item_active() else 3.5
            imgui.get_window_draw_list().add_circle_filled((x, y), radius, theme.ACCENT)
            if imgui.is_item_activated():
                self._grabbed = widget.x, widget.y
            if imgui.is_item_active() and imgui.is_mouse_dragging(0, 2):
                by, edges = imgui.get_mouse_drag_delta(0, 2), (display.width, display.height)
                to = [
                    float(min(max(round(self._grabbed[n] + by[n] / scale), 0), edges[n]))
                    for n in (0, 1)
                ]
                moved = replaced(replaced(widget, ("x",), to[0]), ("y",), to[1])
                path = ("model", "displays", self._chosen, "widgets", index)
                self._editor.document.set(translate("edit-move"), path, moved)

    def _paint(self, picture: Picture, place: tuple[float, ...], scale: float) -> None:
        def at(x: float, y: float) -> Point:
            return place[0] + x * scale, place[1] + y * scale

        drawing, font = imgui.get_window_draw_list(), self._editor.shell.gui.fonts.monospaced
        drawing.add_rect_filled(
            at(0, 0), (place[2], place[3]), imgui.get_color_u32(picture.background)
        )
        for shape in picture.shapes:
            fill = imgui.get_color_u32(shape.colour)
            if isinstance(shape, Rectangle):
                ends = at(shape.x, shape.y), at(shape.x + shape[2], shape.y + shape[3])
                if shape[5]:
                    drawing.add_rect(*ends, fill, 0, max(shape[5] * scale, 1))
                else:
                    drawing.add_rect_filled(*ends, fill)
            elif isinstance(shape, Line):
                drawing.add_line(at(*shape[:2]), at(*shape[2:4]), fill, max(shape.width * scale, 1))
            elif (size := min(shape.size, 256)) * scale >= 1:
                top = shape.y + size * (LINE_HEIGHT - MONOSPACED_EMS) / 2
                pixels = min(size * scale * MONOSPACED_EMS, 400)
                drawing.add_text(font, pixels, at(shape.x, top), fill, widgets.note(shape.text))


def _colour(entry: Entry) -> Any:
    return fields.colour_field(entry.name, entry.value, entry.label)
