"""The ground of one tile, in the form that the shaders take."""

import numpy as np

from railsim.content.terrain import Course, HeightTile
from railsim.world_render.scene.land_use import IN_THE_OPEN
from railsim.world_render.scene.tile import Table


def vertices(tile: HeightTile) -> Table:
    """Position, the normal's X and Z, then the `in_works` of ground.vert."""
    survey = tile.survey
    table = tile.vertices(
        survey.distances[Course.Open],
        survey.distances[Course.Tunnel],
        survey.formations[Course.Tunnel] - tile.origin[1],
    )
    return np.ascontiguousarray(np.delete(table, 4, axis=1))


def heights(tile: HeightTile) -> Table:
    """A picture with north at the top: Y, and the distance from track that nothing grows on."""
    survey, side = tile.survey, round(len(tile.points) ** 0.5)
    is_portal = survey.heights - survey.formations[Course.Tunnel] < 11
    distance = survey.distances[IN_THE_OPEN].min(axis=0)
    picture = np.zeros((side * side, 4), np.float32)
    picture[:, 0] = survey.heights - tile.origin[1]
    # Grass would hang in the air where the ground is left out, inside a tunnel's mouth.
    to_walls = np.maximum(survey.distances[Course.Tunnel] - 4.0, 0.0)
    picture[:, 1] = np.where(
        is_portal, np.minimum(survey.distances.min(axis=0), to_walls), distance
    )
    return np.ascontiguousarray(picture.reshape(side, side, 4).transpose(1, 0, 2))
