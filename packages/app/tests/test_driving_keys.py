from pathlib import Path

import pytest

from railsim.app.game import driving
from railsim.app.game.bindings import DEFAULT_KEYS, SOFTKEYS, Action, Lever
from railsim.app.game.driving import Driver
from railsim.app.game.hands import Hands
from railsim.app.game.keymap import Keymap
from railsim.mod_runtime import load_mods
from railsim.sim_core import KMH, Input
from railsim.track_model import TrackPosition
from railsim.world_render.window.events import KeyEvent
from railsim.world_render.window.keyboard import KEYS


@pytest.fixture
def run():
    return load_mods([]).start(line="builtin:musterbahn", autopilot=False)


class Watcher:
    """Notes a control's position at every tick, as a script would."""

    def __init__(self, run, control):
        self.read, self.seen = lambda: run.player.control(control), []
        run.simulation.controllers.append(self)

    def tick(self, simulation, events):
        self.seen.append(self.read())

    def snapshot(self):
        return None


def tap(driver, *actions):
    for action in actions:
        driver.press(action)
        driver.release(action)


def test_every_control_has_a_key_and_no_key_has_two_meanings():
    tables = (driving.SWITCHES, driving.POSITIONS, driving.LEVERS)
    reached = {*driving.BUTTONS.values(), *(row[0] for table in tables for row in table.values())}
    assert reached == set(Input)
    assert set(DEFAULT_KEYS) == set(Action)
    assert len(set(DEFAULT_KEYS.values())) == len(DEFAULT_KEYS)
    assert {chord.rpartition("+")[2] for chord in DEFAULT_KEYS.values()} <= KEYS


@pytest.mark.parametrize("frame", [1 / 300, 1 / 60, 0.9])
def test_two_taps_within_one_frame_each_last_a_tick(run, frame):
    driver, watcher = Driver(run), Watcher(run, Input.Horn)
    tap(driver, Action.Horn, Action.Horn)
    while run.simulation.time < 0.85:
        driver.advance(frame)
    changes = [
        now for before, now in zip([0, *watcher.seen], watcher.seen, strict=False) if now != before
    ]
    assert changes == [1, 0, 1, 0]


def test_a_tap_in_a_slow_frame_acknowledges_a_magnet():
    def forced_brakings(taps):
        start = TrackPosition(0, 990.0)
        run = load_mods([]).start(start=start, speed=60 * KMH, autopilot=False)
        driver = Driver(run)
        driver.advance(1.0)
        tap(driver, *taps)
        driver.advance(6.0)
        return run.player.protection.forced_brakings

    assert (forced_brakings([]), forced_brakings([Action.PzbAcknowledge])) == (1, 0)


def test_a_held_key_moves_the_controller_to_its_end_but_stops_at_zero(run):
    driver = Driver(run)
    tap(driver, Action.ThrottleUp)
    assert run.player.cab.throttle == pytest.approx(0.1)
    for action, expected in [
        (Action.ThrottleUp, 1),
        (Action.ThrottleDown, 0),
        (Action.ThrottleDown, -1),
    ]:
        driver.press(action)
        driver.advance(3.0)
        driver.release(action)
        assert run.player.cab.throttle == expected


def test_the_brake_valve_steps_through_its_notches(run):
    driver = Driver(run)

    def pipe_after(*actions):
        tap(driver, *actions)
        driver.advance(25.0)
        return run.player.cab_vehicle.pipe_pressure

    assert pipe_after(*[Action.BrakeLess] * 9) == pytest.approx(5.0, abs=0.06)
    assert pipe_after(Action.BrakeMore) == pytest.approx(4.6, abs=0.06)
    assert pipe_after(Action.BrakeLap, Action.BrakeMore) == pytest.approx(4.4, abs=0.06)
    assert pipe_after(*[Action.BrakeMore] * 9) == pytest.approx(3.5, abs=0.06)
    assert pipe_after(Action.BrakeEmergency, Action.BrakeMore) < 0.5
    assert pipe_after(Action.BrakeLess) == pytest.approx(3.5, abs=0.1)


def test_the_afb_dial_moves_by_ten_and_switches_go_round(run):
    driver = Driver(run)
    tap(driver, *[Action.AfbUp] * 9, Action.AfbDown, Action.Afb, *[Action.Wipers] * 5)
    cab = run.player.cab
    assert (cab.afb, cab.afb_target * 220, cab.wipers) == (True, pytest.approx(80), 1)


def test_under_the_autopilot_only_the_comforts_answer(run):
    run.autopilot = True
    tap(Driver(run), Action.Pantograph, Action.CabLight)
    assert (run.player.cab.pantograph, run.player.cab.cab_light) == (True, True)


def test_a_key_ends_the_action_that_it_began():
    hands, down = Hands(Keymap()), KeyEvent("KeyW", True)
    hands.notice(KeyEvent("ShiftLeft", True))
    assert hands.meaning(down) == Action.CutoffUp
    assert hands.meaning(KeyEvent("Space", True)) == Action.Sifa
    hands.begin(down, Action.CutoffUp)
    hands.notice(KeyEvent("ShiftLeft", False))
    assert hands.end(KeyEvent("KeyW", False)) == Action.CutoffUp
    assert hands.meaning(down) == Action.ThrottleUp


def test_an_axis_holds_its_lever_and_the_keys_rest_until_it_is_gone(run):
    driver = Driver(run)
    driver.hold_levers({Lever.Throttle: -0.4, Lever.DirectBrake: 0.5})
    tap(driver, Action.ThrottleUp, Action.ThrottleZero)
    assert (run.player.cab.throttle, run.player.cab.direct_brake) == pytest.approx((-0.4, 0.5))
    driver.hold_levers({})
    tap(driver, Action.ThrottleUp)
    assert run.player.cab.throttle == pytest.approx(-0.3)


def test_an_axis_spans_the_service_range_and_emergency_latches_until_a_key(run):
    driver = Driver(run)

    def pipe_with(axis):
        driver.hold_levers({Lever.BrakeValve: axis})
        driver.advance(25.0)
        return run.player.cab_vehicle.pipe_pressure

    assert [pipe_with(axis) for axis in (0.0, 0.6, 1.0)] == pytest.approx([5, 4.1, 3.5], abs=0.06)
    tap(driver, Action.BrakeEmergency)
    assert pipe_with(0.0) < 0.5
    tap(driver, Action.BrakeLess)
    assert pipe_with(0.0) > 4.5


def test_keys_are_labelled_in_the_users_language(speak):
    actions = (Action.PzbAcknowledge, Action.SifaIsolation, Action.ZoomOut)
    assert [Keymap().label(action) for action in actions] == ["Page Down", "Ctrl+1", "Num −"]
    speak("de")
    assert [Keymap().label(action) for action in actions] == ["Bild ↓", "Strg+1", "Num −"]


def test_the_manual_lists_every_key(speak):
    manual = (Path(__file__).resolve().parents[3] / "docs" / "driving.md").read_text("utf-8")
    labels = [Keymap().label(action) for action in Action if action not in SOFTKEYS[1:-1]]
    assert [label for label in labels if f"`{label}`" not in manual.replace("`` ` ``", "```")] == []
