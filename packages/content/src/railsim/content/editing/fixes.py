"""What an editor checks beyond the rule check, and the one-click remedy for each finding."""

from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass, field
from itertools import count
from typing import Any, Final, NamedTuple

from msgspec.structs import replace

from railsim.content.diagnostics import Finding, KeyPath, PathError, nearest
from railsim.content.editing import signalling
from railsim.content.editing.fitting import PROFILES, with_each, with_item, with_more
from railsim.content.editing.gradients import set_areas
from railsim.content.editing.landscape import inside_envelope
from railsim.content.editing.places import EditError, joint_gaps, length_of, network_of
from railsim.content.editing.removal import Item, delete
from railsim.content.editing.topology import bent_to_meet
from railsim.content.editing.ways import signal_position
from railsim.content.line import DEFAULT_SUPPLY, compile_line
from railsim.content.line_spec import LineSpec
from railsim.content.scenery import LatLon
from railsim.content.scenery_check import CROPS
from railsim.i18n import translate
from railsim.sim_core.signalling import Addons, YardKind
from railsim.track_model import SUPPLY_IDS, DeviceKind, LineConductorPayload, TrackPosition

# Files that continue one edge from another have kinks of some hundredths of a degree.
_WORST_STEP: Final = 0.05
_WORST_KINK_DEG: Final = 0.5
_USUAL_TRACK: Final = "builtin:hauptbahn"


@dataclass(frozen=True)
class KnownIds:
    """What the loaded mods offer."""

    track_types: Collection[str] = field(default_factory=tuple)
    objects: Collection[str] = field(default_factory=tuple)
    signal_types: Collection[str] = field(default_factory=tuple)
    signal_models: Collection[str] = field(default_factory=tuple)


class Fix(NamedTuple):
    """`apply` gives the mended line, or raises `EditError`."""

    label: str
    apply: Callable[[], LineSpec]


def check_track(line: LineSpec) -> Iterator[Finding]:
    """Why the line does not compile; or else its steps and kinks, and signals with no route."""
    if not line.edges:
        return
    try:
        compile_line(line, remember=True)
    except PathError as error:
        yield Finding("CompileError", error.path, error.message)
        return
    worst = {
        node: f"its tracks are {step:.2f} m and {kink:.1f}° apart"
        for node, step, kink in joint_gaps(line)
        if step > _WORST_STEP or kink > _WORST_KINK_DEG
    }
    yield from (Finding("TrackGap", ("nodes", node), text) for node, text in worst.items())
    for signal in signalling.signals_lacking_routes(line):
        yield Finding("RouteMissing", ("signals", signal), "a switch lies behind it, but no route")


def fix_for(line: LineSpec, finding: Finding, known: KnownIds | None = None) -> Fix | None:
    """The remedy for a finding of `check_line` or `check_track`, if there is an obvious one."""
    known, kind, path = known or KnownIds(), finding.kind, finding.path
    items = str(path[0]) if path else ""
    index = path[1] if len(path) > 1 and isinstance(path[1], int) else 0

    def change(label: str, **values: object) -> Fix:
        changed = replace(getattr(line, items)[index], **values)
        return Fix(label, lambda: with_item(line, items, index, changed))

    removal = Fix(translate("fix-delete"), lambda: _without(line, Item(items, index)))
    match kind:
        case "DistantWithout1000Hz" | "MainWithout2000Hz":
            return Fix(translate("fix-magnets"), lambda: signalling.with_magnets(line, index))
        case "DistantWithoutNext":
            linked = signalling.with_next_signal(line, index)
            return Fix(translate("fix-link"), lambda: linked) if linked != line else removal
        case "SignalDesignationMissing":
            name = signalling.free_designation(line, line.signals[index].kind)
            return change(translate("fix-name", name=name), designation=name)
        case "SignalInterlockingMissing":
            name = signalling.box_near(line, signal_position(line, index))
            return change(translate("fix-name", name=name), interlocking=name)
        case "SignalAddonsInvalid":
            return change(translate("fix-addons"), addons=Addons())
        case "RouteMissing":
            return Fix(translate("fix-routes"), lambda: signalling.derive_routes(line))
        case "FlankGuardInvalid":
            flank = line.routes[index].flank
            kept = tuple(guard for number, guard in enumerate(flank) if number != path[3])
            return change(translate("fix-delete"), flank=kept)
        case "DuplicateYardName":
            taken = {yard.name for yard in line.yards}
            names = (f"{line.yards[index].name} {number}" for number in count(2))
            name = next(name for name in names if name not in taken)
            return change(translate("fix-name", name=name), name=name)
        case "PortalNotAtTheEdge":
            return change(translate("fix-stabling"), kind=YardKind.Stabling)
        case "ElectrificationUnstated":
            label = translate("fix-use", name=DEFAULT_SUPPLY)
            return Fix(label, lambda: replace(line, electrification=DEFAULT_SUPPLY))
        case "MissingTrackType":
            steps = line.edges[index].track_type or ((0.0, "default"),)
            steps = tuple((s, _USUAL_TRACK if name == "default" else name) for s, name in steps)
            return change(translate("fix-use", name=_USUAL_TRACK), track_type=steps)
        case "LzbTypeWithoutConductor":
            cable = LineConductorPayload(length_of(line, index), end=True)
            device = signalling.device_at(DeviceKind.LineConductor, TrackPosition(index, 0), cable)
            return Fix(translate("fix-conductor"), lambda: with_more(line, devices=[device]))
        case "AreaOffTrack":
            spans = line.areas[index].spans
            on_track = tuple(span for number, span in enumerate(spans) if number != path[3])
            return change(translate("fix-delete"), spans=on_track)
        case "TrackGap":
            return Fix(translate("fix-gap"), lambda: _closed(line, index))
        case "OutsideEnvelope":
            return Fix(translate("fix-envelope"), lambda: _with_wider_envelope(line, items))
        case _ if kind.endswith("OffEdge"):
            item = getattr(line, items)[index]
            if item.edge >= len(line.edges):
                return removal
            s = min(max(item.s, 0.0), length_of(line, item.edge))
            return change(translate("fix-onto-track"), s=s)
        case _ if kind.endswith(("TooShort", "TooSmall", "Invalid", "Mismatch", "WithoutEffect")):
            return removal
    ids = {
        "UnknownTrackType": known.track_types,
        "AreaUnknownTrackType": known.track_types,
        "UnknownSignalType": known.signal_types,
        "UnknownSignalModel": known.signal_models,
        "UnknownObject": known.objects,
        "UnknownSupply": SUPPLY_IDS,
        "FieldUnknownCrop": CROPS,
    }.get(kind)
    if ids and (found := nearest(wrong := _id_at(line, path), ids, cutoff=0.4)):
        return Fix(
            translate("fix-use", name=found[0]), lambda: _renamed(line, path, wrong, found[0])
        )
    return None


def _without(line: LineSpec, item: Item) -> LineSpec:
    if item.items == "areas":
        return set_areas(line, [area for n, area in enumerate(line.areas) if n != item.number])
    return delete(line, [item])


def _id_at(line: LineSpec, path: KeyPath) -> str:
    value: Any = line
    for key in path:
        value = value[key] if isinstance(key, int) else getattr(value, key)
    return str(value[1] if isinstance(value, tuple) else value)


def _renamed(line: LineSpec, path: KeyPath, wrong: str, right: str) -> LineSpec:
    """In the whole list, since a finding names only the first use of an unknown id."""
    if len(path) == 1:
        return replace(line, **{str(path[0]): right})
    items, key = str(path[0]), str(path[2])

    def renamed(item: Any) -> Any:
        value = getattr(item, key)
        if items == "edges" and key in PROFILES:
            return replace(item, **{key: tuple((s, right if v == wrong else v) for s, v in value)})
        return replace(item, **{key: right}) if value == wrong else item

    return with_each(line, items, renamed)


def _closed(line: LineSpec, node: int) -> LineSpec:
    for leg in range(1, len(network_of(line).nodes[node].ends)):
        ends = network_of(line).nodes[node].ends
        line, _ = bent_to_meet(line, ends[0], ends[leg])
    return line


def _with_wider_envelope(line: LineSpec, items: str) -> LineSpec:
    """The box about the envelope and all that lies outside it, with some ten metres to spare."""
    places = [
        place
        for item in getattr(line, items)
        for place in getattr(item, "polygon", None) or getattr(item, "points", None) or [item]
        if hasattr(place, "lat")
    ]
    places += line.envelope
    latitudes, longitudes = [place.lat for place in places], [place.lon for place in places]
    south, north = round(min(latitudes) - 2e-4, 7), round(max(latitudes) + 2e-4, 7)
    west, east = round(min(longitudes) - 3e-4, 7), round(max(longitudes) + 3e-4, 7)
    corners = ((south, west), (south, east), (north, east), (north, west))
    wider = replace(line, envelope=tuple(LatLon(*corner) for corner in corners))
    if not all(inside_envelope(wider, places)):
        raise EditError(translate("edit-outside-envelope"))
    return wider
