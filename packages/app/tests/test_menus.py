import contextlib
import weakref
from contextlib import closing
from functools import partial

import numpy as np
import pytest
from msgspec.structs import replace
from onlooker import Player
from PIL import Image

from railsim.app.game.compiling import load_kernels
from railsim.app.game.logbook import DISTANCE, SPEED, SUPERVISED
from railsim.app.game.menu.loading import LoadingPage
from railsim.app.game.menu.track_layout import diagram
from railsim.content import dumps
from railsim.i18n import LANGUAGES, message_ids, translate_into
from railsim.mod_runtime import load_mods, pack_mod
from railsim.sim_core import KMH
from railsim.sim_core.operations import WeatherPreset
from railsim.sim_core.signalling import RouteState
from railsim.sim_core.vehicle.spec import Meta
from railsim.track_model import TrackPosition
from railsim.world_render import Display
from railsim.world_render.window.events import AxisEvent, DropEvent, KeyEvent, TextEvent

ODD_NAME = "{ $name } 100%s ##x {key:horn}"
TOWARDS_THE_MAGNET = {"start": TrackPosition(0, 600.0), "speed": 90 * KMH}


@pytest.fixture(scope="module")
def display(open_gl):
    load_kernels()
    with closing(Display((1280, 720))) as display:
        yield display


@pytest.fixture
def new_player(display, tmp_path, monkeypatch, speak):
    players = []

    def make(mod_folders=None):
        players.append(Player(display, tmp_path, monkeypatch, mod_folders))
        return players[-1]

    yield make
    for player in players:
        player.shell.close()


@pytest.fixture
def player(new_player):
    return new_player()


def test_a_free_run_asks_three_questions_and_the_bar_only_rises(player):
    player.click("Drive", "Free run")
    assert {"Line", "Vehicle", "7.0 km", "160 km/h"} <= set(player.sees())
    player.click("Musterbahn")
    assert "Class 101 · Adtranz · built in 1996 · epoch V · DE" in player.sees()
    player.click("BR 218")
    shares = player.wait_for_loading()
    assert shares == sorted(shares)
    assert shares[-1] > 0.5
    assert (player.run.line.id, player.run.player.cab_vehicle.spec.name) == (
        "builtin:musterbahn",
        "BR 218",
    )


def test_a_vehicle_shows_its_thumbnail_or_why_it_cannot(new_player, write_mod):
    loco = replace(load_mods([]).vehicle("builtin:br218"), model=None)
    files = {
        f"vehicles/{name}.ron": dumps(replace(loco, meta=Meta(thumbnail=f"m/assets/{name}.png")))
        for name in ("broken", "good")
    }
    folder = write_mod(files | {"assets/broken.png": "no picture"})
    Image.new("RGB", (1600, 400), "magenta").save(folder / "m/assets/good.png")
    player = new_player([folder])
    player.click("Drive", "Free run", "Musterbahn")
    player.tap("End")
    player.sees()
    pixels = np.asarray(player.shell.display.picture())[..., :3]
    rows, columns = np.nonzero((pixels == (255, 0, 255)).all(axis=-1))
    assert np.ptp(columns) / np.ptp(rows) == pytest.approx(4, rel=0.03)
    player.tap("ArrowUp")
    assert "broken.png: this is not a PNG" in " ".join(player.sees())


def test_a_service_asks_for_its_date_and_weather_with_a_pad(player):
    player.push("South", "DPadRight", "DPadRight", "DPadDown", "South")
    assert "RB 20010" in player.sees()
    player.push("South", "DPadDown", "DPadLeft", "DPadDown", *["DPadRight"] * 4)
    assert {"14 August 2026", "Fog", "B"} <= set(player.sees())
    player.push("StickUp", "StickUp", "South")
    player.wait_for_loading()
    assert f"{player.run.clock:%d.%m. %H:%M}" == "14.08. 05:10"
    assert player.run.weather.conditions.visibility < 1000


def test_escape_goes_back_a_step_at_a_time_and_then_leaves(player):
    player.click("Drive", "Free run", "Musterbahn")
    for title in ("Length of track", "Learn to drive", "Quit"):
        player.tap("Escape")
        assert title in player.sees()
        assert not player.shell.wants_to_quit
    player.tap("Escape")
    assert player.shell.wants_to_quit


def test_the_world_stands_still_under_the_pause_overlay(player):
    player.start()
    player.tap("Escape", "KeyR")
    player.shell.advance(1.0)
    assert (player.run.simulation.time, player.run.player.cab.reverser) == (0, 0)
    player.click("Settings")
    assert "Language" not in player.sees()
    player.click("Shadows")
    assert player.shell.game.world.quality.shadows
    player.tap("Escape", "Escape")
    player.shell.advance(1.0)
    assert player.run.simulation.time == 1


def test_going_back_frees_the_world_and_continue_brings_the_run_back(player):
    player.start(**TOWARDS_THE_MAGNET)
    player.shell.advance(5.0)
    before = player.run.simulation.state_hash()
    remains = [weakref.ref(each) for each in (player.run, player.shell.game.world)]
    player.tap("F10", "Escape", "Escape")
    player.click("Debrief", "Back to the main menu")
    player.shell.advance(0.0)
    assert [each() for each in remains] == [None, None]
    player.click("Continue")
    player.wait_for_loading()
    assert player.run.simulation.state_hash() == before
    assert player.shell.game.logbook.table()[0, SPEED] == pytest.approx(25, abs=0.2)


def test_a_save_is_deleted_only_after_a_yes(player):
    player.start(**TOWARDS_THE_MAGNET)
    player.tap("F11", "Escape")
    player.click("Load")
    player.tap("Backspace")
    player.click("Cancel")
    assert player.shell.saves.quick.exists()
    player.tap("Backspace")
    player.click("Delete")
    assert not player.shell.saves.quick.exists()
    assert "Nothing is saved yet" in player.sees()


def test_quick_load_returns_to_the_quick_save_and_loses_nothing(player):
    player.start(**TOWARDS_THE_MAGNET)
    player.tap("F12")
    assert "There is no quick save yet. F11 makes one." in player.sees()
    player.shell.advance(2.0)
    player.tap("F11")
    player.shell.advance(3.0)
    player.tap("F12")
    player.wait_for_loading()
    assert player.run.simulation.time == 2
    assert sorted(saved.summary.clock.second for saved in player.shell.saves.listed()) == [2, 5]


def test_autosaves_come_by_themselves_and_three_are_kept(player):
    player.start(line="builtin:musterbahn")
    for _ in range(5):
        player.shell.advance(300.0)
    assert sorted(each.summary.clock.minute for each in player.shell.saves.listed()) == [15, 20, 25]


def test_other_runs_do_not_push_out_the_autosave_of_a_long_drive(player):
    player.start(scenario="builtin:regionalbahn")
    player.shell.advance(20.0)
    for _ in range(5):
        player.start(line="builtin:musterbahn")
        player.shell.advance(1.0)
    assert sorted(each.summary.clock.second for each in player.shell.saves.listed()) == [
        1,
        1,
        1,
        20,
    ]


def test_leaving_with_autosave_off_asks_first(player):
    player.shell.settings.set_for_now("autosave_minutes", 0)
    player.start()
    player.shell.advance(1.0)
    player.tap("Escape")
    player.click("Quit")
    assert not player.shell.wants_to_quit
    player.click("Leave")
    assert player.shell.wants_to_quit


def test_a_dangling_link_hides_no_other_save(player, tmp_path):
    player.start()
    player.tap("F11")
    (tmp_path / "saves" / "gone.save").symlink_to(tmp_path / "nowhere")
    assert [each.file.name for each in player.shell.saves.listed()] == ["quick.save"]


def test_a_damaged_save_is_named_and_can_be_deleted(player, tmp_path):
    (tmp_path / "saves").mkdir()
    (tmp_path / "saves" / "old.save").write_bytes(b"railsim")
    player.shell.pages[0].refresh()
    player.click("Continue")
    player.wait_for_loading()
    # Where the long path is broken into lines depends on the test run's folder.
    assert "old.save:itisnotarailsimsave" in "".join(player.sees()).replace(" ", "")
    player.click("OK", "Load", "Remove", "Delete")
    assert "Nothing is saved yet" in player.sees()


def test_a_forced_braking_is_plotted_explained_and_can_be_tried_again(player):
    player.start(**TOWARDS_THE_MAGNET)
    player.tap("ShiftLeft+Period", "ShiftLeft+Period")
    player.shell.advance(6.0)
    assert (player.run.simulation.time, player.shell.game.rate) == (24, 1)
    samples = player.shell.game.logbook.table()
    # The magnet is 400 m ahead, and from there the 1000 Hz curve falls from 165 km/h.
    falling = samples[samples[:, SUPERVISED] < 164 * KMH]
    assert falling[0, DISTANCE] == pytest.approx(410, abs=20)
    player.tap("Escape")
    player.click("Debrief")
    player.tap("ArrowDown", "ArrowDown")
    assert "Press Wachsam [Page Down] within four seconds" in " ".join(player.sees())
    player.tap("Enter")
    assert (player.run.simulation.time, player.shell.game.logbook.incidents) == (0, [])


def test_a_forced_braking_from_before_a_load_is_not_offered_again(player):
    player.start(**TOWARDS_THE_MAGNET)
    player.shell.advance(24.0)
    player.tap("F11", "F12")
    player.wait_for_loading()
    player.shell.advance(10.0)
    player.tap("Escape")
    player.click("Debrief")
    player.tap("ArrowDown", "ArrowDown", "Enter")
    assert player.run.simulation.time == 34
    assert "Try again from 30 s before" not in player.sees()


def test_the_debrief_knows_of_the_time_that_was_skipped(player):
    start = partial(player.shell.mods.start, autopilot=False, **TOWARDS_THE_MAGNET)
    player.shell.open(LoadingPage(player.shell, "Skipping", start, skip=24.0))
    player.wait_for_loading()
    player.shell.advance(1.0)
    logbook = player.shell.game.logbook
    assert (len(logbook.incidents), len(logbook.table())) == (1, 50)


def test_a_button_that_was_held_then_is_not_stuck_after_a_rewind(player):
    player.start()
    player.shell.handle(KeyEvent("KeyH", True))
    player.shell.advance(10.0)
    player.shell.handle(KeyEvent("KeyH", False))
    player.shell.advance(25.0)
    player.tap("ShiftLeft+Backspace")
    assert (player.run.simulation.time, player.run.player.cab.horn) == (5, False)


def test_the_autopilot_takes_the_train_to_the_end_and_the_debrief_opens(player):
    player.start()
    player.tap("ShiftLeft+KeyA", "KeyW")
    assert "The autopilot is driving. Shift+A takes over." in player.sees()
    while not player.shell.pages:
        player.shell.advance(4.0)
    assert {"Completed", str(player.run.score), "Musterstadt"} <= set(player.sees())


def test_a_rebound_key_drives_at_once_and_in_the_next_start(player, new_player):
    player.start()
    player.tap("Escape")
    player.click("Settings", "Key bindings", "Reverser forward")
    player.tap("KeyH")
    assert "H was taken from “Horn”." in player.sees()
    player.tap("Enter", "Escape", "Escape", "Escape", "Escape", "KeyR")
    assert player.run.player.cab.reverser == 0
    player.tap("KeyH")
    assert player.run.player.cab.reverser == 1
    assert new_player().shell.keymap.keys == player.shell.keymap.keys


def test_an_unplugged_pad_gives_its_lever_back_to_the_keys(player):
    player.start()
    player.push("Start")
    player.click("Settings", "Key bindings", "Power controller")
    for value in (0.3, 0.8):
        player.shell.handle(AxisEvent("LeftStickY", value))
    player.push("East", "East", "Start")
    player.shell.advance(0.1)
    player.tap("KeyX")
    assert player.run.player.cab.throttle == pytest.approx(0.8)
    player.shell.handle(AxisEvent("LeftStickY", None))
    player.shell.advance(0.1)
    player.tap("KeyX")
    assert player.run.player.cab.throttle == 0


def test_the_console_completes_recalls_and_moves_the_world(player):
    player.start()
    player.tap("F8")
    for text in ("w", "thu"):
        player.shell.handle(TextEvent(text))
        player.tap("Tab")
    player.tap("Enter", "KeyR")
    player.shell.handle(TextEvent("time 22:30"))
    player.tap("Enter", "ArrowUp", "Backspace", "Backspace")
    player.shell.handle(TextEvent("75"))
    player.tap("Enter")
    assert player.shell.console.output[-2] == "time HH:MM: sets the clock"
    assert (player.run.weather.preset, player.run.clock.hour) == (WeatherPreset.Thunderstorm, 22)
    assert player.run.player.cab.reverser == 0


def test_the_console_takes_on_and_off_at_their_word(player):
    player.start()
    player.tap("F8")
    states = []
    for line in ("autopilot off", "autopilot on", "autopilot on", "autopilot of", "autopilot"):
        player.shell.handle(TextEvent(line))
        player.tap("Enter")
        states.append(player.run.autopilot)
    assert states == [False, True, True, True, False]


def test_the_run_waits_while_a_driver_with_a_pad_has_the_map_open(player):
    player.start(**TOWARDS_THE_MAGNET)
    player.push("Select")
    player.shell.advance(1.0)
    player.push("East")
    player.shell.advance(2.0)
    assert player.run.simulation.time == 2


def test_the_camera_flies_by_keys_that_then_do_not_drive(player):
    player.start()
    cameras = player.shell.game.cameras
    seat = cameras.camera().position
    player.tap("ShiftLeft+KeyC")
    player.shell.handle(KeyEvent("KeyW", True))
    player.shell.advance(1.0)
    assert cameras.camera().position[0] - seat[0] == pytest.approx(20, abs=0.5)
    assert player.run.player.cab.throttle == 0
    player.tap("ShiftLeft+KeyC")
    assert np.linalg.norm(cameras.camera().position - seat) < 0.01


@pytest.mark.parametrize("key", ["F2", "F3"])
def test_the_cameras_outside_stay_with_a_train_in_a_tunnel(player, key):
    player.start(line="example:talbahn", loco="builtin:br218", start=TrackPosition(12, 2560.0))
    player.tap(key)
    game = player.shell.game
    track = game.world.site.frame_at(player.run.player.front)
    right, up, back, _ = np.linalg.solve(track, (*game.cameras.camera().position, 1))
    assert (abs(right) < 4, 1 < up < 4, back < -10) == (True, True, True)


def test_on_the_map_a_route_is_cancelled_and_set_while_the_keys_still_drive(player):
    player.start(day="example:talbahn", service=4)
    player.shell.advance(125.0)
    interlocking, routes = player.run.simulation.interlocking, player.run.line.railway.routes

    def count():
        return sum(interlocking.route_state(n) == RouteState.Locked for n in range(len(routes)))

    before = count()
    player.tap("F10", "ArrowRight", "KeyR")
    player.click("Cancel the route to A")
    player.shell.advance(130.0)
    assert "Stop · worked by hand" in player.sees()
    assert count() < before
    player.click("Set the route to A")
    player.shell.advance(10.0)
    assert "Proceed · worked by hand" in player.sees()
    assert player.run.player.cab.reverser == 1


def test_a_diagram_gives_each_loop_a_lane_and_joins_every_edge(player):
    network = player.shell.mods.line("example:talbahn").network
    points = diagram(network).points
    for node in network.nodes:
        assert len({tuple(points[end.edge][-end.at_end]) for end in node.ends}) == 1
    loops = sum(each[1, 1] != 0 for each in points)
    assert loops >= sum(node.is_switch for node in network.nodes) / 2 > 0


def test_a_mod_is_installed_by_a_drop_shown_as_typed_and_switched_off(
    new_player, write_mod, tmp_path
):
    manifest = f'// mine\n(id: "m", name: "{ODD_NAME}", depends: ["absent"], enabled: true)'
    archive = pack_mod(write_mod({"mod.ron": manifest}) / "m", tmp_path / "m.crails")
    (tmp_path / "home").mkdir()
    player = new_player([tmp_path / "home"])
    player.shell.handle(DropEvent(archive))
    player.tap("Home")
    assert {ODD_NAME, f"{ODD_NAME} is installed."} <= set(player.sees())
    assert "`absent`, which is missing" in " ".join(player.sees())
    player.tap("Enter")
    installed = tmp_path / "home" / "m" / "mod.ron"
    assert installed.read_text() == manifest.replace("true", "false")
    player.shell.handle(DropEvent(archive))
    player.click("Replace")
    assert installed.read_text() == manifest


@pytest.mark.parametrize("code", LANGUAGES)
def test_every_page_fits_and_is_in_one_language(new_player, speak, code):
    speak(code)
    player, seen = new_player(), set()

    def read_every_row(*keys, rows=1):
        player.tap(*keys)
        for _ in range(rows):
            seen.update(player.sees())
            player.tap(*["ArrowDown"] * (rows > 1))

    read_every_row()
    read_every_row("Enter", rows=7)
    read_every_row("Enter", rows=8)
    read_every_row("Enter", rows=3)
    read_every_row("Escape", "Escape", "Escape", "ArrowDown", "Enter", rows=3)
    read_every_row("Escape", "ArrowDown", "Enter", rows=22)
    read_every_row("Enter")
    for _ in range(10):
        read_every_row("PageDown")
    player.start(**TOWARDS_THE_MAGNET)
    player.shell.advance(25.0)
    read_every_row("F10", "ArrowLeft")
    read_every_row("Escape", "Escape", "ArrowDown", "Enter")
    read_every_row("ArrowDown", "Enter")
    read_every_row("Escape", "ArrowDown", "ArrowDown", "Enter", rows=3)
    assert not [text for text in seen if text.endswith("…")]
    seen -= {"Start", "Select"}  # as a pad prints them
    (other,) = LANGUAGES.keys() - {code}

    def wordings(language):
        for message in message_ids(language):
            with contextlib.suppress(ValueError):
                yield translate_into(language, message)

    assert sorted(seen & (set(wordings(other)) - set(wordings(code)))) == []
