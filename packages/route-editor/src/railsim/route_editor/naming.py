"""What items are called in lists and headings."""

from typing import Any, Final

from railsim.content import LineSpec
from railsim.content.editing import Item
from railsim.content.line import read_payload
from railsim.editor_ui.wording import choice_label
from railsim.i18n import translate
from railsim.track_model import DeviceKind, MagnetPayload, Other, PlatformPayload

ICONS: Final = {
    "nodes": "circle-dot", "edges": "road", "devices": "microchip",
    "areas": "highlighter", "sections": "grip-lines", "signals": "traffic-light",
    "routes": "route", "yards": "warehouse", "boundaries": "link",
    "objects": "cube", "buildings": "house", "structures": "bridge",
    "trees": "tree", "woods": "leaf", "markers": "location-dot",
    "fields": "wheat-awn", "roads": "car-side", "waters": "water",
    "walk_paths": "person-walking", "walk_areas": "people-group", "power_lines": "bolt",
    "wind_turbines": "fan", "terrain": "mountain", "envelope": "vector-square",
}  # fmt: skip


def signal_name(line: LineSpec, index: int) -> str:
    return (line.signals[index].designation if index < len(line.signals) else "") or f"#{index}"


def signal_on(line: LineSpec, device: int) -> int | None:
    return next((n for n, signal in enumerate(line.signals) if signal.device == device), None)


def kind_of(line: LineSpec, item: Item) -> str:
    thing: Any = item.of(line)
    if item.items == "nodes":
        return choice_label(type(thing))
    if item.items in ("devices", "yards", "structures"):
        return thing.kind.name if isinstance(thing.kind, Other) else choice_label(thing.kind)
    return translate(f"route-item-{item.items}")


def name_of(line: LineSpec, item: Item) -> str:
    """Its own name if it has one, and else its index."""
    thing: Any = item.of(line)
    if item.items == "routes":
        goal = (
            translate("route-buffer-stop")
            if thing.exit == thing.entry
            else signal_name(line, thing.exit)
        )
        return f"{signal_name(line, thing.entry)} → {goal}"
    if item.items == "devices":
        match read_payload(thing)[0]:
            case PlatformPayload(name=name) if name:
                return name
            case MagnetPayload(frequency=frequency):
                return f"{frequency.name[2:]} Hz"
        if thing.kind == DeviceKind.Signal and (signal := signal_on(line, item.number)) is not None:
            return signal_name(line, signal)
    names = (getattr(thing, key, "") for key in ("designation", "name", "label", "object"))
    return next(filter(None, names), f"#{item.number}")


def title_of(line: LineSpec, item: Item) -> str:
    kind, name = kind_of(line, item), name_of(line, item)
    return name if name.startswith(f"{kind} ") else f"{kind} {name}"
