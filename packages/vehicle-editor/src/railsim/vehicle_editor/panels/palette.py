"""The blocks that a diagram can be given."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from imgui_bundle import imgui

from railsim.editor_ui import fields, theme, widgets
from railsim.i18n import translate
from railsim.sim_core.blocks import block_kinds
from railsim.vehicle_editor import names, wiring

if TYPE_CHECKING:
    from railsim.vehicle_editor.editor import VehicleEditor


class Palette:
    """A block is dragged from it onto the canvas, or clicked to go below the diagram."""

    def __init__(self, editor: "VehicleEditor") -> None:
        self._editor, self._query = editor, ""
        self._dragged: str | None = None
        self._wants_caret = False

    def draw(self) -> None:
        if self._wants_caret:
            imgui.set_keyboard_focus_here()
            self._wants_caret = False
        self._query, clicked = draw_block_list("palette", self._editor, self._query, self._watch)
        canvas, pointer = self._editor.canvas, imgui.get_mouse_pos()
        if self._dragged and imgui.is_mouse_down(0):
            widgets.show_tooltip("", names.block_label(self._dragged, self._editor.draft.presets))
        elif self._dragged:
            if place := canvas.place_under((pointer.x, pointer.y)):
                corner = place[0] - wiring.BLOCK_WIDTH / 2, place[1] - wiring.HEADER / 2
                canvas.add(self._dragged, corner)
            self._dragged = None
        elif clicked:
            canvas.add(clicked)
            if imgui.is_key_pressed(imgui.Key.enter, False):
                # So that one name after another can be typed.
                self._query, self._wants_caret = "", True

    def _watch(self, kind: str) -> None:
        if imgui.is_item_active() and imgui.is_mouse_dragging(0):
            self._dragged = kind


def draw_block_list(
    name: str, editor: "VehicleEditor", query: str, watch: Callable[[str], None] | None = None
) -> tuple[str, str | None]:
    """Gives the search, and the kind that was clicked, or fitted best when Enter was pressed."""
    presets = editor.draft.presets
    query = fields.search_field(f"{name}.search", query)
    is_entered = imgui.is_item_deactivated() and imgui.is_key_pressed(imgui.Key.enter, False)
    kinds = (wiring.kind_of(block.kind, presets) for block in editor.draft.graph.blocks)
    fitted = {kind.id for kind in kinds if kind and not kind.repeatable}
    found: dict[str, list[tuple[str, str]]] = {}
    for key in (*block_kinds(), *presets):
        kind = wiring.kind_of(key, presets)
        if kind and fields.matches(
            query, key, names.block_label(key, presets), names.block_label(kind.id, {})
        ):
            found.setdefault(kind.category, []).append((key, kind.id))
    # `brake` is in many names, so the shortest is the one that was meant.
    offered = (key for entries in found.values() for key, _ in entries)
    best = min(offered, key=lambda key: len(names.block_label(key, presets)), default=None)
    chosen = best if is_entered and query else None
    imgui.begin_child("blocks")
    for category, entries in found.items():
        icon, ink = names.CATEGORIES[category]
        # While searching, what is found must not hide in a folded category.
        key = f"{name}.{category}{'.found' * bool(query)}"
        if not widgets.section(key, names.category_label(category), detail=str(len(entries))):
            continue
        for key, base in entries:
            label, is_preset = names.block_label(key, presets), key in presets
            detail = theme.icon("check") if base in fitted else key.partition(":")[0] * is_preset
            if widgets.item(
                f"{name}.{key}", label, icon="star" if is_preset else icon, ink=ink, detail=detail
            ):
                chosen = key
            if watch:
                watch(key)
            widgets.tooltip(names.block_help(key, presets), label)
    if not found:
        widgets.empty_state("magnifying-glass", translate("editor-nothing"))
    imgui.end_child()
    return query, chosen
