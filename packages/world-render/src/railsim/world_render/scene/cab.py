"""What a cab has for the driver's hands and eyes: handles to point at, and screens."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from railsim.content.gltf import Material, Model, Primitive, Texture
from railsim.sim_core import Input
from railsim.sim_core.vehicle.model import CabControl, Display, Visibility
from railsim.world_coords import Floats

# A switch is easier to hit than it is large.
_MARGIN = 0.006


@dataclass(frozen=True, eq=False)
class Screen(Texture):
    """A texture that is painted while the game runs."""

    size: tuple[int, int] = (1, 1)


def with_screens(model: Model, displays: Sequence[Display]) -> tuple[Model, tuple[Screen, ...]]:
    """The model with the node of each display, and all below it, glowing with a `Screen`."""
    screens = tuple(Screen(b"", size=(display.width, display.height)) for display in displays)
    nodes = list(model.nodes)
    for display, screen in zip(displays, screens, strict=True):
        glass = Material("screen", (0, 0, 0, 1), 0.0, 0.6, (1, 1, 1), emissive_texture=screen)
        for index in _family(model, model.find(display.node)):
            parts = tuple(_as_a_screen(part, glass) for part in nodes[index].primitives)
            nodes[index] = replace(nodes[index], primitives=parts)
    return replace(model, nodes=tuple(nodes)), screens


def _as_a_screen(part: Primitive, glass: Material) -> Primitive:
    """Without texture coordinates, the picture lies upright across its X and Y."""
    if part.uvs is None:
        across = part.positions[:, :2]
        uvs = (across - across.min(axis=0)) / np.maximum(np.ptp(across, axis=0), 1e-6)
    else:
        # A picture that OpenGL has painted has its bottom row first.
        uvs = part.uvs * (1, -1) + (0, 1)
    glass = replace(glass, double_sided=part.material.double_sided)
    return replace(part, material=glass, uvs=uvs.astype(np.float32), colors=None)


def _family(model: Model, root: int | None) -> list[int]:
    members = [] if root is None else [root]
    for index, node in enumerate(model.nodes):
        if node.parent in members:
            members.append(index)
    return members


class Handle(NamedTuple):
    """A control's node, with `box` from a cube of ±1 around it to the model at rest."""

    control: Input
    node: int
    box: Floats
    moves: bool


def handles_of(model: Model, controls: Sequence[CabControl]) -> Iterator[Handle]:
    for each in controls:
        if (node := model.find(each.node)) is None:
            continue
        rest = model.rest_matrix(node)
        points: list[NDArray[np.floating]] = [np.zeros((0, 3))]
        for index in _family(model, node):
            inner = np.linalg.pinv(rest) @ model.rest_matrix(index)
            parts = model.nodes[index].primitives
            points += [part.positions @ inner[:3, :3].T + inner[:3, 3] for part in parts]
        if len(corners := np.concatenate(points)):
            margins = _MARGIN / np.maximum(np.linalg.norm(rest[:3, :3], axis=0), 1e-9)
            box = np.diag([*(np.ptp(corners, axis=0) / 2 + margins), 1.0])
            box[:3, 3] = (corners.min(axis=0) + corners.max(axis=0)) / 2
            control = each.input if isinstance(each.input, Input) else each.input.input
            yield Handle(control, node, rest @ box, not isinstance(each.motion, Visibility))


class Grip(NamedTuple):
    """A control as it stands now. `travel` is how fast its `place` moves with its position."""

    control: Input
    box: Floats
    travel: Floats

    @property
    def place(self) -> Floats:
        return self.box[:3, 3]


def pointed_at(grips: Sequence[Grip], start: Floats, way: Floats) -> Grip | None:
    """The first that a ray meets."""
    if not grips:
        return None
    inverses = np.linalg.pinv(
        np.array([grip.box for grip in grips]) - np.outer([*start, 0], [0, 0, 0, 1])
    )
    origins, ways = inverses[:, :3, 3], inverses[:, :3, :3] @ way
    with np.errstate(divide="ignore", invalid="ignore"):
        crossings = (np.array([-1.0, 1.0])[:, None, None] - origins) / ways
    enters, leaves = crossings.min(axis=0).max(axis=1), crossings.max(axis=0).min(axis=1)
    hits = np.flatnonzero((enters <= leaves) & (enters > 0))
    return grips[hits[enters[hits].argmin()]] if len(hits) else None
