"""The three boxes at the left edge: categories, their tools, and the tool's switches."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Final

from imgui_bundle import imgui

from railsim.content.ron import shapes
from railsim.editor_ui import theme, widgets
from railsim.editor_ui.wording import field_about, field_label
from railsim.i18n import translate

if TYPE_CHECKING:
    from railsim.route_editor.editor import RouteEditor

WIDTH: Final = 176
_MARGIN, _ROW, _SQUARE = 8, 31, 37


@contextmanager
def _box(title: str) -> Iterator[None]:
    imgui.set_cursor_pos((_MARGIN + 2, imgui.get_cursor_pos_y() + 10))
    with widgets.lettered(12, strong=True):
        widgets.text(title.upper(), theme.FAINT, wrap=False)
    imgui.push_style_var(imgui.StyleVar_.item_spacing, (3, 3))
    imgui.indent(_MARGIN)
    yield
    imgui.unindent(_MARGIN)
    imgui.pop_style_var()


def _row(name: str, icon: str, label: str, key: str, *, is_on: bool, fill: int) -> bool:
    is_pressed = imgui.invisible_button(name, (max(widgets.room() - _MARGIN, 24), _ROW))
    widgets.mark(name)
    left, top, right, bottom = widgets.last_place()
    if is_on or imgui.is_item_hovered():
        drawing = imgui.get_window_draw_list()
        drawing.add_rect_filled((left, top), (right, bottom), fill if is_on else theme.RAISED, 5)
    middle, ink = (top + bottom) / 2, theme.TEXT if is_on else theme.MUTED
    widgets.write((left + 17, middle), theme.icon(icon), ink, size=18, anchor=0.5)
    widgets.write(
        (left + 35, middle), label, ink, size=15, widest=right - left - 38 - 13 * bool(key)
    )
    widgets.write((right - 7, middle), key, theme.TEXT if is_on else theme.FAINT, size=12, anchor=1)
    return is_pressed


def draw(editor: "RouteEditor") -> None:
    bench = editor.bench
    with _box(translate("route-toolbox")), widgets.lettered(20):
        for index, category in enumerate(bench.categories):
            if index:
                widgets.flow(_SQUARE)
            title = translate(f"route-category-{category.name}")
            is_up = category is bench.category
            if widgets.icon_button(
                f"category.{category.name}", category.icon, title, active=is_up, size=_SQUARE
            ):
                bench.choose_category(category.name)
                # It takes a third of the map, which the other categories need.
                editor.shell.docking.show("route-timetable", category.name == "timetable")
    with _box(translate(f"route-category-{bench.category.name}")):
        for key, tool in enumerate(bench.tools, 1):
            is_on = tool is bench.tool
            if _row(
                f"tool.{tool.name}",
                tool.icon,
                tool.title,
                str(key),
                is_on=is_on,
                fill=theme.ACCENT_FILL,
            ):
                bench.take(tool)
            widgets.tooltip(tool.help, tool.title)
    tool = bench.tool
    if not tool.switches:
        return
    owner: type = type(tool.options)
    abouts = {field.attribute: field.about for field in shapes.fields_of(owner)}
    with _box(translate("route-switches")):
        for attribute, icon in tool.switches:
            label, is_on = field_label(owner.__name__, attribute), getattr(tool.options, attribute)
            if _row(f"switch.{attribute}", icon, label, "", is_on=is_on, fill=theme.SELECTED):
                tool.set(**{attribute: not is_on})
            widgets.tooltip(field_about(owner.__name__, attribute, abouts[attribute]).help, label)
