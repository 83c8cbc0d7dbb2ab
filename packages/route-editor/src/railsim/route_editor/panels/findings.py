"""The rule check's findings: a click flies to the item, and a button mends it."""

from collections import defaultdict
from functools import partial
from typing import TYPE_CHECKING, Final

from imgui_bundle import imgui

from railsim.content import Finding
from railsim.content.editing import Fix, Item
from railsim.editor_ui import theme, widgets
from railsim.i18n import message_ids, translate
from railsim.route_editor import naming
from railsim.route_editor.checking import item_of

if TYPE_CHECKING:
    from railsim.route_editor.editor import RouteEditor

_MOST_OF_A_KIND: Final = 12


def title_of(kind: str) -> str:
    return (
        translate(f"route-finding-{kind}") if f"route-finding-{kind}" in message_ids("en") else kind
    )


def _go_to(editor: "RouteEditor", item: Item) -> None:
    line = editor.session.line
    if item.items in naming.ICONS and item.number < len(getattr(line, item.items)):
        editor.fly_to([item])
        is_on_a_mast = item.items == "signals" and item.of(line).device < len(line.devices)
        editor.session.selection = (
            Item("devices", item.of(line).device) if is_on_a_mast else item,
        )


def _apply(editor: "RouteEditor", fix: Fix) -> None:
    if editor.checker.line is editor.session.line:
        editor.session.edit("route-fix", fix.apply())


def _apply_all(editor: "RouteEditor", kind: str) -> None:
    editor.session.edit("route-fix", editor.checker.with_all_fixed(editor.session.line, kind))


def draw(editor: "RouteEditor") -> None:
    checker, session = editor.checker, editor.session
    checker.update(session.line, 0.0, wait=not editor.is_live)
    if checker.line is None:
        return
    if not checker.findings:
        widgets.notice(translate("route-no-findings"), theme.GOOD, "circle-check")
    kinds: defaultdict[str, list[Finding]] = defaultdict(list)
    for finding in checker.findings:
        kinds[finding.kind].append(finding)
    spare = imgui.get_frame_height() + 2
    for kind, alike in kinds.items():
        ink = theme.ERROR if kind == "CompileError" else theme.WARNING
        widgets.notice(f"{title_of(kind)}  ({len(alike)})", ink)
        for number, finding in enumerate(alike[:_MOST_OF_A_KIND]):
            item, name = item_of(finding), f"finding.{kind}.{number}"
            is_known = item and item.items in naming.ICONS
            label = naming.title_of(checker.line, item) if item and is_known else checker.line.name
            icon = naming.ICONS[item.items] if item and is_known else "map"
            if widgets.item(name, label, False, icon, spare=spare) and item:
                _go_to(editor, item)
            widgets.tooltip(finding.message, title_of(kind))
            if fix := checker.fix(finding):
                imgui.same_line(0, 2)
                if widgets.icon_button(f"{name}:fix", "wand-magic-sparkles", fix.label):
                    editor.shell.later(partial(editor.attempt, partial(_apply, editor, fix)))
        if kind == "CompileError":
            widgets.hint(alike[0].message)
        if len(alike) > 1 and (fix := checker.fix(alike[0])):
            label = translate("route-fix-all", count=len(alike))
            if widgets.button(f"finding.{kind}:fix", label, "wand-magic-sparkles", tip=fix.label):
                editor.shell.later(partial(editor.attempt, partial(_apply_all, editor, kind)))
        widgets.space(10)
