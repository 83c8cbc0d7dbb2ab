"""A skinned character, with its clips sampled into a table that the vertex shader plays."""

import re
from dataclasses import dataclass, replace
from typing import Final, NamedTuple

import numpy as np
from numpy.typing import NDArray

from railsim.content.gltf import Animation, Channel, Model
from railsim.schema import InputError
from railsim.world_coords import Floats
from railsim.world_render.modelling.shape import unit
from railsim.world_render.scene.mesh import SLOT, Mesh, Placed

LEVEL_REACHES: Final = (30.0, 80.0, 200.0, 500.0)
"""How far each level of detail is drawn."""

_LEVEL = re.compile(r"_LOD(\d{1,6})$")
_CLIP = re.compile(r"(idle|stand|sit)\d*|walk(?:_([1-9]\d{0,3}))?")
_PLAIN_WALK_CM_S = 150
_WALK_RATE, _REST_RATE = 30.0, 8.0  # samples a second
# Together these keep the table within 4096 texels each way.
_MOST_CLIPS, _MOST_SAMPLES, _MOST_JOINTS = 31, 128, 1024


@dataclass(frozen=True, eq=False)
class SkinnedMesh(Mesh):
    """A row of `influences` is a vertex's four joints and their weights.

    `palette` is `(samples, joints, 3, 4)`. The last row of a copy's pose goes on with two places
    in those samples, and the share of the second.
    """

    influences: NDArray[np.float32]
    palette: NDArray[np.float32]


class Clip(NamedTuple):
    """It loops from the sample `first` to `first + steps`. `speed` is a walk's own, in m/s."""

    first: int = 0
    steps: int = 0
    seconds: float = 1.0
    speed: float = 1.0


class Figure:
    """Without a clip for standing or walking it keeps its rest pose. Raises `InputError`."""

    def __init__(self, model: Model) -> None:
        self.standing: list[Clip] = []
        self.sitting: list[Clip] = []
        self.walking: list[Clip] = []
        moves = [np.array([node.matrix for node in model.nodes]).reshape(1, -1, 4, 4)]
        known = [
            (one, match) for one in model.animations if (match := _CLIP.fullmatch(one.name.lower()))
        ]
        for animation, match in known[:_MOST_CLIPS]:
            seconds = max(
                (float(one.times.max(initial=0)) for one in animation.channels), default=0
            )
            rate = _REST_RATE if match[1] else _WALK_RATE
            steps = min(max(round(seconds * rate), 8), _MOST_SAMPLES)
            speed = int(match[2] or _PLAIN_WALK_CM_S) / 100
            clips = {None: self.walking, "sit": self.sitting}.get(match[1], self.standing)
            clips.append(Clip(sum(map(len, moves)), steps, seconds or 1.0, speed))
            moves.append(_sampled(moves[0][0], animation, np.linspace(0, seconds, steps + 1)))
        places = np.concatenate(moves)
        for index, node in enumerate(model.nodes):
            if node.parent is not None:
                places[:, index] = places[:, node.parent] @ places[:, index]
        self.mesh = _skinned(model, places)
        own = sorted({b.style.level for b in self.mesh.batches if b.style.level is not None}) or [0]
        self.levels = [
            max((one for one in own if one <= wanted), default=own[0])
            for wanted in range(len(LEVEL_REACHES))
        ]
        """The level that it has for each of `LEVEL_REACHES`."""


def _sampled(rests: Floats, animation: Animation, times: Floats) -> Floats:
    """`(times, nodes, 4, 4)` matrices, each to the node's parent."""
    scales = np.tile(np.linalg.norm(rests[:, :3, :3], axis=1), (len(times), 1, 1))
    moves = np.tile(rests, (len(times), 1, 1, 1))
    moves[..., :3, :3] /= np.maximum(scales[:, :, None], 1e-20)
    turned, turns = [], []
    for channel in animation.channels:
        values = _values_at(channel, times)
        if channel.path == "translation":
            moves[:, channel.node, :3, 3] = values
        elif channel.path == "scale":
            scales[:, channel.node] = values
        else:
            turned.append(channel.node)
            turns.append(values)
    if turned:
        moves[:, turned, :3, :3] = _rotations(unit(np.stack(turns, axis=1)))
    moves[..., :3, :3] *= scales[:, :, None]
    return moves


def _values_at(channel: Channel, times: Floats) -> Floats:
    """A spline is followed straight from key to key."""
    keys = channel.values[1::3] if channel.interpolation == "CUBICSPLINE" else channel.values
    if len(keys) != len(channel.times) or not len(keys):
        raise InputError("an animation does not have a value for each of its times")
    place = np.interp(times, channel.times, np.arange(len(keys)))
    index = place.astype(np.intp)
    before, after = keys[index], keys[np.minimum(index + 1, len(keys) - 1)]
    if channel.path == "rotation":
        after = np.where((before * after).sum(axis=1, keepdims=True) < 0, -after, after)
    share = (place - index)[:, None] * (channel.interpolation != "STEP")
    return np.asarray(before + (after - before) * share)


def _rotations(quaternions: Floats) -> Floats:
    x, y, z, w = np.moveaxis(quaternions, -1, 0)
    cross = np.stack([0 * x, -z, y, z, 0 * x, -x, -y, x, 0 * x], axis=-1).reshape(*x.shape, 3, 3)
    return np.asarray(np.eye(3) + 2 * w[..., None, None] * cross + 2 * cross @ cross)


def _skinned(model: Model, places: Floats) -> SkinnedMesh:
    """A part without a skin, such as a hat, gets its own node as its one joint."""
    palettes: list[Floats] = []
    firsts: dict[tuple[str, int], int] = {}
    placed: list[Placed] = []
    influences: list[Floats] = []
    levels: list[int | None] = []

    def first_joint(key: tuple[str, int], matrices: Floats) -> int:
        if key not in firsts:
            firsts[key] = sum(palette.shape[1] for palette in palettes)
            palettes.append(matrices)
        return firsts[key]

    skins = [places[:, s.joints] @ s.inverse_bind_matrices[: len(s.joints)] for s in model.skins]
    for index, node in enumerate(model.nodes):
        suffix = _LEVEL.search(node.name)
        inherited = None if node.parent is None else levels[node.parent]
        levels.append(int(suffix[1]) if suffix else inherited)
        for part in node.primitives:
            if node.skin is None or part.joints is None or part.weights is None:
                joint = first_joint(("node", index), places[:, [index]])
                rows = np.tile([joint, 0, 0, 0, 1.0, 0, 0, 0], (len(part.positions), 1))
            else:
                joints = part.joints * (part.weights > 0)
                if joints.max(initial=0) >= skins[node.skin].shape[1]:
                    raise InputError(f"`{node.name}` uses a joint that its skin does not have")
                weights = part.weights / np.maximum(part.weights.sum(axis=1, keepdims=True), 1e-9)
                first = first_joint(("skin", node.skin), skins[node.skin])
                rows = np.hstack([joints + first, weights])
            placed.append(Placed(part, None, len(placed), levels[-1]))
            influences.append(rows)
    if not placed:
        raise InputError("it has no triangles")
    palette = np.concatenate(palettes, axis=1)[:, :, :3].astype(np.float32, order="C")
    if palette.shape[1] > _MOST_JOINTS:
        raise InputError(f"it has more than {_MOST_JOINTS} joints")
    # `Mesh.of` reorders the parts and doubles two-sided ones; the slot tells where each went.
    mesh = Mesh.of(placed)
    vertices = mesh.geometry.vertices.copy()
    table = np.zeros((len(vertices), 8), np.float32)
    for slot, rows in enumerate(influences):
        own = vertices[:, SLOT] == slot
        table[own] = np.resize(rows, (int(own.sum()), 8))
    vertices[:, SLOT] = 0
    return SkinnedMesh(replace(mesh.geometry, vertices=vertices), mesh.batches, table, palette)
