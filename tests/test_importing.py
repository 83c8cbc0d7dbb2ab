"""The importers, on maps that are made here with known answers and on real ones."""

import gzip
import json
import math
import re
import shlex
import shutil
from itertools import pairwise
from pathlib import Path

import numpy as np
import pytest
import shapely
from pyproj import Proj

from railsim.content import compile_line
from railsim.content.elevation import Elevation, survey_sheets
from railsim.content.importer import import_line
from railsim.content.importer.command import line_main, module_main
from railsim.content.importer.osm import read_osm
from railsim.content.rule_check import check_line
from railsim.content.scenery import StructureKind
from railsim.mod_runtime import check_mods, load_mods
from railsim.sim_core.signalling import SignalKind
from railsim.track_model import EdgeEnd, Frequency, MagnetPayload, Supply
from railsim.world_coords import from_utm, to_geodetic

MAP = Proj(proj="tmerc", lat_0=51, lon_0=10, ellps="GRS80")
RAIL = {"railway": "rail"}


class Sketch:
    """A map in metres east + i·north."""

    def __init__(self, projection=MAP):
        self.nodes, self.ways, self._projection = {}, [], projection

    def node(self, point, **tags):
        longitude, latitude = self._projection(point.real, point.imag, inverse=True)
        fresh = {
            "type": "node",
            "id": len(self.nodes) + 1,
            "lat": latitude,
            "lon": longitude,
            "tags": {},
        }
        node = self.nodes.setdefault(complex(point), fresh)
        node["tags"] |= tags
        return node["id"]

    def way(self, points, tags=RAIL):
        nodes = [self.node(complex(point)) for point in points]
        self.ways.append({"type": "way", "id": len(self.ways) + 1, "nodes": nodes, "tags": tags})
        return self

    def signal(self, point, role, system, direction="forward", ref=""):
        tags = {f"railway:signal:{role}": f"DE-ESO:{system}", "railway:signal:direction": direction}
        self.node(complex(point), railway="signal", ref=ref, **tags)

    def write(self, path):
        path.write_text(json.dumps({"elements": [*self.nodes.values(), *self.ways]}))
        return path

    def xml(self):
        def tags(item):
            return "".join(f'<tag k="{key}" v="{value}"/>' for key, value in item["tags"].items())

        nodes = [
            f'<node id="{n["id"]}" lat="{n["lat"]:.7f}" lon="{n["lon"]:.7f}">{tags(n)}</node>'
            for n in self.nodes.values()
        ]
        ways = [
            f'<way id="{w["id"]}">'
            + "".join(f'<nd ref="{n}"/>' for n in w["nodes"])
            + f"{tags(w)}</way>"
            for w in self.ways
        ]
        return f'<osm version="0.6">{"".join(nodes + ways)}</osm>'


def east(start, end):
    return np.arange(start, end + (1 if end > start else -1), 50 if end > start else -50) + 0j


def network_of(imported):
    return compile_line(imported.spec).network


def piece_at(network, distance):
    for edge in network.edges:
        if distance < edge.length:
            return edge.piece_at(distance)
        distance -= edge.length
    raise AssertionError("beyond the line")


def traced(network, projection=MAP):
    positions = [
        edge.poses(np.linspace(0, edge.length, int(edge.length / 5) + 2)).position
        for edge in network.edges
    ]
    latitudes, longitudes, heights = to_geodetic(np.concatenate(positions))
    return np.column_stack(projection(longitudes, latitudes)), heights - 46


def worst_joint(network):
    """The largest gap in m and bend in degrees between two edges that a train runs over."""
    gap = bend = 0.0
    for index, edge in enumerate(network.edges):
        for at_end in (False, True):
            leaving = edge.pose(edge.length) if at_end else edge.pose(0).reversed()
            for entered, _ in network.branches(EdgeEnd(index, at_end)):
                entering = network.pose(network.entering(entered))
                gap = max(gap, np.linalg.norm(leaving.position - entering.position))
                bend = max(bend, math.degrees(abs(leaving.forward @ entering.right)))
    return gap, bend


def curved(radii, *, spacing=15, noise=0.0, seed=0):
    """Points of a line for 100 km/h with the usual cant and ramps, and the middles of its arcs."""
    stations, curvatures = [0.0], [0.0]
    for radius in radii:
        ramp = min(6.5 * 100**2 / abs(radius), 160)
        for length, curvature in (
            (700, 0),
            (ramp, 1 / radius),
            (max(500, abs(radius) / 2), 1 / radius),
            (ramp, 0),
        ):
            stations.append(stations[-1] + length)
            curvatures.append(curvature)
    metres = np.arange(stations[-1] + 700)
    points = np.cumsum(np.exp(1j * np.cumsum(np.interp(metres, stations, curvatures))))[::spacing]
    points = points + np.random.default_rng(seed).normal(0, noise, (len(points), 2)) @ [1, 1j]
    return points, [(a + b) / 2 for a, b in zip(stations[2::4], stations[3::4], strict=True)]


@pytest.mark.parametrize("seed", range(5))
def test_radii_come_back_within_3_per_cent_through_2_m_of_noise(tmp_path, seed):
    radii = [450, -830, 1200, -2600, -615]
    points, middles = curved(radii, noise=2.0, seed=seed)
    network = network_of(
        import_line(
            Sketch().way(points, RAIL | {"maxspeed": "100"}).write(tmp_path / "a"), from_node=1
        )
    )
    assert [1 / piece_at(network, s).curvature for s in middles] == pytest.approx(radii, rel=0.03)
    assert piece_at(network, 300).curvature == 0


def test_a_curve_gets_a_standard_radius_and_the_rulebook_s_cant_and_ramps(tmp_path):
    points, middles = curved([-805])
    imported = import_line(
        Sketch().way(points, RAIL | {"maxspeed": "100"}).write(tmp_path / "a"), from_node=1
    )
    # 6.5 · 100²/800 = 81 mm, rounded to 80; its ramp is 10 · 100 · 80/1000 = 80 m.
    (curve,) = imported.report["curves"]
    assert (curve["radius_m"], curve["turn"], curve["cant_mm"], curve["transition_m"]) == (
        800,
        "right",
        80,
        80,
    )
    network = network_of(imported)
    assert piece_at(network, middles[0]).cant == -0.08
    assert piece_at(network, 740).curvature_rate == pytest.approx(-1 / 800 / 80, rel=1e-3)
    assert -0.06 < piece_at(network, 740).cant < -0.02
    assert max(worst_joint(network)) < 0.01


def test_every_kind_of_file_gives_the_same_line(tmp_path):
    sketch = Sketch().way(curved([900])[0])
    places = {
        node["id"]: {"lat": node["lat"], "lon": node["lon"]} for node in sketch.nodes.values()
    }
    way = sketch.ways[0] | {"geometry": list(places.values())}
    files = {
        "body.json": json.dumps({"elements": [*sketch.ways, *sketch.nodes.values()]}).encode(
            "utf-16"
        ),
        "geom.json": json.dumps({"elements": [way]}).encode("utf-8-sig"),
        "bare.json": json.dumps({"elements": [way | {"nodes": []}]}).encode(),
        "map": sketch.xml().encode(),
        "map.osm.gz": gzip.compress(sketch.xml().encode()),
    }
    for name, content in files.items():
        (tmp_path / name).write_bytes(content)
        report = import_line(tmp_path / name).report
        assert report["length_m"] == pytest.approx(15 * (len(places) - 1), abs=0.2)
        assert [curve["radius_m"] for curve in report["curves"]] == [900]


def test_tiny_ways_doubled_nodes_and_ways_drawn_backwards_make_one_straight(tmp_path):
    sketch = (
        Sketch()
        .way(east(0, 500))
        .way([500, 500.2 + 0.1j])
        .way([500.2 + 0.1j, 550, 550, 550.001, 600])
    )
    sketch.way(east(1500, 600)).way([1500, 1500])
    report = import_line(sketch.write(tmp_path / "a")).report
    assert (report["length_m"], report["curves"]) == (pytest.approx(1500, abs=0.1), [])


@pytest.mark.parametrize(
    ("first", "speeds"), [(0, [120, 80, 80, 97, 50]), (5000, [50, 97, 60, 60, 120])]
)
def test_speeds_follow_the_direction_of_the_strand_and_gaps_take_the_lower_neighbour(
    tmp_path, first, speeds
):
    sketch = Sketch().way(east(0, 1000), RAIL | {"maxspeed": "120 km/h"})
    sketch.way(east(2000, 1000), RAIL | {"maxspeed:forward": "60", "maxspeed:backward": "80"})
    sketch.way(east(2000, 3000), RAIL | {"maxspeed": "signals"})
    sketch.way(east(3000, 4000), RAIL | {"maxspeed": "60 mph"}).way(
        east(4000, 5000), RAIL | {"maxspeed": "70;50"}
    )
    imported = import_line(sketch.write(tmp_path / "a"), from_node=sketch.node(complex(first)))
    network = network_of(imported)
    assert [round(piece_at(network, s).speed_limit * 3.6) for s in range(500, 5000, 1000)] == speeds
    assert imported.report["assumed"]["metres of speed limit"] == 1000


def test_without_a_speed_a_tight_curve_sets_its_own(tmp_path):
    points, middles = curved([300])
    network = network_of(import_line(Sketch().way(points).write(tmp_path / "a"), from_node=1))
    # √((160 + 130) · 300/11.8) = 86 km/h.
    assert [round(piece_at(network, s).speed_limit * 3.6) for s in (300, middles[0])] == [100, 80]


def equipped():
    wired = RAIL | {
        "electrified": "contact_line",
        "voltage": "15000",
        "name": 'The "{Valley}" Line',
    }
    sketch = Sketch().way(east(0, 2000), wired).way(east(2000, 2100), wired | {"bridge": "yes"})
    sketch.way(east(2100, 4000), wired).way(east(5000, 4000), wired | {"tunnel": "yes"})
    sketch.way(east(5000, 7000), RAIL | {"electrified": "no"})
    sketch.signal(500, "distant", "vr", ref="a")
    sketch.signal(1500, "main", "hp", ref="A")
    sketch.signal(3500, "combined", "ks", ref="B")
    sketch.signal(4500, "main", "hl", "backward", ref="C")  # on the way that is drawn backwards
    sketch.signal(6000, "main", "ks", "backward", ref="Z")
    sketch.signal(6500, "distant", "ks", ref="alone")
    sketch.signal(6600, "speed_limit", "lf7")
    sketch.node(2500 + 0j, railway="level_crossing")
    sketch.node(3000 + 30j, railway="station", name="Mühlbach")
    sketch.node(5500 + 0j, railway="stop", name="Waldeck")
    return sketch.way(
        [2900 + 1.7j, 3100 + 1.7j, 3100 + 6j, 2900 + 6j, 2900 + 1.7j], {"railway": "platform"}
    )


def test_signals_get_their_magnets_blocks_and_distant_links(tmp_path):
    imported = import_line(equipped().write(tmp_path / "a"), from_node=1)
    line = compile_line(imported.spec)
    network, signals = line.network, imported.spec.signals
    starts = np.cumsum([0] + [edge.length for edge in network.edges])

    def where(device):
        return round(starts[device.edge] + device.s), device.facing.direction

    assert [(s.designation, s.kind.name, s.system.name, s.next) for s in signals] == [
        ("a", "Distant", "HV", 1),
        ("A", "Main", "HV", None),
        ("B", "Combined", "Ks", 3),
        ("C", "Main", "Hl", None),
        ("Z", "Main", "Ks", None),
    ]
    assert [where(network.devices[s.device]) for s in signals] == [
        (500, 1),
        (1500, 1),
        (3500, 1),
        (4500, 1),
        (6000, -1),
    ]
    magnets = {
        (d.payload.signal, d.payload.frequency): where(d)
        for d in network.devices
        if isinstance(d.payload, MagnetPayload)
    }
    assert magnets[0, Frequency.Hz1000] == (500, 1)
    assert (magnets[1, Frequency.Hz500], magnets[4, Frequency.Hz500]) == ((1250, 1), (6250, -1))
    block = [
        edge for section in signals[1].guarded for edge in imported.spec.sections[section].edges
    ]
    assert (round(starts[block[0]]), round(starts[block[-1] + 1])) == (1510, 3510)
    assert imported.report["not_carried_over"] == {
        "boards, and signals of other kinds or rulebooks": 1,
        "distant signals with no main signal ahead": 1,
    }
    assert check_line(imported.spec, track_types=load_mods([]).track_types) == []


def test_platforms_structures_and_the_wire_are_carried_over(tmp_path):
    imported = import_line(equipped().write(tmp_path / "a"), from_node=1)
    network = network_of(imported)
    platforms = [(p.name, round(p.start), round(p.end), p.side) for p in imported.platforms]
    assert platforms == [("Mühlbach", 2900, 3100, 1), ("Waldeck", 5420, 5580, -1)]
    lengths = {
        kind: sum(s.length for s in imported.spec.structures if s.kind == kind)
        for kind in StructureKind
    }
    assert list(lengths.values()) == pytest.approx([100, 1000, 7], abs=0.1)
    assert [piece_at(network, s).supply for s in (4900, 5100)] == [Supply.Ac15kv, Supply.None_]


def test_one_command_makes_a_mod_whose_scenario_the_ai_drives_on_time(tmp_path, capsys):
    out = tmp_path / "my mods" / "tal" / "lines" / "tal.ron"
    source, report, plot = equipped().write(tmp_path / "a"), tmp_path / "r.json", tmp_path / "p.png"
    flags = ["--from", "1", "--out", out, "--scenario", "--report", report, "--plot", plot]
    assert line_main([str(source), *map(str, flags)]) == 0
    assert "--scenario tal:tal" in capsys.readouterr().out
    assert json.loads(report.read_text())["signals"] == 5
    assert plot.read_bytes().startswith(b"\x89PNG")
    assert not list(check_mods([tmp_path / "my mods"]))

    run = load_mods([tmp_path / "my mods"]).start("tal:tal")
    run.finish()
    train = run.report()["trains"][0]
    assert (run.name, run.success, train["forced_brakings"]) == ('The "{Valley}" Line', True, 0)
    assert [stop["name"] for stop in train["stops"]] == ["Mühlbach", "Waldeck"]
    assert all(abs(stop["delay_s"]) <= 30 for stop in train["stops"])


def test_a_timetable_for_a_fast_line_asks_no_more_than_its_train_may_do(tmp_path):
    source = Sketch().way(east(0, 20_000), RAIL | {"maxspeed": "200"}).write(tmp_path / "a")
    out = tmp_path / "mods" / "fast" / "lines" / "fast.ron"
    assert line_main([str(source), "--scenario", "--out", str(out)]) == 0
    run = load_mods([tmp_path / "mods"]).start("fast:fast")
    run.finish()
    [stop] = run.report()["trains"][0]["stops"]
    assert abs(stop["delay_s"]) <= 45


def test_a_network_has_its_loop_crossover_and_double_slip_as_switches(tmp_path):
    sketch = Sketch().way(east(0, 3000)).way(east(3000, 0) + 4.5j)
    sketch.way(
        [500, 540 - 2j, 580 - 4.5j, 1000 - 4.5j, 1040 - 2j, 1100], RAIL | {"service": "siding"}
    )
    sketch.way([1500, 1550 + 4.5j], RAIL | {"service": "crossover"})
    sketch.way([2400 - 12j, 2500, 2550 + 4.5j], RAIL | {"service": "yard"})
    sketch.node(2500 + 0j, railway="switch")
    sketch.signal(400, "main", "ks")
    sketch.signal(950 - 0j, "minor", "sh")
    imported = import_line(sketch.write(tmp_path / "a"), network=True)
    assert imported.report["switches"] == 2 + 2 + 2 + 1
    gap, bend = worst_joint(network_of(imported))
    assert (gap < 0.02, bend < 0.1) == (True, True)
    assert [(s.kind, s.requires_route) for s in imported.spec.signals] == [
        (SignalKind.Main, True),
        (SignalKind.Shunting, False),
    ]


def test_a_network_s_scenario_gets_its_train_past_a_signal_that_needs_a_route(tmp_path, capsys):
    sketch = Sketch().way(east(0, 3000))
    sketch.way([1500, 1540 - 2j, 1580 - 4.5j, 1800 - 4.5j], RAIL | {"service": "siding"})
    sketch.signal(1400, "main", "ks")
    sketch.node(1800 - 4.5j, railway="stop", name="Siding")
    out = tmp_path / "mods" / "yard" / "lines" / "yard.ron"
    arguments = [str(sketch.write(tmp_path / "a")), "--network", "--out", str(out)]
    assert line_main(arguments) == 0
    assert "add --scenario" in capsys.readouterr().out
    assert line_main([*arguments, "--scenario"]) == 0

    run = load_mods([tmp_path / "mods"]).start("yard:yard")
    run.finish()
    assert (run.success, run.player.signals_passed_at_stop) == (True, 0)
    assert run.player.distance > 2700


def write_sheet(path, zone, longitudes, ground):
    projection = Proj(f"EPSG:{25800 + zone}")
    (west, east_), (south, _) = projection(longitudes, [51, 51])
    x, y = (
        axis.ravel()
        for axis in np.meshgrid(np.arange(west, east_, 10), np.arange(south - 600, south + 600, 10))
    )
    np.savetxt(path, np.column_stack([x, y, ground(from_utm(x, y, zone)[1])]), "%.3f")
    return str(path)


def test_a_line_across_12_east_with_a_model_for_each_zone_has_no_step(tmp_path):
    seam = Proj(proj="tmerc", lat_0=51, lon_0=12, ellps="GRS80")

    def ground(longitude):
        return 300 + 0.01 * seam(longitude, np.full_like(longitude, 51))[0]

    sheets = [
        *survey_sheets(write_sheet(tmp_path / "west.xyz", 32, [11.96, 12.0], ground), 25832),
        *survey_sheets(write_sheet(tmp_path / "east.xyz", 33, [12.0, 12.04], ground), 25833),
    ]
    source = Sketch(seam).way(east(-2500, 2500)).write(tmp_path / "a")
    imported = import_line(source, from_node=1, elevation=Elevation(sheets))
    points, heights = traced(network_of(imported), seam)
    assert imported.report["elevation_coverage"] > 0.99
    assert heights == pytest.approx(300.2 + 0.01 * points[:, 0], abs=0.03)

    out = tmp_path / "mods" / "seam" / "lines" / "seam.ron"
    models = [
        "--dgm",
        tmp_path / "west.xyz",
        "--epsg",
        25832,
        "--dgm",
        tmp_path / "east.xyz",
        "--epsg",
        25833,
    ]
    assert module_main([str(word) for word in (source, *models, "--out", out)]) == 0
    assert [
        each.zone for each in load_mods([tmp_path / "mods"]).line("seam:seam").spec.heights
    ] == [32, 33]


def test_the_track_neither_dives_under_a_bridge_nor_climbs_over_a_tunnel(tmp_path):
    def ground(longitude):
        s = MAP(longitude, np.full_like(longitude, 51))[0]
        return 200 - 30 * (abs(s - 1250) < 200) + 80 * (abs(s - 2500) < 400)

    sketch = Sketch().way(east(0, 1000)).way(east(1000, 1500), RAIL | {"bridge": "viaduct"})
    sketch.way(east(1500, 2000)).way(east(2000, 3000), RAIL | {"tunnel": "yes"}).way(
        east(3000, 5000)
    )
    elevation = Elevation(
        survey_sheets(write_sheet(tmp_path / "a.xyz", 32, [9.99, 10.057], ground), 25832)
    )
    imported = import_line(sketch.write(tmp_path / "a"), elevation=elevation)
    assert imported.report["elevation_coverage"] == pytest.approx(0.8, abs=0.02)
    assert traced(network_of(imported))[1] == pytest.approx(200.2, abs=0.02)


def test_a_module_puts_the_scenery_where_the_map_has_it(tmp_path):
    def box(corner, width, depth, turn=1):
        return [corner + turn * each for each in (0, width, width + depth * 1j, depth * 1j, 0)]

    sketch = Sketch().way(east(0, 3000))
    sketch.way(
        box(500 + 40j, 20, 10, 1j),
        {"building": "house", "building:levels": "4", "roof:shape": "hipped"},
    )
    sketch.way(box(500 + 2000j, 20, 10), {"building": "house"})
    sketch.way(box(1000 - 100j, 300, 200), {"landuse": "forest"})
    sketch.way(box(1500 + 20j, 200, 100), {"landuse": "meadow"})
    sketch.way(box(2000 - 200j, 80, 80), {"natural": "water", "name": "Weiher"})
    sketch.way([1150 - 2000j, 1150 + 2000j], {"highway": "secondary"})
    spec = import_line(sketch.write(tmp_path / "a"), from_node=1, scenery=True).spec

    (house,) = spec.buildings
    assert (house.s, house.lateral_offset, house.yaw_deg % 180) == pytest.approx(
        (495, -50, 0), abs=0.2
    )
    assert (house.spec.width, house.spec.length, house.spec.floors, house.spec.roof_style.name) == (
        20,
        10,
        4,
        "Hip",
    )
    x, y = MAP([tree.lon for tree in spec.trees], [tree.lat for tree in spec.trees])
    assert len(x) == pytest.approx(300 * 200 / 81, rel=0.2)
    assert (min(x) > 999, max(x) < 1301, min(np.abs(y)) > 8, min(abs(np.array(x) - 1150)) > 4) == (
        True,
    ) * 4
    assert [field.crop for field in spec.fields] == ["grassland"]
    assert [water.name for water in spec.waters] == ["Weiher"]
    (road,) = spec.roads
    assert [round(MAP(p.lon, p.lat)[1]) for p in road.points] == [-600, 600]


GOOD = Sketch().way(east(0, 1000), RAIL | {"ref": "5051"})


@pytest.mark.parametrize(
    ("content", "flags", "reason"),
    [
        (b"", [], "the file is empty"),
        (b"lat,lon\n", [], "not OpenStreetMap data"),
        (b'{"elements": [{"type": "no', [], "not whole Overpass JSON"),
        (b'{"type": "FeatureCollection", "features": []}', [], "not GeoJSON"),
        (b'{"elements": [], "remark": "runtime error: Query timed out"}', [], "did not finish"),
        (GOOD.xml().encode()[:900], [], "damaged or cut short"),
        (gzip.compress(GOOD.xml().encode())[:200], [], "damaged or cut short"),
        (
            Sketch().way(east(0, 100), {"highway": "track"}).xml().encode(),
            [],
            "no `railway=rail` way",
        ),
        (GOOD.xml().encode(), ["--ref", "5052"], "no track in it has the ref 5052.*5051"),
        (GOOD.xml().encode(), ["--from", "999"], "node 999 is not on the chosen track"),
        (
            Sketch().way([0, 500]).way([500, 30j]).xml().encode(),
            ["--from", "1", "--to", "3"],
            "without reversing",
        ),
    ],
    ids=range(11),
)
def test_a_bad_file_gets_one_clear_message_and_leaves_nothing(
    tmp_path, capsys, content, flags, reason
):
    (tmp_path / "input").write_bytes(content)
    outputs = ["--out", tmp_path / "mod" / "lines" / "a.ron", "--report", tmp_path / "r.json"]
    assert line_main([str(word) for word in (tmp_path / "input", *outputs, *flags)]) == 1
    assert re.fullmatch(
        f"railsim-import-line: error: .*input: .*{reason}.*\n", capsys.readouterr().err
    )
    assert [path.name for path in tmp_path.iterdir()] == ["input"]


@pytest.mark.parametrize(
    ("out", "reason"), [("mine/lines/a.txt", "ends in .ron"), ("builtin/lines/a.ron", "own mod")]
)
def test_a_line_that_the_game_would_not_find_is_refused(tmp_path, capsys, out, reason):
    assert line_main([str(GOOD.write(tmp_path / "map")), "--out", str(tmp_path / out)]) == 1
    assert reason in capsys.readouterr().err
    assert [path.name for path in tmp_path.iterdir()] == ["map"]


def test_heights_that_miss_the_track_get_a_warning(tmp_path, capsys):
    (tmp_path / "far.xyz").write_text("400000 5000000 7\n400010 5000010 7\n")
    flags = ["--dgm", tmp_path / "far.xyz", "--epsg", 25832, "--out", tmp_path / "a.ron"]
    assert line_main([str(word) for word in (GOOD.write(tmp_path / "map"), *flags)]) == 0
    assert re.search("no heights under the track.*longitude 10.0", capsys.readouterr().err)


def soak(*values):
    return pytest.param(*values, marks=pytest.mark.soak)


@pytest.mark.parametrize(
    ("file", "ref", "first", "last", "km"),
    [
        ("vde8.2-rail.osm.pbf", "6340", 2490952070, 3714249542, 108.8),
        soak("vde8.2-rail.osm.pbf", "5919", 1653037291, 1830544535, 88.0),
        ("bad-hersfeld.osm.gz", "3600", 2568297062, 1201668644, 8.2),
        ("bad-hersfeld.osm.gz", "3810", 1000044393, 1201668221, 11.9),
        ("north-bayreuth.osm.gz", "5051", 31485927, 31485888, 13.1),
        ("vilbel.json", "3900", 4966195126, 30083874, 8.7),
        soak("sankt-poelten.json", "130 01", 490628454, 3999100153, 44.0),
        ("sankt-poelten.json", "101 01", 3988379646, 3988169971, 18.1),
    ],
)
def test_a_real_run_keeps_to_the_map_and_the_ai_drives_it_to_the_end(
    reference_data, file, ref, first, last, km
):
    path = reference_data / "osm" / file
    imported = import_line(path, ref=ref, from_node=first, to_node=last)
    mods = load_mods([])
    line = compile_line(imported.spec, track_types=mods.track_types)
    assert sum(edge.length for edge in line.network.edges) == pytest.approx(km * 1000, rel=0.01)
    assert worst_joint(line.network)[0] < 0.02

    places = read_osm(path).places
    latitudes, longitudes = np.array([places[node] for node in imported.tracks[0].chain.nodes]).T
    projection = Proj(proj="tmerc", lat_0=latitudes[0], lon_0=longitudes[0], ellps="GRS80")
    mapped, built = (
        np.column_stack(projection(longitudes, latitudes)),
        traced(line.network, projection)[0],
    )
    for points, other in ((mapped, built), (built, mapped)):
        segments = shapely.STRtree(shapely.linestrings(list(pairwise(other))))
        assert segments.query_nearest(shapely.points(points), return_distance=True)[1].max() <= 5

    run = mods.start(line=line, loco="builtin:br218")
    run.finish()
    assert run.player.distance > km * 990 - 300
    assert (run.player.protection.forced_brakings, run.player.signals_passed_at_stop) == (0, 0)
    assert check_line(imported.spec, track_types=mods.track_types) == []


def test_neuss_imports_as_a_network_with_its_switches(reference_data):
    imported = import_line(reference_data / "osm" / "neuss-s11.osm.pbf", network=True)
    tags = read_osm(reference_data / "osm" / "neuss-s11.osm.pbf").node_tags
    nodes = {junction.node for track in imported.tracks for junction in track.junctions.values()}
    assert sum(tags.get(node, {}).get("railway") == "switch" for node in nodes) >= 0.95 * 175
    # The main station's four islands are relations, and two of their edges are ways as well.
    islands = {each.number for each in imported.platforms if each.name == "Neuss Hbf"}
    assert islands == {"1;2", "3;4", "5;6", "7;8"}
    assert imported.report["length_m"] == pytest.approx(83_800, rel=0.01)
    assert imported.report["max_deviation_m"] <= 5
    assert check_line(imported.spec, track_types=load_mods([]).track_types) == []
    gap, bend = worst_joint(network_of(imported))
    assert gap < 0.1
    assert bend < 0.2


def test_the_shipped_real_line_is_what_its_readme_s_command_makes(
    reference_data, tmp_path, monkeypatch
):
    shipped = Path(__file__).parent.parent / "mods" / "bayreuth"
    command = (shipped / "README.md").read_text("utf-8").split("```sh\n")[2].partition("```")[0]
    for name in ("osm/north-bayreuth.osm.gz", "dgm/N49E011.hgt.zip", "dgm/N50E011.hgt.zip"):
        shutil.copy(reference_data / name, tmp_path)
    monkeypatch.chdir(tmp_path)
    assert module_main(shlex.split(command.replace("\\\n", ""))[1:]) == 0
    fresh, old = (
        load_mods([root]).line("bayreuth:bayreuth") for root in (tmp_path / "mods", shipped.parent)
    )
    assert (len(fresh.spec.buildings), len(fresh.spec.signals)) == (
        len(old.spec.buildings),
        len(old.spec.signals),
    )
    ends = [
        line.network.edges[-1].pose(line.network.edges[-1].length).position for line in (fresh, old)
    ]
    assert np.linalg.norm(ends[0] - ends[1]) < 0.5
