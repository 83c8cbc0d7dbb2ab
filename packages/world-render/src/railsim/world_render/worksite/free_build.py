"""A free-build world as something to look at."""

from collections.abc import Iterable
from datetime import datetime

import numpy as np

from railsim.content import LineSpec, editing
from railsim.content.elevation import Sheet
from railsim.content.scenery import Building
from railsim.content.terrain import Land
from railsim.mod_runtime.free_build import Blueprint, FreeBuild, Point
from railsim.mod_runtime.free_build.dressing import dressing_of
from railsim.sim_core import Train
from railsim.sim_core.operations.weather import Conditions, Weather
from railsim.world_coords import Floats
from railsim.world_render.modelling import Y, rotation
from railsim.world_render.scene.camera import Camera
from railsim.world_render.scene.crowd import Crowd
from railsim.world_render.scene.footing import Footing
from railsim.world_render.scene.frame import Frame
from railsim.world_render.scene.lamps import shine_headlights
from railsim.world_render.scene.library import Assets
from railsim.world_render.scene.quality import Quality
from railsim.world_render.scene.signals import Signals
from railsim.world_render.scene.world import World
from railsim.world_render.worksite.plants import Plants, chart_turn_deg
from railsim.world_render.worksite.worksite import Worksite

_YARD_REACH = 100.0
# So far from the middle of a site, the vertical leans by 0.27°.
_LEVEL_WITHIN = 30_000.0
_ORIGIN_SPACING = 10_000.0


class FreeBuildScene(World):
    """A `World` whose land and track are those of a `Worksite`, so that they can change.

    Cameras and cabs work in it as in any other. Call `follow` after an edit.
    """

    def __init__(self, world: FreeBuild, quality: Quality) -> None:
        self._world, self._blueprint = world, world.blueprint
        super().__init__(world.simulation, world.mods, quality)
        self._plants = Plants(world, self._land)

    def _lay_out(self, mods: Assets, line: LineSpec | None, sheets: Iterable[Sheet]) -> None:
        world = self._world
        self._worksite = Worksite(
            world.layout.line.spec,
            world.mods,
            self._quality,
            noise=world.country.noise,
            settler=self._settle,
        )
        self._library = self._worksite.library
        self._crowd = Crowd((), self._library)
        self._take_up_the_country()

    def close(self) -> None:
        self._worksite.close()

    def follow(self) -> None:
        world, before = self._world, self._blueprint
        if world.blueprint is before:
            return
        self._blueprint = world.blueprint
        if world.simulation is not self._simulation:
            self._worksite.show(world.layout.line.spec)
            self._take_up_the_railway()
        self._plants = Plants(world, self._land)
        self._worksite.scenery.renew(self._changed_yards(before), np.zeros((0, 4)))

    def keep_level_at(self, point: Point) -> None:
        """If that is far from the middle of `site`, go on in a new one, in which up is up again.

        Cameras of the old site are then void.
        """
        chart = self._world.country.chart
        if np.linalg.norm(self.site.from_ecef(chart.to_ecef(point))) > _LEVEL_WITHIN:
            middle = np.round(np.divide(point, _ORIGIN_SPACING)) * _ORIGIN_SPACING
            self.follow()
            self._worksite.move_to(chart.to_ecef(middle)[0])
            self._take_up_the_railway()
            self._plants = Plants(self._world, self._land)

    def _take_up_the_railway(self) -> None:
        self._simulation = self._world.simulation
        self._take_up_the_country()
        self._vehicles.move_to(self.site, self._simulation)

    def _take_up_the_country(self) -> None:
        self.site, self._land = self._worksite.site, self._worksite.land
        self._signals = Signals(self.site, self._simulation.railway, self._library)
        self.footing = Footing(self._worksite.scenery, self._library)

    def _changed_yards(self, before: Blueprint) -> Floats:
        now, boxes = self._blueprint, []
        outlines = [belt.points for belt in set(before.belts) ^ set(now.belts)]
        outlines += [(plant.mark.point,) for plant in set(before.plants) ^ set(now.plants)]
        for outline in outlines:
            points = self.site.from_ecef(self._world.country.chart.to_ecef(outline))[:, ::2]
            boxes.append([*(points.min(axis=0) - _YARD_REACH), *(points.max(axis=0) + _YARD_REACH)])
        return np.reshape(boxes, (-1, 4))

    def _settle(
        self, land: Land, line: LineSpec, low: Floats, high: Floats
    ) -> tuple[LineSpec, list[tuple[Building, Floats]]]:
        """On the thread that builds the tiles."""
        country = self._world.country
        corners = land.on_the_chart(np.array([low, high, (low[0], high[1]), (high[0], low[1])]))
        (west, south), (east, north) = corners.min(axis=0).tolist(), corners.max(axis=0).tolist()
        dressing = dressing_of(country, self._blueprint, (west, south), (east, north))
        sited, turn_deg = [], chart_turn_deg(land, corners.mean(axis=0))
        places = land.points_of([house.place for house in dressing.houses])
        for house, (x, z) in zip(dressing.houses, places.tolist(), strict=True):
            pose = rotation(Y, turn_deg - house.bearing_deg)
            pose[::2, 3] = x, z
            sited.append((Building(edge=0, s=0.0, spec=house.design), pose))
        return editing.with_more(line, roads=dressing.roads, fields=dressing.fields), sited

    @property
    def quality(self) -> Quality:
        return self._quality

    @quality.setter
    def quality(self, quality: Quality) -> None:
        self._quality = self._worksite.quality = quality

    @property
    def tiles_missing(self) -> int:
        return self._worksite.scenery.tiles_missing

    @property
    def is_outdated(self) -> bool:
        """Whether tiles still show track as it was before an edit."""
        return self._worksite.scenery.tiles_touched > 0

    def is_in_a_tunnel(self, position: Floats) -> bool:
        return False

    def load_around(self, position: Floats, reach: float = 0.0) -> None:
        """Build the tiles about a place before any others. It does not wait for them."""
        self._worksite.scenery.focus = position

    def frame(
        self,
        camera: Camera,
        aspect: float,
        clock: datetime,
        weather: Weather | Conditions,
        *,
        occupied: Train | None = None,
        wait: bool = False,
    ) -> Frame:
        simulation, reach = self._simulation, self._quality.view_distance
        frame = self._worksite.frame(
            camera,
            aspect,
            clock,
            weather,
            time=simulation.time + simulation.time_owed,
            wait=wait,
            interlocking=simulation.interlocking,
        )
        # Haze and clouds count from the track, which may be beyond the horizon.
        below = camera.position[None, ::2]
        if self._land.remoteness(below)[0] > _LEVEL_WITHIN:
            frame.ground_level = -float(self._land.above_the_sea(below, np.zeros(1))[0])
        self._signals.draw(frame, simulation.interlocking, aspect)
        if self._world.trains:
            self._vehicles.draw(frame, aspect, reach, occupied)
            shine_headlights(frame, simulation, but=occupied.record.cab_vehicle if occupied else -1)
        self._plants.draw(frame, aspect, reach)
        if occupied:
            self._switch_lights_on(frame, occupied)
        return frame
