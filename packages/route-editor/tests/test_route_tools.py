import math

import numpy as np
import pytest
from hand import EMPTY, LEFT, Hand, view
from msgspec.structs import replace

from railsim.content import check_line, editing
from railsim.content.editing import Item
from railsim.content.scenery import Level, Raise
from railsim.editor_ui import Button, Document
from railsim.mod_runtime import load_mods
from railsim.mod_runtime.discovery import shipped_folder
from railsim.route_editor import catalogue, placement, timetable
from railsim.route_editor.camera import FlownCamera
from railsim.route_editor.conflicts import conflicts_of
from railsim.route_editor.diagram import diagram_of
from railsim.route_editor.pointer import Pointer
from railsim.schema import InputError
from railsim.sim_core.signalling import SignalKind, YardKind
from railsim.track_model import DeviceKind, Facing, Switch, TrackPosition


@pytest.fixture(scope="module")
def mods():
    return load_mods(shipped_folder() / "example")


@pytest.fixture
def hand(mods, speak):
    made = Hand(mods)
    yield made
    made.session.close()


def switches(line):
    return [node for node in line.nodes if isinstance(node, Switch)]


def end_of(hand, edge):
    position = TrackPosition(edge, editing.length_of(hand.line, edge))
    return hand.metres(editing.pose_at(hand.line, position).point)


def test_a_drag_sets_the_heading_and_each_click_adds_a_tangent_arc(hand):
    hand.take("lay").drag((0, 0), (0, 50)).click((400, 400))
    assert hand.bench.tool.readout == "628 m, R 400 m"
    hand.click((900, 900), (1000, 1500)).bench.tool.step_back()
    hand.finish()
    assert [round(1 / s.k0) for s in hand.line.edges[0].segments] == [-400, 500]
    assert end_of(hand, 0) == pytest.approx((900, 900), abs=0.05)


def test_escape_drops_the_piece_then_the_selection_then_the_tool(hand):
    hand.straight(0, 500).drag((0, 50), (50, 50)).click((300, 80))
    for busy, selection, tool in ((False, 1, "lay"), (False, 0, "lay"), (False, 0, "select")):
        hand.bench.escape()
        state = hand.bench.tool.is_busy, len(hand.session.selection), hand.bench.tool.name
        assert state == (busy, selection, tool)
    assert len(hand.line.edges) == 1


@pytest.mark.parametrize(("way", "root"), [(1, (0, True)), (-1, (2, False))])
def test_the_first_drag_along_a_track_says_whether_a_turnout_is_faced_or_trailed(hand, way, root):
    hand.straight(-500, 500).drag((0, 0), (30 * way, 0)).click((150 * way, 20)).finish()
    assert switches(hand.line)[0].root == root


def test_the_running_end_snaps_onto_an_open_end_and_closes_the_gap(hand):
    hand.straight(-500, 0).straight(400, 900, 60).click((1, 1), (401, 61))
    assert (len(hand.line.edges[2].segments), len(editing.open_ends(hand.line))) == (2, 2)


def test_track_and_trees_outside_the_envelope_are_refused_until_it_is_widened(hand):
    hand.straight(1500, 2300).take("tree").click((2100, 0))
    assert hand.line is EMPTY
    assert all("envelope" in notice for notice in hand.notices)
    hand.take("envelope").drag((2000, 0), (2500, 0))
    assert len(hand.line.envelope) == 5
    hand.straight(1500, 2300).take("envelope").click((-2000, 2000)).bench.tool.delete()
    assert (len(hand.line.edges), len(hand.line.envelope)) == (1, 4)


def test_split_parallel_crossover_and_join_make_their_track(hand):
    hand.straight(-600, 600).take("split").click((0, 0))
    hand.take("parallel", spacing=4.0).click((300, -3))
    assert end_of(hand, 2) == pytest.approx((600, -4), abs=0.02)
    hand.take("crossover").click((-300, 0), (-200, -4))
    hand.straight(1000, 1500, 100).take("join").click((600, 0), (1000, 100))
    assert (len(switches(hand.line)), len(editing.open_ends(hand.line))) == (2, 4)
    assert hand.line.edges[-1].cant


def test_a_gradient_point_divides_the_profile_and_chevrons_point_uphill(hand):
    hand.straight(0, 600).take("gradient").click((300, 0))
    assert hand.line.edges[0].grade == ((0, 0), (300, 0))
    hand.session.edit("route-change", editing.set_gradient(hand.line, 0, [(0, 0), (300, -10)]))
    frames = hand.bench.tool.chevrons()
    assert frames[:, 0, 3] == pytest.approx([330, 390, 450, 510, 570], abs=0.1)
    assert (-frames[:, 0, 2] < 0).all()


def test_a_stroke_paints_an_area_across_joints_and_the_next_one_joins_it(hand):
    hand.straight(0, 900).take("split").click((300, 0))
    hand.take("area").drag((100, 0), (400, 0)).drag((800, 0), (700, 0))
    (area,) = hand.line.areas
    assert [(s.edge, round(s.from_), round(s.to)) for s in area.spans] == [
        (0, 100, 300), (1, 0, 100), (1, 400, 500),
    ]  # fmt: skip


def test_a_signal_faces_the_trains_that_have_the_click_on_their_right(hand):
    hand.straight(0, 900).take("device", with_distant=False).click((300, -3), (600, 3))
    masts = [hand.line.devices[signal.device] for signal in hand.line.signals]
    assert [mast.facing for mast in masts] == [Facing.Forward, Facing.Backward]


def test_every_kind_of_device_is_placed_with_a_payload_that_the_rule_check_accepts(hand, mods):
    hand.straight(0, 1900)
    for number, kind in enumerate(DeviceKind):
        hand.take("device", kind=kind).click((500 + 100 * number, -2))
    assert {device.kind for device in hand.line.devices} == set(DeviceKind)
    assert check_line(hand.line, track_types=mods.track_types) == []


def test_the_red_arrow_slides_a_signal_with_its_magnets_in_one_step_of_undo(hand):
    hand.straight(0, 900).take("device", with_distant=False).click((500, -3))
    before = hand.line
    hand.take("select").click((500, -3.2))
    with hand.document.gesture():
        hand.pull(0, (-30, 0))
    moved = [new.s - old.s for new, old in zip(hand.line.devices, before.devices, strict=True)]
    assert moved == pytest.approx([-30] * 3, abs=0.3)
    hand.undo()
    assert hand.line is before


def test_escape_puts_back_what_the_gizmo_is_dragging(hand):
    hand.straight(0, 900).take("building").click((300, -30)).take("select")
    before, last_step = hand.line, hand.document.undo_label
    with hand.document.gesture():
        hand.pull(0, (20, 0))
        assert hand.line.buildings[0].s == pytest.approx(320, abs=0.5)
        hand.bench.escape()
    assert (hand.line, hand.document.undo_label) == (before, last_step)


def test_the_gizmo_moves_and_turns_each_item_in_its_own_fields(hand):
    hand.straight(0, 900).take("building").click((300, -30)).take("tree").click((100, 50))
    items = [Item("buildings", 0), Item("trees", 0)]
    line = placement.shifted(hand.session, hand.line, items, np.array([10.0, 2.0, 5.0]))
    (building,), (tree,) = placement.turned(line, items, 100).buildings, line.trees
    fields = building.s, building.lateral_offset, building.height, building.yaw_deg
    assert fields == pytest.approx((310, 35, 2, 10), abs=0.05)
    assert hand.metres(tree) == pytest.approx((110, 45), abs=0.05)


def test_a_pasted_building_keeps_its_whole_recipe(hand):
    hand.straight(0, 900).take("building").click((300, -30))
    hand.bench.copy()
    hand.take("select").feed((500, 40))
    hand.bench.paste()
    original, copy = hand.line.buildings
    assert copy.spec == original.spec
    assert (copy.s, copy.lateral_offset) == pytest.approx((500, -40), abs=0.05)


def test_things_are_gathered_by_control_clicks_and_a_circle_and_deleted_in_one_step(hand):
    hand.take("tree").click((0, 0), (20, 0), (60, 60)).take("marker").click((0, 20))
    hand.take("select").drag((5, 8), (30, 8)).click((60, 60), (20, 0), ctrl=True)
    assert set(hand.session.selection) == {Item("trees", 0), Item("trees", 2), Item("markers", 0)}
    hand.bench.tool.delete()
    assert (len(hand.line.trees), hand.line.markers) == (1, ())
    hand.undo()
    assert len(hand.line.trees) == 3


def test_a_far_signal_is_picked_by_its_pixels_from_a_low_camera(hand):
    hand.straight(0, 1900).take("device", with_distant=False).click((1500, -3))
    camera = hand.session.camera
    camera.pivot, camera.bearing, camera.pitch = np.array([1000.0, 2, 0]), math.pi / 2, 0.05
    head = view().project(camera.camera, hand.session.track.devices[0] + (0, 5, 0))
    assert Pointer(hand.session, view(tuple(head + 2))).item() == Item("devices", 0)


def test_a_forest_is_single_trees_of_its_stand_which_the_brush_clears(hand, mods):
    hand.take("forest").click((0, 0), (140, 0), (140, 100), (0, 100), (0, 0))
    assert len(hand.line.trees) == pytest.approx(140 * 100 / 70, rel=0.1)
    hand.take("brush", radius=40.0).drag((0, 0), (140, 0)).bench.tool.delete()
    assert 37 < min(hand.metres(tree)[1] for tree in hand.line.trees) < 46


def test_the_ground_tools_make_their_strokes(hand):
    hand.straight(0, 900).take("raise", amount=8.0).click((300, 200))
    hand.take("lower").click((600, 200)).take("flatten").click((300, 200))
    hand.take("level").click((300, 60))
    raised, lowered, flat, level = (stroke.edit for stroke in hand.line.terrain)
    assert (raised, lowered, level) == (Raise(8.0), Raise(-4.0), Level(146.0))
    hill = hand.line.terrain[0]
    assert flat.height - 46 == pytest.approx(
        hand.session.ground_heights([hill.lat], [hill.lon])[0], abs=0.01
    )


def test_a_footpath_gains_moves_and_loses_corners_and_at_last_goes(hand):
    hand.take("footpath").click((0, 0), (80, 0)).finish().drag((40, 0), (40, 30))
    corners = np.array([hand.metres(point) for point in hand.line.walk_paths[0].points])
    assert corners == pytest.approx(np.array([(0, 0), (40, 30), (80, 0)]), abs=0.05)
    hand.bench.tool.delete()
    assert len(hand.line.walk_paths[0].points) == 2
    hand.bench.tool.delete()
    assert hand.line.walk_paths == ()


def test_a_portal_has_the_end_of_the_line_behind_it(hand, mods):
    hand.straight(0, 1000).take("yard", kind=YardKind.Portal).click((200, 1), (800, -1))
    assert [(y.facing, round(y.length, -1)) for y in hand.line.yards] == [
        (Facing.Forward, 200), (Facing.Backward, 200),
    ]  # fmt: skip


def test_track_laid_from_a_neighbours_boundary_starts_exactly_there(mods):
    ghost = mods.line("example:modul_west").spec
    end = editing.network_of(ghost).nodes[ghost.boundaries[0].node].ends[0]
    pose = editing.pose_at(ghost, editing.leaving(ghost, end))
    hand = Hand(mods, Document(editing.new_module("East", pose.point)))
    hand.session.show_neighbour("example:modul_west")
    hand.take("lay").click((1, 1), (500, 0)).finish().take("boundary").click((0, 0))
    assert hand.line.edges[0].start == pose
    assert hand.line.boundaries[0].node == hand.line.edges[0].from_


def test_the_drawer_filters_its_offers_and_a_pick_arms_their_tool(hand, mods):
    types = catalogue.offers(mods, "signal_types")
    (distant,) = catalogue.Filters("dist", mod="example", system="HV").narrow(types)
    catalogue.arm(hand.bench, catalogue.offers(mods, "signal_models")[0])
    catalogue.arm(hand.bench, distant)
    hand.straight(0, 900).take("device").click((300, -3))
    (signal,) = hand.line.signals
    assert (signal.kind, signal.signal_type, signal.model) == (
        SignalKind.Distant,
        distant.key,
        None,
    )
    catalogue.arm(
        hand.bench, *catalogue.Filters("example:post").narrow(catalogue.offers(mods, "objects"))
    )
    hand.click((100, -9))
    assert hand.line.objects[0].lateral_offset == abs(mods.objects["example:post"].lateral_offset)


def test_stops_follow_their_track_and_come_back_with_undo(hand):
    hand.straight(0, 1900).take("train").click((1700, 0), (200, 0))
    (service,) = hand.session.plans.services
    assert service.origin.dir == -1
    # 1,500 m at 0.45 and 0.35 m/s² peak at 24 m/s and take 123 s; with 8 % that is 2½ minutes.
    assert service.duration == 150
    hand.take("split").click((1000, 0))
    assert [(s.edge, round(s.s)) for s in hand.session.plans.services[0].stops] == [
        (1, 700),
        (0, 200),
    ]
    hand.session.delete([Item("edges", 0)])
    assert len(hand.session.plans.services[0].stops) == 1
    for _ in range(2):
        hand.undo()
    assert hand.session.plans.services == (service,)
    assert diagram_of(hand.line, [service]).length == pytest.approx(1500, abs=1)


def test_opposing_trains_meet_in_the_diagram_although_one_train_runs_there_and_back(mods):
    services = mods.days["example:talbahn"].services
    assert services[-1].stops[0].name == services[-1].stops[-1].name
    diagram = diagram_of(mods.lines["example:talbahn"], services)
    up, down = diagram.runs[:2]
    assert list(up[:, 1]) == list(down[::-1, 1])
    at_erlenfeld = [5.5 * 3600, dict(diagram.stations)["Erlenfeld"]]
    assert list(up[5]) == list(down[5]) == at_erlenfeld


def test_a_halt_with_no_platform_has_one_name_for_all_trains(hand):
    hand.straight(0, 1900).take("train").click((200, 0), (1700, 0)).finish()
    hand.click((1680, 0), (900, 0), (220, 0))
    assert [[stop.name for stop in each.stops] for each in hand.session.plans.services] == [
        ["Stop 1", "Stop 2"],
        ["Stop 2", "Stop 3", "Stop 1"],
    ]


@pytest.mark.parametrize(("north", "delay", "count"), [(0, 0, 1), (4.5, 0, 0), (0, 600, 0)])
def test_trains_conflict_only_if_they_meet_on_one_track(hand, north, delay, count):
    hand.straight(-1900, 1900).take("loop").click((-300, 0), (300, 8)).take("train")
    hand.click((-1700, 0), (0, 0), (1700, 0)).finish().click((1700, 0), (-40, north), (-1700, 0))
    one, other = hand.session.plans.services
    found = conflicts_of(hand.line, [one, timetable.shifted(other, delay)])
    assert len(found) == count
    assert all(abs(each.time - one.stops[1].arrival) < 30 for each in found)


def test_an_edit_in_a_form_that_would_break_the_line_is_refused(hand):
    hand.straight(0, 900).take("device").click((500, -3))
    line = hand.line
    broken = editing.with_item(line, "signals", 0, replace(line.signals[0], guarded=(9,)))
    with pytest.raises(InputError, match="section 9"):
        hand.session.edit_if_sound("route-change", broken)
    assert hand.line is line


def test_the_speed_dial_doubles_with_each_notch_whatever_the_distance():
    right = frozenset({Button.Right})

    def flown(distance, notches=0.0, **keys):
        camera = FlownCamera(distance=distance)
        camera.steer(view(held=right, keys=frozenset({"KeyW"}), wheel=notches, **keys), 1.0, None)
        return np.linalg.norm(camera.pivot)

    assert flown(50) == pytest.approx(flown(5000))
    assert (flown(50, 2), flown(50, shift=True)) == pytest.approx((4 * flown(50), flown(50) / 2))


def test_looking_keeps_the_eye_and_orbiting_the_view_point():
    looking, orbiting, before = FlownCamera(), FlownCamera(), FlownCamera().camera.position
    looking.steer(view(held=frozenset({Button.Right}), moved=(80.0, 20.0)), 0.1, None)
    orbiting.steer(view(held=LEFT, alt=True, moved=(80.0, 20.0)), 0.1, None)
    assert looking.camera.position == pytest.approx(before)
    assert (list(orbiting.pivot), orbiting.bearing) == ([0, 0, 0], looking.bearing)
