"""The data sheet of the selected block."""

import math
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from imgui_bundle import imgui

from railsim.content.ron import shapes
from railsim.editor_ui import Entry, Form, fields, replaced, theme, widgets
from railsim.editor_ui.wording import field_about, field_label
from railsim.i18n import translate
from railsim.sim_core.blocks import BlockKind
from railsim.sim_core.blocks.kinds import Domain, Parameter
from railsim.sim_core.vehicle.logic import NumberValue, Value
from railsim.vehicle_editor import names, suggestions, wiring
from railsim.vehicle_editor.painting import draw_pin
from railsim.vehicle_editor.panels import findings
from railsim.vehicle_editor.panels.base import suggesting

if TYPE_CHECKING:
    from railsim.vehicle_editor.editor import VehicleEditor


def draw(editor: "VehicleEditor") -> None:
    canvas, draft = editor.canvas, editor.draft
    chosen = [n for n, block in enumerate(draft.graph.blocks) if block.id in canvas.selected]
    if canvas.group is not None:
        _draw_group(editor, canvas.group)
    elif len(chosen) == 1:
        imgui.push_id(f"block{chosen[0]}")
        _draw_block(editor, chosen[0])
        imgui.pop_id()
    elif chosen:
        widgets.heading(translate("sheet-several", count=len(chosen)), "object-ungroup")
        if widgets.button("sheet.group", translate("command-group"), "object-group", width=-1):
            canvas.make_group()
    else:
        widgets.empty_state("arrow-pointer", translate("sheet-empty"))
        _draw_legend()
    if widgets.section("sheet.findings", translate("panel-findings"), "list-check"):
        findings.draw(editor, "sheet.finding")


def _draw_block(editor: "VehicleEditor", index: int) -> None:
    presets, block = editor.draft.presets, editor.draft.graph.blocks[index]
    kind = wiring.kind_of(block.kind, presets)
    icon = (names.CATEGORIES[kind.category] if kind else names.UNKNOWN)[0]
    widgets.heading(names.block_label(block.kind, presets), icon)
    if words := names.block_help(block.kind, presets):
        widgets.hint(words)
    if kind is None:
        return
    form = Form("sheet", suggestions={"script": list(editor.workshop.mods.scripts.files)})
    inherited = presets[block.kind].params if block.kind in presets else {}
    for name, parameter in kind.parameters.items():
        default = inherited.get(name, parameter.default)
        stated = block.params.get(name, default)
        old = stated if type(stated) is type(default) else default
        new = _draw_parameter(editor, form, kind, parameter, old)
        if new != old.value:
            value: Value = type(default)(new)
            graph = wiring.with_parameter(
                editor.draft.graph, index, name, None if value == default else value
            )
            editor.edit_graph(translate("edit-change", what=field_label(kind.id, name)), graph)
    starting = wiring.starting_values(block.kind)
    if block.params != starting and widgets.button(
        "sheet.reset", translate("sheet-reset"), "rotate-left", width=-1
    ):
        editor.edit_graph(
            translate("sheet-reset"),
            replaced(editor.draft.graph, ("blocks", index, "params"), starting),
        )


def _draw_parameter(
    editor: "VehicleEditor", form: Form, kind: BlockKind, parameter: Parameter, old: Value
) -> Any:
    name, label = f"sheet.{parameter.id}", field_label(kind.id, parameter.id)
    about = field_about(kind.id, parameter.id, parameter.about)
    if parameter.options:
        options = {option: names.option_label(parameter.id, option) for option in parameter.options}
        return fields.combo(
            name, str(old.value), options, label, help=fields.help_with_range(about)
        )
    if not isinstance(old, NumberValue):
        shape = shapes.fields_of(type(old))[0].shape
        return form.entry(Entry(name, label, about, old.value, shape, f"Block.{parameter.id}"))
    if parameter.optional:
        # There 0 stands for "not stated".
        about = replace(about, above=None, at_least=0)
    if (kind.id, parameter.id) == ("brake-rigging", "max_force"):
        entry = Entry(name, label, about, old.value, shapes.Scalar(float, about))
        return suggesting(lambda: suggestions.brake_force(editor.draft.baked))(entry)
    if parameter.whole and math.isfinite(old.value) and old.value.is_integer():
        return float(fields.number(name, int(old.value), label, about))
    return fields.number(name, old.value, label, about)


def _draw_group(editor: "VehicleEditor", index: int) -> None:
    def colour(entry: Entry) -> Any:
        shares = tuple(channel / 255 for channel in entry.value)
        edited = fields.colour_field(entry.name, shares, entry.label)
        return entry.value if edited is shares else tuple(round(255 * one) for one in edited)

    graph, form = editor.draft.graph, Form("group", custom={"color": colour})
    widgets.heading(translate("diagram-group"), "object-group")
    group = form.show(graph.groups[index], ("title", "color"))
    editor.edit_graph(
        translate("edit-change", what=form.edited), replaced(graph, ("groups", index), group)
    )
    if widgets.button("group.remove", translate("editor-remove"), "trash", width=-1):
        editor.canvas.delete()


def _draw_legend() -> None:
    corner, column = imgui.get_cursor_screen_pos(), widgets.room() / 3
    for number, domain in enumerate(Domain):
        x, y = corner.x + number % 3 * column + 8, corner.y + number // 3 * 22 + 10
        draw_pin((x, y), domain, 5)
        widgets.write((x + 13, y), names.domain_label(domain), theme.MUTED, size=theme.SMALL_SIZE)
    imgui.dummy((0, 66))
