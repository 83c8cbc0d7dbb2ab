"""The editor's part of the status bar."""

from typing import TYPE_CHECKING

from imgui_bundle import imgui

from railsim.editor_ui import spell_number, theme, widgets
from railsim.i18n import translate
from railsim.route_editor.panels.module import date_button, day_rail

if TYPE_CHECKING:
    from railsim.route_editor.editor import RouteEditor


def draw(editor: "RouteEditor") -> None:
    session, findings = editor.session, editor.checker.findings
    with widgets.coloured(button=theme.CLEAR, text=theme.MUTED):
        is_open = editor.drawer.is_open
        if widgets.button("status.drawer", translate("route-drawer"), "box-open", primary=is_open):
            editor.drawer.toggle()
        imgui.same_line()
        is_broken = any(finding.kind == "CompileError" for finding in findings)
        with widgets.coloured(
            text=theme.ERROR if is_broken else theme.WARNING if findings else theme.GOOD
        ):
            icon = "triangle-exclamation" if findings else "circle-check"
            if widgets.button(
                "status.findings", translate("route-finding-count", count=len(findings)), icon
            ):
                editor.show_section("checks")
        imgui.same_line()
        date_button("status.date", session.daytime)
    imgui.same_line()
    day_rail("status.clock", session.daytime, 190)
    imgui.same_line(0, 22)
    if words := editor.bench.tool.readout:
        widgets.text(words, wrap=False)
    elif (place := editor.bench.last_place) and not editor.shell.notice:
        where = f"{place.lat:.5f}°  {place.lon:.5f}°  {spell_number(place.height, 0)} m"
        widgets.text(where, theme.FAINT, wrap=False)
    else:
        imgui.dummy((0, 0))
