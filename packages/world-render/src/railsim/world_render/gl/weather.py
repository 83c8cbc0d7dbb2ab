"""What falls from the sky, lightning, and the mist."""

from typing import NamedTuple

import moderngl
import numpy as np

from railsim.sim_core.operations.weather import Precipitation
from railsim.world_render.gl.device import Device
from railsim.world_render.gl.effects import Cards, Picture, ScreenPass, Size, halved
from railsim.world_render.gl.target import LightTarget
from railsim.world_render.scene.frame import Frame
from railsim.world_render.scene.quality import Level, Quality

# Every box of fall.vert repeats within this, at each of its speeds of falling.
_PERIOD = 256.0
_MOST_PARTICLES = 70_000
_NO_SHELTER = np.tile([0.0, 0.0, 0.0, 2.0], (3, 1))


class _Fall(NamedTuple):
    """`particles` is for 1 mm an hour. `look` is as in fall.vert."""

    speed: float
    particles: int
    look: tuple[float, float, float, float]


_DROPS = _Fall(7.5, 22_000, (0.0011, 1 / 45, 0.0, 0.5))
_FLAKES = _Fall(1.1, 36_000, (0.007, 1 / 120, 0.25, 1.3))
_STONES = _Fall(14.0, 3000, (0.005, 1 / 260, 0.01, 1.2))
_FALLS = {
    Precipitation.None_: (),
    Precipitation.Rain: (_DROPS,),
    Precipitation.Sleet: (
        _DROPS._replace(particles=7000),
        _FLAKES._replace(speed=3.0, particles=6000),
    ),
    Precipitation.Snow: (_FLAKES,),
    Precipitation.Hail: (_DROPS._replace(particles=4000), _STONES),
}


class WeatherPass:
    """Draws with premultiplied blending."""

    def __init__(self, device: Device) -> None:
        self._device = device
        self._program = device.program("fall", "fall")
        self._particles = device.context.vertex_array(self._program, [])
        self._bolt = Cards(device, "bolt", "3f 3f 1f/i", "in_start", "in_end", "in_strength")

    def draw(self, frame: Frame) -> None:
        if frame.strike and (brightness := frame.strike.brightness(frame.time)):
            self._bolt.program["brightness"].value = brightness
            self._bolt.draw(frame.strike.channel(1.2 * frame.weather.cloud_base))
        for fall in _FALLS[frame.weather.precipitation]:
            count = min(fall.particles * frame.weather.precipitation_mm_h**0.5, _MOST_PARTICLES)
            down = np.array([0.0, -fall.speed, 0.0])
            fallen = frame.drift + down * frame.time - frame.camera.position
            self._program["fallen"].value = (fallen % _PERIOD).tolist()
            self._program["velocity"].value = (frame.wind + down - frame.camera_velocity).tolist()
            self._program["look"].value = fall.look
            shelter = _NO_SHELTER if frame.shelter is None else frame.shelter
            self._program["shelter"].write(shelter.astype(np.float32).tobytes())
            self._device.cards(self._particles, int(count))


class VolumePass:
    """Mist with its shafts; with the better shadows, also shade in corners and mirror images."""

    def __init__(self, device: Device, size: Size, quality: Quality) -> None:
        self._device, self._steps = device, quality.mist_steps
        self._shades = quality.shadows and quality.shadow_quality != Level.Low
        self._picture = Picture(device, halved(size))
        self._march = ScreenPass(device, "volume", *["OCCLUSION"] * self._shades)
        self._overlay = ScreenPass(device, "overlay")

    def draw(self, frame: Frame, target: LightTarget) -> None:
        steps = self._steps * (frame.mist > 0.01)
        if not (steps or self._shades):
            return
        context = self._device.context
        self._picture.draw_into()
        context.enable_only(moderngl.NOTHING)
        target.light.read_as("light")
        self._march.draw(steps=steps)
        self._picture.read_as("source")
        target.light.draw_into()
        context.enable_only(moderngl.BLEND)
        context.blend_func = moderngl.ONE, moderngl.SRC_ALPHA
        self._overlay.draw()
