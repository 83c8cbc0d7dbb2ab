"""The models here are real ONNX files, which find red patches with one convolution."""

import math
from collections import Counter
from functools import partial

import numpy as np
import onnx
import pytest
import shapely
from msgspec.structs import replace
from onnx import helper, numpy_helper

from railsim.content import dumps, loads
from railsim.schema import InputError
from railsim.vision import (
    BUILT_IN,
    MODELS,
    AiConfig,
    Boxes,
    Candidate,
    ChannelOrder,
    Find,
    FindKind,
    Layout,
    ModelClass,
    ModelInput,
    ModelSpec,
    NotInstalledError,
    Oriented,
    Retina,
    Sieve,
    car_parks,
    choose_object,
    choose_tree,
    load_detector,
    plant_stand,
    survey,
)
from railsim.vision.crowns import looks_coniferous
from railsim.vision.heads import anchors
from railsim.vision.runtime import load_network

SIDE, SAMPLE, RED = 128, 0.25, (255, 0, 0)
CLASSES = ModelClass(name="roof"), ModelClass(name="car", place="car", size=(4.4, 1.8))
BOXES = Boxes(confidence=0.5, iou=0.45)
AREA = shapely.box(1000, 2000, 1090, 2060)
# Windows overlap by half, so each of these is seen up to four times.
CARS = [(1011.0, 2013.0), (1047.0, 2049.0), (1065.0, 2017.0)]


def save_model(path, nodes, constants, outputs, shape=(1, 3, SIDE, SIDE)):
    def tensor(name, shape=None):
        return helper.make_tensor_value_info(name, onnx.TensorProto.FLOAT, shape)

    weights = [numpy_helper.from_array(value, name) for name, value in constants.items()]
    graph = helper.make_graph(nodes, "g", [tensor("images", shape)], map(tensor, outputs), weights)
    onnx.save(
        helper.make_model(graph, opset_imports=[helper.make_opsetid("", 13)], ir_version=8), path
    )


def redness(source="images"):
    """Of each cell of 8 × 8 pixels, as `red` of shape [1, 1, 256]."""
    first_channel = np.zeros((1, 3, 8, 8), np.float32)
    first_channel[:, 0] = 1 / 64
    nodes = [
        helper.make_node("Conv", [source, "first"], ["cells"], kernel_shape=[8, 8], strides=[8, 8]),
        helper.make_node("Reshape", ["cells", "row"], ["red"]),
    ]
    return nodes, {"first": first_channel, "row": np.array([1, 1, -1])}


def yolo(path, *, angle=None, transposed=False, channels_last=False):
    """Each cell proposes a box of 18 × 7 pixels about its middle, scored by its redness."""
    nodes, constants = redness("planes" if channels_last else "images")
    if channels_last:
        nodes.insert(0, helper.make_node("Transpose", ["images"], ["planes"], perm=[0, 3, 1, 2]))
    y, x = (np.mgrid[:16, :16].reshape(2, -1) + 0.5) * 8
    constants["boxes"] = np.float32([[x, y, x * 0 + 18, x * 0 + 7, x * 0]])
    parts = ["boxes", "red"]
    if angle is not None:
        constants["angles"] = np.full((1, 1, 256), angle, np.float32)
        parts.append("angles")
    nodes.append(helper.make_node("Concat", parts, ["table"], axis=1))
    order = [0, 2, 1] if transposed else [0, 1, 2]
    nodes.append(helper.make_node("Transpose", ["table"], ["output0"], perm=order))
    save_model(
        path,
        nodes,
        constants,
        ["output0"],
        (1, SIDE, SIDE, 3) if channels_last else (1, 3, SIDE, SIDE),
    )


def retina(path):
    """The fourth anchor of each cell of the finest level, 32 × 32 at its corner, scores."""
    nodes, constants = redness()
    count = 9 * (16**2 + 8**2 + 4**2 + 2**2 + 1)
    spread = np.zeros((256, count, 2), np.float32)
    spread[np.arange(256), 9 * np.arange(256) + 3, 1] = 20
    offsets = np.float32([4 / 32, 4 / 32, math.log(18 / 32), math.log(7 / 32)])
    constants |= {
        "spread": spread.reshape(256, -1),
        "bias": np.float32([-10]),
        "rows": np.array([1, count, 2]),
        "fixed": np.tile(offsets, (1, count, 1)),
        "none": np.zeros((2, 4), np.float32),
    }
    nodes += [
        helper.make_node("MatMul", ["red", "spread"], ["raised"]),
        helper.make_node("Add", ["raised", "bias"], ["flat"]),
        helper.make_node("Reshape", ["flat", "rows"], ["logits"]),
        helper.make_node("MatMul", ["logits", "none"], ["zeros"]),
        helper.make_node("Add", ["zeros", "fixed"], ["offsets"]),
    ]
    save_model(path, nodes, constants, ["offsets", "logits"])


def model_with(head, **given):
    given = ModelInput(width=SIDE, height=SIDE, **given)
    return ModelSpec(
        id="m", name="M", file="m.onnx", input=given, head=head, classes=CLASSES,
        ground_sample=SAMPLE, overlap=0.5,
    )  # fmt: skip


def painted(paint):
    def pixels(window):
        rows, columns = np.mgrid[: window.height, : window.width] + 0.5
        colours = paint(window.west + columns * window.sample, window.north - rows * window.sample)
        return np.dstack([colours, np.full(rows.shape, 255)]).astype(np.uint8)

    return pixels


def squares(colour):
    def paint(east, north):
        is_car = sum((abs(east - x) < 1) & (abs(north - y) < 1) for x, y in CARS)
        return is_car[..., None] * colour

    return painted(paint)


UNUSUAL = {
    "layout": Layout.Nhwc,
    "order": ChannelOrder.Bgr,
    "scale": 1.0,
    "mean": (20.0, 0.0, 0.0),
    "std": (80.0, 1.0, 1.0),
}


@pytest.mark.parametrize(
    ("build", "model", "colour", "heading_deg"),
    [
        (yolo, model_with(BOXES), RED, 90),
        (
            partial(yolo, transposed=True, channels_last=True),
            model_with(BOXES, **UNUSUAL),
            (0, 0, 100),
            90,
        ),
        # 30° from east towards south.
        (
            partial(yolo, angle=math.pi / 6),
            model_with(Oriented(confidence=0.5, iou=0.45)),
            RED,
            120,
        ),
        (retina, model_with(Retina(confidence=0.5, iou=0.1)), RED, 90),
    ],
    ids=["boxes", "boxes in other layouts", "oriented", "retina"],
)
def test_each_head_puts_what_tract_finds_on_the_ground_once(
    tmp_path, build, model, colour, heading_deg
):
    build(tmp_path / "m.onnx")
    finds = sorted(survey(AREA, model, load_detector(model, tmp_path), squares(colour)).finds)
    assert np.array([find[:2] for find in finds]) == pytest.approx(np.array(CARS), abs=0.01)
    for find in finds:
        assert find[2:5] == pytest.approx((4.5, 1.75, heading_deg), abs=0.01)
        assert (find.name, find.tag) == ("car", "car")


def test_retina_s_anchors_are_torchvision_s():
    grid = anchors(768, 768)
    assert len(grid) == 110_484
    # Sizes 32, 40 and 50 at the aspects 1/2, 1 and 2, and then the next column.
    assert grid[[0, 1, 2, 3, 8, 9]].tolist() == [
        [0, 0, 46, 22],
        [0, 0, 56, 28],
        [0, 0, 70, 36],
        [0, 0, 32, 32],
        [0, 0, 36, 70],
        [8, 0, 46, 22],
    ]
    assert grid[-1].tolist() == [640, 640, 574, 1148]


def test_a_find_of_the_wrong_size_or_under_its_class_s_confidence_is_dropped(tmp_path):
    yolo(tmp_path / "m.onnx")

    def count(**changes):
        model = replace(model_with(BOXES), classes=(CLASSES[0], replace(CLASSES[1], **changes)))
        return len(survey(AREA, model, load_detector(model, tmp_path), squares((200, 0, 0))).finds)

    assert count() == 3
    assert count(size=(12.0, 2.6)) == count(span=(1.0, 4.0)) == count(confidence=0.9) == 0


def test_windows_without_imagery_are_skipped_and_counted():
    result = survey(AREA, BUILT_IN, None, lambda _: np.zeros((512, 512, 4), np.uint8))
    assert result.blank == result.windows > 0


def test_a_model_that_does_not_fit_its_entry_says_how(tmp_path):
    model, black = model_with(BOXES), np.zeros((SIDE, SIDE, 3), np.uint8)
    (tmp_path / "m.onnx").write_text("version 1 of a pointer to a large file\n")
    with pytest.raises(InputError, match=r"m\.onnx: this is no ONNX model"):
        load_detector(model, tmp_path)
    yolo(tmp_path / "m.onnx")
    with pytest.raises(InputError, match=r"takes \[1, 3, 128, 128\]"):
        load_detector(replace(model, input=ModelInput(width=64, height=64)), tmp_path)
    with pytest.raises(InputError, match="with 4 classes one side must be 8"):
        load_detector(replace(model, classes=CLASSES * 2), tmp_path)(black)
    with pytest.raises(InputError, match=r"need \[1, 3069, 2\]"):
        load_detector(replace(model, head=Retina(confidence=0.5, iou=0.1)), tmp_path)(black)


def resizing(path, sizes, **attributes):
    """As PyTorch writes it, with two inputs left empty."""
    node = helper.make_node("Resize", ["images", "", "", "sizes"], ["large"], **attributes)
    save_model(path, [node], {"sizes": np.array(sizes)}, ["large"], ("batch", 3, 4, 5))
    return load_network(path, (1, 3, 4, 5))


def test_a_model_may_upsample_as_feature_pyramids_do(tmp_path):
    nearest = {"coordinate_transformation_mode": "asymmetric", "nearest_mode": "floor"}
    small = np.arange(60, dtype=np.float32).reshape(1, 3, 4, 5)
    (large,) = resizing(tmp_path / "m.onnx", [1, 3, 8, 15], **nearest)(small)
    assert np.array_equal(large, small.repeat(2, axis=2).repeat(3, axis=3))


def test_a_model_that_aborts_tract_gives_a_message(tmp_path):
    with pytest.raises(InputError, match=r"m\.onnx: tract cannot load it: .*`resize`"):
        resizing(tmp_path / "m.onnx", [1, 3, 7, 7], mode="linear")


def test_a_photograph_is_searched_up_to_its_edge(tmp_path):
    yolo(tmp_path / "m.onnx")
    model, paint = model_with(BOXES), squares((200, 0, 0))

    def strip(window):
        easts = window.west + window.sample * np.arange(window.width)
        return paint(window) * (abs(easts - CARS[1][0]) < 4)[:, None].astype(np.uint8)

    result = survey(AREA, model, load_detector(model, tmp_path), strip)
    assert [(one.east, one.north) for one in result.finds] == [pytest.approx(CARS[1], abs=0.5)]


def test_published_models_are_not_installed_and_say_how_to_get_them(tmp_path):
    config = loads(dumps(AiConfig(active="deepforest", models=MODELS), complete=True), AiConfig)
    with pytest.raises(NotInstalledError, match=r"deepforest-tree\.onnx\. MIT.*pip install"):
        load_detector(config.model, tmp_path)
    assert [one.place for one in config.choices[1].classes][8:12] == ["", "lorry", "car", ""]
    assert AiConfig(active="", models=()).model == BUILT_IN


def test_the_built_in_detector_finds_crowns_with_their_sizes_and_leaves_a_meadow_alone(tmp_path):
    crowns = [(1015, 2015, 4.0), (1040, 2040, 8.0), (1020, 2045, 12.0), (1078, 2030, 6.0)]
    crowns.sort(key=lambda crown: crown[2])
    chance = np.random.default_rng(1)

    def paint(east, north):
        colours = np.where((east > 1062)[..., None], (135, 175, 100), (190, 175, 160))
        for x, y, diameter in crowns:
            colours[np.hypot(east - x + 1, north - y - 1) < diameter / 2] = 30, 35, 50
            is_crown = np.hypot(east - x, north - y) < diameter / 2
            colours[is_crown] = chance.uniform(0.6, 1.4, (is_crown.sum(), 1)) * (100, 130, 70)
        return colours

    finds = survey(AREA, BUILT_IN, load_detector(BUILT_IN, tmp_path), painted(paint)).finds
    for find, (x, y, diameter) in zip(
        sorted(finds, key=lambda one: one.length), crowns, strict=True
    ):
        assert math.dist(find[:2], (x, y)) < 1
        # It allows for a rim in the shade, and knows sizes in steps of a fifth.
        assert diameter <= find.length <= diameter + 2


def test_only_a_crown_that_is_both_bluish_and_hard_shadowed_is_a_conifer():
    def crown(colour, shade):
        pixels = np.full((40, 40, 3), colour, float)
        pixels[:, :20] *= shade
        return looks_coniferous(pixels.astype(np.uint8), 20, 20, 40)

    needles, leaves = (60, 90, 70), (130, 150, 60)
    assert [crown(needles, 0.4), crown(needles, 0.9), crown(leaves, 0.4)] == [True, False, False]


def find_at(east, north, length=4.5, kind=FindKind.Object, heading_deg=0.0):
    return Find(east, north, length, 1.8, heading_deg, 1.0, "", "", kind)


def test_nothing_goes_by_the_track_on_a_carriageway_or_where_it_stands_already():
    sieve = Sieve(
        tracks=[shapely.LineString([(0, 0), (100, 0)])],
        roads=[(shapely.LineString([(0, 50), (100, 50)]), 6.0)],
        trees=[(10, 80)],
        objects=[(20, 80)],
        bays=[shapely.box(15, 75, 30, 85)],
        occupied=[shapely.box(60, 70, 70, 90)],
    )
    tree = {"kind": FindKind.Tree}
    # The second is at the kerb, the third in the next bay, and the last parked under a tree.
    kept = [
        find_at(5, 9),
        find_at(5, 53.2),
        find_at(22.4, 80),
        find_at(13.5, 80, **tree),
        find_at(10, 80),
    ]
    gone = [find_at(5, 8.5), find_at(5, 52.8, **tree), find_at(20.3, 80), find_at(12, 80, **tree)]
    gone += [find_at(28, 80, **tree), find_at(65, 80)]
    dropped = Counter()
    assert sieve.sift(kept + gone, dropped) == kept
    assert dropped == {"track": 1, "road": 2, "occupied": 1, "present": 2}
    assert Sieve().sift([], dropped) == []


def test_nothing_longer_than_the_space_is_parked_in_it_and_a_row_is_varied():
    cars = [Candidate("small", 3.6), Candidate("estate", 4.8), Candidate("van", 6.3)]
    row = [choose_object(find_at(2.5 * bay, 0, 5.0), cars) for bay in range(20)]
    assert set(row) == {"small", "estate"}
    assert row == [choose_object(find_at(2.5 * bay, 0, 5.0), cars[::-1]) for bay in range(20)]
    assert choose_object(find_at(0, 0, 3.0), cars) is None


def test_a_tree_is_grown_to_its_crown_and_a_stand_keeps_its_own_sizes():
    trees = [Candidate("young", 5.0), Candidate("grown", 10.0), Candidate("old", 20.0)]
    assert choose_tree(find_at(0, 0, 12.0), trees) == ("grown", pytest.approx(1.2))
    assert choose_tree(find_at(0, 0, 2.5), trees) == ("young", pytest.approx(2 / 3))
    stand = [plant_stand(find_at(5 * place, 0, 3.0), trees) for place in range(30)]
    assert {name for name, _ in stand} == {"young", "grown", "old"}
    assert all(2 / 3 <= scale <= 4 / 3 for _, scale in stand)


def test_rows_of_cars_are_paved_along_the_rows_and_stray_cars_are_not():
    along, across = np.exp(1j * math.radians(30)) * np.array([1, 1j])
    places = [2.5 * bay * along + 11 * row * across for bay in range(12) for row in range(2)]
    cars = [find_at(place.real, place.imag, heading_deg=150) for place in places]
    (park,) = car_parks([*cars, find_at(200, 0), find_at(203, 0)])
    course = complex(*park.end) - complex(*park.start)
    assert (park.cars, math.degrees(np.angle(course))) == (24, pytest.approx(30))
    assert (abs(course), park.width) == pytest.approx((27.5 + 1.8 + 1.2, 11 + 4.5 + 1.2))
