"""Which nodes of a signal model are lamps, and which move."""

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any

from imgui_bundle import imgui

from railsim.content import SignalModel
from railsim.content.catalogue import SignalLamp, SignalMotion
from railsim.editor_ui import Entry, Form, fields, nodes, theme, widgets
from railsim.i18n import translate
from railsim.signal_editor import mast
from railsim.signal_editor.panels.lamp_test import lamp_colour
from railsim.signal_editor.panels.parts import part_labels

if TYPE_CHECKING:
    from railsim.signal_editor.editor import SignalEditor

Binding = SignalLamp | SignalMotion
_USUAL_LAMPS = ("red", "green", "yellow", "sh1", "zs1", "zs7", "zs8")


def draw_lamps(editor: "SignalEditor") -> None:
    def new(part: int, node: str) -> Binding:
        return SignalLamp(lamp=node.removeprefix("lamp_"), part=part, node=node)

    _draw(editor, "lamps", "lightbulb", mast.with_lamps, new)


def draw_motions(editor: "SignalEditor") -> None:
    _draw(editor, "motions", "rotate", mast.with_motions, mast.arm_motion)


def _draw(
    editor: "SignalEditor",
    key: str,
    icon: str,
    found: Callable[[SignalModel, mast.Models], SignalModel],
    new: Callable[[int, str], Binding],
) -> None:
    if (spec := editor.model) is None:
        return
    items: Sequence[Binding] = getattr(spec, key)
    half, label, has_parts = (
        (widgets.room() - theme.GAP) / 2,
        translate("model-find"),
        bool(spec.parts),
    )
    tip = translate("signal-lamps-empty" if key == "lamps" else "signal-motions-empty")
    if widgets.button(
        f"{key}.read", label, "wand-magic-sparkles", enabled=has_parts, width=half, tip=tip
    ):
        editor.document.edit(label, found(spec, editor.models))
    imgui.same_line()
    if widgets.button(f"{key}.add", translate("editor-add"), "plus", enabled=has_parts, width=half):
        part = editor.chosen("parts")
        part = len(spec.parts) - 1 if part is None else part
        editor.edit_list(
            translate("editor-add"),
            key,
            (*items, new(part, next(iter(_nodes_of(editor, part)), ""))),
        )
        editor.selected = key, len(items)
    if not items:
        widgets.empty_state(icon, tip)
    for index, one in enumerate(items):
        is_open, detail = editor.chosen(key) == index, f"{one.part + 1} · {one.node}"
        is_clicked, is_removed = widgets.removable_item(
            f"{key}.{index}", one.lamp, is_open, icon, detail=detail, ink=lamp_colour(one.lamp)
        )
        if is_open:
            _draw_details(editor, spec, key, index, one)
        if is_clicked:
            # Lighting it shows which it is.
            editor.selected, editor.by_hand = (
                (("", 0), None) if is_open else ((key, index), {one.lamp})
            )
        if is_removed:
            editor.selected = "", 0
            editor.edit_list(translate("editor-remove"), key, (*items[:index], *items[index + 1 :]))


def _draw_details(
    editor: "SignalEditor", spec: SignalModel, key: str, index: int, one: Binding
) -> None:
    def part(entry: Entry) -> Any:
        return fields.combo(entry.name, entry.value, part_labels(spec), entry.label)

    lamps = list(dict.fromkeys((*mast.lamp_names(spec), *_USUAL_LAMPS)))
    offered = {"node": _nodes_of(editor, one.part), "lamp": lamps}
    imgui.push_id(f"{key}{index}")
    with widgets.unfolded():
        form = Form(key.removesuffix("s"), custom={"part": part}, suggestions=offered)
        form.edit(editor.document, (key, index))
        if form.edited and editor.by_hand == {one.lamp}:
            editor.by_hand = {getattr(editor.document.value, key)[index].lamp}
    imgui.pop_id()


def _nodes_of(editor: "SignalEditor", part: int) -> list[str]:
    model = editor.models[part] if part < len(editor.models) else None
    return nodes.node_names(model) if model else []
