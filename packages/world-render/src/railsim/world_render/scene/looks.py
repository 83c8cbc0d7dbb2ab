"""Turns a vehicle's file into rigs: one for its outside, and one for what is seen only aboard."""

import math
from collections.abc import Container
from dataclasses import replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from railsim.content.gltf import Model
from railsim.schema import InputError
from railsim.sim_core import Vehicle, VehicleSpec
from railsim.sim_core.vehicle.model import Emissive, VehicleModel
from railsim.world_coords import Floats
from railsim.world_render.modelling import Y, rotation, translation
from railsim.world_render.scene.cab import handles_of, with_screens
from railsim.world_render.scene.desk import Desk, control_source
from railsim.world_render.scene.library import Library
from railsim.world_render.scene.numbers import NumberPlates, numbers_of
from railsim.world_render.scene.rig import Binding, Rig
from railsim.world_render.scene.vehicle_parts import CARGO, SCREEN, Parts
from railsim.world_render.scene.windscreen import panes_of
from railsim.world_render.stock.cab import add_cab
from railsim.world_render.stock.console import Outfit
from railsim.world_render.stock.stand_in import stand_in
from railsim.world_render.stock.vehicle_builder import VehicleBuilder

_DEFAULT_EYE = (-0.6, 2.8, -8.0)
_SEATED_EYE_HEIGHT, _USUAL_FLOOR = 1.5, 1.25
_LAMP_FUNCTIONS = ("headlight:", "taillight:")
_INSIDE = "_INSIDE"
# These functions mark a node, and do not move it.
_ROOM_LIGHT, _CORRIDOR, _NUMBER = _MARKS = "room_light", "corridor", "number"
_SHOULDER, _FUNNEL = 0.2, 0.5  # m


class Interior(NamedTuple):
    """In the model's frame: the floor's Y, Z of the driver's seat, and X and Z of the others."""

    floor: float
    desk: float | None
    seats: Floats
    corridors: tuple[tuple[float, float, float], ...] = ()
    """Each from a Z to a Z, with half its width."""

    def leeway(self, z: float) -> float:
        """How far from the centre line someone may be there. A corridor draws them in gradually."""
        return min(
            (
                max(half - _SHOULDER, 0.0)
                + max(start - _SHOULDER - z, z - end - _SHOULDER, 0.0) / _FUNNEL
                for start, end, half in self.corridors
            ),
            default=math.inf,
        )


class Section:
    """Some `nodes` of a model, ready to be drawn and worked."""

    def __init__(
        self, spec: VehicleSpec, model: Model, entry: VehicleModel, nodes: Container[int]
    ) -> None:
        moving = set()
        for index in reversed(range(len(model.nodes))):
            if index in nodes or index in moving:
                moving |= {index, model.nodes[index].parent}
        # The others keep their indices. One that carries none of ours loses its name and binding.
        own = [
            node
            if index in nodes
            else replace(node, primitives=(), name=node.name if index in moving else "")
            for index, node in enumerate(model.nodes)
        ]
        model = replace(model, nodes=tuple(own))
        plates = _marked(model, entry, _NUMBER) if numbers_of(spec) else []
        bare = (replace(n, primitives=()) if i in plates else n for i, n in enumerate(model.nodes))
        self.rig = Rig(replace(model, nodes=tuple(bare)), _bindings(spec, model, entry), entry.lods)
        self.plates = NumberPlates(model, plates, self.rig.slots)
        self.desk = Desk(self.rig.sources)
        self.parts = Parts(spec, self.desk.column)
        self.handles = tuple(handles_of(model, entry.cab.controls if entry.cab else ()))
        self.panes = tuple(panes_of(model, entry.cab, self.rig.slots)) if entry.cab else ()
        lights = _marked(model, entry, _ROOM_LIGHT)
        self.lights = np.array([model.rest_matrix(node)[:, 3] for node in lights])


class Looks:
    """`pivot` is from the middle to each bogie. `eye` and `seats` are in the model's frame."""

    def __init__(self, spec: VehicleSpec, model: Model, entry: VehicleModel) -> None:
        self.spec, self._entry = spec, entry
        self._model, self.screens = with_screens(model, spec.model.displays if spec.model else ())
        self._inner: set[int] = set()
        for index, node in enumerate(model.nodes):
            if node.name.endswith(_INSIDE) or node.parent in self._inner:
                self._inner.add(index)
        self.outside = Section(spec, self._model, entry, {*range(len(model.nodes))} - self._inner)
        self.pivot = spec.pivot_distance
        for part in () if spec.bogie_spacing else entry.parts:
            if part.function == "bogie:front" and (bogie := model.find(part.node)) is not None:
                self.pivot = max(float(np.abs(model.rest_matrix(bogie)[2, 3])), 0.1)
        self.eye = entry.cab.eye if entry.cab else _DEFAULT_EYE
        self.has_a_cab, self.has_an_inside = entry.cab is not None, bool(self._inner)
        turns = not entry.cab or any(part.function == "cab_end" for part in entry.parts)
        self.has_one_cab = abs(self.eye[2]) < spec.length / 4 and not turns
        """Near the middle, as on a steam engine: to go backwards the driver turns round."""
        self.seats = np.array([translation(*s.pos) @ rotation(Y, -s.yaw_deg) for s in entry.seats])

    @cached_property
    def inside(self) -> Section:
        return Section(self.spec, self._model, self._entry, self._inner)

    @cached_property
    def plain_cab(self) -> Section:
        """For a vehicle that is driven from although it has no cab."""
        builder = VehicleBuilder()
        add_cab(builder, self.eye, Outfit(min(self.spec.dial_speed_kmh, 1000)))
        model = builder.build()
        return Section(self.spec, model, builder.entry(), range(len(model.nodes)))

    @property
    def driven_from(self) -> tuple[Section, ...]:
        """Those that the driver's controls may be in."""
        if not self.has_a_cab:
            return (self.plain_cab,)
        return (self.outside, self.inside) if self.has_an_inside else (self.outside,)

    @cached_property
    def interior(self) -> Interior:
        seats = self.seats.reshape(-1, 4, 4)[:, :3, 3]
        has_a_desk = self.spec.fitted_drives or self.has_a_cab
        floor = self.eye[1] - _SEATED_EYE_HEIGHT if has_a_desk else _USUAL_FLOOR
        floor = float(np.median(seats[:, 1])) if len(seats) and not has_a_desk else floor
        half = self.spec.length / 2 - 0.8
        desk = min(max(self.eye[2], -half), half) if has_a_desk else None
        corridors = []
        for node in _marked(self._model, self._entry, _CORRIDOR):
            rest = self._model.rest_matrix(node)
            for part in self._model.nodes[node].primitives[:1]:
                x, _, z = (part.positions @ rest[:3, :3].T + rest[:3, 3]).T
                corridors.append((float(z.min()), float(z.max()), float(np.abs(x).max())))
        return Interior(floor, desk, seats[:, ::2], tuple(corridors))


def looks_of(vehicle: Vehicle, library: Library) -> Looks:
    spec = vehicle.spec
    if spec.model and spec.model.file:
        try:
            return Looks(spec, library.model(spec.model.file), spec.model)
        except InputError as error:
            library.warn(f"{spec.name}: {error}; a generated body stands in")
    builder = stand_in(spec, is_powered=bool(vehicle.drives), has_pantograph=vehicle.has_pantograph)
    return Looks(spec, builder.build(), builder.entry())


def _marked(model: Model, entry: VehicleModel, function: str) -> list[int]:
    nodes = (model.find(part.node) for part in entry.parts if part.function == function)
    return [node for node in nodes if node is not None]


def _bindings(spec: VehicleSpec, model: Model, entry: VehicleModel) -> list[Binding]:
    controls = entry.cab.controls if entry.cab else ()
    wanted = [(one.node, control_source(one), one.motion) for one in controls]
    wanted += [(part.node, part.function, part.motion) for part in entry.parts]
    bindings = []
    for name, source, motion in wanted:
        if (node := model.find(name)) is None or source in _MARKS:
            continue
        if source.startswith("digit:"):
            bindings += [
                Binding(index, f"{source}={child.name}")
                for index, child in enumerate(model.nodes)
                if child.parent == node and child.name.isdigit()
            ]
        else:
            bindings.append(Binding(node, source, motion, source.startswith(_LAMP_FUNCTIONS)))
    for load in spec.loads:
        if load.node and (node := model.find(load.node)) is not None:
            bindings.append(Binding(node, CARGO + load.node))
    for display in spec.model.displays if spec.model else ():
        if display.node and (node := model.find(display.node)) is not None:
            bindings.append(Binding(node, SCREEN, Emissive()))
    return bindings
