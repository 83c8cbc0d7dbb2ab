"""Wind turbines, which turn into the wind, spin with it and blink at night."""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence

import numpy as np

from railsim.content.gltf import Model
from railsim.content.scenery import WindTurbine
from railsim.content.terrain import Land
from railsim.sim_core.vehicle.model import Rotate
from railsim.world_render.modelling import Y, Z, rotation
from railsim.world_render.scene.frame import Frame
from railsim.world_render.scene.library import Library
from railsim.world_render.scene.objects import Catalogue
from railsim.world_render.scene.rig import NIGHT, Binding

# Up to what rotor a class goes, and the hub height and rotor that its models are made for.
_CLASSES = (
    (60.0, 65.0, 50.0),
    (100.0, 95.0, 80.0),
    (130.0, 125.0, 115.0),
    (math.inf, 140.0, 150.0),
)
_CUT_IN, _RATED_WIND, _USUAL_RPM = 1.0, 11.0, 13.0
_BLINK_PERIOD, _BLINK_ON = 1.5, 1.0
_BEACON = (0.5, 1.0, 0.02, 0.01)


def scale_of(turbine: WindTurbine, model: Model | None = None) -> float:
    """A model whose rotor states its sizes is scaled from those, any other from its class."""
    _, hub, rotor = next(each for each in _CLASSES if turbine.rotor_diameter <= each[0])
    if model:
        hub, rotor = _extra(model, "hub_height", hub), _extra(model, "rotor_diameter", rotor)
    return math.sqrt(turbine.hub_height / hub * turbine.rotor_diameter / rotor)


def _extra(model: Model, key: str, usual: float) -> float:
    rotor = model.find("rotor")
    value = None if rotor is None else model.nodes[rotor].extras.get(key)
    return float(value) if isinstance(value, int | float) and 0 < value < 1000 else usual


def _bindings(model: Model) -> Iterator[Binding]:
    for index, node in enumerate(model.nodes):
        if node.name == "nacelle":
            yield Binding(index, node.name, Rotate(axis=Y, degrees=-1.0))
        elif node.name == "rotor":
            yield Binding(index, node.name, Rotate(axis=Z, degrees=360.0))
        elif node.name == "blink":
            yield Binding(index, node.name)


class _Farm:
    """The turbines of one object."""

    def __init__(self, land: Land, turbines: Sequence[WindTurbine]) -> None:
        self.turbines = turbines
        points = land.points_of(turbines)
        self.feet = np.insert(points, 1, land.survey(points).heights, axis=1)
        self.bearings = np.array([turbine.yaw_deg for turbine in turbines])
        self.turns = np.arange(len(turbines)) * 0.377
        self.model: Model | None = None

    def fit(self, model: Model) -> None:
        self.model = model
        self.scales = np.array([scale_of(turbine, model) for turbine in self.turbines])
        self.bodies = np.array([rotation(Y, -bearing) for bearing in self.bearings])
        self.bodies[:, :3, :3] *= self.scales[:, None, None]
        self.bodies[:, :3, 3] = self.feet
        # The tips of a larger rotor are no faster.
        self.rates = _extra(model, "rated_rpm", _USUAL_RPM) / 60 / np.maximum(self.scales, 0.1)
        lamp = model.find("blink")
        self.lamps = None if lamp is None else (self.bodies @ model.rest_matrix(lamp))[:, :3, 3]


class Turbines:
    def __init__(self, land: Land, turbines: Sequence[WindTurbine], library: Library) -> None:
        self._catalogue = Catalogue(library, _bindings)
        by_object = defaultdict(list)
        for turbine in turbines:
            if turbine.object:
                by_object[turbine.object].append(turbine)
        self._farms = {key: _Farm(land, members) for key, members in by_object.items()}
        self._time = 0.0

    def draw(self, frame: Frame, aspect: float) -> None:
        camera, wind, is_night = frame.camera, frame.weather.wind_speed, frame.daylight.is_night
        elapsed, self._time = frame.time - self._time, frame.time
        pace = min(0.4 + 0.6 * wind / _RATED_WIND, 1.0) if wind >= _CUT_IN else 0.0
        is_lit = is_night and frame.time % _BLINK_PERIOD < _BLINK_ON
        for key, farm in self._farms.items():
            looks = self._catalogue.looks(key, frame.season)
            if farm.model is not looks.model:
                farm.fit(looks.model)
            farm.turns += farm.rates * pace * elapsed
            is_seen = camera.sees(farm.feet, looks.radius * farm.scales, aspect)
            reach = min(looks.reach, frame.quality.view_distance)
            is_seen &= np.linalg.norm(farm.feet - camera.position, axis=1) < reach
            if not is_seen.any():
                continue
            yaw = (frame.weather.wind_from_deg - farm.bearings) * bool(pace)
            given = {"nacelle": yaw, "rotor": farm.turns % 1, "blink": is_lit, NIGHT: is_night}
            values = np.empty((len(is_seen), len(looks.rig.sources)))
            for column, source in enumerate(looks.rig.sources):
                values[:, column] = given[source]
            looks.rig.draw(frame, farm.bodies[is_seen], values[is_seen])
            if is_lit and farm.lamps is not None:
                lamps = farm.lamps[is_seen] - camera.position
                glows = np.hstack([lamps, np.tile(_BEACON, (len(lamps), 1))])
                frame.glows.append(glows.astype(np.float32))
