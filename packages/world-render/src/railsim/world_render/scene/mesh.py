"""Vertices in the form that the shaders take."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from railsim.content.gltf import Primitive, Texture
from railsim.world_coords import Floats
from railsim.world_render.modelling.shape import Shape, unit

# Columns of a mesh's vertices. A surface is metallic, roughness and alpha cutoff.
POSITION, NORMAL, UV = slice(0, 3), slice(3, 6), slice(6, 8)
COLOUR, SURFACE, EMISSIVE, SLOT = slice(8, 12), slice(12, 15), slice(15, 18), 18


@dataclass(frozen=True, eq=False)
class Geometry:
    vertices: NDArray[np.float32]
    triangles: NDArray[np.uint32]

    @classmethod
    def join(cls, parts: Iterable["Geometry"]) -> "Geometry":
        vertices, triangles, count = [], [], 0
        for part in parts:
            vertices.append(part.vertices)
            triangles.append(part.triangles + count)
            count += len(part.vertices)
        if not vertices:
            return cls(np.zeros((0, SLOT + 1), np.float32), np.zeros((0, 3), np.uint32))
        return cls(np.concatenate(vertices), np.concatenate(triangles))


class Style(NamedTuple):
    """What triangles must share to be one draw call. Colours and finish travel in the vertices."""

    level: int | None
    blended: bool
    textures: tuple[Texture | None, ...]


class Batch(NamedTuple):
    style: Style
    first: int
    count_of_triangles: int


class Placed(NamedTuple):
    """A primitive with its matrix to the model's frame, and the moving part that carries it."""

    primitive: Primitive
    matrix: Floats | None = None
    slot: int = 0
    level: int | None = None


@dataclass(frozen=True, eq=False)
class Mesh:
    geometry: Geometry
    batches: tuple[Batch, ...]

    @classmethod
    def of_shape(cls, shape: Shape) -> "Mesh":
        return cls.of(Placed(primitive) for primitive in shape.merged().primitives)

    @classmethod
    def of(cls, parts: Iterable[Placed]) -> "Mesh":
        groups: dict[Style, list[Geometry]] = {}
        for part in parts:
            material = part.primitive.material
            textures = (
                material.base_color_texture,
                material.metallic_roughness_texture,
                material.emissive_texture,
                material.normal_texture,
            )
            style = Style(part.level, material.alpha_mode == "BLEND", textures)
            groups.setdefault(style, []).append(packed(part))
        batches, first = [], 0
        for style, group in groups.items():
            count = sum(len(geometry.triangles) for geometry in group)
            batches.append(Batch(style, first, count))
            first += count
        geometry = Geometry.join(geometry for group in groups.values() for geometry in group)
        return cls(geometry, tuple(batch for batch in batches if batch.count_of_triangles))


def packed(part: Placed) -> Geometry:
    primitive, matrix, material = part.primitive, part.matrix, part.primitive.material
    vertices = np.zeros((len(primitive.positions), SLOT + 1), np.float32)
    triangles = primitive.triangles
    if matrix is None:
        vertices[:, POSITION], vertices[:, NORMAL] = primitive.positions, primitive.normals
    else:
        vertices[:, POSITION] = primitive.positions @ matrix[:3, :3].T + matrix[:3, 3]
        vertices[:, NORMAL] = unit(primitive.normals @ np.linalg.pinv(matrix[:3, :3]))
        if np.linalg.det(matrix[:3, :3]) < 0:
            triangles = triangles[:, ::-1]
    if primitive.uvs is not None:
        vertices[:, UV] = primitive.uvs
    vertices[:, COLOUR] = material.base_color
    if primitive.colors is not None:
        vertices[:, COLOUR] *= primitive.colors
    cutoff = material.alpha_cutoff if material.alpha_mode == "MASK" else 0.0
    vertices[:, SURFACE] = material.metallic, material.roughness, cutoff
    vertices[:, EMISSIVE] = material.emissive
    vertices[:, SLOT] = part.slot
    front = Geometry(vertices, triangles)
    if not material.double_sided:
        return front
    back = Geometry(vertices.copy(), triangles[:, ::-1])
    back.vertices[:, NORMAL] *= -1
    return Geometry.join([front, back])
