"""Outlines, flat pieces and solids. Flat pieces lie in the XY plane and face +Z."""

from collections.abc import Sequence
from itertools import pairwise

import mapbox_earcut
import numpy as np
from numpy.typing import ArrayLike, NDArray

from railsim.content.gltf import Material
from railsim.world_coords import Floats
from railsim.world_render.modelling.shape import Shape, unit

Point = tuple[float, float, float]

_FACE_NORMALS = np.concatenate([np.eye(3), -np.eye(3)])
_CUBE_CORNERS = np.array(
    [
        (normal + along * np.roll(normal, 1) + across * np.abs(np.roll(normal, 2))) / 2
        for normal in _FACE_NORMALS
        for along, across in ((-1, -1), (1, -1), (1, 1), (-1, 1))
    ]
)
_CUBE_NORMALS = np.repeat(_FACE_NORMALS, 4, axis=0)
_CUBE_TRIANGLES = np.array([0, 1, 2, 0, 2, 3]) + 4 * np.arange(6)[:, None]


def circle(radius: float, sides: int = 16) -> Floats:
    angles = np.linspace(0, 2 * np.pi, sides, endpoint=False)
    return np.asarray(radius * np.stack([np.cos(angles), np.sin(angles)], axis=1))


def rounded(corners: ArrayLike, radius: float, steps: int = 4) -> Floats:
    """An outline with each corner cut by a curve that starts `radius` from it."""
    points = np.asarray(corners, dtype=np.float64)
    before = points + unit(np.roll(points, 1, axis=0) - points) * radius
    after = points + unit(np.roll(points, -1, axis=0) - points) * radius
    share = np.linspace(0, 1, steps + 1)[:, None, None]
    curves = (1 - share) ** 2 * before + 2 * share * (1 - share) * points + share**2 * after
    return np.asarray(curves.transpose(1, 0, 2).reshape(-1, 2))


def polygon(outline: ArrayLike, material: Material, holes: Sequence[ArrayLike] = ()) -> Shape:
    rings = [np.asarray(ring, dtype=np.float64) for ring in (outline, *holes)]
    points = np.concatenate(rings)
    ends = np.cumsum([len(ring) for ring in rings]).astype(np.uint32)
    triangles = mapbox_earcut.triangulate_float64(points, ends).reshape(-1, 3)
    positions = np.pad(points, ((0, 0), (0, 1)))
    if _face_normals(positions, triangles)[:, 2].sum() < 0:
        triangles = triangles[:, ::-1]
    return Shape.of(positions, np.tile([0, 0, 1], (len(points), 1)), triangles, material)


def disc(radius: float, material: Material, sides: int = 16) -> Shape:
    return polygon(circle(radius, sides), material)


def plate(width: float, height: float, material: Material, radius: float = 0.0) -> Shape:
    """A centred rectangle."""
    corners = np.array([(-1, -1), (1, -1), (1, 1), (-1, 1)]) * (width / 2, height / 2)
    return polygon(rounded(corners, radius, 3) if radius else corners, material)


def panel(outline: ArrayLike, material: Material, columns: int = 8, rows: int = 4) -> Shape:
    """A convex outline filled with a grid, so that it can be `bent`."""
    start = np.asarray(outline, dtype=np.float64).round(6)
    end = np.roll(start, -1, axis=0)
    heights = np.union1d(start[:, 1], np.linspace(start[:, 1].min(), start[:, 1].max(), rows + 1))
    start, end = start[start[:, 1] != end[:, 1]], end[start[:, 1] != end[:, 1]]
    share = (heights[:, None] - start[:, 1]) / (end[:, 1] - start[:, 1])
    crossings = start[:, 0] + share * (end[:, 0] - start[:, 0])
    crossings[np.abs(share - 0.5) > 0.5 + 1e-9] = np.nan
    x = np.linspace(np.nanmin(crossings, axis=1), np.nanmax(crossings, axis=1), columns + 1).T
    return surface(np.stack(np.broadcast_arrays(x, heights[:, None], 0.0), axis=-1), material)


def grid_triangles(rows: int, columns: int) -> NDArray[np.int64]:
    """They face the viewer who sees columns run to the right and rows upward."""
    corner = (np.arange(rows - 1)[:, None] * columns + np.arange(columns - 1)).reshape(-1, 1)
    return np.asarray(corner + np.array([0, 1, columns + 1, 0, columns + 1, columns])).reshape(
        -1, 3
    )


def surface(grid: ArrayLike, material: Material, *, closed: bool = False) -> Shape:
    """A smooth skin over `(rows, columns, 3)` points, facing as `grid_triangles` do.

    A row or column given twice makes a sharp edge. `closed` joins the last column to the first.
    """
    points = np.asarray(grid, dtype=np.float64)
    rows, columns, _ = points.shape
    triangles = grid_triangles(rows, columns + closed)
    if closed:
        triangles = triangles // (columns + 1) * columns + triangles % (columns + 1) % columns
    positions = points.reshape(-1, 3)
    faces = _face_normals(positions, triangles)
    has_area = np.linalg.norm(faces, axis=1) > 1e-12
    triangles, faces = triangles[has_area], unit(faces[has_area])
    normals = np.zeros_like(positions)
    # Weighted by the corner's angle, so that the way a quad is split leaves no trace.
    for corner in range(3):
        here, following, preceding = (positions[triangles[:, (corner + n) % 3]] for n in range(3))
        cosine = (unit(following - here) * unit(preceding - here)).sum(axis=1, keepdims=True)
        np.add.at(normals, triangles[:, corner], faces * np.arccos(cosine.clip(-1, 1)))
    normals[~normals.any(axis=1)] = (0, 1, 0)
    return Shape.of(positions, unit(normals), triangles, material)


def box(size: Point, material: Material, at: Point = (0.0, 0.0, 0.0)) -> Shape:
    """A box about its centre."""
    return Shape.of(_CUBE_CORNERS * size + at, _CUBE_NORMALS, _CUBE_TRIANGLES, material)


def block(corner: Point, opposite: Point, material: Material) -> Shape:
    """A box between two corners."""
    size, centre = np.abs(np.subtract(opposite, corner)), np.add(corner, opposite) / 2
    return box(tuple(size), material, tuple(centre))


def prism(outline: ArrayLike, depth: float, material: Material, *, smooth: bool = False) -> Shape:
    """An outline drawn out along Z, half of `depth` each way."""
    points = np.asarray(outline, dtype=np.float64)
    following = np.roll(points, -1, axis=0)
    if (points[:, 0] * following[:, 1] - points[:, 1] * following[:, 0]).sum() < 0:
        points = points[::-1]
    ring = points if smooth else np.repeat(points, 2, axis=0)
    rows = [np.pad(ring, ((0, 0), (0, 1)), constant_values=z) for z in (-depth / 2, depth / 2)]
    face = polygon(points, material)
    ends = face.moved(z=depth / 2) + face.inside_out().moved(z=-depth / 2)
    return surface(rows, material, closed=True) + ends


def lathe(profile: ArrayLike, material: Material, sides: int = 16) -> Shape:
    """`(radius, z)` points, from back to front, turned about Z. Each is a sharp edge."""
    points = np.repeat(np.asarray(profile, dtype=np.float64), 2, axis=0)[1:-1]
    rows = [np.pad(circle(r, sides), ((0, 0), (0, 1)), constant_values=z) for r, z in points]
    return surface(rows, material, closed=True)


def cylinder(start: Point, end: Point, radius: float, material: Material, sides: int = 8) -> Shape:
    """Closed at both ends, unless it is too thin for that to be seen."""
    axis = np.subtract(end, start, dtype=np.float64)
    length = float(np.linalg.norm(axis))
    side = unit(np.cross(axis, (0, 1, 0) if abs(axis[1]) < 0.9 * length else (1, 0, 0)))
    matrix = np.eye(4)
    matrix[:3] = np.stack([side, np.cross(unit(axis), side), unit(axis), np.array(start)], axis=1)
    wall = [(radius, 0.0), (radius, length)]
    profile = wall if sides < 8 else [(0.0, 0.0), *wall, (0.0, length)]
    return lathe(profile, material, sides).transformed(matrix)


def tube(points: Sequence[Point], radius: float, material: Material, sides: int = 5) -> Shape:
    """A pipe, rail or cable through the points."""
    return Shape.join(cylinder(*ends, radius, material, sides) for ends in pairwise(points))


def _face_normals(positions: Floats, triangles: NDArray[np.integer]) -> Floats:
    first, second, third = positions[triangles].transpose(1, 0, 2)
    return np.cross(second - first, third - first)
