"""Builds a vehicle's model together with the `model` entry that makes its parts move."""

from railsim.sim_core.controls import DisplayKey, Input
from railsim.sim_core.vehicle.model import (
    CabControl,
    CabModel,
    Display,
    LevelOfDetail,
    Motion,
    Part,
    Seat,
    VehicleModel,
    Visibility,
    Wiper,
)
from railsim.world_coords import Floats
from railsim.world_render.modelling import ModelBuilder, Shape

_LEVELS = (LevelOfDetail(level=0, distance=160.0), LevelOfDetail(level=1, distance=4000.0))


class VehicleBuilder(ModelBuilder):
    """It has a cab once it has an `eye`."""

    def __init__(self) -> None:
        super().__init__()
        self.eye: tuple[float, float, float] | None = None
        self.windscreen: list[str] = []
        self.wiper: Wiper | None = None
        self.displays: list[Display] = []
        self.seats: list[Seat] = []
        self._parts: list[Part] = []
        self._controls: list[CabControl] = []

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

    def control(
        self, control: Input, shape: Shape, matrix: Floats, motion: Motion, *, parent: int
    ) -> int:
        key = control - Input.Display0
        named = DisplayKey(key) if 0 <= key < 8 else control
        self._controls.append(CabControl(node=control.name, input=named, motion=motion))
        return self.add(control.name, shape, matrix, parent=parent)

    def entry(self, file: str = "") -> VehicleModel:
        cab = self.eye and CabModel(
            eye=self.eye,
            controls=tuple(self._controls),
            windscreen=tuple(self.windscreen),
            wiper=self.wiper,
        )
        return VehicleModel(
            file=file,
            lods=_LEVELS,
            parts=tuple(self._parts),
            seats=tuple(self.seats),
            cab=cab,
            displays=tuple(self.displays),
        )
