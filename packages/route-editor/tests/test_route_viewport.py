"""The gestures of the map and its bars, by mouse and keyboard."""

import datetime as dt
import math

import numpy as np
import pytest
from builder import Builder

from railsim.content.editing import Item
from railsim.editor_ui import Button


@pytest.fixture
def user(open_gl, speak, tmp_path):
    """Looking down on 1 km of track."""
    with Builder("--mods", tmp_path) as builder:
        builder.new_module()
        builder.look_at(0, 0, 1400)
        builder.lay_straight(-500, 500)
        builder.look_at(0, 0, 200)
        builder.press("1")
        yield builder


def test_w_and_e_fly_while_the_right_button_is_held_and_else_choose_the_gizmo(user):
    camera, start = user.session.camera, user.session.camera.pivot
    user.move("map")
    user.mouse(Button.Right, is_down=True)
    user.wheel("map", 1)
    with user.holding("E"):
        user.frames(1, 0.1)
    user.mouse(Button.Right, is_down=False)
    # Step 5 of the dial is 80 m/s, and the key is down for 0.1 s and up to two short frames.
    assert (camera.speed_step, user.session.is_rotating) == (5, False)
    assert 8 <= (camera.pivot - start)[1] <= 11
    user.press("E")
    assert user.session.is_rotating


def test_the_middle_button_drags_the_ground_and_the_wheel_zooms_on_the_pointer(user):
    spot = user.point(30, 20)
    x, y = user.pixel(spot)
    user.drag((x, y), (x - 100, y + 60), Button.Middle)
    assert user.pixel(spot) == pytest.approx((x - 100, y + 60), abs=3)
    user.wheel(user.pixel(spot), 3)
    assert user.session.camera.distance < 120
    assert user.pixel(spot) == pytest.approx((x - 100, y + 60), abs=3)


def test_alt_orbits_without_using_the_tool_and_the_compass_faces_north(user):
    camera, (x, y) = user.session.camera, user.place("map")
    user.take("vegetation", 2)
    with user.holding("Alt"):
        user.drag((x, y), (x + 150, y - 100))
    assert (camera.bearing > 0.3, camera.is_top_down, user.line.trees) == (True, False, ())
    user.click("bar.north")
    user.click("bar.top-down")
    assert (camera.bearing, camera.pitch) == (0, math.pi / 2)


def test_a_right_click_finishes_an_outline_but_looking_about_does_not(user):
    user.take("people", 2)
    user.click_at((-40, 20), (40, 30))
    x, y = user.at(0, 50)
    user.drag((x, y), (x + 40, y), Button.Right)
    assert user.line.walk_paths == ()
    user.click((x, y), Button.Right)
    assert [len(path.points) for path in user.line.walk_paths] == [2]


def test_a_double_click_brings_back_the_folded_properties_and_f_frames_the_item(user):
    user.take("equipment", 4)
    user.click_at((50, -30))
    user.press("1")
    user.click("bar.fold")
    assert not user.shell.docking.is_shown("route-properties")
    user.press("Escape")
    user.click(user.at(50, -30), count=2)
    assert user.shell.docking.is_shown("route-properties")
    assert user.session.selection == (Item("buildings", 0),)
    user.press("F")
    assert np.linalg.norm(user.session.camera.pivot - user.point(50, -30)) < 8


def test_another_tool_brings_its_options_into_view(user):
    user.take("equipment", 4)
    user.click_at((50, -30))
    user.click("jump.layers")
    assert not user.is_in_view("section.tool")
    user.press("2")
    user.frames(2)
    assert user.is_in_view("section.tool")


def test_a_pick_in_the_drawer_closes_it_and_the_next_click_plants_that_tree(user):
    user.press("Ctrl+Space")
    user.fill("drawer.search", "no such thing")
    user.click("drawer.reset")
    user.click("offer.builtin:conifer")
    assert not user.editor.drawer.is_open
    user.click_at((20, 40))
    assert [tree.object for tree in user.line.trees] == ["builtin:conifer"]


def test_the_calendar_and_the_day_rail_move_the_sun_and_leave_the_line_alone(user):
    line = user.line
    user.click("status.date")
    for name in ("status.date:+1", "status.date:day4"):
        user.click(name)
    user.drag(user.place("status.clock", 0.3), user.place("status.clock", 0.0))
    daytime = user.session.daytime
    assert (daytime.date, daytime.hours) == (dt.date(2026, 7, 4), 0)
    assert user.line is line


@pytest.mark.usefixtures("open_gl", "speak")
@pytest.mark.parametrize(("size", "is_below"), [((640, 360), True), ((1280, 720), False)])
def test_the_compass_goes_below_the_other_bar_only_where_there_is_no_room(size, is_below, tmp_path):
    with Builder("--mods", tmp_path, size=size) as user:
        trial, compass = user.rectangle("bar.trial"), user.rectangle("bar.north")
        assert (compass[1] >= trial[3], compass[0] >= trial[2]) == (is_below, not is_below)
