"""The passes that draw tiles: ground, track bed, plants and wires."""

from typing import Any
from weakref import WeakKeyDictionary

import moderngl
import numpy as np

from railsim.world_render.gl.device import UNITS, Device
from railsim.world_render.scene.frame import Frame, Tile
from railsim.world_render.scene.mesh import Geometry


class _TilePass:
    """Keeps a tile's vertex array for as long as the tile lives."""

    def __init__(self, device: Device, program: Any, *layout: str) -> None:
        self._device, self._program, self._layout = device, program, layout
        self._offset = program["offset"]
        self._arrays: WeakKeyDictionary[Tile, moderngl.VertexArray] = WeakKeyDictionary()

    def array(self, tile: Tile, data: Geometry | np.ndarray) -> moderngl.VertexArray:
        if tile not in self._arrays:
            context, whole = self._device.context, self._device.uploads.whole
            if isinstance(data, Geometry):
                vertices, indices = whole(data.vertices), whole(data.triangles)
            else:
                vertices, indices = whole(data), None
            content = [(vertices, *self._layout)]
            self._arrays[tile] = context.vertex_array(self._program, content, indices)
        return self._arrays[tile]


class GroundPass(_TilePass):
    def __init__(self, device: Device) -> None:
        layout = ("3f 3f 4f 4f", "in_position", "in_normal", "in_cover", "in_works")
        super().__init__(device, device.program("ground", "ground"), *layout)
        self._from_afar = _TilePass(device, self._program, *layout)
        self._unmapped = device.context.texture((1, 1), 4, bytes(4))

    def draw(self, frame: Frame) -> None:
        for draw in frame.tiles:
            if draw.in_view:
                tile, ground, arrays = draw.tile, draw.tile.ground, self.array
                if draw.is_far:
                    ground = Geometry(ground.vertices, tile.far_triangles)
                    arrays = self._from_afar.array
                land_use = self._unmapped
                if tile.land_use is not None:
                    land_use = self._device.uploads.whole(tile.land_use)
                land_use.use(UNITS["land_use"])
                self._offset.value = draw.offset
                self._device.triangles(arrays(tile, ground), len(ground.triangles))


class BedPass(_TilePass):
    def __init__(self, device: Device) -> None:
        names = ("in_position", "in_normal", "in_track", "in_ballast", "in_sleeper")
        super().__init__(device, device.program("bed", "bed"), "3f 3f 4f 3f 3f", *names)

    def draw(self, frame: Frame) -> None:
        for draw in frame.tiles:
            if draw.in_view and (bed := draw.tile.bed):
                self._offset.value = draw.offset
                self._device.triangles(self.array(draw.tile, bed), len(bed.triangles))


class PlantPass(_TilePass):
    def __init__(self, device: Device) -> None:
        super().__init__(device, device.program("plant", "plant"), "4f 2f/i", "in_foot", "in_kind")

    def draw(self, frame: Frame) -> None:
        for draw in frame.tiles:
            tile = draw.tile
            count = len(tile.plants) if draw.is_near else tile.tree_count
            if draw.in_view and count:
                self._offset.value = draw.offset
                self._device.cards(self.array(tile, tile.plants), count)


class PlantShadowPass(_TilePass):
    def __init__(self, device: Device) -> None:
        program = device.program("plant", "plant", "SHADOW")
        super().__init__(device, program, "4f 2f/i", "in_foot", "in_kind")

    def draw(self, frame: Frame, light_projection: bytes) -> None:
        self._program["light_projection"].write(light_projection)
        for draw in frame.tiles:
            if draw.is_near and draw.tile.tree_count:
                self._offset.value = draw.offset
                self._device.cards(self.array(draw.tile, draw.tile.plants), draw.tile.tree_count)


class WirePass(_TilePass):
    def __init__(self, device: Device) -> None:
        program = device.program("wire", "wire")
        super().__init__(device, program, "3f 3f 1f/i", "in_start", "in_end", "in_radius")

    def draw(self, frame: Frame) -> None:
        for draw in frame.tiles:
            if draw.in_view and (wires := draw.tile.wires) is not None:
                self._offset.value = draw.offset
                self._device.cards(self.array(draw.tile, wires), len(wires))
