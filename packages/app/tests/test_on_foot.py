from contextlib import closing

import numpy as np
import pytest
from onlooker import Player

from railsim.app.game.compiling import load_kernels
from railsim.sim_core import KMH, Input
from railsim.track_model import TrackPosition
from railsim.world_render import Display
from railsim.world_render.window.events import KeyEvent, PointerEvent

# One track along a platform on its right, 76 cm high from 150 to 450 m, and a shed beside it.
LINE = """(name: "Halt", electrification: "ac-15kv", nodes: [Buffer, Buffer],
    edges: [(from: 0, to: 1,
        start: Geo(point: (lat: 50.0, lon: 9.0, height: 100.0), heading_deg: 90.0),
        segments: [(len: 3000.0, k0: 0.0, dk: 0.0)], speed: [(0.0, 80.0)])],
    devices: [(kind: Platform, edge: 0, s: 150.0, lateral_offset: -3.0,
        payload: "(name: \\"A\\", length: 300.0, height: 0.76)")],
    buildings: [(edge: 0, s: 600.0, lateral_offset: 20.0, spec: (width: 10.0, length: 10.0))])"""
DAY = """(name: "Two trains", line: Some("m:halt"), weather: Fixed(Clear),
    consists: [(number: "Second",
        vehicles: [(vehicle: "builtin:br218")], at: At(edge: 0, s: 230.0))],
    services: [(number: "First", vehicle: Some("builtin:br101"), cars: 2,
        origin: At(edge: 0, s: 330.0),
        stops: [(name: "A", edge: 0, s: 320.0, arrival: 36000.0, departure: 36000.0),
            (name: "B", edge: 0, s: 2500.0, arrival: 36300.0, departure: 36300.0)])])"""


class Pedestrian(Player):
    @property
    def walker(self):
        return self.shell.game.cameras.walker

    @property
    def place(self):
        """Metres along the track, to its right, and above its rails."""
        site, feet = self.shell.game.world.site, self.walker.matrix[:, 3]
        along = -np.linalg.solve(site.frame_at(TrackPosition(0, 0.0)), feet)[2]
        right, up, _, _ = np.linalg.solve(site.frame_at(TrackPosition(0, along)), feet)
        return along, right, up

    def hold(self, keys, seconds):
        """Gives the places on the way."""
        game, places = self.shell.game, []
        for key in keys.split("+"):
            self.shell.handle(KeyEvent(key, True))
        for _ in range(round(seconds * 20)):
            game.world.load_around(self.walker.matrix[:3, 3], 600.0)
            self.shell.advance(0.05)
            places.append(self.place)
        for key in keys.split("+"):
            self.shell.handle(KeyEvent(key, False))
        return np.array(places)

    def turn_right(self, degrees):
        self.shell.handle(PointerEvent(0.5, 0.5, degrees / 0.15, 0.0))

    def put_down(self, s, right, heading):
        """Out of the train and onto the ground there; a heading of 0 is along the track."""
        self.tap("KeyE")
        frame = self.shell.game.world.site.frame_at(TrackPosition(0, s))
        self.walker.place, self.walker.yaw = (frame @ (right, 3.0, 0.0, 1.0))[:3], -90.0 - heading
        self.hold("KeyZ", 1.5)


@pytest.fixture
def player(open_gl, tmp_path, monkeypatch, speak, write_mod):
    load_kernels()
    mods = write_mod({"lines/halt.ron": LINE, "days/day.ron": DAY})
    with closing(Display((1280, 720))) as display:
        player = Pedestrian(display, tmp_path, monkeypatch, [mods])
        player.start(day="m:day", service=0)
        assert player.run.warnings == []
        player.tap("F4")
        with closing(player.shell):
            yield player


def last_said(player):
    return player.run.messages[-1].text


def test_along_the_platform_into_a_second_train_while_the_ai_takes_the_first_on(player):
    first = player.run.player
    player.tap("KeyE")
    assert last_said(player) == "Another driver takes First on."
    player.hold("KeyD", 0.7)
    player.tap("Tab")
    assert last_said(player) == "A train is taken over at its desk, not from outside."
    player.turn_right(180)
    way = player.hold("ShiftLeft+KeyW", (player.place[0] - 228) / 5)
    assert way[:, 2] == pytest.approx(0.76, abs=0.03)
    player.tap("KeyE", "Tab")
    second = player.run.player
    assert (second.number, player.run.is_driving, player.walker) == ("Second", True, None)

    player.tap("KeyR", *["KeyA"] * 7, "KeyP" if second.cab.parking_brake else "KeyR", *["KeyW"] * 3)
    player.shell.advance(20.0)
    assert second.speed > 0.5
    player.tap("KeyE")
    player.shell.advance(150.0)
    assert first.distance > 300
    assert first.protection.forced_brakings == 0


def test_through_a_running_train_to_its_end_while_the_driving_keys_rest(player):
    player.start(line="m:halt", consist=["builtin:br101", *["builtin:coach"] * 2], speed=60 * KMH)
    train = player.run.player
    train.set_control(Input.SifaIsolation, 1)
    player.tap("F4", "KeyE", "KeyT")
    assert "The train must be standing." in player.sees()
    player.hold("KeyA", 0.35)
    player.turn_right(180)
    player.hold("ShiftLeft+KeyW", 16.0)
    assert player.walker.vehicle.index == train.vehicles[-1].index
    assert player.place[0] == pytest.approx(train.rear.s + 1.4, abs=0.3)
    assert (train.cab.throttle, train.cab.reverser) == (0, 1)
    player.tap("F1", "KeyW")
    assert (player.walker, train.cab.throttle) == (None, pytest.approx(0.1))


def test_a_walker_who_takes_the_train_back_on_the_map_sits_at_its_desk(player):
    player.start(line="m:halt")
    player.tap("F4", "KeyE", "F1")
    assert "so you cannot sit down. F4 walks on." in " ".join(player.sees())
    player.tap("F10", "ArrowDown", "Enter", "Escape")
    assert (player.run.is_driving, player.walker) == (True, None)


def test_the_sifa_tells_a_walker_to_sit_down(player):
    player.start(line="m:halt", speed=60 * KMH)
    player.tap("F4")
    player.shell.advance(45.0)
    assert {"Forced braking", "Sit down first: F1"} <= set(player.sees())


def test_a_coach_is_entered_only_through_a_released_door(player):
    player.put_down(290.0, 2.5, 0)
    player.tap("KeyE")
    assert player.walker.vehicle is None
    assert "The doors are shut. Only a cab's door opens by itself." in player.sees()
    player.run.staff.take_driver_off(player.run.player)
    player.run.player.set_control(Input.DoorReleaseRight, 1)
    player.shell.advance(5.0)
    player.tap("KeyE")
    assert player.walker.vehicle.spec.name == "Reisezugwagen"


def test_the_walker_falls_off_the_platform_steps_over_rails_and_must_jump_to_get_back(player):
    player.put_down(400.0, 3.0, -90)
    across = player.hold("KeyW", 2.0)
    assert across[-1, 1] == pytest.approx(0.0, abs=0.05)
    assert -0.35 < across[-1, 2] <= 0.01
    stopped = player.hold("KeyS", 2.0)[-1]
    assert 1.2 < stopped[1] < 1.7
    player.tap("Space")
    heights = player.hold("KeyZ", 1.0)[:, 2]
    assert heights.max() - stopped[2] == pytest.approx(0.5, abs=0.02)
    player.tap("Space")
    assert player.hold("KeyS", 1.2)[-1, 2] == pytest.approx(0.76, abs=0.03)


def test_a_wall_and_a_vehicle_stop_the_walker_who_slides_along_them(player):
    player.put_down(600.0, 8.0, 90)
    # The shed is 10 m square, with its middle 20 m from the track.
    assert player.hold("KeyW", 8.0)[-1, 1] == pytest.approx(15 - 0.3, abs=0.35)
    player.turn_right(45)
    assert player.hold("KeyW", 2.0)[-1, 0] < 598.5
    player.put_down(222.0, -3.5, 90)
    assert player.hold("KeyW", 3.0)[-1, 1] == pytest.approx(-1.75, abs=0.02)
