"""Runs the passes in their order."""

import moderngl
import numpy as np

from railsim.world_coords import Floats
from railsim.world_render.gl.device import Device
from railsim.world_render.gl.effects import GlowPass, ScreenPass
from railsim.world_render.gl.shadows import ShadowMaps
from railsim.world_render.gl.surfaces import Surfaces
from railsim.world_render.gl.target import LightTarget
from railsim.world_render.scene.frame import Frame
from railsim.world_render.scene.quality import Quality

_TEXTURE_PERIOD = 16384.0
# Contrast falls to 2 % at the meteorological visibility (Koschmieder).
_EXTINCTION = 3.912
_HEADLIGHT_POWER = 3.2


class Renderer:
    """A new `quality` takes effect with the next frame."""

    def __init__(self, device: Device, quality: Quality) -> None:
        self._device, self.quality = device, quality
        self._passes: _Passes | None = None

    def draw(self, frame: Frame, output: moderngl.Framebuffer, size: tuple[int, int]) -> None:
        """Paint the frame over the whole of `output`, which stays bound."""
        self._passes = self._passes or _Passes(self._device)
        self._passes.configure(self.quality, size)
        self._passes.draw(frame, output, size)
        self._device.context.gc()

    def close(self) -> None:
        """Free all that it holds on the graphics card."""
        self._passes = None
        while self._device.context.gc():
            pass


class _Passes:
    def __init__(self, device: Device) -> None:
        self._device = device
        self._surfaces, self._glows = Surfaces(device), GlowPass(device)
        self._sky, self._tone = ScreenPass(device, "sky"), ScreenPass(device, "tone")
        self._uniforms = device.context.buffer(reserve=4 * 4 * 27, dynamic=True)
        self._configured: object = None

    def configure(self, quality: Quality, size: tuple[int, int]) -> None:
        if self._configured != (quality, size):
            self._configured, self._quality = (quality, size), quality
            self._target = LightTarget(self._device, size, quality.samples)
            self._shadows = ShadowMaps(self._device, quality.shadow_size)
            self._device.limit_ground_textures(quality.texture_size)

    def draw(self, frame: Frame, output: moderngl.Framebuffer, size: tuple[int, int]) -> None:
        context, target = self._device.context, self._target
        has_shadows = bool(self._quality.shadow_size and frame.daylight.sunlight.max() > 0.15)
        projections = self._shadows.projections(frame.camera, frame.daylight.sun_direction)
        self._send_uniforms(frame, target, projections, has_shadows=has_shadows)
        self._surfaces.prepare(frame)

        context.enable_only(moderngl.DEPTH_TEST)
        for cascade, projection in enumerate(projections if has_shadows else ()):
            self._shadows.begin(cascade)
            matrix = projection.T.astype(np.float32).tobytes()
            self._surfaces.draw_shadows(frame, matrix, (100.0, 600.0)[cascade])
        self._shadows.bind()

        target.begin()
        self._surfaces.draw_solids(frame, multisampled=bool(target.samples))
        target.stop_writing_depth()
        self._sky.draw(target.farthest)
        self._surfaces.draw_transparent(frame)
        context.blend_func = moderngl.ONE, moderngl.ONE_MINUS_SRC_ALPHA
        self._glows.draw(frame)
        target.end()

        with self._device.work:
            output.use()
        output.viewport = (0, 0, *size)
        context.enable_only(moderngl.NOTHING)
        self._tone.draw()

    def _send_uniforms(
        self, frame: Frame, target: LightTarget, projections: list[Floats], *, has_shadows: bool
    ) -> None:
        """Row by row, the block `Frame` of frame.glsl."""
        camera, light, beam = frame.camera, frame.daylight, frame.headlight
        width, height = target.size
        lens = 1 / camera.focal_length
        rows = np.zeros((27, 4), np.float32)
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
            ((camera.position + _TEXTURE_PERIOD / 2) % _TEXTURE_PERIOD - _TEXTURE_PERIOD / 2, 3.0),
            (frame.wind, frame.weather.gustiness),
            ((frame.season.day, frame.season.autumn, frame.season.winter), frame.wetness),
            ((frame.snow_cover, 0.0, 0.0), 0.0),
            strict=True,
        )
        rows[12:, :3], rows[12:, 3] = vectors, numbers
        with self._device.work:
            self._uniforms.write(rows)
        self._uniforms.bind_to_uniform_block(0)
