"""The importers as programs: the files that they read, write and refuse."""

import gzip
import json
import re
import shlex

import pytest
from sketches import (
    RAIL,
    Sketch,
    curved,
    east,
    equipped,
)

from railsim.app.options import add_run_options, new_parser, start_run
from railsim.content.importer import import_line
from railsim.content.importer.command import line_main
from railsim.mod_runtime import check_mods, load_mods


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


def test_an_import_never_writes_over_its_heights(tmp_path, capsys):
    source, heights = Sketch().way(east(0, 500)).write(tmp_path / "a"), tmp_path / "ground.xyz"
    heights.write_text("my survey")
    assert line_main([str(source), "--dgm", str(heights), "--out", str(heights)]) == 1
    assert f"{heights}: the inputs" in capsys.readouterr().err
    assert heights.read_text() == "my survey"


def test_a_line_that_no_import_made_is_kept_beside_the_new_one(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    source, out = Sketch().way(east(0, 500)).write(tmp_path / "a"), tmp_path / "mods/m/lines/l.ron"
    out.parent.mkdir(parents=True)
    out.write_text("my work")
    for _ in range(2):
        assert line_main([str(source), "--out", str(out)]) == 0
    assert [file.read_text() for file in out.parent.glob("*.bak")] == ["my work"]
    told = capsys.readouterr()
    assert "l.ron.1.bak" in told.err
    assert "Drive it with: railsim-app --line m:l" in told.out


def test_the_suggested_command_finds_a_mod_anywhere_and_keeps_the_shipped_ones(
    tmp_path, monkeypatch, capsys
):
    monkeypatch.chdir(tmp_path)
    source = Sketch().way(east(0, 900)).write(tmp_path / "a")
    assert line_main([str(source), "--out", "Anna's Züge/tal/lines/tal.ron"]) == 0
    program, *flags = shlex.split(capsys.readouterr().out.partition("Drive it with: ")[2])
    add_run_options(parser := new_parser(program, ""))
    run = start_run(parser.parse_args(flags), autopilot=True)
    assert run.line.id == "tal:tal"
    assert {"people", "example"} <= {mod.id for mod in run.mods.loaded}
