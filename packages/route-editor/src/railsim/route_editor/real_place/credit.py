"""The credit that a provider asks for, in the corner of its picture."""

import webbrowser

from imgui_bundle import imgui

from railsim.editor_ui import View, overlay, theme, widgets
from railsim.imagery import Provider


def draw_credit(name: str, view: View, provider: Provider) -> None:
    link = provider.attribution_url or ""
    is_link = link.startswith(("https://", "http://"))
    with overlay(name, view, across=1, down=1), widgets.lettered(theme.SMALL_SIZE):
        ink = theme.ACCENT if is_link else theme.MUTED
        widgets.text(provider.attribution or provider.name, ink, wrap=False)
    if is_link and imgui.is_item_hovered(imgui.HoveredFlags_.allow_when_overlapped_by_item):
        imgui.set_mouse_cursor(imgui.MouseCursor_.hand)
        widgets.tooltip(link)
        if imgui.is_mouse_clicked(0):
            webbrowser.open(link)
