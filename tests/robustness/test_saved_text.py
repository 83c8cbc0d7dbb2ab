"""Files as Notepad and German Excel save them, and as people type them."""

import csv
import json

import numpy as np
import pytest

from railsim.app import run as railsim_run
from railsim.app.game.keymap import Keymap
from railsim.app.game.settings import Settings
from railsim.app.net.trust import KnownServers
from railsim.content import Manifest, load_spec
from railsim.content.elevation import mod_sheets, survey_sheets
from railsim.content.importer.osm import read_osm
from railsim.editor_ui.preferences import Preferences
from railsim.fields import CropTables
from railsim.schema import InputError
from railsim.world_render import Quality

NOTEPAD = {
    "UTF-8": lambda text: text.encode(),
    "UTF-8 with BOM": lambda text: text.encode("utf-8-sig"),
    "two marks": lambda text: f"\ufeff{text}".encode("utf-8-sig"),
    "UTF-16 LE": lambda text: f"\ufeff{text}".encode("utf-16-le"),
    "UTF-16 BE": lambda text: f"\ufeff{text}".encode("utf-16-be"),
    "ANSI": lambda text: text.encode("cp1252"),
}
GRID = "ncols 2\nnrows 2\nxllcorner 389000.5\nyllcorner 5711000\ncellsize 2.5\n1.5 2\n3 4.25\n"
POINTS = (
    "389000,5;5711000,5;3\n389001,5;5711000,5;4,25\n389000,5;5711001,5;1,5\n389001,5;5711001,5;2\n"
)
FROM_THE_SOUTH = [[3, 4.25], [1.5, 2]]


@pytest.fixture(params=NOTEPAD)
def saved(request, tmp_path):
    def save(name, text):
        (tmp_path / name).write_bytes(NOTEPAD[request.param](text.replace("\n", "\r\n")))
        return tmp_path / name

    return save


def sheet_of(folder, name, text):
    (folder / name).write_text(text, encoding="utf-8")
    (sheet,) = survey_sheets(folder / name, 25832)
    return sheet.read(sheet.path)


def test_notepad_may_save_what_the_programs_remember(saved):
    assert KnownServers(saved("known.json", '{"name": "Jürgen"}\n')).name == "Jürgen"
    assert Preferences.load(saved("editor.json", '{"recent": ["Süd"]}\n')).recent == ["Süd"]
    file = saved("settings.toml", "# Grüße\n[audio]\nmaster = 0.35\n")
    assert Settings(file, Keymap(), Quality())["master"] == 0.35


def test_an_editor_remembers_a_file_whose_name_is_not_utf_8(tmp_path):
    Preferences(recent=["S\udcfcd.ron"]).save(tmp_path / "editor.json")
    assert Preferences.load(tmp_path / "editor.json").recent == ["S\udcfcd.ron"]


def test_notepad_may_save_heights(saved):
    saved("a.prj", "Projection UTM\nZone 33\nDatum WGS84\nUnits METERS\nParameters\n")
    (sheet,) = survey_sheets(saved("a.asc", f"Höhen\n\n{GRID}"))
    assert (sheet.crs, sheet.bounds) == ("EPSG:32633", (389000.5, 5711000, 389005.5, 5711005))
    (points,) = survey_sheets(saved("a.xyz", POINTS), 25832)
    for each in (sheet, points):
        assert each.read(each.path).values.tolist() == FROM_THE_SOUTH


def test_a_file_in_two_encodings_is_refused_at_the_line_that_differs(tmp_path):
    (file := tmp_path / "mod.ron").write_bytes('(id: "m", name: "Süd")\n'.encode() + b"// f\xfcr")
    with pytest.raises(InputError, match=r"mod\.ron:2:1: the file is UTF-8 but for this line"):
        load_spec(file, Manifest)


@pytest.mark.parametrize(
    "text",
    [
        GRID.upper(),
        GRID.replace(".", ","),
        GRID.replace(" ", ",").replace("\n", ",\n"),
        GRID.replace(".", ",").replace(" ", ";").replace("\n", ";;\n"),
        GRID.replace("\n", " "),
    ],
    ids=range(5),
)
def test_an_ascii_grid_reads_alike_with_any_separator(tmp_path, text):
    grid = sheet_of(tmp_path, "x1_y1.asc", text)
    assert (grid.values.tolist(), grid.west, grid.step_y) == (FROM_THE_SOUTH, 389001.75, 2.5)
    (tile,) = mod_sheets(tmp_path, 32)
    assert tile.read(tile.path).values.tolist() == FROM_THE_SOUTH


def each_row(form):
    return "".join(form.format(*row.split(";"), n=n) + "\n" for n, row in enumerate(POINTS.split()))


@pytest.mark.parametrize(
    "text",
    [
        "sep=;\nNr;Rechtswert;Hochwert;Höhe\n;m;m;m\n" + each_row("{n};{};{};{}") + ";;;\n",
        each_row("P{n};{};{};{};Wiese"),
        each_row(";{};{};{}"),
        each_row('"{}","{}","{}"'),
        "Stand 01 02 2024\n" + each_row("{}\xa0{}\xa0{}"),
        "# z y x\n" + each_row("{2} {1} {0}"),
    ],
    ids=range(6),
)
def test_points_read_alike_among_other_columns_and_titles(tmp_path, text):
    grid = sheet_of(tmp_path, "a.csv", text)
    assert (grid.values.tolist(), grid.west, grid.south) == (FROM_THE_SOUTH, 389000.5, 5711000.5)


def test_a_first_point_without_a_height_is_a_hole(tmp_path):
    values = sheet_of(tmp_path, "a.xyz", POINTS.replace(";3\n", ";NaN\n")).values
    assert np.isnan(values).tolist() == [[True, False], [False, False]]


@pytest.mark.parametrize(
    ("name", "text", "reason"),
    [
        ("a.asc", GRID.replace("4.25", "#NV"), ":7:1: '#NV' is not a height"),
        ("a.asc", GRID.replace("5711000", "5.711.000"), "`yllcorner` must be a plain number"),
        ("a.asc", GRID + "5", "it holds 5 heights"),
        ("a.csv", POINTS.replace("1,5\n", "01. Mai\n"), "line 3 is not three numbers"),
        ("a.csv", POINTS.replace(";3\n", ";#NV\n"), "line 1 is not three numbers"),
        ("a.csv", each_row("{n};{};{};{}"), "5711000 cannot be a height"),
        ("a.csv", each_row("{},{},{}"), "5711000 cannot be a height"),
        ("a.csv", each_row("{0};5,71E+06;{2}"), "more than one height; were the coordinates round"),
        ("a.csv", POINTS.replace("571100", "5 711 00"), "line 1 has thousands separators"),
    ],
    ids=range(9),
)
def test_heights_that_a_spreadsheet_has_spoilt_are_refused(tmp_path, name, text, reason):
    with pytest.raises(InputError, match=f"{name}.*{reason}"):
        sheet_of(tmp_path, name, text)


@pytest.mark.parametrize(
    "text",
    ["Anteil;Frucht;Land\n2,5;potato;BY", ",state,crop,weight\n,BY,potato,2.5", "BY,potato,1,mine"],
)
def test_the_header_of_a_crop_table_may_order_its_columns(text):
    assert {CropTables({"arable.csv": text}).draw(seed, "BY") for seed in range(20)} == {"potato"}


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("GT,maize,0,25", ":1: `0,25` is two cells"),
        ("GT;maize;0,5\nGT;potato;1.200", ":2: write `1.200` without a thousands separator"),
        ("GT.;maize;1", ":1: a code or group is letters and digits"),
        ("GT;maize;#DIV/0!", ":1: the third column must be a weight, not `#DIV/0!`"),
    ],
)
def test_a_weight_that_could_be_misread_is_refused(text, reason):
    with pytest.raises(InputError, match=f"groups.csv{reason}"):
        CropTables({"groups.csv": text})


def test_settings_may_be_typed_with_capitals_decimal_commas_and_any_quotes(tmp_path):
    typed = (
        "[Gameplay]\nHUD = off\nlanguage = „de“\nlook_speed = 1,5 # mine\n[GRAPHICS]\nVSync=False"
    )
    (file := tmp_path / "settings.toml").write_text(typed, encoding="utf-8")
    Settings(file, Keymap(), Quality()).set("bloom", False)
    settings = Settings(file, Keymap(), Quality())
    values = [settings[key] for key in ("hud", "language", "look_speed", "vsync", "bloom")]
    assert (values, settings.problems) == (["Off", "de", 1.5, False, False], [])
    assert "look_speed = 1.5 # mine" in file.read_text(encoding="utf-8")


def test_a_map_s_elements_may_be_named_in_capitals(tmp_path):
    elements = [{"type": "Node", "id": 1, "lat": 51, "lon": 10}, {"type": "WAY", "nodes": [1]}]
    (tmp_path / "map.json").write_text(json.dumps({"elements": elements}))
    data = read_osm(tmp_path / "map.json")
    assert (data.places, data.ways[0].nodes) == ({1: (51, 10)}, [1])


def test_a_map_in_ansi_is_refused_for_its_encoding(tmp_path):
    (tmp_path / "map.osm").write_bytes(b'<osm version="0.6" generator="S\xfcd"></osm>')
    with pytest.raises(InputError, match=r"map\.osm: it is not UTF-8"):
        read_osm(tmp_path / "map.osm")


def test_no_text_of_a_mod_reaches_the_log_where_it_could_be_a_formula(write_mod, tmp_path):
    formula = '"=1+1"'
    scenario = f"(name: {formula}, description: {formula}, events: [])"
    mods = write_mod({"scenarios/=1+1.ron": scenario})
    flags = ["--mods", str(mods), "--scenario", "m:=1+1", "--seconds", "2"]
    assert railsim_run.main([*flags, "--log", str(tmp_path / "log.csv")]) == 0
    header, *rows = csv.reader((tmp_path / "log.csv").read_text(encoding="utf-8").splitlines())
    assert all(name.isidentifier() for name in header)
    assert np.array([[cell or "nan" for cell in row] for row in rows], float).shape == (21, 11)
