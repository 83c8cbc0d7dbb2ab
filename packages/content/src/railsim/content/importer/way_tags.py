"""What the tags of a track's ways mean: speed, electrification, bridges and tunnels."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import groupby
from typing import Final

from railsim.content.importer.graph import Leg
from railsim.content.importer.osm import Tags
from railsim.content.scenery import StructureKind

_KMH_PER_MPH: Final = 1.609344
_SERVICE_SPEEDS: Final = {"yard": 25.0, "spur": 25.0, "siding": 40.0, "crossover": 40.0}
_LONGEST_GAP: Final = 2000.0  # m without a speed that are taken to continue their neighbours
_SUPPLIES: Final = {15_000: "ac-15kv", 25_000: "ac-25kv", 3000: "dc-3kv", 1500: "dc-1.5kv"}


def number_in(text: str) -> float | None:
    """The first number of a value such as `7,5 m`."""
    match = re.search(r"\d{1,6}(?:[.,]\d+)?", text)
    return float(match[0].replace(",", ".")) if match else None


def _speed_in(text: str) -> float | None:
    """The lowest of a value such as `100;80` or `60 mph`."""
    speeds = [
        round(number * (_KMH_PER_MPH if "mph" in part else 1))
        for part in text.split(";")
        if (number := number_in(part)) and 1 <= number <= 600
    ]
    return float(min(speeds)) if speeds else None


def _tagged_speed(leg: Leg, *, one_way: bool) -> float | None:
    own, other = ("forward", "backward") if leg.along else ("backward", "forward")
    speed, against, both = (
        _speed_in(leg.tags.get(key, ""))
        for key in (f"maxspeed:{own}", f"maxspeed:{other}", "maxspeed")
    )
    speed, against = speed or both, against or both
    # A line has one limit for both directions. A strand gets that of the way it was asked for.
    if one_way or leg.tags.get("railway:preferred_direction") == own:
        return speed or against
    if leg.tags.get("railway:preferred_direction") == other:
        return against or speed
    return min(filter(None, (speed, against)), default=None)


def speeds_of(
    legs: Sequence[Leg], lengths: Sequence[float], default_kmh: float, *, one_way: bool
) -> list[tuple[float, bool]]:
    """For each leg, km/h and whether that was tagged."""
    tagged = [_tagged_speed(leg, one_way=one_way) for leg in legs]
    speeds: list[tuple[float, bool]] = []
    for speed, run in groupby(tagged):
        first, stop = len(speeds), len(speeds) + len(list(run))
        neighbours = list(filter(None, (tagged[max(first - 1, 0)], *tagged[stop : stop + 1])))
        is_gap = neighbours and sum(lengths[first:stop]) <= _LONGEST_GAP
        for leg in legs[first:stop]:
            guess = min(neighbours) if is_gap else default_kmh
            guess = min(guess, _SERVICE_SPEEDS.get(leg.tags.get("service", ""), guess))
            speeds.append((speed or guess, speed is not None))
    return speeds


def _tagged_supply(tags: Tags) -> str | None:
    match tags.get("electrified"):
        case "no":
            return "none"
        case "rail":
            return "third-rail"
        case "contact_line" | "yes":
            return _SUPPLIES.get(int(number_in(tags.get("voltage", "")) or 15_000), "none")
    return None


def supplies_of(legs: Sequence[Leg], lengths: Sequence[float], assumed: Counter[str]) -> list[str]:
    """An untagged leg continues the one before it, and a wholly untagged track has 15 kV."""
    tagged = [_tagged_supply(leg.tags) for leg in legs]
    supplies, last = [], next(filter(None, tagged), "ac-15kv")
    for supply, length in zip(tagged, lengths, strict=True):
        last = supply or last
        supplies.append(last)
        assumed["metres of electrification"] += 0 if supply else round(length)
    return supplies


def structure_of(tags: Tags) -> StructureKind | None:
    if tags.get("tunnel", "no") not in ("no", "building_passage"):
        return StructureKind.Tunnel
    return StructureKind.Bridge if tags.get("bridge", "no") != "no" else None
