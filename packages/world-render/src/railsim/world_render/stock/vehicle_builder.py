"""Builds a vehicle's model together with the `model` entry that makes its parts move."""

from railsim.sim_core.vehicle.model import (
    CabModel,
    LevelOfDetail,
    Motion,
    Part,
    VehicleModel,
    Visibility,
)
from railsim.world_coords import Floats
from railsim.world_render.modelling import ModelBuilder, Shape

_LEVELS = (LevelOfDetail(level=0, distance=160.0), LevelOfDetail(level=1, distance=4000.0))


class VehicleBuilder(ModelBuilder):
    def __init__(self) -> None:
        super().__init__()
        self.cab: CabModel | None = None
        self._parts: list[Part] = []

    def detail(self, name: str, shape: Shape, *, parent: int | None = None) -> int:
        """Add something that is drawn only from close by."""
        return self.add(f"{name}_LOD0", shape, parent=parent)

    def part(
        self,
        name: str,
        function: str,
        shape: Shape | None = None,
        matrix: Floats | None = None,
        motion: Motion | None = None,
        *,
        parent: int | None = None,
    ) -> int:
        self._parts.append(Part(node=name, function=function, motion=motion or Visibility()))
        return self.add(name, shape, matrix, parent=parent)

    def entry(self, file: str = "") -> VehicleModel:
        return VehicleModel(file=file, lods=_LEVELS, parts=tuple(self._parts), cab=self.cab)
