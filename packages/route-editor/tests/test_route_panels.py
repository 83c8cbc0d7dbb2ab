import datetime as dt
import json
import shutil

import numpy as np
import pytest
from builder import Builder
from msgspec.structs import replace

from railsim.content import LineSpec, editing, load_spec, save_spec
from railsim.content.editing import Item
from railsim.content.elevation import TILE_SIZE
from railsim.editor_ui.testing import Driver
from railsim.i18n import message_ids
from railsim.mod_runtime import load_mods
from railsim.mod_runtime.discovery import shipped_folder
from railsim.route_editor import main, naming
from railsim.route_editor.checking import Checker
from railsim.route_editor.command import new_parser
from railsim.route_editor.editor import RouteEditor
from railsim.route_editor.plans import Plans
from railsim.route_editor.registry import CATEGORIES
from railsim.route_editor.trial import write_trial
from railsim.sim_core.operations import Scenario
from railsim.track_model import TrackPosition
from railsim.world_coords import to_utm


@pytest.fixture
def example(tmp_path, open_gl, speak):
    """A copy of the example mod's line, with all that refers to it."""
    shutil.copytree(shipped_folder() / "example", tmp_path / "example")
    return tmp_path / "example" / "lines" / "beispielstrecke.ron"


@pytest.fixture
def user(example):
    with Builder(example, "--mods", example.parents[2]) as builder:
        yield builder


def test_every_tool_section_and_list_has_its_texts():
    tools = [kind.name for category in CATEGORIES for kind in category.tools]
    wanted = {
        *(f"route-tool-{name}{part}" for name in tools for part in ("", "-help")),
        *(f"route-category-{category.name}" for category in CATEGORIES),
        *(f"route-section-{each.name}" for category in CATEGORIES for each in category.sections),
        *(f"route-item-{items}" for items in naming.ICONS),
    }
    assert wanted - message_ids("de") == set()


def test_every_tool_and_every_kind_of_item_shows_its_form_in_german(user):
    user.shell.speak("de")
    for category in CATEGORIES:
        user.editor.bench.choose_category(category.name)
        for tool in user.editor.bench.tools:
            user.editor.bench.take(tool)
            user.move("map")
            assert user.shows(tool.help)
    for items in naming.ICONS:
        for number in range(len(getattr(user.line, items)))[:2]:
            user.session.selection = (Item(items, number),)
            user.frames()
            assert user.shows(naming.kind_of(user.line, Item(items, number)))
    assert (user.shell.dialog, user.document.is_modified) == (None, False)


def test_a_finding_flies_to_its_item_and_one_click_mends_it(user):
    line = user.line
    magnet = next(n for n, device in enumerate(line.devices) if "Hz2000" in device.payload)
    place = user.session.track.devices[magnet]
    user.session.delete([Item("devices", magnet)])
    user.click("status.findings")
    user.click("finding.MainWithout2000Hz.0")
    assert np.linalg.norm(user.session.camera.pivot - place) < 10
    user.click("finding.MainWithout2000Hz.0:fix")
    assert (user.findings(), user.shows("No findings")) == ([], True)


def test_saving_keeps_the_authors_comments_and_the_scenarios_true_to_the_track(user, example):
    mods = load_mods(example.parents[2])
    key, timetable = next(
        (k, s.timetable)
        for k, s in mods.scenarios.items()
        if s.timetable and s.line == "example:beispielstrecke"
    )
    stop, before = mods.timetables[timetable].stops[-1], user.line
    comments = [row for row in example.read_text().splitlines() if row.strip().startswith("//")]
    user.session.edit("route-change", editing.split_track(before, stop.edge, stop.s - 50))
    user.press("Ctrl+S")
    mods = load_mods(example.parents[2])
    moved = mods.timetables[timetable].stops[-1]
    assert (moved.edge, moved.s) == (len(before.edges), pytest.approx(50, abs=0.01))
    assert isinstance(mods.scenarios[key], Scenario)
    assert set(comments) <= set(example.read_text().splitlines())


def test_a_train_is_retimed_in_its_table_as_a_step_of_undo(user):
    user.click("category.timetable")
    user.click("trains.0")
    departure = user.session.plans.services[0].departure
    user.fill("stops.0.departure", "23:50")
    first = user.session.plans.services[0]
    assert (first.departure, user.document.is_modified) == (23 * 3600 + 50 * 60, True)
    user.press("Ctrl+Z")
    assert (user.session.plans.services[0].departure, user.document.is_modified) == (
        departure,
        False,
    )


def test_a_changed_timetable_and_a_new_scenario_are_recovered_after_a_crash(
    example, tmp_path, monkeypatch
):
    for variable in ("XDG_CONFIG_HOME", "XDG_DATA_HOME"):
        monkeypatch.setenv(variable, str(tmp_path / "home"))
    crashing = Builder(example, "--mods", tmp_path, remembers=True)
    crashing.click("category.timetable")
    crashing.click("trains.0")
    crashing.fill("stops.0.departure", "23:50")
    crashing.click("scenario.make")
    plans = crashing.session.plans
    crashing.close(has_crashed=True)
    scenarios = len(load_mods([tmp_path]).scenarios)
    with Builder("--mods", tmp_path, remembers=True) as user:
        user.click("dialog-recover")
        assert user.session.plans == plans
        user.press("Ctrl+S")
    mods = load_mods([tmp_path])
    assert mods.days["example:beispieltag"].services[0].departure == 23 * 3600 + 50 * 60
    assert len(mods.scenarios) == scenarios + 1


def test_the_timetable_comes_and_goes_with_its_category(user):
    for category in ("timetable", "track"):
        user.click(f"category.{category}")
        assert user.shell.docking.is_shown("route-timetable") == (category == "timetable")


def test_picked_height_tiles_are_imported_into_the_mod_and_shape_the_ground(
    user, example, tmp_path
):
    user.take("terrain", 6)
    user.press("V")
    user.look_at(0, 300, 300)
    user.click("map")
    place = user.editor.bench.last_place
    east, north = (
        float(each) // TILE_SIZE * TILE_SIZE - 300 for each in to_utm(place.lat, place.lon, 32)
    )
    header = f"ncols 3\nnrows 3\nxllcenter {east}\nyllcenter {north}\ncellsize 600\n"
    (tmp_path / "plateau.asc").write_text(header + "321 321 321\n" * 3)
    user.fill("heights.epsg", "25832")
    user.click("heights.file")
    user.choose_file(tmp_path / "plateau.asc")
    user.shell.jobs.wait()
    user.frames(2)
    (source,) = user.line.heights
    assert len(list((example.parents[1] / source.path.partition(":")[2]).iterdir())) == 1
    assert user.session.ground_heights([place.lat], [place.lon])[0] == pytest.approx(321, abs=0.5)


def test_import_osm_makes_an_unsaved_line_of_an_extract(user, tmp_path):
    nodes = [{"type": "node", "id": n + 1, "lat": 51.0, "lon": 9.0 + n / 200} for n in range(5)]
    way = {"type": "way", "id": 9, "nodes": [1, 2, 3, 4, 5], "tags": {"railway": "rail"}}
    (tmp_path / "map.json").write_text(json.dumps({"elements": [*nodes, way]}))
    user.menu("menu-file", "route-import")
    user.fill("osm.file", str(tmp_path / "map.json"))
    user.shell.jobs.wait()
    user.frames(2)
    # 0.02° of longitude at 51° N.
    assert editing.length_of(user.line, 0) == pytest.approx(1404, abs=2)
    assert (user.document.path, user.document.is_modified) == (None, True)


def test_a_line_that_does_not_compile_opens_and_says_why(example):
    line = load_spec(example, LineSpec)
    save_spec(example, editing.with_item(line, "edges", 0, replace(line.edges[0], to=99)))
    with Builder(example, "--mods", example.parents[2]) as user:
        for category in CATEGORIES:
            user.editor.bench.choose_category(category.name)
            for tool in user.editor.bench.tools:
                user.editor.bench.take(tool)
                user.move("map")
        user.click("status.findings")
        assert (user.shows("node 99"), user.shell.dialog) == (True, None)


def test_a_test_drive_is_a_scenario_on_the_unsaved_line_from_that_place(tmp_path, speak):
    line = editing.split_track(load_mods([]).lines["builtin:musterbahn"], 0, 500)
    clock = dt.datetime(2026, 1, 5, 17, 30, tzinfo=dt.UTC)
    key = write_trial(tmp_path, line, TrackPosition(0, 3.0), "builtin:railcar", 42.0, clock)
    run = load_mods(tmp_path).start(key)
    assert (run.warnings, len(run.line.spec.edges)) == ([], 4)
    assert load_mods(tmp_path).scenarios[key].consists[0].at.s == 47


@pytest.mark.soak
def test_a_test_drive_starts_the_game(user, tmp_path):
    user.editor.test_drive(
        at_pointer=False, more=["--screenshot", str(tmp_path / "cab.png"), "--size", "160x90"]
    )
    assert user.editor.trials[0].process.wait(300) == 0
    assert (tmp_path / "cab.png").is_file()


def test_the_program_takes_a_screenshot_and_refuses_a_file_that_is_no_line(
    example, tmp_path, capsys
):
    empty, picture = tmp_path / "empty.ron", tmp_path / "shot.png"
    empty.write_text('(name: "Empty", nodes: [], edges: [])')
    assert main([str(example.parents[1] / "mod.ron"), "--frames", "1"]) == 1
    assert "mod.ron" in capsys.readouterr().err
    assert (
        main(
            [
                str(empty),
                "--mods",
                str(tmp_path),
                "--window",
                "640x400",
                "--screenshot",
                str(picture),
            ]
        )
        == 0
    )
    assert picture.stat().st_size > 50_000


def test_a_line_that_came_with_railsim_is_saved_as_a_mod_that_hides_none(
    installed_example, open_gl, speak
):
    file = installed_example / "lines" / "beispielstrecke.ron"
    shipped = file.read_bytes()
    with Builder(file) as user:
        user.document.set("Rename", ("name",), "Example")
        user.press("Ctrl+S")
        user.click("dialog-save-copy")
        assert user.shows("example exists already")
        user.fill("mod.id", "mine")
        user.frames(2)
        assert not user.document.is_modified
    assert file.read_bytes() == shipped
    assert load_mods().lines["mine:mine"].name == "Example"


def rename_the_test_run(user):
    keeper = user.editor.session.keeper
    day, files = keeper.plans
    file = next(file for file in files if file.match("scenarios/probefahrt.ron"))
    keeper.edit("Rename", Plans(day, {**files, file: replace(files[file], name="Changed")}))
    return file


def test_a_copy_of_a_line_takes_its_changed_scenarios_and_their_timetables_along(
    installed_example, open_gl, speak
):
    with Builder(installed_example / "lines" / "beispielstrecke.ron") as user:
        original = rename_the_test_run(user)
        shipped = original.read_bytes()
        user.press("Ctrl+S")
        user.click("dialog-save-copy")
        user.fill("mod.id", "mine")
        user.frames(2)
        mods = load_mods()
        copy = mods.scenarios["mine:probefahrt"]
        assert (copy.name, copy.line, copy.timetable) == ("Changed", "mine:mine", "mine:probefahrt")
        assert mods.timetables["mine:probefahrt"] == mods.timetables["example:probefahrt"]
        assert mods.start(scenario="mine:rangierfahrt").scenario.line == "mine:mine"
        assert "// No trigger can say" in mods.scenarios.files["mine:probefahrt"].read_text("utf-8")
        user.press("Ctrl+Z")
        user.press("Ctrl+S")
    assert load_mods().scenarios["mine:probefahrt"].name == load_spec(original, Scenario).name
    assert original.read_bytes() == shipped


def test_a_line_under_a_second_name_replaces_none_of_the_first_ones_scenarios(user, example):
    original = rename_the_test_run(user)
    before = original.read_bytes()
    user.shell.files.save_to(example.with_stem("second"))
    copy = load_mods(example.parents[1]).scenarios["example:probefahrt_2"]
    assert (copy.name, copy.line) == ("Changed", "example:second")
    assert copy.timetable == "example:probefahrt_2"
    assert original.read_bytes() == before


def test_a_changed_scenario_is_kept_when_its_line_is_saved_outside_every_mod(user, tmp_path):
    rename_the_test_run(user)
    user.shell.files.save_to(tmp_path / "loose.ron")
    user.frames(2)
    [kept] = (tmp_path / "loose.scenarios").rglob("*.ron")
    assert load_spec(kept, Scenario).name == "Changed"
    assert user.shows("loose.scenarios")


def test_a_new_line_that_is_saved_on_quitting_gets_a_mod(tmp_path, open_gl, speak):
    with Builder("--mods", tmp_path) as user:
        user.new_module()
        user.document.set("Rename", ("name",), "Neudorf")
        user.press("Ctrl+Q")
        user.click("dialog-save")
        user.click("dialog-save")
        assert user.shell.has_ended
    assert "neudorf:neudorf" in load_mods([tmp_path]).lines


def test_the_talbahn_whose_routes_are_derived_has_no_findings(kept):
    mods = load_mods([shipped_folder()])
    line = mods.lines["example:talbahn"]
    assert line.routes == ()
    assert kept(Checker(mods)).check(line) == []


def test_a_line_opens_by_its_id_but_detection_rewrites_no_built_in_one(open_gl, capsys):
    words = ["builtin:lehrbahn", "--offline"]
    with Driver(RouteEditor, new_parser().parse_args(words)) as user:
        assert user.document.path.name == "lehrbahn.ron"
    assert main([*words, "--detect-run"]) == 1
    assert "comes with railsim" in capsys.readouterr().err


def test_the_id_of_a_composition_is_refused_as_what_it_is(open_gl, capsys):
    assert main(["example:gesamtstrecke", "--offline", "--frames", "1"]) == 1
    assert "the composition `example:gesamtstrecke` is no line" in capsys.readouterr().err
