"""The sections that list items: track areas, the interlocking and the marker layers."""

from collections import Counter
from functools import partial
from typing import TYPE_CHECKING, Any, Final

from imgui_bundle import imgui

from railsim.content import LineSpec
from railsim.content.editing import Item
from railsim.editor_ui import fields, spell_number, theme, widgets
from railsim.editor_ui.wording import choice_label
from railsim.i18n import translate
from railsim.route_editor import naming
from railsim.route_editor.sketch import ink_of
from railsim.sim_core.signalling import RouteSpec

if TYPE_CHECKING:
    from railsim.route_editor.editor import RouteEditor

_MOST_ROWS: Final = 8
_INTERLOCKING: Final = ("signals", "sections", "routes", "yards")


def _detail(line: LineSpec, item: Item) -> str:
    thing: Any = item.of(line)
    if item.items == "sections":
        return translate("route-edge-count", count=len(thing.edges))
    if item.items == "areas":
        return f"{spell_number(sum(span.to - span.from_ for span in thing.spans), 0)} m"
    return choice_label(thing.kind) if hasattr(thing, "kind") else ""


def draw_items(editor: "RouteEditor", items: str) -> None:
    """A click selects an item and flies there."""
    session, line = editor.session, editor.session.line
    count, height = len(getattr(line, items)), imgui.get_frame_height() + 1
    if not count:
        widgets.empty_state(naming.ICONS[items], translate(f"route-empty-{items}"))
        return
    imgui.begin_child(f"list.{items}", (0, min(count, _MOST_ROWS) * height + 2))
    clipper = imgui.ListClipper()
    clipper.begin(count, height)
    while clipper.step():
        for number in range(clipper.display_start, clipper.display_end):
            item = Item(items, number)
            shown = Item("devices", item.of(line).device) if items == "signals" else item
            shown = shown if shown.number < len(getattr(line, shown.items)) else item
            ink = ink_of(item.of(line).color) if items == "areas" else theme.MUTED
            label, is_chosen = naming.name_of(line, item), shown == session.selected
            if widgets.item(
                f"{items}.{number}",
                label,
                is_chosen,
                naming.ICONS[items],
                detail=_detail(line, item),
                ink=ink,
            ):
                session.selection = (shown,)
                editor.fly_to([item])
                editor.show_section("selection")
    imgui.end_child()


def draw_areas(editor: "RouteEditor") -> None:
    draw_items(editor, "areas")


def draw_interlocking(editor: "RouteEditor") -> None:
    session, scratch = editor.session, editor.shell.gui.scratch
    line = session.line
    labels = {
        key: f"{translate(f'route-list-{key}')} {len(getattr(line, key))}" for key in _INTERLOCKING
    }
    with widgets.lettered(theme.SMALL_SIZE):
        shown = scratch["interlocking"] = widgets.chips(
            "interlocking", scratch.get("interlocking", "signals"), labels
        )
    draw_items(editor, shown)
    if widgets.button(
        "interlocking.derive",
        translate("route-derive"),
        "route",
        enabled=bool(line.signals),
        tip=translate("route-derive-help"),
    ):
        editor.attempt(editor.bench.derive_routes)
    if shown == "routes":
        imgui.same_line()
        if widgets.button(
            "interlocking.add", translate("editor-add"), "plus", enabled=bool(line.signals)
        ):
            session.add("editor-add", "routes", RouteSpec(0, len(line.signals) - 1))
            editor.show_section("selection")


def draw_layers(editor: "RouteEditor") -> None:
    session, markers = editor.session, editor.session.line.markers
    if not markers:
        widgets.empty_state("location-dot", translate("route-empty-markers"))
    for layer, count in sorted(Counter(marker.layer for marker in markers).items()):
        is_shown = layer not in session.hidden_layers
        if fields.checkbox(f"layer.{layer}", is_shown, beside=f"{layer}  ({count})") != is_shown:
            session.hidden_layers ^= {layer}
        widgets.align_right(imgui.get_frame_height())
        if widgets.icon_button(f"layer.{layer}:remove", "trash", translate("route-delete")):
            gone = [Item("markers", n) for n, marker in enumerate(markers) if marker.layer == layer]
            editor.shell.later(partial(session.delete, gone))
