"""Edits of a signal model. `models` has each part's model, or `None` where it does not load."""

import re
from collections.abc import Sequence

import numpy as np
from msgspec.structs import replace

from railsim.content import SignalModel
from railsim.content.catalogue import Semaphore, SignalLamp, SignalMotion, SignalPart
from railsim.content.gltf import Model
from railsim.editor_ui.nodes import levels_from_names
from railsim.sim_core.vehicle.model import Rotate
from railsim.world_coords import Floats

Models = Sequence[Model | None]
Mount = tuple[int, str]
"""A part, and a node of it."""

_ARM = re.compile(r"(?:arm|fluegel|flügel)_?(\d*)$", re.IGNORECASE)


def mount_points(models: Models) -> list[Mount]:
    return [
        (part, node.name)
        for part, model in enumerate(models)
        for node in (model.nodes if model else ())
        if node.name.startswith("mp_")
    ]


def free_mount_points(spec: SignalModel, models: Models) -> list[Mount]:
    taken = {part.mount for part in spec.parts}
    return [mount for mount in mount_points(models) if mount not in taken]


def carried_by(spec: SignalModel, part: int) -> set[int]:
    """That part, and all that hangs on it."""
    found = {part}
    while (
        more := {n for n, one in enumerate(spec.parts) if one.mount and one.mount[0] in found}
        - found
    ):
        found |= more
    return found


def placements(spec: SignalModel, models: Models) -> dict[int, Floats]:
    """The matrix of each part that stands, or hangs on one that does."""
    placed: dict[int, Floats] = {}
    for _ in spec.parts:
        for index, part in enumerate(spec.parts):
            if part.mount is None:
                placed[index] = np.eye(4)
                continue
            carrier = models[part.mount[0]] if part.mount[0] in placed else None
            if carrier and (node := carrier.find(part.mount[1])) is not None:
                placed[index] = placed[part.mount[0]] @ carrier.rest_matrix(node)
    return placed


def with_part(
    spec: SignalModel, models: Models, file: str, model: Model, mount: Mount | None = None
) -> SignalModel:
    """With its lamps, arms and levels. Given no `mount`, it takes the highest that is free."""
    if mount is None:
        placed = placements(spec, models)
        heights = {
            (part, name): (placed[part] @ carrier.rest_matrix(carrier.find(name) or 0))[1, 3]
            for part, name in free_mount_points(spec, models)
            if part in placed and (carrier := models[part])
        }
        mount = max(heights, key=heights.__getitem__, default=None)
    spec = replace(spec, parts=(*spec.parts, SignalPart(file=file, mount=mount)))
    only_the_new = [*(None for _ in models), model]
    spec = with_motions(with_lamps(spec, only_the_new), only_the_new)
    levels = levels_from_names(filter(None, [*models, model]), spec.lods)
    return replace(spec, lods=levels or spec.lods)


def without_part(spec: SignalModel, part: int) -> SignalModel:
    """What hangs on it and what is bound in it goes too. The other parts are numbered anew."""
    gone = carried_by(spec, part)

    def renumbered(index: int) -> int:
        return index - sum(other < index for other in gone)

    parts = (
        replace(one, mount=(renumbered(one.mount[0]), one.mount[1])) if one.mount else one
        for index, one in enumerate(spec.parts)
        if index not in gone
    )
    lamps = (replace(one, part=renumbered(one.part)) for one in spec.lamps if one.part not in gone)
    motions = (replace(m, part=renumbered(m.part)) for m in spec.motions if m.part not in gone)
    return replace(spec, parts=tuple(parts), lamps=tuple(lamps), motions=tuple(motions))


def with_lamps(spec: SignalModel, models: Models) -> SignalModel:
    """With a lamp for each node `lamp_NAME` that has none yet."""
    bound = {(lamp.part, lamp.node) for lamp in spec.lamps}
    found = (
        SignalLamp(lamp=name.removeprefix("lamp_"), part=part, node=name)
        for part, name in _nodes(models)
        if name.startswith("lamp_") and (part, name) not in bound
    )
    return replace(spec, lamps=(*spec.lamps, *found))


def with_motions(spec: SignalModel, models: Models) -> SignalModel:
    """With a motion for each node that is named as the arm of a semaphore."""
    bound = {(motion.part, motion.node) for motion in spec.motions}
    found = (
        arm_motion(part, name)
        for part, name in _nodes(models)
        if _ARM.match(name) and (part, name) not in bound
    )
    return replace(spec, motions=(*spec.motions, *found))


def arm_motion(part: int, node: str) -> SignalMotion:
    """The upper arm rises from level. The lower one swings out from upright, the other way."""
    is_lower = (arm := _ARM.match(node)) and arm[1] == "2"
    return SignalMotion(
        lamp=node,
        part=part,
        node=node,
        motion=Rotate(axis=(0.0, 0.0, 1.0), degrees=-45.0 if is_lower else 45.0),
        profile=Semaphore(fall_seconds=0.7, rebound=0.3),
    )


def lamp_names(spec: SignalModel) -> list[str]:
    names = (*(lamp.lamp for lamp in spec.lamps), *(motion.lamp for motion in spec.motions))
    return [name for name in dict.fromkeys(names) if name]


def _nodes(models: Models) -> list[Mount]:
    named = ((part, n.name) for part, model in enumerate(models) if model for n in model.nodes)
    return list(dict.fromkeys(named))
