"""Draws the people around the camera, all at once: the vertex shader plays their clips."""

import math
from collections.abc import Iterable, Sequence
from functools import cached_property
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from railsim.content.catalogue import Role
from railsim.schema import InputError
from railsim.world_coords import Floats
from railsim.world_render.scene.figures import LEVEL_REACHES, Clip, Figure
from railsim.world_render.scene.frame import Frame, ModelDraw
from railsim.world_render.scene.haunts import Haunt
from railsim.world_render.scene.library import Library
from railsim.world_render.scene.walks import Itinerary, heading_of

_LARGEST_CAST = 24
_REGATHER_AFTER = 50.0
_SHADOW_LEVELS, _SHADOW_FROM_BEHIND = 2, 15.0
_TURN_TIME, _CHANGE_TIME = 0.6, 0.35
_SEAT_REACH = 80.0
_REACHES = np.array(LEVEL_REACHES)

# Columns of a leg: a stretch walked at one velocity, or a pause.
_START, _FROM, _VELOCITY, _HEADING, _TURN = 0, slice(1, 4), slice(4, 7), 7, 8
_WALKED, _PACE, _WALKED_BEFORE = 9, 10, 11
# Columns of a person. The last two are a `Clip` each.
_FIGURE, _PERIOD, _PHASE, _REST, _WALK = 0, 1, 2, slice(3, 7), slice(7, 11)


class Seats(NamedTuple):
    """`(n, 4, 4)` matrices of the floor under each, and numbers that stay the same for a seat."""

    places: Floats
    numbers: NDArray[np.integer]


class _Party(NamedTuple):
    """Everybody's legs lie one after the other on one time line, so one search finds them all."""

    people: Floats
    legs: Floats


class Crowd:
    def __init__(self, haunts: Iterable[Haunt], library: Library) -> None:
        self._library, self._haunts = library, list(haunts)
        if self._haunts and not self._cast:
            self._haunts.clear()
        self._centres = np.array([haunt.centre for haunt in self._haunts]).reshape(-1, 2)
        self._radii = np.array([haunt.radius for haunt in self._haunts])
        self._near: dict[int, _Party] = {}
        self._soloists: dict[str, Figure | None] = {}
        self._gathered_at = np.full(3, np.inf)
        self._people = self._legs = self._starts = self._offsets = np.zeros(0)

    def draw(self, frame: Frame, aspect: float, seconds: float, seats: Sequence[Seats]) -> None:
        """`seconds` is the clock, counted from any fixed moment."""
        moved = math.dist(frame.camera.position, self._gathered_at)
        if moved > _REGATHER_AFTER:
            self._gather(frame.camera.position, at_once=moved > 2 * _REGATHER_AFTER)
        groups = [self._on_foot(frame, aspect, seconds)] if len(self._people) else []
        groups += [self._seated(frame, one, aspect, seconds) for one in seats if self._sitters.size]
        if not groups:
            return
        figures, poses = (np.concatenate(part) for part in zip(*groups, strict=True))
        levels = _REACHES.searchsorted(np.linalg.norm(poses[:, :3, 3], axis=1))
        keys = figures.astype(np.intp) * len(_REACHES) + levels.clip(max=len(_REACHES) - 1)
        order = keys.argsort()
        poses, (kinds, firsts) = poses[order, None], np.unique(keys[order], return_index=True)
        ends = pairwise([*firsts.tolist(), len(poses)])
        for key, (first, end) in zip(kinds.tolist(), ends, strict=True):
            figure, level = self._cast[key // len(_REACHES)], key % len(_REACHES)
            copies, shadow = poses[first:end], level < _SHADOW_LEVELS
            frame.models.append(ModelDraw(figure.mesh, copies, figure.levels[level], True, shadow))

    def draw_one(self, frame: Frame, character: str, feet: Floats, walked: float | None) -> None:
        if character not in self._soloists:
            self._soloists[character] = self._figure(character)
        if figure := self._soloists[character]:
            rest, walk = ((clips or [Clip()])[0] for clips in (figure.standing, figure.walking))
            moments = np.array([frame.time, (walked or 0.0) / walk.speed])
            pose = feet.copy()
            pose[:3, 3] -= frame.camera.position
            pose[3] = 1.0, *_sample(np.array([rest, walk]), moments), walked is not None
            copies = pose[None, None].astype(np.float32)
            frame.models.append(ModelDraw(figure.mesh, copies, figure.levels[0]))

    def _figure(self, key: str) -> Figure | None:
        try:
            return Figure(self._library.model(self._library.mods.characters[key].model))
        except InputError as error:
            self._library.warn(f"the character `{key}` is left out: {error}")
            return None

    @cached_property
    def _cast(self) -> list[Figure]:
        characters = self._library.mods.characters
        keys = [key for key, each in characters.items() if Role.Passenger in each.roles]
        # Spread over the ids, which often begin with the gender.
        chosen = keys[:: math.ceil(len(keys) / _LARGEST_CAST) or 1]
        return list(filter(None, map(self._figure, chosen)))

    @cached_property
    def _sitters(self) -> Floats:
        """A row for each figure and each of its clips for sitting."""
        return np.array([(n, *clip) for n, each in enumerate(self._cast) for clip in each.sitting])

    def _gather(self, eye: Floats, *, at_once: bool) -> None:
        """Unless the camera has jumped, new places are far off, and one a frame is soon enough."""
        distances = np.linalg.norm(self._centres - eye[::2], axis=1) - self._radii
        wanted = np.flatnonzero(distances < _REACHES[-1] + _REGATHER_AFTER).tolist()
        postponed = [] if at_once else [n for n in wanted if n not in self._near][1:]
        wanted = [n for n in wanted if n not in postponed]
        if not postponed:
            self._gathered_at = eye
        if wanted == list(self._near):
            return
        self._near = {n: self._near.get(n) or self._party(self._haunts[n]) for n in wanted}
        parties = [*self._near.values(), _NOBODY]
        self._people, self._legs = (np.concatenate(part) for part in zip(*parties, strict=True))
        periods = self._people[:, _PERIOD]
        self._offsets = np.cumsum(periods) - periods
        owners = np.cumsum(self._legs[:, _START] == 0) - 1
        self._starts = self._legs[:, _START] + self._offsets[owners]

    def _party(self, haunt: Haunt) -> _Party:
        random = np.random.default_rng(haunt.seed)
        people, legs = [_NOBODY.people], [_NOBODY.legs]
        order = random.permutation(len(self._cast)).tolist()
        for number, itinerary in enumerate(haunt.populate(random)):
            figure = self._cast[index := order[number % len(order)]]
            rests = figure.sitting if itinerary.sits else figure.standing or [Clip()]
            if rests:
                rest = rests[random.integers(len(rests))]
                walks = figure.walking or [Clip()]
                walk = min(walks, key=lambda clip: abs(clip.speed - itinerary.pace))
                own, period = _legs_of(itinerary)
                people.append(np.array([(index, period, random.uniform(0, 1e4), *rest, *walk)]))
                legs.append(own)
        return _Party(np.concatenate(people), np.concatenate(legs))

    def _on_foot(self, frame: Frame, aspect: float, seconds: float) -> tuple[Floats, Any]:
        people, camera = self._people, frame.camera
        moments = self._offsets + (seconds + people[:, _PHASE]) % people[:, _PERIOD]
        current = self._starts.searchsorted(moments, "right") - 1
        legs, elapsed = self._legs[current], moments - self._starts[current]
        places = legs[:, _FROM] + legs[:, _VELOCITY] * elapsed[:, None]
        distances = np.linalg.norm(places - camera.position, axis=1)
        shown = camera.sees(places, 2.5, aspect) & (distances < _REACHES[-1])
        shown |= distances < _SHADOW_FROM_BEHIND
        people, legs, elapsed = people[shown], legs[shown], elapsed[shown]

        heading = legs[:, _HEADING] - legs[:, _TURN] * np.maximum(1 - elapsed / _TURN_TIME, 0) ** 2
        before, walking = legs[:, _WALKED_BEFORE], legs[:, _PACE] > 0
        # The walk follows the distance and not the time, so feet do not slide at any pace.
        walked = legs[:, _WALKED] + legs[:, _PACE] * elapsed
        poses = np.zeros((len(people), 4, 4), np.float32)
        poses[:, 0, 0] = poses[:, 2, 2] = np.cos(heading)
        poses[:, 0, 2] = np.sin(heading)
        poses[:, 2, 0], poses[:, 1, 1], poses[:, 3, 0] = -poses[:, 0, 2], 1.0, 1.0
        poses[:, :3, 3] = places[shown] - camera.position
        poses[:, 3, 1] = _sample(people[:, _REST], seconds + people[:, _PHASE])
        poses[:, 3, 2] = _sample(people[:, _WALK], walked / people[:, _WALK][:, -1])
        poses[:, 3, 3] = before + (walking - before) * np.minimum(elapsed / _CHANGE_TIME, 1)
        return people[:, _FIGURE], poses

    def _seated(
        self, frame: Frame, seats: Seats, aspect: float, seconds: float
    ) -> tuple[Floats, Any]:
        """Two seats in three are taken."""
        lots = (seats.numbers.astype(np.uint64) + np.uint64(1)) * np.uint64(0x9E3779B97F4A7C15)
        lots = (lots >> np.uint64(40)).astype(np.intp)
        poses = seats.places.copy()
        poses[:, :3, 3] -= frame.camera.position
        shown = (lots % 3 > 0) & (np.linalg.norm(poses[:, :3, 3], axis=1) < _SEAT_REACH)
        shown &= frame.camera.sees(seats.places[:, :3, 3], 2.0, aspect)
        lots, poses = lots[shown] // 3, poses[shown].astype(np.float32)
        sitters = self._sitters[lots % len(self._sitters)]
        poses[:, 3] = 1.0, 0.0, 0.0, 0.0
        poses[:, 3, 1] = _sample(sitters[:, 1:], seconds + lots / 97)
        return sitters[:, 0], poses


_NOBODY = _Party(np.zeros((0, _WALK.stop)), np.zeros((0, _WALKED_BEFORE + 1)))


def _sample(clips: Floats, seconds: Floats) -> Floats:
    return np.asarray(clips[:, 0] + clips[:, 1] * (seconds / clips[:, 2] % 1))


def _legs_of(itinerary: Itinerary) -> tuple[Floats, float]:
    """They begin after the last pause, so that the step does not jump when they start over."""
    shift = -1 - int(np.flatnonzero(itinerary.pauses)[-1])
    points, pauses = np.roll(itinerary.points, shift, axis=0), np.roll(itinerary.pauses, shift)
    ends = np.roll(points, -1, axis=0)
    lengths = np.linalg.norm(ends - points, axis=1)
    legs = np.zeros((len(points), 2, _WALKED_BEFORE + 1))
    walks, rests = legs[:, 0], legs[:, 1]
    walks[:, _FROM], rests[:, _FROM], walks[:, _PACE] = points, ends, itinerary.pace
    walks[:, _VELOCITY] = (ends - points) * itinerary.pace / np.maximum(lengths, 1e-9)[:, None]
    headings = np.where(lengths > 0, heading_of(ends - points), itinerary.heading)
    legs[:, :, _HEADING], rests[:, _WALKED] = headings[:, None], np.cumsum(lengths)
    walks[1:, _WALKED] = rests[:-1, _WALKED]
    durations = np.stack([lengths / itinerary.pace, pauses], axis=1)
    legs, durations = legs[durations > 1e-6], durations[durations > 1e-6]
    legs[1:, _START] = np.cumsum(durations[:-1])
    turns = legs[:, _HEADING] - np.roll(legs[:, _HEADING], 1)
    legs[:, _TURN] = (turns + math.pi) % math.tau - math.pi
    legs[:, _WALKED_BEFORE] = np.roll(legs[:, _PACE] > 0, 1)
    return legs, float(durations.sum())
