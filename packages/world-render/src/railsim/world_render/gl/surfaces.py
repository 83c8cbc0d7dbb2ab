"""The passes that draw things, in their order. Their shaders end in `shaded` of surface.glsl."""

from functools import cached_property

import moderngl

from railsim.world_render.gl.device import UNITS, Device
from railsim.world_render.gl.landscape import DrapePass, GroundPass, PiecePass, WirePass
from railsim.world_render.gl.models import ModelPass
from railsim.world_render.gl.vegetation import HerbPass, PlantPass
from railsim.world_render.scene.frame import Drape, Frame
from railsim.world_render.scene.tile import Layer

_ALPHA_TO_COVERAGE = 0x809E
_ROOF_REACH = 150.0


class Surfaces:
    def __init__(self, device: Device) -> None:
        self._device = device
        self._models = ModelPass(device)
        self._ground, self._pieces = GroundPass(device), PiecePass(device)
        self._plants, self._herbs = PlantPass(device), HerbPass(device)
        self._wires = WirePass(device)
        self._textures = {
            "noise": device.shipped_texture("noise.png"),
            "grass": device.as_ground(device.shipped_texture("grass.png")),
            "stones": device.as_ground(device.shipped_texture("stones.png")),
        }

    def prepare(self, frame: Frame) -> None:
        for array, up_to in frame.uploads:
            self._device.uploads.send(array, up_to)
        self._plants.prepare(frame)
        self._ground.prepare(frame)
        self._models.prepare(frame)
        for name, texture in self._textures.items():
            texture.use(UNITS[name])

    def draw_shadows(self, frame: Frame, light_projection: bytes, reach: float) -> None:
        """Into a shadow map that shows nothing farther than `reach` from the camera."""
        self._models.draw_shadows(light_projection)
        self._pieces.draw_shadows(frame, light_projection, reach)
        self._plants.draw_shadows(frame, light_projection, reach)

    def draw_roofs(self, frame: Frame, projection: bytes) -> None:
        """What keeps rain, snow and the sky's light off, seen from above: no vehicles or trees."""
        near = (each.tile for each in frame.tiles if each.distance < _ROOF_REACH)
        self._models.draw_shadows(projection, {one.mesh for tile in near for one in tile.pieces})
        self._pieces.draw_shadows(frame, projection, _ROOF_REACH)

    def draw_solids(self, frame: Frame, *, multisampled: bool) -> None:
        """The ground comes last, when the rest hides most of it, unless it is draped."""
        context = self._device.context
        context.enable_only(moderngl.DEPTH_TEST | moderngl.CULL_FACE)
        if frame.drape:
            self._draw_draped_ground(frame, frame.drape)
        self._models.draw(blended=False)
        roads = () if frame.drape else (Layer.Road,)
        self._pieces.draw(frame, Layer.Masonry, Layer.Bed, *roads)
        context.disable(moderngl.CULL_FACE)
        if multisampled:
            context.enable_direct(_ALPHA_TO_COVERAGE)
        if not frame.drape:
            self._herbs.draw(frame)
        self._plants.draw(frame)
        context.enable(moderngl.CULL_FACE)
        context.disable_direct(_ALPHA_TO_COVERAGE)
        if not frame.drape:
            self._ground.draw(frame)

    @cached_property
    def _drapes(self) -> DrapePass:
        return DrapePass(self._device)

    def _draw_draped_ground(self, frame: Frame, drape: Drape) -> None:
        """The drape leaves no depth, so that however high it is lifted, no car sinks into it."""
        context = self._device.context
        self._pieces.draw(frame, Layer.Road)
        self._ground.draw(frame)
        context.enable(moderngl.BLEND)
        context.blend_func = moderngl.ONE, moderngl.ONE_MINUS_SRC_ALPHA
        context.fbo.depth_mask = False
        self._drapes.draw(frame, drape)
        context.fbo.depth_mask = True
        context.disable(moderngl.BLEND)

    def draw_transparent(self, frame: Frame) -> None:
        context = self._device.context
        context.enable_only(moderngl.DEPTH_TEST | moderngl.BLEND)
        context.blend_func = moderngl.SRC_ALPHA, moderngl.ONE_MINUS_SRC_ALPHA
        self._plants.draw_twigs(frame)
        self._wires.draw(frame)
        context.enable(moderngl.CULL_FACE)
        self._models.draw(blended=True)
