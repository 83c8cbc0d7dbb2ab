"""The curves, speeds, switches and heights that the importer gives a track."""

import numpy as np
import pytest
from pyproj import Proj
from sketches import (
    MAP,
    RAIL,
    Sketch,
    curved,
    east,
    network_of,
    piece_at,
    traced,
    worst_joint,
    write_sheet,
)

from railsim.content.elevation import Elevation, survey_sheets
from railsim.content.importer import import_line
from railsim.content.importer.command import module_main
from railsim.mod_runtime import load_mods
from railsim.sim_core.signalling import SignalKind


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
