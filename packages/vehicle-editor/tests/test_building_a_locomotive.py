"""The vehicle editor, worked by mouse and keys."""

import errno
import json
import os
import random
import shutil
from pathlib import Path

import numpy as np
import pytest

from railsim.app.run import main as railsim_run
from railsim.content import BUILTIN_FOLDER, load_spec
from railsim.editor_ui import Button, value_at
from railsim.editor_ui.fiddling import fiddle
from railsim.editor_ui.testing import Driver
from railsim.i18n import message_ids
from railsim.sim_core import VehicleSpec
from railsim.sim_core.vehicle.sound import Quantity
from railsim.vehicle_editor import main
from railsim.vehicle_editor.command import parser
from railsim.vehicle_editor.editor import VehicleEditor
from railsim.world_render.window.events import DropEvent

pytestmark = pytest.mark.usefixtures("open_gl", "speak")
MODS = Path(__file__).resolve().parents[3] / "mods"
ROWS = (
    "fuel-tank diesel-engine hydro-transmission wheelset",
    "battery cab driver-brake-valve brake-rigging",
    "compressor main-reservoir brake-pipe brake-cylinder",
    "aux-reservoir control-valve",
)
WIRES = """
    fuel-tank.out diesel-engine.fuel; diesel-engine.out hydro-transmission.shaft
    hydro-transmission.out wheelset.shaft; battery.out cab.elec; cab.throttle diesel-engine.ctrl
    cab.brake driver-brake-valve.ctrl; compressor.out main-reservoir.air
    main-reservoir.out driver-brake-valve.supply; driver-brake-valve.out brake-pipe.pipe
    brake-pipe.out control-valve.pipe; aux-reservoir.out control-valve.aux
    control-valve.out brake-cylinder.air; brake-cylinder.force brake-rigging.force
    brake-rigging.out wheelset.force
"""


def editing(*words):
    user = Driver(VehicleEditor, parser().parse_args([*map(str, words)]))
    # The curves would be measured anew after every edit.
    user.click("panel-findings")
    return user


def id_of(user, kind):
    return next(block.id for block in user.editor.draft.graph.blocks if block.kind == kind)


def pin(user, side, name):
    kind, port = name.split(".")
    return f"pin.{id_of(user, kind)}.{side}.{port}"


def drag_in(user, kind, column, row):
    user.click("palette.search")
    user.press("Ctrl+A")
    user.type(kind)
    left, top, *_ = user.rectangle("canvas")
    user.drag(
        f"palette.{kind}",
        (left + 140 + 250 * column, top + 80 + 130 * row + 30 * (row > 1)),
        steps=2,
    )


@pytest.fixture
def copy_of(tmp_path):
    return lambda name: Path(shutil.copy(BUILTIN_FOLDER / "vehicles" / f"{name}.ron", tmp_path))


def test_a_diesel_hydraulic_built_from_nothing_hauls_a_train(tmp_path):
    (mods := tmp_path / "mods").mkdir()
    model = shutil.copy(BUILTIN_FOLDER / "assets/br218.glb", tmp_path / "export.glb")
    with editing("--mods", mods) as user:
        user.fill("base.name", "V 100")
        user.fill("base.length", "16,4")
        user.fill("base.mass_empty", "62000")
        user.click("base.a:suggest")
        user.click("chip.diagram")
        for row, kinds in enumerate(ROWS):
            for column, kind in enumerate(kinds.split()):
                drag_in(user, kind, column, row)
        assert user.shows("Diesel engine: it has no wire")
        for wire in WIRES.strip().replace("\n", ";").split(";"):
            output, into = wire.split()
            user.drag(pin(user, "out", output), pin(user, "in", into), steps=2)
        assert user.shows("Wheelsets: the vehicle has a drive, but no weight on driven axles")
        user.click("finding.0")
        user.fill("sheet.adhesive_mass_fraction", "1")
        assert user.shows("but the braked weight promises")
        user.click("finding.0")
        user.click("sheet.max_force:suggest")
        user.press("Ctrl+I")
        user.choose_file(model)
        user.fill("copy.id", "works")
        assert user.shows("Nothing to object to")
        user.press("Ctrl+S")
        user.press("Enter")
        built = user.document.value

    assert load_spec(mods / "works/vehicles/v_100.ron", VehicleSpec) == built
    assert (built.model.file, built.davis.a) == ("works/assets/export.glb", 1220)
    assert {"wheel", "gauge:speed", "headlight:front"} <= {
        one.function for one in built.model.parts
    }
    assert built.drives[0].traction.transmission.circuits
    flags = [
        "--mods",
        mods,
        "--line",
        "builtin:musterbahn",
        "--consist",
        "works:v_100,builtin:coach*3",
    ]
    assert (
        railsim_run([*map(str, flags), "--seconds", "120", "--report", str(tmp_path / "run.json")])
        == 0
    )
    report = json.loads((tmp_path / "run.json").read_text(encoding="utf-8"))
    (train,) = report["trains"]
    assert (report["warnings"], train["vehicles"], train["forced_brakings"]) == ([], 4, 0)
    assert train["max_speed_kmh"] > 50


def test_only_like_connects_to_like_and_a_right_click_removes(copy_of):
    with editing(copy_of("br218"), "--graph") as user:
        before = user.editor.draft.graph
        user.drag(pin(user, "out", "battery.out"), pin(user, "in", "diesel-engine.fuel"))
        assert not user.document.is_modified
        assert user.shows("an input of the same kind: Electrical")
        ends = (
            user.place(pin(user, "out", "fuel-tank.out")),
            user.place(pin(user, "in", "diesel-engine.fuel")),
        )
        user.click(tuple(np.mean(ends, axis=0)), Button.Right)
        assert [
            wire.to_port for wire in before.wires if wire not in user.document.value.graph.wires
        ] == ["fuel"]
        user.click(f"block.{id_of(user, 'retarder')}", Button.Right)
        assert user.document.value.drives[0].traction.hydrodynamic_brake is None
        user.press("Ctrl+Z")
        user.press("Ctrl+Z")
        assert user.document.to_bytes() == user.document.path.read_bytes()


def test_blocks_are_added_by_click_and_menu_then_wired_grouped_and_moved():
    with editing("--graph", "--mods", MODS) as user:
        user.click("palette.example:small-diesel")
        assert user.document.value.drives[0].traction.max_power == 160_000
        user.fill("sheet.max_power", "200000")
        assert list(user.document.value.graph.blocks[0].params) == ["max_power"]
        user.click(user.place("canvas", 0.6, 0.5), Button.Right)
        user.type("fuel")
        user.press("Enter")
        user.click("tool.wire")
        assert [(wire.from_, wire.to) for wire in user.document.value.graph.wires] == [(1, 0)]
        user.drag(user.place("canvas", 0.9, 0.9), user.place("canvas", 0.01, 0.12))
        user.press("Ctrl+G")
        user.fill("group.title", "Motor")
        before, (x, y) = user.document.value.graph, user.place("group.0")
        user.drag((x, y), (x + 60, y + 20))
        after = user.document.value.graph
        for old, new in zip(
            (*before.blocks, *before.groups), (*after.blocks, *after.groups), strict=True
        ):
            assert tuple(np.subtract(new.pos, old.pos)) == (60, 20)
        user.press("Ctrl+Z")
        assert (user.document.value.graph, before.groups[0].title) == (before, "Motor")


def test_blocks_are_added_by_typing_one_name_after_another():
    with editing("--graph") as user:
        user.click("palette.search")
        for name in ("cab", "brake pipe", "sifa"):
            user.type(name)
            user.press("Enter")
            user.frames(2)
        kinds = [block.kind for block in user.document.value.graph.blocks]
        assert kinds == ["cab", "brake-pipe", "sifa"]


def test_a_transmission_set_back_to_its_defaults_keeps_the_circuits_that_it_began_with():
    with editing("--graph") as user:
        user.click("palette.hydro-transmission")
        (new,) = user.document.value.graph.blocks
        user.fill("sheet.final_ratio", "3")
        user.click("sheet.reset")
        assert user.document.value.graph.blocks == (new,)
        assert new.params["circuits"].value


def test_base_data_change_one_line_and_bring_no_diagram(copy_of):
    file = copy_of("br218")
    before = file.read_text(encoding="utf-8")
    with editing(file) as user:
        user.click("chip.diagram")
        user.click(f"block.{id_of(user, 'diesel-engine')}")
        user.click("chip.model")
        user.fill("base.mass_empty", "80000")
        user.press("Ctrl+S")
    assert file.read_text(encoding="utf-8") == before.replace("79000.0", "80000.0")


def test_a_broken_gltf_gives_a_message_and_changes_nothing(tmp_path, copy_of):
    (tmp_path / "broken.glb").write_bytes((BUILTIN_FOLDER / "assets/eaos.glb").read_bytes()[:5000])
    with editing(copy_of("eaos")) as user:
        user.fill("base.name", "Mine")
        before = user.document.value
        user.send(DropEvent(tmp_path / "broken.glb"))
        user.frames(2)
        assert "broken.glb" in user.shell.dialog.text
        assert user.document.value is before


def test_a_full_disk_stops_an_import_and_a_save_but_loses_nothing(write_mod, tmp_path, monkeypatch):
    def full(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    mod = write_mod({}, id="works") / "works"
    model = Path(shutil.copy(BUILTIN_FOLDER / "assets/eaos.glb", tmp_path))
    with editing("--mods", mod.parent) as user:
        user.fill("base.name", "Mine")
        before = user.document.value
        with monkeypatch.context() as patch:
            patch.setattr(os, "fsync", full)
            user.send(DropEvent(model))
            user.choose("copy.mod", "works")
            user.click("dialog-copy")
            assert user.shows("eaos.glb: cannot write the file: No space left")
            user.click("dialog-close")
            user.click("dialog-cancel")
            user.press("Ctrl+S")
            user.choose("home.mod", "works")
            user.click("dialog-next")
            user.press("Enter")
            assert user.shows("mine.ron: cannot write the file: No space left")
        assert [file.name for file in mod.rglob("*") if file.is_file()] == ["mod.ron"]
        user.click("dialog-save-as")
        user.press("Enter")
    assert load_spec(mod / "vehicles/mine.ron", VehicleSpec) == before


def test_a_livery_imports_its_model_and_a_broken_one_is_a_finding(write_mod, tmp_path, copy_of):
    mods = write_mod({}, id="works")
    with editing(copy_of("eaos"), "--mods", mods) as user:
        for name in ("panel-liveries", "variants.add", "livery.import"):
            user.click(name)
        user.choose_file(shutil.copy(BUILTIN_FOLDER / "assets/eaos.glb", tmp_path / "blue.glb"))
        user.choose("copy.mod", "works")
        user.click("dialog-copy")
        assert user.document.value.variants[-1].model == "works/assets/blue.glb"
        assert user.shows("Nothing to object to")
        (mods / "works/assets/blue.glb").write_bytes(b"glTF")
        user.frames(2, 1.0)
        assert user.shows("Errors: 1")


def test_a_narrow_gauge_is_a_finding(copy_of):
    with editing(copy_of("eaos")) as user:
        user.fill("base.gauge", "1")
        assert user.shows("All track has a gauge of 1.435 m")


@pytest.mark.parametrize(
    "seed", [0, *(pytest.param(seed, marks=pytest.mark.soak) for seed in range(1, 4))]
)
@pytest.mark.parametrize(
    "origin", ["connected-rails", pytest.param("example", marks=pytest.mark.soak)]
)
def test_any_clicks_reopen_equal_and_undone_give_the_original_bytes(
    origin, seed, request, tmp_path
):
    mods = MODS
    if origin != "example":
        mods = request.getfixturevalue("reference_data") / origin / "mods"
    mod = shutil.copytree(mods / "example", tmp_path / "example", copy_function=shutil.copyfile)
    chance, file = random.Random(f"{origin} {seed}"), mod / "vehicles/br101_afb.ron"
    before = file.read_bytes()
    with editing(file, "--mods", tmp_path) as user:
        for view in ("Ctrl+1", "Ctrl+2"):
            user.press(view)
            keys, slow = ("Delete", "Ctrl+D", "Ctrl+G", "Ctrl+L"), ("panel-curves", "panel-trial")
            fiddle(user, chance, 12 if seed else 3, keys, (*slow, "chip.", "base.diagram"))
        user.press("Ctrl+S")
        assert load_spec(file, VehicleSpec) == user.document.value
        while user.document.undo_label:
            user.press("Ctrl+Z")
        user.press("Ctrl+S")
    assert file.read_bytes() == before


def test_sliders_and_the_cab_move_the_model_but_not_the_file(copy_of):
    with editing(copy_of("br218"), "--mods", MODS) as user:
        dark = np.asarray(user.screenshot().crop(user.rectangle("viewport")), int)
        functions = [part.function for part in user.editor.entry.parts]
        user.click(user.place(f"parts.{functions.index('headlight:front')}:try", 0.9))
        lit = np.asarray(user.screenshot().crop(user.rectangle("viewport")), int)
        assert user.editor.stage.tried["headlight:front"] > 0.5
        assert ((lit - dark).min(axis=2) > 60).sum() > 5
        user.click("tool.cab")
        stage, (left, top, right, bottom) = user.editor.stage, user.rectangle("viewport")
        knob = stage.model.rest_matrix(stage.model.find("Sifa"))[:3, 3]
        camera = stage.head.camera
        x, y, back = (knob - camera.position) @ camera.axes
        scale = camera.focal_length * (bottom - top) / 2 / -back
        user.move(((left + right) / 2 + x * scale, (top + bottom) / 2 - y * scale))
        user.mouse(is_down=True)
        assert (stage.node, stage.tried["control:Sifa"]) == ("Sifa", 1)
        user.mouse(is_down=False)
        assert stage.tried["control:Sifa"] == 0
        assert not user.document.is_modified


@pytest.mark.parametrize(
    ("panel", "name", "path", "node"),
    [
        ("panel-model", "parts", ("model", "parts"), "bogie_front"),
        ("panel-cab", "controls", ("model", "cab", "controls"), "Sifa"),
    ],
)
def test_nodes_are_bound_one_by_one_or_all_by_their_names(copy_of, panel, name, path, node):
    with editing(copy_of("br218")) as user:

        def bound():
            return [each.node for each in value_at(user.document.value, path)]

        user.document.set("clear", path, ())
        user.click(panel)
        user.editor.stage.node = node
        for _ in range(2):
            user.click(f"{name}.bind")
            assert bound() == [node]
        user.click(f"{name}.read")
        assert len(bound()) == len(set(bound())) > 1


def test_a_display_shows_the_speed_and_its_widgets_are_dragged():
    with editing() as user:
        user.click("panel-displays")
        user.click("displays.add")
        user.shell.jobs.wait()
        user.frames(3)
        assert "80" in [shape.text for shape in user.editor.screens.pictures[0].shapes]
        user.drag("preview.widget.0", user.place("preview.picture"))
        widget = user.document.value.model.displays[0].widgets[0]
        assert (widget.x, widget.y) == pytest.approx((128, 80), abs=1)


def test_layers_of_sound_crossfade_under_a_slider(copy_of):
    with editing(copy_of("br101")) as user:
        user.click("panel-sounds")
        user.click("sounds.defaults")
        user.shell.jobs.wait()
        audition = user.editor.sounds.audition

        def loudness(share):
            user.click(user.place("quantity.Speed", share))
            audition.mixer.mix(24_000)
            return float(np.std(audition.mixer.mix(12_000)))

        user.click("sounds.0:play")
        # The low layer fades out by 60 km/h and the middle one by 130, on a slider up to 160.
        assert loudness(0.2) > 0.01 > 0.001 > loudness(0.55)
        user.click("sounds.1:play")
        assert loudness(0.55) > 0.01
        assert audition.values[Quantity.Speed] > 60
        assert loudness(0.999) < 0.001
        for name in ("sounds.0:play", "sounds.1:play", "sounds.0:play"):
            user.click(name)
        assert np.std(audition.mixer.mix(24_000)) > 0.01


def test_the_test_run_and_the_curves_show_their_figures(copy_of):
    with editing(copy_of("br218"), "--graph") as user:
        user.click("panel-curves")
        user.settle()
        assert user.shows("Tractive effort")
        user.click("panel-trial")
        user.fill("trial.gradient", "25")
        user.click("trial.start")
        user.settle()
        assert user.shows("Most load on 25 ‰")
        user.fill("trial.load", "100")
        assert user.shows("Changed since this run")


@pytest.mark.parametrize("code", ["en", "de"])
def test_every_data_sheet_and_panel_draws(code, speak):
    speak(code)
    with editing(MODS / "example/vehicles/br101_afb.ron", "--mods", MODS) as user:
        for name in (
            "base.coupler",
            "base.meta",
            "panel-liveries",
            "variants.add",
            "loads.add",
            "nodes",
            "seats",
        ):
            user.click(name)
        for name in (
            "panel-cab",
            "controls.0",
            "glass",
            "panel-displays",
            "panel-sounds",
            "chip.diagram",
        ):
            user.click(name)
        kinds = [
            one.removeprefix("component-")
            for one in message_ids(code)
            if one.startswith("component-")
        ]
        for kind in kinds:
            user.editor.canvas.add(kind)
            user.frames()
            assert user.document.value.graph.blocks[-1].kind == kind
            user.document.undo()
        assert user.shell.dialog is None


def test_the_program_takes_a_screenshot_of_the_diagram(tmp_path):
    flags = ["--graph", "--size", "800x500", "--screenshot", str(tmp_path / "graph.png")]
    assert main([str(BUILTIN_FOLDER / "vehicles/br52.ron"), *flags]) == 0
    assert (tmp_path / "graph.png").stat().st_size > 10_000


@pytest.mark.parametrize("code", ["en", "de"])
def test_in_a_small_window_the_bars_keep_apart_and_inside_the_view(code, speak):
    speak(code)
    with Driver(VehicleEditor, parser().parse_args([]), size=(640, 360)) as user:
        modes, tools = user.rectangle("overlay.modes"), user.rectangle("overlay.tools")
        assert modes[3] <= tools[1]
        assert modes[2] <= tools[2]
        user.click("chip.diagram")
        assert user.editor.shows_diagram
