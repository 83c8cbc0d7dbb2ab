"""The passes that draw tiles: the ground, what is built on it, and wires."""

import math
from bisect import bisect
from collections import defaultdict
from collections.abc import Iterator
from functools import cache
from typing import Any
from weakref import WeakKeyDictionary

import moderngl
import numpy as np
from numpy.typing import NDArray

from railsim.content.gltf import Texture
from railsim.content.terrain.grid import TILE_SIZE, square_grid
from railsim.content.terrain.tiles import tile_triangles
from railsim.world_render.gl.device import UNITS, Call, Device, Setting, bound, pack_vector
from railsim.world_render.gl.pictures import Pictures
from railsim.world_render.gl.plans import Entry, Plans
from railsim.world_render.scene.crops import crop_table
from railsim.world_render.scene.frame import Drape, Frame
from railsim.world_render.scene.quality import Level
from railsim.world_render.scene.tile import OUT_OF_DATE, Layer, Piece, Tile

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


def offset_of(frame: Frame, tile: Tile) -> list[float]:
    return list((tile.origin - frame.camera.position).tolist())


def maps_of(device: Device, program: Any, tile: Tile) -> tuple[Setting, ...]:
    """For a shader that includes land_use.glsl."""
    return (
        bound(device.uploads.whole(tile.parcels), "parcels"),
        bound(device.uploads.whole(tile.cover), "cover"),
        (program["tile_centre"].write, tile.origin[::2].astype("f").tobytes()),
    )


class GroundPass:
    def __init__(self, device: Device) -> None:
        self._device, self._plans = device, Plans(device)
        self._programs = [device.program("ground", "ground", *more) for more in ((), ("FAR",))]
        self._calls: dict[int, WeakKeyDictionary[Tile, Call]] = defaultdict(WeakKeyDictionary)

    def prepare(self, frame: Frame) -> None:
        self._device.uploads.whole(crop_table(round(frame.season.day))).use(UNITS["crops"])

    def draw(self, frame: Frame) -> None:
        quality = frame.quality.texture_quality
        if quality == Level.Low:
            self._draw_what_is_ahead(frame)
        self._plans.draw(frame, self._entries, quality)

    def _entries(self, frame: Frame, quality: Level) -> Iterator[Entry]:
        limits, finest = _COARSER_FROM[quality], quality == Level.Low
        for tile, in_view, distance in frame.tiles:
            if in_view and (level := bisect(limits, distance)) >= finest:
                yield self._calls[level].get(tile) or self._call(tile, level), tile, None

    def _draw_what_is_ahead(self, frame: Frame) -> None:
        """Of the finest tiles: a software renderer pays dearly for triangles behind the camera."""
        limit = _COARSER_FROM[Level.Low][0]
        for tile, in_view, distance in frame.tiles:
            if distance < limit and in_view:
                call = self._calls[0].get(tile) or self._call(tile, 0)
                offset = offset_of(frame, tile)
                squares = _squares(call, tile, _squares_in_view(frame, offset))
                self._device.draw([(square, pack_vector(*offset), 1) for square in squares])

    def _call(self, tile: Tile, level: int) -> Call:
        program, triangles = self._programs[level > 0], _triangles_at(tile, level)[0]
        array = vertex_array(self._device, program, _GROUND_LAYOUT, tile.ground, triangles)
        maps = maps_of(self._device, program, tile)
        call = self._calls[level][tile] = Call(array, len(triangles), program["offset"].write, maps)
        return call


def _squares(whole: Call, tile: Tile, shown: list[bool]) -> list[Call]:
    ends = _triangles_at(tile, 0)[1]
    return [
        Call(whole.array, end - first, whole.place, whole.settings, first)
        for is_shown, first, end in zip(shown, [0, *ends], ends, strict=False)
        if is_shown
    ]


def _squares_in_view(frame: Frame, offset: list[float]) -> list[bool]:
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


class DrapePass:
    """Draws the ground once more, with an aerial picture on it."""

    def __init__(self, device: Device) -> None:
        self._device = device
        self._program: Any = device.program("drape", "drape")
        self._arrays: WeakKeyDictionary[Tile, dict[int, Any]] = WeakKeyDictionary()

    def draw(self, frame: Frame, drape: Drape) -> None:
        for tile, in_view, distance in frame.tiles:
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
                self._program["offset"].value = offset_of(frame, tile)
                self._device.triangles(arrays[level], len(triangles))


class PiecePass:
    """Buildings and other masonry, track beds and roads."""

    def __init__(self, device: Device) -> None:
        self._device, self._pictures = device, Pictures(device)
        self._programs: dict[tuple[Layer, str], Any] = {}
        self._calls: WeakKeyDictionary[Piece, Call] = WeakKeyDictionary()
        self._shadow_calls: WeakKeyDictionary[Piece, Call] = WeakKeyDictionary()
        self._plans = Plans(device)

    def _program(self, layer: Layer, variant: str) -> Any:
        if (layer, variant) not in self._programs:
            name = layer.name.lower()
            self._programs[layer, variant] = self._device.program(name, name, variant)
        return self._programs[layer, variant]

    def draw_shadows(self, frame: Frame, light_projection: bytes, reach: float) -> None:
        self._program(Layer.Masonry, "SHADOW")["light_projection"].write(light_projection)
        self._plans.draw(frame, self._casters, reach + OUT_OF_DATE)

    def _casters(self, frame: Frame, reach: float) -> Iterator[Entry]:
        for piece, tile, _, distance, _ in frame.pieces:
            if distance < reach and piece.layer == Layer.Masonry:
                if (call := self._shadow_calls.get(piece)) is None:
                    program = self._program(Layer.Masonry, "SHADOW")
                    call = self._shadow_calls[piece] = self._call(program, piece)
                yield call, tile, None

    def draw(self, frame: Frame, *layers: Layer) -> None:
        self._plans.draw(frame, self._entries, *layers)

    def _entries(self, frame: Frame, *layers: Layer) -> Iterator[Entry]:
        for piece, tile, in_view, _, maps in frame.pieces:
            if in_view and piece.layer in layers:
                yield self._calls.get(piece) or self._visible_call(piece, maps), tile, None

    def _visible_call(self, piece: Piece, maps: tuple[Texture | None, ...]) -> Call:
        program = self._program(piece.layer, "TEXTURED" if any(maps) else "PLAIN")
        settings: list[Setting] = []
        if piece.track_type and any(maps):
            uniforms = {
                "has_maps": [bool(each) for each in maps],
                "repeat_size": piece.track_type.texture_scale,
            }
            settings += [
                (program[k].write, np.array(v, "f").tobytes()) for k, v in uniforms.items()
            ]
            for name, source in zip(_BALLAST_MAPS, maps, strict=True):
                texture = self._pictures.of(source, is_colour=name == "colour_map")
                settings.append(bound(texture, name))
        call = self._calls[piece] = self._call(program, piece)._replace(settings=tuple(settings))
        return call

    def _call(self, program: Any, piece: Piece) -> Call:
        vertices, triangles = piece.geometry.vertices, piece.geometry.triangles
        array = vertex_array(self._device, program, _LAYOUTS[piece.layer], vertices, triangles)
        return Call(array, len(triangles), program["offset"].write)


class WirePass:
    _REACH = 1200.0

    def __init__(self, device: Device) -> None:
        self._device = device
        self._program: Any = device.program("wire", "wire")
        self._arrays: WeakKeyDictionary[Tile, moderngl.VertexArray] = WeakKeyDictionary()

    def draw(self, frame: Frame) -> None:
        for tile, in_view, distance in frame.tiles:
            if distance < self._REACH and in_view and tile.wires is not None:
                if (array := self._arrays.get(tile)) is None:
                    wires = self._device.uploads.whole(tile.wires)
                    content = [(wires, "3f 3f 1f/i", "in_start", "in_end", "in_radius")]
                    array = self._device.context.vertex_array(self._program, content)
                    self._arrays[tile] = array
                self._program["offset"].write(pack_vector(*offset_of(frame, tile)))
                self._device.cards(array, len(tile.wires))
