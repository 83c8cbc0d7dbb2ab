import math

import numpy as np
import pytest
from msgspec.structs import replace
from stage import MIDNIGHT, STRAIGHT, line, points_of, staged

from railsim.content.gltf import load_model
from railsim.mod_runtime import load_mods
from railsim.sim_core import Input
from railsim.sim_core.vehicle.model import VehicleModel
from railsim.track_model import TrackPosition

FLEET = ["br101", "br110", "br218", "br232", "br52", "railcar", "coach", "eaos", "eaos_k"]


def alone(stage, spec, **options):
    """The train, and the corners of its model about its middle."""
    train = stage.simulation.add_train([spec], TrackPosition(0, 500 + spec.length / 2), **options)
    frame = stage.frame(stage.camera(500, (0, 0, 0), (0, 0, -1)))
    return train, points_of(body_in(frame))


def body_in(frame):
    return [draw for draw in frame.models if draw.casts_shadow][-1]


@pytest.mark.parametrize("name", FLEET)
def test_a_built_in_model_has_every_bound_node_and_fits_its_data_sheet(name):
    with staged(line()) as stage:
        spec = stage.mods.vehicle(f"builtin:{name}")
        _, points = alone(stage, spec, prepared=False)
        assert stage.world.warnings == []
    entry, model = spec.model, load_model(stage.mods.asset(spec.model.file))
    bound = [*entry.parts, *(entry.cab.controls if entry.cab else ())]
    assert [one.node for one in bound if model.find(one.node) is None] == []
    assert np.ptp(points[:, 2]) == pytest.approx(spec.length, abs=0.05)
    # The German loading gauge G2 is 3.15 m wide and 4.68 m high; only the flanges dip below 0.
    assert np.abs(points[:, 0]).max() < 1.575
    assert -0.04 < points[:, 1].min() < 0 < points[:, 1].max() < 4.68


def test_the_trailing_pantograph_rises_to_the_wire():
    with staged(line()) as stage:
        _, points = alone(stage, stage.mods.vehicle("builtin:br101"))
    _, height, back = points[points[:, 1].argmax()]
    assert height == pytest.approx(5.5, abs=0.02)
    assert back > 4


def test_a_coach_is_a_chord_between_its_bogies():
    radius, pivots = 200, 19.0
    with staged(line(f"segments: [(len: 900.0, k0: {1 / radius}, dk: 0.0)]")) as stage:
        coach = stage.mods.vehicle("builtin:coach")
        train = stage.simulation.add_train([coach], TrackPosition(0, 500 + coach.length / 2))
        track = stage.world.site.frames(0, 500.0)[0]
        middle = np.linalg.solve(track, stage.world.cab_frame(train)[:, 3])
    versine = radius * (1 - math.cos(pivots / 2 / radius))
    assert middle[:3] == pytest.approx([-versine, 0, 0], abs=0.004)


def test_the_picture_moves_evenly_between_steps_and_over_a_joint():
    with staged(load_mods([]).line("builtin:musterbahn")) as stage:
        coach = stage.mods.vehicle("builtin:coach")
        train = stage.simulation.add_train([coach], TrackPosition(0, 2999.0), speed=40.0)
        places = []
        for _ in range(500):
            stage.simulation.advance(0.0013)
            places.append(stage.world.cab_frame(train)[:3, 3])
    assert train.vehicles[0].position.edge == 1
    assert np.linalg.norm(np.diff(places, axis=0), axis=1) == pytest.approx(40 * 0.0013, rel=0.01)


@pytest.mark.parametrize("name", ["br101", "br232", "railcar", "coach", "eaos"])
def test_a_vehicle_without_a_model_gets_a_body_of_its_length(name):
    with staged(line()) as stage:
        spec = replace(stage.mods.vehicle(f"builtin:{name}"), model=None)
        _, points = alone(stage, spec)
    assert np.ptp(points[:, 2]) == pytest.approx(spec.length, abs=0.05)
    assert (points[:, 1].max() > 5.4) == (name == "br101")


def test_a_missing_model_is_named_once_and_the_vehicle_still_shows():
    with staged(line()) as stage:
        lost = VehicleModel(file="example/assets/lost.glb")
        _, points = alone(stage, replace(stage.mods.vehicle("builtin:br218"), model=lost))
        (warning,) = stage.world.warnings
    assert "lost.glb" in warning
    assert np.ptp(points[:, 2]) == pytest.approx(16.4, abs=0.05)


def test_headlights_show_where_the_driver_looks_and_follow_their_switch():
    with staged(line()) as stage:
        train, _ = alone(stage, stage.mods.vehicle("builtin:br101"))

        def lights(side):
            camera = stage.camera(500, (0, 2, 60 * side), (0, 2, 0))
            frame = stage.frame(camera, MIDNIGHT, occupied=train)
            colours = ["white" if row[5] > 0.5 else "red" for rows in frame.glows for row in rows]
            return colours, frame.headlight and round(frame.headlight.direction[2])

        assert (lights(-1), lights(1)) == ((["white"] * 3, -1), (["red"] * 2, -1))
        train.set_control(Input.CabEnd, 1)
        assert (lights(-1), lights(1)) == ((["red"] * 2, 1), (["white"] * 3, 1))
        train.set_control(Input.Headlights, 0)
        assert lights(1) == ([], None)


def test_more_vehicles_do_not_mean_more_draws():
    def draws(count):
        with staged(line(f'{STRAIGHT}, electrification: [(0.0, "none")]')) as stage:
            wagons = [stage.mods.vehicle("builtin:eaos")] * count
            stage.simulation.add_train(wagons, TrackPosition(0, 1500.0))
            frame = stage.frame(stage.camera(1530, (0, 9, 0), (0, 0, 200)))
        moving = [draw for draw in frame.models if draw.level is not None]
        return len(moving), sum(len(draw.poses) for draw in moving)

    assert (draws(15), draws(40)) == ((2, 15), (2, 40))


def test_the_locomotive_of_connected_rails_shows_with_its_own_cab(reference_data):
    with staged(line(), [reference_data / "connected-rails" / "mods"]) as stage:
        train, points = alone(stage, stage.mods.vehicle("example:br101_afb"))
        assert stage.world.warnings == []
        assert stage.world.eye(train) == (-0.55, 2.55, -6.5)
    assert np.ptp(points[:, 2]) == pytest.approx(19.1, abs=0.5)


def coupled(stage, own, other, other_front):
    """The player's vehicle has its front at 500 m and couples to the other."""
    simulation, vehicle = stage.simulation, stage.mods.vehicle
    train = simulation.add_train([vehicle(own)], TrackPosition(0, 500.0))
    simulation.add_train([vehicle(other)], other_front)
    simulation.advance(0.2)
    train.set_control(Input.Couple, 1)
    simulation.advance(0.2)
    assert len(train.vehicles) == 2
    return train


def test_the_driver_stays_in_his_cab_when_coupling_puts_a_vehicle_ahead():
    with staged(line()) as stage:
        train = coupled(stage, "builtin:br218", "builtin:coach", TrackPosition(0, 526.9))
        middle = stage.world.site.frames(0, 500 - 16.4 / 2)[0]
        assert stage.world.cab_frame(train)[:3, 3] == pytest.approx(middle[:3, 3], abs=0.1)
        assert stage.world.eye(train) == train.cab_vehicle.spec.model.cab.eye


def test_a_vehicle_coupled_on_the_other_way_round_looks_as_it_did_before():
    def steam_engine(stage):
        frame = stage.frame(stage.camera(515, (9, 2, 0), (0, 2, 0)))
        shapes = [points_of(draw) for draw in frame.models if draw.level is not None]
        return max(shapes, key=lambda points: -points[:, 2].mean())

    facing_us = TrackPosition(0, 500.05, -1)
    with staged(line()) as stage:
        stage.simulation.add_train([stage.mods.vehicle("builtin:br52")], facing_us)
        before = steam_engine(stage)
    with staged(line()) as stage:
        train = coupled(stage, "builtin:br218", "builtin:br52", facing_us)
        assert train.vehicles[0].reversed
        after = steam_engine(stage)
    assert after.mean(axis=0) == pytest.approx(before.mean(axis=0), abs=0.1)


@pytest.mark.parametrize(("name", "side"), [("br52", 1), ("br101", -1)])
def test_to_drive_backwards_one_changes_ends_only_where_there_is_a_second_cab(name, side):
    with staged(line()) as stage:
        train, _ = alone(stage, stage.mods.vehicle(f"builtin:{name}"))
        world = stage.world
        model = world.cab_frame(train)
        train.set_control(Input.CabEnd, 1)
        eye = np.linalg.solve(model, world.cab_frame(train) @ (*world.eye(train), 1))
    assert eye[2] == pytest.approx(side * train.cab_vehicle.spec.model.cab.eye[2])


def pose_of(stage, spec, node):
    """From the node's own frame to the vehicle's, for the only vehicle in the picture."""
    model = load_model(stage.mods.asset(spec.model.file))
    slots = stage.world._vehicles.looks(0).outside.rig.slots
    poses = body_in(stage.frame(stage.camera(500, (0, 0, 0), (0, 0, -1)))).poses[0].astype(float)
    poses[:, 3] = 0, 0, 0, 1
    index = model.find(node)
    return np.linalg.solve(poses[0], poses[slots[index]]) @ model.rest_matrix(index)


@pytest.mark.parametrize("name", FLEET)
def test_every_axle_of_a_built_in_model_rolls_without_slipping(name):
    with staged(line(), []) as stage:
        spec = stage.mods.vehicle(f"builtin:{name}")
        train, _ = alone(stage, spec, speed=1.0)
        axles = [part.node for part in spec.model.parts if part.node.startswith("axle")]
        before = [pose_of(stage, spec, axle) for axle in axles]
        stage.simulation.advance(0.3)
        after = [pose_of(stage, spec, axle) for axle in axles]
    assert len(axles) == spec.axles
    for one, other in zip(before, after, strict=True):
        turn = np.linalg.solve(one, other)
        assert math.asin(turn[1, 2]) * one[1, 3] == pytest.approx(train.distance, rel=0.01)


@pytest.mark.parametrize("side", ["left", "right"])
def test_the_steam_engines_connecting_rod_stays_on_its_crosshead(side):
    with staged(line(), []) as stage:
        spec, strokes = stage.mods.vehicle("builtin:br52"), []
        alone(stage, spec, speed=2.0)
        for _ in range(12):
            stage.simulation.advance(0.2)
            small_end = pose_of(stage, spec, f"connecting_rod_{side}") @ (0, 0, -3.45, 1)
            strokes.append(pose_of(stage, spec, f"crosshead_{side}")[:, 3])
            assert small_end == pytest.approx(strokes[-1], abs=0.04)
    assert np.ptp(strokes, axis=0)[2] == pytest.approx(0.66, abs=0.03)
