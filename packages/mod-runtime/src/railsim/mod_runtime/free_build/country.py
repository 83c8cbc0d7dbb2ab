"""What a seed gives before anything is built: land, deposits and towns."""

import math
import random
from collections.abc import Iterator
from functools import cached_property, lru_cache
from itertools import product
from typing import Final, NamedTuple

import msgspec
import numpy as np
from numpy.typing import ArrayLike

from railsim.content import LineSpec
from railsim.content.scenery import HeightSource
from railsim.content.terrain import FORMATION_DEPTH, Noise
from railsim.content.terrain.sources import landscape_of
from railsim.i18n import translate
from railsim.mod_runtime.free_build.blueprint import Cargo, Kind, Point
from railsim.schema import InputError
from railsim.sim_core import Environment
from railsim.track_model import GeoPoint
from railsim.world_coords import Floats

CELL: Final = 950.0
"""Each square of this side has at most one deposit or town."""
FARTHEST: Final = 1_000_000.0
"""How far from the origin one can build: the map is flat, and the globe is not."""
SEEDS: Final = 2**32
SMALLEST: Final = 3000.0
_ORIGIN: Final = GeoPoint(51.0, 10.0, 100.0)
_DEPOSIT_RADIUS: Final = 85.0
_LOWEST_FORMATION: Final = 0.8
_ATTEMPTS, _MOST_UNEVEN = 10, 14.0
_CELLS_KEPT: Final = 4096
_RING: Final = np.array([(0, 0), *((math.cos(n), math.sin(n)) for n in np.arange(8) * math.pi / 4)])
_STEMS: Final = (
    "Alten", "Birken", "Buchen", "Dorn", "Eichen", "Erlen", "Eschen", "Falken", "Finken", "Fuchs",
    "Grün", "Hasel", "Hirsch", "Hohen", "Kirch", "Lichten", "Linden", "Mühl", "Neuen", "Raben",
    "Rosen", "Roten", "Schön", "Sonnen", "Stein", "Tannen", "Ulmen", "Weiden", "Wester", "Wolfs",
)  # fmt: skip
_ENDINGS: Final = (
    "au", "bach", "berg", "brück", "dorf", "feld", "furt", "hagen", "hausen", "heim", "rode", "see",
    "stedt", "tal", "walde", "werder",
)  # fmt: skip


class Settings(msgspec.Struct, frozen=True, kw_only=True):
    """What a world begins with. It keeps the text of its noise, so that no mod can change it."""

    name: str
    noise: str
    seed: int = 0
    #: The side of the land in metres; 0 is endless.
    size: float = 0.0
    environment: Environment = Environment()

    def __post_init__(self) -> None:
        if not 0 <= self.seed < SEEDS:
            raise InputError(translate("build-bad-seed", most=str(SEEDS - 1)))
        if self.size and not SMALLEST <= self.size <= 2 * FARTHEST:
            raise InputError(translate("build-bad-size", least=SMALLEST, most=2 * FARTHEST))


class Feature(NamedTuple):
    """A deposit of ore or coal, or with no `cargo` a town."""

    point: Point
    radius: float
    cargo: Cargo | None
    name: str
    seed: int


def place_names(seed: object) -> Iterator[str]:
    chance = random.Random(str(seed))
    while True:
        # `random` is the only method whose results Python promises to keep.
        yield "".join(each[int(chance.random() * len(each))] for each in (_STEMS, _ENDINGS))


class Country:
    def __init__(self, settings: Settings) -> None:
        self.settings, self.noise = settings, Noise(settings.noise)
        source = HeightSource(
            path="world:terrain/land.noise",
            seed=settings.seed,
            sea_level=_ORIGIN.height,
            size=settings.size,
        )
        self.bare_line = LineSpec(
            name=settings.name,
            fictional=True,
            electrification="none",
            nodes=(),
            edges=(),
            anchor=_ORIGIN,
            heights=(source,),
        )
        self.landscape = landscape_of(self.bare_line, source, self.noise)
        self.chart = self.landscape.chart
        self.feature_in = lru_cache(_CELLS_KEPT)(self._feature_in)

    def heights(self, points: ArrayLike) -> Floats:
        """Above the water."""
        return self.landscape.heights(np.reshape(np.asarray(points, float), (-1, 2)))

    def rail_heights(self, latitudes: Floats, longitudes: Floats) -> Floats:
        """The normal height of track that lies on the ground there."""
        ground = self.heights(self.chart.points_of(latitudes, longitudes))
        return np.maximum(ground, _LOWEST_FORMATION) + FORMATION_DEPTH + _ORIGIN.height

    def heights_about(self, point: Point, radius: float) -> Floats:
        return self.heights(point + radius * _RING)

    def features(self, low: Point, high: Point) -> list[Feature]:
        """Those in the cells that reach into a box."""
        spans = (range(int(low[n] // CELL), int(high[n] // CELL) + 1) for n in (0, 1))
        return [found for cell in product(*spans) if (found := self.feature_in(*cell))]

    def features_near(self, point: Point, reach: float) -> list[Feature]:
        """Those whose rim is within reach, nearest first."""
        (x, y), margin = point, reach + Kind.Town.radius
        found = self.features((x - margin, y - margin), (x + margin, y + margin))
        near = (each for each in found if math.dist(each.point, point) <= reach + each.radius)
        return sorted(near, key=lambda each: math.dist(each.point, point))

    @cached_property
    def home(self) -> Point:
        """Where to begin: by a deposit of ore, with coal and a town as near as may be."""
        features = self.features_near((0.0, 0.0), 3 * CELL)

        def spread(ore: Feature) -> float:
            return sum(
                min((math.dist(ore.point, f.point) for f in features if f.cargo == c), default=1e4)
                for c in (Cargo.Coal, None)
            )

        best = min((f for f in features if f.cargo == Cargo.Ore), key=spread, default=None)
        return best.point if best else (0.0, 0.0)

    def _feature_in(self, column: int, row: int) -> Feature | None:
        key = f"{self.settings.seed} {column} {row}"
        chance = random.Random(key)
        cargo = (Cargo.Ore, Cargo.Ore, Cargo.Coal, Cargo.Coal, None, None)[int(6 * chance.random())]
        radius = Kind.Town.radius if cargo is None else _DEPOSIT_RADIUS
        if chance.random() < 0.3:
            return None
        shares = np.reshape([chance.random() for _ in range(2 * _ATTEMPTS)], (-1, 2))
        points = (CELL * (0.2 + 0.6 * shares + (column, row))).round()
        heights = self.heights(points[:, None] + 1.15 * radius * _RING).reshape(_ATTEMPTS, -1)
        fits = (heights.min(axis=1) > _LOWEST_FORMATION) & (np.ptp(heights, axis=1) < _MOST_UNEVEN)
        if not fits.any():
            return None
        x, y = points[fits.argmax()].tolist()
        return Feature((x, y), radius, cargo, next(place_names(key)), int(chance.random() * 2**30))
