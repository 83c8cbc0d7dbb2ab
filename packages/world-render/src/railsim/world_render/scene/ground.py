"""The ground of one tile and what grows on it."""

from enum import IntEnum

import numpy as np
from numpy.typing import ArrayLike, NDArray

from railsim.content.terrain import TILE_SIZE, Course, HeightTile, Land
from railsim.content.terrain.grid import Key, noise, smoothstep
from railsim.world_coords import Floats
from railsim.world_render.scene.mesh import Geometry

_IN_THE_OPEN = (Course.Open, Course.Bare, Course.Bridge)
_TREE_HEIGHT = 20.0
_TALLEST_BUSH = 8.0


class Species(IntEnum):
    """The cells of the plant atlas."""

    Oak = 0
    Beech = 1
    Birch = 2
    Poplar = 3
    Spruce = 4
    Pine = 5
    Bush = 6
    Weeds = 7


def woodland(points: Floats) -> Floats:
    """Above 0 in an invented wood."""
    return 0.75 * noise(points, 620.0) + 0.25 * noise(points, 170.0) - 0.62


def field_coordinates(points: Floats) -> Floats:
    """Invented fields lie in rows between whole values of the second coordinate."""
    bent = points + 60 * np.sin(points[:, ::-1] / 530.0)
    return np.asarray(bent @ np.array([[0.93, -0.37], [0.37, 0.93]]) / (150.0, 260.0))


class Ground:
    """Woods and fields are invented only beyond `mapped_reach`, where the line's own end."""

    def __init__(self, land: Land, key: Key, mapped_reach: float = -np.inf) -> None:
        self._land, self._mapped_reach = land, mapped_reach
        self.tile = HeightTile(land, key)
        self.origin = self.tile.origin
        self._chance = np.random.default_rng(np.array(key) + 2**20)

    def geometry(self) -> Geometry:
        """After position and normal come the `cover` and `works` of ground.frag."""
        points, survey = self.tile.points, self.tile.survey
        vertices = self.tile.vertices(
            field_coordinates(points),
            survey.distances[Course.Open],
            woodland(points),
            survey.distances[Course.Tunnel],
            survey.formations[Course.Tunnel] - self.origin[1],
            np.abs(survey.moved),
            smoothstep(0, 40, survey.remoteness - self._mapped_reach),
        )
        return Geometry(vertices, self.tile.triangles())

    def trees(self) -> NDArray[np.float32]:
        """Invented woods, hedgerows between the fields, and scrub along the line."""
        chance, tile = self._chance, self.tile
        count = 5200 if tile.spacing == 4 else 1900
        points = tile.corner + chance.random((count, 2)) * TILE_SIZE
        distance = self._land.tracks.distance(points, 30.0, _IN_THE_OPEN)
        luck, wood = chance.random(count), woodland(points)
        row = field_coordinates(points)[:, 1]
        in_wood = (wood > 0) & (distance > 17)
        in_hedge = (np.abs(row - row.round()) < 0.016) & (noise(points, 240.0) > 0.42)
        thicket = noise(points, 130.0) * 2.2 - 1.0
        by_line = (distance > 12.5) & (distance < 27) & (luck < thicket)
        species = self._species(points, in_wood)
        height = np.where(in_wood, chance.uniform(17, 27, count), chance.uniform(9, 19, count))
        is_bush = (distance < 17) | ((wood < 0.012) & (chance.random(count) < 0.4))
        species[is_bush], height[is_bush] = Species.Bush, chance.uniform(2.5, 5.5, is_bush.sum())
        grows = in_wood | by_line | (in_hedge & (distance > 12.5))
        grows &= tile.interpolated(tile.survey.remoteness, points) > self._mapped_reach
        return self._plants(points[grows], height[grows], species[grows])

    def own_trees(self, trees: Floats) -> NDArray[np.float32]:
        """From rows of X, Z and scale."""
        points, height = trees[:, :2], _TREE_HEIGHT * trees[:, 2]
        species = np.where(height < _TALLEST_BUSH, Species.Bush, self._species(points, True))
        return self._plants(points, height, species)

    def weeds(self, verges: Floats) -> NDArray[np.float32]:
        """Tall grass scattered about the given points, clear of every track."""
        # In a yard most of them lie on the next track.
        points = np.repeat(verges[self._land.tracks.distance(verges, 4.0) > 3.0], 8, axis=0)
        points += self._chance.normal(0, 2.4, points.shape)
        distance = self._land.tracks.distance(points, 13.0)
        vigour = noise(points, 11.0)
        grows = (distance > 4.0) & (distance < 13)
        grows &= self._chance.random(len(points)) < vigour + 0.3
        grows &= (np.abs(points - self.origin[::2]) <= TILE_SIZE / 2 + 4).all(axis=1)
        height = (0.3 + 0.85 * vigour) * self._chance.uniform(0.6, 1.1, len(points))
        return self._plants(points[grows], height[grows], Species.Weeds)

    def _species(self, points: Floats, in_wood: NDArray[np.bool_] | bool) -> NDArray[np.int64]:
        chance, count = self._chance, len(points)
        is_conifer = in_wood & (noise(points, 310.0) + 0.3 * chance.random(count) > 0.72)
        broadleaf = chance.choice(4, count, p=(0.42, 0.36, 0.17, 0.05))
        return np.where(is_conifer, Species.Spruce + (chance.random(count) < 0.25), broadleaf)

    def _plants(self, points: Floats, height: Floats, species: ArrayLike) -> NDArray[np.float32]:
        plants = np.empty((len(points), 6), np.float32)
        foot = np.insert(points, 1, self.tile.heights_at(points), axis=1)
        plants[:, :3], plants[:, 3], plants[:, 4] = foot - self.origin, height, species
        plants[:, 5] = self._chance.random(len(points))
        return plants
