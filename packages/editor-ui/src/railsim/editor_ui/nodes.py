"""The nodes of a glTF model, as the editors of models need them."""

from collections.abc import Container, Iterable, Sequence

import numpy as np
from imgui_bundle import imgui

from railsim.content.gltf import Model
from railsim.editor_ui import fields, theme, widgets
from railsim.editor_ui.studio import Studio
from railsim.i18n import translate
from railsim.schema import About
from railsim.sim_core.vehicle.model import LevelOfDetail
from railsim.world_coords import Floats
from railsim.world_render.scene.rig import levels_of

_FIRST_DISTANCE, _LAST_DISTANCE, _DISTANCE_FACTOR = 150.0, 3000.0, 2.5
_DISTANCE = About("", "m", at_least=0, infinite=True)


def node_names(model: Model) -> list[str]:
    """Without the figures of a counter, which every counter has."""
    return list(dict.fromkeys(n.name for n in model.nodes if n.name and not n.name.isdigit()))


def family(model: Model, root: int) -> list[int]:
    members = {root}
    for index in range(root + 1, len(model.nodes)):
        if model.nodes[index].parent in members:
            members.add(index)
    return sorted(members)


def extent(model: Model, nodes: Iterable[int] | None = None) -> tuple[Floats, Floats] | None:
    """The lowest and the highest corner around some nodes at rest, if they have any shape."""
    points = [
        part.positions @ matrix[:3, :3].T + matrix[:3, 3]
        for index in (range(len(model.nodes)) if nodes is None else nodes)
        for matrix in [model.rest_matrix(index)]
        for part in model.nodes[index].primitives
        if len(part.positions)
    ]
    if not points:
        return None
    joined = np.concatenate(points)
    return joined.min(axis=0), joined.max(axis=0)


def node_at(model: Model, start: Floats, way: Floats, among: Container[int]) -> int | None:
    """The first of some nodes that a ray meets, at rest. It passes through glass."""
    nearest, found = np.inf, None
    for index, node in enumerate(model.nodes):
        if index not in among or not node.primitives:
            continue
        inverse = np.linalg.pinv(model.rest_matrix(index))
        origin, direction = inverse[:3, :3] @ start + inverse[:3, 3], inverse[:3, :3] @ way
        for part in node.primitives:
            if part.material.alpha_mode != "BLEND":
                triangles = part.positions[part.triangles.reshape(-1, 3)].astype(float)
                if (distance := _first_hit(triangles, origin, direction)) < nearest:
                    nearest, found = distance, index
    return found


def _first_hit(triangles: Floats, origin: Floats, direction: Floats) -> float:
    """After Möller and Trumbore."""
    first, second = (triangles[:, corner] - triangles[:, 0] for corner in (1, 2))
    offset, normal = origin - triangles[:, 0], np.cross(direction, second)
    turned = np.cross(offset, first)
    with np.errstate(divide="ignore", invalid="ignore"):
        scale = 1 / (first * normal).sum(axis=1)
        u, v = (offset * normal).sum(axis=1) * scale, turned @ direction * scale
        distance = (second * turned).sum(axis=1) * scale
        is_hit = (u >= 0) & (v >= 0) & (u + v <= 1) & (distance > 0)
    return float(distance[is_hit].min(initial=np.inf))


def levels_from_names(
    models: Iterable[Model], known: Sequence[LevelOfDetail] = ()
) -> tuple[LevelOfDetail, ...]:
    """One for each `…_LOD<n>` in the models. Those that are `known` keep their distances."""
    levels = sorted({level for model in models for level in levels_of(model) if level is not None})
    distances = {one.level: one.distance for one in known}
    found, reach = [], _FIRST_DISTANCE / _DISTANCE_FACTOR
    for level in levels:
        usual = max(reach * _DISTANCE_FACTOR, _LAST_DISTANCE * (level == levels[-1]))
        reach = distances.get(level, usual)
        found.append(LevelOfDetail(level=level, distance=reach))
    return tuple(found)


def level_table(
    levels: tuple[LevelOfDetail, ...], models: Sequence[Model], studio: Studio
) -> tuple[LevelOfDetail, ...]:
    """The widgets for a table of levels of detail, each with an eye that shows it."""
    edited = []
    for index, one in enumerate(levels):
        name, side = f"lods.{index}", imgui.get_frame_height()
        fields.row(name, translate("lods-level", level=one.level), translate("lods-help"))
        width = widgets.room() - 2 * side - 2
        distance = fields.number(name, one.distance, about=_DISTANCE, width=width)
        imgui.same_line(0, 2)
        is_shown = studio.level == one.level
        if widgets.icon_button(f"{name}:show", "eye", translate("lods-show"), active=is_shown):
            studio.level = None if is_shown else one.level
        imgui.same_line(0, 0)
        if not widgets.icon_button(f"{name}:remove", "xmark", translate("editor-remove")):
            edited.append(LevelOfDetail(level=one.level, distance=distance))
    if all(one.level != studio.level for one in levels):
        studio.level = None
    if not levels:
        widgets.hint(translate("lods-none"), theme.FAINT)
    label = translate("nodes-read")
    if widgets.button("lods.read", label, "wand-magic-sparkles", enabled=bool(models), width=-1):
        return levels_from_names(models, levels)
    return tuple(edited)
