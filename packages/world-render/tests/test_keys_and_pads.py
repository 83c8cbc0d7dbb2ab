from types import SimpleNamespace

import pytest

from railsim.world_render.window.events import AxisEvent, ButtonEvent
from railsim.world_render.window.keyboard import key_of
from railsim.world_render.window.pads import Pads


def pad(dpad=(0, 0), guid="030000005e0400008e02000014010000", **state):
    """With the attributes of pyglet's controllers, whose sticks count downwards."""
    buttons = "a b x y back start leftshoulder rightshoulder leftstick rightstick"
    axes = "leftx lefty rightx righty lefttrigger righttrigger"
    rest = dict.fromkeys(buttons.split(), False) | dict.fromkeys(axes.split(), 0.0)
    return SimpleNamespace(**rest | state, guid=guid, dpad=SimpleNamespace(x=dpad[0], y=dpad[1]))


@pytest.fixture
def pads():
    pads = Pads()
    assert {event.value for event in pads.events([pad()], 0.0)} == {0.0}
    return pads


def test_any_pad_answers_and_a_resting_stick_is_zero(pads):
    events = set(pads.events([pad(leftx=0.08), pad(b=True, righty=-1.0, dpad=(0, 1))], 0.0))
    pressed = {ButtonEvent("East", True), ButtonEvent("DPadUp", True)}
    assert events == {AxisEvent("RightStickY", 1.0), *pressed}


def test_a_stick_pushed_up_is_positive_on_windows_too(pads):
    """XInput's `sThumbLY` is positive upwards, unlike the axes of HID."""
    events = set(pads.events([pad(guid="XINPUTCONTROLLER", lefty=1.0)], 0.0))
    assert events == {AxisEvent("LeftStickY", 1.0), ButtonEvent("StickUp", True)}


def test_a_trigger_at_half_travel_does_not_chatter_and_a_held_one_repeats(pads):
    travel = [(0.0, 0.7), (0.1, 0.55), (0.2, 0.65), (0.5, 0.55), (0.52, 0.2)]
    events = [event for now, at in travel for event in pads.events([pad(lefttrigger=at)], now)]
    buttons = [event for event in events if isinstance(event, ButtonEvent)]
    states = [(event.is_down, event.is_repeat) for event in buttons]
    assert states == [(True, False), (True, True), (False, False)]


def test_unplugging_lets_go_of_every_button_and_axis(pads):
    list(pads.events([pad(a=True)], 0.0))
    events = list(pads.events([], 0.1))
    assert events.pop() == ButtonEvent("South", False)
    assert [event.value for event in events] == [None] * 6


@pytest.mark.parametrize(
    ("symbol", "scan_code", "key"),
    [
        # Windows with a German layout, by the scan codes of set 1; 0x100 marks the prefix E0.
        ("Z", 0x15, "KeyY"),
        ("HOME", 0x47, "Numpad7"),
        ("HOME", 0x147, "Home"),
        ("LSHIFT", 0x11, "ShiftLeft"),
        # macOS, where pyglet's names are already places.
        ("Z", None, "KeyZ"),
        ("_1", None, "Digit1"),
        ("NUM_ADD", None, "NumpadAdd"),
        ("PAGEDOWN", None, "PageDown"),
        ("LEFT", None, "ArrowLeft"),
    ],
)
def test_keys_are_named_by_their_place(symbol, scan_code, key):
    assert key_of(symbol, scan_code) == key
