"""Liveries and loads. The one that is unfolded shows on the model."""

from functools import partial
from typing import TYPE_CHECKING

from imgui_bundle import imgui

from railsim.editor_ui import Form, appended, nodes, removed, spell_number, theme, widgets
from railsim.editor_ui.workshop import MODEL_SUFFIXES
from railsim.i18n import translate
from railsim.sim_core.vehicle.spec import Livery, Load

if TYPE_CHECKING:
    from railsim.vehicle_editor.editor import VehicleEditor


def draw(editor: "VehicleEditor") -> None:
    spec, stage, model = editor.document.value, editor.stage, editor.stage.model
    if widgets.section(
        "variants", translate("field-variants"), "palette", detail=str(len(spec.variants))
    ):
        form = Form("livery", suggestions={"model": editor.workshop.assets(MODEL_SUFFIXES)})
        details = [", ".join(one.numbers[:2]) for one in spec.variants]
        new = Livery(name=translate("liveries-new"))
        stage.livery = _draw_list(editor, "variants", form, details, stage.livery, new)
    if widgets.section(
        "loads", translate("field-loads"), "weight-hanging", detail=str(len(spec.loads))
    ):
        form = Form("load", suggestions={"node": nodes.node_names(model) if model else []})
        details = [f"{spell_number(one.mass / 1000, 1)} t" for one in spec.loads]
        load = Load(name=translate("loads-new"), mass=spec.max_payload)
        stage.load = _draw_list(editor, "loads", form, details, stage.load, load)


def _draw_import(editor: "VehicleEditor", index: int) -> None:
    label = translate("model-import")
    if widgets.button("livery.import", translate("command-import"), "file-import", width=-1):
        use = partial(editor.document.set, label, ("variants", index, "model"))
        editor.workshop.choose_asset(label, MODEL_SUFFIXES, use)


def _draw_list(
    editor: "VehicleEditor",
    key: str,
    form: Form,
    details: list[str],
    chosen: int | None,
    new: Livery | Load,
) -> int | None:
    document, icon = editor.document, "brush" if key == "variants" else "box"
    items, unwanted = getattr(document.value, key), None
    if not items:
        widgets.hint(
            translate("liveries-empty" if key == "variants" else "loads-empty"), theme.FAINT
        )
    for index, (one, detail) in enumerate(zip(items, details, strict=True)):
        is_open = index == chosen
        is_clicked, is_removed = widgets.removable_item(
            f"{key}.{index}", one.name, is_open, icon, detail=detail
        )
        if is_open:
            imgui.push_id(f"{key}{index}")
            with widgets.unfolded():
                form.edit(document, (key, index))
                if key == "variants":
                    _draw_import(editor, index)
            imgui.pop_id()
        chosen = (None if is_open else index) if is_clicked else chosen
        unwanted = index if is_removed else unwanted
    widgets.space(8)
    if widgets.button(f"{key}.add", translate("editor-add"), "plus", width=-1):
        document.edit(translate("edit-add", what=new.name), appended(document.value, (key,), new))
        return len(items)
    if unwanted is not None:
        document.edit(translate("editor-remove"), removed(document.value, (key, unwanted)))
        return None
    return chosen
