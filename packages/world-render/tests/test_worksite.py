from contextlib import closing
from dataclasses import replace
from datetime import UTC, datetime

import numpy as np
import pytest

from railsim.content import compile_line
from railsim.content import editing as edit
from railsim.content.scenery import Building, Raise, TerrainStroke, Tree
from railsim.content.terrain import Land, Site
from railsim.mod_runtime import load_mods
from railsim.sim_core.operations.weather import PRESETS, WeatherPreset
from railsim.track_model import Geo, GeoPoint, TrackPosition
from railsim.world_render import Camera, Quality, Worksite
from railsim.world_render.scene import trackside
from railsim.world_render.scene.flora import Flora
from railsim.world_render.scene.library import Library
from railsim.world_render.scene.signals import Signals
from railsim.world_render.scene.tile_builder import TileBuilder

ORIGIN = Geo(GeoPoint(52.0, 10.0, 100.0), 90.0)
PLANE = edit.Plane(ORIGIN, 46.0)
EMPTY = edit.new_module("Test", ORIGIN.point, fictional=True)
CAMERA = Camera.looking_at((0, 150, 0), (250, 0, -250))


def place(east, north):
    point = PLANE.geo(complex(east, north)).point
    return {"lat": point.lat, "lon": point.lon}


def look(worksite):
    clock = datetime(2026, 6, 21, 12, tzinfo=UTC)
    worksite.frame(CAMERA, 1.5, clock, PRESETS[WeatherPreset.Clear], wait=True)
    return {tile.middle: tile for tile in worksite.scenery.tiles}


@pytest.fixture
def worksite():
    quality = replace(Quality.lowest(), view_distance=200.0)
    with closing(Worksite(EMPTY, load_mods([]), quality)) as made:
        yield made


def test_an_edit_rebuilds_only_the_tile_that_it_touches(worksite):
    before = look(worksite)
    hill = TerrainStroke(**place(250, 250), radius=50.0, edit=Raise(9.0))
    top = np.array([[250.0, -250.0]])
    was = worksite.ground_heights(top)
    worksite.show(edit.with_more(EMPTY, terrain=[hill]))
    after = look(worksite)
    assert len(before) == 4
    assert [middle for middle in after if after[middle] is not before[middle]] == [(256, -256)]
    assert worksite.ground_heights(top) - was == pytest.approx(9.0, abs=0.1)


def test_after_many_edits_the_tiles_are_those_that_the_game_builds(worksite):
    line, mods = EMPTY, load_mods([])
    look(worksite)
    for change in (
        lambda: edit.lay_track(line, PLANE.geo(-900 + 100j), [edit.Waypoint(**place(900, 200))]),
        lambda: edit.place_signal(line, TrackPosition(0, 800)),
        lambda: edit.lay_track(line, TrackPosition(1, 140), [edit.Waypoint(**place(400, 200))]),
        lambda: edit.with_more(line, buildings=[Building(edge=0, s=700.0, lateral_offset=130.0)]),
        lambda: edit.with_more(line, trees=[Tree(**place(east, -9)) for east in (-5, 5, 300)]),
        lambda: edit.delete(line, [edit.Item("trees", 0)]),
    ):
        worksite.show(line := change())
        tiles = look(worksite)
    compiled = compile_line(line, track_types=mods.track_types)
    site = Site.of(compiled.network, line)
    signals = Signals(site, compiled.railway, Library(mods))
    fixtures = [*trackside.fixtures(site), *signals.fixtures()]
    builder = TileBuilder(Land(site, line), line, fixtures, Flora(mods.objects, line))
    assert tiles
    for (x, z), tile in tiles.items():
        games = builder.build((int(x // 512), int(z // 512)))
        assert tile.heights[..., 0] == pytest.approx(games.heights[..., 0], abs=1e-3)
        assert tile.plant_count == games.plant_count
        counts = [sum(len(p.geometry.triangles) for p in each.pieces) for each in (tile, games)]
        assert counts[0] == counts[1]
