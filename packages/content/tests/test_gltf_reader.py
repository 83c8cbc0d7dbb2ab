import base64
import contextlib
import io
import json
import random
import struct

import numpy as np
import pytest
from PIL import Image

from railsim.content.gltf import load_model
from railsim.schema import InputError

CORNERS = struct.pack("<12f", 0, 0, 0, 1, 0, 0, 0, 1, 0, 1, 1, 0)


def embedded(data):
    return "data:application/octet-stream;base64," + base64.b64encode(data).decode()


def square(**changes):
    return {
        "asset": {"version": "2.0"},
        "scenes": [{"nodes": [1]}],
        "nodes": [
            {"name": "Tür", "mesh": 0, "translation": [1, 0, 0], "extras": {"width": 2}},
            {"name": "body", "children": [0], "rotation": [0, 0.5**0.5, 0, 0.5**0.5]},
        ],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}, "mode": 5}]}],
        "accessors": [{"bufferView": 0, "componentType": 5126, "count": 4, "type": "VEC3"}],
        "bufferViews": [{"buffer": 0, "byteLength": 48}],
        "buffers": [{"byteLength": 48, "uri": embedded(CORNERS)}],
    } | changes


def textured(data):
    return {
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}, "material": 0}]}],
        "materials": [{"pbrMetallicRoughness": {"baseColorTexture": {"index": 0}}}],
        "textures": [{"source": 0}],
        "images": [{"uri": embedded(data)}],
    }


def picture(width):
    file = io.BytesIO()
    Image.new("L", (width, 1)).save(file, "PNG")
    return file.getvalue()


def saved(folder, document, encoding="utf-8"):
    path = folder / "model.gltf"
    path.write_text(json.dumps(document, ensure_ascii=False), encoding=encoding)
    return path


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_parents_come_first_and_carry_their_children(tmp_path, encoding):
    model = load_model(saved(tmp_path, square(), encoding))
    assert [node.name for node in model.nodes] == ["body", "Tür"]
    assert model.nodes[1].extras == {"width": 2}
    # A quarter turn about +Y takes +X to -Z.
    assert model.rest_matrix(model.find("Tür"))[:3, 3] == pytest.approx([0, 0, -1])


def test_a_strip_without_normals_becomes_triangles_that_face_one_way(tmp_path):
    (primitive,) = load_model(saved(tmp_path, square())).nodes[1].primitives
    assert primitive.normals.tolist() == [[0, 0, 1]] * 6


def test_a_side_file_is_found_in_windows_spelling(tmp_path):
    (tmp_path / "data").mkdir()
    (tmp_path / "data" / "my shape.bin").write_bytes(CORNERS)
    document = square(buffers=[{"byteLength": 48, "uri": "Data\\My%20Shape.BIN"}])
    assert load_model(saved(tmp_path, document)).triangle_count == 2


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"asset": {"version": "1.0"}}, "export it as glTF 2.0"),
        ({"extensionsRequired": ["KHR_draco_mesh_compression"]}, "needs KHR_draco"),
        ({"nodes": [{}, {"children": [1]}]}, "its own ancestor"),
        ({"nodes": [{}, {"mesh": 7}]}, "mesh 7, but has only 1"),
        ({"nodes": [{}, {"mesh": -1}]}, r"nodes\[1\].mesh"),
        ({"bufferViews": [{"buffer": 0, "byteLength": 40}]}, "past the end"),
        ({"buffers": [{"byteLength": 48, "uri": embedded(CORNERS[:9])}]}, "cut short"),
        ({"buffers": [{"byteLength": 48, "uri": embedded(b"\xff" * 48)}]}, "not a finite"),
        ({"buffers": [{"byteLength": 48, "uri": "lost.bin"}]}, "'lost.bin' cannot be read"),
        ({"buffers": [{"byteLength": 48, "uri": "../other.bin"}]}, "lies outside"),
        ({"buffers": [{"byteLength": 48, "uri": "C:/shape.bin"}]}, "give a relative path"),
        ({"accessors": [{"componentType": 5126, "count": 10**12, "type": "VEC3"}]}, "512 MB"),
        (textured(b"not a picture"), "image 0 is not a PNG"),
        (textured(picture(16385)), "image 0 is too large"),
    ],
)
def test_a_broken_model_is_refused_with_its_name_and_the_cause(tmp_path, changes, cause):
    with pytest.raises(InputError, match=rf"model\.gltf: .*{cause}"):
        load_model(saved(tmp_path, square(**changes)))


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "not a glTF"),
        (b"version https://git-lfs.github.com/spec/v1\n", "git lfs pull"),
        (b"glTF" + struct.pack("<II", 2, 9000) + bytes(20), "cut short"),
        (b'{"x":' + b"[" * 100_000, "not a glTF"),
    ],
    ids=["empty", "pointer", "truncated", "brackets"],
)
def test_a_file_that_is_no_model_is_refused(tmp_path, content, cause):
    (tmp_path / "model.glb").write_bytes(content)
    with pytest.raises(InputError, match=cause):
        load_model(tmp_path / "model.glb")


@pytest.mark.parametrize(
    ("name", "triangles"),
    [
        ("Box/Box.gltf", 12),
        ("BoxInterleaved.glb", 12),
        ("BoxAnimated.glb", 254),
        ("TriangleWithoutIndices.gltf", 1),
        ("SimpleSparseAccessor.gltf", 12),
        ("MeshPrimitiveModes.gltf", 16),
        ("TextureTransformTest/TextureTransformTest.gltf", 18),
        ("AlphaBlendModeTest.glb", 61),
        ("NegativeScaleTest.glb", 3884),
        ("OrientationTest.glb", 524),
        ("SimpleSkin/SimpleSkin.gltf", 8),
        ("Fox.glb", 576),
        ("Unicode❤♻Test/Unicode❤♻Test.gltf", 2),
    ],
)
def test_the_khronos_samples_load_whole(reference_data, name, triangles):
    model = load_model(reference_data / "gltf" / name)
    primitives = {primitive for node in model.nodes for primitive in node.primitives}
    assert sum(len(primitive.triangles) for primitive in primitives) == triangles


def test_sparse_interleaved_and_skinned_data_arrive(reference_data):
    def positions(name):
        nodes = load_model(reference_data / "gltf" / name).nodes
        return next(node for node in nodes if node.primitives).primitives[0].positions

    assert positions("SimpleSparseAccessor.gltf")[:, 1].max() == 4
    assert (np.abs(positions("BoxInterleaved.glb")) == 0.5).all()
    fox = load_model(reference_data / "gltf" / "Fox.glb")
    assert [animation.name for animation in fox.animations] == ["Survey", "Walk", "Run"]
    assert len(fox.skins[0].joints) == 24


def test_damaged_digits_never_cause_anything_but_a_refusal(tmp_path):
    text = json.dumps(square())
    digits = [index for index, character in enumerate(text) if character.isdigit()]
    chance, loaded = random.Random(1), 0
    for _ in range(300):
        index = chance.choice(digits)
        replacement = chance.choice(["0", "3", "99", "-1", "1e400", "9" * 30, "null"])
        (tmp_path / "model.gltf").write_text(text[:index] + replacement + text[index + 1 :])
        with contextlib.suppress(InputError):
            loaded += bool(load_model(tmp_path / "model.gltf").nodes)
    assert 0 < loaded < 300
