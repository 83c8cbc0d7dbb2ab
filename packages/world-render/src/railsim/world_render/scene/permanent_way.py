"""Rails, sleepers and ballast, swept along the track and leaning with its cant."""

from functools import cache
from typing import NamedTuple

import numpy as np

from railsim.content.gltf import Material
from railsim.content.terrain import FORMATION_DEPTH, Site, plumb
from railsim.track_model import Fastening, Piece, SleeperKind, Superstructure
from railsim.world_coords import Floats
from railsim.world_render.modelling import Shape, box, paint, surface
from railsim.world_render.modelling.materials import linear
from railsim.world_render.modelling.shape import unit
from railsim.world_render.modelling.solids import grid_triangles
from railsim.world_render.scene.mesh import Geometry, Mesh

GAUGE = 1.435
_VERGE = 4.3
_LONGEST_JOINED = 200.0
_RUST = paint("#5b4234", 0.85)
_RUNNING_SURFACE = paint("#b9b6b4", 0.32, 1.0)
_CONCRETE = paint("#7f786c", 0.9)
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
    normals = unit(np.gradient(section, axis=0))[:, ::-1] * (-1, 1)
    quads = grid_triangles(len(frames), len(section)).reshape(len(frames) - 1, -1, 6)
    has_width = np.diff(section, axis=0).any(axis=1)
    turned = normals @ frames[:, :3, :2].transpose(0, 2, 1)
    return Shape.of(swept(frames, section), turned, quads[:, has_width], material)


def rails(frames: Floats, parts: Superstructure) -> Shape:
    height, head, foot = parts.rail.dimensions
    flank = np.array(
        [
            (-foot / 2, -height),
            (-foot / 2, 0.012 - height),
            (-0.009, 0.032 - height),
            (-0.009, -0.05),
            (-head / 2, -0.038),
            (-head / 2, -0.008),
        ]
    )
    flank = np.repeat(flank, 2, axis=0)[1:-1]
    crown = np.array([(-0.5, -0.008), (-0.33, -0.001), (0.33, -0.001), (0.5, -0.008)]) * (head, 1)
    sections = ((flank, _RUST), (crown, _RUNNING_SURFACE), (flank[::-1] * (-1, 1), _RUST))
    return Shape.join(
        skin(frames, section + np.array([side * (GAUGE + head) / 2, 0]), material)
        for side in (-1, 1)
        for section, material in sections
    )


def bed(s: Floats, frames: Floats, span: Span, light: float = 1.0) -> Geometry:
    """Ballast and the path beside it. The shader paints the sleepers that are too far to model.

    Vertices are position, normal, then lateral offset, sleepers counted along the track, half a
    sleeper's length and its share of the spacing, then the colours of ballast and sleeper,
    which are dimmed by `light`.
    """
    parts = span.parts
    is_slab = parts.sleeper == SleeperKind.Slab
    top = _sleeper_top(parts) - (0.0 if is_slab else parts.crib_drop)
    shoulder = parts.sleeper_length / 2 + (0.0 if is_slab else parts.ballast_overhang)
    foot = 0.07 - FORMATION_DEPTH
    toe = min(shoulder + (top - foot) * (0.1 if is_slab else parts.ballast_slope), _VERGE - 0.5)
    crest = np.array(
        [(-shoulder, top), (0.2 - shoulder, top), (shoulder - 0.2, top), (shoulder, top)]
    )
    slope = np.array([(toe, foot), (_VERGE, foot - 0.04)])
    other_slope, level = slope[::-1] * (-1, 1), plumb(frames)
    grid = np.concatenate(
        [swept(level, other_slope), swept(frames, crest), swept(level, slope)], axis=1
    )
    (ballast,) = surface(grid, _CONCRETE).primitives
    vertices = np.zeros((*grid.shape[:2], 16), np.float32)
    vertices[..., :3], vertices[..., 3:6] = grid, ballast.normals.reshape(grid.shape)
    vertices[..., 6] = np.concatenate([other_slope, crest, slope])[:, 0]
    spacing = _spacing(parts)
    vertices[..., 7] = (s / spacing - span.start // spacing)[:, None]
    vertices[..., 8] = parts.sleeper_length / 2
    vertices[..., 9] = 1.0 if is_slab else 0.8 * parts.sleeper_width / spacing
    vertices[..., 10:13] = [linear(channel) for channel in span.piece.track_type.color]
    vertices[..., 13:] = (_TIMBER if parts.sleeper == SleeperKind.Wood else _CONCRETE).base_color[
        :3
    ]
    vertices[..., 10:] *= light
    return Geometry(vertices.reshape(-1, 16), ballast.triangles)


def sleeper_frames(site: Site, span: Span) -> Floats:
    spacing = _spacing(span.parts)
    numbers = np.arange(np.ceil(span.start / spacing - 0.5), np.ceil(span.end / spacing - 0.5))
    return site.frames(span.edge, (numbers + 0.5) * spacing)


@cache
def sleeper(parts: Superstructure) -> Mesh:
    """One sleeper with its fastenings; on a slab, the fastenings alone."""
    top, half = _sleeper_top(parts), parts.sleeper_length / 2
    is_concrete = parts.sleeper == SleeperKind.Concrete
    shape = Shape()
    if parts.sleeper != SleeperKind.Slab:
        base, height = parts.sleeper_width / 2, parts.sleeper_height
        crown = (parts.sleeper_top_width or parts.sleeper_width - 0.08 * is_concrete) / 2
        dip = height - (parts.sleeper_mid_height or height - 0.039 * is_concrete)
        # The middle stays just proud of the ballast, as on a well-kept track.
        dip = min(dip, parts.crib_drop - 0.012)
        stations = [(-half, height), (-half, 0), (-half, 0), (-0.5, 0), (-0.25, dip)]
        stations += [(-x, fall) for x, fall in reversed(stations)]
        section = [(base, None), (crown, 0), (crown, 0), (-crown, 0), (-crown, 0), (-base, None)]
        grid = [
            [(x, top - (height if y is None else fall), z) for x, fall in stations]
            for z, y in section
        ]
        shape = surface(grid, _CONCRETE if is_concrete else _TIMBER)
    if parts.fastening != Fastening.None_:
        _, head, foot = parts.rail.dimensions
        centre = (GAUGE + head) / 2
        clip = box((0.085, 0.036, 0.13), paint("#3d3029", 0.7), (0.0, top + 0.022, 0.0))
        clip += box((0.03, 0.04, 0.03), _RUST, (0.0, top + 0.055, 0.0))
        places = [(centre + side * (foot / 2 + 0.025), 0.0, 0.0) for side in (-1, 1)]
        shape += clip.at_each(places).on_both_sides()
    return Mesh.of_shape(shape)


def _sleeper_top(parts: Superstructure) -> float:
    return -parts.rail.dimensions[0] - parts.rail_pad


def _spacing(parts: Superstructure) -> float:
    return parts.sleeper_spacing if parts.sleeper_spacing >= 0.2 else 0.65
