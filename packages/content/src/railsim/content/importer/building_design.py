"""A recipe for a mapped building: what its tags say, and for the rest what is usual."""

import random
from typing import Final

from railsim.content.importer.osm import Tags
from railsim.content.importer.way_tags import number_in
from railsim.content.scenery import BuildingDesign, BuildingUse, Facade, Roofing, RoofStyle

_WORKS: Final = (
    "industrial",
    "warehouse",
    "manufacture",
    "hangar",
    "barn",
    "farm_auxiliary",
    "service",
)
_TRADE: Final = ("commercial", "retail", "office", "school", "public", "supermarket", "hospital")
_SHEDS: Final = ("garage", "garages", "shed", "hut", "roof", "carport", "greenhouse")
_ROOFS: Final = {
    "gabled": RoofStyle.Gable,
    "hipped": RoofStyle.Hip,
    "half-hipped": RoofStyle.Hip,
    "pyramidal": RoofStyle.Hip,
    "flat": RoofStyle.Flat,
    "skillion": RoofStyle.Shed,
    "mansard": RoofStyle.Mansard,
    "gambrel": RoofStyle.Mansard,
}
_PLASTERS: Final = (
    *((0.9, 0.88, 0.83), (0.85, 0.83, 0.76), (0.82, 0.72, 0.58), (0.86, 0.72, 0.42)),
    *((0.66, 0.68, 0.66), (0.8, 0.58, 0.46), (0.9, 0.88, 0.83), (0.62, 0.68, 0.54)),
)
_LARGEST_HOUSE: Final = 700.0  # m²
_LARGEST_SHED: Final = 45.0
_FLOOR_HEIGHT: Final = 2.9


def usual_house(seed: int, *, is_block: bool = False) -> BuildingDesign:
    """A family's house, or a block of flats, where the map has none."""
    rng = random.Random(seed)
    width, depth = rng.randint(10, 15) + 8 * is_block, rng.randint(8, 10) + 2 * is_block
    floors = rng.choice((3, 4) if is_block else (1, 2, 2))
    shape = rng.choice(("mansard", "hipped")) if is_block else ""
    tags = {"building": "house", "building:levels": str(floors), "roof:shape": shape}
    return design_of(seed, tags, float(width), float(depth))


def design_of(osm_id: int, tags: Tags, width: float, depth: float) -> BuildingDesign:
    """What is drawn at random is seeded by the building's id, so every import gives the same."""
    rng, kind, area = random.Random(osm_id), tags["building"], width * depth
    is_shed = kind in _SHEDS or area < _LARGEST_SHED
    is_hall = kind in _WORKS or (kind == "yes" and area > _LARGEST_HOUSE)
    use = BuildingUse.Industrial if is_hall or is_shed else BuildingUse.Residential
    use = BuildingUse.Commercial if kind in _TRADE else use
    is_home = use == BuildingUse.Residential

    is_large = area > 300
    usual_floors = 1 if is_shed or is_hall else 3 if kind == "apartments" or is_large else 2
    by_height = (number_in(tags.get("height", "")) or 0) / _FLOOR_HEIGHT - is_home
    floors = number_in(tags.get("building:levels", "")) or max(by_height, 0) or usual_floors
    usual_roof = RoofStyle.Hip if rng.random() < 0.2 else RoofStyle.Gable
    roof = _ROOFS.get(
        tags.get("roof:shape", ""), usual_roof if is_home or depth < 16 else RoofStyle.Flat
    )
    return BuildingDesign(
        use_kind=use,
        width=round(min(max(width, 3), 150), 1),
        length=round(min(max(depth, 3), 250), 1),
        floors=min(max(round(floors), 1), 40),
        floor_height=6.0 if is_hall else 2.4 if is_shed else _FLOOR_HEIGHT,
        roof_style=roof,
        roof_height=round(min(depth * (rng.uniform(0.3, 0.48) if is_home else 0.15), 6), 1),
        facade=Facade.MetalPanel
        if is_hall
        else Facade.RedBrick
        if rng.random() < 0.08
        else Facade.Plaster,
        facade_color=_PLASTERS[int(rng.random() * len(_PLASTERS))],
        roof=Roofing.Bitumen
        if roof == RoofStyle.Flat
        else Roofing.Slate
        if rng.random() < 0.3
        else Roofing.ClayTile,
        window_spacing=6.0 if is_hall or is_shed else 2.6 if is_large else 3.2,
        balconies=is_home and (floors > 2 or rng.random() < 0.3),
        rain_gutters=is_home,
        chimneys=int(is_home),
        seed=abs(osm_id) % 10_000,
    )
