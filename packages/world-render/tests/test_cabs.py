import math
from contextlib import closing

import numpy as np
import pytest
from msgspec.structs import replace
from stage import MIDNIGHT, NOON, SMALL, line, points_of, staged

from railsim.mod_runtime import load_mods
from railsim.sim_core import Input
from railsim.sim_core.operations.weather import PRESETS, WeatherPreset
from railsim.track_model import TrackPosition
from railsim.world_render import Camera, Display, Renderer
from railsim.world_render.scene.cab import pointed_at
from railsim.world_render.scene.desk import Desk
from railsim.world_render.scene.windscreen import SECTORS, Rain
from railsim.world_render.stock.stand_in import stand_in


def driven(stage, name, **changes):
    spec = replace(stage.mods.vehicle(name), **changes)
    return stage.simulation.add_train([spec], TrackPosition(0, 500.0))


def seat(stage, train):
    cab = stage.world.cab_frame(train)
    return Camera((cab @ (*stage.world.eye(train), 1))[:3], cab[:3, :3])


def within_reach(stage, train):
    """The controls that a ray from the seat to their middle meets first, within 2.5 m."""
    grips, eye = stage.world.grips(train), seat(stage, train).position
    near = [grip for grip in grips if math.dist(grip.place, eye) < 2.5]
    return {grip.control for grip in near if pointed_at(grips, eye, grip.place - eye) is grip}


@pytest.mark.parametrize(
    ("name", "changes"),
    [("br218", {"model": None, "sounds": ()}), ("eaos", {"model": None}), ("coach", {})],
)
def test_a_vehicle_that_brings_no_cab_has_a_handle_for_every_control_at_both_ends(name, changes):
    with staged(line(), []) as stage:
        train = driven(stage, f"builtin:{name}", **changes)
        for position in (0, 1):
            for control in Input:
                train.set_control(control, position)
            assert within_reach(stage, train) == set(Input)
        frame = stage.frame(seat(stage, train), occupied=train)
        corners = np.concatenate([points_of(draw) for draw in frame.models if draw.level == 0])
    assert (np.linalg.norm(corners, axis=1) < 1.2).sum() > 10_000


@pytest.mark.parametrize(
    ("name", "own", "foreign"),
    [
        ("br101", "Pantograph MainSwitch Afb AfbTarget LzbEnd Display0 Display5", "EngineStart"),
        ("br110", "Pantograph MainSwitch Sifa DoorClose", "AfbTarget"),
        ("br218", "EngineStart EngineStop RoadGear", "Pantograph"),
        ("br232", "EngineStart Sifa", "LzbEnd"),
        ("railcar", "EngineStart DoorReleaseLeft", "Cutoff"),
        ("br52", "Cutoff Firehole InjectorLeft InjectorRight Blower Damper Shovel", "Sifa"),
    ],
)
def test_a_built_in_desk_suits_its_drive_and_hides_no_control(name, own, foreign):
    with staged(line(), []) as stage:
        train = driven(stage, f"builtin:{name}")
        reached = within_reach(stage, train)
        assert len(reached) == len(train.cab_vehicle.spec.model.cab.controls)
    usual = "Throttle Reverser BrakeValve DirectBrake Battery Compressor PzbAcknowledge Horn"
    assert reached >= {Input[word] for word in f"{usual} {own}".split()}
    assert Input[foreign] not in reached


def test_a_counter_shows_one_figure_in_each_place_and_no_leading_zero():
    sources = [f"digit:afb_target:{place}={figure}" for place in range(3) for figure in range(10)]
    with staged(line(), []) as stage:
        train = driven(stage, "builtin:br101")
        train.set_control(Input.AfbTarget, 85 / 220)
        stage.simulation.advance(0.1)
        shown = np.flatnonzero(Desk(sources).read(train, 0.0))
    assert [sources[index] for index in shown] == ["digit:afb_target:0=5", "digit:afb_target:1=8"]


def test_the_inside_of_a_coach_and_its_passengers_are_drawn_only_for_someone_aboard():
    def triangles(eye):
        frame = stage.frame(stage.camera(487, eye, (0, 2.5, -30)))
        indoors = [draw for draw in frame.models if (draw.poses[..., 3, 1] > 0).all()]
        return sum(len(one.poses) * b.count_of_triangles for one in indoors for b in one.batches)

    with staged(line(), []) as stage:
        driven(stage, "builtin:coach")
        assert triangles((3, 2.8, 10)) == 0
        assert 5000 < triangles((0, 2.8, 10)) < 250_000


def test_screens_are_dimmed_at_night_but_stay_lit():
    with staged(line(), []) as stage:
        train = driven(stage, "builtin:br101")
        inside = stage.world._vehicles.looks(0).inside.rig
        slot = inside.slots[
            stage.world._library.model(train.cab_vehicle.spec.model.file).find("screen_ebula")
        ]
        frames = [
            stage.frame(seat(stage, train), clock, occupied=train) for clock in (NOON, MIDNIGHT)
        ]
    day, night = (d.poses[0, slot, 3, 0] for f in frames for d in f.models if d.mesh is inside.mesh)
    assert day == 1
    assert 0.1 < night < 0.4


def test_the_machine_room_keeps_a_walker_between_its_cabinets():
    with staged(line(), []) as stage:
        room = stage.world.interior(driven(stage, "builtin:br101").cab_vehicle)
    assert 0.2 < room.leeway(0) < 0.5
    assert room.leeway(room.desk) > 1


def soaked(seconds=60.0, rate=5.0, speed=0.0, wipers=0, underground=0.0, rain=None):
    rain = rain or Rain()
    rain.advance(seconds, rate, speed, wipers, underground)
    return rain


def test_heavier_rain_wets_the_glass_more_and_a_tunnel_dries_it():
    assert soaked(rate=0).water[-1, 0] == 0 < soaked(rate=0.3).water[-1, 0] < soaked().water[-1, 0]
    assert not soaked(62.0, underground=1.0, rain=soaked()).water[:, 0].any()


def test_the_wiper_clears_what_it_has_passed_and_nothing_else():
    # In the interval mode a stroke starts every 5 s, and is half way out after 5/12 s.
    wetness = soaked(60 + 5 / 12, wipers=1, rain=soaked(59.9)).water[:, 0]
    assert wetness[: SECTORS // 2 - 1].max() < 0.1
    assert wetness[SECTORS // 2 + 1 :].min() > 0.8


def test_drops_trickle_down_at_a_stand_and_are_blown_up_at_speed():
    assert soaked().run < 0 < soaked(speed=20).run < soaked(speed=40).run


@pytest.mark.parametrize("is_ours", [True, False])
def test_rain_lands_on_the_panes_of_any_model_with_the_arc_on_the_first(is_ours, request):
    mods = [] if is_ours else [request.getfixturevalue("reference_data") / "connected-rails/mods"]
    with staged(line(), mods) as stage:
        train = driven(stage, "builtin:br101" if is_ours else "example:br101_afb")
        camera, rain = seat(stage, train), PRESETS[WeatherPreset.Rain]
        assert stage.frame(camera, occupied=train).wet_panes == []
        stage.simulation.advance(3.0)
        first, second = stage.world.frame(camera, 1.5, NOON, rain, occupied=train).wet_panes
    assert np.ptp(first.pane.corners[:, 3:], axis=0) == pytest.approx(first.pane.wiper.pane)
    assert second.pane.wiper is None


def test_drops_show_on_the_glass_and_the_wiper_takes_them_out_of_the_drivers_view(open_gl):
    size, rain = (720, 480), PRESETS[WeatherPreset.Rain]

    def picture(frame):
        renderer.draw(frame, display.output, size)
        return np.asarray(display.picture()).astype(int)

    def drops():
        frame = stage.world.frame(seat(stage, train), 1.5, NOON, rain, occupied=train)
        wet = picture(frame)
        frame.wet_panes.clear()
        difference = np.abs(wet - picture(frame)).mean(axis=2)
        return difference[150:270, 330:480].mean(), difference[345:].mean()

    with closing(Display(size)) as display, staged(line(), []) as stage:
        renderer, train = Renderer(display.device, SMALL), driven(stage, "builtin:br101")
        ahead, on_the_desk = drops()
        train.set_control(Input.Wipers, 1)
        stage.simulation.advance(2.5)
        assert on_the_desk < 0.2
        assert ahead > 2
        assert drops()[0] < ahead / 3


@pytest.mark.parametrize("name", ["br218", "eaos", "coach"])
@pytest.mark.parametrize(("axles", "bogies"), [(2, 0), (3, 0), (4, 2)])
def test_a_generated_body_has_bogies_only_from_four_axles_up(name, axles, bogies):
    spec = replace(load_mods([]).vehicle(f"builtin:{name}"), axles=axles)
    builder = stand_in(spec, is_powered=bool(spec.fitted_drives), has_pantograph=False)
    functions = [part.function.partition(":")[0] for part in builder.entry().parts]
    assert (functions.count("wheel"), functions.count("bogie")) == (axles, bogies)
