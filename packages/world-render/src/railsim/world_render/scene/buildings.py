"""Buildings from their recipes: a shell that is seen from afar, and details for close by."""

import random
from collections.abc import Iterable
from itertools import pairwise

import numpy as np
from msgspec.structs import replace

from railsim.content.scenery import (
    Building,
    BuildingDesign,
    BuildingUse,
    Facade,
    Roofing,
    RoofStyle,
)
from railsim.content.terrain import HeightTile
from railsim.world_coords import Floats
from railsim.world_render.scene.masonry import Faces, Finish, Pattern
from railsim.world_render.scene.mesh import Geometry
from railsim.world_render.scene.roofs import Roof, ring

_FACADES = {
    Facade.Plaster: ((0.72, 0.72, 0.72), Pattern.Plaster),
    Facade.RedBrick: ((0.33, 0.135, 0.1), Pattern.Brick),
    Facade.YellowBrick: ((0.55, 0.44, 0.27), Pattern.Brick),
    Facade.Concrete: ((0.42, 0.45, 0.5), Pattern.Concrete),
    Facade.MetalPanel: ((0.36, 0.41, 0.47), Pattern.MetalPanel),
}
_ROOFS = {
    Roofing.ClayTile: ((0.25, 0.082, 0.045), (0.13, 0.065, 0.045), Pattern.ClayTile),
    Roofing.Slate: ((0.05, 0.054, 0.064), (0.075, 0.072, 0.072), Pattern.Slate),
    Roofing.StandingSeam: ((0.2, 0.22, 0.23), (0.13, 0.16, 0.16), Pattern.StandingSeam),
    Roofing.Bitumen: ((0.075, 0.075, 0.075), (0.15, 0.145, 0.135), Pattern.Bitumen),
}
_PLINTH = Finish((0.2, 0.19, 0.175), Pattern.Plaster)
_SLAB = Finish((0.42, 0.41, 0.39), Pattern.Plaster)
_ZINC = Finish((0.2, 0.21, 0.22), Pattern.Paint)
_CHIMNEY = Finish((0.22, 0.1, 0.07), Pattern.Brick)
_GLASS = Finish((0.03, 0.04, 0.05), Pattern.Glass)
_JOINERY = ((0.1, 0.05, 0.025), (0.04, 0.08, 0.06), (0.5, 0.5, 0.48), (0.05, 0.06, 0.08))
_CORNERS = np.array([(-1, 1), (1, 1), (1, -1), (-1, -1)]) / 2
_MOST_BALCONIES = 120
_PLINTH_HEIGHT = 0.35


def _within(value: float, low: float, high: float) -> float:
    return min(max(value, low), high)


def clamped(design: BuildingDesign) -> BuildingDesign:
    spacing, storey = _within(design.window_spacing, 1.2, 12), _within(design.floor_height, 2.2, 8)
    return replace(
        design,
        width=_within(design.width, 3, 150),
        length=_within(design.length, 3, 250),
        floors=int(_within(design.floors, 1, 40)),
        floor_height=storey,
        roof_height=_within(design.roof_height, 0, 20),
        window_spacing=spacing,
        window_width=_within(design.window_width, 0.5, 0.82 * spacing),
        window_height=_within(design.window_height, 0.5, 0.72 * storey),
        balcony_every=max(design.balcony_every, 1),
        balcony_depth=_within(design.balcony_depth, 0.6, 4),
        chimneys=min(design.chimneys, 8),
        roof_vents=min(design.roof_vents, 24),
        skylights=min(design.skylights, 24),
        loading_doors=int(_within(design.loading_doors, 1, 10)),
    )


def footprint(design: BuildingDesign, pose: Floats) -> Floats:
    size = _within(design.width, 3, 150), _within(design.length, 3, 250)
    return np.asarray((_CORNERS * size) @ pose[::2, :3:2].T + pose[::2, 3])


def built(placed: Iterable[tuple[Building, Floats]], tile: HeightTile) -> tuple[Geometry, Geometry]:
    """Shells and details. Each building comes with its pose at the height of the rail."""
    shells, details = Faces(), Faces()
    for building, at_rail_height in placed:
        pose, cellar = at_rail_height.copy(), 0.0
        if building.snap_to_terrain:
            ground = tile.heights_at(footprint(building.spec, pose))
            # On a slope the ground floor is nearly clear of the upper side.
            pose[1, 3] = 0.75 * ground.max() + 0.25 * ground.min()
            cellar = min(ground.min() - pose[1, 3] - building.height, 0.0) - 1.0
        pose[1, 3] += building.height
        pose[:3, 3] -= tile.origin
        shells.begin(pose)
        details.begin(pose)
        house = _House(clamped(building.spec), cellar)
        house.shell(shells)
        house.details(details)
    return shells.geometry(), details.geometry()


class _House:
    """The front, with the doors, faces −Z, and the ridge runs along it."""

    def __init__(self, design: BuildingDesign, cellar: float) -> None:
        self._design, self._cellar = design, cellar
        self._chance = chance = random.Random(design.seed)
        self._x, self._z = design.width / 2, design.length / 2
        self._top = design.floors * design.floor_height
        (red, green, blue), pattern = _FACADES[design.facade]
        r, g, b = (_within(part, 0, 1) for part in design.facade_color)
        self._wall = Finish((red * r, green * g, blue * b), pattern, design.seed % 997)
        new, old, pattern = _ROOFS[design.roof]
        age = chance.random()
        r, g, b = (a + (b - a) * age for a, b in zip(new, old, strict=True))
        self._covering = Finish((r, g, b), pattern, design.seed % 997)
        self._joinery = Finish(chance.choice(_JOINERY), Pattern.Paint)
        self._roof = Roof(design.roof_style, self._x, self._z, self._top, design.roof_height)

    def _bays(self, length: float) -> int:
        return int(length / self._design.window_spacing)

    def _windowed(self, length: float, side: int) -> Finish:
        design, bays = self._design, self._bays(length)
        return self._wall._replace(
            seed=self._wall.seed + 1000 * side,
            spacing=length / bays if bays else 0.0,
            window_width=design.window_width,
            window_height=design.window_height,
            storey=design.floor_height,
            lit_share=design.lit_window_share,
            panes=1
            if design.use_kind == BuildingUse.Commercial
            else design.window_width // 0.9 + 1,
        )

    def shell(self, faces: Faces) -> None:
        x, z, design = self._x, self._z, self._design
        lower, upper = ring(x, z, 0.0), ring(x, z, self._top)
        for side, length in enumerate((design.length, design.width) * 2):
            corners = lower[side - 1], lower[side], upper[side], upper[side - 1]
            faces.add(self._windowed(length, side), *corners)
        if self._cellar:
            faces.band(_PLINTH, ring(x, z, self._cellar), lower)
        attic = self._wall
        if design.use_kind == BuildingUse.Residential and design.roof_height > 2.8 and z > 3:
            attic = self._windowed(design.length, 4)._replace(
                spacing=design.length, window_width=1.1, window_height=1.1, storey=2.3, panes=-2
            )
        self._roof.add_to(faces, self._covering, self._wall, attic, self._joinery, _GLASS)

    def details(self, faces: Faces) -> None:
        design, x, z = self._design, self._x, self._z
        wide = x + 0.04, z + 0.04
        faces.band(_PLINTH, ring(*wide, self._cellar), ring(*wide, _PLINTH_HEIGHT))
        if design.use_kind == BuildingUse.Industrial:
            self._loading_doors(faces)
        else:
            self._entrance(faces)
        if design.balconies and design.use_kind == BuildingUse.Residential:
            self._balconies(faces)
        if design.rain_gutters:
            self._gutters(faces)
        self._on_the_roof(faces)

    def _door(self, faces: Faces, finish: Finish, at: float, half: float, height: float) -> None:
        z = -self._z
        faces.box(
            _SLAB, (at - half - 0.12, self._cellar, z - 0.06), (at + half + 0.12, height + 0.12, z)
        )
        z -= 0.09
        left, right = at + half, at - half
        faces.add(finish, (left, 0.05, z), (right, 0.05, z), (right, height, z), (left, height, z))
        if self._design.entrance_canopy:
            low = (right - 0.5, height + 0.15, z - 1.3)
            faces.box(_ZINC, low, (left + 0.5, height + 0.27, -self._z))

    def _entrance(self, faces: Faces) -> None:
        """It takes the place of a window in the middle of the front."""
        design, bays = self._design, max(self._bays(self._design.width), 1)
        at = ((bays // 2 + 0.5) / bays - 0.5) * design.width
        half = max(design.window_width / 2, 0.5)
        height = max(0.55 * design.floor_height + design.window_height / 2, 2.05)
        is_shop = design.use_kind == BuildingUse.Commercial
        self._door(faces, _GLASS if is_shop else self._joinery, at, half, height)
        low = (at - half - 0.3, self._cellar, -self._z - 0.9)
        faces.box(_SLAB, low, (at + half + 0.3, 0.06, -self._z))

    def _loading_doors(self, faces: Faces) -> None:
        design = self._design
        pitch = design.width / design.loading_doors
        finish = Finish(self._joinery.colour, Pattern.Shutter)
        for number in range(design.loading_doors):
            height = min(design.floor_height - 0.3, 4.4)
            self._door(faces, finish, (number + 0.5) * pitch - self._x, min(0.4 * pitch, 2), height)

    def _balconies(self, faces: Faces) -> None:
        design, bays, z = self._design, self._bays(self._design.width), self._z
        places = [
            ((bay + 0.5) / bays * design.width - self._x, floor * design.floor_height)
            for floor in range(1, design.floors)
            for bay in range(bays > design.balcony_every > 1, bays, design.balcony_every)
        ]
        half, out = min(0.47 * design.window_spacing, 1.8), z + design.balcony_depth
        for x, y in places[:_MOST_BALCONIES]:
            faces.box(_SLAB, (x - half, y - 0.16, z), (x + half, y, out))
            path = (x - half, z), (x - half, out), (x + half, out), (x + half, z)
            for (x0, z0), (x1, z1) in pairwise(path):
                corners = (x0, y + 0.08, z0), (x1, y + 0.08, z1), (x1, y + 1, z1), (x0, y + 1, z0)
                faces.add(self._joinery, *corners)
                faces.add(self._joinery, *corners[::-1])

    def _gutters(self, faces: Faces) -> None:
        for side in (-1, 1):
            y, z = self._roof.eaves(side)
            faces.box(_ZINC, (-self._x, y - 0.16, z - 0.08), (self._x, y - 0.03, z + 0.08))
            x, z = side * (self._x - 0.3), side * (self._z + 0.1)
            faces.box(_ZINC, (x - 0.05, self._cellar, z - 0.05), (x + 0.05, y - 0.1, z + 0.05))

    def _on_the_roof(self, faces: Faces) -> None:
        design, roof = self._design, self._roof
        span = roof.ridge_half_length

        def along(number: int, count: int) -> float:
            return (2 * (number + 0.5) / count - 1) * span

        for number in range(design.chimneys):
            x = (
                along(number, design.chimneys)
                + self._chance.uniform(-0.4, 0.4) * span / design.chimneys
            )
            z = self._chance.choice((-0.2, 0.2)) * self._z
            top = max(roof.height_at(x, 0) + 0.5, roof.height_at(x, z) + 1.0)
            faces.box(_CHIMNEY, (x - 0.3, self._top, z - 0.3), (x + 0.3, top, z + 0.3))
            faces.box(_ZINC, (x - 0.36, top, z - 0.36), (x + 0.36, top + 0.08, z + 0.36))
        size = 0.5 if design.roof_style == RoofStyle.Flat else 0.16
        for number in range(design.roof_vents):
            x, z = along(number, design.roof_vents), 0.35 * self._z * (-1) ** number
            y = roof.height_at(x, z)
            faces.box(_ZINC, (x - size, y - 0.4, z - size), (x + size, y + 0.6, z + size))
        for number in range(design.skylights):
            x, z = along(number, design.skylights), -0.55 * self._z * (-1) ** number
            for finish, half, lift in ((_ZINC, 0.48, 0.06), (_GLASS, 0.4, 0.1)):
                plan = [(x + dx, z + dz) for dx, _, dz in ring(half, half, 0.0)]
                faces.add(finish, *((a, roof.height_at(a, b) + lift, b) for a, b in plan))
