"""The importer on real maps."""

import shlex
import shutil
from itertools import pairwise
from pathlib import Path

import numpy as np
import pytest
import shapely
from pyproj import Proj
from sketches import network_of, traced, worst_joint

from railsim.content import compile_line
from railsim.content.importer import import_line
from railsim.content.importer.command import module_main
from railsim.content.importer.osm import read_osm
from railsim.content.rule_check import check_line
from railsim.mod_runtime import load_mods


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
    shipped = Path(__file__).parents[2] / "mods" / "bayreuth"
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
