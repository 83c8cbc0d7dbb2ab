"""A model made ready to draw many times over, each copy with its parts in other positions.

All vertices are baked into the model's frame. Each bound node is a *slot* with a matrix that is
the identity at rest, and slot 0 is the body, so one draw call shows every part of every copy.
"""

import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from railsim.content.gltf import Model
from railsim.sim_core.vehicle.model import (
    Emissive,
    LevelOfDetail,
    Motion,
    Rotate,
    Translate,
    Visibility,
)
from railsim.world_coords import Floats
from railsim.world_render.modelling.shape import cross_matrix
from railsim.world_render.scene.frame import Frame, ModelDraw
from railsim.world_render.scene.glows import Lenses
from railsim.world_render.scene.mesh import Mesh, Placed
from railsim.world_render.scene.posing import pose_slots

NIGHT = "night"
"""The source that shows the nodes named `…_NIGHT`."""

_LEVEL_SUFFIX = re.compile(r"_LOD(\d{1,6})(_NIGHT)?$")
_NO_LEVEL = -1
_SHADOW_REACH = 500.0
_ORIGIN = np.zeros(3)


class Binding(NamedTuple):
    """A node that follows the value named `source`. A lamp also shines into the distance."""

    node: int
    source: str
    motion: Motion = Visibility()
    is_lamp: bool = False


class Rig:
    """`sources` names the values that `draw` takes. The first binding of a node wins."""

    def __init__(
        self, model: Model, bindings: Sequence[Binding], levels: Sequence[LevelOfDetail] = ()
    ) -> None:
        by_node = {binding.node: binding for binding in reversed(bindings)}
        for index, node in enumerate(model.nodes):
            if node.name.endswith("_NIGHT"):
                by_node.setdefault(index, Binding(index, NIGHT))
        bound = [by_node[index] for index in sorted(by_node)]
        self.sources = tuple(dict.fromkeys(binding.source for binding in bound))
        self._levels = np.array([level.level for level in levels] + [_NO_LEVEL])
        self._reaches = np.maximum.accumulate([level.distance for level in levels] or [np.inf])
        self._has_levels = bool(levels)

        self.slots = slot_of = {binding.node: slot for slot, binding in enumerate(bound, start=1)}
        parents, rests, placed = _bake(model, slot_of)
        self.mesh = Mesh.of(placed)
        lamps = {slot_of[binding.node] for binding in bound if binding.is_lamp}
        self._lenses = Lenses([part for part in placed if part.slot in lamps])

        self._source_of = np.array([self.sources.index(one.source) for one in bound], np.intp)
        self._hides = np.array([isinstance(one.motion, Visibility) for one in bound], bool)
        self._glows = np.array([isinstance(one.motion, Emissive) for one in bound], bool)
        self._radians = np.zeros(len(bound))
        self._terms = np.zeros((len(bound), 3, 4, 4))
        for index, binding in enumerate(bound):
            rest = rests[binding.node]
            self._radians[index], terms = _motion_terms(binding.motion)
            self._terms[index] = rest @ terms @ np.linalg.pinv(rest)
        self._parents = np.array(parents, np.intp)

    def poses(self, bodies: Floats, values: Floats) -> NDArray[np.float32]:
        """`ModelDraw.poses` for `(copies, 4, 4)` bodies and `(copies, sources)` values.

        A value of NaN leaves its nodes as the model has them.
        """
        return self._posed(bodies, _ORIGIN, values)[0]

    def _posed(
        self, bodies: Floats, origin: Floats, values: Floats
    ) -> tuple[NDArray[np.float32], Floats]:
        """Relative to `origin`, and with each body's distance from it."""
        poses = np.empty((len(bodies), len(self._parents), 4, 4), np.float32)
        distances = np.empty(len(bodies))
        # Whatever the caller has, the kernel gets one layout, so that it is compiled once.
        pose_slots(
            np.array(bodies, np.float64, order="C"),
            np.array(origin, np.float64),
            np.asarray(values, np.float64).take(self._source_of, axis=1),
            self._parents,
            self._terms,
            self._radians,
            self._hides,
            self._glows,
            poses,
            distances,
            np.empty((len(self._parents) + 1, 4, 4)),
        )
        return poses, distances

    def draw(self, frame: Frame, bodies: Floats, values: Floats) -> NDArray[np.float32]:
        """Add copies to a frame, each at its level of detail, and return their `poses`.

        `bodies` are in the site's frame.
        """
        poses, distances = self._posed(bodies, frame.camera.position, values)
        levels = self._levels[self._reaches.searchsorted(distances)]
        for level in (present := set(levels.tolist())):
            chosen = levels == level if len(present) > 1 else slice(None)
            is_near = min(distances[chosen].tolist()) < _SHADOW_REACH
            shown = level if self._has_levels else None
            frame.models.append(ModelDraw(self.mesh, poses[chosen], shown, casts_shadow=is_near))
        self._lenses.shine(frame, poses)
        return poses

    def draw_room(self, frame: Frame, body: Floats, values: Floats) -> NDArray[np.float32]:
        """One copy around the camera. No weather reaches it, and the hull casts its shadow."""
        poses, _ = self._posed(body[None], frame.camera.position, values[None])
        poses[:, :, 3, 1] = 1.0
        level = int(self._levels[0]) if self._has_levels else None
        frame.models.append(ModelDraw(self.mesh, poses, level, casts_shadow=False))
        return np.asarray(poses[0])


def slot_carrying(model: Model, node: int, slots: Mapping[int, int]) -> int:
    """The node's own, or that of the nearest one above it that has a slot."""
    while node not in slots and (above := model.nodes[node].parent) is not None:
        node = above
    return slots.get(node, 0)


def levels_of(model: Model) -> list[int | None]:
    """Each node's level of detail, by its name or its parent's. `None` belongs to every level."""
    levels: list[int | None] = []
    for node in model.nodes:
        suffix, above = _LEVEL_SUFFIX.search(node.name), node.parent
        levels.append(int(suffix[1]) if suffix else None if above is None else levels[above])
    return levels


def _bake(model: Model, slot_of: dict[int, int]) -> tuple[list[int], list[Floats], list[Placed]]:
    """Each slot's parent, each node's rest matrix, and every primitive in its place."""
    parents, placed = [0], []
    rests: list[Floats] = []
    slots: list[int] = []
    levels = levels_of(model)
    for index, node in enumerate(model.nodes):
        above = node.parent
        rests.append(node.matrix if above is None else rests[above] @ node.matrix)
        carrier = 0 if above is None else slots[above]
        slots.append(slot_of.get(index, carrier))
        if index in slot_of:
            parents.append(carrier)
        placed += [
            Placed(part, rests[-1], slots[-1], levels[index])
            for part in node.primitives
            if part.material.alpha_mode != "BLEND" or part.material.base_color[3] > 0
        ]
    return parents, rests, placed


def _motion_terms(motion: Motion) -> tuple[float, Floats]:
    """Radians at a value of 1, and the factors of sin(angle), 1 − cos(angle) and the value."""
    terms = np.zeros((3, 4, 4))
    if isinstance(motion, Rotate):
        terms[0] = cross_matrix(motion.axis)
        terms[1] = terms[0] @ terms[0]
        return float(np.radians(motion.degrees)), terms
    if isinstance(motion, Translate):
        terms[2, :3, 3] = np.multiply(motion.axis, motion.metres)
    return 0.0, terms
