"""All that one picture shows."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from railsim.content.terrain.grid import Key
from railsim.sim_core.operations.weather import PRESETS, Conditions, WeatherPreset
from railsim.sim_core.vehicle.model import Wiper
from railsim.world_coords import Floats
from railsim.world_render.scene.camera import Camera
from railsim.world_render.scene.daylight import Daylight
from railsim.world_render.scene.lightning import Strike
from railsim.world_render.scene.mesh import Batch, Mesh
from railsim.world_render.scene.quality import Quality
from railsim.world_render.scene.season import Season
from railsim.world_render.scene.tile import PieceDraw, TileDraw, Vegetation


@dataclass(eq=False, slots=True)
class ModelDraw:
    """Copies of a mesh.

    `poses` is `(copies, slots, 4, 4)`: three rows from the model to camera-relative positions,
    all zero for a hidden slot, then a row that starts with the factor on the slot's glow
    and, unless it is skinned, goes on with 1 for what is indoors.
    A `level` of `None` draws every level of detail.
    """

    mesh: Mesh
    poses: NDArray[np.float32]
    level: int | None = None
    in_view: bool = True
    casts_shadow: bool = True

    @property
    def batches(self) -> list[Batch]:
        shown = (None, self.level)
        return [one for one in self.mesh.batches if self.level is None or one.style.level in shown]


@dataclass(frozen=True, eq=False)
class Headlight:
    """The one beam that lights the world, relative to the camera."""

    position: Floats
    direction: Floats


@dataclass(frozen=True, eq=False)
class Pane:
    """A row of `corners` is a place in the model, then metres right and up on the glass."""

    corners: NDArray[np.float32]
    slot: int
    wiper: Wiper | None


class WetPane(NamedTuple):
    """`pose` is as in `ModelDraw`. `water` is as in `Rain`, and `run` in metres up the glass."""

    pane: Pane
    pose: NDArray[np.float32]
    water: Floats
    run: float
    speed: float


class Bodies(NamedTuple):
    """The vehicles in a picture: their rows in the simulation, and their matrices to the site."""

    rows: NDArray[np.intp]
    matrices: Floats
    lengths: Floats


@dataclass(frozen=True, eq=False)
class Drape:
    """Aerial pictures that lie on the ground, where they take the place of invented plants.

    A picture covers the tile of its key, as sRGB rows from the north, multiplied by alpha.
    Roads that stand less than `lift` above the ground are covered too.
    """

    pictures: Mapping[Key, NDArray[np.uint8]]
    opacity: float = 1.0
    lift: float = 0.0


@dataclass(eq=False)
class Frame:
    """A row of `glows` is a lamp's position and radius, then its colour as the camera sees it.

    `tiles` and `pieces` stay the same lists from frame to frame, for as long as they hold.
    `uploads` are arrays that will soon be drawn, each with how many of its bytes to have sent.
    `wetness` and `snow_cover` are the state of the ground, from 0 to 1. So run `mist`, and
    `underground` for a camera in a tunnel. `drift` is how far the wind has carried the air.
    A row of `lamps` lights what is below it: position from the camera, reach, and colour.
    """

    camera: Camera
    daylight: Daylight
    time: float = 0.0
    tiles: list[TileDraw] = field(default_factory=list)
    pieces: list[PieceDraw] = field(default_factory=list)
    vegetation: Vegetation | None = None
    models: list[ModelDraw] = field(default_factory=list)
    glows: list[NDArray[np.float32]] = field(default_factory=list)
    uploads: list[tuple[NDArray[Any], int]] = field(default_factory=list)
    headlight: Headlight | None = None
    cab_light: float = 0.0
    quality: Quality = field(default_factory=Quality)
    season: Season = field(default_factory=Season)
    weather: Conditions = PRESETS[WeatherPreset.Clear]
    wetness: float = 0.0
    snow_cover: float = 0.0
    mist: float = 0.0
    underground: float = 0.0
    is_indoors: bool = False
    ground_level: float = 0.0
    drift: Floats = field(default_factory=lambda: np.zeros(3))
    camera_velocity: Floats = field(default_factory=lambda: np.zeros(3))
    strike: Strike | None = None
    lamps: list[NDArray[np.float32]] = field(default_factory=list)
    bodies: Bodies | None = None
    drape: Drape | None = None
    wet_panes: list[WetPane] = field(default_factory=list)
    shelter: Floats | None = None
    """Three rows from camera-relative positions to a cube of ±1: the room that the camera is in."""

    @property
    def wind(self) -> Floats:
        """In m/s, the way it blows."""
        source, speed = math.radians(self.weather.wind_from_deg), self.weather.wind_speed
        return np.array([-math.sin(source) * speed, 0.0, math.cos(source) * speed])
