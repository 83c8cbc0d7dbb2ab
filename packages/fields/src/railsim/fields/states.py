"""Which German states an area touches."""

import json
from functools import cache
from importlib.resources import files

import shapely
from shapely.geometry.base import BaseGeometry

# The outlines are out by up to 3 km. Asking one register too many costs only an empty answer.
_MARGIN_DEG = 0.045


@cache
def _outlines() -> dict[str, BaseGeometry]:
    text = (files("railsim.fields") / "states.json").read_text(encoding="utf-8")
    return {state: shapely.from_wkt(outline) for state, outline in json.loads(text).items()}


def states_touched(area: BaseGeometry) -> list[str]:
    """Codes such as `NW`, the largest share first. `area` is in longitude and latitude."""
    grown = area.buffer(_MARGIN_DEG)
    shares = {
        state: (area.intersection(outline).area, -area.distance(outline))
        for state, outline in _outlines().items()
        if grown.intersects(outline)
    }
    return sorted(shares, key=shares.__getitem__, reverse=True)


def part_in(area: BaseGeometry, state: str) -> BaseGeometry:
    """With a margin, so that no strip along the border is lost."""
    return area.intersection(_outlines()[state].buffer(_MARGIN_DEG))


def part_abroad(area: BaseGeometry) -> BaseGeometry:
    """Without the slivers that rounding leaves between two states."""
    home = shapely.union_all([_outlines()[state].buffer(0.003) for state in states_touched(area)])
    return area.difference(home)
