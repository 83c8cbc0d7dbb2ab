"""The rule table. It can be edited while the type is the document, and only read beside a model."""

from itertools import zip_longest
from typing import TYPE_CHECKING

from imgui_bundle import imgui

from railsim.editor_ui import fields, replaced, theme, widgets
from railsim.editor_ui.values import swapped
from railsim.i18n import attribute, translate
from railsim.signal_editor import rules
from railsim.signal_editor.panels.lamp_test import aspect_text
from railsim.sim_core.signalling import SignalType
from railsim.sim_core.signalling.aspects import Aspect, MainAspect
from railsim.sim_core.signalling.spec import Condition, Rule

if TYPE_CHECKING:
    from railsim.signal_editor.editor import SignalEditor

_PADDING, _LEAST_ROOM_FOR_WORDS = 4.0, 230.0
# What a cell shows for a flag, and what a click makes of it.
_CELLS = {
    None: ("minus", theme.HOVERED, True),
    True: ("check", theme.GOOD, False),
    False: ("xmark", theme.ERROR, None),
}


def draw(editor: "SignalEditor") -> None:
    is_own = isinstance(editor.document.value, SignalType)
    if not is_own:
        _draw_choice(editor)
    if (signal_type := editor.signal_type) is None:
        widgets.empty_state("table", translate("signal-rules-empty"))
        return
    titles = ["", *(translate(f"situation-short-{flag}") for flag in rules.FLAGS)]
    widths = [max(imgui.calc_text_size(title).x * 0.9, 26) for title in titles]
    buttons = [2 * imgui.get_frame_height()] * is_own
    taken = sum(width + 2 * _PADDING for width in (*widths, *buttons))
    # In a narrow panel, aspect and lamps get a line of their own under the conditions.
    is_narrow = widgets.room() - taken < _LEAST_ROOM_FOR_WORDS
    words = [] if is_narrow else [translate("field-show"), translate("panel-lamps")]
    kinds, columns = imgui.TableFlags_, imgui.TableColumnFlags_
    look = kinds.no_clip if is_narrow else kinds.row_bg | kinds.borders_inner_v
    right = imgui.get_cursor_screen_pos().x + widgets.room()
    imgui.push_style_var(imgui.StyleVar_.cell_padding, (_PADDING, 1.0))
    if imgui.begin_table("rules" + ".narrow" * is_narrow, len(titles + words) + is_own, look):
        for title, width in zip(titles, widths, strict=True):
            sizing = columns.width_stretch if is_narrow and title else columns.width_fixed
            imgui.table_setup_column(title, sizing, width)
        for weight in () if is_narrow else (1.5, 1.0):
            imgui.table_setup_column("", columns.width_stretch, weight)
        for width in buttons:
            imgui.table_setup_column("", columns.width_fixed, width)
        imgui.table_next_row(imgui.TableRowFlags_.headers)
        helps = ["", *(attribute(f"situation-{flag}", "help") or "" for flag in rules.FLAGS)]
        for title, help in zip_longest(titles + words, helps, fillvalue=""):
            imgui.table_next_column()
            imgui.align_text_to_frame_padding()
            with widgets.lettered(theme.SMALL_SIZE):
                if is_narrow:
                    spare = max(widgets.room() - imgui.calc_text_size(title).x, 0)
                    imgui.set_cursor_pos_x(imgui.get_cursor_pos_x() + spare // 2)
                widgets.text(title, theme.MUTED, wrap=False)
            widgets.tooltip(help)
        for index in range(len(signal_type.rules)):
            _begin_row(editor, signal_type, index, is_narrow=is_narrow)
            _draw_conditions(editor, signal_type, index, is_own=is_own)
            if not is_narrow:
                _draw_words(editor, signal_type, index)
            if is_own:
                _draw_buttons(editor, signal_type, index)
            if is_narrow:
                _begin_row(editor, signal_type, index, is_narrow=True)
                imgui.table_set_column_index(1)
                _draw_words(editor, signal_type, index, up_to=right)
        imgui.end_table()
    imgui.pop_style_var()
    if is_own and widgets.button(
        "rules.add", translate("signal-rule-add"), "plus", tip=translate("signal-rule-add-help")
    ):
        _add_rule(editor, signal_type)


def _add_rule(editor: "SignalEditor", signal_type: SignalType) -> None:
    """For the situation that is set, just above the rule that has it now."""
    table, winner = signal_type.rules, rules.winner(signal_type, editor.situation)
    index = len(table) if winner is None else winner
    flags = {
        flag: is_on
        for flag, is_on in editor.situation._asdict().items()
        if is_on or flag == "clear"
    }
    like = Rule(show=Aspect(main=MainAspect.Stop)) if winner is None else table[winner]
    rule = replaced(like, ("when",), Condition(**flags))
    editor.edit_list(translate("signal-rule-add"), "rules", (*table[:index], rule, *table[index:]))
    editor.selected, editor.by_hand = ("rules", index), None


def _wins(editor: "SignalEditor", signal_type: SignalType, index: int) -> bool:
    return editor.by_hand is None and rules.winner(signal_type, editor.situation) == index


def _begin_row(
    editor: "SignalEditor", signal_type: SignalType, index: int, *, is_narrow: bool
) -> None:
    imgui.table_next_row()
    if is_narrow and index % 2:
        stripe = imgui.get_color_u32(imgui.Col_.table_row_bg_alt)
        imgui.table_set_bg_color(imgui.TableBgTarget_.row_bg0, stripe)
    if _wins(editor, signal_type, index):
        imgui.table_set_bg_color(imgui.TableBgTarget_.row_bg1, theme.faded(theme.ACCENT, 0.16))


def _draw_conditions(
    editor: "SignalEditor", signal_type: SignalType, index: int, *, is_own: bool
) -> None:
    rule, name = signal_type.rules[index], f"rules.{index}"
    wins = _wins(editor, signal_type, index)
    imgui.table_next_column()
    imgui.align_text_to_frame_padding()
    widgets.text(
        theme.icon("caret-right") if wins else f" {index + 1}",
        theme.ACCENT if wins else theme.FAINT,
        wrap=False,
    )
    for flag in rules.FLAGS:
        imgui.table_next_column()
        icon, ink, following = _CELLS[getattr(rule.when, flag)]
        with widgets.coloured(button=theme.CLEAR, text=ink):
            is_clicked = widgets.button(f"{name}.{flag}", "", icon, width=-1)
        if is_clicked and is_own:
            label = translate("edit-change", what=translate(f"situation-{flag}"))
            editor.document.set(label, ("rules", index, "when", flag), following)
        elif is_clicked:
            editor.shell.notify(translate("signal-read-only"), is_warning=True)


def _draw_words(
    editor: "SignalEditor", signal_type: SignalType, index: int, *, up_to: float | None = None
) -> None:
    """Aspect and lamps, in the next two columns or else across all of them `up_to` that place."""
    rule = signal_type.rules[index]
    lamps = (*rule.lamps, *(f"{one} {theme.icon('bolt')}" for one in rule.flashing))
    for suffix, words, share in (
        ("", aspect_text(rule.show), 0.6),
        (".lamps", ", ".join(lamps), 1),
    ):
        spare = 0.0
        if up_to is None:
            imgui.table_next_column()
        else:
            if suffix:
                imgui.same_line(0, 0)
            spare = widgets.room() - share * (up_to - imgui.get_cursor_screen_pos().x)
        if widgets.item(
            f"rules.{index}{suffix}", words, editor.chosen("rules") == index, spare=spare
        ):
            if not _wins(editor, signal_type, index):
                editor.situation = rules.situation_for(signal_type, index) or editor.situation
            editor.selected, editor.by_hand = ("rules", index), None
        widgets.tooltip(words)


def _draw_buttons(editor: "SignalEditor", signal_type: SignalType, index: int) -> None:
    table, name = signal_type.rules, f"rules.{index}"
    imgui.table_next_column()
    if widgets.icon_button(f"{name}:up", "arrow-up", translate("editor-up"), enabled=index > 0):
        editor.edit_list(translate("editor-up"), "rules", swapped(table, index, index - 1))
        editor.selected = "rules", index - 1
    imgui.same_line(0, 0)
    if widgets.icon_button(f"{name}:remove", "xmark", translate("editor-remove")):
        editor.edit_list(translate("editor-remove"), "rules", (*table[:index], *table[index + 1 :]))
        editor.selected = "", 0


def _draw_choice(editor: "SignalEditor") -> None:
    types = editor.workshop.mods.signal_types
    options = {"": translate("signal-no-type")} | {key: key for key in types}
    chosen = fields.combo("rules.type", editor.type_id, options, width=240)
    if chosen != editor.type_id:
        editor.type_id, editor.by_hand = chosen, None
    imgui.same_line()
    if widgets.button("rules.edit", translate("signal-edit-type"), "pen", enabled=chosen in types):
        editor.shell.later(lambda: editor.shell.files.open(types.files[chosen]))
    imgui.same_line()
    if widgets.button("rules.new", translate("command-new-type"), "plus"):
        editor.shell.later(editor.new_type)
