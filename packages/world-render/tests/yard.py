"""A yard of plain solids, which shows light and weather and nothing of the scenery."""

from dataclasses import replace
from functools import cache

import numpy as np

from railsim.sim_core.operations.weather import PRESETS, WeatherPreset
from railsim.world_render import AntiAliasing, Camera, Frame, Level, Quality
from railsim.world_render.modelling import block, cylinder, glowing, paint
from railsim.world_render.scene.almanac import Almanac
from railsim.world_render.scene.daylight import Daylight
from railsim.world_render.scene.frame import ModelDraw
from railsim.world_render.scene.mesh import Mesh

PLAIN = Quality(
    view_distance=2000.0,
    bloom=False,
    shadow_quality=Level.Low,
    volumetric_clouds=False,
    mist=False,
    anti_aliasing=AntiAliasing.Off,
)
CAMERA = Camera.looking_at((0, 2, 14), (0, 4, 0))


@cache
def _solids():
    shape = block((-2500, -1, -2500), (2500, 0, 2500), paint("#6b7058", 0.9))
    shape += block((-7, 0, -2), (-4, 3, 1), paint("#b02020", 0.35))
    shape += cylinder((0, 0, 0), (0, 2.5, 0), 1.0, paint("#d8d8d8", 0.25, 1.0), 24)
    shape += block((3, 3, -2), (8, 3.3, 3), paint("#c8c0b0"))
    shape += cylinder((3.3, 0, 0), (3.6, 3, 0), 0.12, paint("#303030"))
    shape += block((-2.8, 0, 3), (-2.3, 0.6, 3.5), glowing("#ffb040", 3.0))
    for x in range(-60, 61, 20):
        shape += block((x - 4, 0, -92), (x + 4, 22, -88), paint("#506070"))
    return Mesh.of_shape(shape)


def placed(mesh, offset):
    pose = np.eye(4, dtype=np.float32)
    pose[:3, 3], pose[3, 0] = offset, 1.0
    return ModelDraw(mesh, pose[None, None])


def yard(weather="Clear", sun=(130, 40), moon=(0, -90), camera=CAMERA, **more):
    """Seen from the south."""
    sky = PRESETS[WeatherPreset[weather]]
    almanac = Almanac(sun, moon, np.eye(3))
    light = Daylight.under(almanac, cloud_cover=sky.cloud_cover, sight=sky.visibility)
    models = [placed(_solids(), -camera.position)]
    return replace(Frame(camera, light, weather=sky, models=models), **more)
