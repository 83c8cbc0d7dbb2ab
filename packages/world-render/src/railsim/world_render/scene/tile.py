"""A square of the world as plain data, which can be made in another process."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from enum import IntEnum
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from railsim.content.gltf import Texture
from railsim.track_model import Superstructure, TrackType
from railsim.world_coords import Floats
from railsim.world_render.scene.mesh import Geometry, Mesh
from railsim.world_render.scene.quality import Quality

LARGEST_ARRAY = 600_000
"""In bytes. A software renderer takes milliseconds to make a buffer of a megabyte."""
_TEXELS_A_ROW = 256

Table = NDArray[np.float32]


def sleeper_reach(quality: Quality) -> float:
    """Up to where sleepers are models, in metres. Beyond it they are painted on the ballast."""
    return quality.texture_quality.pick(22.0, 45.0, 70.0)


def as_picture(rows: NDArray[np.floating[Any]]) -> Table:
    """Rows of four numbers or a multiple, as a picture that `record` of records.glsl reads."""
    picture = np.zeros((rows.size // (4 * _TEXELS_A_ROW) + 1, _TEXELS_A_ROW, 4), np.float32)
    picture.reshape(-1)[: rows.size] = rows.ravel()
    return picture


class Layer(IntEnum):
    """Which shader draws a piece."""

    Model = 0
    Masonry = 1
    Bed = 2
    Road = 3


@dataclass(frozen=True, eq=False)
class Piece:
    """Triangles within `radius` of `centre`, drawn while that sphere is within `reach`."""

    layer: Layer
    geometry: Geometry
    centre: Table
    radius: float
    reach: float
    mesh: Mesh | None = None
    track_type: TrackType | None = None


def parts_of(geometry: Geometry) -> Iterator[tuple[Geometry, Table, float]]:
    """Halves it until each part is small enough to upload. With each part's centre and radius."""
    vertices, triangles = geometry.vertices, geometry.triangles
    places = np.ascontiguousarray(vertices[triangles[:, 0], :3].T)
    most = 1.3 * LARGEST_ARRAY * len(triangles) / max(vertices.nbytes, 1)
    numbers = np.empty(len(vertices), np.uint32)
    waiting = [np.arange(len(triangles))] if len(triangles) else []
    while waiting:
        rows = waiting.pop()
        if len(rows) <= max(most, 1):
            corners = triangles[rows]
            used = np.unique(corners)
            if len(used) * vertices[0].nbytes <= LARGEST_ARRAY:
                numbers[used] = np.arange(len(used))
                part = Geometry(vertices[used], numbers[corners])
                points = np.ascontiguousarray(part.vertices[:, :3].T)
                low, high = points.min(axis=1), points.max(axis=1)
                yield part, (low + high) / 2, float(np.linalg.norm(high - low)) / 2
                continue
        here = places[:, rows]
        order = here[np.ptp(here, axis=1).argmax()].argpartition(len(rows) // 2)
        waiting += np.array_split(rows[order], 2)


class SleeperPart(IntEnum):
    """In a turnout, long bearers and the fastenings on them are laid separately."""

    Whole = 0
    Bearer = 1
    Fastenings = 2


class SleeperDesign(NamedTuple):
    parts: Superstructure
    part: SleeperPart = SleeperPart.Whole


class Blades(NamedTuple):
    """What moves in a turnout. `toe` is in the site's frame, and `side` is where it branches."""

    node: int
    toe: Floats
    side: int
    length: float
    mesh: Mesh


@dataclass(frozen=True, eq=False)
class Tile:
    """Positions are relative to `origin`, and all lies within `radius` of it.

    - `ground` has a row for each point of a square grid, as ground.vert takes it. `heights` is the
      same grid as a picture, for what grows on it.
    - `parcels` and `cover` are the maps of land_use.glsl.
    - `plants` holds `plant_count` records of position and scale, then kind, yaw, tint, and 1 if it
      is invented. They are sorted along `plant_order`, the X and Z of the way that they are
      mostly seen.
    - A row of `wires` is both ends and the radius.
    - `sleepers` and `objects` give matrices, the latter in the site's frame and by the object's id.
    """

    origin: Floats
    radius: float
    ground: Table
    heights: Table
    parcels: NDArray[np.uint8]
    cover: NDArray[np.uint8]
    plants: Table
    plant_count: int
    plant_order: tuple[float, float]
    pieces: list[Piece] = field(default_factory=list)
    wires: Table | None = None
    sleepers: dict[SleeperDesign, Table] = field(default_factory=dict)
    objects: dict[str, Floats] = field(default_factory=dict)
    blades: list[Blades] = field(default_factory=list)

    @cached_property
    def middle(self) -> tuple[float, float]:
        return float(self.origin[0]), float(self.origin[2])

    @cached_property
    def spheres(self) -> Floats:
        """Centre, radius and reach, in the site's frame: of the tile, and then of each piece."""
        rows = [(*piece.centre, piece.radius, piece.reach) for piece in self.pieces]
        spheres = np.array([(0, 0, 0, self.radius, np.inf), *rows])
        spheres[:, :3] += self.origin
        return spheres

    @property
    def plant_rows(self) -> Table:
        return self.plants.reshape(-1, 8)[: self.plant_count]

    @property
    def arrays(self) -> list[NDArray[Any]]:
        """What has to be uploaded for this tile alone."""
        arrays: list[NDArray[Any]] = [self.ground, self.heights, self.parcels, self.cover]
        arrays += [self.plants] if self.wires is None else [self.plants, self.wires]
        for piece in self.pieces:
            arrays += [piece.geometry.vertices, piece.geometry.triangles]
        return arrays


OUT_OF_DATE = 10.0
"""By how many metres the `distance` of a tile or a piece may be wrong."""


class TileDraw(NamedTuple):
    """`distance` is from the camera to the tile's square. One out of view still casts shadows."""

    tile: Tile
    in_view: bool
    distance: float


class PieceDraw(NamedTuple):
    """`maps` are the colour, normals, depth and occlusion of a track type's ballast."""

    piece: Piece
    tile: Tile
    in_view: bool
    distance: float
    maps: tuple[Texture | None, ...] = ()


class PlantPart(NamedTuple):
    """Triangles of one texture. A vertex is position, normal, uv, colour and alpha cutoff."""

    geometry: Geometry
    texture: Texture | None

    @property
    def is_blended(self) -> bool:
        return bool(self.geometry.vertices[0, -1] < 0)


@dataclass(frozen=True, eq=False)
class PlantModel:
    """`levels` go from fine to coarse. The plant fits a box of `height` and twice `radius`.

    `cutoff` is the alpha from which its impostor is solid; see cutout.glsl.
    """

    levels: tuple[tuple[PlantPart, ...], ...]
    height: float
    radius: float
    cutoff: float


@dataclass(frozen=True, eq=False)
class Vegetation:
    """`models` and `kinds` have an entry for each kind of plant.

    A record of `kinds` is height, radius, the distance from which an impostor stands in, and that
    at which it ends, then its cutoff and three spare numbers.
    Distances count from `eye`, where the camera was when `near` was gathered.
    `near` holds plant records relative to it, and a batch is parts, first record and count.
    """

    models: tuple[PlantModel, ...]
    kinds: Table
    eye: Floats
    near: Table
    batches: list[tuple[tuple[PlantPart, ...], int, int]]
    reach: float = np.inf
    """No kind of plant is seen from farther away."""
