"""The one look of all editors: colours, measures, type and icons."""

from functools import cache
from importlib.resources import files
from typing import Any, NamedTuple

from imgui_bundle import imgui
from imgui_bundle.immapp import icons_fontawesome_6

from railsim.world_render import colour
from railsim.world_render.fonts import font_file, monospaced_font_file
from railsim.world_render.gl.canvas import faded as faded

BACKDROP = colour("#0f1216")
CANVAS = colour("#14181d")
PANEL = colour("#1c2128")
RAISED = colour("#272e37")
HOVERED = colour("#333c48")
FIELD = colour("#11151a")
LINE = colour("#303843")
TEXT = colour("#e4e9ef")
MUTED = colour("#a3aebb")
FAINT = colour("#6e7a88")
ACCENT = colour("#4c9dff")
ACCENT_FILL = colour("#2569c4")
SELECTED = colour("#23416a")
GOOD = colour("#58cf8b")
WARNING = colour("#f2bd4b")
ERROR = colour("#ff6b5e")
OVERLAY = colour("#12161b", 0.86)
CLEAR = 0
SERIES = tuple(
    map(colour, ("#4c9dff", "#ff9a4d", "#58cf8b", "#e86fb0", "#f2d14b", "#a58bff", "#4fd3dc"))
)
"""For the curves of a chart."""

TEXT_SIZE, SMALL_SIZE, HEADING_SIZE = 16.0, 14.0, 20.0
GAP, PADDING, ROUNDING = 6.0, 12.0, 4.0


class Fonts(NamedTuple):
    text: Any
    strong: Any
    monospaced: Any


@cache
def icon(name: str) -> str:
    """The character of a solid Font Awesome 6 icon such as `floppy-disk`; nothing for `""`."""
    if name == "plus":
        # Its usual code is that of "+", which the text's typeface would draw.
        return "\uf067"
    constant = f"ICON_FA_{name.upper().replace('-', '_')}"
    return str(getattr(icons_fontawesome_6, constant)) if name else ""


def load_fonts() -> Fonts:
    atlas = imgui.get_io().fonts
    icons = files("imgui_bundle") / "assets" / "fonts" / "Font_Awesome_6_Free-Solid-900.otf"

    def with_icons(weight: str) -> Any:
        font = atlas.add_font_from_file_ttf(str(font_file(weight)), TEXT_SIZE)
        merged = imgui.ImFontConfig()
        merged.merge_mode, merged.glyph_min_advance_x = True, TEXT_SIZE
        atlas.add_font_from_file_ttf(str(icons), TEXT_SIZE * 0.8, merged)
        return font

    text, strong = with_icons("Regular"), with_icons("SemiBold")
    return Fonts(text, strong, atlas.add_font_from_file_ttf(str(monospaced_font_file()), TEXT_SIZE))


def apply() -> None:
    style: Any = imgui.get_style()
    style.font_size_base = TEXT_SIZE
    style.window_padding, style.frame_padding = (PADDING, 10), (8, 4)
    style.item_spacing, style.item_inner_spacing, style.cell_padding = (GAP, GAP), (6, 4), (6, 3)
    style.indent_spacing, style.scrollbar_size, style.grab_min_size = 12, 11, 12
    style.window_border_size = style.popup_border_size = style.child_border_size = 1
    style.frame_border_size = style.tab_border_size = style.tab_bar_border_size = 0
    style.frame_rounding = style.grab_rounding = style.tab_rounding = ROUNDING
    style.window_rounding = style.popup_rounding = style.child_rounding = 6
    style.docking_separator_size, style.tab_bar_overline_size = 3, 2
    style.window_menu_button_position = imgui.Dir.none
    style.docking_node_has_close_button = False
    style.disabled_alpha = 0.42
    uses = {
        TEXT: "text input_text_cursor unsaved_marker",
        FAINT: "text_disabled scrollbar_grab_hovered scrollbar_grab_active",
        PANEL: "window_bg tab_selected tab_dimmed_selected",
        colour("#222831"): "popup_bg table_header_bg",
        BACKDROP: "menu_bar_bg title_bg title_bg_active title_bg_collapsed docking_empty_bg",
        FIELD: "frame_bg",
        colour("#171d24"): "frame_bg_hovered frame_bg_active",
        colour("#2d3540"): "button",
        HOVERED: "header_hovered tab_hovered scrollbar_grab",
        colour("#3b4654"): "button_hovered",
        SELECTED: "header header_active button_active text_selected_bg",
        LINE: "border separator table_border_light table_border_strong tree_lines",
        ACCENT_FILL: "checkbox_selected_bg plot_histogram slider_grab",
        ACCENT: "slider_grab_active separator_hovered separator_active tab_selected_overline"
        " nav_cursor text_link drag_drop_target resize_grip_hovered resize_grip_active",
        colour("#ffffff"): "check_mark",
        faded(ACCENT, 0.35): "docking_preview",
        faded(TEXT, 0.025): "table_row_bg_alt",
        colour("#05070a", 0.6): "modal_window_dim_bg",
        CLEAR: "child_bg scrollbar_bg tab tab_dimmed tab_dimmed_selected_overline resize_grip",
    }
    for fill, names in uses.items():
        for name in names.split():
            style.set_color_(getattr(imgui.Col_, name), imgui.color_convert_u32_to_float4(fill))
