"""Running numbers, lettered where a model has placeholders for them."""

import zlib
from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from railsim.content.gltf import Model
from railsim.sim_core import VehicleSpec
from railsim.world_render.modelling import lettering
from railsim.world_render.scene.mesh import Mesh, Placed
from railsim.world_render.scene.rig import slot_carrying

_LONGEST = 40


def numbers_of(spec: VehicleSpec) -> tuple[str, ...]:
    """Of the livery that it wears, which is its first unless that one has another model."""
    if not spec.variants or not spec.model:
        return ()
    livery = spec.variants[0]
    return livery.numbers if livery.model in (None, spec.model.file) else ()


def drawn(numbers: Sequence[str], seed: int, vehicle: int) -> str:
    """Neighbours in a train get different ones, as long as there are enough."""
    return numbers[(zlib.crc32(str(seed).encode()) + vehicle) % len(numbers)]


class NumberPlates:
    """The meshes of `nodes` give a number its colour, and its box in their own X and Y."""

    def __init__(self, model: Model, nodes: Sequence[int], slots: Mapping[int, int]) -> None:
        self._plates = [
            Placed(part, model.rest_matrix(node), slot_carrying(model, node, slots))
            for node in nodes
            for part in model.nodes[node].primitives[:1]
            if len(part.positions) and np.ptp(part.positions[:, :2], axis=0).all()
        ]
        self._meshes: dict[str, Mesh] = {}

    def __bool__(self) -> bool:
        return bool(self._plates)

    def mesh(self, number: str) -> Mesh:
        if number not in self._meshes:
            self._meshes[number] = Mesh.of(
                letters for plate in self._plates for letters in _lettered(plate, number[:_LONGEST])
            )
        return self._meshes[number]


def _lettered(plate: Placed, text: str) -> list[Placed]:
    points = plate.primitive.positions
    (width, height, _), middle = (
        np.ptp(points, axis=0),
        (points.min(axis=0) + points.max(axis=0)) / 2,
    )
    ink = replace(plate.primitive.material, base_color_texture=None, alpha_mode="OPAQUE")
    shape = lettering(text, float(height), ink, width=float(width)).moved(*middle)
    return [plate._replace(primitive=part) for part in shape.primitives]
