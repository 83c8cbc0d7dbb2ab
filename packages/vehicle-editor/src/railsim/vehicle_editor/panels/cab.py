"""The driver's eye point, and the nodes that are controls."""

from typing import TYPE_CHECKING

from imgui_bundle import imgui

from railsim.editor_ui import Form, appended, nodes, removed, replaced, widgets
from railsim.i18n import translate
from railsim.sim_core import Input
from railsim.sim_core.vehicle.model import CabModel
from railsim.vehicle_editor import hints, names
from railsim.vehicle_editor.panels.model import binding_buttons, try_slider
from railsim.world_render.scene.desk import control_source

if TYPE_CHECKING:
    from railsim.vehicle_editor.editor import VehicleEditor

_CAB = ("model", "cab")
_GESTURE_ICONS = {"drag": "up-down", "press": "hand-pointer", "step": "circle-notch"}


def draw(editor: "VehicleEditor") -> None:
    stage, model = editor.stage, editor.stage.model
    if editor.entry.cab is None:
        widgets.empty_state("gauge-high", translate("cab-empty"))
        label = translate("cab-add")
        if widgets.button("cab.add", label, "plus", primary=True, enabled=bool(model), width=-1):
            eye = (0.55, 2.85, round(2.0 - editor.document.value.length / 2, 2))
            editor.edit_entry(label, replaced(editor.entry, ("cab",), CabModel(eye=eye)))
        return
    known = nodes.node_names(model) if model else []
    form = Form("cab", suggestions={"node": known, "windscreen": known})
    if widgets.section("cab", translate("field-eye"), "eye"):
        form.edit(editor.document, _CAB, ("eye",))
        label = translate("cab-leave" if stage.is_in_cab else "cab-sit")
        stage.is_in_cab ^= widgets.button("cab.sit", label, "chair", width=-1)
    count = str(len(editor.entry.cab.controls))
    if widgets.section("controls", translate("field-controls"), "sliders", detail=count):
        _draw_controls(editor, Form("control", suggestions={"node": known}))
    if widgets.section("glass", translate("cab-glass"), "cloud-rain", is_open=False):
        form.edit(editor.document, _CAB, ("windscreen", "wiper"))
    widgets.space(10)
    if widgets.button("cab.remove", translate("cab-remove"), "trash"):
        editor.edit_entry(translate("cab-remove"), replaced(editor.entry, ("cab",), None))


def _draw_controls(editor: "VehicleEditor", form: Form) -> None:
    stage, model, entry = editor.stage, editor.stage.model, editor.entry
    controls = entry.cab.controls if entry.cab else ()
    bound = (control.node for control in controls)
    wants_all, index = binding_buttons(editor, "controls", bound, translate("cab-find-help"))
    if model and wants_all:
        editor.edit_entry(translate("model-find"), hints.with_controls(entry, model))
    if model and index is not None:
        unused = next((one for one in Input if all(c.input != one for c in controls)), Input.Horn)
        control = hints.control_for(model, index) or hints.bound_control(stage.node, unused, {})
        editor.edit_entry(translate("model-bind"), appended(entry, ("cab", "controls"), control))
    for number, control in enumerate(controls):
        name, is_open = f"controls.{number}", control.node == stage.node
        gesture = hints.gesture_of(control.input)
        imgui.push_id(name)
        label, icon = names.input_label(control.input), _GESTURE_ICONS[gesture]
        is_clicked, is_removed = widgets.removable_item(
            name, label, is_open, icon, detail=control.node
        )
        if is_clicked:
            stage.node = "" if is_open else control.node
        if is_open:
            with widgets.unfolded():
                widgets.hint(translate(f"gesture-{gesture}"))
                edited = form.show(control)
                if edited is not control:
                    what = translate("edit-change", what=form.edited)
                    editor.document.set(what, (*_CAB, "controls", number), edited)
                    stage.node = edited.node
                try_slider(editor, "control.try", control_source(control), translate("model-try"))
        imgui.pop_id()
        if is_removed:
            editor.edit_entry(
                translate("editor-remove"), removed(entry, ("cab", "controls", number))
            )
