import math
import subprocess
import sys
from contextlib import closing
from dataclasses import replace
from datetime import UTC, datetime

import numpy as np
import pytest
from onlooker import Player
from PIL import Image

from railsim.app.game.command import main
from railsim.app.game.compiling import load_kernels
from railsim.app.game.free_build.atlas import MOST_PICTURES
from railsim.app.game.free_build.page import BuildPage
from railsim.app.game.free_build.pen import Pen
from railsim.app.game.free_build.tools import Tool, Toolbox
from railsim.app.game.free_build.view import View
from railsim.i18n import message_ids
from railsim.mod_runtime import load_mods
from railsim.mod_runtime.free_build import Cargo, FreeBuild, Kind, Settings, save_world
from railsim.mod_runtime.free_build.ledger import FLOWS, Ledger
from railsim.mod_runtime.free_build.traffic import Activity
from railsim.sim_core import KMH
from railsim.sim_core.operations.weather import PRESETS, WeatherPreset
from railsim.world_render import Display, FreeBuildScene, Quality
from railsim.world_render.window.events import (
    ClickEvent,
    KeyEvent,
    PointerEvent,
    ReleaseEvent,
    TextEvent,
    WheelEvent,
)
from railsim.world_render.worksite.plants import chart_turn_deg

# In the world of seed 7.
ORE, COAL, TOWN = (1319, -1335), (1366, -745), (2602, 1218)


def at(along, left=0.0):
    """Beside a line from between the two deposits towards the town."""
    return 1342 + 0.487 * along - 0.873 * left, -1040 + 0.873 * along + 0.487 * left


class Builder(Player):
    @property
    def page(self):
        return next(page for page in self.shell.pages if isinstance(page, BuildPage))

    @property
    def world(self):
        return self.page.world

    def begin(self):
        self.click("Free build")
        self.shell.handle(TextEvent("7"))
        self.click("Begin")
        self.wait_for_loading()
        self.page.view.distance = 900.0 if self.page.view.is_map else 170.0

    def sees(self, **options):
        # Names on the map pass under the panels.
        return super().sees(may_overlap=True)

    def shares(self, point):
        view = self.page.view
        place = view.on_the_ground(point)[0]
        for node in self.world.layout.track.nodes:
            if math.dist(node[:2], point) < 50:
                place[2] = node[2]
        x, y, _ = view.project(place)[0]
        return x / view.size[0], y / view.size[1]

    def point_at(self, point):
        self.page.view.look_at(np.add(point, 15))
        self.shell.handle(PointerEvent(*self.shares(point)))
        self.shell.advance(0.0)

    def use(self, tool, *points):
        if tool:
            self.click(tool)
        for point in points:
            self.point_at(point)
            self.shell.handle(ClickEvent(*self.shares(point)))
            self.shell.handle(ReleaseEvent())

    def hold(self, key, seconds):
        self.shell.handle(KeyEvent(key, True))
        for _ in range(seconds * 2):
            self.shell.advance(0.5)
        self.shell.handle(KeyEvent(key, False))

    def lay_the_line(self):
        self.use("Track", at(0), at(700), at(1500), at(2300), at(2300))
        self.use(None, at(820), at(940, 14), at(1280, 14), at(1400))
        self.use("Signal", at(1260, -3), at(960, 18))
        self.use("Station", at(100), at(2200))

    def build_the_industry(self):
        self.use("Mine", ORE, COAL)
        self.use("Loader", at(130, 15))
        self.use("Unloader", at(2170, 15))
        self.use("Works", at(2250, 90))
        self.use("Belt", ORE, at(130, 15), COAL, at(130, 15))
        self.use(None, at(2170, 15), at(2250, 90), at(2250, 90), TOWN)
        for place in (at(100, -3), at(2200, 3)):
            self.use("Train", place)
            self.use(None, at(45), at(2255))


@pytest.fixture(scope="module")
def display(open_gl):
    load_kernels()
    with closing(Display((1280, 720))) as display:
        yield display


@pytest.fixture
def builder(display, tmp_path, monkeypatch, speak):
    player = Builder(display, tmp_path, monkeypatch, [])
    # A software renderer would take most of the time, and the land is not what is read.
    monkeypatch.setattr(BuildPage, "draw_scene", lambda *_, **__: None)
    player.begin()
    yield player
    player.shell.close()


@pytest.mark.parametrize("minutes", [18, pytest.param(60, marks=pytest.mark.soak)])
def test_a_railway_from_mines_to_works_delivers_goods_and_loses_no_tonne(builder, minutes):
    builder.lay_the_line()
    builder.build_the_industry()
    world = builder.world
    assert sorted(type(node).__name__ for node in world.blueprint.nodes).count("Switch") == 2
    assert [len(world.traffic.stops_of(train)) for train in world.trains] == [2, 2]
    builder.click("16×")
    delivered, distances = [], []
    for _ in range(minutes):
        builder.shell.advance(60 / 16)
        totals = world.ledger.totals
        assert world.logistics.in_the_world() + totals["delivered"] == totals["mined"]
        delivered.append(totals["delivered"])
        distances.append([train.distance for train in world.trains])
    # From the first delivery on, goods arrive in every six minutes, and no train stands for four.
    assert (np.diff(delivered[11::6]) > 0).all()
    assert (np.diff(distances[::4], axis=0) > 0).all()
    for train in world.trains:
        assert (train.collisions, train.signals_passed_at_stop) == (0, 0)
    assert f"{round(delivered[-1] / 1000):,} t" in builder.sees()


def test_a_standing_train_waits_for_its_route_only_while_its_signal_is_at_stop(builder):
    builder.lay_the_line()
    builder.build_the_industry()
    world, seen = builder.world, set()
    for _ in range(300):
        builder.shell.advance(1.0)
        signals = [
            world.traffic.signaller.blocks_of(train.index)[0][1].signal
            for train in world.trains
            if world.traffic.orders_of(train).activity == Activity.Running
            and not train.record.moving
            and len(world.traffic.signaller.blocks_of(train.index)[0]) > 1
        ]
        at_stop = [world.simulation.interlocking.aspect(signal).at_stop for signal in signals]
        if signals:
            assert ("waits for its route" in builder.sees()) == any(at_stop)
            seen.add(any(at_stop))
        if len(seen) == 2:
            break
    assert seen == {True, False}


@pytest.mark.parametrize("is_map", [True, False])
def test_track_follows_a_dragged_point_at_once_and_can_be_undone(builder, is_map):
    page, shell = builder.page, builder.shell
    page.view.is_map, page.view.distance = is_map, 400.0
    builder.use("Track", at(0), at(400), at(800))
    builder.tap("Enter", "Digit1")
    before = builder.world.blueprint
    builder.point_at(at(400))
    shell.handle(ClickEvent(*builder.shares(at(400))))
    shell.handle(PointerEvent(*builder.shares(at(400, -60)), is_dragging=True))
    shell.advance(0.0)
    builder.sees()
    course = np.concatenate(page.tools.proposal.courses)[:, :2]
    assert np.hypot(*(course - at(400, -60)).T).min() < 0.5
    assert builder.world.blueprint is before
    shell.handle(ReleaseEvent())
    assert min(math.dist(n[:2], at(400, -60)) for n in builder.world.layout.track.nodes) < 0.5
    builder.use("Remove", at(4, -1))
    assert len(builder.world.blueprint.edges) == 1
    builder.tap("KeyU", "ControlLeft+KeyZ")
    assert builder.world.blueprint.railway == before.railway


def test_new_track_keeps_its_drawn_sleepers_until_the_model_has_caught_up(builder, monkeypatch):
    world, drawn = builder.world, []
    builder.page.view.show_map(False)
    monkeypatch.setattr(Pen, "track", lambda _, course, *__: drawn.append(course[-1, :2]))
    for start, is_outdated in ((0, False), (400, True)):
        world.lay_track([at(start), at(start + 400)])
        monkeypatch.setattr(FreeBuildScene, "is_outdated", is_outdated)
        builder.sees()
    assert np.array(drawn) == pytest.approx(np.array([at(800)]), abs=0.01)


def test_a_drag_says_before_the_drop_that_a_train_is_on_the_track(speak):
    world = FreeBuild(load_mods([]), Settings(name="", noise="5"))
    world.lay_track([(0, 0), (400, 0), (800, 0)])
    name, tools = world.add_train((200, -1)), Toolbox(world)
    tools.hover((400, 0), 1.0)
    assert tools.grab()
    tools.hover((400, 40), 1.0)
    assert tools.proposal.problem == "Train G 1 is on that track."
    world.remove_train(name)
    tools.hover((400, 40), 1.0)
    assert tools.proposal.problem == ""


def test_up_stays_up_far_from_the_origin(speak):
    world = FreeBuild(load_mods([]), Settings(name="", noise="5"))
    view = View(world.country, far := (900_000.0, 0.0))
    with closing(FreeBuildScene(world, Quality.lowest())) as scene:

        def roll_deg():
            return abs(math.degrees(math.asin(view.camera(scene.site).axes[1, 0])))

        assert roll_deg() == pytest.approx(math.degrees(900 / 6371), abs=0.1)
        scene.keep_level_at(far)
        site = scene.site
        scene.keep_level_at((920_000.0, 0.0))
        assert scene.site is site
        # The chart counts heights along the radius, which is up to 0.19° off the vertical.
        assert roll_deg() < 0.19
        # A great circle that leaves 51° north due east has turned south by atan(tan 51° sin d).
        turn = math.atan(math.tan(math.radians(51)) * 900 / 6371)
        turn_deg = chart_turn_deg(scene._land, np.array(far))
        assert turn_deg == pytest.approx(-math.degrees(turn), abs=0.1)


def test_a_free_build_scene_has_footing_and_people_like_any_world(speak):
    mods = load_mods()
    noon, clear = datetime(2026, 6, 1, 12, tzinfo=UTC), PRESETS[WeatherPreset.Clear]
    world = FreeBuild(mods, Settings(name="", noise="5"))
    with closing(FreeBuildScene(world, replace(Quality.lowest(), view_distance=300.0))) as scene:
        for place in ((0.0, 0.0), (100_000.0, 0.0)):
            scene.keep_level_at(place)
            camera = View(world.country, place).camera(scene.site)
            camera.position[1] = (ground := scene.ground_height(camera.position)) + 2
            frame = scene.frame(camera, 1.0, noon, clear, wait=True)
            assert scene.footing.floor(camera.position) == pytest.approx(ground, abs=0.05)
        before = len(frame.models)
        scene.draw_person(frame, min(mods.characters), np.eye(4), None)
        assert len(frame.models) == before + 1


def test_the_reason_for_a_refusal_shows_at_the_pointer(builder, speak):
    country = builder.world.country
    lake = next(at(0, left) for left in range(0, 5000, 50) if country.heights(at(0, left)) < -2)
    builder.use("Track", at(0), lake)
    assert "Water is in the way." in builder.sees()
    builder.tap("Escape", "Digit6")
    speak("de")
    builder.point_at(at(0))
    assert {"Bergwerk", "Durchsatz", "100 t fördern"} <= set(texts := builder.sees())
    assert any("Kohlevorkommen stehen" in text for text in texts)
    assert not builder.world.can_undo


def test_a_chosen_train_is_driven_with_simple_controls_and_then_from_its_cab(builder):
    builder.lay_the_line()
    builder.use("Train", at(2200, 3))
    builder.use("Train", at(100, -3))
    builder.tap("KeyF", "Tab")
    assert builder.world.hand.train.number == "G 1"
    builder.tap("Tab", "KeyA")
    hand = builder.world.hand
    assert (hand.train.number, hand.fork.is_left) == ("G 2", True)
    assert any(text.startswith("Switch in") for text in builder.sees())
    # That way leads into the other train's station, so the signal stays at stop.
    builder.hold("KeyW", 30)
    assert not hand.train.record.moving
    builder.tap("KeyD")
    builder.hold("KeyW", 20)
    assert hand.train.speed > 20 * KMH
    builder.hold("KeyS", 45)
    assert hand.train.speed < 0
    builder.tap("KeyC", "KeyE")
    builder.shell.advance(20.0)
    assert builder.page.cab.game.run.player is hand.train
    assert hand.train.vehicles[3].pipe_pressure < 1
    assert {"No switch ahead", "Emergency"} <= set(builder.sees())
    builder.tap("Escape")
    assert (builder.page.cab, builder.world.hand) == (None, None)


def test_leaving_saves_the_world_and_the_menu_brings_it_back_and_exports_it(builder):
    builder.lay_the_line()
    builder.use("Train", at(100, -3))
    builder.use(None, at(2255))
    builder.shell.advance(40.0)
    name, before = builder.world.settings.name, builder.world.simulation.state_hash()
    builder.tap("Escape", "Escape")
    builder.click("Back to the main menu", "Free build")
    builder.tap("End", "Enter")
    builder.wait_for_loading()
    assert (builder.world.settings.name, builder.world.simulation.state_hash()) == (name, before)
    builder.tap("Escape")
    builder.click("Export as a line")
    assert any("rotenwalde:main" in text for text in builder.sees())


def test_the_map_keeps_a_bounded_number_of_pictures_however_far_it_zooms(builder, monkeypatch):
    monkeypatch.setattr(
        "railsim.app.game.free_build.atlas.painted", lambda *_: np.zeros((4, 4, 3), np.uint8)
    )
    page, counts = builder.page, []
    for _ in range(40):
        builder.shell.handle(WheelEvent(-1))
        page.view.pan(1500, 0)
        page.atlas.stream(page.view, wait=True)
        counts.append(len(page.atlas))
    assert page.view.scale * page.view.size[0] > 150_000
    assert max(counts) == MOST_PICTURES


def test_the_command_line_shows_a_saved_world_in_3d(builder, tmp_path):
    builder.lay_the_line()
    builder.build_the_industry()
    save_world(builder.world, tmp_path / "a.world")
    (tmp_path / "settings.toml").write_text("[graphics]\nview_distance = 1000\nshadows = false\n")
    flags = ["--load", tmp_path / "a.world", "--camera", "fly", "--size", "320x180", "--frames", 1]
    flags += ["--settings", tmp_path / "settings.toml", "--stats", tmp_path / "stats.json"]
    flags += ["--skip", 200, "--screenshot", tmp_path / "a.png"]
    subprocess.run([sys.executable, "-m", "railsim.app.game", *map(str, flags)], check=True)
    red, green, blue = np.asarray(Image.open(tmp_path / "a.png"))[40:130, 80:240].mean(axis=(0, 1))
    assert green > blue + 10 < red + 60


def test_flags_that_make_no_sense_are_refused(capsys, speak):
    assert main(["--free-build", "-1", "--frames", "1"]) == 1
    assert main(["--free-build", "--terrain", "lakeland", "--frames", "1"]) == 1
    assert "builtin:lakeland" in capsys.readouterr().err
    for flags in (["--free-build", "--line", "x"], ["--world-size", "9"]):
        with pytest.raises(SystemExit, match="2"):
            main(flags)


def test_every_tool_activity_flow_and_goal_has_its_words():
    wanted = {f"build-{part}-{tool.name}" for part in ("tool", "hint") for tool in Tool}
    wanted |= {f"build-tool-{kind.name}" for kind in Kind if kind != Kind.Town}
    wanted |= {f"build-activity-{each.name}" for each in Activity}
    wanted |= {f"build-flow-{flow}" for flow in FLOWS} | {f"cargo-{c.name}" for c in Cargo}
    assert wanted | {f"build-goal-{goal.name}" for goal in Ledger().goals} <= message_ids("de")
