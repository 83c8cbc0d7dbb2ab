import math

import pytest
from msgspec.structs import replace

from railsim.content import (
    BUILTIN_FOLDER,
    Composition,
    LineSpec,
    check_line,
    compile_line,
    compose,
    dumps,
    load_spec,
    loads,
)
from railsim.content.composition import with_line_indices
from railsim.schema import InputError
from railsim.sim_core.operations import Scenario
from railsim.track_model import Joint, Supply, TrackPosition, TrackType

# The railway alone; its scenery is checked with the rest of the built-in content.
MUSTERBAHN = replace(
    load_spec(BUILTIN_FOLDER / "lines" / "musterbahn.ron", LineSpec),
    **dict.fromkeys(("terrain", "fields", "power_lines", "wind_turbines"), ()),
    **dict.fromkeys(("woods", "walk_paths", "walk_areas"), ()),
)
TRACK_TYPES = {"builtin:hauptbahn": TrackType(name="a"), "m:lzb": TrackType(name="b", lzb=True)}
STRAIGHT = "segments: [(len: 1000, k0: 0, dk: 0)]"
HERE = "Geo(point: (lat: 52, lon: 10, height: 100), heading_deg: 90)"
# Where 2000 m straight east of that ends, from the format's own worked example.
THERE = "Geo(point: (lat: 51.999996401, lon: 10.029120734, height: 99.999), heading_deg: 90)"


def changed(keys, base=MUSTERBAHN):
    """The line with some of its keys replaced by RON text."""
    filler = "".join(f"{key}: []," for key in ("nodes", "edges") if f"{key}:" not in keys)
    given = loads(f'(name: "", {filler} {keys})', LineSpec)
    blank = LineSpec(name="", nodes=(), edges=())
    names = (key for key in given.__struct_fields__ if getattr(given, key) != getattr(blank, key))
    return replace(base, **{key: getattr(given, key) for key in names})


def test_the_musterbahn_is_as_described_and_without_findings():
    network = compile_line(MUSTERBAHN).network
    assert [edge.length for edge in network.edges] == [3000, 1000, 3000]
    before, after = (network.edges[1].pose(s).forward for s in (0, 1000))
    assert math.acos(before @ after) == pytest.approx(800 / 1200, abs=1e-3)
    assert network.devices[6].payload.name == "Musterstadt"
    assert check_line(MUSTERBAHN, track_types=TRACK_TYPES) == []


def test_a_line_that_says_nothing_about_a_wire_gets_one_and_any_other_does_not():
    silent = replace(MUSTERBAHN, electrification="")
    wired_edge = replace(silent.edges[0], electrification=((0.0, "dc-3kv"),))
    partly = replace(silent, edges=(wired_edge, *silent.edges[1:]))
    supplies = [compile_line(line).network.edges[2].piece_at(0).supply for line in (silent, partly)]
    assert supplies == [Supply.Ac15kv, Supply.None_]
    assert [found.kind for found in check_line(silent, track_types=TRACK_TYPES)] == [
        "ElectrificationUnstated"
    ]


def test_an_unreadable_payload_never_fails_the_line():
    broken = replace(MUSTERBAHN.devices[1], payload="(frequency: ")
    line = compile_line(replace(MUSTERBAHN, devices=(broken,) * 3))
    assert line.network.devices[0].payload is None


SQUARE = "[(lat: 52, lon: 10), (lat: 52.001, lon: 10), (lat: 52.001, lon: 10.001), (lat: 52, lon: 10.001)]"  # noqa: E501
NEXT_DOOR = SQUARE.replace("lon: 10)", "lon: 10.002)")
SCENERY = f"""
    objects: [(object: "m:o", edge: 0, s: 5, snap_to_terrain: true)],
    buildings: [(edge: 0, s: 9, spec: (floors: 99, roof_style: Hip, seed: 18446744073709551615))],
    trees: [(lat: 52, lon: 10, scale: 2)], markers: [(layer: "a", lat: 52, lon: 10)],
    fields: [(polygon: {SQUARE}, crop: "maize", year: 2026)], field_sources: [(land: "NW")],
    roads: [(points: {SQUARE}, center_line: None, surface: Gravel)],
    waters: [(polygon: {SQUARE}, holes: [[]])], walk_paths: [(points: {SQUARE})],
    walk_areas: [(polygon: {SQUARE})], heights: [(path: "m:heights/a", zone: 32)],
    power_lines: [(points: [(lat: 52, lon: 10, tension: true)], height: 40,
                   arms: [(at: 30, half_width: 8, conductors: 2)])],
    wind_turbines: [(lat: 52, lon: 10, hub_height: 95, rotor_diameter: 80)],
    terrain: [(lat: 52, lon: 10, radius: 9, edit: Raise(-2)), (lat: 52, lon: 10, radius: 9, edit: Level(140))],
"""  # noqa: E501


def test_every_scenery_list_is_read_and_written_back():
    line = changed(SCENERY)
    assert line.buildings[0].spec.seed == 2**64 - 1
    assert loads(dumps(line), LineSpec) == line
    assert check_line(line, track_types=TRACK_TYPES, objects={"m:o"}) == []


def signal(keys):
    return f'signals: [(designation: "A", interlocking: "B", {keys})]'


def edge(keys=""):
    return f"edges: [(from: 0, to: 1, start: {HERE}, {STRAIGHT}, {keys})]"


def field(polygon, crop="maize"):
    return f'(polygon: {polygon}, crop: "{crop}")'


FINDINGS = [
    ("DeviceOffEdge", "devices: [(kind: StopBoard, edge: 1, s: 1001)]", ("devices", 0)),
    ("ObjectOffEdge", 'objects: [(object: "m:o", edge: 3, s: 0)]', ("objects", 0)),
    ("BuildingOffEdge", "buildings: [(edge: 0, s: 0), (edge: 0, s: -1)]", ("buildings", 1)),
    ("YardOffEdge", 'yards: [(name: "a", edge: 7, s: 1, kind: Portal)]', ("yards", 0)),
    ("MagnetPayloadInvalid", "devices: [(kind: Magnet, edge: 0, s: 1)]", ("devices", 0, "payload")),
    (
        "MagnetPayloadInvalid",
        'devices: [(kind: Magnet, edge: 0, s: 1, payload: "(frequency: Hz500, signal: 2)")]',
        ("devices", 0, "payload"),
    ),
    (
        "BlockMarkerPayloadInvalid",
        'devices: [(kind: BlockMarker, edge: 0, s: 1, payload: "(section: 3)")]',
        ("devices", 0, "payload"),
    ),
    ("PayloadInvalid", "devices: [(kind: Platform, edge: 0, s: 1)]", ("devices", 0, "payload")),
    ("DistantWithout1000Hz", "devices: [(kind: Signal, edge: 0, s: 1)]", ("signals", 0)),
    ("MainWithout2000Hz", signal("kind: Combined, device: 0"), ("signals", 0)),
    ("DistantWithoutNext", signal("kind: Distant, device: 0"), ("signals", 0)),
    ("SignalDeviceMismatch", signal("kind: Shunting, device: 1"), ("signals", 0)),
    ("SignalDeviceMismatch", signal("kind: Shunting, device: 99"), ("signals", 0)),
    ("SignalDesignationMissing", "signals: [(kind: Shunting, device: 0)]", ("signals", 0)),
    ("SignalInterlockingMissing", "signals: [(kind: Shunting, device: 0)]", ("signals", 0)),
    (
        "SignalAddonsInvalid",
        signal("kind: Distant, device: 0, addons: (zs7: true)"),
        ("signals", 0, "addons"),
    ),
    (
        "UnknownSignalType",
        signal('kind: Main, device: 0, signal_type: "m:x"'),
        ("signals", 0, "signal_type"),
    ),
    ("UnknownSignalModel", signal('kind: Main, device: 0, model: "m:x"'), ("signals", 0, "model")),
    *(
        (
            "FlankGuardInvalid",
            f"routes: [(entry: 1, exit: 1, flank: [Signal(1), {guard}])]",
            ("routes", 0, "flank", 1),
        )
        for guard in ("Switch(1, Straight)", "Signal(0)", "Signal(2)")
    ),
    ("BoundaryInvalid", 'boundaries: [(name: "a", node: 1)]', ("boundaries", 0)),
    ("MissingTrackType", edge(), ("edges", 0)),
    ("UnknownTrackType", edge('track_type: [(0, "m:x")]'), ("edges", 0, "track_type", 0)),
    ("UnknownSupply", 'electrification: "ac-16kv"', ("electrification",)),
    ("AreaUnknownTrackType", 'areas: [(name: "", track_type: "m:x")]', ("areas", 0, "track_type")),
    ("UnknownObject", 'trees: [(lat: 52, lon: 10, object: "m:x")]', ("trees", 0, "object")),
    (
        "LzbTypeWithoutConductor",
        edge('track_type: [(0, "m:lzb")]') + ", devices: [(kind: StopBoard, edge: 0, s: 1)]",
        ("edges", 0, "track_type"),
    ),
    *(
        (
            "AreaOffTrack",
            f'areas: [(name: "", speed: 9, spans: [{span}])]',
            ("areas", 0, "spans", 0),
        )
        for span in (
            "(edge: 9, from: 0, to: 1)",
            "(edge: 1, from: 1000, to: 1100)",
            "(edge: 1, from: -5, to: 0)",
            "(edge: 1, from: 5, to: 5)",
        )
    ),
    ("AreaWithoutEffect", 'areas: [(name: "", speed: 9)]', ("areas", 0)),
    ("AreaWithoutEffect", 'areas: [(name: "", spans: [(edge: 0, from: 0, to: 9)])]', ("areas", 0)),
    (
        "DuplicateYardName",
        'yards: [(name: "a", edge: 0, s: 1), (name: "a", edge: 0, s: 2)]',
        ("yards", 1),
    ),
    ("PortalNotAtTheEdge", 'yards: [(name: "a", edge: 2, s: 1, kind: Portal)]', ("yards", 0)),
    ("WalkPathTooShort", "walk_paths: [(points: [])]", ("walk_paths", 0, "points")),
    ("RoadTooShort", "roads: [(points: [(lat: 1, lon: 1)])]", ("roads", 0, "points")),
    (
        "PointFarAway",
        "roads: [(points: [(lat: 52, lon: 10), (lat: 52.1, lon: 10), (lat: 10, lon: 52)])]",
        ("roads", 0, "points", 2),
    ),
    ("WalkAreaTooSmall", "walk_areas: [(polygon: [])]", ("walk_areas", 0, "polygon")),
    ("FieldTooSmall", f"fields: [{field('[]')}]", ("fields", 0, "polygon")),
    ("FieldUnknownCrop", f"fields: [{field(SQUARE, 'mais')}]", ("fields", 0, "crop")),
    (
        "FieldsOverlap",
        f"fields: [{field(SQUARE)}, {field(NEXT_DOOR)}, {field(SQUARE)}]",
        ("fields", 2),
    ),
    (
        "EnvelopeSelfIntersects",
        "envelope: [(lat: 0, lon: 0), (lat: 1, lon: 1), (lat: 0, lon: 1), (lat: 1, lon: 0)]",
        ("envelope",),
    ),
    (
        "OutsideEnvelope",
        f"envelope: {SQUARE}, trees: [(lat: 51.999995, lon: 10), (lat: 51.99998, lon: 10)]",
        ("trees", 1),
    ),
]


@pytest.mark.parametrize(("kind", "keys", "path"), FINDINGS, ids=[row[0] for row in FINDINGS])
def test_a_finding_points_at_its_item_and_no_other(kind, keys, path):
    findings = check_line(changed(keys), track_types=TRACK_TYPES, objects={"m:o"})
    found = [finding.path for finding in findings if finding.kind == kind]
    assert found == [path]


def module(start, boundaries):
    """2 km with a turnout to a stub halfway, and one of everything that holds an index."""
    return compile_line(
        loads(
            f"""(name: "m", nodes: [
                Buffer, Switch(root: (0, true), straight: (1, false), diverging: (2, false)),
                Buffer, Buffer],
            edges: [
                (from: 0, to: 1, start: {start}, {STRAIGHT}),
                (from: 1, to: 2, start: Continue(edge: 0), {STRAIGHT}),
                (from: 1, to: 3, start: Continue(edge: 0),
                 segments: [(len: 99, k0: 0.002, dk: 0)])],
            devices: [
                (kind: Signal, edge: 0, s: 900, payload: "(signal: Some(0))"),
                (kind: Magnet, edge: 0, s: 900, payload: "(frequency: Hz2000, signal: Some(0))"),
                (kind: BlockMarker, edge: 1, s: 0, payload: "(section: 1)")],
            areas: [(name: "slow", speed: 30, spans: [(edge: 2, from: 0, to: 99)])],
            sections: [(edges: [0]), (edges: [1, 2])],
            signals: [(kind: Main, device: 0, guarded: [1], next: 0)],
            routes: [(entry: 0, exit: 0, switches: [(1, Diverging)], sections: [1], overlap: [0],
                      flank: [Switch(1, Diverging), Signal(0)])],
            yards: [(name: "stub", edge: 2, s: 90)], boundaries: [{boundaries}], {SCENERY})""",
            LineSpec,
        )
    )


EAST_END, WEST_END = '(name: "east", node: 2)', '(name: "west", node: 0)'
MODULES = {"m:a": module(HERE, EAST_END), "m:b": module(THERE, WEST_END)}


def composed(keys="", modules=MODULES, listed='"m:a", "m:b"'):
    return compose(loads(f'(name: "c", modules: [{listed}], {keys})', Composition), modules)


def test_composing_shifts_every_index():
    result = composed('signal_links: [(("m:a", 0), ("m:b", 0))]')
    line, spec = compile_line(result.spec), result.spec
    assert result.offsets["m:b"] == (4, 3, 3, 2, 1, 1)
    assert (spec.nodes[5].root, spec.nodes[5].diverging) == ((3, True), (5, False))
    assert (spec.edges[5].start.edge, spec.edges[5].to) == (3, 7)
    payloads = [device.payload for device in line.network.devices[3:]]
    assert (payloads[0].signal, payloads[1].signal, payloads[2].section) == (1, 1, 3)
    assert spec.sections[3].edges == (4, 5)
    assert [(s.device, s.guarded, s.next) for s in spec.signals] == [(0, (1,), 1), (3, (3,), 1)]
    assert dumps(spec.routes[1], one_line=True) == (
        "(entry: 1, exit: 1, switches: [(5, Diverging)], sections: [3], overlap: [2], "
        "flank: [Switch(5, Diverging), Signal(1)])"
    )
    assert [spec.yards[1].edge, spec.objects[1].edge, spec.buildings[1].edge] == [5, 3, 3]
    assert line.network.edges[5].piece_at(50).speed_limit == pytest.approx(30 / 3.6)
    assert (len(spec.fields), len(spec.roads), len(spec.heights)) == (2, 2, 1)


def test_boundaries_at_one_place_snap_together():
    result = composed()
    assert (result.spec.nodes[2], result.spec.boundaries, result.notes) == (Joint(), (), ())
    network = compile_line(result.spec).network
    assert network.advance(TrackPosition(0, 0.0), 2100, {}) == TrackPosition(3, 100.0, 1)


def test_boundaries_apart_stay_open_unless_they_are_connected_by_name():
    apart = MODULES | {"m:b": module(THERE.replace("51.999996", "52.000020"), WEST_END)}
    assert [note.kind for note in composed(modules=apart).notes] == ["BoundaryOpen"] * 2
    joined = composed('connections: [(("m:b", "west"), ("m:a", "east"))]', apart).spec
    assert (joined.nodes[4], joined.edges[1].to) == (Joint(), 4)


@pytest.mark.parametrize(
    ("listed", "keys", "message"),
    [
        ("", "", "at least one module"),
        ('"m:a", "m:a"', "", r"modules\[1\]: `m:a` is listed twice"),
        ('"m:c"', "", "no line `m:c`"),
        ('"m:a"', 'connections: [(("m:a", "est"), ("m:a", "east"))]', "did you mean `east`"),
        ('"m:a"', 'connections: [(("m:a", "east"), ("m:a", "east"))]', "already joined"),
        ('"m:a"', 'signal_links: [(("m:a", 0), ("m:b", 0))]', "not one of the modules"),
        ('"m:a"', 'signal_links: [(("m:a", 1), ("m:a", 0))]', "has no signal 1"),
    ],
)
def test_a_composition_that_does_not_fit_is_refused(listed, keys, message):
    with pytest.raises(InputError, match=message):
        composed(keys, listed=listed)


def test_the_innermost_module_key_shifts_a_scenarios_indices_once():
    line = compile_line(composed().spec)
    line = type(line)(line.spec, line.railway, modules=composed().offsets)
    text = """(name: "", module: "m:b",
        consists: [(vehicles: [(vehicle: "v")], at: At(edge: {0}, s: 1), shunt: (moves: [
            DrawUp(At(edge: {1}, s: 1)), SetBack(At(edge: 1, s: 1, module: "m:a"))]))],
        events: [
            (name: "", trigger: Any([SignalStop(signal: {2}, stop: true), ForcedBrake(train: 1)]),
             actions: [SetSwitch(node: {3}, position: Straight), RequestRoute({2})]),
            (name: "", module: "m:x", trigger: TrainPast(train: 0, edge: 1, s: 1), actions: [])])"""
    unknown = []
    shifted = with_line_indices(loads(text.format(0, 2, 0, 1), Scenario), line, unknown)
    assert shifted == loads(text.format(3, 5, 1, 5), Scenario)
    assert unknown == ["m:x"]


def test_a_composition_credits_the_data_of_every_module_once():
    def credit_of(*credits):
        modules = {
            key: compile_line(replace(line.spec, credit=credit))
            for (key, line), credit in zip(MODULES.items(), credits, strict=True)
        }
        return composed(modules=modules).spec.credit

    assert credit_of("© A", "© B") == "© A; © B"
    assert credit_of("© A", "© A") == credit_of("", "© A") == "© A"
