"""The objects of mods as things to draw: by season and level of detail, or else as a block."""

from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from functools import cache
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import NDArray

from railsim.content import LineSpec, SceneryObject
from railsim.content.gltf import Model
from railsim.content.scenery import Building, PlacedObject
from railsim.content.terrain import Site, plumb
from railsim.schema import InputError
from railsim.sim_core.vehicle.model import LevelOfDetail
from railsim.world_coords import Floats
from railsim.world_render.modelling import ModelBuilder, Y, box, paint, rotation
from railsim.world_render.scene.camera import Camera
from railsim.world_render.scene.library import Library
from railsim.world_render.scene.rig import Binding, Rig, levels_of
from railsim.world_render.scene.season import Season

GATHER_STEP, GATHER_TURN = 10.0, 0.15
"""What is near is gathered anew once the camera has moved so many metres, or turned so far."""
_USUAL_LIMITS, _OBJECTS_END = (80.0, 260.0, 800.0), 3000.0
_DECIDUOUS = "sommergruen"
_LEAF_FALL, _BUDDING = 317, 108
_PLANS: WeakKeyDictionary[Model, Floats] = WeakKeyDictionary()


def may_be_seen(
    camera: Camera, aspect: float, offsets: NDArray[np.floating], radii: Floats | float
) -> NDArray[np.bool_]:
    """Which spheres about the camera can come into view before the next gathering."""
    margin = GATHER_STEP + GATHER_TURN * np.linalg.norm(offsets, axis=1)
    return camera.sees(offsets + camera.position, radii + margin, aspect)


def seasonal_model(spec: SceneryObject, season: Season) -> str:
    is_bare = _DECIDUOUS in spec.tags and not _BUDDING < season.day < _LEAF_FALL
    if is_bare or season.models == "winter":
        return spec.winter_model or spec.model
    return (season.models == "autumn" and spec.autumn_model) or spec.model


def level_limits(spec: SceneryObject, count: int, usual_end: float) -> list[float]:
    """Where each of a model's `count` levels ends. Its last lasts until the object is culled."""
    *limits, end = spec.lod_distances or (*_USUAL_LIMITS, usual_end)
    return [min(limit, end) for limit in (*limits, *[end] * count)[: count - 1]] + [end]


def poses_of(site: Site, placed: Sequence[Building | PlacedObject]) -> list[Floats]:
    """At the height of the rail. An object leans with the cant unless it stands on the ground."""
    if not placed:
        return []
    edges = [each.edge for each in placed]
    frames = site.frames(edges, np.clip([each.s for each in placed], 0, site.lengths[edges]))
    frames[:, :3, 3] += frames[:, :3, 0] * [[each.lateral_offset] for each in placed]
    return [
        (leaning if isinstance(each, PlacedObject) and not each.snap_to_terrain else upright)
        @ rotation(Y, -each.yaw_deg)
        for each, leaning, upright in zip(placed, frames, plumb(frames), strict=True)
    ]


def ground_plans(line: LineSpec | None, library: Library) -> dict[str, Floats]:
    """For each object of a line, the X and Z of the corners of a rectangle about its model."""
    plans = {}
    for key in {placed.object for placed in line.objects} if line else ():
        # Whatever draws the object reports one that is unknown or broken.
        with suppress(KeyError, InputError):
            model = library.model(library.mods.objects[key].model)
            if model not in _PLANS:
                _PLANS[model] = _ground_plan(model)
            plans[key] = _PLANS[model]
    return plans


def _ground_plan(model: Model) -> Floats:
    points = [np.zeros((1, 2))]
    for index, node in enumerate(model.nodes):
        matrix = model.rest_matrix(index)[:3:2]
        points += [part.positions @ matrix[:, :3].T + matrix[:, 3] for part in node.primitives]
    (left, front), (right, back) = (pick(np.concatenate(points), 0) for pick in (np.min, np.max))
    return np.array([(left, back), (right, back), (right, front), (left, front)])


class Looks:
    """An object ready to draw. It lies within `radius` of its origin, and is seen up to `reach`."""

    def __init__(self, model: Model, spec: SceneryObject, bindings: Iterable[Binding]) -> None:
        numbers = sorted({level for level in levels_of(model) if level is not None} or {0})
        limits = level_limits(spec, len(numbers), _OBJECTS_END)
        levels = [LevelOfDetail(level=n, distance=d) for n, d in zip(numbers, limits, strict=True)]
        self.model, self.rig, self.reach = model, Rig(model, list(bindings), levels), limits[-1]
        positions = self.rig.mesh.geometry.vertices[:, :3]
        self.radius = float(np.linalg.norm(positions, axis=1).max(initial=0.0))


@cache
def _block() -> Looks:
    builder = ModelBuilder()
    builder.add("block", box((1.0, 2.0, 1.0), paint("#b8568f"), (0, 1, 0)))
    return Looks(builder.build(), SceneryObject(name="", model=""), ())


class Catalogue:
    """`bindings` says which nodes of a model move."""

    def __init__(
        self, library: Library, bindings: Callable[[Model], Iterable[Binding]] = lambda _: ()
    ) -> None:
        self._library, self._bindings = library, bindings
        self._looks: dict[tuple[str, str], Looks] = {}

    def looks(self, key: str, season: Season) -> Looks:
        spec = self._library.mods.objects.get(key)
        asset = seasonal_model(spec, season) if spec else ""
        if (key, asset) not in self._looks:
            try:
                if spec is None:
                    raise InputError("no mod has it")
                model = self._library.model(asset)
                self._looks[key, asset] = Looks(model, spec, self._bindings(model))
            except InputError as error:
                self._library.warn(f"object {key}: {error}; a block stands in")
                self._looks[key, asset] = _block()
        return self._looks[key, asset]
