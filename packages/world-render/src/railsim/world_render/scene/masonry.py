"""Surfaces whose bricks, tiles and windows masonry.frag paints, so that they need few triangles."""

from collections.abc import Sequence
from dataclasses import replace
from enum import IntEnum
from typing import NamedTuple

import numpy as np

from railsim.content.gltf import Material, Primitive
from railsim.world_coords import Floats
from railsim.world_render.modelling import paint
from railsim.world_render.modelling.shape import unit
from railsim.world_render.scene.mesh import Geometry

Point = tuple[float, float, float]
Colour = tuple[float, float, float]
_COLUMNS = 19
_QUAD = np.array([0, 1, 2, 0, 2, 3])
_PREFIX = "masonry "


class Pattern(IntEnum):
    """In the order of masonry.frag."""

    Plaster = 0
    Brick = 1
    Concrete = 2
    MetalPanel = 3
    ClayTile = 4
    Slate = 5
    StandingSeam = 6
    Bitumen = 7
    Paint = 8
    Glass = 9
    Shutter = 10
    Ashlar = 11
    Paving = 12


class Finish(NamedTuple):
    """With a `spacing`, it has a window in each bay of that width and of a `storey`'s height.

    Bays count from a face's first corner. `panes` is how many a window has side by side.
    """

    colour: Colour
    pattern: Pattern
    seed: float = 0.0
    spacing: float = 0.0
    window_width: float = 0.0
    window_height: float = 0.0
    storey: float = 1.0
    lit_share: float = 0.0
    panes: float = 2.0


class Faces:
    """Collects quadrilaterals, anticlockwise from their bottom left, for many buildings."""

    def __init__(self) -> None:
        self._corners: list[Sequence[Point]] = []
        self._finishes: list[tuple[float, ...]] = []
        self._poses: list[Floats] = []
        self._starts: list[int] = []

    def begin(self, pose: Floats) -> None:
        """What follows is in this frame."""
        self._poses.append(pose)
        self._starts.append(len(self._corners))

    def add(self, finish: Finish, *corners: Point) -> None:
        self._corners.append(corners)
        self._finishes.append((*finish.colour, *finish[1:]))

    def band(self, finish: Finish, lower: Sequence[Point], upper: Sequence[Point]) -> None:
        """The faces between two rings."""
        for side in range(4):
            self.add(finish, lower[side - 1], lower[side], upper[side], upper[side - 1])

    def box(self, finish: Finish, low: Point, high: Point) -> None:
        (west, foot, north), (east, top, south) = low, high
        plan = ((west, south), (east, south), (east, north), (west, north))
        lower, upper = [(x, foot, z) for x, z in plan], [(x, top, z) for x, z in plan]
        self.band(finish, lower, upper)
        self.add(finish, *upper)
        self.add(finish, *lower[::-1])

    def geometry(self) -> Geometry:
        count = len(self._corners)
        poses = np.repeat(
            np.reshape(self._poses, (-1, 4, 4)), np.diff([*self._starts, count]), axis=0
        )
        corners = np.reshape(self._corners, (-1, 4, 3)) @ poses[:, :3, :3].transpose(0, 2, 1)
        normals = unit(np.cross(corners[:, 2] - corners[:, 0], corners[:, 3] - corners[:, 1]))
        along = unit(corners[:, 1] - corners[:, 0])
        axes = np.stack([along, np.cross(normals, along)], axis=-1)
        vertices = np.empty((count, 4, _COLUMNS), np.float32)
        vertices[..., :3], vertices[..., 3:6] = corners + poses[:, None, :3, 3], normals[:, None]
        vertices[..., 6:8] = (corners - corners[:, :1]) @ axes
        vertices[..., 8:] = np.reshape(self._finishes, (-1, 1, _COLUMNS - 8))
        triangles = (_QUAD + 4 * np.arange(count)[:, None]).reshape(-1, 3).astype(np.uint32)
        return Geometry(vertices.reshape(-1, _COLUMNS), triangles)


def patterned(colour: str, pattern: Pattern) -> Material:
    """A material for the shapes of a tile's fixtures."""
    return replace(paint(colour, 0.9), name=_PREFIX + pattern.name)


def is_patterned(part: Primitive) -> bool:
    return part.material.name.startswith(_PREFIX)


def packed(part: Primitive) -> Geometry:
    """The pattern is laid along the site's axes, which a seed below 0 tells the shader."""
    vertices = np.zeros((len(part.positions), _COLUMNS), np.float32)
    vertices[:, :3], vertices[:, 3:6] = part.positions, part.normals
    vertices[:, 8:11] = part.material.base_color[:3]
    vertices[:, 11:13] = Pattern[part.material.name.removeprefix(_PREFIX)], -1.0
    return Geometry(vertices, part.triangles)
