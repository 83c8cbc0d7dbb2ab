import json
import math
import re
import threading
from contextlib import closing

import numpy as np
import pytest
import rasterio
from builder import Builder
from msgspec.structs import replace
from PIL import Image
from scipy import ndimage
from scipy.spatial import KDTree
from survey_office import (
    GREEN,
    RED,
    SAND,
    discs,
    metres,
    place,
    short_line,
    tiles_of,
    write_config,
)

from railsim import vision
from railsim.content import LineSpec, editing, load_spec, save_spec
from railsim.content.scenery import Building, BuildingDesign, Road, Water, Wood
from railsim.imagery import ImageryConfig, TileStore
from railsim.route_editor import main, placement
from railsim.route_editor.real_place.detection import Detection, DetectionOptions
from railsim.world_coords import to_utm

CROWNS = [(-40.0, 30.0), (-15.0, 45.0), (20.0, 28.0), (35.0, -33.0)]
BY_THE_TRACK, FAR_OFF = (0.0, 7.0), (0.0, 95.0)


def crowns(east, north):
    """On ploughed soil, and speckled, since a smooth green disc is a lawn."""
    colours = discs([*CROWNS, BY_THE_TRACK, FAR_OFF], 3.5, GREEN)(east, north)
    leaves = np.random.default_rng(0).uniform(0.7, 1.3, (*east.shape, 1))
    return np.where(colours == GREEN, colours * leaves, (85, 65, 45))


WOOD = tiles_of(crowns)
PARKED = [(-10 + 2.8 * bay, 40.0) for bay in range(5)]
DRIVING, CAR_HEADING = (30.0, 40.0), 20.0


@pytest.fixture(scope="module", autouse=True)
def each_picture_is_searched_once():
    """The detector takes most of a second for a window, and these tests share their windows."""
    load, seen = vision.load_detector, {}

    def load_remembering(model, folder):
        detector = load(model, folder)

        def detect(pixels):
            if (key := (model.id, hash(pixels.tobytes()))) not in seen:
                seen[key] = detector(pixels)
            return seen[key]

        return detect

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(vision, "load_detector", load_remembering)
        yield


@pytest.fixture
def file(tmp_path, speak):
    save_spec(tmp_path / "line.ron", short_line())
    return tmp_path / "line.ron"


@pytest.fixture
def start(file, open_gl, kept):
    def start(config):
        user = kept(Builder(file, "--imagery", config))
        user.press("V")
        user.look_at(0, 0, 250)
        return user

    return start


def run_dialog(user):
    user.click("real-start")
    user.shell.jobs.wait()
    user.frames(3)


def places_of(trees):
    return np.array(sorted(map(metres, trees)))


def test_a_run_plants_crowns_as_one_step_and_a_second_adds_nothing(file, start, serve, tmp_path):
    save_spec(file, short_line(size=204))
    user = start(write_config(tmp_path, serve(WOOD), enabled=False))
    user.menu("menu-file", "real-detect")
    run_dialog(user)
    assert user.shows("Left out near the track: 1")
    assert not user.line.trees
    user.click("real-commit")
    assert places_of(user.line.trees) == pytest.approx(np.array(CROWNS), abs=0.5)
    for tree in user.line.trees:
        crown = user.session.mods.objects[tree.object].footprint.length * tree.scale
        assert crown == pytest.approx(7.0, rel=0.25)

    user.menu("menu-file", "real-detect")
    run_dialog(user)
    assert user.shows("Already there: 4")
    user.press("Enter")
    user.press("Escape")
    assert len(user.line.trees) == 4
    user.press("Ctrl+Z")
    assert not user.document.is_modified


def test_a_drawn_ring_or_a_circle_bounds_the_search_and_a_stand_overrules(start, serve, tmp_path):
    user = start(write_config(tmp_path, serve(WOOD), enabled=False))
    user.take("imagery", 2)
    user.outline((-50, 20), (-5, 20), (-5, 60), (-50, 60))
    user.click("imagery.detect")
    user.choose("detect.stand", "nadelwald")
    run_dialog(user)
    user.click("real-commit")
    assert places_of(user.line.trees) == pytest.approx(np.array(CROWNS[:2]), abs=0.5)
    objects = user.session.mods.objects
    assert all("stand-nadelwald" in objects[tree.object].tags for tree in user.line.trees)

    user.press("1")
    user.drag(user.at(35, -40), user.at(55, -40))
    user.click("imagery.detect")
    user.choose("detect.area", "circle")
    run_dialog(user)
    user.click("real-commit")
    assert places_of(user.line.trees[2:]) == pytest.approx(np.array(CROWNS[3:]), abs=0.5)


def test_stop_ends_a_run_that_waits_for_a_server(start, serve, tmp_path):
    gate = threading.Event()
    server = serve(lambda request: gate.wait(120) and WOOD(request))
    user = start(write_config(tmp_path, server, enabled=False))
    user.menu("menu-file", "real-detect")
    user.click("real-start")
    user.click("real-stop")
    user.shell.jobs.wait()
    user.frames(2)
    assert "real-start" in user.names
    assert not user.document.is_modified
    gate.set()


def test_a_second_try_asks_again_for_what_a_server_failed_to_send(serve, tmp_path, speak):
    answers = [lambda request: b"<html>quota exceeded</html>"]
    server = serve(lambda request: answers[-1](request))
    config = load_spec(write_config(tmp_path, server), ImageryConfig)
    ring = tuple(place(*corner) for corner in ((10, 20), (30, 20), (20, 40)))
    with closing(TileStore(config, tmp_path)) as store:
        detection = Detection(
            short_line(), {}, config, store, vision.BUILT_IN, tmp_path, DetectionOptions(), ring
        )
        assert "quota exceeded" in detection.run(lambda share: None).problem
        answers.append(WOOD)
        second = detection.run(lambda share: None)
    assert (second.problem, second.found.total()) == ("", 1)


def test_a_model_without_its_file_says_how_to_get_it(start, serve, tmp_path):
    user = start(write_config(tmp_path, serve(WOOD), enabled=False))
    user.menu("menu-file", "real-detect")
    user.choose("detect.model", "dota-obb")
    assert user.shows(str(tmp_path / "models" / "yolov8n-obb.onnx"))
    assert user.shows("AGPL-3.0")
    user.press("Enter")
    assert "real-start" in user.names
    assert load_spec(tmp_path / "ai.ron", vision.AiConfig).models == vision.MODELS


def test_no_tree_is_planted_in_a_building_a_lake_or_a_wood(file, serve, tmp_path, capsys):
    def square(east, north, reach):
        ways = ((-reach, -reach), (reach, -reach), (reach, reach), (-reach, reach))
        return tuple(editing.rounded(place(east + x, north + y)) for x, y in ways)

    # Its front runs north-west to south-east, and ends just beyond the first crown.
    design = BuildingDesign(width=32, length=6)
    barn = Building(edge=0, s=70, lateral_offset=-20, yaw_deg=135, spec=design)
    lake = Water(polygon=square(3, 40, 30), holes=(square(*CROWNS[2], 5),))
    wood = Wood(polygon=square(*CROWNS[3], 9))
    save_spec(file, replace(short_line(size=100), buildings=(barn,), waters=(lake,), woods=(wood,)))
    config = write_config(tmp_path, serve(WOOD))
    assert main([str(file), "--imagery", str(config), "--detect-run"]) == 0
    assert "on water: 2\nAlready there: 1" in capsys.readouterr().out
    (on_the_island,) = load_spec(file, LineSpec).trees
    assert metres(on_the_island) == pytest.approx(CROWNS[2], abs=0.5)


def cars(east, north):
    turn, inside = np.exp(1j * math.radians(CAR_HEADING)), np.zeros(east.shape, bool)
    for x, y in (*PARKED, DRIVING):
        seen = (east - x + 1j * (north - y)) * turn
        inside |= (abs(seen.real) < 0.9) & (abs(seen.imag) < 2.4)
    return np.where(inside[..., None], RED, SAND)


def red_oblongs(pixels):
    """Stands in for a network. A uniform bar of length l has a variance of l² / 12."""
    labels, count = ndimage.label(pixels[..., 1] < 85)
    boxes, angles = np.zeros((count, 4)), np.zeros(count)
    for number in range(count):
        points = np.argwhere(labels == number + 1)[:, ::-1] + 0.5
        spreads, axes = np.linalg.eigh(np.cov(points.T))
        boxes[number] = *points.mean(axis=0), *np.sqrt(12 * spreads[::-1])
        angles[number] = math.atan2(axes[1, 1], axes[0, 1])
    return vision.Detections(boxes, angles, np.ones(count), np.full(count, 10))


def test_detect_run_parks_cars_as_they_stood_and_paves_under_them(
    file, serve, start, tmp_path, monkeypatch, capsys
):
    street = tuple(editing.rounded(place(east, 40)) for east in (20, 90))
    save_spec(file, replace(short_line(70.0, size=120), roads=(Road(points=street),)))
    file.write_text("// mine\n" + file.read_text("utf-8"), "utf-8")
    monkeypatch.setattr(vision, "load_detector", lambda model, folder: red_oblongs)
    # The imagery is 2 m out, which its offset puts right.
    server = serve(tiles_of(lambda east, north: cars(east + 2, north)))
    config = write_config(tmp_path, server, offset=(2.0, 0.0), enabled=False)
    words = [str(file), "--imagery", str(config), "--detect-run", "--model", "dota-obb"]
    assert main([*words, "--corridor", "60,0"]) == 0
    assert "Left out on a carriageway: 1" in capsys.readouterr().out
    written = file.read_bytes()
    assert written.startswith(b"// mine\n")
    assert main(words) == 0
    assert file.read_bytes() == written

    session = start(config).session
    poses = [placement.pose_beside(session, car) for car in session.line.objects]
    places = places_of(session.place_of(pose[:3, 3]) for pose in poses)
    assert places == pytest.approx(np.array(PARKED), abs=0.5)
    headings = [math.degrees(math.atan2(pose[0, 2], -pose[2, 2])) % 180 for pose in poses]
    assert headings == pytest.approx([CAR_HEADING] * 5, abs=3)
    (park,) = session.line.roads[1:]
    assert park.tags == ("parking",)
    assert np.mean([metres(end) for end in park.points], axis=0) == pytest.approx(PARKED[2], abs=1)


def test_the_cars_of_the_picture_replace_an_imported_car_park_s_own(
    file, serve, tmp_path, monkeypatch
):
    def aisle(north):
        ends = tuple(editing.rounded(place(east, north)) for east in (-20, 10))
        return Road(points=ends, width=17.0, tags=("parked-cars",))

    save_spec(file, replace(short_line(size=100), roads=(aisle(36), aisle(-30))))
    monkeypatch.setattr(vision, "load_detector", lambda model, folder: red_oblongs)
    config = write_config(tmp_path, serve(tiles_of(cars)))
    assert main([str(file), "--imagery", str(config), "--detect-run", "--model", "dota-obb"]) == 0
    line = load_spec(file, LineSpec)
    assert len(line.objects) == len([*PARKED, DRIVING])
    assert [road.tags for road in line.roads] == [("parking",), ("parked-cars",)]


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["--model", "dota"], "no model `dota`"),
        (["--model", "deepforest"], "is not installed"),
        (["--corridor", "0"], "nothing to search"),
        (["--offline"], "Photo has no imagery along the track"),
    ],
)
def test_detect_run_names_what_stops_it(file, serve, tmp_path, capsys, words, cause):
    server, before = serve(WOOD), file.read_bytes()
    config = write_config(tmp_path, server)
    assert main([str(file), "--detect-run", "--imagery", str(config), *words]) == 1
    assert cause in capsys.readouterr().err
    assert (file.read_bytes(), server.requests) == (before, [])


def test_an_added_orthophoto_grows_the_wood_that_it_shows(start, serve, tmp_path, reference_data):
    picture = reference_data / "aerial" / "2019_YELL_2_541000_4977000_image_crop.png"
    colours = np.asarray(Image.open(picture).convert("RGB"))
    corner = place(-60, 125)
    west, north = map(float, to_utm(corner.lat, corner.lon, 32))
    with rasterio.open(
        *(tmp_path / "wood.tif", "w", "GTiff", *colours.shape[1::-1], 3, "EPSG:25832"),
        transform=rasterio.Affine(0.1, 0, west, 0, -0.1, north),
        dtype="uint8",
    ) as photo:
        photo.write(colours.transpose(2, 0, 1))
    user = start(write_config(tmp_path, serve(WOOD), enabled=False))
    user.menu("real-menu", "real-add-photo")
    user.choose_file(tmp_path / "wood.tif")
    user.menu("menu-file", "real-detect")
    user.click("detect.corridor")
    user.press("Ctrl+A")
    user.type("140")
    run_dialog(user)
    user.click("real-commit")

    corners = re.findall(r"<[xy]m(?:in|ax)>(\d+)", picture.with_suffix(".xml").read_text())
    labelled = np.array(corners, float).reshape(-1, 2, 2).mean(axis=1) * (0.1, -0.1) + (west, north)
    planted = [to_utm(tree.lat, tree.lon, 32) for tree in user.line.trees]
    # By chance, a quarter of the trees would stand within 2 m of one of the 279 crowns.
    assert np.mean(KDTree(labelled).query(planted)[0] < 2) > 0.5
    assert 200 < len(planted) < 400


def test_fields_are_imported_from_the_register_as_one_step(start, serve, tmp_path):
    def parcel(number, north):
        corners = [place(east, north + up) for east, up in ((-90, 0), (90, 0), (90, 90), (-90, 90))]
        ring = [list(map(float, to_utm(at.lat, at.lon, 32))) for at in (*corners, corners[0])]
        return {
            "type": "Feature",
            "id": number,
            "properties": {"code": 411, "kulturart": "Silomais"},
            "geometry": {"type": "Polygon", "coordinates": [ring]},
        }

    reply = {"type": "FeatureCollection", "features": [parcel(1, 5), parcel(2, -150)]}
    user = start(write_config(tmp_path, serve(lambda _: json.dumps(reply).encode()), enabled=False))
    user.menu("menu-file", "real-fields")
    assert user.shows("TH")
    run_dialog(user)
    assert user.shows("GDI-Th")
    user.click("real-commit")
    assert [field.crop for field in user.line.fields] == ["maize", "maize"]
    nearest = min(abs(metres(at)[1]) for field in user.line.fields for at in field.polygon)
    assert nearest == pytest.approx(15, abs=0.1)
    user.press("Ctrl+Z")
    assert user.line == load_spec(user.document.path, LineSpec)
