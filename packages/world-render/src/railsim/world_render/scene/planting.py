"""Plants a tile: the line's own trees and woods, and what is invented about them."""

from collections.abc import Iterator

import numpy as np
import shapely
from numpy.typing import NDArray

from railsim.content.terrain import TILE_SIZE, HeightTile
from railsim.content.terrain.grid import noise, square_grid
from railsim.world_coords import Floats
from railsim.world_render.modelling.shape import unit
from railsim.world_render.scene.crops import crop_number
from railsim.world_render.scene.flora import Flora
from railsim.world_render.scene.land_use import IN_THE_OPEN, INVENTED_WOOD, LandUse
from railsim.world_render.scene.surroundings import Plot

_Plants = tuple[Floats, NDArray[np.int64], Floats]
"""Places, kinds and scales."""
_TREES_FROM, _SMALL_TREES_FROM, _SHRUBS_FROM = 17.0, 14.0, 12.0
# A tree of the line that names no object is a shrub below this scale.
_TALLEST_SHRUB = 0.4
_ORCHARD_SPACING, _SIGHT_AT_CROSSINGS = 8.0, 28.0


class Planting:
    def __init__(self, tile: HeightTile, plot: Plot, use: LandUse, flora: Flora) -> None:
        self._tile, self._plot, self._use, self._flora = tile, plot, use, flora
        self._chance = np.random.default_rng((tile.corner // TILE_SIZE).astype(np.int64) + 2**20)
        self._distances = tile.survey.distances[IN_THE_OPEN].min(axis=0)

    def records(self) -> Floats:
        """As `Tile.plants` holds them."""
        own, chance, tile = self._plot.trees, self._chance, self._tile
        single, (invented, *outlined) = self._own(), self._woods()
        wanted = [single, *outlined]
        groups = [*wanted, invented, *self._rims(), *self._hedges()]
        groups += [*self._scrub(), *self._gardens()]
        points, kinds, scales = map(np.concatenate, zip(*groups, strict=True))
        records = np.zeros((len(points), 8))
        records[:, :3] = np.insert(points, 1, tile.heights_at(points), axis=1) - tile.origin
        records[:, 3], records[:, 4] = scales, kinds
        records[:, 5:7] = chance.random((len(points), 2)) * (2 * np.pi, 1)
        records[sum(len(group[0]) for group in wanted) :, 7] = 1
        is_named = np.flatnonzero(own[:, 3] >= 0)
        records[is_named, 5] = np.radians(own[is_named, 4])
        return records

    def _own(self) -> _Plants:
        trees, flora, chance = self._plot.trees, self._flora, self._chance
        points, scales, kinds = trees[:, :2], trees[:, 2], trees[:, 3].astype(np.int64)
        is_shrub = (kinds < 0) & (scales < _TALLEST_SHRUB)
        kinds = np.where(kinds < 0, flora.woodland(points, chance), kinds)
        kinds[is_shrub] = flora.mixed("bahndamm", points[is_shrub], chance)
        return points, kinds, np.where(is_shrub, scales * 4, scales)

    def _scattered(self, area_each: float) -> Floats:
        count = max(round(TILE_SIZE / area_each**0.5), 1)
        points = square_grid(self._tile.corner, np.arange(count) * TILE_SIZE / count)
        return points + self._chance.random(points.shape) * TILE_SIZE / count

    def _to_track(self, points: Floats) -> Floats:
        return self._tile.interpolated(self._distances, points)

    def _planted(self, points: Floats, stand: str, clearance: float, size: float = 1.0) -> _Plants:
        """Those of the places where there is room. An empty `stand` is any wood."""
        flora, chance = self._flora, self._chance
        is_inside = ((points - self._tile.corner) // TILE_SIZE == 0).all(axis=1)
        points = points[is_inside & (self._use.blocked.at(points) == 0)]
        points = points[self._to_track(points) > clearance]
        kinds = flora.mixed(stand, points, chance) if stand else flora.woodland(points, chance)
        return points, kinds, size * chance.uniform(0.85, 1.15, len(points))

    def _woods(self) -> Iterator[_Plants]:
        """The invented ones together, and then each of the line's own."""
        woods, is_near = self._use.woods, self._tile.spacing <= 4
        # From afar a wood is a mass, which fewer and larger trees make as well.
        points = self._scattered(75.0 if is_near else 140.0)
        inside = points[woods.at(points) == INVENTED_WOOD]
        yield self._planted(inside, "", _TREES_FROM, 1.0 if is_near else 1.1)
        for number, (wood, _) in enumerate(self._plot.woods, start=1):
            points = self._scattered(wood.area_per_tree)
            yield self._planted(points[woods.at(points) == number], wood.stand, _TREES_FROM)

    def _rims(self) -> Iterator[_Plants]:
        if self._tile.spacing <= 8:
            woods, points = self._use.woods, self._scattered(36.0)
            beside = points + self._chance.normal(0, 7, points.shape)
            is_rim = (woods.at(points) == 0) & (woods.at(beside) > 0)
            is_rim |= (woods.at(points) > 0) & (self._to_track(points) < _TREES_FROM + 5)
            yield self._planted(points[is_rim], "hecke", _SHRUBS_FROM, 1.2)

    def _hedges(self) -> Iterator[_Plants]:
        chance = self._chance
        rows = [
            np.linspace(start, end, int(np.linalg.norm(end - start) / 3.5))
            for start, end in self._use.hedges
        ]
        points = np.concatenate([np.zeros((0, 2)), *rows])
        points += chance.normal(0, 0.9, points.shape)
        points = points[(noise(points, 70.0) > 0.33) & (self._use.taken.at(points) == 0)]
        is_tree = chance.random(len(points)) < 0.4 * noise(points, 110.0)
        yield self._planted(points[is_tree], "feldgehoelz", _TREES_FROM, 0.85)
        yield self._planted(points[~is_tree], "hecke", _SHRUBS_FROM, 1.1)

    def _scrub(self) -> Iterator[_Plants]:
        """Along the line, on the slopes of its earthworks, and on the banks of water."""
        chance, tile, use = self._chance, self._tile, self._use
        if tile.spacing <= 4:
            points = self._scattered(22.0)
            is_slope = tile.interpolated(np.abs(tile.survey.moved), points) > 1.0
            distance = self._to_track(points)
            thicket = 2.6 * noise(points, 110.0) - 0.85
            grows = ((distance < 15.5) | is_slope) & (chance.random(len(points)) < thicket)
            grows &= (use.gardens.at(points) == 0) | (distance < 15.5)
            for _, lane in self._plot.lanes:
                # At a level crossing, drivers must see along the line.
                for place in lane[self._to_track(lane) < 4][::3]:
                    grows &= np.abs(points - place).max(axis=1) > _SIGHT_AT_CROSSINGS
            is_tree = (distance > _SMALL_TREES_FROM) & (chance.random(len(points)) < 0.35)
            yield self._planted(points[grows & is_tree], "feldgehoelz", _SMALL_TREES_FROM, 0.62)
            yield self._planted(points[grows & ~is_tree], "bahndamm", _SHRUBS_FROM)
        if self._plot.waters:
            points = self._scattered(60.0)
            is_bank = use.water.at(points + chance.normal(0, 7, points.shape)) > 0
            yield self._planted(points[is_bank & (noise(points, 60.0) > 0.4)], "auwald", 20.0, 0.8)

    def _garden_hedge(self, lane: Floats, width: float) -> _Plants:
        """Where gardens meet a street."""
        points = np.concatenate([lane[:-1], (lane[:-1] + lane[1:]) / 2])
        aside = np.tile(unit(np.diff(lane, axis=0))[:, ::-1] * (-1, 1), (2, 1)) * (width / 2 + 1.6)
        points = np.concatenate([points + aside, points - aside])
        points = points[(noise(points, 17.0) > 0.45) & (self._use.gardens.at(points) > 0)]
        points = points[(self._use.paved.at(points) == 0) & (self._to_track(points) > _SHRUBS_FROM)]
        points = points[((points - self._tile.corner) // TILE_SIZE == 0).all(axis=1)]
        return points, self._flora.mixed("hecke", points, self._chance), np.full(len(points), 0.5)

    def _gardens(self) -> Iterator[_Plants]:
        use, chance = self._use, self._chance
        if self._plot.footprints:
            points = self._scattered(85.0)
            points = points[use.gardens.at(points) > 0]
            is_tree = chance.random(len(points)) < 0.5
            yield self._planted(points[is_tree], "garten", _TREES_FROM, 0.95)
            yield self._planted(points[~is_tree], "hecke", _SHRUBS_FROM + 2, 0.7)
        if self._plot.footprints and self._tile.spacing <= 4:
            for width, lane in self._plot.lanes:
                yield self._garden_hedge(lane, width)
        for parcel in self._plot.fields:
            if parcel.crop == crop_number("orchard"):
                along = np.array([np.cos(parcel.direction), -np.sin(parcel.direction)])
                axes = _ORCHARD_SPACING * np.array([along, along[::-1] * (1, -1)])
                middle = np.round((self._tile.corner + TILE_SIZE / 2) @ np.linalg.inv(axes))
                points = square_grid(middle, np.arange(-46, 47)) @ axes
                is_inside = shapely.contains_xy(shapely.Polygon(parcel.outline), *points.T)
                yield self._planted(points[is_inside], "obstwiese", _TREES_FROM)
