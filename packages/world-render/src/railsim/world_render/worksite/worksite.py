"""A line as something to look at while it changes."""

from collections.abc import Mapping
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import replace as with_fields
from datetime import datetime
from typing import Any, Protocol

import numpy as np
from msgspec.structs import replace

from railsim.content import LineSpec
from railsim.content.scenery import Tree, Wood
from railsim.content.terrain import Land, Noise, Site, line_elevation
from railsim.sim_core import Simulation
from railsim.sim_core.operations.weather import Conditions, Weather
from railsim.sim_core.signalling import Interlocking, SignalType
from railsim.track_model import TrackType
from railsim.world_coords import Floats
from railsim.world_render.scene.camera import Camera
from railsim.world_render.scene.crossings import Crossings
from railsim.world_render.scene.crowd import Crowd
from railsim.world_render.scene.flora import Flora
from railsim.world_render.scene.foreground import Foreground
from railsim.world_render.scene.frame import Frame
from railsim.world_render.scene.haunts import haunts_of
from railsim.world_render.scene.lamps import Lamps
from railsim.world_render.scene.library import Assets, Library
from railsim.world_render.scene.objects import Catalogue
from railsim.world_render.scene.outdoors import Outdoors
from railsim.world_render.scene.quality import Quality
from railsim.world_render.scene.signals import Signals
from railsim.world_render.scene.turbines import Turbines
from railsim.world_render.worksite.extents import Extents
from railsim.world_render.worksite.stage import EVERYWHERE, Settler, Stage, drawable
from railsim.world_render.worksite.tiles import RenewedScenery, Source

_RAILWAY = (
    *("nodes", "edges", "areas", "devices", "signals", "routes", "sections"),
    *("electrification", "geoid_offset"),
)
_EQUIPMENT = (*_RAILWAY, "structures", "wind_turbines", "walk_paths", "walk_areas", "terrain")
_RAY_STEPS = np.concatenate([[0.0], np.geomspace(2.0, 30_000.0, 220)])


class EditedMods(Assets, Protocol):
    @property
    def track_types(self) -> Mapping[str, TrackType]: ...

    @property
    def signal_types(self) -> Mapping[str, SignalType]: ...


class _Equipment:
    """What is drawn outside the tiles. A simulation with no trains works the signals."""

    def __init__(self, stage: Stage, library: Library) -> None:
        line, railway, land = stage.compiled.spec, stage.compiled.railway, stage.land
        self._simulation = Simulation(railway)
        self._signals = Signals(stage.site, railway, library)
        self._crossings = Crossings(land, self._simulation)
        self._turbines = Turbines(land, line.wind_turbines, library)
        self._crowd = Crowd(haunts_of(land, line, library), library)
        self.outdoors = Outdoors(stage.site, line)

    def draw(self, frame: Frame, aspect: float, clock: datetime) -> None:
        self._turbines.draw(frame, aspect)
        self._crossings.draw(frame, aspect)
        self._signals.draw(frame, self._simulation.interlocking, aspect)
        self._crowd.draw(frame, aspect, clock.timestamp(), ())


class Worksite:
    """The land, track and scenery of the game, for a line that need not have track or compile.

    Its `site` keeps one frame until `move_to`. Close it to end its threads.
    """

    def __init__(
        self,
        line: LineSpec,
        mods: EditedMods,
        quality: Quality,
        *,
        noise: Noise | None = None,
        settler: Settler | None = None,
    ) -> None:
        self.line, self._mods, self._quality = line, mods, quality
        self.noise = noise
        """It stands in for the line's noise file, from when the heights are next read."""
        self.library = Library(mods)
        self._catalogue, self._lamps = Catalogue(self.library), Lamps()
        self._elevation = line_elevation(line, mods.asset, self.library.warn, noise=noise)
        compiled = drawable(line, mods.track_types, mods.signal_types)
        flora = self._flora_for(line)
        self._source = Source(Stage(*compiled, self._elevation, self.library), flora, settler)
        self._begin_the_tiles()
        self._thread = ThreadPoolExecutor(1, thread_name_prefix="equipment")
        self._equipment = _Equipment(self._source.stage, self.library)
        self._next_equipment: Future[_Equipment] | None = None
        self._is_equipment_due = False

    def _begin_the_tiles(self) -> None:
        self.scenery = RenewedScenery(self._source, self._quality.view_distance, self.library)
        self._foreground = Foreground(self.scenery, self._source, self.library, self.site.network)

    def move_to(self, origin: Floats) -> None:
        """Take a frame that is level at another place, given in ECEF. Every tile is built anew."""
        self.scenery.close()
        old = self._source.stage
        stage = Stage(old.compiled, old.has_track, self._elevation, self.library, origin=origin)
        self._source.stage = stage
        self._begin_the_tiles()
        self._equipment, self._next_equipment = _Equipment(stage, self.library), None

    def close(self) -> None:
        self.scenery.close()
        self._thread.shutdown(cancel_futures=True)

    @property
    def site(self) -> Site:
        return self._source.stage.site

    @property
    def land(self) -> Land:
        return self._source.stage.land

    @property
    def extents(self) -> Extents:
        return self._source.stage.extents

    @property
    def has_track(self) -> bool:
        """Whether the edges of `site` are those of the line."""
        return self._source.stage.has_track

    @property
    def quality(self) -> Quality:
        return self._quality

    @quality.setter
    def quality(self, quality: Quality) -> None:
        if quality.view_distance != self._quality.view_distance:
            self.scenery.set_view_distance(quality.view_distance)
        self._quality = quality

    @property
    def shown_state(self) -> object:
        """It compares equal for as long as the tiles and the equipment that are drawn stay."""
        return self.scenery.tiles, self._equipment, self._quality

    def use_mods(self, mods: EditedMods) -> None:
        """The same mods as before, and perhaps more."""
        self._mods = self.library.mods = mods

    def is_in_a_tunnel(self, position: Floats) -> bool:
        return self._equipment.outdoors.is_in_a_tunnel(position)

    def _flora_for(self, line: LineSpec) -> Flora:
        """Every plant that the mods have, so that planting one seldom renumbers the kinds."""
        objects = self._mods.objects
        tags = {tag for spec in objects.values() for tag in spec.tags if tag.startswith("stand-")}
        stands = {tag.removeprefix("stand-") for tag in tags} | {wood.stand for wood in line.woods}
        named = {tree.object for tree in line.trees}
        samples = replace(
            line,
            trees=tuple(Tree(lat=0.0, lon=0.0, object=key) for key in named),
            woods=tuple(Wood(polygon=(), stand=stand) for stand in stands),
        )
        self._stands = stands
        return Flora(objects, samples)

    def _lacks_plants(self, added: Mapping[str, list[Any]]) -> bool:
        named = {tree.object for tree in added.get("trees", ())} - {*self._source.flora.ids}
        stands = {wood.stand for wood in added.get("woods", ())}
        return not stands <= self._stands or any(key in self._mods.objects for key in named)

    def show(self, line: LineSpec, *, reread_heights: bool = False) -> None:
        """Go on to another state of the line. Its tiles appear over the next frames."""
        old, before, mods = self.line, self._source.stage, self._mods
        if line is old and not reread_heights:
            return
        self.line = line
        is_same_railway = all(getattr(line, key) is getattr(old, key) for key in _RAILWAY)
        if is_same_railway and before.has_track:
            compiled = with_fields(before.compiled, spec=line), True
        else:
            compiled = drawable(line, mods.track_types, mods.signal_types)
        if reread_heights or line.heights != old.heights or line.geoid_offset != old.geoid_offset:
            self._elevation, reread_heights = (
                line_elevation(line, mods.asset, self.library.warn, noise=self.noise),
                True,
            )
        self._source.stage = stage = Stage(*compiled, self._elevation, self.library, before)
        if self._lacks_plants(stage.extents.added):
            # The tiles that are shown number their plants in the old way.
            self.scenery.close()
            self._source.flora = self._flora_for(line)
            self._begin_the_tiles()
        self._foreground.follow(self.site)
        self.scenery.renew(EVERYWHERE if reread_heights else stage.touched, stage.shifted)
        self._is_equipment_due |= any(getattr(line, k) is not getattr(old, k) for k in _EQUIPMENT)
        self._is_equipment_due |= reread_heights

    @property
    def is_complete(self) -> bool:
        """Whether the picture shows the line as it is now, with nothing missing."""
        is_due = self._source.stage.is_hasty or self._is_equipment_due or self._next_equipment
        return not (is_due or self.scenery.tiles_missing)

    def _renew_equipment(self, *, wait: bool) -> None:
        if self._next_equipment and (wait or self._next_equipment.done()):
            self._equipment, self._next_equipment = self._next_equipment.result(), None
        if self._is_equipment_due and not self._next_equipment:
            self._next_equipment = self._thread.submit(_Equipment, self._source.stage, self.library)
            self._is_equipment_due = False
            self._renew_equipment(wait=wait)

    def frame(
        self,
        camera: Camera,
        aspect: float,
        clock: datetime,
        sky: Weather | Conditions,
        *,
        time: float = 0.0,
        wait: bool = False,
        interlocking: Interlocking | None = None,
    ) -> Frame:
        """What the camera sees. With `wait`, no tile is missing or outdated.

        An `interlocking` works the switches, and then the signals are the caller's to draw.
        """
        self.scenery.advance(camera.position)
        if self._source.stage.is_hasty and (wait or not self.scenery.tiles_touched):
            self._source.stage = stage = self._source.stage.settled()
            self.scenery.renew(stage.touched, stage.shifted)
        while wait and self.scenery.tiles_missing:
            self.scenery.wait_for_one(camera.position)
        self._renew_equipment(wait=wait)
        frame = self._equipment.outdoors.frame(camera, time, clock, sky)
        frame.quality = self._quality
        self._foreground.stream(frame, aspect)
        self.scenery.draw(frame, aspect)
        self._foreground.draw(frame, interlocking)
        self._lamps.shine(frame)
        if interlocking is None:
            self._equipment.draw(frame, aspect, clock)
        return frame

    def draw_object(self, frame: Frame, key: str, pose: Floats) -> None:
        """A mod's object that is not part of the line, such as one about to be placed."""
        rig = self._catalogue.looks(key, frame.season).rig
        rig.draw(frame, pose[None], np.zeros((1, len(rig.sources))))

    def ground_heights(self, points: Floats) -> Floats:
        """The Y of the ground at X and Z: from the tiles, and surveyed where there is none."""
        heights = self.scenery.heights_at(points)
        if (rows := np.flatnonzero(np.isnan(heights))).size:
            heights[rows] = self.land.survey(points[rows]).heights
        return heights

    def rough_heights(self, points: Floats) -> Floats:
        """Like `ground_heights`, but the level of the track round about where there is no tile."""
        heights = self.scenery.heights_at(points)
        if (rows := np.flatnonzero(np.isnan(heights))).size:
            heights[rows] = self.land.rough_heights(points[rows])
        return heights

    def ground_along(self, origin: Floats, direction: Floats) -> Floats | None:
        """Where a ray first meets the ground."""
        steps = _RAY_STEPS
        for _ in range(3):
            points = origin + steps[:, None] * direction
            clearance = points[:, 1] - self.rough_heights(points[:, ::2])
            (crossings,) = np.nonzero((clearance[:-1] > 0) & (clearance[1:] <= 0))
            if not len(crossings):
                return None
            near, far = steps[crossings[0] : crossings[0] + 2]
            above, below = clearance[crossings[0] : crossings[0] + 2]
            steps = np.linspace(near, far, 12)
        return np.asarray(origin + (near + (far - near) * above / (above - below)) * direction)
