"""Rails, sleepers and ballast, swept along the track and leaning with its cant."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache, lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from railsim.content.gltf import Material, Texture
from railsim.content.terrain import FORMATION_DEPTH, Site, plumb
from railsim.track_model import Fastening, Piece, SleeperKind, Superstructure
from railsim.world_coords import Floats
from railsim.world_render.modelling import Shape, box, paint, surface
from railsim.world_render.modelling.materials import linear
from railsim.world_render.modelling.shape import unit
from railsim.world_render.modelling.solids import grid_triangles
from railsim.world_render.scene.mesh import Geometry, Mesh, Placed
from railsim.world_render.scene.tile import SleeperDesign, SleeperPart

GAUGE = 1.435
_RAIL_LEAN = 1 / 40
_VERGE = 4.3
# Where two beds overlap, this keeps that of the nearer track on top.
_CAMBER = 0.02
# The crown of the camber must not cover a slab, or sleepers that lie flush with the ballast.
_LEAST_CRIB_DROP = 0.015
_LONGEST_JOINED = 200.0
RUST = paint("#5b4234", 0.85)
_RUNNING_SURFACE = paint("#a39b92", 0.36, 1.0)
_CONCRETE = paint("#7f786c", 0.9)
_CLIP = paint("#3d3029", 0.7)
_TIMBER = paint("#453930", 0.9)


class Span(NamedTuple):
    """A part of an edge that is drawn in one go. `piece` is the most sharply curved in it."""

    edge: int
    start: float
    end: float
    piece: Piece

    @property
    def parts(self) -> Superstructure:
        return self.piece.track_type.oberbau

    def joined(self, following: "Span") -> "Span | None":
        """Both as one, if they are alike and short. Imported yards have thousands of pieces."""
        is_next = (following.edge, following.start) == (self.edge, self.end)
        is_alike = following.piece.track_type == self.piece.track_type
        is_alike &= following.piece.supply == self.piece.supply
        if not (is_next and is_alike and following.end - self.start < _LONGEST_JOINED):
            return None
        return self._replace(
            end=following.end, piece=max(self.piece, following.piece, key=_sharpest)
        )


def _sharpest(piece: Piece) -> float:
    return abs(piece.curvature) + abs(piece.curvature_rate) * (piece.end - piece.start)


def stations(site: Site, span: Span) -> tuple[Floats, Floats]:
    """Positions and frames along a span, so close that a chord strays less than 3 mm."""
    step = float(np.clip((0.024 / max(_sharpest(span.piece), 1e-9)) ** 0.5, 2.0, 12.0))
    s = np.linspace(span.start, span.end, int((span.end - span.start) / step) + 2)
    return s, site.frames(span.edge, s)


def swept(frames: Floats, section: Floats) -> Floats:
    """`(x, y)` points of a cross-section at each frame. Listed left to right, they face up."""
    return np.asarray(section @ frames[:, :3, :2].transpose(0, 2, 1) + frames[:, None, :3, 3])


def skin(frames: Floats, section: Floats, material: Material) -> Shape:
    """A `swept` cross-section as a surface. A point given twice makes a sharp edge."""
    normals, triangles = _skin_parts(section.astype(np.float64).tobytes(), len(frames))
    turned = normals @ frames[:, :3, :2].transpose(0, 2, 1)
    return Shape.of(swept(frames, section), turned, triangles, material)


@lru_cache(1024)
def _skin_parts(section_bytes: bytes, count: int) -> tuple[Floats, NDArray[np.int64]]:
    """A yard has thousands of rails, and only a few sections."""
    section = np.frombuffer(section_bytes).reshape(-1, 2)
    normals = unit(np.gradient(section, axis=0))[:, ::-1] * (-1, 1)
    quads = grid_triangles(count, len(section)).reshape(count - 1, -1, 6)
    return normals, quads[:, np.diff(section, axis=0).any(axis=1)]


def rail_centre(parts: Superstructure) -> float:
    """How far the middle of a rail's head is from that of the track."""
    return (GAUGE + parts.rail.dimensions[1]) / 2


@cache
def _profile(parts: Superstructure) -> tuple[tuple[Floats, Material], ...]:
    height, head, foot = parts.rail.dimensions
    flank = [(-foot / 2, -height), (-foot / 2, 0.012 - height), (-0.009, 0.032 - height)]
    flank += [(-0.009, -0.05), (-head / 2, -0.038), (-head / 2, -0.008)]
    left = np.array(flank)
    crown = np.array([(-0.5, -0.008), (-0.33, -0.001), (0.33, -0.001), (0.5, -0.008)]) * (head, 1)
    return (left, RUST), (crown, _RUNNING_SURFACE), (left[::-1] * (-1, 1), RUST)


def rail(frames: Floats, parts: Superstructure, offset: float, *, is_run_on: bool = True) -> Shape:
    """`offset` to the right of the frames, and leaning inward about its head."""
    lean = np.array([[1.0, 0.0], [-np.sign(offset) * _RAIL_LEAN, 1.0]])
    return Shape.join(
        skin(frames, section @ lean + (offset, 0), material if is_run_on else RUST)
        for section, material in _profile(parts)
    )


def rails(frames: Floats, parts: Superstructure) -> Shape:
    return Shape.join(rail(frames, parts, side * rail_centre(parts)) for side in (-1, 1))


def third_rail(frames: Floats) -> Shape:
    """Under its cover, on the left."""
    cover = np.array([(-1.64, 0.13), (-1.64, 0.25), (-1.5, 0.25), (-1.5, 0.13)])
    stands = box((0.06, 0.5, 0.08), RUST, (-1.68, -0.02, 0)).stamped(frames)
    return skin(frames, cover, paint("#a39a80", 0.8)) + stands


def bed(s: Floats, frames: Floats, span: Span, light: float = 1.0) -> Geometry:
    """Ballast and the path beside it. The shader paints the sleepers that are too far to model.

    Vertices are position, normal, then lateral offset, sleepers counted along the track, half a
    sleeper's length and its share of the spacing, then the colours of ballast and sleeper,
    which are dimmed by `light`.
    """
    parts = span.parts
    is_slab = parts.sleeper == SleeperKind.Slab
    drop = 0.0 if is_slab else parts.crib_drop
    top = sleeper_top(parts) - (max(drop, _LEAST_CRIB_DROP) if drop >= 0 else drop)
    shoulder = parts.sleeper_length / 2 + (-0.03 if is_slab else parts.ballast_overhang)
    depth = parts.sleeper_height + (0.0 if is_slab else parts.ballast_depth)
    foot = max(min(sleeper_top(parts) - depth, top), 0.07 - FORMATION_DEPTH)
    toe = min(shoulder + (top - foot) * (0.03 if is_slab else parts.ballast_slope), _VERGE - 0.5)
    crest = np.array(
        [(x, top + _CAMBER * (0.4 - abs(x / shoulder))) for x in (-shoulder, 0, shoulder)]
    )
    slope = np.array([(toe, foot - _CAMBER), (_VERGE, 0.03 - FORMATION_DEPTH)])
    other_slope, level = slope[::-1] * (-1, 1), plumb(frames)
    grid = np.concatenate(
        [swept(level, other_slope), swept(frames, crest), swept(level, slope)], axis=1
    )
    normals = unit(np.cross(np.gradient(grid, axis=1), np.gradient(grid, axis=0)))
    normals[:, 2:5] = frames[:, None, :3, 1]
    vertices = np.zeros((*grid.shape[:2], 16), np.float32)
    vertices[..., :3], vertices[..., 3:6] = grid, normals
    vertices[..., 6] = np.concatenate([other_slope, crest, slope])[:, 0]
    spacing = sleeper_spacing(parts)
    vertices[..., 7] = (s / spacing - span.start // spacing)[:, None]
    vertices[..., 8] = parts.sleeper_length / 2
    vertices[..., 9] = 1.0 if is_slab else 0.8 * parts.sleeper_width / spacing
    vertices[..., 10:13] = [linear(channel) for channel in span.piece.track_type.color]
    vertices[..., 13:] = (_TIMBER if parts.sleeper == SleeperKind.Wood else _CONCRETE).base_color[
        :3
    ]
    vertices[..., 10:] *= light
    return Geometry(vertices.reshape(-1, 16), grid_triangles(*grid.shape[:2]).astype(np.uint32))


def sleeper_places(span: Span) -> Floats:
    spacing = sleeper_spacing(span.parts)
    numbers = np.arange(np.ceil(span.start / spacing - 0.5), np.ceil(span.end / spacing - 0.5))
    return np.asarray((numbers + 0.5) * spacing)


def sleeper(design: SleeperDesign, maps: Sequence[Texture | None] = (None, None)) -> Mesh:
    """One sleeper with its fastenings, or as much of a slab as goes with them.

    `maps` are its colour and its normals.
    """
    parts, pieces = design.parts, []
    if design.part != SleeperPart.Fastenings:
        (body,) = _sleeper_body(parts, is_level=design.part == SleeperPart.Bearer).primitives
        if any(maps):
            is_wood = parts.sleeper == SleeperKind.Wood
            scale = parts.sleeper_texture_scale or (parts.sleeper_length if is_wood else 1.0)
            material = replace(body.material, base_color_texture=maps[0], normal_texture=maps[1])
            material = replace(material, base_color=(1, 1, 1, 1)) if maps[0] else material
            x, y, z = body.positions.T / scale
            body = replace(body, material=material, uvs=np.stack([x + 0.5, z + y], axis=1))
        pieces.append(body)
    if design.part != SleeperPart.Bearer:
        pieces += _fastenings(parts).merged().primitives
    return Mesh.of(map(Placed, pieces))


def _sleeper_body(parts: Superstructure, *, is_level: bool) -> Shape:
    top, half = sleeper_top(parts), parts.sleeper_length / 2
    is_concrete = parts.sleeper == SleeperKind.Concrete
    base, height = parts.sleeper_width / 2, parts.sleeper_height
    if parts.sleeper == SleeperKind.Slab:
        size = parts.sleeper_length, height, sleeper_spacing(parts)
        return box(size, _CONCRETE, (0, top - height / 2, 0))
    crown = (parts.sleeper_top_width or parts.sleeper_width - 0.08 * is_concrete) / 2
    # Unless it is stated, the middle stays just proud of the ballast, as on a well-kept track.
    dip = min(0.039 * is_concrete, parts.crib_drop - 0.02)
    dip = 0.0 if is_level else height - (parts.sleeper_mid_height or height - dip)
    stations = [(-half, height), (-half, 0), (-half, 0), *[(-0.5, 0), (-0.25, dip)] * (dip > 0)]
    stations += [(-x, fall) for x, fall in reversed(stations)]
    section = [(base, None), (crown, 0), (crown, 0), (-crown, 0), (-crown, 0), (-base, None)]
    grid = [
        [(x, top - (height if y is None else fall), z) for x, fall in stations] for z, y in section
    ]
    return surface(grid, _CONCRETE if is_concrete else _TIMBER)


def _fastenings(parts: Superstructure) -> Shape:
    """W 14 has a spring clip on a guide plate; K clamps the rail to a ribbed steel plate."""
    is_wood = parts.sleeper == SleeperKind.Wood
    kind = parts.fastening
    kind = (Fastening.K if is_wood else Fastening.W14) if kind is None else kind
    if kind == Fastening.None_:
        return Shape()
    top, centre, foot = sleeper_top(parts), rail_centre(parts), parts.rail.dimensions[2]
    places = [(centre + side * (foot / 2 + 0.025), 0.0, 0.0) for side in (-1, 1)]
    if kind == Fastening.K:
        shape = box((0.34, 0.016, 0.16), RUST, (centre, top + 0.008, 0.0))
        shape += box((0.05, 0.07, 0.055), _CLIP, (0.0, top + 0.045, 0.0)).at_each(places)
    else:
        shape = box((0.085, 0.05, 0.12), _CLIP, (0.0, top + 0.025, 0.0)).at_each(places)
    return shape.on_both_sides()


def sleeper_top(parts: Superstructure) -> float:
    return -parts.rail.dimensions[0] - parts.rail_pad


def sleeper_spacing(parts: Superstructure) -> float:
    return parts.sleeper_spacing if parts.sleeper_spacing >= 0.2 else 0.65
