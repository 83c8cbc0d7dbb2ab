"""The passes that draw things, in their order. Their shaders end in `shaded` of surface.glsl."""

import moderngl

from railsim.world_render.gl.device import UNITS, Device
from railsim.world_render.gl.landscape import (
    BedPass,
    GroundPass,
    PlantPass,
    PlantShadowPass,
    WirePass,
)
from railsim.world_render.gl.models import ModelPass
from railsim.world_render.scene.frame import Frame

_ALPHA_TO_COVERAGE = 0x809E


class Surfaces:
    def __init__(self, device: Device) -> None:
        self._device = device
        self._models = ModelPass(device)
        self._ground, self._bed = GroundPass(device), BedPass(device)
        self._plants, self._plant_shadows = PlantPass(device), PlantShadowPass(device)
        self._wires = WirePass(device)
        self._textures = {
            "noise": device.shipped_texture("noise.png"),
            "grass": device.as_ground(device.shipped_texture("grass.png")),
            "stones": device.as_ground(device.shipped_texture("stones.png")),
            "plant_colours": device.shipped_texture("plant_colours.png", is_colour=True),
            "plant_normals": device.shipped_texture("plant_normals.png"),
        }

    def prepare(self, frame: Frame) -> None:
        for array, up_to in frame.uploads:
            self._device.uploads.send(array, up_to)
        self._models.prepare(frame)
        for name, texture in self._textures.items():
            texture.use(UNITS[name])

    def draw_shadows(self, frame: Frame, light_projection: bytes, reach: float) -> None:
        """Into a shadow map that shows nothing farther than `reach` from the camera."""
        self._models.draw_shadows(light_projection)
        self._plant_shadows.draw(frame, light_projection)

    def draw_roofs(self, frame: Frame, projection: bytes) -> None:
        """What keeps rain, snow and the sky's light off, seen from above: no vehicles or trees."""
        self._models.draw_shadows(projection, {each.tile.structures for each in frame.tiles})

    def draw_solids(self, frame: Frame, *, multisampled: bool) -> None:
        context = self._device.context
        context.enable_only(moderngl.DEPTH_TEST | moderngl.CULL_FACE)
        self._models.draw(blended=False)
        self._bed.draw(frame)
        if multisampled:
            context.enable_direct(_ALPHA_TO_COVERAGE)
        self._plants.draw(frame)
        context.disable_direct(_ALPHA_TO_COVERAGE)
        self._ground.draw(frame)

    def draw_transparent(self, frame: Frame) -> None:
        context = self._device.context
        context.enable_only(moderngl.DEPTH_TEST | moderngl.BLEND)
        context.blend_func = moderngl.SRC_ALPHA, moderngl.ONE_MINUS_SRC_ALPHA
        self._wires.draw(frame)
        context.enable(moderngl.CULL_FACE)
        self._models.draw(blended=True)
