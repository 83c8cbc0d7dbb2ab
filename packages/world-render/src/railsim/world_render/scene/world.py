"""A simulation as something to look at."""

import math
from collections.abc import Iterable
from datetime import datetime
from itertools import chain

from railsim.content import LineSpec
from railsim.content.elevation import Sheet
from railsim.content.terrain import Land, Site, line_elevation
from railsim.sim_core import Simulation, Train, Vehicle
from railsim.sim_core.operations.weather import Conditions, Weather
from railsim.world_coords import Floats
from railsim.world_render.modelling import Y, rotation
from railsim.world_render.scene import trackside
from railsim.world_render.scene.cab import Grip, Screen
from railsim.world_render.scene.camera import Camera
from railsim.world_render.scene.car_parks import parked_cars
from railsim.world_render.scene.compiling import compile_scene
from railsim.world_render.scene.crossings import Crossings
from railsim.world_render.scene.crowd import Crowd
from railsim.world_render.scene.flora import Flora
from railsim.world_render.scene.footing import Footing
from railsim.world_render.scene.foreground import Foreground
from railsim.world_render.scene.frame import Frame, Headlight
from railsim.world_render.scene.haunts import haunts_of
from railsim.world_render.scene.lamps import Lamps, shine_headlights
from railsim.world_render.scene.library import Assets, Library
from railsim.world_render.scene.looks import Interior
from railsim.world_render.scene.objects import ground_plans
from railsim.world_render.scene.outdoors import Outdoors
from railsim.world_render.scene.quality import Quality
from railsim.world_render.scene.scenery import Scenery
from railsim.world_render.scene.signals import Signals
from railsim.world_render.scene.tile_builder import TileBuilder
from railsim.world_render.scene.turbines import Turbines
from railsim.world_render.scene.vehicles import Vehicles

_CAB_LAMP = 0.55
_CLOSE_BY = 1200.0


class World:
    """Close it to end the worker that builds its scenery.

    `line` brings the heights, structures and scenery; without it the country is invented.
    `sheets` of elevation data take precedence over the line's own. `seed` draws running numbers.
    """

    def __init__(
        self,
        simulation: Simulation,
        mods: Assets,
        quality: Quality,
        *,
        line: LineSpec | None = None,
        sheets: Iterable[Sheet] = (),
        seed: int = 0,
    ) -> None:
        self._simulation, self._quality = simulation, quality
        compile_scene()
        self._lay_out(mods, line, sheets)
        self._vehicles = Vehicles(self.site, simulation, self._library, seed)

    def _lay_out(self, mods: Assets, line: LineSpec | None, sheets: Iterable[Sheet]) -> None:
        """Make the country. Every world needs a library, site, land, signals, crowd and footing.

        The rest serves the methods that show scenery, which a subclass replaces along with this.
        """
        simulation, quality = self._simulation, self._quality
        self._library = Library(mods)
        self.site = site = Site.of(simulation.railway.network, line)
        self._signals = Signals(site, simulation.railway, self._library)
        fixtures = chain(trackside.fixtures(site), self._signals.fixtures())
        elevation = (
            line_elevation(line, mods.asset, self._library.warn, sheets=sheets) if line else None
        )
        self._land = Land(site, line, elevation)
        self._crowd = Crowd(haunts_of(self._land, line, self._library), self._library)
        cars = parked_cars(self._land, line, mods.objects)
        flora, plans = Flora(mods.objects, line), ground_plans(line, self._library)
        builder = TileBuilder(self._land, line, fixtures, flora, cars, plans=plans)
        self._scenery = Scenery(builder, quality.view_distance, self._library)
        self._foreground = Foreground(self._scenery, builder, self._library, site.network)
        self._crossings = Crossings(self._land, simulation)
        self._turbines = Turbines(self._land, line.wind_turbines if line else (), self._library)
        self.footing = Footing(self._scenery, self._library)
        self._outdoors, self._lamps = Outdoors(site, line), Lamps()

    def close(self) -> None:
        self._scenery.close()

    @property
    def quality(self) -> Quality:
        """A new one takes effect with the next frame."""
        return self._quality

    @quality.setter
    def quality(self, quality: Quality) -> None:
        if quality.view_distance != self._quality.view_distance:
            self._scenery.set_view_distance(quality.view_distance)
        self._quality = quality

    @property
    def warnings(self) -> list[str]:
        """Models and elevation data that could not be used, each with its reason."""
        return self._library.warnings

    def cab_frame(self, train: Train) -> Floats:
        """The matrix of the occupied vehicle, turned so that −Z is where the driver looks."""
        body = self._vehicles.body(train.record.cab_vehicle)
        return body if train.cab_direction > 0 else body @ rotation(Y, 180)

    def eye(self, train: Train) -> tuple[float, float, float]:
        """The driver's eyes in `cab_frame`."""
        looks = self._vehicles.looks(train.record.cab_vehicle)
        x, y, z = looks.eye
        faces_own_rear = (train.cab_direction > 0) == train.cab_vehicle.reversed
        return x, y, -z if faces_own_rear and looks.has_one_cab else z

    def grips(self, train: Train) -> list[Grip]:
        """The controls of its occupied cab."""
        return self._vehicles.grips(train)

    def screens(self, train: Train) -> tuple[Screen, ...]:
        """One for each of the `displays` of the vehicle that it is driven from."""
        return self._vehicles.looks(train.record.cab_vehicle).screens

    def vehicle_frame(self, vehicle: Vehicle) -> Floats:
        """From its model to the site."""
        body = self._vehicles.body(self._simulation.tables.row_of[vehicle.index])
        return body @ rotation(Y, 180) if vehicle.reversed else body

    def running_number(self, vehicle: Vehicle) -> str:
        return self._vehicles.running_number(self._simulation.tables.row_of[vehicle.index])

    def interior(self, vehicle: Vehicle) -> Interior:
        return self._vehicles.looks(self._simulation.tables.row_of[vehicle.index]).interior

    def draw_person(self, frame: Frame, character: str, feet: Floats, walked: float | None) -> None:
        """With −Z of `feet` ahead. It walks, having come so many metres, or else stands."""
        self._crowd.draw_one(frame, character, feet, walked)

    def ground_height(self, position: Floats) -> float:
        return float(self._land.survey(position[None, ::2]).heights[0])

    def is_in_a_tunnel(self, position: Floats) -> bool:
        return self._outdoors.is_in_a_tunnel(position)

    def load_around(self, position: Floats, reach: float = _CLOSE_BY) -> None:
        """Wait for the scenery close by, so that the first frame need not wait for all of it."""
        self._scenery.load(position, reach)

    @property
    def tiles_missing(self) -> int:
        """Of those in reach of the camera, how many are not shown yet."""
        return self._scenery.tiles_missing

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
        """What the camera sees now. With `wait`, no scenery is missing.

        The `occupied` train is the one whose desk works and whose headlights light the track.
        Mere `Conditions` leave the ground as they do at the start of a run.
        """
        simulation = self._simulation
        frame = self._outdoors.frame(camera, simulation.time + simulation.time_owed, clock, weather)
        frame.quality = self._quality
        if wait:
            self._scenery.load(camera.position)
        self._foreground.stream(frame, aspect)
        self._scenery.draw(frame, aspect)
        self._turbines.draw(frame, aspect)
        self._crossings.draw(frame, aspect)
        self._foreground.draw(frame, simulation.interlocking)
        self._lamps.shine(frame)
        self._signals.draw(frame, simulation.interlocking, aspect)
        seats = self._vehicles.draw(frame, aspect, self._quality.view_distance, occupied)
        self._crowd.draw(frame, aspect, clock.timestamp(), seats)
        shine_headlights(frame, simulation, but=occupied.record.cab_vehicle if occupied else -1)
        if occupied:
            self._switch_lights_on(frame, occupied)
        return frame

    def _switch_lights_on(self, frame: Frame, train: Train) -> None:
        cab, vehicle = self.cab_frame(train), train.cab_vehicle
        cab[:3, 3] -= frame.camera.position
        end = train.record.first_vehicle + (train.record.vehicle_count - 1) * (
            train.cab_direction < 0
        )
        gloom = max(frame.daylight.darkness, frame.underground) * train.cab.battery
        if gloom and train.cab.headlights and train.record.cab_vehicle == end:
            lamp = cab @ (0.0, 1.9, -vehicle.spec.length / 2, 1.0)
            frame.headlight = Headlight(lamp[:3], -cab[:3, 2])
        if math.hypot(*(cab @ (*self.eye(train), 1.0))[:3]) < 1:
            frame.is_indoors = True
            # With the lamp off, the screens still shed a little light.
            frame.cab_light = (_CAB_LAMP if train.cab.cab_light else 0.04) * gloom
