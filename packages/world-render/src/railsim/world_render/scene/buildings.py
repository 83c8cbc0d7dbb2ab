"""Buildings as plain bodies with roofs and windows, merged into a few primitives a tile."""

from collections.abc import Iterable, Iterator

import numpy as np

from railsim.content.gltf import Material, Primitive
from railsim.content.scenery import Building, BuildingDesign, Facade, Roofing, RoofStyle
from railsim.content.terrain import HeightTile, plumb
from railsim.world_coords import Floats
from railsim.world_render.modelling import Y, glowing, paint, rotation
from railsim.world_render.modelling.shape import unit

_FACADES = {
    Facade.Plaster: (0.62, 0.62, 0.62),
    Facade.RedBrick: (0.32, 0.13, 0.09),
    Facade.YellowBrick: (0.52, 0.42, 0.24),
    Facade.Concrete: (0.42, 0.43, 0.44),
    Facade.MetalPanel: (0.45, 0.49, 0.53),
}
_ROOFS = {
    Roofing.ClayTile: (0.26, 0.085, 0.048),
    Roofing.Slate: (0.055, 0.06, 0.07),
    Roofing.StandingSeam: (0.2, 0.22, 0.23),
    Roofing.Bitumen: (0.085, 0.085, 0.085),
}
_MATT = paint("#ffffff", 0.9)
_GLASS, _LIT_GLASS = paint("#2b343c", 0.2), glowing("#ffd9a0", 0.5, unlit="#343a40")
_EAVES = 0.35
_MOST_WINDOWS_A_ROW = 40
_QUAD = np.array([0, 1, 2, 0, 2, 3])
# Anticlockwise seen from above, as X and Z.
_CORNERS = np.array([(-1, 1), (1, 1), (1, -1), (-1, -1)]) / 2
_NEXT = [1, 2, 3, 0]


def primitives(placed: Iterable[tuple[Building, Floats]], tile: HeightTile) -> list[Primitive]:
    """Each building comes with the track's frame, moved aside to where it stands."""
    quads: dict[Material, list[Floats]] = {_MATT: [], _GLASS: [], _LIT_GLASS: []}
    colours: list[Floats] = []
    for building, frame in placed:
        design = building.spec
        pose = plumb(frame) @ rotation(Y, -building.yaw_deg)
        size = np.clip((design.width, design.length), 3, (150, 250))
        ground = tile.heights_at((_CORNERS * size) @ pose[::2, :3:2].T + pose[::2, 3])
        if building.snap_to_terrain:
            pose[1, 3] = ground.mean()
        pose[1, 3] += building.height
        cellar = min(ground.min() - pose[1, 3], 0.0) - 0.5 if building.snap_to_terrain else 0.0
        for material, colour, faces in _faces(design, size, cellar):
            quads[material].append(faces @ pose[:3, :3].T + (pose[:3, 3] - tile.origin))
            if material is _MATT:
                colours.append(np.tile([*colour, 1.0], (4 * len(faces), 1)))
    return [
        _primitive(np.concatenate(faces), material, colours if material is _MATT else [])
        for material, faces in quads.items()
        if faces
    ]


def _primitive(faces: Floats, material: Material, colours: list[Floats]) -> Primitive:
    normals = unit(np.cross(faces[:, 2] - faces[:, 0], faces[:, 3] - faces[:, 1]))
    return Primitive(
        faces.reshape(-1, 3).astype(np.float32),
        np.repeat(normals, 4, axis=0).astype(np.float32),
        (_QUAD + 4 * np.arange(len(faces))[:, None]).reshape(-1, 3).astype(np.uint32),
        material,
        colors=np.concatenate(colours).astype(np.float32) if colours else None,
    )


def _ring(size: Floats, height: Floats | float) -> Floats:
    ring = np.empty((4, 3))
    ring[:, ::2], ring[:, 1] = _CORNERS * size, height
    return ring


def _band(lower: Floats, upper: Floats) -> Floats:
    """Four quads: front, right, back and left."""
    return np.stack([lower, lower[_NEXT], upper[_NEXT], upper], axis=1)


def _faces(
    design: BuildingDesign, size: Floats, cellar: float
) -> Iterator[tuple[Material, Floats, Floats]]:
    """Quads in the building's own frame. The ridge runs along its front."""
    chance = np.random.default_rng(design.seed)
    floors, storey = min(max(design.floors, 1), 40), min(max(design.floor_height, 2.2), 8.0)
    top, rise = floors * storey, min(max(design.roof_height, 0.0), 20.0)
    wall = np.clip(design.facade_color, 0, 1) * _FACADES[design.facade]
    roof = np.array(_ROOFS[design.roof]) * chance.uniform(0.7, 1.25)
    eaves, wide = _ring(size, top), size + 2 * _EAVES
    yield _MATT, wall, _band(_ring(size, cellar), eaves)
    if design.roof_style in (RoofStyle.Flat, RoofStyle.Shed, RoofStyle.Sawtooth):
        lift = 0.35 if design.roof_style == RoofStyle.Flat else np.array([0, 0, rise, rise])
        crown = _ring(size, top + lift)
        yield _MATT, wall, _band(eaves, crown)
        yield _MATT, roof, crown[None]
    elif design.roof_style == RoofStyle.Gable:
        yield _MATT, wall, _band(eaves, _ring(size * (1, 0), top + rise))[1::2]
        overhang = _ring(wide, top - rise * _EAVES / (size[1] / 2))
        slopes = _band(overhang, _ring(wide * (1, 0), top + rise))[::2]
        yield _MATT, roof, np.concatenate([slopes, slopes[:, ::-1]])
    else:
        inset = wide.min() * (1.0 if design.roof_style == RoofStyle.Hip else 0.3)
        lower, crown = _ring(wide, top), _ring(wide - inset, top + rise)
        yield _MATT, roof, np.concatenate([_band(lower, crown), [crown, lower[::-1]]])
    windows = _windows(design, size, floors, storey)
    is_lit = chance.random(len(windows)) < design.lit_window_share
    yield _GLASS, wall, windows[~is_lit]
    yield _LIT_GLASS, wall, windows[is_lit]


def _windows(design: BuildingDesign, size: Floats, floors: int, storey: float) -> Floats:
    spacing = min(max(design.window_spacing, 1.2), 12.0)
    width = min(max(design.window_width, 0.5), 0.82 * spacing)
    height = min(max(design.window_height, 0.5), 0.72 * storey)
    corners, walls = _ring(size + 0.1, 0.0), []
    levels = (np.arange(floors)[:, None] + 0.55) * storey + np.array([-1, -1, 1, 1]) * height / 2
    for start, end, length in zip(corners, corners[_NEXT], np.tile(size, 2), strict=True):
        count = min(int(length / spacing), _MOST_WINDOWS_A_ROW)
        middles = (np.arange(count)[:, None] + 0.5) / max(count, 1)
        shares = middles + np.array([-1, 1, 1, -1]) * width / 2 / length
        wall = np.tile(start + shares[..., None] * (end - start), (floors, 1, 1, 1))
        wall[..., 1] = levels[:, None]
        walls.append(wall.reshape(-1, 4, 3))
    return np.concatenate(walls)
