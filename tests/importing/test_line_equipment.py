"""The signals, stations and scenery that the importer carries over."""

import numpy as np
import pytest
from sketches import MAP, RAIL, Sketch, east, equipped, network_of, piece_at

from railsim.content import compile_line
from railsim.content.importer import import_line
from railsim.content.importer.stopping_train import stopping_train
from railsim.content.rule_check import check_line
from railsim.content.scenery import StructureKind
from railsim.mod_runtime import load_mods
from railsim.schema import InputError
from railsim.track_model import Frequency, MagnetPayload, Supply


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


def test_far_woods_power_lines_and_large_farmland_are_carried_over(tmp_path):
    sketch = Sketch().way(east(0, 3000))
    wood = [500 + 200j, 900 + 200j, 900 + 500j, 500 + 500j, 500 + 200j]
    sketch.way(wood, {"landuse": "forest", "leaf_type": "needleleaved"})
    sketch.way([point + 1000 for point in wood], {"landuse": "farmland"})
    sketch.way([100 - 900j, 100 - 500j, 100 - 100j, 400 + 200j], {"power": "line"})
    spec = import_line(sketch.write(tmp_path / "a"), from_node=1, scenery=True).spec
    assert ([each.stand for each in spec.woods], spec.trees) == (["nadelwald"], ())
    assert len(spec.fields) == 2
    (wires,) = spec.power_lines
    assert [mast.tension for mast in wires.points] == [True, False, True, True]


def test_the_generated_train_can_depart_from_a_station_at_the_very_beginning(tmp_path):
    sketch = Sketch().way(east(0, 2000), RAIL | {"electrified": "contact_line"})
    sketch.node(50 + 0j, railway="stop", name="Anfang")
    sketch.node(1900 + 0j, railway="stop", name="Ende")
    imported = import_line(sketch.write(tmp_path / "a"), from_node=1)
    timetable, scenario = stopping_train(imported, "m:a", depart="Anfang")
    # Its platform is the first 160 m, and a BR 101 with four coaches is 125 m long.
    assert 125 < scenario.consists[0].at.s < 160
    assert [stop.name for stop in timetable.stops] == ["Ende"]


def test_the_generated_train_can_depart_from_a_station(tmp_path):
    imported = import_line(equipped().write(tmp_path / "a"), from_node=1)
    first, *onward = stopping_train(imported, "m:a")[0].stops
    timetable, scenario = stopping_train(imported, "m:a", depart="Mühlbach")
    assert [stop.name for stop in timetable.stops] == [stop.name for stop in onward]
    assert (scenario.consists[0].at.edge, scenario.consists[0].at.s) == (first.edge, first.s)
    with pytest.raises(InputError, match="it can from: Mühlbach"):
        stopping_train(imported, "m:a", depart="Nirgendwo")
