"""Fills the block `Frame` of frame.glsl."""

import math
from array import array
from itertools import chain

import numpy as np

from railsim.world_render.gl.device import Device
from railsim.world_render.gl.shadows import RoofMap, ShadowMaps
from railsim.world_render.gl.target import LightTarget
from railsim.world_render.scene.almanac import direction
from railsim.world_render.scene.camera import FAR, NEAR
from railsim.world_render.scene.frame import Frame
from railsim.world_render.scene.quality import Quality
from railsim.world_render.scene.tile import sleeper_reach

_MOST_LAMPS = 24
_ROWS = 34 + 2 * _MOST_LAMPS
_TEXTURE_PERIOD = 16384.0
_CLOUD_PERIOD = 262_144.0
# Contrast falls to 2 % at the meteorological visibility (Koschmieder).
_EXTINCTION = 3.912
_MIST_DENSITY = 0.004
_HEADLIGHT_POWER = 3.2
_NOWHERE = (0.0, 0.0, 0.0)


class Uniforms:
    def __init__(self, device: Device) -> None:
        self._device = device
        self._buffer = device.context.buffer(reserve=16 * _ROWS, dynamic=True)

    def send(
        self,
        frame: Frame,
        quality: Quality,
        target: LightTarget,
        maps: tuple[ShadowMaps, RoofMap],
        jitter: tuple[float, float],
    ) -> None:
        camera, light, beam, sky = frame.camera, frame.daylight, frame.headlight, frame.weather
        shadows, roofs = maps
        projection = camera.view_projection(target.aspect, reversed_depth=target.reversed_depth)
        if any(jitter):
            projection[:2] += np.outer(jitter, projection[3])
        depth_terms = (1 / NEAR, 0.0) if target.reversed_depth else (1 / FAR - 1 / NEAR, 1 / NEAR)
        lens, (right, up, back) = 1 / camera.focal_length, camera.axes.T.tolist()
        eye, sun = camera.position.tolist(), light.sun_direction.tolist()
        bearing = math.radians(light.almanac.sun[0])
        # Clean air scatters blue most. Drops of water scatter all colours alike.
        blueness = min(light.sight / 30_000, 1.0)
        haze = _EXTINCTION / light.sight
        # In fog, the mist takes its share of the sight away, and does not add to it.
        haze -= min(_MIST_DENSITY * frame.mist * quality.mist, 0.4 * haze) * min(sky.fog_depth, 1)
        ground = frame.ground_level - eye[1]
        wrapped = [(at + _TEXTURE_PERIOD / 2) % _TEXTURE_PERIOD - _TEXTURE_PERIOD / 2 for at in eye]
        gloom = max(light.darkness, frame.underground)
        strike, lamps = frame.strike, _nearest_lamps(frame)
        flash = strike.brightness(frame.time) / (1 + strike.distance / 4000) if strike else 0.0
        rows = (
            projection.T.ravel().tolist(),
            shadows.sun_space.T.ravel().tolist(),
            *shadows.cascades,
            (*right, lens * target.aspect),
            (*up, lens),
            (*back, 2 * lens / target.size[1]),
            (*light.key_direction.tolist(), shadows.texel),
            (*light.key_light.tolist(), light.darkness),
            (*light.skylight.tolist(), light.cloud_cover),
            (*light.sky[22, 22].tolist(), light.overcast),
            (*light.sky[6, 18].tolist(), quality.view_distance),
            (1 - 0.3 * blueness, 1.0, 1 + 0.5 * blueness, haze),
            (*sun, frame.cab_light),
            (*light.light_on_clouds.tolist(), max(sky.cloud_base + ground, 150.0)),
            (*(beam.position if beam else (0, -1e4, 0)), _HEADLIGHT_POWER * gloom * bool(beam)),
            (*(beam.direction if beam else _NOWHERE), frame.time),
            (*wrapped, quality.texture_quality.pick(1, 2, 3)),
            (*frame.wind.tolist(), sky.gustiness),
            (*((camera.position - frame.drift) % _CLOUD_PERIOD).tolist(), ground),
            (*roofs.centre.tolist(), roofs.scale),
            (*(direction(strike.bearing, 20) if strike else _NOWHERE), flash),
            (*jitter, *depth_terms),
            (math.sin(bearing), -math.cos(bearing), frame.is_indoors, frame.underground),
            (frame.season.day, frame.season.autumn, frame.season.winter, frame.wetness),
            (frame.snow_cover, min(sky.precipitation_mm_h * sky.wets / 4, 1), frame.mist),
            (len(lamps) // 8,),
            (frame.drape.opacity, frame.drape.lift, 1) if frame.drape else _NOWHERE,
            (sleeper_reach(frame.quality),),
            lamps,
        )
        numbers = array("f", list(chain.from_iterable(rows)))
        with self._device.work:
            self._buffer.write(numbers)
        self._buffer.bind_to_uniform_block(0)


def _nearest_lamps(frame: Frame) -> list[float]:
    """The farthest of those that are kept fade out, so that none is seen to switch on."""
    if not frame.lamps:
        return []
    lamps = np.concatenate(frame.lamps)
    kept = np.zeros((min(len(lamps), _MOST_LAMPS), 8))
    if len(lamps) <= _MOST_LAMPS:
        kept[:, :7] = lamps
    else:
        distances = np.linalg.norm(lamps[:, :3], axis=1)
        order = distances.argsort()
        kept[:, :7] = lamps[order[:_MOST_LAMPS]]
        nearness = 1 - distances[order[:_MOST_LAMPS]] / distances[order[_MOST_LAMPS]]
        kept[:, 4:] *= np.minimum(4 * nearness, 1)[:, None]
    return list(kept.ravel().tolist())
