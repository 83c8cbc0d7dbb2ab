"""Where the panels are."""

from collections.abc import Callable, Mapping, Sequence

from imgui_bundle import imgui

from railsim.editor_ui import theme, widgets
from railsim.editor_ui.editor import Panel, Place
from railsim.i18n import translate

_SIZES: Mapping[Place, float] = {"toolbox": 56, "left": 330, "right": 360, "bottom": 260}
_SIDES: Mapping[Place, imgui.Dir] = {
    "toolbox": imgui.Dir.left,
    "left": imgui.Dir.left,
    "right": imgui.Dir.right,
    "bottom": imgui.Dir.down,
}
_LOWER: Mapping[Place, Place] = {"left-lower": "left", "right-lower": "right"}
_DOCK_SPACE = 0x5241494C
_WITHOUT_TAB = ("centre", "toolbox")


class Docking:
    """`shown` holds the user's choices, and is kept with the preferences."""

    def __init__(
        self,
        panels: Sequence[Panel],
        sizes: Mapping[Place, float],
        shown: dict[str, bool],
        layout: str,
    ) -> None:
        self.panels, self._shown = panels, shown
        self._sizes = {**_SIZES, **sizes}
        # A layout from before a panel existed would leave that one floating.
        self._is_arranged = all(f"[Window][{panel.message}]" in layout for panel in self._docked())
        self._to_raise: list[str] = []
        if self._is_arranged:
            imgui.load_ini_settings_from_memory(layout)

    def is_shown(self, message: str) -> bool:
        default = next(panel.is_shown for panel in self.panels if panel.message == message)
        return self._shown.get(message, default)

    def show(self, message: str, is_shown: bool = True) -> None:
        """A panel that is shown also comes to the front of its tabs."""
        self._shown[message] = is_shown
        self._to_raise += [message] * is_shown

    def reset(self) -> None:
        self._shown.clear()
        self._is_arranged = False

    def draw(self, guarded: Callable[[Callable[[], None]], None]) -> None:
        is_new = not self._is_arranged
        if is_new:
            self._arrange()
        with widgets.coloured(border=theme.BACKDROP):
            imgui.dock_space_over_viewport(_DOCK_SPACE)
        for panel in self._docked():
            if panel.message in self._to_raise and not is_new:
                self._to_raise.remove(panel.message)
                imgui.set_next_window_focus()
            if self._begin(panel):
                guarded(panel.draw)
            imgui.end()

    def _docked(self) -> list[Panel]:
        return [panel for panel in self.panels if self.is_shown(panel.message) and panel.when()]

    def _begin(self, panel: Panel) -> bool:
        kinds = imgui.WindowFlags_
        flags = kinds.no_collapse | kinds.no_focus_on_appearing
        if panel.bare:
            flags |= kinds.no_scrollbar | kinds.no_scroll_with_mouse
        if panel.place in _WITHOUT_TAB:
            plain = imgui.WindowClass()
            private = imgui.internal.DockNodeFlagsPrivate_
            plain.dock_node_flags_override_set = private.no_tab_bar | private.no_docking_over_me
            imgui.set_next_window_class(plain)
        imgui.set_next_window_size((360, 480), imgui.Cond_.first_use_ever)
        padding = (0.0, 0.0) if panel.bare else (theme.PADDING, 10.0)
        imgui.push_style_var(imgui.StyleVar_.window_padding, padding)
        title = widgets.with_icon(panel.icon, translate(panel.message))
        is_visible = imgui.begin(f"{title}###{panel.message}", None, flags)[0]
        imgui.pop_style_var()
        widgets.mark(panel.message, widgets.last_place())
        return is_visible

    def _arrange(self) -> None:
        builder, (width, height) = imgui.internal, imgui.get_main_viewport().size
        builder.dock_builder_remove_node(_DOCK_SPACE)
        rest = builder.dock_builder_add_node(_DOCK_SPACE, builder.DockNodeFlagsPrivate_.dock_space)
        builder.dock_builder_set_node_size(rest, (width, height))
        used = {panel.place for panel in self.panels}
        used |= {upper for lower, upper in _LOWER.items() if lower in used}
        nodes: dict[Place, int] = {}
        for place, side in _SIDES.items():
            if place in used:
                whole = height if place == "bottom" else width
                share = min(self._sizes[place] / whole, 0.4)
                _, nodes[place], rest = builder.dock_builder_split_node_py(rest, side, share)
                width -= whole * share * (place != "bottom")
        for lower, upper in _LOWER.items():
            if lower in used:
                share = min(self._sizes.get(lower, height / 2) / height, 0.7)
                split = builder.dock_builder_split_node_py(nodes[upper], imgui.Dir.down, share)
                _, nodes[lower], nodes[upper] = split
        for panel in self.panels:
            builder.dock_builder_dock_window(f"###{panel.message}", nodes.get(panel.place, rest))
        builder.dock_builder_finish(_DOCK_SPACE)
        self._is_arranged = True
