"""The base data: all that is declared, and not built from blocks."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from imgui_bundle import imgui

from railsim.content.ron.shapes import Option
from railsim.editor_ui import Entry, Form, fields, spell_number, widgets
from railsim.editor_ui.wording import field_label
from railsim.i18n import translate
from railsim.sim_core import VehicleSpec
from railsim.vehicle_editor import suggestions

if TYPE_CHECKING:
    from railsim.vehicle_editor.editor import VehicleEditor


def suggesting(suggest: Callable[[], float]) -> Callable[[Entry], Any]:
    """A number with a Suggest button beside it. An optional one is unset by typing 0."""

    def draw(entry: Entry) -> Any:
        dragged = fields.row(entry.name, entry.label, fields.help_with_range(entry.about))
        value = fields.scrubbed(entry.name, float(entry.value or 0), entry.about, dragged)
        width = widgets.room() - imgui.get_frame_height() - 2
        value = fields.number(entry.name, value, about=entry.about, width=width)
        imgui.same_line(0, 2)
        if widgets.icon_button(
            f"{entry.name}:suggest", "wand-magic-sparkles", translate("base-suggest")
        ):
            value = suggest()
        if value == (entry.value or 0):
            return entry.value
        return (value or None) if isinstance(entry.shape, Option) else value

    return draw


def draw(editor: "VehicleEditor") -> None:
    document = editor.document

    def by(suggest: Callable[[VehicleSpec], float]) -> Callable[[Entry], Any]:
        return suggesting(lambda: suggest(editor.draft.baked))

    def set_by_bogies(entry: Entry) -> Any:
        words = f"{spell_number(editor.draft.baked.axle_base_sum)} m"
        fields.readout(entry.name, entry.label, words, help=translate("base-by-bogies"))
        return entry.value

    custom = {
        "rotating_mass_factor": by(suggestions.rotating_mass_factor),
        "cw_a": by(suggestions.drag_area),
        "Davis.a": by(suggestions.rolling_resistance),
    }
    graph = document.value.graph
    if graph and any(block.kind == "bogie" for block in graph.blocks):
        custom["axle_base_sum"] = set_by_bogies
    form = Form("base", custom=custom)
    if widgets.section("base", translate("base-data"), "ruler-combined"):
        sizes = ("length", "gauge", "v_max", "mass_empty", "max_payload", "rotating_mass_factor")
        form.edit(document, only=("name", *sizes))
    if widgets.section("base.resistance", translate("base-resistance"), "wind"):
        form.edit(document, ("davis",), ("a", "b") if document.value.cw_a is not None else None)
        form.edit(document, only=("cw_a", "curve_resistance_factor"))
    if widgets.section("base.running", translate("category-running-gear"), "circle-dot"):
        form.edit(document, only=("axle_base_sum", "bogie_spacing", "tilt_angle_deg", "hunting"))
        _draw_equipment(editor)
    for key, icon in (("coupler", "link"), ("meta", "id-card")):
        if widgets.section(f"base.{key}", field_label("VehicleSpec", key), icon, is_open=False):
            Form(key).edit(document, (key,))


def _draw_equipment(editor: "VehicleEditor") -> None:
    spec = editor.draft.baked
    share = 100_000 * spec.brake.brake_weight / (spec.mass_empty + spec.max_payload)
    fields.readout("base.axles", field_label("VehicleSpec", "axles"), str(spec.axles or "–"))
    fields.readout("base.braked", translate("base-brake-percentage"), f"{spell_number(share, 0)} %")
    if widgets.button("base.diagram", translate("base-to-diagram"), "diagram-project", width=-1):
        editor.shell.later(lambda: setattr(editor, "shows_diagram", True))
