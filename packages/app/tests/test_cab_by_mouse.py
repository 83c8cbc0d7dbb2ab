from contextlib import closing

import numpy as np
import pytest
from onlooker import Player

from railsim.app.game.compiling import load_kernels
from railsim.sim_core import KMH, Input
from railsim.sim_core.controls import TRAVELS
from railsim.world_render import Display
from railsim.world_render.window.events import ClickEvent, PointerEvent, ReleaseEvent, WheelEvent

COLD = """(name: "Cold", consists: [(number: "1", prepared: false, at: At(edge: 0, s: 200.0),
    vehicles: [(vehicle: "builtin:br101"), (vehicle: "builtin:coach", count: 2)])])"""
MINIMAL = """(name: "Minimal", length: 12.0, mass_empty: 40000.0, rotating_mass_factor: 0.1,
    davis: (a: 500.0, b: 5.0, c: 2.0), coupler: (slack: 0.05, draw_stiffness: 3e6,
        buffer_stiffness: 8e6, damping: 1e5, breaking_force: 1e6),
    brake: (kind: Block, brake_weight: 40.0, max_force: 40000.0, max_cylinder: 3.8,
        cylinder_to_reservoir: 0.3),
    traction: Some(Curve(force: [(0.0, 60000.0), (20.0, 20000.0)], v_max: 80.0)))"""


class Mouse(Player):
    """It knows where a control is, as an eye would, and does all else through the window."""

    def _seen_at(self, place):
        camera = self.shell.game.cameras.camera()
        right, up, back = (place - camera.position) @ camera.axes
        return np.array([right, up, -back]), camera.focal_length

    def _grip(self, control):
        grips = self.shell.game.world.grips(self.run.player)
        return next(grip for grip in grips if grip.control == control)

    def _shares(self, place):
        (right, up, ahead), lens = self._seen_at(place)
        return 0.5 + right / ahead * lens / 2 * 9 / 16, 0.5 - up / ahead * lens / 2

    def point(self, control):
        """The head is turned by dragging until it is in the picture."""
        for _ in range(20):
            (right, up, ahead), _ = self._seen_at(self._grip(control).place)
            if ahead > 0 and abs(right) < 0.7 * ahead and abs(up) < 0.45 * ahead:
                break
            turn = np.degrees([np.arctan2(right, ahead), np.arctan2(up, np.hypot(right, ahead))])
            self.shell.handle(PointerEvent(0.5, 0.5, *(turn / 0.3), is_dragging=True))
        self.at = self._shares(self._grip(control).place)
        self.shell.handle(PointerEvent(*self.at))
        self.shell.advance(0.01)

    def press(self, control, seconds=0.2):
        self.point(control)
        self.shell.handle(ClickEvent(*self.at))
        self.shell.advance(seconds)
        self.shell.handle(ReleaseEvent())
        self.shell.advance(0.2)

    def drag(self, control, position):
        """Along the way that its handle goes, until it stands there."""
        self.point(control)
        grip = self._grip(control)
        way = np.subtract(self._shares(grip.place + 0.01 * grip.travel), self.at) * (1280, -720)
        way = way / np.linalg.norm(way) if np.linalg.norm(way) > 0.03 else np.ones(2)
        sign = np.sign(position - self.run.player.control(control))
        self.shell.handle(ClickEvent(*self.at))
        for _ in range(800):
            if sign * (position - self.run.player.control(control)) > 0:
                self.shell.handle(PointerEvent(*self.at, *(sign * way), is_dragging=True))
        self.shell.handle(ReleaseEvent())

    def wait_until(self, is_so):
        for second in range(900):
            if is_so():
                return
            self.shell.advance(1.0)
            if second % 20 == 0:
                self.press(Input.Sifa)
        pytest.fail(f"it never came about; {self.run.player.traction_block!r}")


@pytest.fixture(scope="module")
def display(open_gl):
    load_kernels()
    with closing(Display((1280, 720))) as display:
        yield display


@pytest.fixture
def new_mouse(display, tmp_path, monkeypatch, speak, write_mod):
    own, made = write_mod({"scenarios/cold.ron": COLD, "vehicles/minimal.ron": MINIMAL}), []

    def make(folder=own, **options):
        made.append(Mouse(display, tmp_path, monkeypatch, [folder]))
        made[-1].start(**options)
        return made[-1]

    yield make
    for mouse in made:
        mouse.shell.close()


def test_a_cold_br_101_is_taken_to_40_by_the_mouse_alone(new_mouse):
    mouse = new_mouse(scenario="m:cold")
    train, loco = mouse.run.player, mouse.run.player.cab_vehicle
    assert (loco.battery, loco.pantograph) == (False, 0)
    mouse.press(Input.Battery)
    mouse.press(Input.Pantograph)
    mouse.wait_until(lambda: loco.pantograph == 1)
    mouse.press(Input.MainSwitch)
    mouse.press(Input.Compressor)
    mouse.wait_until(lambda: loco.main_reservoir_pressure > 7)
    mouse.drag(Input.BrakeValve, 0.15)
    mouse.press(Input.ParkingBrake)
    mouse.drag(Input.Reverser, 1.0)
    mouse.wait_until(lambda: train.vehicles[-1].cylinder_pressure + loco.parking_brake < 0.1)
    mouse.drag(Input.Throttle, 0.7)
    mouse.wait_until(lambda: train.speed >= 40 * KMH)
    assert train.protection.forced_brakings == 0


def test_a_tooltip_names_the_control_and_the_wheel_turns_it_rather_than_zooming(new_mouse):
    mouse = new_mouse()
    mouse.point(Input.Wipers)
    lens = mouse.shell.game.cameras.camera().field_of_view
    mouse.shell.handle(WheelEvent(2))
    assert {"Wipers", "Slow", "Y"} <= set(mouse.sees(may_overlap=True))
    assert mouse.shell.game.cameras.camera().field_of_view == lens
    mouse.tap("ShiftLeft+KeyA")
    mouse.press(Input.Battery)
    assert mouse.run.player.cab.battery


def test_every_control_of_a_minimal_vehicle_answers_the_mouse(new_mouse):
    mouse = new_mouse(line="builtin:musterbahn", consist=["m:minimal"])
    train = mouse.run.player
    for control in sorted(Input, key=lambda control: control == Input.CabEnd):
        before = train.control(control)
        if TRAVELS[control].momentary:
            mouse.point(control)
            mouse.shell.handle(ClickEvent(*mouse.at))
            mouse.shell.advance(0.15)
            assert train.control(control) == 1, control
            mouse.shell.handle(ReleaseEvent())
        elif TRAVELS[control].stepped:
            mouse.press(control)
            assert train.control(control) != before, control
        else:
            mouse.drag(control, wanted := 0.2 if before > 0.5 else 0.8)
            assert train.control(control) == pytest.approx(wanted, abs=0.01), control


def test_the_br_101_of_connected_rails_has_its_own_cab_with_working_levers(
    new_mouse, reference_data
):
    mods = reference_data / "connected-rails" / "mods"
    mouse = new_mouse(mods, line="builtin:musterbahn", loco="example:br101_afb")
    rest = mouse._grip(Input.Throttle).place
    for control, position in ((Input.BrakeValve, 0.15), (Input.Reverser, 1), (Input.Throttle, 0.8)):
        mouse.drag(control, position)
    assert np.linalg.norm(mouse._grip(Input.Throttle).place - rest) > 0.02
    mouse.wait_until(lambda: mouse.run.player.speed > 20 * KMH)
