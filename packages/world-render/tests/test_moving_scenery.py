"""Turnouts, level crossings, objects, wind turbines and plants, as a frame shows them."""

import base64
import json
import struct
from contextlib import closing
from dataclasses import replace

import numpy as np
import pytest
from PIL import Image
from stage import CLEAR, MIDNIGHT, MODS, NOON, SMALL, STRAIGHT, line, place, points_of, staged

from railsim.content import LineSpec, compile_line, loads
from railsim.content.scenery import WindTurbine
from railsim.content.terrain import Site
from railsim.mod_runtime import load_mods
from railsim.track_model import SwitchPosition, TrackPosition, TrackType
from railsim.world_render import Display, Renderer
from railsim.world_render.scene import turnouts
from railsim.world_render.scene.objects import seasonal_model
from railsim.world_render.scene.season import Season
from railsim.world_render.scene.tile import SleeperPart
from railsim.world_render.scene.turbines import scale_of

START = "Geo(point: (lat: 52.0, lon: 10.0, height: 100.0), heading_deg: 0.0)"
TURNOUT = f"""(name: "Turnout", electrification: "none",
    nodes: [Buffer, Switch(root: (0, true), straight: (1, false), diverging: (2, false)),
        Buffer, Buffer],
    edges: [(from: 0, to: 1, start: {START}, segments: [(len: 100.0, k0: 0.0, dk: 0.0)]),
        (from: 1, to: 2, start: Continue(edge: 0), segments: [(len: 90.0, k0: 0.0, dk: 0.0)]),
        (from: 1, to: 3, start: Continue(edge: 0), segments: [(len: 90.0, k0: CURVE, dk: 0.0)])])"""


def turnout_line(curvature):
    return compile_line(loads(TURNOUT.replace("CURVE", str(curvature)), LineSpec))


def triangles_at(heights):
    """A glTF file with a small triangle for each node, at its height."""
    data = base64.b64encode(struct.pack("<9f", 0, 0, 0, 0.1, 0, 0, 0, 0, -0.1)).decode()
    nodes = [{"name": name, "mesh": 0, "translation": [0, y, 0]} for name, y in heights.items()]
    return json.dumps(
        {
            "asset": {"version": "2.0"},
            "scenes": [{"nodes": list(range(len(nodes)))}],
            "nodes": nodes,
            "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
            "accessors": [{"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3"}],
            "bufferViews": [{"buffer": 0, "byteLength": 36}],
            "buffers": [{"byteLength": 36, "uri": f"data:application/octet-stream;base64,{data}"}],
        }
    )


def shown_beside_the_track(frame, east):
    """The corners of the models that stand farther east than that, in the site's frame."""
    draws = [draw for draw in frame.models if draw.batches]
    points = [points_of(draw) + frame.camera.position for draw in draws]
    return np.concatenate([np.zeros((0, 3)), *(each for each in points if each[:, 0].min() > east)])


@pytest.mark.parametrize("side", [-1, 1])
def test_one_blade_lies_against_its_stock_rail_and_both_move_over_in_the_throw_time(side):
    with staged(turnout_line(-side / 300)) as stage:
        camera, interlocking = (
            stage.camera(100, (0, 3, 0), (0, 0, -9)),
            stage.simulation.interlocking,
        )

        def tips():
            """How far each blade's running edge is from the stock rail's: straight, diverging."""
            frame = stage.frame(camera, wait=True)
            (draw,) = [each for each in frame.models if each.poses.shape[1] == 2]
            x, y, z = points_of(draw).T
            heads = side * x[(z > -0.01) & (y > -3.02)]
            return 1.435 / 2 - heads.max(), 1.435 / 2 + heads.min()

        assert tips() == pytest.approx((0, 0.16), abs=0.012)
        interlocking.set_switch(1, SwitchPosition.Diverging)
        stage.simulation.advance(3.0)
        assert tips() == pytest.approx((0.08, 0.08), abs=0.015)
        stage.simulation.advance(3.2)
        assert tips() == pytest.approx((0.16, 0), abs=0.012)


def test_bearers_carry_both_legs_until_they_have_parted():
    (turnout,) = turnouts.turnouts(Site(turnout_line(-1 / 300).network))
    bearers = {design.part: frames for design, frames in turnout.sleepers()}[SleeperPart.Bearer]
    lengths = 2.6 * np.linalg.norm(bearers[:, :3, 0], axis=1)
    # An arc of 300 m is 2.3 m aside after √(2 · 300 · 2.3) = 37.1 m.
    assert len(bearers) == round(37.1 / 0.6)
    assert (lengths[0], lengths[-1]) == pytest.approx((2.6, 2.6 + 2.3), abs=0.05)


def test_barriers_close_before_a_train_and_open_behind_it():
    crossing = "structures: [(kind: LevelCrossing, edge: 0, s: 997.0, length: 6.0)]"
    with staged(line(f'{STRAIGHT}, electrification: [(0.0, "none")]', crossing)) as stage:
        camera = stage.camera(1000, (40, 3, 0), (0, 3, 0))

        def height_after(seconds):
            for _ in range(seconds):
                stage.simulation.advance(1.0)
                frame = stage.frame(camera, wait=True)
            (draw,) = [each for each in frame.models if each.poses.shape[:2] == (2, 4)]
            return points_of(draw)[:, 1].max() + camera.position[1]

        raised = height_after(1)
        wagon = stage.mods.vehicle("builtin:br218")
        train = stage.simulation.add_train([wagon], TrackPosition(0, 300.0), speed=25.0)
        lowered = height_after(22)
        assert train.front.s < 990
        assert raised > 4.8 > 4.3 > lowered
        assert height_after(20) == pytest.approx(raised, abs=0.01)
        assert train.rear.s > 1010


def test_an_object_shows_its_level_its_night_nodes_and_its_season(write_mod):
    mods = write_mod(
        {
            "objects/hut.ron": """(name: "Hut", model: "m/assets/hut.gltf", lateral_offset: 99.0,
                winter_model: Some("m/assets/igloo.gltf"), lod_distances: [50.0, 150.0, 300.0])""",
            "assets/hut.gltf": triangles_at({"hut_LOD0": 1, "hut_LOD1": 2, "lamp_NIGHT": 3}),
            "assets/igloo.gltf": triangles_at({"igloo": 4}),
        }
    )
    hut = 'objects: [(object: "m:hut", edge: 0, s: 1000.0, lateral_offset: 20.0, height: 10.0)]'
    with staged(line(more=hut), [mods]) as stage:

        def heights(distance, clock):
            camera = stage.camera(1000, (20, 10, distance), (20, 10, 0))
            points = shown_beside_the_track(stage.frame(camera, clock, wait=True), 19)
            assert (np.abs(points[:, ::2] - (20, 0)) < 0.11).all()
            return sorted(set(points[:, 1].round().tolist()))

        assert [heights(distance, NOON) for distance in (30, 250, 320)] == [[11], [12], []]
        assert heights(30, MIDNIGHT.replace(month=6)) == [11, 13]
        assert heights(30, NOON.replace(month=1)) == [14]


def test_an_unknown_object_is_a_block_and_a_warning():
    more = 'objects: [(object: "m:nothing", edge: 0, s: 1000.0, lateral_offset: 20.0)]'
    with staged(line(more=more)) as stage:
        frame = stage.frame(stage.camera(1000, (20, 2, 30), (20, 0, 0)), wait=True)
        assert len(shown_beside_the_track(frame, 19))
        assert any("m:nothing" in warning for warning in stage.world.warnings)


def test_a_turbine_faces_the_wind_and_turns():
    sizes = 'hub_height: 125.0, rotor_diameter: 115.0, object: "builtin:wind_turbine"'
    with staged(line(more=f"wind_turbines: [({place(300, 0)}, {sizes})]")) as stage:
        camera = stage.camera(1000, (0, 60, 0), (300, 100, 0))
        before = shown_beside_the_track(stage.frame(camera, wait=True), 200)
        stage.simulation.advance(1.0)
        after = shown_beside_the_track(stage.frame(camera, wait=True), 200)
    assert CLEAR.wind_from_deg == 270
    # The rotor's plane runs from north to south, on the west of the tower.
    tips = before[np.abs(before[:, 2]) > 20]
    assert tips[:, 0] == pytest.approx(300 - 5.2, abs=2)
    assert np.linalg.norm(after - before, axis=1).max() > 10


def test_a_turbine_is_scaled_from_its_class():
    turbine = WindTurbine(lat=0.0, lon=0.0, hub_height=105.0, rotor_diameter=90.0)
    assert scale_of(turbine) == pytest.approx((105 / 95 * 90 / 80) ** 0.5)


def test_a_tree_is_a_model_close_by_and_looks_alike_as_an_impostor(open_gl):
    tree = f'trees: [({place(70, 0)}, object: "trees:fichte_alt")]'
    with staged(line(more=tree)) as stage, closing(Display((96, 96))) as display:
        renderer = Renderer(display.device, SMALL)
        frame = stage.frame(stage.camera(1000, (30, 1, 0), (70, 22, 0)), wait=True)
        near = frame.vegetation
        as_cards = replace(near, batches=[], eye=near.eye + 500)
        pictures = []
        for frame.vegetation in (None, near, as_cards):
            renderer.draw(frame, display.output, display.size)
            pictures.append(np.asarray(display.picture()).astype(int)[:70, 30:66])
    model, impostor = (np.abs(each - pictures[0]).sum(axis=2) > 60 for each in pictures[1:])
    assert model.sum() > 100
    assert (model & impostor).sum() > 0.5 * (model | impostor).sum()


def test_the_shipped_trees_come_in_three_ages_and_lose_their_leaves():
    mods = load_mods([MODS / "trees"])
    trees = {key: spec for key, spec in mods.objects.items() if key.startswith("trees:")}
    species = {key.rpartition("_")[0] for key in trees}
    assert mods.warnings == []
    assert len(species) >= 16
    assert len(trees) == 3 * len(species)
    assert all(any(tag.startswith("stand-") for tag in spec.tags) for spec in trees.values())
    assert sum(file.stat().st_size for file in (MODS / "trees").rglob("*.*")) < 10e6
    beech = trees["trees:rotbuche_alt"]
    by_month = [seasonal_model(beech, Season(day)) for day in (75, 170, 288, 330)]
    assert by_month == [beech.winter_model, beech.model, beech.autumn_model, beech.winter_model]


def test_a_track_type_s_pictures_cover_its_ballast_and_sleepers(write_mod, open_gl):
    mods = write_mod({"assets/note.txt": ""})
    for name, colour in (("blue", (0, 0, 255)), ("red", (255, 0, 0)), ("flat", (128, 128, 255))):
        Image.new("RGB", (4, 4), colour).save(mods / "m" / "assets" / f"{name}.png")
    kind = """(name: "Odd", texture: Some("m/assets/blue.png"),
        normal_map: Some("m/assets/flat.png"), depth_map: Some("m/assets/gone.png"),
        oberbau: (sleeper_texture: Some("m/assets/red.png")))"""
    spec = line(f'{STRAIGHT}, track_type: [(0.0, "m:odd")]').spec
    compiled = compile_line(spec, track_types={"m:odd": loads(kind, TrackType)})
    with staged(compiled, [mods]) as stage, closing(Display((96, 96))) as display:
        frame = stage.frame(stage.camera(1000, (0, 2, 0.01), (0, 0, 0)), wait=True)
        Renderer(display.device, SMALL).draw(frame, display.output, display.size)
        strongest = np.asarray(display.picture())[:, 44:52].argmax(axis=2)
        assert any("gone.png" in warning for warning in stage.world.warnings)
    assert 0.25 < (strongest == 0).mean() < 0.5
    assert (strongest == 2).mean() > 0.45


def test_a_built_in_tree_stands_in_for_a_broken_one(write_mod):
    mods = write_mod(
        {"objects/elm.ron": '(name: "Elm", model: "m/assets/elm.gltf")', "assets/elm.gltf": "{"}
    )
    with staged(line(more=f'trees: [({place(20, 0)}, object: "m:elm")]'), [mods]) as stage:
        frame = stage.frame(stage.camera(1000, (0, 3, 0), (20, 9, 0)), wait=True)
        assert any("m:elm" in warning for warning in stage.world.warnings)
    broadleaf, *_, elm = frame.vegetation.models
    assert elm is broadleaf
