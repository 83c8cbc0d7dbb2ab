"""All that the loaded mods offer to a builder, and the filters that narrow it."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any, Final, NamedTuple

from railsim.mod_runtime import Mods
from railsim.route_editor.tools.device import PlaceDevice
from railsim.route_editor.tools.lay import Lay
from railsim.route_editor.tools.scenery_object import PlaceObject
from railsim.route_editor.tools.tree import PlantTree, is_plant
from railsim.route_editor.workbench import Workbench
from railsim.sim_core.signalling import SignalKind
from railsim.track_model import DeviceKind

SHELVES: Final = {
    "objects": "cube",
    "signal_types": "traffic-light",
    "signal_models": "lightbulb",
    "track_types": "road",
}


class Offer(NamedTuple):
    shelf: str
    key: str
    name: str
    tags: tuple[str, ...]
    spec: Any

    @property
    def mod(self) -> str:
        return self.key.partition(":")[0]

    @property
    def system(self) -> str:
        return str(self.spec.system.name) if self.shelf == "signal_types" else ""


def offers(mods: Mods, shelf: str) -> list[Offer]:
    specs: Mapping[str, Any] = getattr(mods, shelf)
    return [
        Offer(
            shelf,
            key,
            getattr(spec, "name", "") or key.partition(":")[2],
            tuple(tag.strip().lower().replace(" ", "-") for tag in spec.tags),
            spec,
        )
        for key, spec in specs.items()
    ]


@dataclass
class Filters:
    """An empty one lets all through."""

    text: str = ""
    mod: str = ""
    tag: str = ""
    system: str = ""

    def narrow(self, among: Iterable[Offer]) -> list[Offer]:
        words = self.text.casefold().split()
        return [
            offer
            for offer in among
            if all(
                word in " ".join((offer.name, offer.key, *offer.tags)).casefold() for word in words
            )
            and self.mod in ("", offer.mod)
            and self.tag in ("", *offer.tags)
            and self.system in ("", offer.system)
        ]


def arm(bench: Workbench, offer: Offer) -> None:
    """Take the tool that places it."""
    match offer.shelf:
        case "objects" if is_plant(offer.tags):
            bench.arm(PlantTree).set(object=offer.key)
        case "objects":
            bench.arm(PlaceObject).set(object=offer.key)
        case "signal_types":
            shows = [rule.show for rule in offer.spec.rules]
            is_main, is_distant = (
                any(getattr(each, key) is not None for each in shows) for key in ("main", "distant")
            )
            kinds = (SignalKind.Shunting, SignalKind.Distant, SignalKind.Main, SignalKind.Combined)
            # A type brings its own model, so one that was picked before is dropped.
            bench.arm(PlaceDevice).set(
                kind=DeviceKind.Signal,
                signal_type=offer.key,
                model="",
                system=offer.spec.system,
                signal_kind=kinds[2 * is_main + is_distant],
            )
        case "signal_models":
            bench.arm(PlaceDevice).set(kind=DeviceKind.Signal, model=offer.key)
        case "track_types":
            bench.arm(Lay).set(track_type=offer.key)
