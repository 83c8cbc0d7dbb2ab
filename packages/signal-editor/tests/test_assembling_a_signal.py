"""The signal editor, worked by mouse and keys, and its signals in the game."""

import random
import shutil
from contextlib import closing
from datetime import UTC, datetime
from pathlib import Path

import pytest

from railsim.content import SignalModel, load_spec
from railsim.editor_ui import editor_parser
from railsim.editor_ui.fiddling import fiddle
from railsim.editor_ui.testing import Driver
from railsim.mod_runtime import load_mods
from railsim.signal_editor import main, mast, rules
from railsim.signal_editor.editor import SignalEditor
from railsim.sim_core.operations import Weather
from railsim.sim_core.signalling import SignalKind, SignalSystem, SignalType
from railsim.sim_core.signalling.aspects import Aspect, MainAspect
from railsim.sim_core.signalling.logic import built_in
from railsim.sim_core.signalling.spec import SignalSpec
from railsim.track_model import TrackPosition
from railsim.world_render import Camera, Quality, World

pytestmark = pytest.mark.usefixtures("open_gl", "speak")
EXAMPLE = Path(__file__).resolve().parents[3] / "mods" / "example"
# The first signal announces the second, which has no route and so stays at stop.
LINE = """(
    name: "Test", electrification: "none", nodes: [Buffer, Joint, Buffer],
    edges: [
        (from: 0, to: 1, segments: [(len: 1000.0, k0: 0.0, dk: 0.0)],
         start: Geo(point: (lat: 52.0, lon: 10.0, height: 100.0), heading_deg: 0.0)),
        (from: 1, to: 2, segments: [(len: 4000.0, k0: 0.0, dk: 0.0)], start: Continue(edge: 0)),
    ],
    devices: [
        (kind: Signal, edge: 0, s: 990.0, lateral_offset: -3.5),
        (kind: Signal, edge: 1, s: 3900.0, lateral_offset: -3.5),
    ],
    sections: [(edges: [1])],
    signals: [
        (kind: Combined, device: 0, next: Some(1), guarded: [0], signal_type: Some("works:ks")),
        (kind: Main, device: 1, requires_route: true),
    ],
)"""


def editing(*words):
    return Driver(SignalEditor, editor_parser("", "").parse_args([*map(str, words)]))


def lit(user):
    user.frames(1, 1.0 - user.shell.time % 1 + 0.1)
    return {name for name, value in user.editor.stage.values.items() if value}


def colours_in_the_game(mods, start):
    run = mods.start(line="works:test", loco="builtin:br218", start=start, autopilot=False)
    run.advance(1.0)
    with closing(World(run.simulation, mods, Quality.lowest())) as world:
        place = world.site.frames(0, 960.0)[0]
        camera = Camera.looking_at((place @ (3.5, 4, 0, 1))[:3], (place @ (3.5, 4, -30, 1))[:3])
        frame = world.frame(
            camera, 1.5, datetime(2026, 6, 21, 11, tzinfo=UTC), Weather().conditions
        )
        assert world.warnings == run.warnings == []
    glows = [row[4:] for rows in frame.glows for row in rows if sum(row[:3] ** 2) < 35**2]
    return [
        "green" if green > red else "yellow" if green > red / 4 else "red"
        for red, green, _ in glows
    ]


@pytest.fixture
def mods(write_mod):
    folder = write_mod({"lines/test.ron": LINE}, id="works")
    for name in ("assets", "scripts", "signals", "signal_models"):
        shutil.copytree(EXAMPLE / name, folder / "example" / name)
    shutil.copy(EXAMPLE / "mod.ron", folder / "example")
    return folder


def test_an_assembled_signal_shows_the_right_lamps_in_the_game(mods, tmp_path):
    with editing("--mods", mods) as user:
        user.click("parts.add")
        user.click("signal-browse")
        user.choose_file(shutil.copy(EXAMPLE / "assets/mast_main.glb", tmp_path))
        user.choose("copy.mod", "works")
        user.click("dialog-copy")
        user.click("mount.0.mp_screen")
        user.click("asset.example/assets/screen_ks.glb", count=2)
        user.click("parts.add")
        user.type("zs3.")
        user.click("asset.example/assets/zs3.glb")
        user.click("editor-add")
        user.fill("tags.new", "epoch-6")
        user.click("test.yellow")
        assert lit(user) == {"yellow"}
        user.press("Ctrl+S")
        user.choose_file("ks.ron")
        user.click("rules.new")
        assert lit(user) == {"green"}
        user.click("situation.diverging")
        user.click("situation.next_stop")
        assert lit(user) == {"yellow", "zs3_6"}
        assert user.shows("Slow (60 km/h) · Expect stop")
        assert user.shows("Nothing to object to")
        user.press("Ctrl+S")
        user.choose_file("ks.ron")

    model = load_spec(mods / "works/signal_models/ks.ron", SignalModel)
    assert [part.mount for part in model.parts] == [None, (0, "mp_screen"), (1, "mp_top")]
    assert ([one.level for one in model.lods], model.tags) == ([0, 1], ("epoch-6",))
    game = load_mods([mods])
    assert colours_in_the_game(game, TrackPosition(0, 200.0, 1)) == ["yellow"]
    assert colours_in_the_game(game, TrackPosition(1, 2000.0, 1)) == ["red"]


def test_a_rule_is_edited_in_the_table_and_its_comments_stay(mods):
    file = mods / "example/signals/ks_main.ron"
    before = file.read_text(encoding="utf-8")
    with editing(file, "--mods", mods) as user:
        user.click("rules.5")
        assert (user.editor.situation.next_stop, lit(user)) == (True, {"yellow"})
        user.click("rule.lamp.zs1")
        assert lit(user) == {"yellow", "zs1"}
        user.click("rules.5.route")
        assert lit(user) == {"green"}
        user.press("Ctrl+S")
    expected = before.replace('lamps: ["yellow"]', 'lamps: ["yellow", "zs1"]')
    expected = expected.replace(
        "(next_stop: Some(true))", "(next_stop: Some(true), route: Some(true))"
    )
    assert file.read_text(encoding="utf-8") == expected


def test_a_rule_that_can_never_win_is_a_finding(mods):
    with editing(mods / "example/signals/ks_main.ron", "--mods", mods) as user:
        user.click("rules.7:up")
        user.click("status.findings")
        assert user.shows("Rule 8 never applies")


def test_a_flashing_lamp_flashes_and_an_arm_takes_its_time(mods):
    with editing(mods / "example/signal_models/ks_mast.ron", "--mods", mods) as user:
        user.click("situation.next_slow")
        assert lit(user) == {"green", "zs3v_6"}
        user.frames(1, 0.5)
        assert (user.editor.stage.values["green"], user.editor.stage.values["zs3v_6"]) == (0, 1)
        user.press("Ctrl+O")
        user.choose_file("form_hp.ron")
        user.click("test.none")
        user.frames(1, 5.0)
        user.click("test.fluegel1")
        user.frames(1, 0.75)
        assert user.editor.stage.values["motion:0"] == pytest.approx(0.5, abs=0.1)


@pytest.mark.parametrize("code", ["en", "de"])
def test_an_arm_is_bound_and_a_missing_part_is_a_finding(mods, speak, code):
    speak(code)
    with editing("--mods", mods) as user:
        user.click("parts.add")
        user.click("asset.example/assets/semaphore.glb", count=2)
        user.click("panel-motions")
        user.click("motions.1")
        user.fill("motion.seconds", "1,6")
        made, shipped = (
            user.document.value,
            load_spec(EXAMPLE / "signal_models/form_hp.ron", SignalModel),
        )
        assert (made.lamps, made.motions[1]) == (shipped.lamps, shipped.motions[1])
        (mods / "example/assets/semaphore.glb").write_bytes(b"glTF")
        user.frames(2, 1.0)
        assert [(one.is_error, "semaphore.glb" in one.text) for one in user.editor.faults] == [
            (True, True)
        ]
        assert user.document.value is made


def test_a_signal_of_shared_parts_is_saved_into_a_new_mod_where_its_type_finds_it(mods):
    with editing("--mods", mods) as user:
        user.click("parts.add")
        user.click("asset.example/assets/semaphore.glb", count=2)
        user.click("lamps.0:remove")
        user.click("status.findings")
        assert user.shows("is bound to no lamp, so it is always lit")
        user.press("Ctrl+T")
        user.click("dialog-save")
        user.fill("home.id", "yard")
        user.choose_file("arm")
        assert user.document.value.model == "yard:arm"
    assert (mods / "yard/signal_models/arm.ron").is_file()


@pytest.mark.parametrize(
    "seed", [0, *(pytest.param(seed, marks=pytest.mark.soak) for seed in range(1, 4))]
)
@pytest.mark.parametrize("name", ["signal_models/ks_mast.ron", "signals/ks_main.ron"])
def test_any_clicks_reopen_equal_and_undone_give_the_original_bytes(
    name, seed, reference_data, tmp_path
):
    theirs = reference_data / "connected-rails/mods/example"
    file = shutil.copytree(theirs, tmp_path / "example", copy_function=shutil.copyfile) / name
    before, other_files = file.read_bytes(), ("rules.new", "rules.edit", "type.edit")
    with editing(file, "--mods", tmp_path) as user:
        fiddle(user, random.Random(seed), 20 if seed else 4, avoid=other_files)
        user.press("Ctrl+S")
        assert load_spec(file, SignalEditor.type_of(file)) == user.document.value
        while user.document.undo_label:
            user.press("Ctrl+Z")
        user.press("Ctrl+S")
    assert file.read_bytes() == before


def test_removing_a_part_takes_what_hangs_on_it_and_renumbers_the_rest():
    spec = mast.without_part(load_spec(EXAMPLE / "signal_models/ks_mast.ron", SignalModel), 1)
    assert [(Path(part.file).stem, part.mount) for part in spec.parts] == [
        ("mast_main", None),
        ("zs3v", (0, "mp_below")),
    ]
    assert {(lamp.part, lamp.lamp.partition("_")[0]) for lamp in spec.lamps} == {(1, "zs3v")}


@pytest.mark.parametrize("system", SignalSystem)
@pytest.mark.parametrize("kind", SignalKind)
def test_the_standard_rules_light_what_a_signal_without_a_type_lights(system, kind):
    table = SignalType(system=system, rules=rules.standard_rules(system, kind))
    signal = SignalSpec(kind=kind, system=system, device=0)
    for situation in rules.SITUATIONS:
        main = (
            MainAspect.Stop
            if situation.next_stop
            else MainAspect.ProceedSlow
            if situation.next_slow
            else MainAspect.Proceed
        )
        expected = built_in(signal, situation, Aspect(main=main) if kind.is_distant else None).lamps
        shown = rules.showing(table, situation).lamps
        assert (set(shown.lit), shown.flashing) == (set(expected.lit), expected.flashing), situation


def test_the_program_draws_a_type_that_has_no_model(tmp_path):
    (tmp_path / "plain.ron").write_text(
        "(system: HV, rules: [(show: (main: Some(Stop)))])", "utf-8"
    )
    assert (
        main(
            [
                str(tmp_path / "plain.ron"),
                "--size",
                "800x500",
                "--screenshot",
                str(tmp_path / "s.png"),
            ]
        )
        == 0
    )
    assert (tmp_path / "s.png").stat().st_size > 10_000


def test_a_file_that_came_with_railsim_is_saved_as_a_copy_in_a_mod(installed_example):
    file = installed_example / "signals" / "ks_main.ron"
    shipped = file.read_bytes()
    with editing(file) as user:
        user.fill("tags.new", "mine")
        user.press("Ctrl+S")
        user.click("dialog-save-copy")
        assert user.editor.workshop.own_mods() == []
        user.fill("home.id", "example")
        assert user.shows("There is a mod example already")
        user.click("dialog-close")
        user.fill("home.id", "works")
        user.click("dialog-save")
        assert not user.document.is_modified
    assert file.read_bytes() == shipped
    assert "mine" in load_mods().signal_types["works:ks_main"].tags


def test_a_file_that_came_with_railsim_is_replaced_if_the_user_insists(installed_example):
    with editing(installed_example / "signals" / "ks_main.ron") as user:
        user.fill("tags.new", "mine")
        user.press("Ctrl+S")
        user.click("dialog-replace")
    assert "mine" in load_mods().signal_types["example:ks_main"].tags


def test_enter_adds_the_first_part_that_the_search_finds(mods):
    with editing("--mods", mods) as user:
        user.click("parts.add")
        user.type("mast_main")
        user.press("Enter")
        assert [part.file for part in user.document.value.parts] == ["example/assets/mast_main.glb"]


@pytest.mark.parametrize("language", ["en", "de"])
@pytest.mark.parametrize("width", [1000, 1100, 1280, 1600])
def test_a_rule_s_aspect_and_lamps_have_room_in_a_window_of_any_width(width, language, speak):
    speak(language)
    with Driver(SignalEditor, EXAMPLE / "signals/ks_main.ron", size=(width, 700)) as user:
        for index, (suffix, least) in enumerate((("", 125), (".lamps", 80))):
            left, _, right, _ = user.rectangle(f"rules.{index}{suffix}")
            assert right - left > least
            user.click(user.place(f"rules.{index}{suffix}", across=0.95))
            assert user.editor.selected == ("rules", index)


@pytest.mark.parametrize(
    ("key", "file"),
    [("example:ks_main", "signals/ks_main.ron"), ("example:ks_mast", "signal_models/ks_mast.ron")],
)
def test_a_type_or_a_model_opens_by_its_id(key, file, mods):
    with editing(key, "--mods", mods) as user:
        assert user.document.path == mods / "example" / file


def test_an_unknown_id_is_refused_with_the_nearest(mods, capsys):
    assert main(["example:ks_mian", "--mods", str(mods), "--frames", "1"]) == 1
    assert "the nearest are example:ks_main" in capsys.readouterr().err
