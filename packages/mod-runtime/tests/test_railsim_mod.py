import json
import zipfile
from pathlib import Path

import pytest
from msgspec.structs import replace

from railsim.content import BUILTIN_FOLDER
from railsim.mod_runtime import check_mods, load_mods, new_mod
from railsim.mod_runtime.command import main as railsim_mod
from railsim.mod_runtime.discovery import shipped_folder
from railsim.sim_core import Input
from railsim.sim_core.brakes.estimate import stopping_distances

COACH = (BUILTIN_FOLDER / "vehicles" / "coach.ron").read_text(encoding="utf-8")


@pytest.fixture(autouse=True)
def workplace(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(
        "railsim.mod_runtime.discovery.user_data_path", lambda *_, **__: tmp_path / "data"
    )


def test_a_new_mod_checks_clean_is_won_by_the_ai_and_can_be_passed_on(capsys):
    name = 'Höhen "$id" {1} \\ 100 %'
    assert railsim_mod(["new", "höhen", "--name", name]) == 0
    capsys.readouterr()
    assert railsim_mod(["check", "--drive", "mods/höhen"]) == 0
    out, err = capsys.readouterr()
    assert (out, err.startswith("höhen:first: success")) == ("", True)
    assert railsim_mod(["pack", "mods/höhen"]) == 0
    assert railsim_mod(["install", "höhen-0.1.crails"]) == 0
    assert "it is hidden by mods" in capsys.readouterr().out
    assert railsim_mod(["install", "höhen-0.1.crails"]) == 1
    assert railsim_mod(["install", "höhen-0.1.crails", "--replace"]) == 0
    assert load_mods(["data/mods"]).found[1].manifest.name == name


@pytest.mark.parametrize("mod_id", ["", "a:b", "../up", ".hidden", "builtin", "nul", "taken"])
def test_new_refuses_an_id_that_cannot_be_or_is_taken(mod_id, capsys, tmp_path):
    Path("mods/taken").mkdir(parents=True)
    assert railsim_mod(["new", mod_id]) == 1
    assert capsys.readouterr().err.count("\n") == 1
    assert [file.name for file in tmp_path.rglob("*")] == ["mods", "taken"]


def test_a_mod_with_errors_is_not_packed(write_mod, capsys):
    assert railsim_mod(["pack", str(write_mod({"lines/l.ron": "("}) / "m")]) == 1
    assert "l.ron:1:1: error" in capsys.readouterr().out
    assert list(Path().glob("*.crails")) == []


def test_installing_names_a_missing_dependency(write_mod, capsys):
    railsim_mod(["pack", str(write_mod({}, manifest='depends: ["gone"]', root="source") / "m")])
    capsys.readouterr()
    assert railsim_mod(["install", "m.crails", "--mods", "elsewhere"]) == 0
    assert "depends on `gone`, which is missing" in capsys.readouterr().out


def test_driving_finds_a_scenario_that_cannot_be_won_and_a_timetable_that_cannot_be_kept():
    folder = new_mod("m")
    for name, old, new in (("scenarios", "s: 600.0", "s: 800.0"), ("timetable", "210.0", "60.0")):
        file = folder / name / "first.ron"
        file.write_text(file.read_text().replace(old, new))
    assert check_mods([folder]) == []
    lost, late = (note.message for note in check_mods([folder], drive=True))
    assert lost == "the AI did not win it: the driver can go no further"
    assert late.startswith("train RB 1 reached Endstation")


@pytest.mark.parametrize(("force", "remedy"), [("64000.0", "lower"), ("20000.0", "raise")])
def test_a_brake_force_that_contradicts_the_braked_weight_is_named(write_mod, force, remedy):
    folder = write_mod({"vehicles/v.ron": COACH.replace("34900.0", force)})
    (note,) = check_mods([folder], others=[])
    assert f"{remedy} `max_force`" in note.message
    assert "max_force" in COACH.splitlines()[note.line - 1]


@pytest.mark.parametrize("name", ["br110", "br218", "railcar"])
def test_the_estimated_stopping_distance_is_within_a_tenth_of_the_simulated(name):
    mods = load_mods([])
    vehicle = replace(mods.vehicle(f"builtin:{name}"), max_payload=0.0)
    run = mods.start(line="builtin:musterbahn", consist=[vehicle], speed=100 / 3.6, autopilot=False)
    run.player.set_control(Input.SifaIsolation, 1)
    run.player.set_control(Input.BrakeValve, 1)
    run.advance(70)
    assert stopping_distances(vehicle)[0] == pytest.approx(run.player.distance, rel=0.1)


def test_check_looks_inside_models(write_mod):
    def model(uri):
        skin = {"joints": [0], "inverseBindMatrices": 0}
        return json.dumps(
            {"asset": {"version": "2.0"}, "nodes": [{}], "skins": [skin]}
            | {"buffers": [{"uri": uri, "byteLength": 64}]}
            | {"bufferViews": [{"buffer": 0, "byteLength": 64}]}
            | {"accessors": [{"bufferView": 0, "componentType": 5126, "count": 1, "type": "MAT4"}]}
        )

    files = {
        "a.gltf": model("Data.BIN"),
        "b.gltf": model("gone.bin"),
        "c.gltf": model("./data.bin"),
    }
    notes = check_mods([write_mod(files | {"data.bin": "0" * 64})], others=[])
    assert [Path(note.file).name for note in notes] == ["a.gltf", "b.gltf"]
    assert notes[0].message == "`Data.BIN` should be spelt `data.bin`"


@pytest.mark.parametrize("out", ["mods/m/mod.ron", "mods/m/sources.zip", "notes.crails"])
def test_packing_replaces_an_earlier_archive_but_no_other_file(write_mod, capsys, out):
    write_mod({})
    Path("notes.crails").write_text("notes")
    with zipfile.ZipFile("mods/m/sources.zip", "w") as sources:
        sources.writestr("loco.blend", "work")
    before = Path(out).read_bytes()
    assert railsim_mod(["pack", "mods/m", "--out", out]) == 1
    assert f"{Path(out)}: it exists and is no zip archive of a mod" in capsys.readouterr().err
    assert Path(out).read_bytes() == before
    assert [railsim_mod(["pack", "mods/m", "--out", "m.zip"]) for _ in range(2)] == [0, 0]


def test_installing_twice_names_the_flag_that_replaces(write_mod, capsys):
    railsim_mod(["pack", str(write_mod({}, root="source") / "m")])
    assert [railsim_mod(["install", "m.crails"]) for _ in range(2)] == [0, 1]
    assert "add `--replace`" in capsys.readouterr().err


def test_installing_a_folder_says_that_it_takes_an_archive(write_mod, capsys):
    assert railsim_mod(["install", str(write_mod({}) / "m")]) == 1
    assert "this is a folder, not a zip archive" in capsys.readouterr().err


def test_new_warns_only_if_the_mod_hides_another(capsys):
    assert railsim_mod(["new", "hills"]) == 0
    assert capsys.readouterr().err == ""
    assert railsim_mod(["new", "example"]) == 0
    assert f"hides the mod of the same id in {shipped_folder()}" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("file", "text"),
    [
        ("signals/s.ron", '(rules: [], model: Some("example:ks_mast"))'),
        ("signal_models/s.ron", '(parts: [(file: "example/assets/mast_main.glb")])'),
        ("vehicles/v.ron", (shipped_folder() / "example/vehicles/kleinlok.ron").read_text("utf-8")),
    ],
    ids=["id", "asset", "preset"],
)
def test_naming_another_mod_s_content_warns_with_the_line_that_mends_it(file, text, write_mod):
    (note,) = check_mods([write_mod({file: text}, manifest='depends: ["cars"]')])
    line = 'depends: ["cars", "example"],'
    assert (Path(note.file).name, note.severity) == ("mod.ron", "warning")
    assert file in note.message
    assert f"`{line}`" in note.message
    assert check_mods([write_mod({file: text}, manifest=line)]) == []


def test_a_line_on_another_mod_s_heights_depends_on_it(write_mod):
    heights = '[(path: "bayreuth:heights/bayreuth_32", zone: 32)]'
    line = f'(name: "L", nodes: [], edges: [], heights: {heights})'
    notes = check_mods([write_mod({"lines/l.ron": line})])
    assert any('`depends: ["bayreuth"],`' in note.message for note in notes)
