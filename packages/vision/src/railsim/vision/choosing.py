"""Which of the mods' objects stands for a find. The same place always gets the same one."""

import random
from collections.abc import Sequence
from typing import NamedTuple

from railsim.vision.walk import Find

_CROWN_FACTOR, _STAND_SPREAD = 1.5, 1 / 3


class Candidate(NamedTuple):
    """`length` is that of its footprint, which for a plant is its crown; 0 if it states none."""

    id: str
    length: float = 0.0


def chance_at(find: Find) -> random.Random:
    return random.Random(f"{round(find.east)} {round(find.north)}")


def choose_object(find: Find, candidates: Sequence[Candidate]) -> str | None:
    """One that is no longer than the find. `None` if there is none."""
    fitting = sorted(one.id for one in candidates if one.length <= find.length)
    return chance_at(find).choice(fitting) if fitting else None


def choose_tree(find: Find, candidates: Sequence[Candidate]) -> tuple[str, float] | None:
    """One with about that crown, or else the nearest, and the scale that does the rest."""
    if not candidates:
        return None

    def misfit(one: Candidate) -> float:
        ratio = find.length / (one.length or find.length)
        return max(ratio, 1 / ratio, _CROWN_FACTOR)

    least = min(map(misfit, candidates))
    chosen = chance_at(find).choice(sorted(one for one in candidates if misfit(one) == least))
    scale = find.length / (chosen.length or find.length)
    return chosen.id, min(max(scale, 1 / _CROWN_FACTOR), _CROWN_FACTOR)


def plant_stand(find: Find, members: Sequence[Candidate]) -> tuple[str, float] | None:
    """Any member at about its own size, since imagery shows only the lit top of a conifer."""
    if not members:
        return None
    chance = chance_at(find)
    return chance.choice(sorted(members)).id, 1 + chance.uniform(-_STAND_SPREAD, _STAND_SPREAD)
