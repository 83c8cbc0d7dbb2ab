"""Which tiles and pieces a camera sees. The lists are made anew only when that changes."""

import math

import numpy as np

from railsim.content.gltf import Texture
from railsim.track_model import TrackType
from railsim.world_coords import Floats
from railsim.world_render.scene.culling import IN_VIEW, SHADOW_SHARE, cull_tiles
from railsim.world_render.scene.frame import Frame, ModelDraw
from railsim.world_render.scene.library import Library
from railsim.world_render.scene.mesh import Mesh
from railsim.world_render.scene.tile import OUT_OF_DATE, PieceDraw, Tile, TileDraw

_AT_REST = np.eye(4, dtype=np.float32).reshape(1, 1, 1, 4, 4)


class Sight:
    """Of one list of tiles. A row of `spheres` is as in `Tile`; those of the tiles come first."""

    def __init__(self, tiles: list[Tile], library: Library) -> None:
        self._tiles, self._library = tiles, library
        self._pieces = [piece for tile in tiles for piece in tile.pieces]
        self._owners = [tile for tile in tiles for _ in tile.pieces]
        spheres = np.concatenate([np.zeros((0, 5)), *[tile.spheres for tile in tiles]])
        counts = np.array([len(tile.pieces) for tile in tiles], np.intp)
        firsts = counts.cumsum() - counts + np.arange(len(tiles))
        self.spheres = np.concatenate([spheres[firsts], np.delete(spheres, firsts, axis=0)])
        self._sights, self._distances = np.empty(len(spheres), np.uint8), np.empty(len(spheres))
        self._listed_for: bytes | None = None
        self._listed_at = [0.0, 0.0, 0.0]

    def draw(self, frame: Frame, aspect: float, view_distance: float) -> None:
        quality, eye = frame.quality, np.array(frame.camera.position, np.float64)
        detail = quality.texture_quality.pick(0.4, 0.8, 1.0)
        limits = float(view_distance), detail, bool(quality.shadows)
        sides, count = frame.camera.sides(aspect), len(self._tiles)
        cull_tiles(self.spheres, count, eye, sides, limits, self._sights, self._distances)
        sights, place = self._sights.tobytes(), eye.tolist()
        if sights != self._listed_for or math.dist(place, self._listed_at) > OUT_OF_DATE:
            self._listed_for, self._listed_at = sights, place
            self._list()
        frame.tiles, frame.pieces = self._tile_draws, self._piece_draws
        poses = self._poses.copy()
        poses[:, 0, 0, :3, 3], poses[:, 0, 0, 3, 0] = self._origins - eye, frame.daylight.darkness
        for (mesh, in_view, is_near), pose in zip(self._models, poses, strict=True):
            frame.models.append(ModelDraw(mesh, pose, None, in_view, is_near))

    def _list(self) -> None:
        self._tile_draws: list[TileDraw] = []
        self._piece_draws: list[PieceDraw] = []
        self._models: list[tuple[Mesh, bool, bool]] = []
        origins: list[Floats] = []
        rows, count = self._sights.nonzero()[0], len(self._tiles)
        seen = (self._sights[rows] == IN_VIEW).tolist(), self._distances[rows].tolist()
        for row, in_view, distance in zip(rows.tolist(), *seen, strict=True):
            if row < count:
                self._tile_draws.append(TileDraw(self._tiles[row], in_view, distance))
                continue
            piece, tile = self._pieces[row - count], self._owners[row - count]
            if piece.mesh:
                self._models.append((piece.mesh, in_view, distance < SHADOW_SHARE * piece.reach))
                origins.append(tile.origin)
            else:
                maps = self._maps(piece.track_type) if piece.track_type else ()
                self._piece_draws.append(PieceDraw(piece, tile, in_view, distance, maps))
        self._origins = np.array(origins).reshape(-1, 3)
        self._poses = _AT_REST.repeat(len(origins), axis=0)

    def _maps(self, kind: TrackType) -> tuple[Texture | None, ...]:
        assets = kind.texture, kind.normal_map, kind.depth_map, kind.occlusion_map
        return tuple(map(self._library.texture, assets)) if any(assets) else ()
