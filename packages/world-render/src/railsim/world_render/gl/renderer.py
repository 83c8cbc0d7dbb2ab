"""Runs the passes in their order."""

import moderngl
import numpy as np

from railsim.world_coords import Floats
from railsim.world_render.gl.device import UNITS, Device
from railsim.world_render.gl.effects import GlowPass, ScreenPass
from railsim.world_render.gl.landscape import (
    BedPass,
    GroundPass,
    PlantPass,
    PlantShadowPass,
    WirePass,
)
from railsim.world_render.gl.models import ModelPass
from railsim.world_render.gl.shadows import ShadowMaps
from railsim.world_render.gl.target import LightTarget
from railsim.world_render.scene.frame import Frame, Quality

_ALPHA_TO_COVERAGE = 0x809E
_TEXTURE_PERIOD = 16384.0
# Contrast falls to 2 % at the meteorological visibility (Koschmieder).
_EXTINCTION = 3.912
_HEADLIGHT_POWER = 3.2


class Renderer:
    def __init__(self, device: Device, quality: Quality) -> None:
        self._device, self._quality = device, quality
        self._target: LightTarget | None = None
        self._shadows = ShadowMaps(device, quality.shadow_size)
        self._models = ModelPass(device)
        self._ground, self._bed = GroundPass(device), BedPass(device)
        self._plants, self._plant_shadows = PlantPass(device), PlantShadowPass(device)
        self._wires, self._glows = WirePass(device), GlowPass(device)
        self._sky, self._tone = ScreenPass(device, "sky"), ScreenPass(device, "tone")
        self._uniforms = device.context.buffer(reserve=4 * 4 * 24, dynamic=True)
        self._textures = {
            "noise": device.shipped_texture("noise.png"),
            "grass": device.shipped_texture("grass.png"),
            "stones": device.shipped_texture("stones.png"),
            "plant_colours": device.shipped_texture("plant_colours.png", is_colour=True),
            "plant_normals": device.shipped_texture("plant_normals.png"),
        }

    def draw(self, frame: Frame, output: moderngl.Framebuffer, size: tuple[int, int]) -> None:
        """Paint the frame over the whole of `output`, which stays bound."""
        context = self._device.context
        if self._target is None or self._target.size != size:
            self._target = LightTarget(self._device, size, self._quality.samples)
        target = self._target
        has_shadows = bool(self._quality.shadow_size and frame.daylight.sunlight.max() > 0.15)
        projections = self._shadows.projections(frame.camera, frame.daylight.sun_direction)
        self._send_uniforms(frame, target, projections, has_shadows=has_shadows)
        for array, up_to in frame.uploads:
            self._device.uploads.send(array, up_to)
        self._models.prepare(frame)
        for name, texture in self._textures.items():
            texture.use(UNITS[name])

        context.enable_only(moderngl.DEPTH_TEST)
        for cascade, projection in enumerate(projections if has_shadows else ()):
            self._shadows.begin(cascade)
            matrix = projection.T.astype(np.float32).tobytes()
            self._models.draw_shadows(matrix)
            self._plant_shadows.draw(frame, matrix)
        self._shadows.bind()

        target.begin()
        self._draw_solids(frame, target)
        target.stop_writing_depth()
        self._sky.draw(target.farthest)
        self._draw_transparent(frame)
        target.end()

        with self._device.work:
            output.use()
        output.viewport = (0, 0, *size)
        context.enable_only(moderngl.NOTHING)
        self._tone.draw()
        context.gc()

    def _draw_solids(self, frame: Frame, target: LightTarget) -> None:
        context = self._device.context
        context.enable(moderngl.CULL_FACE)
        self._models.draw(blended=False)
        self._bed.draw(frame)
        if target.samples:
            context.enable_direct(_ALPHA_TO_COVERAGE)
        self._plants.draw(frame)
        context.disable_direct(_ALPHA_TO_COVERAGE)
        self._ground.draw(frame)

    def _draw_transparent(self, frame: Frame) -> None:
        context = self._device.context
        context.enable_only(moderngl.DEPTH_TEST | moderngl.BLEND)
        context.blend_func = moderngl.SRC_ALPHA, moderngl.ONE_MINUS_SRC_ALPHA
        self._wires.draw(frame)
        context.enable(moderngl.CULL_FACE)
        self._models.draw(blended=True)
        context.blend_func = moderngl.ONE, moderngl.ONE_MINUS_SRC_ALPHA
        self._glows.draw(frame)

    def _send_uniforms(
        self, frame: Frame, target: LightTarget, projections: list[Floats], *, has_shadows: bool
    ) -> None:
        """Row by row, the block `Frame` of frame.glsl."""
        camera, light, beam = frame.camera, frame.daylight, frame.headlight
        width, height = target.size
        lens = 1 / camera.focal_length
        rows = np.zeros((24, 4), np.float32)
        rows[:4] = camera.view_projection(width / height, reversed_depth=target.reversed_depth).T
        rows[4:8], rows[8:12] = projections[0].T, projections[1].T
        vectors, numbers = zip(
            (camera.axes[:, 0], lens * width / height),
            (camera.axes[:, 1], lens),
            (camera.axes[:, 2], 2 * lens / height),
            (light.sun_direction, 1 / self._quality.shadow_size if has_shadows else 0.0),
            (light.sunlight, light.darkness),
            (light.skylight, light.cloud_cover),
            (light.zenith, _EXTINCTION / light.sight),
            (light.horizon, self._quality.view_distance),
            (light.sunward_glow, frame.cab_light),
            (beam.position if beam else (0, 0, 0), _HEADLIGHT_POWER * light.darkness * bool(beam)),
            (beam.direction if beam else (0, 0, 0), frame.time),
            ((camera.position + _TEXTURE_PERIOD / 2) % _TEXTURE_PERIOD - _TEXTURE_PERIOD / 2, 0.0),
            strict=True,
        )
        rows[12:, :3], rows[12:, 3] = vectors, numbers
        with self._device.work:
            self._uniforms.write(rows)
        self._uniforms.bind_to_uniform_block(0)
