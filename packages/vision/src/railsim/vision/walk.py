"""Walks a detector over an area, window by window, and puts what it sees on the ground."""

import math
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
import shapely
from numpy.typing import NDArray
from shapely.geometry.base import BaseGeometry

from railsim.vision.boxes import Detections
from railsim.vision.crowns import looks_coniferous
from railsim.vision.detector import Detector
from railsim.vision.spec import FindKind, ModelSpec

_LEAST_COVER, _MOST_OVERLAP = 0.5, 0.8
_SAME_WITHIN = {FindKind.Object: 0.6, FindKind.Tree: 0.35}  # of the shorter length


class Window(NamedTuple):
    """`west` and `north` are its outer edges, and `sample` is metres for a pixel."""

    west: float
    north: float
    width: int
    height: int
    sample: float

    @property
    def east(self) -> float:
        return self.west + self.width * self.sample

    @property
    def south(self) -> float:
        return self.north - self.height * self.sample


Pixels = Callable[[Window], NDArray[np.uint8]]
"""Gives a window's RGBA rows from the north. Alpha is 0 where there is no imagery."""


class Find(NamedTuple):
    """`heading_deg` is that of its long side, from 0 to 180 clockwise from north.

    `name` is that of its class, and `tag` says which objects may stand for it.
    """

    east: float
    north: float
    length: float
    width: float
    heading_deg: float
    score: float
    name: str
    tag: str
    kind: FindKind


@dataclass
class Survey:
    """`dropped` counts by the rule that dropped them. `blank` windows mostly lack imagery."""

    finds: list[Find] = field(default_factory=list)
    windows: int = 0
    blank: int = 0
    dropped: Counter[str] = field(default_factory=Counter)


def survey(
    area: BaseGeometry,
    model: ModelSpec,
    detector: Detector,
    pixels: Pixels,
    progress: Callable[[float], object] = lambda _: None,
) -> Survey:
    """What the model finds in `area`. To stop it, raise from `progress` or `pixels`."""
    result, windows = Survey(), list(windows_over(area, model))
    seen: list[tuple[bool, Find]] = []
    for number, window in enumerate(windows):
        progress(number / len(windows))
        picture = pixels(window)
        is_covered = picture[..., 3] > 127
        result.windows += 1
        cover = is_covered[_wanted(area, window)].mean()
        result.blank += bool(cover < _LEAST_COVER)
        # However little there is of it: a photograph ends somewhere, and has trees up to there.
        if not cover:
            continue
        colours = picture[..., :3].copy()
        if not is_covered.all():
            colours[picture[..., 3] < 250] = round(float(colours[is_covered].mean()))
        seen += _on_the_ground(
            detector(colours), colours, is_covered, window, model, result.dropped
        )
    # A thing that a window's edge cuts gives way to the whole of it in the next window.
    ranked = sorted(seen, key=lambda each: (each[0], -each[1].score))
    distinct = _distinct(find for _, find in ranked)
    result.finds = [one for one in distinct if shapely.intersects_xy(area, one.east, one.north)]
    return result


def windows_over(area: BaseGeometry, model: ModelSpec) -> Iterator[Window]:
    """On one grid for the whole map, so that a second run sees the same pictures."""
    given, sample = model.input, model.ground_sample
    wide, high = given.width * sample, given.height * sample
    share = 1 - _overlap(model)
    if area.is_empty:
        return
    shapely.prepare(area)
    west, south, east, north = area.bounds
    across, down = share * wide, share * high
    columns = np.arange(math.floor(west / across), math.ceil(east / across))
    for row in range(math.ceil(north / down), math.floor(south / down), -1):
        wests, norths = columns * across, np.full(len(columns), row * down)
        cores = shapely.box(wests, norths - down, wests + across, norths)
        for column in columns[shapely.intersects(area, cores)].tolist():
            left, top = column * across - (wide - across) / 2, row * down + (high - down) / 2
            yield Window(left, top, given.width, given.height, sample)


def _overlap(model: ModelSpec) -> float:
    return min(max(model.overlap, 0.0), _MOST_OVERLAP)


def _wanted(area: BaseGeometry, window: Window) -> tuple[slice, slice]:
    """The rows and columns around the part of the area that a window holds."""
    part = area.intersection(shapely.box(window.west, window.south, window.east, window.north))
    west, south, east, north = part.bounds
    rows = (window.north - north) / window.sample, (window.north - south) / window.sample
    columns = (west - window.west) / window.sample, (east - window.west) / window.sample
    top, left = min(int(rows[0]), window.height - 1), min(int(columns[0]), window.width - 1)
    return slice(top, int(rows[1]) + 1), slice(left, int(columns[1]) + 1)


def _on_the_ground(
    found: Detections,
    colours: NDArray[np.uint8],
    is_covered: NDArray[np.bool_],
    window: Window,
    model: ModelSpec,
    dropped: Counter[str],
) -> Iterator[tuple[bool, Find]]:
    """Each with whether the window's edge cuts it."""
    # What lies in the outer half of the overlap, the next window sees better.
    rim = _overlap(model) / 4
    for (x, y, width, height), angle, score, number in zip(
        *(one.tolist() for one in found), strict=True
    ):
        known = model.classes[number]
        is_inside = rim <= x / window.width < 1 - rim and rim <= y / window.height < 1 - rim
        if not (known.place and is_inside and is_covered[int(y), int(x)]):
            continue
        long, short = max(width, height), min(width, height)
        if not known.admits(long * window.sample):
            dropped["size"] += 1
            continue
        is_conifer = known.conifer and looks_coniferous(colours, x, y, short)
        find = Find(
            window.west + x * window.sample,
            window.north - y * window.sample,
            long * window.sample,
            short * window.sample,
            (math.degrees(angle) + 90 * (width >= height)) % 180,
            score,
            known.name,
            known.conifer if is_conifer else known.place,
            known.kind,
        )
        yield min(x, y, window.width - x, window.height - y) < long / 2 + 1, find


def _distinct(ranked: Iterable[Find]) -> Iterator[Find]:
    """Without those that lie where an earlier one of their kind does."""
    cell = 32.0
    kept: defaultdict[tuple[int, int], list[Find]] = defaultdict(list)
    for find in ranked:
        column, row = int(find.east // cell), int(find.north // cell)
        near = (one for i in (-1, 0, 1) for j in (-1, 0, 1) for one in kept[column + i, row + j])
        if not any(_is_same(find, other) for other in near):
            kept[column, row].append(find)
            yield find


def _is_same(one: Find, other: Find) -> bool:
    if one.kind != other.kind:
        return False
    east, north = one.east - other.east, one.north - other.north
    if math.hypot(east, north) >= max(_SAME_WITHIN[one.kind] * min(one.length, other.length), 1.0):
        return False
    # Cars in neighbouring bays are 2.5 m apart, which is within that reach. They lie side by side.
    heading = math.radians(other.heading_deg)
    sideways = abs(east * math.cos(heading) - north * math.sin(heading))
    return one.kind == FindKind.Tree or sideways < max(min(one.width, other.width), 1.0)
