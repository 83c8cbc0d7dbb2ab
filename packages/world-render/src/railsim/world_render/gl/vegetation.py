"""The passes that draw plants: models close by, impostors beyond them, and grass and crops."""

import math
import struct
from collections.abc import Iterator
from typing import Any
from weakref import WeakKeyDictionary

import moderngl
import numpy as np

from railsim.content.terrain import TILE_SIZE
from railsim.world_render.gl.device import UNITS, Call, Device, Order, Setting, bound, pack_vector
from railsim.world_render.gl.landscape import maps_of, offset_of, vertex_array
from railsim.world_render.gl.pictures import Pictures
from railsim.world_render.gl.plans import Entry, Plans
from railsim.world_render.scene.frame import Frame
from railsim.world_render.scene.mesh import Geometry
from railsim.world_render.scene.quality import Level
from railsim.world_render.scene.tile import (
    OUT_OF_DATE,
    PlantModel,
    PlantPart,
    Tile,
    Vegetation,
)

_LAYOUT = ("position 3", "normal 3", "uv 2", "colour 3", "cutoff 1")
_CELL, _LARGEST_ATLAS = 256, 4096
_CARDS_A_DRAW = 2**15
_pack_integer, _pack_box = struct.Struct("i").pack, struct.Struct("2f").pack
_pack_place, _pack_window = struct.Struct("4f").pack, struct.Struct("4i").pack
# For each quality, the spacing and reach of each layer of herbs, in metres.
_HERBS = {
    Level.Low: (),
    Level.Medium: ((0.8, 32.0), (2.0, 100.0)),
    Level.High: ((0.5, 38.0), (1.6, 150.0)),
}


class _Cards:
    """Quadrilaterals that a vertex shader makes from their numbers.

    One long draw is much faster than a copy for each, on any graphics card and in software.
    """

    def __init__(self, device: Device, program: Any) -> None:
        self._device, self.program = device, program
        corners = 4 * np.arange(_CARDS_A_DRAW)[:, None] + [0, 1, 2, 2, 1, 3]
        indices = device.context.buffer(corners.astype(np.uint32))
        self._array = device.context.vertex_array(program, [], indices)
        self._place = program["cards"].write

    def calls(self, count: int, *settings: Setting) -> list[tuple[Call, int]]:
        """Each with the number of its first card."""
        return [
            (Call(self._array, 2 * min(count - first, _CARDS_A_DRAW), self._place, settings), first)
            for first in range(0, count, _CARDS_A_DRAW)
        ]


class _Impostors(_Cards):
    def __init__(self, device: Device, variant: str) -> None:
        super().__init__(device, device.program("plant_card", "plant_card", variant))
        self._calls: WeakKeyDictionary[Tile, list[tuple[Call, int]]] = WeakKeyDictionary()

    def entries(self, tile: Tile, *, backwards: bool = False) -> list[Entry]:
        if (calls := self._calls.get(tile)) is None:
            plants = bound(self._device.uploads.whole(tile.plants), "plants")
            calls = self._calls[tile] = self.calls(tile.plant_count, plants)
        last = tile.plant_count - 1 if backwards else 0
        return [(call, tile, first - last) for call, first in calls]


class _Models:
    """`place` names the uniform that tells one draw from the next."""

    def __init__(self, device: Device, pictures: Pictures, variant: str, place: str) -> None:
        self._device, self._pictures = device, pictures
        self.program: Any = device.program("plant", "plant", variant)
        self._place = self.program[place].write
        self._calls: WeakKeyDictionary[Geometry, Call] = WeakKeyDictionary()

    def call(self, part: PlantPart) -> Call:
        geometry, texture = part
        if (call := self._calls.get(geometry)) is None:
            vertices, triangles = geometry.vertices, geometry.triangles
            array = vertex_array(self._device, self.program, _LAYOUT, vertices, triangles)
            colours = bound(self._pictures.of(texture), "colour_map")
            call = self._calls[geometry] = Call(array, len(triangles), self._place, (colours,))
        return call


class PlantPass:
    def __init__(self, device: Device) -> None:
        self._device, self._pictures = device, Pictures(device)
        self._portraits = _Models(device, self._pictures, "PORTRAIT", "box")
        self._shadows = _Impostors(device, "SHADOW")
        self._variants: dict[str, tuple[_Models, _Impostors]] = {}
        self._near: dict[str, list[Order]] = {}
        self._plans = Plans(device)
        self._gathered: Vegetation | None = None
        self._portrayed: tuple[PlantModel, ...] = ()
        self._atlases: list[moderngl.Texture] = []

    def prepare(self, frame: Frame) -> None:
        if vegetation := frame.vegetation:
            if vegetation is not self._gathered:
                self._gathered, self._near = vegetation, {}
            if vegetation.models != self._portrayed:
                self._portray(vegetation.models)
            for name, atlas in zip(("plant_colours", "plant_normals"), self._atlases, strict=True):
                atlas.use(UNITS[name])
            self._device.uploads.whole(vegetation.kinds).use(UNITS["plant_kinds"])

    def _portray(self, models: tuple[PlantModel, ...]) -> None:
        """Draws each model from the side into a cell of the impostors' atlases."""
        context, columns = self._device.context, math.ceil(len(models) ** 0.5)
        cell = min(_CELL, _LARGEST_ATLAS // columns)
        size = (columns * cell,) * 2
        self._portrayed, self._atlases = models, [context.texture(size, 4) for _ in range(2)]
        target = context.framebuffer(self._atlases, context.depth_renderbuffer(size))
        with self._device.work:
            target.use()
            target.clear()
        context.enable_only(moderngl.DEPTH_TEST)
        context.depth_func = "<="
        for number, model in enumerate(models):
            target.viewport = (number % columns * cell, number // columns * cell, cell, cell)
            box = _pack_box(model.radius, model.height)
            self._device.draw([(self._portraits.call(part), box, 1) for part in model.levels[0]])
        with self._device.work:
            for atlas in self._atlases:
                atlas.build_mipmaps(max_level=5)
        self._columns = columns
        self._has_twigs = any(model.cutoff < 0 for model in models)

    def draw_shadows(self, frame: Frame, light_projection: bytes, reach: float) -> None:
        """Every plant casts the shadow of its impostor."""
        if frame.vegetation:
            self._shadows.program["light_projection"].write(light_projection)
            self._shadows.program["columns"].write(_pack_integer(self._columns))
            self._plans.draw(frame, self._casters, reach + OUT_OF_DATE)

    def _casters(self, frame: Frame, reach: float) -> Iterator[Entry]:
        for tile, _, distance in frame.tiles:
            if distance < reach:
                yield from self._shadows.entries(tile)

    def draw(self, frame: Frame) -> None:
        if frame.vegetation:
            self._draw_models(frame, frame.vegetation, "SOLID")
            self._draw_impostors(frame, frame.vegetation, "SOLID")

    def draw_twigs(self, frame: Frame) -> None:
        """Of bare trees, blended from far to near."""
        if frame.vegetation and self._has_twigs:
            self._draw_impostors(frame, frame.vegetation, "TWIGS")
            self._draw_models(frame, frame.vegetation, "TWIGS")

    def _variant(self, name: str) -> tuple[_Models, _Impostors]:
        if name not in self._variants:
            models = _Models(self._device, self._pictures, name, "first_plant")
            self._variants[name] = models, _Impostors(self._device, name)
        return self._variants[name]

    def _draw_models(self, frame: Frame, vegetation: Vegetation, variant: str) -> None:
        models = self._variant(variant)[0]
        if variant not in self._near:
            self._near[variant] = [
                (models.call(part), _pack_integer(first), count)
                for parts, first, count in vegetation.batches
                for part in parts
                if variant != "TWIGS" or part.is_blended
            ]
        self._device.uploads.whole(vegetation.near).use(UNITS["plants"])
        models.program["offset"].write(_from_the_camera(frame, vegetation))
        self._device.draw(self._near[variant])

    def _draw_impostors(self, frame: Frame, vegetation: Vegetation, variant: str) -> None:
        program = self._variant(variant)[1].program
        program["gathered_at"].write(_from_the_camera(frame, vegetation))
        program["columns"].write(_pack_integer(self._columns))
        self._plans.draw(frame, self._impostors, variant, vegetation.reach + OUT_OF_DATE)

    def _impostors(self, frame: Frame, variant: str, reach: float) -> Iterator[Entry]:
        impostors, is_blended = self._variant(variant)[1], variant == "TWIGS"
        west, _, north = frame.camera.axes[:, 2].tolist()
        for tile, in_view, distance in frame.tiles[:: -1 if is_blended else 1]:
            if in_view and distance < reach:
                # From near to far, a wood's front hides the rest before that is shaded.
                along_x, along_z = tile.plant_order
                backwards = (along_x * west + along_z * north > 0) != is_blended
                yield from impostors.entries(tile, backwards=backwards)


def _from_the_camera(frame: Frame, vegetation: Vegetation) -> bytes:
    return pack_vector(*(vegetation.eye - frame.camera.position).tolist())


class HerbPass:
    """A card in each cell of a grid before the camera, shaped by the tile's maps."""

    def __init__(self, device: Device) -> None:
        self._device = device
        self._cards = _Cards(device, device.program("herb", "herb"))
        self._atlas = device.shipped_texture("herbs.png")
        self._maps: WeakKeyDictionary[Tile, tuple[Setting, ...]] = WeakKeyDictionary()

    def draw(self, frame: Frame) -> None:
        program, inner, orders = self._cards.program, 0.0, []
        west, _, north = frame.camera.axes[:, 2].tolist()
        self._atlas.use(UNITS["colour_map"])
        for spacing, reach in _HERBS[frame.quality.texture_quality]:
            layer, inner = (program["layer"].write, pack_vector(spacing, inner, reach)), reach
            farthest = reach + OUT_OF_DATE
            for tile, in_view, distance in frame.tiles:
                if distance <= farthest and in_view:
                    x, y, z = offset_of(frame, tile)
                    first_x, columns = _cells(-0.4 * reach * west - x, reach, spacing, west)
                    first_z, rows = _cells(-0.4 * reach * north - z, reach, spacing, north)
                    if columns > 0 and rows > 0:
                        window = _pack_window(first_x, first_z, columns, rows)
                        settings = layer, (program["window"].write, window), *self._maps_of(tile)
                        for call, first in self._cards.calls(columns * rows, *settings):
                            orders.append((call, _pack_place(x, y, z, first), 1))
        self._device.draw(orders)

    def _maps_of(self, tile: Tile) -> tuple[Setting, ...]:
        if (maps := self._maps.get(tile)) is None:
            heights = bound(self._device.uploads.whole(tile.heights), "heights")
            maps = self._maps[tile] = (*maps_of(self._device, self._cards.program, tile), heights)
        return maps


def _cells(middle: float, reach: float, spacing: float, heading: float) -> tuple[int, int]:
    """Along one axis of a tile: the first cell that the view may cover, and how many."""
    half, limit = (0.75 - 0.15 * abs(heading)) * reach, round(TILE_SIZE / 2 / spacing)
    first = max(math.floor((middle - half) / spacing), -limit)
    return first, min(math.ceil((middle + half) / spacing), limit) - first
