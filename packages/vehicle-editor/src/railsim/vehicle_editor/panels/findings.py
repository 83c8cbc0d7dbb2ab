"""What is wrong with the vehicle. A click leads to the block or the panel."""

from collections.abc import Iterator
from functools import partial
from typing import TYPE_CHECKING, NamedTuple

from railsim.content.gltf import Model
from railsim.editor_ui import spell_number, widgets
from railsim.i18n import translate
from railsim.sim_core.units import STANDARD_GAUGE
from railsim.vehicle_editor import names
from railsim.vehicle_editor.stage import extent_of

if TYPE_CHECKING:
    from railsim.vehicle_editor.editor import VehicleEditor

# Buffers are drawn 1 to 2 cm compressed at each end, and couplings and hoses reach beyond them.
_SHORTER, _LONGER = 0.1, 0.6
_GAUGE_PLAY = 0.01


class Row(NamedTuple):
    is_error: bool
    text: str
    block: int | None = None
    panel: str = ""


def rows(editor: "VehicleEditor") -> list[Row]:
    draft = editor.draft
    kinds = {block.id: block.kind for block in draft.graph.blocks}
    found = [*_of_the_model(editor), *_of_the_liveries(editor)]
    if abs(draft.spec.gauge - STANDARD_GAUGE) > _GAUGE_PLAY:
        text = translate("finding-gauge", gauge=spell_number(STANDARD_GAUGE))
        found.append(Row(False, text, panel="panel-vehicle"))
    if draft.losses:
        found.append(Row(False, translate("diagram-losses", keys=", ".join(draft.losses))))
    for finding in draft.findings:
        block, text = draft.block_of(finding), names.finding_text(finding)
        if block is not None:
            text = f"{names.block_label(kinds[block], draft.presets)}: {text}"
        found.append(Row(finding.severity == "error", text, block))
    if distances := draft.brake_mismatch:
        achieved, promised = (spell_number(metres, 0) for metres in distances)
        rigging = next((key for key, kind in kinds.items() if kind == "brake-rigging"), None)
        text = translate("finding-brake", achieved=achieved, promised=promised)
        found.append(Row(False, text, rigging))
    return sorted(found, key=lambda row: not row.is_error)


def draw(editor: "VehicleEditor", name: str = "finding") -> None:
    found = rows(editor)
    listed = [(row.is_error, row.text, row.block in editor.canvas.selected) for row in found]
    if (clicked := widgets.finding_list(name, listed)) is not None:
        editor.shell.later(partial(_go_to, editor, found[clicked]))


def draw_count(editor: "VehicleEditor") -> None:
    found = rows(editor)
    errors = sum(row.is_error for row in found)
    if widgets.findings_button(errors, len(found) - errors):
        editor.shell.docking.show("panel-findings")


def _go_to(editor: "VehicleEditor", row: Row) -> None:
    editor.shows_diagram = not row.panel
    if row.panel:
        editor.shell.docking.show(row.panel)
    elif row.block is not None:
        editor.canvas.select(row.block)


def _of_the_liveries(editor: "VehicleEditor") -> Iterator[Row]:
    for livery in editor.document.value.variants:
        if livery.model and isinstance(cause := editor.workshop.model(livery.model), str):
            yield Row(True, cause, panel="panel-liveries")


def _of_the_model(editor: "VehicleEditor") -> Iterator[Row]:
    spec, entry = editor.document.value, editor.entry
    if not entry.file:
        return
    model = editor.workshop.model(entry.file)
    if not isinstance(model, Model):
        yield Row(True, model, panel="panel-model")
        return
    cab, known = entry.cab, {node.name for node in model.nodes}
    bound = {
        "panel-model": [part.node for part in entry.parts],
        "panel-cab": [*(one.node for one in cab.controls), *cab.windscreen] if cab else [],
        "panel-displays": [display.node for display in entry.displays if display.node],
        "panel-liveries": [load.node for load in spec.loads if load.node],
    }
    for panel, wanted in bound.items():
        for node in wanted:
            if node not in known:
                yield Row(False, translate("finding-no-node", node=node), panel=panel)
    if box := extent_of(model):
        length = float(box[1][2] - box[0][2])
        if not -_SHORTER <= length - spec.length <= _LONGER:
            text = translate(
                "finding-length", model=spell_number(length, 2), length=spell_number(spec.length)
            )
            yield Row(False, text, panel="panel-vehicle")
