"""Where platforms lie. A line gives one for each track; two back to back make an island."""

from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from railsim.content.terrain import FORMATION_DEPTH, Site, plumb
from railsim.content.terrain.tracks import Tracks
from railsim.track_model import Device, PlatformPayload, TrackPosition
from railsim.world_coords import Floats

_EDGE = 1.68
_LONGEST, _NARROWEST = 2000.0, 1.1
_STEP, _PROBE_STEP = 5.0, 0.25
_WIDEST_GAP = 3.0
_SAME_LEVEL = 1.5
_ROOM_FOR_A_SHELTER = 3.3


class Back(NamedTuple):
    """The far side of a platform, at places along it. `offset` is from its own track.

    Of the two halves of an island, one `leads`: it carries the lamps and the roof for both.
    """

    offset: Floats
    is_fenced: NDArray[np.bool_]
    leads: NDArray[np.bool_]
    follows: NDArray[np.bool_]


class Platform:
    """`side` is 1 on the right. `inner` and `outer` are its edges' offsets where it has room."""

    def __init__(self, among: "Platforms", index: int, payload: PlatformPayload) -> None:
        self._among, self.index = among, index
        self._device: Device = among.site.network.devices[index]
        self.name, self.height = payload.name, payload.height
        self.length = min(payload.length, _LONGEST)
        left = self._device.lateral_offset
        self.side = -1.0 if left > 0 else 1.0
        self.inner = max(_EDGE, abs(left) - 3.4)
        self.outer = max(abs(left) + 1.0, self.inner + 3.5)
        self.origin = among.site.frames(self._device.edge, self._device.s)[0, :3, 3]
        self.stations = np.linspace(0, self.length, int(self.length / _STEP) + 2)

    def frames_at(self, distances: Floats) -> Floats:
        """Upright on its track, that far from its start."""
        site, start = self._among.site, TrackPosition(self._device.edge, self._device.s)
        places = [site.network.advance(start, distance, {}) for distance in distances]
        return plumb(site.frames(*zip(*places, strict=True)))

    def back_at(self, distances: Floats) -> Back:
        nearest = np.rint(distances / self.stations[1]).astype(int)
        offset, *flags = self._back
        return Back(np.interp(distances, self.stations, offset), *(row[nearest] for row in flags))

    @property
    def shelters(self) -> Floats:
        distances = np.arange(44, self.length - 5, 96.0)
        return distances[self.back_at(distances).offset - self.inner >= _ROOM_FOR_A_SHELTER]

    @cached_property
    def _axis(self) -> tuple[Floats, Floats]:
        """At each station, the middle of the track and the way from there to the platform."""
        frames = self.frames_at(self.stations)
        return frames[:, :3, 3], frames[:, :3, 0] * self.side

    @cached_property
    def _back(self) -> Back:
        to_track = self._to_track_behind()
        offset = np.minimum(self.outer, to_track - _EDGE)
        leads, follows = np.zeros((2, len(offset)), bool)
        for other in self._among.near(self):
            spacing = self._spacing_from(other)
            is_island = spacing < np.minimum(self.outer + other.outer + _WIDEST_GAP, to_track + 1)
            offset[is_island] = spacing[is_island] / 2
            is_longer = (self.length, other.index) > (other.length, self.index)
            (leads if is_longer else follows)[is_island] = True
        is_fenced = ~(leads | follows) & (to_track > self.outer + _WIDEST_GAP)
        return Back(np.maximum(offset, self.inner + _NARROWEST), is_fenced, leads, follows)

    def _to_track_behind(self) -> Floats:
        """At each station, from its own track to the next on its side; infinite if that is far."""
        middles, outward = self._axis
        offsets = self.inner + np.arange(_NARROWEST, 16.0, _PROBE_STEP)
        probes = (middles[:, None] + offsets[:, None] * outward[:, None]).reshape(-1, 3)
        is_track = np.zeros(len(probes), bool)
        for _, rows, distance, formation in self._among.tracks.passing(probes[:, ::2], 1.0):
            is_level = np.abs(formation + FORMATION_DEPTH - probes[rows, 1]) < _SAME_LEVEL
            is_track[rows] |= (is_level & (distance < _PROBE_STEP)).any(axis=0)
        return np.asarray(np.where(is_track.reshape(len(middles), -1), offsets, np.inf).min(axis=1))

    def _spacing_from(self, other: "Platform") -> Floats:
        """At each station, to the track of `other` if that faces this way; otherwise infinite."""
        (middles, outward), (theirs, facing) = self._axis, other._axis
        nearest = np.linalg.norm(theirs - middles[:, None], axis=2).argmin(axis=1)
        gaps = theirs[nearest] - middles
        across = (gaps * outward).sum(axis=1)
        is_abreast = np.linalg.norm(gaps - across[:, None] * outward, axis=1) < 0.7 * _STEP
        is_facing = ((facing[nearest] * outward).sum(axis=1) < -0.9) & (across > 2 * _EDGE)
        is_level = np.abs(gaps[:, 1]) < _SAME_LEVEL
        return np.where(is_abreast & is_facing & is_level, across, np.inf)


class Platforms:
    """All those of a site. Each works out what lies behind it when it is first asked."""

    def __init__(self, site: Site) -> None:
        self.site = site
        self._all = [
            Platform(self, index, device.payload)
            for index, device in enumerate(site.network.devices)
            if isinstance(device.payload, PlatformPayload) and device.payload.length >= 1
        ]

    @cached_property
    def tracks(self) -> Tracks:
        return Tracks(self.site)

    def __iter__(self) -> Iterator[Platform]:
        return iter(self._all)

    def near(self, platform: Platform) -> Iterator[Platform]:
        for other in self._all:
            reach = platform.length + other.length + platform.outer + other.outer + _WIDEST_GAP
            if other is not platform and np.linalg.norm(other.origin - platform.origin) < reach:
                yield other
