"""The passes that draw tiles: the ground, what is built on it, and wires."""

import math
from bisect import bisect
from collections.abc import Container
from functools import cache
from typing import Any
from weakref import WeakKeyDictionary

import moderngl
import numpy as np
from numpy.typing import NDArray

from railsim.content.terrain.grid import TILE_SIZE, square_grid
from railsim.content.terrain.tiles import tile_triangles
from railsim.world_render.gl.device import UNITS, Device, pack_vector
from railsim.world_render.gl.pictures import Pictures
from railsim.world_render.scene.crops import crop_table
from railsim.world_render.scene.frame import Drape, Frame
from railsim.world_render.scene.quality import Level
from railsim.world_render.scene.tile import Layer, Offset, Piece, PieceDraw, Tile, sleeper_reach

_LAYOUTS = {
    Layer.Masonry: ("position 3", "normal 3", "uv 2", "colour 3", "finish 4", "windows 4"),
    Layer.Bed: ("position 3", "normal 3", "track 4", "ballast 3", "sleeper 3"),
    Layer.Road: ("position 3", "normal 3", "place 4", "design 4"),
}
_GROUND_LAYOUT = ("position 3", "slope 2", "works 3")
_BALLAST_MAPS = ("colour_map", "ballast_normals", "ballast_depth", "ballast_occlusion")
# From what distance every second and every fourth point of a fine grid is enough.
_COARSER_FROM = {
    Level.Low: (130.0, 480.0),
    Level.Medium: (500.0, 1500.0),
    Level.High: (650.0, 1900.0),
}
_FEWEST_CELLS, _SQUARES = 32, 4


def vertex_array(
    device: Device, program: Any, layout: tuple[str, ...], vertices: Any, triangles: Any
) -> moderngl.VertexArray:
    """`layout` has the name, without `in_`, and the size of each attribute."""
    formats, names = [], []
    for name, size in map(str.split, layout):
        is_used = program.get(f"in_{name}", None) is not None
        formats.append(f"{size}f" if is_used else f"{size}x4")
        names += [f"in_{name}"] * is_used
    content = [(device.uploads.whole(vertices), " ".join(formats), *names)]
    return device.context.vertex_array(program, content, device.uploads.whole(triangles))


def use_maps(device: Device, program: Any, tile: Tile) -> None:
    """For a shader that includes land_use.glsl."""
    device.uploads.whole(tile.parcels).use(UNITS["parcels"])
    device.uploads.whole(tile.cover).use(UNITS["cover"])
    program["tile_centre"].value = tile.origin[0], tile.origin[2]


class GroundPass:
    def __init__(self, device: Device) -> None:
        self._device = device
        self._programs = [device.program("ground", "ground", *more) for more in ((), ("FAR",))]
        self._draws: WeakKeyDictionary[Tile, dict[int, _GroundDraw]] = WeakKeyDictionary()

    def prepare(self, frame: Frame) -> None:
        self._device.uploads.whole(crop_table(round(frame.season.day))).use(UNITS["crops"])

    def draw(self, frame: Frame) -> None:
        quality = frame.quality.texture_quality
        for tile, offset, in_view, distance in frame.tiles:
            if in_view:
                level = bisect(_COARSER_FROM[quality], distance)
                if level not in (draws := self._draws.setdefault(tile, {})):
                    draws[level] = _GroundDraw(self._device, self._programs[level > 0], tile, level)
                # A software renderer pays dearly for triangles behind the camera.
                is_cut = quality == Level.Low and not level
                draws[level].draw(offset, _squares_in_view(frame, offset) if is_cut else None)


def _squares_in_view(frame: Frame, offset: Offset) -> list[bool]:
    """Of a tile's `_SQUARES` each way: those that are not wholly behind the camera."""
    side = TILE_SIZE / _SQUARES
    middles = square_grid(np.array(offset[::2]), (np.arange(_SQUARES) + 0.5) * side - TILE_SIZE / 2)
    back = frame.camera.axes[:, 2]
    behind = middles @ back[::2] - abs(back[1]) * (abs(offset[1]) + TILE_SIZE)
    return list((behind < 0.71 * side).tolist())


@cache
def _by_square(side: int, stride: int) -> tuple[NDArray[np.uint32], list[int]]:
    """A tile's triangles in the order of its squares, and where those of each end."""
    triangles = tile_triangles(side, stride)
    i, j = (np.stack(np.divmod(triangles[:, 0], side)).astype(int) - 1).clip(0, side - 4)
    squares = i * _SQUARES // (side - 3) * _SQUARES + j * _SQUARES // (side - 3)
    return triangles[squares.argsort(kind="stable")], np.bincount(squares).cumsum().tolist()


def _triangles_at(tile: Tile, level: int) -> tuple[NDArray[np.uint32], list[int]]:
    side = len(tile.heights)
    return _by_square(side, min(2**level, max((side - 3) // _FEWEST_CELLS, 1)))


class _GroundDraw:
    """One tile at one level of detail, with all looked up that a frame would otherwise have to."""

    def __init__(self, device: Device, program: Any, tile: Tile, level: int) -> None:
        triangles, self._ends = _triangles_at(tile, level)
        self._array = vertex_array(device, program, _GROUND_LAYOUT, tile.ground, triangles)
        self._device, self._count = device, len(triangles)
        self._parcels, self._cover = map(device.uploads.whole, (tile.parcels, tile.cover))
        self._centre = tile.origin[::2].astype("f").tobytes()
        self._set_centre, self._offset = program["tile_centre"].write, program["offset"]

    def draw(self, offset: Offset, squares: list[bool] | None) -> None:
        self._parcels.use(UNITS["parcels"])
        self._cover.use(UNITS["cover"])
        self._set_centre(self._centre)
        self._offset.write(pack_vector(*offset))
        if squares is None:
            self._device.triangles(self._array, self._count)
            return
        for is_shown, first, end in zip(squares, [0, *self._ends], self._ends, strict=False):
            if is_shown:
                self._device.triangles(self._array, end - first, first=first)


class DrapePass:
    """Draws the ground once more, with an aerial picture on it."""

    def __init__(self, device: Device) -> None:
        self._device = device
        self._program: Any = device.program("drape", "drape")
        self._arrays: WeakKeyDictionary[Tile, dict[int, Any]] = WeakKeyDictionary()

    def draw(self, frame: Frame, drape: Drape) -> None:
        for tile, offset, in_view, distance in frame.tiles:
            key = math.floor(tile.middle[0] / TILE_SIZE), math.floor(tile.middle[1] / TILE_SIZE)
            if in_view and (picture := drape.pictures.get(key)) is not None:
                level = bisect(_COARSER_FROM[frame.quality.texture_quality], distance)
                triangles = _triangles_at(tile, level)[0]
                if level not in (arrays := self._arrays.setdefault(tile, {})):
                    arrays[level] = vertex_array(
                        self._device, self._program, _GROUND_LAYOUT, tile.ground, triangles
                    )
                texture = self._device.uploads.whole(picture)
                if texture.filter[0] == moderngl.LINEAR:
                    texture.build_mipmaps()
                    texture.anisotropy = frame.quality.texture_quality.pick(1.0, 4.0, 8.0)
                texture.use(UNITS["colour_map"])
                self._program["offset"].value = offset
                self._device.triangles(arrays[level], len(triangles))


class PiecePass:
    """Buildings and other masonry, track beds and roads."""

    def __init__(self, device: Device) -> None:
        self._device, self._pictures = device, Pictures(device)
        self._programs: dict[tuple[Layer, str], Any] = {}
        self._arrays: WeakKeyDictionary[Piece, dict[int, Any]] = WeakKeyDictionary()

    def _program(self, layer: Layer, variant: str = "PLAIN") -> Any:
        if (layer, variant) not in self._programs:
            name = layer.name.lower()
            self._programs[layer, variant] = self._device.program(name, name, variant)
        return self._programs[layer, variant]

    def prepare(self, frame: Frame) -> None:
        self._draws, self._sleeper_reach = frame.pieces, sleeper_reach(frame.quality)

    def draw_shadows(self, light_projection: bytes, reach: float) -> None:
        program = self._program(Layer.Masonry, "SHADOW")
        program["light_projection"].write(light_projection)
        for draw in self._draws:
            if draw.piece.layer == Layer.Masonry and draw.distance < reach:
                self._draw(program, draw)

    def draw(self, only: Container[Layer] | None = None) -> None:
        for draw in self._draws:
            if draw.in_view and (only is None or draw.piece.layer in only):
                kind = draw.piece.track_type
                program = self._program(draw.piece.layer, "TEXTURED" if any(draw.maps) else "PLAIN")
                if kind:
                    program["sleeper_reach"].value = self._sleeper_reach
                if kind and any(draw.maps):
                    program["has_maps"].value = tuple(float(bool(each)) for each in draw.maps)
                    program["repeat_size"].value = kind.texture_scale
                    for name, source in zip(_BALLAST_MAPS, draw.maps, strict=True):
                        self._pictures.of(source, is_colour=name == "colour_map").use(UNITS[name])
                self._draw(program, draw)

    def _draw(self, program: Any, draw: PieceDraw) -> None:
        piece, geometry = draw.piece, draw.piece.geometry
        arrays = self._arrays.setdefault(piece, {})
        if program.glo not in arrays:
            arrays[program.glo] = vertex_array(
                self._device, program, _LAYOUTS[piece.layer], geometry.vertices, geometry.triangles
            )
        program["offset"].write(pack_vector(*draw.offset))
        self._device.triangles(arrays[program.glo], len(geometry.triangles))


class WirePass:
    _REACH = 1200.0

    def __init__(self, device: Device) -> None:
        self._device = device
        self._program: Any = device.program("wire", "wire")
        self._arrays: WeakKeyDictionary[Tile, moderngl.VertexArray] = WeakKeyDictionary()

    def draw(self, frame: Frame) -> None:
        for tile, offset, in_view, distance in frame.tiles:
            if in_view and tile.wires is not None and distance < self._REACH:
                if tile not in self._arrays:
                    wires = self._device.uploads.whole(tile.wires)
                    content = [(wires, "3f 3f 1f/i", "in_start", "in_end", "in_radius")]
                    self._arrays[tile] = self._device.context.vertex_array(self._program, content)
                self._program["offset"].value = offset
                self._device.cards(self._arrays[tile], len(tile.wires))
