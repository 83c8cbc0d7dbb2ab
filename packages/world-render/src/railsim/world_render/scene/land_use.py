"""Paints a tile's maps: what is sown where, and where there is water, paving or shade."""

from collections.abc import Iterable
from functools import cached_property

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw, ImageFilter

from railsim.content.scenery import BuildingUse
from railsim.content.terrain import TILE_SIZE, Course, HeightTile
from railsim.content.terrain.grid import smoothstep
from railsim.content.terrain.landscape import Cover
from railsim.world_coords import Floats
from railsim.world_render.modelling.shape import unit
from railsim.world_render.scene.countryside import Parcel, blocks_about
from railsim.world_render.scene.crops import LAWN
from railsim.world_render.scene.surroundings import Glade, Plot

IN_THE_OPEN = [Course.Open, Course.Bare, Course.Bridge]
INVENTED_WOOD = 2**15
"""In the sheet `woods`, where the line's own count from 1."""
_FULL = 255
_GARDEN, _YARD, _DOORSTEP = 15.0, 7.0, 1.0
_SMALLEST_HALL = 150.0
_CROWN = 6.0
_SHORE_MEADOW, _SHALLOWS = 0.6, 0.7  # m of height
_WIDEST_UNJOINED = 20


class Sheet:
    """A picture of a tile and a texel more on each side, with two pixels to the map's texel."""

    def __init__(self, tile: HeightTile, mode: str = "L") -> None:
        self._metres = 1.0 if tile.spacing <= 8 else 2.0
        self._corner = tile.corner - 2 * self._metres
        self.image = Image.new(mode, (int(TILE_SIZE / self._metres) + 4,) * 2)
        self._pen = ImageDraw.Draw(self.image)

    def _pixels(self, points: Floats) -> list[float]:
        return list(((points - self._corner) / self._metres).ravel().tolist())

    def fill(self, outline: Floats, value: int | tuple[int, ...] = _FULL) -> None:
        self._pen.polygon(self._pixels(outline), value)

    def stroke(self, points: Floats, width: float, value: int = _FULL) -> None:
        pixels = max(round(width / self._metres), 1)
        self._pen.line(self._pixels(points), value, pixels)
        if pixels > _WIDEST_UNJOINED:
            self.dots(points, np.full(len(points), width / 2), value)

    def cover(self, glade: Glade) -> None:
        points = glade.points
        if glade.is_closed and len(points) > 2:
            self.fill(points)
            points = np.concatenate([points, points[:1]])
        self.stroke(points, 2 * glade.margin)
        self.dots(points, np.full(len(points), glade.margin))

    def border(self, outline: Floats, texels: float) -> None:
        self.stroke(np.concatenate([outline, outline[:1]]), 2 * texels * self._metres, 0)

    def dots(self, points: Floats, radii: Floats, value: int = _FULL) -> None:
        boxes = np.hstack([points - radii[:, None], points + radii[:, None]])
        for box in ((boxes - np.tile(self._corner, 2)) / self._metres).tolist():
            self._pen.ellipse(box, value)

    def at(self, points: Floats) -> NDArray[np.int64]:
        """Only once it is painted: it keeps what it first saw."""
        x, z = ((points - self._corner) / self._metres).astype(np.intp).clip(0, self.side - 1).T
        return np.asarray(self._finished[z, x], np.int64)

    @cached_property
    def _finished(self) -> NDArray[np.integer]:
        return np.asarray(self.image)

    @property
    def side(self) -> int:
        return self.image.width

    def shares(self, blur: float = 0.0) -> NDArray[np.floating]:
        """For each texel of the map, from 0 to 1."""
        image = self.image.reduce(2)
        image = image.filter(ImageFilter.BoxBlur(blur)) if blur else image
        return np.asarray(image, np.float32) / _FULL


def _grown(outline: Floats, margin: float) -> Floats:
    """Of a rectangle."""
    ways = (unit(outline - np.roll(outline, shift, axis=0)) for shift in (1, -1))
    return np.asarray(outline + margin * sum(ways))


class LandUse:
    """Fields and woods are invented wherever the line's own scenery leaves room.

    `taken` is that scenery with some room about it, and `paved` where nothing can grow.
    """

    def __init__(
        self,
        tile: HeightTile,
        plot: Plot,
        trees: Floats,
        mapped_reach: float,
        generated: Cover | None = None,
    ) -> None:
        """`generated` is what a noise expression puts on the tile's grid."""
        self._tile = tile
        self._depths: NDArray[np.float32] | None = None
        self.taken, self.paved, self.water, self.gardens = (Sheet(tile) for _ in range(4))
        self.woods, self.parcels = Sheet(tile, "I"), Sheet(tile, "RGBA")
        self._tilled, self._shade = Sheet(tile), Sheet(tile)
        blocks = list(blocks_about(tile.corner))
        self.hedges = [hedge for block in blocks for hedge in block.hedges]
        self._sow(parcel for block in blocks for parcel in block.fields)
        if generated:
            self._follow_the_landscape(generated)
        else:
            for outline in (outline for block in blocks for outline in block.woods):
                self.woods.fill(outline, INVENTED_WOOD)
        self._claim(plot, trees)
        is_mapped = self._spread(tile.survey.remoteness, self.woods.side) < mapped_reach
        self.woods.image.paste(0, mask=Image.fromarray(is_mapped))
        for sheet in (self.woods, self._tilled):
            sheet.image.paste(0, mask=self.taken.image)
        self._tilled.image.paste(0, mask=Image.fromarray(np.asarray(self.woods.image) > 0))
        self._paint_own(plot)

    def _follow_the_landscape(self, cover: Cover) -> None:
        side = self.woods.side
        is_wood = self._spread(cover.woods, side) > 0
        self.woods.image.paste(INVENTED_WOOD, mask=Image.fromarray(is_wood))
        if cover.is_water.any():
            heights = self._spread(cover.heights, side)
            self.water.image.paste(_FULL, mask=Image.fromarray(heights < 0))
            self.taken.image.paste(_FULL, mask=Image.fromarray(heights < _SHORE_MEADOW))
            self._depths = -self._spread(cover.heights, side // 2)

    def _sow(self, parcels: Iterable[Parcel]) -> None:
        for outline, crop, direction, seed in parcels:
            turn = round(direction % np.pi / np.pi * 255)
            self.parcels.fill(outline, (crop, seed % 255, turn, 0))
            self._tilled.fill(outline)
            # The strip of grass between two fields also hides where one crop's texels end.
            self._tilled.border(outline, 1.5)

    def _claim(self, plot: Plot, trees: Floats) -> None:
        for outline in [each.outline for each in plot.fields] + [each[1] for each in plot.woods]:
            self.taken.fill(outline)
        self.taken.dots(trees[:, :2], np.full(len(trees), 3 * _CROWN))
        for shore, *_ in plot.waters:
            self.taken.fill(shore)
            self.taken.stroke(np.concatenate([shore, shore[:2]]), 30.0)
        for _, outline in plot.footprints:
            self.taken.fill(_grown(outline, _GARDEN + 12))
        for glade in plot.glades:
            self.taken.cover(glade)

    def _paint_own(self, plot: Plot) -> None:
        for building, outline in plot.footprints:
            design = building.spec
            is_hall = design.width * design.length > _SMALLEST_HALL
            is_hall &= design.use_kind != BuildingUse.Residential
            garden = _grown(outline, _GARDEN)
            self.parcels.fill(_grown(outline, _GARDEN + 4), (LAWN, design.seed % 255, 0, 0))
            self._tilled.fill(garden)
            self.gardens.fill(garden)
            self.paved.fill(_grown(outline, _YARD if is_hall else _DOORSTEP))
        self._sow(plot.fields)
        for number, (_, outline) in enumerate(plot.woods, start=1):
            self.woods.fill(outline, number)
            self._tilled.fill(outline, 0)
        for shore, *islands in plot.waters:
            self.water.fill(shore)
            for island in islands:
                self.water.fill(island, 0)
        self.blocked = Sheet(self._tile)
        """Where no tree is planted."""
        for _, outline in plot.footprints:
            self.blocked.fill(_grown(outline, 3.5))
        for glade in plot.glades:
            self.blocked.cover(glade)
        for sheet in (self.paved, self.water):
            self.blocked.image.paste(_FULL, mask=sheet.image)
        for width, points in plot.lanes:
            self.paved.stroke(points, width, _FULL // 2)
            self.blocked.stroke(points, width + 6)
            self._tilled.stroke(points, width + 5, 0)
        for span in plot.clearings:
            self.woods.stroke(span, 36.0, 0)
            self.taken.stroke(span, 30.0)

    def _spread(self, values: Floats, side: int) -> NDArray[np.float32]:
        """From the points of the tile's grid to a picture of the sheets' extent."""
        spacing = self._tile.spacing
        count = int(TILE_SIZE / spacing) + 3
        image = Image.fromarray(values.reshape(count, count).T.astype(np.float32))
        rim = 2 * TILE_SIZE / (self.taken.side - 4) / spacing
        box = (1.5 - rim, 1.5 - rim, count - 1.5 + rim, count - 1.5 + rim)
        return np.asarray(image.resize((side, side), Image.Resampling.BILINEAR, box))

    def maps(self, crowns: Floats) -> tuple[NDArray[np.uint8], NDArray[np.uint8]]:
        """`parcels` and `cover`. A row of `crowns` is the X, Z and scale of a forest tree."""
        survey, side = self._tile.survey, self.taken.side // 2
        to_track = self._spread(survey.distances[IN_THE_OPEN].min(axis=0), side)
        natural = 1 - smoothstep(0.3, 1.2, self._spread(np.abs(survey.moved), side))
        self._shade.image.paste(_FULL, mask=Image.fromarray(np.asarray(self.woods.image) > 0))
        self._shade.dots(crowns[:, :2], _CROWN * np.minimum(crowns[:, 2], 2.0))
        dry = 1 - self.water.shares(1.0)
        if self._depths is not None:
            # The shader takes the middle of this range for the shore, and shades the shallows.
            soft = 0.5 - np.clip(self._depths / _SHALLOWS, -0.5, 0.5)
            dry = np.where(soft < 1, soft, dry).astype(np.float32)
        cover = np.dstack(
            [
                self._tilled.shares(0.5) * smoothstep(10, 14, to_track) * natural * dry,
                self._shade.shares(2.0) * smoothstep(11, 19, to_track),
                (1 - dry) * natural,
                self.paved.shares(0.3),
            ]
        )
        parcels = np.ascontiguousarray(np.asarray(self.parcels.image)[::2, ::2])
        return parcels, (cover * _FULL).round().astype(np.uint8)
