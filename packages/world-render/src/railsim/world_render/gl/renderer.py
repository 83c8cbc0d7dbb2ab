"""Runs the passes in their order."""

import moderngl

from railsim.world_render.gl.device import Device
from railsim.world_render.gl.effects import GlowPass, Size, blend_premultiplied
from railsim.world_render.gl.finishing import Finishing
from railsim.world_render.gl.shadows import RoofMap, ShadowMaps
from railsim.world_render.gl.sky import SkyMaps, SkyPass
from railsim.world_render.gl.surfaces import Surfaces
from railsim.world_render.gl.target import LightTarget
from railsim.world_render.gl.uniforms import Uniforms
from railsim.world_render.gl.upscaler import Upscaler
from railsim.world_render.gl.weather import VolumePass, WeatherPass
from railsim.world_render.gl.windscreen import WindscreenPass
from railsim.world_render.scene.frame import Frame
from railsim.world_render.scene.quality import Level, Quality


class Renderer:
    """A new `quality` takes effect with the next frame."""

    def __init__(self, device: Device, quality: Quality) -> None:
        self._device, self.quality = device, quality
        self._scene: _Scene | None = None
        self._screen: _Screen | None = None

    def draw(self, frame: Frame, output: moderngl.Framebuffer, size: Size) -> None:
        """Paint the frame over the whole of `output`, which stays bound."""
        device, quality = self._device, self.quality
        device.features = self._features(frame)
        device.limit_ground_textures(quality.texture_size)
        if not self._scene or self._scene.features != device.features:
            self._scene = _Scene(device)
        if not self._screen or self._screen.made_for != _Screen.key(quality, size):
            self._screen = _Screen(device, quality, size)
        self._screen.draw(frame, quality, self._scene, output)
        device.context.gc()

    def close(self) -> None:
        """Free all that it holds on the graphics card."""
        self._scene = self._screen = None
        while self._device.context.gc():
            pass

    def _features(self, frame: Frame) -> tuple[str, ...]:
        """A software renderer pays even for branches not taken, so what is not needed is left out.

        With shadows, all is compiled in at once, so that a graphics card never stalls for rain.
        """
        detail = ("LOW_DETAIL",) if self.quality.texture_quality == Level.Low else ()
        if self.quality.shadows:
            return "SUN_SHADOWS", "WEATHERED", *detail
        return ("WEATHERED", *detail) if frame.wetness or frame.snow_cover else detail


class _Scene:
    """The passes that do not depend on the picture's size."""

    def __init__(self, device: Device) -> None:
        self.features = device.features
        self.uniforms, self.sky_maps = Uniforms(device), SkyMaps(device)
        self.surfaces, self.roofs = Surfaces(device), RoofMap(device)
        self.weather, self.glows = WeatherPass(device), GlowPass(device)
        self.windscreen = WindscreenPass(device)


class _Screen:
    """The passes that are made for one size and quality."""

    def __init__(self, device: Device, quality: Quality, size: Size) -> None:
        self._context, self.made_for = device.context, self.key(quality, size)
        width, height = (max(round(edge * quality.drawn_share), 1) for edge in size)
        drawn = width, height
        self._target = LightTarget(device, drawn, quality.samples, size[0] / size[1])
        self._shadows = ShadowMaps(device, quality.shadow_size)
        self._sky = SkyPass(device, drawn, volumetric=quality.volumetric_clouds)
        has_volume = quality.mist or quality.shadows
        self._volume = VolumePass(device, drawn, quality) if has_volume else None
        self._upscaler = Upscaler(device, drawn, size) if quality.drawn_share < 1 else None
        self._finishing = Finishing(device, size, quality)

    @staticmethod
    def key(quality: Quality, size: Size) -> object:
        """A slider for the view distance must not make all anew at each step."""
        return {**vars(quality), "view_distance": None}, size

    def draw(
        self, frame: Frame, quality: Quality, scene: _Scene, output: moderngl.Framebuffer
    ) -> None:
        target, shadows, surfaces = self._target, self._shadows, scene.surfaces
        shadows.aim(frame)
        scene.roofs.aim(
            frame, is_needed="WEATHERED" in scene.features or bool(frame.weather.precipitation)
        )
        jitter = self._upscaler.jitter if self._upscaler else (0.0, 0.0)
        scene.uniforms.send(frame, quality, target, (shadows, scene.roofs), jitter)
        scene.sky_maps.bind(frame.daylight)
        surfaces.prepare(frame)

        shadows.draw(frame, surfaces)
        scene.roofs.draw(frame, surfaces)
        self._sky.draw_clouds(frame)

        target.begin()
        surfaces.draw_solids(frame, multisampled=bool(target.samples))
        target.stop_writing_depth()
        self._sky.draw(frame, target.farthest)
        surfaces.draw_transparent(frame)
        blend_premultiplied(self._context)
        scene.weather.draw(frame)
        scene.glows.draw(frame)
        scene.windscreen.draw(frame)
        target.end()

        if self._volume:
            self._volume.draw(frame, target)
        light = self._upscaler.enlarge(frame, target.light) if self._upscaler else target.light
        self._finishing.draw(light, output)
