"""The keys of a signal type, and its selected rule."""

from typing import TYPE_CHECKING, Any

from imgui_bundle import imgui

from railsim.editor_ui import Entry, Form, fields, replaced, theme, widgets
from railsim.editor_ui.wording import choice_label
from railsim.i18n import translate
from railsim.signal_editor import rules
from railsim.signal_editor.panels.lamp_test import lamp_names
from railsim.signal_editor.panels.parts import draw_tags
from railsim.sim_core.signalling import SignalKind
from railsim.sim_core.signalling.spec import Rule

if TYPE_CHECKING:
    from railsim.signal_editor.editor import SignalEditor


def draw(editor: "SignalEditor") -> None:
    mods = editor.workshop.mods

    def model(entry: Entry) -> Any:
        options = {"": translate("signal-generated")} | {key: key for key in mods.signal_models}
        return (
            fields.combo(entry.name, entry.value or "", options, entry.label, help=entry.about.help)
            or None
        )

    if widgets.section("type", translate("panel-type"), "traffic-light"):
        form = Form(
            "type", custom={"model": model}, suggestions={"script": list(mods.scripts.files)}
        )
        form.edit(editor.document, only=("system", "model", "script"))
    if (signal_type := editor.signal_type) is None:
        return
    file = mods.signal_models.files.get(signal_type.model or "")
    if widgets.button(
        "type.edit", translate("signal-edit-model"), "puzzle-piece", enabled=bool(file), width=-1
    ):
        editor.shell.later(lambda: editor.shell.files.open(file))
    if widgets.section("standard", translate("signal-standard"), "wand-magic-sparkles"):
        widgets.hint(translate("signal-standard-help"))
        for kind in SignalKind:
            if widgets.item(f"standard.{kind.name}", choice_label(kind), icon="table"):
                table = rules.standard_rules(signal_type.system, kind)
                editor.edit_list(translate("signal-standard"), "rules", table)
        widgets.space()
    draw_tags(editor)


def draw_rule(editor: "SignalEditor") -> None:
    signal_type, index = editor.signal_type, editor.chosen("rules")
    if signal_type is None or index is None:
        widgets.empty_state("arrow-pointer", translate("signal-rule-empty"))
        return
    imgui.push_id(f"rule{index}")
    if widgets.section("rule", translate("signal-rule-shows", rule=index + 1), "traffic-light"):
        Form("rule").edit(editor.document, ("rules", index, "show"))
    if widgets.section("rule.lamps", translate("panel-lamps"), "lightbulb"):
        rule = signal_type.rules[index]
        if (edited := _draw_lamps(editor, rule)) is not rule:
            editor.document.set(
                translate("edit-change", what=translate("panel-lamps")), ("rules", index), edited
            )
    imgui.pop_id()


def _draw_lamps(editor: "SignalEditor", rule: Rule) -> Rule:
    """A click takes a lamp from dark to lit to flashing. The digits of a display are one lamp."""
    own = (
        f"{one.rpartition('_')[0]}_*" if one.startswith(("zs3_", "zs3v_")) else one
        for one in lamp_names(editor)
    )
    clicked = ""
    for number, name in enumerate(dict.fromkeys((*own, *rule.lamps, *rule.flashing))):
        is_flashing = name in rule.flashing
        if number:
            widgets.flow(imgui.calc_text_size(name).x + 22 + 24 * is_flashing)
        if widgets.chip(
            f"rule.lamp.{name}", name, is_flashing or name in rule.lamps, "bolt" * is_flashing
        ):
            clicked = name
    placeholder = translate("signal-new-lamp")
    clicked = (
        fields.text_field("rule.lamp:new", "", placeholder=placeholder, live=False).strip()
        or clicked
    )
    widgets.hint(translate("signal-lamps-help"), theme.FAINT)
    if not clicked:
        return rule
    lit, flashing = (
        tuple(one for one in names if one != clicked) for names in (rule.lamps, rule.flashing)
    )
    if clicked not in rule.flashing:
        lit, flashing = (
            (lit, (*flashing, clicked)) if clicked in rule.lamps else ((*lit, clicked), flashing)
        )
    return replaced(replaced(rule, ("lamps",), lit), ("flashing",), flashing)
