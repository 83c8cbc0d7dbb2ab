"""From a register's code, name or group to one of the thirteen crops that railsim draws."""

import random
import re
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from railsim.fields.crop_files import Weights, codes_in, weights_in
from railsim.fields.parcel import Parcel
from railsim.fields.registers import REGISTERS
from railsim.schema import InputError

# North Rhine-Westphalia's codes of use. A later crop overrides the ranges of an earlier one.
_CODES = {
    "vegetable": "510 512 514 707 851 860 861 863 610-690 718-796",
    "winter-cereal": "112 114 115 118 121 125 131 142 156",
    "summer-cereal": "113 116 119 120 122 132 143 144 150 157 181 182 187 189",
    "maize": "171 183 411 802-804 852 853 917 919",
    "rapeseed": "311 312 315 316 614 619",
    "sugar-beet": "413 414 603 911",
    "potato": "602",
    "legume": "210 211 220-222 230 240 250 330",
    "grassland": "421-425 429 430 432-434 459 702 704 912 972",
    "orchard": "81 480 822 825-827 829 833 834 838-841 850 862 865 983",
    "vineyard": "842",
    "fallow": "88 90 92 93 492 560 573 576 583 590-593 871 910 913 915 918 924",
    "other": "320 341 393 564 604 701 706 708-710 914 956 973 994-996 999",
}
CROPS = tuple(_CODES)
_SOURCES = sorted({*REGISTERS, "RP"})
_ARABLE: Weights = {
    "winter-cereal": 45.0, "maize": 25.2, "rapeseed": 6.1, "grassland": 5.7, "fallow": 3.9,
    "sugar-beet": 3.7, "potato": 3.5, "vegetable": 2.2, "summer-cereal": 1.7, "legume": 1.6,
    "other": 0.8, "orchard": 0.7,
}  # fmt: skip
_GROUPS: dict[str, Weights] = {
    "AF": {"maize": 77.8, "grassland": 22.2},
    "DA": {"orchard": 67.7, "vegetable": 32.0, "vineyard": 0.4},
    "EP": {"maize": 1},
    "EW": {"legume": 1},
    "GL": {"grassland": 98.8, "orchard": 0.9},
    **{group: {"vegetable": 1.0} for group in ("GM", "HP", "ZP")},
    "GT": {"winter-cereal": 85.3, "maize": 11.5, "summer-cereal": 3.2},
    "HF": {"sugar-beet": 50.9, "potato": 49.1},
    "OE": {"rapeseed": 99.0, "legume": 0.7},
    "PA": {"fallow": 1},
    "SF": {"other": 42.1, "fallow": 33.9, "grassland": 13.2, "vegetable": 10.1,
           "summer-cereal": 0.5},
    "SL": {"fallow": 97.7, "other": 2.3},
}  # fmt: skip
# For the states that have no table of codes. The first that fits a parcel's label counts.
_LABELS = {
    "fallow": "aus der erzeugung|ohne produktion|brache|stillleg|stilleg|blüh|altgras|feldrain",
    "maize": "mais",
    "rapeseed": "raps|rübsen",
    "summer-cereal": "sommer.*(weizen|gerste|roggen|triticale|getreide|dinkel)|(?<!winter)hafer",
    "winter-cereal": "weizen|gerste|roggen|triticale|getreide|dinkel|hafer",
    "sugar-beet": "zuckerrübe|futterrübe|runkel",
    "potato": "kartoffel",
    "legume": "erbse|bohne|lupine|wicke|linse",
    "orchard": "obst|äpfel|apfel|kirsch|baumschul",
    "vineyard": "rebe|rebfl|weinb",
    "grassland": "wiese|weide|gras|grünland|klee|luzerne|hutung",
    "vegetable": "gemüse|spargel|kohl|möhre|zwiebel|salat|erdbeer",
}
_NOT_FARMED = re.compile("feldgehölz|hecke|knick|baumreihe|feuchtgebiet|mauer|tümpel|einzelb[aä]um")
_OSM_USES = {
    "farmland": "", "farm": "", "meadow": "grassland", "grassland": "grassland",
    "orchard": "orchard", "vineyard": "vineyard", "plant_nursery": "vegetable",
    "greenhouse_horticulture": "vegetable",
}  # fmt: skip
_OSM_CROPS = {
    **dict.fromkeys(("wheat", "barley", "rye", "triticale", "cereal"), "winter-cereal"),
    **dict.fromkeys(("maize", "corn"), "maize"),
    **dict.fromkeys(("rape", "rapeseed"), "rapeseed"),
    **dict.fromkeys(("asparagus", "vegetable", "strawberry"), "vegetable"),
    "oat": "summer-cereal", "sugar_beet": "sugar-beet", "potato": "potato", "soy": "legume",
    "grass": "grassland", "grape": "vineyard", "apple": "orchard",
}  # fmt: skip


class CropChoice(NamedTuple):
    """`level` says how sure it is: `declared`, `group` or `drawn`."""

    crop: str
    level: str


def osm_crop(tags: Mapping[str, str]) -> str | None:
    """Empty for farmland that does not say what grows on it, and `None` for any other area."""
    use = _OSM_USES.get(tags.get("landuse", tags.get("natural", "")))
    return use if use is None else _OSM_CROPS.get(tags.get("crop", tags.get("produce", "")), use)


class CropTables:
    """`overrides` are the texts of `<state>.csv`, `groups.csv` and `arable.csv`, by their paths.

    Raises `InputError` for a row that cannot be used.
    """

    def __init__(self, overrides: Mapping[str, str] | None = None) -> None:
        built_in = {code: crop for crop, codes in _CODES.items() for code in _listed(codes)}
        self._codes, self._groups, self._arable = {"NW": built_in}, dict(_GROUPS), {"*": _ARABLE}
        for path, text in (overrides or {}).items():
            name = re.split(r"[/\\]", path)[-1].upper().removesuffix(".CSV")
            if name == "GROUPS":
                self._groups |= weights_in(path, text, CROPS, _GROUPS)
            elif name == "ARABLE":
                self._arable |= weights_in(path, text, CROPS, ("*", *_SOURCES), is_closed=True)
            elif name in _SOURCES:
                codes = codes_in(path, text, CROPS)
                self._codes.setdefault(name, {}).update({_code(key): crop for key, crop in codes})
            else:
                raise InputError(
                    f"{path}: a table of crops is named groups.csv, arable.csv, "
                    "or after a state, as bb.csv is"
                )

    def choose(self, parcel: Parcel, state: str) -> CropChoice | None:
        """The same for a parcel every time. `None` for a hedge, a copse and the like."""
        label = parcel.label.lower()
        if crop := parcel.crop or self._codes.get(state, {}).get(_code(parcel.code)):
            return CropChoice(crop, "declared")
        if _NOT_FARMED.search(label):
            return None
        # Without a code, a label may be the name of the place: "Am Weidengraben".
        for crop, words in _LABELS.items() if parcel.code else ():
            if re.search(words, label):
                return CropChoice(crop, "declared")
        if weights := self._groups.get(parcel.group):
            level = "group" if len(weights) > 1 else "declared"
            return CropChoice(_drawn(weights, parcel.seed), level)
        crop = "grassland" if parcel.is_grassland else self.draw(parcel.seed, state)
        return CropChoice(crop, "drawn")

    def draw(self, seed: int, state: str = "*") -> str:
        """A crop, as likely as its share of the arable land."""
        return _drawn(self._arable.get(state, self._arable["*"]), seed)


def _drawn(weights: Weights, seed: int) -> str:
    return random.Random(seed).choices(list(weights), list(weights.values()))[0]


def _listed(codes: str) -> Iterator[str]:
    for first, _, last in (each.partition("-") for each in codes.split()):
        yield from map(str, range(int(first), int(last or first) + 1))


def _code(text: str) -> str:
    return text.upper().lstrip("0")
