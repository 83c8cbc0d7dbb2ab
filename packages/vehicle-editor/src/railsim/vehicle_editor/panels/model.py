"""The model's file, its levels of detail, its moving parts and its nodes."""

from collections.abc import Iterable
from typing import TYPE_CHECKING

from imgui_bundle import imgui

from railsim.content.gltf import Model
from railsim.editor_ui import (
    Form,
    appended,
    fields,
    nodes,
    removed,
    replaced,
    spell_number,
    theme,
    widgets,
)
from railsim.editor_ui.workshop import MODEL_SUFFIXES
from railsim.i18n import translate
from railsim.sim_core.vehicle.model import Emissive, Part, Rotate, Translate, Visibility
from railsim.vehicle_editor import hints
from railsim.vehicle_editor.stage import extent_of

if TYPE_CHECKING:
    from railsim.vehicle_editor.editor import VehicleEditor

MOTION_ICONS = {
    Rotate: "rotate",
    Translate: "arrows-left-right",
    Visibility: "eye",
    Emissive: "lightbulb",
}
# These functions say what a node is, and do not move it.
_MARKS = ("number", "room_light", "corridor")
_RANGES = (
    (("switch:throttle", "switch:reverser", "gauge:tractive_effort", "crank:"), (-1.0, 1.0, "", 2)),
    (("wheel",), (0.0, 4.0, "m", 2)),
    (("bogie:",), (-10.0, 10.0, "°", 1)),
    (("digit:",), (0.0, 9.0, "", 0)),
)


def try_slider(
    editor: "VehicleEditor", name: str, source: str, label: str = "", width: float = 0.0
) -> None:
    """Moves all that follows a source. It changes nothing in the file."""
    ranges = (limits for starts, limits in _RANGES if source.startswith(starts))
    low, high, unit, decimals = next(ranges, (0.0, 1.0, "", 2))
    old = editor.stage.tried.get(source, 0.0)
    new = fields.slider(name, old, low, high, label, unit=unit, decimals=decimals, width=width)
    if new != old or imgui.is_item_active():
        editor.stage.tried[source] = new


def binding_buttons(
    editor: "VehicleEditor", name: str, bound: Iterable[str], help: str
) -> tuple[bool, int | None]:
    """Whether to bind all that the model's names suggest, and else which node, if any.

    The node is the one that is selected, unless it is `bound` already.
    """
    model, node = editor.stage.model, editor.stage.node
    half, label = (widgets.room() - theme.GAP) / 2, translate("model-find")
    wants_all = widgets.button(
        f"{name}.read", label, "wand-magic-sparkles", enabled=bool(model), width=half, tip=help
    )
    imgui.same_line()
    index = model.find(node) if model and node and node not in bound else None
    label, tip = translate("model-bind"), translate("model-bind-help")
    wants_one = widgets.button(
        f"{name}.bind", label, "link", enabled=index is not None, width=half, tip=tip
    )
    return wants_all, index if wants_one else None


class ModelPanel:
    def __init__(self, editor: "VehicleEditor") -> None:
        self._editor = editor
        self._part_query = self._node_query = self._revealed = ""

    def draw(self) -> None:
        editor = self._editor
        model = editor.stage.model
        if widgets.section("model", translate("model-file"), "file"):
            self._draw_file(model)
        if not editor.entry.file:
            return
        if widgets.section("lods", translate("lods-title"), "layer-group"):
            entry = editor.entry
            levels = nodes.level_table(entry.lods, [model] if model else [], editor.stage.studio)
            label = translate("edit-change", what=translate("lods-title"))
            editor.edit_entry(label, replaced(entry, ("lods",), levels))
        if widgets.section(
            "parts", translate("model-parts"), "gears", detail=str(len(editor.entry.parts))
        ):
            self._draw_parts(model)
        names = nodes.node_names(model) if model else []
        if widgets.section(
            "nodes", translate("model-nodes"), "sitemap", detail=str(len(names)), is_open=False
        ):
            self._node_query = fields.search_field("nodes.search", self._node_query)
            for name in names:
                is_found = fields.matches(self._node_query, name)
                if is_found and widgets.item(
                    f"node.{name}", name, name == editor.stage.node, "cube"
                ):
                    editor.stage.node = name
        if widgets.section("seats", translate("field-seats"), "couch", is_open=False):
            Form("model").edit(editor.document, ("model",), ("seats",))

    def _draw_file(self, model: Model | None) -> None:
        editor, file = self._editor, self._editor.entry.file
        offered = editor.workshop.assets(MODEL_SUFFIXES)
        placeholder = translate("model-generated")
        typed = fields.text_field(
            "model.file", file, suggestions=offered, live=False, placeholder=placeholder
        )
        if typed != file and typed:
            editor.use_model(typed)
        elif typed != file:
            editor.edit_entry(translate("editor-remove"), replaced(editor.entry, ("file",), ""))
        if widgets.button(
            "model.import", translate("command-import"), "file-import", primary=not file, width=-1
        ):
            editor.import_model()
        if not file:
            widgets.empty_state("cube", translate("model-empty"))
        elif model is None:
            widgets.notice(str(editor.workshop.model(editor.stage.file)), theme.ERROR)
        elif box := extent_of(model):
            width, height, length = (spell_number(edge, 2) for edge in box[1] - box[0])
            fields.readout(
                "model.size", translate("model-size"), f"{length} × {width} × {height} m"
            )

    def _draw_parts(self, model: Model | None) -> None:
        editor, stage = self._editor, self._editor.stage
        bound = (part.node for part in editor.entry.parts)
        wants_all, index = binding_buttons(editor, "parts", bound, translate("model-find-help"))
        if model and wants_all:
            editor.edit_entry(translate("model-find"), hints.with_parts(editor.entry, model))
        if model and index is not None:
            part = hints.part_for(model, index) or Part(node=stage.node, function="")
            editor.edit_entry(translate("model-bind"), appended(editor.entry, ("parts",), part))
            self._part_query = ""
        if len(editor.entry.parts) > 8:
            self._part_query = fields.search_field("parts.search", self._part_query)
        offered = {"node": nodes.node_names(model) if model else [], "function": hints.FUNCTIONS}
        for number, part in enumerate(editor.entry.parts):
            is_open = part.node == stage.node
            if is_open or fields.matches(self._part_query, part.node, part.function):
                self._draw_part(number, part, Form("part", suggestions=offered), is_open=is_open)
        self._revealed = stage.node

    def _draw_part(self, index: int, part: Part, form: Form, *, is_open: bool) -> None:
        editor, name = self._editor, f"parts.{index}"
        imgui.push_id(name)
        icon = MOTION_ICONS[type(part.motion)]
        if widgets.item(name, part.node, is_open, icon, detail=part.function, spare=92):
            editor.stage.node = "" if is_open else part.node
        if is_open and part.node != self._revealed and not imgui.is_item_visible():
            imgui.set_scroll_here_y(0.3)
        if part.function not in _MARKS:
            imgui.same_line(0, 4)
            imgui.push_style_var_y(imgui.StyleVar_.item_spacing, 2)
            try_slider(editor, f"{name}:try", part.function)
            imgui.pop_style_var()
        if is_open:
            with widgets.unfolded():
                form.edit(editor.document, ("model", "parts", index))
                editor.stage.node = editor.entry.parts[index].node
                if widgets.button("part.remove", translate("editor-remove"), "trash"):
                    entry = removed(editor.entry, ("parts", index))
                    editor.shell.later(lambda: editor.edit_entry(translate("editor-remove"), entry))
        imgui.pop_id()
