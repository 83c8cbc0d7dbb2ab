"""Turns a glTF document into a `Model`."""

import io
import math
import warnings
from os import PathLike
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from railsim.content.gltf import document
from railsim.content.gltf.model import (
    Animation,
    Channel,
    Material,
    Model,
    Node,
    Primitive,
    Skin,
    Texture,
)
from railsim.content.gltf.storage import ModelError, Storage, pick
from railsim.schema import InputError

MAX_IMAGE_PIXELS = 16384
MAX_TRIANGLES = 10_000_000
_UNDERSTOOD_EXTENSIONS = {
    "KHR_materials_emissive_strength",
    "KHR_materials_unlit",
    "KHR_mesh_quantization",
    "KHR_texture_transform",
}
_TRIANGLES, _STRIP, _FAN = 4, 5, 6
_CLAMP_TO_EDGE = 33071


def load_model(path: str | PathLike[str], *, root: str | PathLike[str] | None = None) -> Model:
    """Read scene 0 of a `.gltf` or `.glb` file, or raise `InputError`.

    Side files must lie inside `root`, by default the model's own folder. Points and lines are
    left out; strips and fans become triangles; missing normals are made flat.
    """
    file = Path(path)
    try:
        return _Reader(Storage(file, file.parent if root is None else Path(root))).model()
    except ModelError as error:
        raise InputError(f"{file}: {error}") from None
    except OSError as error:
        raise InputError(f"{file}: a side file cannot be read: {error.strerror}") from None


class _Reader:
    def __init__(self, storage: Storage) -> None:
        self._storage = storage
        self._document = storage.document
        self._meshes: dict[int, tuple[Primitive, ...]] = {}
        self._textures: dict[int, Texture | None] = {}
        self._new_index: dict[int, int] = {}

    def model(self) -> Model:
        source = self._document
        if not source.asset.version.startswith("2"):
            raise ModelError(f"it is glTF {source.asset.version}; export it as glTF 2.0")
        if missing := sorted(set(source.extensions_required) - _UNDERSTOOD_EXTENSIONS):
            raise ModelError(f"it needs {', '.join(missing)}; export it without that")
        model = Model(
            self._nodes(),
            tuple(self._skin(skin) for skin in source.skins),
            tuple(self._animation(animation) for animation in source.animations),
            self._storage.misspelt,
        )
        if model.triangle_count > MAX_TRIANGLES:
            raise ModelError(f"it has more than {MAX_TRIANGLES:,} triangles")
        return model

    def _nodes(self) -> tuple[Node, ...]:
        source = self._document
        if source.scenes:
            roots = source.scenes[0].nodes
        else:
            children = {child for node in source.nodes for child in node.children}
            roots = tuple(index for index in range(len(source.nodes)) if index not in children)
        nodes: list[Node] = []
        pending: list[tuple[int, int | None]] = [(root, None) for root in reversed(roots)]
        while pending:
            index, parent = pending.pop()
            node = pick(source.nodes, index, "node")
            if index in self._new_index:
                raise ModelError(f"node {index} is its own ancestor, or has two parents")
            if node.skin is not None:
                pick(source.skins, node.skin, "skin")
            self._new_index[index] = len(nodes)
            pending.extend((child, len(nodes)) for child in reversed(node.children))
            primitives = () if node.mesh is None else self._mesh(node.mesh)
            extras = node.extras if isinstance(node.extras, dict) else {}
            nodes.append(Node(node.name, parent, _matrix(node), primitives, node.skin, extras))
        return tuple(nodes)

    def _mesh(self, index: int) -> tuple[Primitive, ...]:
        if index not in self._meshes:
            self._meshes[index] = tuple(
                self._primitive(primitive, index)
                for primitive in pick(self._document.meshes, index, "mesh").primitives
                if primitive.mode >= _TRIANGLES and "POSITION" in primitive.attributes
            )
        return self._meshes[index]

    def _primitive(self, source: document.Primitive, mesh: int) -> Primitive:
        storage, attributes = self._storage, source.attributes
        positions = storage.floats(attributes["POSITION"], 3)
        if source.indices is None:
            order = np.arange(len(positions), dtype=np.uint32)
        else:
            order = storage.integers(source.indices, 1)[:, 0]
        if order.size and order.max() >= len(positions):
            raise ModelError(f"mesh {mesh} uses vertex {order.max()} of {len(positions)}")
        triangles = _triangles(order, source.mode)
        # Flat normals need a vertex of its own for every corner.
        corners = slice(None) if "NORMAL" in attributes else triangles.ravel()

        def attribute(name: str, *widths: int) -> NDArray[np.float32] | None:
            if name not in attributes:
                return None
            values = storage.floats(attributes[name], *widths)
            if len(values) != len(positions):
                raise ModelError(f"{name} and POSITION of mesh {mesh} differ in length")
            return values[corners]

        normals = attribute("NORMAL", 3)
        if normals is None:
            storage.reserve(triangles.size * 24)
            normals = _flat_normals(positions[triangles])
            triangles = np.arange(triangles.size, dtype=np.uint32).reshape(-1, 3)
        material = document.Material()
        if source.material is not None:
            material = pick(self._document.materials, source.material, "material")
        use = material.pbr_metallic_roughness.base_color_texture or material.emissive_texture
        uvs = attribute(f"TEXCOORD_{use.tex_coord if use else 0}", 2)
        if uvs is not None and use and use.extensions.transform:
            uvs = _transformed(uvs, use.extensions.transform)
        colors = attribute("COLOR_0", 3, 4)
        if colors is not None and colors.shape[1] == 3:
            colors = np.pad(colors, ((0, 0), (0, 1)), constant_values=1.0)
        joints = attribute("JOINTS_0", 4)
        return Primitive(
            positions[corners],
            normals,
            triangles,
            self._material(material),
            uvs,
            colors,
            None if joints is None else joints.astype(np.uint32),
            attribute("WEIGHTS_0", 4),
        )

    def _material(self, source: document.Material) -> Material:
        pbr = source.pbr_metallic_roughness
        red, green, blue = source.emissive_factor
        strength = source.extensions.strength.emissive_strength
        return Material(
            name=source.name,
            base_color=pbr.base_color_factor,
            metallic=pbr.metallic_factor,
            roughness=pbr.roughness_factor,
            emissive=(red * strength, green * strength, blue * strength),
            base_color_texture=self._texture(pbr.base_color_texture),
            metallic_roughness_texture=self._texture(pbr.metallic_roughness_texture),
            normal_texture=self._texture(source.normal_texture),
            emissive_texture=self._texture(source.emissive_texture),
            alpha_mode=source.alpha_mode,
            alpha_cutoff=source.alpha_cutoff,
            double_sided=source.double_sided,
        )

    def _texture(self, use: document.TextureUse | None) -> Texture | None:
        if use is None:
            return None
        if use.index not in self._textures:
            source = pick(self._document.textures, use.index, "texture")
            sampler = document.Sampler()
            if source.sampler is not None:
                sampler = pick(self._document.samplers, source.sampler, "sampler")
            repeat = (sampler.wrap_s != _CLAMP_TO_EDGE, sampler.wrap_t != _CLAMP_TO_EDGE)
            self._textures[use.index] = (
                None if source.source is None else Texture(self._image(source.source), repeat)
            )
        return self._textures[use.index]

    def _image(self, index: int) -> bytes:
        image = pick(self._document.images, index, "image")
        if image.buffer_view is not None:
            data = bytes(self._storage.view(image.buffer_view))
        elif image.uri is not None:
            data = self._storage.fetch(image.uri)
        else:
            raise ModelError(f"image {index} has no content")
        self._storage.reserve(len(data))
        too_large = ModelError(
            f"image {index} is too large; an edge may have {MAX_IMAGE_PIXELS} px"
        )
        try:
            with warnings.catch_warnings(action="ignore", category=Image.DecompressionBombWarning):
                size = Image.open(io.BytesIO(data), formats=("PNG", "JPEG", "WEBP")).size
        except Image.DecompressionBombError:
            raise too_large from None
        except (OSError, ValueError):
            raise ModelError(f"image {index} is not a PNG, JPEG or WebP picture") from None
        if max(size) > MAX_IMAGE_PIXELS:
            raise too_large
        return data

    def _skin(self, source: document.Skin) -> Skin:
        if any(joint not in self._new_index for joint in source.joints):
            raise ModelError("a skin uses a joint that is not in the scene")
        matrices = np.tile(np.eye(4, dtype=np.float32), (len(source.joints), 1, 1))
        if source.inverse_bind_matrices is not None:
            columns = self._storage.floats(source.inverse_bind_matrices, 16)
            if len(columns) < len(source.joints):
                raise ModelError("a skin has fewer bind matrices than joints")
            matrices = columns.reshape(-1, 4, 4).transpose(0, 2, 1)
        return Skin(tuple(self._new_index[joint] for joint in source.joints), matrices)

    def _animation(self, source: document.Animation) -> Animation:
        channels = []
        for channel in source.channels:
            node, path = channel.target.node, channel.target.path
            if node in self._new_index and path in ("translation", "rotation", "scale"):
                sampler = pick(source.samplers, channel.sampler, "animation sampler")
                times = self._storage.floats(sampler.input, 1)[:, 0]
                values = self._storage.floats(sampler.output, 4 if path == "rotation" else 3)
                channels.append(
                    Channel(self._new_index[node], path, sampler.interpolation, times, values)
                )
        return Animation(source.name, tuple(channels))


def _matrix(node: document.Node) -> NDArray[np.float64]:
    if node.matrix is not None:
        return np.array(node.matrix).reshape(4, 4).T
    length = math.hypot(*node.rotation)
    x, y, z, w = (part / length for part in node.rotation) if length else (0.0, 0.0, 0.0, 1.0)
    cross = np.array([[0, -z, y], [z, 0, -x], [-y, x, 0]])
    matrix = np.eye(4)
    matrix[:3, :3] = (np.eye(3) + 2 * w * cross + 2 * cross @ cross) * node.scale
    matrix[:3, 3] = node.translation
    return matrix


def _triangles(order: NDArray[np.uint32], mode: int) -> NDArray[np.uint32]:
    if mode == _TRIANGLES or len(order) < 3:
        return order[: len(order) // 3 * 3].reshape(-1, 3)
    triangles = np.stack([order[:-2], order[1:-1], order[2:]], axis=1)
    if mode == _FAN:
        triangles[:, 0] = order[0]
    elif mode == _STRIP:
        triangles[1::2] = triangles[1::2, ::-1].copy()
    return triangles


def _flat_normals(corners: NDArray[np.float32]) -> NDArray[np.float32]:
    points = corners.astype(np.float64)
    normals = np.cross(points[:, 1] - points[:, 0], points[:, 2] - points[:, 0])
    normals /= np.maximum(np.linalg.norm(normals, axis=1, keepdims=True), 1e-20)
    return np.repeat(normals, 3, axis=0).astype(np.float32)


def _transformed(
    uvs: NDArray[np.float32], transform: document.TextureTransform
) -> NDArray[np.float32]:
    cosine, sine = math.cos(transform.rotation), math.sin(transform.rotation)
    rotation = np.array([[cosine, -sine], [sine, cosine]])
    return np.asarray((uvs * transform.scale) @ rotation + transform.offset, np.float32)
