"""Parks the mods' cars on the roads that ask for them, so that a line need not name any mod."""

import zlib
from collections.abc import Iterator, Mapping

import numpy as np

from railsim.content import LineSpec, SceneryObject
from railsim.content.scenery import PARKED_CARS, PlacedObject
from railsim.content.terrain import Land
from railsim.world_coords import Floats
from railsim.world_render.modelling.shape import unit
from railsim.world_render.scene.roads import lift_of, width_of

_BAY_WIDTH, _BAY_DEPTH = 2.7, 5.4
_WIDTH_FOR_TWO_ROWS = 15.0
_MOST_BAYS_IN_A_ROW = 400
_TAKEN, _BACKED_IN = 0.65, 0.25


def parked_cars(
    land: Land, line: LineSpec | None, objects: Mapping[str, SceneryObject]
) -> Iterator[tuple[PlacedObject, Floats]]:
    """Each with its pose in the site's frame, leaning with the ground but not yet at its height."""
    roads = line.roads if line else ()
    parks = [road for road in roads if PARKED_CARS in road.tags and len(road.points) > 1]
    if not parks or not (cars := [key for key, each in objects.items() if "car" in each.tags]):
        return
    for road in parks:
        random = np.random.default_rng(zlib.crc32(repr(road.points[0]).encode()))
        corners, width = land.points_of(road.points), width_of(road)
        along = np.cumsum([0.0, *np.hypot(*np.diff(corners, axis=0).T)])
        bays = np.arange(_BAY_WIDTH / 2, along[-1] - 1, _BAY_WIDTH)[:_MOST_BAYS_IN_A_ROW]
        middles, ahead = (
            np.stack([np.interp(s, along, axis) for axis in corners.T], axis=1)
            for s in (bays, bays + 0.5)
        )
        right = unit(ahead - middles)[:, ::-1] * (-1, 1)
        for side in (1, -1) if width >= _WIDTH_FOR_TWO_ROWS else (1,):
            taken = random.random(len(bays)) < _TAKEN
            outward, count = side * right[taken], int(taken.sum())
            places = middles[taken] + outward * max(width - _BAY_DEPTH, 0) / 2
            places += random.normal(0, 0.1, places.shape)
            outward[random.random(count) < _BACKED_IN] *= -1
            facing = unit(outward + random.normal(0, 0.025, outward.shape))
            for pose, kind in zip(
                _standing(land, places, facing), random.choice(cars, count).tolist(), strict=True
            ):
                yield (
                    PlacedObject(
                        object=kind, edge=0, s=0.0, height=lift_of(road), snap_to_terrain=True
                    ),
                    pose,
                )


def _standing(land: Land, places: Floats, facing: Floats) -> Floats:
    """With all four wheels on the ground."""
    poses = np.tile(np.eye(4), (len(places), 1, 1))
    if not len(places):
        return poses

    def along_the_ground(way: Floats) -> Floats:
        rise = land.survey(places + way).heights - land.survey(places - way).heights
        return unit(np.insert(2 * way, 1, rise, axis=1))

    back, right = along_the_ground(-1.4 * facing), along_the_ground(facing[:, ::-1] * (-1, 1))
    up = unit(np.cross(back, right))
    poses[:, :3, 0], poses[:, :3, 1], poses[:, :3, 2] = np.cross(up, back), up, back
    poses[:, ::2, 3] = places
    return poses
