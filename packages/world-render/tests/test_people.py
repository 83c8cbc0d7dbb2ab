import base64
import json
import math
from contextlib import closing
from datetime import timedelta

import numpy as np
import pytest
import shapely
from stage import MODS, NOON, SMALL, STRAIGHT, line, staged

from railsim.content import BUILTIN_FOLDER
from railsim.content.gltf import load_model
from railsim.mod_runtime import load_mods
from railsim.track_model import TrackPosition
from railsim.world_render import Display, Renderer
from railsim.world_render.scene.figures import Figure, SkinnedMesh

PEOPLE = MODS / "people"
PLATFORM = """devices: [(kind: Platform, edge: 0, s: 100.0, lateral_offset: 5.0,
    payload: "(length: 120.0, height: 0.76)")]"""
METRES_NORTH, METRES_EAST = 111_267, 68_678  # in a degree at 52° N


def corners(*points):
    """Metres east and north of the line's start, as RON."""
    places = (f"(lat: {52 + y / METRES_NORTH}, lon: {10 + x / METRES_EAST})" for x, y in points)
    return f"[{', '.join(places)}]"


def people_in(frame):
    return [draw for draw in frame.models if isinstance(draw.mesh, SkinnedMesh)]


def whereabouts(stage, seconds=0.0, height=250):
    """Seen from above: the poses, and everybody's metres right of, above and along the track."""
    camera = stage.camera(160, (0, height, 0), (0, 0, -1))
    draws = people_in(stage.frame(camera, NOON + timedelta(seconds=seconds)))
    poses = np.concatenate([draw.poses[:, 0] for draw in draws])
    track = stage.world.site.frames(0, 0.0)[0]
    return poses, (poses[:, :3, 3] + camera.position - track[:3, 3]) @ track[:3, :3] * (1, 1, -1)


def skinned(figure, sample):
    mesh = figure.mesh
    matrices = mesh.palette[sample][mesh.influences[:, :4].astype(int)]
    skin = (matrices * mesh.influences[:, 4:, None, None]).sum(axis=1)
    return np.einsum("nij,nj->ni", skin[:, :, :3], mesh.geometry.vertices[:, :3]) + skin[:, :, 3]


def test_a_platform_has_a_person_every_six_metres_of_whom_three_in_ten_walk():
    with staged(line(more=PLATFORM), [PEOPLE]) as stage:
        (_, now), (_, later) = whereabouts(stage), whereabouts(stage, 37.0)
    assert len(now) == 20
    assert now[:, 1] == pytest.approx(0.76, abs=0.03)
    assert ((now[:, 2] > 100) & (now[:, 2] < 220)).all()
    stays = np.linalg.norm(now[:, None] - later, axis=2).min(axis=1) < 1e-3
    assert -now[~stays, 0] == pytest.approx([3.8] * 6, abs=0.31)
    waiting = -now[stays & (now[:, 0] > -5), 0]  # The others sit in the shelter.
    assert waiting == pytest.approx([2.6] * 12, abs=0.3)


def test_people_follow_from_the_line_and_the_clock_alone():
    with staged(line(more=PLATFORM), [PEOPLE]) as one, staged(line(more=PLATFORM), [PEOPLE]) as two:
        whereabouts(one, 500.0)
        one.frame(one.camera(1900, (0, 2, 0), (0, 2, -9)))
        assert np.array_equal(whereabouts(one, 7.0)[0], whereabouts(two, 7.0)[0])


def test_a_walker_goes_up_and_down_a_path_facing_the_way_at_an_even_pace():
    path = f"walk_paths: [(points: {corners((20, 150), (20, 170))}, people: 1, width: 3.0)]"
    with staged(line(more=path), [PEOPLE]) as stage:
        poses, places = (
            np.concatenate(part)
            for part in zip(*(whereabouts(stage, t / 2) for t in range(100)), strict=True)
        )
    assert (places[:, 2].min(), places[:, 2].max()) == pytest.approx((150, 170), abs=0.1)
    assert np.abs(places[:, 0] - 20).max() < 1.5
    steps = np.diff(poses[:, :3, 3], axis=0)
    speeds = 2 * np.linalg.norm(steps, axis=1)
    assert 1.0 <= np.median(speeds) <= speeds.max() <= 1.601
    assert np.median(-(steps * poses[1:, :3, 2]).sum(axis=1) * 2) == pytest.approx(
        speeds.max(), 0.02
    )


def test_nobody_leaves_an_area_even_round_a_corner():
    outline = [(20, 140), (50, 140), (50, 145), (25, 145), (25, 175), (20, 175)]
    area = f"walk_areas: [(polygon: {corners(*outline)}, people: 30, walking_share: 0.4)]"
    with staged(line(more=area), [PEOPLE]) as stage:
        seen = [whereabouts(stage, 5.0 * moment)[1] for moment in range(30)]
    assert shapely.Polygon(outline).buffer(0.1).covers(shapely.multipoints(np.vstack(seen)[:, ::2]))
    standing = set.intersection(*({*map(tuple, places.round(3))} for places in seen))
    assert (len(seen[0]), len(standing)) == (30, 18)


def test_a_thousand_people_take_no_more_draws_than_a_dozen():
    def draws(count):
        square = corners((20, 150), (40, 150), (40, 170), (20, 170))
        with staged(line(more=f"walk_areas: [(polygon: {square}, people: {count})]")) as stage:
            found = people_in(stage.frame(stage.camera(160, (30, 120, 0), (30, 0, -1))))
        return len(found), sum(len(draw.poses) for draw in found), {draw.level for draw in found}

    assert (draws(12), draws(1000)) == ((12, 12, {2}), (12, 1000, {2}))


def test_places_too_small_for_anybody_stay_empty():
    spot = corners((20, 150))
    same = corners((9, 9), (9, 9), (9, 9))
    more = f"""walk_paths: [(points: []), (points: {spot}), (points: {same})],
        walk_areas: [(polygon: []), (polygon: {spot}), (polygon: {same})],
        {PLATFORM.replace("120.0", "1.0")}"""
    with staged(line(more=more), [PEOPLE]) as stage:
        assert len(whereabouts(stage)[1]) == 1


@pytest.mark.parametrize("cant", [0.0, 150.0])
def test_people_use_the_walkway_of_an_object_at_its_height_and_its_lean(write_mod, cant):
    nodes = [
        {"name": "wp_bridge_1", "translation": [10, 6, 0]},
        {"name": "wp_bridge_0", "translation": [-10, 6, 0], "extras": {"people": 7, "width": 1}},
    ]
    files = {"b.gltf": json.dumps({"asset": {"version": "2.0"}, "nodes": nodes})}
    folder = write_mod(files | {"objects/b.ron": '(name: "", model: "m/b.gltf")'})
    placed = 'objects: [(object: "m:b", edge: 0, s: 150.0, height: 1.0)]'
    with staged(line(f"{STRAIGHT}, cant: [(0.0, {cant})]", placed), [PEOPLE, folder]) as stage:
        places = whereabouts(stage)[1]
    assert places[:, 1:] == pytest.approx(np.tile([7, 150], (7, 1)), abs=0.25)
    assert 5 < np.ptp(places[:, 0]) <= 20


def test_two_seats_in_three_of_a_vehicle_are_taken(write_mod):
    seats = ", ".join(f"(pos: (0.7, 1.2, {z / 5}), yaw_deg: 180.0)" for z in range(-45, 45))
    coach = (BUILTIN_FOLDER / "vehicles" / "eaos.ron").read_text(encoding="utf-8")
    folder = write_mod({"vehicles/v.ron": coach.replace("lods:", f"seats: [{seats}], lods:")})
    with staged(line(), [PEOPLE, folder]) as stage:
        stage.simulation.add_train([stage.mods.vehicle("m:v")], TrackPosition(0, 170.0))
        poses, places = whereabouts(stage, height=40)
    assert len(places) == pytest.approx(60, abs=9)
    assert places[:, :2] == pytest.approx(np.tile([0.7, 1.2], (len(places), 1)), abs=0.03)
    assert poses[:, 2, 2] == pytest.approx(-1, abs=0.01)


def foreign_character(joint=1):
    """As other tools write one: embedded data, a scaled armature, a spline, and a rigid hat."""
    half = math.sqrt(0.5)
    arrays = [
        ("VEC3", np.float32([[0, 0, 0], [100, 0, 0], [0, 200, 0]])),
        ("VEC4", np.uint16([[0, 0, 0, 0], [0, 0, 0, 0], [joint, 0, 0, 0]])),
        ("VEC4", np.float32([[1, 0, 0, 0]] * 3)),
        ("MAT4", np.float32([np.eye(4).ravel(), [*np.eye(4).ravel()[:12], 0, -100, 0, 1]])),
        ("SCALAR", np.float32([0, 1])),
        (
            "VEC4",
            np.float32([[9] * 4, [0, 0, 0, 1], [9] * 4, [9] * 4, [0, 0, half, half], [9] * 4]),
        ),
    ]
    data = [base64.b64encode(values.tobytes()).decode() for _, values in arrays]
    attributes = {"POSITION": 0, "JOINTS_0": 1, "WEIGHTS_0": 2}
    clip = {"samplers": [{"input": 4, "output": 5, "interpolation": "CUBICSPLINE"}]}
    clip["channels"] = [{"sampler": 0, "target": {"node": 2, "path": "rotation"}}]
    document = {
        "asset": {"version": "2.0"},
        "nodes": [
            {"name": "Armature", "scale": [0.01] * 3, "children": [1, 3]},
            {"name": "root", "children": [2]},
            {"name": "spine", "translation": [0, 100, 0], "children": [4]},
            {"name": "char_LOD1", "mesh": 0, "skin": 0},
            {"name": "hat", "mesh": 1, "translation": [0, 50, 0]},
        ],
        "meshes": [{"primitives": [{"attributes": a}]} for a in (attributes, {"POSITION": 0})],
        "skins": [{"joints": [1, 2], "inverseBindMatrices": 3}],
        "animations": [clip | {"name": name} for name in ("walk", "walk_90", "stand2", "dance")],
        "buffers": [{"uri": f"data:;base64,{text}", "byteLength": 1} for text in data],
        "bufferViews": [{"buffer": n, "byteLength": a.nbytes} for n, (_, a) in enumerate(arrays)],
        "accessors": [
            {"bufferView": n, "type": kind, "count": len(values)}
            | {"componentType": 5123 if values.dtype == np.uint16 else 5126}
            for n, (kind, values) in enumerate(arrays)
        ],
    }
    files = {"assets/c.gltf": json.dumps(document)}
    return files | {"characters/c.ron": '(name: "C", model: "m/assets/c.gltf", roles: [Passenger])'}


def test_a_character_from_another_tool_is_posed_as_gltf_says(write_mod):
    figure = Figure(load_model(write_mod(foreign_character()) / "m/assets/c.gltf"))
    assert [clip.speed for clip in figure.walking] == [1.5, 0.9]
    assert (len(figure.standing), figure.sitting, figure.levels) == (1, [], [1, 1, 1, 1])
    clip = figure.standing[0]
    # The spine, 1 m up, has turned a quarter to the left: first the hat's corners, then the body's.
    expected = [[-0.5, 1, 0], [-0.5, 2, 0], [-2.5, 1, 0], [0, 0, 0], [1, 0, 0], [-1, 1, 0]]
    assert skinned(figure, clip.first + clip.steps) == pytest.approx(np.array(expected), abs=1e-5)


def test_a_broken_character_is_left_out_with_a_warning(write_mod):
    with staged(line(more=PLATFORM), [write_mod(foreign_character(joint=2))]) as stage:
        assert people_in(stage.frame(stage.camera(160, (0, 250, 0), (0, 0, -1)))) == []
        assert "`m:c` is left out: `char_LOD1` uses a joint" in stage.world.warnings[0]


def test_the_khronos_fox_walks_on_the_ground(reference_data):
    figure = Figure(load_model(reference_data / "gltf" / "Fox.glb"))
    (walk,) = figure.walking
    poses = np.array([skinned(figure, walk.first + step) for step in range(walk.steps)])
    assert np.abs(poses[:, :, 1].min(axis=1)).max() < 0.05 * poses[:, :, 1].max()
    assert np.ptp(poses[:, :, 2], axis=0).max() > 0.3 * poses[:, :, 1].max()


@pytest.mark.parametrize("key", ["people:f01_lena", "people:f06_mia", "people:m05_david"])
def test_a_shipped_character_has_its_height_and_walks_without_sliding(key):
    mods = load_mods([PEOPLE])
    figure = Figure(load_model(mods.asset(mods.characters[key].model)))
    standing = skinned(figure, figure.standing[0].first)[:, 1]
    height = mods.characters[key].height
    assert (standing.min(), standing.max()) == pytest.approx((0, height), abs=0.03)
    assert skinned(figure, figure.sitting[0].first)[:, 1].min() == pytest.approx(0, abs=0.02)
    (walk,) = figure.walking
    first, later = (skinned(figure, walk.first + step) for step in (5, 9))
    sole = (first[:, 1] < 0.01) & (later[:, 1] < 0.01)
    speed = (later - first)[sole, 2].mean() / (4 * walk.seconds / walk.steps)
    assert speed == pytest.approx(walk.speed, rel=0.05)


def test_the_shader_plays_the_clip(open_gl):
    with staged(line(more=PLATFORM), [PEOPLE]) as stage, closing(Display((160, 120))) as display:
        renderer = Renderer(display.device, SMALL)
        frame = stage.frame(stage.camera(160, (0, 250, 0), (0, 0, -1)))
        (draw, *_), frame.camera = people_in(frame), stage.camera(160, (0, 300, 0), (0, 300, -1))
        figure = next(each for each in stage.world._crowd._cast if each.mesh is draw.mesh)

        def top_row(*clips):
            pose = np.eye(4, dtype=np.float32)
            pose[:, 3], pose[3, 1:3] = (0, -1, -3, clips[2]), clips[:2]
            pictures = []
            for models in ([], [type(draw)(draw.mesh, pose[None, None], 0, casts_shadow=False)]):
                frame.models = models
                renderer.draw(frame, display.output, (160, 120))
                pictures.append(np.asarray(display.picture(), int))
            return np.flatnonzero((np.abs(pictures[0] - pictures[1]) > 30).any(axis=(1, 2)))[0]

        stands, sits = figure.standing[0].first, figure.sitting[0].first
        rows = [top_row(stands, sits, share) for share in (0.0, 0.5, 1.0)]
    # Sitting lowers the head by about 0.4 m, and a metre is 43 rows from 3 m away.
    assert (rows[2] - rows[0], rows[1] - rows[0]) == pytest.approx((17, 8), abs=4)
