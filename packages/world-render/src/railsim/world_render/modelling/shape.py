"""Triangles with materials, as a value that can be added and moved about."""

import math
from collections.abc import Callable, Iterable
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from railsim.content.gltf import Material, Primitive
from railsim.world_coords import Floats

X, Y, Z = (1.0, 0.0, 0.0), (0.0, 1.0, 0.0), (0.0, 0.0, 1.0)


def unit(vectors: ArrayLike) -> Floats:
    """Vectors of shape `(..., 3)` at length 1; a zero vector stays zero."""
    values = np.asarray(vectors, dtype=np.float64)
    return np.asarray(values / np.maximum(np.linalg.norm(values, axis=-1, keepdims=True), 1e-20))


def cross_matrix(axis: ArrayLike) -> Floats:
    x, y, z = unit(axis)
    return np.array([[0, -z, y, 0], [z, 0, -x, 0], [-y, x, 0, 0], [0, 0, 0, 0]])


def rotation(axis: ArrayLike, degrees: float) -> Floats:
    """The 4×4 matrix of a right-handed turn."""
    # In plain numbers, since cameras ask for it in every frame.
    x, y, z = np.asarray(axis).tolist()
    length, angle = max(math.hypot(x, y, z), 1e-20), math.radians(degrees)
    x, y, z, sine, rest = x / length, y / length, z / length, math.sin(angle), 1 - math.cos(angle)
    return np.array(
        [
            [1 - rest * (y * y + z * z), rest * x * y - sine * z, rest * x * z + sine * y, 0.0],
            [rest * x * y + sine * z, 1 - rest * (x * x + z * z), rest * y * z - sine * x, 0.0],
            [rest * x * z - sine * y, rest * y * z + sine * x, 1 - rest * (x * x + y * y), 0.0],
            [0.0, 0.0, 0.0, 1.0],
        ]
    )


def translation(x: float = 0.0, y: float = 0.0, z: float = 0.0) -> Floats:
    matrix = np.eye(4)
    matrix[:3, 3] = x, y, z
    return matrix


@dataclass(frozen=True)
class Shape:
    primitives: tuple[Primitive, ...] = ()

    @classmethod
    def of(
        cls, positions: ArrayLike, normals: ArrayLike, triangles: ArrayLike, material: Material
    ) -> "Shape":
        primitive = Primitive(
            np.asarray(positions, np.float32).reshape(-1, 3),
            np.asarray(normals, np.float32).reshape(-1, 3),
            np.asarray(triangles, np.uint32).reshape(-1, 3),
            material,
        )
        return cls((primitive,))

    @classmethod
    def join(cls, shapes: Iterable["Shape"]) -> "Shape":
        return cls(tuple(primitive for shape in shapes for primitive in shape.primitives))

    def __add__(self, other: "Shape") -> "Shape":
        return Shape(self.primitives + other.primitives)

    def transformed(self, matrix: Floats) -> "Shape":
        return self.stamped(matrix[np.newaxis])

    def stamped(self, matrices: Floats) -> "Shape":
        """A copy for each of the `(n, 4, 4)` matrices, which all mirror or all do not."""
        if not len(matrices):
            return Shape()
        linear = matrices[:, :3, :3]
        for_normals = np.linalg.inv(linear)
        winding = 1 if np.linalg.det(linear[0]) > 0 else -1
        copies = np.arange(len(matrices))[:, None, None]
        return Shape.join(
            Shape.of(
                part.positions @ linear.transpose(0, 2, 1) + matrices[:, None, :3, 3],
                unit(part.normals @ for_normals),
                part.triangles[:, ::winding] + copies * len(part.positions),
                part.material,
            )
            for part in self.merged().primitives
        )

    def moved(self, x: float = 0.0, y: float = 0.0, z: float = 0.0) -> "Shape":
        return self.transformed(translation(x, y, z))

    def turned(self, axis: ArrayLike, degrees: float) -> "Shape":
        return self.transformed(rotation(axis, degrees))

    def scaled(self, x: float = 1.0, y: float = 1.0, z: float = 1.0) -> "Shape":
        return self.transformed(np.diag([x, y, z, 1.0]))

    def at_each(self, places: Iterable[tuple[float, float, float]]) -> "Shape":
        return self.stamped(np.array([translation(*place) for place in places]))

    def on_both_sides(self) -> "Shape":
        """With its mirror image across the centre line."""
        return self + self.scaled(x=-1.0)

    def at_both_ends(self) -> "Shape":
        """With a copy turned end for end, on which lettering still reads properly."""
        return self + self.turned(Y, 180)

    def inside_out(self) -> "Shape":
        return Shape.join(
            Shape.of(part.positions, -part.normals, part.triangles[:, ::-1], part.material)
            for part in self.primitives
        )

    def bent(self, place: Callable[[Floats], Floats]) -> "Shape":
        """Flat work in the XY plane, laid on a curved surface by a function of `(n, 3)` points."""
        shapes = []
        for part in self.merged().primitives:
            points = part.positions.astype(np.float64)
            across, up = (
                place(points + step) - place(points - step) for step in np.eye(3)[:2] / 200
            )
            normals = unit(np.cross(across, up))
            shapes.append(Shape.of(place(points), normals, part.triangles, part.material))
        return Shape.join(shapes)

    def merged(self) -> "Shape":
        """The same, with one primitive for each material."""
        groups: dict[Material, list[Primitive]] = {}
        for part in self.primitives:
            groups.setdefault(part.material, []).append(part)
        if len(groups) == len(self.primitives):
            return self
        shapes = []
        for material, parts in groups.items():
            starts = np.cumsum([0] + [len(part.positions) for part in parts[:-1]])
            triangles = [part.triangles + start for part, start in zip(parts, starts, strict=True)]
            positions = np.concatenate([part.positions for part in parts])
            normals = np.concatenate([part.normals for part in parts])
            shapes.append(Shape.of(positions, normals, np.concatenate(triangles), material))
        return Shape.join(shapes)
