"""The panel at the right edge: the tool, the selection, and the category's own sections."""

from typing import TYPE_CHECKING

from imgui_bundle import imgui

from railsim.editor_ui import Form, theme, widgets
from railsim.i18n import translate
from railsim.route_editor.panels import selection

if TYPE_CHECKING:
    from railsim.route_editor.editor import RouteEditor


def _draw_tool(editor: "RouteEditor") -> None:
    tool = editor.bench.tool
    widgets.hint(tool.help)
    if tool.options is not None:
        switches = [switch.attribute for switch in tool.switches]
        suggestions = {key: list(offered) for key, offered in tool.suggestions().items()}
        form = Form("options", hide=switches, suggestions=suggestions)
        tool.options = form.show(tool.options, tool.shown_options())


def draw(editor: "RouteEditor") -> None:
    tool = editor.bench.tool
    sections = [
        ("tool", tool.icon, _draw_tool),
        ("selection", "crosshairs", selection.draw),
        *editor.bench.category.sections,
    ]
    imgui.set_cursor_pos((theme.PADDING, imgui.get_cursor_pos_y() + 6))
    for name, icon, _ in sections:
        if widgets.icon_button(f"jump.{name}", icon, translate(f"route-section-{name}"), size=26):
            editor.wanted_section = name
        imgui.same_line(0, 2)
    imgui.new_line()
    imgui.push_style_var(imgui.StyleVar_.window_padding, (theme.PADDING, 2))
    imgui.begin_child("sections", child_flags=imgui.ChildFlags_.always_use_window_padding)
    imgui.pop_style_var()
    scratch = editor.shell.gui.scratch
    if scratch.get("tool") != (in_hand := (tool.name, editor.bench.category.name)):
        # Another tool's options would otherwise lie above what is in view.
        scratch["tool"], editor.wanted_section = in_hand, editor.wanted_section or "tool"
    for name, icon, draw_section in sections:
        if name == editor.wanted_section:
            editor.wanted_section = None
            imgui.get_state_storage().set_bool(imgui.get_id(f"section.{name}"), True)
            imgui.set_scroll_y(imgui.get_cursor_pos_y() - 2)
        title, detail = translate(f"route-section-{name}"), tool.title if name == "tool" else ""
        if widgets.section(f"section.{name}", title, icon, detail=detail):
            draw_section(editor)
    widgets.space(20)
    imgui.end_child()
