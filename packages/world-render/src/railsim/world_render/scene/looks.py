"""Turns a vehicle's file into a rig."""

import math
import re
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from railsim.content.gltf import Model
from railsim.schema import InputError
from railsim.sim_core import Vehicle, VehicleSpec
from railsim.sim_core.vehicle.model import VehicleModel
from railsim.world_coords import Floats
from railsim.world_render.modelling import Y, rotation, translation
from railsim.world_render.scene.cab import Handle, Screen, handles_of, with_screens
from railsim.world_render.scene.desk import control_source
from railsim.world_render.scene.library import Library
from railsim.world_render.scene.rig import Binding, Rig
from railsim.world_render.stock.stand_in import stand_in

_DEFAULT_EYE = (-0.6, 2.8, -8.0)
_CRANK = re.compile(r"crank:(\d{1,2}(?:\.\d+)?):(-?\d{1,3})")
_SEATED_EYE_HEIGHT, _USUAL_FLOOR = 1.5, 1.25
_LAMP_FUNCTIONS = ("headlight:", "taillight:")


class Interior(NamedTuple):
    """In the model's frame: the floor's Y, Z of the driver's seat, and X and Z of the others."""

    floor: float
    desk: float | None
    seats: Floats


@dataclass(frozen=True, eq=False)
class Looks:
    """`pivot` is from the middle to each bogie. `eye` and `seats` are in the model's frame."""

    spec: VehicleSpec
    rig: Rig
    pivot: float
    eye: tuple[float, float, float]
    seats: Floats
    cranks: dict[str, tuple[float, float]]
    """The wheel's radius and the phase in radians, by the name of the function."""
    handles: tuple[Handle, ...]
    screens: tuple[Screen, ...]

    @cached_property
    def interior(self) -> Interior:
        seats = self.seats.reshape(-1, 4, 4)[:, :3, 3]
        has_a_desk = self.spec.fitted_drives or (self.spec.model and self.spec.model.cab)
        floor = self.eye[1] - _SEATED_EYE_HEIGHT if has_a_desk else _USUAL_FLOOR
        floor = float(np.median(seats[:, 1])) if len(seats) and not has_a_desk else floor
        half = self.spec.length / 2 - 0.8
        return Interior(
            floor, min(max(self.eye[2], -half), half) if has_a_desk else None, seats[:, ::2]
        )


def looks_of(vehicle: Vehicle, library: Library) -> Looks:
    spec = vehicle.spec
    if spec.model and spec.model.file:
        try:
            return _rigged(spec, library.model(spec.model.file), spec.model)
        except InputError as error:
            library.warn(f"{spec.name}: {error}; a generated body stands in")
    builder = stand_in(spec, is_powered=bool(vehicle.drives), has_pantograph=vehicle.has_pantograph)
    return _rigged(spec, builder.build(), builder.entry())


def _rigged(spec: VehicleSpec, model: Model, entry: VehicleModel) -> Looks:
    wanted = (
        [(one.node, control_source(one), one.motion) for one in entry.cab.controls]
        if entry.cab
        else []
    )
    wanted += [(part.node, part.function, part.motion) for part in entry.parts]
    bindings, pivot = [], max(0.29 * spec.length, spec.length / 2 - 4)
    for name, source, motion in wanted:
        if (node := model.find(name)) is None:
            continue
        if source.startswith("digit:"):
            bindings += [
                Binding(index, f"{source}={child.name}")
                for index, child in enumerate(model.nodes)
                if child.parent == node and child.name.isdigit()
            ]
        else:
            bindings.append(Binding(node, source, motion, source.startswith(_LAMP_FUNCTIONS)))
        if source == "bogie:front":
            pivot = float(np.abs(model.rest_matrix(node)[2, 3]))
    for index, load in enumerate(spec.loads):
        if load.node and (node := model.find(load.node)) is not None:
            bindings.append(Binding(node, f"load:{index}"))
    eye = entry.cab.eye if entry.cab else _DEFAULT_EYE
    seats = np.array([translation(*one.pos) @ rotation(Y, -one.yaw_deg) for one in entry.seats])
    cranks = {
        match[0]: (float(match[1]), math.radians(int(match[2])))
        for part in entry.parts
        if (match := _CRANK.fullmatch(part.function)) and float(match[1]) > 0
    }
    handles = tuple(handles_of(model, entry.cab.controls if entry.cab else ()))
    model, screens = with_screens(model, spec.model.displays if spec.model else ())
    rig = Rig(model, bindings, entry.lods)
    return Looks(spec, rig, max(pivot, 0.1), eye, seats, cranks, handles, screens)
