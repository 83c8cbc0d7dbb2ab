"""The fields of whatever is selected."""

from collections import Counter
from collections.abc import Callable, Sequence
from functools import partial
from typing import TYPE_CHECKING, Any, Final

from imgui_bundle import imgui
from msgspec.structs import replace

from railsim.content import dumps, editing
from railsim.content.editing import Item
from railsim.content.line import read_payload
from railsim.content.scenery_check import CROPS
from railsim.editor_ui import Entry, Form, fields, spell_number, theme, widgets
from railsim.i18n import translate
from railsim.route_editor import naming
from railsim.route_editor.panels import track_form
from railsim.route_editor.panels.references import References
from railsim.route_editor.tools.tree import stands_of
from railsim.track_model import SUPPLY_IDS, Switch

if TYPE_CHECKING:
    from railsim.route_editor.editor import RouteEditor

HIDDEN: Final = (
    *("polygon", "points", "holes", "spans", "payload", "Boundary.node", "SignalSpec.device"),
    *("Switch.root", "Switch.straight", "Switch.diverging", "edge", "Building.spec"),
)


def _colour(entry: Entry) -> Any:
    return fields.colour_field(entry.name, entry.value, entry.label)


def form_for(editor: "RouteEditor", name: str) -> Form:
    mods = editor.mods
    suggestions: dict[str, Sequence[str]] = {
        "object": list(mods.objects.files),
        "tension_object": list(mods.objects.files),
        "track_type": list(mods.track_types.files),
        "signal_type": list(mods.signal_types.files),
        "SignalSpec.model": list(mods.signal_models.files),
        "electrification": list(SUPPLY_IDS),
        "crop": CROPS,
    }
    if name == "woods":
        suggestions["stand"] = list(stands_of(mods))
    custom = {"color": _colour, "facade_color": _colour} | References(editor.session.line).fields()
    return Form(name, hide=HIDDEN, custom=custom, suggestions=suggestions)


def _show(editor: "RouteEditor", name: str, old: Any, store: Callable[[Any], None]) -> None:
    if (new := form_for(editor, name).show(old)) is not old:
        editor.attempt(partial(store, new))


def _show_item(editor: "RouteEditor", item: Item) -> None:
    session = editor.session

    def store(new: Any) -> None:
        line = editing.with_item(session.line, *item, new)
        if item.items == "areas":
            line = editing.set_areas(session.line, line.areas)
        session.edit_if_sound("route-change", line)

    _show(editor, item.items, item.of(session.line), store)


def _show_part(
    editor: "RouteEditor", item: Item, name: str, old: Any, change: Callable[[Any], Any]
) -> None:
    session = editor.session

    def store(new: Any) -> None:
        session.edit_if_sound("route-change", editing.with_item(session.line, *item, change(new)))

    _show(editor, name, old, store)


def _draw_device(editor: "RouteEditor", item: Item) -> None:
    session = editor.session
    if (signal := naming.signal_on(session.line, item.number)) is not None:
        _show_item(editor, Item("signals", signal))
        imgui.separator()
    device = item.of(session.line)
    payload, fault = read_payload(device)
    if payload is not None and signal is None:
        _show_part(
            editor,
            item,
            "payload",
            payload,
            lambda new: replace(device, payload=dumps(new, one_line=True)),
        )
    elif payload is None and (fault or device.payload):
        text = fields.text_field(
            "payload", device.payload, translate("route-payload"), help=fault, live=False
        )
        if text != device.payload:
            session.edit(
                "route-change",
                editing.with_item(session.line, *item, replace(device, payload=text)),
            )
    _show_item(editor, item)


def _draw_several(editor: "RouteEditor") -> None:
    for items, count in Counter(item.items for item in editor.session.selection).items():
        label = widgets.with_icon(naming.ICONS[items], translate(f"route-item-{items}"))
        fields.readout(f"selected.{items}", label, spell_number(count))


def draw(editor: "RouteEditor") -> None:
    session, item = editor.session, editor.session.selected
    if not session.selection:
        widgets.hint(translate("route-nothing-selected"), theme.FAINT)
        return
    several = translate("route-selected-count", count=len(session.selection))
    imgui.align_text_to_frame_padding()
    with widgets.lettered(strong=True):
        title = (
            widgets.with_icon(naming.ICONS[item.items], naming.title_of(session.line, item)[:30])
            if item
            else several
        )
        widgets.text(title, wrap=False)
    widgets.align_right(2 * imgui.get_frame_height() + 2)
    if widgets.icon_button("selection.frame", "expand", translate("route-frame")):
        editor.fly_to(session.selection)
    imgui.same_line(0, 2)
    if widgets.icon_button("selection.delete", "trash", translate("route-delete")):
        editor.shell.later(partial(editor.attempt, partial(session.delete, session.selection)))
    if item is None:
        _draw_several(editor)
    elif item.items == "edges":
        track_form.draw(editor, item.number, form_for(editor, "edges"))
    elif item.items == "devices":
        _draw_device(editor, item)
    elif item.items != "nodes" or isinstance(item.of(session.line), Switch):
        _show_item(editor, item)
    if item and item.items == "buildings":
        building = item.of(session.line)
        imgui.separator()
        height = building.spec.floors * building.spec.floor_height
        wanted = fields.number(
            "design.total_height",
            round(height, 2),
            translate("route-total-height"),
            track_form.METRES,
        )
        if wanted != round(height, 2):
            design = replace(
                building.spec, floor_height=round(wanted / max(building.spec.floors, 1), 3)
            )
            session.edit(
                "route-change",
                editing.with_item(session.line, *item, replace(building, spec=design)),
            )
        _show_part(
            editor,
            item,
            "design",
            item.of(session.line).spec,
            lambda new: replace(building, spec=new),
        )
