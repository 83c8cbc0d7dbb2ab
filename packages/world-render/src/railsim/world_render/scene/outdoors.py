"""Gives each frame its light, season and weather, and keeps what they carry from frame to frame."""

import math
from datetime import datetime
from typing import NamedTuple

import numpy as np

from railsim.content import LineSpec
from railsim.content.scenery import StructureKind
from railsim.content.terrain import Site
from railsim.sim_core.operations.weather import Conditions, Precipitation, Weather
from railsim.world_coords import Floats
from railsim.world_render.scene.almanac import Almanac
from railsim.world_render.scene.camera import Camera
from railsim.world_render.scene.daylight import Daylight
from railsim.world_render.scene.frame import Frame
from railsim.world_render.scene.lightning import Strike
from railsim.world_render.scene.season import Season

_RELIGHT_AFTER = 2.0
_RELEVEL_AFTER = 3.0  # m, in which even a steep line climbs only a hand's breadth
_FASTEST_CAMERA = 120.0
_LEVEL_SPACING, _TUNNEL_SPACING = 400.0, 8.0
_TUNNEL_RADIUS, _TUNNEL_DUSK = 7.5, 45.0
_WINTER_SNOW = 0.5


class _Moment(NamedTuple):
    time: float
    camera: Camera
    camera_velocity: Floats
    drift: Floats


class Outdoors:
    def __init__(self, site: Site, line: LineSpec | None) -> None:
        self._place = site.latitude_and_longitude((0.0, 0.0, 0.0))
        stretches = [(edge, 0.0, length) for edge, length in enumerate(site.lengths)]
        self._rails = _along(site, stretches, _LEVEL_SPACING)
        self._tunnels = [
            (one.edge, one.s, min(one.length, site.lengths[one.edge] - one.s))
            for one in (line.structures if line else ())
            if one.kind == StructureKind.Tunnel and one.edge < len(site.lengths)
        ]
        self._bores = _along(site, self._tunnels, _TUNNEL_SPACING) + np.array([0.0, 2.5, 0.0])
        self._portals = _portals(_along(site, self._tunnels, np.inf))
        self._lit: tuple[datetime, Conditions, Daylight] | None = None
        self._level = [math.inf] * 3, 0.0
        self._last: _Moment | None = None

    def frame(
        self, camera: Camera, time: float, clock: datetime, weather: Weather | Conditions
    ) -> Frame:
        """A frame with nothing in it but the sky."""
        sky = weather.conditions if isinstance(weather, Weather) else weather
        frame = Frame(camera, self._light(clock, sky), time, season=Season.of(clock), weather=sky)
        if isinstance(weather, Weather):
            frame.wetness, fallen = weather.wetness, weather.snow_cover
        else:
            frame.wetness, fallen = float(sky.wets), float(sky.precipitation == Precipitation.Snow)
        frame.snow_cover = max(fallen, _WINTER_SNOW * frame.season.winter * (1 - frame.wetness))
        frame.mist = _mist(frame)
        frame.ground_level = self._ground_level(camera.position)
        frame.underground = self._underground(camera.position)
        if sky.strikes_per_minute:
            frame.strike = Strike.in_second(int(time), sky.strikes_per_minute)
        self._carry_on(frame, clock)
        return frame

    def _light(self, clock: datetime, sky: Conditions) -> Daylight:
        """The sun and the weather change too slowly to be worked out every frame."""
        if self._lit:
            then, before, light = self._lit
            is_recent = abs((clock - then).total_seconds()) < _RELIGHT_AFTER
            is_alike = abs(sky.cloud_cover - before.cloud_cover) < 0.01
            if is_recent and is_alike and abs(sky.visibility / before.visibility - 1) < 0.05:
                return light
        light = Daylight.under(
            Almanac.at(clock, *self._place),
            cloud_cover=sky.cloud_cover,
            sight=sky.visibility,
            rain_mm_h=sky.precipitation_mm_h * sky.wets,
        )
        self._lit = clock, sky, light
        return light

    def _carry_on(self, frame: Frame, clock: datetime) -> None:
        """The drift is summed up, so that clouds do not leap when the wind changes."""
        last = self._last
        if last is None:
            # Each day and hour begins under clouds of its own.
            minutes = clock.timestamp() // 60
            frame.drift = np.array([minutes * 211 % 32768, 0.0, minutes * 37 % 32768])
        else:
            seconds = frame.time - last.time
            frame.drift = last.drift + frame.wind * seconds
            frame.camera_velocity = last.camera_velocity
            if seconds > 0:
                velocity = (frame.camera.position - last.camera.position) / seconds
                frame.camera_velocity = velocity * (velocity @ velocity < _FASTEST_CAMERA**2)
        self._last = _Moment(frame.time, frame.camera, frame.camera_velocity, frame.drift)

    def _ground_level(self, eye: Floats) -> float:
        """The height of the track round about, which unlike the ground's has no steps."""
        if math.dist(place := eye.tolist(), self._level[0]) > _RELEVEL_AFTER:
            offsets = self._rails - eye
            weights = (offsets[:, 0] ** 2 + offsets[:, 2] ** 2 + _LEVEL_SPACING**2) ** -3
            self._level = place, float(weights @ self._rails[:, 1] / weights.sum())
        return self._level[1]

    def is_in_a_tunnel(self, position: Floats) -> bool:
        return bool(self._tunnels) and _nearest(self._bores, position) <= _TUNNEL_RADIUS

    def _underground(self, eye: Floats) -> float:
        if not self.is_in_a_tunnel(eye):
            return 0.0
        return min(max(_nearest(self._portals, eye) - 2 * _TUNNEL_RADIUS, 0) / _TUNNEL_DUSK, 1.0)


def _mist(frame: Frame) -> float:
    """Fog is mist. It also rises from wet ground, and on calm mornings, most of all in autumn."""
    sky, (bearing, elevation) = frame.weather, frame.daylight.almanac.sun
    calm = max(1 - sky.wind_speed / 6, 0.0)
    dawn = max(1 - abs(elevation - 2) / 14, 0.0) * (bearing < 180)
    dawn *= 0.35 + 0.4 * frame.season.autumn
    return min(sky.fog_depth / 60 + calm * (dawn + 0.3 * frame.wetness), 1.0)


def _along(site: Site, stretches: list[tuple[int, float, float]], spacing: float) -> Floats:
    """Points on stretches of track, each an edge, a start and a length, with both their ends."""
    places = [
        site.frames(edge, np.linspace(s, s + length, int(length / spacing) + 2))[:, :3, 3]
        for edge, s, length in stretches
    ]
    return np.concatenate([np.zeros((0, 3)), *places])


def _portals(ends: Floats) -> Floats:
    """Where one stretch of tunnel ends and no other goes on."""
    meetings = (np.linalg.norm(ends[:, None] - ends, axis=-1) < 1.0).sum(axis=1)
    return np.asarray(ends[meetings == 1])


def _nearest(points: Floats, eye: Floats) -> float:
    offsets = points - eye
    return float(np.einsum("ij,ij->i", offsets, offsets).min(initial=np.inf) ** 0.5)
