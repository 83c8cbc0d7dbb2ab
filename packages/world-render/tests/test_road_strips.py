import numpy as np
import pytest
from stage import STRAIGHT, line, outline, place

from railsim.content.terrain import HeightTile, Land, Site
from railsim.world_render.scene import roads


def strip_over_the_track(ground, ends=((60, -100), (-60, -100))):
    """The tile east of the track, and the corners of the road's triangles in it."""
    stroke = f"({place(0, -100)}, radius: 400.0, edit: Raise({ground}))"
    compiled = line(STRAIGHT, f"terrain: [{stroke}], roads: [(points: {outline(*ends)})]")
    land = Land(Site(compiled.network), compiled.spec)
    lines = land.lines_of([compiled.spec.roads[0].points])
    tile = HeightTile(land, (0, 0))
    strip, _ = roads.paved(dict(roads.parts(compiled.spec.roads, lines))[0, 0], land, tile)
    return tile, strip.vertices[strip.triangles, :3] + tile.origin


def above_ground(tile, points):
    return points[:, 1] - tile.heights_at(points[:, ::2])


@pytest.mark.parametrize("ground", [-4.0, 4.0])
def test_no_ground_comes_through_a_road_that_climbs_over_earthworks(ground):
    tile, corners = strip_over_the_track(ground, ((60, -70), (-60, -130)))
    middles = ((corners + np.roll(corners, 1, axis=1)) / 2).reshape(-1, 3)
    from_centre_line = np.abs(middles[:, ::2] @ (1, 2) - 200) / np.sqrt(5)
    assert above_ground(tile, middles[from_centre_line < 3]).min() > 0


def test_the_ramp_of_a_crossing_follows_an_embankment_down():
    tile, corners = strip_over_the_track(-4.0)
    points = corners.reshape(-1, 3)
    assert above_ground(tile, points[points[:, 0] > 10.5]).max() < 0.6


def test_the_sides_of_a_crossings_ramp_reach_the_ground():
    tile, corners = strip_over_the_track(0.0)
    points = corners.reshape(-1, 3)
    top = points[np.abs(points[:, 0]) < 4]
    assert above_ground(tile, top).max() > 0.6
    assert above_ground(tile, top[[top[:, 2].argmin(), top[:, 2].argmax()]]).max() <= 0
