"""The sky: its table of colours, the clouds, the sun, the moon and the stars."""

from typing import Any

import moderngl
import numpy as np

from railsim.world_render.gl.device import UNITS, Device
from railsim.world_render.gl.effects import Picture, ScreenPass, Size, blend_premultiplied, halved
from railsim.world_render.scene.almanac import stars
from railsim.world_render.scene.daylight import Daylight
from railsim.world_render.scene.frame import Frame

_GALACTIC_POLE = np.array([-0.8677, -0.1981, 0.4560])
# Both are 0.0046 in radius. On a screen that looks too small, the moon most of all.
_SUN_RADIUS, _MOON_RADIUS = 0.0065, 0.011


class SkyMaps:
    """The textures that the sky shares with surfaces and mist."""

    def __init__(self, device: Device) -> None:
        self._device = device
        self._table = device.context.texture((32, 32), 3, dtype="f2")
        self._weather = device.shipped_texture("weather.png")
        cube = device.shipped_image("billows.png")
        self._billows = device.context.texture3d((cube.width,) * 3, 1, cube.tobytes())
        self._daylight: Daylight | None = None

    def bind(self, daylight: Daylight) -> None:
        if daylight is not self._daylight:
            self._daylight, table = daylight, daylight.sky.astype(np.float16)
            with self._device.work:
                self._table.write(table)
        self._table.use(UNITS["sky_table"])
        self._weather.use(UNITS["weather_map"])
        self._billows.use(UNITS["billows"])


class SkyPass:
    def __init__(self, device: Device, size: Size, *, volumetric: bool) -> None:
        self._device, self._volumetric = device, volumetric
        defines = ["VOLUMETRIC"] * volumetric
        self._picture = Picture(device, halved(size))
        self._clouds = ScreenPass(device, "clouds", *defines)
        self._backdrop = ScreenPass(device, "sky", *defines)
        context = device.context
        self._sun = context.vertex_array(device.program("star", "star", "DISC"), [])
        self._moon = context.vertex_array(device.program("star", "star", "DISC", "MOON"), [])
        catalogue = context.buffer(stars().astype(np.float32))
        content = [(catalogue, "3f 2f/i", "in_direction", "in_look")]
        self._stars = context.vertex_array(device.program("star", "star"), content)

    def draw_clouds(self, frame: Frame) -> None:
        """Into a picture of their own, for `draw`."""
        self._picture.draw_into()
        self._device.context.enable_only(moderngl.NOTHING)
        if self._volumetric:
            pole = frame.daylight.almanac.from_equator @ _GALACTIC_POLE
            self._clouds.program["galactic_pole"].value = pole.tolist()
        self._clouds.draw()
        self._picture.read_as("cloud_picture")

    def draw(self, frame: Frame, farthest: float) -> None:
        """Wherever the depth buffer is still at its `farthest`."""
        light, context = frame.daylight, self._device.context
        context.enable_only(moderngl.DEPTH_TEST)
        self._backdrop.draw(depth=farthest)
        blend_premultiplied(context)
        turn = light.almanac.from_equator
        if light.darkness > 0.5:
            program: Any = self._stars.program
            program["depth"].value = farthest
            program["from_equator"].value = turn.T.ravel().tolist()
            self._device.cards(self._stars, len(stars()))
        if any(light.sunlight.tolist()):
            disc = (*light.sun_direction.tolist(), _SUN_RADIUS)
            self._disc(
                self._sun, depth=farthest, disc=disc, disc_light=(40 * light.sunlight).tolist()
            )
        if light.moon_direction[1] > 0:
            self._disc(
                self._moon,
                depth=farthest,
                disc=(*light.moon_direction.tolist(), _MOON_RADIUS),
                disc_light=np.array([1.0, 0.96, 0.86]) * (0.4 + 1.3 * light.darkness),
                north=turn[:, 2],
            )

    def _disc(self, array: Any, **uniforms: object) -> None:
        for name, value in uniforms.items():
            array.program[name].value = value
        self._device.cards(array, 1)
