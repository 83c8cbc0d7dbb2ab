"""What a field looks like on a day of the year."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from railsim.world_render.scene.tile import Table, as_picture

_Colour = tuple[float, float, float]
SEEDS = 15
"""Fields of one crop are up to a week early or late, by their seed modulo this."""
_BLEND_DAYS = 8.0
# Cells of herbs.png.
_GRASS, _CEREAL, _MAIZE, _BLOSSOM, _LEAVES, _VINE, _WILD = 1, 2, 3, 4, 5, 6, 7
_STRAW, _GOLD = (0.3, 0.245, 0.115), (0.39, 0.275, 0.085)


class Crop(NamedTuple):
    """`calendar` lists day of the year, stage and height in metres.

    The stages are Bare, Emerging, Growing, Flowering, Ripening, riPe and Stubble. `rows` is their
    spacing in metres, 0 for a sward. `closure` is the share of the soil that it can hide.
    """

    calendar: str
    green: _Colour
    ripe: _Colour
    herb: int
    rows: float
    has_tramlines: bool = False
    blossom: _Colour | None = None
    closure: float = 1.0


_MEADOW = (
    "1 G .05, 100 G .15, 140 G .35, 150 S .06, 185 G .28, 195 S .06, 230 G .24, 240 S .06,"
    "285 G .14, 330 G .08"
)
CROPS = {
    "winter-cereal": Crop(
        "1 G .1, 75 G .15, 115 G .35, 150 G .8, 165 F .95, 185 R 1, 200 P 1, 210 S .15, 245 B 0,"
        "285 B 0, 300 E .04, 330 G .08",
        (0.064, 0.122, 0.04), _GOLD, _CEREAL, 0.3, True, (0.125, 0.165, 0.05),
    ),
    "summer-cereal": Crop(
        "75 B 0, 95 E .05, 130 G .3, 165 G .75, 180 F .85, 200 R .9, 215 P .9, 225 S .15, 260 B 0",
        (0.09, 0.16, 0.04), (0.41, 0.32, 0.12), _CEREAL, 0.3, True, (0.19, 0.23, 0.075),
    ),
    "maize": Crop(
        "115 B 0, 140 E .15, 165 G .7, 190 G 1.9, 210 F 2.6, 245 R 2.6, 265 P 2.5, 280 S .25,"
        "310 B 0",
        (0.052, 0.115, 0.028), (0.26, 0.2, 0.085), _MAIZE, 0.75, False, (0.15, 0.16, 0.05),
    ),
    "rapeseed": Crop(
        "1 G .15, 85 G .25, 110 G .8, 122 F 1.3, 145 F 1.45, 160 G 1.5, 185 R 1.45, 200 P 1.4,"
        "210 S .2, 230 B 0, 250 E .06, 300 G .12",
        (0.08, 0.128, 0.045), (0.22, 0.165, 0.08), _BLOSSOM, 0.4, True, (0.5, 0.42, 0.015),
    ),
    "sugar-beet": Crop(
        "100 B 0, 125 E .05, 155 G .25, 180 G .45, 250 G .5, 285 P .45, 300 B 0",
        (0.06, 0.118, 0.028), (0.1, 0.145, 0.03), _LEAVES, 0.5, True,
    ),
    "potato": Crop(
        "100 B 0, 128 E .08, 155 G .35, 175 F .55, 210 G .55, 235 R .4, 255 B 0",
        (0.048, 0.105, 0.032), (0.18, 0.14, 0.05), _LEAVES, 0.75, True, (0.11, 0.16, 0.09), 0.85,
    ),
    "legume": Crop(
        "85 B 0, 105 E .08, 140 G .35, 160 F .6, 195 R .6, 215 S .15, 250 B 0",
        (0.08, 0.15, 0.06), (0.22, 0.17, 0.07), _BLOSSOM, 0.4, True, (0.2, 0.26, 0.16),
    ),
    "grassland": Crop(_MEADOW, (0.082, 0.14, 0.032), (0.14, 0.17, 0.05), _GRASS, 0.0),
    "vegetable": Crop(
        "95 B 0, 120 E .08, 160 G .3, 240 G .3, 285 P .2, 305 B 0",
        (0.075, 0.15, 0.075), (0.11, 0.15, 0.06), _LEAVES, 1.0, False, None, 0.65,
    ),
    # Its trees are planted as objects; this is the grass beneath them.
    "orchard": Crop(_MEADOW, (0.08, 0.13, 0.032), (0.12, 0.15, 0.045), _GRASS, 0.0),
    "vineyard": Crop(
        "1 B 1.4, 110 E 1.45, 150 G 1.7, 255 P 1.75, 290 R 1.7, 320 B 1.45",
        (0.08, 0.14, 0.03), (0.3, 0.2, 0.03), _VINE, 2.2, False, None, 0.55,
    ),
    "fallow": Crop(
        "1 B .06, 90 E .1, 140 G .45, 190 F .7, 250 R .65, 310 B .3",
        (0.1, 0.135, 0.04), (0.2, 0.165, 0.075), _WILD, 0.0, False, (0.19, 0.18, 0.11),
    ),
    "other": Crop(
        "1 B 0, 100 E .1, 160 G .45, 230 R .45, 265 S .12, 310 B 0",
        (0.085, 0.14, 0.04), (0.25, 0.21, 0.075), _BLOSSOM, 0.5, True,
    ),
}  # fmt: skip
_LOOKS = (
    *CROPS.values(),
    Crop("1 B 0", _STRAW, _STRAW, _GRASS, 0.6),
    Crop("1 G .05", (0.082, 0.118, 0.034), _STRAW, _GRASS, 0.0),
)
BARE_SOIL, LAWN = len(CROPS), len(CROPS) + 1


def crop_number(name: str) -> int:
    return list(CROPS).index(name) if name in CROPS else BARE_SOIL


def growth(crop: Crop, day: float) -> tuple[str, float]:
    """The stage, which holds until the next entry, and the height, which is interpolated."""
    days, stages, heights = zip(*map(str.split, crop.calendar.split(",")), strict=True)
    starts = np.array(days, float)
    stage = stages[int(np.searchsorted(starts, day % 365, "right")) - 1]
    return stage, float(np.interp(day, starts, np.array(heights, float), period=365))


def _foliage(crop: Crop, stage: str) -> tuple[float, ...]:
    """The colours of its leaves and of its tips."""
    ripeness = {"R": 0.55, "P": 1.0, "S": 1.0, "B": 1.0}.get(stage, 0.0)
    if crop.herb == _VINE:
        # Grapes ripen on green vines, whose leaves turn afterwards.
        ripeness = {"P": 0.1, "R": 1.0}.get(stage, ripeness)
    ripe = _STRAW if stage == "S" and crop.rows else crop.ripe
    ripe = (0.09, 0.07, 0.045) if stage == "B" and crop.rows else ripe
    leaves = tuple(a + (b - a) * ripeness for a, b in zip(crop.green, ripe, strict=True))
    return *leaves, *(crop.blossom if stage == "F" and crop.blossom else leaves)


def _look(crop: Crop, day: float) -> list[float]:
    stage, height = growth(crop, day)
    colours = np.array(_foliage(crop, stage))
    if stage not in "SB":
        # Plants turn within days; a harvest takes an afternoon.
        earlier = growth(crop, day - _BLEND_DAYS / 2)[0]
        colours = (colours + _foliage(crop, earlier if earlier not in "SB" else stage)) / 2
    closing_height = 1.6 if crop.herb == _MAIZE else 0.3
    closure = {"B": 0.0, "S": 0.7}.get(stage, min(0.3 + 0.7 * height / closing_height, 1.0))
    closure = closure * crop.closure if crop.rows else 1.0
    herb = _GRASS if stage == "S" or (height < 0.4 and crop.herb == _CEREAL) else crop.herb
    is_gone = stage == "B" and crop.rows and crop.herb != _VINE
    tramlines = crop.has_tramlines and stage != "B"
    heights = [0.0 if is_gone else height]
    return [*colours[:3], closure, *colours[3:], *heights, crop.rows, herb, tramlines, 0.0]


@lru_cache(2)
def crop_table(day: int) -> Table:
    """For each crop and seed, the records that `crop_at` of land_use.glsl reads."""
    shifts = range(-(SEEDS // 2), SEEDS // 2 + 1)
    return as_picture(np.array([_look(crop, day + shift) for crop in _LOOKS for shift in shifts]))
