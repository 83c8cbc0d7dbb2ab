"""The passes that draw plants: models close by, impostors beyond them, and grass and crops."""

import math
from typing import Any
from weakref import WeakKeyDictionary

import moderngl
import numpy as np

from railsim.content.terrain import TILE_SIZE
from railsim.world_render.gl.device import UNITS, Device, pack_integer, pack_vector
from railsim.world_render.gl.landscape import use_maps, vertex_array
from railsim.world_render.gl.pictures import Pictures
from railsim.world_render.scene.frame import Frame
from railsim.world_render.scene.mesh import Geometry
from railsim.world_render.scene.quality import Level
from railsim.world_render.scene.tile import Offset, PlantModel, PlantPart, Tile, Vegetation

_LAYOUT = ("position 3", "normal 3", "uv 2", "colour 3", "cutoff 1")
_CELL, _LARGEST_ATLAS = 256, 4096
_CARDS_A_DRAW = 2**15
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
        self._first, self._offset = 0, program["offset"]

    def draw(self, count: int, offset: Offset) -> None:
        self._offset.write(pack_vector(*offset))
        if 0 < count <= _CARDS_A_DRAW and not self._first:
            self._device.triangles(self._array, 2 * count)
            return
        for first in range(0, count, _CARDS_A_DRAW):
            self.program["first_card"].value = self._first = first
            self._device.triangles(self._array, 2 * min(count - first, _CARDS_A_DRAW))


class PlantPass:
    def __init__(self, device: Device) -> None:
        self._device, self._pictures = device, Pictures(device)
        self._portrait: Any = device.program("plant", "plant", "PORTRAIT")
        self._shadows = _Cards(device, device.program("plant_card", "plant_card", "SHADOW"))
        self._programs: dict[str, tuple[Any, _Cards]] = {}
        self._arrays: WeakKeyDictionary[Geometry, dict[Any, Any]] = WeakKeyDictionary()
        self._portrayed: tuple[PlantModel, ...] = ()
        self._atlases: list[moderngl.Texture] = []

    def prepare(self, frame: Frame) -> None:
        if vegetation := frame.vegetation:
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
            self._portrait["box"].value = model.radius, model.height
            self._draw_parts(self._portrait, model.levels[0], 1)
        with self._device.work:
            for atlas in self._atlases:
                atlas.build_mipmaps(max_level=5)
        self._columns = columns
        self._has_twigs = any(model.cutoff < 0 for model in models)

    def _draw_parts(self, program: Any, parts: tuple[PlantPart, ...], copies: int) -> None:
        for geometry, texture in parts:
            if (arrays := self._arrays.get(geometry)) is None:
                arrays = self._arrays[geometry] = {}
            if program not in arrays:
                arrays[program] = vertex_array(
                    self._device, program, _LAYOUT, geometry.vertices, geometry.triangles
                )
            self._pictures.of(texture).use(UNITS["colour_map"])
            self._device.triangles(arrays[program], len(geometry.triangles), copies=copies)

    def draw_shadows(self, frame: Frame, light_projection: bytes, reach: float) -> None:
        """Every plant casts the shadow of its impostor."""
        if frame.vegetation:
            self._shadows.program["light_projection"].write(light_projection)
            self._shadows.program["columns"].value = self._columns
            for draw in frame.tiles:
                if draw.distance < reach:
                    self._draw_cards(self._shadows, draw.tile, draw.offset)

    def draw(self, frame: Frame) -> None:
        if frame.vegetation:
            self._draw_models(frame, frame.vegetation, "SOLID")
            self._draw_impostors(frame, frame.vegetation, "SOLID")

    def draw_twigs(self, frame: Frame) -> None:
        """Of bare trees, blended from far to near."""
        if frame.vegetation and self._has_twigs:
            self._draw_impostors(frame, frame.vegetation, "TWIGS")
            self._draw_models(frame, frame.vegetation, "TWIGS")

    def _programs_for(self, variant: str) -> tuple[Any, _Cards]:
        if variant not in self._programs:
            device = self._device
            cards = _Cards(device, device.program("plant_card", "plant_card", variant))
            self._programs[variant] = device.program("plant", "plant", variant), cards
        return self._programs[variant]

    def _draw_models(self, frame: Frame, vegetation: Vegetation, variant: str) -> None:
        program = self._programs_for(variant)[0]
        self._device.uploads.whole(vegetation.near).use(UNITS["plants"])
        program["offset"].value = tuple(vegetation.eye - frame.camera.position)
        first_plant = program["first_plant"]
        for parts, first, count in vegetation.batches:
            if variant == "TWIGS":
                parts = tuple(part for part in parts if part.is_blended)
            first_plant.write(pack_integer(first))
            self._draw_parts(program, parts, count)

    def _draw_impostors(self, frame: Frame, vegetation: Vegetation, variant: str) -> None:
        cards = self._programs_for(variant)[1]
        cards.program["gathered_at"].value = tuple(vegetation.eye - frame.camera.position)
        cards.program["columns"].value = self._columns
        last_first, (east, _, south) = (
            cards.program["last_first"],
            (-frame.camera.axes[:, 2]).tolist(),
        )
        for draw in frame.tiles[:: -1 if variant == "TWIGS" else 1]:
            if draw.in_view and draw.tile.plant_count and draw.distance < vegetation.reach:
                # From near to far, a wood's front hides the rest before that is shaded.
                tile, (along_x, along_z) = draw.tile, draw.tile.plant_order
                is_backwards = (along_x * east + along_z * south < 0) != (variant == "TWIGS")
                last_first.write(pack_integer((tile.plant_count - 1) * is_backwards))
                self._draw_cards(cards, draw.tile, draw.offset)

    def _draw_cards(self, cards: _Cards, tile: Tile, offset: Offset) -> None:
        self._device.uploads.whole(tile.plants).use(UNITS["plants"])
        cards.draw(tile.plant_count, offset)


class HerbPass:
    """A card in each cell of a grid before the camera, shaped by the tile's maps."""

    def __init__(self, device: Device) -> None:
        self._device = device
        self._cards = _Cards(device, device.program("herb", "herb"))
        self._atlas = device.shipped_texture("herbs.png")

    def draw(self, frame: Frame) -> None:
        program, inner = self._cards.program, 0.0
        east, _, south = (-frame.camera.axes[:, 2]).tolist()
        self._atlas.use(UNITS["colour_map"])
        for spacing, reach in _HERBS[frame.quality.texture_quality]:
            program["layer"].value, inner = (spacing, inner, reach), reach
            for tile, offset, in_view, distance in frame.tiles:
                if not in_view or distance > reach:
                    continue
                first_x, columns = _cells(0.4 * reach * east - offset[0], reach, spacing, east)
                first_z, rows = _cells(0.4 * reach * south - offset[2], reach, spacing, south)
                if columns > 0 and rows > 0:
                    use_maps(self._device, program, tile)
                    self._device.uploads.whole(tile.heights).use(UNITS["heights"])
                    program["window"].value = first_x, first_z, columns, rows
                    self._cards.draw(columns * rows, offset)


def _cells(middle: float, reach: float, spacing: float, heading: float) -> tuple[int, int]:
    """Along one axis of a tile: the first cell that the view may cover, and how many."""
    half, limit = (0.75 - 0.15 * abs(heading)) * reach, round(TILE_SIZE / 2 / spacing)
    first = max(math.floor((middle - half) / spacing), -limit)
    return first, min(math.ceil((middle + half) / spacing), limit) - first
