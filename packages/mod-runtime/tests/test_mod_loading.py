import pytest

from railsim.content import BUILTIN_FOLDER
from railsim.mod_runtime import check_mods, load_mods
from railsim.mod_runtime.command import main as railsim_mod
from railsim.schema import InputError

COACH = (BUILTIN_FOLDER / "vehicles" / "coach.ron").read_text(encoding="utf-8")
MUSTERBAHN = (BUILTIN_FOLDER / "lines" / "musterbahn.ron").read_text(encoding="utf-8")


def track_type(name):
    return {"track_types/t.ron": f'(name: "{name}")'}


def test_the_built_in_content_is_always_there_and_has_no_faults():
    mods = load_mods([])
    assert {"builtin:br101", "builtin:coach", "builtin:eaos"} <= set(mods.vehicles)
    assert check_mods([BUILTIN_FOLDER], others=[]) == []


def test_mods_load_alphabetically_after_those_they_depend_on(write_mod):
    for id, depends in {"a": '"c"', "b": "", "c": '"d", "gone"', "d": ""}.items():
        folder = write_mod({}, id=id, manifest=f"depends: [{depends}]")
    mods = load_mods([folder])
    assert [mod.id for mod in mods.loaded] == ["builtin", "b", "d", "c", "a"]
    assert len(mods.warnings) == 1
    assert "depends on `gone`" in mods.warnings[0]


def test_a_cycle_of_dependencies_warns_and_loads(write_mod):
    for id, needs in {"a": "b", "b": "c", "c": "b"}.items():
        folder = write_mod({}, id=id, manifest=f'depends: ["{needs}"]')
    mods = load_mods([folder])
    assert [mod.id for mod in mods.loaded] == ["builtin", "b", "a", "c"]
    assert len(mods.warnings) == 1


def test_a_disabled_mod_is_listed_but_not_read(write_mod):
    mods = load_mods([write_mod({"lines/x.ron": "("}, manifest="enabled: false")])
    assert ([mod.id for mod in mods.found], mods.warnings) == (["builtin", "m"], [])


def test_the_first_folder_with_an_id_wins(write_mod):
    folders = [write_mod(track_type(root), root=root) for root in ("z", "a")]
    assert load_mods(folders).track_types["m:t"].name == "z"


def test_of_two_mods_with_one_id_in_a_folder_the_later_wins(write_mod):
    write_mod(track_type("first"))
    mods = load_mods([write_mod(track_type("second") | {"mod.ron": '(id: "m", name: "")'}, id="n")])
    assert mods.track_types["m:t"].name == "second"
    assert "which is also `m:t`" in mods.warnings[0]


def test_the_usual_places_are_here_the_users_and_the_shipped(write_mod, tmp_path, monkeypatch):
    write_mod({}, id="here")
    write_mod({}, id="own", root="data/mods")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(
        "railsim.mod_runtime.discovery.user_data_path", lambda *_, **__: tmp_path / "data"
    )
    assert {"here", "own", "example"} <= {mod.id for mod in load_mods().loaded}


def test_a_broken_file_stops_nothing_but_itself(write_mod):
    write_mod({"mod.ron": "(id: "}, id="other")
    write_mod({}, id="builtin")
    mods = load_mods([write_mod({"vehicles/good.ron": COACH, "vehicles/bad.ron": "(\n name 1)"})])
    assert [key for key in mods.vehicles if key.startswith("m:")] == ["m:good"]
    assert len(mods.warnings) == 3
    assert mods.start(line="builtin:musterbahn", loco="m:good").warnings == mods.warnings
    with pytest.raises(InputError, match=r"bad\.ron:2:7: expected a comma"):
        mods.vehicle("m:bad")


@pytest.mark.parametrize("wanted", ["builtin:br102", "br101", "Builtin:BR101"])
def test_an_unknown_id_lists_the_nearest(wanted):
    with pytest.raises(InputError, match=r"the nearest are .*builtin:br101"):
        load_mods([]).vehicle(wanted)


def test_an_index_that_leads_nowhere_is_refused_with_its_position(tmp_path):
    file = tmp_path / "line.ron"
    file.write_text(MUSTERBAHN.replace("guarded: [1, 2]", "guarded: [1, 7]"), encoding="utf-8")
    line = MUSTERBAHN[: MUSTERBAHN.index("guarded")].count("\n") + 1
    with pytest.raises(InputError, match=rf"line\.ron:{line}:\d+: signals\[1\]: `guarded`"):
        load_mods([]).line(file)


def test_an_asset_is_found_despite_case_and_backslashes_with_a_warning(write_mod):
    folder = write_mod({"assets/Lok.glb": ""})
    mods = load_mods([folder])
    assert mods.asset("mods://m/assets/Lok.glb") == folder / "m" / "assets" / "Lok.glb"
    assert mods.warnings == []
    assert mods.asset("M\\Assets\\lok.GLB") == folder / "m" / "assets" / "Lok.glb"
    assert "should be spelt `m/assets/Lok.glb`" in mods.warnings[0]


@pytest.mark.parametrize(
    "path", ["../secret", "m/../../secret", "m\\..\\..\\secret", "/secret", "C:/x", "m/assets/link"]
)
def test_an_asset_outside_the_mods_folder_is_refused(write_mod, tmp_path, path):
    folder = write_mod({"assets/a": ""})
    (tmp_path / "secret").write_text("")
    (folder / "m" / "assets" / "link").symlink_to(tmp_path / "secret")
    with pytest.raises(InputError, match="leaves the mods folder"):
        load_mods([folder]).asset(path)


def test_references_that_lead_nowhere_warn_at_their_position(write_mod):
    files = {
        "assets/stub.glb": "version https://git-lfs.github.com/spec/v1",
        "objects/o.ron": '(name: "",\n model: "m/assets/stub.glb",\n winter_model: "m/assets/x")',
        "scripts/lamp.lua": "return {}",
        "signals/s.ron": '(rules: [], script: "m:lamps")',
    }
    warnings = "\n".join(load_mods([write_mod(files)]).warnings)
    assert "o.ron:2:9: model: `m/assets/stub.glb` is a Git LFS pointer" in warnings
    assert "o.ron:3:16: winter_model: there is no file" in warnings
    assert "s.ron:1:21: script: there is no script `m:lamps`; did you mean `m:lamp`?" in warnings


def with_graph(blocks):
    return COACH.rstrip().removesuffix(")") + f"\ngraph: (blocks: [{blocks}], wires: []))"


def test_a_diagram_is_baked_on_loading_with_the_presets_of_any_mod(write_mod):
    preset = '(id: "six", name: "", base: "wheelset", params: {"axles": Number(6)})'
    write_mod({"blocks/a.ron": preset, "blocks/b.ron": preset.replace("6", "8")}, id="z")
    good = with_graph('(id: 0, kind: "z:six", pos: (0, 0))')
    bad = with_graph(
        '(id: 0, kind: "tap-changer", pos: (0, 0), params: {"v_max":\nNumber(-1)})',
    )
    mods = load_mods([write_mod({"vehicles/good.ron": good, "vehicles/bad.ron": bad})])
    assert mods.vehicle("m:good").axles == 6
    assert any("[bake-no-control-valve]" in warning for warning in mods.warnings)
    with pytest.raises(InputError, match=rf"bad\.ron:{bad.count(chr(10)) + 1}:1: `v_max` of"):
        mods.vehicle("m:bad")


def test_check_prints_each_finding_with_its_position_and_fails_only_on_errors(write_mod, capsys):
    doubtful = MUSTERBAHN.replace('designation: "A", ', "")
    mod = (
        write_mod({"lines/l.ron": doubtful, "timetables/t.ron": ""}, manifest="enabled: false")
        / "m"
    )
    assert railsim_mod(["check", str(mod)]) == 0
    first, second = capsys.readouterr().out.splitlines()
    line = doubtful[: doubtful.index("kind: Main")].count("\n") + 1
    assert first.startswith(f"{mod / 'lines' / 'l.ron'}:{line}:9: warning: signals[1]: ")
    assert first.endswith("[SignalDesignationMissing]")
    assert "did you mean `timetable`?" in second

    files = {
        "scripts/s.lua": "\nreturn {",
        "compositions/c.ron": '(name: "", modules: ["m:l", "m:k"])',
        "scenarios/s.ron": '(name: "", consists: [(vehicles: [(vehicle: "builtin:coach")],\n'
        "at: At(edge: 0, s: 5))])",
    }
    assert railsim_mod(["check", str(write_mod(files))]) == 1
    errors = [line for line in capsys.readouterr().out.splitlines() if ": error: " in line]
    places = [error.partition(": error")[0].rpartition("m/")[2] for error in errors]
    assert places == ["compositions/c.ron:1:29", "scenarios/s.ron:2:5", "scripts/s.lua:2:1"]


def test_check_refuses_a_folder_without_mods(tmp_path, capsys):
    assert railsim_mod(["check", str(tmp_path)]) == 1
    assert "mod.ron" in capsys.readouterr().err


def test_list_shows_mods_and_ids(write_mod, capsys):
    assert railsim_mod(["--mods", str(write_mod(track_type(""))), "list"]) == 0
    assert "  track types: m:t" in capsys.readouterr().out.splitlines()


def test_a_consist_that_is_one_text_is_refused_as_such():
    with pytest.raises(InputError, match="is a list with an entry for each vehicle"):
        load_mods().start(consist="builtin:br101,builtin:coach*5")
